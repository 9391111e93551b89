//! The rules on the versions and the metadata of finished DXIL.

use diagnostics::{Diagnostic, Span};
use dxil::target::{Target, Version};
use ir::{Md, Module};
use shader::Settings;
use shader_metadata::layout::{self, entry_tag};
use shader_metadata::{Field, Kind, Rest};

use crate::checker::Checker;
use crate::rules::*;

const TRIPLE: &str = "dxil-ms-dx";
const OTHER_NAMES: [&str; 7] = [
    "llvm.ident",
    "llvm.module.flags",
    "llvm.dbg.cu",
    "dx.source.contents",
    "dx.source.defines",
    "dx.source.mainFileName",
    "dx.source.args",
];

/// Puts an error that has no span at the first function.
pub(crate) fn locate(module: &Module, error: Diagnostic) -> Diagnostic {
    let first_function = module.functions().next().map_or(Span::NONE, |func| module.global_span(func));
    Diagnostic { span: error.span.or(first_function), ..error }
}

pub(crate) fn span_of(module: &Module, name: &str) -> Span {
    module.named_metadata(name).and_then(<[_]>::first).map_or(Span::NONE, |&node| module.md_span(node))
}

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    check_versions(checker);
    for named in module.all_named_metadata().iter() {
        let name = &module[named.name];
        let has_layout = name.starts_with("dx.") && layout::NAMED.iter().any(|list| list.name == name);
        if !has_layout && !OTHER_NAMES.contains(&name) {
            checker.at_span(
                span_of(module, name),
                &UNKNOWN_METADATA,
                format!("DXIL does not know the metadata !{name}"),
            );
        }
    }
    let nodes = module.named_metadata(layout::ENTRY_POINTS.name).unwrap_or_default();
    if !checker.is_library() && (nodes.len() != 1 || checker.entries.len() != 1) {
        let span = span_of(module, layout::ENTRY_POINTS.name);
        checker.push(locate(module, Diagnostic::error(ENTRY_COUNT.code, span, "a shader must have exactly one entry")));
    } else if nodes.is_empty() {
        let message = "a library must describe itself in the first node of !dx.entryPoints";
        checker.at_span(span_of(module, layout::SHADER_MODEL.name), &MALFORMED_METADATA, message);
    }
    // The validator and the runtime find the resources through the first entry.
    let listed = module.named_metadata(layout::RESOURCES.name).and_then(|lists| lists.first().copied());
    if let Some(&first) = nodes.first().filter(|&&first| module.md_operand(first, 3) != listed) {
        let message = "the resources of the first entry must be the node in !dx.resources";
        checker.at_span(module.md_span(first), &MALFORMED_METADATA, message);
    }
    nodes.iter().for_each(|&node| check_wave_size_tags(checker, node));
    for list in [&layout::RESOURCES, &layout::VIEW_ID_STATE, &layout::PAYLOAD_ANNOTATIONS] {
        if module.named_metadata(list.name).is_some_and(|nodes| nodes.len() != 1) {
            checker.at_span(
                span_of(module, list.name),
                &MALFORMED_METADATA,
                format!("!{} must have one node", list.name),
            );
        }
    }
    for list in [&layout::RESOURCES, &layout::ENTRY_POINTS] {
        module.named_metadata(list.name).into_iter().flatten().for_each(|&node| check_tags(checker, list, node));
    }
}

/// Reports tags that the layout does not have. The recursion is only as deep as the layout.
fn check_tags(checker: &mut Checker, field: &Field, md: Md) {
    let module = checker.module;
    let (Kind::Node(node), Some(operands)) = (field.kind, module.md_operands(md)) else { return };
    let integer = |position| Some(module.md_as_int((*operands.get(position)?)?)? as u32);
    if let Rest::Tags(known) = node.rest {
        let mut tags = (0..operands.len()).step_by(2).filter_map(integer);
        if let Some(tag) = tags.find(|&tag| known.iter().all(|row| row.0 != tag)) {
            checker.at_span(module.md_span(md), &MALFORMED_METADATA, format!("these {} have no tag {tag}", field.name));
        } else if operands.contains(&None) {
            checker.at_span(
                module.md_span(md),
                &MALFORMED_METADATA,
                format!("a tag of these {} has no value", field.name),
            );
        }
    }
    for (position, &operand) in operands.iter().enumerate() {
        operand.into_iter().for_each(|operand| check_tags(checker, node.field(position, &integer), operand));
    }
}

fn check_versions(checker: &mut Checker) {
    let module = checker.module;
    let Settings { target, validator, .. } = checker.settings;
    let Target { model, dxil, .. } = target;
    let (list, message) = match target.profile() {
        _ if module.triple != TRIPLE => (&layout::SHADER_MODEL, format!("the target triple must be '{TRIPLE}'")),
        Some(profile) if !profile.exists() => (&layout::SHADER_MODEL, format!("there is no shader model {profile}")),
        _ if module.named_metadata(layout::VERSION.name).is_none_or(|nodes| nodes.len() != 1) => {
            (&layout::SHADER_MODEL, "the module must state one version of DXIL in !dx.version".into())
        }
        _ if module.named_metadata(layout::VALIDATOR_VERSION.name).is_some_and(|nodes| nodes.len() != 1) => {
            (&layout::VALIDATOR_VERSION, "!dx.valver must state one version".into())
        }
        _ if dxil != Version::new(1, model.minor) => {
            (&layout::VERSION, format!("shader model {model} goes with DXIL 1.{}, not {dxil}", model.minor))
        }
        _ if validator > Version::VALIDATOR || validator.major == 0 && validator.minor != 0 => (
            &layout::VALIDATOR_VERSION,
            format!("this asks for validator {validator}, and there are only 1.0 to {}", Version::VALIDATOR),
        ),
        _ if validator.major == 1 && validator.minor < 5 && checker.stage().is_mesh_pipeline() => (
            &layout::SHADER_MODEL,
            format!("a {} shader needs validator 1.5, and this asks for {validator}", checker.stage().name()),
        ),
        _ if validator.major == 1 && validator.minor < 4 && !checker.shader.subobjects.is_empty() => {
            let message = format!("subobjects need validator 1.4, and this asks for {validator}");
            return checker.at_span(checker.shader.subobjects[0].span, &VERSION, message);
        }
        _ => return,
    };
    checker.at_span(span_of(module, list.name), &VERSION, message);
}

/// Shader model 6.8 replaced the tag for one wave size with one for a range.
fn check_wave_size_tags(checker: &mut Checker, entry: Md) {
    let module = checker.module;
    let tags = module.md_operand(entry, 4).and_then(|tags| module.md_operands(tags)).unwrap_or_default();
    let tags = tags.iter().step_by(2).filter_map(|&tag| Some(module.md_as_int(tag?)? as u32));
    let mut sizes = tags.filter(|&tag| matches!(tag, entry_tag::WAVE_SIZE | entry_tag::WAVE_SIZE_RANGE));
    let problem = match (sizes.next(), sizes.next()) {
        _ if !checker.stage().has_wave_size() && !checker.is_library() => return,
        (Some(_), Some(_)) => "an entry can have only one tag for its wave size",
        (Some(entry_tag::WAVE_SIZE), _) if !checker.has_model(6) || checker.has_model(8) => {
            "the tag for one wave size is for shader models 6.6 and 6.7"
        }
        (Some(entry_tag::WAVE_SIZE_RANGE), _) if checker.has_model(6) && !checker.has_model(8) => {
            "the tag for a range of wave sizes needs shader model 6.8"
        }
        _ => return,
    };
    checker.at_span(module.md_span(entry), &WAVE_SIZE, problem);
}
