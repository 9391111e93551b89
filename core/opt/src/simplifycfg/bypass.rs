//! Removes empty blocks, and threads jumps through blocks that only branch on a phi.

use ir::{Block, Inst, Module, Opcode, Use, Value, View};
use smallvec::SmallVec;

use crate::flow::known_target;

/// A block with more edges into it is skipped: in a long chain of joins, its phi entries would be copied at each.
const MAX_EDGES: usize = 16;

/// No edge is led to a block whose phis have more entries, since that means searching them.
const MAX_ENTRIES: usize = 256;

/// Removes a block that holds nothing but phis and a jump to `target`.
pub fn remove_if_empty(module: &mut Module, block: Block, target: Block) {
    let Some(jump) = module.first_non_phi(block) else { return };
    if !matches!(module.view(jump), View::Jump(_)) || !module.has_uses(block) || !phis_are_local(module, block, None) {
        return;
    }
    let edges: SmallVec<[Use; 4]> = module.uses(block).take(MAX_EDGES + 1).collect();
    if edges.len() <= MAX_EDGES && edges.iter().all(|&edge| can_redirect(module, edge, block, target)) {
        edges.into_iter().for_each(|edge| redirect(module, edge, block, target));
        module.erase_blocks(&[block]);
    }
}

/// The phi that a block branches on, if the block does nothing else. Inlined early returns and `&&` leave such flags.
pub fn branches_on_flag(module: &Module, block: Block) -> Option<Inst> {
    let branch =
        module.first_non_phi(block).filter(|&inst| matches!(module.opcode(inst), Opcode::Br | Opcode::Switch))?;
    let flag = module.operand(branch, 0).as_inst().filter(|&flag| module.block_of(flag) == block)?;
    let is_useful = module.operands(flag).iter().any(|value| value.is_constant());
    (is_useful && module.attachments(branch).is_empty() && phis_are_local(module, block, Some(branch))).then_some(flag)
}

/// Sends each edge that sets the flag to a constant straight to where the flag would send it. One edge always stays.
pub fn thread(module: &mut Module, block: Block, flag: Inst) {
    let Some(branch) = module.terminator(block) else { return };
    for edge in module.uses(block).take(MAX_EDGES).collect::<SmallVec<[Use; 4]>>() {
        let value = module.incoming_from(flag, module.block_of(module.user(edge)));
        if let Some(target) = value.and_then(|value| known_target(module, branch, value))
            && module.only_user(block).is_none()
            && can_redirect(module, edge, block, target)
        {
            redirect(module, edge, block, target);
        }
    }
}

/// Whether a block's phis are used only by `branch` and on the edges out of the block.
fn phis_are_local(module: &Module, block: Block, branch: Option<Inst>) -> bool {
    module.phis(block).flat_map(|phi| module.uses(phi)).all(|slot| {
        Some(module.user(slot)) == branch || module.is_phi(module.user(slot)) && module.block_of_use(slot) == block
    })
}

/// What a phi receives when control comes from `from` by way of `block`.
fn value_through(module: &Module, phi: Inst, from: Block, block: Block) -> Option<Value> {
    match module.incoming_from(phi, block)? {
        Value::Inst(inner) if module.block_of(inner) == block => module.incoming_from(inner, from),
        value => Some(value),
    }
}

/// Two edges from one block must bring the same values.
fn can_redirect(module: &Module, edge: Use, block: Block, target: Block) -> bool {
    let from = module.block_of(module.user(edge));
    let agrees =
        |phi| module.incoming_from(phi, from).is_none_or(|own| Some(own) == value_through(module, phi, from, block));
    module.phis(target).all(|phi| module.operands(phi).len() <= MAX_ENTRIES && agrees(phi))
}

fn redirect(module: &mut Module, edge: Use, block: Block, target: Block) {
    let from = module.block_of(module.user(edge));
    for phi in module.phis(target).collect::<SmallVec<[Inst; 8]>>() {
        value_through(module, phi, from, block).into_iter().for_each(|value| module.add_incoming(phi, value, from));
    }
    module.remove_incoming_edge(block, from);
    module.set_use(edge, target.into());
}
