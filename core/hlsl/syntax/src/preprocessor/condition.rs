//! The expressions of `#if` and `#elif`.

use diagnostics::{Diagnostic, Span, limits};

use super::{OrFatal, Preprocessor};
use crate::ast::{BinaryOp, ExprKind, IntSuffix};
use crate::{Interner, Symbol, Token, TokenKind, literal};

impl Preprocessor<'_> {
    /// Reads and evaluates the rest of the line. A faulty condition is false.
    pub(super) fn condition(&mut self) -> OrFatal<bool> {
        let floor = self.scratch.len();
        let mut fault = None;
        loop {
            let mut token = self.next_expanded()?;
            if token.symbol == Symbol::DEFINED {
                match self.defined() {
                    Ok(is_defined) => token.symbol = if is_defined { Symbol::TRUE } else { Symbol::FALSE },
                    Err(diagnostic) => fault = Some(diagnostic),
                }
            }
            self.spend_tokens(1, token.span)?;
            self.scratch.push(token);
            if token.kind == TokenKind::End || fault.is_some() {
                break;
            }
        }
        let mut evaluator = Evaluator { tokens: &self.scratch[floor..], interner: &self.interner, depth: 0 };
        let outcome = fault.map_or_else(|| evaluator.whole(), Err);
        self.scratch.truncate(floor);
        outcome.or_else(|diagnostic| self.report(diagnostic).map(|()| false))
    }

    fn defined(&mut self) -> Result<bool, Diagnostic> {
        let first = self.next_raw();
        let is_parenthesized = first.kind == TokenKind::LParen;
        let name = if is_parenthesized { self.next_raw() } else { first };
        if name.kind != TokenKind::Word {
            return Err(error(name, "macro name must be an identifier"));
        }
        if is_parenthesized && self.next_raw().kind != TokenKind::RParen {
            return Err(error(name, "missing ')' after 'defined'"));
        }
        self.record_reference(name, Span::NONE);
        Ok(self.macros.find(name.symbol).is_some())
    }
}

fn error(token: Token, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("preprocessor", token.span, message)
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value { bits: truth.into(), is_unsigned: false }
    }
}

/// In its methods, `is_live` is false in an operand whose value is not needed, where dividing by zero is no error.
struct Evaluator<'a> {
    /// They end with [`TokenKind::End`].
    tokens: &'a [Token],
    interner: &'a Interner,
    depth: u32,
}

impl Evaluator<'_> {
    fn whole(&mut self) -> Result<bool, Diagnostic> {
        let value = self.conditional(true)?;
        self.expect(TokenKind::End, "token is not a valid binary operator in a preprocessor subexpression")?;
        Ok(value.bits != 0)
    }

    fn take(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[usize::from(token.kind != TokenKind::End)..];
        token
    }

    fn expect(&mut self, kind: TokenKind, message: &str) -> Result<(), Diagnostic> {
        let token = self.take();
        if token.kind == kind { Ok(()) } else { Err(error(token, message)) }
    }

    fn nested(
        &mut self,
        is_live: bool,
        part: fn(&mut Self, bool) -> Result<Value, Diagnostic>,
    ) -> Result<Value, Diagnostic> {
        if self.depth >= limits::NESTING {
            let message = format!("the condition nests deeper than the limit of {}", limits::NESTING);
            return Err(Diagnostic::limit(self.tokens[0].span, message));
        }
        self.depth += 1;
        let value = part(self, is_live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, is_live: bool) -> Result<Value, Diagnostic> {
        let condition = self.binary(1, is_live)?;
        if self.tokens[0].kind != TokenKind::Question {
            return Ok(condition);
        }
        self.take();
        let holds = condition.bits != 0;
        let then = self.nested(is_live && holds, Self::conditional)?;
        self.expect(TokenKind::Colon, "expected ':' in preprocessor expression")?;
        let otherwise = self.nested(is_live && !holds, Self::conditional)?;
        let bits = if holds { then.bits } else { otherwise.bits };
        Ok(Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    fn binary(&mut self, min_precedence: u8, is_live: bool) -> Result<Value, Diagnostic> {
        let mut left = self.unary(is_live)?;
        while let Some(op) = self.tokens[0].kind.binary_op().filter(|op| op.precedence() >= min_precedence) {
            let operator = self.take();
            let is_decided = op == if left.bits == 0 { BinaryOp::And } else { BinaryOp::Or };
            self.depth += 1;
            let right = self.binary(op.precedence() + 1, is_live && !is_decided)?;
            self.depth -= 1;
            if is_live && right.bits == 0 && matches!(op, BinaryOp::Div | BinaryOp::Rem) {
                return Err(error(operator, "division by zero in preprocessor expression"));
            }
            left = apply(op, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Result<Value, Diagnostic> {
        let token = self.take();
        let text = self.interner.text(token.symbol);
        match token.kind {
            TokenKind::Word => Ok((token.symbol == Symbol::TRUE).into()),
            TokenKind::Number => match literal::number(text).map_err(|message| error(token, message))? {
                ExprKind::Int { value, suffix, .. } => {
                    let is_unsigned = matches!(suffix, IntSuffix::U | IntSuffix::Ul | IntSuffix::Ull);
                    Ok(Value { bits: value, is_unsigned: is_unsigned || value.cast_signed() < 0 })
                }
                _ => Err(error(token, "floating point literal in preprocessor expression")),
            },
            TokenKind::Char => match literal::character(text) {
                Ok(byte) => Ok(Value { bits: byte.into(), is_unsigned: false }),
                Err(message) => Err(error(token, message)),
            },
            TokenKind::LParen => {
                let value = self.nested(is_live, Self::conditional)?;
                self.expect(TokenKind::RParen, "expected ')' in preprocessor expression")?;
                Ok(value)
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.nested(is_live, Self::unary)?;
                Ok(match token.kind {
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    TokenKind::Bang => (value.bits == 0).into(),
                    _ => value,
                })
            }
            TokenKind::End => Err(error(token, "expected value in expression")),
            _ => Err(error(token, "invalid token at start of a preprocessor expression")),
        }
    }
}

fn apply(op: BinaryOp, left: Value, right: Value) -> Value {
    let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    let widen = |value: Value| if is_unsigned { i128::from(value.bits) } else { i128::from(value.bits.cast_signed()) };
    let a = widen(left);
    let b = widen(right);
    let result = match op {
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => a.checked_div(b).unwrap_or(0),
        BinaryOp::Rem => a.checked_rem(b).unwrap_or(0),
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Shl => a << right.bits.min(64),
        BinaryOp::Shr => a >> right.bits.min(64),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::BitOr => a | b,
        BinaryOp::Comma => b,
        BinaryOp::Less => return (a < b).into(),
        BinaryOp::Greater => return (a > b).into(),
        BinaryOp::LessEqual => return (a <= b).into(),
        BinaryOp::GreaterEqual => return (a >= b).into(),
        BinaryOp::Equal => return (a == b).into(),
        BinaryOp::NotEqual => return (a != b).into(),
        BinaryOp::And => return (a != 0 && b != 0).into(),
        BinaryOp::Or => return (a != 0 || b != 0).into(),
    };
    Value { bits: result as u64, is_unsigned }
}
