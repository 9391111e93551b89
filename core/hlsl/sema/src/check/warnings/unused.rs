//! The warning about an expression statement whose result is all that it has to give.

use diagnostics::Span;
use dxil::ops::Op;
use hlsl_syntax::ast;

use super::Warnings;
use crate::hir::{ExprId, ExprKind};
use crate::intrinsics::lowering::{Lowering, MethodLowering};
use crate::intrinsics::{Intrinsic, Method};
use crate::objects::ObjectKind;
use crate::types::{Type, TypeId};

const UNUSED: &str = "expression result unused";
const UNUSED_CONST_CALL: &str = "ignoring return value of function declared with const attribute";
const UNUSED_READ: &str = "ignoring return value of function that only reads data";

impl Warnings<'_> {
    /// An expression statement, or the step of a `for`.
    pub fn discarded(&mut self, written: ast::ExprId, expr: ExprId) {
        let Some((span, message)) = self.unused_result(written, expr) else { return };
        let (code, message) = match self.outermost_operation(written).map(|last| last.op) {
            Some(ast::BinaryOp::Equal) => ("unused-comparison", "equality comparison result unused"),
            Some(ast::BinaryOp::NotEqual) => ("unused-comparison", "inequality comparison result unused"),
            Some(op) if super::precedence::is_comparison(op) => {
                ("unused-comparison", "relational comparison result unused")
            }
            _ => ("unused-value", message),
        };
        self.reporter.warn(code, span, message.into());
    }

    /// The place and text of the warning. `expr` is what `written` was checked as.
    fn unused_result(&self, written: ast::ExprId, mut expr: ExprId) -> Option<(Span, &'static str)> {
        use ast::ExprKind as Written;
        if matches!(self.program.ty(expr), TypeId::VOID | TypeId::ERROR) {
            return None;
        }
        while let ExprKind::Convert(operand) = self.program[expr].kind {
            expr = operand;
        }
        let ast::Expr { kind, span } = self.ast[written];
        let checked = self.program[expr].kind;
        let span = match (kind, checked) {
            (Written::Paren(inner), _) => return self.unused_result(inner, expr),
            (Written::Call { .. }, _) => return Some((span, self.unused_call(expr)?)),
            (Written::Binary { first, rest }, _) => return self.unused_operation(first, &self.ast[rest], expr),
            (
                Written::Conditional { then, otherwise, .. },
                ExprKind::Conditional { .. } | ExprKind::Intrinsic(..) | ExprKind::Constant(_),
            ) => {
                self.unused_result(otherwise, self.operand(expr, 2))?;
                let (arm, message) = self.unused_result(then, self.operand(expr, 1))?;
                // A condition that starts in a macro hides the warning, and macros have the highest offsets.
                return Some((if span.start > arm.start { span } else { arm }, message));
            }
            (Written::Member { name, .. }, ExprKind::Field(..)) => name.span,
            // Any other subscript is a call to DXC.
            (Written::Index { .. }, ExprKind::Index(base, _))
                if matches!(self.program.types[self.program.ty(base)], Type::Array(..)) =>
            {
                span
            }
            (Written::Unary { op, .. }, _) if is_step(op) => return None,
            (Written::Unary { .. }, ExprKind::Call { .. }) => return None,
            (Written::Assign { .. } | Written::Conditional { .. } | Written::Index { .. }, _) => return None,
            _ => span,
        };
        Some((span, UNUSED))
    }

    /// A folded expression stands for each of its operands.
    fn operand(&self, expr: ExprId, index: usize) -> ExprId {
        self.program.operands(expr).get(index).copied().unwrap_or(expr)
    }

    fn unused_operation(
        &self,
        first: ast::ExprId,
        rest: &[ast::Operand],
        mut expr: ExprId,
    ) -> Option<(Span, &'static str)> {
        let Some((last, before)) = rest.split_last() else { return self.unused_result(first, expr) };
        while let ExprKind::Convert(operand) = self.program[expr].kind {
            expr = operand;
        }
        match (last.op, self.program[expr].kind) {
            // `a, 0` is a way to say that there is no result.
            (ast::BinaryOp::Comma, ExprKind::Comma(_, right)) => {
                let is_zero = matches!(self.program[right].kind, ExprKind::Constant(value) if !value.is_true());
                return self.unused_result(last.value, right).filter(|_| !is_zero);
            }
            (
                ast::BinaryOp::And | ast::BinaryOp::Or,
                ExprKind::Binary(_, left, right) | ExprKind::ShortCircuit { left, right, .. },
            ) => {
                self.unused_operation(first, before, left)?;
                self.unused_result(last.value, right)?;
            }
            (ast::BinaryOp::Comma | ast::BinaryOp::And | ast::BinaryOp::Or, _) => return None,
            (op, ExprKind::Call { .. }) if super::precedence::is_comparison(op) => {}
            (_, ExprKind::Binary(..) | ExprKind::Constant(_)) => {}
            _ => return None,
        }
        Some((last.op_span, UNUSED))
    }

    fn unused_call(&self, call: ExprId) -> Option<&'static str> {
        let (message, args) = match self.program[call].kind {
            // Only intrinsics are folded.
            ExprKind::Constant(_) => return Some(UNUSED_CONST_CALL),
            ExprKind::Intrinsic(Intrinsic::IsHelperLane | Intrinsic::WaveGetLaneIndex, args) => (UNUSED_READ, args),
            ExprKind::Intrinsic(intrinsic, args) if is_const(intrinsic) => (UNUSED_CONST_CALL, args),
            ExprKind::Method { method, object, args } if only_reads(method.lowering()) => {
                // Two that DXC's table leaves unmarked, the second only with a clamp.
                match (method, self.program.types.object(self.program.ty(object))?.kind) {
                    (Method::Load, ObjectKind::Texture2DMS) | (Method::SampleGrad, ObjectKind::Texture1D) => {
                        return None;
                    }
                    _ => (UNUSED_READ, args),
                }
            }
            _ => return None,
        };
        let is_output = |&arg: &ExprId| matches!(self.program[arg].kind, ExprKind::OutArgument { .. });
        (!self.program[args].iter().any(is_output)).then_some(message)
    }
}

fn is_step(op: ast::UnaryOp) -> bool {
    !matches!(op, ast::UnaryOp::Plus | ast::UnaryOp::Minus | ast::UnaryOp::Not | ast::UnaryOp::BitNot)
}

/// Whether DXC declares `const` an intrinsic that has a result and no `out` parameter.
fn is_const(intrinsic: Intrinsic) -> bool {
    use Lowering::*;
    let is_const_op = |op: Op| {
        op == Op::WaveGetLaneCount
            || op != Op::GetRemainingRecursionLevels && !op.info().traits.contains(dxil::ops::Traits::WAVE)
    };
    match intrinsic.lowering() {
        Call(callee) | CallByType([callee, ..]) => callee.op().map_or(!callee.is_convergent(), is_const_op),
        Operation(op) | SystemValue(op) | CrossLane(op, _) => is_const_op(op),
        QuadVote { .. } | WaveMatch | WaveMultiPrefixCountBits | ReportHit | Printf | Nothing | Unavailable => false,
        _ => true,
    }
}

/// Likewise for a method that DXC declares `pure`.
fn only_reads(lowering: MethodLowering) -> bool {
    use MethodLowering::*;
    match lowering {
        Load | Sample(..) | Gather(..) | LevelOfDetail { .. } | SamplePosition | Node(Op::GetInputRecordCount) => true,
        RayQuery(op) => op != Op::RayQuery_Proceed,
        _ => false,
    }
}
