//! The rules on the functions and variables that finished DXIL declares.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::target::{GROUP_SHARED_SPACE, ShaderStage};
use ir::{Attr, Func, Global, Linkage, Module, Opcode, Type};
use rustc_hash::FxHashSet;
use shader::Entry;

use crate::checker::Checker;
use crate::resources::users;
use crate::rules::*;
use crate::types::{Types, contains_object, innermost};

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    let mut types = Types::new(module, checker.is_library());
    let mut is_symbol = vec![false; if checker.is_library() { module.global_ids() } else { 0 }];
    for index in (0..checker.resources.list.len()).filter(|_| checker.is_library()) {
        checker.resources.list[index].symbol.into_iter().for_each(|symbol| is_symbol[symbol.index()] = true);
    }
    for variable in module.variables() {
        check_variable(checker, variable, is_symbol.get(variable.index()) == Some(&true), &mut types);
    }
    let mut plain_types = FxHashSet::default();
    for func in module.functions() {
        match module.is_declaration(func) {
            true if checker.calls.is_root(func) => check_bodiless_entry(checker, func),
            true => check_external(checker, func),
            false => check_definition(checker, func),
        }
        let passed = module.param_types(func).iter().copied().chain([module.result_type(func)]);
        if !Op::is_function(module, func) && contains_object(module, passed.collect(), &mut plain_types) {
            let message = format!("'{}' takes or returns a resource or one of DXIL's structs", module.name(func));
            checker.at_global(func, &EXPORTED_RESOURCE, message);
        }
    }
    checker.entries.iter().for_each(|entry| check_parameters(checker, entry));
}

/// `is_symbol` tells whether the variable stands for one of a library's resources.
fn check_variable(checker: &mut Checker, variable: Global, is_symbol: bool, types: &mut Types) {
    let module = checker.module;
    let name = module.name(variable);
    let space = module.address_space_of(variable);
    let is_own = space == GROUP_SHARED_SPACE || space == 0 && module.props(variable).linkage == Linkage::Internal;
    let is_helper_flag = checker.is_library() && name == "dx.ishelper" && module.value_type(variable) == Type::I32;
    if !(is_own || is_symbol || is_helper_flag) {
        if let Some(user) = module.users(variable).next() {
            checker.at(
                user,
                &EXTERNAL_SYMBOL,
                format!("'{name}' is neither internal nor groupshared, so nothing provides it"),
            );
        }
    } else if !module.is_used_by_code(variable) {
        checker.at_global(variable, &UNUSED_DECLARATION, format!("'{name}' is never used"));
    } else if let Some((rule, what)) = types.violation(module.type_of(variable)).filter(|_| is_own) {
        checker.at_global(variable, rule, format!("'{name}' has {what}, which DXIL does not allow"));
    } else if is_symbol {
        check_symbol_users(checker, variable);
    }
}

/// A library may only index a resource's variable, load it, and pass the result to a call.
fn check_symbol_users(checker: &mut Checker, symbol: Global) {
    let module = checker.module;
    let mut pending = Vec::from_iter(users(module, symbol));
    let mut seen = FxHashSet::default();
    while let Some(user) = pending.pop() {
        match module.opcode(user) {
            Opcode::Gep { .. } | Opcode::Load(_) => pending.extend(module.users(user).filter(|&it| seen.insert(it))),
            Opcode::Call(_) => {}
            _ => checker.at(user, &HANDLE_SOURCE, "a library's resource can only be loaded to make a handle"),
        }
    }
}

fn check_bodiless_entry(checker: &mut Checker, func: Func) {
    let is_hull = checker.calls.roots(func).iter().all(|root| checker.entries[root.entry].stage == ShaderStage::Hull);
    if !is_hull {
        checker.at_global(func, &EXTERNAL_SYMBOL, format!("the entry '{}' has no body", checker.module.name(func)));
    }
}

/// Debug information is allowed because it is stripped from the DXIL part when the container is written.
pub(crate) fn has_debug_info(module: &Module) -> bool {
    module.named_metadata("llvm.dbg.cu").is_some()
}

fn check_external(checker: &mut Checker, func: Func) {
    let module = checker.module;
    let name = module.name(func);
    let is_marker =
        matches!(Intrinsic::of_function(module, func), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd));
    match module.users(func).next() {
        _ if is_marker && checker.has_model(6) => {}
        _ if name.starts_with("llvm.dbg.") && has_debug_info(module) && module.result_type(func) == Type::VOID => {}
        None => checker.at_global(func, &UNUSED_DECLARATION, format!("'{name}' is never called")),
        Some(call) if !Op::is_function(module, func) && !checker.is_library() => {
            checker.at(call, &EXTERNAL_SYMBOL, format!("'{name}' has no body, and is not a DXIL operation"));
        }
        Some(_) => {
            if let Some(user) = module.users(func).find(|&user| module.callee(user) != Some(func)) {
                checker.at(user, &EXTERNAL_SYMBOL, format!("'{name}' can only be called"));
            }
        }
    }
}

fn check_definition(checker: &mut Checker, func: Func) {
    let module = checker.module;
    let name = module.name(func);
    if Op::is_function(module, func) {
        checker.at_global(func, &RESERVED_NAME, format!("'{name}' is named as an operation, and cannot have a body"));
    }
    if let Some(&(kind, _)) =
        module.global_attachments(func).iter().find(|attached| &module[attached.0] != "dbg" || !has_debug_info(module))
    {
        checker.at_global(func, &UNKNOWN_METADATA, format!("DXIL does not allow !{} on a function", &module[kind]));
    }
    if checker.is_library() {
        return;
    }
    if !checker.calls.is_root(func)
        && module.param_types(func).iter().any(|&ty| module.is_struct(innermost(module, ty)))
    {
        checker.at_global(
            func,
            &FUNCTION_PARAMETER,
            format!("'{name}' takes a struct, which only a library's functions can"),
        );
    }
    for &attr in module.attr_sets(module.attrs(func)).iter().flat_map(|&set| &module[set]) {
        let Attr::Quoted(key, value) = attr else { continue };
        let key = &module[key];
        let value = &module[value];
        if !matches!(
            (key, value),
            ("fp32-denorm-mode", "any" | "ftz" | "preserve") | ("waveops-include-helper-lanes", _)
        ) {
            checker.at_global(
                func,
                &FUNCTION_ATTRIBUTE,
                format!("DXIL does not know the attribute \"{key}\"=\"{value}\""),
            );
        }
    }
}

fn check_parameters(checker: &mut Checker, entry: &Entry) {
    let module = checker.module;
    let sizes = [entry.payload_size(), entry.attribute_size()];
    let (sizes, wanted) = match entry.stage {
        ShaderStage::AnyHit | ShaderStage::ClosestHit => (&sizes[..], "a payload struct and an attribute struct"),
        ShaderStage::Miss | ShaderStage::Callable => (&sizes[..1], "one struct"),
        _ => (&sizes[..0], "nothing"),
    };
    for func in entry.functions() {
        let params: Vec<Type> = module.param_types(func).iter().map(|&ty| module.pointee(ty).unwrap_or(ty)).collect();
        let fits = params.len() == sizes.len() && params.iter().all(|&ty| module.is_struct(ty));
        if !fits || module.result_type(func) != Type::VOID {
            let message = format!("in DXIL, a {} shader takes {wanted} and returns void", entry.stage.name());
            checker.at_global(func, &ENTRY_PARAMETER, message);
            continue;
        }
        for (actual, &declared) in params.into_iter().map(|ty| module.size_of(ty)).zip(sizes) {
            if actual > declared.into() {
                let message =
                    format!("a parameter of '{}' has {actual} bytes, but the entry declares {declared}", entry.name);
                checker.at_global(func, &PAYLOAD_SIZE_DECLARED, message);
            }
        }
    }
}
