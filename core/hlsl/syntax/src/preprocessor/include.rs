//! `#include`: finding files as DXC on Windows would, and the stack of open ones.

use std::sync::Arc;

use diagnostics::{Diagnostic, FileId, SourceFile, SourceMap, Span, decode, limits};
use rustc_hash::FxHashMap;

use super::{Fatal, OrFatal, Preprocessor};
use crate::lexer::Lexer;
use crate::{Symbol, TokenKind};

/// Where included files come from. Paths have forward slashes, no `.`, and `..` only at the start.
pub trait Files {
    fn read(&mut self, path: &str) -> Option<Vec<u8>>;

    /// The names of the files and folders in a folder, which is empty for the current one. It is asked only when a
    /// path is not found, to match letter case.
    fn list(&mut self, folder: &str) -> Vec<String>;
}

/// Paths and their text.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub Vec<(String, String)>);

impl Files for MemoryFiles {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        // Few paths end alike, and `join` allocates.
        let file_name = path.rsplit('/').next()?;
        let (_, text) = self.0.iter().find(|(name, _)| name.ends_with(file_name) && join("", name) == path)?;
        Some(text.clone().into_bytes())
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let prefix = if folder.is_empty() || folder == "/" { folder.to_owned() } else { format!("{folder}/") };
        let entry = |name: &str| Some(join("", name).strip_prefix(&prefix)?.split('/').next()?.to_owned());
        let mut names: Vec<String> = self.0.iter().filter_map(|(name, _)| entry(name)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// A file that has been read.
#[derive(Clone)]
pub(super) struct KnownFile {
    path: String,
    text: Arc<str>,
    pub is_once: bool,
    /// While this macro is defined, including the file again has no effect.
    pub guard: Option<Symbol>,
}

#[derive(Clone)]
pub(super) struct OpenFile {
    pub id: FileId,
    /// An index into [`Includes::known`].
    pub known: usize,
    pub lexer: Lexer,
    /// Where the first token starts.
    pub first_token: u32,
    /// How many conditionals the including files have open.
    pub outer_conditionals: usize,
    /// The guard whose `#endif` is being read.
    pub closed_guard: Option<Symbol>,
}

impl OpenFile {
    pub fn new(sources: &SourceMap, id: FileId, known: usize, outer_conditionals: usize) -> OpenFile {
        let source = sources.file(id);
        let mut lexer = Lexer::new(source.text.clone(), source.base);
        OpenFile { id, known, first_token: lexer.next_offset(), lexer, outer_conditionals, closed_guard: None }
    }
}

#[derive(Clone)]
pub(super) struct Includes {
    /// The files that include the current one, outermost first.
    stack: Vec<OpenFile>,
    pub known: Vec<KnownFile>,
    /// Every path that has been tried, with its index in `known`.
    tried: FxHashMap<String, Option<usize>>,
    /// The folders that have been listed.
    listings: FxHashMap<String, Vec<String>>,
    bytes_read: usize,
    directives: usize,
}

impl Includes {
    pub fn new(main: &SourceFile) -> Includes {
        let path = join("", &main.name);
        let tried = FxHashMap::from_iter([(path.clone(), Some(0))]);
        let known = vec![KnownFile { path, text: main.text.clone(), is_once: false, guard: None }];
        Includes { stack: Vec::new(), known, tried, listings: FxHashMap::default(), bytes_read: 0, directives: 0 }
    }

    pub fn into_paths(self) -> Vec<String> {
        self.known.into_iter().map(|file| file.path).collect()
    }

    pub fn set_main_text(&mut self, text: Arc<str>) {
        self.known[0].text = text;
    }

    pub fn is_in_main_file(&self) -> bool {
        self.stack.is_empty()
    }

    fn open(&mut self, files: &mut dyn Files, path: String) -> Option<usize> {
        *self.tried.entry(path).or_insert_with_key(|path| {
            let text = decode(&files.read(path)?).into();
            self.known.push(KnownFile { path: path.clone(), text, is_once: false, guard: None });
            Some(self.known.len() - 1)
        })
    }

    /// The path as the file system spells it, if each part of it fits exactly one entry.
    fn correct_case(&mut self, files: &mut dyn Files, path: &str) -> Option<String> {
        let mut corrected = String::from(if path.starts_with('/') { "/" } else { "" });
        for part in path.split('/').filter(|part| !part.is_empty()) {
            let listing = self.listings.entry(corrected.clone()).or_insert_with_key(|folder| files.list(folder));
            let entries: Vec<&String> = listing.iter().filter(|entry| entry.eq_ignore_ascii_case(part)).collect();
            corrected = match entries.as_slice() {
                [only] => join(&corrected, only),
                _ if part == ".." || part.ends_with(':') || entries.iter().any(|&entry| entry == part) => {
                    join(&corrected, part)
                }
                _ => return None,
            };
        }
        Some(corrected)
    }
}

/// `name` as seen from `folder`, in the form that [`Files`] is promised.
pub fn join(folder: &str, name: &str) -> String {
    let is_absolute = name.starts_with(['/', '\\']) || name.as_bytes().get(1) == Some(&b':');
    let folder = if is_absolute { "" } else { folder };
    let is_rooted = if folder.is_empty() { name } else { folder }.starts_with(['/', '\\']);
    let mut path = String::with_capacity(folder.len() + name.len() + 2);
    for part in folder.split(['/', '\\']).chain(name.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if !path.is_empty() && !path.ends_with("/..") => path.truncate(path.rfind('/').unwrap_or(0)),
            _ => path.extend(["/", part]),
        }
    }
    match (is_rooted, path.is_empty()) {
        (true, true) => path.push('/'),
        (false, false) => _ = path.remove(0),
        _ => {}
    }
    path
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self) -> OrFatal {
        let header = self.header();
        self.finish_directive();
        let (header, span) = match header {
            Err(Fatal) if self.is_for_editor() => return Ok(()),
            header => header?,
        };
        let Some(index) = self.find_header(&header, span)? else {
            let message = format!("'{}' file not found", &header[1..header.len() - 1]);
            self.diagnostics.push(Diagnostic::error("include-not-found", span, message));
            return if self.is_for_editor() { Ok(()) } else { Err(Fatal) };
        };
        let file = &self.includes.known[index];
        if let Some(record) = &mut self.record {
            record.includes.push((span, file.path.clone()));
        }
        if file.is_once || file.guard.is_some_and(|guard| self.macros.find(guard).is_some()) {
            return Ok(());
        }
        if self.includes.stack.len() >= limits::INCLUDE_DEPTH {
            return Err(self.past_limit(span, "#include nests deeper than", limits::INCLUDE_DEPTH));
        }
        self.account_for_bytes(file.text.len(), span)?;
        let file = &self.includes.known[index];
        if let Err(error) = diagnostics::check_decoded(&file.path, &file.text, span) {
            self.diagnostics.push(error);
            return Err(Fatal);
        }
        let id = self.sources.add_file(&file.path, file.text.clone(), span);
        self.enter_file(id, index);
        Ok(())
    }

    /// The name after `#include`, with its quotes or angle brackets.
    pub(super) fn header(&mut self) -> OrFatal<(String, Span)> {
        if self.pending.is_empty()
            && let Some(header) = self.file.lexer.header_name()
        {
            return Ok(header);
        }
        let mut token = self.next_expanded()?;
        self.report_lookalike(token)?;
        let mut text = token.spelling(&self.interner).to_owned();
        let start = token.span;
        if token.kind == TokenKind::Less {
            while !matches!(token.kind, TokenKind::Greater | TokenKind::End | TokenKind::FileEnd) {
                token = self.next_expanded()?;
                self.spend_text(token.spelling(&self.interner).len(), start)?;
                text.push_str(token.spelling(&self.interner));
            }
        }
        if token.kind == TokenKind::String || token.kind == TokenKind::Greater && text.len() > 1 {
            return Ok((text, start.to(token.span)));
        }
        Err(self.fatal(start, "expected \"FILENAME\" or <FILENAME>"))
    }

    /// A quoted name is looked for beside each open file from the innermost out, and then in the `-I` folders. A name
    /// in angle brackets is looked for in those folders first.
    pub(super) fn find_header(&mut self, header: &str, span: Span) -> OrFatal<Option<usize>> {
        self.includes.directives += 1;
        if self.includes.directives > limits::INCLUDES {
            return Err(self.past_limit(span, "files are included more often than", limits::INCLUDES));
        }
        let name = &header[1..header.len() - 1];
        let is_angled = header.starts_with('<');
        let open = self.includes.stack.len() + 1;
        let given = self.options.include_folders.len();
        for corrects_case in [false, true] {
            for place in (0..open + given).map(|step| if is_angled { (step + open) % (open + given) } else { step }) {
                self.spend_tokens(1 + name.len() / 32, span)?;
                let includes = &mut self.includes;
                let path = if place < open {
                    let includer = includes.stack.get(open - 1 - place).unwrap_or(&self.file);
                    let path = &includes.known[includer.known].path;
                    join(&path[..path.rfind('/').map_or(0, |slash| slash + 1)], name)
                } else {
                    join(&self.options.include_folders[place - open], name)
                };
                let path = if corrects_case { includes.correct_case(self.files, &path) } else { Some(path) };
                if let Some(index) = path.and_then(|path| includes.open(self.files, path)) {
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }

    pub(super) fn account_for_bytes(&mut self, bytes: usize, span: Span) -> OrFatal {
        self.includes.bytes_read += bytes;
        if bytes > limits::SOURCE_BYTES {
            return Err(self.past_limit(span, "the file has more bytes than", limits::SOURCE_BYTES));
        }
        if self.includes.bytes_read > limits::PREPROCESSED_BYTES {
            return Err(self.past_limit(span, "the included files have more bytes than", limits::PREPROCESSED_BYTES));
        }
        Ok(())
    }

    pub(super) fn enter_file(&mut self, id: FileId, known: usize) {
        let file = OpenFile::new(self.sources, id, known, self.conditionals.len());
        self.includes.stack.push(std::mem::replace(&mut self.file, file));
    }

    /// Returns false at the end of the main file.
    pub(super) fn leave_file(&mut self) -> OrFatal<bool> {
        for warning in std::mem::take(&mut self.file.lexer.warnings) {
            self.report(warning)?;
        }
        if let Some(span) = self.file.lexer.open_comment.take().filter(|_| !self.is_for_editor()) {
            return Err(self.fatal(span, "unterminated /* comment"));
        }
        for conditional in self.conditionals.split_off(self.file.outer_conditionals) {
            self.error(conditional.span, "unterminated conditional directive")?;
        }
        Ok(self.includes.stack.pop().map(|includer| self.file = includer).is_some())
    }
}
