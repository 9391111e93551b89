//! Source files, spans and diagnostics.

mod diagnostic;
pub mod limits;
mod render;
mod source_map;
mod span;

pub use diagnostic::{Diagnostic, Diagnostics, Fault, Note, Severity};
pub use render::{Style, render};
pub use source_map::{Expansion, FileId, Location, SourceFile, SourceMap};
pub use span::Span;
