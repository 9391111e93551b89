//! Refuses a module on which passes would take time or memory that grows with the square of its size.

use diagnostics::limits::{ADDRESS_STEPS, CONTROL_DEPENDENCES};
use diagnostics::{Diagnostic, Span};

use crate::Module;
use crate::cfg::{Cfg, Dominators, Loops, PostDominators};

/// A function with no more blocks than this is cheap in any shape.
const FEW_BLOCKS: usize = 512;

/// And so is a module with no more instructions than this.
const FEW_INSTRUCTIONS: usize = 4096;

pub fn check_complexity(module: &Module) -> Result<(), Diagnostic> {
    if module.block_ids() > FEW_BLOCKS {
        check_control_flow(module)?;
    }
    if module.inst_count() > FEW_INSTRUCTIONS {
        check_addresses(module)?;
    }
    Ok(())
}

/// Passes follow each use of a pointer back to its variable.
fn check_addresses(module: &Module) -> Result<(), Diagnostic> {
    let mut steps = 0;
    for inst in module.functions().flat_map(|func| module.function_insts(func)) {
        for &operand in module.operands(inst).iter().filter(|&&operand| module.is_pointer(module.type_of(operand))) {
            steps += module.pointer_bases(operand).count();
            if steps > ADDRESS_STEPS {
                let message = format!(
                    "the pointers are past the limit of {ADDRESS_STEPS} steps from their uses to their variables"
                );
                return Err(module.blame(inst, Diagnostic::limit(Span::NONE, message)));
            }
        }
    }
    Ok(())
}

/// Frontiers, control dependences and the blocks of nested loops are lists of pairs.
fn check_control_flow(module: &Module) -> Result<(), Diagnostic> {
    let mut left = CONTROL_DEPENDENCES;
    for func in module.functions().filter(|&func| module.blocks(func).nth(FEW_BLOCKS).is_some()) {
        let cfg = Cfg::new(module, func);
        let dominators = Dominators::new(&cfg);
        let dependences = PostDominators::new(&cfg).dependence_edges(&cfg, left).len();
        let largest = dependences.max(dominators.frontier_edges(left).len()).max(Loops::total_size(&dominators));
        left = left.checked_sub(largest).ok_or_else(|| {
            let message = format!(
                "the control flow is past the limit of {CONTROL_DEPENDENCES} pairs of a block and a branch or loop that it depends on"
            );
            Diagnostic::limit(module.global_span(func), message)
        })?;
    }
    Ok(())
}
