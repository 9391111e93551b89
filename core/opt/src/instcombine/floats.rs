//! Rewrites of floating-point arithmetic. All need every fast-math flag, which `precise` code lacks.

use dxil::eval::Scalar;
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use ir::BinaryOp::{self, *};
use ir::{Flags, Inst, Module, Opcode, Type, Value};

use super::{bit_fields, change_to_binary, common_factor, operands_of};
use crate::calls::Builtin;
use crate::simplify::{float_splat, negated, rounds_sum, splat};

fn is_fast(module: &Module, value: Value) -> bool {
    value.as_inst().is_some_and(|inst| module.flags(inst).contains(Flags::FAST))
}

pub fn binary(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    if !is_fast(module, inst.into()) {
        return None;
    }
    if let Some(constant) = float_splat(module, right) {
        let folded = if constant.is_nan() { Some(right) } else { with_constant(module, inst, op, left, constant) };
        return folded.or_else(|| scalars_first(module, inst, op, left, right));
    }
    let (op, left, right) = match (op, negated(module, left), negated(module, right)) {
        (FAdd, _, Some(right)) => (FSub, left, right),
        (FAdd, Some(left), _) => (FSub, right, left),
        (FSub, _, Some(right)) => (FAdd, left, right),
        (FMul | FDiv, Some(left), Some(right)) => (op, left, right),
        (FDiv, ..) if float_splat(module, left) == Some(1.0) => return reciprocal_root(module, inst, right),
        (FDiv, ..) if let Some(quotient) = divide_constants(module, inst, left, right) => return Some(quotient),
        _ if let Some(product) = scalars_first(module, inst, op, left, right) => return Some(product),
        _ => return common_factor(module, inst, op, left, right),
    };
    change_to_binary(module, inst, op, left, right)
}

/// `vector * a * b` is `vector * (a * b)` for scalars `a` and `b`, which multiplies the vector only once.
fn scalars_first(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let ty = module.type_of(inst);
    (op == FMul && module.is_vector(ty) && module.scalar_type(ty) != Type::F16).then_some(())?;
    let vector_and_scalar = |a, b| match (is_splat(module, a, 0), is_splat(module, b, 0)) {
        (false, true) => Some((a, b)),
        (true, false) => Some((b, a)),
        _ => None,
    };
    let (product, outer) = vector_and_scalar(left, right)?;
    let (a, b) = operands_of(module, product, FMul).filter(|_| is_fast(module, product))?;
    let (vector, inner) = vector_and_scalar(a, b)?;
    // Two constants are left to the rule that knows whether their product is representable.
    (module.only_user(product).is_some() && !(inner.is_constant() && outer.is_constant())).then_some(())?;
    (!module.is_undefined(vector)).then_some(())?;
    let both = module.build_before(inst).set_fast_math(Flags::FAST).fmul(inner, outer);
    change_to_binary(module, inst, FMul, vector, both)
}

/// Whether all elements of a vector of floats are the same.
fn is_splat(module: &Module, vector: Value, depth: u32) -> bool {
    const MAX_DEPTH: u32 = 4;
    match module.operation(vector) {
        Some((Opcode::ShuffleVector, &[_, _, mask])) => splat(module, mask).is_some(),
        Some((Opcode::Binary(_), operands)) => {
            depth < MAX_DEPTH && operands.iter().all(|&operand| is_splat(module, operand, depth + 1))
        }
        _ => float_splat(module, vector).is_some(),
    }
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
        FAdd if let Some((operand, first)) =
            inner(FAdd).filter(|&(_, first)| !rounds_sum(first) && !rounds_sum(constant)) =>
        {
            (FAdd, operand, first + constant)
        }
        FMul if constant == -1.0 => {
            let zero = module.const_float(ty, -0.0);
            return change_to_binary(module, inst, FSub, zero, left);
        }
        _ => return None,
    };
    let constant = rounded(module, ty, constant)?;
    change_to_binary(module, inst, op, left, constant)
}

/// None for a constant that overflows or underflows its type, which would change a result by far more than a rounding.
fn rounded(module: &mut Module, ty: Type, constant: f64) -> Option<Value> {
    let scalar = Scalar::of(module, ty)?;
    let rounded = scalar.float(scalar.round(constant));
    ((rounded - constant).abs() <= constant.abs() / 1024.0 && rounded.is_finite())
        .then(|| module.const_float(ty, constant))
}

/// `a / (x * b)` is `(a / b) / x`.
fn divide_constants(module: &mut Module, inst: Inst, left: Value, right: Value) -> Option<Value> {
    let (operand, factor) = operands_of(module, right, FMul).filter(|_| is_fast(module, right))?;
    let quotient = rounded(module, module.type_of(inst), float_splat(module, left)? / float_splat(module, factor)?)?;
    change_to_binary(module, inst, FDiv, quotient, operand)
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
        [_] if builtin.intrinsic.same_op() == Some(Op::LegacyF16ToF32) => {
            bit_fields::demand(module, inst, builtin.first_arg, 0xffff)
        }
        [operand] if builtin.intrinsic.same_op() == Some(Op::FAbs) => {
            let is_natural =
                [Op::FAbs, Op::Saturate, Op::Exp].iter().any(|&op| arguments_of(module, operand, op).is_some());
            (is_natural && is_fast(module, inst.into())).then_some(operand)
        }
        [a, b] if builtin.first_arg == 0 && builtin.intrinsic.same_op() == Some(Op::FMin) => {
            saturate(module, inst, [a, b])
        }
        _ => None,
    }
}

/// The arguments of a value that is a call to the intrinsic for `op`.
fn arguments_of(module: &Module, value: Value, op: Op) -> Option<&[Value]> {
    let call = value.as_inst().filter(|_| is_fast(module, value))?;
    (Intrinsic::of(module, call)?.same_op() == Some(op)).then(|| module.call_args(call))
}

/// Replaces `inst` by a call of one argument. Such operations take no doubles.
fn unary_call(module: &mut Module, inst: Inst, intrinsic: Intrinsic, operand: Value) -> Option<Value> {
    let ty = module.type_of(inst);
    (module.scalar_type(ty) != Type::F64 && is_fast(module, inst.into()))
        .then(|| intrinsic.call(module.build_before(inst).set_fast_math(Flags::FAST), ty, &[operand]))
}

fn reciprocal_root(module: &mut Module, inst: Inst, root: Value) -> Option<Value> {
    let operand = arguments_of(module, root, Op::Sqrt)?[0];
    unary_call(module, inst, Intrinsic::Rsqrt, operand)
}

/// `min(max(x, 0), 1)`, which is also 0 for a NaN.
fn saturate(module: &mut Module, inst: Inst, args: [Value; 2]) -> Option<Value> {
    let beside =
        |args: &[Value], bound| Some(args[1 - args.iter().position(|&arg| float_splat(module, arg) == Some(bound))?]);
    let operand = beside(arguments_of(module, beside(&args, 1.0)?, Op::FMax)?, 0.0)?;
    unary_call(module, inst, Intrinsic::Saturate, operand)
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
