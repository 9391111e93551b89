//! `-encoding`: how text outputs are written, and how a source without a byte-order mark is read.

use std::borrow::Cow;

use crate::Files;

/// The value of `-encoding`. The wide encodings are little-endian.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextEncoding {
    #[default]
    Utf8,
    Utf16,
    Utf32,
}

impl TextEncoding {
    /// A wide encoding starts with a byte-order mark.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            TextEncoding::Utf8 => text.into(),
            TextEncoding::Utf16 => [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
            TextEncoding::Utf32 => {
                ['\u{feff}'].into_iter().chain(text.chars()).flat_map(|c| u32::from(c).to_le_bytes()).collect()
            }
        }
    }

    /// Converts a source in this encoding to UTF-8. Wide source text always has zero bytes, so a file with none stays.
    pub(crate) fn to_utf8(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        let chars: Vec<Option<char>> = match self {
            TextEncoding::Utf8 => return bytes.into(),
            _ if !bytes.contains(&0) || bytes.starts_with(b"\xfe\xff") => return bytes.into(),
            TextEncoding::Utf32 if !bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xff\xfe\0\0") => {
                bytes.as_chunks().0.iter().map(|&unit| char::from_u32(u32::from_le_bytes(unit))).collect()
            }
            _ => {
                let units = bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit));
                char::decode_utf16(units).map(Result::ok).collect()
            }
        };
        chars.into_iter().map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect::<String>().into_bytes().into()
    }
}

/// Includes that are converted from an encoding as they are read.
pub(crate) struct EncodedFiles<'a>(pub &'a mut dyn Files, pub TextEncoding);

impl Files for EncodedFiles<'_> {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let bytes = self.0.read(path)?;
        Some(match self.1.to_utf8(&bytes) {
            Cow::Owned(converted) => converted,
            Cow::Borrowed(_) => bytes,
        })
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.0.list(folder)
    }
}
