//! Bounds the work that does not show in the size of a module, such as copying code that then folds away.

use diagnostics::Diagnostic;
use diagnostics::limits::STEPS;
use ir::{Inst, Module};

/// The steps that one pass has taken. A step takes about as long as a visit to one instruction.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    /// Returns whether the pass is still within the limit.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> bool {
        self.0 = self.0.saturating_add(steps);
        self.left() > 0
    }

    #[inline]
    pub fn left(&self) -> usize {
        STEPS.saturating_sub(self.0)
    }
}

/// The cost of making an instruction, with its name and its uses.
pub const COPY_STEPS: usize = 8;

/// The cost of making a constant, which is high because a large table of them outgrows the caches.
pub const CONSTANT_STEPS: usize = 8;

/// The cost of looking up each entry of a phi by its block, which is quadratic.
pub fn phi_search_steps(entries: usize) -> usize {
    entries.saturating_mul(entries / 256)
}

pub fn too_many_steps(module: &Module, inst: Inst, work: &str) -> Diagnostic {
    module.blame(inst, Diagnostic::limit(module.span(inst), format!("{work} is past the limit of {STEPS} steps")))
}
