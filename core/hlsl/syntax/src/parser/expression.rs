//! Expressions.

use diagnostics::Span;
use smallvec::SmallVec;

use super::scope::NameKind;
use super::{Parsed, Parser, is_identifier};
use crate::ast::{BinaryOp, Expr, ExprId, ExprKind, List, Modifiers, Operand, UnaryOp};
use crate::{LocatedString, Symbol, Token, TokenFlags, TokenKind, literal};

impl Parser<'_> {
    #[inline]
    pub(super) fn add_expr(&mut self, kind: ExprKind, start: Span) -> ExprId {
        self.ast.add(Expr { kind, span: self.span_from(start) })
    }

    /// An expression that may have commas.
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let first = self.assignment()?;
        if !self.is(TokenKind::Comma) {
            return Ok(first);
        }
        self.add_level()?;
        let mut rest = Vec::new();
        while self.is(TokenKind::Comma) {
            rest.push(Operand { op: BinaryOp::Comma, op_span: self.bump().span, value: self.assignment()? });
        }
        Ok(self.add_chain(first, &rest))
    }

    /// An expression inside brackets, where `>` is an operator even among template arguments.
    pub(super) fn bracketed_expression(&mut self) -> Parsed<ExprId> {
        let outer = std::mem::take(&mut self.in_template_args);
        let value = self.with_own_height(Self::expression);
        self.in_template_args = outer;
        value
    }

    pub(super) fn parenthesized(&mut self) -> Parsed<ExprId> {
        let open = self.token;
        self.expect(TokenKind::LParen)?;
        let value = self.bracketed_expression()?;
        self.close(TokenKind::RParen, open)?;
        Ok(value)
    }

    pub(super) fn initializer(&mut self) -> Parsed<ExprId> {
        if !self.is(TokenKind::LBrace) {
            return self.assignment();
        }
        let open = self.token;
        let start = self.at;
        let list = self.nested(|parser| {
            parser.bump();
            let mut items = SmallVec::<[ExprId; 8]>::new();
            while !parser.is(TokenKind::RBrace) {
                items.push(parser.initializer()?);
                if !parser.eat(TokenKind::Comma) {
                    break;
                }
            }
            parser.close(TokenKind::RBrace, open)?;
            Ok(ExprKind::InitList(parser.ast.add_list(&items)))
        });
        // Left where it is, the list's `}` would be taken for the end of the block around it.
        if list.is_err() && self.at > start {
            self.skip_to(TokenKind::RBrace);
            while matches!(self.token.kind, TokenKind::RParen | TokenKind::RBracket) {
                self.bump();
                self.skip_to(TokenKind::RBrace);
            }
            self.eat(TokenKind::RBrace);
        }
        Ok(self.add_expr(list?, open.span))
    }

    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        self.nested(|parser| {
            let start = parser.token.span;
            let left = parser.binary(1)?;
            let op = parser.token.kind.assignment_op();
            let kind = if op.is_some() || parser.is(TokenKind::Equal) {
                parser.add_level()?;
                ExprKind::Assign { op, op_span: parser.bump().span, target: left, value: parser.assignment()? }
            } else if parser.is(TokenKind::Question) {
                let op_span = parser.bump().span;
                parser.add_level()?;
                let then = parser.bracketed_expression()?;
                parser.expect_or_assume(TokenKind::Colon)?;
                ExprKind::Conditional { condition: left, op_span, then, otherwise: parser.assignment()? }
            } else {
                return Ok(left);
            };
            Ok(parser.add_expr(kind, start))
        })
    }

    #[inline]
    fn binary_op(&self, min_precedence: u8) -> Option<BinaryOp> {
        let closes_args = |op| self.in_template_args && matches!(op, BinaryOp::Greater | BinaryOp::Shr);
        self.token.kind.binary_op().filter(|&op| op.precedence() >= min_precedence && !closes_args(op))
    }

    /// A chain of the operators whose precedence is at least `min_precedence`.
    #[inline]
    pub(super) fn binary(&mut self, min_precedence: u8) -> Parsed<ExprId> {
        let first = self.unary()?;
        if self.binary_op(min_precedence).is_some() { self.chain(first, min_precedence) } else { Ok(first) }
    }

    fn chain(&mut self, first: ExprId, min_precedence: u8) -> Parsed<ExprId> {
        self.add_level()?;
        let mut rest = SmallVec::<[Operand; 4]>::new();
        while let Some(op) = self.binary_op(min_precedence) {
            let op_span = self.bump().span;
            rest.push(Operand { op, op_span, value: self.nested(|parser| parser.binary(op.precedence() + 1))? });
        }
        Ok(self.add_chain(first, &rest))
    }

    fn add_chain(&mut self, first: ExprId, rest: &[Operand]) -> ExprId {
        let rest = self.ast.add_list(rest);
        self.add_expr(ExprKind::Binary { first, rest }, self.ast[first].span)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let Token { kind, span: start, .. } = self.token;
        let op = match kind {
            TokenKind::Plus => UnaryOp::Plus,
            TokenKind::Minus => UnaryOp::Minus,
            TokenKind::Bang => UnaryOp::Not,
            TokenKind::Tilde => UnaryOp::BitNot,
            TokenKind::PlusPlus => UnaryOp::PreIncrement,
            TokenKind::MinusMinus => UnaryOp::PreDecrement,
            TokenKind::LParen if self.is_at_cast() => return self.cast(),
            TokenKind::Word if self.token.symbol == Symbol::SIZEOF => return self.size_of(),
            _ => {
                let primary = self.primary()?;
                return self.postfix(primary);
            }
        };
        self.bump();
        let operand = self.nested(Self::unary)?;
        Ok(self.add_expr(ExprKind::Unary { op, operand }, start))
    }

    /// `(name) operand` can only be a cast, even if the name is not known as a type.
    fn is_at_cast(&mut self) -> bool {
        let operand = self.peek(3);
        self.is_at_type(1)
            || self.peek(2).kind == TokenKind::RParen
                && is_identifier(self.peek(1))
                && (operand.kind == TokenKind::Number || is_identifier(operand))
                && !operand.flags.contains(TokenFlags::LINE_START)
    }

    fn cast(&mut self) -> Parsed<ExprId> {
        let open = self.bump();
        let ty = self.type_name()?;
        self.close(TokenKind::RParen, open)?;
        if self.is(TokenKind::LBrace) {
            return Err(self.error(self.token.span, "compound literals are unsupported in HLSL"));
        }
        let operand = self.nested(Self::unary)?;
        Ok(self.add_expr(ExprKind::Cast { ty, operand }, open.span))
    }

    fn size_of(&mut self) -> Parsed<ExprId> {
        let start = self.bump().span;
        let kind = if self.is(TokenKind::LParen) && self.is_at_type(1) {
            let open = self.bump();
            let ty = self.type_name()?;
            self.close(TokenKind::RParen, open)?;
            ExprKind::SizeOfType(ty)
        } else {
            ExprKind::SizeOfExpr(self.nested(Self::unary)?)
        };
        Ok(self.add_expr(kind, start))
    }

    #[inline]
    fn postfix(&mut self, mut base: ExprId) -> Parsed<ExprId> {
        use TokenKind::*;
        while matches!(self.token.kind, LParen | LBracket | Dot | PlusPlus | MinusMinus | Arrow) {
            self.add_level()?;
            let kind = self.postfix_operation(base)?;
            base = self.add_expr(kind, self.ast[base].span);
        }
        Ok(base)
    }

    fn postfix_operation(&mut self, base: ExprId) -> Parsed<ExprKind> {
        if self.is(TokenKind::LParen) {
            return Ok(ExprKind::Call { callee: base, args: self.arguments()? });
        }
        let operator = self.bump();
        match operator.kind {
            TokenKind::LBracket => {
                let index = self.bracketed_expression()?;
                self.close(TokenKind::RBracket, operator)?;
                Ok(ExprKind::Index { base, index })
            }
            TokenKind::PlusPlus => Ok(ExprKind::Unary { op: UnaryOp::PostIncrement, operand: base }),
            TokenKind::MinusMinus => Ok(ExprKind::Unary { op: UnaryOp::PostDecrement, operand: base }),
            TokenKind::Dot => self.member(base),
            _ => {
                self.error(operator.span, "operator '->' is unsupported in HLSL; use '.'");
                self.member(base)
            }
        }
    }

    fn member(&mut self, base: ExprId) -> Parsed<ExprKind> {
        if self.peek(1).kind == TokenKind::ColonColon {
            let path = self.path(false)?.path;
            return Ok(ExprKind::QualifiedMember { base, path: self.ast.add(path) });
        }
        let is_marked = self.eat_word(Symbol::TEMPLATE);
        let name = self.selected_name()?;
        let has_args = self.is(TokenKind::Less) && (is_marked || self.is_template_call(name.symbol));
        Ok(ExprKind::Member { base, name, args: if has_args { Some(self.template_args()?) } else { None } })
    }

    /// Whether the `<` after a member's name starts the template arguments of a call.
    fn is_template_call(&mut self, name: Symbol) -> bool {
        let starts_with_type = self.is_at_type(1);
        if !starts_with_type && name != Symbol::LOAD && !self.scopes.may_be_value_template(name) {
            return false;
        }
        // `a.b < c && d > (e)` compares, even if some template is called `b`.
        let is_logical = |token: &Token| matches!(token.kind, TokenKind::AmpAmp | TokenKind::PipePipe);
        self.scan_template_args(self.at).is_some_and(|end| {
            self.token_at(end).kind == TokenKind::LParen
                && (starts_with_type
                    || self.peek(1).kind == TokenKind::LParen
                    || !self.tokens[self.at..end].iter().any(is_logical))
        })
    }

    /// From `(` to `)`.
    pub(super) fn arguments(&mut self) -> Parsed<List<ExprId>> {
        let open = self.bump();
        let outer = std::mem::take(&mut self.in_template_args);
        let mut args = SmallVec::<[ExprId; 8]>::new();
        while !self.is(TokenKind::RParen) && args.is_empty() || self.eat(TokenKind::Comma) {
            args.push(self.assignment()?);
        }
        self.in_template_args = outer;
        self.close(TokenKind::RParen, open)?;
        Ok(self.ast.add_list(&args))
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.token;
        let kind = match token.kind {
            TokenKind::Word | TokenKind::ColonColon => self.named()?,
            TokenKind::Number | TokenKind::Char => {
                let text = self.interner.text(token.symbol);
                let value = match token.kind {
                    TokenKind::Number => literal::number(text),
                    _ => literal::character(text).map(ExprKind::Char).map_err(String::from),
                };
                if matches!(value, Ok(ExprKind::Float { value, .. }) if literal::is_out_of_range(text, value)) {
                    self.warn("literal-range", token.span, "this literal is outside the range of its type");
                }
                let kind = value.map_err(|message| self.error(token.span, message)).unwrap_or(ExprKind::Error);
                self.bump();
                kind
            }
            TokenKind::String => ExprKind::String(self.string()),
            TokenKind::LParen => ExprKind::Paren(self.parenthesized()?),
            TokenKind::Star | TokenKind::Amp => return Err(self.error(token.span, "pointers are unsupported in HLSL")),
            _ => self.missing_expression()?,
        };
        Ok(self.add_expr(kind, token.span))
    }

    /// The contents of adjacent literals.
    pub(super) fn string(&mut self) -> Symbol {
        let mut string = LocatedString::default();
        while self.is(TokenKind::String) {
            string.push(self.bump(), self.interner);
        }
        self.interner.intern(&string.text)
    }

    /// What starts with a word: a name, a keyword's value or a constructor.
    fn named(&mut self) -> Parsed<ExprKind> {
        let word = self.token.symbol;
        let kind = match word {
            Symbol::TRUE | Symbol::FALSE => ExprKind::Bool(word == Symbol::TRUE),
            Symbol::THIS => ExprKind::This,
            Symbol::TYPENAME | Symbol::UNSIGNED | Symbol::DECLTYPE => return self.construct(),
            Symbol::STATIC_CAST | Symbol::REINTERPRET_CAST | Symbol::CONST_CAST | Symbol::DYNAMIC_CAST => {
                return Err(self.error(self.token.span, "C++-style cast is unsupported in HLSL; write '(type)value'"));
            }
            _ => match self.scan_path(self.at) {
                (meaning, end) if meaning.is_type() => {
                    // For an editor, a declaration on the next line is not the operand that is yet to be typed.
                    let is_declaration = self.is_for_editor && is_identifier(self.token_at(end));
                    return if is_declaration { self.missing_expression() } else { self.construct() };
                }
                _ if word.is_keyword() && word != Symbol::OPERATOR => return self.missing_expression(),
                (NameKind::Value, end) if end == self.at + 1 && word != Symbol::OPERATOR => ExprKind::Ident(word),
                _ => return self.path_expression(),
            },
        };
        self.bump();
        Ok(kind)
    }

    fn path_expression(&mut self) -> Parsed<ExprKind> {
        let path = self.path(false)?.path;
        let is_plain = !path.global && path.qualifier.is_empty() && path.last.args.is_none();
        Ok(if is_plain { ExprKind::Ident(path.last.name.symbol) } else { ExprKind::Path(self.ast.add(path)) })
    }

    fn construct(&mut self) -> Parsed<ExprKind> {
        let start = self.token.span;
        let mut modifiers = if self.eat_word(Symbol::UNSIGNED) { Modifiers::UNSIGNED } else { Modifiers::empty() };
        let (ty, _) = self.nested(|parser| parser.simple_type(&mut modifiers, start))?;
        if !self.is(TokenKind::LParen) {
            let reported = self.error(self.token.span, "expected '(' for function-style cast or type construction");
            return if self.is_for_editor { Ok(ExprKind::Construct { ty, args: List::EMPTY }) } else { Err(reported) };
        }
        Ok(ExprKind::Construct { ty, args: self.arguments()? })
    }
}
