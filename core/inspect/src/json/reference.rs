//! The compiler's own tables, for completion, hover and the manual.

use super::Rule;

driver::json_types! {
    pub struct Reference {
        pub version: String,
        /// Every profile that `-T` takes.
        pub targets: Vec<String>,
        pub flags: Vec<Term>,
        /// In the order of the pipeline, each once.
        pub passes: Vec<Term>,
        /// HLSL's intrinsic functions.
        pub intrinsics: Vec<Term>,
        /// The methods of HLSL's objects.
        pub methods: Vec<Term>,
        /// The types of those objects.
        pub types: Vec<Term>,
        pub semantics: Vec<Term>,
        pub operations: Vec<Operation>,
        pub rules: Vec<Rule>,
        /// DXC's names for the validator's rules that we do not check.
        pub missing_rules: Vec<String>,
    }

    pub struct Term {
        pub name: String,
        /// A signature or the name of a value, where there is one.
        pub detail: String,
        pub help: String,
    }

    /// A DXIL operation.
    pub struct Operation {
        pub opcode: u32,
        pub name: String,
        /// The function that it is called through, such as `dx.op.unary`.
        pub function: String,
        pub operands: Vec<String>,
        pub overloads: Vec<String>,
        /// The first shader model that has it.
        pub since: String,
        /// Empty if every stage may use it.
        pub stages: Vec<String>,
        pub help: String,
    }
}
