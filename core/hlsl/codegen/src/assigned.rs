//! Finds the variables that are written after their initialisation. The others need no memory.

use hlsl_sema::hir::{ExprId, ExprKind, LocalId, Program};

/// The variable that a place is, or is a part of.
pub fn root_local(program: &Program, mut expr: ExprId) -> Option<LocalId> {
    loop {
        expr = match program[expr].kind {
            ExprKind::Local(local) => return Some(local),
            ExprKind::Field(inner, _)
            | ExprKind::Base(inner)
            | ExprKind::Index(inner, _)
            | ExprKind::Swizzle(inner, _)
            | ExprKind::Convert(inner)
            | ExprKind::Comma(_, inner)
            | ExprKind::OutArgument { place: inner, .. } => inner,
            _ => return None,
        }
    }
}

/// Whether each local may be written. Any method may write its object.
pub fn assigned_locals(program: &Program) -> Vec<bool> {
    let mut assigned = vec![false; program.locals.len()];
    for expr in &program.exprs {
        if let ExprKind::Assign(place, _)
        | ExprKind::CompoundAssign { place, .. }
        | ExprKind::Step { place, .. }
        | ExprKind::OutArgument { place, .. }
        | ExprKind::Call { this: Some(place), .. } = expr.kind
            && let Some(local) = root_local(program, place)
        {
            assigned[local.index()] = true;
        }
    }
    assigned
}
