//! Finds the variables that are written after their initialisation. The others need no memory.

use hlsl_sema::hir::{ExprId, ExprKind, FunctionId, LocalId, Program};

/// The expression that a place is a part of.
fn root(program: &Program, mut expr: ExprId) -> &ExprKind {
    loop {
        expr = match program[expr].kind {
            ExprKind::Field(inner, _)
            | ExprKind::Base(inner)
            | ExprKind::Index(inner, _)
            | ExprKind::Swizzle(inner, _)
            | ExprKind::Convert(inner)
            | ExprKind::Comma(_, inner)
            | ExprKind::OutArgument { place: inner, .. } => inner,
            ref whole => return whole,
        }
    }
}

/// The variable that a place is, or is a part of.
pub fn root_local(program: &Program, expr: ExprId) -> Option<LocalId> {
    if let ExprKind::Local(local) = *root(program, expr) { Some(local) } else { None }
}

/// Whether each local may be written, be it by a method that writes its object.
pub fn assigned_locals(program: &Program) -> Vec<bool> {
    let mut written = Vec::new();
    // For each method, the objects that it is called on, until it is known to write them.
    let mut objects = vec![Vec::new(); program.functions.len()];
    let is_visible = |method: FunctionId| program[method].body.is_some();
    for expr in &program.exprs {
        match expr.kind {
            ExprKind::Call { function, this: Some(object), .. } if is_visible(function) => {
                objects[function.index()].push(object);
            }
            ExprKind::Assign(place, _)
            | ExprKind::CompoundAssign { place, .. }
            | ExprKind::Step { place, .. }
            | ExprKind::OutArgument { place, .. }
            | ExprKind::Call { this: Some(place), .. } => written.push(place),
            _ => {}
        }
    }
    let mut assigned = vec![false; program.locals.len()];
    while let Some(place) = written.pop() {
        match *root(program, place) {
            ExprKind::Local(local) => assigned[local.index()] = true,
            ExprKind::This(method) => written.append(&mut objects[method.index()]),
            _ => {}
        }
    }
    assigned
}
