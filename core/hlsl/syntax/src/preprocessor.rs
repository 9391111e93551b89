//! The C preprocessor. It turns a file and its includes straight into the parser's tokens.

mod checkpoint;
mod condition;
mod directive;
mod expansion;
mod include;
mod macros;
mod pragma;
mod predefined;
mod print;
mod record;

pub use checkpoint::Checkpoint;
use diagnostics::{Diagnostic, Diagnostics, FileId, SourceMap, Span, limits};
pub use include::{Files, MemoryFiles, join as join_path};
pub use print::PreprocessedText;
pub use record::{MacroDefinition, MacroReference, PreprocessingRecord};

use self::directive::Conditional;
use self::include::{Includes, OpenFile};
use self::macros::Macros;
pub use self::pragma::DiagnosticPragmas;
pub(crate) use self::pragma::{Pragma, PragmaKind};
use crate::{Interner, LocatedString, Symbol, Token, TokenFlags, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options<'a> {
    /// The year given with `-HV`.
    pub language_version: u32,
    /// DXIL's number for the shader kind, which is the value of `__SHADER_TARGET_STAGE`.
    pub stage: u32,
    pub shader_model: (u32, u32),
    pub enable_16bit_types: bool,
    /// Whether `##` joins arguments after their expansion, as in FXC.
    pub expands_pasted_arguments: bool,
    /// `NAME` or `NAME=VALUE`, as given with `-D`.
    pub defines: &'a [String],
    pub include_folders: &'a [String],
    /// The macro named by `-rootsig-define`.
    pub root_signature_macro: Option<&'a str>,
    /// Whether to keep a [`PreprocessingRecord`], to go on after most errors, and to keep the tokens before any other.
    pub is_for_editor: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options {
            language_version: 2021,
            stage: 0,
            shader_model: (6, 0),
            enable_16bit_types: false,
            expands_pasted_arguments: false,
            defines: &[],
            include_folders: &[],
            root_signature_macro: None,
            is_for_editor: false,
        }
    }
}

#[derive(Clone)]
pub struct Preprocessed {
    /// The last one is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    pub interner: Interner,
    /// The main file and each included one, once, in the order of reading.
    pub files_read: Vec<String>,
    /// What [`Options::root_signature_macro`] expands to at the end of the file.
    pub root_signature: Option<LocatedString>,
    /// From [`Options::is_for_editor`]. With it, the parser also keeps what it can of half-typed code.
    pub record: Option<Box<PreprocessingRecord>>,
    /// The offsets in the main file at which an `#include` had been read, and where a [`Checkpoint`] can be taken.
    pub include_ends: Vec<usize>,
    pub(crate) pragmas: Vec<Pragma>,
    pub(crate) language_version: u32,
}

/// After an error that makes the rest meaningless, such as a missing include, the result has no tokens but the end.
pub fn preprocess(
    main: FileId,
    options: &Options,
    files: &mut dyn Files,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    Checkpoint::start(main, options, sources).finish(options, files, sources, diagnostics)
}

/// Whether the parser can take a token as it is.
#[inline]
fn is_ordinary(token: Token) -> bool {
    token.kind as u8 <= TokenKind::String as u8 && !token.flags.contains(TokenFlags::LOOKALIKE)
}

/// An error that has been reported, and that ends preprocessing.
struct Fatal;

type OrFatal<T = ()> = Result<T, Fatal>;

struct Preprocessor<'a> {
    sources: &'a mut SourceMap,
    diagnostics: &'a mut Diagnostics,
    interner: Interner,
    file: OpenFile,
    files: &'a mut dyn Files,
    options: &'a Options<'a>,
    includes: Includes,
    macros: Macros,
    conditionals: Vec<Conditional>,
    /// Tokens to read before the file's, last first.
    pending: Vec<Token>,
    /// A stack of the arguments and results of the expansions in progress.
    scratch: Vec<Token>,
    output: Vec<Token>,
    pragmas: Vec<Pragma>,
    include_ends: Vec<usize>,
    /// How many expansions wait for their arguments.
    depth: u32,
    expanded_tokens: usize,
    counter: u32,
    errors: usize,
    has_reported_lookalike: bool,
    record: Option<Box<PreprocessingRecord>>,
}

impl Preprocessor<'_> {
    /// Reads to the end, or until an `#include` of the main file ends at the offset `pause`.
    fn run(&mut self, pause: Option<usize>) -> OrFatal {
        loop {
            let token = if self.pending.is_empty() { self.copy_plain_tokens() } else { self.next_raw() };
            let token = self.expanded(token)?;
            if is_ordinary(token) {
                self.emit(token)?;
                continue;
            }
            match token.kind {
                TokenKind::Directive => self.directive(token.span)?,
                TokenKind::FileEnd => {
                    if !self.leave_file()? {
                        return self.emit_end(token.span);
                    }
                    if self.includes.is_in_main_file() {
                        self.include_ends.push(self.file.lexer.position());
                        if pause == Some(self.file.lexer.position()) {
                            return self.emit_end(token.span);
                        }
                    }
                }
                _ => self.emit_faulty(token)?,
            }
        }
    }

    /// Errors at the end of the input are shown after its last token, not on a blank line.
    fn emit_end(&mut self, file_end: Span) -> OrFatal {
        let end = self.output.last().map_or(file_end, |last| self.sources.written(last.span)).end;
        self.emit(Token::new(TokenKind::End, Symbol::EMPTY, Span::new(end, end)))
    }

    /// Sends tokens from the file straight to the output, and returns the first that needs more than that.
    fn copy_plain_tokens(&mut self) -> Token {
        loop {
            let token = self.file.lexer.next(&mut self.interner);
            if !is_ordinary(token) || self.macros.find(token.symbol).is_some() || self.output.len() == limits::TOKENS {
                return token;
            }
            self.output.push(token);
        }
    }

    #[inline]
    fn emit(&mut self, token: Token) -> OrFatal {
        if self.output.len() == limits::TOKENS {
            return Err(self.past_limit(token.span, "the program has more tokens than", limits::TOKENS));
        }
        self.output.push(token);
        Ok(())
    }

    #[cold]
    fn emit_faulty(&mut self, token: Token) -> OrFatal {
        if token.kind != TokenKind::Stray {
            self.report_lookalike(token)?;
            return self.emit(token);
        }
        let message = match self.interner.text(token.symbol).chars().next().unwrap_or('\0') {
            quote @ ('"' | '\'') => format!("missing terminating {quote} character"),
            c @ ('‘' | '’') => format!("{c} is a typographic quote; write ' in its place"),
            '\x1b' => "this is a terminal's colour code; save the source without colours".into(),
            char::REPLACEMENT_CHARACTER => {
                "this character is not UTF-8; only comments may be in another encoding".into()
            }
            c if c.is_ascii_graphic() => format!("unexpected character '{c}'"),
            c if c.is_control() => format!("unexpected character U+{:04X}", u32::from(c)),
            c => format!("unexpected character '{c}' (U+{:04X}); code is written in ASCII", u32::from(c)),
        };
        self.error(token.span, message)
    }

    /// Reports only the first, since text from a word processor or a web page is full of them.
    fn report_lookalike(&mut self, token: Token) -> OrFatal {
        if !token.flags.contains(TokenFlags::LOOKALIKE) || std::mem::replace(&mut self.has_reported_lookalike, true) {
            return Ok(());
        }
        let (what, plain) = if token.kind == TokenKind::Minus { ("dash", '-') } else { ("quote", '"') };
        let message = format!("this is a typographic {what}, as pasted from a web page; write {plain} in its place");
        self.report(Diagnostic::error("typographic-character", token.span, message))
    }

    /// The next token, with no macro expanded.
    #[inline(never)]
    fn next_raw(&mut self) -> Token {
        while let Some(token) = self.pending.pop() {
            if token.kind != TokenKind::ExpansionEnd {
                return token;
            }
            self.macros.list[token.symbol.index()].is_expanding = false;
        }
        self.file.lexer.next(&mut self.interner)
    }

    #[inline]
    fn next_expanded(&mut self) -> OrFatal<Token> {
        let token = self.next_raw();
        self.expanded(token)
    }

    /// The first token that `token` leads to once macros are expanded.
    #[inline]
    fn expanded(&mut self, mut token: Token) -> OrFatal<Token> {
        while let Some(index) = self.macros.find(token.symbol)
            && self.expand(index, &mut token)?
        {
            token = self.next_raw();
        }
        Ok(token)
    }

    /// `None` if there is no such macro.
    fn macro_string(&mut self, name: &str) -> OrFatal<Option<LocatedString>> {
        let symbol = self.interner.intern(name);
        let Some(index) = self.macros.find(symbol) else { return Ok(None) };
        let span = self.macros.list[index].name;
        self.pending.push(Token::new(TokenKind::Word, symbol, span));
        let mut string = LocatedString::default();
        loop {
            let token = self.next_expanded()?;
            match token.kind {
                TokenKind::String => string.push(token, &self.interner),
                TokenKind::FileEnd => return Ok(Some(string)),
                _ => string.push_unquoted(token, &self.interner),
            }
        }
    }

    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> OrFatal {
        if self.is_for_editor() && self.errors + 1 == limits::SYNTAX_ERRORS {
            return Ok(());
        }
        self.errors += usize::from(diagnostic.is_error());
        if diagnostic.is_error() || self.diagnostics.len() < limits::DIAGNOSTICS {
            self.diagnostics.push(diagnostic);
        }
        if self.errors < limits::SYNTAX_ERRORS { Ok(()) } else { Err(Fatal) }
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) -> OrFatal {
        self.report(Diagnostic::error("preprocessor", span, message))
    }

    #[cold]
    fn fatal(&mut self, span: Span, message: impl Into<String>) -> Fatal {
        self.diagnostics.push(Diagnostic::error("preprocessor", span, message));
        Fatal
    }

    #[cold]
    fn past_limit(&mut self, span: Span, what: &str, limit: usize) -> Fatal {
        self.diagnostics.push(Diagnostic::limit(self.sources.written(span), format!("{what} the limit of {limit}")));
        Fatal
    }
}
