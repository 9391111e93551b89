//! Reads a shader's description from its `dx.*` metadata.

use diagnostics::{Diagnostic, Span};
use dxil::flags::ShaderFlags;
use dxil::resource::{
    Binding, ComponentType, FeedbackKind, Properties, Resource, ResourceClass, ResourceKind, SamplerKind,
};
use dxil::semantic::Semantic;
use dxil::signature::{Element, GridPosition, Interpolation, SignatureKind};
use dxil::target::{ShaderStage, Target, Version};
use ir::{Md, Module, Type};
use shader::*;

use crate::layout::{self, element_tag, entry_tag, resource_tag};
use crate::{Datum, Field, nodes};

pub(crate) fn import(shader: &mut Shader) -> Result<(), Diagnostic> {
    let module = &shader.module;
    shader.settings.target = target(module)?;
    version(module, &layout::VALIDATOR_VERSION)?;
    let nodes = layout::ENTRY_POINTS.read(module)?;
    let flags = nodes.first().and_then(|node| node[4].tag(entry_tag::FLAGS)).map_or(0, Datum::as_u64);
    shader.flags = ShaderFlags::from_bits_retain(flags);
    shader.settings.adopt_flags(shader.flags);
    shader.entries = entries(module, &layout::ENTRY_POINTS, &nodes, shader.settings.target.stage)?;
    shader.auto_binding_space = auto_binding_space(&nodes);
    shader.resources = resources(module)?;
    let view_id_state = layout::VIEW_ID_STATE.read(module)?;
    shader.view_id_state = view_id_state.first().map_or(Vec::new(), |node| node[0].as_array().to_vec());
    Ok(())
}

pub(crate) fn import_ray_tracing(shader: &mut Shader) -> Result<(), Diagnostic> {
    let module = &shader.module;
    if layout::SUBOBJECTS.is_in(module) {
        shader.subobjects = layout::SUBOBJECTS.read(module)?.iter().filter_map(subobject).collect();
    }
    shader.payloads = layout::PAYLOAD_ANNOTATIONS.read(module)?.iter().flat_map(payloads).collect();
    Ok(())
}

/// What `!dx.shaderModel` and `!dx.version` say.
pub(crate) fn target(module: &Module) -> Result<Target, Diagnostic> {
    let [node] = &layout::SHADER_MODEL.read(module)?[..] else {
        return Err(layout::SHADER_MODEL.malformed("it must have exactly one node"));
    };
    let Some(stage) = ShaderStage::from_short_name(node[0].as_text()) else {
        return Err(layout::SHADER_MODEL.malformed(&format!("'{}' is not a stage", node[0].as_text())));
    };
    let model = Version::new(node[1].as_u32(), node[2].as_u32());
    let dxil = version(module, &layout::VERSION)?.unwrap_or(Version::new(1, model.minor));
    Ok(Target { stage: Some(stage), model, dxil })
}

fn version(module: &Module, list: &Field) -> Result<Option<Version>, Diagnostic> {
    Ok(list.read(module)?.first().map(|node| Version::new(node[0].as_u32(), node[1].as_u32())))
}

/// `stage` is that of the entries in `nodes` that do not name their own.
pub(crate) fn entries(
    module: &Module,
    list: &Field,
    nodes: &[Datum],
    stage: Option<ShaderStage>,
) -> Result<Vec<Entry>, Diagnostic> {
    let entries = nodes.iter().filter(|node| node[0] != Datum::Null).map(|node| entry(module, node, stage));
    entries.collect::<Result<_, _>>().map_err(|problem| list.malformed(&problem))
}

pub(crate) fn auto_binding_space(entries: &[Datum]) -> Option<u32> {
    Some(entries.first()?[4].tag(entry_tag::AUTO_BINDING_SPACE)?[0].as_u32())
}

fn entry(module: &Module, node: &Datum, stage: Option<ShaderStage>) -> Result<Entry, String> {
    let name = node[1].as_text();
    let tags = &node[4];
    let function = |symbol: &Datum| {
        let function = symbol.as_global(module).filter(|&global| module.is_function(global));
        function.ok_or_else(|| format!("entry '{name}' must name a function"))
    };
    let stage = tags.tag(entry_tag::STAGE).map_or(stage, |kind| ShaderStage::from_kind(kind.as_u32()));
    let mut entry = Entry::new(function(&node[0])?, name, stage.unwrap_or(ShaderStage::Library));
    for kind in SignatureKind::ALL {
        let elements = node[2][kind as usize].operands().iter().zip(0..).map(|(node, id)| element(node, id));
        entry.signature_mut(kind).elements = elements.collect::<Result<_, _>>()?;
    }
    entry.node = nodes::decode(tags).map(Box::new);
    let triple = |node: &Datum| [0, 1, 2].map(|position| node[position].as_u32());
    for pair in tags.operands().chunks_exact(2) {
        let value = &pair[1];
        let int = |position: usize| value[position].as_u32();
        match pair[0].as_u32() {
            entry_tag::FLAGS => {
                entry.early_depth_stencil = value.as_u64() & ShaderFlags::FORCE_EARLY_DEPTH_STENCIL.bits() != 0;
            }
            entry_tag::THREADS => entry.threads = Some(triple(value)),
            entry_tag::WAVE_SIZE | entry_tag::WAVE_SIZE_RANGE => {
                entry.wave_size = Some(WaveSize { min: int(0), max: int(1), preferred: int(2) });
            }
            entry_tag::ROOT_SIGNATURE => entry.root_signature = value.as_bytes(),
            entry_tag::GEOMETRY => {
                entry.state = State::Geometry(Geometry {
                    input: InputPrimitive::from_code(int(0)).unwrap_or_default(),
                    max_vertices: int(1),
                    streams: int(2),
                    topology: Topology::from_code(int(3)).unwrap_or_default(),
                    instances: int(4),
                });
            }
            entry_tag::HULL => {
                entry.state = State::Hull(Hull {
                    patch_function: function(&value[0])?,
                    input_points: int(1),
                    output_points: int(2),
                    domain: Domain::from_code(int(3)).unwrap_or_default(),
                    partitioning: Partitioning::from_code(int(4)).unwrap_or_default(),
                    output: TessellatorOutput::from_code(int(5)).unwrap_or_default(),
                    max_factor: if let Datum::Float(factor) = value[6] { factor } else { 0.0 },
                });
            }
            entry_tag::DOMAIN => {
                entry.state =
                    State::Domain { domain: Domain::from_code(int(0)).unwrap_or_default(), input_points: int(1) };
            }
            entry_tag::MESH => {
                let topology = MeshTopology::from_code(int(3)).unwrap_or_default();
                entry.threads = Some(triple(&value[0]));
                entry.state =
                    State::Mesh(Mesh { max_vertices: int(1), max_primitives: int(2), topology, payload_size: int(4) });
            }
            entry_tag::AMPLIFICATION => {
                entry.threads = Some(triple(&value[0]));
                entry.state = State::Amplification { payload_size: int(1) };
            }
            entry_tag::PAYLOAD_SIZE => {
                let attribute_size = tags.tag(entry_tag::ATTRIBUTE_SIZE).map(Datum::as_u32);
                entry.state = State::Ray { payload_size: value.as_u32(), attribute_size };
            }
            _ => {}
        }
    }
    Ok(entry)
}

fn element(node: &Datum, id: u32) -> Result<Element, String> {
    let int = |position: usize| node[position].as_u32();
    let name = node[1].as_text();
    let indices = node[4].operands();
    let tags = &node[10];
    let place = (int(8) != u32::MAX).then(|| GridPosition { row: int(8), column: int(9).min(u8::MAX.into()) as u8 });
    let (indices, spare) = indices.split_at_checked(int(6) as usize).unwrap_or_default();
    if int(0) != id {
        return Err(format!("the signature element '{name}' must have its position as its id"));
    }
    let element = Element {
        name: name.into(),
        span: node.span(),
        semantic: Semantic::from_code(int(3)).unwrap_or(Semantic::Arbitrary),
        component: ComponentType::from_code(int(2)).unwrap_or_default(),
        indices: indices.iter().map(Datum::as_u32).collect(),
        spare_indices: spare.iter().map(Datum::as_u32).collect(),
        interpolation: Interpolation::from_code(int(5)).unwrap_or(Interpolation::Undefined),
        columns: int(7).min(u8::MAX.into()) as u8,
        place,
        stream: tags.tag_u32(element_tag::STREAM),
        used: tags.tag_u32(element_tag::USAGE_MASK) as u8,
        dynamically_indexed: tags.tag_u32(element_tag::DYNAMIC_MASK) as u8,
    };
    element.check_shape().map(|()| element)
}

fn resources(module: &Module) -> Result<Vec<Resource>, Diagnostic> {
    let lists = layout::RESOURCES.read(module)?;
    let classes = lists.first().map_or(&[][..], Datum::operands).iter().zip(ResourceClass::ALL);
    let records =
        classes.flat_map(|(list, &class)| list.operands().iter().map(move |node| resource(module, node, class)));
    records.collect::<Option<_>>().ok_or_else(|| layout::RESOURCES.malformed("a resource cannot be null"))
}

/// The node of each resource in `!dx.resources`, in order.
pub(crate) fn records(module: &Module) -> impl Iterator<Item = Md> {
    let children = |md| module.md_operands(md).unwrap_or_default();
    let lists =
        module.named_metadata(layout::RESOURCES.name).and_then(<[_]>::first).map_or(&[][..], |&md| children(md));
    lists.iter().take(ResourceClass::ALL.len()).flatten().flat_map(move |&list| children(list)).flatten().copied()
}

/// The type that `!dx.resources` gives each resource, in its order: a struct, or arrays of one.
pub fn recorded_types(module: &Module) -> impl Iterator<Item = Option<Type>> {
    records(module).map(|record| module.pointee(module.type_of(module.md_as_value(module.md_operand(record, 1)?)?)))
}

/// A symbol is a struct, or arrays of one, whose first field is the element.
fn components_in_symbol(module: &Module, symbol: Type) -> u32 {
    let mut nested = std::iter::successors(Some(symbol), |&ty| module.member_type(ty, 0));
    nested.find(|&ty| module.is_struct(ty));
    nested.next().map_or(0, |element| module.member_count(element).max(1))
}

fn resource(module: &Module, node: &Datum, class: ResourceClass) -> Option<Resource> {
    let int = |position: usize| node[position].as_u32();
    let tags = node.operands().last()?;
    let kind = match class {
        ResourceClass::Srv | ResourceClass::Uav => ResourceKind::from_code(int(6))?,
        ResourceClass::Cbv => ResourceKind::CBuffer,
        ResourceClass::Sampler => ResourceKind::Sampler,
    };
    let mut properties = Properties::new(class, kind);
    match class {
        ResourceClass::Srv => properties.sample_count = int(7),
        ResourceClass::Uav => {
            [properties.globally_coherent, properties.has_counter, properties.rasterizer_ordered] =
                [7, 8, 9].map(|at| int(at) != 0);
        }
        ResourceClass::Cbv => properties.size = int(6),
        ResourceClass::Sampler => properties.sampler = SamplerKind::from_code(int(6))?,
    }
    properties.component = ComponentType::from_code(tags.tag_u32(resource_tag::COMPONENT))?;
    properties.stride = tags.tag_u32(resource_tag::STRIDE);
    properties.feedback = FeedbackKind::from_code(tags.tag_u32(resource_tag::FEEDBACK))?;
    let symbol = node[1].as_global(module);
    if let Datum::Symbol(value) = node[1]
        && kind.is_typed()
    {
        let ty = module.pointee(module.type_of(value)).or(symbol.map(|symbol| module.value_type(symbol)));
        properties.components = ty.map_or(0, |ty| components_in_symbol(module, ty));
    }
    Some(Resource {
        id: int(0),
        name: node[2].as_text().into(),
        span: symbol.map_or(Span::NONE, |global| module.global_span(global)).or(node.span()),
        binding: Binding { space: int(3), lower_bound: int(4), size: int(5) },
        properties,
        atomic64: tags.tag_u32(resource_tag::ATOMIC_64) != 0,
        symbol,
    })
}

fn subobject(node: &Datum) -> Option<Subobject> {
    let int = |position: usize| node[position].as_u32();
    let text = |position: usize| node[position].as_text().to_owned();
    let value = match SubobjectKind::from_code(int(1)).filter(|_| *node != Datum::Null)? {
        SubobjectKind::StateObjectConfig => SubobjectValue::StateObjectConfig { flags: int(2) },
        kind @ (SubobjectKind::GlobalRootSignature | SubobjectKind::LocalRootSignature) => {
            let local = kind == SubobjectKind::LocalRootSignature;
            SubobjectValue::RootSignature { local, bytes: node[2].as_bytes(), text: text(3) }
        }
        SubobjectKind::Association => {
            let exports = node[3].operands().iter().map(|name| name.as_text().into()).collect();
            SubobjectValue::Association { subobject: text(2), exports }
        }
        SubobjectKind::ShaderConfig => {
            SubobjectValue::ShaderConfig { max_payload_size: int(2), max_attribute_size: int(3) }
        }
        SubobjectKind::PipelineConfig => SubobjectValue::PipelineConfig { max_depth: int(2), flags: None },
        SubobjectKind::PipelineConfig1 => SubobjectValue::PipelineConfig { max_depth: int(2), flags: Some(int(3)) },
        SubobjectKind::HitGroup => SubobjectValue::HitGroup {
            procedural: int(2) != 0,
            intersection: text(3),
            any_hit: text(4),
            closest_hit: text(5),
        },
    };
    Some(Subobject { name: text(0), value, span: node.span() })
}

fn payloads(node: &Datum) -> impl Iterator<Item = PayloadQualifiers> {
    node.operands().get(1..).unwrap_or_default().chunks_exact(2).filter_map(|pair| {
        let Datum::Type(payload) = pair[0] else { return None };
        Some(PayloadQualifiers { payload, fields: pair[1].operands().iter().map(|field| field.tag_u32(0)).collect() })
    })
}
