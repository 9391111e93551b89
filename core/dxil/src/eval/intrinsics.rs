//! The intrinsics whose results follow from their arguments alone, and that are not one DXIL operation.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use ir::{BinaryOp, CastOp};
use smallvec::smallvec;

use super::calls::{arithmetic, dot, dot_of_halves, float_op, multiply_add};
use super::{CallTypes, Results, Scalar, binary, cast, op};
use crate::intrinsics::{Combiner, Intrinsic};
use crate::ops::Op;

/// The results of an intrinsic. An element-wise one is given one element at a time, and any other the elements of each
/// argument in turn. None if the results do not follow from the arguments.
pub fn intrinsic(intrinsic: Intrinsic, types: CallTypes, args: &[u64]) -> Option<Results> {
    if let Some(same) = intrinsic.same_op() {
        return op(same, types, args);
    }
    let ty = types.operand;
    let mut results = match intrinsic {
        _ if !intrinsic.is_elementwise() => return on_vectors(intrinsic, types, args),
        _ if ty.is_float() => on_floats(intrinsic, types, args)?,
        _ => on_integers(intrinsic, types, args)?,
    };
    results[0] = types.result.truncate(results[0]);
    Some(results)
}

fn on_vectors(name: Intrinsic, types: CallTypes, args: &[u64]) -> Option<Results> {
    use Intrinsic::*;
    let ty = types.operand;
    let is_set = |&bits: &u64| if ty.is_float() { ty.float(bits) != 0.0 } else { bits != 0 };
    if let Some(combiner) = name.reduction() {
        let combine = |left, &right| match combiner {
            Combiner::Binary(op) => Some(binary(op, ty, left, right)),
            Combiner::Intrinsic(pairwise) => Some(intrinsic(pairwise, types, &[left, right])?[0]),
        };
        let (&first, rest) = args.split_first()?;
        return Some(smallvec![rest.iter().try_fold(first, combine)?]);
    }
    Some(match (name, args) {
        (Cross, [_, _, _, _, _, _]) => {
            let product = |left: usize, right: usize| binary(BinaryOp::FMul, ty, args[left % 3], args[3 + right % 3]);
            (0..3).map(|at| binary(BinaryOp::FSub, ty, product(at + 1, at + 2), product(at + 2, at + 1))).collect()
        }
        (Normalize, _) => {
            let scale = float_op(self::Op::Rsqrt, types, &[dot(ty, args, args)])?;
            args.iter().map(|&element| binary(BinaryOp::FMul, ty, element, scale)).collect()
        }
        (FDot | SDot | UDot, _) => smallvec![dot_of_halves(ty, args)],
        (All, _) => smallvec![args.iter().all(is_set).into()],
        (Any, _) => smallvec![args.iter().any(is_set).into()],
        (NonUniformIndex, &[value]) | (Expect, &[value, _]) | (ExpectWithProbability, &[value, _, _]) => {
            smallvec![value]
        }
        (MatrixTranspose, &[ref matrix @ .., rows, columns]) if rows * columns == matrix.len() as u64 => {
            (0..rows * columns).map(|at| matrix[(at % columns * rows + at / columns) as usize]).collect()
        }
        (MatrixMultiply, &[ref matrices @ .., rows, inner, columns])
            if inner != 0 && (rows + columns).checked_mul(inner) == Some(matrices.len() as u64) =>
        {
            let (left, right) = matrices.split_at((rows * inner) as usize);
            let (multiply, add) = arithmetic(types.result);
            let element = |at: u64| {
                let product = |step| {
                    let factors =
                        [left[(step * rows + at % rows) as usize], right[(at / rows * inner + step) as usize]];
                    binary(multiply, types.result, factors[0], factors[1])
                };
                (0..inner).map(product).reduce(|sum, next| binary(add, types.result, sum, next))
            };
            (0..rows * columns).map(element).collect::<Option<_>>()?
        }
        _ => return None,
    })
}

fn on_floats(intrinsic: Intrinsic, types: CallTypes, args: &[u64]) -> Option<Results> {
    use Intrinsic::*;
    let ty = types.operand;
    let x = ty.float(*args.first()?);
    let to_integer = |value: f64| cast(CastOp::FpToSi, Scalar::F64, types.result, value.to_bits());
    Some(smallvec![match (intrinsic, args) {
        (NClamp, _) => return clamp(self::Op::FMax, self::Op::FMin, types, args),
        (SinCos, _) => return Some(smallvec![ty.round(libm::sin(x)), ty.round(libm::cos(x))]),
        (Modf, _) => return Some(smallvec![ty.round(libm::modf(x).0), ty.round(x.trunc())]),
        (Frexp, _) => {
            let (fraction, exponent) = libm::frexp(x);
            return Some(smallvec![ty.round(fraction), exponent as u64]);
        }
        (ArithmeticFence, &[value]) => value,
        (IsFpClass, &[value, mask]) => (ty.class(value) & mask != 0).into(),
        (Sign, _) => (i64::from(x > 0.0) - i64::from(x < 0.0)) as u64,
        (LRint | LLRint, _) => to_integer(x.round_ties_even()),
        (LRound | LLRound, _) => to_integer(x.round()),
        (FpToSiSat, _) => to_integer(x),
        (FpToUiSat, &[value]) => cast(CastOp::FpToUi, ty, types.result, value),
        (Lerp, &[from, to, share]) => multiply_add(ty, share, binary(BinaryOp::FSub, ty, to, from), from),
        (CopySign, &[magnitude, sign]) => magnitude & !ty.sign_bit() | sign & ty.sign_bit(),
        (Maximum | Minimum, &[_, other]) if x.is_nan() || ty.float(other).is_nan() => ty.round(f64::NAN),
        (Maximum | MaximumNum, _) => float_op(self::Op::FMax, types, args)?,
        (Minimum | MinimumNum, _) => float_op(self::Op::FMin, types, args)?,
        (Ldexp, &[_, exponent]) => ty.round(libm::scalbn(x, types.last.signed(exponent).clamp(-9999, 9999) as i32)),
        (PowI, &[_, exponent]) => ty.round(power(x, types.last.signed(exponent) as f64)),
        (Pow, &[_, exponent]) => ty.round(power(x, ty.float(exponent))),
        (Atan2, &[_, other]) => ty.round(libm::atan2(x, ty.float(other))),
        (Step, &[_, value]) => ty.round(if ty.float(value) < x { 0.0 } else { 1.0 }),
        (Exp, _) => ty.round(libm::exp2(x * LOG2_E)),
        (Exp10, _) => ty.round(libm::exp2(x * LOG2_10)),
        (Log, _) => ty.round(libm::log2(x) * LN_2),
        (Log10, _) => ty.round(libm::log2(x) * LOG10_2),
        (Degrees, _) => ty.round(x.to_degrees()),
        (Radians, _) => ty.round(x.to_radians()),
        (Rint | NearbyInt, _) => ty.round(x.round_ties_even()),
        (Round, _) => ty.round(x.round()),
        (Canonicalize, _) => ty.round(x),
        _ => return None,
    }])
}

/// As DXIL computes it, so that a negative base gives NaN.
fn power(base: f64, exponent: f64) -> f64 {
    libm::exp2(libm::log2(base) * exponent)
}

fn clamp(max: Op, min: Op, types: CallTypes, args: &[u64]) -> Option<Results> {
    let &[value, least, greatest] = args else { return None };
    op(min, types, &[op(max, types, &[value, least])?[0], greatest])
}

fn on_integers(intrinsic: Intrinsic, types: CallTypes, args: &[u64]) -> Option<Results> {
    use Intrinsic::*;
    let ty = types.operand;
    let width = ty.width();
    if let (Some(checked), &[left, right]) = (intrinsic.checked_arithmetic(), args) {
        let value = |bits: u64| if checked.is_signed { i128::from(ty.signed(bits)) } else { i128::from(bits) };
        let exact = match checked.op {
            BinaryOp::Add => value(left) + value(right),
            BinaryOp::Sub => value(left) - value(right),
            BinaryOp::Mul => value(left).saturating_mul(value(right)),
            _ => value(left) << (right % u64::from(width)),
        };
        let least = if checked.is_signed { value(ty.sign_bit()) } else { 0 };
        let clamped = exact.clamp(least, least + i128::from(ty.all_ones()));
        return Some(match checked.saturates {
            true => smallvec![clamped as u64],
            false => smallvec![binary(checked.op, ty, left, right), (clamped != exact).into()],
        });
    }
    let joined = |high: u64, low: u64| u128::from(high) << width | u128::from(low);
    Some(smallvec![match (intrinsic, args) {
        (SClamp, _) => return clamp(self::Op::IMax, self::Op::IMin, types, args),
        (UClamp, _) => return clamp(self::Op::UMax, self::Op::UMin, types, args),
        (PreciseInt, &[value]) => value,
        (Abs, &[value, _]) => ty.signed(value).unsigned_abs(),
        (Sign, &[value]) => ty.signed(value).signum() as u64,
        (CtPop, &[value]) => value.count_ones().into(),
        (Ctlz, &[value, _]) => (value.leading_zeros() + width - 64).into(),
        (Cttz, &[value, _]) => value.trailing_zeros().min(width).into(),
        (BSwap, &[value]) => value.swap_bytes() >> (64 - width),
        (FShl, &[high, low, count]) => (joined(high, low) << (count % u64::from(width)) >> width) as u64,
        (FShr, &[high, low, count]) => (joined(high, low) >> (count % u64::from(width))) as u64,
        (SCmp, &[left, right]) => ty.signed(left).cmp(&ty.signed(right)) as u64,
        (UCmp, &[left, right]) => left.cmp(&right) as u64,
        _ => return None,
    }])
}
