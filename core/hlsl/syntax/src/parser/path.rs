//! Qualified names, and looking ahead to see what one means.

use diagnostics::Diagnostic;
use smallvec::SmallVec;

use super::scope::{NameKind, ScopeId};
use super::{Parsed, Parser, is_identifier};
use crate::ast::{Name, Path, Segment};
use crate::{Symbol, TokenKind};

/// How far ahead the end of template arguments is looked for, which keeps parsing linear.
const LOOKAHEAD: usize = 512;

/// A path that has been parsed.
pub(super) struct ParsedPath {
    pub path: Path,
    pub meaning: NameKind,
    /// The scope that its qualifier names.
    pub owner: Option<ScopeId>,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn meaning(&mut self, name: Symbol) -> NameKind {
        self.scopes.lookup(name, self.interner)
    }

    pub(super) fn declare(&mut self, name: Symbol, meaning: NameKind) {
        self.scopes.declare(self.scopes.current, name, meaning, self.interner);
    }

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scopes.current, scope);
        let result = parse(self);
        self.scopes.current = outer;
        result
    }

    pub(super) fn in_new_scope<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.create();
        self.in_scope(scope, parse)
    }

    /// What the path that starts at `at` means, and the position after it. Nothing is taken or reported.
    pub(super) fn scan_path(&mut self, mut at: usize) -> (NameKind, usize) {
        let mut qualifier = None;
        if self.token_at(at).kind == TokenKind::ColonColon {
            qualifier = Some(Some(ScopeId::GLOBAL));
            at += 1;
        }
        loop {
            let is_marked = qualifier.is_some() && self.token_at(at).symbol == Symbol::TEMPLATE;
            at += usize::from(is_marked);
            let token = self.token_at(at);
            if token.kind != TokenKind::Word {
                return (NameKind::Value, at);
            }
            let meaning = self.meaning_after(qualifier, token.symbol, self.token_at(at + 1).kind);
            at += 1;
            if self.token_at(at).kind == TokenKind::Less && (is_marked || meaning.is_template()) {
                at = self.scan_template_args(at).unwrap_or(at);
            }
            if self.token_at(at).kind != TokenKind::ColonColon || matches!(meaning, NameKind::Numeric(_)) {
                return (meaning, at);
            }
            qualifier = Some(meaning.members());
            at += 1;
        }
    }

    /// `qualifier` is `None` for the first segment, and `Some(None)` after one whose members are not known.
    #[inline]
    fn meaning_after(&mut self, qualifier: Option<Option<ScopeId>>, name: Symbol, next: TokenKind) -> NameKind {
        match qualifier {
            None | Some(Some(_))
                if next == TokenKind::ColonColon
                    && let Some(kind) = self.scopes.lookup_qualifier(qualifier.flatten(), name) =>
            {
                kind
            }
            Some(None) if name == Symbol::IS_SAME => NameKind::TypeTemplate(None),
            Some(scope) => self.scopes.lookup_in(scope, name, self.interner),
            None => self.meaning(name),
        }
    }

    /// The position after the `>` that matches the `<` at `start`.
    pub(super) fn scan_template_args(&self, start: usize) -> Option<usize> {
        let mut angles = 0;
        let mut brackets = 0;
        for (offset, token) in self.tokens[start..].iter().take(LOOKAHEAD).enumerate() {
            match token.kind {
                TokenKind::LParen | TokenKind::LBracket => brackets += 1,
                TokenKind::RParen | TokenKind::RBracket if brackets > 0 => brackets -= 1,
                TokenKind::RParen | TokenKind::RBracket | TokenKind::Semicolon | TokenKind::LBrace => return None,
                TokenKind::Less if brackets == 0 => angles += 1,
                TokenKind::Greater if brackets == 0 => angles -= 1,
                TokenKind::Shr if brackets == 0 => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                // Half of a `>>` that also closes the enclosing arguments is still to come.
                return Some(start + offset + usize::from(angles == 0));
            }
        }
        None
    }

    /// Where `is_type` is set only a type can stand, so a `<` opens arguments even after a name that is not declared.
    pub(super) fn path(&mut self, is_type: bool) -> Parsed<ParsedPath> {
        let start = self.token.span;
        let global = self.eat(TokenKind::ColonColon);
        let mut scope = global.then_some(Some(ScopeId::GLOBAL));
        let mut qualifier = SmallVec::<[Segment; 2]>::new();
        let mut is_dependent = false;
        loop {
            let is_marked = scope.is_some() && self.eat_word(Symbol::TEMPLATE);
            let segment_start = self.at;
            let name = if scope.is_some() { self.selected_name()? } else { self.member_name()? };
            let meaning = self.meaning_after(scope, name.symbol, self.token.kind);
            let has_args = self.is(TokenKind::Less) && (is_type || is_marked || meaning.is_template());
            if has_args && !is_marked && is_type && is_dependent {
                let name_text = self.interner.text(name.symbol);
                self.error(
                    name.span,
                    format!("use 'template' keyword to treat '{name_text}' as a dependent template name"),
                );
            }
            let last = Segment { name, args: if has_args { Some(self.template_args()?) } else { None } };
            if !self.eat(TokenKind::ColonColon) {
                let path = Path { global, qualifier: self.ast.add_list(&qualifier), last, span: self.span_from(start) };
                return Ok(ParsedPath { path, meaning, owner: scope.flatten() });
            }
            qualifier.push(last);
            scope = Some(meaning.members());
            is_dependent |= self.mentions_type_parameter(segment_start)
                && !meaning.members().is_some_and(|members| self.scopes.is_inside(members));
        }
    }

    /// Whether a token from `start` up to the current one names a template's type parameter.
    fn mentions_type_parameter(&mut self, start: usize) -> bool {
        (start..self.at).any(|at| self.meaning(self.token_at(at).symbol) == NameKind::TypeParameter)
    }

    /// An identifier, or the name of an operator.
    #[inline]
    pub(super) fn member_name(&mut self) -> Parsed<Name> {
        if self.token.symbol == Symbol::OPERATOR { self.operator_name() } else { self.name() }
    }

    fn operator_name(&mut self) -> Parsed<Name> {
        let start = self.bump().span;
        self.require_2021(start, "overloaded operators");
        let spelling = match (self.token.kind, self.peek(1).kind) {
            (TokenKind::LParen, TokenKind::RParen) => "()",
            (TokenKind::LBracket, TokenKind::RBracket) => "[]",
            (kind, TokenKind::LParen | TokenKind::Less) if !kind.spelling().is_empty() => kind.spelling(),
            (TokenKind::Word, _) if !self.token.symbol.is_reserved() => {
                return Err(self.report(Diagnostic::unsupported(start, "conversion operators are not supported")));
            }
            _ => return Err(self.expected("an operator")),
        };
        self.seek(self.at + if matches!(spelling, "()" | "[]") { 2 } else { 1 });
        Ok(Name { symbol: self.interner.intern(&format!("operator{spelling}")), span: self.span_from(start) })
    }

    pub(super) fn is_at_path(&self) -> bool {
        is_identifier(self.token) || self.is(TokenKind::ColonColon)
    }
}
