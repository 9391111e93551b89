//! The limits on input. Each is far above what real shaders need, and bounds time, memory or the call stack.

/// Bytes in one source file.
pub const SOURCE_BYTES: usize = 16 << 20;

/// Levels of nesting in anything that is walked by recursion: expressions, statements, types and constants.
pub const NESTING: u32 = 256;
