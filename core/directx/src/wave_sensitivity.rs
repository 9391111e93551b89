//! `dxil-wave-sensitivity`: warns of a gradient whose operand depends on a wave operation.
//!
//! DXC also counts all that is computed under a branch on a wave operation. What stands there depends on its optimiser,
//! as does the shape of a loop, so only the values that a simple `if` chooses are followed here.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::intrinsics::Intrinsic;
use dxil::ops::{OpCall, Traits};
use dxil::target::ShaderStage;
use ir::{Block, Inst, Module, Opcode};
use shader::{Pass, Shader};

pub static PASS: Pass = Pass {
    name: "dxil-wave-sensitivity",
    summary: "Warns of a derivative or a sample whose operand depends on a wave operation, since helper lanes take no \
              part in one and their result is undefined. It changes nothing.",
    run,
};

fn run(shader: &mut Shader, diagnostics: &mut Diagnostics) {
    if !matches!(shader.settings.target.stage, Some(ShaderStage::Pixel | ShaderStage::Library)) {
        return;
    }
    let module = &shader.module;
    let mut pending = Intrinsic::calls(module, |it| it.op().is_some_and(|op| op.info().traits.contains(Traits::WAVE)));
    // DXC keeps a vector in memory wherever one use has a computed index, and does not look through memory.
    let has_alloca =
        |func| module.function_insts(func).any(|inst| matches!(module.opcode(inst), Opcode::Alloca { .. }));
    if pending.is_empty() || module.functions().any(has_alloca) {
        return;
    }
    let mut is_seen = vec![false; module.inst_ids()];
    let is_gradient =
        |inst| OpCall::of(module, inst).is_some_and(|call| call.op.info().traits.contains(Traits::DERIVATIVE));
    let first = diagnostics.len();
    while let Some(inst) = pending.pop() {
        if std::mem::replace(&mut is_seen[inst.index()], true) {
            continue;
        }
        pending.extend(module.users(inst));
        let block = module.block_of(inst);
        if module.terminator(block) == Some(inst) {
            add_chosen_phis(module, block, &mut pending);
        }
        let Some(gradient) = module.users(inst).find(|&user| is_gradient(user)) else { continue };
        // A phi has no place of its own in the source.
        let span = module.span(if matches!(module.opcode(inst), Opcode::Phi) { gradient } else { inst });
        if diagnostics.len() < diagnostics::limits::DIAGNOSTICS
            && diagnostics[first..].iter().all(|earlier| earlier.span != span)
        {
            let message = "Gradient operations are not affected by wave-sensitive data or control flow.";
            diagnostics.push(Diagnostic::warning("wave-sensitive-gradient", span, message));
        }
    }
}

/// The phis whose value the branch of `block` chooses, if it is an `if` with arms of one block.
fn add_chosen_phis(module: &Module, block: Block, pending: &mut Vec<Inst>) -> Option<()> {
    let mut arms = module.successors(block);
    let (Some(a), Some(b), None) = (arms.next(), arms.next(), arms.next()) else { return None };
    let after = |arm| module.successors(arm).next().filter(|_| module.successors(arm).nth(1).is_none());
    let (join, from_a, from_b) = match (after(a), after(b)) {
        (Some(join), _) if join == b => (join, a, block),
        (_, Some(join)) if join == a => (join, block, b),
        (join, other) => (join.filter(|_| join == other)?, a, b),
    };
    pending.extend(
        module.phis(join).filter(|&phi| module.incoming_from(phi, from_a) != module.incoming_from(phi, from_b)),
    );
    Some(())
}
