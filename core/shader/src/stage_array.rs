//! Arrays that stand for a signature in the front end's IR: patches, primitives and a mesh's outputs.
//!
//! Each is an external variable with one entry for each vertex or primitive.

use dxil::ops::Op;
use ir::Global;
use serde::{Deserialize, Serialize};

/// How one scalar, vector or matrix lies in the rows and columns of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footprint {
    pub rows: u32,
    pub columns: u32,
    /// Whether it is a matrix with a column in each row.
    pub transposed: bool,
}

impl Footprint {
    /// The row and the column of a lane. A matrix's lanes go row by row, whatever its orientation.
    pub fn cell(self, lane: u32) -> (u32, u32) {
        if self.transposed { (lane % self.rows, lane / self.rows) } else { (lane / self.columns, lane % self.columns) }
    }

    pub fn cells(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.rows * self.columns).map(move |lane| self.cell(lane))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayLeaf {
    pub element: u32,
    pub footprint: Footprint,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StageArray {
    #[serde(with = "crate::global_ref")]
    pub variable: Global,
    /// What a load from it or a store to it becomes.
    #[serde(with = "opcode")]
    pub op: Op,
    /// One for each scalar or vector type in the array's element type, depth first.
    pub leaves: Vec<ArrayLeaf>,
}

impl StageArray {
    const OPS: [Op; 5] =
        [Op::LoadInput, Op::LoadOutputControlPoint, Op::StoreVertexOutput, Op::StorePrimitiveOutput, Op::EmitIndices];

    pub fn op_of(opcode: u32) -> Option<Op> {
        StageArray::OPS.into_iter().find(|op| op.opcode() == opcode)
    }

    pub fn is_input(&self) -> bool {
        matches!(self.op, Op::LoadInput | Op::LoadOutputControlPoint)
    }
}

/// Serialises [`StageArray::op`] as its opcode.
mod opcode {
    use serde::de::Error;

    use super::*;

    pub fn serialize<S: serde::Serializer>(op: &Op, serializer: S) -> Result<S::Ok, S::Error> {
        op.opcode().serialize(serializer)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Op, D::Error> {
        StageArray::op_of(u32::deserialize(deserializer)?).ok_or_else(|| Error::custom("no array has this operation"))
    }
}
