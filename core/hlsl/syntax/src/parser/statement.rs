//! Statements.

use diagnostics::{Span, limits};
use smallvec::SmallVec;

use super::declaration::{DeclContext, DeclPrefix, Decls};
use super::{Parsed, Parser, is_identifier};
use crate::ast::{Attribute, Branch, Condition, DeclKind, Expr, ExprKind, List, Stmt, StmtId, StmtKind};
use crate::empty_bodies::EmptyBody;
use crate::{Symbol, Token, TokenKind};

impl Parser<'_> {
    fn add_stmt(&mut self, kind: StmtKind, attributes: List<Attribute>, start: Span) -> StmtId {
        self.ast.add(Stmt { kind, attributes, span: self.span_from(start) })
    }

    /// From `{` to `}`.
    pub(super) fn block(&mut self) -> StmtId {
        let start = self.token.span;
        let kind = self.block_kind();
        self.add_stmt(kind, List::EMPTY, start)
    }

    fn block_kind(&mut self) -> StmtKind {
        let open = self.bump();
        let mut statements = SmallVec::<[StmtId; 16]>::new();
        self.in_new_scope(|parser| {
            while !matches!(parser.token.kind, TokenKind::RBrace | TokenKind::End) {
                if parser.is_for_editor && parser.is_past_function() {
                    break;
                }
                let start = parser.at;
                let statement = parser.statement();
                if let StmtKind::For { body, .. } | StmtKind::While { body, .. } = parser.ast[statement].kind {
                    // As in DXC, a loop counts only if it has no attribute or label, and a statement follows it.
                    let is_label =
                        |&last: &StmtId| matches!(parser.ast[last].kind, StmtKind::Case(_) | StmtKind::Default);
                    if parser.ast[statement].attributes.is_empty()
                        && !statements.last().is_some_and(is_label)
                        && !parser.is(TokenKind::RBrace)
                    {
                        parser.note_if_empty(parser.token_at(start), body);
                    }
                }
                statements.push(statement);
                // For an editor, a statement whose every part is missing takes no token.
                if parser.at == start {
                    parser.bump();
                }
            }
        });
        let _ = self.close(TokenKind::RBrace, open);
        StmtKind::Block(self.ast.add_list(&statements))
    }

    fn statement(&mut self) -> StmtId {
        let start = self.token.span;
        let mut attributes = List::EMPTY;
        self.in_template_args = false;
        let kind = self.nested(|parser| {
            attributes = parser.attributes()?;
            parser.statement_kind(&mut attributes, start)
        });
        let kind = kind.unwrap_or_else(|_| {
            self.recover();
            StmtKind::Error
        });
        self.add_stmt(kind, attributes, start)
    }

    /// The body of a loop or a branch. Labels in front of it stay with it.
    fn body(&mut self) -> StmtId {
        if self.is(TokenKind::LBrace) {
            return self.statement();
        }
        self.in_new_scope(|parser| {
            let start = parser.token.span;
            let mut statements = SmallVec::<[StmtId; 2]>::new();
            while matches!(parser.token.symbol, Symbol::CASE | Symbol::DEFAULT) {
                statements.push(parser.statement());
            }
            statements.push(parser.statement());
            if statements.len() == 1 { statements[0] } else { parser.add_block(&statements, start) }
        })
    }

    /// `body` ends the statement that starts with `keyword`, and has just been parsed.
    fn note_if_empty(&mut self, keyword: Token, body: StmtId) {
        let Stmt { kind, attributes, span: semicolon } = self.ast[body];
        if matches!(kind, StmtKind::Empty) && attributes.is_empty() && self.ast.empty_bodies.len() < limits::DIAGNOSTICS
        {
            let header_end =
                self.token_at(self.at.saturating_sub(if keyword.symbol == Symbol::FOR { 2 } else { 3 })).span;
            self.ast.empty_bodies.push(EmptyBody { keyword, header_end, semicolon, next: self.token });
        }
    }

    fn add_block(&mut self, statements: &[StmtId], start: Span) -> StmtId {
        let statements = self.ast.add_list(statements);
        self.add_stmt(StmtKind::Block(statements), List::EMPTY, start)
    }

    /// A declaration takes the attributes for itself.
    fn statement_kind(&mut self, attributes: &mut List<Attribute>, start: Span) -> Parsed<StmtKind> {
        match self.token.symbol {
            Symbol::IF => self.if_ladder(),
            Symbol::FOR => self.in_new_scope(Self::for_loop),
            Symbol::WHILE => self.in_new_scope(|parser| {
                Ok(StmtKind::While { condition: parser.keyword_and_condition()?, body: parser.body() })
            }),
            Symbol::DO => self.do_loop(),
            Symbol::SWITCH => self.in_new_scope(Self::switch),
            Symbol::CASE | Symbol::DEFAULT => {
                let kind = if self.bump().symbol == Symbol::CASE {
                    StmtKind::Case(self.assignment()?)
                } else {
                    StmtKind::Default
                };
                self.expect_or_assume(TokenKind::Colon)?;
                if self.is(TokenKind::RBrace) {
                    self.error(self.span_from(start), "label at end of compound statement: expected statement");
                }
                Ok(kind)
            }
            Symbol::BREAK => self.jump(StmtKind::Break, "after break statement"),
            Symbol::CONTINUE => self.jump(StmtKind::Continue, "after continue statement"),
            Symbol::DISCARD => self.jump(StmtKind::Discard, "after discard statement"),
            Symbol::RETURN => {
                self.bump();
                let value = if self.is(TokenKind::Semicolon) { None } else { Some(self.expression()?) };
                self.semicolon("after return statement")?;
                Ok(StmtKind::Return(value))
            }
            _ if self.is(TokenKind::LBrace) => Ok(self.block_kind()),
            _ if is_identifier(self.token) && self.peek(1).kind == TokenKind::Colon => {
                self.error(self.token.span, "label is unsupported in HLSL");
                self.seek(self.at + 2);
                Ok(StmtKind::Error)
            }
            _ => self.simple_statement(attributes, start),
        }
    }

    /// What may also start a `for` loop: a declaration, an expression or nothing, and a `;`.
    fn simple_statement(&mut self, attributes: &mut List<Attribute>, start: Span) -> Parsed<StmtKind> {
        if self.eat(TokenKind::Semicolon) {
            return Ok(StmtKind::Empty);
        }
        if matches!(self.token.symbol, Symbol::TYPEDEF | Symbol::USING | Symbol::C_STATIC_ASSERT)
            || self.is_at_variable()
        {
            let mut decls = Decls::new();
            let prefix = DeclPrefix::new(start, std::mem::take(attributes), self.scopes.current);
            if self.declaration_after(prefix, DeclContext::Block, &mut decls).is_err() {
                self.recover();
            }
            return Ok(StmtKind::Decls(self.ast.add_list(&decls)));
        }
        let value = self.expression()?;
        self.semicolon("after expression")?;
        Ok(StmtKind::Expr(value))
    }

    fn jump(&mut self, kind: StmtKind, context: &str) -> Parsed<StmtKind> {
        self.bump();
        self.semicolon(context)?;
        Ok(kind)
    }

    fn if_ladder(&mut self) -> Parsed<StmtKind> {
        self.in_new_scope(|parser| {
            let mut branches = SmallVec::<[Branch; 2]>::new();
            let otherwise = loop {
                let keyword = parser.token;
                let condition = parser.keyword_and_condition()?;
                let branch = Branch { condition, span: parser.span_from(keyword.span), body: parser.body() };
                branches.push(branch);
                if !parser.eat_word(Symbol::ELSE) {
                    parser.note_if_empty(keyword, branch.body);
                    break None;
                }
                if parser.token.symbol != Symbol::IF {
                    break Some(parser.body());
                }
            };
            Ok(StmtKind::If { branches: parser.ast.add_list(&branches), otherwise })
        })
    }

    fn for_loop(&mut self) -> Parsed<StmtKind> {
        self.bump();
        let open = self.token;
        self.expect(TokenKind::LParen)?;
        let mut header = || {
            let start = self.token.span;
            let init = match self.simple_statement(&mut List::default(), start)? {
                StmtKind::Empty => None,
                kind => Some(self.add_stmt(kind, List::EMPTY, start)),
            };
            let condition = if self.is(TokenKind::Semicolon) { None } else { Some(self.condition()?) };
            self.expect_or_assume(TokenKind::Semicolon)?;
            let step = if self.is(TokenKind::RParen) { None } else { Some(self.expression()?) };
            self.close(TokenKind::RParen, open)?;
            Ok((init, condition, step))
        };
        let (init, condition, step) = header().inspect_err(|_| {
            // Recovery must not stop at the semicolons of the header.
            self.skip_to(TokenKind::RParen);
            for _ in 0..2 {
                if self.eat(TokenKind::Semicolon) {
                    self.skip_to(TokenKind::RParen);
                }
            }
        })?;
        Ok(StmtKind::For { init, condition, step, body: self.body() })
    }

    fn do_loop(&mut self) -> Parsed<StmtKind> {
        self.bump();
        let body = self.body();
        if !self.eat_word(Symbol::WHILE) {
            return Err(self.error(self.token.span, "expected 'while' in do/while loop"));
        }
        let condition = self.parenthesized()?;
        self.semicolon("after do/while statement")?;
        Ok(StmtKind::DoWhile { body, condition })
    }

    fn switch(&mut self) -> Parsed<StmtKind> {
        let keyword = self.token;
        let selector = self.keyword_and_condition()?;
        let mut body = self.body();
        self.note_if_empty(keyword, body);
        if !matches!(self.ast[body].kind, StmtKind::Block(_)) {
            body = self.add_block(&[body], self.ast[body].span);
        }
        Ok(StmtKind::Switch { selector, body })
    }

    /// `if (...)`, `while (...)` or `switch (...)`. After an error in the parentheses the body is still parsed.
    fn keyword_and_condition(&mut self) -> Parsed<Condition> {
        self.bump();
        let open = self.token;
        self.expect(TokenKind::LParen)?;
        let condition = self.with_own_height(Self::condition).and_then(|condition| {
            self.close(TokenKind::RParen, open)?;
            Ok(condition)
        });
        condition.or_else(|reported| {
            self.skip_to(TokenKind::LBrace);
            if !self.eat(TokenKind::RParen) && !self.is(TokenKind::LBrace) {
                return Err(reported);
            }
            Ok(Condition { variable: None, value: self.add_expr(ExprKind::Error, open.span) })
        })
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if !self.is_at_type(0) {
            return Ok(Condition { variable: None, value: self.expression()? });
        }
        let variable = self.parameter()?;
        let name = self.ast[variable].name;
        if !matches!(self.ast[variable].kind, DeclKind::Variable { init: Some(_), .. }) {
            return Err(self.error(name.span, "variable declaration in condition must have an initializer"));
        }
        Ok(Condition {
            variable: Some(variable),
            value: self.ast.add(Expr { kind: ExprKind::Ident(name.symbol), span: name.span }),
        })
    }
}
