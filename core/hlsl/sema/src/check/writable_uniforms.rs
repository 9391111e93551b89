//! `-Gec` lets a shader write to a global in a constant buffer. It then works on a static copy, which starts with the
//! buffer's value.

use crate::hir::{ExprKind, Global, GlobalId, Program, Storage};

/// Declares the copy right after the uniform, so that it is initialised before any static that could read it.
pub fn declare_copy(program: &mut Program, uniform: GlobalId) {
    let copy = Global { storage: Storage::Static, registers: vec![], offset: None, ..program[uniform].clone() };
    program.globals.push(copy);
}

/// Makes every use of a uniform that is written a use of its copy.
pub fn redirect_to_copies(program: &mut Program) {
    let mut is_written = vec![false; program.globals.len()];
    for place in program.exprs.iter().filter_map(|expr| expr.kind.written_place()) {
        if let ExprKind::Global(id) = program[program.root(place)].kind {
            let is_uniform = matches!(program[id].storage, Storage::Buffer(_));
            is_written[id.index()] = is_uniform && !program.types.contains_object(program[id].ty);
        }
    }
    let copy_of = |uniform: GlobalId| GlobalId(uniform.0 + 1);
    for expr in &mut program.exprs {
        if let ExprKind::Global(id) = &mut expr.kind
            && is_written[id.index()]
        {
            *id = copy_of(*id);
        }
    }
    for uniform in (0..is_written.len() as u32).map(GlobalId).filter(|id| is_written[id.index()]) {
        let Global { ty, span, .. } = program[uniform];
        program[copy_of(uniform)].init = Some(program.add(ExprKind::Global(uniform), ty, span));
    }
}
