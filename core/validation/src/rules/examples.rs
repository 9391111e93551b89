//! Macros that build the rules' examples: whole DXIL modules from a few lines, and HLSL.

/// A whole module for shader model 6.0. The operands of its entry are the signatures, resources and properties.
macro_rules! dxil {
    ($stage:literal, $code:expr, $entry:literal, $metadata:expr) => {
        concat!(
            "target triple = \"dxil-ms-dx\"\n\n",
            $code,
            "\n!dx.version = !{!0}\n!dx.valver = !{!1}\n!dx.shaderModel = !{!2}\n!dx.entryPoints = !{!3}\n\n",
            "!0 = !{i32 1, i32 0}\n!1 = !{i32 1, i32 8}\n!2 = !{!\"",
            $stage,
            "\", i32 6, i32 0}\n!3 = !{void ()* @main, !\"main\", ",
            $entry,
            "}\n",
            $metadata
        )
    };
}

/// The entry's function, after some declarations.
macro_rules! function {
    ($($declaration:literal)*; $($line:literal)*) => {
        concat!($($declaration, "\n\n",)* "define void @main() {\n", $("  ", $line, "\n",)* "  ret void\n}\n")
    };
}

/// A compute shader with the given declarations and instructions.
macro_rules! compute {
    ($($code:tt)*) => {
        dxil!("cs", function!($($code)*), "null, null, !{i32 4, !{i32 1, i32 1, i32 1}}", "")
    };
}

/// A pixel shader with one input element. The argument is that element's operands, from its name on.
macro_rules! with_input {
    ($element:literal) => {
        dxil!("ps", function!(;), "!{!{!4}, null, null}, null, null", concat!("!4 = !{i32 0, ", $element, ", null}\n"))
    };
}

/// A pixel shader with a `RWBuffer<float>` at u0, and a handle to it in `%buffer`.
macro_rules! with_buffer {
    ($($declaration:literal)*; $($line:literal)*) => {
        dxil!(
            "ps",
            function!(
                "%dx.types.Handle = type { i8* }\n%Buffer = type { float }"
                "declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)"
                $($declaration)*;
                "%buffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)"
                $($line)*
            ),
            "null, !4, null",
            "!4 = !{null, !{!5}, null, null}\n\
             !5 = !{i32 0, %Buffer* undef, !\"Out\", i32 0, i32 0, i32 1, i32 10, i1 false, i1 false, i1 false, !6}\n\
             !6 = !{i32 0, i32 9}\n\
             !dx.resources = !{!4}\n"
        )
    };
}

/// HLSL, a line at a time.
macro_rules! hlsl {
    ($($line:literal)*) => { concat!($($line, "\n"),*) };
}

pub(super) use {compute, dxil, function, hlsl, with_buffer, with_input};
