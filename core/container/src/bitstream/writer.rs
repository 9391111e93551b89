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
    /// The stream, and then room for what is written next.
    out: Vec<u8>,
    tail: Tail,
    blocks: Vec<OpenBlock>,
}

/// The end of the stream. It is small, so that a record can keep it in registers.
#[derive(Clone, Copy)]
struct Tail {
    /// The first byte that is not full.
    at: usize,
    /// That byte's bits, and their number.
    bits: u64,
    used: u32,
}

impl Tail {
    /// Writes up to 56 bits. It stores a whole word each time, as a branch on whether one is full is hard to predict.
    #[inline(always)]
    fn fixed(&mut self, out: &mut [u8], value: u64, width: u32) {
        self.bits |= value << self.used;
        out[self.at..self.at + 8].copy_from_slice(&self.bits.to_le_bytes());
        let total = self.used + width;
        self.at += total as usize / 8;
        self.bits >>= total & !7;
        self.used = total % 8;
    }

    /// Writes chunks of `width` bits, whose top bit says that another follows.
    #[inline]
    fn vbr(&mut self, out: &mut [u8], mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(out, value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(out, value, width);
    }

    /// Writes a number of a record. Nearly every one fits one chunk or two.
    #[inline(always)]
    fn field(&mut self, out: &mut [u8], value: u64) {
        if value >= 1024 {
            return self.vbr(out, value, 6);
        }
        let is_long = u64::from(value >= 32);
        self.fixed(out, value & 31 | is_long << 5 | value >> 5 << 6, 6 + 6 * is_long as u32);
    }
}

/// The most bytes that one number takes.
const NUMBER_BYTES: usize = 10;

impl BitWriter {
    /// Starts a stream at the end of `out`.
    pub fn new(mut out: Vec<u8>) -> BitWriter {
        out.extend_from_slice(MAGIC);
        BitWriter { tail: Tail { at: out.len(), bits: 0, used: 0 }, out, blocks: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.out.truncate(self.tail.at);
        self.out
    }

    pub fn enter_block(&mut self, id: u32) {
        self.fixed(ENTER_BLOCK, if self.blocks.is_empty() { TOP_LEVEL_ID_WIDTH } else { ID_WIDTH });
        self.vbr(id.into(), 8);
        self.vbr(ID_WIDTH.into(), 4);
        self.align();
        self.fixed(0, 32);
        self.blocks.push(OpenBlock { start: self.tail.at, text_abbreviations: Vec::new() });
    }

    pub fn end_block(&mut self) {
        self.fixed(END_BLOCK, ID_WIDTH);
        self.align();
        let start = self.blocks.pop().expect("a block is open").start;
        let words = (self.tail.at - start) as u32 / 4;
        self.out[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.make_room(NUMBER_BYTES * (fields.len() + 3));
        let out = &mut self.out[..];
        let mut tail = self.tail;
        tail.fixed(out, PLAIN_RECORD.into(), ID_WIDTH);
        tail.field(out, code.into());
        tail.field(out, fields.len() as u64);
        fields.iter().for_each(|&field| tail.field(out, field));
        self.tail = tail;
    }

    /// Writes a record of `fields` and then the bytes of `text`, which an abbreviation keeps at eight bits each.
    pub fn text_record(&mut self, code: u32, fields: &[u64], text: &[u8]) {
        let id = self.text_abbreviation(code, fields.len());
        self.make_room(NUMBER_BYTES * (fields.len() + 2) + text.len());
        let out = &mut self.out[..];
        let mut tail = self.tail;
        tail.fixed(out, id.into(), ID_WIDTH);
        fields.iter().chain(&[text.len() as u64]).for_each(|&field| tail.field(out, field));
        let (words, rest) = text.as_chunks();
        words.iter().for_each(|&word| tail.fixed(out, u32::from_le_bytes(word).into(), 32));
        let last = rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        tail.fixed(out, last, 8 * rest.len() as u32);
        self.tail = tail;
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

    #[inline]
    fn make_room(&mut self, bytes: usize) {
        let needed = self.tail.at + bytes + size_of::<u64>();
        if self.out.len() < needed {
            self.out.resize(needed + 1024, 0);
        }
    }

    fn fixed(&mut self, value: u32, width: u32) {
        self.make_room(NUMBER_BYTES);
        self.tail.fixed(&mut self.out, value.into(), width);
    }

    fn vbr(&mut self, value: u64, width: u32) {
        self.make_room(2 * NUMBER_BYTES);
        self.tail.vbr(&mut self.out, value, width);
    }

    fn align(&mut self) {
        let in_word = 8 * (self.tail.at % 4) as u32 + self.tail.used;
        self.fixed(0, (32 - in_word) % 32);
    }
}
