//! What can be asked of one stage.

use super::{Finding, Place};

driver::json_types! {
    pub struct Stage {
        /// The stage's id.
        pub name: String,
        pub changed: bool,
        /// The module as text, or at `preprocess` the HLSL. It can be compiled again with `-start-after`.
        pub ir: String,
        /// What the stage's pass printed, if it is the printer of an analysis.
        pub printed: Option<String>,
        /// Absent before there is a module, or when its metadata cannot be read.
        pub metadata: Option<Metadata>,
        pub diagnostics: Vec<Finding>,
        /// What is not legal DXIL yet. It is nobody's fault: later passes remove it.
        pub pending: Vec<Pending>,
    }

    pub struct Pending {
        /// What they are, in the plural, such as "vector instructions".
        pub kind: String,
        pub count: u32,
        /// The id of the stage from which none is left.
        pub removed_by: Option<String>,
    }

    /// What each line of a stage's `ir` is. Every list but `calls` has an entry for each line.
    pub struct Listing {
        /// The id of the line's instruction, or -1. An instruction keeps its id through all stages.
        pub instructions: Vec<i32>,
        /// The source line that it came from, or 0.
        pub source_lines: Vec<u32>,
        /// The index in `Summary.files` of that line's file.
        pub source_files: Vec<u32>,
        /// The index in `calls` of the call whose inlining put it here, or -1.
        pub inlined_at: Vec<i32>,
        pub calls: Vec<InlinedCall>,
    }

    pub struct InlinedCall {
        /// The index in `Summary.files` of the call's file.
        pub file: u32,
        pub line: u32,
        /// The index of the call through which this one was itself inlined, which is a lower one; or -1.
        pub inlined_at: i32,
    }

    /// A stage's code in a short form for people, such as `%3 = Sample(Albedo, Linear, %uv.x, %uv.y)`. Handles,
    /// constants and inputs are named where they are used, and metadata and declarations are left out.
    pub struct Readable {
        pub text: String,
        pub listing: Listing,
        /// For each line, the line of `Stage.ir` that it stands for, or 0.
        pub exact_lines: Vec<u32>,
        /// In the lines of `text`, if a base was given.
        pub diff: Option<Diff>,
        /// Whether the stage is late enough that this form is the better one to show.
        pub is_default: bool,
    }

    /// How a stage's `ir` differs from another's. Lines are matched by identity, so renumbering is no change.
    pub struct Diff {
        pub added: Vec<u32>,
        /// Lines that are in both, with other operands, flags or types.
        pub changed: Vec<u32>,
        pub removed: Vec<RemovedLines>,
    }

    pub struct RemovedLines {
        /// The line that they stood before; one past the last if they stood at the end.
        pub before: u32,
        /// As they were in the other stage.
        pub lines: Vec<String>,
        /// The id of each one's instruction, or -1.
        pub instructions: Vec<i32>,
    }

    /// A line of IR in words.
    pub struct Decoded {
        /// The name of the operation, intrinsic or metadata node.
        pub title: String,
        pub help: String,
        pub operands: Vec<DecodedOperand>,
    }

    pub struct DecodedOperand {
        pub name: String,
        /// As it is written in the line.
        pub text: String,
        /// The resource behind a handle, the members in a row, or a number in decimal; otherwise empty.
        pub meaning: String,
    }

    /// The life of an instruction.
    pub struct History {
        pub place: Option<Place>,
        /// Oldest first: the making of each instruction that it came from, its own, and its end.
        pub events: Vec<HistoryEvent>,
    }

    pub struct HistoryEvent {
        pub kind: HistoryEventKind,
        /// The id of the stage whose pass did it.
        pub stage: String,
        /// The instruction that was made or removed, or that took over.
        pub instruction: Option<u32>,
        /// That instruction, or the value that took over, as text.
        pub text: String,
    }

    #[derive(Copy, Eq)]
    pub enum HistoryEventKind {
        /// An instruction that this one came from was made.
        Ancestor,
        Made,
        /// It was given another operation, or made to call another function.
        Changed,
        Removed,
        /// It was removed, and another value took over its uses.
        Replaced,
    }

    pub struct Metadata {
        /// Whether this is what the analyses would emit, because `dxil-translate-metadata` has not run yet.
        pub projected: bool,
        pub target: Option<String>,
        pub entries: Vec<EntryPoint>,
        pub resources: Vec<Resource>,
        /// The shader flags that are set.
        pub flags: Vec<ShaderFlag>,
        /// Every `dx.*` node, field by field.
        pub nodes: Vec<MetadataField>,
    }

    pub struct EntryPoint {
        pub name: String,
        /// Such as `compute`.
        pub stage: String,
        pub threads: Option<[u32; 3]>,
    }

    pub struct Resource {
        /// Empty in a container from which names were stripped.
        pub name: String,
        /// `SRV`, `UAV`, `CBV` or `Sampler`.
        pub class: String,
        /// Such as `StructuredBuffer`.
        pub kind: String,
        pub space: u32,
        /// The first register. Absent where a library leaves it open.
        pub register: Option<u32>,
        /// The number of registers. Absent if it is unbounded.
        pub count: Option<u32>,
        /// As HLSL writes it, such as `u1` or `t0-t3`.
        pub slot: String,
        pub place: Option<Place>,
        /// Whether the stage before lacks it or differs.
        pub changed: bool,
    }

    pub struct ShaderFlag {
        pub bit: u32,
        pub name: String,
        pub description: String,
        /// What needs it, where that is known.
        pub cause: Option<Place>,
        pub changed: bool,
    }

    pub struct MetadataField {
        pub name: String,
        pub help: String,
        /// In words. Empty for a node.
        pub value: String,
        /// Why it does not fit what DXIL expects.
        pub problem: Option<String>,
        /// The line of `ir` with the raw node that holds it. Absent while projected.
        pub line: Option<u32>,
        /// Whether it, or a field in it, differs from the stage before.
        pub changed: bool,
        pub fields: Vec<MetadataField>,
    }
}
