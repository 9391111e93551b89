//! Little-endian fields, written to a vector and read with every bound checked.

use crate::error::{ReadError, Result};

pub(crate) fn put_words(out: &mut Vec<u8>, words: &[u32]) {
    out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

/// Appends `text` and a terminating zero, and returns where it starts.
pub(crate) fn put_text(out: &mut Vec<u8>, text: &str) -> u32 {
    let offset = out.len() as u32;
    out.extend_from_slice(text.as_bytes());
    out.push(0);
    offset
}

pub(crate) fn pad_to_word(out: &mut Vec<u8>) {
    out.resize(out.len().next_multiple_of(4), 0);
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The unread rest of some range of a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor<'a> {
    pub rest: &'a [u8],
    /// Where `rest` starts in the file.
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Cursor<'a> {
        Cursor { rest: file, offset: 0 }
    }

    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError::corrupt(self.offset, message)
    }

    /// Splits off the next `count` items of `size` bytes.
    pub fn take_items(&mut self, count: u32, size: u32) -> Result<Cursor<'a>> {
        let wanted = u64::from(count) * u64::from(size);
        let left = self.rest.len();
        if wanted > left as u64 {
            return Err(self.error(format!("{wanted} bytes are needed, and only {left} are left")));
        }
        let (taken, rest) = self.rest.split_at(wanted as usize);
        let taken = Cursor { rest: taken, offset: self.offset };
        *self = Cursor { rest, offset: self.offset + taken.rest.len() };
        Ok(taken)
    }

    pub fn take(&mut self, size: u32) -> Result<Cursor<'a>> {
        self.take_items(1, size)
    }

    /// What follows the next `distance` bytes.
    pub fn at(mut self, distance: u32) -> Result<Cursor<'a>> {
        self.take(distance)?;
        Ok(self)
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.take(N as u32)?.rest);
        Ok(bytes)
    }

    pub fn word(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Ok(words)
    }

    pub fn word_list(&mut self, count: u32) -> Result<Vec<u32>> {
        Ok(self.take_items(count, 4)?.rest.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }

    /// Splits off a table of `count` records, each `stride` bytes long.
    pub fn records(&mut self, count: u32, stride: u32) -> Result<impl Iterator<Item = Cursor<'a>> + use<'a>> {
        if stride == 0 && count > 0 {
            return Err(self.error("a table's records have no size"));
        }
        let mut table = self.take_items(count, stride)?;
        Ok((0..count).map_while(move |_| table.take(stride).ok()))
    }

    /// The zero-terminated text that starts `distance` bytes on.
    pub fn text_at(self, distance: u32) -> Result<&'a str> {
        let start = self.at(distance)?;
        let end = start.rest.iter().position(|&byte| byte == 0).ok_or_else(|| start.error("a name has no end"))?;
        str::from_utf8(&start.rest[..end]).map_err(|_| start.error("a name is not UTF-8"))
    }
}
