//! The rules on how resources and groupshared memory are declared.

use dxil::resource::{ComponentType, Resource, ResourceClass, ResourceKind};
use dxil::target::{GROUP_SHARED_SPACE, ShaderStage};
use ir::{Global, Inst, Module, Type, Value};

use crate::checker::Checker;
use crate::entries::kind_of;
use crate::rules::*;
use crate::types::innermost;

const STRIDE_BYTES: u32 = 2048;
const CBUFFER_BYTES: u32 = 65536;
const GROUP_SHARED_BYTES: u64 = 32768;
const MESH_GROUP_SHARED_BYTES: u64 = 28672;

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    let list = &checker.resources.list;
    for resource in list {
        if let Some((rule, problem)) = violation(checker, resource) {
            checker.at_span(resource.span, rule, format!("{} {problem}", describe(resource)));
        }
    }
    if !checker.is_final {
        return;
    }
    for (resource, ty) in list.iter().zip(shader_metadata::recorded_types(module)) {
        if let Some((rule, problem)) = symbol_violation(module, resource, ty) {
            checker.at_span(resource.span, rule, format!("{} {problem}", describe(resource)));
        }
    }
    for class in list.chunk_by(|a, b| a.properties.class == b.properties.class) {
        let mut is_taken = vec![false; class.len()];
        for resource in class {
            if is_taken.get_mut(resource.id as usize).is_none_or(|taken| std::mem::replace(taken, true)) {
                let message =
                    format!("{} has the id {}, which leaves a gap or repeats", describe(resource), resource.id);
                checker.at_span(resource.span, &RESOURCE_RECORD, message);
            }
        }
    }
}

/// Checks `ty`, which the symbol of a resource's record points to.
fn symbol_violation(module: &Module, resource: &Resource, ty: Option<Type>) -> Option<(&'static Rule, &'static str)> {
    let Some(ty) = ty else { return Some((&RESOURCE_RECORD, "must have a pointer as its symbol")) };
    let object = innermost(module, ty);
    if resource.properties.class == ResourceClass::Cbv {
        let is_array_of_structs = module.is_array(ty) && module.member_type(ty, 0) == Some(object);
        let fits = module.is_struct(object) && (is_array_of_structs || resource.binding.size == 1 && ty == object);
        return (!fits).then_some((&RESOURCE_RECORD, "must have the type of a struct for each of its registers"));
    }
    match module.fields(object).first() {
        _ if !resource.properties.kind.is_typed() => None,
        None => Some((&RESOURCE_RECORD, "must have the type of a struct that starts with its element")),
        Some(&element) if module.size_of(element) > 16 => Some((&ELEMENT_TYPE, "has elements of more than 16 bytes")),
        Some(_) => None,
    }
}

/// A resource's name, or its register if names were stripped.
pub(crate) fn describe(resource: &Resource) -> String {
    match &*resource.name {
        "" => {
            format!("the resource at {}{}", resource.properties.class.register_letter(), resource.binding.lower_bound)
        }
        name => format!("'{name}'"),
    }
}

/// A rule that a resource breaks, and the end of a sentence that starts with its name.
fn violation(checker: &Checker, resource: &Resource) -> Option<(&'static Rule, String)> {
    use ComponentType::*;
    let it = resource.properties;
    let kind = it.kind;
    let is_view = matches!(it.class, ResourceClass::Srv | ResourceClass::Uav);
    let has_format = is_view && !kind.is_raw_or_structured() && !kind.is_feedback();
    let stored = if checker.is_final { it.component } else { it.stored_component() };
    let is_format = matches!(stored, F16 | F32 | F64 | SNormF32 | UNormF32 | I16 | I32 | I64 | U16 | U32 | U64);
    Some(match () {
        () if it.rasterizer_ordered && !matches!(checker.stage(), ShaderStage::Pixel | ShaderStage::Library) => {
            (&ROV_STAGE, format!("is rasterizer-ordered, and this is a {} shader", checker.stage().name()))
        }
        () if is_view && matches!(kind, ResourceKind::CBuffer | ResourceKind::Sampler)
            || it.is_uav() && kind.is_cube() =>
        {
            (&RESOURCE_RECORD, format!("is a {}, which its class cannot be", kind.name()))
        }
        () if resource.binding.size == 0 => (&RESOURCE_RECORD, "has no registers".into()),
        () if it.sample_count > 0 && !kind.is_multisampled() => {
            (&RESOURCE_RECORD, "has a sample count, but is not multisampled".into())
        }
        () if it.has_counter && kind != ResourceKind::StructuredBuffer => {
            (&COUNTER_RESOURCE, "has a counter, but is not a structured buffer".into())
        }
        () if it.has_counter && it.globally_coherent => {
            (&COHERENT_COUNTER, "is globallycoherent and has a counter".into())
        }
        () if has_format && !is_format => (&ELEMENT_TYPE, format!("cannot have components of type {}", stored.name())),
        () if kind.is_typed() && it.components.saturating_mul(it.component.bits()) > 128 => {
            (&ELEMENT_TYPE, "has elements of more than four 32-bit values".into())
        }
        () if kind == ResourceKind::StructuredBuffer && it.stride > STRIDE_BYTES => {
            (&STRUCTURED_STRIDE, format!("has elements of {} bytes, and the most is {STRIDE_BYTES}", it.stride))
        }
        () if checker.is_final && !it.stride.is_multiple_of(4) && !checker.settings.has_native_16_bit_types() => {
            (&STRUCTURED_STRIDE, format!("has elements of {} bytes, which is not a multiple of 4", it.stride))
        }
        () if it.class == ResourceClass::Cbv && it.size > CBUFFER_BYTES => {
            (&CBUFFER_SIZE, format!("has {} bytes, and the most is {CBUFFER_BYTES}", it.size))
        }
        () => return None,
    })
}

pub(crate) fn check_group_shared(checker: &mut Checker) {
    let module = checker.module;
    let is_shared =
        |&global: &Global| module.address_space_of(global) == GROUP_SHARED_SPACE && module.is_used_by_code(global);
    let variables: Vec<Global> = module.variables().filter(is_shared).collect();
    let size = |global: Global| module.size_of(module.value_type(global));
    let total = variables.iter().fold(0u64, |total, &global| total.saturating_add(size(global)));
    let most = if checker.stage() == ShaderStage::Mesh { MESH_GROUP_SHARED_BYTES } else { GROUP_SHARED_BYTES };
    if let Some(&largest) = variables.iter().max_by_key(|&&global| size(global)).filter(|_| total > most) {
        let message = format!("the groupshared variables take {total} bytes, and the most is {most}");
        checker.at_global(largest, &GROUP_SHARED_SIZE, message);
    }
    if checker.entries.iter().all(|entry| entry.has_thread_groups()) {
        return;
    }
    for user in variables.into_iter().flat_map(|global| users(module, global)) {
        let entries = checker.calls.roots(module.function_of(user)).iter().map(|root| &checker.entries[root.entry]);
        for entry in entries.filter(|entry| !entry.has_thread_groups()) {
            let message = format!("a {} has no groupshared memory", kind_of(entry));
            checker.at_in(user, entry, &GROUP_SHARED_STAGE, message);
        }
    }
}

/// The instructions that use a variable, directly or in a constant expression.
pub(crate) fn users(module: &Module, global: Global) -> impl Iterator<Item = Inst> {
    let expressions = module.expressions_on(global).iter().map(|&constant| Value::Const(constant));
    std::iter::once(Value::Global(global)).chain(expressions).flat_map(|value| module.users(value))
}
