//! Semantic colours. As clangd does, it marks inactive lines as comments, so that every client dims them.

use hlsl_sema::intrinsics::{Intrinsic, Method};
use hlsl_syntax::ast::Modifiers;
use lsp_types::{Position, SemanticToken, SemanticTokens};

use super::Context;
use crate::analysis::{Analysis, FileRange, Kind, Meaning, builtins};
use crate::protocol::Error;

pub const TYPES: [&str; 14] = [
    "namespace",
    "type",
    "struct",
    "enum",
    "typeParameter",
    "parameter",
    "variable",
    "property",
    "enumMember",
    "function",
    "method",
    "macro",
    "decorator",
    "comment",
];
pub const MODIFIERS: [&str; 5] = ["declaration", "readonly", "static", "defaultLibrary", "inactive"];

const DECLARATION: u32 = 1;
const READONLY: u32 = 1 << 1;
const STATIC: u32 = 1 << 2;
const BUILT_IN: u32 = 1 << 3;
const INACTIVE: u32 = 1 << 4;

pub fn semantic_tokens(context: &mut Context) -> Result<SemanticTokens, Error> {
    let (analysis, file) = context.document()?;
    let text = analysis.files[file].text();
    let inactive = analysis.inactive(file);
    let mut marks: Vec<(FileRange, &str, u32)> = Vec::new();
    for part in &inactive {
        let lines = (text.line_of(part.start)..=text.line_of(part.end - 1)).map(|line| text.line(line));
        let lines = lines.map(|line| FileRange { file, start: line.start, end: line.end });
        marks.extend(lines.map(|line| (line, "comment", INACTIVE)));
    }
    for word in analysis.words(file) {
        let next = inactive.get(inactive.partition_point(|part| part.end <= word.start));
        if !next.is_some_and(|part| part.contains(word)) {
            marks.extend(classify(&analysis, word).map(|(kind, modifiers)| (word, kind, modifiers)));
        }
    }
    marks.sort_unstable_by_key(|&(range, ..)| range);
    let mut data = Vec::new();
    let mut previous = Position::default();
    for (range, kind, modifiers) in marks {
        let range = analysis.range(range);
        if range.start.line == range.end.line && range.start != range.end && context.is_asked_for(range) {
            let is_same_line = range.start.line == previous.line;
            data.push(SemanticToken {
                delta_line: range.start.line - previous.line,
                delta_start: range.start.character - if is_same_line { previous.character } else { 0 },
                length: range.end.character - range.start.character,
                token_type: TYPES.iter().position(|&each| each == kind).unwrap_or_default() as u32,
                token_modifiers_bitset: modifiers,
            });
            previous = range.start;
        }
    }
    Ok(SemanticTokens { result_id: None, data })
}

fn classify(analysis: &Analysis, word: FileRange) -> Option<(&'static str, u32)> {
    let text = analysis.slice(word);
    let declares = if analysis.occurrences_at(word).iter().any(|each| each.is_declaration) { DECLARATION } else { 0 };
    Some(match *analysis.resolved_meanings(word).first()? {
        Meaning::Declaration(id) => {
            let declaration = &analysis.declarations[id];
            let flag = |modifier, bit| if declaration.modifiers.contains(modifier) { bit } else { 0 };
            (
                token_type(declaration.kind),
                declares | flag(Modifiers::CONST, READONLY) | flag(Modifiers::STATIC, STATIC),
            )
        }
        Meaning::MacroParameter(_) => ("parameter", declares),
        Meaning::UndefinedMacro => ("macro", 0),
        Meaning::Builtin if builtins::is_type(text) => ("type", BUILT_IN),
        Meaning::Builtin if Intrinsic::from_name(text).is_some() => ("function", BUILT_IN),
        Meaning::Builtin => ("variable", BUILT_IN | READONLY),
        Meaning::BuiltinMember(_) if Method::from_name(text).is_some() => ("method", BUILT_IN),
        Meaning::BuiltinMember(_) => ("property", BUILT_IN),
        Meaning::Semantic | Meaning::Annotation | Meaning::Attribute => ("decorator", 0),
    })
}

fn token_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Local | Kind::Global => "variable",
        Kind::Parameter => "parameter",
        Kind::Field => "property",
        Kind::Function => "function",
        Kind::Method => "method",
        Kind::Struct | Kind::Buffer => "struct",
        Kind::Enum => "enum",
        Kind::Enumerator => "enumMember",
        Kind::Alias => "type",
        Kind::Namespace => "namespace",
        Kind::TypeParameter | Kind::ValueParameter => "typeParameter",
        Kind::Macro => "macro",
    }
}
