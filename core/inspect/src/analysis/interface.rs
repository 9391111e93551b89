//! What an application must supply to a shader and a device must support, as facts in words that can be compared.

use driver::Report;
use dxil::resource::{Resource, ResourceKind, SamplerKind};
use dxil::signature::{Element, Interpolation, SignatureKind};
use rustc_hash::FxHashMap;
use shader::layout::{DataType, Declaration, Form, Number, Shape};
use shader::{Entry, Shader, State};

use super::readable::{contents_of, member_name};
use super::sites::unmangled;

/// Types share their members, so a buffer can have far more than its source has words.
const MOST_MEMBERS: usize = 4096;

/// One thing in an interface.
struct Fact {
    /// What it is, such as `resource`.
    kind: String,
    /// Empty where the shader does not tell.
    name: String,
    /// Where it is, by which it is known if its name does not match. Empty if only its name counts.
    place: String,
    description: String,
    /// None where they are not known, as in a container without reflection.
    members: Option<Vec<Fact>>,
}

impl Fact {
    fn new(kind: impl Into<String>, name: impl Into<String>, description: impl Into<String>) -> Fact {
        Fact {
            kind: kind.into(),
            name: name.into(),
            place: String::new(),
            description: description.into(),
            members: None,
        }
    }

    fn subject(&self) -> String {
        if self.name.is_empty() { self.kind.clone() } else { format!("{} {}", self.kind, self.name) }
    }

    fn state(&self) -> String {
        if self.place.is_empty() { self.description.clone() } else { format!("{} at {}", self.description, self.place) }
    }
}

pub struct Interface(Vec<Fact>);

#[derive(Default)]
pub struct Differences {
    pub changed: Vec<String>,
    pub renamed: Vec<String>,
}

impl Interface {
    /// `shader` is finished DXIL.
    pub fn of(shader: &Shader, report: &Report) -> Interface {
        let module = &shader.module;
        let profile = shader.settings.target.profile().map(|profile| profile.to_string());
        let mut facts = Vec::from_iter(profile.map(|profile| Fact::new("target", "", profile)));
        let features = shader.flags.infos().filter(|info| info.feature_bit.is_some());
        facts.extend(features.map(|info| Fact::new("feature", format!("'{}'", info.description), "required")));
        facts.extend(
            shader.resources.iter().zip(shader.resource_declarations()).map(|(it, of)| resource(it, of, report)),
        );
        if let Some(entry) = shader.entry() {
            facts.extend(entry_facts(shader, entry));
            return Interface(facts);
        }
        for entry in &shader.entries {
            let members = Some(entry_facts(shader, entry));
            facts.push(Fact { members, ..Fact::new("entry", unmangled(&entry.name), entry.stage.name()) });
        }
        for func in module.functions().filter(|&func| shader.entries.iter().all(|entry| entry.function != func)) {
            let name = module.name(func);
            if !module.props(func).linkage.is_local() && !name.starts_with("dx.") && !name.starts_with("llvm.") {
                let role = if module.is_declaration(func) { "imported" } else { "exported" };
                let ty = ir::text::type_text(module, module.value_type(func));
                facts.push(Fact::new("function", unmangled(name), format!("{role} {ty}")));
            }
        }
        let subobjects = shader.subobjects.iter();
        facts.extend(subobjects.map(|it| Fact::new("subobject", &*it.name, serde_json::json!(it.value).to_string())));
        Interface(facts)
    }
}

fn resource(resource: &Resource, declaration: Option<&Declaration>, report: &Report) -> Fact {
    let properties = resource.properties;
    let access =
        if properties.rasterizer_ordered { "RasterizerOrdered" } else { ["", "RW"][usize::from(properties.is_uav())] };
    let mut description = format!("{access}{}", properties.kind.name());
    description += &match properties.kind {
        ResourceKind::StructuredBuffer => format!(" with a stride of {}", properties.stride),
        ResourceKind::CBuffer => format!(" of {} bytes", properties.size.next_multiple_of(16)),
        ResourceKind::Sampler if properties.sampler == SamplerKind::Comparison => " that compares".into(),
        kind if kind.is_typed() => format!(" of {}", properties.component.name()),
        _ => String::new(),
    };
    description.extend(properties.has_counter.then_some(", with a counter"));
    description.extend(properties.globally_coherent.then_some(", globally coherent"));
    let contents = declaration.and_then(contents_of);
    let members = contents.filter(|_| properties.kind.has_layout()).map(|contents| {
        let mut members = Vec::new();
        add_members(contents, "", 0, &mut members);
        members
    });
    let described = crate::trace::describe_resource(resource, report);
    let place = format!("{} space{}", described.slot, described.space);
    Fact { place, members, ..Fact::new("resource", &*resource.name, description) }
}

/// Each number and each array, with an array's first element standing for all.
fn add_members(ty: &DataType, path: &str, offset: u32, facts: &mut Vec<Fact>) {
    let mut add = |description: String| {
        let name = if path.is_empty() { "element" } else { path.trim_start_matches('.') };
        facts.push(Fact { place: format!("byte {offset}"), ..Fact::new("member", name, description) });
    };
    match &ty.form {
        Form::Number(number) => add(number_name(*number)),
        Form::Array { element, length, stride } => {
            add(format!("{length} elements, {stride} bytes apart"));
            add_members(element, &format!("{path}[0]"), offset, facts);
        }
        Form::Struct(members) => {
            for member in members.iter().filter(|member| member.ty.size > 0) {
                if facts.len() < MOST_MEMBERS {
                    add_members(
                        &member.ty,
                        &format!("{path}.{}", member_name(member)),
                        offset.saturating_add(member.offset),
                        facts,
                    );
                    let field = facts.last_mut().zip(member.bits);
                    field
                        .into_iter()
                        .for_each(|(fact, (low, width))| fact.place += &format!(", {width} bits from {low}"));
                }
            }
        }
    }
}

fn number_name(number: Number) -> String {
    let Number { rows, columns, .. } = number;
    let component = number.component.name();
    match number.shape {
        Shape::RowMajor => format!("row_major {component}x{rows}x{columns}"),
        Shape::ColumnMajor => format!("column_major {component}x{rows}x{columns}"),
        _ if columns == 1 => component.into(),
        _ => format!("{component}x{columns}"),
    }
}

fn entry_facts(shader: &Shader, entry: &Entry) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut add = |kind: &str, value: &dyn std::fmt::Display| facts.push(Fact::new(kind, "", value.to_string()));
    entry.threads.inspect(|[x, y, z]| add("numthreads", &format!("{x}, {y}, {z}")));
    entry.wave_size.inspect(|size| add("wave size", &format!("{} to {}", size.min, size.max.max(size.min))));
    entry.early_depth_stencil.then(|| add("early depth and stencil", &"forced"));
    entry.node.as_ref().inspect(|node| add("node", &serde_json::json!(node)));
    match entry.state {
        State::None => {}
        State::Geometry(geometry) => {
            add("input primitive", &format!("{} of {}", geometry.input.name(), geometry.input.vertices()));
            add("output", &format!("a {} of up to {} vertices", geometry.topology.name(), geometry.max_vertices));
            add("instances", &geometry.instances);
        }
        State::Hull(hull) => {
            add("control points", &format!("{} in and {} out", hull.input_points, hull.output_points));
            let words = [hull.domain.name(), hull.partitioning.name(), hull.output.name()];
            add("tessellation", &format!("{}, up to {}", words.join(", "), hull.max_factor));
        }
        State::Domain { domain, input_points } => add("patch", &format!("{} of {input_points} points", domain.name())),
        State::Mesh(mesh) => {
            add(
                "mesh",
                &format!("{} vertices and {} {}s", mesh.max_vertices, mesh.max_primitives, mesh.topology.name()),
            );
            add("payload bytes", &mesh.payload_size);
        }
        State::Amplification { payload_size } => add("payload bytes", &payload_size),
        State::Ray { payload_size, attribute_size } => {
            add("payload bytes", &payload_size);
            attribute_size.inspect(|size| add("attribute bytes", size));
        }
    }
    if let Some(signature) = shader.root_signature(entry) {
        add("root signature", &format!("version {}, flags {:#x}", signature.version.name(), signature.flags.bits()));
        let parameters = signature.parameters.iter().enumerate();
        facts.extend(parameters.map(|(index, it)| {
            Fact::new("root parameter", index.to_string(), it.display(signature.version).to_string())
        }));
        let samplers = signature.static_samplers.iter().enumerate();
        facts.extend(samplers.map(|(index, it)| Fact::new("static sampler", index.to_string(), it.to_string())));
    }
    for kind in SignatureKind::ALL {
        facts.extend(entry.signature(kind).elements.iter().flat_map(|element| element_rows(kind, element)));
    }
    facts
}

fn element_rows(kind: SignatureKind, element: &Element) -> impl Iterator<Item = Fact> {
    element.indices.iter().zip(0..).map(move |(index, row)| {
        let mut description = format!("{}x{}", element.component.name(), element.columns);
        if let Some(place) = element.place {
            let columns: String = "xyzw".chars().skip(place.column.into()).take(element.columns.into()).collect();
            description += &format!(" in r{}.{columns}", place.row.saturating_add(row));
        }
        if !matches!(element.interpolation, Interpolation::Undefined | Interpolation::Linear) {
            description += &format!(", {}", element.interpolation.name());
        }
        description.extend((element.stream > 0).then(|| format!(", stream {}", element.stream)));
        Fact::new(kind.name(), format!("{}{index}", element.name.to_ascii_uppercase()), description)
    })
}

pub fn compare(a: &Interface, b: &Interface) -> Differences {
    let mut differences = Differences::default();
    compare_facts(&a.0, &b.0, "", &mut differences);
    differences
}

/// Facts are matched by name, and what is left by place.
fn compare_facts(a: &[Fact], b: &[Fact], within: &str, differences: &mut Differences) {
    let mut partners: Vec<Option<usize>> = vec![None; a.len()];
    let mut is_taken = vec![false; b.len()];
    let keys: [fn(&Fact) -> Option<&str>; 2] = [
        |fact| Some(&*fact.name).filter(|name| !name.is_empty() || fact.place.is_empty()),
        |fact| Some(&*fact.place).filter(|place| !place.is_empty()),
    ];
    for key in keys {
        let mut free: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
        for (index, fact) in b.iter().enumerate().rev().filter(|&(index, _)| !is_taken[index]) {
            key(fact).into_iter().for_each(|key| free.entry((&fact.kind, key)).or_default().push(index));
        }
        for (fact, partner) in a.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            *partner = key(fact).and_then(|key| free.get_mut(&(&*fact.kind, key))?.pop());
            partner.iter().for_each(|&index| is_taken[index] = true);
        }
    }
    for (old, partner) in a.iter().zip(partners) {
        let subject = format!("{within}{}", old.subject());
        let Some(new) = partner.map(|index| &b[index]) else {
            differences.changed.push(format!("{subject}: {} only in A", old.state()));
            continue;
        };
        if old.state() != new.state() {
            differences.changed.push(format!("{subject}: {} in A, {} in B", old.state(), new.state()));
        }
        if old.name != new.name && !old.name.is_empty() && !new.name.is_empty() {
            differences.renamed.push(format!("{subject} is {} in B", new.name));
        }
        if let (Some(old), Some(new)) = (&old.members, &new.members) {
            compare_facts(old, new, &format!("{subject}, "), differences);
        }
    }
    let added = b.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
    differences.changed.extend(added.map(|(new, _)| format!("{within}{}: {} only in B", new.subject(), new.state())));
}
