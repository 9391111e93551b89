//! The DXIL operations and intrinsics whose results follow from their arguments alone.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2};

use ir::{BinaryOp, CastOp, Module, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::{Scalar, binary, cast};
use crate::intrinsics::Intrinsic;
use crate::ops::Op;

/// One value, or the members of a struct or vector.
pub type Results = SmallVec<[u64; 4]>;

/// The types that settle which overload a call is.
#[derive(Clone, Copy, Debug)]
pub struct CallTypes {
    /// Of the first argument that is not an `i8` mode.
    pub operand: Scalar,
    /// Of the result, or of its first member.
    pub result: Scalar,
}

impl CallTypes {
    /// `args` are without the opcode of a `dx.op` call. None if the call is not one on numbers.
    pub fn of(module: &Module, args: &[Value], result: Type) -> Option<CallTypes> {
        let operand = args.iter().find(|&&arg| module.type_of(arg) != Type::I8).or(args.first())?;
        let result = module.fields(result).first().copied().unwrap_or(result);
        Some(CallTypes { operand: Scalar::of(module, module.type_of(*operand))?, result: Scalar::of(module, result)? })
    }
}

/// The results of an operation, given its operands after the opcode. None if they do not follow from the operands.
pub fn op(op: Op, types: CallTypes, args: &[u64]) -> Option<Results> {
    let ty = types.operand;
    let halves = |high_first: u64| smallvec![high_first >> 32, high_first & 0xffff_ffff];
    let mut results: Results = match (op, args) {
        (Op::IMul, &[a, b]) => halves(ty.signed(a).wrapping_mul(ty.signed(b)) as u64),
        (Op::UMul, &[a, b]) => halves(a.wrapping_mul(b)),
        (Op::UDiv, &[a, b]) => smallvec![binary(BinaryOp::UDiv, ty, a, b), binary(BinaryOp::URem, ty, a, b)],
        (Op::UAddc, &[a, b]) => smallvec![a.wrapping_add(b), (ty.truncate(a.wrapping_add(b)) < a).into()],
        (Op::USubb, &[a, b]) => smallvec![a.wrapping_sub(b), (a < b).into()],
        (Op::SplitDouble, &[a]) => smallvec![a, a >> 32],
        (Op::Unpack4x8, &[mode, packed]) => bytes(packed, mode != 0).map(|byte| byte as u64).collect(),
        _ if ty.is_float() => smallvec![float_op(op, types, args)?],
        _ => smallvec![integer_op(op, ty, args)?],
    };
    results.iter_mut().for_each(|bits| *bits = types.result.truncate(*bits));
    Some(results)
}

/// The results of an intrinsic. An element-wise one is given one element at a time, and any other the elements of each
/// argument in turn. None if the results do not follow from the arguments.
pub fn intrinsic(intrinsic: Intrinsic, types: CallTypes, args: &[u64]) -> Option<Results> {
    if let Some(same) = intrinsic.same_op() {
        return op(same, types, args);
    }
    let ty = types.operand;
    let is_set = |&bits: &u64| if ty.is_float() { ty.float(bits) != 0.0 } else { bits != 0 };
    let clamp = |low: Op, high: Op| {
        let &[value, least, greatest] = args else { return None };
        op(high, types, &[op(low, types, &[value, least])?[0], greatest])
    };
    let result = match (intrinsic, args) {
        (Intrinsic::NClamp, _) => return clamp(Op::FMax, Op::FMin),
        (Intrinsic::SClamp, _) => return clamp(Op::IMax, Op::IMin),
        (Intrinsic::UClamp, _) => return clamp(Op::UMax, Op::UMin),
        (Intrinsic::Cross, [_, _, _, _, _, _]) => {
            let product = |left: usize, right: usize| binary(BinaryOp::FMul, ty, args[left % 3], args[3 + right % 3]);
            let component = |at: usize| binary(BinaryOp::FSub, ty, product(at + 1, at + 2), product(at + 2, at + 1));
            return Some((0..3).map(component).collect());
        }
        (Intrinsic::Normalize, _) => {
            let scale = float_op(Op::Rsqrt, types, &[dot(ty, args, args)])?;
            return Some(args.iter().map(|&element| binary(BinaryOp::FMul, ty, element, scale)).collect());
        }
        (Intrinsic::FDot | Intrinsic::SDot | Intrinsic::UDot, _) => dot_of_halves(ty, args),
        (Intrinsic::ReduceAdd, _) => args.iter().fold(0, |sum, &next| binary(BinaryOp::Add, ty, sum, next)),
        (Intrinsic::ReduceFAdd, _) => args.iter().copied().reduce(|sum, next| binary(BinaryOp::FAdd, ty, sum, next))?,
        (Intrinsic::All, _) => args.iter().all(is_set).into(),
        (Intrinsic::Any, _) => args.iter().any(is_set).into(),
        (Intrinsic::ArithmeticFence | Intrinsic::PreciseInt | Intrinsic::NonUniformIndex, &[value]) => value,
        (Intrinsic::IsFpClass, &[value, mask]) => (ty.class(value) & mask != 0).into(),
        (Intrinsic::Abs, &[value, _]) => ty.signed(value).unsigned_abs(),
        (Intrinsic::CtPop, &[value]) => value.count_ones().into(),
        (Intrinsic::USubSat, &[a, b]) => a.saturating_sub(b),
        (Intrinsic::Sign, &[value]) if ty.is_float() => {
            (i64::from(ty.float(value) > 0.0) - i64::from(ty.float(value) < 0.0)) as u64
        }
        (Intrinsic::Sign, &[value]) => ty.signed(value).signum() as u64,
        (Intrinsic::Lerp, &[from, to, share]) => multiply_add(ty, share, binary(BinaryOp::FSub, ty, to, from), from),
        (Intrinsic::PowI, &[base, exponent]) => ty.round(power(ty.float(base), Scalar::I32.signed(exponent) as f64)),
        (_, &[a]) => ty.round(unary_intrinsic(intrinsic, ty.float(a))?),
        (Intrinsic::Pow, &[base, exponent]) => ty.round(power(ty.float(base), ty.float(exponent))),
        (Intrinsic::Atan2, &[y, x]) => ty.round(libm::atan2(ty.float(y), ty.float(x))),
        (Intrinsic::Step, &[edge, value]) => ty.round(if ty.float(value) < ty.float(edge) { 0.0 } else { 1.0 }),
        _ => return None,
    };
    Some(smallvec![types.result.truncate(result)])
}

fn unary_intrinsic(intrinsic: Intrinsic, value: f64) -> Option<f64> {
    Some(match intrinsic {
        Intrinsic::Exp => libm::exp2(value * LOG2_E),
        Intrinsic::Log => libm::log2(value) * LN_2,
        Intrinsic::Log10 => libm::log2(value) * LOG10_2,
        Intrinsic::Degrees => value.to_degrees(),
        Intrinsic::Radians => value.to_radians(),
        _ => return None,
    })
}

/// As DXIL computes it, so that a negative base gives NaN.
fn power(base: f64, exponent: f64) -> f64 {
    libm::exp2(libm::log2(base) * exponent)
}

fn float_op(op: Op, types: CallTypes, args: &[u64]) -> Option<u64> {
    let ty = types.operand;
    Some(match (op, args) {
        (Op::FAbs, &[a]) => a & !ty.sign_bit(),
        (_, &[a]) if let Some(classes) = op.tested_classes() => (ty.class(a) & classes != 0).into(),
        (Op::BitcastF16toI16 | Op::BitcastF32toI32 | Op::BitcastF64toI64, &[a]) => a,
        (Op::LegacyF32ToF16, &[a]) => half_toward_zero(ty.float(a)),
        (Op::Frc, &[a]) => {
            // The fraction of a tiny negative number would round up to 1, which the operation never gives.
            let fraction = ty.round(ty.float(a) - ty.float(a).floor());
            fraction - u64::from(fraction == ty.round(1.0))
        }
        (Op::LegacyDoubleToFloat, &[a]) => cast(CastOp::FpTrunc, ty, types.result, a),
        (Op::LegacyDoubleToSInt32, &[a]) => cast(CastOp::FpToSi, ty, types.result, a),
        (Op::LegacyDoubleToUInt32, &[a]) => cast(CastOp::FpToUi, ty, types.result, a),
        (_, &[a]) => ty.round(unary_op(op, ty.float(a))?),
        (Op::FMax | Op::FMin, &[a, b]) => {
            let (a, b) = (ty.float(a), ty.float(b));
            let first_wins = b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_gt() == (op == Op::FMax);
            ty.round(if first_wins { a } else { b })
        }
        (Op::FMad, &[a, b, c]) => multiply_add(ty, a, b, c),
        (Op::Fma, &[a, b, c]) => ty.round(libm::fma(ty.float(a), ty.float(b), ty.float(c))),
        (Op::Dot2 | Op::Dot3 | Op::Dot4, _) => dot_of_halves(ty, args),
        (Op::Dot2AddHalf, &[sum, ax, ay, bx, by]) => {
            let widened = [ax, ay, bx, by].map(|half| cast(CastOp::FpExt, Scalar::F16, ty, half));
            binary(BinaryOp::FAdd, ty, dot_of_halves(ty, &widened), sum)
        }
        _ => return None,
    })
}

/// Direct3D's conversion to 16 bits, which makes no infinity of a finite value.
fn half_toward_zero(value: f64) -> u64 {
    let nearest = Scalar::F16.round(value);
    nearest - u64::from(Scalar::F16.float(nearest).abs() > value.abs())
}

fn unary_op(op: Op, value: f64) -> Option<f64> {
    Some(match op {
        Op::Saturate if value > 0.0 => value.min(1.0),
        Op::Saturate => 0.0,
        Op::Cos => libm::cos(value),
        Op::Sin => libm::sin(value),
        Op::Tan => libm::tan(value),
        Op::Acos => libm::acos(value),
        Op::Asin => libm::asin(value),
        Op::Atan => libm::atan(value),
        Op::Hcos => libm::cosh(value),
        Op::Hsin => libm::sinh(value),
        Op::Htan => libm::tanh(value),
        Op::Exp => libm::exp2(value),
        Op::Log => libm::log2(value),
        Op::Sqrt => value.sqrt(),
        Op::Rsqrt => 1.0 / value.sqrt(),
        Op::Round_ne => value.round_ties_even(),
        Op::Round_ni => value.floor(),
        Op::Round_pi => value.ceil(),
        Op::Round_z => value.trunc(),
        _ => return None,
    })
}

fn integer_op(op: Op, ty: Scalar, args: &[u64]) -> Option<u64> {
    let from_top = |bits: u64| if bits == 0 { u64::MAX } else { (bits.leading_zeros() + ty.width() - 64).into() };
    Some(match (op, args) {
        (Op::Bfrev, &[a]) => a.reverse_bits() >> (64 - ty.width()),
        (Op::Countbits, &[a]) => a.count_ones().into(),
        (Op::FirstbitLo, [0]) => u64::MAX,
        (Op::FirstbitLo, &[a]) => a.trailing_zeros().into(),
        (Op::FirstbitHi, &[a]) => from_top(a),
        (Op::FirstbitSHi, &[a]) => from_top(if ty.signed(a) < 0 { ty.truncate(!a) } else { a }),
        (Op::BitcastI16toF16 | Op::BitcastI32toF32 | Op::BitcastI64toF64, &[a]) => a,
        (Op::LegacyF16ToF32, &[a]) => cast(CastOp::FpExt, Scalar::F16, Scalar::F32, a & 0xffff),
        (Op::IMax, &[a, b]) => ty.signed(a).max(ty.signed(b)) as u64,
        (Op::IMin, &[a, b]) => ty.signed(a).min(ty.signed(b)) as u64,
        (Op::UMax, &[a, b]) => a.max(b),
        (Op::UMin, &[a, b]) => a.min(b),
        (Op::MakeDouble, &[low, high]) => high << 32 | low,
        (Op::IMad | Op::UMad, &[a, b, c]) => multiply_add(ty, a, b, c),
        (Op::Msad, &[reference, source, sum]) => {
            let pairs = bytes(reference, false).zip(bytes(source, false)).filter(|&(reference, _)| reference != 0);
            pairs.fold(sum, |sum, (reference, source)| sum + reference.abs_diff(source)).min(ty.all_ones())
        }
        (Op::Ibfe | Op::Ubfe, &[width, offset, value]) => {
            let shifted =
                if op == Op::Ibfe { (ty.signed(value) >> (offset & 31)) as u64 } else { value >> (offset & 31) };
            match width as u32 & 31 {
                0 => 0,
                width if op == Op::Ibfe => Scalar::Int(width).signed(shifted) as u64,
                width => Scalar::Int(width).truncate(shifted),
            }
        }
        (Op::Bfi, &[width, offset, value, replaced]) => {
            let mask = ((1 << (width & 31)) - 1) << (offset & 31);
            value << (offset & 31) & mask | replaced & !mask
        }
        (Op::Dot4AddI8Packed | Op::Dot4AddU8Packed, &[sum, a, b]) => {
            let signed = op == Op::Dot4AddI8Packed;
            sum.wrapping_add(bytes(a, signed).zip(bytes(b, signed)).map(|(a, b)| a * b).sum::<i64>() as u64)
        }
        (Op::Pack4x8, &[mode, ref values @ ..]) => values.iter().rev().fold(0, |packed, &value| {
            let byte = match mode {
                1 => ty.signed(value).clamp(0, 255),
                2 => ty.signed(value).clamp(-128, 127),
                _ => value as i64,
            };
            packed << 8 | byte as u64 & 0xff
        }),
        _ => return None,
    })
}

/// The four bytes of a word, lowest first.
fn bytes(word: u64, signed: bool) -> impl Iterator<Item = i64> {
    (word as u32).to_le_bytes().into_iter().map(move |byte| if signed { (byte as i8).into() } else { byte.into() })
}

/// `a * b + c`, rounded twice.
fn multiply_add(ty: Scalar, a: u64, b: u64, c: u64) -> u64 {
    let (multiply, add) = arithmetic(ty);
    binary(add, ty, binary(multiply, ty, a, b), c)
}

fn dot(ty: Scalar, left: &[u64], right: &[u64]) -> u64 {
    let (multiply, add) = arithmetic(ty);
    let products = left.iter().zip(right).map(|(&a, &b)| binary(multiply, ty, a, b));
    products.reduce(|sum, product| binary(add, ty, sum, product)).unwrap_or(0)
}

fn dot_of_halves(ty: Scalar, args: &[u64]) -> u64 {
    let (left, right) = args.split_at(args.len() / 2);
    dot(ty, left, right)
}

fn arithmetic(ty: Scalar) -> (BinaryOp, BinaryOp) {
    if ty.is_float() { (BinaryOp::FMul, BinaryOp::FAdd) } else { (BinaryOp::Mul, BinaryOp::Add) }
}
