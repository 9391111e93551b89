//! Finds a test's `RUN` lines, and applies lit's substitutions to them.

use diagnostics::limits::SOURCE_BYTES;

/// What `%t` stands for. No file is written there.
const TEMPORARY: &str = "Output/test.tmp";

pub struct Command {
    pub line: u32,
    pub text: String,
    /// An error names what is not supported.
    pub expanded: Result<String, String>,
}

#[derive(Default)]
pub struct Script {
    pub commands: Vec<Command>,
    pub is_expected_to_fail: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Run,
    Define,
    ExpectedFailure,
    End,
}

/// The first keyword of a line, and the text after it.
fn keyword_of(line: &str) -> Option<(Keyword, &str)> {
    use Keyword::*;
    let keywords = [("RUN:", Run), ("DEFINE:", Define), ("XFAIL:", ExpectedFailure), ("END.", End)];
    let found = keywords.into_iter().filter_map(|(word, keyword)| Some((line.find(word)? + word.len(), keyword)));
    let (end, keyword) = found.min_by_key(|&(end, _)| end)?;
    Some((keyword, line[end..].trim()))
}

impl Script {
    pub fn of(name: &str, text: &str) -> Script {
        let mut script = Script::default();
        let mut definitions: Vec<(String, String)> = Vec::new();
        let text = text.replace("\r\n", "\n");
        let mut lines =
            text.split(['\n', '\r']).zip(1..).filter_map(|(line, number)| Some((keyword_of(line)?, number)));
        while let Some(((keyword, first), line)) = lines.next() {
            let mut text = first.to_owned();
            while text.ends_with('\\')
                && let Some(((_, more), _)) = lines.next()
            {
                text = format!("{} {more}", text.trim_end_matches('\\').trim_end());
            }
            match keyword {
                Keyword::Run => {
                    script.commands.push(Command { line, expanded: expand(&text, name, &definitions), text })
                }
                Keyword::Define => {
                    let Some((key, value)) = text.split_once('=') else { continue };
                    match definitions.iter_mut().find(|(defined, _)| defined == key.trim()) {
                        Some((_, old)) => *old = value.trim().into(),
                        None => definitions.push((key.trim().into(), value.trim().into())),
                    }
                }
                Keyword::ExpectedFailure => script.is_expected_to_fail |= text.split(',').any(|it| it.trim() == "*"),
                Keyword::End if text.is_empty() => break,
                Keyword::End => {}
            }
        }
        script
    }
}

/// Later definitions may use earlier ones.
fn expand(command: &str, name: &str, definitions: &[(String, String)]) -> Result<String, String> {
    let mut command = command.to_owned();
    for (key, value) in definitions.iter().rev().filter(|(key, _)| key.starts_with("%{")) {
        if command.len() + command.matches(key).count() * value.len() > SOURCE_BYTES {
            return Err(format!("this command is past the limit of {SOURCE_BYTES} bytes"));
        }
        command = command.replace(key, value);
    }
    let folder = name.rsplit_once(['/', '\\']).map_or(".", |(folder, _)| folder);
    let mut expanded = String::new();
    let mut rest = &*command;
    while let Some((before, after)) = rest.split_once('%') {
        expanded.push_str(before);
        rest = after.strip_prefix('/').filter(|rest| rest.starts_with(['s', 'S', 'p', 't'])).unwrap_or(after);
        if rest.starts_with('{') || rest.starts_with("if ") {
            return Err(format!("the substitution '%{}' is not supported", rest.split(' ').next().unwrap_or_default()));
        }
        let value = match rest.chars().next() {
            Some('s') => protect(name),
            Some('S' | 'p') => protect(folder),
            Some('t') => TEMPORARY.into(),
            Some('%') => "%".into(),
            _ => {
                expanded.push('%');
                continue;
            }
        };
        expanded.push_str(&value);
        rest = &rest[1..];
    }
    Ok(expanded + rest)
}

/// Marks each character of a path as literal, so that its spaces and quotes mean nothing to the shell.
fn protect(path: &str) -> String {
    path.chars().flat_map(|c| [super::shell::LITERAL, c]).collect()
}
