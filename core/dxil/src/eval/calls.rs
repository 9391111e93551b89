//! The DXIL operations whose results follow from their operands alone.

use ir::{BinaryOp, CastOp, Module, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::{Scalar, binary, cast};
use crate::ops::Op;

/// One value, or the members of a struct or vector.
pub type Results = SmallVec<[u64; 4]>;

/// The types that settle which overload a call is.
#[derive(Clone, Copy, Debug)]
pub struct CallTypes {
    /// Of the first argument that is not an `i8` mode.
    pub operand: Scalar,
    /// Of the last argument, which is the exponent of `llvm.powi` and `llvm.ldexp`.
    pub last: Scalar,
    /// Of the result, or of its first member.
    pub result: Scalar,
}

impl CallTypes {
    /// An `i8` is a mode only if a wider argument follows it. None if there are no arguments.
    pub fn new(args: impl Iterator<Item = Scalar> + Clone, result: Scalar) -> Option<CallTypes> {
        let first = args.clone().next()?;
        let wider = args.clone().find(|arg| first == Scalar::Int(8) && arg.width() > 8);
        Some(CallTypes { operand: wider.unwrap_or(first), last: args.last()?, result })
    }

    /// `args` are without the opcode of a `dx.op` call. None if the call is not one on numbers.
    pub fn of(module: &Module, args: &[Value], result: Type) -> Option<CallTypes> {
        let result = module.fields(result).first().copied().unwrap_or(result);
        let scalars = args.iter().map_while(|&arg| Scalar::of(module, module.type_of(arg)));
        CallTypes::new(scalars, Scalar::of(module, result)?)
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

pub(super) fn float_op(op: Op, types: CallTypes, args: &[u64]) -> Option<u64> {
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
            let a = ty.float(a);
            let b = ty.float(b);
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
pub(super) fn multiply_add(ty: Scalar, a: u64, b: u64, c: u64) -> u64 {
    let (multiply, add) = arithmetic(ty);
    binary(add, ty, binary(multiply, ty, a, b), c)
}

pub(super) fn dot(ty: Scalar, left: &[u64], right: &[u64]) -> u64 {
    let (multiply, add) = arithmetic(ty);
    let products = left.iter().zip(right).map(|(&a, &b)| binary(multiply, ty, a, b));
    products.reduce(|sum, product| binary(add, ty, sum, product)).unwrap_or(0)
}

/// The dot product of the first half of `args` with the second.
pub(super) fn dot_of_halves(ty: Scalar, args: &[u64]) -> u64 {
    let (left, right) = args.split_at(args.len() / 2);
    dot(ty, left, right)
}

/// The multiplication and the addition for a type.
pub(super) fn arithmetic(ty: Scalar) -> (BinaryOp, BinaryOp) {
    if ty.is_float() { (BinaryOp::FMul, BinaryOp::FAdd) } else { (BinaryOp::Mul, BinaryOp::Add) }
}
