//! Recovery for an editor, which wants the names in half-typed code.
//!
//! A compile drops a statement with a syntax error, so that it causes no further errors. Here, what is missing is
//! taken to be there, and the statement is kept.

use super::{Parsed, Parser, is_identifier};
use crate::ast::{ExprKind, Name};
use crate::{Symbol, Token, TokenFlags, TokenKind};

/// How far ahead a bracket or the head of a function is looked for, which keeps parsing linear.
const LOOKAHEAD: usize = 256;

impl Parser<'_> {
    /// Like [`Parser::expect`], but for an editor a missing token is no reason to stop.
    pub(super) fn expect_or_assume(&mut self, kind: TokenKind) -> Parsed<()> {
        match self.expect(kind) {
            Err(reported) if !self.is_for_editor => Err(reported),
            _ => Ok(()),
        }
    }

    /// Skips to a closing bracket on this line. Without one, the bracket is yet to be typed.
    pub(super) fn assume_closed(&mut self, kind: TokenKind) {
        use TokenKind::*;
        let mut line = self.tokens[self.at..].iter().take(LOOKAHEAD).take_while(|token| {
            !token.flags.contains(TokenFlags::LINE_START) && !matches!(token.kind, Semicolon | LBrace)
        });
        let mut depth = 0;
        let length = line.position(|token| {
            depth +=
                i32::from(matches!(token.kind, LParen | LBracket)) - i32::from(matches!(token.kind, RParen | RBracket));
            depth < 0
        });
        if let Some(length) = length.filter(|&length| self.peek(length).kind == kind) {
            self.seek(self.at + length + 1);
        }
    }

    #[cold]
    pub(super) fn missing_expression(&mut self) -> Parsed<ExprKind> {
        let reported = self.expected("expression");
        if self.is_for_editor { Ok(ExprKind::Error) } else { Err(reported) }
    }

    /// The name after a `.` or a `::`. For an editor, it is empty if it is yet to be typed.
    #[inline]
    pub(super) fn selected_name(&mut self) -> Parsed<Name> {
        if self.is_for_editor && self.lacks_name() {
            self.expected("identifier");
            return Ok(Name { symbol: Symbol::EMPTY, span: self.token.span });
        }
        self.member_name()
    }

    fn lacks_name(&mut self) -> bool {
        let starts_declaration = self.token.flags.contains(TokenFlags::LINE_START) && self.is_at_variable();
        let is_name = is_identifier(self.token) || self.token.symbol == Symbol::OPERATOR;
        starts_declaration || !is_name
    }

    /// Skips the rest of a faulty parameter, but not the function's body.
    pub(super) fn skip_parameter(&mut self) {
        use TokenKind::*;
        while !matches!(self.token.kind, Comma | RParen | LBrace | RBrace | Semicolon | End) {
            self.bump();
        }
    }

    /// Whether a declaration starts here that no function can hold, so that the one before is unfinished.
    pub(super) fn is_past_function(&self) -> bool {
        matches!(self.token.symbol, Symbol::CBUFFER | Symbol::TBUFFER | Symbol::NAMESPACE | Symbol::TEMPLATE)
            || self.is_at_function_definition()
    }

    /// `[attributes] type name(...)`, and then `{` or a semantic.
    fn is_at_function_definition(&self) -> bool {
        use TokenKind::*;
        let mut rest = &self.tokens[self.at..self.tokens.len().min(self.at + LOOKAHEAD)];
        while rest.first().is_some_and(|token| token.kind == LBracket) {
            rest = after_group(rest, LBracket, RBracket);
        }
        let in_head = |token: &Token| matches!(token.kind, Word | ColonColon | Less | Greater | Comma | Number);
        let (head, rest) = rest.split_at(rest.iter().take_while(|token| in_head(token)).count());
        let ([first, ..], [.., result, name]) = (head, head) else { return false };
        // An unfinished statement on the line before is no part of the head.
        let is_one_line = head[1..head.len() - 1].iter().all(|token| !token.flags.contains(TokenFlags::LINE_START));
        is_one_line
            && !matches!(first.symbol, Symbol::RETURN | Symbol::ELSE | Symbol::CASE | Symbol::DO)
            && matches!(result.kind, Word | Greater)
            && is_identifier(*name)
            && rest.first().is_some_and(|token| token.kind == LParen)
            && after_group(rest, LParen, RParen).first().is_some_and(|token| matches!(token.kind, LBrace | Colon))
    }
}

/// What follows the bracket that closes the first token.
fn after_group(tokens: &[Token], open: TokenKind, close: TokenKind) -> &[Token] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(token.kind == open) - i32::from(token.kind == close);
        depth == 0
    });
    end.map_or(&[], |end| &tokens[end + 1..])
}
