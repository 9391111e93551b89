//! Makes the records of `!dx.resources`.

use dxil::resource::{ComponentType, Properties, Resource, ResourceClass};
use shader::layout::Declaration;
use shader::{Resources, Shader};

use super::symbols::Symbols;
use crate::Flavor;

/// Each resource as its record gives it, with a new variable for its symbol.
pub(super) fn records(shader: &mut Shader, flavor: Flavor, resources: &Resources) -> Vec<Resource> {
    let Shader { module, settings, declarations, .. } = shader;
    let declarations = Declaration::of_each(declarations, &resources.list);
    let mut symbols = Symbols::new(settings, flavor);
    let mut records = Vec::with_capacity(resources.list.len());
    for (index, resource) in resources.list.iter().enumerate() {
        let calls = resources.calls(index);
        let Some(first) = calls.first() else { continue };
        // LLVM 21 gives an array the type of its element.
        let is_flat = flavor == Flavor::Llvm
            && is_from_llvm_21(resources, index)
            && resource.properties.class != ResourceClass::Cbv
            && !settings.target.is_library()
            && calls.iter().all(|call| call.index.is_constant());
        let symbol = symbols.add(
            module,
            resource,
            declarations[index],
            first.handle.element,
            resource.binding.size != 1 && !is_flat,
        );
        let properties = resource.properties;
        records.push(Resource {
            properties: Properties {
                component: recorded_component(resources, index),
                sample_count: if properties.class == ResourceClass::Srv { properties.sample_count } else { 0 },
                size: if properties.class == ResourceClass::Cbv { properties.size } else { 0 },
                align_log2: 0,
                ..properties
            },
            atomic64: resource.atomic64 && settings.validator.at_least(1, 6),
            symbol: Some(symbol),
            ..resource.clone()
        });
    }
    records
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
