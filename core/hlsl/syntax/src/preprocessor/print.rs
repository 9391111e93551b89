//! Preprocessed tokens as text.

use std::fmt::Write;

use diagnostics::{FileId, SourceMap, Span};

use super::Preprocessed;
use crate::{Token, TokenFlags, TokenKind};

pub struct PreprocessedText {
    pub text: String,
    /// The source of each line of the text, as written. A blank line or a `#line` has [`Span::NONE`].
    pub lines: Vec<Span>,
}

/// Up to this many blank lines are printed in place of a `#line`.
const LONGEST_GAP: u32 = 8;

impl Preprocessed {
    /// With `line_markers`, `#line` directives and blank lines keep each token on its line, as `-P` needs. Without,
    /// each gap becomes one blank line.
    pub fn print(&self, sources: &SourceMap, line_markers: bool) -> PreprocessedText {
        let out = PreprocessedText { text: String::new(), lines: Vec::new() };
        let mut printer = Printer { sources, line_markers, out, place: None };
        let mut pragmas = self.pragmas.iter().peekable();
        let mut previous: Option<Token> = None;
        for (position, &token) in self.tokens.iter().enumerate() {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.position == position) {
                printer.start_line(sources.written(pragma.span));
                printer.out.text.extend(["#pragma ", &pragma.text.replace(['\r', '\n'], " ").replace("\\ ", " ")]);
                previous = None;
            }
            if token.kind == TokenKind::End {
                break;
            }
            let span = sources.written(token.span);
            match (previous, printer.out.lines.last_mut()) {
                (Some(previous), Some(line)) if !token.flags.contains(TokenFlags::LINE_START) => {
                    line.end = line.end.max(span.end);
                    if token.has_space_before() || would_join(previous, token) {
                        printer.out.text.push(' ');
                    }
                }
                _ => printer.start_line(span),
            }
            printer.out.text.push_str(token.spelling(&self.interner));
            previous = Some(token);
        }
        if !printer.out.lines.is_empty() {
            printer.out.text.push('\n');
        }
        printer.out
    }
}

/// Whether two tokens that a macro brought together could be read as one.
fn would_join(left: Token, right: Token) -> bool {
    use TokenKind::*;
    let is_separator =
        |kind| matches!(kind, LParen | RParen | LBracket | RBracket | LBrace | RBrace | Comma | Semicolon);
    match (left.kind, right.kind) {
        _ if left.span.end == right.span.start => false,
        (Word | Number, Word | Number) | (Number, Dot | Plus | Minus) | (Dot, Number) => true,
        (Word | Number | Char | String, _) | (_, Word | Number | Char | String) => false,
        (left, right) => !is_separator(left) && !is_separator(right),
    }
}

struct Printer<'a> {
    sources: &'a SourceMap,
    line_markers: bool,
    out: PreprocessedText,
    /// The file and line that the current line comes from.
    place: Option<(FileId, u32)>,
}

impl Printer<'_> {
    fn start_line(&mut self, span: Span) {
        let place = self.sources.line(span);
        let presumed = |place: Option<(FileId, u32)>| place.map(|(file, line)| self.sources.file(file).presumed(line));
        let gap = match (presumed(self.place), presumed(place)) {
            (Some((old_name, old)), Some((name, line))) if old_name == name && line > old => line - old - 1,
            _ => u32::MAX,
        };
        if !self.line_markers {
            if gap > 0 && self.place.is_some() {
                self.out.push_line(Span::NONE);
            }
        } else if gap <= LONGEST_GAP {
            (0..gap).for_each(|_| self.out.push_line(Span::NONE));
        } else if let Some((name, line)) = presumed(place) {
            self.out.push_line(Span::NONE);
            let _ = write!(self.out.text, "#line {line} \"{}\"", name.replace('\\', "\\\\"));
        }
        self.out.push_line(span);
        if let Some((file, line)) = place.filter(|_| place != self.place) {
            self.out.text.extend(self.sources.file(file).line(line).chars().take_while(|&c| c == ' ' || c == '\t'));
        }
        self.place = place;
    }
}

impl PreprocessedText {
    fn push_line(&mut self, source: Span) {
        if !self.lines.is_empty() {
            self.text.push('\n');
        }
        self.lines.push(source);
    }
}
