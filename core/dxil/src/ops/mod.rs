//! DXIL's operations: the `dx.op.*` functions, told apart by their first operand.

mod call;
mod row;
mod table;
mod types;

pub use call::OpCall;
pub use row::{Class, Effect, OpInfo, Overloads, Param, Traits, Ty};
pub use table::Op;

impl Op {
    pub const fn opcode(self) -> u32 {
        self as u32
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }
}
