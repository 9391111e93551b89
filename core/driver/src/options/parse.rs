//! Reads a command line as dxc does.

use std::sync::LazyLock;

use super::flags::{FLAGS, Flag};
use super::inert::{INERT_FLAGS, Response};
use crate::{Options, UsageError};

/// An argument that starts with a flag's name.
struct Match<'a> {
    flag: Result<&'static Flag, Response>,
    /// How many values the flag takes.
    values: usize,
    /// What follows the name.
    joined: &'a str,
}

impl Options {
    /// Reads dxc's flags, with `-` or `/`, and with values joined or apart.
    pub fn parse<S: AsRef<str>>(args: &[S]) -> Result<Options, UsageError> {
        let mut options = Options::parse_all(&mut args.iter().map(AsRef::as_ref))?;
        options.arguments =
            args.iter().map(|arg| arg.as_ref().into()).filter(|arg| !options.inputs.contains(arg)).collect();
        Ok(options)
    }

    fn parse_all(args: &mut dyn Iterator<Item = &str>) -> Result<Options, UsageError> {
        let mut options = Options::default();
        let mut unknown = None;
        // The position among the inputs of one that follows `-Po`.
        let mut after_po = None;
        let mut previous = "";
        while let Some(arg) = args.next() {
            let text = arg.strip_prefix("--").or(arg.strip_prefix(['-', '/'])).unwrap_or_default();
            match find_flag(text) {
                found if text.is_empty() || arg.starts_with('/') && is_path(text, found.as_ref()) => {
                    after_po = after_po.or((previous == "Po").then_some(options.inputs.len()));
                    options.inputs.push(arg.into());
                }
                Some(found) => options.apply(arg, found, args)?,
                None => unknown = unknown.or(Some(arg)),
            }
            previous = text;
        }
        let ignores_unknown = options.warning_levels.contains(&(super::UNUSED_FLAG.into(), None));
        if let Some(arg) = unknown.filter(|_| !ignores_unknown) {
            return Err(UsageError::new(format!("unknown flag '{arg}'")));
        }
        if let Some(position) = after_po.filter(|_| options.inputs.len() == 2 && options.preprocessed_file.is_none()) {
            options.preprocessed_file = Some(options.inputs.remove(position));
        }
        options.complete()?;
        Ok(options)
    }

    fn apply(&mut self, arg: &str, found: Match, rest: &mut dyn Iterator<Item = &str>) -> Result<(), UsageError> {
        // Build tools often pass a flag and its values as one argument, with spaces between them.
        let mut value = found.joined.strip_prefix('=').unwrap_or(found.joined).trim_start();
        let given = if found.joined.is_empty() { 0 } else { value.split_whitespace().count().max(1) };
        for _ in given..found.values {
            value = rest.next().ok_or_else(|| match found.flag {
                Ok(flag) => UsageError::new(format!("'{arg}' needs a value: {}", flag.value)),
                Err(_) => UsageError::new(format!("'{arg}' lacks a value")),
            })?;
        }
        match found.flag {
            Ok(flag) => (flag.apply)(self, value)?,
            Err(Response::Accept) => {}
            Err(Response::Warn(why)) => self.unused_flags.push(format!("'{arg}' has no effect: {why}")),
            Err(Response::Refuse) => {
                return Err(UsageError::unsupported(format!("dxc's flag '{arg}' is not supported")));
            }
        }
        Ok(())
    }
}

/// Flags as a PDB lists them: each name with its value. A further value has no name.
pub(crate) fn flag_pairs(arguments: &[String]) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    let mut rest = arguments.iter().map(String::as_str);
    while let Some(argument) = rest.next() {
        let text = argument.trim_start_matches(['-', '/']);
        pairs.push(match find_flag(text).filter(|_| text != argument) {
            Some(Match { values: 1.., joined: "", .. }) => (text, rest.next().unwrap_or_default()),
            Some(Match { joined, .. }) => (&text[..text.len() - joined.len()], joined),
            None => ("", argument),
        });
    }
    pairs
}

/// Splits a line of flags at white space. Quotes keep a value whole, and are dropped.
pub fn split_flags(line: &str) -> Vec<String> {
    let mut args = Vec::new();
    let mut current = None::<String>;
    let mut quote = None;
    for c in line.chars() {
        match (c, quote) {
            ('"' | '\'', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            (_, None) if c.is_whitespace() => args.extend(current.take()),
            _ => current.get_or_insert_default().push(c),
        }
    }
    args.extend(current);
    args
}

/// Each name of [`INERT_FLAGS`], with its number of values. A batch looks up thousands of flags.
static INERT_NAMES: LazyLock<Vec<(&str, usize, Response)>> = LazyLock::new(|| {
    let names = INERT_FLAGS.iter().flat_map(|&(names, response)| names.split(' ').map(move |name| (name, response)));
    names.map(|(name, response)| (name.trim_end_matches('='), name.matches('=').count(), response)).collect()
});

/// The flag with the longest name that fits, where `-` and `_` are the same. Of equals, the first wins.
fn find_flag(text: &str) -> Option<Match<'_>> {
    let mut best: Option<Match<'_>> = None;
    let mut consider = |name: &str, values: usize, flag| {
        if let Some((start, joined)) = text.split_at_checked(name.len())
            && start
                .bytes()
                .zip(name.bytes())
                .all(|pair| pair.0 == pair.1 || matches!(pair, (b'-' | b'_', b'-' | b'_')))
            && (values > 0 || joined.is_empty())
            && best.as_ref().is_none_or(|best| joined.len() < best.joined.len())
        {
            best = Some(Match { flag, values, joined });
        }
    };
    FLAGS.iter().for_each(|flag| consider(flag.name, usize::from(!flag.value.is_empty()), Ok(flag)));
    INERT_NAMES.iter().for_each(|&(name, values, response)| consider(name, values, Err(response)));
    best
}

/// Whether what follows a `/` is a path from the root, such as `/Engine/blur.usf`, and not a flag.
fn is_path(text: &str, found: Option<&Match<'_>>) -> bool {
    match found {
        None => text.contains(['.', '/']),
        // The value of `/I` or `/Fo` is a path too, so only a source file's ending tells them apart.
        Some(_) if text.starts_with(['I', 'F']) || text.starts_with("MF") => {
            [".hlsl", ".hlsli", ".fx", ".ll"].iter().any(|ending| text.ends_with(ending))
        }
        Some(found) => found.joined.split('=').next().is_some_and(|name| name.contains(['.', '/'])),
    }
}
