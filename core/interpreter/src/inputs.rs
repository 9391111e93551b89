//! What a run is given, as it is written in an inputs file.

use std::collections::BTreeMap;

use diagnostics::limits;
use serde::Deserialize;

use crate::Value;
use crate::bindings::{Description, FileBytes, distinct_bindings};

/// What a run starts from: the JSON of `dxilc run --inputs`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Inputs {
    /// The thread groups of a compute shader. One by default.
    pub dispatch: Option<[u32; 3]>,
    /// 32 by default. A `WaveSize` attribute overrules it.
    pub wave_size: Option<u32>,
    /// How many times a vertex or domain shader runs. 4 by default.
    pub vertices: Option<u32>,
    /// How many primitives a geometry shader is given, or patches a hull shader. 2 by default.
    pub primitives: Option<u32>,
    /// Draws a pixel shader over this width and height, with each input's x and y going from 0 to 1 across it.
    pub picture: Option<[u32; 2]>,
    /// Draws only this part of the picture: x, y, width and height.
    pub region: Option<[u32; 4]>,
    /// Draws only every so many pixels each way, for a first look. Derivatives then span that many.
    pub stride: Option<u32>,
    /// Draws the picture on the triangles of a vertex or mesh shader.
    pub draw: Option<crate::Draw>,
    /// Draws an expression in place of the outputs.
    pub watch: Option<crate::Watch>,
    /// Finds the pixels or threads whose arithmetic gives a NaN or an infinity.
    pub mark_non_finite: Option<bool>,
    /// What ray queries search. By default a floor, a pyramid, a pane and a box.
    pub scene: Option<Vec<crate::Instance>>,
    /// Generates whatever is not given. Without it, using a resource that has no binding is an error.
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>"))]
    pub seed: Option<u64>,
    /// The budget of a thread group: about the scalar operations of all its threads together.
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>"))]
    pub steps: Option<u64>,
    #[serde(deserialize_with = "distinct_bindings")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<crate::WrittenBinding>>"))]
    pub bindings: Vec<Description>,
    /// The files that bindings name. The command line reads those that are not here from disk.
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, Uint8Array | string>"))]
    pub files: BTreeMap<String, FileBytes>,
    /// Leaves out `Run.results`, `Run.types` and `Run.picture`, which for a large run take longer than it does.
    pub brief: Option<bool>,
    /// Numbers that stand in for generated ones, by the `key` or the `label` of a row in `Run.inputs`.
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, number | string>"))]
    pub values: BTreeMap<String, Value>,
}

impl Inputs {
    #[must_use]
    pub fn unabridged(self) -> Inputs {
        Inputs { brief: None, ..self }
    }

    /// How many scalars an outcome lists: of each resource if it is brief, and otherwise of all.
    pub(crate) fn most_listed(&self) -> usize {
        if self.brief == Some(true) { 1 << 14 } else { limits::RUN_SCALARS }
    }
}
