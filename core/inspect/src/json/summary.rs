//! What is known as soon as a trace has run.

use super::{EntrySuggestion, Finding, Language};

driver::json_types! {
    pub struct Summary {
        pub ok: bool,
        pub language: Language,
        /// The profile, such as `cs_6_6`, where one is known.
        pub target: Option<String>,
        /// The final verdict: every error and warning.
        pub diagnostics: Vec<Finding>,
        /// The stages that were reached. A pass that fails is the last.
        pub stages: Vec<StageSummary>,
        /// The files that were read, the input first. `Listing.sourceFiles` indexes this.
        pub files: Vec<String>,
        /// The functions of HLSL input that look like entry points, the likeliest first.
        pub entries: Vec<EntrySuggestion>,
    }

    pub struct StageSummary {
        /// The stage's id: its pass's name, with a number where the pass repeats.
        pub name: String,
        /// Its pass's name in `-passes`. Null for the stages before the first pass.
        pub pass: Option<String>,
        pub group: StageGroup,
        /// What the pass does.
        pub summary: String,
        pub changed: bool,
        pub instructions: u32,
        /// Instructions more than in the stage before.
        pub delta: i32,
        pub milliseconds: f64,
        /// The message of the first error that shows first at this stage.
        pub first_error: Option<String>,
    }

    /// The part of the pipeline that a stage is in.
    #[derive(Copy, Eq)]
    pub enum StageGroup {
        FrontEnd,
        Optimizer,
        DirectX,
        /// What makes finished code fit for a container, and validation.
        Container,
    }

    /// The stage for an id, which may be from another release or other flags.
    pub struct StageMatch {
        pub index: u32,
        /// False if there is no such stage, and this is the nearest.
        pub exact: bool,
    }
}
