//! Unary and binary operators on values in registers.

use hlsl_sema::hir::{BinaryOp, UnaryOp};
use hlsl_sema::types::Scalar;
use ir::{Flags, FloatPredicate, IntPredicate, Value};

use crate::emit::Emitter;

/// Picks by the kind of number: floating-point, signed or unsigned.
pub fn by_kind<T>(scalar: Scalar, [float, signed, unsigned]: [T; 3]) -> T {
    match (scalar.is_float(), scalar.is_signed()) {
        (true, _) => float,
        (_, true) => signed,
        _ => unsigned,
    }
}

impl Emitter {
    pub fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        let ty = self.module.type_of(operand);
        match op {
            UnaryOp::Not | UnaryOp::Complement => self.b().named("not").not(operand),
            UnaryOp::Negate if self.module.scalar_type(ty).is_float() => self.b().named("fneg").fneg(operand),
            UnaryOp::Negate => {
                let zero = self.module.zero(ty);
                self.b().named("sub").sub(zero, operand)
            }
        }
    }

    /// Both operands have elements of type `scalar`.
    pub fn binary(&mut self, op: BinaryOp, left: Value, mut right: Value, scalar: Scalar) -> Value {
        use ir::BinaryOp::*;
        let (name, choices) = match op {
            BinaryOp::Add => ("add", [FAdd, Add, Add]),
            BinaryOp::Subtract => ("sub", [FSub, Sub, Sub]),
            BinaryOp::Multiply => ("mul", [FMul, Mul, Mul]),
            BinaryOp::Divide => ("div", [FDiv, SDiv, UDiv]),
            BinaryOp::Remainder => ("rem", [FRem, SRem, URem]),
            BinaryOp::ShiftLeft => ("shl", [Shl; 3]),
            BinaryOp::ShiftRight => ("shr", [LShr, AShr, LShr]),
            BinaryOp::And => ("and", [And; 3]),
            BinaryOp::Or => ("or", [Or; 3]),
            BinaryOp::Xor => ("xor", [Xor; 3]),
            _ => return self.compare(op, left, right, scalar),
        };
        let op = by_kind(scalar, choices);
        if matches!(op, Shl | AShr | LShr) {
            right = self.shift_count(right, scalar);
        }
        let may_not_wrap = scalar.is_signed() && scalar.bits() >= 32 && matches!(op, Add | Sub | Mul);
        self.b().named(name).with_flags(if may_not_wrap { Flags::NSW } else { Flags::empty() }).binary(op, left, right)
    }

    /// HLSL uses only as many bits of a shift's count as it needs.
    fn shift_count(&mut self, count: Value, scalar: Scalar) -> Value {
        let ty = self.module.type_of(count);
        let mask = u64::from(scalar.bits() - 1);
        match self.module.int_value(count) {
            Some(count) => self.module.const_bits(ty, count & mask),
            None => {
                let mask = self.module.const_bits(ty, mask);
                self.b().named("shl.mask").and(count, mask)
            }
        }
    }

    fn compare(&mut self, op: BinaryOp, left: Value, right: Value, scalar: Scalar) -> Value {
        use {FloatPredicate as F, IntPredicate as I};
        let (float, signed, unsigned) = match op {
            BinaryOp::Less => (F::Olt, I::Slt, I::Ult),
            BinaryOp::LessEqual => (F::Ole, I::Sle, I::Ule),
            BinaryOp::Greater => (F::Ogt, I::Sgt, I::Ugt),
            BinaryOp::GreaterEqual => (F::Oge, I::Sge, I::Uge),
            BinaryOp::Equal => (F::Oeq, I::Eq, I::Eq),
            _ => (F::Une, I::Ne, I::Ne),
        };
        let b = &mut self.b();
        b.named("cmp");
        if scalar.is_float() {
            b.fcmp(float, left, right)
        } else {
            b.icmp(if scalar.is_signed() { signed } else { unsigned }, left, right)
        }
    }
}
