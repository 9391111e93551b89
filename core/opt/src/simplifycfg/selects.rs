//! Turns a small `if`, with or without `else`, into selects.

use dxil::eval::Scalar;
use ir::{BinaryOp, Block, Inst, Module, Opcode, Position, View};
use smallvec::SmallVec;

use crate::calls::Builtin;
use crate::flow::{BranchHint, branch_hint, replace_terminator};
use crate::simplify::{replace_and_simplify, simplify};

/// What both arms together may cost, in simple instructions.
const MAX_COST: u32 = 6;
/// The same under `[flatten]`. Nested `if`s move their instructions again at each level.
const MAX_FLATTEN_COST: u32 = 1024;
const EXPENSIVE: u32 = 4;

/// Flattens the `if` that ends at `join`, if there is one and it pays.
pub fn flatten_into(module: &mut Module, join: Block) -> bool {
    let Some((branch, ends)) = find_if(module, join) else { return false };
    let head = module.block_of(branch);
    let mut budget = match branch_hint(module, branch) {
        Some(BranchHint::Branch) => return false,
        Some(BranchHint::Flatten) => MAX_FLATTEN_COST,
        _ => MAX_COST,
    };
    let arms: SmallVec<[Block; 2]> = ends.into_iter().filter(|&end| end != head).collect();
    let mut hoisted = SmallVec::<[Inst; 16]>::new();
    for inst in arms.iter().flat_map(|&arm| module.insts(arm)).filter(|&inst| !module.opcode(inst).is_terminator()) {
        let Some(rest) = cost(module, inst).and_then(|cost| budget.checked_sub(cost)) else { return false };
        budget = rest;
        hoisted.push(inst);
    }
    let phis: SmallVec<[Inst; 8]> = module.phis(join).collect();
    if phis.iter().any(|&phi| Scalar::of(module, module.type_of(phi)).is_none()) {
        return false;
    }

    hoisted.into_iter().for_each(|inst| module.move_inst(inst, Position::Before(branch)));
    let condition = module.operand(branch, 0);
    let mut selects = SmallVec::<[Inst; 8]>::new();
    for phi in phis {
        let [Some(if_true), Some(if_false)] = ends.map(|end| module.incoming_from(phi, end)) else { continue };
        let select = module.build_from(Position::Before(branch), branch).select(condition, if_true, if_false);
        module.take_name(select, phi);
        module.replace_and_erase(phi, select);
        selects.extend(select.as_inst());
    }
    replace_terminator(module, branch, Some(join));
    module.erase_blocks(&arms);
    for select in selects {
        if !module.is_erased(select)
            && let Some(value) = simplify(module, select)
        {
            replace_and_simplify(module, select, value);
        }
    }
    true
}

/// The branch whose two paths meet at `join` after at most one block each, and the block at the end of each path.
fn find_if(module: &Module, join: Block) -> Option<(Inst, [Block; 2])> {
    let mut edges = module.users(join);
    let (Some(first), Some(second), None) = (edges.next(), edges.next(), edges.next()) else { return None };
    let decider = |edge: Inst| match module.view(edge) {
        View::Jump(_) => module.only_user(module.block_of(edge)),
        _ => Some(edge),
    };
    let branch = decider(first).filter(|&branch| first != second && Some(branch) == decider(second))?;
    let View::Branch { if_true, if_false, .. } = module.view(branch) else { return None };
    Some((branch, [if_true, if_false].map(|arm| if arm == join { module.block_of(branch) } else { arm })))
}

/// What it costs to run an instruction whose result may not be needed; none if it must not run.
fn cost(module: &Module, inst: Inst) -> Option<u32> {
    use BinaryOp::*;
    let lanes = module.vector_len(module.type_of(inst)).unwrap_or(1);
    Some(match module.opcode(inst) {
        Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector | Opcode::ExtractValue(_) => 0,
        Opcode::Binary(UDiv | SDiv | URem | SRem | FRem) => EXPENSIVE * lanes,
        Opcode::Binary(_) | Opcode::FNeg | Opcode::Cast(_) | Opcode::ICmp(_) | Opcode::FCmp(_) | Opcode::Select => {
            lanes
        }
        Opcode::Call(_) => {
            let builtin = Builtin::of(module, inst)?;
            (builtin.is_pure() && builtin.intrinsic.is_elementwise()).then_some(2 * lanes)?
        }
        _ => return None,
    })
}
