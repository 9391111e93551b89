//! What is known as soon as a trace has run.

json_types! {
    #[derive(Copy, Eq)]
    pub enum Language {
        Hlsl,
        /// LLVM IR or DXIL, as text.
        Ir,
        /// A compiled shader.
        Container,
    }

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

    pub struct EntrySuggestion {
        pub name: String,
        /// A profile, such as `ps_6_6`.
        pub target: String,
    }

    /// The stage for an id, which may be from another release or other flags.
    pub struct StageMatch {
        pub index: u32,
        /// False if there is no such stage, and this is the nearest.
        pub exact: bool,
    }

    /// A range of source text. Columns count UTF-16 code units, as editors in browsers do.
    pub struct Place {
        pub file: String,
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        pub end_column: u32,
    }

    #[derive(Copy, Eq)]
    pub enum Severity {
        Error,
        Warning,
    }

    /// Whose fault an error is.
    #[derive(Copy, Eq)]
    pub enum Fault {
        /// The shader is wrong.
        Input,
        /// The shader may be right, and we do not support it.
        Unsupported,
        /// The shader is past one of our limits.
        Limit,
    }

    /// An error or a warning.
    pub struct Finding {
        /// A stable name, such as `binding-overlap`.
        pub code: String,
        pub severity: Severity,
        pub fault: Fault,
        pub message: String,
        /// This and the next four are as in `Place`, and absent if the finding has no place.
        pub file: Option<String>,
        pub line: Option<u32>,
        pub column: Option<u32>,
        pub end_line: Option<u32>,
        pub end_column: Option<u32>,
        pub notes: Vec<FindingNote>,
        /// The rule that is broken, if it is one of the validator's.
        pub rule: Option<super::Rule>,
        /// The id of the instruction at fault, as in `Listing.instructions`.
        pub instruction: Option<u32>,
        /// The id of the first stage that shows it.
        pub first_stage: Option<String>,
        /// Whether a later pass removes its cause, so that it is not in the final verdict.
        pub provisional: bool,
    }

    pub struct FindingNote {
        pub message: String,
        pub place: Option<Place>,
    }
}
