//! What a shader costs, what can go wrong in it, and how it differs from another.

use super::{Place, Verdict};

driver::json_types! {
    /// Static counts of the instructions in the final DXIL, by kind.
    #[derive(Copy, Default, Eq)]
    pub struct Counts {
        /// Operators, comparisons, conversions, selects and the mathematical operations that are not transcendental.
        pub arithmetic: u32,
        /// Trigonometric and hyperbolic functions, exponentials, logarithms and square roots.
        pub transcendental: u32,
        /// Samples, gathers and queries of the level of detail.
        pub samples: u32,
        /// From resources, constant buffers, groupshared memory and arrays. A stage's inputs are not counted.
        pub loads: u32,
        /// To the same. A stage's outputs are not counted.
        pub stores: u32,
        pub atomics: u32,
        /// Wave and quad operations.
        pub wave: u32,
        pub barriers: u32,
        /// Conditional branches and switches.
        pub branches: u32,
    }

    pub struct Cost {
        pub total: Counts,
        /// The most scalar values that are needed at one time.
        pub peak_live: u32,
        pub peak_live_at: Option<Place>,
        /// How deeply the loops that were not unrolled nest.
        pub loop_depth: u32,
        pub groupshared_bytes: u32,
        /// The local and static arrays that stay in memory, because an index into them is not constant.
        pub indexed_arrays: Vec<IndexedArray>,
        /// The lines that cost something, by file and line.
        pub lines: Vec<LineCost>,
        /// The functions of the source that have code, in the order of the source.
        pub functions: Vec<FunctionCost>,
        /// What the numbers are and are not, to be shown with them.
        pub note: String,
    }

    pub struct LineCost {
        pub file: String,
        pub line: u32,
        /// The function that the line is in.
        pub function: String,
        /// With the calls that were inlined on this line.
        pub counts: Counts,
        /// Without them. These add up to the total.
        pub own: Counts,
        /// The deepest loop that the line's code is in.
        pub loop_depth: u32,
        /// The most values that are live in the line's code.
        pub live: u32,
    }

    pub struct FunctionCost {
        pub name: String,
        pub place: Option<Place>,
        /// Of all its copies, with what they call.
        pub counts: Counts,
        /// Without what they call.
        pub own: Counts,
        /// At how many calls it was inlined; 1 for an entry point.
        pub copies: u32,
    }

    pub struct IndexedArray {
        pub name: String,
        pub bytes: u32,
        pub place: Option<Place>,
    }

    /// Code that validates, and can still misbehave on some GPU. It is no warning, and fails no compile.
    pub struct Hazard {
        /// `missing-nonuniform`, `divergent-barrier`, `divergent-derivative`, `groupshared-race`, `out-of-bounds` or
        /// `uninitialized-read`.
        pub code: String,
        /// The kind of hazard in a few words.
        pub title: String,
        pub message: String,
        /// This and the next two are those of `place`. A container has places only with debug information.
        pub file: Option<String>,
        pub line: Option<u32>,
        pub column: Option<u32>,
        pub place: Option<Place>,
        /// The id of the instruction in the last stage, where there is one.
        pub instruction: Option<u32>,
        /// From the symptom back to its root, and then the calls that lead to the symptom.
        pub causes: Vec<Cause>,
        /// How to mend it, in words.
        pub advice: String,
        pub fix: Option<Fix>,
    }

    pub struct Cause {
        pub message: String,
        pub place: Option<Place>,
    }

    pub struct Fix {
        pub title: String,
        /// In the order of the text. They do not overlap.
        pub edits: Vec<TextEdit>,
    }

    pub struct TextEdit {
        /// What to replace. It is empty for an insertion, and may be in an included file.
        pub place: Place,
        pub text: String,
    }

    /// Which threads are sure to have the same value.
    pub struct Uniformity {
        pub level: UniformityLevel,
        /// The same in a sentence.
        pub summary: String,
        /// Of the value.
        pub place: Option<Place>,
        /// Why no more threads are, back to the root.
        pub causes: Vec<Cause>,
    }

    /// The widest set of threads that are sure to agree.
    #[derive(Copy, Default, Eq, PartialOrd, Ord)]
    pub enum UniformityLevel {
        /// All threads of the draw or the dispatch.
        #[default]
        Uniform,
        Group,
        Wave,
        Quad,
        Divergent,
    }

    /// How a shader B differs from a shader A.
    pub struct Comparison {
        /// A line for each difference in what an application must supply or a device support.
        pub interface: Vec<String>,
        /// A line for each resource or member that has another name in the same place. It is no such difference.
        pub renamed: Vec<String>,
        pub results: Verdict,
        /// The first value that differs, or how much agrees, or why the two were not run.
        pub results_detail: String,
        pub first_difference: Option<ValueDifference>,
        /// Of A and of B. Null for one that did not compile.
        pub cost: [Option<Cost>; 2],
        /// All of the code of both, by source line.
        pub code: Vec<CodeSection>,
    }

    pub struct ValueDifference {
        /// As in `ValueRow`.
        pub label: String,
        /// In the shader's own words, such as `Out[3].x`.
        pub name: String,
        /// In decimal, or `not written`.
        pub a: String,
        pub b: String,
        /// The seed of the inputs that show it.
        pub seed: Option<u32>,
    }

    /// The code of one source line of A, and of the line that it became in B. Code from no line, and all code where the
    /// lines of the two cannot be matched, is in a section with neither.
    pub struct CodeSection {
        pub a: Option<SourceLine>,
        pub b: Option<SourceLine>,
        pub changed: bool,
        pub rows: Vec<CodeRow>,
    }

    pub struct SourceLine {
        pub file: String,
        pub line: u32,
        /// Empty where the source is not at hand.
        pub text: String,
    }

    pub struct CodeRow {
        pub a: Option<CodeLine>,
        pub b: Option<CodeLine>,
        /// Whether both are there, and differ at most in the names of results.
        pub same: bool,
    }

    pub struct CodeLine {
        /// As in `Readable`.
        pub text: String,
        /// Its id in the last stage.
        pub instruction: u32,
    }
}

impl Counts {
    /// Each count with its name in JSON.
    pub fn named(&self) -> [(&'static str, u32); 9] {
        [
            ("arithmetic", self.arithmetic),
            ("transcendental", self.transcendental),
            ("samples", self.samples),
            ("loads", self.loads),
            ("stores", self.stores),
            ("atomics", self.atomics),
            ("wave", self.wave),
            ("barriers", self.barriers),
            ("branches", self.branches),
        ]
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Counts) {
        self.arithmetic += other.arithmetic;
        self.transcendental += other.transcendental;
        self.samples += other.samples;
        self.loads += other.loads;
        self.stores += other.stores;
        self.atomics += other.atomics;
        self.wave += other.wave;
        self.barriers += other.barriers;
        self.branches += other.branches;
    }
}
