//! Integer arithmetic that reports overflow or saturates.
//!
//! A narrow operand is moved to the top of 32 or 64 bits, where it overflows exactly when it would in its own width.

use dxil::intrinsics::{CheckedArithmetic, Intrinsic};
use ir::{BinaryOp, IntPredicate, Value};

use super::Expansion;

impl Expansion<'_, '_> {
    pub(super) fn checked_arithmetic(&mut self) -> Option<Value> {
        let CheckedArithmetic { op, is_signed, saturates } = self.intrinsic.checked_arithmetic()?;
        let width = self.width(self.args[0]);
        match self.intrinsic {
            // This one is DXIL's `UAddc`.
            Intrinsic::UAddWithOverflow if width == 32 => return None,
            Intrinsic::USubSat if width > 1 => return Some(self.saturating_difference()),
            _ => {}
        }
        let left = self.promote(self.args[0], false);
        let padding = u64::from(self.width(left) - width);
        let left = self.with_constant(BinaryOp::Shl, left, padding);
        let mut right = self.promote(self.args[1], is_signed && op == BinaryOp::Mul);
        if matches!(op, BinaryOp::Add | BinaryOp::Sub) {
            right = self.with_constant(BinaryOp::Shl, right, padding);
        }
        let mut result = self.b.binary(op, left, right);
        let overflows = self.overflows(op, is_signed, [left, right], result);
        if saturates {
            let limit = self.saturation_limit(op, is_signed, left);
            result = self.b.select(overflows, limit, result);
        }
        let result = self.with_constant(BinaryOp::LShr, result, padding);
        let result = self.resize(result, self.b.type_of(self.args[0]));
        Some(if saturates { result } else { self.struct_of([result, overflows]) })
    }

    fn overflows(&mut self, op: BinaryOp, is_signed: bool, [left, right]: [Value; 2], result: Value) -> Value {
        match (op, is_signed) {
            (BinaryOp::Add, false) => self.b.icmp(IntPredicate::Ult, result, left),
            (BinaryOp::Sub, false) => self.b.icmp(IntPredicate::Ult, left, right),
            // The result's sign differs from that of the left operand, which the right one should have reinforced.
            (BinaryOp::Add | BinaryOp::Sub, true) => {
                let changed = self.b.xor(left, result);
                let reinforced = self.b.xor(right, if op == BinaryOp::Add { result } else { left });
                let both = self.b.and(changed, reinforced);
                self.compare_with(IntPredicate::Slt, both, 0)
            }
            (BinaryOp::Mul, false) => {
                let high = self.high_product(left, right);
                self.compare_with(IntPredicate::Ne, high, 0)
            }
            (BinaryOp::Mul, true) => {
                // A negative factor, read as unsigned, adds the other factor to the high half.
                let mut high = self.high_product(left, right);
                for (factor, other) in [(left, right), (right, left)] {
                    let sign = self.sign_mask(factor);
                    let excess = self.b.and(sign, other);
                    high = self.b.sub(high, excess);
                }
                let extension = self.sign_mask(result);
                self.b.icmp(IntPredicate::Ne, high, extension)
            }
            _ => {
                let restored = self.b.binary(if is_signed { BinaryOp::AShr } else { BinaryOp::LShr }, result, right);
                self.b.icmp(IntPredicate::Ne, restored, left)
            }
        }
    }

    /// A signed result overflows in the direction of the left operand's sign.
    fn saturation_limit(&mut self, op: BinaryOp, is_signed: bool, left: Value) -> Value {
        if !is_signed {
            return self.bits_like(left, if op == BinaryOp::Sub { 0 } else { u64::MAX });
        }
        let sign = self.sign_mask(left);
        self.with_constant(BinaryOp::Xor, sign, (1 << (self.width(left) - 1)) - 1)
    }

    /// All ones for a negative value, and otherwise 0.
    fn sign_mask(&mut self, value: Value) -> Value {
        self.with_constant(BinaryOp::AShr, value, u64::from(self.width(value) - 1))
    }

    /// The high half of an unsigned product, by long multiplication. That needs no wider type, and so no feature.
    fn high_product(&mut self, left: Value, right: Value) -> Value {
        let half = u64::from(self.width(left) / 2);
        let split = |this: &mut Self, value| {
            [this.with_constant(BinaryOp::And, value, (1 << half) - 1), this.with_constant(BinaryOp::LShr, value, half)]
        };
        let multiply_add = |this: &mut Self, left, right, carry| {
            let product = this.b.mul(left, right);
            this.b.add(product, carry)
        };
        let [left_low, left_high] = split(self, left);
        let [right_low, right_high] = split(self, right);
        let lowest = self.b.mul(left_low, right_low);
        let carry = self.with_constant(BinaryOp::LShr, lowest, half);
        let first = multiply_add(self, left_high, right_low, carry);
        let [first_low, first_high] = split(self, first);
        let second = multiply_add(self, left_low, right_high, first_low);
        let second_high = self.with_constant(BinaryOp::LShr, second, half);
        let highest = multiply_add(self, left_high, right_high, first_high);
        self.b.add(highest, second_high)
    }
}
