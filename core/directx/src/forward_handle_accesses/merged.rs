//! Phis and selects of handles. Those that choose among the elements of one array or heap can choose the index instead.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::resource::BindingCall;
use ir::{Inst, Module, Opcode, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::memory::choices;

pub fn merge_indices(module: &mut Module, merges: &[Inst], diagnostics: &mut Diagnostics) {
    let mut seen = FxHashSet::default();
    for &first in merges {
        let (mut pending, mut web, mut sources, mut user) = (vec![first], Vec::new(), Vec::new(), None);
        while let Some(merge) = pending.pop() {
            if module.is_erased(merge) || !seen.insert(merge) {
                continue;
            }
            web.push(merge);
            for &choice in choices(module, merge).iter().filter(|&&choice| !module.is_undefined(choice)) {
                match choice.as_inst().filter(|&inst| is_merge(module, inst)) {
                    Some(inner) => pending.push(inner),
                    None => sources.push(choice),
                }
            }
            pending.extend(module.users(merge).filter(|&user| is_merge(module, user)));
            user = user.or(module.users(merge).find(|&user| !is_merge(module, user)));
        }
        match (user, common_recipe(module, &sources)) {
            (None, _) => erase_all(module, &web),
            (_, Some((call, index_operand))) => choose_index(module, &web, call, index_operand),
            (Some(user), None) => {
                let error = module.error_at(
                    user,
                    "handle-source",
                    "local resource not guaranteed to map to unique global resource",
                );
                diagnostics.push(error.with_note(module.span(first), "the choice between resources is made here"));
            }
        }
    }
}

fn is_merge(module: &Module, inst: Inst) -> bool {
    matches!(module.opcode(inst), Opcode::Phi | Opcode::Select)
}

/// One of the calls that make the handles, and which operand is its index, if they differ in nothing else.
fn common_recipe(module: &Module, handles: &[Value]) -> Option<(Inst, usize)> {
    let call = handles.first()?.as_inst()?;
    let index = match Intrinsic::of(module, call)? {
        intrinsic if BindingCall::is_intrinsic(intrinsic) => BindingCall::INDEX_OPERAND,
        Intrinsic::Op(Op::CreateHandleFromHeap) => 0,
        _ => return None,
    };
    let others = |call| module.operands(call).iter().enumerate().filter(move |&(position, _)| position != index);
    let is_like = |handle: &Value| handle.as_inst().is_some_and(|other| others(other).eq(others(call)));
    (others(call).all(|(_, operand)| operand.is_constant()) && handles.iter().all(is_like)).then_some((call, index))
}

fn choose_index(module: &mut Module, web: &[Inst], call: Inst, index_operand: usize) {
    let mut indices: FxHashMap<Value, Inst> = FxHashMap::default();
    for &merge in web {
        let operands = if module.is_phi(merge) { vec![] } else { module.operands(merge).to_vec() };
        indices.insert(merge.into(), module.build_before(merge).copy(merge, Type::I32, &operands));
    }
    let zero = module.const_i32(0);
    let index_of = |module: &Module, handle: Value| match (indices.get(&handle), handle) {
        (Some(&index), _) => index.into(),
        (_, Value::Inst(call)) => module.operand(call, index_operand),
        _ => zero,
    };
    for &merge in web {
        let index = indices[&merge.into()];
        for (handle, from) in module.incoming(merge).collect::<Vec<_>>() {
            module.add_incoming(index, index_of(module, handle), from);
        }
        if !module.is_phi(merge) {
            (1..3).for_each(|operand| {
                module.set_operand(index, operand, index_of(module, module.operand(merge, operand)))
            });
        }
    }
    let (ty, mut operands) = (module.type_of(call), module.operands(call).to_vec());
    let sources: Vec<Value> = web.iter().flat_map(|&merge| choices(module, merge).to_vec()).collect();
    web.iter().for_each(|&merge| module.drop_operands(merge));
    for &merge in web.iter().filter(|&&merge| module.has_uses(merge)).collect::<Vec<_>>() {
        operands[index_operand] = indices[&merge.into()].into();
        let handle = module.build_after(merge).copy(call, ty, &operands);
        module.replace_all_uses(merge, handle);
    }
    erase_all(module, web);
    sources.into_iter().for_each(|source| module.erase_if_dead(source));
}

fn erase_all(module: &mut Module, web: &[Inst]) {
    web.iter().for_each(|&merge| module.drop_operands(merge));
    web.iter().for_each(|&merge| module.erase(merge));
}
