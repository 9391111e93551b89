//! The files and macro expansions behind spans.

use std::sync::{Arc, OnceLock};

use crate::Span;

/// Offsets from here up belong to macro expansions.
const EXPANSION_BASE: u32 = 1 << 30;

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
    line_markers: Vec<LineMarker>,
}

/// The effect of a `#line` directive.
#[derive(Clone, Debug)]
struct LineMarker {
    from_line: u32,
    presumed_line: u32,
    presumed_name: Option<String>,
}

/// One use of a macro. It owns as many offsets as the macro's body has bytes.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    base: u32,
    /// The body, where it is defined.
    pub body: Span,
    /// The macro's name, where it is defined.
    pub name: Span,
    /// The whole invocation.
    pub site: Span,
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

    /// The file name and line that `#line` directives give to a real line.
    pub fn presumed(&self, line: u32) -> (&str, u32) {
        let markers = &self.line_markers[..self.line_markers.partition_point(|marker| marker.from_line <= line)];
        let name = markers.iter().rev().find_map(|marker| marker.presumed_name.as_deref()).unwrap_or(&self.name);
        (name, markers.last().map_or(line, |marker| marker.presumed_line.saturating_add(line - marker.from_line)))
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

impl SourceMap {
    pub fn add_file(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>, included_at: Span) -> FileId {
        // The gap lets the end of one file differ from the start of the next.
        let base = self.files.last().map_or(1, |last| last.base + last.text.len() as u32 + 1);
        let (name, text) = (name.into(), text.into());
        self.files.push(SourceFile {
            name,
            text,
            base,
            included_at,
            line_starts: OnceLock::new(),
            line_markers: vec![],
        });
        FileId(self.files.len() as u32 - 1)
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
            let marker = LineMarker { from_line: line + 1, presumed_line, presumed_name };
            self.files[file.0 as usize].line_markers.push(marker);
        }
    }

    /// Records a use of a macro. Returns what to add to the offsets of a token of `body` to get its span in this
    /// expansion, or `None` when the offsets have run out.
    pub fn add_expansion(&mut self, name: Span, body: Span, site: Span) -> Option<u32> {
        let base =
            self.expansions.last().map_or(EXPANSION_BASE, |last| last.base + (last.body.end - last.body.start) + 1);
        base.checked_add(body.end - body.start + 1)?;
        self.expansions.push(Expansion { base, body, name, site });
        Some(base - body.start)
    }

    /// The expansion that owns an offset, if a macro does.
    pub fn expansion_at(&self, offset: u32) -> Option<&Expansion> {
        self.expansions[..self.expansions.partition_point(|expansion| expansion.base <= offset)].last()
    }

    /// The text that the user wrote for a span: a macro's tokens resolve to its outermost invocation.
    pub fn written(&self, span: Span) -> Span {
        let (mut start, mut end) = (span.start, span.end);
        while let Some(expansion) = self.expansion_at(start) {
            start = expansion.site.start;
        }
        while let Some(expansion) = self.expansion_at(end) {
            end = expansion.site.end;
        }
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
        let start = self.written(span).start;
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
        let before = &file.text[line_start..file.text.floor_char_boundary((offset - file.base) as usize)];
        let (column, utf16_column) = (before.chars().count() as u32 + 1, before.encode_utf16().count() as u32 + 1);
        Some(Location { file: id, line, column, utf16_column })
    }

    fn file_at(&self, offset: u32) -> Option<FileId> {
        self.files.partition_point(|file| file.base <= offset).checked_sub(1).map(|index| FileId(index as u32))
    }
}
