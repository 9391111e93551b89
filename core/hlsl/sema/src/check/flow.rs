//! Where control can go in a function: missing returns, and code that never runs.

use super::*;

/// The ways out of the innermost loop or switch that have been seen.
#[derive(Clone, Copy, Default)]
struct Exits {
    breaks: bool,
    continues: bool,
    has_default: bool,
    cases: usize,
}

impl Checker<'_> {
    pub(super) fn check_flow(&mut self, function: FunctionId, body: StmtId) {
        let span = self.program[body].span;
        let end = Span::new(span.end.saturating_sub(1).max(span.start), span.end);
        self.leave_function(end);
        self.warn_of_outputs(self.context.unmentioned, None);
        if self.program[function].result != TypeId::VOID && self.completes(body, true, &mut Exits::default()) {
            let message = format!("control can reach the end of '{}' without a return", self.function_name(function));
            self.error("return-type", end, message);
        }
    }

    /// Whether a constant condition keeps control from what is being checked.
    pub(super) fn is_dead_code(&self) -> bool {
        self.spend(self.guards.len())
            && self.guards.iter().any(|&(condition, wanted)| self.known_truth(condition) == Some(!wanted))
    }

    pub(super) fn known_truth(&self, condition: ExprId) -> Option<bool> {
        Some(self.evaluate(condition)?.first()?.is_true())
    }

    /// Whether control can pass the end of a statement, given whether it can reach the start.
    fn completes(&self, stmt: StmtId, is_reached: bool, exits: &mut Exits) -> bool {
        match self.program[stmt].kind {
            StmtKind::Block(stmts) => {
                self.program[stmts].iter().fold(is_reached, |is_reached, &stmt| self.completes(stmt, is_reached, exits))
            }
            StmtKind::Label(value) => {
                exits.has_default |= value.is_none();
                exits.cases += 1;
                true
            }
            _ if !is_reached => false,
            StmtKind::Return(_) => false,
            StmtKind::Break => {
                exits.breaks = true;
                false
            }
            StmtKind::Continue => {
                exits.continues = true;
                false
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                let known = self.known_truth(condition);
                let (takes_then, takes_else) = (known != Some(false), known != Some(true));
                self.completes(then, takes_then, exits)
                    | otherwise.map_or(takes_else, |otherwise| self.completes(otherwise, takes_else, exits))
            }
            StmtKind::Loop { condition, body, tests_first, .. } => {
                let mut inner = Exits::default();
                let reaches_test = self.completes(body, true, &mut inner) || inner.continues || tests_first;
                inner.breaks || reaches_test && condition.is_some_and(|test| self.known_truth(test) != Some(true))
            }
            StmtKind::Switch { value, body, .. } => {
                let mut inner = Exits::default();
                let falls_out = self.completes(body, false, &mut inner);
                exits.continues |= inner.continues;
                falls_out || inner.breaks || !(inner.has_default || self.covers(value, body, inner.cases))
            }
            _ => true,
        }
    }

    /// Whether a switch without a default has a case for every enumerator, or for its constant value.
    fn covers(&self, value: ExprId, body: StmtId, cases: usize) -> bool {
        let StmtKind::Block(stmts) = self.program[body].kind else { return false };
        let has_case = |wanted: i64| {
            self.spend(self.program[stmts].len() / 4)
                && self.program[stmts]
                    .iter()
                    .any(|&stmt| matches!(self.program[stmt].kind, StmtKind::Label(Some(case)) if case == wanted))
        };
        match (self.evaluate(value), self.types()[self.ty(value)]) {
            (Some(values), _) => values.iter().all(|value| has_case(value.as_int())),
            (None, Type::Enum(id)) => cases > 0 && self.enums[id.index()].values.iter().all(|&value| has_case(value)),
            _ => false,
        }
    }
}
