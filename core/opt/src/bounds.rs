//! Removes accesses whose index has turned out to be a constant that is out of bounds.
//!
//! When `if (i + 1 < n) a[i + 1]` is unrolled, the last copy reaches past the end. It may never run, yet the validator
//! refuses it.

use ir::{Inst, Module, Opcode, Value};

use crate::pointers::{Accesses, Action, constant_offset};

/// If a `getelementptr` is certain to leave its variable, makes loads through it give zero and drops stores.
pub fn remove_if_out_of_bounds(module: &mut Module, pointer: Inst) {
    if is_out_of_bounds(module, pointer.into()) != Some(true) {
        return;
    }
    for access in Accesses::default().collect(module, pointer.into()).unwrap_or_default() {
        let address = match access.action {
            Action::Load(ty) => {
                let zero = module.zero(ty);
                module.replace_all_uses(access.inst, zero);
                module.operand(access.inst, 0)
            }
            Action::Store(_) => module.operand(access.inst, 1),
            _ => continue,
        };
        module.erase(access.inst);
        module.erase_if_dead(address);
    }
}

fn is_out_of_bounds(module: &Module, pointer: Value) -> Option<bool> {
    let ty = match module.underlying_object(pointer) {
        Value::Inst(inst) if let Opcode::Alloca { allocated, .. } = module.opcode(inst) => allocated,
        // The members of a constant buffer have no initialisers, and one may be read past into the next.
        Value::Global(global) if !module.is_declaration(global) => module.value_type(global),
        _ => return None,
    };
    Some(constant_offset(module, pointer)? as u64 >= module.size_of(ty))
}
