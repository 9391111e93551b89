//! The budget that bounds the checker's time and memory.
//!
//! Templates, overloads, imported namespaces and large types each let a short text ask for much work. So whatever is not
//! done once for each token spends steps, each worth about 10 ns or 8 bytes. When they run out, searches find nothing
//! and values are unknown, and [`Checker::report`] puts the limit in place of whatever error follows from that.

use super::*;

pub const NAME_IN_SCOPE: usize = 12;
pub const EXPRESSION: usize = 12;
pub const STATEMENT: usize = 8;
pub const DECLARATION: usize = 64;
pub const MESSAGE: usize = 32;
pub const CONSTANT_SCALAR: usize = 2;
/// How many items of a list can be compared in one step.
pub const COMPARISONS: usize = 8;

impl Checker<'_> {
    /// Returns false if the work must be left undone.
    #[inline]
    pub(super) fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        !self.is_out_of_steps()
    }

    #[inline]
    pub(super) fn is_out_of_steps(&self) -> bool {
        self.steps.get() > limits::CHECK_STEPS
    }

    /// Like [`Checker::spend`], and reports the limit.
    #[inline]
    pub(super) fn afford(&mut self, steps: usize, span: Span) -> bool {
        let is_within = self.spend(steps);
        if !is_within && !self.is_past_limit() {
            self.report(out_of_steps(span));
        }
        is_within
    }
}

#[cold]
pub fn out_of_steps(span: Span) -> Diagnostic {
    Diagnostic::limit(span, format!("checking types takes more steps than the limit of {}", limits::CHECK_STEPS))
}

pub fn of_declaration(decl: &ast::Decl) -> usize {
    DECLARATION + 4 * (decl.attributes.len() + decl.annotations.len())
}
