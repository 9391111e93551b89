//! Reporting: notes on where a template was instantiated, and suggestions for misspelt names.

use super::*;

/// Past this many errors, the search for a similar name is not worth its time.
const SUGGESTED_ERRORS: usize = 20;
const INSTANTIATION_NOTES: usize = 8;

/// One level of the stack of template instantiations.
#[derive(Clone)]
pub struct Instantiation {
    name: String,
    /// The point of instantiation.
    span: Span,
    parent: Option<InstantiationId>,
    depth: u32,
}

crate::ids!(InstantiationId);

#[derive(Clone)]
pub struct Reporter {
    pub diagnostics: Diagnostics,
    budget: Rc<Budget>,
    instantiations: Vec<Instantiation>,
    /// The instantiation that is being checked.
    pub instantiation: Option<InstantiationId>,
}

impl Reporter {
    pub fn new(budget: Rc<Budget>) -> Reporter {
        Reporter { diagnostics: Diagnostics::default(), budget, instantiations: vec![], instantiation: None }
    }

    /// Records an instantiation within the current one, unless that is past a limit.
    pub fn add_instantiation(&mut self, name: String, span: Span) -> Option<InstantiationId> {
        let parent = self.instantiation;
        let depth = parent.map_or(0, |parent| self.instantiations[parent.index()].depth + 1);
        if depth >= limits::TEMPLATE_DEPTH || self.instantiations.len() >= limits::TEMPLATE_INSTANCES {
            let (most, what) = match depth {
                limits::TEMPLATE_DEPTH.. => (limits::TEMPLATE_DEPTH as usize, "levels"),
                _ => (limits::TEMPLATE_INSTANCES, "instances"),
            };
            self.report(Diagnostic::limit(span, format!("templates are past the limit of {most} {what}")));
            return None;
        }
        self.spend_or_report(budget::NAME_IN_SCOPE + name.len() / 4, span).then_some(())?;
        self.instantiations.push(Instantiation { name, span, parent, depth });
        Some(InstantiationId(self.instantiations.len() as u32 - 1))
    }

    /// Drops the current instantiation, which declared nothing and so need not count towards the limit.
    pub fn discard_instantiation(&mut self) {
        if self.instantiation.is_some_and(|id| id.index() + 1 == self.instantiations.len()) {
            self.instantiations.pop();
        }
    }

    /// Like [`Budget::spend`], and reports the limit.
    #[inline]
    pub fn spend_or_report(&mut self, steps: usize, span: Span) -> bool {
        let is_within = self.budget.spend(steps);
        if !is_within && !self.is_past_limit() {
            self.report(budget::out_of_steps(span));
        }
        is_within
    }

    #[cold]
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        if !self.budget.spend(budget::MESSAGE + diagnostic.message.len() / 8) {
            diagnostic = budget::out_of_steps(diagnostic.span);
        }
        let count = if diagnostic.is_error() { self.diagnostics.error_count() } else { self.diagnostics.len() };
        let repeats = |other: &Diagnostic| other.span == diagnostic.span && other.message == diagnostic.message;
        if count >= limits::DIAGNOSTICS || self.is_past_limit() || self.diagnostics.iter().any(repeats) {
            return;
        }
        let stack = std::iter::successors(self.instantiation, |id| self.instantiations[id.index()].parent);
        for Instantiation { name, span, .. } in
            stack.take(INSTANTIATION_NOTES).map(|id| &self.instantiations[id.index()])
        {
            diagnostic = diagnostic.with_note(*span, format!("in the instance '{name}', requested here"));
        }
        self.diagnostics.push(diagnostic);
    }

    #[cold]
    pub fn error(&mut self, code: &'static str, span: Span, message: String) {
        self.report(Diagnostic::error(code, span, message));
    }

    #[cold]
    pub fn warn(&mut self, code: &'static str, span: Span, message: String) {
        self.report(Diagnostic::warning(code, span, message));
    }

    #[cold]
    pub fn fail(&mut self, code: &'static str, span: Span, message: String) -> ExprId {
        self.error(code, span, message);
        ERROR_EXPR
    }

    #[cold]
    pub fn fail_type(&mut self, code: &'static str, span: Span, message: String) -> TypeId {
        self.error(code, span, message);
        TypeId::ERROR
    }

    /// Whether a limit has been reported. What follows is then not worth the time to check, nor a message.
    pub fn is_past_limit(&self) -> bool {
        self.diagnostics.last().is_some_and(|last| last.fault == diagnostics::Fault::Limit)
    }

    /// The end of a message: the candidate that is most like `wanted`, or nothing.
    pub fn suggestion(&self, wanted: &str, candidates: &mut dyn Iterator<Item = &str>) -> String {
        if self.diagnostics.error_count() >= SUGGESTED_ERRORS {
            return String::new();
        }
        let allowed = wanted.len() / 3;
        candidates
            .filter(|name| *name != wanted && name.len().abs_diff(wanted.len()) <= allowed && name.len() < 100)
            .take_while(|name| self.budget.spend_on_suggestion(wanted.len() * name.len() / 2))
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
