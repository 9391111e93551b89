//! Gives literal expressions their real types.
//!
//! `1` and `1.0` take the type of whatever they meet. Arithmetic among constants is done in 64 bits. What is left, such
//! as `a ? 1 : 2`, is built with a literal type, and is retyped here once its use is known.

use super::*;
use crate::intrinsics::Intrinsic;

pub struct LiteralTyper<'a> {
    pub program: &'a mut Program,
    pub local_values: &'a LocalValues,
    pub budget: &'a Budget,
}

impl LiteralTyper<'_> {
    /// Gives a literal expression its default type.
    pub fn make_concrete(&mut self, expr: ExprId) -> ExprId {
        if self.program.literal_scalar(expr).is_some() {
            self.retype(expr, natural_scalar(self.program, self.budget, expr))
        } else {
            expr
        }
    }

    /// Whether a literal expression chooses between constants by something that is not constant.
    fn has_choice(&self, expr: ExprId) -> bool {
        let evaluator = Evaluator { program: self.program, local_values: self.local_values, budget: self.budget };
        let mut stack: Exprs = smallvec::smallvec![expr];
        while let Some(expr) = stack.pop() {
            if matches!(self.program[expr].kind, ExprKind::Conditional { .. }) && evaluator.evaluate(expr).is_none() {
                return true;
            }
            stack.extend(literal_operands(self.program, self.budget, expr));
        }
        false
    }

    /// A literal expression with `scalar` for its elements. It is changed in place.
    pub fn retype(&mut self, expr: ExprId, scalar: Scalar) -> ExprId {
        let Some(Numeric { scalar: literal, shape, .. }) = self.program.numeric(expr) else { return expr };
        let Expr { kind, span, .. } = self.program[expr];
        let ty = TypeId::numeric(scalar, shape);
        let computed = match kind {
            ExprKind::Constant(value) => {
                self.program[expr] = Expr { kind: ExprKind::Constant(value.cast(literal, scalar)), ty, span };
                return expr;
            }
            ExprKind::Intrinsic(Intrinsic::Select, _) => scalar,
            ExprKind::Intrinsic(intrinsic, _) if keeps_literal_precision(intrinsic) && self.has_choice(expr) => {
                Scalar::Double
            }
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Intrinsic(..) => match literal {
                Scalar::LiteralFloat
                    if scalar.is_float() && (scalar.bits() < 64 || !matches!(kind, ExprKind::Intrinsic(..))) =>
                {
                    scalar
                }
                Scalar::LiteralInt if scalar.is_integer() && scalar.bits() == 64 => Scalar::Int64,
                _ => natural_scalar(self.program, self.budget, expr),
            },
            // The rest only move elements about, so their operands are converted instead.
            _ => scalar,
        };
        for operand in literal_operands(self.program, self.budget, expr) {
            let retyped = self.retype(operand, computed);
            if retyped != operand {
                // The conversion takes the operand's id, which its user holds.
                self.program[retyped].kind = ExprKind::Convert(retyped);
                self.program.exprs.swap(operand.index(), retyped.index());
            }
        }
        self.program[expr].ty = TypeId::numeric(computed, shape);
        if computed == scalar { expr } else { self.program.add(ExprKind::Convert(expr), ty, span) }
    }
}

/// `float`, or the narrowest of `int`, `uint` and `int64_t` that holds the constants of a literal expression.
pub fn natural_scalar(program: &Program, budget: &Budget, expr: ExprId) -> Scalar {
    if program.literal_scalar(expr) == Some(Scalar::LiteralFloat) {
        return Scalar::Float;
    }
    let mut low = 0;
    let mut high = 0;
    let mut stack: Exprs = smallvec::smallvec![expr];
    while let Some(expr) = stack.pop() {
        match program[expr].kind {
            ExprKind::Constant(Value::Int(value)) => (low, high) = (value.min(low), value.max(high)),
            _ => stack.extend(literal_operands(program, budget, expr)),
        }
    }
    match (i32::try_from(low), i32::try_from(high), u32::try_from(high)) {
        (Ok(_), Ok(_), _) => Scalar::Int,
        (Ok(0), _, Ok(_)) => Scalar::UInt,
        _ => Scalar::Int64,
    }
}

fn literal_operands(program: &Program, budget: &Budget, expr: ExprId) -> Exprs {
    let mut operands: Exprs = match program[expr].kind {
        _ if !budget.spend(2) => Exprs::new(),
        ExprKind::Unary(_, a) | ExprKind::Convert(a) | ExprKind::Swizzle(a, _) => smallvec::smallvec![a],
        ExprKind::Index(a, _) | ExprKind::Comma(_, a) => smallvec::smallvec![a],
        ExprKind::Binary(_, a, b) | ExprKind::Conditional { then: a, otherwise: b, .. } => {
            smallvec::smallvec![a, b]
        }
        ExprKind::Intrinsic(_, args) => program[args].into(),
        _ => Exprs::new(),
    };
    operands.retain(|operand| program.literal_scalar(*operand).is_some());
    operands
}

/// The functions that DXC computes in 64 bits when all their arguments are literals. DXIL has no operation for that, so
/// such a call is valid only if the optimiser folds it.
fn keeps_literal_precision(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, Acos | Asin | Atan | Atan2 | Cos | Cosh | Sin | Sinh | Tan | Tanh)
        || matches!(intrinsic, Exp | Exp2 | Log | Log2 | Log10 | Sqrt | Rsqrt | Distance | Length | Normalize)
        || matches!(intrinsic, Ceil | Floor | Fmod | Frac | Round | Trunc)
}
