//! The limits on input. Each is far above what real shaders need, and bounds time, memory or the call stack.

/// Bytes in one source file.
pub const SOURCE_BYTES: usize = 16 << 20;

/// Levels of nesting in anything that is walked by recursion: expressions, statements, types and constants.
pub const NESTING: u32 = 256;

/// Levels of `#include` within `#include`.
pub const INCLUDE_DEPTH: usize = 200;

/// Bytes that the preprocessor reads, counting a file each time that it is included.
pub const PREPROCESSED_BYTES: usize = 64 << 20;

/// Tokens that macros produce, and tokens that reach the parser.
pub const TOKENS: usize = 2 << 20;

/// Syntax errors after which the rest of the input is given up.
pub const SYNTAX_ERRORS: usize = 50;

/// Diagnostics after which the preprocessor and the parser add no more warnings.
pub const SYNTAX_WARNINGS: usize = 1000;

/// Uses of `#include` and `__has_include`.
pub const INCLUDES: usize = 1 << 13;

/// Parameters of one macro.
pub const MACRO_PARAMETERS: usize = 256;
/// Elements in a vector type of LLVM IR.
pub const VECTOR_LANES: u32 = 1024;
/// Scalars in one array or struct that is copied or converted element by element.
pub const AGGREGATE_ELEMENTS: u32 = 1 << 17;

/// Instructions that the HLSL front end makes for one module.
pub const GENERATED_INSTRUCTIONS: usize = 1 << 21;

/// Levels of statements and expressions in code generation, where a call that is expanded in place adds its own.
pub const LOWERED_NESTING: u32 = 2 * NESTING;

/// Instructions that inlining, unrolling or the splitting of copies may grow a module to.
pub const OPTIMIZED_INSTRUCTIONS: usize = 1 << 20;

/// Scalars in a variable, copy or aggregate value that is taken apart for DXIL.
pub const MEMORY_ELEMENTS: usize = 1 << 18;

/// Instructions that taking vectors, aggregates and copies apart may grow a module to.
pub const LOWERED_INSTRUCTIONS: usize = 1 << 21;

/// Pairs of overlapping bindings that are reported.
pub const OVERLAPS: usize = 1000;

/// Levels of the typed tree, where each operator of a chain and each `else if` is one.
pub const TREE_HEIGHT: usize = 1024;

/// Errors from the type checker, and warnings, after which it reports no more.
pub const TYPE_DIAGNOSTICS: usize = 200;

/// Scalars in one value of any type.
pub const TYPE_SCALARS: u64 = 1 << 28;

/// Fields in one struct, counting those of the structs in it.
pub const STRUCT_FIELDS: u32 = 1 << 16;

/// Templates that are instantiated within one another.
pub const TEMPLATE_DEPTH: u32 = 128;

/// Instances of templates.
pub const TEMPLATE_INSTANCES: usize = 20_000;
/// Turns of one loop that `[unroll]` counts before it gives up.
pub const UNROLLED_TURNS: usize = 1 << 16;
/// Fields in one abbreviation of a bitcode file.
pub const BITCODE_ABBREVIATION_FIELDS: u64 = 256;

/// Bytes made from what one part of a container stores once and refers to many times.
pub const CONTAINER_EXPANSION_BYTES: usize = 256 << 20;

/// Steps of one thread group in a run, which is about the instructions of all its threads together.
pub const RUN_STEPS: u64 = 100_000_000;

/// Threads in a run.
pub const RUN_THREADS: u32 = 1 << 22;

/// Bytes of one thread's variables, or of its values, in a run.
pub const RUN_THREAD_BYTES: usize = 16 << 20;

/// Bytes of all the threads of a group in a run.
pub const RUN_GROUP_BYTES: usize = 384 << 20;

/// Different scalars that a run writes.
pub const RUN_SCALARS: usize = 1 << 20;
