//! The syntax of a `RUN` line: pipelines, `&&`, `||`, `;`, redirections and quotes.

/// Makes the next character an ordinary one, inside quotes too. No command holds it otherwise.
pub const LITERAL: char = '\0';

#[derive(Clone, Debug, PartialEq)]
pub enum Redirection {
    Input(String),
    /// `stream` is 1 or 2.
    Output {
        stream: usize,
        path: String,
        appends: bool,
    },
    /// `2>&1` or `1>&2`
    Duplicate {
        stream: usize,
        of: usize,
    },
}

#[derive(Default)]
pub struct Command {
    pub words: Vec<String>,
    pub redirections: Vec<Redirection>,
}

/// When a pipeline runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Condition {
    Always,
    AfterSuccess,
    AfterFailure,
}

pub struct Pipeline {
    pub condition: Condition,
    pub commands: Vec<Command>,
}

/// Longer ones first.
const OPERATORS: [&str; 14] = ["2>&1", "1>&2", ">&2", "2>>", "&&", "||", "&>", ">&", ">>", "2>", "|", ";", "<", ">"];

pub fn parse(line: &str) -> Result<Vec<Pipeline>, String> {
    let mut pipelines = Vec::new();
    let mut pipeline = Pipeline { condition: Condition::Always, commands: Vec::new() };
    let mut command = Command::default();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let operator = OPERATORS.into_iter().find(|operator| rest.starts_with(operator)).unwrap_or_default();
        rest = &rest[operator.len()..];
        match operator {
            "" => command.words.push(word(&mut rest)?),
            "|" => pipeline.commands.push(std::mem::take(&mut command)),
            "&&" | "||" | ";" => {
                let condition = match operator {
                    "&&" => Condition::AfterSuccess,
                    "||" => Condition::AfterFailure,
                    _ => Condition::Always,
                };
                pipeline.commands.push(std::mem::take(&mut command));
                pipelines.push(std::mem::replace(&mut pipeline, Pipeline { condition, commands: Vec::new() }));
            }
            "2>&1" => command.redirections.push(Redirection::Duplicate { stream: 2, of: 1 }),
            "1>&2" | ">&2" => command.redirections.push(Redirection::Duplicate { stream: 1, of: 2 }),
            "<" => command.redirections.push(Redirection::Input(word(&mut rest)?)),
            _ => {
                let stream = if operator.starts_with('2') { 2 } else { 1 };
                let appends = operator.ends_with(">>");
                command.redirections.push(Redirection::Output { stream, path: word(&mut rest)?, appends });
                command
                    .redirections
                    .extend(operator.contains('&').then_some(Redirection::Duplicate { stream: 2, of: 1 }));
            }
        }
        rest = rest.trim_start();
    }
    pipeline.commands.push(command);
    pipelines.push(pipeline);
    Ok(pipelines)
}

/// Takes one word from the start of `rest`, without its quotes.
fn word(rest: &mut &str) -> Result<String, String> {
    let text = rest.trim_start();
    let mut chars = text.chars();
    let mut word = String::new();
    let mut quote = None;
    loop {
        *rest = chars.as_str();
        match (chars.next(), quote) {
            (None, Some(quote)) => return Err(format!("a {quote} in this command has no partner")),
            (None | Some(' ' | '\t' | '|' | '&' | ';' | '<' | '>'), None) => break,
            (Some(LITERAL), _) | (Some('\\'), None) => word.extend(chars.next()),
            (Some('\\'), Some('"')) if chars.as_str().starts_with(['"', '\\']) => word.extend(chars.next()),
            (Some(c @ ('"' | '\'')), None) => quote = Some(c),
            (c, Some(_)) if c == quote => quote = None,
            (Some(c), _) => word.push(c),
        }
    }
    if rest.len() == text.len() {
        return Err(format!("the shell syntax at '{}' is not supported", text.replace(LITERAL, "")));
    }
    Ok(word)
}
