//! What the compiler has to say about its input.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Warning,
    Error,
}

/// Whose fault an error is. It decides the exit status, and the wording must agree with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// The input is wrong.
    Input,
    /// The input is valid, and we cannot compile it.
    Unsupported,
    /// The input is past a stated limit.
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub message: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub fault: Fault,
    /// A stable name in kebab case, such as `binding-overlap`.
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    pub notes: Vec<Note>,
    /// The index of the IR instruction at fault, if one is.
    pub inst: Option<u32>,
}

/// Making one is `cold`, which moves the code that words its message out of a valid shader's way.
impl Diagnostic {
    #[cold]
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { severity: Severity::Error, fault: Fault::Input, code, message, span, notes: vec![], inst: None }
    }

    #[cold]
    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, span, message) }
    }

    #[cold]
    pub fn unsupported(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { fault: Fault::Unsupported, ..Diagnostic::error("unsupported", span, message) }
    }

    /// The message must name the limit and its value.
    #[cold]
    pub fn limit(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { fault: Fault::Limit, ..Diagnostic::error("limit", span, message) }
    }

    #[must_use]
    #[cold]
    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.notes.push(Note { message: message.into(), span });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The diagnostics of a run, in the order of their discovery.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    #[cold]
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        self.list.push(diagnostic);
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Forgets all but the first `len` diagnostics, for a tentative parse or check that was given up.
    pub fn truncate(&mut self, len: usize) {
        self.errors -= self.list.drain(len..).filter(Diagnostic::is_error).count();
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.list
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}
