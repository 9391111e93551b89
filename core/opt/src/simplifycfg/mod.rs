//! Simplifies control flow. Loops keep their headers and back edges, so flow stays reducible.

mod bypass;
mod discard;
mod hoist;
mod selects;

use diagnostics::Diagnostics;
use ir::cfg::Cfg;
use ir::{Block, Func, Inst, IntPredicate, Module, Opcode, Pass, View};
use smallvec::SmallVec;

use crate::convergence::synchronizes;
use crate::flow::{BranchHint, branch_hint, known_target, remove_unreachable_blocks, replace_terminator};
use crate::simplify::{replace_and_simplify, simplify};

pub static PASS: Pass = Pass {
    name: "simplifycfg",
    summary: "Takes branches whose condition is known, removes unreachable and empty blocks, merges straight runs, \
              hoists what both sides of a branch start with, and turns small `if`s into selects, or into the condition of a discard. `[branch]` keeps a \
              branch, and `[flatten]` raises the limit on size.",
    run,
};

/// One sweep does nearly all there is to do. This bounds the rest, and so keeps the pass linear.
const MAX_SWEEPS: usize = 8;

fn run(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        simplify_function(module, func);
    }
}

fn simplify_function(module: &mut Module, func: Func) {
    if module.entry_block(func) == module.last_block(func) {
        return;
    }
    let mut synchronizes = None;
    for sweeps in 0.. {
        let cfg = Cfg::new(module, func);
        remove_unreachable_blocks(module, func, &cfg);
        let before = module.edit_count();
        if sweeps < MAX_SWEEPS {
            let mut sweep = Sweep { cfg: &cfg, func, synchronizes: &mut synchronizes };
            cfg.blocks().iter().for_each(|&block| sweep.visit(module, block));
        }
        if module.edit_count() == before {
            break;
        }
    }
}

/// Visits blocks in reverse postorder. Each looks back at its predecessors, which are simplified already, so nested
/// constructs collapse from the inside out in one sweep.
struct Sweep<'a> {
    cfg: &'a Cfg,
    func: Func,
    synchronizes: &'a mut Option<bool>,
}

impl Sweep<'_> {
    fn visit(&mut self, module: &mut Module, mut block: Block) {
        if module.is_erased(block) {
            return;
        }
        if !module.has_uses(block) && module.entry_block(self.func) != Some(block) {
            return module.erase_blocks(&[block]);
        }
        simplify_phis(module, block);
        if !self.is_loop_header(block) {
            if !selects::flatten_into(module, block) {
                for from in module.predecessors(block).collect::<SmallVec<[Block; 4]>>() {
                    let is_movable = !module.is_erased(from) && !self.is_loop_header(from);
                    if is_movable && discard::fold_into_branch(module, from).is_none() {
                        bypass::remove_if_empty(module, from, block);
                    }
                }
            }
            self.thread(module, block);
            simplify_phis(module, block);
        }
        if let Some(jump) = module.only_user(block)
            && let (View::Jump(_), from) = (module.view(jump), module.block_of(jump))
            && from != block
            && module.phis(block).next().is_none()
        {
            module.erase(jump);
            module.merge_blocks(from, block);
            block = from;
        }
        module.terminator(block).into_iter().for_each(|terminator| simplify_terminator(module, terminator));
    }

    /// Whether the block was one at the start of the sweep.
    fn is_loop_header(&self, block: Block) -> bool {
        self.cfg.node(block).is_some_and(|node| self.cfg.predecessors(node).last().is_some_and(|&from| from >= node))
    }

    /// Threading removes a point at which threads meet again, so it is not done where that can be observed.
    fn thread(&mut self, module: &mut Module, block: Block) {
        let Some(flag) = bypass::branches_on_flag(module, block) else { return };
        let synchronizes = self
            .synchronizes
            .get_or_insert_with(|| module.function_insts(self.func).any(|inst| synchronizes(module, inst)));
        if !*synchronizes && !module.successors(block).any(|to| self.is_loop_header(to)) {
            bypass::thread(module, block, flag);
        }
    }
}

fn simplify_phis(module: &mut Module, block: Block) {
    for phi in module.phis(block).collect::<SmallVec<[Inst; 8]>>() {
        if !module.is_erased(phi)
            && let Some(value) = simplify(module, phi)
        {
            replace_and_simplify(module, phi, value);
        }
    }
}

fn simplify_terminator(module: &mut Module, terminator: Inst) {
    let (condition, first) = match module.view(terminator) {
        View::Branch { condition, if_true: first, .. } | View::Switch { value: condition, default: first, .. } => {
            (condition, first)
        }
        _ => return,
    };
    let only_target = module.successors(module.block_of(terminator)).all(|to| to == first).then_some(first);
    if let Some(target) = only_target.or(known_target(module, terminator, condition)) {
        replace_terminator(module, terminator, Some(target));
    } else if let View::Switch { cases: &[case, target], .. } = module.view(terminator)
        && branch_hint(module, terminator) != Some(BranchHint::ForceCase)
    {
        let matches = module.build_before(terminator).icmp(IntPredicate::Eq, condition, case);
        module.set_opcode(terminator, Opcode::Br);
        module.set_operands(terminator, &[matches, target, first.into()]);
    } else if let View::Branch { if_true, if_false, .. } = module.view(terminator) {
        hoist::common_prefix(module, terminator, [if_true, if_false]);
    }
}
