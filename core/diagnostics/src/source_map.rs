//! The files and macro expansions behind spans.

use std::sync::{Arc, OnceLock};

use crate::{Span, limits};

/// The first file has room up to here, so that an edit of it moves no span in the others.
const INCLUDED_BASE: u32 = limits::SOURCE_BYTES as u32 + 2;

/// Offsets from here up belong to macro expansions.
const EXPANSION_BASE: u32 = 1 << 30;

/// Columns are counted from the start of a block of this many bytes, so that a long line costs no more than a short one.
const COLUMN_BLOCK: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: Arc<str>,
    /// The offset of the first byte of `text`.
    pub base: u32,
    /// The `#include` that brought the file in.
    pub included_at: Span,
    line_starts: OnceLock<Vec<u32>>,
    /// What [`count_characters`] gives for the text before each block.
    block_counts: OnceLock<Vec<[u32; 2]>>,
    line_markers: Vec<LineMarker>,
}

/// The effect of a `#line` directive.
#[derive(Clone, Debug)]
struct LineMarker {
    from_line: u32,
    presumed_line: u32,
    /// From this directive or an earlier one.
    presumed_name: Option<Arc<str>>,
}

/// One use of a macro. It owns as many offsets as the macro's body has bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expansion {
    base: u32,
    /// The body, where it is defined.
    body: Span,
    /// The macro's name, where it is defined.
    pub name: Span,
    /// The whole invocation.
    pub site: Span,
    /// The ends of `site` in a file. A chain of macros can be too long to follow for each token.
    outermost: Span,
}

/// A place in a file. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
    /// The column in UTF-16 code units, which is how browsers count.
    pub utf16_column: u32,
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
    expansions: Vec<Expansion>,
}

impl SourceFile {
    /// The span of a byte range of this file's text.
    #[inline]
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.base + start as u32, self.base + end as u32)
    }

    /// The text of a line, without its ending.
    pub fn line(&self, line: u32) -> &str {
        let starts = self.line_starts();
        let start = starts.get(line as usize - 1).map_or(self.text.len(), |&at| at as usize);
        let end = starts.get(line as usize).map_or(self.text.len(), |&at| at as usize);
        self.text[start..end].trim_end_matches(['\n', '\r'])
    }

    /// The offsets of a line in the text, without its ending. None if there is no such line.
    pub fn line_range(&self, line: u32) -> Option<std::ops::Range<usize>> {
        let start = *self.line_starts().get((line as usize).checked_sub(1)?)? as usize;
        Some(start..start + self.line(line).len())
    }

    /// The file name and line that `#line` directives give to a real line.
    pub fn presumed(&self, line: u32) -> (&str, u32) {
        let markers = &self.line_markers[..self.line_markers.partition_point(|marker| marker.from_line <= line)];
        let Some(marker) = markers.last() else { return (&self.name, line) };
        let name = marker.presumed_name.as_deref().unwrap_or(&self.name);
        (name, marker.presumed_line.saturating_add(line - marker.from_line))
    }

    /// The text of a line before an offset in it, and from there on.
    pub(crate) fn split_line(&self, offset: u32) -> (&str, &str) {
        let number = self.line_of(offset);
        let line = self.line(number);
        let start = self.line_starts()[number as usize - 1];
        line.split_at(line.floor_char_boundary((offset - self.base - start) as usize))
    }

    /// What [`count_characters`] gives for the text before a byte.
    fn count_before(&self, at: usize) -> [u32; 2] {
        let bytes = self.text.as_bytes();
        let blocks = self.block_counts.get_or_init(|| {
            let mut counts = vec![[0, 0]];
            for block in bytes.chunks(COLUMN_BLOCK) {
                counts.push(count_characters(counts[counts.len() - 1], block));
            }
            counts
        });
        count_characters(blocks[at / COLUMN_BLOCK], &bytes[at - at % COLUMN_BLOCK..at])
    }

    fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset - self.base) as u32
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line);
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }
}

/// Adds the characters that start in some UTF-8, and their UTF-16 code units, to counts of both.
fn count_characters(counts: [u32; 2], bytes: &[u8]) -> [u32; 2] {
    bytes.iter().fold(counts, |[characters, units], &byte| {
        let starts = u32::from(byte & 0xc0 != 0x80);
        [characters + starts, units + starts + u32::from(byte >= 0xf0)]
    })
}

impl SourceMap {
    pub fn add_file(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>, included_at: Span) -> FileId {
        // The gap lets the end of one file differ from the start of the next.
        let base = self.files.last().map_or(1, |last| (last.base + last.text.len() as u32 + 1).max(INCLUDED_BASE));
        let name = name.into();
        let text = text.into();
        self.files.push(SourceFile {
            name,
            text,
            base,
            included_at,
            line_starts: OnceLock::new(),
            block_counts: OnceLock::new(),
            line_markers: vec![],
        });
        FileId(self.files.len() as u32 - 1)
    }

    /// Gives the first file another text. Spans in the start that both texts share stay valid.
    pub fn edit_first_file(&mut self, text: Arc<str>) {
        let file = &mut self.files[0];
        file.text = text;
        file.line_starts.take();
        file.block_counts.take();
    }

    #[inline]
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Records a `#line` directive that stands at `directive`.
    pub fn add_line_marker(&mut self, directive: Span, presumed_line: u32, presumed_name: Option<String>) {
        if let Some((file, line)) = self.line(directive) {
            let markers = &mut self.files[file.0 as usize].line_markers;
            let presumed_name = presumed_name.map(Arc::from).or_else(|| markers.last()?.presumed_name.clone());
            markers.push(LineMarker { from_line: line + 1, presumed_line, presumed_name });
        }
    }

    /// Records a use of a macro. Returns what to add to the offsets of a token of `body` to get its span in this
    /// expansion, or `None` when the offsets have run out.
    pub fn add_expansion(&mut self, name: Span, body: Span, site: Span) -> Option<u32> {
        let base =
            self.expansions.last().map_or(EXPANSION_BASE, |last| last.base + (last.body.end - last.body.start) + 1);
        base.checked_add(body.end - body.start + 1)?;
        self.expansions.push(Expansion { base, body, name, site, outermost: self.in_files(site) });
        Some(base - body.start)
    }

    /// The expansion that owns an offset, if a macro does.
    pub(crate) fn expansion_at(&self, offset: u32) -> Option<&Expansion> {
        if offset < EXPANSION_BASE {
            return None;
        }
        self.expansions[..self.expansions.partition_point(|expansion| expansion.base <= offset)].last()
    }

    fn in_files(&self, span: Span) -> Span {
        let start = self.expansion_at(span.start).map_or(span.start, |expansion| expansion.outermost.start);
        Span::new(start, self.expansion_at(span.end).map_or(span.end, |expansion| expansion.outermost.end))
    }

    /// Whether a span starts in the expansion of a macro, or among its arguments. It searches every expansion.
    pub fn is_in_macro(&self, span: Span) -> bool {
        let contains = |invocation: Span| (invocation.start..invocation.end).contains(&span.start);
        self.written(span) != span || self.expansions.iter().any(|expansion| contains(expansion.outermost))
    }

    /// The text that the user wrote for a span: a macro's tokens resolve to its outermost invocation.
    pub fn written(&self, span: Span) -> Span {
        let Span { start, end } = self.in_files(span);
        let same_file = end >= start && self.file_at(start) == self.file_at(end);
        Span::new(start, if same_file { end } else { start })
    }

    /// Where the first token of a span is spelled: inside the definition, for a macro's token.
    pub fn spelled(&self, span: Span) -> Span {
        let Some(expansion) = self.expansion_at(span.start) else { return self.written(span) };
        let start = span.start - expansion.base + expansion.body.start;
        Span::new(start, start.saturating_add(span.end.saturating_sub(span.start)).min(expansion.body.end))
    }

    /// The source text of a span, as written.
    pub fn text(&self, span: Span) -> &str {
        let span = self.written(span);
        let Some(file) = self.file_at(span.start).map(|id| self.file(id)) else { return "" };
        file.text.get((span.start - file.base) as usize..(span.end - file.base) as usize).unwrap_or("")
    }

    /// The file and line on which a span starts. Cheaper than [`SourceMap::locate`].
    pub fn line(&self, span: Span) -> Option<(FileId, u32)> {
        let start = self.expansion_at(span.start).map_or(span.start, |expansion| expansion.outermost.start);
        let file = self.file_at(start)?;
        Some((file, self.file(file).line_of(start)))
    }

    /// Where a span starts and ends, as written.
    pub fn locate(&self, span: Span) -> Option<(Location, Location)> {
        let span = self.written(span);
        Some((self.location(span.start)?, self.location(span.end)?))
    }

    fn location(&self, offset: u32) -> Option<Location> {
        let id = self.file_at(offset)?;
        let file = self.file(id);
        let line = file.line_of(offset);
        let line_start = file.line_starts()[line as usize - 1] as usize;
        let at = file.text.floor_char_boundary((offset - file.base) as usize);
        let [column, utf16_column] = if at - line_start < COLUMN_BLOCK {
            count_characters([1, 1], &file.text.as_bytes()[line_start..at])
        } else {
            let start = file.count_before(line_start);
            let end = file.count_before(at);
            [end[0] - start[0] + 1, end[1] - start[1] + 1]
        };
        Some(Location { file: id, line, column, utf16_column })
    }

    fn file_at(&self, offset: u32) -> Option<FileId> {
        self.files.partition_point(|file| file.base <= offset).checked_sub(1).map(|index| FileId(index as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_on_lines_of_any_length() {
        for repeats in [1, 1000] {
            let mut sources = SourceMap::default();
            let text = format!("é\r\n{}x", "aé日😀".repeat(repeats));
            let file = sources.add_file("a", text.as_str(), Span::NONE);
            let (start, _) = sources.locate(sources.file(file).span(text.len() - 1, text.len())).unwrap();
            let repeats = repeats as u32;
            assert_eq!((start.line, start.column, start.utf16_column), (2, 4 * repeats + 1, 5 * repeats + 1));
        }
    }
}
