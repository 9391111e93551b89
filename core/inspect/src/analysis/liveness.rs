//! How many values are live at each instruction.
//!
//! As in a linear-scan allocator, a value lives from its definition to its last use in reverse postorder, and through
//! all of a loop that it is used in and defined outside. So both sides of a branch count, as they do in a wave that
//! takes both.

use dxil::eval::Scalar;
use ir::cfg::{Cfg, Loops};
use ir::{Inst, Module};

use super::flow::outermost_loop_apart;

/// Each reachable instruction, with the number of scalars that are live after it.
pub fn live_values(module: &Module, cfg: &Cfg, loops: &Loops) -> Vec<(Inst, u32)> {
    let mut order = Vec::new();
    let mut block_ends = Vec::new();
    for &block in cfg.blocks() {
        order.extend(module.insts(block));
        block_ends.push(order.len());
    }
    let positions: rustc_hash::FxHashMap<Inst, usize> = order.iter().copied().zip(0..).collect();
    let mut changes = vec![0i32; order.len() + 1];
    for (start, &inst) in order.iter().enumerate() {
        let Some(defined) = cfg.node(module.block_of(inst)) else { continue };
        let ty = module.type_of(inst);
        if module.is_aggregate(ty) || Scalar::of(module, ty).is_none() {
            continue;
        }
        let end_of_use = |slot| {
            let user = module.user(slot);
            let used = cfg.node(module.block_of_use(slot))?;
            match outermost_loop_apart(loops, used, defined) {
                Some(around) => loops.all()[around].nodes.last().map(|&last| block_ends[last]),
                None if module.is_phi(user) => Some(block_ends[used]),
                None => positions.get(&user).copied(),
            }
        };
        if let Some(end) = module.uses(inst).filter_map(end_of_use).max().filter(|&end| end > start) {
            let scalars = module.vector_len(ty).unwrap_or(1) as i32;
            changes[start] += scalars;
            changes[end] -= scalars;
        }
    }
    let mut live = 0;
    let count = |(inst, change): (Inst, i32)| {
        live += change;
        (inst, live as u32)
    };
    order.into_iter().zip(changes).map(count).collect()
}
