//! Rename. The edit is tried first, and refused if any name would then mean something else.

use std::collections::{BTreeMap, BTreeSet};

use hlsl_sema::index::Target;
use hlsl_syntax::Interner;
use hlsl_syntax::ast::Name;
use lsp_types::{MessageType, PrepareRenameResponse, ShowMessageParams, TextEdit, WorkspaceEdit};
use serde_json::json;

use super::Context;
use super::references::Search;
use crate::analysis::{Analysis, DeclarationId, FileRange, Meaning, builtins};
use crate::protocol::{self, Error, Notification};
use crate::text::{Text, is_word_character};
use crate::uri::file_name;

fn refusal(message: String) -> Error {
    Error::new(Error::REQUEST_FAILED, message)
}

pub fn prepare(context: &mut Context) -> Result<Option<PrepareRenameResponse>, Error> {
    let (analysis, Some(name)) = context.name()? else { return Ok(None) };
    check_old_name(&analysis, name)?;
    let placeholder = analysis.slice(name).into();
    Ok(Some(PrepareRenameResponse::RangeWithPlaceholder { range: analysis.range(name), placeholder }))
}

pub fn rename(context: &mut Context, outbox: &mut Vec<Notification>) -> Result<WorkspaceEdit, Error> {
    let new = protocol::string(context.params, "/newName")?;
    let (analysis, Some(name)) = context.name()? else { return Err(refusal("there is no name here".into())) };
    let old = analysis.slice(name);
    check_old_name(&analysis, name)?;
    check_new_name(new)?;
    let search = Search::everywhere(context, &analysis, name, true);
    if search.found.values().any(|reference| reference.is_pasted) {
        return Err(refusal(format!("'{old}' cannot be renamed: a macro joins names with '##' where it is used")));
    }
    let mut starts = BTreeMap::<&str, Vec<usize>>::new();
    search.found.keys().for_each(|(path, start)| starts.entry(path).or_default().push(*start));
    check_meanings(context, &search.mains, &starts, old, new)?;
    if let Some((path, start)) = search.unseen.first() {
        let text = Text::new(context.workspace.files(context.disk).peek(path).unwrap_or_default().into());
        let message = format!(
            "'{old}' is left as it is where its meaning is not known, as in inactive code. Places: {}, the first at {}:{}.",
            search.unseen.len(),
            file_name(path),
            text.line_of(*start) + 1
        );
        let params = json!(ShowMessageParams { typ: MessageType::WARNING, message });
        outbox.push(Notification { method: "window/showMessage", params });
    }
    let mut edit = WorkspaceEdit::default();
    for ((path, _), reference) in &search.found {
        let edits = edit.changes.get_or_insert_default().entry(context.workspace.uri(path)).or_default();
        edits.push(TextEdit::new(reference.range, new.into()));
    }
    Ok(edit)
}

fn check_old_name(analysis: &Analysis, name: FileRange) -> Result<(), Error> {
    let meanings = analysis.meanings(name);
    let is_in_source = |id: DeclarationId| {
        let mut places = analysis
            .declarations
            .redeclarations(id)
            .filter_map(|id| analysis.spelled(analysis.declarations[id].name.span));
        places.all(|place| !analysis.files[place.file].is_command_line())
    };
    let problem = |meaning: &Meaning| match *meaning {
        Meaning::Declaration(id) if !is_in_source(id) => Some("it is predefined, or defined by the flags"),
        Meaning::Declaration(_) | Meaning::MacroParameter(_) => None,
        Meaning::UndefinedMacro => {
            (meanings.len() == 1 && !is_defined_later(analysis, name)).then_some("no file defines it")
        }
        Meaning::Semantic => Some("it is a semantic, which the application sees"),
        Meaning::Builtin | Meaning::BuiltinMember(_) | Meaning::Attribute | Meaning::Annotation => {
            Some("it is built in")
        }
    };
    match meanings.iter().find_map(problem).or(meanings.is_empty().then_some("its declaration is not known")) {
        Some(problem) => Err(refusal(format!("'{}' cannot be renamed: {problem}", analysis.slice(name)))),
        None => Ok(()),
    }
}

/// As the guard of a header is.
fn is_defined_later(analysis: &Analysis, name: FileRange) -> bool {
    analysis.unit.record.macros.iter().any(|definition| analysis.name(definition.name.symbol) == analysis.slice(name))
}

fn check_new_name(name: &str) -> Result<(), Error> {
    let is_word = name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(is_word_character);
    let problem = match Interner::default().get(name) {
        _ if !is_word => "is not an identifier",
        Some(symbol) if symbol.is_keyword() => "is a keyword",
        _ if builtins::is_type(name) => "is a built-in type",
        _ => return Ok(()),
    };
    Err(refusal(format!("'{name}' {problem}")))
}

fn check_meanings(
    context: &mut Context,
    mains: &[String],
    starts: &BTreeMap<&str, Vec<usize>>,
    old: &str,
    new: &str,
) -> Result<(), Error> {
    let mut edited = BTreeMap::new();
    for (&path, starts) in starts {
        let text = context.workspace.files(context.disk).peek(path).unwrap_or_default();
        let from = [0].into_iter().chain(starts.iter().map(|start| start + old.len()));
        let to = starts.iter().copied().chain([text.len()]);
        let kept: Vec<&str> = from.zip(to).filter_map(|(from, to)| text.get(from..to)).collect();
        edited.insert(path.to_owned(), kept.join(new));
    }
    for main in mains {
        let mut files = context.workspace.files(context.disk);
        let before = context.workspace.analyze(main, &mut files);
        files.edited = edited.clone();
        let after = context.workspace.analyze(main, &mut files);
        if resolution(&before) != resolution(&after) {
            let file = file_name(main);
            return Err(refusal(format!(
                "'{old}' cannot be renamed to '{new}': a name in {file} would change its meaning"
            )));
        }
    }
    Ok(())
}

/// The number of a token, and the declaration that it names, if it is not built in.
type Binding = (Option<usize>, Option<DeclarationId>);

/// What each name resolves to, and counts that show a redefinition or a new expansion. No spelling affects it.
fn resolution(analysis: &Analysis) -> (BTreeSet<Binding>, [usize; 4]) {
    let unit = &analysis.unit;
    let targets = unit.index.references.iter().filter_map(|&(name, target)| {
        let declaration = match target {
            Target::Declaration(span) => analysis.declarations.find(Name { span, ..name }),
            Target::Builtin | Target::BuiltinMember(_) => None,
            Target::Overloads(_) => return None,
        };
        Some((analysis.position_of(name.span), declaration))
    });
    let errors =
        unit.report.diagnostics.iter().filter(|each| each.is_error() || each.code == "macro-redefined").count();
    (targets.collect(), [errors, unit.tokens.len(), unit.record.references.len(), unit.index.redeclarations.len()])
}
