//! Rewrites of floating-point arithmetic. All need every fast-math flag, which `precise` code lacks.

use dxil::eval::Scalar;
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use ir::BinaryOp::{self, *};
use ir::{Flags, Inst, Module, Value};

use super::{change_to_binary, operands_of};
use crate::calls::Builtin;
use crate::simplify::{float_splat, negated};

fn is_fast(module: &Module, value: Value) -> bool {
    value.as_inst().is_some_and(|inst| module.flags(inst).contains(Flags::FAST))
}

pub fn binary(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    if !is_fast(module, inst.into()) {
        return None;
    }
    if let Some(constant) = float_splat(module, right) {
        return if constant.is_nan() { Some(right) } else { with_constant(module, inst, op, left, constant) };
    }
    let (op, left, right) = match (op, negated(module, left), negated(module, right)) {
        (FAdd, _, Some(right)) => (FSub, left, right),
        (FAdd, Some(left), _) => (FSub, right, left),
        (FSub, _, Some(right)) => (FAdd, left, right),
        (FMul | FDiv, Some(left), Some(right)) => (op, left, right),
        _ => return None,
    };
    change_to_binary(module, inst, op, left, right)
}

fn with_constant(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, constant: f64) -> Option<Value> {
    let ty = module.type_of(inst);
    let inner = |op| {
        let (operand, by) = operands_of(module, left, op).filter(|_| is_fast(module, left))?;
        Some((operand, float_splat(module, by)?))
    };
    let (op, left, constant) = match op {
        FSub => (FAdd, left, -constant),
        FDiv => (FMul, left, 1.0 / constant),
        FMul if let Some((operand, first)) = inner(FMul) => (FMul, operand, first * constant),
        FMul if let Some(operand) = negated(module, left) => (FMul, operand, -constant),
        FAdd if let Some((operand, first)) = inner(FAdd).filter(|&(_, first)| keeps_precision(first, constant)) => {
            (FAdd, operand, first + constant)
        }
        FMul if constant == -1.0 => {
            let zero = module.const_float(ty, -0.0);
            return change_to_binary(module, inst, FSub, zero, left);
        }
        _ => return None,
    };
    // A constant that overflows or underflows its type would change the result by far more than a rounding.
    let scalar = Scalar::of(module, ty)?;
    let rounded = scalar.float(scalar.round(constant));
    ((rounded - constant).abs() <= constant.abs() / 1024.0 && rounded.is_finite()).then_some(())?;
    let constant = module.const_float(ty, constant);
    change_to_binary(module, inst, op, left, constant)
}

/// Adding a huge number and taking it away again is a way to round.
fn keeps_precision(first: f64, second: f64) -> bool {
    first.abs().max(second.abs()) < 65536.0
}

pub fn call(module: &mut Module, inst: Inst) -> Option<Value> {
    let builtin = Builtin::of(module, inst)?;
    match *builtin.args(module.operands(inst)) {
        [a, b, addend] if builtin.intrinsic.same_op() == Some(Op::FMad) => multiply_add(module, inst, a, b, addend),
        // HLSL's square is a product even in precise code, and so is defined for a negative base.
        [base, exponent] if builtin.intrinsic == Intrinsic::Pow && float_splat(module, exponent) == Some(2.0) => {
            let flags = module.flags(inst);
            Some(module.build_before(inst).set_fast_math(flags).fmul(base, base))
        }
        _ => None,
    }
}

/// `mad` with an operand that makes half of it needless.
fn multiply_add(module: &mut Module, inst: Inst, a: Value, b: Value, addend: Value) -> Option<Value> {
    let is_trivial = |factor| matches!(float_splat(module, factor), Some(0.0 | 1.0));
    let splits = is_trivial(a) || is_trivial(b) || float_splat(module, addend) == Some(0.0);
    (splits && is_fast(module, inst.into())).then(|| {
        let mut builder = module.build_before(inst);
        let product = builder.set_fast_math(Flags::FAST).fmul(a, b);
        builder.fadd(product, addend)
    })
}
