//! Bytes to text, for files as editors save them.

/// The characters of Windows-1252 from 0x80 to 0x9F. The rest are those of Unicode.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// How a file is saved. In the last two, a line that is valid UTF-8 is that, since files that many people have edited
/// mix encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    ShiftJis,
    Windows1252,
}

impl Encoding {
    /// It needs no byte-order mark.
    pub fn of(bytes: &[u8]) -> Encoding {
        match bytes {
            [0xff, 0xfe, ..] => Encoding::Utf16Le,
            [0xfe, 0xff, ..] => Encoding::Utf16Be,
            _ if has_zeros_at(bytes, 1) => Encoding::Utf16Le,
            _ if has_zeros_at(bytes, 0) => Encoding::Utf16Be,
            _ if str::from_utf8(bytes).is_ok() => Encoding::Utf8,
            _ if reads_as_japanese(lines(without_utf8_mark(bytes)).filter(|line| str::from_utf8(line).is_err())) => {
                Encoding::ShiftJis
            }
            _ => Encoding::Windows1252,
        }
    }

    /// Its name in the WHATWG Encoding Standard.
    pub fn label(self) -> &'static str {
        ["utf-8", "utf-16le", "utf-16be", "shift_jis", "windows-1252"][self as usize]
    }
}

/// Decodes a file, without its byte-order mark. Line endings stay as they are.
///
/// Shift-JIS can stand only in comments and strings, so each of its characters becomes U+FFFD. That keeps columns right
/// without a table, and hides the second bytes that would read as `\`.
pub fn decode(bytes: &[u8]) -> String {
    match Encoding::of(bytes) {
        Encoding::Utf16Le => utf16(bytes, u16::from_le_bytes),
        Encoding::Utf16Be => utf16(bytes, u16::from_be_bytes),
        other => {
            let bytes = without_utf8_mark(bytes);
            str::from_utf8(bytes).map_or_else(|_| legacy(bytes, other == Encoding::ShiftJis), str::to_owned)
        }
    }
}

fn without_utf8_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r')
}

/// Whether many of the first pairs of bytes have a zero on this side alone, as ASCII has in UTF-16.
fn has_zeros_at(bytes: &[u8], side: usize) -> bool {
    let (pairs, _) = bytes[..bytes.len().min(256)].as_chunks::<2>();
    pairs.iter().filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count() * 8 > pairs.len() + 7
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks::<2>().0.iter().map(|&pair| unit(pair)).skip_while(|&unit| unit == 0xfeff);
    char::decode_utf16(units).map(|result| result.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn legacy(bytes: &[u8], is_japanese: bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for line in lines(bytes) {
        match str::from_utf8(line) {
            Ok(line) => text.push_str(line),
            Err(_) if is_japanese => {
                let shown = |bytes: &[u8]| if bytes[0].is_ascii() { char::from(bytes[0]) } else { '\u{fffd}' };
                text.extend(shift_jis_characters(line).map(shown));
            }
            Err(_) => text.extend(line.iter().map(|&byte| windows_1252(byte))),
        }
    }
    text
}

fn windows_1252(byte: u8) -> char {
    byte.checked_sub(0x80).and_then(|index| WINDOWS_1252.chars().nth(index.into())).unwrap_or(char::from(byte))
}

fn is_lead_byte(byte: u8) -> bool {
    matches!(byte, 0x81..=0x9f | 0xe0..=0xfc)
}

fn shift_jis_characters(mut line: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let is_pair = matches!(line, [lead, 0x40..=0x7e | 0x80..=0xfc, ..] if is_lead_byte(*lead));
        line.split_off(..1 + usize::from(is_pair))
    })
}

/// An accented letter or a smart quote before an ASCII letter is also a Shift-JIS pair. So there must be no lead byte
/// left over, and a pair that Western text is unlikely to hold.
fn reads_as_japanese<'a>(lines: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut is_likely = false;
    for character in lines.flat_map(shift_jis_characters) {
        match *character {
            [byte] if is_lead_byte(byte) => return false,
            [0x81..=0x84 | 0x86..=0x90, _] | [0x85..=0x9f, 0x80..=0xff] | [_, b'\\'] => is_likely = true,
            _ => {}
        }
    }
    is_likely
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn unicode_forms_give_the_same_text() {
        let text = "// é 日本\r\nfloat a;";
        for mark in ["", "\u{feff}"] {
            let marked = format!("{mark}{text}");
            assert_eq!(decode(marked.as_bytes()), text);
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(decode(&marked.encode_utf16().flat_map(unit).collect::<Vec<u8>>()), text);
            }
        }
    }

    #[test]
    fn a_shift_jis_trail_byte_is_not_a_backslash() {
        assert_eq!(decode(b"// \x95\x5c\nfloat a;"), "// \u{fffd}\nfloat a;");
        assert_eq!(decode(b"// \xe4\x5c\nfloat a;"), "// \u{fffd}\nfloat a;");
        assert_eq!(decode(b"// \x82\xa0\x94\x5c\r\n#define A \\\n"), "// \u{fffd}\u{fffd}\r\n#define A \\\n");
    }

    #[test]
    fn windows_1252_keeps_its_letters_and_backslashes() {
        assert_eq!(decode(b"// r\xe9sum\xe9 \x93a\x94 \x80"), "// résumé “a” €");
        assert_eq!(decode(b"#define A /* caf\xe9s */ \\\n"), "#define A /* cafés */ \\\n");
    }
}
