//! What kind of place the cursor is in, as far as the tokens before it tell.

use driver::editor::CURSOR;
use hlsl_sema::attributes::AttributeKind;
use hlsl_syntax::{Interner, Symbol, Token, TokenFlags, TokenKind};

use crate::analysis::macro_parameters;

pub enum Site {
    /// A comment, a number, a message, or the name of a new macro.
    Nothing,
    /// After `#`.
    Directive,
    /// With what stands between the quote and the word at the cursor.
    Include { written: String },
    /// In `#if`, `#ifdef` or `#undef`.
    Condition,
    /// After the `[` of an attribute.
    Attribute,
    /// In a string argument of this attribute.
    AttributeString(AttributeKind),
    /// With the text of the root signature so far.
    RootSignature(String),
    Code {
        /// After `.` or `::`.
        is_selected: bool,
        /// After what may be a type, on the same line.
        is_after_word: bool,
        macro_parameters: Vec<String>,
    },
}

impl Site {
    /// `text` has [`CURSOR`] at `offset`, in place of the word of which `typed` is before the cursor.
    pub fn find(text: &str, offset: usize, typed: &str) -> Site {
        let names = &mut Interner::default();
        let tokens = hlsl_syntax::raw_tokens(text[..offset + CURSOR.len()].into(), names);
        let Some((cursor, before)) = tokens.split_last().filter(|(last, _)| last.span.end as usize > offset) else {
            return Site::Nothing;
        };
        let line =
            &before[tokens.iter().rposition(|token| token.flags.contains(TokenFlags::LINE_START)).unwrap_or(0)..];
        let directive = match line {
            [hash] if hash.kind == TokenKind::Directive => return Site::Directive,
            [hash, name, ..] if hash.kind == TokenKind::Directive => Some(name),
            _ => None,
        };
        let mut parameters = Vec::new();
        match directive.map(|name| (name.symbol, &text[name.span.end as usize..offset])) {
            None => {}
            Some((Symbol::INCLUDE, rest)) => {
                let written = rest.trim_start().strip_prefix(['"', '<']).filter(|rest| !rest.contains(['"', '>']));
                return written.map_or(Site::Nothing, |written| Site::Include { written: written.into() });
            }
            Some((Symbol::IF | Symbol::ELIF | Symbol::IFDEF | Symbol::IFNDEF | Symbol::UNDEF, _)) => {
                return Site::Condition;
            }
            Some((Symbol::DEFINE, rest)) if line.len() > 2 => {
                parameters.extend(macro_parameters(rest.trim_start()).into_iter().flatten().map(String::from));
            }
            Some(_) => return Site::Nothing,
        }
        if let Some(string) = text[cursor.span.start as usize..offset].strip_prefix('"') {
            return in_string(string, before, directive.is_some(), names);
        }
        if cursor.kind != TokenKind::Word || typed.starts_with(|c: char| c.is_ascii_digit()) {
            return Site::Nothing;
        }
        if opens_attribute(before) {
            return Site::Attribute;
        }
        let previous = before.last().map(|token| token.kind);
        Site::Code {
            is_selected: matches!(previous, Some(TokenKind::Dot | TokenKind::ColonColon)),
            is_after_word: !line.is_empty(),
            macro_parameters: parameters,
        }
    }
}

/// A macro's string may be a root signature, and is taken for one for as long as it parses as one.
fn in_string(start: &str, before: &[Token], is_in_macro: bool, names: &Interner) -> Site {
    let literals = before.iter().rev().take_while(|token| token.kind == TokenKind::String).count();
    let (before, literals) = before.split_at(before.len() - literals);
    let text = || literals.iter().map(|literal| literal.spelling(names).trim_matches('"')).chain([start]).collect();
    let spellings: Vec<&str> =
        before[before.len().saturating_sub(4)..].iter().map(|token| token.spelling(names)).collect();
    match spellings[..] {
        [.., "[", name, "("] => match AttributeKind::from_name(name) {
            Some(AttributeKind::RootSignature) => Site::RootSignature(text()),
            kind => kind.map_or(Site::Nothing, Site::AttributeString),
        },
        ["GlobalRootSignature" | "LocalRootSignature", _, "=", "{"] => Site::RootSignature(text()),
        _ if is_in_macro => Site::RootSignature(text()),
        _ => Site::Nothing,
    }
}

/// Whether the last token is a `[` that follows no operand, but for other attributes.
fn opens_attribute(mut tokens: &[Token]) -> bool {
    use TokenKind::*;
    loop {
        let Some((open, before)) = tokens.split_last().filter(|(open, _)| open.kind == LBracket) else { return false };
        let Some(previous) = before.last().filter(|_| !open.flags.contains(TokenFlags::LINE_START)) else {
            return true;
        };
        if previous.kind != RBracket {
            return matches!(previous.kind, Semicolon | LBrace | RBrace | LParen | Comma | LBracket)
                || matches!(previous.symbol, Symbol::ELSE | Symbol::STRUCT);
        }
        let mut depth = 0;
        let start = before.iter().rposition(|token| {
            depth += i32::from(token.kind == RBracket) - i32::from(token.kind == LBracket);
            depth == 0
        });
        tokens = start.map_or(&[], |start| &before[..=start]);
    }
}
