//! What a trace tells, as plain data. These are the Rust API, the JSON of `dxilc trace --json` and, through the
//! generated `web/src/api/types.ts`, the JavaScript API. Lines and columns count from 1, and indices from 0.

mod analysis;
mod debug;
mod pictures;
mod reference;
mod reflection;
mod run;
mod stage;
mod summary;

pub use analysis::*;
pub use debug::*;
#[cfg(feature = "typescript")]
pub use driver::json::declaration;
pub use driver::json::{
    EmbeddedSources, EntrySuggestion, Fault, Finding, FindingNote, Language, Place, Rule, Severity,
};
pub use pictures::*;
pub use reference::*;
pub use reflection::*;
pub use run::*;
pub use stage::*;
pub use summary::*;

/// The TypeScript declaration of every type here.
#[cfg(feature = "typescript")]
pub fn declarations() -> Vec<String> {
    let lists = [
        driver::json::declarations(),
        summary::declarations(),
        stage::declarations(),
        analysis::declarations(),
        pictures::declarations(),
        reflection::declarations(),
        run::declarations(),
        debug::declarations(),
        reference::declarations(),
        vec![
            declaration::<interpreter::Inputs>(),
            declaration::<interpreter::WrittenBinding>(),
            declaration::<interpreter::Draw>(),
            declaration::<interpreter::Shape>(),
            declaration::<interpreter::Watch>(),
            declaration::<interpreter::Instance>(),
            declaration::<crate::Query>(),
            declaration::<crate::trace::Answers>(),
        ],
    ];
    lists.concat()
}
