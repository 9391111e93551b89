//! Root signatures, with the resources that each parameter covers.

use driver::Report;
use dxil::resource::Resource;
use dxil::target::ShaderStage;
use root_signature::{Element, ParameterKind, RootSignature};
use shader::{Entry, Shader, Subobject, SubobjectValue};

use crate::json;

pub fn describe(shader: &Shader, resources: &[Resource], report: &Report) -> Vec<json::RootSignature> {
    let of_entry =
        |entry: &Entry| Some(describe_one(shader.root_signature(entry)?, &entry.name, entry.stage, resources, report));
    let of_subobject = |subobject: &Subobject| {
        let SubobjectValue::RootSignature { local, bytes, .. } = &subobject.value else { return None };
        let signature = RootSignature::from_bytes(bytes).ok()?;
        Some(json::RootSignature {
            subobject: Some(if *local { "local" } else { "global" }.into()),
            // Another root signature of the state object may cover the rest.
            uncovered: Vec::new(),
            ..describe_one(&signature, &subobject.name, ShaderStage::Library, resources, report)
        })
    };
    shader.entries.iter().filter_map(of_entry).chain(shader.subobjects.iter().filter_map(of_subobject)).collect()
}

/// Such as `pixel`.
fn in_words(visibility: &str) -> String {
    visibility.trim_start_matches("SHADER_VISIBILITY_").to_ascii_lowercase()
}

fn describe_one(
    signature: &RootSignature,
    name: &str,
    stage: ShaderStage,
    resources: &[Resource],
    report: &Report,
) -> json::RootSignature {
    let parameters = signature.parameters.iter().zip(0..).map(|(parameter, index)| json::RootParameter {
        index: Some(index),
        kind: match parameter.kind {
            ParameterKind::Table(_) => "table".into(),
            ParameterKind::Constants { .. } => "constants".into(),
            ParameterKind::Descriptor { .. } => "descriptor".into(),
        },
        text: parameter.display(signature.version).to_string(),
        visibility: in_words(parameter.visibility.keyword()),
        cost: parameter.cost(),
        covers: Vec::new(),
        place: report.place(parameter.span),
    });
    let samplers = signature.static_samplers.iter().map(|sampler| json::RootParameter {
        index: None,
        kind: "static sampler".into(),
        text: sampler.to_string(),
        visibility: in_words(sampler.visibility.keyword()),
        cost: 0,
        covers: Vec::new(),
        place: report.place(sampler.span),
    });
    let mut rows: Vec<_> = parameters.chain(samplers).collect();
    let mut uncovered = Vec::new();
    let bindings = signature.bindings();
    for resource in resources {
        let cover = bindings.iter().find(|binding| binding.covers(resource.properties.class, resource.binding, stage));
        let names = match cover.map(|binding| binding.element) {
            Some(
                Element::Range { parameter, .. } | Element::Constants { parameter } | Element::Descriptor { parameter },
            ) => &mut rows[parameter].covers,
            Some(Element::StaticSampler { index }) => &mut rows[signature.parameters.len() + index].covers,
            None => &mut uncovered,
        };
        names.push(super::display_name(resource, report));
    }
    json::RootSignature {
        entry: name.into(),
        subobject: None,
        version: signature.version.name().into(),
        flags: signature.flags.iter_names().map(|(name, _)| name.into()).collect(),
        cost: signature.cost().try_into().unwrap_or(u32::MAX),
        budget: RootSignature::BUDGET as u32,
        parameters: rows,
        uncovered,
    }
}
