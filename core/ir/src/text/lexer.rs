//! Splits LLVM's text into tokens.

use std::borrow::Cow;

use diagnostics::{Diagnostic, SourceFile};

use super::{OLD_LABEL_PREFIX, is_name_byte};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or type name.
    Word,
    Number,
    String,
    /// `name:`, without its colon.
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!name` or `!0`
    Meta,
    /// `#0` or `#dbg_value`
    Hash,
    Punct(u8),
    End,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
}

pub fn tokenize(file: &SourceFile) -> Result<Vec<Token>, Diagnostic> {
    let mut long_string = None;
    // A string may span lines. If the rest then makes no sense, its closing quote was more likely forgotten.
    scan(file, &mut long_string).map_err(|error| long_string.map_or(error, |quote| unclosed_string(file, quote)))
}

fn unclosed_string(file: &SourceFile, quote: usize) -> Diagnostic {
    Diagnostic::error("ir-syntax", file.span(quote, quote + 1), "this string has no closing quote")
}

/// Sets `long_string` to the opening quote of the first string that spans lines.
fn scan(file: &SourceFile, long_string: &mut Option<usize>) -> Result<Vec<Token>, Diagnostic> {
    let text = &*file.text;
    let bytes = text.as_bytes();
    let skip = |from, belongs: fn(u8) -> bool| skip(bytes, from, belongs);
    let mut string_end = |quote: usize| {
        let close = skip(quote + 1, |byte| byte != b'"');
        if bytes[quote..close].iter().any(|byte| b"\n\r".contains(byte)) {
            long_string.get_or_insert(quote);
        }
        if close < bytes.len() { Ok(close + 1) } else { Err(unclosed_string(file, quote)) }
    };
    let mut tokens = Vec::with_capacity(bytes.len() / 5);
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let mut start = at;
        let next = bytes.get(at + 1).copied().unwrap_or(0);
        let name_end =
            |from| skip(from, if next.is_ascii_digit() { |byte| byte.is_ascii_digit() } else { is_name_byte });
        let (mut kind, end) = match byte {
            b' ' | b'\t' | b'\n' | b'\r' => {
                at += 1;
                continue;
            }
            b';' => {
                if text[at..].starts_with(OLD_LABEL_PREFIX) {
                    start += OLD_LABEL_PREFIX.len();
                    let end = skip(start, |byte| byte.is_ascii_digit());
                    tokens.extend((end > start).then_some(Token {
                        kind: Kind::Label,
                        start: start as u32,
                        end: end as u32,
                    }));
                }
                at = skip(at, |byte| byte != b'\n' && byte != b'\r');
                continue;
            }
            b'/' if next == b'*' => {
                let unclosed = || Diagnostic::error("ir-syntax", file.span(at, at + 2), "this comment has no '*/'");
                at += text[at + 2..].find("*/").ok_or_else(unclosed)? + 4;
                continue;
            }
            b'"' => (Kind::String, string_end(at)?),
            b'%' | b'@' if next == b'"' || is_name_byte(next) => {
                let kind = if byte == b'%' { Kind::Local } else { Kind::Global };
                (kind, if next == b'"' { string_end(at + 1)? } else { name_end(at + 1) })
            }
            b'!' if next.is_ascii_digit() => (Kind::Meta, name_end(at + 1)),
            b'!' if is_name_byte(next) || next == b'\\' => {
                (Kind::Meta, skip(at + 1, |b| is_name_byte(b) || b == b'\\'))
            }
            b'#' if is_name_byte(next) => (Kind::Hash, name_end(at + 1)),
            _ if is_name_byte(byte) || byte == b'+' => word_or_number(bytes, at),
            _ if b"=,*[]{}<>()!|".contains(&byte) => (Kind::Punct(byte), at + 1),
            _ => {
                let found = text[at..].chars().next().unwrap_or_default();
                // Text copied from a web page holds no-break spaces, which can only mean spaces.
                if found.is_whitespace() {
                    at += found.len_utf8();
                    continue;
                }
                return Err(Diagnostic::error(
                    "ir-syntax",
                    file.span(at, at + found.len_utf8()),
                    describe_stray(found),
                ));
            }
        };
        at = end;
        if bytes.get(at) == Some(&b':') && matches!(kind, Kind::Word | Kind::Number | Kind::String) {
            kind = Kind::Label;
            at += 1;
        }
        tokens.push(Token { kind, start: start as u32, end: end as u32 });
    }
    let end = text.trim_end().len() as u32;
    tokens.push(Token { kind: Kind::End, start: end, end });
    Ok(tokens)
}

fn skip(bytes: &[u8], from: usize, belongs: fn(u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| belongs(byte)).count()
}

/// The kind and end of the token at `at`. As in LLVM, tokens need no space between them: `2x` and `i32-1` are two each.
fn word_or_number(bytes: &[u8], at: usize) -> (Kind, usize) {
    let name_end = skip(bytes, at, is_name_byte);
    match bytes[at..] {
        _ if bytes.get(name_end) == Some(&b':') => (Kind::Word, name_end),
        [b'0'..=b'9' | b'-' | b'+', ..] => (Kind::Number, number_end(bytes, at)),
        [b'f' | b's' | b'u', b'0', b'x', ..] => (Kind::Number, skip(bytes, at + 3, |byte| byte.is_ascii_hexdigit())),
        [b'i', b'0'..=b'9', ..] => (Kind::Word, skip(bytes, at + 1, |byte| byte.is_ascii_digit())),
        [b'.' | b'$', ..] => (Kind::Word, name_end),
        _ => (Kind::Word, skip(bytes, at, |byte| byte.is_ascii_alphanumeric() || byte == b'_')),
    }
}

/// The end of an integer, or of a float in any spelling that [`floats::parse`](super::floats::parse) reads.
fn number_end(bytes: &[u8], at: usize) -> usize {
    let digits = |from| skip(bytes, from, |byte| byte.is_ascii_digit());
    let hex_digits = |from| skip(bytes, from, |byte| byte.is_ascii_hexdigit());
    let exponent = |from: usize, letter: u8| match bytes[from..] {
        [found, b'0'..=b'9', ..] | [found, b'+' | b'-', b'0'..=b'9', ..] if found.to_ascii_lowercase() == letter => {
            digits(from + 2)
        }
        _ => from,
    };
    let start = at + usize::from(!bytes[at].is_ascii_digit());
    match bytes[start..] {
        [b'0', b'x', b'H' | b'K' | b'L' | b'M' | b'R', ..] => hex_digits(start + 3),
        [b'0', b'x', first, ..] if first.is_ascii_hexdigit() => {
            let whole = hex_digits(start + 2);
            if bytes.get(whole) == Some(&b'.') { exponent(hex_digits(whole + 1), b'p') } else { whole }
        }
        [b'0'..=b'9', ..] => {
            let whole = digits(start);
            if bytes.get(whole) == Some(&b'.') { exponent(digits(whole + 1), b'e') } else { whole }
        }
        _ => {
            let end = skip(bytes, start, |byte| byte.is_ascii_alphanumeric() || byte == b'(');
            end + usize::from(bytes[start..end].contains(&b'(') && bytes.get(end) == Some(&b')'))
        }
    }
}

fn describe_stray(found: char) -> String {
    match found {
        '\u{2018}'..='\u{201f}' => {
            format!("'{found}' is a typographic quote, as web pages make them; write '\"' instead")
        }
        '\x1b' => "this is a terminal's colour code; save the IR without colours".into(),
        _ if found.is_ascii_graphic() => format!("unexpected character '{found}'"),
        _ => format!("unexpected character U+{:04X}", u32::from(found)),
    }
}

/// The bytes of a string or name, without its quotes and with `\\` and `\XX` resolved.
pub fn unescape_bytes(text: &str) -> Vec<u8> {
    let raw = crate::bytes_of_name(unquote(text));
    let mut bytes = Vec::with_capacity(raw.len());
    let mut rest = &raw[..];
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => digit(high).zip(digit(low)).map_or((b'\\', 1), |(h, l)| ((h * 16 + l) as u8, 3)),
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

pub fn unescape(text: &str) -> Cow<'_, str> {
    if text.contains('\\') {
        crate::name_of_bytes(&unescape_bytes(text)).into_owned().into()
    } else {
        unquote(text).into()
    }
}

fn unquote(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}
