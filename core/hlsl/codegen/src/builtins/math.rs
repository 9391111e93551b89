//! Functions that work on each element by itself.

use dxil::intrinsics::Intrinsic as Ir;
use hlsl_sema::types::Scalar;
use ir::{CastOp, FloatPredicate, Type, Value};

use super::BuiltinArguments;
use crate::emit::Emitter;
use crate::generator::Generator;
use crate::operators::by_kind;

pub fn multiply_add(scalar: Scalar) -> Ir {
    by_kind(scalar, [Ir::FMulAdd, Ir::IMad, Ir::UMad])
}

impl Generator<'_> {
    pub(super) fn sign(&mut self, args: &BuiltinArguments, scalar: Scalar) -> Value {
        if !scalar.is_unsigned() {
            return self.call_directly(Ir::Sign, args);
        }
        let is_positive = self.ir.cast(args[0], scalar, Scalar::Bool);
        self.ir.cast(is_positive, Scalar::Bool, Scalar::Int)
    }

    pub(super) fn modf(&mut self, args: &BuiltinArguments) -> Value {
        let whole = self.ir.apply(Ir::Trunc, &[args[0]]);
        self.write_outputs(args, &[whole]);
        self.ir.b().fsub(args[0], whole)
    }

    pub(super) fn sin_cos(&mut self, args: &BuiltinArguments) -> Value {
        let values = [Ir::Sin, Ir::Cos].map(|function| self.ir.apply(function, &[args[0]]));
        self.write_outputs(args, &values);
        self.ir.void_value()
    }

    /// DXC folds two constant arguments with C's library, so `pow(-2.0, 3.0)` is -8 and not NaN.
    pub(super) fn fold_or_call(&mut self, fold: fn(f64, f64) -> f64, callee: Ir, args: &BuiltinArguments) -> Value {
        match (self.ir.module.float_value(args[0]), self.ir.module.float_value(args[1])) {
            (Some(left), Some(right)) => self.ir.float_like(args[0], fold(left, right)),
            _ => self.call_directly(callee, args),
        }
    }

    /// As in DXC, the mantissa is never negative.
    pub(super) fn frexp(&mut self, x: Value, args: &BuiltinArguments) -> Value {
        const EXPONENT: u64 = 0x7f80_0000;
        const MANTISSA: u64 = 0x007f_ffff;
        const ONE_HALF: u64 = 0x3f00_0000;
        let ty = self.ir.module.type_of(x);
        let zero = self.ir.float_like(x, 0.0);
        let word = self.ir.module.with_scalar_type(ty, Type::I32);
        let [exponent_mask, mantissa_mask, one_half, mantissa_bits] =
            [EXPONENT, MANTISSA, ONE_HALF, 23].map(|bits| self.ir.module.const_bits(word, bits));
        let b = &mut self.ir.b();
        let bits = b.cast(CastOp::Bitcast, x, word);
        let is_nonzero = b.fcmp(FloatPredicate::Une, x, zero);
        let exponent = b.and(bits, exponent_mask);
        let mantissa = b.and(bits, mantissa_mask);
        let exponent = b.sub(exponent, one_half);
        let mantissa = b.or(mantissa, one_half);
        let exponent = b.ashr(exponent, mantissa_bits);
        let parts = [b.cast(CastOp::SiToFp, exponent, ty), b.cast(CastOp::Bitcast, mantissa, ty)];
        let [exponent, mantissa] = parts.map(|part| b.select(is_nonzero, part, zero));
        self.write_outputs(args, &[exponent]);
        mantissa
    }
}

impl Emitter {
    pub(super) fn abs(&mut self, x: Value, scalar: Scalar) -> Value {
        if scalar.is_float() {
            return self.apply(Ir::FAbs, &[x]);
        }
        if !scalar.is_signed() {
            return x;
        }
        let minimum_is_poison = self.module.const_bool(false);
        self.apply(Ir::Abs, &[x, minimum_is_poison])
    }

    pub(super) fn reciprocal(&mut self, x: Value) -> Value {
        let one = self.float_like(x, 1.0);
        self.b().fdiv(one, x)
    }

    pub(super) fn ldexp(&mut self, x: Value, exponent: Value) -> Value {
        let scale = self.apply(Ir::Exp2, &[exponent]);
        self.b().fmul(scale, x)
    }

    pub(super) fn fwidth(&mut self, x: Value) -> Value {
        let [across, down] = [Ir::DdxCoarse, Ir::DdyCoarse].map(|derivative| {
            let change = self.apply(derivative, &[x]);
            self.apply(Ir::FAbs, &[change])
        });
        self.b().fadd(across, down)
    }

    pub(super) fn select_values(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        if let Some(holds) = self.module.int_value(condition) {
            return if holds != 0 { then } else { otherwise };
        }
        let otherwise = self.retype_handle(otherwise, self.module.type_of(then));
        self.b().named("cond").select(condition, then, otherwise)
    }

    pub(super) fn clip(&mut self, x: Value) -> Value {
        let zero = self.float_like(x, 0.0);
        let is_negative = self.b().fcmp(FloatPredicate::Olt, x, zero);
        let condition = self.reduce(Ir::Any, is_negative);
        self.discard(condition)
    }

    pub fn discard(&mut self, condition: Value) -> Value {
        self.intrinsic(Ir::Discard, Type::VOID, &[condition])
    }

    pub(super) fn reduce(&mut self, reduction: Ir, bools: Value) -> Value {
        if self.lane_count(bools) == 1 { bools } else { self.intrinsic(reduction, Type::I1, &[bools]) }
    }

    pub(super) fn fmod(&mut self, x: Value, y: Value) -> Value {
        let quotient = self.b().fdiv(x, y);
        let magnitude = self.apply(Ir::FAbs, &[quotient]);
        let fraction = self.apply(Ir::Frac, &[magnitude]);
        let b = &mut self.b();
        let [opposite, negative_fraction] = [quotient, fraction].map(|value| b.fneg(value));
        let is_positive = b.fcmp(FloatPredicate::Oge, quotient, opposite);
        let signed = b.select(is_positive, fraction, negative_fraction);
        b.fmul(signed, y)
    }

    pub(super) fn smooth_step(&mut self, low: Value, high: Value, x: Value) -> Value {
        let width = self.b().fsub(high, low);
        let along = self.b().fsub(x, low);
        let ratio = self.b().fdiv(along, width);
        let t = self.apply(Ir::Saturate, &[ratio]);
        let [two, three] = [2.0, 3.0].map(|value| self.float_like(x, value));
        let b = &mut self.b();
        let twice = b.fmul(t, two);
        let slope = b.fsub(three, twice);
        let square = b.fmul(t, t);
        b.fmul(square, slope)
    }
}
