//! Edits of control flow that several passes make.

use ir::cfg::Cfg;
use ir::{Block, Func, Inst, Module, Value, View};
use smallvec::SmallVec;

use crate::simplify::splat;

pub fn remove_unreachable_blocks(module: &mut Module, func: Func, cfg: &Cfg) {
    if module.blocks(func).count() > cfg.blocks().len() {
        let unreachable: Vec<Block> = module.blocks(func).filter(|&block| cfg.node(block).is_none()).collect();
        module.erase_blocks(&unreachable);
    }
}

/// Where a branch or switch goes if its first operand is `condition`; none if that does not settle it.
pub fn known_target(module: &Module, terminator: Inst, condition: Value) -> Option<Block> {
    match module.view(terminator) {
        View::Jump(target) => Some(target),
        View::Branch { if_true, if_false, .. } => Some(if splat(module, condition)? != 0 { if_true } else { if_false }),
        View::Switch { default, cases, .. } => {
            let bits = splat(module, condition)?;
            let case = cases.chunks(2).find(|case| module.int_value(case[0]) == Some(bits));
            case.map_or(Some(default), |case| case[1].as_block())
        }
        _ => None,
    }
}

/// Ends a block with a jump in place of its terminator, or with `unreachable` if there is no target. If the target was
/// no successor, it must have no phis.
pub fn replace_terminator(module: &mut Module, terminator: Inst, target: Option<Block>) {
    let block = module.block_of(terminator);
    let mut kept = target;
    for successor in module.successors(block).collect::<SmallVec<[Block; 4]>>() {
        if kept.take_if(|kept| *kept == successor).is_none() {
            module.remove_incoming_edge(successor, block);
        }
    }
    let condition = module.operands(terminator).first().copied();
    if let Some(target) = target {
        let jump = module.build_before(terminator).jump(target);
        copy_loop_hints(module, terminator, target, jump);
    } else {
        module.build_before(terminator).unreachable();
    }
    module.erase(terminator);
    condition.into_iter().for_each(|condition| module.erase_if_dead(condition));
}

#[derive(Clone, Copy, PartialEq)]
pub enum BranchHint {
    Branch,
    Flatten,
    ForceCase,
}

/// What an attribute in the source asks of a branch or a switch.
pub fn branch_hint(module: &Module, terminator: Inst) -> Option<BranchHint> {
    let hint = module.attachment(terminator, "hlsl.controlflow.hint")?;
    match module.md_as_int(module.md_operand(hint, 1)?)? {
        1 => Some(BranchHint::Branch),
        2 => Some(BranchHint::Flatten),
        5 => Some(BranchHint::ForceCase),
        _ => None,
    }
}

/// The kind of attachment that says, on a back edge, whether to unroll the loop.
pub const LOOP_HINTS: &str = "llvm.loop";

/// Gives the jump that stands for a branch to `target` the branch's loop hints, unless that is the way out of a `do` loop.
pub fn copy_loop_hints(module: &mut Module, branch: Inst, target: Block, jump: Inst) {
    if let Some(hints) = module.attachment(branch, LOOP_HINTS)
        && module.operands(branch).iter().find_map(|operand| operand.as_block()) == Some(target)
    {
        module.set_attachment(jump, LOOP_HINTS, Some(hints));
    }
}
