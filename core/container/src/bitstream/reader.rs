//! Reads a bitstream one entry at a time, expanding abbreviations.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::*;
use crate::bytes::Cursor;
use crate::error::{Expansion, ReadError, Result};

/// The block that defines abbreviations for other blocks, and its record that says for which.
const BLOCK_INFO: u32 = 0;
const SELECT_BLOCK: u32 = 1;

/// About what the thing that a record makes, and each of its fields, take in memory. In the file, an abbreviation can
/// supply them for a few bits.
const RECORD_BYTES: usize = 80;
const FIELD_BYTES: usize = 16;

const CHAR6_ALPHABET: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// A block with this id was entered.
    Block(u32),
    Record(u32),
    End,
}

#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
    /// Of the field that follows.
    Array,
    Blob,
}

/// A range of `BitReader::fields`.
type Abbreviation = Range<usize>;

struct OpenBlock {
    id: u32,
    id_width: u32,
    end: u64,
    own_abbreviations: Vec<Abbreviation>,
}

pub(crate) struct BitReader<'a> {
    data: Cursor<'a>,
    /// In bits, as are `entry_start` and `OpenBlock::end`.
    position: u64,
    entry_start: u64,
    blocks: Vec<OpenBlock>,
    fields: Vec<Field>,
    /// By block id.
    shared_abbreviations: FxHashMap<u32, Vec<Abbreviation>>,
    selected_block: u32,
    expansion: Expansion,
}

impl<'a> BitReader<'a> {
    pub fn new(data: Cursor<'a>) -> Result<BitReader<'a>> {
        if !data.rest.starts_with(MAGIC) {
            return Err(data.error("this is not LLVM bitcode"));
        }
        Ok(BitReader {
            data,
            position: 32,
            entry_start: 0,
            blocks: Vec::new(),
            fields: Vec::new(),
            shared_abbreviations: FxHashMap::default(),
            selected_block: 0,
            expansion: Expansion::default(),
        })
    }

    /// Where in the file the latest entry starts.
    pub fn offset(&self) -> usize {
        self.data.offset + (self.entry_start / 8) as usize
    }

    pub fn error(&self, message: &str) -> ReadError {
        ReadError::corrupt(self.offset(), message)
    }

    /// Counts bytes that the latest entry makes.
    pub fn expand(&mut self, bytes: usize) -> Result<()> {
        self.expansion.add(bytes, self.offset())
    }

    /// Counts things that the latest entry says there are. Each takes at least a bit of the file.
    pub fn expect_items(&mut self, count: u64, bytes: usize) -> Result<()> {
        if count > self.bits_left() {
            return Err(self.error("the bitcode ends too early"));
        }
        self.expand((count as usize).saturating_mul(bytes))
    }

    fn bits_left(&self) -> u64 {
        (self.data.rest.len() as u64 * 8).saturating_sub(self.position)
    }

    /// Reads the next entry. The fields of a record are left in `record`.
    pub fn next(&mut self, record: &mut Vec<u64>) -> Result<Entry> {
        loop {
            record.clear();
            self.entry_start = self.position;
            self.expand(RECORD_BYTES)?;
            let (block, width) = self.blocks.last().map_or((None, TOP_LEVEL_ID_WIDTH), |b| (Some(b.id), b.id_width));
            let entry = match self.fixed(width)? as u32 {
                ENTER_BLOCK => Entry::Block(self.enter_block()?),
                _ if block.is_none() => return Err(self.error("expected the start of a block")),
                END_BLOCK => {
                    self.align();
                    self.blocks.pop();
                    Entry::End
                }
                DEFINE_ABBREVIATION => {
                    self.define_abbreviation()?;
                    continue;
                }
                PLAIN_RECORD => {
                    let code = self.vbr(6)?;
                    self.array(Field::Vbr(6), record)?;
                    Entry::Record(code as u32)
                }
                id => Entry::Record(self.abbreviated_record((id - FIRST_ABBREVIATION) as usize, record)?),
            };
            match (block, entry) {
                (Some(BLOCK_INFO), Entry::Block(_)) => return Err(self.error("a block is nested in the block info")),
                (Some(BLOCK_INFO), Entry::Record(SELECT_BLOCK)) if !record.is_empty() => {
                    self.selected_block = record[0] as u32;
                }
                (Some(BLOCK_INFO), _) | (_, Entry::Block(BLOCK_INFO)) => {}
                _ => return Ok(entry),
            }
        }
    }

    /// The code of the block's next record, or `None` at its end. Blocks within it are skipped.
    pub fn next_record(&mut self, record: &mut Vec<u64>) -> Result<Option<u32>> {
        loop {
            match self.next(record)? {
                Entry::Block(_) => self.skip_block(),
                Entry::Record(code) => return Ok(Some(code)),
                Entry::End => return Ok(None),
            }
        }
    }

    /// Leaves the block that was just entered.
    pub fn skip_block(&mut self) {
        if let Some(block) = self.blocks.pop() {
            self.position = block.end;
        }
    }

    fn enter_block(&mut self) -> Result<u32> {
        let id = self.vbr(8)? as u32;
        let id_width = self.vbr(4)?;
        self.align();
        let bits = self.fixed(32)? * 32;
        if !(2..=32).contains(&id_width) || bits > self.bits_left() {
            return Err(self.error("a block has an impossible size"));
        }
        self.blocks.push(OpenBlock {
            id,
            id_width: id_width as u32,
            end: self.position + bits,
            own_abbreviations: vec![],
        });
        Ok(id)
    }

    fn define_abbreviation(&mut self) -> Result<()> {
        let start = self.fields.len();
        let count = self.vbr(5)?;
        self.expect_items(count, 2 * FIELD_BYTES)?;
        for _ in 0..count {
            let field = self.abbreviation_field()?;
            self.fields.push(field);
        }
        let list = match self.blocks.last_mut() {
            Some(block) if block.id != BLOCK_INFO => &mut block.own_abbreviations,
            _ => self.shared_abbreviations.entry(self.selected_block).or_default(),
        };
        list.push(start..self.fields.len());
        Ok(())
    }

    fn abbreviation_field(&mut self) -> Result<Field> {
        if self.fixed(1)? == 1 {
            return Ok(Field::Literal(self.vbr(8)?));
        }
        let encoding = self.fixed(3)? as u32;
        let width = if matches!(encoding, FIXED | VBR) { self.vbr(5)? } else { 0 };
        Ok(match (encoding, width) {
            (FIXED | VBR, 0) => Field::Literal(0),
            (FIXED, 1..=32) => Field::Fixed(width as u32),
            (VBR, 2..=32) => Field::Vbr(width as u32),
            (ARRAY, _) => Field::Array,
            (CHAR6, _) => Field::Char6,
            (BLOB, _) => Field::Blob,
            _ => return Err(self.error("an abbreviation has an unknown encoding")),
        })
    }

    fn abbreviated_record(&mut self, index: usize, record: &mut Vec<u64>) -> Result<u32> {
        let abbreviation = self.blocks.last().and_then(|block| {
            let shared = self.shared_abbreviations.get(&block.id).map_or(&[][..], Vec::as_slice);
            shared.get(index).or_else(|| block.own_abbreviations.get(index - shared.len()))
        });
        let mut fields = abbreviation.ok_or_else(|| self.error("a record uses an unknown abbreviation"))?.clone();
        self.expand(fields.len() * FIELD_BYTES)?;
        let code = fields.next().ok_or_else(|| self.error("an abbreviation is empty"))?;
        let code = self.scalar(self.fields[code])?;
        while let Some(index) = fields.next() {
            match self.fields[index] {
                Field::Array => match fields.next().map(|element| self.fields[element]) {
                    None | Some(Field::Literal(_)) => return Err(self.error("an array has no element encoding")),
                    Some(element) => self.array(element, record)?,
                },
                Field::Blob => {
                    let length = self.vbr(6)?;
                    self.expect_items(length, FIELD_BYTES)?;
                    self.align();
                    for _ in 0..length {
                        record.push(self.fixed(8)?);
                    }
                    self.align();
                }
                field => record.push(self.scalar(field)?),
            }
        }
        Ok(code as u32)
    }

    fn array(&mut self, element: Field, record: &mut Vec<u64>) -> Result<()> {
        let length = self.vbr(6)?;
        // A long list is copied whole on its way into the module.
        self.expect_items(length, if length > 1024 { 2 * FIELD_BYTES } else { FIELD_BYTES })?;
        for _ in 0..length {
            record.push(self.scalar(element)?);
        }
        Ok(())
    }

    fn scalar(&mut self, field: Field) -> Result<u64> {
        match field {
            Field::Literal(value) => Ok(value),
            Field::Fixed(width) => self.fixed(width),
            Field::Vbr(width) => self.vbr(width),
            Field::Char6 => Ok(CHAR6_ALPHABET[self.fixed(6)? as usize].into()),
            Field::Array | Field::Blob => Err(self.error("an abbreviation has a list where a number belongs")),
        }
    }

    /// Reads up to 32 bits.
    fn fixed(&mut self, width: u32) -> Result<u64> {
        if u64::from(width) > self.bits_left() {
            return Err(self.error("the bitcode ends too early"));
        }
        let rest = &self.data.rest[(self.position / 8) as usize..];
        let window = match rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => rest.iter().rev().fold(0, |window, &byte| window << 8 | u64::from(byte)),
        };
        let value = window >> (self.position % 8) & ((1 << width) - 1);
        self.position += u64::from(width);
        Ok(value)
    }

    fn vbr(&mut self, width: u32) -> Result<u64> {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..64).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err(self.error("a number is wider than 64 bits"))
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}
