//! The HLSL preprocessor and parser: [`preprocess`] makes tokens of a file, and [`parse`] makes an [`ast::Ast`] of them.

pub mod ast;
pub mod builtin;
mod empty_bodies;
mod foreign;
mod lexer;
mod literal;
mod parser;
mod preprocessor;
mod symbol;
mod token;

use diagnostics::{Diagnostics, SourceMap, Span};
pub use empty_bodies::warn_of_empty_bodies;
pub use foreign::explain_foreign_source;
pub use literal::LocatedString;
pub use parser::{ParsedPreamble, parse};
pub use preprocessor::{
    Checkpoint, DiagnosticPragmas, Files, MacroDefinition, MacroReference, MemoryFiles, Options, Preprocessed,
    PreprocessedText, PreprocessingRecord, join_path, preprocess,
};
pub use symbol::{Interner, Symbol};
pub use token::{Token, TokenFlags, TokenKind};

/// The tokens of a text as it is written, without the end. Their spans are byte offsets into it.
pub fn raw_tokens(text: std::sync::Arc<str>, interner: &mut Interner) -> Vec<Token> {
    let mut lexer = lexer::Lexer::new(text, 0);
    std::iter::repeat_with(|| lexer.next(interner)).take_while(|token| token.kind != TokenKind::FileEnd).collect()
}

/// Parses a text that includes nothing, with the default options, as the file `input.hlsl`.
pub fn parse_text(text: &str, sources: &mut SourceMap, diagnostics: &mut Diagnostics) -> (ast::Ast, Interner) {
    let main = sources.add_file("input.hlsl", text, Span::NONE);
    let mut preprocessed = preprocess(main, &Options::default(), &mut MemoryFiles::default(), sources, diagnostics);
    let ast = parse(&mut preprocessed, diagnostics);
    warn_of_empty_bodies(&ast, sources, diagnostics);
    (ast, preprocessed.interner)
}
