//! The messages between the page and its worker. `web/src/worker/protocol.ts` is generated from them.

use compiler::json::*;
use compiler::{Answer, Inputs, Query};
use js_sys::Uint8Array;
use serde::ser::Error;
use serde::{Deserialize, Serialize, Serializer};
use serde_wasm_bindgen::preserve;

/// Declares types that derive `$serde`, and a list of their TypeScript declarations.
macro_rules! messages {
    ($list:ident, $serde:ident: $($(#[$meta:meta])* pub $kind:ident $name:ident $body:tt)*) => {
        $(
            #[derive($serde)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            $(#[$meta])*
            pub $kind $name $body
        )*

        #[cfg(test)]
        fn $list() -> Vec<String> {
            vec![$(declaration::<$name>(),)*]
        }
    };
}

/// Declares each request with the type of its response.
macro_rules! requests {
    ($($(#[$meta:meta])* $name:ident $fields:tt -> $(#[$response_meta:meta])* $response:ty;)*) => {
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub enum Request {
            $($(#[$meta])* $name $fields,)*
        }

        #[derive(Serialize)]
        #[serde(untagged)]
        #[allow(clippy::large_enum_variant, reason = "each is sent as soon as it is made")]
        pub enum Response {
            $($name($response),)*
        }

        /// The response to each request.
        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[allow(non_snake_case, dead_code)]
        struct Responses {
            $($(#[$response_meta])* $name: $response,)*
        }
    };
}

requests! {
    /// Opens a trace, under a number of the page's choosing.
    Compile { trace: u32, job: Job, selection: Option<Selection> } -> #[ts(as = "Compiled")] Json<Compiled>;
    View { trace: u32, selection: Selection } -> #[ts(as = "Option<StageView>")] Json<Option<StageView>>;
    Ask { trace: u32, query: Query } -> #[ts(type = "unknown")] Answer;
    Container { trace: u32 } -> Option<Bytes>;
    /// Its progress is a percentage.
    Run { trace: u32, stage: usize, #[cfg_attr(test, ts(type = "Inputs"))] inputs: Inputs } -> Run;
    /// Its progress is the check of each stage in turn.
    Check { trace: u32, #[cfg_attr(test, ts(type = "Inputs"))] inputs: Inputs } -> ();
    Bind { trace: u32, #[cfg_attr(test, ts(type = "Inputs"))] inputs: Inputs } -> BoundResources;
    /// A DDS file of an `Image`.
    Dds { width: u32, height: u32, numbers: Numbers, texels: Bytes } -> Bytes;
    /// Without inputs, the two are not run.
    Compare { a: u32, b: u32, #[cfg_attr(test, ts(type = "Inputs | null"))] inputs: Option<Inputs> } -> Comparison;
    Close { trace: u32 } -> ();
    Linkage { job: Job, vertex: String, pixel: String } -> Linkage;
    Identify { name: String, bytes: Bytes } -> Identity;
    Reference {} -> Reference;
    /// A request of the Language Server Protocol, with its parameters as JSON.
    Language { job: Job, method: String, params: String } -> LanguageReply;
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "Uint8Array"))]
#[serde(transparent)]
pub struct Bytes(#[serde(with = "preserve")] pub Uint8Array);

/// A response that is sent as one string of JSON, for the page to parse. For what each keystroke needs, that is quicker
/// than making objects one property at a time and cloning them.
pub struct Json<T>(pub T);

impl<T: Serialize> Serialize for Json<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(&self.0).map_err(S::Error::custom)?)
    }
}

messages! { received, Deserialize:
    /// What to compile.
    pub struct Job {
        pub name: String,
        pub bytes: Bytes,
        /// Paths and their text.
        pub includes: Vec<(String, String)>,
        /// The paths of further files, one on each line. `FileUse.wanted` asks for their text.
        pub unread: String,
        pub args: Vec<String>,
        /// More arguments, as one line with quotes.
        pub flags: String,
    }

    /// A stage to show, by its id.
    pub struct Selection {
        /// Null for the last.
        pub stage: Option<String>,
        /// What to compare it with; null for the stage before.
        pub base: Option<String>,
        pub diff: bool,
        /// Whether a stage that reads better in the short form comes with it.
        #[serde(default)]
        #[cfg_attr(test, ts(as = "Option<bool>", optional))]
        pub readable: bool,
    }
}

messages! { sent, Serialize:
    /// After `ready`, each request gets one reply, and any number of `progress` before it.
    #[serde(tag = "kind", rename_all = "camelCase")]
    #[allow(clippy::large_enum_variant, reason = "each is sent as soon as it is made")]
    pub enum Reply {
        Ready,
        Progress { value: Progress },
        Done { #[cfg_attr(test, ts(type = "unknown"))] value: Response },
        /// The request was at fault.
        Refused { message: String },
        /// The compiler was.
        Crashed { message: String },
    }

    #[serde(untagged)]
    pub enum Progress {
        Percent(u32),
        Check(StageCheck),
    }

    pub struct Compiled {
        pub summary: Summary,
        /// Of the request's selection.
        pub view: Option<StageView>,
        pub files: FileUse,
        /// Null unless the request has a selection.
        pub cost: Option<Cost>,
        /// Empty unless the request has a selection.
        pub hazards: Vec<Hazard>,
    }

    /// The paths that a compile looked for and found.
    #[derive(Default)]
    pub struct FileUse {
        /// Those of `Job.includes`.
        pub included: Vec<String>,
        /// Those of `Job.unread`. They were taken as empty, so the compile must be done again with their text.
        pub wanted: Vec<String>,
    }

    /// All that the panes show of a stage. It is one message, as between two the worker would wait for a frame.
    pub struct StageView {
        pub index: usize,
        /// False if there is no such stage, and this is the nearest.
        pub exact: bool,
        pub stage: Stage,
        pub listing: Option<Listing>,
        /// The index of the stage that `diff` starts from.
        pub base: Option<usize>,
        pub diff: Option<Diff>,
        pub readable: Option<Readable>,
    }

    pub struct LanguageReply {
        /// As JSON.
        pub result: String,
        /// What the server wants the user to be told.
        pub messages: Vec<String>,
    }

    /// What a file is.
    pub struct Identity {
        pub language: Language,
        /// Of HLSL, as far as they can be told without its includes.
        pub entries: Vec<EntrySuggestion>,
        pub sources: Option<EmbeddedSources>,
    }
}

#[test]
fn the_typescript_declarations_are_current() {
    let header = "// Generated from wasm-bindings/src/protocol.rs by `UPDATE_EXPECT=1 cargo test -p wasm-bindings`.\n\n\
        import type { BoundResources, Numbers, Comparison, Cost, Diff, EmbeddedSources, EntrySuggestion, Hazard, Inputs, Language, Linkage, Listing, Query, Readable, Reference, \
        Run, Stage, StageCheck, Summary } from \"../api/types.js\";\n\n";
    let requests = vec![declaration::<Request>(), declaration::<Responses>(), declaration::<Bytes>()];
    let declarations = [requests, received(), sent()].concat().join("\n");
    let text: String = declarations.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    expect_test::expect_file!["../../web/src/worker/protocol.ts"].assert_eq(&format!("{header}{text}"));
}
