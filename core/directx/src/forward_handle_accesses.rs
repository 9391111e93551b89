//! Each use of a handle is led back to the call that made it, since DXIL cannot keep handles in memory.

use diagnostics::{Diagnostics, limits};
use dxil::resource::is_handle_type;
use ir::cfg::{Cfg, Dominators};
use ir::{Func, Inst, Module, Opcode, Pass, Value, View};
use rustc_hash::FxHashMap;

use crate::memory::Address;
use crate::merge_handles::ambiguous_resource;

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
    let traffic: Vec<(Func, Traffic)> =
        module.defined_functions().into_iter().map(|func| (func, survey(module, func))).collect();
    let errors = diagnostics.error_count();
    let mut forwarded: Vec<(Inst, Value)> = Vec::new();
    for (func, own) in
        traffic.iter().filter(|(_, own)| !own.loads.is_empty() || own.stores.values().any(|list| list.len() > 1))
    {
        report_overwrites(module, own, diagnostics);
        let cfg = Cfg::new(module, *func);
        let dominators = Dominators::new(&cfg);
        for &load in &own.loads {
            match source_of(module, load, own, &traffic, &dominators) {
                Ok(handle) => forwarded.push((load, handle)),
                Err(message) => diagnostics.push(module.error_at(load, "handle-source", message)),
            }
        }
    }
    for (load, mut handle) in forwarded {
        if let Some(call) = handle.as_inst().filter(|&call| module.function_of(call) != module.function_of(load)) {
            let (ty, operands) = (module.type_of(call), module.operands(call).to_vec());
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

fn survey(module: &Module, func: Func) -> Traffic {
    let mut traffic = Traffic::default();
    for inst in module.function_insts(func) {
        let is_handle = |value: Value| is_handle_type(module, module.type_of(value));
        match module.opcode(inst) {
            Opcode::Load(_) if is_handle(inst.into()) => traffic.loads.push(inst),
            Opcode::Store(_) if is_handle(module.operand(inst, 0)) => {
                if let Some(slot) = slot_of(module, module.operand(inst, 1)) {
                    traffic.stores.entry(slot).or_default().push(inst);
                }
            }
            _ => {}
        }
    }
    traffic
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
            let (new, old) = (module.name(handle(store)), module.name(handle(list[0])));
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
    all: &[(Func, Traffic)],
    dominators: &Dominators,
) -> Result<Value, String> {
    for _ in 0..limits::NESTING {
        let Some(slot) = slot_of(module, module.operand(load, 0)) else { break };
        let is_global = slot.0.as_global().is_some();
        let Some(stores) = own.stores.get(&slot) else {
            let is_constant = |&handle: &Value| matches!(module.definition(handle), Some(View::Call { args, .. }) if args.iter().all(|arg| arg.is_constant()));
            let mut elsewhere = all
                .iter()
                .filter_map(|(_, other)| other.stores.get(&slot))
                .flatten()
                .map(|&store| module.operand(store, 0));
            match elsewhere.next().filter(is_constant) {
                Some(handle) => return Ok(handle),
                None => break,
            }
        };
        let handle = module.operand(stores[0], 0);
        if module.type_of(handle) != module.type_of(load) || (!is_global && stores.len() > 1) {
            break;
        } else if !dominators.inst_dominates(module, stores[0], load) {
            let (load, handle) = (module.name(load), module.name(handle));
            return Err(format!("Load at \"{load}\" is not dominated by handle creation at \"{handle}\""));
        }
        match handle {
            Value::Inst(earlier) if matches!(module.opcode(earlier), Opcode::Load(_)) => load = earlier,
            _ if is_global => return Ok(handle),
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
    erase_access(module, store, 1);
    if let Some(global) = base.as_global().filter(|&global| !module.is_used_by_code(global)) {
        module.erase_global(global);
    }
}

fn erase_access(module: &mut Module, access: Inst, pointer_operand: usize) {
    let pointer = module.operand(access, pointer_operand);
    module.erase(access);
    module.erase_if_dead(pointer);
}
