//! What a shader costs, what can go wrong in it, and how it differs from another.

use super::Place;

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
