//! Reads a shader's description from its `dx.*` metadata.

use diagnostics::{Diagnostic, Span};
use ir::Module;

use super::*;
use crate::metadata::layout::{self, element_tag, entry_tag, resource_tag};
use crate::metadata::{Datum, Field};
use crate::resource::{Binding, ComponentType, FeedbackKind, Properties, ResourceClass, ResourceKind, SamplerKind};
use crate::semantic::Semantic;
use crate::signature::{Element, Interpolation, MOST_INDICES, Place, SignatureKind};
use crate::target::Stage;

impl Shader {
    /// Whether `dxil-translate-metadata` has run on the module, or another compiler's equivalent.
    pub fn is_described(module: &Module) -> bool {
        [&layout::ENTRY_POINTS, &layout::SHADER_MODEL].iter().all(|list| module.named_metadata(list.name).is_some())
    }

    pub fn read(module: &Module) -> Result<Shader, Diagnostic> {
        let target = Target::read(module)?;
        let nodes = layout::ENTRY_POINTS.read(module)?;
        let flags = nodes.first().and_then(|node| node[4].tag(entry_tag::FLAGS)).map_or(0, Datum::as_u64);
        Ok(Shader {
            target,
            validator: version(module, &layout::VALIDATOR_VERSION)?.unwrap_or(Version::new(1, 0)),
            interface: Interface::decode(module, &layout::ENTRY_POINTS, &nodes, target.stage)?,
            resources: read_resources(module)?,
            flags: ShaderFlags::from_bits_retain(flags),
            view_id_state: layout::VIEW_ID_STATE
                .read(module)?
                .first()
                .map_or(Vec::new(), |node| node[0].as_array().to_vec()),
            projected: false,
        })
    }
}

impl Target {
    /// What `!dx.shaderModel` and `!dx.version` say.
    pub fn read(module: &Module) -> Result<Target, Diagnostic> {
        let [node] = &layout::SHADER_MODEL.read(module)?[..] else {
            return Err(layout::SHADER_MODEL.malformed("it must have exactly one node"));
        };
        let Some(stage) = Stage::from_short_name(node[0].as_text()) else {
            return Err(layout::SHADER_MODEL.malformed(&format!("'{}' is not a stage", node[0].as_text())));
        };
        let model = Version::new(node[1].as_u32(), node[2].as_u32());
        let dxil = version(module, &layout::VERSION)?.unwrap_or(Version::new(1, model.minor));
        Ok(Target { stage: Some(stage), model, dxil })
    }
}

fn version(module: &Module, list: &Field) -> Result<Option<Version>, Diagnostic> {
    Ok(list.read(module)?.first().map(|node| Version::new(node[0].as_u32(), node[1].as_u32())))
}

impl Interface {
    /// `stage` is that of the entries in `nodes` that do not name their own.
    pub(super) fn decode(
        module: &Module,
        list: &Field,
        nodes: &[Datum],
        stage: Option<Stage>,
    ) -> Result<Interface, Diagnostic> {
        let entries = nodes.iter().filter(|node| node[0] != Datum::Null).map(|node| entry(module, node, stage));
        let space = nodes.first().and_then(|node| node[4].tag(entry_tag::AUTO_BINDING_SPACE));
        Ok(Interface {
            entries: entries.collect::<Result<_, _>>().map_err(|problem| list.malformed(&problem))?,
            auto_binding_space: space.map(|node| node[0].as_u32()),
            subobjects: layout::SUBOBJECTS.read(module)?.iter().filter_map(subobject).collect(),
            payloads: layout::PAYLOAD_ANNOTATIONS.read(module)?.iter().flat_map(payloads).collect(),
        })
    }
}

fn entry(module: &Module, node: &Datum, stage: Option<Stage>) -> Result<Entry, String> {
    let (name, tags) = (node[1].as_text(), &node[4]);
    let function = |symbol: &Datum| {
        let function = symbol.as_global(module).filter(|&global| module.is_function(global));
        function.ok_or_else(|| format!("entry '{name}' must name a function"))
    };
    let stage = tags.tag(entry_tag::STAGE).map_or(stage, |kind| Stage::from_kind(kind.as_u32()));
    let mut entry = Entry::new(function(&node[0])?, name, stage.unwrap_or(Stage::Library));
    for kind in SignatureKind::ALL {
        let elements = node[2][kind as usize].operands().iter().zip(0..).map(|(node, id)| element(node, id));
        entry.signature_mut(kind).elements = elements.collect::<Result<_, _>>()?;
    }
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
    let (name, indices, tags) = (node[1].as_text(), node[4].operands(), &node[10]);
    let place = (int(8) != u32::MAX).then(|| Place { row: int(8), column: int(9).min(u8::MAX.into()) as u8 });
    let (indices, spare) = indices.split_at_checked(int(6) as usize).unwrap_or_default();
    let problem = match () {
        () if int(0) != id => "must have its position as its id",
        () if indices.is_empty() || spare.len() >= if indices.len() == 1 { MOST_INDICES } else { 1 } => {
            "must have one semantic index for each row"
        }
        () if !(1..=4).contains(&int(7)) => "must have from 1 to 4 columns",
        () => {
            return Ok(Element {
                name: name.into(),
                span: node.span(),
                semantic: Semantic::from_code(int(3)).unwrap_or(Semantic::Arbitrary),
                component: ComponentType::from_code(int(2)).unwrap_or_default(),
                indices: indices.iter().map(Datum::as_u32).collect(),
                spare_indices: spare.iter().map(Datum::as_u32).collect(),
                interpolation: Interpolation::from_code(int(5)).unwrap_or(Interpolation::Undefined),
                columns: int(7) as u8,
                place,
                stream: tags.tag_u32(element_tag::STREAM),
                used: tags.tag_u32(element_tag::USAGE_MASK) as u8,
                dynamically_indexed: tags.tag_u32(element_tag::DYNAMIC_MASK) as u8,
            });
        }
    };
    Err(format!("the signature element '{name}' {problem}"))
}

pub(crate) fn read_resources(module: &Module) -> Result<Vec<Resource>, Diagnostic> {
    let lists = layout::RESOURCES.read(module)?;
    let classes = lists.first().map_or(&[][..], Datum::operands).iter().zip(ResourceClass::ALL);
    let records =
        classes.flat_map(|(list, &class)| list.operands().iter().map(move |node| resource(module, node, class)));
    records.collect::<Option<_>>().ok_or_else(|| layout::RESOURCES.malformed("a resource cannot be null"))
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
    Some(Resource {
        id: int(0),
        name: node[2].as_text().into(),
        span: node[1].as_global(module).map_or(Span::NONE, |global| module.global_span(global)).or(node.span()),
        binding: Binding { space: int(3), lower_bound: int(4), size: int(5) },
        properties,
        atomic64: tags.tag_u32(resource_tag::ATOMIC_64) != 0,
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
