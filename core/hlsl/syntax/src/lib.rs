//! The HLSL preprocessor and parser.

pub mod ast;
pub mod builtin;
mod symbol;

pub use symbol::{Interner, Symbol};
