//! Warnings about operators that bind otherwise than they seem to.

use diagnostics::Span;
use hlsl_syntax::ast::{self, BinaryOp::*};

use super::Warnings;
use crate::hir::{ExprId, ExprKind};
use crate::types::{Scalar, TypeId};

pub fn is_comparison(op: ast::BinaryOp) -> bool {
    matches!(op, Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual)
}

impl Warnings<'_> {
    /// The last operation of an expression that is a chain of binary operators without parentheses.
    pub(super) fn outermost_operation(&self, expr: ast::ExprId) -> Option<ast::Operand> {
        let ast::ExprKind::Binary { rest, .. } = self.ast[expr].kind else { return None };
        self.ast[rest].last().copied()
    }

    /// `outer` is applied to `operands`, and `before` is the operation to its left in the chain.
    pub fn binary_operator(&mut self, before: Option<ast::Operand>, outer: ast::Operand, operands: [ExprId; 2]) {
        let inner = [before, self.outermost_operation(outer.value)];
        let sides = |test: fn(ast::BinaryOp) -> bool| inner.iter().flatten().filter(|inner| test(inner.op)).count();
        for (inner, operand) in inner.into_iter().zip(operands) {
            let Some(inner) = inner else { continue };
            let (code, span) = match (outer.op, inner.op) {
                // `a == b & c == d` is a logical operation without short circuit.
                (BitAnd | BitOr | BitXor, op)
                    if is_comparison(op)
                        && sides(|op| is_comparison(op) || matches!(op, BitAnd | BitOr | BitXor)) == 1 =>
                {
                    ("parentheses", outer.op_span)
                }
                (BitOr, BitAnd) => ("bitwise-op-parentheses", inner.op_span),
                (Or, And) if !self.has_constant_truth(operand, operands) => ("logical-op-parentheses", inner.op_span),
                (Shl | Shr, Add | Sub) if self.is_scalar(operands[0]) => ("shift-op-parentheses", inner.op_span),
                _ => continue,
            };
            let message =
                format!("'{}' is applied before '{}'; add parentheses", inner.op.spelling(), outer.op.spelling());
            self.reporter.warn(code, span, message);
        }
        if matches!(outer.op, Shl | Shr)
            && self.program.literal_scalar(operands[0]) == Some(Scalar::LiteralInt)
            && self.program.numeric(operands[1]).is_some_and(|count| !count.scalar.is_literal())
        {
            let message = "the type of this shift is ambiguous; give the literal a suffix such as 'u', or a cast";
            self.reporter.warn("ambig-lit-shift", outer.op_span, message.into());
        }
    }

    fn is_scalar(&self, expr: ExprId) -> bool {
        self.program.numeric(expr).is_some_and(|numeric| numeric.shape == crate::types::Shape::Scalar)
    }

    /// With a constant among its operands, `a && b || c` may mean the same either way.
    fn has_constant_truth(&self, conjunction: ExprId, operands: [ExprId; 2]) -> bool {
        let mut all = self.program.operands(conjunction).into_iter().chain(operands);
        all.any(|operand| self.evaluator.known_truth(operand).is_some())
    }

    /// `a + b ? c : d`, where `b` is a `bool`.
    pub fn conditional_operator(&mut self, written: ast::ExprId, condition: ExprId, question_mark: Span) {
        let Some(last) = self.outermost_operation(written) else { return };
        let ExprKind::Binary(_, _, mut right) = self.program[condition].kind else { return };
        if let ExprKind::Convert(converted) = self.program[right].kind {
            right = converted;
        }
        let is_written_bool = matches!(self.ast[last.value].kind, ast::ExprKind::Ident(_) | ast::ExprKind::Paren(_));
        if matches!(last.op, Mul | Div | Rem | Add | Sub | Shl | Shr)
            && self.program.ty(right) == TypeId::BOOL
            && is_written_bool
        {
            let message = format!("'{}' is applied before '?:'; add parentheses", last.op.spelling());
            self.reporter.warn("parentheses", question_mark, message);
        }
    }

    /// `if (a = b)`, and `if ((a == b))`, whose parentheses are the sign of an intended assignment.
    pub fn condition(&mut self, written: ast::ExprId, is_left_writable: bool) {
        match self.ast[written].kind {
            ast::ExprKind::Assign { op: None, op_span, .. } => {
                self.reporter.warn(
                    "parentheses",
                    op_span,
                    "this condition is an assignment; did you mean '=='?".into(),
                );
            }
            ast::ExprKind::Paren(inner)
                if let Some(ast::Operand { op: Equal, op_span, .. }) = self.outermost_operation(inner)
                    && is_left_writable =>
            {
                let message = "this comparison has extra parentheses; did you mean '='?";
                // The parentheses decide whether a macro wrote it.
                self.reporter.warn("parentheses-equality", self.ast[written].span.to(op_span), message.into());
            }
            _ => {}
        }
    }

    /// `float3 a = (1, 2, 3)`.
    pub fn comma_as_constructor(&mut self, value: ast::ExprId, ty: TypeId) {
        if let ast::ExprKind::Paren(inner) = self.ast[value].kind
            && self.outermost_operation(inner).is_some_and(|last| last.op == Comma)
            && self.program.types.scalar_count(ty) > 1
        {
            let name = self.program.types.name(ty);
            let message = format!("only the last value in these parentheses is used; did you mean '{name}(...)'?");
            self.reporter.warn("comma-in-init", self.ast[value].span, message);
        }
    }
}
