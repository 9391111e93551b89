//! The module of a container's `STAT` part, which has no code and says all that reflection reports.

use diagnostics::Span;
use dxil::resource::{Resource, ResourceKind};
use dxil::target::Version;
use ir::{Func, Md, Module, Type, TypeData};
use rustc_hash::FxHashMap;
use shader::{FunctionAnnotation, Shader, State};

use crate::buffer_types::named_struct;
use crate::decode::records;
use crate::{BufferTypes, annotations, encode, layout, recorded_types};

/// The place of the name in a resource's record.
const NAME: usize = 2;

/// For a shader whose module is finished DXIL.
pub fn reflection_module(shader: &Shader) -> Module {
    let source = &shader.module;
    let mut module = source.for_declarations();
    let mut copier = Copier { source, types: FxHashMap::default() };
    // These come first, so that it is another struct that is renamed where two have one name.
    let resource_types = resource_types(shader, &mut copier, &mut module);
    let called = shader.entries.iter().flat_map(|entry| entry.functions());
    let mut functions: FxHashMap<Func, Func> = FxHashMap::default();
    for func in source.defined_functions().into_iter().chain(called) {
        functions.entry(func).or_insert_with(|| {
            let ty = copier.copy(&mut module, source.value_type(func));
            module.add_function(source.name(func), ty, Span::NONE)
        });
    }

    let mut stat = Shader::new(module, shader.settings);
    stat.flags = shader.flags;
    stat.auto_binding_space = shader.auto_binding_space;
    stat.resources = shader.resources.iter().map(|resource| Resource { symbol: None, ..resource.clone() }).collect();
    stat.declarations = shader.resource_declarations().into_iter().flatten().cloned().collect();
    stat.entries = shader.entries.clone();
    for entry in &mut stat.entries {
        entry.function = functions[&entry.function];
        if let State::Hull(hull) = &mut entry.state {
            hull.patch_function = functions[&hull.patch_function];
        }
    }
    let move_over =
        |it: &FunctionAnnotation| Some(FunctionAnnotation { function: *functions.get(&it.function)?, ..it.clone() });
    stat.function_annotations = shader.function_annotations.iter().filter_map(move_over).collect();

    // As in DXC's, validator 0.0 says that the module may use every tag.
    layout::VALIDATOR_VERSION.write(&mut stat.module, &[crate::Datum::ints(&[0, 0])]);
    encode::export_with_types(&mut stat, &resource_types);
    annotations::annotate(&mut stat, &shader::used_members(shader), Version::VALIDATOR);
    if !shader.settings.target.is_library() {
        // DXC leaves out namespaces. A library's names must stay those of its runtime data.
        set_resource_names(&mut stat.module, shader.resources.iter().map(|resource| unqualified(&resource.name)));
    }
    write_counters(&mut stat.module, &shader::counters(source));
    stat.module
}

/// The type of each resource's symbol: made from its declaration for a buffer, and otherwise as the program has it.
fn resource_types(shader: &Shader, copier: &mut Copier, module: &mut Module) -> Vec<Type> {
    let mut buffers = BufferTypes::new(shader.settings.has_native_16_bit_types());
    let mut of_buffer = |(resource, declaration): (&Resource, Option<&shader::layout::Declaration>)| {
        let ty = buffers.of(module, resource, declaration?)?;
        let dimensions = &declaration?.dimensions;
        // DXC's disassembler fails on an array of arrays of these.
        if matches!(resource.properties.kind, ResourceKind::CBuffer | ResourceKind::TBuffer) && !dimensions.is_empty() {
            return Some(module.array_type(ty, dimensions.iter().fold(1, |all, &length| length.saturating_mul(all))));
        }
        Some(dimensions.iter().rev().fold(ty, |element, &length| module.array_type(element, length)))
    };
    let made: Vec<_> = shader.resources.iter().zip(shader.resource_declarations()).map(&mut of_buffer).collect();
    let types = made.into_iter().zip(recorded_types(&shader.module));
    types.map(|(made, own)| made.unwrap_or_else(|| copier.copy(module, own.unwrap_or(Type::I32)))).collect()
}

fn write_counters(module: &mut Module, counters: &[(&str, u32)]) {
    let pairs = counters.iter().flat_map(|&(name, count)| [module.md_string(name), module.md_i32(count)]);
    let operands: Vec<Option<Md>> = pairs.map(Some).collect();
    let node = module.md_node(&operands);
    module.set_named_metadata("dx.counters", &[node]);
}

/// Copies types from one module to another.
struct Copier<'a> {
    source: &'a Module,
    types: FxHashMap<Type, Type>,
}

impl Copier<'_> {
    /// The recursion is as deep as the type, which is bounded.
    fn copy(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let source = self.source;
        let mut parts = Vec::new();
        source.for_each_subtype(ty, |part| parts.push(self.copy(module, part)));
        let copy = match (source[ty], source.struct_name(ty)) {
            (_, Some(name)) => named_struct(module, name, false, &parts),
            (TypeData::Struct { .. } | TypeData::Named(_), _) => module.struct_type(&parts, source.is_packed(ty)),
            (TypeData::Array { len, .. }, _) => module.array_type(parts[0], len),
            (TypeData::Vector { len, .. }, _) => module.vector_type(parts[0], len),
            (TypeData::Ptr { space, pointee: Some(_) }, _) => module.pointer_to(parts[0], space),
            (TypeData::Function { .. }, _) => module.function_type(parts[0], &parts[1..]),
            (TypeData::Target { .. }, _) => Type::I32,
            (plain, _) => module.intern_type(plain),
        };
        self.types.insert(ty, copy);
        copy
    }
}

pub(crate) fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

pub fn strip_resource_names(module: &mut Module) {
    set_resource_names(module, std::iter::repeat(""));
}

/// A finished shader's module with its names and annotations, as debuggers expect it.
pub fn with_reflection(shader: &Shader) -> Module {
    let mut whole = shader.clone();
    set_resource_names(&mut whole.module, shader.resources.iter().map(|resource| &*resource.name));
    annotations::export_reflection(&mut whole);
    whole.module
}

fn set_resource_names<'a>(module: &mut Module, names: impl Iterator<Item = &'a str>) {
    for (record, name) in records(module).zip(names).collect::<Vec<_>>() {
        let mut operands = module.md_operands(record).unwrap_or_default().to_vec();
        if let Some(operand) = operands.get_mut(NAME) {
            *operand = Some(module.md_string(name));
            module.define_node(record, &operands, false);
        }
    }
}

/// Whether a resource has a name that its record does not give.
pub(crate) fn lacks_names(shader: &Shader) -> bool {
    let module = &shader.module;
    let recorded = records(module).map(|record| module.md_as_str(module.md_operand(record, NAME)?));
    recorded.zip(&shader.resources).any(|(recorded, resource)| recorded != Some(&resource.name))
}
