//! Root signatures: one model, read from and written to HLSL text and the bytes of a container.

mod bindings;
mod bytes;
mod check;
mod keywords;
mod model;
mod parse;
mod print;
#[cfg(test)]
mod tests;

pub use bindings::{Element, RootBinding};
pub use bytes::{HEADER_WORDS, ReadError};
pub use check::{count_element, invalid_value};
pub use keywords::{Domain, SAMPLER_FIELDS};
pub use model::*;
pub use parse::{Scope, next_words, parse};
