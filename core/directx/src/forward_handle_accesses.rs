//! Each use of a handle is led back to the call that made it, since DXIL cannot keep handles in memory.

use diagnostics::{Diagnostics, limits};
use dxil::resource::is_handle_type;
use ir::cfg::{Cfg, Dominators};
use ir::{Func, Inst, Module, Opcode, Pass, Value, View};
use rustc_hash::FxHashMap;

use crate::handles::{ambiguous_resource, are_identical_handles};
use crate::memory::{Address, Object};

pub static PASS: Pass = Pass {
    name: "dxil-forward-handle-accesses",
    summary: "DXIL cannot keep handles in memory. Each load of a handle is replaced by the call that made it, and the \
              stores and globals that carried it go.",
    run,
};

/// A variable, and a byte offset in it.
type Slot = (Value, i64);

/// What one function does with handles.
#[derive(Default)]
struct Traffic {
    loads: Vec<Inst>,
    stores: FxHashMap<Slot, Vec<Inst>>,
}

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    if !module.handles_memory() {
        return;
    }
    let traffic: Vec<(Func, Traffic)> =
        module.defined_functions().into_iter().map(|func| (func, find_accesses(module, func))).collect();
    let errors = diagnostics.error_count();
    let remade = remade_handles(module, &traffic);
    let mut forwarded = Vec::new();
    for (func, own) in
        traffic.iter().filter(|(_, own)| !own.loads.is_empty() || own.stores.values().any(|list| list.len() > 1))
    {
        report_overwrites(module, own, diagnostics);
        let cfg = Cfg::new(module, *func);
        let dominators = Dominators::new(&cfg);
        for &load in &own.loads {
            match source_of(module, load, own, &remade, &dominators) {
                Ok(handle) => forwarded.push((load, handle)),
                Err(message) => diagnostics.push(module.error_at(load, "handle-source", message)),
            }
        }
    }
    for (load, mut handle) in forwarded {
        if let Some(call) = handle.as_inst().filter(|&call| module.function_of(call) != module.function_of(load)) {
            let ty = module.type_of(call);
            let operands = module.operands(call).to_vec();
            handle = module.build_before(load).copy(call, ty, &operands).into();
        }
        module.replace_all_uses(load, handle);
        erase_access(module, load, 0);
    }
    if diagnostics.error_count() > errors {
        return;
    }
    let mut passed_on = FxHashMap::default();
    for (_, own) in traffic {
        let mut stores: Vec<Inst> = own.stores.into_values().flatten().collect();
        stores.sort_unstable();
        stores.into_iter().for_each(|store| erase_unread_store(module, store, &mut passed_on));
    }
}

fn find_accesses(module: &Module, func: Func) -> Traffic {
    let mut traffic = Traffic::default();
    for inst in module.function_insts(func) {
        let is_handle = |value: Value| is_handle_type(module, module.type_of(value));
        match module.opcode(inst) {
            Opcode::Load(_) if is_handle(inst.into()) => traffic.loads.push(inst),
            Opcode::Store(_) if is_handle(module.operand(inst, 0)) || copies_handle_bits(module, inst) => {
                if let Some(slot) = slot_of(module, module.operand(inst, 1)) {
                    traffic.stores.entry(slot).or_default().push(inst);
                }
            }
            _ => {}
        }
    }
    traffic
}

/// Clang's optimiser may copy a handle to a local as an integer.
fn copies_handle_bits(module: &Module, store: Inst) -> bool {
    let local = Some(module.operand(store, 1)).filter(|pointer| !pointer.is_constant());
    local.and_then(|local| Object::at(module, local)).is_some_and(|local| is_handle_type(module, local.ty))
}

/// For each slot, its handle if any function can make that again: all its stores agree on one call with constants.
fn remade_handles(module: &Module, traffic: &[(Func, Traffic)]) -> FxHashMap<Slot, Option<Value>> {
    let is_constant = |&handle: &Value| match module.definition(handle) {
        Some(View::Call { args, .. }) => args.iter().all(|arg| arg.is_constant()),
        _ => false,
    };
    let mut handles = FxHashMap::default();
    for (&slot, stores) in traffic.iter().flat_map(|(_, own)| &own.stores) {
        for handle in stores.iter().map(|&store| module.operand(store, 0)) {
            let agreed = handles.entry(slot).or_insert(Some(handle).filter(is_constant));
            *agreed = agreed.filter(|&first| are_identical_handles(module, first, handle));
        }
    }
    handles
}

/// Looks through the locals in which unoptimised code keeps `this`.
fn slot_of(module: &Module, mut pointer: Value) -> Option<Slot> {
    let mut bytes = 0i64;
    for _ in 0..limits::NESTING {
        let Address { base, offset, .. } = Address::of(module, pointer);
        bytes = bytes.wrapping_add(offset.terms.is_empty().then_some(offset.constant)?);
        let Some(View::Load { pointer: local }) = module.definition(base) else { return Some((base, bytes)) };
        let stored = |inst| match module.view(inst) {
            View::Store { value, pointer } if pointer == local => Some(value),
            _ => None,
        };
        pointer = std::iter::successors(base.as_inst(), |&inst| module.prev_inst(inst)).find_map(stored)?;
    }
    None
}

fn report_overwrites(module: &Module, traffic: &Traffic, diagnostics: &mut Diagnostics) {
    let mut lists: Vec<&Vec<Inst>> =
        traffic.stores.iter().filter(|(slot, _)| slot.0.as_global().is_some()).map(|(_, list)| list).collect();
    lists.sort_unstable();
    for list in lists {
        let handle = |store| module.operand(store, 0);
        for &store in list.iter().filter(|&&store| handle(store) != handle(list[0])) {
            let new = module.name(handle(store));
            let old = module.name(handle(list[0]));
            let error =
                module.error_at(store, "handle-source", format!("Handle at \"{new}\" overwrites handle at \"{old}\""));
            diagnostics.push(error.with_note(module.span(list[0]), "the first handle is stored here"));
        }
    }
}

/// The handle that a load gives. It is from another function only if it can be made again from constants.
fn source_of(
    module: &Module,
    mut load: Inst,
    own: &Traffic,
    remade: &FxHashMap<Slot, Option<Value>>,
    dominators: &Dominators,
) -> Result<Value, String> {
    let ty = module.type_of(load);
    for _ in 0..limits::NESTING {
        let Some(slot) = slot_of(module, module.operand(load, 0)) else { break };
        let is_global = slot.0.as_global().is_some();
        let Some(stores) = own.stores.get(&slot) else {
            match remade.get(&slot) {
                Some(&Some(handle)) if module.type_of(handle) == ty => return Ok(handle),
                _ => break,
            }
        };
        let handle = module.operand(stores[0], 0);
        if !is_global && stores.len() > 1 {
            break;
        } else if !dominators.inst_dominates(module, stores[0], load) {
            let load = module.name(load);
            let handle = module.name(handle);
            return Err(format!("Load at \"{load}\" is not dominated by handle creation at \"{handle}\""));
        }
        match handle {
            Value::Inst(earlier) if matches!(module.opcode(earlier), Opcode::Load(_)) => load = earlier,
            _ if is_global && module.type_of(handle) == ty => return Ok(handle),
            _ => break,
        }
    }
    Err(match module.name(module.operand(load, 0)) {
        "" => ambiguous_resource(module, load).message,
        variable => format!("Load of \"{variable}\" is not a global resource handle"),
    })
}

/// With every load of a handle gone, only a call that is given the variable could still read one.
fn erase_unread_store(module: &mut Module, store: Inst, passed_on: &mut FxHashMap<Value, bool>) {
    let Some((base, _)) = slot_of(module, module.operand(store, 1)) else { return };
    let calls_code = |user| module.callee(user).is_some_and(|callee| !module.is_declaration(callee));
    if base.as_arg().is_some() || *passed_on.entry(base).or_insert_with(|| module.users(base).any(calls_code)) {
        return;
    }
    let value = module.operand(store, 0);
    erase_access(module, store, 1);
    if !is_handle_type(module, module.type_of(value)) {
        module.erase_if_dead(value);
    }
    if let Some(global) = base.as_global().filter(|&global| !module.is_used_by_code(global)) {
        module.erase_global(global);
    }
}

fn erase_access(module: &mut Module, access: Inst, pointer_operand: usize) {
    let pointer = module.operand(access, pointer_operand);
    module.erase(access);
    module.erase_if_dead(pointer);
}
