//! Writes a shader's description as `dx.*` metadata.

use dxil::flags::ShaderFlags;
use dxil::resource::{ComponentType, Resource, ResourceClass, ResourceKind};
use dxil::signature::{Element, SignatureKind};
use dxil::target::ShaderStage;
use ir::{Md, Module, Type, Value};
use shader::{Entry, PayloadQualifiers, Shader, State, Subobject, SubobjectValue};

use crate::layout::{self, element_tag, entry_tag, resource_tag};
use crate::{Datum, nodes};

/// What an entry's node holds that is not the entry's own.
#[derive(Clone, Copy, Default)]
struct Context {
    flags: ShaderFlags,
    resources: Option<Md>,
    auto_binding_space: Option<u32>,
    names_stage: bool,
    has_wave_ranges: bool,
}

/// Writes the target, the resources, the entries and the subobjects.
pub fn export(shader: &mut Shader) {
    let symbols: Vec<Option<Value>> =
        shader.resources.iter().map(|resource| resource.symbol.map(Value::from)).collect();
    export_with_symbols(shader, &symbols);
}

/// Like [`export`], with an undefined pointer to each of `types` in place of the resources' variables.
pub(crate) fn export_with_types(shader: &mut Shader, types: &[Type]) {
    let undefined = |&ty: &Type| {
        let pointer = shader.module.pointer_to(ty, 0);
        Some(shader.module.undef(pointer))
    };
    let symbols: Vec<Option<Value>> = types.iter().map(undefined).collect();
    export_with_symbols(shader, &symbols);
}

fn export_with_symbols(shader: &mut Shader, symbols: &[Option<Value>]) {
    let module = &mut shader.module;
    if !shader.subobjects.is_empty() {
        layout::SUBOBJECTS.write(module, &shader.subobjects.iter().map(subobject_node).collect::<Vec<_>>());
    }
    if !shader.resources.is_empty() {
        let of_class = |&class| {
            let resources =
                shader.resources.iter().zip(symbols).filter(|(resource, _)| resource.properties.class == class);
            Datum::list(resources.map(|(resource, &symbol)| resource_node(resource, symbol)))
        };
        layout::RESOURCES.write(module, &[Datum::node(ResourceClass::ALL.iter().map(of_class))]);
    }
    let target = shader.settings.target;
    let stage = target.stage.unwrap_or(ShaderStage::Library);
    let model = [stage.short_name().into(), target.model.major.into(), target.model.minor.into()];
    layout::SHADER_MODEL.write(module, &[Datum::node(model)]);
    layout::VERSION.write(module, &[Datum::ints(&[target.dxil.major, target.dxil.minor])]);
    export_entries(shader);
}

/// Writes `!dx.entryPoints` alone, which also holds the shader flags.
pub fn export_entries(shader: &mut Shader) {
    let target = shader.settings.target;
    let plain = Context { has_wave_ranges: target.model.at_least(6, 8), ..Context::default() };
    let whole = Context {
        flags: shader.flags,
        resources: shader.module.named_metadata(layout::RESOURCES.name).and_then(<[_]>::first).copied(),
        auto_binding_space: shader.auto_binding_space.filter(|_| target.model.at_least(6, 3)),
        ..plain
    };
    let each = if target.is_library() { Context { names_stage: true, ..plain } } else { whole };
    let library = target.is_library().then(|| library_node(whole));
    let nodes: Vec<_> = library.into_iter().chain(shader.entries.iter().map(|entry| entry_node(entry, each))).collect();
    layout::ENTRY_POINTS.write(&mut shader.module, &nodes);
}

pub fn export_view_id_state(shader: &mut Shader) {
    layout::VIEW_ID_STATE.write(&mut shader.module, &[Datum::node([Datum::Array(shader.view_id_state.clone())])]);
}

fn resource_node(resource: &Resource, symbol: Option<Value>) -> Datum<'_> {
    let Resource { binding, properties, .. } = resource;
    let component = properties.component;
    let mut operands = vec![resource.id.into(), symbol.map(Datum::Symbol).into(), resource.name.as_str().into()];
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
        (resource_tag::ATOMIC_64, resource.atomic64.then_some(1).into()),
    ]));
    Datum::node(operands).at(resource.span)
}

fn flags_tag(flags: ShaderFlags) -> (u32, Datum<'static>) {
    (entry_tag::FLAGS, if flags.is_empty() { Datum::Null } else { Datum::Int(flags.bits()) })
}

fn space_tag(context: Context) -> (u32, Datum<'static>) {
    (entry_tag::AUTO_BINDING_SPACE, Datum::list(context.auto_binding_space.map(Datum::from)))
}

/// The node with no function, for what holds of a whole library.
fn library_node(context: Context) -> Datum<'static> {
    let properties = Datum::tags([flags_tag(context.flags), space_tag(context)]);
    Datum::node([Datum::Null, "".into(), Datum::Null, context.resources.map(Datum::Raw).into(), properties])
}

fn entry_node(entry: &Entry, context: Context) -> Datum<'_> {
    let signatures = SignatureKind::ALL.map(|kind| {
        Datum::list(entry.signature(kind).elements.iter().zip(0..).map(|(element, id)| element_node(element, id)))
    });
    let has_signatures = signatures.iter().any(|signature| *signature != Datum::Null);
    let mut flags = context.flags;
    if entry.early_depth_stencil {
        flags |= ShaderFlags::FORCE_EARLY_DEPTH_STENCIL;
    }
    let mut properties =
        vec![flags_tag(flags), (entry_tag::STAGE, context.names_stage.then(|| entry.stage.kind()).into())];
    properties.extend(entry.node.iter().flat_map(|node| nodes::encode(node)));
    push_state(entry, &mut properties);
    properties.extend(entry.wave_size.map(|size| {
        if context.has_wave_ranges {
            (entry_tag::WAVE_SIZE_RANGE, Datum::ints(&[size.min, size.max, size.preferred]))
        } else {
            (entry_tag::WAVE_SIZE, Datum::ints(&[size.min]))
        }
    }));
    properties.extend([space_tag(context), (entry_tag::ROOT_SIGNATURE, Datum::bytes(&entry.root_signature))]);
    Datum::node([
        Datum::Symbol(entry.function.into()),
        entry.name.as_str().into(),
        has_signatures.then(|| Datum::node(signatures)).into(),
        context.resources.map(Datum::Raw).into(),
        Datum::tags(properties),
    ])
}

fn push_state(entry: &Entry, properties: &mut Vec<(u32, Datum)>) {
    let threads = || Datum::ints(&entry.threads.unwrap_or_default());
    let last = match entry.state {
        State::None
            if entry.stage.has_thread_groups() && !entry.stage.is_mesh_pipeline() && entry.threads.is_some() =>
        {
            (entry_tag::THREADS, threads())
        }
        State::None => return,
        State::Geometry(it) => (
            entry_tag::GEOMETRY,
            Datum::ints(&[it.input.code(), it.max_vertices, it.streams, it.topology.code(), it.instances]),
        ),
        State::Hull(it) => {
            let counts =
                [it.input_points, it.output_points, it.domain.code(), it.partitioning.code(), it.output.code()];
            let operands = [Datum::Symbol(it.patch_function.into())].into_iter().chain(counts.map(Datum::from));
            (entry_tag::HULL, Datum::node(operands.chain([Datum::Float(it.max_factor)])))
        }
        State::Domain { domain, input_points } => (entry_tag::DOMAIN, Datum::ints(&[domain.code(), input_points])),
        State::Mesh(it) => {
            let counts = [it.max_vertices, it.max_primitives, it.topology.code(), it.payload_size];
            (entry_tag::MESH, Datum::node([threads()].into_iter().chain(counts.map(Datum::from))))
        }
        State::Amplification { payload_size } => {
            (entry_tag::AMPLIFICATION, Datum::node([threads(), payload_size.into()]))
        }
        State::Ray { payload_size, attribute_size } => {
            properties.push((entry_tag::PAYLOAD_SIZE, payload_size.into()));
            (entry_tag::ATTRIBUTE_SIZE, attribute_size.into())
        }
    };
    properties.push(last);
}

fn element_node(element: &Element, id: u32) -> Datum<'_> {
    let properties = [
        (element_tag::STREAM, element.stream),
        (element_tag::DYNAMIC_MASK, element.dynamically_indexed.into()),
        (element_tag::USAGE_MASK, element.used.into()),
    ];
    Datum::node([
        id.into(),
        element.name.as_str().into(),
        element.component.code().into(),
        (element.semantic as u32).into(),
        Datum::ints(&element.all_indices().collect::<Vec<_>>()),
        element.interpolation.code().into(),
        element.rows().into(),
        u32::from(element.columns).into(),
        element.place.map_or(u32::MAX, |place| place.row).into(),
        element.place.map_or(u32::MAX, |place| place.column.into()).into(),
        Datum::tags(properties.into_iter().filter(|pair| pair.1 != 0).map(|(tag, value)| (tag, value.into()))),
    ])
    .at(element.span)
}

fn subobject_node(subobject: &Subobject) -> Datum<'_> {
    let mut operands = vec![subobject.name.as_str().into(), subobject.value.kind().code().into()];
    match subobject.value {
        SubobjectValue::StateObjectConfig { flags } => operands.push(flags.into()),
        SubobjectValue::RootSignature { ref bytes, ref text, .. } => {
            operands.extend([Datum::bytes(bytes), Datum::Text(text)])
        }
        SubobjectValue::Association { ref subobject, ref exports } => {
            operands.extend([Datum::Text(subobject), Datum::node(exports.iter().map(|name| Datum::Text(name)))]);
        }
        SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
            operands.extend([max_payload_size.into(), max_attribute_size.into()]);
        }
        SubobjectValue::PipelineConfig { max_depth, flags } => {
            operands.extend([max_depth].into_iter().chain(flags).map(Datum::from))
        }
        SubobjectValue::HitGroup { procedural, ref intersection, ref any_hit, ref closest_hit } => {
            operands.push(u32::from(procedural).into());
            operands.extend([intersection, any_hit, closest_hit].map(|name| Datum::Text(name)));
        }
    }
    Datum::node(operands).at(subobject.span)
}

pub(crate) fn write_payloads(module: &mut Module, payloads: &[PayloadQualifiers]) {
    if !payloads.is_empty() {
        let fields =
            |each: &PayloadQualifiers| Datum::node(each.fields.iter().map(|&access| Datum::ints(&[0, access])));
        let pairs = payloads.iter().flat_map(|each| [Datum::Type(each.payload), fields(each)]);
        layout::PAYLOAD_ANNOTATIONS.write(module, &[Datum::node([0.into()].into_iter().chain(pairs))]);
    }
}
