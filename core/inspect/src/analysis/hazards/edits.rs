//! Reads and edits the text around a span. Each function gives up on text that is not as plain as it expects.

use std::ops::Range;

use diagnostics::{SourceFile, Span};
use driver::Report;

use crate::json::TextEdit;

/// A span with its file, where the span is written out and not made by a macro.
pub struct Excerpt<'a> {
    report: &'a Report,
    file: &'a SourceFile,
    /// In bytes of the file, as is every position here.
    pub range: Range<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn of(report: &'a Report, span: Span) -> Option<Excerpt<'a>> {
        let file = report.sources.file(report.sources.line(span)?.0);
        let range = span.start.checked_sub(file.base)? as usize..span.end.checked_sub(file.base)? as usize;
        file.text.get(range.clone()).filter(|_| report.sources.written(span) == span)?;
        Some(Excerpt { report, file, range })
    }

    pub fn file_text(&self) -> &'a str {
        &self.file.text
    }

    pub fn text(&self) -> &'a str {
        &self.file.text[self.range.clone()]
    }

    pub fn replace(&self, range: Range<usize>, text: impl Into<String>) -> Option<TextEdit> {
        Some(TextEdit { place: self.report.place(self.file.span(range.start, range.end))?, text: text.into() })
    }

    pub fn insert(&self, at: usize, text: impl Into<String>) -> Option<TextEdit> {
        self.replace(at..at, text)
    }

    /// The end of the only place in the span where `name` stands as a whole word, directly before `opening`.
    pub fn find_before(&self, name: &str, opening: char) -> Option<usize> {
        let text = self.text();
        let is_word = |&(at, _): &(usize, &str)| {
            !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
                && text[at + name.len()..].starts_with(opening)
        };
        let mut found = text.match_indices(name).filter(is_word);
        found.next().filter(|_| found.next().is_none()).map(|(at, _)| self.range.start + at + name.len())
    }

    /// What is inside the brackets that open at `start`, and how many arguments that is.
    pub fn bracketed(&self, start: usize) -> Option<(Range<usize>, usize)> {
        let text = self.file.text.get(start..self.range.end).filter(|text| text.starts_with(['(', '[']))?;
        let mut depth = 0;
        let mut arguments = 1;
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth == 1 => return Some((start + 1..start + at, arguments)),
                b')' | b']' | b'}' => depth -= 1,
                b',' if depth == 1 => arguments += 1,
                b'/' if matches!(text.as_bytes().get(at + 1), Some(b'/' | b'*')) => return None,
                _ => {}
            }
        }
        None
    }

    /// Where the line starts on which the statement around the span begins, if a statement can be put before it.
    pub fn statement_line(&self) -> Option<usize> {
        /// A statement that is longer than this is left alone.
        const MOST_LINES: usize = 12;
        let text = self.file_text();
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let code_of = |line: &'a str| line.split("//").next().unwrap_or_default().trim();
        let mut start = line_start(self.range.start);
        (!text[start..self.range.start].contains([';', '{', '}'])).then_some(())?;
        let mut above = start;
        for _ in 0..MOST_LINES {
            let end = above.checked_sub(1)?;
            above = line_start(end);
            match code_of(&text[above..end]) {
                "" => {}
                code if code.starts_with('#') || code.contains("*/") => return None,
                code if code.ends_with([';', '{', '}']) => {
                    let word = text[start..].trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
                    let is_open = code.matches('(').count() > code.matches(')').count() || code.ends_with("= {");
                    return (!is_open && !["else", "case", "default"].contains(&word)).then_some(start);
                }
                _ => start = above,
            }
        }
        None
    }
}
