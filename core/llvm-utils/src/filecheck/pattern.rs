//! The text after a directive: fixed strings, `{{regular expressions}}` and `[[variables]]`.

use std::ops::Range;

use super::numeric::{Format, Numeric, variable_name};
use super::regex::Regex;
use super::{Flags, Variables};

#[derive(Clone)]
enum Piece {
    Literal(String),
    Regex(String),
    Definition { name: String, regex: String },
    Use(String),
    Numeric(Numeric),
}

#[derive(Clone, Default)]
pub struct Pattern {
    pieces: Vec<Piece>,
}

/// A variable that a group of the regular expression defines. A numeric one has a format.
type Capture<'a> = (&'a str, usize, Option<Format>);

impl Pattern {
    pub fn literal(text: &str) -> Pattern {
        Pattern { pieces: vec![Piece::Literal(text.into())] }
    }

    pub fn regex(text: &str) -> Pattern {
        Pattern { pieces: vec![Piece::Regex(text.into())] }
    }

    /// `line` is the value of `@LINE`.
    pub fn parse(mut text: &str, line: u32) -> Result<Pattern, String> {
        let mut pattern = Pattern::default();
        while !text.is_empty() {
            let piece;
            if let Some(rest) = text.strip_prefix("{{") {
                let (regex, after) = rest.split_once("}}").ok_or("found start of regex string with no end '}}'")?;
                (piece, text) = (Piece::Regex(checked(regex)?), after);
            } else if let Some(rest) = text.strip_prefix("[[").filter(|rest| !rest.starts_with('[')) {
                let end = substitution_end(rest).ok_or("Invalid substitution block, no ]] found")?;
                (piece, text) = (Pattern::substitution(&rest[..end], line)?, &rest[end + 2..]);
            } else {
                let opens = |&at: &usize| matches!(text.as_bytes()[at..], [b'{', b'{', ..] | [b'[', b'[', ..]);
                let (literal, after) = text.split_at((1..text.len()).find(opens).unwrap_or(text.len()));
                (piece, text) = (Piece::Literal(literal.into()), after);
            }
            pattern.pieces.push(piece);
        }
        Ok(pattern)
    }

    /// A numeric variable that is used on the line that defines it has its earlier value, as in FileCheck.
    fn substitution(text: &str, line: u32) -> Result<Piece, String> {
        if let Some(expression) = text.strip_prefix('#').or(text.starts_with("@LINE").then_some(text)) {
            return Numeric::parse(expression, line).map(Piece::Numeric);
        }
        let name = variable_name(text);
        match (name, &text[name.len()..]) {
            ("", _) => Err("invalid variable name".into()),
            (_, "") => Ok(Piece::Use(name.into())),
            (_, rest) => {
                let regex = rest.strip_prefix(':').ok_or("invalid name in string variable definition or use")?;
                let regex = if regex.is_empty() { "()".into() } else { checked(regex)? };
                Ok(Piece::Definition { name: name.into(), regex })
            }
        }
    }

    /// Makes it match only whole lines.
    pub fn anchor(&mut self, flags: &Flags) {
        let spaces = if flags.strict_whitespace { "" } else { " *" };
        self.pieces.insert(0, Piece::Regex(format!("^{spaces}")));
        self.pieces.push(Piece::Regex(format!("{spaces}$")));
    }

    pub fn has_variables(&self) -> bool {
        self.pieces.iter().any(|piece| !matches!(piece, Piece::Literal(_) | Piece::Regex(_)))
    }

    /// The first match within `range`. It sets the variables that the pattern defines.
    pub fn find(
        &self,
        input: &str,
        range: Range<usize>,
        variables: &mut Variables,
        flags: &Flags,
    ) -> Result<Option<Range<usize>>, String> {
        let (mut regex, captures) = self.compile(variables)?;
        regex.ignores_case = flags.ignore_case;
        let text = &input.as_bytes()[range.clone()];
        let Some(found) = regex.find(text)? else { return Ok(None) };
        for (name, group, format) in captures {
            let captured = &text[found.group(group)];
            match format {
                None => _ = variables.strings.insert(name.into(), captured.into()),
                Some(format) => {
                    let value = format.read(&String::from_utf8_lossy(captured));
                    let value = value.ok_or("unable to represent numeric value")?;
                    variables.numbers.insert(name.into(), (value, format));
                }
            }
        }
        Ok(Some(range.start + found.range.start..range.start + found.range.end))
    }

    fn compile(&self, variables: &Variables) -> Result<(Regex, Vec<Capture<'_>>), String> {
        let mut regex = Regex::default();
        let mut captures: Vec<Capture> = Vec::new();
        for piece in &self.pieces {
            match piece {
                Piece::Literal(text) => regex.push_literal(text.as_bytes()),
                Piece::Regex(text) => _ = regex.push_group(text)?,
                Piece::Definition { name, regex: text } => captures.push((name, regex.push_group(text)?, None)),
                Piece::Use(name) => {
                    match captures.iter().rfind(|(defined, _, format)| defined == name && format.is_none()) {
                        Some(&(_, group, _)) => regex.push_back_reference(group),
                        None => regex
                            .push_literal(variables.strings.get(name).ok_or(format!("undefined variable: {name}"))?),
                    }
                }
                Piece::Numeric(numeric) => {
                    let format = numeric.format(variables)?;
                    let text = numeric.value(variables)?.map_or(Ok(format.wildcard()), |value| format.write(value))?;
                    let group = regex.push_group(&text)?;
                    captures.extend(numeric.defines.as_deref().map(|name| (name, group, Some(format))));
                }
            }
        }
        Ok((regex, captures))
    }

    /// The pattern's variables with their values, for a message.
    pub fn describe_uses(&self, variables: &Variables) -> String {
        let describe = |piece: &Piece| match piece {
            Piece::Use(name) => Some(format!(
                ", with \"{name}\" equal to \"{}\"",
                String::from_utf8_lossy(variables.strings.get(name)?)
            )),
            _ => None,
        };
        self.pieces.iter().filter_map(describe).collect()
    }
}

fn checked(regex: &str) -> Result<String, String> {
    Regex::default().push_group(regex).map(|_| regex.into()).map_err(|problem| format!("invalid regex: {problem}"))
}

/// The offset of the `]]` that closes a substitution, past any brackets of a regular expression inside it.
fn substitution_end(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    let mut at = 0;
    loop {
        match text.as_bytes().get(at..)? {
            [] => return None,
            [b']', b']', ..] if depth == 0 => return Some(at),
            [b'\\', ..] => at += 1,
            [b'[', ..] => depth += 1,
            [b']', ..] => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
}
