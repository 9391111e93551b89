//! Shader flags: the optional features that a shader needs.

mod bits;

pub use bits::{FLAGS, FlagInfo, ShaderFlags};
