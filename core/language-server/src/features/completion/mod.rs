//! Completion. The word at the cursor is replaced by [`CURSOR`], and the front end tells what could stand there.

mod inactive;
mod items;
mod site;

use driver::Files;
use driver::editor::{CURSOR, include_folders};
use hlsl_sema::attributes::ATTRIBUTES;
use hlsl_sema::index::Completions;
use hlsl_syntax::ast::{AnnotationKind, Name};
use hlsl_syntax::join_path;
use lsp_types::{CompletionItem, CompletionItemKind, CompletionList, CompletionTextEdit, Range, TextEdit};

use self::items::Items;
use self::site::Site;
use super::Context;
use crate::analysis::{Analysis, builtins};
use crate::protocol::{self, Error};
use crate::text::{Text, is_word_character};
use crate::uri::folder_of;

const DIRECTIVES: [&str; 12] =
    ["define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include", "line", "pragma", "undef"];

pub fn complete(context: &mut Context) -> Result<CompletionList, Error> {
    let path = context.path()?;
    let text = Text::new(context.workspace.files(context.disk).peek(&path).unwrap_or_default().into());
    let offset = text.offset(protocol::position(&context.params["position"])?);
    let before = text.text[..offset].trim_end_matches(is_word_character);
    let typed = &text.text[before.len()..offset];
    let marked = [before, CURSOR, text.text[offset..].trim_start_matches(is_word_character)].concat();
    // After `a <` or `b[`, a list of everything would only be in the way.
    let is_triggered = context.params["context"]["triggerKind"] == 2;
    let mut items = Items::default();
    match Site::find(&marked, before.len(), typed) {
        Site::Nothing => {}
        Site::Directive => items.add_words(DIRECTIVES, CompletionItemKind::KEYWORD),
        Site::Include { written } => {
            let folder = &written[..written.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
            let range = text.range(before.len() - (written.len() - folder.len()), offset);
            items.list = include_paths(context, &path, folder, range);
        }
        Site::Attribute => {
            ATTRIBUTES.iter().map(builtins::attribute_signature).for_each(|each| items.add_attribute(&each))
        }
        Site::AttributeString(kind) => {
            items.add_words(kind.choices(), CompletionItemKind::ENUM_MEMBER);
        }
        Site::RootSignature(text) => items.add_words(root_signature::next_words(&text), CompletionItemKind::KEYWORD),
        Site::Condition => {
            let analysis = analyze(context, &path, marked);
            items.add_declarations(&analysis, analysis.macros_at(None));
            items.add_words(["defined"], CompletionItemKind::KEYWORD);
        }
        Site::Code { is_selected, is_after_word, macro_parameters } => {
            let mut analysis = analyze(context, &path, marked.clone());
            let is_unread =
                analysis.unit.program.names.get(CURSOR).and_then(|word| analysis.token_position(word)).is_none();
            if let Some(active) = is_unread.then(|| inactive::activate(&marked, before.len())).flatten() {
                analysis = analyze(context, &path, active);
            }
            let cursor = analysis.unit.index.cursor.map(|cursor| cursor.symbol);
            let ast = &analysis.unit.ast;
            let mut annotations = ast.decls.iter().flat_map(|decl| &ast[decl.annotations]);
            let is_semantic =
                annotations.any(|each| matches!(each.kind, AnnotationKind::Semantic(name) if Some(name) == cursor));
            let is_new_name =
                is_after_word && analysis.declarations.iter().any(|(_, each)| Some(each.name.symbol) == cursor);
            match &analysis.unit.index.completions {
                _ if is_semantic => items.add_semantics(&analysis),
                Completions::Members(ty, names) => items.add_members(&analysis, *ty, names, typed),
                Completions::Qualified(names) => items.add_names(&analysis, names),
                _ if is_selected || is_new_name || is_triggered => {}
                completions => {
                    items.narrow_to(typed);
                    items.add_words(macro_parameters.iter().map(String::as_str), CompletionItemKind::VARIABLE);
                    items.add_names(&analysis, &visible_names(&analysis, completions));
                    let position = cursor.and_then(|cursor| analysis.token_position(cursor));
                    items.add_declarations(&analysis, analysis.macros_at(position));
                    items.add_builtins();
                }
            }
        }
    }
    Ok(items.into_list())
}

/// Analyses the document with the cursor marked in it.
fn analyze(context: &mut Context, path: &str, marked: String) -> Analysis {
    let main = context.workspace.main_file(path, context.disk);
    let mut files = context.workspace.files(context.disk);
    files.edited.insert(path.into(), marked);
    let analysis = context.workspace.analyze(&main, &mut files);
    if analysis.find_file(path).is_some() { analysis } else { context.workspace.analyze(path, &mut files) }
}

/// Where the checker has not met the cursor, they are those at file scope.
fn visible_names(analysis: &Analysis, completions: &Completions) -> Vec<Name> {
    match completions {
        Completions::Visible(names) => names.clone(),
        _ => analysis.unit.index.file_scope.clone(),
    }
}

/// What is in `folder`, as seen from the document and from each `-I`.
fn include_paths(context: &mut Context, path: &str, folder: &str, range: Range) -> Vec<CompletionItem> {
    let (analysis, _) = context.analysis_of(path);
    let mut files = context.workspace.files(context.disk);
    let given = include_folders(&analysis.flags.options).iter().map(String::as_str);
    let mut items: Vec<CompletionItem> = Vec::new();
    for folder in [folder_of(path)].into_iter().chain(given).map(|base| join_path(base, folder)) {
        for name in files.list(&folder) {
            let found = join_path(&folder, &name);
            if name.starts_with('.') || found == path || items.iter().any(|item| item.label == name) {
                continue;
            }
            let is_folder = !files.list(&found).is_empty();
            items.push(CompletionItem {
                kind: Some(if is_folder { CompletionItemKind::FOLDER } else { CompletionItemKind::FILE }),
                text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, name.clone()))),
                label: name,
                ..CompletionItem::default()
            });
        }
    }
    items
}
