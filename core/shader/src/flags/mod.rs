//! Finds the shader flags that a shader needs.

mod code;
mod required;

pub use required::{Cause, RequiredFlags};
