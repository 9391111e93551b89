//! Whether control can fall off the end of a function.

use super::evaluator::Evaluator;
use crate::hir::{ExprId, StmtId, StmtKind};
use crate::types::Type;

/// The ways out of the innermost loop or switch that have been seen.
#[derive(Clone, Copy, Default)]
struct Exits {
    breaks: bool,
    continues: bool,
    has_default: bool,
    cases: usize,
}

/// Whether control can reach the end of a function's body.
pub fn can_complete(evaluator: Evaluator, body: StmtId) -> bool {
    completes(evaluator, body, true, &mut Exits::default())
}

/// Whether control can pass the end of a statement, given whether it can reach the start.
fn completes(evaluator: Evaluator, stmt: StmtId, is_reached: bool, exits: &mut Exits) -> bool {
    let program = evaluator.program;
    match program[stmt].kind {
        StmtKind::Block(stmts) => {
            program[stmts].iter().fold(is_reached, |is_reached, &stmt| completes(evaluator, stmt, is_reached, exits))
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
            let known = evaluator.known_truth(condition);
            let takes_then = known != Some(false);
            let takes_else = known != Some(true);
            completes(evaluator, then, takes_then, exits)
                | otherwise.map_or(takes_else, |otherwise| completes(evaluator, otherwise, takes_else, exits))
        }
        StmtKind::Loop { condition, body, tests_first, .. } => {
            let mut inner = Exits::default();
            let reaches_test = completes(evaluator, body, true, &mut inner) || inner.continues || tests_first;
            inner.breaks || reaches_test && condition.is_some_and(|test| evaluator.known_truth(test) != Some(true))
        }
        StmtKind::Switch { value, body, .. } => {
            let mut inner = Exits::default();
            let falls_out = completes(evaluator, body, false, &mut inner);
            exits.continues |= inner.continues;
            falls_out || inner.breaks || !(inner.has_default || covers(evaluator, value, body, inner.cases))
        }
        _ => true,
    }
}

/// Whether a switch without a default has a case for every enumerator, or for its constant value.
fn covers(evaluator: Evaluator, value: ExprId, body: StmtId, cases: usize) -> bool {
    let program = evaluator.program;
    let StmtKind::Block(stmts) = program[body].kind else { return false };
    let has_case = |wanted: i64| {
        evaluator.budget.spend(program[stmts].len() / 4)
            && program[stmts]
                .iter()
                .any(|&stmt| matches!(program[stmt].kind, StmtKind::Label(Some(case)) if case == wanted))
    };
    match (evaluator.evaluate(value), program.types[program.ty(value)]) {
        (Some(values), _) => values.iter().all(|value| has_case(value.as_int())),
        (None, Type::Enum(id)) => cases > 0 && program.types[id].values.iter().all(|&value| has_case(value)),
        _ => false,
    }
}
