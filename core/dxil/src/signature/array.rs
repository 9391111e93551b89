//! Arrays that stand for a signature in the front end's IR: patches, primitives and a mesh's outputs.
//!
//! Each is an external variable with one entry for each vertex or primitive, listed in `!hlsl.stagearrays`.

use diagnostics::Diagnostic;
use ir::{Global, Module};

use crate::metadata::Datum;
use crate::metadata::layout::STAGE_ARRAYS;
use crate::ops::Op;

/// How one scalar, vector or matrix lies in the rows and columns of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayLeaf {
    pub element: u32,
    pub footprint: Footprint,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StageArray {
    pub variable: Global,
    /// What a load from it or a store to it becomes.
    pub op: Op,
    /// One for each scalar or vector type in the array's element type, depth first.
    pub leaves: Vec<ArrayLeaf>,
}

impl StageArray {
    const OPS: [Op; 5] =
        [Op::LoadInput, Op::LoadOutputControlPoint, Op::StoreVertexOutput, Op::StorePrimitiveOutput, Op::EmitIndices];

    pub(crate) fn op_of(opcode: u32) -> Option<Op> {
        StageArray::OPS.into_iter().find(|op| op.opcode() == opcode)
    }

    pub fn is_input(&self) -> bool {
        matches!(self.op, Op::LoadInput | Op::LoadOutputControlPoint)
    }

    pub fn declare(&self, module: &mut Module) {
        let leaf = |&ArrayLeaf { element, footprint }: &ArrayLeaf| {
            Datum::ints(&[element, footprint.rows, footprint.columns, footprint.transposed.into()])
        };
        let operands =
            [Datum::Symbol(self.variable.into()), self.op.opcode().into(), Datum::list(self.leaves.iter().map(leaf))];
        if let Some(node) = STAGE_ARRAYS.encode(module, &Datum::node(operands)) {
            module.push_named_metadata(STAGE_ARRAYS.name, node);
        }
    }

    /// The module's arrays, which it no longer lists afterwards.
    pub fn take_all(module: &mut Module) -> Result<Vec<StageArray>, Diagnostic> {
        let leaf = |node: &Datum| {
            let [rows, columns] = [1, 2].map(|at| node[at].as_u32().clamp(1, 4));
            ArrayLeaf {
                element: node[0].as_u32(),
                footprint: Footprint { rows, columns, transposed: node[3].as_u32() != 0 },
            }
        };
        let array = |node: &Datum| {
            let variable = node[0].as_global(module).filter(|&global| !module.is_function(global))?;
            Some(StageArray {
                variable,
                op: StageArray::op_of(node[1].as_u32())?,
                leaves: node[2].operands().iter().map(leaf).collect(),
            })
        };
        let arrays = STAGE_ARRAYS.read(module)?.iter().filter_map(array).collect();
        module.remove_named_metadata(STAGE_ARRAYS.name);
        Ok(arrays)
    }
}
