//! LLVM's bitstream: nested blocks of records, each a code and a list of numbers. It knows nothing of IR.

mod reader;
mod writer;

pub(crate) use reader::{BitReader, Entry};
pub(crate) use writer::BitWriter;

pub(crate) const MAGIC: &[u8; 4] = b"BC\xc0\xde";

// Every item starts with one of these ids, or with that of an abbreviation.
const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const PLAIN_RECORD: u32 = 3;
const FIRST_ABBREVIATION: u32 = 4;

/// The width of those ids outside any block.
const TOP_LEVEL_ID_WIDTH: u32 = 2;

// How an abbreviation stores a field.
const FIXED: u32 = 1;
const VBR: u32 = 2;
const ARRAY: u32 = 3;
const CHAR6: u32 = 4;
const BLOB: u32 = 5;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bytes::Cursor;

    #[test]
    fn records_read_back_as_written() {
        let mut random = fastrand::Rng::with_seed(1);
        let records: Vec<(u32, Vec<u64>)> = (0..500)
            .map(|_| (random.u32(..64), (0..random.u8(..9)).map(|_| random.u64(..) >> random.u32(..64)).collect()))
            .collect();
        let mut writer = BitWriter::new(Vec::new());
        writer.enter_block(8);
        writer.text_record(1, &[300], b"a\xffz");
        writer.enter_block(9);
        records.iter().for_each(|(code, fields)| writer.record(*code, fields));
        writer.end_block();
        writer.text_record(2, &[], b"b");
        writer.end_block();
        let bytes = writer.finish();

        let mut reader = BitReader::new(Cursor::new(&bytes)).unwrap();
        let mut expect = |entry, expected: &[u64]| {
            let mut fields = Vec::new();
            assert_eq!((reader.next(&mut fields).unwrap(), &fields[..]), (entry, expected));
        };
        expect(Entry::Block(8), &[]);
        expect(Entry::Record(1), &[300, 97, 255, 122]);
        expect(Entry::Block(9), &[]);
        records.iter().for_each(|(code, fields)| expect(Entry::Record(*code), fields));
        expect(Entry::End, &[]);
        expect(Entry::Record(2), &[98]);
        expect(Entry::End, &[]);
    }
}
