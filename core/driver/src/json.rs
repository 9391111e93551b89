//! What a compile reports, as plain data.

/// Declares types that serialise with camel-case names, and a list of their TypeScript declarations.
#[macro_export]
macro_rules! json_types {
    ($($(#[$meta:meta])* pub $kind:ident $name:ident $body:tt)*) => {
        $(
            #[derive(Clone, Debug, PartialEq, serde::Serialize)]
            #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            #[non_exhaustive]
            $(#[$meta])*
            pub $kind $name $body
        )*

        #[cfg(feature = "typescript")]
        pub fn declarations() -> Vec<String> {
            vec![$($crate::json::declaration::<$name>(),)*]
        }
    };
}

/// A type's declaration in TypeScript, with its comment.
#[cfg(feature = "typescript")]
pub fn declaration<T: ts_rs::TS>() -> String {
    format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&ts_rs::Config::default()))
}

json_types! {
    #[derive(Copy, Eq)]
    pub enum Language {
        Hlsl,
        /// LLVM IR or DXIL, as text.
        Ir,
        /// A compiled shader.
        Container,
    }

    pub struct EntrySuggestion {
        pub name: String,
        /// A profile, such as `ps_6_6`.
        pub target: String,
    }

    /// What a container that was compiled with `-Zi` tells of its making.
    pub struct EmbeddedSources {
        /// Paths and their text, the input first.
        pub files: Vec<(String, String)>,
        /// The flags, without those that name an output.
        pub args: Vec<String>,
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
        pub rule: Option<Rule>,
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

    /// A rule of validation.
    pub struct Rule {
        pub code: String,
        /// What DXC calls it; empty if DXC has no such rule.
        pub dxc_name: String,
        pub explanation: String,
        pub fix: String,
        /// A small input that breaks it, with its flags.
        pub example: String,
        pub example_args: String,
        /// The picture that shows it best: `registers`, `rootSignature`, `signatures`, `buffers` or `flow`.
        pub picture: Option<String>,
    }
}

impl Place {
    /// A place of no width.
    #[doc(hidden)]
    pub fn point(file: String, line: u32, column: u32) -> Place {
        Place { file, line, column, end_line: line, end_column: column }
    }
}

impl From<&validation::Rule> for Rule {
    fn from(rule: &validation::Rule) -> Rule {
        Rule {
            code: rule.code.into(),
            dxc_name: rule.dxc_name.into(),
            explanation: rule.explanation.into(),
            fix: rule.fix.into(),
            example: rule.example.into(),
            example_args: rule.example_args.into(),
            picture: rule.picture.map(Into::into),
        }
    }
}
