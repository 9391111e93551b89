//! What a trace tells, as plain data. These are the Rust API, the JSON of `dxilc trace --json` and, through the
//! generated `web/src/api/types.ts`, the JavaScript API. Lines and columns count from 1, and indices from 0.

/// Declares types that serialise with camel-case names, and a list of their TypeScript declarations.
macro_rules! json_types {
    ($($(#[$meta:meta])* pub $kind:ident $name:ident $body:tt)*) => {
        $(
            #[derive(Clone, Debug, PartialEq, serde::Serialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            #[non_exhaustive]
            $(#[$meta])*
            pub $kind $name $body
        )*

        #[cfg(test)]
        pub(super) fn declarations() -> Vec<String> {
            vec![$(super::typescript::declaration::<$name>(),)*]
        }
    };
}

mod pictures;
mod reference;
mod run;
mod stage;
mod summary;
#[cfg(test)]
mod typescript;

pub use pictures::*;
pub use reference::*;
pub use run::*;
pub use stage::*;
pub use summary::*;
