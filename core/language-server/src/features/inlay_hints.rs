//! Inlay hints: offsets and padding in buffers, the registers that the compiler assigns, and what functions cost.

use hlsl_interface::packing::Packing;
use hlsl_syntax::TokenFlags;
use hlsl_syntax::ast::DeclKind;
use inspect::json::Counts;
use lsp_types::{InlayHint, InlayHintLabel, Range};
use rustc_hash::FxHashMap;

use super::hover::given_registers;
use super::{Context, file_range};
use crate::analysis::{Analysis, Build, DeclarationId, FileRange, Kind, Placement};
use crate::protocol::Error;

pub fn inlay_hints(context: &mut Context) -> Result<Vec<InlayHint>, Error> {
    let (analysis, file) = context.document()?;
    let build = context.build(&analysis);
    let mut placements = FxHashMap::<_, Vec<&Placement>>::default();
    for placement in analysis.placements().iter().filter(|each| each.is_in_buffer && each.offset.is_some()) {
        placements.entry(placement.name).or_default().push(placement);
    }
    let mut hints = Vec::new();
    for (id, declaration) in analysis.declarations.iter().filter(|(_, each)| !each.is_local) {
        let Some(range) = analysis.written(declaration.span).filter(|range| range.file == file) else { continue };
        let register = || {
            given_registers(&analysis, id).filter(|given| given.iter().all(|register| register.slot.is_none()))?;
            Some(format!("register({})", assigned_register(&analysis, build, id)?.trim_end_matches(", space0")))
        };
        let hint = match declaration.kind {
            Kind::Global | Kind::Field => {
                let layout = placements.get(&declaration.name).map(|placements| layout(placements));
                layout.or_else(register).map(|label| (after_semicolon(&analysis, range), label))
            }
            Kind::Buffer => analysis.written(declaration.name.span).map(|name| name.end).zip(register()),
            Kind::Function | Kind::Method => {
                cost(&analysis, build, id).and_then(|cost| Some((after_head(&analysis, id)?, cost)))
            }
            _ => None,
        };
        hints.extend(hint);
    }
    hints.sort_by_key(|(offset, _)| *offset);
    hints.dedup();
    let hints = hints.into_iter().map(|(offset, label)| InlayHint {
        position: analysis.files[file].text().position(offset),
        label: InlayHintLabel::String(label),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    });
    Ok(hints.filter(|hint| context.is_asked_for(Range::new(hint.position, hint.position))).collect())
}

fn after_semicolon(analysis: &Analysis, declaration: FileRange) -> usize {
    declaration.end + usize::from(analysis.files[declaration.file].source[declaration.end..].starts_with(';'))
}

/// The end of the code on the last line of a function's head.
fn after_head(analysis: &Analysis, id: DeclarationId) -> Option<usize> {
    let ast = &analysis.unit.ast;
    let DeclKind::Function { body: Some(body), .. } = ast[analysis.declarations[id].node?].kind else { return None };
    let body = analysis.written(ast[body].span)?;
    let tokens = analysis.files[body.file].tokens();
    let before = &tokens[..tokens.partition_point(|token| (token.span.start as usize) < body.start)];
    let rest = tokens[before.len()..].iter().take_while(|token| !token.flags.contains(TokenFlags::LINE_START));
    Some(rest.last().or(before.last())?.span.end as usize)
}

/// A struct that both kinds of buffer hold may lie differently in each.
fn layout(placements: &[&Placement]) -> String {
    let text = |packing| {
        let placement = placements.iter().find(|each| each.packing == packing)?;
        let mut text = format!("offset {}", placement.offset?);
        text.extend(placement.bits.map(|(first, _)| format!(", bit {first}")));
        text.extend((placement.padding > 0).then(|| format!(", then {} bytes of padding", placement.padding)));
        Some(text)
    };
    match (text(Packing::Rows), text(Packing::Natural)) {
        (Some(rows), Some(natural)) if rows != natural => format!("constant: {rows}; structured: {natural}"),
        (rows, natural) => rows.or(natural).unwrap_or_default(),
    }
}

/// As in `t1, space0`. Where entry points differ, it names each.
pub fn assigned_register(analysis: &Analysis, build: &Build, id: DeclarationId) -> Option<String> {
    let declaration = &analysis.declarations[id];
    let name = analysis.written(declaration.name.span)?;
    let mut registers = Vec::new();
    for (entry, resource) in build.resources.iter().filter(|(_, resource)| resource.register.is_some()) {
        let is_here = resource.place.as_ref().and_then(|place| file_range(analysis, place)) == Some(name);
        if is_here && resource.name.ends_with(analysis.name(declaration.name.symbol)) {
            registers.push((entry, format!("{}, space{}", resource.slot, resource.space)));
        }
    }
    let (_, first) = registers.first()?;
    if registers.iter().all(|(_, register)| register == first) {
        return Some(first.clone());
    }
    Some(registers.iter().map(|(entry, register)| format!("{register} in {entry}")).collect::<Vec<_>>().join("; "))
}

/// The instructions that all calls of a function come to, in the first entry point that has any.
pub fn cost(analysis: &Analysis, build: &Build, id: DeclarationId) -> Option<String> {
    let name = analysis.written(analysis.declarations[id].name.span)?;
    let cost = build
        .costs
        .iter()
        .find(|cost| cost.place.as_ref().and_then(|place| file_range(analysis, place)) == Some(name))?;
    let Counts { arithmetic, transcendental, samples, loads, stores, atomics, wave, barriers, branches, .. } =
        cost.counts;
    let kinds = [
        (arithmetic, "arithmetic", ""),
        (transcendental, "transcendental", ""),
        (samples, "sample", "s"),
        (loads, "load", "s"),
        (stores, "store", "s"),
        (atomics, "atomic", "s"),
        (wave, "wave", ""),
        (barriers, "barrier", "s"),
        (branches, "branch", "es"),
    ];
    let counted = kinds.into_iter().filter(|&(count, ..)| count > 0);
    let parts: Vec<String> = counted
        .map(|(count, kind, plural)| format!("{count} {kind}{}", if count == 1 { "" } else { plural }))
        .collect();
    let mut text = if parts.is_empty() { "no instructions".into() } else { parts.join(", ") };
    text.extend((cost.copies > 1).then(|| format!(" in {} calls", cost.copies)));
    Some(text)
}
