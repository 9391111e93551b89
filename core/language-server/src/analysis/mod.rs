//! One translation unit, as the front end has understood it. What only some requests need is made on first use.

mod build;
pub mod builtins;
mod comments;
mod declarations;
mod describe;
mod layout;
mod occurrences;

use std::cell::OnceCell;

use diagnostics::{SourceMap, Span};
use driver::editor::{self, Unit};
use driver::{Files, PreambleCache};
use hlsl_syntax::{Interner, Symbol, Token, TokenKind};
use lsp_types::Range;
use rustc_hash::FxHashMap;

pub use self::build::Build;
pub use self::declarations::{Declaration, DeclarationId, Declarations, Kind};
pub use self::describe::{Signature, macro_parameters};
pub use self::layout::Placement;
pub use self::occurrences::{Meaning, Occurrence};
use crate::text::Text;
use crate::workspace::Flags;

/// Bytes of one of [`Analysis::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileRange {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl FileRange {
    pub fn contains(self, other: FileRange) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// A file, once however often it is included.
pub struct File {
    pub path: String,
    pub source: std::sync::Arc<str>,
    text: OnceCell<Text>,
    tokens: OnceCell<Vec<Token>>,
}

impl File {
    pub fn text(&self) -> &Text {
        self.text.get_or_init(|| Text::new(self.source.clone()))
    }

    /// As written, with those of directives and of inactive code. Their spans are offsets into the file.
    pub fn tokens(&self) -> &[Token] {
        self.tokens.get_or_init(|| hlsl_syntax::raw_tokens(self.source.clone(), &mut Interner::default()))
    }

    /// Whether it holds the predefined macros and those of `-D`, and so cannot be opened.
    pub fn is_command_line(&self) -> bool {
        self.path.starts_with('<')
    }
}

pub struct Analysis {
    pub unit: Unit,
    pub flags: Flags,
    /// The main file is the first.
    pub files: Vec<File>,
    /// For each file of the source map, its index in `files`.
    inclusions: Vec<usize>,
    pub declarations: Declarations,
    occurrences: OnceCell<Vec<Occurrence>>,
    /// The position of each of the parser's tokens, by where it starts.
    token_positions: OnceCell<FxHashMap<u32, usize>>,
    placements: OnceCell<Vec<Placement>>,
    build: OnceCell<Build>,
}

impl Analysis {
    pub fn new(main: &str, flags: Flags, files: &mut dyn Files, preambles: &mut PreambleCache) -> Analysis {
        let bytes = files.read(main).unwrap_or_default();
        let text = diagnostics::decode(&bytes);
        let unit = editor::analyze(main, &text, &flags.options, files, preambles);
        let mut files = Vec::new();
        let mut by_path = FxHashMap::default();
        let inclusions = unit.report.sources.files().iter().map(|file| {
            *by_path.entry(&file.name).or_insert_with(|| {
                let path = file.name.clone();
                files.push(File { path, source: file.text.clone(), text: OnceCell::new(), tokens: OnceCell::new() });
                files.len() - 1
            })
        });
        Analysis {
            inclusions: inclusions.collect(),
            declarations: Declarations::new(&unit),
            unit,
            flags,
            files,
            occurrences: OnceCell::new(),
            token_positions: OnceCell::new(),
            placements: OnceCell::new(),
            build: OnceCell::new(),
        }
    }

    pub fn main(&self) -> &str {
        &self.files[0].path
    }

    pub fn find_file(&self, path: &str) -> Option<usize> {
        self.files.iter().position(|file| file.path == path)
    }

    pub fn sources(&self) -> &SourceMap {
        &self.unit.report.sources
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.unit.program.name(symbol)
    }

    /// None if the file is not included.
    pub fn errors_in(&self, path: &str) -> Option<usize> {
        let file = self.find_file(path)?;
        let errors = self.unit.report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        Some(errors.filter(|error| self.written(error.span).is_some_and(|range| range.file == file)).count())
    }

    /// Where a token is spelled: in the `#define`, if it is from a macro's body.
    pub fn spelled(&self, span: Span) -> Option<FileRange> {
        self.locate(self.sources().spelled(span))
    }

    /// What was written for a span: the invocation, if it is from a macro's body.
    pub fn written(&self, span: Span) -> Option<FileRange> {
        self.locate(self.sources().written(span))
    }

    fn locate(&self, span: Span) -> Option<FileRange> {
        let inclusions = self.sources().files();
        let index = inclusions.partition_point(|file| file.base <= span.start).checked_sub(1)?;
        let source = &inclusions[index];
        let offset = |at: u32| source.text.floor_char_boundary((at.max(span.start) - source.base) as usize);
        Some(FileRange { file: self.inclusions[index], start: offset(span.start), end: offset(span.end) })
    }

    pub fn slice(&self, range: FileRange) -> &str {
        &self.files[range.file].source[range.start..range.end]
    }

    pub fn range(&self, range: FileRange) -> Range {
        self.files[range.file].text().range(range.start, range.end)
    }

    /// The words of a file, comments and strings aside.
    pub fn words(&self, file: usize) -> impl Iterator<Item = FileRange> {
        let words = self.files[file].tokens().iter().filter(|token| token.kind == TokenKind::Word);
        words.map(move |token| token_range(file, token))
    }

    /// The parts of a file that `#if` leaves out each time that it is included, as whole lines, in order.
    pub fn inactive(&self, file: usize) -> Vec<FileRange> {
        let skipped = self.unit.record.skipped.iter().filter_map(|&span| self.locate(span));
        let mut edges: Vec<(usize, isize)> = Vec::new();
        for range in skipped.filter(|range| range.file == file) {
            edges.extend([(range.start, 1), (range.end, -1)]);
        }
        edges.sort_unstable();
        let inclusions = self.inclusions.iter().filter(|&&each| each == file).count() as isize;
        let text = self.files[file].text();
        let mut depth = 0;
        let mut parts = Vec::new();
        for pair in edges.windows(2) {
            depth += pair[0].1;
            let start = text.line(text.line_of(pair[0].0) + 1).start;
            let is_directive = pair[1].0 < text.text.len();
            let end = if is_directive { text.line(text.line_of(pair[1].0)).start } else { pair[1].0 };
            if depth == inclusions && start < end {
                parts.push(FileRange { file, start, end });
            }
        }
        parts
    }

    /// The `#include` in `file` through which another file comes in.
    pub fn include_leading_to(&self, included: usize, file: usize) -> Option<FileRange> {
        let directive_of = |file: usize| {
            let first = self.inclusions.iter().position(|&each| each == file)?;
            self.written(self.sources().files()[first].included_at)
        };
        let directives = std::iter::successors(directive_of(included), |directive| directive_of(directive.file));
        directives.take(self.files.len()).find(|directive| directive.file == file)
    }
}

pub fn token_range(file: usize, token: &Token) -> FileRange {
    FileRange { file, start: token.span.start as usize, end: token.span.end as usize }
}
