//! Upgrades the intrinsics of a parsed module, as LLVM's `AutoUpgrade` does.

use diagnostics::Diagnostic;
use ir::{CastOp, Dialect, Func, Module, Opcode, Type, Value, View};

use super::Intrinsic;

/// Checks the type of each intrinsic, and gives it its full name, its attributes and its current form. As in LLVM, those
/// that had no declaration come last, and after them those whose declaration was replaced.
pub fn upgrade(module: &mut Module) -> Result<(), Diagnostic> {
    if module.dialect() == Dialect::Dxil37 {
        return Ok(());
    }
    let mut undeclared = Vec::new();
    let mut replaced = Vec::new();
    for func in module.functions().collect::<Vec<_>>() {
        let Some(intrinsic) = Intrinsic::of_function(module, func) else { continue };
        let result = module.result_type(func);
        let params = module.param_types(func);
        if !intrinsic.accepts(module, result, params) || !module.is_declaration(func) {
            let span = module.users(func).last().map_or(module.global_span(func), |call| module.span(call));
            return Err(Diagnostic::error("intrinsic-signature", span, "invalid intrinsic signature"));
        }
        let mut name = intrinsic.mangled(module, result, params);
        // LLVM 23 overloads `getpointer` on its index too.
        if intrinsic == Intrinsic::GetPointer && module.name(func).strip_prefix(&name) == Some(".i32") {
            name.push_str(".i32");
        }
        let is_declared = !module.global_span(func).is_none();
        intrinsic.set_attributes(module, func);
        if !is_declared || name != module.name(func) || is_sized_marker(module, intrinsic, func) {
            // Another declaration may need this name, so all are freed before any is given.
            module.set_name(func, "");
            if is_declared { &mut replaced } else { &mut undeclared }.push((func, intrinsic, name));
        }
    }
    let mut last = Vec::new();
    for (mut func, intrinsic, name) in undeclared.into_iter().chain(replaced) {
        if is_sized_marker(module, intrinsic, func) {
            func = without_size(module, intrinsic, func);
        }
        match module.find_global(&name).filter(|&twin| module.value_type(twin) == module.value_type(func)) {
            Some(twin) => {
                module.replace_all_uses(func, twin);
                module.erase_global(func);
            }
            None => {
                module.set_name(func, &name);
                last.push(func);
            }
        }
    }
    module.move_globals_to_end(&last);
    Ok(())
}

/// Whether it is a lifetime marker as LLVM 21 has them, with a size before the pointer.
fn is_sized_marker(module: &Module, intrinsic: Intrinsic, func: Func) -> bool {
    matches!(intrinsic, Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) && module.param_types(func).len() == 2
}

/// Replaces a sized lifetime marker by LLVM 22's. Its pointer must be an `alloca`, so any other call is erased.
fn without_size(module: &mut Module, intrinsic: Intrinsic, old: Func) -> Func {
    let pointer_type = module.param_types(old)[1];
    let ty = module.function_type(Type::VOID, &[pointer_type]);
    let new = module.add_function("", ty, module.global_span(old));
    intrinsic.set_attributes(module, new);
    for call in module.users(old).filter(|&user| module.callee(user) == Some(old)).collect::<Vec<_>>() {
        if module.is_erased(call) {
            continue;
        }
        if let Some(variable) =
            variable_at(module, module.operand(call, 1)).filter(|&it| module.type_of(it) == pointer_type)
        {
            module.build_before(call).call(new, &[variable]);
        }
        module.erase(call);
    }
    module.replace_all_uses(old, new);
    module.erase_global(old);
    new
}

/// The `alloca` behind a pointer, looking through one bitcast or one all-zero `getelementptr`.
fn variable_at(module: &Module, pointer: Value) -> Option<Value> {
    let base = match module.definition(pointer)? {
        View::Cast { op: CastOp::Bitcast, operand } => operand,
        View::Gep { pointer, indices, .. } if indices.iter().all(|&index| module.is_zero(index)) => pointer,
        _ => pointer,
    };
    matches!(module.opcode(base.as_inst()?), Opcode::Alloca { .. }).then_some(base)
}
