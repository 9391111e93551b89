//! Reporting: notes on where a template was instantiated, and suggestions for misspelt names.

use super::*;

/// Past this many errors, the search for a similar name is not worth its time.
const SUGGESTED_ERRORS: usize = 20;
const ORIGIN_NOTES: usize = 8;

impl Checker<'_> {
    #[cold]
    pub(super) fn report(&mut self, mut diagnostic: Diagnostic) {
        if !self.spend(steps::MESSAGE + diagnostic.message.len() / 8) {
            diagnostic = steps::out_of_steps(diagnostic.span);
        }
        let count = if diagnostic.is_error() { self.diagnostics.error_count() } else { self.diagnostics.len() };
        let repeats = |other: &Diagnostic| other.span == diagnostic.span && other.message == diagnostic.message;
        if count >= limits::DIAGNOSTICS || self.is_past_limit() || self.diagnostics.iter().any(repeats) {
            return;
        }
        let origins = std::iter::successors(self.context.origin, |&at| self.origins[at as usize].parent);
        for origin in origins.take(ORIGIN_NOTES).map(|at| &self.origins[at as usize]) {
            diagnostic =
                diagnostic.with_note(origin.span, format!("in the instance '{}', requested here", origin.name));
        }
        self.diagnostics.push(diagnostic);
    }

    #[cold]
    pub(super) fn error(&mut self, code: &'static str, span: Span, message: String) {
        self.report(Diagnostic::error(code, span, message));
    }

    #[cold]
    pub(super) fn warn(&mut self, code: &'static str, span: Span, message: String) {
        self.report(Diagnostic::warning(code, span, message));
    }

    #[cold]
    pub(super) fn fail(&mut self, code: &'static str, span: Span, message: String) -> ExprId {
        self.error(code, span, message);
        POISON
    }

    #[cold]
    pub(super) fn fail_type(&mut self, code: &'static str, span: Span, message: String) -> TypeId {
        self.error(code, span, message);
        TypeId::ERROR
    }

    #[cold]
    pub(super) fn redefinition(&mut self, name: ast::Name, previous: Span) {
        let error =
            Diagnostic::error("redefinition", name.span, format!("redefinition of '{}'", self.text(name.symbol)));
        self.report(if previous.is_none() {
            error
        } else {
            error.with_note(previous, "the previous definition is here")
        });
    }

    /// Whether the tree is too high to grow by another level, which is then reported.
    #[inline]
    pub(super) fn is_too_deep(&mut self, span: Span) -> bool {
        // An instance is checked on top of the code that asks for it, so its levels are on the stack.
        let most = if self.context.origin.is_some() { limits::TREE_HEIGHT / 2 } else { limits::TREE_HEIGHT };
        if self.depth > most {
            let message = format!("operators and statements nest past the limit of {most} levels");
            self.report(Diagnostic::limit(span, message));
        }
        self.depth > most
    }

    /// Whether a limit has been reported. What follows is then not worth the time to check, nor a message.
    pub(super) fn is_past_limit(&self) -> bool {
        self.diagnostics.last().is_some_and(|last| last.fault == diagnostics::Fault::Limit)
    }

    /// Whether the search for a similar name can go on. It stops well short of the limit, which would hide the error.
    pub(super) fn spend_on_suggestion(&self, steps: usize) -> bool {
        self.steps.get() + steps < limits::CHECK_STEPS / 2 && self.spend(steps)
    }

    /// The end of a message: the candidate that is most like `wanted`, or nothing.
    pub(super) fn suggestion(&self, wanted: &str, candidates: &mut dyn Iterator<Item = &str>) -> String {
        if self.diagnostics.error_count() >= SUGGESTED_ERRORS {
            return String::new();
        }
        let allowed = wanted.len() / 3;
        candidates
            .filter(|name| *name != wanted && name.len().abs_diff(wanted.len()) <= allowed && name.len() < 100)
            .take_while(|name| self.spend_on_suggestion(wanted.len() * name.len() / 2))
            .map(|name| (edit_distance(wanted.as_bytes(), name.as_bytes()), name))
            .filter(|&(distance, _)| distance <= allowed)
            .min()
            .map_or(String::new(), |(_, name)| format!("; did you mean '{name}'?"))
    }
}

/// Letter case costs nothing, and two letters in the wrong order are one slip.
fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let same = |i: usize, j: usize| a[i].eq_ignore_ascii_case(&b[j]);
    let mut rows = vec![(0..=b.len()).collect::<Vec<_>>()];
    for i in 0..a.len() {
        let mut row = vec![i + 1];
        for j in 0..b.len() {
            let best = (rows[i][j] + usize::from(!same(i, j))).min(row[j].min(rows[i][j + 1]) + 1);
            let is_swapped = i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j);
            row.push(if is_swapped { best.min(rows[i - 1][j - 1] + 1) } else { best });
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}
