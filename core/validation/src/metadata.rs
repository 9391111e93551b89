//! The rules on the versions and the metadata of finished DXIL.

use diagnostics::{Diagnostic, Span};
use dxil::metadata::layout::{self, entry_tag};
use dxil::metadata::{Field, Kind, Rest};
use dxil::target::{Stage, Version};
use ir::{Inst, Md, Module, Opcode};

use crate::checker::Checker;
use crate::rules::*;

const TRIPLE: &str = "dxil-ms-dx";
const OTHER_NAMES: [&str; 8] = [
    "llvm.ident",
    "llvm.module.flags",
    "llvm.dbg.cu",
    "dx.counters",
    "dx.source.contents",
    "dx.source.defines",
    "dx.source.mainFileName",
    "dx.source.args",
];

/// Gives an error in the metadata a place, if it has none.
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
    for named in module.all_named_metadata().iter().filter(|named| !named.aside) {
        let name = &module[named.name];
        let is_described = name.starts_with("dx.") && layout::NAMED.iter().any(|list| list.name == name);
        if !is_described && !OTHER_NAMES.contains(&name) {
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
    }
    nodes.iter().for_each(|&node| check_wave_size_tags(checker, node));
    if let Err(error) = layout::TYPE_ANNOTATIONS.read(module) {
        checker.push(error);
    }
    // The tags of work graphs are not in the layouts.
    if checker.entries.iter().all(|entry| entry.stage != Stage::Node) {
        for list in [&layout::RESOURCES, &layout::ENTRY_POINTS] {
            module.named_metadata(list.name).into_iter().flatten().for_each(|&node| check_tags(checker, list, node));
        }
    }
}

/// The recursion is only as deep as the layout.
fn check_tags(checker: &mut Checker, field: &Field, md: Md) {
    let module = checker.module;
    let (Kind::Node(node), Some(operands)) = (field.kind, module.md_operands(md)) else { return };
    let integer = |position| Some(module.md_as_int((*operands.get(position)?)?)? as u32);
    if let Rest::Tags(known) = node.rest {
        let mut tags = (0..operands.len()).step_by(2).filter_map(integer);
        if let Some(tag) = tags.find(|&tag| known.iter().all(|row| row.0 != tag)) {
            checker.at_span(module.md_span(md), &MALFORMED_METADATA, format!("these {} have no tag {tag}", field.name));
        }
    }
    for (position, &operand) in operands.iter().enumerate() {
        operand.into_iter().for_each(|operand| check_tags(checker, node.field(position, &integer), operand));
    }
}

fn check_versions(checker: &mut Checker) {
    let (module, target, validator) = (checker.module, checker.settings.target, checker.settings.validator);
    let (model, dxil) = (target.model, target.dxil);
    let (list, message) = match target.profile() {
        _ if module.triple != TRIPLE => (&layout::SHADER_MODEL, format!("the target triple must be '{TRIPLE}'")),
        Some(profile) if !profile.exists() => (&layout::SHADER_MODEL, format!("there is no shader model {profile}")),
        _ if dxil != Version::new(1, model.minor) => {
            (&layout::VERSION, format!("shader model {model} goes with DXIL 1.{}, not {dxil}", model.minor))
        }
        _ if validator > Version::VALIDATOR || validator.major == 0 && validator.minor != 0 => (
            &layout::VALIDATOR_VERSION,
            format!("this asks for validator {validator}, and there are only 1.0 to {}", Version::VALIDATOR),
        ),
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
        _ if !matches!(checker.stage(), Stage::Compute | Stage::Library) => return,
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

pub(crate) fn check_attachments(checker: &mut Checker, inst: Inst) {
    let module = checker.module;
    for &(kind, node) in module.attachments(inst) {
        match &module[kind] {
            "dx.precise" | "dbg" | "tbaa" | "range" | "noalias" | "alias.scope" => {}
            "dx.nonuniform" if checker.is_library() && matches!(module.opcode(inst), Opcode::Gep { .. }) => {}
            "dx.controlflow.hints" => {
                branch_hint_fault(module, inst, node)
                    .into_iter()
                    .for_each(|problem| checker.at(inst, &BRANCH_HINT, problem));
            }
            "llvm.loop" if is_loop_hint(module, node) => {}
            "llvm.loop" => {
                checker.at(inst, &LOOP_METADATA, "a loop's metadata must be itself and at most one unroll hint")
            }
            kind => checker.at(inst, &UNKNOWN_METADATA, format!("DXIL does not allow !{kind} on this instruction")),
        }
    }
}

fn branch_hint_fault(module: &Module, inst: Inst, node: Md) -> Option<&'static str> {
    const BRANCH: u64 = 1;
    const FLATTEN: u64 = 2;
    const FORCE_CASE: u64 = 5;
    let hints = module.md_operands(node).and_then(|operands| operands.get(2..)).unwrap_or_default();
    let mut hints = hints.iter().map(|&hint| module.md_as_int(hint?));
    let has = |wanted| hints.clone().any(|hint| hint == Some(wanted));
    let opcode = module.opcode(inst);
    Some(match () {
        () if !opcode.is_terminator() => "only a branch can have a control flow hint",
        () if has(BRANCH) && has(FLATTEN) => "a branch cannot be both [branch] and [flatten]",
        () if has(FORCE_CASE) && opcode != Opcode::Switch => "only a switch can be [forcecase]",
        () if hints.any(|hint| !matches!(hint, Some(BRANCH | FLATTEN | FORCE_CASE))) => {
            "this is no known control flow hint"
        }
        () => return None,
    })
}

fn is_loop_hint(module: &Module, node: Md) -> bool {
    match *module.md_operands(node).unwrap_or_default() {
        [Some(first)] => first == node,
        [Some(first), Some(hint)] if first == node => {
            let name = module.md_operand(hint, 0);
            let count = module.md_operand(hint, 1).and_then(|count| module.md_as_int(count));
            match name.and_then(|name| module.md_as_str(name)) {
                Some("llvm.loop.unroll.full" | "llvm.loop.unroll.disable") => true,
                Some("llvm.loop.unroll.count") => count.is_some(),
                _ => name == Some(hint),
            }
        }
        _ => false,
    }
}
