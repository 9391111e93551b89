//! LLVM's operators, comparisons and casts.

use std::cmp::Ordering;

use ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate};

use super::Scalar;

pub fn binary(op: BinaryOp, ty: Scalar, left: u64, right: u64) -> u64 {
    let count = || right % u64::from(ty.width());
    ty.truncate(match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem if right == 0 => u64::MAX,
        BinaryOp::UDiv => left / right,
        BinaryOp::URem => left % right,
        BinaryOp::SDiv => ty.signed(left).wrapping_div(ty.signed(right)) as u64,
        BinaryOp::SRem => ty.signed(left).wrapping_rem(ty.signed(right)) as u64,
        BinaryOp::Shl => left << count(),
        BinaryOp::LShr => left >> count(),
        BinaryOp::AShr => (ty.signed(left) >> count()) as u64,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::FAdd => ty.round(ty.float(left) + ty.float(right)),
        BinaryOp::FSub => ty.round(ty.float(left) - ty.float(right)),
        BinaryOp::FMul => ty.round(ty.float(left) * ty.float(right)),
        BinaryOp::FDiv => ty.round(ty.float(left) / ty.float(right)),
        BinaryOp::FRem => ty.round(libm::fmod(ty.float(left), ty.float(right))),
    })
}

/// `fneg`
pub fn negate(ty: Scalar, operand: u64) -> u64 {
    operand ^ ty.sign_bit()
}

pub fn compare_ints(predicate: IntPredicate, ty: Scalar, left: u64, right: u64) -> bool {
    let order = if predicate.is_signed() { ty.signed(left).cmp(&ty.signed(right)) } else { left.cmp(&right) };
    match predicate {
        IntPredicate::Eq => order.is_eq(),
        IntPredicate::Ne => order.is_ne(),
        IntPredicate::Ugt | IntPredicate::Sgt => order.is_gt(),
        IntPredicate::Uge | IntPredicate::Sge => order.is_ge(),
        IntPredicate::Ult | IntPredicate::Slt => order.is_lt(),
        IntPredicate::Ule | IntPredicate::Sle => order.is_le(),
    }
}

pub fn compare_floats(predicate: FloatPredicate, ty: Scalar, left: u64, right: u64) -> bool {
    let outcome = match ty.float(left).partial_cmp(&ty.float(right)) {
        Some(Ordering::Equal) => FloatPredicate::Oeq,
        Some(Ordering::Greater) => FloatPredicate::Ogt,
        Some(Ordering::Less) => FloatPredicate::Olt,
        None => FloatPredicate::Uno,
    };
    predicate as u8 & outcome as u8 != 0
}

/// A conversion from float to integer saturates, and gives 0 for NaN.
pub fn cast(op: CastOp, from: Scalar, to: Scalar, operand: u64) -> u64 {
    to.truncate(match op {
        CastOp::SExt => from.signed(operand) as u64,
        CastOp::FpToUi => (from.float(operand) as u64).min(to.all_ones()),
        CastOp::FpToSi => {
            let greatest = (to.sign_bit() - 1) as i64;
            (from.float(operand) as i64).clamp(!greatest, greatest) as u64
        }
        // Going through `f64` would round a 64-bit integer twice.
        CastOp::UiToFp if to == Scalar::F32 => (operand as f32).to_bits().into(),
        CastOp::SiToFp if to == Scalar::F32 => (from.signed(operand) as f32).to_bits().into(),
        CastOp::UiToFp => to.round(operand as f64),
        CastOp::SiToFp => to.round(from.signed(operand) as f64),
        CastOp::FpTrunc | CastOp::FpExt => to.round(from.float(operand)),
        CastOp::Trunc | CastOp::ZExt | CastOp::Bitcast => operand,
        CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpaceCast => operand,
    })
}
