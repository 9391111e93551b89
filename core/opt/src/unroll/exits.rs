//! Finds the ways out of a loop that must be copied with it.
//!
//! In `if (i == chosen) { buffers[i].Append(x); break; }` the block that appends is not in the loop, since it never
//! comes back. Yet its index becomes a constant only if each iteration has its own copy of it.

use dxil::resource::is_handle_type;
use ir::cfg::{Dominators, Loop, Node};
use ir::{Module, Opcode};
use rustc_hash::FxHashSet;

use super::trip_count::exit_test;

/// The loop with those of its early exits that read a handle from memory.
pub fn with_resource_exits(module: &Module, dominators: &Dominators<'_>, looped: &Loop) -> Loop {
    let cfg = dominators.cfg();
    let test = exit_test(dominators, looped);
    let reads_handle = |&node: &Node| {
        let mut insts = module.insts(cfg.blocks()[node]);
        insts.any(|inst| matches!(module.opcode(inst), Opcode::Load(_)) && is_handle_type(module, module.type_of(inst)))
    };
    let mut nodes = looped.nodes.clone();
    for &inside in looped.nodes.iter().filter(|&&node| Some(node) != test) {
        let is_own_exit = |&&next: &&Node| !looped.contains(next) && cfg.predecessors(next).len() == 1;
        for &exit in cfg.successors(inside).iter().filter(is_own_exit) {
            nodes.extend(
                region_below(dominators, exit).filter(|region| region.iter().any(reads_handle)).into_iter().flatten(),
            );
        }
    }
    nodes.sort_unstable();
    Loop { header: looped.header, latches: looped.latches.clone(), nodes, parent: looped.parent }
}

/// The blocks that are reached only through `top`, unless there is a loop among them.
fn region_below(dominators: &Dominators<'_>, top: Node) -> Option<Vec<Node>> {
    let cfg = dominators.cfg();
    let mut region = vec![top];
    let mut visited = 0;
    let mut seen = FxHashSet::default();
    while let Some(&node) = region.get(visited) {
        visited += 1;
        for &next in cfg.successors(node).iter().filter(|&&next| dominators.dominates(top, next)) {
            (next > node).then_some(())?;
            if seen.insert(next) {
                region.push(next);
            }
        }
    }
    Some(region)
}
