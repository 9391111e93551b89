//! Reads a command line as dxc does.

use super::flags::{FLAGS, Flag, LACKING, Lack};
use crate::{Options, UsageError};

/// An argument that a flag's name fits.
struct Match<'a> {
    flag: Result<&'static Flag, Lack>,
    takes_value: bool,
    /// What follows the name.
    joined: &'a str,
}

impl Options {
    /// Reads dxc's flags, with `-` or `/`, and with values joined or apart.
    pub fn parse<S: AsRef<str>>(args: &[S]) -> Result<Options, UsageError> {
        Options::parse_all(&mut args.iter().map(AsRef::as_ref))
    }

    fn parse_all(args: &mut dyn Iterator<Item = &str>) -> Result<Options, UsageError> {
        let mut options = Options::default();
        while let Some(arg) = args.next() {
            let text = arg.strip_prefix("--").or(arg.strip_prefix(['-', '/'])).unwrap_or_default();
            let found = find_flag(text);
            if text.is_empty() || arg.starts_with('/') && is_path(text, found.as_ref()) {
                options.inputs.push(arg.into());
                continue;
            }
            let Match { flag, takes_value, joined } =
                found.ok_or_else(|| UsageError::new(format!("unknown flag '{arg}'")))?;
            let value = if takes_value && joined.is_empty() {
                args.next()
            } else {
                Some(joined.strip_prefix('=').unwrap_or(joined))
            };
            match (flag, value) {
                (Ok(flag), Some(value)) => (flag.apply)(&mut options, value)?,
                (Ok(flag), None) => return Err(UsageError::new(format!("'{arg}' needs a value: {}", flag.value))),
                (Err(Lack::Harmless), _) => {}
                (Err(Lack::Warned(why)), _) => options.unused_flags.push(format!("'{arg}' has no effect: {why}")),
                (Err(Lack::Refused), _) => {
                    return Err(UsageError::unsupported(format!("dxc's flag '{arg}' is not supported")));
                }
            }
        }
        options.complete()?;
        Ok(options)
    }
}

/// Splits a line of flags at white space. Quotes keep a value whole, and are dropped.
pub fn split_flags(line: &str) -> Vec<String> {
    let (mut args, mut current, mut quote) = (Vec::new(), None::<String>, None);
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

/// The flag with the longest name that fits.
fn find_flag(text: &str) -> Option<Match<'_>> {
    let mut best: Option<Match<'_>> = None;
    let mut consider = |name: &str, takes_value: bool, flag| {
        if let Some((start, joined)) = text.split_at_checked(name.len())
            && start
                .bytes()
                .zip(name.bytes())
                .all(|pair| pair.0 == pair.1 || matches!(pair, (b'-' | b'_', b'-' | b'_')))
            && (takes_value || joined.is_empty())
            && best.as_ref().is_none_or(|best| joined.len() < best.joined.len())
        {
            best = Some(Match { flag, takes_value, joined });
        }
    };
    FLAGS.iter().for_each(|flag| consider(flag.name, !flag.value.is_empty(), Ok(flag)));
    for &(names, lack) in LACKING {
        names.split(' ').for_each(|name| consider(name.trim_end_matches('='), name.ends_with('='), Err(lack)));
    }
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
