//! The budget that bounds the checker's time and memory.
//!
//! Templates, overloads, imported namespaces and large types each let a short text ask for much work. So whatever is not
//! done once for each token spends steps, each worth about 10 ns or 8 bytes. When they run out, searches find nothing
//! and values are unknown, and the reporter gives the limit in place of any error that follows from that.

use std::cell::Cell;

use diagnostics::{Diagnostic, Span, limits};
use hlsl_syntax::ast;

pub const NAME_IN_SCOPE: usize = 12;
pub const EXPRESSION: usize = 12;
pub const STATEMENT: usize = 8;
pub const DECLARATION: usize = 64;
pub const MESSAGE: usize = 32;
pub const CONSTANT_SCALAR: usize = 2;
/// How many items of a list can be compared in one step.
pub const COMPARISONS: usize = 8;

#[derive(Default)]
pub struct Budget {
    steps: Cell<usize>,
}

impl Budget {
    /// Returns false if the work must be left undone.
    #[inline]
    pub fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        !self.is_exhausted()
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.steps.get() > limits::CHECK_STEPS
    }

    pub fn spent(&self) -> usize {
        self.steps.get()
    }

    pub fn set_spent(&self, steps: usize) {
        self.steps.set(steps);
    }

    /// Whether the search for a similar name can go on. It stops well short of the limit, which would hide the error.
    pub fn spend_on_suggestion(&self, steps: usize) -> bool {
        self.steps.get() + steps < limits::CHECK_STEPS / 2 && self.spend(steps)
    }
}

#[cold]
pub fn out_of_steps(span: Span) -> Diagnostic {
    Diagnostic::limit(span, format!("checking types takes more steps than the limit of {}", limits::CHECK_STEPS))
}

pub fn of_declaration(decl: &ast::Decl) -> usize {
    DECLARATION + 4 * (decl.attributes.len() + decl.annotations.len())
}
