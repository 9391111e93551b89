//! The rules on the functions and variables that finished DXIL declares.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::shader::Entry;
use dxil::target::{GROUP_SHARED_SPACE, Stage};
use ir::{Attr, Func, Global, Linkage, Type};

use crate::checker::Checker;
use crate::rules::*;
use crate::types::{Types, innermost};

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    let mut types = Types::new(module, checker.is_library());
    module.variables().for_each(|variable| check_variable(checker, variable, &mut types));
    for func in module.functions() {
        match module.is_declaration(func) {
            true if checker.calls.is_root(func) => check_bodiless_entry(checker, func),
            true => check_external(checker, func),
            false => check_definition(checker, func),
        }
    }
    checker.entries.iter().for_each(|entry| check_parameters(checker, entry));
}

fn check_variable(checker: &mut Checker, variable: Global, types: &mut Types) {
    let module = checker.module;
    let (name, space) = (module.name(variable), module.address_space_of(variable));
    let is_own = space == GROUP_SHARED_SPACE || space == 0 && module.props(variable).linkage == Linkage::Internal;
    let resources = checker.resources;
    let is_symbol = || (0..resources.list.len()).any(|index| resources.symbol(index) == Some(variable));
    if !is_own && !(checker.is_library() && (name == "dx.ishelper" || is_symbol())) {
        if let Some(user) = module.users(variable).next() {
            checker.at(
                user,
                &EXTERNAL_SYMBOL,
                format!("'{name}' is neither internal nor groupshared, so nothing provides it"),
            );
        }
    } else if !module.is_used_by_code(variable) {
        checker.at_global(variable, &UNUSED_DECLARATION, format!("'{name}' is never used"));
    } else if let Some((rule, what)) = types.fault(module.type_of(variable)).filter(|_| is_own) {
        checker.at_global(variable, rule, format!("'{name}' has {what}, which DXIL does not allow"));
    }
}

fn check_bodiless_entry(checker: &mut Checker, func: Func) {
    let is_hull = checker.calls.roots(func).iter().all(|root| checker.entries[root.entry].stage == Stage::Hull);
    if !is_hull {
        checker.at_global(func, &EXTERNAL_SYMBOL, format!("the entry '{}' has no body", checker.module.name(func)));
    }
}

fn check_external(checker: &mut Checker, func: Func) {
    let module = checker.module;
    let name = module.name(func);
    let is_marker =
        matches!(Intrinsic::of_function(module, func), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd));
    match module.users(func).next() {
        _ if is_marker && checker.has_model(6) => {}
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
        let (key, value) = (&module[key], &module[value]);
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
        Stage::AnyHit | Stage::ClosestHit => (&sizes[..], "a payload struct and an attribute struct"),
        Stage::Miss | Stage::Callable => (&sizes[..1], "one struct"),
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
