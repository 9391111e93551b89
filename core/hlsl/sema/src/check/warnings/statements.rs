//! Warnings about statements that do nothing, or less than they seem to.

use diagnostics::Span;
use hlsl_syntax::ast;

use super::Warnings;
use crate::hir::{ExprId, ExprKind, LocalId};
use crate::intrinsics::lowering::{Lowering, MethodLowering};
use crate::types::{Type, TypeId};

/// How many missing cases a message lists.
const NAMED_CASES: usize = 3;

impl Warnings<'_> {
    /// An expression statement.
    pub fn discarded(&mut self, written: ast::ExprId, expr: ExprId) {
        let is_member_of_variable = || matches!(self.program[self.program.root(expr)].kind, ExprKind::Local(_));
        let is_output = |&arg: &ExprId| matches!(self.program[arg].kind, ExprKind::OutArgument { .. });
        let (code, message) = match (self.ast[written].kind, self.program[expr].kind) {
            _ if matches!(self.program.ty(expr), TypeId::VOID | TypeId::ERROR) => return,
            (_, ExprKind::Binary(op, ..)) if op.is_comparison() => {
                ("unused-comparison", "the result of this comparison is not used")
            }
            (ast::ExprKind::Call { .. }, ExprKind::Intrinsic(intrinsic, _)) if is_pure(intrinsic.lowering()) => {
                ("unused-value", "the result of this call is not used, and it does nothing else")
            }
            (ast::ExprKind::Call { .. }, ExprKind::Method { method, args, .. })
                if only_reads(method.lowering()) && !self.program[args].iter().any(is_output) =>
            {
                ("unused-value", "the result of this call is not used, and it only reads")
            }
            (ast::ExprKind::Construct { .. }, ExprKind::Construct(_)) => {
                ("unused-value", "the result of this expression is not used")
            }
            (ast::ExprKind::Ident(_) | ast::ExprKind::Member { .. }, _) if !is_member_of_variable() => return,
            (ast::ExprKind::Ident(_) | ast::ExprKind::Member { .. } | ast::ExprKind::Int { .. }, _)
            | (
                ast::ExprKind::Binary { .. } | ast::ExprKind::Unary { .. },
                ExprKind::Binary(..) | ExprKind::Unary(..),
            ) => ("unused-value", "the result of this expression is not used"),
            _ => return,
        };
        // Before HLSL 2021, `a && f()` is a binary operation that is there for its effect.
        let is_logical = |last: &ast::Operand| matches!(last.op, ast::BinaryOp::And | ast::BinaryOp::Or);
        if !matches!(self.ast[written].kind, ast::ExprKind::Binary { rest, .. } if self.ast[rest].last().is_some_and(is_logical))
        {
            self.reporter.warn(code, self.ast[written].span, message.into());
        }
    }

    pub fn branch(&mut self, branch: &ast::Branch, has_else: bool) {
        let body = &self.ast[branch.body];
        match body.kind {
            ast::StmtKind::Empty if body.span.start == branch.span.end => {
                self.reporter.warn("empty-body", body.span, "this ';' is the whole body of the 'if'".into());
            }
            ast::StmtKind::If { branches, otherwise } if !has_else && body.attributes.is_empty() => {
                let second = self.ast[branches].get(1).map(|second| second.span);
                if let Some(span) = second.or(otherwise.map(|otherwise| self.ast[otherwise].span)) {
                    self.reporter.warn(
                        "dangling-else",
                        span,
                        "this 'else' belongs to the inner 'if'; add braces".into(),
                    );
                }
            }
            _ => {}
        }
    }

    /// `for (...); { ... }`.
    pub fn loop_before_block(&mut self, statements: &[ast::StmtId]) {
        for pair in statements.windows(2) {
            if let ast::StmtKind::For { body, .. } | ast::StmtKind::While { body, .. } = self.ast[pair[0]].kind
                && matches!(self.ast[body].kind, ast::StmtKind::Empty)
                && matches!(self.ast[pair[1]].kind, ast::StmtKind::Block(_))
            {
                self.reporter.warn("empty-body", self.ast[body].span, "this ';' is the whole body of the loop".into());
            }
        }
    }

    /// `has_label` takes the value of a `case`, or `None` for `default`.
    pub fn switch(&mut self, selector: ExprId, has_label: &dyn Fn(Option<i64>) -> bool) {
        let Type::Enum(id) = self.program.types[self.program.ty(selector)] else { return };
        let declared = &self.program.types[id];
        if has_label(None) || !self.evaluator.budget.spend(declared.values.len()) {
            return;
        }
        let missing = declared.values.iter().filter(|&&value| !has_label(Some(value)));
        let missing: Vec<String> = missing.take(NAMED_CASES + 1).map(i64::to_string).collect();
        if !missing.is_empty() && self.evaluator.evaluate(selector).is_none() {
            let more = if missing.len() > NAMED_CASES { " and more" } else { "" };
            let values = missing[..missing.len().min(NAMED_CASES)].join(", ");
            let message =
                format!("this switch does not handle every enumerator of '{}': {values}{more}", declared.name);
            self.reporter.warn("switch", self.program[selector].span, message);
        }
    }

    /// `float a = a + 1;`.
    pub fn self_initialization(&mut self, local: LocalId, init: ExprId) {
        let is_scalar = self.program.numeric(init).is_some_and(|numeric| numeric.shape == crate::types::Shape::Scalar);
        if !is_scalar
            || !matches!(self.program[init].kind, ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Local(_))
        {
            return;
        }
        let is_read = |operand: &ExprId| matches!(self.program[*operand].kind, ExprKind::Local(id) if id == local);
        if let Some(read) = self.program.operands(init).into_iter().chain([init]).find(is_read) {
            let message = format!("'{}' is read in its own initialiser", self.program.name(self.program[local].name));
            self.reporter.warn("uninitialized", self.program[read].span, message);
        }
    }

    /// `a = a++` and `list[i] = i++`.
    pub fn unsequenced_assignment(&mut self, place: ExprId, value: ExprId, operator: Span) {
        let ExprKind::Step { place: stepped, is_postfix: true, .. } = self.program[value].kind else { return };
        let ExprKind::Local(local) = self.program[stepped].kind else { return };
        let is_stepped = |expr: ExprId| matches!(self.program[expr].kind, ExprKind::Local(other) if other == local);
        let problem = match self.program[place].kind {
            _ if is_stepped(place) => "modified twice",
            ExprKind::Index(_, index) if is_stepped(index) => "read and modified",
            _ => return,
        };
        let message = format!("'{}' is {problem}, in no defined order", self.program.name(self.program[local].name));
        self.reporter.warn("unsequenced", operator, message);
    }
}

/// Whether DXC declares an intrinsic `const`. This is so for arithmetic, and errs towards no.
fn is_pure(lowering: Lowering) -> bool {
    use Lowering::*;
    match lowering {
        Call(callee) | CallByType([callee, ..]) => !callee.is_convergent() && callee.op().is_none_or(is_pure_op),
        Abs | Atan2 | Distance | Dot | Fmod | Length | Mul | Normalize | Pow | Rcp | Reflect | Refract => true,
        Bitcast | Determinant | Fwidth | Select | Sign | SmoothStep | Transpose | Reduce(_) => true,
        _ => false,
    }
}

/// Whether DXC declares a method as one that only reads, where it gives no status.
fn only_reads(lowering: MethodLowering) -> bool {
    matches!(lowering, MethodLowering::Load | MethodLowering::Sample(..) | MethodLowering::Gather(..))
}

fn is_pure_op(op: dxil::ops::Op) -> bool {
    op.info().effect == dxil::ops::Effect::Pure && !op.info().is_convergent()
}
