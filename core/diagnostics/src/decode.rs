//! Bytes to text.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::{Diagnostic, Span};

/// Decodes a file as its byte-order mark says, and otherwise as UTF-8. What cannot be decoded becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).into()
    };
    match bytes {
        [0xff, 0xfe, text @ ..] => utf16(text, u16::from_le_bytes),
        [0xfe, 0xff, text @ ..] => utf16(text, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, text @ ..] | text => text.to_str_lossy(),
    }
}

/// Refuses a decoded text that starts full of NUL bytes, as UTF-16 without a byte-order mark does.
pub fn check_decoded(name: &str, text: &str, span: Span) -> Result<(), Diagnostic> {
    let start = &text.as_bytes()[..text.len().min(256)];
    if start.iter().filter(|&&byte| byte == 0).count() <= 1 + start.len() / 8 {
        return Ok(());
    }
    let message = format!("'{name}' is full of NUL bytes; if it is UTF-16, save it as UTF-8 or with a byte-order mark");
    Err(Diagnostic::error("encoding", span, message))
}
