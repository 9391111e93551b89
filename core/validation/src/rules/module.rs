//! The rules on a module as a whole: its versions, flags, declarations and metadata.

use super::examples::{compute, dxil, function, hlsl};

super::rules! {
    MODULE_RULES:

    SHADER_FLAGS "shader-flags" ["Meta.FlagsUsage"] {
        "The entry's flags tell the runtime which optional features a device needs. They must be exactly those that \
         the code and the resources use.",
        "Set or clear the bits that the messages name, under tag 0 of the properties in !dx.entryPoints.",
        "",
        compute!(;
            "%sum = fadd double 1.0, 2.0"
        )
    }

    VERSION "version" ["Sm.Name" "Sm.DxilVersion" "Meta.VersionSupported" "Meta.Target"] {
        "Shader model 6.N goes with DXIL 1.N, and must be one that has the stage. The validator that the module asks \
         for must exist.",
        "Correct !dx.shaderModel, !dx.version or !dx.valver, which -validator-version sets.",
        "",
        dxil!(
            "ms",
            function!(;),
            "null, null, null",
            ""
        )
    }

    INVALID_MODULE "invalid-module" ["Bitcode.Valid"] {
        "DXIL is a module of LLVM 3.7, and must pass that version's verifier: attributes fit their place and each \
         other, linkages fit their symbols, and alignments and atomic orderings are in range.",
        "Correct what the message names.",
        "",
        compute!(
            "define void @helper() alwaysinline noinline {\n  ret void\n}";
        )
    }

    ENTRY_COUNT "entry-count" ["Meta.EntryFunction"] {
        "A shader that is not a library has exactly one entry.",
        "Keep one entry, or compile a library.",
        "",
        dxil!(
            "ps",
            function!(;),
            "null, null, null",
            "!dx.entryPoints = !{!3, !3}\n"
        )
    }

    MALFORMED_METADATA "malformed-metadata" [
        "Meta.WellFormed" "Meta.Required" "Meta.ValidSamplerMode" "Sm.InvalidSamplerFeedbackType"
        "Sm.WaveSizeExpectsOneParam" "Sm.WaveSizeRangeExpectsThreeParams" "Sm.WaveSizeNeedsConstantOperands"
        "Meta.InterpModeValid" "Meta.SemaKindValid" "Sm.GSValidInputPrimitive" "Meta.ValueRange"
    ] {
        "A node of metadata does not have the operands that its place calls for.",
        "Correct the node. The Metadata pane names each operand of a sound one.",
        "",
        dxil!(
            "cs",
            function!(;),
            "null, null, !{i32 4, !{i32 1, i32 1}}",
            ""
        )
    }

    UNKNOWN_METADATA "unknown-metadata" ["Meta.Known" "Meta.Used"] {
        "DXIL lists all the metadata that a module and its instructions may have. Anything else is refused, since a \
         driver might misread it.",
        "Remove it.",
        "",
        dxil!(
            "ps",
            function!(;),
            "null, null, null",
            "!author = !{!4}\n!4 = !{!\"me\"}\n"
        )
    }

    BRANCH_HINT "branch-hint" [
        "Meta.BranchFlatten" "Meta.ForceCaseOnSwitch" "Meta.InvalidControlFlowHint"
        "Meta.ControlFlowHintNotOnControlFlow"
    ] {
        "A control flow hint stands on a branch or a switch, and asks for one of branch and flatten. Only a switch \
         can ask for forcecase.",
        "Keep one hint that fits the instruction.",
        "",
        compute!(;
            "%sum = add i32 1, 2, !dx.controlflow.hints !0"
        )
    }

    LOOP_METADATA "loop-metadata" ["Meta.WellFormed"] {
        "A loop's metadata is a node that starts with itself and has at most one hint: to unroll fully, by a count, \
         or not at all.",
        "Remove the other hints.",
        "",
        compute!(;
            "br label %end, !llvm.loop !0"
            "end:"
        )
    }

    EXTERNAL_SYMBOL "external-symbol" ["Decl.DxilFnExtern" "Decl.NotUsedExternal" "Decl.FnIsCalled"] {
        "Only a library is linked. Any other shader must define all the functions and variables that it uses, apart \
         from DXIL's operations.",
        "Give the function a body, or make the variable internal.",
        "",
        compute!(
            "declare void @elsewhere()";
            "call void @elsewhere()"
        )
    }

    UNUSED_DECLARATION "unused-declaration" ["Decl.UsedExternalFunction" "Decl.UsedInternal"] {
        "DXIL has no function declaration, internal variable or groupshared variable that nothing uses.",
        "Remove the declaration along with its last use.",
        "",
        compute!(
            "declare float @dx.op.unary.f32(i32, float)";
        )
    }

    RESERVED_NAME "reserved-name" ["Decl.DxilNsReserved"] {
        "Names that start with dx. belong to DXIL. Its structs are only the results of operations, and cannot be \
         kept in memory.",
        "Rename the type or function, or store the fields one by one.",
        "",
        compute!(
            "%dx.Mine = type { i32 }";
            "%local = alloca %dx.Mine"
        )
    }

    FUNCTION_PARAMETER "function-parameter" ["Decl.FnFlattenParam"] {
        "Outside a library, a function that is not inlined takes no structs.",
        "Pass the fields one by one, or let the function be inlined.",
        "",
        compute!(
            "%Pair = type { i32, i32 }"
            "define void @helper(%Pair* %pair) {\n  ret void\n}";
        )
    }

    EXPORTED_RESOURCE "exported-resource" ["Decl.ResourceInFnSig"] {
        "A library's functions are linked by a driver, which must know the resource behind each access. So a \
         resource cannot pass into or out of an exported function.",
        "Use a global resource, or pass an index into an array of them.",
        "-T lib_6_3",
        hlsl!(
            "export float first(Buffer<float> values) { return values[0]; }"
        )
    }

    FUNCTION_ATTRIBUTE "function-attribute" ["Decl.FnAttribute"] {
        "Outside a library, the only quoted attributes that a function may have are fp32-denorm-mode and \
         waveops-include-helper-lanes.",
        "Remove the attribute.",
        "",
        compute!(
            "define void @helper() \"fast\"=\"yes\" {\n  ret void\n}";
        )
    }
}
