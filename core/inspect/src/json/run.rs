//! What a run of the shader gives.

use std::collections::BTreeMap;

use super::{Finding, NonFinite, RunFault};

fn as_bytes<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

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
        /// Each render target and the depth, if the inputs ask for a picture, and then each slice of each `RWTexture`.
        pub pictures: Vec<Image>,
        /// By slot, how many written scalars are past the limit on those that `results` lists.
        pub unlisted: BTreeMap<String, u32>,
        /// What the threads did wrong. The run goes on past each.
        pub faults: Vec<RunFault>,
        /// The text of each `printf`, in the order of running.
        pub printed: Vec<String>,
        /// If the inputs have `markNonFinite`.
        pub non_finite: Option<NonFinite>,
    }

    /// A picture with its exact values.
    pub struct Image {
        /// A semantic such as `SV_Target1`, or a texture's name with any slice.
        pub name: String,
        /// Of a texture, such as `u1 space0`. Empty for an output.
        pub slot: String,
        pub width: u32,
        pub height: u32,
        /// How many of red, green, blue and alpha it has.
        pub channels: u32,
        pub numbers: Numbers,
        /// Four little-endian 32-bit numbers for each pixel, by rows from the top.
        #[serde(serialize_with = "as_bytes")]
        #[cfg_attr(feature = "typescript", ts(type = "Uint8Array<ArrayBuffer>"))]
        pub texels: Vec<u8>,
        /// For each pixel 1, or 0 if it was discarded or never written.
        #[serde(serialize_with = "as_bytes")]
        #[cfg_attr(feature = "typescript", ts(type = "Uint8Array<ArrayBuffer>"))]
        pub drawn: Vec<u8>,
    }

    #[derive(Copy, Eq, serde::Deserialize)]
    pub enum Numbers {
        Float,
        /// Linear floats that were stored as sRGB, and are best shown so.
        Srgb,
        Uint,
        Sint,
    }

    /// The resources that a shader uses, and what the inputs make of them.
    pub struct BoundResources {
        /// Why the inputs cannot be bound. The resources are then listed as if none were given.
        pub error: Option<Finding>,
        pub resources: Vec<BoundResource>,
    }

    pub struct BoundResource {
        /// What a binding's `name` must be. Of an array, the first few elements are listed.
        pub name: String,
        /// Such as `t0 space0`.
        pub slot: String,
        /// As in HLSL, such as `Texture2D<float4>`.
        pub type_name: String,
        pub role: Role,
        pub is_writable: bool,
        /// Whether it is an array, a volume or a cube.
        pub has_slices: bool,
        /// What is bound, in words. Empty if it is generated.
        pub summary: String,
        /// The first slice of a given texture, scaled down.
        pub preview: Option<Image>,
        /// The fields of a given buffer. To change one, put its key in the inputs' `values`.
        pub contents: Option<ValueTable>,
    }

    #[derive(Copy, Eq)]
    pub enum Role {
        Constants,
        Buffer,
        Texture,
        Sampler,
    }

    /// The scalar, vector or matrix in a constant or structured buffer that a value is part of.
    pub struct Member {
        /// Such as `lights[1].colour`. Empty if it is the whole element.
        pub name: String,
        /// Such as `float3`.
        pub type_name: String,
        /// Its index in a structured buffer.
        pub element: Option<u32>,
        /// Its rows and columns.
        pub size: [u32; 2],
        /// The value's row and column.
        pub position: [u32; 2],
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
        pub member: Option<Member>,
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
