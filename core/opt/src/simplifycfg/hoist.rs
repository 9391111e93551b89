//! Moves what both sides of a branch start with above it. If that is all they do, the condition is no longer needed.

use ir::{Block, Inst, Module, Position};

use crate::convergence::depends_on_lanes;

pub fn common_prefix(module: &mut Module, branch: Inst, sides: [Block; 2]) {
    if sides.iter().any(|&side| module.only_user(side).is_none()) {
        return;
    }
    while let [Some(first), Some(second)] = sides.map(|side| module.first_inst(side))
        && are_same(module, first, second)
        && may_move(module, first)
    {
        module.move_inst(first, Position::Before(branch));
        module.replace_and_erase(second, first);
    }
}

fn are_same(module: &Module, first: Inst, second: Inst) -> bool {
    let parts = |inst| (module.opcode(inst), module.type_of(inst), module.flags(inst), module.operands(inst));
    parts(first) == parts(second)
}

fn may_move(module: &Module, inst: Inst) -> bool {
    !module.is_phi(inst) && !module.opcode(inst).is_terminator() && !depends_on_lanes(module, inst)
}
