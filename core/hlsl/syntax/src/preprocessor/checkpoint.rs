//! The preprocessor's state between two lines of the main file, from which it can go on more than once.

use diagnostics::{Diagnostics, FileId, SourceMap, Span};

use super::directive::Conditional;
use super::include::{Includes, OpenFile};
use super::macros::Macros;
use super::{Files, Options, OrFatal, Preprocessed, Preprocessor};
use crate::{Interner, Symbol, Token, TokenKind};

#[derive(Clone)]
pub struct Checkpoint {
    /// What has been made so far. The parser and the checker may add to its interner.
    pub output: Preprocessed,
    file: OpenFile,
    includes: Includes,
    macros: Macros,
    conditionals: Vec<Conditional>,
    expanded_tokens: usize,
    counter: u32,
}

impl Checkpoint {
    /// The state before the first line.
    pub fn start(main: FileId, options: &Options, sources: &SourceMap) -> Checkpoint {
        Checkpoint {
            output: Preprocessed {
                tokens: Vec::with_capacity(8192),
                interner: Interner::default(),
                files_read: Vec::new(),
                root_signature: None,
                record: options.is_for_editor.then(Box::default),
                include_ends: Vec::new(),
                pragmas: Vec::new(),
                language_version: options.language_version,
            },
            file: OpenFile::new(sources, main, 0, 0),
            includes: Includes::new(sources.file(main)),
            macros: Macros::default(),
            conditionals: Vec::new(),
            expanded_tokens: 0,
            counter: 0,
        }
    }

    /// Reads on to `end`, which is one of [`Preprocessed::include_ends`]. `None` if it no longer is, or after an error.
    pub fn advance(
        self,
        end: usize,
        options: &Options,
        files: &mut dyn Files,
        sources: &mut SourceMap,
        diagnostics: &mut Diagnostics,
    ) -> Option<Checkpoint> {
        let mut preprocessor = self.resume(options, files, sources, diagnostics);
        preprocessor.read(Some(end)).ok()?;
        (preprocessor.errors == 0 && preprocessor.include_ends.last() == Some(&end)).then(|| preprocessor.pause())
    }

    /// Reads the rest of the main file, as `sources` has it now. It must start with what has been read.
    pub fn finish(
        self,
        options: &Options,
        files: &mut dyn Files,
        sources: &mut SourceMap,
        diagnostics: &mut Diagnostics,
    ) -> Preprocessed {
        let mut preprocessor = self.resume(options, files, sources, diagnostics);
        let outcome = preprocessor
            .read(None)
            .and_then(|()| options.root_signature_macro.map_or(Ok(None), |name| preprocessor.macro_string(name)));
        let Checkpoint { mut output, includes, .. } = preprocessor.pause();
        output.files_read = includes.into_paths();
        match outcome {
            Ok(root_signature) => output.root_signature = root_signature,
            Err(_) if options.is_for_editor => {
                output.tokens.push(Token::new(TokenKind::End, Symbol::EMPTY, Span::NONE))
            }
            Err(_) => {
                output.tokens = vec![Token::new(TokenKind::End, Symbol::EMPTY, Span::NONE)];
                output.pragmas.clear();
            }
        }
        output
    }

    fn resume<'a>(
        mut self,
        options: &'a Options<'a>,
        files: &'a mut dyn Files,
        sources: &'a mut SourceMap,
        diagnostics: &'a mut Diagnostics,
    ) -> Preprocessor<'a> {
        let text = &sources.file(self.file.id).text;
        self.file.lexer.continue_in(text.clone());
        self.includes.set_main_text(text.clone());
        self.output.tokens.pop_if(|last| last.kind == TokenKind::End);
        Preprocessor {
            sources,
            diagnostics,
            files,
            options,
            interner: self.output.interner,
            output: self.output.tokens,
            pragmas: self.output.pragmas,
            record: self.output.record,
            include_ends: self.output.include_ends,
            file: self.file,
            includes: self.includes,
            macros: self.macros,
            conditionals: self.conditionals,
            expanded_tokens: self.expanded_tokens,
            counter: self.counter,
            pending: Vec::new(),
            scratch: Vec::new(),
            depth: 0,
            errors: 0,
            has_reported_lookalike: false,
        }
    }
}

impl Preprocessor<'_> {
    fn read(&mut self, pause: Option<usize>) -> OrFatal {
        if self.include_ends.is_empty() {
            self.account_for_bytes(self.sources.file(self.file.id).text.len(), Span::NONE)?;
            self.enter_predefined();
        }
        self.run(pause)
    }

    fn pause(self) -> Checkpoint {
        Checkpoint {
            output: Preprocessed {
                tokens: self.output,
                interner: self.interner,
                files_read: Vec::new(),
                root_signature: None,
                record: self.record,
                include_ends: self.include_ends,
                pragmas: self.pragmas,
                language_version: self.options.language_version,
            },
            file: self.file,
            includes: self.includes,
            macros: self.macros,
            conditionals: self.conditionals,
            expanded_tokens: self.expanded_tokens,
            counter: self.counter,
        }
    }
}
