//! Arguments and file names that are not UTF-8.
//!
//! The compiler takes paths as `str`. So each byte that is not UTF-8 travels through it as a private-use character, and
//! becomes that byte again when a file is opened or named, like Python's `surrogateescape`.

use std::ffi::OsStr;
use std::path::PathBuf;

/// Byte `n` travels as this code point plus `n`.
const FIRST_ESCAPE: u32 = 0x10_FE00;

fn escape(byte: u8) -> char {
    char::from_u32(FIRST_ESCAPE + u32::from(byte)).expect("the escapes are private-use characters")
}

fn unescape(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(FIRST_ESCAPE)?).ok().filter(|byte| !byte.is_ascii())
}

pub fn to_text(name: &OsStr) -> String {
    let mut text = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            match unescape(c) {
                // A name that holds an escape itself has that character's own bytes escaped.
                Some(_) => text.extend(c.encode_utf8(&mut [0; 4]).bytes().map(escape)),
                None => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(escape));
    }
    text
}

/// Text that names files, with those names in the system's own bytes.
pub fn to_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match unescape(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

#[cfg(unix)]
pub fn to_path(text: &str) -> std::io::Result<PathBuf> {
    use std::os::unix::ffi::OsStringExt;
    Ok(std::ffi::OsString::from_vec(to_bytes(text)).into())
}

/// Refuses a Windows name with half a surrogate pair.
#[cfg(not(unix))]
pub fn to_path(text: &str) -> std::io::Result<PathBuf> {
    String::from_utf8(to_bytes(text)).map(PathBuf::from).map_err(|_| std::io::Error::other("its name is not Unicode"))
}
