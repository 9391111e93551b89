//! The outline of a document, and the search for a declaration by name.

#![expect(deprecated, reason = "the protocol's structs cannot be made without their field 'deprecated'")]

use hlsl_syntax::Symbol;
use hlsl_syntax::ast::Modifiers;
use lsp_types::{DocumentSymbol, DocumentSymbolResponse, SymbolInformation, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::navigation::name_range;
use crate::analysis::{Analysis, Declaration, DeclarationId, FileRange, Kind};
use crate::protocol::{self, Error};

/// A search for symbols ends once it has found so many.
const MOST_SYMBOLS: usize = 1000;

pub fn document_symbols(context: &mut Context) -> Result<DocumentSymbolResponse, Error> {
    let (analysis, file) = context.document()?;
    let mut seen = FxHashSet::default();
    let here = listed(&analysis).filter_map(|id| {
        let declaration = &analysis.declarations[id];
        let range = analysis.written(declaration.span).filter(|range| range.file == file)?;
        seen.insert((range, declaration.name.symbol)).then_some((id, range))
    });
    let mut here: Vec<(DeclarationId, FileRange)> = here.collect();
    if !context.client.nests_symbols {
        here.sort_by_key(|(_, range)| range.start);
        let symbols = here.into_iter().filter_map(|(id, range)| information(context, &analysis, id, range));
        return Ok(DocumentSymbolResponse::Flat(symbols.collect()));
    }
    let ranges: FxHashMap<DeclarationId, FileRange> = here.iter().copied().collect();
    let mut children = FxHashMap::<Option<DeclarationId>, Vec<DocumentSymbol>>::default();
    let sorted = |mut symbols: Vec<DocumentSymbol>| {
        symbols.sort_by_key(|symbol| symbol.selection_range.start);
        symbols
    };
    // Children come after their parents, so each symbol is complete by its turn.
    for (id, range) in here.into_iter().rev() {
        let declaration = &analysis.declarations[id];
        let name = analysis.written(declaration.name.span).filter(|&name| range.contains(name));
        let symbol = DocumentSymbol {
            name: analysis.name(declaration.name.symbol).into(),
            detail: analysis.label(id).lines().next().map(String::from),
            kind: symbol_kind(declaration),
            tags: None,
            deprecated: None,
            range: analysis.range(range),
            selection_range: analysis.range(name.unwrap_or(range)),
            children: children.remove(&Some(id)).map(sorted),
        };
        let mut parents = std::iter::successors(declaration.parent, |&parent| analysis.declarations[parent].parent);
        let parent = parents.find(|parent| ranges.get(parent).is_some_and(|outer| outer.contains(range)));
        children.entry(parent).or_default().push(symbol);
    }
    Ok(DocumentSymbolResponse::Nested(sorted(children.remove(&None).unwrap_or_default())))
}

/// The declarations whose name has the query in it, in any letter case.
pub fn workspace_symbols(context: &mut Context) -> Result<Vec<SymbolInformation>, Error> {
    let query = protocol::string(context.params, "/query")?.to_lowercase();
    let mut symbols = Vec::new();
    let mut searched = FxHashSet::default();
    let mut seen = FxHashSet::default();
    for main in context.workspace.shaders(context.disk) {
        let mut files = context.workspace.files(context.disk);
        let is_open = context.workspace.open_paths().any(|path| *path == main);
        let mut may_match = || files.peek(&main).is_some_and(|text| text.to_lowercase().contains(&query));
        if symbols.len() >= MOST_SYMBOLS || !is_open && (searched.contains(&main) || !may_match()) {
            continue;
        }
        let analysis = context.workspace.analyze(&main, &mut files);
        searched.extend(analysis.files.iter().map(|file| file.path.clone()));
        for id in listed(&analysis) {
            let name = analysis.name(analysis.declarations[id].name.symbol);
            if let Some(range) = name_range(&analysis, id).filter(|_| name.to_lowercase().contains(&query))
                && seen.insert((analysis.files[range.file].path.clone(), range.start, name.to_owned()))
            {
                symbols.extend(information(context, &analysis, id, range));
            }
        }
    }
    symbols.sort_by_key(|symbol| symbol.name.len());
    symbols.truncate(MOST_SYMBOLS);
    Ok(symbols)
}

fn listed(analysis: &Analysis) -> impl Iterator<Item = DeclarationId> {
    let is_listed = |declaration: &Declaration| !declaration.is_local && declaration.name.symbol != Symbol::EMPTY;
    analysis.declarations.iter().filter(move |(_, declaration)| is_listed(declaration)).map(|(id, _)| id)
}

fn information(
    context: &Context,
    analysis: &Analysis,
    id: DeclarationId,
    range: FileRange,
) -> Option<SymbolInformation> {
    let declaration = &analysis.declarations[id];
    Some(SymbolInformation {
        name: analysis.name(declaration.name.symbol).into(),
        kind: symbol_kind(declaration),
        tags: None,
        deprecated: None,
        location: context.location(analysis, range)?,
        container_name: analysis.container_name(id),
    })
}

fn symbol_kind(declaration: &Declaration) -> SymbolKind {
    match declaration.kind {
        Kind::Global if declaration.modifiers.contains(Modifiers::CONST) => SymbolKind::CONSTANT,
        Kind::Local | Kind::Parameter | Kind::Global => SymbolKind::VARIABLE,
        Kind::Field => SymbolKind::FIELD,
        Kind::Function => SymbolKind::FUNCTION,
        Kind::Method => SymbolKind::METHOD,
        Kind::Struct | Kind::Buffer => SymbolKind::STRUCT,
        Kind::Enum => SymbolKind::ENUM,
        Kind::Enumerator => SymbolKind::ENUM_MEMBER,
        Kind::Alias => SymbolKind::CLASS,
        Kind::Namespace => SymbolKind::NAMESPACE,
        Kind::TypeParameter | Kind::ValueParameter => SymbolKind::TYPE_PARAMETER,
        Kind::Macro => SymbolKind::CONSTANT,
    }
}
