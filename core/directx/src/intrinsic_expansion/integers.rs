//! Bit manipulation and comparison, for integers of any width.
//!
//! Each is computed in 32 or 64 bits, the widths that every driver has exactly.

use dxil::intrinsics::Intrinsic;
use ir::{BinaryOp, CastOp, IntPredicate, Type, Value};

use super::Expansion;

impl Expansion<'_, '_> {
    /// An integer in 32 bits, or in 64 if it needs them.
    pub(super) fn promote(&mut self, value: Value, is_signed: bool) -> Value {
        let ty = self.shaped_like(value, if self.width(value) <= 32 { Type::I32 } else { Type::I64 });
        self.b.resize_int(value, ty, is_signed)
    }

    /// An integer cut or zero-extended to `ty`. vkd3d takes no `trunc` to `i1`.
    pub(super) fn resize(&mut self, value: Value, ty: Type) -> Value {
        if self.b.scalar_type(ty) != Type::I1 {
            return self.b.resize_int(value, ty, false);
        }
        let bit = self.with_constant(BinaryOp::And, value, 1);
        self.compare_with(IntPredicate::Ne, bit, 0)
    }

    /// `value op constant`, or the value itself for a shift by 0.
    pub(super) fn with_constant(&mut self, op: BinaryOp, value: Value, constant: u64) -> Value {
        if constant == 0 && matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr | BinaryOp::Sub) {
            return value;
        }
        let constant = self.bits_like(value, constant);
        self.b.binary(op, value, constant)
    }

    pub(super) fn compare_with(&mut self, predicate: IntPredicate, value: Value, constant: u64) -> Value {
        let constant = self.bits_like(value, constant);
        self.b.icmp(predicate, value, constant)
    }

    /// A minimum or maximum. DXIL has none for `i1`, where true is 1 unsigned and -1 signed.
    pub(super) fn extreme(&mut self, intrinsic: Intrinsic, left: Value, right: Value) -> Value {
        match intrinsic {
            _ if self.width(left) != 1 => self.apply(intrinsic, "", &[left, right]),
            Intrinsic::UMax | Intrinsic::SMin => self.b.or(left, right),
            _ => self.b.and(left, right),
        }
    }

    pub(super) fn extreme_of_booleans(&mut self) -> Option<Value> {
        (self.width(self.args[0]) == 1).then(|| self.extreme(self.intrinsic, self.args[0], self.args[1]))
    }

    /// `ctpop` or `bitreverse`, in a width for which DXIL lacks the operation.
    pub(super) fn in_odd_width(&mut self) -> Option<Value> {
        let width = Some(self.width(self.args[0])).filter(|width| ![16, 32, 64].contains(width))?;
        let wide = self.promote(self.args[0], false);
        let mut result = self.apply(self.intrinsic, "", &[wide]);
        if self.intrinsic == Intrinsic::BitReverse {
            result = self.with_constant(BinaryOp::LShr, result, (self.width(wide) - width).into());
        }
        Some(self.resize(result, self.ty))
    }

    /// DXIL's searches give -1 for zero, which an unsigned minimum turns into the width.
    pub(super) fn count_zeros(&mut self) -> Value {
        let width = self.width(self.args[0]);
        let wide = self.promote(self.args[0], false);
        let (search, extra) = match self.intrinsic {
            Intrinsic::Ctlz => (Intrinsic::FirstBitUHigh, self.width(wide) - width),
            _ => (Intrinsic::FirstBitLow, 0),
        };
        let ty = self.shaped_like(wide, Type::I32);
        let mut count = self.declarations.call(self.b, search, ty, &[wide]);
        let is_zero_poison = self.b.int_value(self.args[1]) == Some(1);
        if !is_zero_poison {
            let most = self.bits_like(count, (width + extra).into());
            count = self.apply(Intrinsic::UMin, "", &[count, most]);
        }
        let count = self.with_constant(BinaryOp::Sub, count, extra.into());
        self.resize(count, self.ty)
    }

    pub(super) fn swap_bytes(&mut self) -> Value {
        let last = u64::from(self.width(self.args[0]).div_ceil(8) - 1) * 8;
        let wide = self.promote(self.args[0], false);
        let mut swapped = None;
        for from in (0..=last).step_by(8) {
            let to = last - from;
            let shift = if to > from { BinaryOp::Shl } else { BinaryOp::LShr };
            let mut byte = self.with_constant(shift, wide, to.abs_diff(from));
            if from != 0 && to != 0 {
                byte = self.with_constant(BinaryOp::And, byte, 0xff << to);
            }
            swapped = Some(swapped.map_or(byte, |others| self.b.or(others, byte)));
        }
        self.resize(swapped.unwrap_or(wide), self.ty)
    }

    pub(super) fn funnel_shift(&mut self) -> Value {
        let width = u64::from(self.width(self.args[0]));
        let is_left = self.intrinsic == Intrinsic::FShl;
        let constant = self.b.int_value(self.args[2]).map(|count| count % width);
        if constant == Some(0) {
            return self.args[usize::from(!is_left)];
        }
        let [high, low] = [0, 1].map(|index| self.promote(self.args[index], false));
        let (high, low) = if let Some(count) = constant {
            let left = if is_left { count } else { width - count };
            (self.with_constant(BinaryOp::Shl, high, left), self.with_constant(BinaryOp::LShr, low, width - left))
        } else {
            let count = self.promote(self.args[2], false);
            let count = match width.is_power_of_two() {
                true => self.with_constant(BinaryOp::And, count, width - 1),
                false => self.with_constant(BinaryOp::URem, count, width),
            };
            // The other half moves by `width - count` in two steps, since a shift by the whole width is poison.
            let most = self.bits_like(count, width - 1);
            let rest = self.b.sub(most, count);
            if is_left {
                let low = self.with_constant(BinaryOp::LShr, low, 1);
                (self.b.shl(high, count), self.b.lshr(low, rest))
            } else {
                let high = self.with_constant(BinaryOp::Shl, high, 1);
                (self.b.shl(high, rest), self.b.lshr(low, count))
            }
        };
        let joined = self.b.or(high, low);
        self.resize(joined, self.ty)
    }

    pub(super) fn compare_three_ways(&mut self) -> Value {
        let is_signed = self.intrinsic == Intrinsic::SCmp;
        let [left, right] = [0, 1].map(|index| self.promote(self.args[index], is_signed));
        let is_less = if is_signed { IntPredicate::Slt } else { IntPredicate::Ult };
        let ty = self.shaped_like(left, Type::I32);
        let [above, below] = [is_less.swapped(), is_less].map(|predicate| {
            let holds = self.b.icmp(predicate, left, right);
            self.b.cast(CastOp::ZExt, holds, ty)
        });
        let order = self.b.sub(above, below);
        self.b.resize_int(order, self.ty, true)
    }
}
