//! Keeps the preamble of a file from one compile to the next: its start up to an `#include`, preprocessed, parsed and
//! checked. Most of a production shader is headers, and most edits come after them.

use std::sync::Arc;

use diagnostics::{Diagnostics, FileId, SourceMap};
use hlsl_sema::CheckedPreamble;
use hlsl_sema::hir::Program;
use hlsl_syntax::ast::Ast;
use hlsl_syntax::{Checkpoint, Interner, ParsedPreamble, Preprocessed};

use crate::{Files, Report};

/// How many pairs of a file and its flags are remembered.
const ENTRIES: usize = 4;

/// What earlier compiles found in their headers. A compile that uses it gives the same result as one that does not.
#[derive(Default)]
pub struct PreambleCache {
    /// The most recent last.
    entries: Vec<Entry>,
    hits: usize,
}

/// The options of the front end's phases.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub syntax: hlsl_syntax::Options<'a>,
    pub sema: hlsl_sema::Options<'a>,
}

/// All that a preamble depends on, but for text.
#[derive(PartialEq)]
struct Key {
    name: String,
    defines: Vec<String>,
    include_folders: Vec<String>,
    syntax: hlsl_syntax::Options<'static>,
    sema: hlsl_sema::Options<'static>,
}

struct Entry {
    key: Key,
    /// The main file of the last compile.
    text: Arc<str>,
    include_ends: Vec<usize>,
    attempt: Option<Attempt>,
}

/// An attempt to keep the main file's text up to `end`. One that failed is remembered too, so that it is not repeated.
struct Attempt {
    end: usize,
    accesses: Vec<Access>,
    preamble: Option<Preamble>,
}

#[derive(Clone)]
struct Preamble {
    sources: SourceMap,
    preprocessed: Phase<Checkpoint>,
    parsed: Phase<ParsedPreamble>,
    checked: Phase<CheckedPreamble>,
}

/// The state of a phase, and the warnings that it has given.
#[derive(Clone)]
struct Phase<T> {
    state: T,
    warnings: Diagnostics,
}

/// The phases after preprocessing, each of which goes on from the preamble if there is one.
#[derive(Default)]
pub struct LaterPhases {
    parsed: Option<Phase<ParsedPreamble>>,
    checked: Option<Phase<CheckedPreamble>>,
}

impl PreambleCache {
    /// How many compiles have started from a preamble that an earlier one made.
    pub fn hits(&self) -> usize {
        self.hits
    }

    /// Preprocesses the report's only file.
    #[doc(hidden)]
    pub fn preprocess(
        &mut self,
        settings: &Settings<'_>,
        files: &mut dyn Files,
        report: &mut Report,
    ) -> (Preprocessed, LaterPhases) {
        let main = report.sources.file(MAIN);
        let text = main.text.clone();
        let key = Key::new(&main.name, settings);
        let earlier = self.entries.extract_if(.., |entry| entry.key == key).next();
        let attempt = earlier.and_then(|entry| self.renew(entry, settings, files, &report.sources));
        let (checkpoint, later) = match attempt.as_ref().and_then(|attempt| attempt.preamble.clone()) {
            Some(Preamble { sources, preprocessed, parsed, checked }) => {
                report.sources = sources;
                report.sources.edit_first_file(text.clone());
                (preprocessed.resume(report), LaterPhases { parsed: Some(parsed), checked: Some(checked) })
            }
            None => (Checkpoint::start(MAIN, &settings.syntax, &report.sources), LaterPhases::default()),
        };
        let tokens = checkpoint.finish(&settings.syntax, files, &mut report.sources, &mut report.diagnostics);
        if self.entries.len() == ENTRIES {
            self.entries.remove(0);
        }
        self.entries.push(Entry { key, text, include_ends: tokens.include_ends.clone(), attempt });
        (tokens, later)
    }

    /// The preamble ends at the last `#include` before the first byte that changed since the last compile.
    fn renew(
        &mut self,
        entry: Entry,
        settings: &Settings<'_>,
        files: &mut dyn Files,
        sources: &SourceMap,
    ) -> Option<Attempt> {
        let text = &sources.file(MAIN).text;
        // The byte at the end of a directive is the line break, which must still be one.
        let is_unchanged = |&&end: &&usize| {
            let start = text.as_bytes().get(..=end);
            end > 0 && start.is_some() && start == entry.text.as_bytes().get(..=end)
        };
        let end = *entry.include_ends.iter().rev().find(is_unchanged)?;
        let is_current = |attempt: &Attempt| attempt.end == end && attempt.accesses.iter().all(|it| it.holds(files));
        if let Some(attempt) = entry.attempt.filter(is_current) {
            self.hits += usize::from(attempt.preamble.is_some());
            return Some(attempt);
        }
        let mut files = LoggedFiles { files, accesses: Vec::new() };
        let preamble = Preamble::new(end, settings, &mut files, sources.clone());
        Some(Attempt { end, accesses: files.accesses, preamble })
    }
}

const MAIN: FileId = FileId(0);

impl Key {
    fn new(name: &str, Settings { syntax, sema }: &Settings<'_>) -> Key {
        Key {
            name: name.into(),
            defines: syntax.defines.into(),
            include_folders: syntax.include_folders.into(),
            syntax: hlsl_syntax::Options { defines: &[], include_folders: &[], root_signature_macro: None, ..*syntax },
            sema: hlsl_sema::Options { entry: "", ..*sema },
        }
    }
}

impl Preamble {
    /// `None` if the text up to `end` is not a valid file by itself, as when a namespace is open there.
    fn new(end: usize, settings: &Settings<'_>, files: &mut dyn Files, mut sources: SourceMap) -> Option<Preamble> {
        let start = Checkpoint::start(MAIN, &settings.syntax, &sources);
        let mut preprocessed =
            Phase::run(|warnings| start.advance(end, &settings.syntax, files, &mut sources, warnings))?;
        let (main, included) = sources.files().split_first()?;
        if included.iter().any(|file| Arc::ptr_eq(&file.text, &main.text)) {
            return None;
        }
        let tokens = &mut preprocessed.state.output;
        let parsed = Phase::run(|warnings| Some(ParsedPreamble::default().advance(tokens, warnings)))?;
        let ast = &parsed.state.ast;
        let checked =
            Phase::run(|warnings| Some(CheckedPreamble::new(ast, &mut tokens.interner, &settings.sema, warnings)))?;
        Some(Preamble { sources, preprocessed, parsed, checked })
    }
}

impl<T> Phase<T> {
    fn run(phase: impl FnOnce(&mut Diagnostics) -> Option<T>) -> Option<Phase<T>> {
        let mut warnings = Diagnostics::default();
        let state = phase(&mut warnings)?;
        (!warnings.has_errors()).then_some(Phase { state, warnings })
    }

    fn resume(self, report: &mut Report) -> T {
        report.diagnostics.extend(self.warnings.into_vec());
        self.state
    }
}

impl LaterPhases {
    pub fn parse(&mut self, tokens: &mut Preprocessed, report: &mut Report) -> Ast {
        let first = report.diagnostics.len();
        let preamble = self.parsed.take().map(|phase| phase.resume(report)).unwrap_or_default();
        let ast = preamble.advance(tokens, &mut report.diagnostics).ast;
        report.interleave(first);
        let first = report.diagnostics.len();
        hlsl_syntax::warn_of_empty_bodies(&ast, &report.sources, &mut report.diagnostics);
        report.interleave(first);
        ast
    }

    /// The program takes the interner from `tokens`.
    pub fn check(self, ast: &Ast, tokens: &mut Preprocessed, settings: &Settings<'_>, report: &mut Report) -> Program {
        let first = report.diagnostics.len();
        let names = tokens.interner.take();
        let program = match self.checked {
            Some(phase) => phase.resume(report).finish(ast, names, &settings.sema, &mut report.diagnostics),
            None => hlsl_sema::check(ast, names, &settings.sema, &mut report.diagnostics),
        };
        report.interleave(first);
        program
    }

    /// The checker after the preamble, or at the start of the file if there is none.
    pub fn into_checker(self, names: &mut Interner, settings: &Settings<'_>, report: &mut Report) -> CheckedPreamble {
        match self.checked {
            Some(phase) => phase.resume(report),
            None => CheckedPreamble::new(&Ast::default(), names, &settings.sema, &mut report.diagnostics),
        }
    }
}

/// A question to the file system, with its answer. They are asked again in their order, so that no file is read that
/// a compile without the preamble would not read.
enum Access {
    Read(String, Option<Vec<u8>>),
    List(String, Vec<String>),
}

impl Access {
    fn holds(&self, files: &mut dyn Files) -> bool {
        match self {
            Access::Read(path, bytes) => files.read(path) == *bytes,
            Access::List(folder, names) => files.list(folder) == *names,
        }
    }
}

struct LoggedFiles<'a> {
    files: &'a mut dyn Files,
    accesses: Vec<Access>,
}

impl Files for LoggedFiles<'_> {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let bytes = self.files.read(path);
        self.accesses.push(Access::Read(path.into(), bytes.clone()));
        bytes
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let names = self.files.list(folder);
        self.accesses.push(Access::List(folder.into(), names.clone()));
        names
    }
}
