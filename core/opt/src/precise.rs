//! Takes the fast-math flags off everything that a `precise` value is computed from.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use ir::cfg::{Adjacency, Cfg, PostDominators};
use ir::{Block, Flags, Func, Inst, Module, Opcode, Pass, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub static PASS: Pass = Pass {
    name: "dxil-precise",
    summary: "The front end marks each value given to a `precise` variable with `llvm.arithmetic.fence`. This pass \
              follows the value back to its inputs and to the conditions that choose it, takes away the `fast` flag, \
              tags calls with `!dx.precise`, and removes the marks.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    let fences =
        Intrinsic::calls(module, |intrinsic| matches!(intrinsic, Intrinsic::ArithmeticFence | Intrinsic::PreciseInt));
    if fences.is_empty() {
        return;
    }
    let mut stores = stores_by_object(module);
    let tag = module.md_i32_node(&[1]);
    let mut seen = vec![false; module.inst_ids()];
    let mut control = ControlDependences::default();
    let mut pending = fences.clone();
    for &fence in &fences {
        control.add_deciding_branches(module, module.block_of(fence), &mut pending);
    }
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
            Opcode::Store(_) => control.add_deciding_branches(module, module.block_of(inst), &mut pending),
            Opcode::Phi => {
                for (_, from) in module.incoming(inst) {
                    pending.extend(module.terminator(from));
                    control.add_deciding_branches(module, from, &mut pending);
                }
            }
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

#[derive(Default)]
struct ControlDependences {
    /// For the functions that have a precise value.
    graphs: FxHashMap<Func, (Cfg, Adjacency)>,
    visited: FxHashSet<Block>,
}

impl ControlDependences {
    /// Adds the branches that decide whether a block runs, the first time that it is asked about.
    fn add_deciding_branches(&mut self, module: &Module, block: Block, branches: &mut Vec<Inst>) {
        if !self.visited.insert(block) {
            return;
        }
        let (cfg, control_dependences) =
            self.graphs.entry(module.function_of_block(block)).or_insert_with_key(|&func| {
                let cfg = Cfg::new(module, func);
                let control_dependences = PostDominators::new(&cfg).control_dependences(&cfg);
                (cfg, control_dependences)
            });
        let deciding = cfg.node(block).map_or(&[][..], |node| &control_dependences[node]);
        branches.extend(deciding.iter().filter_map(|&node| module.terminator(cfg.blocks()[node])));
    }
}
