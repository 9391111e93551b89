//! Intrinsics on the sign and the exponent of a float, which are computed on its bits.
//!
//! A half is computed as a float, because one of minimum precision has no bits to read.

use dxil::eval::Scalar;
use dxil::intrinsics::Intrinsic;
use ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Type, Value};

use super::Expansion;

/// The layout of a `float` or a `double`.
#[derive(Clone, Copy)]
struct Format {
    sign_bit: u64,
    fraction_bits: u64,
    /// Also the greatest exponent.
    bias: i64,
}

impl Expansion<'_, '_> {
    pub(super) fn widen_half(&mut self, x: Value) -> Value {
        let ty = self.shaped_like(x, Type::F32);
        if self.width(x) == 16 { self.b.cast(CastOp::FpExt, x, ty) } else { x }
    }

    fn format(&self, wide: Value) -> Format {
        let (scalar, bias) = if self.width(wide) == 64 { (Scalar::F64, 1023) } else { (Scalar::F32, 127) };
        Format { sign_bit: scalar.sign_bit(), fraction_bits: scalar.fraction_bits().into(), bias }
    }

    fn bits_of(&mut self, x: Value) -> Value {
        let wide = self.widen_half(x);
        let ty = self.shaped_like(x, if self.width(x) == 64 { Type::I64 } else { Type::I32 });
        self.b.cast(CastOp::Bitcast, wide, ty)
    }

    /// The inverse of [`Expansion::bits_of`] for a float of the type of `like`.
    fn float_of(&mut self, bits: Value, like: Value) -> Value {
        let ty = self.shaped_like(bits, if self.width(bits) == 64 { Type::F64 } else { Type::F32 });
        let wide = self.b.cast(CastOp::Bitcast, bits, ty);
        self.b.cast(CastOp::FpTrunc, wide, self.b.type_of(like))
    }

    pub(super) fn copy_sign(&mut self, magnitude: Value, sign: Value) -> Value {
        let [magnitude_bits, sign_bits] = [magnitude, sign].map(|x| self.bits_of(x));
        let sign_bit = self.format(sign_bits).sign_bit;
        let magnitude_bits = self.with_constant(BinaryOp::And, magnitude_bits, sign_bit - 1);
        let sign_bits = self.with_constant(BinaryOp::And, sign_bits, sign_bit);
        let bits = self.b.or(magnitude_bits, sign_bits);
        self.float_of(bits, magnitude)
    }

    /// `maximum`, `minimum`, `maximumnum` or `minimumnum`. DXIL's own operations drop a NaN and do not order zeros.
    pub(super) fn ordered_extreme(&mut self, intrinsic: Intrinsic, left: Value, right: Value) -> Value {
        let flags = self.b.flags(self.call);
        self.b.set_fast_math(Flags::empty());
        let is_greater = matches!(intrinsic, Intrinsic::Maximum | Intrinsic::MaximumNum);
        let mut result = self.apply(if is_greater { Intrinsic::MaxNum } else { Intrinsic::MinNum }, "", &[left, right]);
        if !flags.contains(Flags::NSZ) {
            let bits = self.bits_of(left);
            let left_wins = self.compare_with(if is_greater { IntPredicate::Sge } else { IntPredicate::Slt }, bits, 0);
            let by_sign = self.b.select(left_wins, left, right);
            let are_equal = self.b.fcmp(FloatPredicate::Oeq, left, right);
            result = self.b.select(are_equal, by_sign, result);
        }
        if !flags.contains(Flags::NNAN) && matches!(intrinsic, Intrinsic::Maximum | Intrinsic::Minimum) {
            let has_nan = self.b.fcmp(FloatPredicate::Uno, left, right);
            let sum = self.b.fadd(left, right);
            result = self.b.select(has_nan, sum, result);
        }
        result
    }

    /// The power alone may not fit in a float, so it is applied in three steps. A step down stops a whole significand
    /// short of the least exponent, so that only the last step can round.
    pub(super) fn ldexp(&mut self) -> Value {
        self.b.set_fast_math(Flags::empty());
        let mut x = self.widen_half(self.args[0]);
        let Format { bias, fraction_bits, .. } = self.format(x);
        let exponent = self.promote(self.args[1], true);
        let mut exponent = if self.len(exponent) == self.len(x) { exponent } else { self.splat_like(exponent, x) };
        let least = 1 - bias;
        for _ in 0..2 {
            let is_high = self.compare_with(IntPredicate::Sgt, exponent, bias as u64);
            let is_low = self.compare_with(IntPredicate::Slt, exponent, least as u64);
            let [up, down, none] =
                [bias, least + fraction_bits as i64 + 1, 0].map(|step| self.bits_like(exponent, step as u64));
            let step = self.b.select(is_low, down, none);
            let step = self.b.select(is_high, up, step);
            x = self.times_power_of_two(x, step);
            exponent = self.b.sub(exponent, step);
        }
        for (extreme, bound) in [(Intrinsic::SMax, least), (Intrinsic::SMin, bias)] {
            let bound = self.bits_like(exponent, bound as u64);
            exponent = self.apply(extreme, "", &[exponent, bound]);
        }
        let scaled = self.times_power_of_two(x, exponent);
        self.b.cast(CastOp::FpTrunc, scaled, self.ty)
    }

    fn splat_like(&mut self, scalar: Value, like: Value) -> Value {
        self.b.vector(&vec![scalar; self.len(like) as usize])
    }

    /// `exponent` is in the range of normal floats.
    fn times_power_of_two(&mut self, x: Value, exponent: Value) -> Value {
        let format = self.format(x);
        let biased = self.with_constant(BinaryOp::Add, exponent, format.bias as u64);
        let integer = if self.width(x) == 64 { Type::I64 } else { Type::I32 };
        let ty = self.shaped_like(x, integer);
        let biased = self.resize(biased, ty);
        let bits = self.with_constant(BinaryOp::Shl, biased, format.fraction_bits);
        let power = self.float_of(bits, x);
        self.b.fmul(x, power)
    }

    pub(super) fn frexp(&mut self) -> Value {
        /// The power of two that makes any denormal normal.
        const BOOST: u64 = 64;
        self.b.set_fast_math(Flags::empty());
        let x = self.widen_half(self.args[0]);
        let Format { sign_bit, fraction_bits, bias } = self.format(x);
        let exponent_mask = sign_bit - (1 << fraction_bits);
        let exponent_field = |this: &mut Self, x| {
            let bits = this.bits_of(x);
            (bits, this.with_constant(BinaryOp::And, bits, exponent_mask))
        };
        let (_, field) = exponent_field(self, x);
        let is_denormal = self.compare_with(IntPredicate::Eq, field, 0);
        let [boost, none] = [BOOST, 0].map(|power| self.bits_like(field, power));
        let boost = self.b.select(is_denormal, boost, none);
        let normal = self.times_power_of_two(x, boost);

        let (bits, field) = exponent_field(self, normal);
        let fraction = self.with_constant(BinaryOp::And, bits, !exponent_mask);
        let fraction = self.with_constant(BinaryOp::Or, fraction, (bias as u64 - 1) << fraction_bits);
        let exponent = self.with_constant(BinaryOp::LShr, field, fraction_bits);
        let exponent = self.with_constant(BinaryOp::Sub, exponent, bias as u64 - 1);
        let exponent = self.b.sub(exponent, boost);

        // Zero, infinity and NaN are their own fractions.
        let [is_zero, is_not_finite] =
            [0, exponent_mask].map(|special| self.compare_with(IntPredicate::Eq, field, special));
        let is_special = self.b.or(is_zero, is_not_finite);
        let fraction = self.b.select(is_special, bits, fraction);
        let exponent = self.b.select(is_special, none, exponent);
        let fraction = self.float_of(fraction, self.args[0]);
        let exponent = self.b.resize_int(exponent, self.b.fields(self.ty)[1], true);
        self.struct_of([fraction, exponent])
    }
}
