//! A text whose byte offsets can be turned into the protocol's lines and UTF-16 columns, and back.

use std::sync::Arc;

use lsp_types::{Position, Range};

#[derive(Clone)]
pub struct Text {
    pub text: Arc<str>,
    line_starts: Vec<usize>,
    /// The offset after each character outside ASCII, in bytes and in UTF-16 code units.
    wide_ends: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(text: Arc<str>) -> Text {
        let mut line_starts = vec![0];
        let mut wide_ends = Vec::new();
        let mut units = 0;
        for (at, character) in text.char_indices() {
            units += character.len_utf16();
            if character == '\n' || character == '\r' && !text[at + 1..].starts_with('\n') {
                line_starts.push(at + 1);
            } else if !character.is_ascii() {
                wide_ends.push((at + character.len_utf8(), units));
            }
        }
        Text { text, line_starts, wide_ends }
    }

    fn units_before(&self, offset: usize) -> usize {
        let earlier = &self.wide_ends[..self.wide_ends.partition_point(|&(end, _)| end <= offset)];
        earlier.last().map_or(offset, |&(end, units)| units + offset - end)
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, without its ending. A line past the last is empty, at the end of the text.
    pub fn line(&self, line: usize) -> std::ops::Range<usize> {
        let start_of = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        let start = start_of(line);
        start..start + self.text[start..start_of(line.saturating_add(1))].trim_end_matches(['\n', '\r']).len()
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        Position::new(line as u32, (self.units_before(offset) - self.units_before(self.line_starts[line])) as u32)
    }

    pub fn range(&self, start: usize, end: usize) -> Range {
        Range::new(self.position(start), self.position(end))
    }

    /// A column past the end of its line means the end, and one inside a character means its start.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line as usize);
        let wanted = self.units_before(line.start) + (position.character as usize).min(line.len());
        let earlier = &self.wide_ends[..self.wide_ends.partition_point(|&(_, units)| units <= wanted)];
        let offset = earlier.last().map_or(wanted, |&(end, units)| end + wanted - units);
        self.text.floor_char_boundary(offset.min(line.end))
    }
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_and_lines_end_in_three_ways() {
        let text = Text::new("é😀a\r\n日b\rc\nd".into());
        for (letter, line, column) in [('a', 0, 3), ('b', 1, 1), ('c', 2, 0), ('d', 3, 0)] {
            let offset = text.text.find(letter).unwrap();
            assert_eq!(text.position(offset), Position::new(line, column));
            assert_eq!(text.offset(Position::new(line, column)), offset);
        }
        assert_eq!(text.offset(Position::new(0, 2)), "é".len());
        assert_eq!(text.offset(Position::new(0, u32::MAX)), "é😀a".len());
        assert_eq!(text.offset(Position::new(u32::MAX, 0)), text.text.len());
    }
}
