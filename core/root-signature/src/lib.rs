//! Root signatures: one model, read from and written to HLSL text, LLVM metadata and the bytes of a container.

mod analysis;
mod bindings;
mod bytes;
mod check;
mod keywords;
mod metadata;
mod model;
mod parse;
mod print;
#[cfg(test)]
mod tests;

pub use analysis::print_analysis;
pub use bindings::{Element, RootBinding};
pub use bytes::ReadError;
pub use metadata::METADATA;
pub use model::*;
pub use parse::{Scope, parse};
