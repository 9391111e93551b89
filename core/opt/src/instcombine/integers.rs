//! Rewrites of integer operators and comparisons.

use dxil::eval::{self, Scalar};
use ir::BinaryOp::{self, *};
use ir::{CastOp, Inst, IntPredicate, Module, Opcode, Type, Value, View};

use super::{bit_fields, change, change_to_binary, common_factor, conditions, operands_of, others};
use crate::known_bits::possible_bits;
use crate::simplify::splat;

pub fn binary(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    match (op, splat(module, right)) {
        (_, Some(constant)) => with_constant(module, inst, op, left, constant),
        (And | Or, None) if module.scalar_type(module.type_of(inst)) == Type::I1 => {
            conditions::join(module, inst, op, left, right).or_else(|| common_factor(module, inst, op, left, right))
        }
        (_, None) => without_constant(module, inst, op, left, right),
    }
    .or_else(|| match op {
        And | Or | Shl | LShr => bit_fields::rebuild(module, inst),
        _ => None,
    })
    .or_else(|| match (op, splat(module, right)?) {
        (And, mask) => bit_fields::demand(module, inst, 0, mask),
        (AShr, count) => bit_fields::demand(module, inst, 0, u64::MAX.checked_shl(count.try_into().ok()?)?),
        _ => None,
    })
}

fn with_constant(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, constant: u64) -> Option<Value> {
    let ty = module.type_of(inst);
    let scalar = Scalar::of(module, ty)?;
    let width = u64::from(scalar.width());
    let inner = |op| operands_of(module, left, op).and_then(|(operand, by)| Some((operand, splat(module, by)?)));
    let is_natural = || possible_bits(module, left, scalar) & scalar.sign_bit() == 0;
    let (op, left, constant) = match op {
        Sub => (Add, left, constant.wrapping_neg()),
        Mul if constant.is_power_of_two() => (Shl, left, constant.ilog2().into()),
        UDiv if constant.is_power_of_two() => (LShr, left, constant.ilog2().into()),
        URem if constant.is_power_of_two() => (And, left, constant - 1),
        Shl | LShr | AShr if constant >= width => (op, left, constant % width),
        Add | Mul | And | Or | Xor if let Some((operand, first)) = inner(op) => {
            (op, operand, eval::binary(op, scalar, first, constant))
        }
        Shl | LShr | AShr
            if let Some((operand, first)) = inner(op).filter(|(_, first)| first % width + constant < width) =>
        {
            (op, operand, first % width + constant)
        }
        Mul if let Some((operand, count)) = inner(Shl) => (Mul, operand, eval::binary(Shl, scalar, constant, count)),
        Shl if let Some((operand, factor)) = inner(Mul) => (Mul, operand, factor << constant),
        Shl if let Some((operand, _)) = inner(LShr).filter(|&(_, count)| count == constant) => {
            (And, operand, scalar.all_ones() << constant)
        }
        LShr if let Some((operand, _)) = inner(Shl).filter(|&(_, count)| count == constant) => {
            (And, operand, scalar.all_ones() >> constant)
        }
        UDiv if let Some((operand, first)) = inner(UDiv).filter(|&(_, first)| first != 0) => {
            (UDiv, operand, first.checked_mul(constant).filter(|&both| both <= scalar.all_ones())?)
        }
        SDiv | SRem if is_natural() && constant & scalar.sign_bit() == 0 => {
            (if op == SDiv { UDiv } else { URem }, left, constant)
        }
        AShr if is_natural() => (LShr, left, constant),
        Xor if let Some((operand, _)) = inner(Or).filter(|&(_, set)| set == constant) => (And, operand, !constant),
        Xor if width == 1 => return invert_comparison(module, left),
        Add | Mul | Shl | And | Or | Xor => return others::operate_on_choice(module, inst, op, left, constant),
        _ => return None,
    };
    let constant = module.const_bits(ty, constant);
    change_to_binary(module, inst, op, left, constant)
}

fn without_constant(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let negated = |value| operands_of(module, value, Sub).filter(|&(zero, _)| module.is_zero(zero)).map(|pair| pair.1);
    match op {
        Add if let Some(right) = negated(right) => change_to_binary(module, inst, Sub, left, right),
        Add if let Some(left) = negated(left) => change_to_binary(module, inst, Sub, right, left),
        Sub if let Some(right) = negated(right) => change_to_binary(module, inst, Add, left, right),
        Sub if let Some(sign) = others::sign(module, inst, left, right) => Some(sign),
        _ if let Some(factored) = common_factor(module, inst, op, left, right) => Some(factored),
        And | Or | Xor => {
            let narrow_left = zero_extended(module, left)?;
            let narrow_right = zero_extended(module, right)?;
            let frees_one = module.only_user(left).or(module.only_user(right)).is_some();
            (frees_one && module.type_of(narrow_left) == module.type_of(narrow_right)).then_some(())?;
            let narrow = module.build_before(inst).binary(op, narrow_left, narrow_right);
            change(module, inst, Opcode::Cast(CastOp::ZExt), &[narrow])
        }
        _ => None,
    }
}

fn zero_extended(module: &Module, value: Value) -> Option<Value> {
    if let View::Cast { op: CastOp::ZExt, operand } = module.definition(value)? { Some(operand) } else { None }
}

/// Inverts a comparison in place, if its only user is the `xor` that negates it.
fn invert_comparison(module: &mut Module, value: Value) -> Option<Value> {
    let comparison = value.as_inst().filter(|&inst| module.only_user(inst).is_some())?;
    let inverse = match module.opcode(comparison) {
        Opcode::ICmp(predicate) => Opcode::ICmp(predicate.inverse()),
        Opcode::FCmp(predicate) => Opcode::FCmp(predicate.inverse()),
        _ => return None,
    };
    module.forget_value(comparison);
    module.set_opcode(comparison, inverse);
    Some(value)
}

pub fn comparison(
    module: &mut Module,
    inst: Inst,
    predicate: IntPredicate,
    left: Value,
    right: Value,
) -> Option<Value> {
    let constant = splat(module, right)?;
    if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
        if let Some((first, second)) = operands_of(module, left, Sub).or(operands_of(module, left, Xor))
            && constant == 0
        {
            return change(module, inst, Opcode::ICmp(predicate), &[first, second]);
        }
        if let Some((operand, addend)) = operands_of(module, left, Add)
            && let Some(addend) = splat(module, addend).filter(|_| module.only_user(left).is_some())
        {
            let difference = module.const_bits(module.type_of(left), constant.wrapping_sub(addend));
            return change(module, inst, Opcode::ICmp(predicate), &[operand, difference]);
        }
    }
    others::compare_choice(module, inst, left, right)
}
