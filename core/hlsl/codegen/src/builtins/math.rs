//! Functions that work on each element by itself.

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;
use hlsl_sema::intrinsics::Intrinsic as Hlsl;
use hlsl_sema::types::Scalar;
use ir::{CastOp, FloatPredicate, Type, Value};

use super::Arguments;
use crate::generator::Generator;
use crate::operators::by_kind;

/// The intrinsic that has exactly the arguments and the result of an HLSL function.
fn counterpart(intrinsic: Hlsl, scalar: Scalar) -> Option<Ir> {
    Some(match intrinsic {
        Hlsl::Abs if scalar.is_float() => Ir::FAbs,
        Hlsl::Acos => Ir::Acos,
        Hlsl::Asin => Ir::Asin,
        Hlsl::Atan => Ir::Atan,
        Hlsl::Atan2 => Ir::Atan2,
        Hlsl::Ceil => Ir::Ceil,
        Hlsl::Clamp => by_kind(scalar, [Ir::NClamp, Ir::SClamp, Ir::UClamp]),
        Hlsl::Cos => Ir::Cos,
        Hlsl::Cosh => Ir::Cosh,
        Hlsl::Degrees => Ir::Degrees,
        Hlsl::Exp => Ir::Exp,
        Hlsl::Exp2 => Ir::Exp2,
        Hlsl::Floor => Ir::Floor,
        Hlsl::Fma => Ir::Fma,
        Hlsl::Frac => Ir::Frac,
        Hlsl::IsFinite => Op::IsFinite.into(),
        Hlsl::IsInf => Ir::IsInf,
        Hlsl::IsNan => Ir::IsNan,
        Hlsl::Lerp => Ir::Lerp,
        Hlsl::Log => Ir::Log,
        Hlsl::Log10 => Ir::Log10,
        Hlsl::Log2 => Ir::Log2,
        Hlsl::Mad => multiply_add(scalar),
        Hlsl::Max => by_kind(scalar, [Ir::MaxNum, Ir::SMax, Ir::UMax]),
        Hlsl::Min => by_kind(scalar, [Ir::MinNum, Ir::SMin, Ir::UMin]),
        Hlsl::Pow => Ir::Pow,
        Hlsl::Radians => Ir::Radians,
        Hlsl::Round => Ir::RoundEven,
        Hlsl::Rsqrt => Ir::Rsqrt,
        Hlsl::Saturate => Ir::Saturate,
        Hlsl::Sign if !scalar.is_unsigned() => Ir::Sign,
        Hlsl::Sin => Ir::Sin,
        Hlsl::Sinh => Ir::Sinh,
        Hlsl::Sqrt => Ir::Sqrt,
        Hlsl::Step => Ir::Step,
        Hlsl::Tan => Ir::Tan,
        Hlsl::Tanh => Ir::Tanh,
        Hlsl::Trunc => Ir::Trunc,
        Hlsl::Cross => Ir::Cross,
        Hlsl::AsDouble => Ir::AsDouble,
        Hlsl::CountBits => Op::Countbits.into(),
        Hlsl::FirstBitLow => Ir::FirstBitLow,
        Hlsl::ReverseBits => Ir::BitReverse,
        Hlsl::F16ToF32 => Ir::LegacyF16ToF32,
        Hlsl::F32ToF16 => Op::LegacyF32ToF16.into(),
        Hlsl::Ddx | Hlsl::DdxCoarse => Ir::DdxCoarse,
        Hlsl::Ddy | Hlsl::DdyCoarse => Ir::DdyCoarse,
        Hlsl::DdxFine => Ir::DdxFine,
        Hlsl::DdyFine => Ir::DdyFine,
        Hlsl::GetRenderTargetSampleCount => Op::RenderTargetGetSampleCount.into(),
        Hlsl::IsHelperLane => Op::IsHelperLane.into(),
        Hlsl::SetMeshOutputCounts => Op::SetMeshOutputCounts.into(),
        Hlsl::WaveIsFirstLane => Ir::WaveIsFirstLane,
        Hlsl::WaveGetLaneIndex => Ir::WaveGetLaneIndex,
        Hlsl::WaveGetLaneCount => Ir::WaveGetLaneCount,
        Hlsl::WaveActiveAnyTrue => Ir::WaveAny,
        Hlsl::WaveActiveAllTrue => Ir::WaveAll,
        Hlsl::WaveActiveAllEqual => Op::WaveActiveAllEqual.into(),
        Hlsl::WaveActiveCountBits => Ir::WaveActiveCountBits,
        Hlsl::WaveActiveSum => by_kind(scalar, [Ir::WaveReduceSum, Ir::WaveReduceSum, Ir::WaveReduceUSum]),
        Hlsl::WaveActiveMin => by_kind(scalar, [Ir::WaveReduceMin, Ir::WaveReduceMin, Ir::WaveReduceUMin]),
        Hlsl::WaveActiveMax => by_kind(scalar, [Ir::WaveReduceMax, Ir::WaveReduceMax, Ir::WaveReduceUMax]),
        Hlsl::WavePrefixCountBits => Op::WavePrefixBitCount.into(),
        Hlsl::WaveReadLaneAt => Ir::WaveReadLane,
        Hlsl::WaveReadLaneFirst => Op::WaveReadLaneFirst.into(),
        Hlsl::QuadReadLaneAt => Op::QuadReadLaneAt.into(),
        _ => return None,
    })
}

pub fn multiply_add(scalar: Scalar) -> Ir {
    by_kind(scalar, [Ir::FMulAdd, Ir::IMad, Ir::UMad])
}

impl Generator<'_> {
    pub(super) fn math(&mut self, intrinsic: Hlsl, args: &Arguments) -> Option<Value> {
        let scalar = self.overload(args);
        if let Some(folded) = self.fold_as_in_c(intrinsic, args) {
            return Some(folded);
        }
        if let Some(counterpart) = counterpart(intrinsic, scalar) {
            let result = self.value_type(args.result);
            return Some(self.intrinsic(counterpart, result, &args.values));
        }
        let x = *args.values.first()?;
        Some(match intrinsic {
            Hlsl::Abs if scalar.is_signed() => {
                let minimum_is_poison = self.module.const_bool(false);
                self.apply(Ir::Abs, &[x, minimum_is_poison])
            }
            Hlsl::Abs => x,
            Hlsl::Sign => {
                let is_positive = self.cast(x, scalar, Scalar::Bool);
                self.cast(is_positive, Scalar::Bool, Scalar::Int)
            }

            Hlsl::Rcp => {
                let one = self.float_like(x, 1.0);
                self.b().fdiv(one, x)
            }
            Hlsl::Ldexp => {
                let scale = self.apply(Ir::Exp2, &[args[1]]);
                self.b().fmul(scale, x)
            }
            Hlsl::Fmod => self.fmod(x, args[1]),
            Hlsl::Frexp => self.frexp(x, args),
            Hlsl::Modf => {
                let whole = self.apply(Ir::Trunc, &[x]);
                self.write_outputs(args, &[whole]);
                self.b().fsub(x, whole)
            }
            Hlsl::SinCos => {
                let values = [Ir::Sin, Ir::Cos].map(|function| self.apply(function, &[x]));
                self.write_outputs(args, &values);
                self.nothing()
            }
            Hlsl::SmoothStep => self.smooth_step(x, args[1], args[2]),
            Hlsl::Fwidth => {
                let [across, down] = [Ir::DdxCoarse, Ir::DdyCoarse].map(|derivative| {
                    let change = self.apply(derivative, &[x]);
                    self.apply(Ir::FAbs, &[change])
                });
                self.b().fadd(across, down)
            }
            Hlsl::And => self.b().and(x, args[1]),
            Hlsl::Or => self.b().or(x, args[1]),
            Hlsl::Select => match self.module.int_value(x) {
                Some(holds) => args[if holds != 0 { 1 } else { 2 }],
                None => {
                    let otherwise = self.retype_handle(args[2], self.module.type_of(args[1]));
                    self.b().named("cond").select(x, args[1], otherwise)
                }
            },
            Hlsl::All | Hlsl::Any => {
                let holds = self.cast(x, scalar, Scalar::Bool);
                self.reduce(if intrinsic == Hlsl::All { Ir::All } else { Ir::Any }, holds)
            }
            Hlsl::Clip => {
                let zero = self.float_like(x, 0.0);
                let is_negative = self.b().fcmp(FloatPredicate::Olt, x, zero);
                let condition = self.reduce(Ir::Any, is_negative);
                self.discard(condition)
            }
            _ => return None,
        })
    }

    /// DXC works these out with C's library where both arguments are constants, so `pow(-2.0, 3.0)` is -8 and not NaN.
    fn fold_as_in_c(&mut self, intrinsic: Hlsl, args: &Arguments) -> Option<Value> {
        let function: fn(f64, f64) -> f64 = match intrinsic {
            Hlsl::Pow => libm::pow,
            Hlsl::Atan2 => libm::atan2,
            _ => return None,
        };
        let result = function(self.module.float_value(args[0])?, self.module.float_value(args[1])?);
        Some(self.float_like(args[0], result))
    }

    pub fn discard(&mut self, condition: Value) -> Value {
        self.intrinsic(Ir::Discard, Type::VOID, &[condition])
    }

    fn reduce(&mut self, reduction: Ir, bools: Value) -> Value {
        if self.lane_count(bools) == 1 { bools } else { self.intrinsic(reduction, Type::I1, &[bools]) }
    }

    fn fmod(&mut self, x: Value, y: Value) -> Value {
        let quotient = self.b().fdiv(x, y);
        let magnitude = self.apply(Ir::FAbs, &[quotient]);
        let fraction = self.apply(Ir::Frac, &[magnitude]);
        let b = &mut self.b();
        let [opposite, negative_fraction] = [quotient, fraction].map(|value| b.fneg(value));
        let is_positive = b.fcmp(FloatPredicate::Oge, quotient, opposite);
        let signed = b.select(is_positive, fraction, negative_fraction);
        b.fmul(signed, y)
    }

    /// As in DXC, the mantissa is never negative.
    fn frexp(&mut self, x: Value, args: &Arguments) -> Value {
        const EXPONENT: u64 = 0x7f80_0000;
        const MANTISSA: u64 = 0x007f_ffff;
        const ONE_HALF: u64 = 0x3f00_0000;
        let (ty, zero) = (self.module.type_of(x), self.float_like(x, 0.0));
        let word = self.module.with_scalar_type(ty, Type::I32);
        let [exponent_mask, mantissa_mask, one_half, mantissa_bits] =
            [EXPONENT, MANTISSA, ONE_HALF, 23].map(|bits| self.module.const_bits(word, bits));
        let b = &mut self.b();
        let (bits, is_nonzero) = (b.cast(CastOp::Bitcast, x, word), b.fcmp(FloatPredicate::Une, x, zero));
        let (exponent, mantissa) = (b.and(bits, exponent_mask), b.and(bits, mantissa_mask));
        let (exponent, mantissa) = (b.sub(exponent, one_half), b.or(mantissa, one_half));
        let exponent = b.ashr(exponent, mantissa_bits);
        let parts = [b.cast(CastOp::SiToFp, exponent, ty), b.cast(CastOp::Bitcast, mantissa, ty)];
        let [exponent, mantissa] = parts.map(|part| b.select(is_nonzero, part, zero));
        self.write_outputs(args, &[exponent]);
        mantissa
    }

    fn smooth_step(&mut self, low: Value, high: Value, x: Value) -> Value {
        let (width, along) = (self.b().fsub(high, low), self.b().fsub(x, low));
        let ratio = self.b().fdiv(along, width);
        let (t, [two, three]) = (self.apply(Ir::Saturate, &[ratio]), [2.0, 3.0].map(|value| self.float_like(x, value)));
        let b = &mut self.b();
        let twice = b.fmul(t, two);
        let (slope, square) = (b.fsub(three, twice), b.fmul(t, t));
        b.fmul(square, slope)
    }
}
