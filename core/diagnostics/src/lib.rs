//! Source files, spans and diagnostics.

mod decode;
mod diagnostic;
pub mod limits;
mod render;
mod source_map;
mod span;
pub mod warnings;

pub use decode::{check_decoded, decode};
pub use diagnostic::{Diagnostic, Diagnostics, Fault, Note, Severity};
pub use render::{Style, render};
pub use source_map::{FileId, Location, SourceFile, SourceMap};
pub use span::Span;
