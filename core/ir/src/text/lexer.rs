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
    let (text, bytes) = (&*file.text, file.text.as_bytes());
    let skip = |from: usize, belongs: fn(u8) -> bool| from + bytes[from..].iter().take_while(|&&b| belongs(b)).count();
    let string_end = |quote: usize| match bytes[quote + 1..].iter().position(|byte| b"\"\n\r".contains(byte)) {
        Some(length) if bytes[quote + 1 + length] == b'"' => Ok(quote + length + 2),
        _ => Err(Diagnostic::error("ir-syntax", file.span(quote, quote + 1), "this string has no closing quote")),
    };
    let mut tokens = Vec::with_capacity(bytes.len() / 5);
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let mut start = at;
        let next = bytes.get(at + 1).copied().unwrap_or(0);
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
            b'"' => (Kind::String, string_end(at)?),
            b'%' | b'@' if next == b'"' || is_name_byte(next) => {
                let kind = if byte == b'%' { Kind::Local } else { Kind::Global };
                (kind, if next == b'"' { string_end(at + 1)? } else { skip(at + 1, is_name_byte) })
            }
            b'!' if is_name_byte(next) || next == b'\\' => {
                (Kind::Meta, skip(at + 1, |b| is_name_byte(b) || b == b'\\'))
            }
            b'#' if is_name_byte(next) => (Kind::Hash, skip(at + 1, is_name_byte)),
            b'0'..=b'9' | b'-' | b'+' => (Kind::Number, skip(at, |byte| is_name_byte(byte) || byte == b'+')),
            _ if is_name_byte(byte) => (Kind::Word, skip(at, is_name_byte)),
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
            (kind, at) = (Kind::Label, at + 1);
        }
        tokens.push(Token { kind, start: start as u32, end: end as u32 });
    }
    let end = text.trim_end().len() as u32;
    tokens.push(Token { kind: Kind::End, start: end, end });
    Ok(tokens)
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
    let (mut bytes, mut rest) = (Vec::with_capacity(raw.len()), &raw[..]);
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
