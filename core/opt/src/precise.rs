//! Takes the fast-math flags off everything that a `precise` value is computed from.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use ir::{Flags, Inst, Module, Opcode, Pass, Value};
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass {
    name: "dxil-precise",
    summary: "The front end marks each value given to a `precise` variable with `llvm.arithmetic.fence`. This pass \
              follows the value back to its inputs, takes away the `fast` flag, tags calls with `!dx.precise`, and \
              removes the marks.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    let fences = Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::ArithmeticFence);
    if fences.is_empty() {
        return;
    }
    let mut stores = stores_by_object(module);
    let tag = module.md_i32_node(&[1]);
    let mut seen = vec![false; module.inst_ids()];
    let mut pending = fences.clone();
    while let Some(inst) = pending.pop() {
        if std::mem::replace(&mut seen[inst.index()], true) {
            continue;
        }
        module.set_flags(inst, module.flags(inst) - Flags::FAST);
        pending.extend(module.operands(inst).iter().filter_map(|operand| operand.as_inst()));
        match module.opcode(inst) {
            Opcode::Call(_) if module.scalar_type(module.type_of(inst)).is_float() => {
                module.set_attachment(inst, "dx.precise", Some(tag));
            }
            Opcode::Load(_) => {
                pending.extend(stores.remove(&module.underlying_object(module.operand(inst, 0))).into_iter().flatten());
            }
            Opcode::Phi => pending.extend(deciding_branches(module, inst)),
            _ => {}
        }
    }
    fences.into_iter().for_each(|fence| module.replace_and_erase(fence, module.operand(fence, 0)));
}

fn stores_by_object(module: &Module) -> FxHashMap<Value, Vec<Inst>> {
    let mut stores = FxHashMap::<Value, Vec<Inst>>::default();
    for inst in module.functions().flat_map(|func| module.function_insts(func)) {
        if let Opcode::Store(_) = module.opcode(inst) {
            stores.entry(module.underlying_object(module.operand(inst, 1))).or_default().push(inst);
        }
    }
    stores
}

/// The branches that end a phi's incoming blocks or lead into them, whose conditions choose its value.
fn deciding_branches(module: &Module, phi: Inst) -> impl Iterator<Item = Inst> {
    module.incoming(phi).flat_map(|(_, from)| module.users(from).chain(module.terminator(from)))
}
