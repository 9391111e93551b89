//! One view of an operation, whether it is a `dx.op.*` call yet or still an intrinsic.

use ir::{Inst, Module, Value, View};

use super::Op;
use crate::callee::calls_to;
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

    /// The calls to some operations, in either form, oldest first.
    pub fn all(module: &Module, ops: &[Op]) -> Vec<OpCall> {
        let may_be_one = |func| match Intrinsic::of_function(module, func) {
            Some(intrinsic) => intrinsic.op().is_some_and(|op| ops.contains(&op)),
            None if Op::is_function(module, func) => {
                let class = &module.name(func).as_bytes()["dx.op.".len()..];
                let has_class = |name: &[u8]| class.first() == name.first() && class.starts_with(name);
                ops.iter().any(|op| has_class(op.info().class.name.as_bytes()))
            }
            None => false,
        };
        let calls = calls_to(module, may_be_one).into_iter().filter_map(|inst| OpCall::of(module, inst));
        calls.filter(|call| ops.contains(&call.op)).collect()
    }

    /// Whether this is a barrier that only a thread group can give a meaning to.
    pub fn is_group_barrier(self, module: &Module) -> bool {
        const DEVICE_FENCE: u64 = 2;
        const GROUP_SHARED_MEMORY: u64 = 2;
        const ALL_MEMORY: u64 = 0xf;
        const GROUP_SYNC_OR_SCOPE: u64 = 3;
        let in_group = || self.const_arg(module, 1).is_some_and(|semantics| semantics & GROUP_SYNC_OR_SCOPE != 0);
        match (self.op, self.const_arg(module, 0)) {
            (Op::Barrier, Some(mode)) => mode != DEVICE_FENCE,
            (Op::BarrierByMemoryType, Some(types)) if types != ALL_MEMORY && types & GROUP_SHARED_MEMORY != 0 => true,
            (Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle, _) => in_group(),
            _ => false,
        }
    }

    fn source(self, index: usize) -> Source {
        self.intrinsic.map_or(Source::Arg(index as u8 + 1), |intrinsic| intrinsic.source(index))
    }

    /// `None` if the call lacks the operand, or if its intrinsic implies a constant. For an element of a vector argument
    /// that is not at hand as a value, it is the vector.
    pub fn arg(self, module: &Module, index: usize) -> Option<Value> {
        let arg = |position: u8| module.call_args(self.inst).get(usize::from(position)).copied();
        match self.source(index) {
            Source::Arg(position) => arg(position),
            Source::Lane(position, lane) => element_or_vector(module, arg(position)?, lane.into()),
            Source::Const(_) | Source::Undef => None,
        }
    }

    /// An operand that is a constant integer, given or implied.
    pub fn const_arg(self, module: &Module, index: usize) -> Option<u64> {
        match self.source(index) {
            Source::Const(value) => Some(value.into()),
            _ => module.int_value(self.arg(module, index)?),
        }
    }

    /// An operand by its name in the table.
    pub fn named(self, module: &Module, name: &str) -> Option<Value> {
        self.arg(module, self.op.info().class.param_index(name)?)
    }
}

/// An element from the insertions or the constant that make a vector; failing that, the vector. `None` past its end.
pub fn element_or_vector(module: &Module, mut vector: Value, lane: u32) -> Option<Value> {
    let len = module.vector_len(module.type_of(vector)).unwrap_or(1);
    if lane >= len {
        return None;
    }
    for _ in 0..len {
        let Some(View::InsertElement { vector: rest, element, index }) = module.definition(vector) else { break };
        match module.int_value(index) {
            Some(inserted) if inserted == lane.into() => return Some(element),
            Some(_) => vector = rest,
            None => break,
        }
    }
    Some(module.const_operands(vector).get(lane as usize).copied().unwrap_or(vector))
}
