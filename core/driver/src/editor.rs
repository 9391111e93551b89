//! The front end as an editor runs it: on half-typed source, recording what each name means.

use diagnostics::Span;
use dxil::target::Profile;
use hlsl_sema::hir::Program;
use hlsl_sema::index::Index;
use hlsl_syntax::ast::{Ast, Name};
use hlsl_syntax::{PreprocessingRecord, Token, join_path};

use crate::encoding::EncodedFiles;
use crate::frontend::settings;
use crate::json::EntrySuggestion;
use crate::{Files, Options, PreambleCache, Report, suggest};

/// A word that no program declares. An editor puts it where it wants completions.
pub const CURSOR: &str = "__dxilc_cursor";

/// A translation unit, with the result of each phase.
pub struct Unit {
    /// Its diagnostics include those that follow from recovery, and are not for showing.
    pub report: Report,
    pub tokens: Vec<Token>,
    pub record: PreprocessingRecord,
    pub ast: Ast,
    pub program: Program,
    pub index: Index,
    pub profile: Profile,
    pub entries: Vec<EntrySuggestion>,
}

/// Without `-T`, the text is taken as a library.
pub fn analyze(name: &str, text: &str, options: &Options, files: &mut dyn Files, cache: &mut PreambleCache) -> Unit {
    let mut report = Report::default();
    report.sources.add_file(name, text, Span::NONE);
    let mut settings = settings(options);
    settings.syntax.is_for_editor = true;
    settings.sema.is_for_editor = true;
    let profile = settings.sema.profile;
    let (mut preprocessed, mut later) =
        cache.preprocess(&settings, &mut EncodedFiles(files, options.encoding), &mut report);
    let ast = later.parse(&mut preprocessed, &mut report);
    let mut names = preprocessed.interner;
    let tokens = preprocessed.tokens;
    let entries = suggest::entries(&ast, &names, options.entry(), Some(profile.model));
    let cursor = report.sources.files().iter().find_map(|file| {
        let start = file.text.find(CURSOR)?;
        Some(Name { symbol: names.intern(CURSOR), span: file.span(start, start + CURSOR.len()) })
    });
    let checker = later.into_checker(&mut names, &settings, &mut report);
    let (program, index) = checker.finish_for_editor(&ast, names, &settings.sema, cursor, &mut report.diagnostics);
    Unit { report, tokens, record: *preprocessed.record.unwrap_or_default(), ast, program, index, profile, entries }
}

/// The folders of `-I`.
pub fn include_folders(options: &Options) -> &[String] {
    &options.include_folders
}

/// Makes the folders of `-I` relative to `base`.
pub fn resolve_include_folders(options: &mut Options, base: &str) {
    options.include_folders.iter_mut().for_each(|folder| *folder = join_path(base, folder));
}

/// Whether `-E` is given.
pub fn names_entry(options: &Options) -> bool {
    options.entry.is_some()
}
