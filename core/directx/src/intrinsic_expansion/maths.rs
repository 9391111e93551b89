//! Element-wise arithmetic.

use std::f64::consts::{FRAC_PI_2, PI};

use dxil::intrinsics::Intrinsic;
use ir::{CastOp, FloatPredicate, IntPredicate, Value};

use super::Expansion;

impl Expansion<'_, '_> {
    pub(super) fn abs(&mut self) -> Value {
        if self.width(self.args[0]) == 1 {
            return self.args[0];
        }
        let zero = self.b.zero(self.ty);
        let negated = self.b.sub(zero, self.args[0]);
        self.apply(Intrinsic::SMax, "dx.max", &[self.args[0], negated])
    }

    pub(super) fn sign(&mut self) -> Value {
        let x = self.args[0];
        let ty = self.b.type_of(self.args[0]);
        let zero = self.b.zero(ty);
        let is_float = self.b.scalar_type(ty).is_float();
        let tests = [(zero, x), (x, zero)].map(|(left, right)| match is_float {
            true => self.b.fcmp(FloatPredicate::Olt, left, right),
            false => self.b.icmp(IntPredicate::Slt, left, right),
        });
        let [positive, negative] = tests.map(|test| self.b.cast(CastOp::ZExt, test, self.ty));
        self.b.sub(positive, negative)
    }

    pub(super) fn saturating_difference(&mut self) -> Value {
        let is_below = self.b.icmp(IntPredicate::Ult, self.args[0], self.args[1]);
        let difference = self.b.sub(self.args[0], self.args[1]);
        let zero = self.b.zero(self.ty);
        self.b.select(is_below, zero, difference)
    }

    pub(super) fn clamp(&mut self, max: Intrinsic, min: Intrinsic) -> Value {
        let raised = self.apply(max, "dx.max", &[self.args[0], self.args[1]]);
        self.apply(min, "dx.min", &[raised, self.args[2]])
    }

    /// `atan(y / x)`, moved to the right quadrant.
    pub(super) fn atan2(&mut self) -> Value {
        let y = self.args[0];
        let x = self.args[1];
        let [zero, pi, up, down] = [0.0, PI, FRAC_PI_2, -FRAC_PI_2].map(|value| self.number(value));
        let slope = self.b.fdiv(y, x);
        let angle = self.apply(Intrinsic::Atan, "Elt.Atan", &[slope]);
        let upper_left = self.b.fadd(angle, pi);
        let lower_left = self.b.fsub(angle, pi);
        let tests =
            [(FloatPredicate::Olt, x), (FloatPredicate::Oeq, x), (FloatPredicate::Oge, y), (FloatPredicate::Olt, y)];
        let [left, on_axis, above, below] = tests.map(|(predicate, value)| self.b.fcmp(predicate, value, zero));
        let cases =
            [(left, above, upper_left), (left, below, lower_left), (on_axis, below, down), (on_axis, above, up)];
        cases.into_iter().fold(angle, |otherwise, (x_test, y_test, value)| {
            let applies = self.b.and(x_test, y_test);
            self.b.select(applies, value, otherwise)
        })
    }

    pub(super) fn sin_and_cos(&mut self) -> Value {
        let fields = [Intrinsic::Sin, Intrinsic::Cos].map(|intrinsic| self.apply(intrinsic, "", &[self.args[0]]));
        self.struct_of(fields)
    }

    pub(super) fn exp(&mut self, log2_of_base: f64) -> Value {
        let factor = self.number(log2_of_base);
        let power = self.b.fmul(factor, self.args[0]);
        self.apply(Intrinsic::Exp2, "dx.exp2", &[power])
    }

    pub(super) fn log(&mut self, log_of_two: f32) -> Value {
        let binary = self.apply(Intrinsic::Log2, "elt.log2", &[self.args[0]]);
        let factor = self.number(log_of_two.into());
        self.b.fmul(factor, binary)
    }

    pub(super) fn pow(&mut self) -> Value {
        let mut exponent = self.args[1];
        if self.b.is_int(self.b.type_of(exponent)) {
            let scalar = self.b.scalar_type(self.ty);
            let converted = self.b.cast(CastOp::SiToFp, exponent, scalar);
            exponent = self.splat(converted);
        }
        let logarithm = self.apply(Intrinsic::Log2, "elt.log2", &[self.args[0]]);
        let power = self.b.fmul(logarithm, exponent);
        self.apply(Intrinsic::Exp2, "elt.exp2", &[power])
    }

    pub(super) fn lerp(&mut self) -> Value {
        let distance = self.b.fsub(self.args[1], self.args[0]);
        let travelled = self.b.fmul(self.args[2], distance);
        let result = self.b.fadd(self.args[0], travelled);
        self.name(result, "dx.lerp")
    }

    pub(super) fn step(&mut self) -> Value {
        let is_below = self.b.fcmp(FloatPredicate::Olt, self.args[1], self.args[0]);
        let zero = self.number(0.0);
        let one = self.number(1.0);
        self.b.select(is_below, zero, one)
    }

    pub(super) fn scale(&mut self, factor: f64) -> Value {
        let factor = self.number(factor);
        self.b.fmul(self.args[0], factor)
    }
}
