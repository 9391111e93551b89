//! Finds the `out` parameters that are read, or returned, before they are written.
//!
//! As in Clang, only scalars are followed, and a warning needs certainty: the parameter is unwritten on every path to
//! the use, or on every path from one side of an `if`.

use diagnostics::Span;

use super::Warnings;
use crate::hir::{ExprId, ExprKind, FunctionId, LocalId, Modifiers, StmtId, StmtKind};
use crate::types::Shape;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unwritten,
    /// Unwritten if the condition at this span went one way.
    Sometimes(Span),
    /// Written, or not known.
    Unknown,
}

/// The state of the parameter, or `None` where control cannot come.
type Flow = Option<State>;

struct Analysis<'w, 'a> {
    warnings: &'w mut Warnings<'a>,
    param: LocalId,
    is_reported: bool,
}

impl Warnings<'_> {
    pub fn out_parameters(&mut self, function: FunctionId, body: StmtId, end: Span) {
        for &param in &self.program[function].params {
            let local = &self.program[param];
            let is_scalar = self.program.types.numeric(local.ty).is_some_and(|numeric| numeric.shape == Shape::Scalar);
            if is_scalar && local.modifiers & (Modifiers::IN | Modifiers::OUT) == Modifiers::OUT {
                let mut analysis = Analysis { warnings: self, param, is_reported: false };
                let last = analysis.statement(body, State::Unwritten);
                last.into_iter().for_each(|state| analysis.report(state, end, "returned"));
            }
        }
    }
}

impl Analysis<'_, '_> {
    fn report(&mut self, state: State, span: Span, action: &str) {
        let program = self.warnings.program;
        let (span, problem) = match state {
            _ if self.is_reported => return,
            State::Unwritten => (span, format!("is {action} before it is written")),
            State::Sometimes(condition) => (condition, format!("is {action} unwritten on one side of this condition")),
            State::Unknown => return,
        };
        self.is_reported = true;
        let message = format!("the out parameter '{}' {problem}", program.name(program[self.param].name));
        self.warnings.reporter.warn("parameter-usage", span, message);
    }

    fn statement(&mut self, stmt: StmtId, state: State) -> Flow {
        let program = self.warnings.program;
        if !self.warnings.evaluator.budget.spend(1) {
            return None;
        }
        match program[stmt].kind {
            StmtKind::Block(stmts) => program[stmts].iter().try_fold(state, |state, &stmt| self.statement(stmt, state)),
            StmtKind::Expr(expr) | StmtKind::Declare(_, Some(expr)) => Some(self.expr(expr, state)),
            StmtKind::Return(value) => {
                let state = value.map_or(state, |value| self.expr(value, state));
                self.report(state, program[stmt].span, "returned");
                None
            }
            StmtKind::If { condition, then, otherwise, .. } => self.branch(condition, then, otherwise, state),
            StmtKind::Loop { .. } | StmtKind::Switch { .. } => {
                let is_untouched = state == State::Unwritten && !self.may_change_state(stmt);
                Some(if is_untouched { state } else { State::Unknown })
            }
            _ => Some(state),
        }
    }

    fn branch(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>, state: State) -> Flow {
        let state = self.expr(condition, state);
        if state == State::Unknown {
            return Some(state);
        }
        let known = self.warnings.evaluator.known_truth(condition);
        let mut side = |stmt: Option<StmtId>, state| stmt.map_or(Some(state), |stmt| self.statement(stmt, state));
        if let Some(holds) = known {
            return side(if holds { Some(then) } else { otherwise }, state);
        }
        if state != State::Unwritten {
            // The use must follow on every path, so any further branch makes it uncertain.
            return Some(State::Unknown);
        }
        match (side(Some(then), state), side(otherwise, state)) {
            (Some(first), Some(second)) if first == second => Some(first),
            (Some(State::Unwritten), Some(_)) | (Some(_), Some(State::Unwritten)) => {
                Some(State::Sometimes(self.warnings.program[condition].span))
            }
            (Some(State::Unknown), Some(other)) | (Some(other), Some(_)) => Some(other),
            (first, second) => first.or(second),
        }
    }

    /// Whether a loop or a switch names the parameter, or may not come to its end.
    fn may_change_state(&self, stmt: StmtId) -> bool {
        let program = self.warnings.program;
        let mut stmts = vec![stmt];
        let mut exprs = vec![];
        while let Some(stmt) = stmts.pop() {
            match program[stmt].kind {
                StmtKind::Block(inner) => stmts.extend(&program[inner]),
                StmtKind::Expr(expr) | StmtKind::Declare(_, Some(expr)) | StmtKind::Return(Some(expr)) => {
                    exprs.push(expr)
                }
                StmtKind::If { condition, then, otherwise, .. } => {
                    exprs.push(condition);
                    stmts.extend(otherwise.into_iter().chain([then]));
                }
                // A loop without a condition may never end.
                StmtKind::Loop { condition: None, .. } => return true,
                StmtKind::Loop { condition: Some(condition), step, body, .. } => {
                    if self.warnings.evaluator.known_truth(condition).is_some() {
                        return true;
                    }
                    exprs.extend(step.into_iter().chain([condition]));
                    stmts.push(body);
                }
                // Every case of a switch may return.
                StmtKind::Switch { .. } => return true,
                _ => {}
            }
        }
        while let Some(expr) = exprs.pop() {
            if self.is_param(expr) || !self.warnings.evaluator.budget.spend(1) {
                return true;
            }
            exprs.extend(program.operands(expr));
        }
        false
    }

    fn is_param(&self, expr: ExprId) -> bool {
        matches!(self.warnings.program[expr].kind, ExprKind::Local(local) if local == self.param)
    }

    fn expr(&mut self, expr: ExprId, state: State) -> State {
        let program = self.warnings.program;
        if state == State::Unknown || !self.warnings.evaluator.budget.spend(1) {
            return State::Unknown;
        }
        match program[expr].kind {
            _ if self.is_param(expr) => {
                self.report(state, program[expr].span, "read");
                State::Unknown
            }
            ExprKind::Assign(place, value) if self.is_param(program.root(place)) => {
                self.expr(value, state);
                State::Unknown
            }
            ExprKind::OutArgument { place, copy_in: false } if self.is_param(program.root(place)) => State::Unknown,
            ExprKind::Swizzle(base, _) if self.is_param(base) => State::Unknown,
            ExprKind::ShortCircuit { .. } | ExprKind::Conditional { .. } if state != State::Unwritten => State::Unknown,
            _ => program.operands(expr).into_iter().fold(state, |state, operand| self.expr(operand, state)),
        }
    }
}
