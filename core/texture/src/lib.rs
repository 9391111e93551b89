//! Textures: their formats, their files and Direct3D's rules for sampling them.

mod arrange;
mod cube;
pub mod files;
mod format;
mod layout;
mod sampler;
mod sampling;
#[cfg(test)]
mod tests;

use diagnostics::{Diagnostic, Span};
pub use format::{Channel, Encoding, Format, linear_to_srgb};
pub use layout::{Layout, Shape, Texture};
pub use sampler::{Address, Comparison, Filter, Reduction, Sampler};
pub use sampling::{Detail, Lookup, View};

pub type Fallible<T> = Result<T, Box<Diagnostic>>;

/// An error in what a run is given.
pub fn invalid(message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::error("run-inputs", Span::NONE, message).into()
}
