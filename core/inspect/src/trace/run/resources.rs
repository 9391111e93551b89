//! What is bound to the shader's resources: the inputs' bindings, and the static samplers of its root signature.

use diagnostics::Diagnostic;
use driver::Report;
use dxil::resource::{Resource, ResourceClass, ResourceKind};
use interpreter::{Binding, Contents, Slot};
use root_signature::{RootSignature, Visibility};
use texture::Sampler;

use super::tables::{MOST_ROWS, Names};
use super::{Inputs, pictures};
use crate::json::{BoundResource, BoundResources, Role};
use crate::trace::Trace;

/// How many elements of an array of resources are listed.
const MOST_ELEMENTS: u32 = 8;

impl Trace {
    /// The resources that the shader uses, and what the inputs bind to them.
    pub fn bound_resources(&mut self, inputs: &Inputs) -> BoundResources {
        let names = self.names();
        let statics = self.static_samplers();
        let mut report = Report::default();
        let bindings =
            report.record(interpreter::bind(&inputs.0, names.declared(), &self.textures)).unwrap_or_default();
        let mut resources = Vec::new();
        for resource in &names.resources {
            for slot in (0..MOST_ELEMENTS).map_while(|index| Slot::of(resource, index)) {
                let Some(mut listed) = describe(resource, slot, &names) else { continue };
                if let Some(binding) = bindings.iter().find(|binding| binding.slot == slot) {
                    fill(&mut listed, resource, binding, inputs, &names);
                } else if statics.iter().any(|binding| binding.slot == slot) {
                    listed.summary = "static, from the root signature".into();
                }
                resources.push(listed);
            }
        }
        BoundResources { error: report.findings().pop(), resources }
    }

    /// A binding in the inputs overrules a static sampler.
    pub(super) fn bindings(&mut self, inputs: &Inputs, names: &Names) -> Result<Vec<Binding>, Diagnostic> {
        let mut bindings = self.static_samplers();
        bindings.extend(interpreter::bind(&inputs.0, names.declared(), &self.textures)?);
        Ok(bindings)
    }

    fn static_samplers(&mut self) -> Vec<Binding> {
        let Some(first) = self.snapshot(self.first_module_stage()) else { return Vec::new() };
        let Some(entry) = first.shader.entry() else { return Vec::new() };
        let signature = first.shader.root_signature(entry).cloned();
        let signature = signature.or_else(|| RootSignature::from_bytes(&entry.root_signature).ok()).unwrap_or_default();
        let visible = [Visibility::All, Visibility::of(entry.stage)];
        let binding = |sampler: &root_signature::StaticSampler| Binding {
            slot: Slot::Register { class: ResourceClass::Sampler, space: sampler.space, register: sampler.register },
            contents: Contents::Sampler(Sampler::from_static(sampler.state)),
        };
        signature.static_samplers.iter().filter(|sampler| visible.contains(&sampler.visibility)).map(binding).collect()
    }
}

fn describe(resource: &Resource, slot: Slot, names: &Names) -> Option<BoundResource> {
    let kind = resource.properties.kind;
    let declaration =
        names.declarations.iter().find(|declaration| declaration.name == resource.name && !resource.name.is_empty());
    Some(BoundResource {
        name: names.of_slot(slot),
        slot: slot.to_string(),
        type_name: declaration.map_or_else(|| kind.name().into(), |declaration| declaration.type_name.clone()),
        role: match kind {
            ResourceKind::CBuffer | ResourceKind::TBuffer => Role::Constants,
            ResourceKind::Sampler => Role::Sampler,
            _ if kind.is_texture() => Role::Texture,
            _ if kind.is_typed() || kind.is_raw_or_structured() => Role::Buffer,
            _ => return None,
        },
        is_writable: resource.properties.class == ResourceClass::Uav,
        has_slices: kind.is_texture() && (kind.is_array() || kind.dimensions() == 3),
        summary: String::new(),
        preview: None,
        contents: None,
    })
}

fn fill(listed: &mut BoundResource, resource: &Resource, binding: &Binding, inputs: &Inputs, names: &Names) {
    let properties = resource.properties;
    let bytes = binding.contents.bytes().len();
    listed.summary = match binding.contents.layout(properties) {
        Some(layout) if listed.role == Role::Texture => format!("{layout}, {}", layout.format),
        Some(layout) => format!("{} of {}", elements(layout.size(0)[0] as usize), layout.format),
        None if listed.role == Role::Sampler => "given".into(),
        None if properties.stride > 0 => elements(bytes / properties.stride as usize),
        None => format!("{bytes} bytes"),
    };
    if let Contents::Texture(texture) = &binding.contents {
        listed.preview = Some(pictures::preview(listed.name.clone(), texture));
    }
    if let Some((cells, count)) = names.declared().scalars(binding, MOST_ROWS) {
        listed.contents = names.tables(&cells, &inputs.0.values).pop();
        listed.contents.iter_mut().for_each(|table| table.omitted = (count - cells.len()) as u32);
    }
}

fn elements(count: usize) -> String {
    format!("{count} element{}", if count == 1 { "" } else { "s" })
}
