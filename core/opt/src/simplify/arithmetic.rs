//! Identities of operators, comparisons, casts, selects and intrinsics.

use dxil::eval::{self, Scalar};
use dxil::ops::Op;
use ir::{BinaryOp, CastOp, Flags, Inst, IntPredicate, Module, Opcode, Type, Value, View};

use super::{float_splat, splat};
use crate::calls::Builtin;
use crate::known_bits::possible_bits;

/// The `x` of `-x`.
pub fn negated(module: &Module, value: Value) -> Option<Value> {
    let inst = value.as_inst()?;
    match module.view(inst) {
        View::FNeg(operand) => Some(operand),
        View::Binary { op: BinaryOp::FSub, left, right } => {
            let zero = float_splat(module, left).filter(|&left| left == 0.0)?;
            (zero.is_sign_negative() || module.flags(inst).contains(Flags::NSZ)).then_some(right)
        }
        _ => None,
    }
}

/// The `x` of `~x`.
pub fn inverted(module: &Module, value: Value) -> Option<Value> {
    let View::Binary { op: BinaryOp::Xor, left, right } = module.view(value.as_inst()?) else { return None };
    (splat(module, right)? == Scalar::of(module, module.type_of(value))?.all_ones()).then_some(left)
}

/// Whether an integer is known to be small enough to bound a loop that is unrolled.
pub fn has_few_values(module: &Module, value: Value) -> bool {
    const MOST: u64 = 1023;
    Scalar::of(module, module.type_of(value)).is_some_and(|ty| possible_bits(module, value, ty) <= MOST)
}

fn are_opposite_tests(module: &Module, first: Value, second: Value) -> bool {
    first.as_inst().zip(second.as_inst()).is_some_and(|(first, second)| {
        matches!(module.opcode(first), Opcode::ICmp(test) if module.opcode(second) == Opcode::ICmp(test.inverse()))
            && module.operands(first) == module.operands(second)
    })
}

fn constant_last(op: BinaryOp, left: Value, right: Value) -> (Value, Value) {
    if op.is_commutative() && left.is_constant() { (right, left) } else { (left, right) }
}

pub fn integer(module: &mut Module, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    let (left, right) = constant_last(op, left, right);
    let ty = module.type_of(left);
    let scalar = Scalar::of(module, ty)?;
    let ones = scalar.all_ones();
    let bits = match (op, splat(module, right)) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, Some(0)) | (Mul | UDiv | SDiv, Some(1)) => return Some(left),
        (Mul, Some(0)) | (URem | SRem, Some(1)) => 0,
        (UDiv | SDiv | URem | SRem, Some(0)) => ones,
        (Or, Some(mask)) if mask == ones => ones,
        (And, Some(mask)) => match possible_bits(module, left, scalar) {
            possible if possible & mask == 0 => 0,
            possible if possible & !mask == 0 => return Some(left),
            _ => return None,
        },
        (LShr, Some(count)) if eval::binary(op, scalar, possible_bits(module, left, scalar), count) == 0 => 0,
        (And | Or, None) if left == right => return Some(left),
        (Sub | Xor, None) if left == right => 0,
        (And | Or, None) if are_opposite_tests(module, left, right) => (op == Or).into(),
        (Shl | LShr | AShr, None) if module.is_zero(left) => 0,
        (Xor, Some(mask)) if mask == ones => return inverted(module, left),
        (And | Or | Xor | Add, None) => {
            return undone(module, op, left, right).or_else(|| undone(module, op, right, left));
        }
        (Sub, _) => {
            let View::Binary { op: Add, left: first, right: second } = module.view(left.as_inst()?) else {
                return None;
            };
            return (second == right).then_some(first).or((first == right).then_some(second));
        }
        _ => return None,
    };
    Some(module.const_bits(ty, bits))
}

/// The value of `inner op other`, where `inner` is computed from `other` and `op` undoes that.
fn undone(module: &Module, op: BinaryOp, inner: Value, other: Value) -> Option<Value> {
    use BinaryOp::*;
    let View::Binary { op: first, left, right } = module.view(inner.as_inst()?) else { return None };
    let rest = if right == other { left } else { Some(right).filter(|_| left == other && first != Sub)? };
    match (first, op) {
        (Xor, Xor) | (Sub, Add) => Some(rest),
        (And, Or) | (Or, And) => Some(other),
        (And, And) | (Or, Or) => Some(inner),
        _ => None,
    }
}

pub fn float(module: &mut Module, op: BinaryOp, left: Value, right: Value, flags: Flags) -> Option<Value> {
    use BinaryOp::*;
    if !flags.contains(Flags::NNAN | Flags::NSZ) {
        return None;
    }
    let (left, right) = constant_last(op, left, right);
    let result = match (op, float_splat(module, left), float_splat(module, right)) {
        (FAdd | FSub, _, Some(0.0)) | (FMul | FDiv, _, Some(1.0)) => return Some(left),
        (FSub, Some(0.0), _) => return negated(module, right),
        (FMul, _, Some(0.0)) | (FDiv, Some(0.0), _) => 0.0,
        (FSub, ..) if left == right => 0.0,
        (FDiv, ..) if left == right => 1.0,
        _ => return None,
    };
    Some(module.const_float(module.type_of(left), result))
}

pub fn comparison(module: &mut Module, predicate: IntPredicate, left: Value, right: Value, ty: Type) -> Option<Value> {
    let (predicate, left, right) =
        if left.is_constant() { (predicate.swapped(), right, left) } else { (predicate, left, right) };
    let scalar = Scalar::of(module, module.type_of(left))?;
    let holds = |left, right| eval::compare_ints(predicate, scalar, left, right);
    if left == right {
        return Some(module.const_bits(ty, holds(0, 0).into()));
    }
    let constant = splat(module, right)?;
    if let Some(View::Select { if_true, if_false, .. }) = module.definition(left)
        && let [Some(first), Some(second)] = [if_true, if_false].map(|arm| splat(module, arm))
        && holds(first, constant) == holds(second, constant)
    {
        return Some(module.const_bits(ty, holds(first, constant).into()));
    }
    let possible = possible_bits(module, left, scalar);
    if possible == 1 && !holds(0, constant) && holds(1, constant) {
        return match module.definition(left) {
            _ if scalar.width() == 1 => Some(left),
            Some(View::Cast { op: CastOp::ZExt, operand }) if module.type_of(operand) == ty => Some(operand),
            _ => None,
        };
    }
    let outcome = if let IntPredicate::Eq | IntPredicate::Ne = predicate {
        (constant & !possible != 0).then_some(predicate == IntPredicate::Ne)?
    } else {
        let sign = if predicate.is_signed() { possible & scalar.sign_bit() } else { 0 };
        let least = holds(sign, constant);
        let greatest = holds(possible & !sign, constant);
        (least == greatest).then_some(least)?
    };
    Some(module.const_bits(ty, outcome.into()))
}

pub fn cast(module: &Module, op: CastOp, operand: Value, ty: Type) -> Option<Value> {
    use CastOp::*;
    let View::Cast { op: first, operand: source } = module.view(operand.as_inst()?) else { return None };
    let undoes = matches!((first, op), (ZExt | SExt, Trunc) | (FpExt, FpTrunc) | (Bitcast, Bitcast));
    (undoes && module.type_of(source) == ty).then_some(source)
}

pub fn select(module: &Module, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
    if let Some(known) = splat(module, condition) {
        return Some(if known != 0 { if_true } else { if_false });
    }
    if if_true == if_false || super::is_replaceable_undef(module, if_false) {
        return Some(if_true);
    }
    if super::is_replaceable_undef(module, if_true) {
        return Some(if_false);
    }
    let is_condition = module.type_of(condition) == module.type_of(if_true)
        && (splat(module, if_true), splat(module, if_false)) == (Some(1), Some(0));
    is_condition.then_some(condition)
}

pub fn call(module: &Module, call: Inst, operands: &[Value]) -> Option<Value> {
    let builtin = Builtin::of(module, call)?;
    let op = builtin.intrinsic.same_op()?;
    match (op, builtin.args(operands)) {
        (Op::FAbs | Op::Saturate | Op::Round_ne | Op::Round_ni | Op::Round_pi | Op::Round_z, &[operand]) => {
            (Builtin::of(module, operand.as_inst()?)?.intrinsic.same_op() == Some(op)).then_some(operand)
        }
        (Op::FMax | Op::FMin | Op::IMax | Op::IMin | Op::UMax | Op::UMin, &[left, right]) if left == right => {
            Some(left)
        }
        (Op::UMax, &[zero, other] | &[other, zero]) if module.is_zero(zero) => Some(other),
        _ => None,
    }
}
