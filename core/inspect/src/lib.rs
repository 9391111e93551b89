//! A compile that answers questions about every stage, and the compiler's own tables as data.

mod analysis;
pub mod json;
mod reference;
mod trace;

pub use reference::reference;
pub use trace::{Answer, Inputs, Progress, Query, Trace, check_linkage};
