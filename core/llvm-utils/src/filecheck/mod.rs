//! LLVM's `FileCheck`, which matches the `CHECK` lines of a test against a tool's output. Its messages are FileCheck's.

mod directives;
mod matcher;
mod numeric;
mod pattern;
mod regex;

use rustc_hash::FxHashMap;

use self::directives::{Directive, Kind, SyntaxError};
use self::matcher::Matcher;
use self::numeric::{Format, Numeric};
use self::pattern::Pattern;
use crate::json::{Check, CheckStatus};

#[derive(Clone, Default)]
struct Variables {
    strings: FxHashMap<String, Vec<u8>>,
    numbers: FxHashMap<String, (i128, Format)>,
}

/// FileCheck's command line.
#[derive(Clone, Default)]
pub struct Flags {
    pub check_file: String,
    pub input_file: Option<String>,
    pub prefixes: Vec<String>,
    comment_prefixes: Vec<String>,
    implicit_check_not: Vec<String>,
    variables: Variables,
    allow_dag_overlap: bool,
    allow_empty: bool,
    allow_unused_prefixes: bool,
    enable_var_scope: bool,
    ignore_case: bool,
    match_full_lines: bool,
    strict_whitespace: bool,
}

impl Flags {
    pub fn parse(args: &[String]) -> Result<Flags, String> {
        let mut flags = Flags::default();
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            match arg.strip_prefix("--").or(arg.strip_prefix('-')) {
                Some(flag) => flags.apply(flag, &mut args)?,
                None if flags.check_file.is_empty() => flags.check_file = arg.clone(),
                None => return Err(format!("FileCheck takes one check file, and '{arg}' is a second")),
            }
        }
        if flags.prefixes.is_empty() {
            flags.prefixes.push("CHECK".into());
        }
        if flags.comment_prefixes.is_empty() {
            flags.comment_prefixes = vec!["COM".into(), "RUN".into()];
        }
        Ok(flags)
    }

    fn apply(&mut self, flag: &str, rest: &mut dyn Iterator<Item = &String>) -> Result<(), String> {
        let (name, joined) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let is_on = !matches!(joined, Some("false" | "0"));
        let mut value =
            || joined.or_else(|| rest.next().map(|next| &**next)).ok_or(format!("'--{name}' needs a value"));
        match name {
            "check-prefix" | "check-prefixes" => self.prefixes.extend(value()?.split(',').map(Into::into)),
            "comment-prefixes" => self.comment_prefixes.extend(value()?.split(',').map(Into::into)),
            "implicit-check-not" => self.implicit_check_not.push(value()?.into()),
            "input-file" => self.input_file = Some(value()?.into()),
            "allow-deprecated-dag-overlap" => self.allow_dag_overlap = is_on,
            "allow-empty" => self.allow_empty = is_on,
            "allow-unused-prefixes" => self.allow_unused_prefixes = is_on,
            "enable-var-scope" => self.enable_var_scope = is_on,
            "ignore-case" => self.ignore_case = is_on,
            "match-full-lines" => self.match_full_lines = is_on,
            "strict-whitespace" => self.strict_whitespace = is_on,
            // These change only what FileCheck prints.
            "v" | "vv" | "color" => {}
            "dump-input" | "dump-input-context" | "dump-input-filter" => _ = value()?,
            "D" => self.define(value()?)?,
            _ if let Some(definition) = flag.strip_prefix('D') => self.define(definition)?,
            _ => return Err(format!("FileCheck's flag '--{name}' is not supported")),
        }
        Ok(())
    }

    /// `NAME=TEXT` or `#%FORMAT,NAME=EXPRESSION`
    fn define(&mut self, definition: &str) -> Result<(), String> {
        let malformed = || format!("'-D{definition}' must have the form NAME=VALUE");
        let (name, value) = definition.split_once('=').ok_or_else(malformed)?;
        let Some(name) = name.strip_prefix('#') else {
            self.variables.strings.insert(name.into(), value.into());
            return Ok(());
        };
        let numeric = Numeric::parse(&format!("{name}:{value}"), 0)?;
        let number = (numeric.value(&self.variables)?.ok_or_else(malformed)?, numeric.format(&self.variables)?);
        self.variables.numbers.extend(numeric.defines.map(|name| (name, number)));
        Ok(())
    }

    /// Whether a line of a check file holds a directive for one of the prefixes.
    pub fn is_directive(&self, line: &str) -> bool {
        directives::find(line, self).is_some()
    }

    /// Line ends become `\n`, and each run of spaces and tabs becomes one space.
    fn canonical(&self, text: &str) -> String {
        let mut canonical = String::with_capacity(text.len());
        for c in text.replace("\r\n", "\n").chars() {
            match c {
                ' ' | '\t' if self.strict_whitespace => canonical.push(c),
                ' ' | '\t' if canonical.ends_with(' ') => {}
                '\t' => canonical.push(' '),
                _ => canonical.push(c),
            }
        }
        canonical
    }
}

/// What becomes of each directive of a check file, whose first line has the number `first_line`. A fault that belongs to
/// no line is a failed check on line 0.
pub fn check(check_file: &str, first_line: u32, input: &str, flags: &Flags) -> Vec<Check> {
    try_check(check_file, first_line, input, flags).unwrap_or_else(|(line, message)| {
        let status = CheckStatus::Failed;
        vec![Check { line, directive: String::new(), status, output_line: None, message: Some(message) }]
    })
}

fn try_check(check_file: &str, first_line: u32, input: &str, flags: &Flags) -> Result<Vec<Check>, SyntaxError> {
    let mut directives = directives::parse(&flags.canonical(check_file), first_line, flags)?;
    for text in &flags.implicit_check_not {
        let pattern = Pattern::parse(text, 0).map_err(|message| (0, message))?;
        directives.push(Directive {
            kind: Kind::Not,
            name: format!("--implicit-check-not='{text}'"),
            pattern,
            line: 0,
        });
    }
    if input.is_empty() && !flags.allow_empty {
        return Err((0, "FileCheck's input is empty".into()));
    }
    Ok(Matcher::run(&flags.canonical(input), &directives, flags.implicit_check_not.len(), flags))
}
