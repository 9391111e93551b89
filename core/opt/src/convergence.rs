//! The one rule for what may move: **an instruction that depends on which lanes run it stays with those lanes.**
//!
//! No pass moves such an instruction across a branch, or reuses its result outside the loop in which it ran. They are:
//!
//! - wave and quad operations and barriers, whose effect is defined by the lanes;
//! - derivatives, and samples that take them, which need the whole quad;
//! - handles made from a computed index, which may be uniform only among the lanes that got there;
//! - calls to functions, which may hold any of these.
//!
//! The first kind also observes where lanes meet again, so it is never merged and no join before it is removed.
//!
//! Blocks that leave a loop belong to it only as long as they might repeat it. The front end sees to that with a
//! branch on `dx.break.cond`, which no pass may decide.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use ir::{Inst, Module, Opcode, Value, View};

use crate::calls::Builtin;

pub fn depends_on_lanes(module: &Module, inst: Inst) -> bool {
    if !matches!(module.opcode(inst), Opcode::Call(_)) {
        return false;
    }
    let Some(builtin) = Builtin::of(module, inst) else { return true };
    let makes_handle = builtin.binds_resource()
        || matches!(
            builtin.intrinsic,
            Intrinsic::Op(Op::CreateHandle | Op::CreateHandleFromBinding | Op::CreateHandleFromHeap)
        );
    builtin.intrinsic.is_convergent() || makes_handle && !module.operands(inst).iter().all(|arg| arg.is_constant())
}

/// Whether it matters exactly which lanes run the instruction together.
pub fn synchronizes(module: &Module, inst: Inst) -> bool {
    Builtin::of(module, inst).is_some_and(Builtin::synchronizes)
}

/// Whether a condition tests `dx.break.cond`, or another variable whose value only the driver may know.
pub fn is_opaque_condition(module: &Module, condition: Value) -> bool {
    let Some(View::ICmp { left, .. }) = module.definition(condition) else { return false };
    let Some(View::Load { pointer }) = module.definition(left) else { return false };
    module.underlying_object(pointer).as_global().is_some_and(|global| module.props(global).externally_initialized)
}
