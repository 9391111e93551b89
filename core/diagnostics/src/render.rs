//! Diagnostics as text, in the form that Clang made familiar to editors and people.

use std::fmt::Write;

use crate::{Diagnostic, Note, Severity, SourceMap, Span};

/// Longer lines are shown as a window around the caret.
const EXCERPT_WIDTH: usize = 200;
const MACRO_NOTES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Only the `file:line:column: severity: message` lines.
    Brief,
    /// With source lines and carets.
    Plain,
    /// With terminal colours too.
    Colour,
}

pub fn render(diagnostic: &Diagnostic, sources: &SourceMap, style: Style) -> String {
    let mut out = String::new();
    let label = match diagnostic.severity {
        Severity::Error => ("error", 31),
        Severity::Warning => ("warning", 35),
    };
    render_message(&mut out, sources, style, label, diagnostic.span, &diagnostic.message);
    for note in &sources.notes(diagnostic) {
        render_message(&mut out, sources, style, ("note", 36), note.span, &note.message);
    }
    out
}

impl SourceMap {
    /// A diagnostic's notes, after one for each macro that its span was expanded from.
    pub fn notes(&self, diagnostic: &Diagnostic) -> Vec<Note> {
        let mut notes = Vec::new();
        let mut span = diagnostic.span;
        while let Some(expansion) = self.expansion_at(span.start).filter(|_| notes.len() < MACRO_NOTES) {
            let message = format!("expanded from macro '{}'", self.text(expansion.name));
            notes.push(Note { message, span: self.spelled(span) });
            span = expansion.site;
        }
        notes.reverse();
        notes.extend(diagnostic.notes.iter().cloned());
        notes
    }
}

fn render_message(out: &mut String, sources: &SourceMap, style: Style, label: (&str, u8), span: Span, message: &str) {
    let paint = |text: &str, colour: u8| match style {
        Style::Colour => format!("\x1b[1;{colour}m{text}\x1b[0m"),
        _ => text.to_owned(),
    };
    let place = sources.locate(span);
    if let Some((start, _)) = place {
        let (name, line) = sources.file(start.file).presumed(start.line);
        let _ = write!(out, "{name}:{line}:{}: ", start.column);
    } else if let Some(file) = sources.files().first() {
        let _ = write!(out, "{}: ", file.name);
    }
    let _ = writeln!(out, "{}: {message}", paint(label.0, label.1));

    let Some((start, end)) = place.filter(|_| style != Style::Brief) else { return };
    let (before, after) = sources.file(start.file).split_line(sources.written(span).start);
    let caret = if start.column as usize <= EXCERPT_WIDTH { start.column as usize - 1 } else { EXCERPT_WIDTH / 2 };
    let before = &before[before.char_indices().rev().take(caret).last().map_or(0, |(at, _)| at)..];
    let printable = |c: char| if c.is_control() && c != '\t' { '\u{fffd}' } else { c };
    let excerpt: String = before.chars().chain(after.chars()).take(EXCERPT_WIDTH).map(printable).collect();
    let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    let rest = excerpt.chars().count().saturating_sub(caret);
    let width = if end.line == start.line { rest.min((end.column - start.column) as usize) } else { rest };
    let _ = writeln!(out, "{excerpt}\n{indent}{}", paint(&format!("^{}", "~".repeat(width.saturating_sub(1))), 32));
}
