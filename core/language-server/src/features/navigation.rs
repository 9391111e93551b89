//! From a name to its definition, its declaration or its type, and from an `#include` to its file.

use hlsl_sema::types::Type;
use lsp_types::{DocumentLink, Location, Range};

use super::Context;
use crate::analysis::{Analysis, DeclarationId, FileRange, Kind, Meaning};
use crate::protocol::Error;

type Targets = fn(&Analysis, DeclarationId) -> Vec<DeclarationId>;

pub fn definition(context: &mut Context) -> Result<Vec<Location>, Error> {
    go_to(context, definitions)
}

pub fn declaration(context: &mut Context) -> Result<Vec<Location>, Error> {
    go_to(context, |analysis, id| match &analysis.declarations[id] {
        declaration if declaration.kind == Kind::Macro => vec![id],
        declaration => vec![declaration.canonical],
    })
}

pub fn type_definition(context: &mut Context) -> Result<Vec<Location>, Error> {
    go_to(context, |analysis, id| {
        let types = &analysis.unit.program.types;
        let Some(ty) = analysis.type_of(id).map(|ty| types.innermost(ty)) else { return Vec::new() };
        let ty = types.object(ty).map_or(ty, |object| object.element);
        let mut declarations = analysis.declarations.iter();
        let found = match types[ty] {
            Type::Struct(id) => declarations.find(|(_, each)| each.name.span == types[id].span),
            Type::Enum(_) => {
                declarations.find(|&(id, each)| each.kind == Kind::Enum && analysis.type_of(id) == Some(ty))
            }
            _ => None,
        };
        found.map(|(id, _)| definitions(analysis, id)).unwrap_or_default()
    })
}

/// The declaration itself, if it is a definition or there is none.
pub fn definitions(analysis: &Analysis, id: DeclarationId) -> Vec<DeclarationId> {
    let declarations = &analysis.declarations;
    let definition = [id].into_iter().chain(declarations.redeclarations(id)).find(|&id| declarations[id].is_definition);
    vec![definition.unwrap_or(id)]
}

fn go_to(context: &mut Context, targets: Targets) -> Result<Vec<Location>, Error> {
    let (analysis, cursor) = context.cursor()?;
    if let Some((_, path)) = includes(&analysis, cursor.file).find(|(range, _)| range.contains(cursor)) {
        return Ok(vec![Location::new(context.workspace.uri(path), Range::default())]);
    }
    let Some(name) = analysis.name_at(cursor.file, cursor.start) else { return Ok(Vec::new()) };
    let mut ranges = Vec::new();
    for meaning in analysis.meanings(name) {
        match meaning {
            Meaning::Declaration(id) => {
                ranges.extend(targets(&analysis, id).into_iter().filter_map(|id| name_range(&analysis, id)));
            }
            Meaning::MacroParameter(range) => ranges.push(range),
            _ => {}
        }
    }
    ranges.sort_unstable();
    ranges.dedup();
    Ok(ranges.into_iter().filter_map(|range| context.location(&analysis, range)).collect())
}

/// Where a declaration's name is spelled. For one that `##` makes, it is the invocation of the macro.
pub fn name_range(analysis: &Analysis, id: DeclarationId) -> Option<FileRange> {
    let name = analysis.declarations[id].name;
    let spelled = analysis.spelled(name.span).filter(|&range| analysis.slice(range) == analysis.name(name.symbol));
    spelled.or_else(|| analysis.written(name.span))
}

/// The names after `#include` in a file, and the paths that they are found at.
pub fn includes(analysis: &Analysis, file: usize) -> impl Iterator<Item = (FileRange, &str)> {
    let includes = analysis.unit.record.includes.iter();
    includes
        .filter_map(move |(span, path)| Some((analysis.written(*span).filter(|range| range.file == file)?, &**path)))
}

pub fn document_links(context: &mut Context) -> Result<Vec<DocumentLink>, Error> {
    let (analysis, file) = context.document()?;
    let mut includes: Vec<_> = includes(&analysis, file).collect();
    includes.sort_unstable();
    includes.dedup_by_key(|(range, _)| *range);
    let link = |(range, path)| DocumentLink {
        range: analysis.range(range),
        target: Some(context.workspace.uri(path)),
        tooltip: None,
        data: None,
    };
    Ok(includes.into_iter().map(link).collect())
}
