//! What a run of the shader gives.

use std::collections::BTreeMap;

use super::Finding;

driver::json_types! {
    #[derive(Default)]
    pub struct Run {
        /// Why the shader did not run to its end. The rest is then empty.
        pub error: Option<Finding>,
        /// In hexadecimal by label: each UAV that was given, and each scalar that was written to any other.
        pub results: BTreeMap<String, String>,
        /// For each of those labels, `f16`, `f32`, `f64` or `int`.
        pub types: BTreeMap<String, String>,
        /// The generated values that the shader read. To change one, put its key in the inputs' `values`.
        pub inputs: Vec<ValueTable>,
        /// What the shader wrote.
        pub outputs: Vec<ValueTable>,
        /// If the inputs ask for one, and this is a pixel shader.
        pub picture: Option<Picture>,
    }

    /// The values of one resource, or of a stage's inputs or outputs.
    pub struct ValueTable {
        pub name: String,
        /// Such as `u1 space0`. Empty for a stage's inputs and outputs.
        pub slot: String,
        pub rows: Vec<ValueRow>,
        /// How many more rows there are than are listed.
        pub omitted: u32,
    }

    pub struct ValueRow {
        /// Its binding and address, such as `b0 space0 +4`.
        pub label: String,
        /// The names of its table and its own. Unlike the label, it stays when the source moves the value.
        pub key: String,
        /// In the shader's own words, such as `[3].colour.x`.
        pub name: String,
        /// Such as `f32` or `u32`.
        pub type_name: String,
        /// In decimal.
        pub value: String,
        /// Where the source declares no type and `value` is negative, the same bits read as unsigned.
        pub unsigned: Option<String>,
        /// Whether it is the one in the inputs' `values`.
        pub given: bool,
        /// Why the one in the inputs' `values` was not used.
        pub refusal: Option<String>,
    }

    pub struct Picture {
        /// The output that is drawn: the first render target, or else the depth. Empty if there are no outputs.
        pub output: String,
        pub width: u32,
        pub height: u32,
        /// Red, green, blue and alpha for each pixel, by rows from the top. Only a discarded pixel is transparent.
        pub rgba: Vec<u8>,
    }

    /// How a stage's results compare with those of the stage before it.
    pub struct StageCheck {
        pub verdict: Verdict,
        /// The first difference, or why the stage did not run.
        pub detail: String,
    }

    #[derive(Copy, Eq)]
    pub enum Verdict {
        /// Equal, but for the rounding that fast math allows.
        Same,
        Different,
        /// It has no module, or its run was stopped.
        NotRun,
    }
}
