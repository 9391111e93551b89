//! What the debugger tells of one thread.

use serde::ser::{Serialize, Serializer};

use super::Finding;

driver::json_types! {
    /// One thread's way through the source.
    #[derive(Default)]
    pub struct Recording {
        /// Why the thread did not run to its end. The steps up to there are kept.
        pub error: Option<Finding>,
        pub steps: Vec<DebugStep>,
        /// Each value that a variable has at some step.
        pub values: Vec<DebugValue>,
        /// Each instruction that the thread ran, in order. Empty for the source as it is written.
        pub instructions: Vec<InstructionValue>,
        /// The text of each `printf` of this thread.
        pub printed: Vec<String>,
        #[serde(rename = "firstNaN")]
        pub first_nan: Option<Culprit>,
        pub first_infinity: Option<Culprit>,
        /// Those of the thread's group, and of the groups before it if they had to run.
        pub faults: Vec<RunFault>,
        /// Whether steps or instructions were left out, past a limit.
        pub truncated: bool,
    }

    /// One statement, before it runs.
    pub struct DebugStep {
        pub file: String,
        pub line: u32,
        pub column: u32,
        /// The statement, up to the end of its first line.
        pub text: String,
        pub function: String,
        /// How many calls are under way. 0 in the entry point.
        pub depth: u32,
        /// The index of the step that made the innermost of them.
        pub caller: Option<u32>,
        /// How often the thread has been at this statement before.
        pub visit: u32,
        /// The variables in scope, as indices into `values`.
        pub variables: Vec<u32>,
        /// Those that the statement changed, as it left them. A result has the name `return`.
        pub assigned: Vec<u32>,
        /// The index in `instructions` of the first that runs from here on.
        pub first_instruction: u32,
        /// How many texts have been printed before it.
        pub printed: u32,
    }

    pub struct DebugValue {
        pub name: String,
        pub type_name: String,
        /// Such as `(0.5, 1)` or `{ range: NaN }`.
        pub text: String,
        #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
        pub value: SourceValue,
        /// Whether the passes have left nothing of it here.
        pub removed: bool,
    }

    pub struct InstructionValue {
        /// Its id, as in `Listing.instructions`.
        pub instruction: u32,
        /// Its line in the stage's text.
        pub line: u32,
        /// Empty if it has no result.
        pub value: String,
    }

    /// The operation that first made a NaN or an infinity.
    pub struct Culprit {
        pub file: String,
        pub line: u32,
        pub column: u32,
        /// The index of its step.
        pub step: Option<u32>,
        /// Such as `sqrt(-0.25) = NaN`.
        pub operation: String,
    }

    /// Something that a run did wrong.
    pub struct RunFault {
        /// `out-of-bounds`, `uninitialized-read`, `race` or `divergent-barrier`.
        pub code: String,
        pub message: String,
        /// Empty, with the line and the column 0, in a container without debug information.
        pub file: String,
        pub line: u32,
        pub column: u32,
        /// The first thread that did it.
        pub thread: [u32; 3],
        /// How often it was done there.
        pub count: u32,
    }

    /// Each lane of a thread's wave, at one of that thread's steps.
    #[derive(Default)]
    pub struct Wave {
        pub error: Option<Finding>,
        pub lanes: Vec<WaveLane>,
    }

    pub struct WaveLane {
        pub thread: [u32; 3],
        pub state: LaneState,
        /// The step's variables. An inactive lane has them as it last left them.
        pub variables: Vec<DebugValue>,
    }

    #[derive(Copy, Eq)]
    pub enum LaneState {
        Active,
        /// It is on another path, or has returned.
        Inactive,
        /// It runs only for its neighbours' derivatives.
        Helper,
    }

    /// The pixels, or the threads by x and y, whose arithmetic gave a NaN or an infinity.
    pub struct NonFinite {
        pub width: u32,
        pub height: u32,
        /// By rows from the top: 1 for a NaN, plus 2 for an infinity.
        pub marks: Vec<u8>,
    }
}

/// A value in its source type. In JSON a matrix is an array of rows, and a struct an object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SourceValue {
    /// Null in JSON.
    Unset,
    /// `"optimized out"` in JSON.
    Removed,
    Bool(bool),
    /// JavaScript gets a `bigint` where a number would lose digits.
    Integer(i128),
    /// The double with the shortest digits that name the float. `"NaN"`, `"Infinity"` and `"-Infinity"` in JSON.
    Float(f64),
    /// A resource or another object, by its type.
    Object(String),
    Vector(Vec<SourceValue>),
    /// Its first elements, and how many it has.
    Array(Vec<SourceValue>, u32),
    Struct(Vec<(String, SourceValue)>),
}

impl Serialize for SourceValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            SourceValue::Unset => serializer.serialize_none(),
            SourceValue::Bool(value) => serializer.serialize_bool(value),
            SourceValue::Integer(value) if value.unsigned_abs() < 1 << 53 => serializer.serialize_i64(value as i64),
            SourceValue::Integer(value) => serializer.serialize_i128(value),
            SourceValue::Float(value) if value.is_finite() => serializer.serialize_f64(value),
            SourceValue::Vector(ref items) | SourceValue::Array(ref items, _) => serializer.collect_seq(items),
            SourceValue::Struct(ref members) => {
                serializer.collect_map(members.iter().map(|(name, value)| (name, value)))
            }
            _ => serializer.serialize_str(&self.to_string()),
        }
    }
}

impl std::fmt::Display for SourceValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |items: &[SourceValue]| items.iter().map(SourceValue::to_string).collect::<Vec<_>>().join(", ");
        match self {
            SourceValue::Unset => write!(f, "unset"),
            SourceValue::Removed => write!(f, "optimized out"),
            SourceValue::Bool(value) => write!(f, "{value}"),
            SourceValue::Integer(value) => write!(f, "{value}"),
            SourceValue::Float(value) => {
                write!(f, "{}", format!("{value:?}").trim_end_matches(".0").replace("inf", "Infinity"))
            }
            SourceValue::Object(name) => write!(f, "{name}"),
            SourceValue::Vector(items) => write!(f, "({})", list(items)),
            SourceValue::Array(items, len) if items.len() < *len as usize => {
                write!(f, "[{}, and {} more]", list(items), *len as usize - items.len())
            }
            SourceValue::Array(items, _) => write!(f, "[{}]", list(items)),
            SourceValue::Struct(members) => {
                let members: Vec<String> = members.iter().map(|(name, value)| format!("{name}: {value}")).collect();
                write!(f, "{{ {} }}", members.join(", "))
            }
        }
    }
}
