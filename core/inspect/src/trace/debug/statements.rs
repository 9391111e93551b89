//! Finds the statements in a container's source, whose debug information has only a line and a column for each
//! instruction. The text need not compile, so this goes by punctuation alone.

use std::ops::Range;

/// The byte ranges of the statements, in order. That of an `if`, a `while` or a `switch` ends with its condition, and a
/// `for` has its first clause and its last.
pub fn statements(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start: Option<(usize, &str)> = None;
    // Parentheses, brackets and the braces of an initialiser.
    let mut depth = 0u32;
    let mut blocks = 0u32;
    let mut clause = 0;
    let mut previous = "";
    for (at, token) in tokens(text) {
        let end = at + token.len();
        let (first, keyword) = *start.get_or_insert((at, token));
        let mut finish = |range: Option<Range<usize>>| found.extend(range.filter(|_| blocks > 0));
        match token {
            "(" | "[" => depth += 1,
            "{" if depth > 0 || previous == "=" => depth += 1,
            ";" if keyword == "for" => {
                finish((clause == 0).then_some(first..end));
                clause += 1;
                start = Some((end, keyword));
            }
            ")" | "]" | "}" if depth > 0 => {
                depth -= 1;
                // An attribute is not a part of its statement.
                if depth == 0 && matches!(keyword, "if" | "while" | "switch" | "for" | "[") {
                    let skipped = text[first..end].len() - text[first..end].trim_start().len();
                    let last = if keyword == "for" { at } else { end };
                    finish((keyword != "[" && first + skipped < last).then_some(first + skipped..last));
                    clause = 0;
                    start = None;
                }
            }
            ";" => {
                finish((first < at).then_some(first..end));
                depth = 0;
                start = None;
            }
            ":" if matches!(keyword, "case" | "default") => start = None,
            "{" | "}" => {
                blocks = blocks.saturating_add_signed(if token == "{" { 1 } else { -1 });
                start = None;
            }
            "else" | "do" => start = None,
            _ => {}
        }
        previous = token;
    }
    found
}

/// The offset of the first statement that starts in a line, and whether another can be put before it. None can where it
/// is the body of an `if` or a loop, with no braces.
pub fn place_before_line(text: &str, line: Range<usize>) -> Option<(usize, bool)> {
    let start = statements(text).into_iter().map(|statement| statement.start).find(|start| line.contains(start))?;
    Some((start, tokens(&text[..start]).last().is_none_or(|(_, previous)| matches!(previous, ";" | "{" | "}" | ":"))))
}

/// How many bytes of attributes a statement starts with.
pub fn attributes_len(statement: &str) -> usize {
    let mut depth = 0;
    let is_past = |&(_, token): &(usize, &str)| {
        let was_inside = depth > 0;
        depth += i32::from(token == "[") - i32::from(token == "]");
        !was_inside && depth == 0
    };
    tokens(statement).find(is_past).map_or(0, |(at, _)| at)
}

/// Words and punctuation with their offsets, without comments, strings and directives.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[at..];
            let first = rest.chars().next()?;
            let through =
                |ending: &str, from: usize| rest[from..].find(ending).map_or(rest.len(), |it| from + it + ending.len());
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let (len, is_token) = match first {
                '/' if rest.starts_with("//") => (through("\n", 0), false),
                '/' if rest.starts_with("/*") => (through("*/", 2), false),
                '"' => (through("\"", 1), false),
                '#' => (directive_len(rest), false),
                ':' if rest.starts_with("::") => (2, true),
                _ if is_word(first) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), true),
                _ => (first.len_utf8(), !first.is_whitespace()),
            };
            at += len;
            if is_token {
                return Some((at - len, &rest[..len]));
            }
        }
    })
}

fn directive_len(text: &str) -> usize {
    let mut len = 0;
    for line in text.split_inclusive('\n') {
        len += line.len();
        if !line.trim_end().ends_with('\\') {
            break;
        }
    }
    len
}

#[cfg(test)]
mod tests {
    #[test]
    fn statements_end_at_semicolons_and_conditions() {
        let text = "#define A \\\n a;\nstatic int s = 1; void f() { // x;\n int a[2] = { 1, 2 }; [loop] for (i = 0; i < 2; i++) g(\";\");
            if (h(a)) b = 1; else { c = d ? 1 : 2; } do e(); while (k); switch (m) { case N::o: break; } }";
        let found: Vec<&str> = super::statements(text).into_iter().map(|range| &text[range]).collect();
        let expected = "int a[2] = { 1, 2 };|for (i = 0;|i++|g(\";\");|if (h(a))|b = 1;|c = d ? 1 : 2;|e();|while (k)|switch (m)|break;";
        assert_eq!(found.join("|"), expected);
    }
}
