//! What the passes that follow handles have in common.

use diagnostics::Diagnostic;
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::resource::is_handle_type;
use ir::{Inst, Module, Value};
use rustc_hash::FxHashSet;
use shader::BindingCall;

/// Whether two handles are made in the same way.
pub fn are_identical_handles(module: &Module, first: Value, second: Value) -> bool {
    let recipe = |handle: Value| {
        let inst = handle.as_inst().filter(|&inst| !module.is_phi(inst))?;
        Some((module.opcode(inst), module.operands(inst)))
    };
    first == second || (recipe(first).is_some() && recipe(first) == recipe(second))
}

pub fn makes_handle(intrinsic: Intrinsic) -> bool {
    BindingCall::is_intrinsic(intrinsic) || intrinsic == Intrinsic::Op(Op::CreateHandleFromHeap)
}

/// The error for a handle that may be of several resources, with DXC's text.
pub fn ambiguous_resource(module: &Module, inst: Inst) -> Diagnostic {
    module.error_at(inst, "ambiguous-resource", "local resource not guaranteed to map to unique global resource.")
}

/// All that is computed from an index marked as non-uniform, up to the handles made from it. Stores are not followed.
pub fn non_uniform_handles(module: &Module) -> FxHashSet<Inst> {
    let mut pending = Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::NonUniformIndex);
    let mut reached = FxHashSet::default();
    while let Some(inst) = pending.pop() {
        if !is_handle_type(module, module.type_of(inst)) {
            pending.extend(module.users(inst).filter(|&user| reached.insert(user)));
        }
    }
    reached
}
