//! Shader flags: the optional features that a shader needs.

mod bits;
mod code;
mod required;

pub use bits::{FLAGS, FlagInfo, ShaderFlags};
pub use required::{Cause, RequiredFlags};
