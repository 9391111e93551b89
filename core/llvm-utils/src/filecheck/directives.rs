//! Finds the directives in a check file.

use super::Flags;
use super::pattern::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `CHECK` matches once, and `CHECK-COUNT-n` so many times.
    Plain(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

#[derive(Clone)]
pub struct Directive {
    pub kind: Kind,
    /// As it is written, such as `CHECK-NEXT`.
    pub name: String,
    pub pattern: Pattern,
    /// 0 for `--implicit-check-not`.
    pub line: u32,
}

/// The directive on one line, before its pattern is read.
pub struct Found<'a> {
    pub prefix: &'a str,
    name: &'a str,
    /// An error if the suffix is a misspelt or impossible one.
    kind: Result<Kind, &'static str>,
    is_literal: bool,
    text: &'a str,
}

/// A fault of the check file, and its line.
pub type SyntaxError = (u32, String);

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// The first directive of a line, unless a comment prefix such as `RUN:` comes before it.
pub fn find<'a>(line: &'a str, flags: &'a Flags) -> Option<Found<'a>> {
    let starts_word = |&(at, c): &(usize, char)| is_word_char(c) && !line[..at].ends_with(is_word_char);
    for (at, _) in line.char_indices().filter(starts_word) {
        let rest = &line[at..];
        let all = flags.prefixes.iter().chain(&flags.comment_prefixes);
        let Some(prefix) = all.filter(|&prefix| rest.starts_with(prefix)).max_by_key(|prefix| prefix.len()) else {
            continue;
        };
        let (suffix, text) = rest[prefix.len()..].split_once(':')?;
        if flags.comment_prefixes.contains(prefix) {
            match suffix {
                "" => return None,
                _ => continue,
            }
        }
        let (bare, is_literal) = suffix.strip_suffix("{LITERAL}").map_or((suffix, false), |bare| (bare, true));
        if let Some(kind) = kind_of(bare) {
            return Some(Found { prefix, name: &rest[..prefix.len() + bare.len()], kind, is_literal, text });
        }
    }
    None
}

fn kind_of(suffix: &str) -> Option<Result<Kind, &'static str>> {
    let Some(word) = suffix.strip_prefix(['-', '_']) else { return suffix.is_empty().then_some(Ok(Kind::Plain(1))) };
    let kind = match word {
        "NEXT" => Ok(Kind::Next),
        "SAME" => Ok(Kind::Same),
        "EMPTY" => Ok(Kind::Empty),
        "NOT" => Ok(Kind::Not),
        "DAG" => Ok(Kind::Dag),
        "LABEL" => Ok(Kind::Label),
        _ if let Some(count) = word.strip_prefix("COUNT-") => count
            .parse()
            .ok()
            .filter(|&count| count > 0)
            .map(Kind::Plain)
            .ok_or("invalid count in -COUNT specification"),
        _ => {
            let other = word.strip_prefix("NOT-").or(word.strip_suffix("-NOT"))?;
            ["DAG", "NEXT", "SAME", "EMPTY"].contains(&other).then_some(Err("unsupported -NOT combo"))?
        }
    };
    Some(if suffix.starts_with('_') { Err("misspelled directive") } else { kind })
}

/// `text` has had its white space made canonical. Its first line has the number `first_line`.
pub fn parse(text: &str, first_line: u32, flags: &Flags) -> Result<Vec<Directive>, SyntaxError> {
    let mut directives: Vec<Directive> = Vec::new();
    let mut unused: Vec<&str> = flags.prefixes.iter().map(|prefix| &**prefix).collect();
    let mut has_match = false;
    for (source, index) in text.split(['\n', '\r']).zip(0..) {
        let Some(found) = find(source, flags) else { continue };
        let line = first_line + index;
        unused.retain(|&prefix| prefix != found.prefix);
        let (kind, pattern) = read(&found, index + 1, has_match, flags).map_err(|message| (line, message))?;
        has_match |= !matches!(kind, Kind::Not | Kind::Dag);
        directives.push(Directive { kind, name: found.name.into(), pattern, line });
    }
    let has_only_implicit_checks = flags.prefixes == ["CHECK"] && !flags.implicit_check_not.is_empty();
    if !unused.is_empty() && !has_only_implicit_checks && (directives.is_empty() || !flags.allow_unused_prefixes) {
        return Err((0, format!("no check strings found with prefix '{}:'", unused.join(":', '"))));
    }
    Ok(directives)
}

/// `has_match` tells whether an earlier directive gives a line to be next to.
fn read(found: &Found, line: u32, has_match: bool, flags: &Flags) -> Result<(Kind, Pattern), String> {
    let &Found { prefix, name, kind, is_literal, mut text } = found;
    let kind = kind.map_err(|problem| format!("{problem} '{name}:'"))?;
    if !(flags.strict_whitespace && flags.match_full_lines) {
        text = text.trim_matches([' ', '\t']);
    }
    let mut pattern = match (kind, text) {
        (Kind::Next | Kind::Same | Kind::Empty, _) if !has_match => {
            return Err(format!("found '{name}' without previous '{prefix}: line"));
        }
        (Kind::Empty, "") => return Ok((kind, Pattern::regex("\n$"))),
        (Kind::Empty, _) => {
            return Err(format!("found non-empty check string for empty check with prefix '{prefix}:'"));
        }
        (_, "") => return Err(format!("found empty check string with prefix '{prefix}:'")),
        _ if is_literal => Pattern::literal(text),
        _ => Pattern::parse(text, line)?,
    };
    if kind == Kind::Label && pattern.has_variables() {
        return Err(format!("found '{name}:' with variable definition or use"));
    }
    if flags.match_full_lines && kind != Kind::Not {
        pattern.anchor(flags);
    }
    Ok((kind, pattern))
}
