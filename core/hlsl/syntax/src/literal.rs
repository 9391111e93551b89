//! The values of number, character and string literals.

use diagnostics::Span;

use crate::ast::{ExprKind, FloatSuffix, IntSuffix};
use crate::lexer::after_splice;
use crate::{Interner, Token};

/// An [`ExprKind::Int`] or an [`ExprKind::Float`], or what is wrong with the text.
pub(crate) fn number(text: &str) -> Result<ExprKind, String> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', _, ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let (digits, suffix) = split_digits(body, radix.max(10));
    match (radix, suffix.as_bytes().first()) {
        (8 | 10, Some(b'.' | b'e' | b'E')) => float(text),
        (16, Some(b'.' | b'p' | b'P')) => hex_float(body),
        _ => integer(digits, radix, suffix),
    }
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !char::from(byte).is_digit(radix)).unwrap_or(text.len()))
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<ExprKind, String> {
    let suffix = match *suffix.as_bytes() {
        _ if digits.is_empty() => return Err("integer constant has no digits".into()),
        [] => IntSuffix::None,
        [b'u' | b'U'] => IntSuffix::U,
        [b'l' | b'L'] => IntSuffix::L,
        [b'u' | b'U', b'l' | b'L'] | [b'l' | b'L', b'u' | b'U'] => IntSuffix::Ul,
        [b'l' | b'L', b'l' | b'L'] => IntSuffix::Ll,
        [b'u' | b'U', b'l' | b'L', b'l' | b'L'] | [b'l' | b'L', b'l' | b'L', b'u' | b'U'] => IntSuffix::Ull,
        [b'f' | b'F'] => return Err(format!("invalid digit 'f' in decimal constant; did you mean '{digits}.0f'?")),
        _ => return Err(format!("invalid suffix '{suffix}' on integer constant")),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(ExprKind::Int { value, suffix, decimal: radix == 10 || digits == "0" && radix == 8 }),
        Err(_) => Err(match digits.chars().find(|digit| !digit.is_digit(radix)) {
            Some(digit) => {
                format!("invalid digit '{digit}' in {} constant", if radix == 8 { "octal" } else { "binary" })
            }
            None => "integer literal is too large to be represented in any integer type".into(),
        }),
    }
}

/// The digits before and after the point, and what follows them.
fn split_mantissa(text: &str, radix: u32) -> (&str, &str, &str) {
    let (whole, rest) = split_digits(text, radix);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, radix));
    (whole, fraction, rest)
}

/// A signed exponent, and what follows it.
fn split_exponent(text: &str) -> Result<(&str, &str), String> {
    match split_digits(text.strip_prefix(['+', '-']).unwrap_or(text), 10) {
        ("", _) => Err("exponent has no digits".into()),
        (_, rest) => Ok((&text[..text.len() - rest.len()], rest)),
    }
}

fn float(text: &str) -> Result<ExprKind, String> {
    let (_, _, mut suffix) = split_mantissa(text, 10);
    if let Some(suffix) = suffix.strip_prefix("#INF") {
        return with_suffix(f64::INFINITY, suffix);
    }
    if let Some(exponent) = suffix.strip_prefix(['e', 'E']) {
        suffix = split_exponent(exponent)?.1;
    }
    let digits = &text[..text.len() - suffix.len()];
    // Rounding to 64 bits and then to 32 can differ from rounding once.
    let value = if matches!(suffix, "f" | "F") { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
    with_suffix(value.map_err(|_| "invalid floating constant")?, suffix)
}

/// Whether a literal with an exponent has become infinite, or zero although its digits are not.
pub fn is_out_of_range(text: &str, value: f64) -> bool {
    let has_digits = |(mantissa, _): (&str, &str)| mantissa.contains(|c| matches!(c, '1'..='9'));
    (value == 0.0 || value.is_infinite()) && text.split_once(['e', 'E']).is_some_and(has_digits)
}

fn hex_float(text: &str) -> Result<ExprKind, String> {
    let (whole, fraction, rest) = split_mantissa(text, 16);
    let exponent = rest.strip_prefix(['p', 'P']).ok_or("hexadecimal floating constants require an exponent")?;
    let (exponent, suffix) = split_exponent(exponent)?;
    let exponent = exponent.parse::<i16>().map_err(|_| "exponent is too large")?;
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit));
    let scale = i32::from(exponent) - 4 * fraction.len() as i32;
    // Two steps, because one factor could underflow where the product does not.
    let value = mantissa * 2f64.powi(scale / 2) * 2f64.powi(scale - scale / 2);
    with_suffix(if matches!(suffix, "f" | "F") { f64::from(value as f32) } else { value }, suffix)
}

fn with_suffix(value: f64, suffix: &str) -> Result<ExprKind, String> {
    let suffix = match suffix {
        "" => FloatSuffix::None,
        "h" | "H" => FloatSuffix::H,
        "f" | "F" => FloatSuffix::F,
        "l" | "L" => FloatSuffix::L,
        _ => return Err(format!("invalid suffix '{suffix}' on floating constant")),
    };
    Ok(ExprKind::Float { value, suffix })
}

pub(crate) fn character(spelling: &str) -> Result<u8, &'static str> {
    let mut contents = String::new();
    unescape(&spelling[1..spelling.len() - 1], &mut contents, |_, _| {});
    let mut characters = contents.chars();
    match (characters.next().map(u8::try_from), characters.next()) {
        (Some(Ok(byte)), None) => Ok(byte),
        _ => Err("a character constant must hold one character"),
    }
}

/// Appends `text` with its escapes and line splices resolved. `on_run` is given the offsets in `out` and in `text` of
/// each stretch that is copied unchanged.
fn unescape(text: &str, out: &mut String, mut on_run: impl FnMut(usize, usize)) {
    let mut rest = text;
    loop {
        on_run(out.len(), text.len() - rest.len());
        let Some((plain, escape)) = rest.split_once('\\') else { return out.push_str(rest) };
        out.push_str(plain);
        if let Some(next_line) = after_splice(escape) {
            rest = next_line;
            continue;
        }
        let (radix, digits, most) = escape.strip_prefix('x').map_or((8, escape, 3), |digits| (16, digits, 2));
        let length = split_digits(digits, radix).0.len().min(most);
        if let Ok(code) = u8::from_str_radix(&digits[..length], radix) {
            out.push(char::from(code));
            rest = &digits[length..];
        } else {
            let mut characters = escape.chars();
            out.extend(characters.next().map(|c| "abtnvfr".find(c).map_or(c, |index| char::from(7 + index as u8))));
            rest = characters.as_str();
        }
    }
}

/// The contents of adjacent string literals, and where each part of them is written.
#[derive(Clone, Debug, Default)]
pub struct LocatedString {
    pub text: String,
    /// An offset in `text`, and the source from there to the end of its literal.
    runs: Vec<(usize, Span)>,
}

impl LocatedString {
    pub(crate) fn push(&mut self, literal: Token, interner: &Interner) {
        let spelling = interner.text(literal.symbol);
        let Span { start, end } = literal.span;
        unescape(&spelling[1..spelling.len() - 1], &mut self.text, |offset, written_at| {
            self.runs.push((offset, Span::new(start.saturating_add(1 + written_at as u32).min(end), end)));
        });
    }

    /// Adds a token as it is spelled.
    pub(crate) fn push_unquoted(&mut self, token: Token, interner: &Interner) {
        if token.flags.contains(crate::TokenFlags::SPACE_BEFORE) {
            self.text.push(' ');
        }
        self.runs.push((self.text.len(), token.span));
        self.text.push_str(token.spelling(interner));
    }

    /// The source of a byte range of the text.
    pub fn span(&self, start: usize, end: usize) -> Span {
        let index = self.runs.partition_point(|&(offset, _)| offset <= start);
        let Some(&(offset, run)) = self.runs[..index].last() else { return Span::NONE };
        let place = |at: usize| run.start.saturating_add((at - offset) as u32).min(run.end);
        Span::new(place(start), place(end.max(start)))
    }
}
