//! A recursive-descent parser. This file has its cursor, its limits and its recovery from errors.

mod annotation;
mod declaration;
mod effects;
mod expression;
mod path;
mod record;
mod recovery;
mod scope;
mod statement;
mod template;
mod types;

use diagnostics::{Diagnostic, Diagnostics, Span, limits};

use self::record::DeferredBody;
use self::scope::Scopes;
use crate::ast::{Ast, Modifiers, Name};
use crate::preprocessor::PragmaKind;
use crate::{Interner, Preprocessed, Symbol, Token, TokenFlags, TokenKind};

/// The tree's symbols are those of `preprocessed.interner`.
pub fn parse(preprocessed: &mut Preprocessed, diagnostics: &mut Diagnostics) -> Ast {
    ParsedPreamble::default().advance(preprocessed, diagnostics).ast
}

/// The parser's state between two declarations at file scope.
#[derive(Clone, Default)]
pub struct ParsedPreamble {
    pub ast: Ast,
    scopes: Scopes,
    /// How many tokens have been taken.
    at: usize,
}

impl ParsedPreamble {
    /// Parses the tokens that follow those that have been taken.
    #[must_use]
    pub fn advance(mut self, preprocessed: &mut Preprocessed, diagnostics: &mut Diagnostics) -> ParsedPreamble {
        let orientations = preprocessed.pragmas.iter().filter_map(|pragma| match pragma.kind {
            PragmaKind::PackMatrix(orientation) => Some((pragma.position, orientation)),
            _ => None,
        });
        let tokens = &preprocessed.tokens;
        let left = tokens.len() - self.at;
        self.ast.reserve_for_tokens(left);
        self.scopes.reserve_symbols(preprocessed.interner.count());
        let mut parser = Parser {
            tokens,
            at: self.at,
            token: tokens[self.at],
            scopes: self.scopes,
            interner: &mut preprocessed.interner,
            diagnostics,
            ast: self.ast,
            has_2021_features: preprocessed.language_version >= 2021,
            is_for_editor: preprocessed.record.is_some(),
            orientations: orientations.collect(),
            deferred_bodies: Vec::new(),
            record_depth: 0,
            in_template_args: false,
            depth: 0,
            height: 0,
            errors: 0,
            last_error_at: usize::MAX,
        };
        parser.ast.root = parser.translation_unit();
        ParsedPreamble { ast: parser.ast, scopes: parser.scopes, at: parser.at }
    }
}

/// A syntax error that has been reported. Whoever catches it skips to a place where parsing can go on.
struct Reported;

type Parsed<T> = Result<T, Reported>;

struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    /// The token at `at`, or what is left of a `>>` whose first half has closed template arguments.
    token: Token,
    interner: &'a mut Interner,
    diagnostics: &'a mut Diagnostics,
    ast: Ast,
    scopes: Scopes,
    has_2021_features: bool,
    /// Whether to keep half-typed code: see [`recovery`].
    is_for_editor: bool,
    /// Each `#pragma pack_matrix`, with the position of the token after it.
    orientations: Vec<(usize, Modifiers)>,
    deferred_bodies: Vec<DeferredBody>,
    record_depth: u32,
    /// Whether a `>` ends the current expression.
    in_template_args: bool,
    /// How far below the root the current node is.
    depth: u32,
    /// How far below the root the deepest part of the current node is.
    height: u32,
    errors: usize,
    last_error_at: usize,
}

impl Parser<'_> {
    #[inline]
    fn peek(&self, ahead: usize) -> Token {
        self.token_at(self.at + ahead)
    }

    #[inline]
    fn token_at(&self, at: usize) -> Token {
        self.tokens[at.min(self.tokens.len() - 1)]
    }

    #[inline]
    fn seek(&mut self, at: usize) {
        self.at = at.min(self.tokens.len() - 1);
        self.token = self.tokens[self.at];
    }

    #[inline]
    fn bump(&mut self) -> Token {
        let token = self.token;
        self.seek(self.at + 1);
        token
    }

    #[inline]
    fn is(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.is(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    #[inline]
    fn eat_word(&mut self, word: Symbol) -> bool {
        self.token.symbol == word && self.eat(TokenKind::Word)
    }

    /// From `start` to the last token taken.
    #[inline]
    fn span_from(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    fn spelling(&self) -> &str {
        self.token.spelling(self.interner)
    }

    fn expect(&mut self, kind: TokenKind) -> Parsed<Span> {
        if self.is(kind) { Ok(self.bump().span) } else { Err(self.expected(&format!("'{}'", kind.spelling()))) }
    }

    #[inline]
    fn close(&mut self, kind: TokenKind, open: Token) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { self.report_unclosed(kind, open) }
    }

    #[cold]
    fn report_unclosed(&mut self, kind: TokenKind, open: Token) -> Parsed<()> {
        let error = Diagnostic::error("syntax", self.token.span, format!("expected '{}'", kind.spelling()));
        self.report(error.with_note(open.span, format!("to match this '{}'", open.kind.spelling())));
        // At these tokens nothing else is missing, so parsing goes on as if the bracket were there.
        let can_go_on = matches!(self.token.kind, TokenKind::Semicolon | TokenKind::LBrace | TokenKind::End);
        if self.is_for_editor && !can_go_on {
            self.assume_closed(kind);
        }
        if can_go_on || self.is_for_editor { Ok(()) } else { Err(Reported) }
    }

    /// A `;` that is missing at the end of a line is reported, and parsing goes on as if it were there.
    #[inline]
    fn semicolon(&mut self, context: &str) -> Parsed<()> {
        if self.eat(TokenKind::Semicolon) { Ok(()) } else { self.report_missing_semicolon(context) }
    }

    #[cold]
    fn report_missing_semicolon(&mut self, context: &str) -> Parsed<()> {
        let end = self.span_from(Span::NONE).end;
        self.error(Span::new(end, end), format!("expected ';' {context}"));
        let can_go_on = self.token.flags.contains(TokenFlags::LINE_START) || self.is(TokenKind::RBrace);
        if self.is_for_editor && !can_go_on {
            self.recover();
        }
        if can_go_on || self.is_for_editor { Ok(()) } else { Err(Reported) }
    }

    fn name(&mut self) -> Parsed<Name> {
        if !is_identifier(self.token) {
            return Err(self.expected("identifier"));
        }
        Ok(self.take_name())
    }

    /// Takes a word. Its length is bounded because every later stage copies names into messages and into other names.
    fn take_name(&mut self) -> Name {
        if self.interner.text(self.token.symbol).len() > limits::NAME_BYTES {
            self.past_limit("this name has more bytes than", limits::NAME_BYTES);
        }
        let token = self.bump();
        Name { symbol: token.symbol, span: token.span }
    }

    /// A name, or an empty one at the current token.
    fn optional_name(&mut self) -> Name {
        if is_identifier(self.token) { self.take_name() } else { Name { symbol: Symbol::EMPTY, span: self.token.span } }
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Reported {
        let message = match self.token.symbol {
            word if word.is_reserved() => format!("'{}' is a reserved keyword in HLSL", self.spelling()),
            word if word.is_keyword() => format!("expected {what}, but '{}' is a keyword", self.spelling()),
            _ => format!("expected {what}"),
        };
        self.error(self.token.span, message)
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error("syntax", span, message))
    }

    /// A second error at one token would only follow from the first, and is left out.
    #[cold]
    fn report(&mut self, error: Diagnostic) -> Reported {
        if self.is_for_editor && self.errors + 1 == limits::SYNTAX_ERRORS {
            return Reported;
        }
        if self.errors < limits::SYNTAX_ERRORS && std::mem::replace(&mut self.last_error_at, self.at) != self.at {
            self.diagnostics.push(error);
            self.errors += 1;
        }
        if self.errors >= limits::SYNTAX_ERRORS {
            self.give_up();
        }
        Reported
    }

    #[cold]
    fn warn(&mut self, code: &'static str, span: Span, message: &str) {
        if self.diagnostics.len() < limits::DIAGNOSTICS {
            self.diagnostics.push(Diagnostic::warning(code, span, message));
        }
    }

    /// Drops all tokens but the end, so that every loop finishes.
    fn give_up(&mut self) {
        self.errors = limits::SYNTAX_ERRORS;
        self.tokens = &self.tokens[self.tokens.len() - 1..];
        self.seek(0);
    }

    /// Reports a feature of HLSL 2021 in an earlier version. Parsing goes on as in 2021.
    fn require_2021(&mut self, span: Span, feature: &str) {
        if !self.has_2021_features {
            self.error(span, format!("{feature} need HLSL 2021 (-HV 2021)"));
        }
    }

    /// Parses a child of the current node.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            return Err(self.too_deep());
        }
        if self.scopes.is_out_of_steps() {
            return Err(self.past_limit("looking up names takes more steps than", limits::CHECK_STEPS));
        }
        self.depth += 1;
        let result = self.with_own_height(parse);
        self.depth -= 1;
        result
    }

    /// Parses something whose height is counted apart from that of its earlier siblings.
    #[inline]
    fn with_own_height<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let siblings = std::mem::replace(&mut self.height, self.depth);
        let result = parse(self);
        self.height = self.height.max(siblings);
        result
    }

    /// Accounts for a node that is put on top of what has just been parsed, as by a postfix operator.
    #[inline]
    fn add_level(&mut self) -> Parsed<()> {
        self.height += 1;
        if self.height > limits::NESTING { Err(self.too_deep()) } else { Ok(()) }
    }

    #[cold]
    fn too_deep(&mut self) -> Reported {
        self.past_limit("the code has more levels of nesting than", limits::NESTING as usize)
    }

    #[cold]
    fn past_limit(&mut self, what: &str, limit: usize) -> Reported {
        if self.errors < limits::SYNTAX_ERRORS {
            self.diagnostics.push(Diagnostic::limit(self.token.span, format!("{what} the limit of {limit}")));
        }
        self.give_up();
        Reported
    }

    /// Skips the rest of a statement or declaration: past a `;` or a block, or up to the `}` that closes its parent.
    #[cold]
    fn recover(&mut self) {
        loop {
            match self.token.kind {
                TokenKind::End | TokenKind::RBrace => return,
                TokenKind::Semicolon => break,
                TokenKind::LBrace => {
                    self.skip_braces();
                    if !matches!(self.token.kind, TokenKind::Comma | TokenKind::RParen)
                        && self.token.symbol != Symbol::ELSE
                    {
                        break;
                    }
                }
                _ => _ = self.bump(),
            }
        }
        self.eat(TokenKind::Semicolon);
    }

    /// Skips to `stop` outside any brackets, or to a `;` or an unmatched closing bracket.
    #[cold]
    fn skip_to(&mut self, stop: TokenKind) {
        let mut depth = 0u32;
        loop {
            match self.token.kind {
                TokenKind::End | TokenKind::Semicolon => return,
                kind if kind == stop && depth == 0 => return,
                TokenKind::LParen | TokenKind::LBracket | TokenKind::LBrace => depth += 1,
                TokenKind::RParen | TokenKind::RBracket | TokenKind::RBrace if depth == 0 => return,
                TokenKind::RParen | TokenKind::RBracket | TokenKind::RBrace => depth -= 1,
                _ => {}
            }
            self.bump();
        }
    }

    /// Skips from a `{` to just past its `}`. Returns false if there is none.
    fn skip_braces(&mut self) -> bool {
        let mut depth = 0;
        let length = self.tokens[self.at..].iter().position(|token| {
            depth += i32::from(token.kind == TokenKind::LBrace) - i32::from(token.kind == TokenKind::RBrace);
            depth == 0
        });
        self.seek(length.map_or(self.tokens.len(), |length| self.at + length + 1));
        length.is_some()
    }
}

#[inline]
fn is_identifier(token: Token) -> bool {
    token.kind == TokenKind::Word && !token.symbol.is_keyword()
}
