//! Turns `if (c) discard;` into a discard that takes the condition.

use dxil::intrinsics::Intrinsic;
use ir::{Block, Module, Position, View};

use crate::flow::{BranchHint, branch_hint, replace_terminator};

/// `side` is the first side of a branch, if it only discards and then goes on to the other.
pub fn fold_into_branch(module: &mut Module, side: Block) -> Option<()> {
    let discard = module.first_inst(side).filter(|&it| Intrinsic::of(module, it) == Some(Intrinsic::Discard))?;
    let branch = module.only_user(side).filter(|&it| branch_hint(module, it) != Some(BranchHint::Branch))?;
    let View::Branch { condition, if_true, if_false } = module.view(branch) else { return None };
    let View::Jump(join) = module.view(module.next_inst(discard)?) else { return None };
    let is_plain = (if_true, if_false) == (side, join) && module.phis(join).next().is_none();
    (is_plain && module.int_value(module.operand(discard, 0)) == Some(1)).then_some(())?;
    module.move_inst(discard, Position::Before(branch));
    module.set_operand(discard, 0, condition);
    replace_terminator(module, branch, Some(join));
    module.erase_blocks(&[side]);
    Some(())
}
