//! The comment that documents a declaration: the one just above it, or else the one after it on its line.

use super::{Analysis, DeclarationId, Kind};
use crate::text::Text;

/// Of a longer comment, only the end is shown.
const MOST_LINES: usize = 60;

impl Analysis {
    /// Empty if this very declaration has none.
    pub fn comment(&self, id: DeclarationId) -> String {
        let declaration = &self.declarations[id];
        let Some(range) = self.written(declaration.span) else { return String::new() };
        let text = self.files[range.file].text();
        let first_line = text.line_of(range.start);
        let before = &text.text[text.line(first_line).start..range.start];
        let starts_line = declaration.kind == Kind::Macro || before.trim_start().is_empty();
        let mut lines = if starts_line { above(text, first_line) } else { Vec::new() };
        if lines.is_empty() {
            let rest = &text.text[range.start..text.line(first_line).end.max(range.start)];
            lines.extend(trailing(rest, declaration.kind));
        }
        let lines: Vec<&str> = lines.into_iter().map(without_marks).collect();
        lines.join("\n").trim().into()
    }
}

fn above(text: &Text, line: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut in_block = false;
    for line in (0..line).rev().take(MOST_LINES).map(|line| text.text[text.line(line)].trim()) {
        in_block |= lines.is_empty() && line.ends_with("*/") && !line.starts_with("//");
        if in_block && line.contains("/*") {
            // After code, it is the comment of that code.
            return if line.starts_with("/*") {
                [line].into_iter().chain(lines.into_iter().rev()).collect()
            } else {
                Vec::new()
            };
        }
        if !in_block && !line.starts_with("//") {
            break;
        }
        lines.push(line);
    }
    lines.reverse();
    lines
}

/// `rest` is the line from the declaration on. Where more is declared after it, the comment is not its own.
fn trailing(rest: &str, kind: Kind) -> Option<&str> {
    let rest = &rest[..rest.floor_char_boundary(1024)];
    let (code, comment) = rest.split_at([rest.find("//"), rest.find("/*")].into_iter().flatten().min()?);
    let ends: &[char] = if matches!(kind, Kind::Parameter | Kind::Enumerator) { &[',', '{', ';'] } else { &[';'] };
    let is_last = code.split_once(ends).is_none_or(|(_, after)| after.trim().is_empty());
    (is_last && code.matches('"').count() % 2 == 0).then_some(comment)
}

/// Also without the rules that people draw with `-`, `=` and `*`.
fn without_marks(line: &str) -> &str {
    let line = line.trim().trim_end_matches("*/").trim_start_matches(['/', '*']).trim_start_matches(['!', '<']).trim();
    if line.chars().all(|c| matches!(c, '-' | '=' | '*' | '/')) { "" } else { line }
}
