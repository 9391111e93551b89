//! Rewrites of casts, selects, branches and vector elements.

use dxil::eval::{self, Scalar};
use ir::FloatPredicate::{Ogt, Olt};
use ir::{BinaryOp, CastOp, Inst, Module, Opcode, Type, Value, View};

use super::{bit_fields, change, change_to_binary, conditions, with_operand};
use crate::simplify::{inverted, splat, trace_lane};

/// Enough for `sign`, which chooses twice.
const CHOICE_DEPTH: u32 = 2;

pub fn cast(module: &mut Module, inst: Inst, op: CastOp, operand: Value) -> Option<Value> {
    use CastOp::*;
    let (first, source) = match (module.view(operand.as_inst()?), op) {
        (View::Cast { op, operand }, _) => (op, operand),
        (View::Select { .. }, UiToFp | SiToFp) if is_private_choice(module, operand, CHOICE_DEPTH) => {
            return convert_choice(module, inst, op, operand);
        }
        (View::ICmp { .. }, ZExt) => return conditions::extended_bit(module, inst, operand),
        (_, Trunc) => return bit_fields::demand(module, inst, 0, Scalar::of(module, module.type_of(inst))?.all_ones()),
        _ => return None,
    };
    let width = |ty| Scalar::of(module, ty).map(Scalar::width);
    let from = width(module.type_of(source))?;
    let to = width(module.type_of(inst))?;
    let both = match (first, op) {
        (ZExt, ZExt | SExt) | (SExt, SExt) | (Trunc, Trunc) | (FpExt, FpExt) | (Bitcast, Bitcast) => first,
        (ZExt | SExt, Trunc) if from < to => first,
        (ZExt | SExt, Trunc) => Trunc,
        (ZExt, UiToFp | SiToFp) if from == 1 => UiToFp,
        _ => return None,
    };
    change(module, inst, Opcode::Cast(both), &[source])
}

/// Whether a value is a constant, or chooses between such values for one user.
fn is_private_choice(module: &Module, value: Value, depth: u32) -> bool {
    match module.definition(value) {
        None => splat(module, value).is_some(),
        _ if depth == 0 || module.only_user(value).is_none() => false,
        Some(View::Select { if_true, if_false, .. }) => {
            [if_true, if_false].into_iter().all(|arm| is_private_choice(module, arm, depth - 1))
        }
        Some(View::Cast { op: CastOp::ZExt | CastOp::SExt, .. }) => choice(module, value).is_some(),
        _ => false,
    }
}

/// Chooses between converted constants, so that `float(sign(x))` needs no conversion.
fn convert_choice(module: &mut Module, inst: Inst, op: CastOp, value: Value) -> Option<Value> {
    let ty = module.type_of(inst);
    let (from, to) = Scalar::of(module, module.type_of(value)).zip(Scalar::of(module, ty))?;
    let converted = |module: &mut Module, bits| module.const_bits(ty, eval::cast(op, from, to, bits));
    let (condition, [if_true, if_false]) = match module.definition(value) {
        None => return splat(module, value).map(|bits| converted(module, bits)),
        Some(View::Select { condition, if_true, if_false }) => {
            (condition, [convert_choice(module, inst, op, if_true)?, convert_choice(module, inst, op, if_false)?])
        }
        _ => choice(module, value).map(|(condition, arms)| (condition, arms.map(|bits| converted(module, bits))))?,
    };
    Some(module.build_before(inst).select(condition, if_true, if_false))
}

/// A value that is one of two constants: its condition, and its bits when that is true and false.
fn choice(module: &Module, value: Value) -> Option<(Value, [u64; 2])> {
    let ty = module.type_of(value);
    let truth = Scalar::Int(1);
    match module.definition(value) {
        _ if module.scalar_type(ty) == Type::I1 => Some((value, [1, 0])),
        Some(View::Select { condition, if_true, if_false }) => {
            Some((condition, [splat(module, if_true)?, splat(module, if_false)?]))
        }
        Some(View::Cast { op, operand }) if Scalar::of(module, module.type_of(operand)) == Some(truth) => {
            let to = Scalar::of(module, ty)?;
            Some((operand, [1, 0].map(|bit| eval::cast(op, truth, to, bit))))
        }
        _ => None,
    }
}

/// An integer operation on a constant and on a choice between constants is a choice between its two results.
pub fn operate_on_choice(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, constant: u64) -> Option<Value> {
    let ty = module.type_of(inst);
    let scalar = Scalar::of(module, ty).filter(|scalar| scalar.width() > 1)?;
    let (condition, values) = choice(module, left).filter(|_| module.only_user(left).is_some())?;
    let [if_true, if_false] = values.map(|value| module.const_bits(ty, eval::binary(op, scalar, value, constant)));
    change(module, inst, Opcode::Select, &[condition, if_true, if_false])
}

/// `sign` is `(x > y) - (x < y)`, and as both cannot hold, that is `x > y ? 1 : -(x < y)`.
pub fn sign(module: &mut Module, inst: Inst, left: Value, right: Value) -> Option<Value> {
    let [first, second] = [left, right].map(|extended| match module.definition(extended)? {
        View::Cast { op: CastOp::ZExt, operand } if module.only_user(extended).is_some() => {
            match module.definition(operand)? {
                View::FCmp { predicate, left, right } => Some((operand, predicate as u8, [left, right])),
                _ => None,
            }
        }
        _ => None,
    });
    let ((above, outcomes, compared), (below, other_outcomes, also_compared)) = first.zip(second)?;
    let is_reversed = compared == [also_compared[1], also_compared[0]];
    let is_strict = outcomes == other_outcomes && [Olt as u8, Ogt as u8].contains(&outcomes);
    (compared == also_compared && outcomes & other_outcomes == 0 || is_reversed && is_strict).then_some(())?;
    let ty = module.type_of(inst);
    let one = module.const_int(ty, 1);
    let otherwise = module.build_before(inst).cast(CastOp::SExt, below, ty);
    change(module, inst, Opcode::Select, &[above, one, otherwise])
}

/// A comparison of a choice between constants with a constant depends only on the condition.
pub fn compare_choice(module: &mut Module, inst: Inst, left: Value, right: Value) -> Option<Value> {
    let ty = module.type_of(inst);
    let constant = splat(module, right)?;
    let (condition, values) = choice(module, left).filter(|&(condition, _)| module.type_of(condition) == ty)?;
    let scalar = Scalar::of(module, module.type_of(left))?;
    let outcomes = match module.opcode(inst) {
        Opcode::ICmp(predicate) => values.map(|value| eval::compare_ints(predicate, scalar, value, constant)),
        Opcode::FCmp(predicate) => values.map(|value| eval::compare_floats(predicate, scalar, value, constant)),
        _ => return None,
    };
    Some(match outcomes {
        [true, false] => condition,
        [false, true] => module.build_before(inst).not(condition),
        [always, _] => module.const_bits(ty, always.into()),
    })
}

pub fn select(module: &mut Module, inst: Inst, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
    if let Some(opposite) = inverted(module, condition) {
        return change(module, inst, Opcode::Select, &[opposite, if_false, if_true]);
    }
    for (operand, arm) in [(1, if_true), (2, if_false)] {
        let inner =
            arm.as_inst().filter(|&arm| module.opcode(arm) == Opcode::Select && module.operand(arm, 0) == condition);
        if let Some(inner) = inner {
            return with_operand(module, inst, operand, module.operand(inner, operand));
        }
    }
    let ty = module.type_of(inst);
    let Scalar::Int(width) = Scalar::of(module, ty)? else { return None };
    (module.vector_len(ty) == module.vector_len(module.type_of(condition))).then_some(())?;
    match (width, splat(module, if_true), splat(module, if_false)) {
        (1, Some(0), Some(1)) => Some(module.build_before(inst).not(condition)),
        (1, Some(1), _) => change_to_binary(module, inst, BinaryOp::Or, condition, if_false),
        (1, _, Some(0)) => change_to_binary(module, inst, BinaryOp::And, condition, if_true),
        (_, Some(1), Some(0)) => change(module, inst, Opcode::Cast(CastOp::ZExt), &[condition]),
        _ => None,
    }
}

pub fn branch(module: &mut Module, inst: Inst, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
    let opposite = inverted(module, condition)?;
    change(module, inst, Opcode::Br, &[opposite, if_false, if_true])
}

/// Reads an element from the vector that first held it, past insertions and shuffles.
pub fn extract_element(module: &mut Module, inst: Inst, vector: Value, index: Value) -> Option<Value> {
    let lane = module.int_value(index)? as u32;
    let (source, lane) = trace_lane(module, vector, lane).err().filter(|&(source, _)| source != vector)?;
    let index = module.const_bits(module.type_of(index), lane.into());
    change(module, inst, Opcode::ExtractElement, &[source, index])
}
