//! Numeric substitutions: `[[#%FORMAT, NAME: EXPRESSION]]`, in which every part is optional.

use diagnostics::limits::NESTING;

use super::Variables;

/// How a number is written, such as `%.8X`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// `u`, `d`, `x` or `X`.
    conversion: u8,
    precision: usize,
    /// `#`, for a `0x` in front.
    has_prefix: bool,
}

impl Format {
    pub const UNSIGNED: Format = Format { conversion: b'u', precision: 0, has_prefix: false };

    /// After the `%`.
    fn parse(text: &str) -> Option<Format> {
        let (has_prefix, text) = text.strip_prefix('#').map_or((false, text), |rest| (true, rest));
        let (precision, conversion) = text.split_at_checked(text.len().checked_sub(1)?)?;
        let precision: u8 = if precision.is_empty() { 0 } else { precision.strip_prefix('.')?.parse().ok()? };
        let is_known = matches!(conversion, "x" | "X") || matches!(conversion, "u" | "d") && !has_prefix;
        is_known.then(|| Format { conversion: conversion.as_bytes()[0], precision: precision.into(), has_prefix })
    }

    fn prefix(self) -> &'static str {
        if self.has_prefix { "0x" } else { "" }
    }

    /// The regular expression for any number in this format.
    pub fn wildcard(self) -> String {
        let sign = if self.conversion == b'd' { "-?" } else { "" };
        let letters = match self.conversion {
            b'x' => "a-f",
            b'X' => "A-F",
            _ => "",
        };
        let prefix = self.prefix();
        match self.precision {
            0 => format!("{sign}{prefix}[0-9{letters}]+"),
            digits => format!("{sign}{prefix}([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{digits}}}"),
        }
    }

    pub fn write(self, value: i128) -> Result<String, String> {
        if value < 0 && self.conversion != b'd' {
            return Err("unable to substitute variable or numeric expression: overflow error".into());
        }
        let magnitude = value.unsigned_abs();
        let digits = match self.conversion {
            b'x' => format!("{magnitude:x}"),
            b'X' => format!("{magnitude:X}"),
            _ => magnitude.to_string(),
        };
        Ok(format!("{}{}{digits:0>2$}", if value < 0 { "-" } else { "" }, self.prefix(), self.precision))
    }

    pub fn read(self, text: &str) -> Option<i128> {
        let radix = if matches!(self.conversion, b'x' | b'X') { 16 } else { 10 };
        i128::from_str_radix(text.strip_prefix(self.prefix())?, radix).ok()
    }
}

type Operator = fn(i128, i128) -> Option<i128>;

/// One step of an expression in postfix order.
#[derive(Clone)]
enum Term {
    Literal(i128),
    Variable(String),
    Apply(Operator),
}

#[derive(Clone)]
pub struct Numeric {
    format: Option<Format>,
    pub defines: Option<String>,
    /// Empty where any number will do.
    terms: Vec<Term>,
}

impl Numeric {
    /// `text` is what follows `[[#`, and `line` is the value of `@LINE`.
    pub fn parse(text: &str, line: u32) -> Result<Numeric, String> {
        let mut rest = text.trim();
        let mut format = None;
        if let Some((specifier, after)) = rest.strip_prefix('%').and_then(|rest| rest.split_once(',')) {
            format = Some(Format::parse(specifier.trim()).ok_or("invalid format specifier in expression")?);
            rest = after;
        }
        let mut defines = None;
        if let Some((name, after)) = rest.split_once(':') {
            let name = name.trim();
            if name.is_empty() || variable_name(name) != name {
                return Err("invalid variable name".into());
            }
            defines = Some(name.to_owned());
            rest = after;
        }
        let mut parser = Parser { rest: rest.trim(), line, terms: Vec::new() };
        if parser.eat("==") || !parser.rest.is_empty() {
            parser.sum(0)?;
        }
        match parser.rest.trim() {
            "" => Ok(Numeric { format, defines, terms: parser.terms }),
            extra => Err(format!("unexpected characters at end of expression '{extra}'")),
        }
    }

    fn uses(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter_map(|term| if let Term::Variable(name) = term { Some(&**name) } else { None })
    }

    /// The format that is given, or else that of the variables in the expression.
    pub fn format(&self, variables: &Variables) -> Result<Format, String> {
        let mut implied = self.uses().filter_map(|name| Some(variables.numbers.get(name)?.1));
        match self.format.ok_or_else(|| implied.next()) {
            Ok(format) => Ok(format),
            Err(Some(first)) if implied.any(|other| other != first) => {
                Err("implicit format conflict; the expression needs an explicit format specifier".into())
            }
            Err(first) => Ok(first.unwrap_or(Format::UNSIGNED)),
        }
    }

    /// None if there is no expression.
    pub fn value(&self, variables: &Variables) -> Result<Option<i128>, String> {
        let mut stack = Vec::new();
        for term in &self.terms {
            let value = match term {
                Term::Literal(value) => *value,
                Term::Variable(name) => variables.numbers.get(name).ok_or(format!("undefined variable: {name}"))?.0,
                Term::Apply(operator) => {
                    let operands = stack.split_off(stack.len() - 2);
                    operator(operands[0], operands[1]).ok_or("overflow error in a numeric expression")?
                }
            };
            stack.push(value);
        }
        Ok(stack.pop())
    }
}

/// The name at the start of `text`, with the `$` of a global variable. It is empty if there is none.
pub fn variable_name(text: &str) -> &str {
    let bare = text.strip_prefix('$').unwrap_or(text);
    let rest = bare.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let is_name = rest.len() < bare.len() && !bare.starts_with(|c: char| c.is_ascii_digit());
    if is_name { &text[..text.len() - rest.len()] } else { "" }
}

struct Parser<'a> {
    rest: &'a str,
    line: u32,
    terms: Vec<Term>,
}

impl Parser<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        if self.eat(text) { Ok(()) } else { Err(format!("missing '{text}' in numeric expression")) }
    }

    fn sum(&mut self, depth: usize) -> Result<(), String> {
        if depth > NESTING as usize {
            return Err(format!("this expression is past the limit of {NESTING} levels of nesting"));
        }
        self.operand(depth)?;
        loop {
            let operator: Operator = match () {
                _ if self.eat("+") => i128::checked_add,
                _ if self.eat("-") => i128::checked_sub,
                _ => return Ok(()),
            };
            self.operand(depth)?;
            self.terms.push(Term::Apply(operator));
        }
    }

    fn operand(&mut self, depth: usize) -> Result<(), String> {
        if self.eat("(") {
            self.sum(depth + 1)?;
            return self.expect(")");
        }
        let name = variable_name(self.rest);
        self.rest = &self.rest[name.len()..];
        let term = match name {
            "" if self.eat("@LINE") => Term::Literal(self.line.into()),
            "" => Term::Literal(self.literal().ok_or("invalid operand format")?),
            _ if self.eat("(") => self.call(name, depth)?,
            _ => Term::Variable(name.into()),
        };
        self.terms.push(term);
        Ok(())
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<Term, String> {
        let operator: Operator = match name {
            "add" => i128::checked_add,
            "sub" => i128::checked_sub,
            "mul" => i128::checked_mul,
            "div" => i128::checked_div,
            "max" => |left, right| Some(left.max(right)),
            "min" => |left, right| Some(left.min(right)),
            _ => return Err(format!("call to undefined function '{name}'")),
        };
        for end in [",", ")"] {
            self.sum(depth + 1)?;
            self.expect(end)?;
        }
        Ok(Term::Apply(operator))
    }

    fn literal(&mut self) -> Option<i128> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let radix = if self.eat("0x") { 16 } else { 10 };
        let rest = self.rest.trim_start_matches(|c: char| c.is_digit(radix));
        let digits = &std::mem::replace(&mut self.rest, rest).strip_suffix(rest)?;
        Some(sign * i128::from_str_radix(digits, radix).ok()?)
    }
}
