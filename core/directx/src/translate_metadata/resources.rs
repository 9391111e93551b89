//! Writes `!dx.resources`.

use dxil::Settings;
use dxil::metadata::Datum;
use dxil::metadata::layout::{self, resource_tag};
use dxil::resource::{ComponentType, Resource, ResourceClass, ResourceKind, Resources};
use ir::{Global, Md, Module};

use super::symbols::Symbols;
use crate::Flavor;

/// Returns the node with the four lists, unless there are no resources.
pub(super) fn write(module: &mut Module, settings: &Settings, flavor: Flavor, resources: &Resources) -> Option<Md> {
    if resources.list.is_empty() {
        return None;
    }
    let mut symbols = Symbols::new(flavor);
    let mut lists: [Vec<Datum>; 4] = Default::default();
    for (index, resource) in resources.list.iter().enumerate() {
        let calls = resources.calls(index);
        let Some(first) = calls.first() else { continue };
        // LLVM 21 gives an array the type of its element.
        let is_flat = flavor == Flavor::Llvm
            && is_from_llvm_21(resources, index)
            && resource.properties.class != ResourceClass::Cbv
            && !settings.target.is_library()
            && calls.iter().all(|call| call.index.is_constant());
        let symbol = symbols.add(module, resource, first.handle.element, resource.binding.size != 1 && !is_flat);
        let has_atomics = resource.atomic64 && settings.validator.at_least(1, 6);
        let record = record(resource, symbol, recorded_component(resources, index), has_atomics);
        lists[resource.properties.class as usize].push(record);
    }
    layout::RESOURCES.write(module, &[Datum::node(lists.map(Datum::list))]);
    module.named_metadata(layout::RESOURCES.name)?.first().copied()
}

fn is_from_llvm_21(resources: &Resources, index: usize) -> bool {
    resources.calls(index).first().is_some_and(|call| call.non_uniform.is_some())
}

/// LLVM 21 records a 64-bit component as it is declared; LLVM 22 and DXC record the words that store it.
pub(crate) fn recorded_component(resources: &Resources, index: usize) -> ComponentType {
    let properties = &resources.list[index].properties;
    let is_as_given = is_from_llvm_21(resources, index) || resources.calls(index).is_empty();
    if is_as_given && properties.kind.is_typed() { properties.component } else { properties.stored_component() }
}

fn record(resource: &Resource, symbol: Global, component: ComponentType, has_atomics: bool) -> Datum<'_> {
    let Resource { binding, properties, .. } = resource;
    let mut operands = vec![resource.id.into(), Datum::Symbol(symbol.into()), resource.name.as_str().into()];
    let details: &[u32] = match properties.class {
        ResourceClass::Srv => &[properties.kind.code(), properties.sample_count],
        ResourceClass::Uav => &[
            properties.kind.code(),
            properties.globally_coherent.into(),
            properties.has_counter.into(),
            properties.rasterizer_ordered.into(),
        ],
        ResourceClass::Cbv => &[properties.size],
        ResourceClass::Sampler => &[properties.sampler.code()],
    };
    operands
        .extend([binding.space, binding.lower_bound, binding.size].iter().chain(details).map(|&it| Datum::from(it)));
    operands.push(Datum::tags([
        (resource_tag::COMPONENT, (component != ComponentType::Invalid).then(|| component.code()).into()),
        (resource_tag::STRIDE, (properties.kind == ResourceKind::StructuredBuffer).then_some(properties.stride).into()),
        (resource_tag::FEEDBACK, properties.kind.is_feedback().then(|| properties.feedback.code()).into()),
        (resource_tag::ATOMIC_64, has_atomics.then_some(1).into()),
    ]));
    Datum::node(operands).at(resource.span)
}
