//! The fields of one record, taken from the front with every bound checked.

use ir::{Align, name_of_bytes};

use crate::error::{ReadError, Result};

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub code: u32,
    pub rest: &'a [u64],
    /// Where the record starts in the file.
    pub offset: usize,
}

/// A record that is kept until the rest of its block has been read.
pub struct SavedRecord {
    code: u32,
    fields: Vec<u64>,
    offset: usize,
}

impl SavedRecord {
    pub fn get(&self) -> Record<'_> {
        Record { code: self.code, rest: &self.fields, offset: self.offset }
    }
}

impl Record<'_> {
    pub fn save(self) -> SavedRecord {
        SavedRecord { code: self.code, fields: self.rest.to_vec(), offset: self.offset }
    }

    pub fn error(&self, message: &str) -> ReadError {
        ReadError::corrupt(self.offset, message)
    }

    pub fn unsupported(&self, what: &str) -> ReadError {
        ReadError::unsupported(self.offset, format!("{what} is not supported"))
    }

    pub fn past_limit(&self, limit: usize, what: &str) -> ReadError {
        ReadError::limit(self.offset, format!("this is past the limit of {limit} {what}"))
    }

    /// For a record whose code is not known. `what` is the kind of thing that its block holds.
    pub fn unknown(&self, what: &str) -> ReadError {
        self.unsupported(&format!("{what} with record code {}", self.code))
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn number(&mut self) -> Result<u64> {
        self.rest.split_off_first().copied().ok_or_else(|| self.error("a record is too short"))
    }

    pub fn small(&mut self) -> Result<u32> {
        u32::try_from(self.number()?).map_err(|_| self.error("a number is out of range"))
    }

    /// A field that older writers leave out.
    pub fn optional(&mut self) -> u64 {
        self.rest.split_off_first().copied().unwrap_or(0)
    }

    /// The item of `table` that `index` names.
    pub fn lookup<T: Copy>(&self, table: &[T], index: u64, what: &str) -> Result<T> {
        let item = usize::try_from(index).ok().and_then(|index| table.get(index));
        item.copied().ok_or_else(|| self.missing(what, index))
    }

    pub fn missing(&self, what: &str, index: u64) -> ReadError {
        self.error(&format!("there is no {what} {index}"))
    }

    /// The item of `table` that the next field names.
    pub fn item<T: Copy>(&mut self, table: &[T], what: &str) -> Result<T> {
        let index = self.number()?;
        self.lookup(table, index, what)
    }

    pub fn align(&mut self) -> Result<Align> {
        Ok(Align((self.number()? & 31) as u8))
    }

    /// The rest of the record, as text.
    pub fn text(&self) -> String {
        name_of_bytes(&self.rest.iter().map(|&byte| byte as u8).collect::<Vec<u8>>()).into_owned()
    }

    /// Text up to a zero, which is skipped.
    pub fn terminated_text(&mut self) -> Result<String> {
        let end = self.rest.iter().position(|&byte| byte == 0).ok_or_else(|| self.error("a string has no end"))?;
        let text = Record { rest: &self.rest[..end], ..*self }.text();
        self.rest = &self.rest[end + 1..];
        Ok(text)
    }
}
