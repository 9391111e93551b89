//! One view of an operation, whether it is a `dx.op.*` call yet or still an intrinsic.

use ir::{Inst, Module, Value};

use super::Op;
use crate::intrinsics::{Intrinsic, Source};

/// Operands are numbered as in the operation's class, so without the opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpCall {
    pub op: Op,
    pub inst: Inst,
    /// `None` once it is lowered.
    pub intrinsic: Option<Intrinsic>,
}

impl OpCall {
    #[inline]
    pub fn of(module: &Module, inst: Inst) -> Option<OpCall> {
        match Intrinsic::of(module, inst) {
            Some(intrinsic) => Some(OpCall { op: intrinsic.op()?, inst, intrinsic: Some(intrinsic) }),
            None => Some(OpCall { op: Op::of(module, inst)?, inst, intrinsic: None }),
        }
    }

    fn source(self, index: usize) -> Source {
        self.intrinsic.map_or(Source::Arg(index as u8 + 1), |intrinsic| intrinsic.source(index))
    }

    /// `None` if the call lacks the operand, or if its intrinsic implies a constant.
    pub fn arg(self, module: &Module, index: usize) -> Option<Value> {
        let Source::Arg(position) = self.source(index) else { return None };
        module.call_args(self.inst).get(usize::from(position)).copied()
    }

    /// An operand that is a constant integer, given or implied.
    pub fn const_arg(self, module: &Module, index: usize) -> Option<u64> {
        match self.source(index) {
            Source::Const(value) => Some(value.into()),
            Source::Arg(_) => module.int_value(self.arg(module, index)?),
        }
    }

    /// An operand by its name in the table.
    pub fn named(self, module: &Module, name: &str) -> Option<Value> {
        self.arg(module, self.op.info().class.param_index(name)?)
    }
}
