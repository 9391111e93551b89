//! Writes a bitstream.

use super::*;

/// The width of item ids in every block that we write.
const ID_WIDTH: u32 = 3;

struct OpenBlock {
    /// Where the block's contents start. Its length goes in the word before.
    start: usize,
    /// The record code of each abbreviation defined so far.
    text_abbreviations: Vec<u32>,
}

pub(crate) struct BitWriter {
    out: Vec<u8>,
    /// Bits that do not yet fill a word.
    pending: u64,
    pending_bits: u32,
    blocks: Vec<OpenBlock>,
}

impl BitWriter {
    /// Starts a stream at the end of `out`.
    pub fn new(mut out: Vec<u8>) -> BitWriter {
        out.extend_from_slice(MAGIC);
        BitWriter { out, pending: 0, pending_bits: 0, blocks: Vec::new() }
    }

    pub fn finish(self) -> Vec<u8> {
        self.out
    }

    pub fn enter_block(&mut self, id: u32) {
        self.fixed(ENTER_BLOCK, if self.blocks.is_empty() { TOP_LEVEL_ID_WIDTH } else { ID_WIDTH });
        self.vbr(id.into(), 8);
        self.vbr(ID_WIDTH.into(), 4);
        self.align();
        self.fixed(0, 32);
        self.blocks.push(OpenBlock { start: self.out.len(), text_abbreviations: Vec::new() });
    }

    pub fn end_block(&mut self) {
        self.fixed(END_BLOCK, ID_WIDTH);
        self.align();
        let start = self.blocks.pop().expect("a block is open").start;
        let words = (self.out.len() - start) as u32 / 4;
        self.out[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.fixed(PLAIN_RECORD, ID_WIDTH);
        self.vbr(code.into(), 6);
        self.vbr(fields.len() as u64, 6);
        for &field in fields {
            // Nearly every field fits one chunk or two.
            match field {
                0..32 => self.fixed(field as u32, 6),
                32..1024 => self.fixed((field & 31 | 32 | field >> 5 << 6) as u32, 12),
                _ => self.vbr(field, 6),
            }
        }
    }

    /// Writes a record of `fields` and then the bytes of `text`, which an abbreviation keeps at eight bits each.
    pub fn text_record(&mut self, code: u32, fields: &[u64], text: &[u8]) {
        let id = self.text_abbreviation(code, fields.len());
        self.fixed(id, ID_WIDTH);
        for &field in fields {
            self.vbr(field, 6);
        }
        self.vbr(text.len() as u64, 6);
        let (words, rest) = text.as_chunks();
        words.iter().for_each(|&word| self.fixed(u32::from_le_bytes(word), 32));
        rest.iter().for_each(|&byte| self.fixed(byte.into(), 8));
    }

    /// The block's abbreviation for a code, `numbers` numbers and a text, defined on first use. A block has room for four.
    fn text_abbreviation(&mut self, code: u32, numbers: usize) -> u32 {
        let known = &mut self.blocks.last_mut().expect("a block is open").text_abbreviations;
        if let Some(index) = known.iter().position(|&other| other == code) {
            return FIRST_ABBREVIATION + index as u32;
        }
        let id = FIRST_ABBREVIATION + known.len() as u32;
        known.push(code);
        self.fixed(DEFINE_ABBREVIATION, ID_WIDTH);
        self.vbr(numbers as u64 + 3, 5);
        // The code is a literal.
        self.fixed(1, 1);
        self.vbr(code.into(), 8);
        for (encoding, width) in std::iter::repeat_n((VBR, Some(6)), numbers).chain([(ARRAY, None), (FIXED, Some(8))]) {
            // The low bit is clear, as the field is not a literal.
            self.fixed(encoding << 1, 4);
            if let Some(width) = width {
                self.vbr(width, 5);
            }
        }
        id
    }

    #[inline(always)]
    fn fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.out.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Writes chunks of `width` bits, whose top bit says that another follows.
    #[inline]
    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }
}
