//! The limits on code generation. Only the first that is passed is reported.

use diagnostics::{Diagnostic, Diagnostics, Span, limits};

#[derive(Default)]
pub struct Budget {
    /// Levels of statements, expressions and specialised calls.
    pub depth: u32,
    /// Counts the work that need not make instructions, since a body may be specialised many times.
    pub steps: usize,
    is_spent: bool,
}

impl Budget {
    pub fn check_depth(&mut self, span: Span, diagnostics: &mut Diagnostics) {
        if self.depth >= limits::LOWERED_NESTING {
            let message = format!("calls and expressions nest past the limit of {} levels", limits::LOWERED_NESTING);
            self.stop(span, message, diagnostics);
        }
    }

    /// Whether code generation may go on with a module of this many instructions.
    pub fn check_work(&mut self, instructions: usize, span: Span, diagnostics: &mut Diagnostics) -> bool {
        if instructions > limits::INSTRUCTIONS {
            self.stop(
                span,
                format!("the shader is past the limit of {} instructions", limits::INSTRUCTIONS),
                diagnostics,
            );
        } else if self.steps > limits::STEPS {
            self.stop(span, format!("generating code is past the limit of {} steps", limits::STEPS), diagnostics);
        }
        !self.is_spent
    }

    fn stop(&mut self, span: Span, message: String, diagnostics: &mut Diagnostics) {
        if !std::mem::replace(&mut self.is_spent, true) {
            diagnostics.push(Diagnostic::limit(span, message));
        }
    }
}
