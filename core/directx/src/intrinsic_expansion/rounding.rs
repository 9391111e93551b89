//! Rounding to whole numbers, and conversions to integers that round or saturate.

use dxil::intrinsics::Intrinsic;
use ir::{CastOp, Flags, FloatPredicate, Type, Value};

use super::Expansion;

impl Expansion<'_, '_> {
    pub(super) fn rounded_float(&mut self) -> Value {
        self.round(self.intrinsic, self.args[0])
    }

    pub(super) fn rounded_double(&mut self) -> Option<Value> {
        (self.width(self.args[0]) == 64).then(|| self.rounded_float())
    }

    pub(super) fn rounded_integer(&mut self) -> Value {
        let ties_away = matches!(self.intrinsic, Intrinsic::LRound | Intrinsic::LLRound);
        let whole = self.round(if ties_away { Intrinsic::Round } else { Intrinsic::RoundEven }, self.args[0]);
        self.b.cast(CastOp::FpToSi, whole, self.ty)
    }

    pub(super) fn modf(&mut self) -> Value {
        let x = self.args[0];
        let whole = self.round(Intrinsic::Trunc, x);
        // The difference of two infinities would be NaN.
        let is_whole = self.b.fcmp(FloatPredicate::Oeq, x, whole);
        let difference = self.b.fsub(x, whole);
        let zero = self.number(0.0);
        let fraction = self.b.select(is_whole, zero, difference);
        let fraction = self.copy_sign(fraction, x);
        self.struct_of([fraction, whole])
    }

    /// What one of the rounding intrinsics gives for `x`, which has the type of the first argument.
    fn round(&mut self, mode: Intrinsic, x: Value) -> Value {
        // Reassociation would undo the exact steps below.
        self.b.set_fast_math(Flags::empty());
        match mode {
            Intrinsic::Rint | Intrinsic::NearbyInt => self.round(Intrinsic::RoundEven, x),
            Intrinsic::Round => {
                let magnitude = self.apply(Intrinsic::FAbs, "", &[x]);
                let whole = self.round(Intrinsic::Floor, magnitude);
                let fraction = self.b.fsub(magnitude, whole);
                let half = self.number(0.5);
                let goes_up = self.b.fcmp(FloatPredicate::Oge, fraction, half);
                let rounded = self.step_if(goes_up, whole, 1.0);
                self.copy_sign(rounded, x)
            }
            _ if self.width(x) == 64 => self.round_double(mode, x),
            _ => self.apply(mode, "", &[x]),
        }
    }

    /// DXIL rounds no doubles. Adding 2^52 to a smaller magnitude leaves no bits for a fraction, and so rounds it.
    fn round_double(&mut self, mode: Intrinsic, x: Value) -> Value {
        let magnitude = self.apply(Intrinsic::FAbs, "", &[x]);
        let threshold = self.number((1u64 << 52) as f64);
        let raised = self.b.fadd(magnitude, threshold);
        let mut whole = self.b.fsub(raised, threshold);
        let mut exact = magnitude;
        if matches!(mode, Intrinsic::Floor | Intrinsic::Ceil) {
            whole = self.copy_sign(whole, x);
            exact = x;
        }
        if mode != Intrinsic::RoundEven {
            let (wrong_side, step) =
                if mode == Intrinsic::Ceil { (FloatPredicate::Olt, 1.0) } else { (FloatPredicate::Ogt, -1.0) };
            let is_wrong = self.b.fcmp(wrong_side, whole, exact);
            whole = self.step_if(is_wrong, whole, step);
        }
        let whole = self.copy_sign(whole, x);
        let has_fraction = self.b.fcmp(FloatPredicate::Olt, magnitude, threshold);
        self.b.select(has_fraction, whole, x)
    }

    fn step_if(&mut self, condition: Value, whole: Value, step: f64) -> Value {
        let step = self.number(step);
        let moved = self.b.fadd(whole, step);
        self.b.select(condition, moved, whole)
    }

    pub(super) fn saturating_conversion(&mut self) -> Value {
        self.b.set_fast_math(Flags::empty());
        let is_signed = self.intrinsic == Intrinsic::FpToSiSat;
        let width = self.width(self.call.into());
        let x = self.widen_half(self.args[0]);
        let wide = self.shaped_like(x, if width <= 32 { Type::I32 } else { Type::I64 });
        let mut result = self.b.cast(if is_signed { CastOp::FpToSi } else { CastOp::FpToUi }, x, wide);
        // The bounds are powers of two, which a float holds exactly.
        let end = 1i128 << (width - u32::from(is_signed));
        let least = if is_signed { -end } else { 0 };
        let below = if is_signed { FloatPredicate::Olt } else { FloatPredicate::Ult };
        let nan = is_signed.then_some((FloatPredicate::Uno, 0, 0));
        for (predicate, bound, limit) in
            [(FloatPredicate::Oge, end, end - 1), (below, least, least)].into_iter().chain(nan)
        {
            let ty = self.b.type_of(x);
            let bound = self.b.const_float(ty, bound as f64);
            let is_outside = self.b.fcmp(predicate, x, bound);
            let limit = self.b.const_bits(wide, limit as u64);
            result = self.b.select(is_outside, limit, result);
        }
        self.resize(result, self.ty)
    }
}
