//! The limits on input. Each is far above what real shaders need, and bounds time, memory or the call stack.

/// Makes a constant of each row, and for the test the table from which it writes `docs/limits.md`.
macro_rules! limits {
    ($($group:literal { $($name:ident: $ty:ty = $value:expr, $help:literal;)* })*) => {
        $($(#[doc = $help] pub const $name: $ty = $value;)*)*

        #[cfg(test)]
        const GROUPS: &[(&str, &[(&str, u64, &str)])] =
            &[$(($group, &[$((stringify!($name), $name as u64, $help)),*])),*];
    };
}

limits! {
    "Files" {
        SOURCE_BYTES: usize = 16 << 20, "Bytes in one source file, included file or inputs file";
        CONTAINER_BYTES: usize = 16 << 20, "Bytes in a container that is read or written";
        CONTAINER_EXPANSION_BYTES: usize = 256 << 20, "Bytes made from the records of a container, and from what it stores once and uses many times";
        IR_EXPANSION_BYTES: usize = 32 << 20, "Bytes made from the attribute groups, splats, type aliases and attachments of IR text";
        IR_LIST_LENGTH: usize = 1024, "Metadata names in a module, or entries in its data layout";
        LISTING_BYTES: usize = 128 << 20, "Bytes in the text of a module that is printed";
    }
    "The preprocessor" {
        INCLUDE_DEPTH: usize = 200, "Levels of `#include` within `#include`";
        INCLUDES: usize = 1 << 13, "Uses of `#include` and `__has_include`";
        PREPROCESSED_BYTES: usize = 64 << 20, "Bytes read, counting a file each time that it is included";
        TOKENS: usize = 2 << 20, "Tokens that macros and directives take, and tokens that reach the parser";
        MACRO_PARAMETERS: usize = 256, "Parameters of one macro";
    }
    "Nesting" {
        NESTING: u32 = 256, "Levels of expressions, statements, types, macro arguments, or IR constants and metadata";
        LOWERED_NESTING: u32 = 400, "The same, where logical operators count, and calls and branches count twice";
        TREE_HEIGHT: usize = 1024, "The same, where each operator and `else if` adds one; half in a template";
        TEMPLATE_DEPTH: u32 = 128, "Templates that are instantiated within one another";
    }
    "Types and code" {
        NAME_BYTES: usize = 1024, "Bytes in a name of HLSL, or in the file name of a `#line`";
        ATTRIBUTES: usize = 256, "Attributes of one declaration or statement";
        CHECK_STEPS: usize = 1 << 24, "Steps of looking up names, or of checking types: about 12 for an expression";
        ROOT_ELEMENTS: usize = 1 << 16, "Parameters, ranges and static samplers of root signatures";
        TYPE_SCALARS: u64 = 1 << 28, "Scalars in an array or any other type";
        AGGREGATE_ELEMENTS: usize = 1 << 17, "Elements of an array or struct that is copied or taken apart one by one";
        STRUCT_FIELDS: u32 = 1 << 16, "Fields in one struct, counting those of the structs in it";
        VECTOR_LANES: u32 = 1024, "Elements in a vector type of LLVM IR or bitcode";
        TEMPLATE_INSTANCES: usize = 20_000, "Instances of templates";
        CONTROL_DEPENDENCES: usize = 1 << 22, "Pairs of a block and a branch or loop that it depends on, in functions of over 512 blocks";
        ADDRESS_STEPS: usize = 1 << 23, "Casts and `getelementptr`s between each use of a pointer and its variable, added up";
        INITIAL_ELEMENTS: u64 = 1 << 22, "Elements in the initial values of all variables that are flattened or split";
        POINTER_CHOICES: usize = 256, "Variables or resources that one pointer of LLVM IR is chosen from";
        UNROLLED_ITERATIONS: usize = 1 << 16, "Iterations of one loop with `[unroll]`";
        INSTRUCTIONS: usize = 1 << 20, "Instructions that the front end or a pass may grow a module to";
        VARIABLE_RECORDS: usize = 1 << 22, "Records of the values of variables that `-Zi` keeps: one for each scalar that is assigned";
        STEPS: usize = 1 << 22, "Steps of generating code, inlining, unrolling or placing phis: one for each instruction that is visited, and 8 for each that is copied";
    }
    "Running" {
        RUN_STEPS: u64 = 100_000_000, "Steps of one thread group: about the scalar operations of all its threads together";
        RUN_THREADS: u32 = 1 << 22, "Threads";
        RUN_DRAWN_PIXELS: u64 = 1 << 27, "Pixels in the rectangles around the triangles of a mesh, added up";
        RUN_PRINTED: usize = 10_000, "Texts of `printf` that a run keeps";
        RUN_THREAD_BYTES: usize = 16 << 20, "Bytes of one thread's variables, or of its values";
        RUN_GROUP_BYTES: usize = 384 << 20, "Bytes of all the threads of a group";
        RUN_SCALARS: usize = 1 << 21, "Scalars that are listed one by one, or compared with those of another run";
        RUN_WRITTEN_PAGES: usize = 1 << 20, "Pages of resources that are written to, each of 64 bytes or of 8 texels in a row";
        RUN_HANDLES: usize = 1 << 20, "Different resources that are used";
        RUN_FILE_BYTES: usize = 128 << 20, "Bytes in an image, a table or a binary file that a binding names";
        RUN_RESOURCE_BYTES: usize = 512 << 20, "Bytes of all given resources, once they are decoded";
        TEXTURE_SIDE: u32 = 1 << 14, "Texels across an image";
        TEXTURE_SLICES: u32 = 1 << 11, "Slices of an array or a volume that is made from images";
    }
    "Debugging" {
        DEBUG_STEPS: usize = 200_000, "Statements of one thread that are recorded";
        DEBUG_INSTRUCTIONS: usize = 1_000_000, "Instructions of one thread that are recorded";
        DEBUG_VALUES: usize = 1 << 22, "Scalars in the different values of its variables; 16 times as many are looked at";
        DEBUG_SCALARS: usize = 1024, "Scalars that are shown of one variable";
    }
    "Tests and lists of passes" {
        LISTED_PASSES: usize = 1000, "Passes in one `-passes` list";
        PATTERN_SIZE: usize = 100_000, "Characters and choices in one of FileCheck's patterns, with its repetitions written out";
        PATTERN_STEPS: usize = 50_000_000, "Steps of one search for such a pattern";
    }
    "Messages" {
        SYNTAX_ERRORS: usize = 50, "Syntax errors, after which the rest of the input is not read";
        DIAGNOSTICS: usize = 200, "Warnings, or type errors, after which no more are reported";
        OVERLAPS: usize = 1000, "Pairs of overlapping bindings that are reported";
    }
    "Hazards" {
        HAZARDS: usize = 200, "Hazards that are listed for one shader";
        SIMULATED_LOOP_STEPS: u64 = 400_000, "Steps of the search, each about one instruction in one thread, after which it runs each loop only once";
        SIMULATED_STEPS: u64 = 4_000_000, "Steps after which it looks no further for races, indices out of bounds and unwritten memory";
    }
}

#[cfg(test)]
mod tests {
    const INTRODUCTION: &str = "\
# Limits

Each limit is far above what real shaders need, and bounds time, memory or the call stack. Past one, the compile stops \
with exit status 3 and a message that gives the limit, and existing output files stay as they were. The limits on \
messages, on hazards, on the texts of `printf` and on the scalars that are listed or shown only shorten the report. \
The browser has the same limits as the command line.

<!-- Written from core/diagnostics/src/limits.rs by `UPDATE_EXPECT=1 cargo test -p dxilc-diagnostics`. -->
";

    fn with_commas(number: u64) -> String {
        if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
    }

    #[test]
    fn the_manual_lists_every_limit() {
        let mut page = INTRODUCTION.to_owned();
        for (group, rows) in super::GROUPS {
            page += &format!("\n## {group}\n\n| What is counted | Limit | Constant |\n|---|--:|---|\n");
            page.extend(
                rows.iter().map(|&(name, value, help)| format!("| {help} | {} | `{name}` |\n", with_commas(value))),
            );
        }
        expect_test::expect_file!["../../../docs/limits.md"].assert_eq(&page);
    }
}
