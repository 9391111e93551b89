//! Constant folding, element by element, with the meanings in `dxil::eval`.
//!
//! Arithmetic that takes or gives a 32-bit denormal is left to the hardware, which `-denorm` may tell to keep them.

use dxil::eval::{self, CallTypes, Scalar};
use ir::{CastOp, Constant, Inst, Module, Opcode, Type, Value};
use smallvec::SmallVec;

use super::Operands;
use crate::calls::Builtin;

type Bits = SmallVec<[u64; 8]>;

/// The bits of a constant number, or of every element of a constant vector if they are all the same.
#[inline]
pub fn splat(module: &Module, value: Value) -> Option<u64> {
    match module.constant(value)? {
        Constant::Aggregate(members) => {
            let (&first, rest) = module[members].split_first()?;
            module.bits_value(first).filter(|_| rest.iter().all(|&other| other == first))
        }
        _ => lane(module, value, 0),
    }
}

pub fn float_splat(module: &Module, value: Value) -> Option<f64> {
    let bits = splat(module, value)?;
    let ty = Scalar::of(module, module.type_of(value))?;
    (!is_denormal(ty, bits)).then(|| ty.float(bits))
}

/// Whether an addend must stay in its place, since adding a huge number and taking it away again is a way to round.
pub fn rounds_sum(addend: f64) -> bool {
    addend.is_nan() || addend.abs() >= 65536.0
}

/// An element of a constant vector. A scalar stands for each element.
#[inline]
fn lane(module: &Module, value: Value, index: u32) -> Option<u64> {
    match module.constant(value)? {
        Constant::Int(bits) | Constant::Float(bits) => Some(bits),
        Constant::Zero | Constant::Undef | Constant::Poison => Some(0),
        Constant::Aggregate(members) => lane(module, *module[members].get(index as usize)?, 0),
        Constant::Expr { .. } => None,
    }
}

/// The result of arithmetic on constant operands.
pub fn fold(module: &mut Module, inst: Inst, operands: &[Value]) -> Option<Value> {
    let opcode = module.opcode(inst);
    let ty = module.type_of(inst);
    if let Opcode::Call(_) = opcode {
        return fold_call(module, Builtin::of(module, inst)?, operands, ty);
    }
    let operand_type = module.type_of(*operands.first()?);
    let from = Scalar::of(module, operand_type)?;
    let to = Scalar::of(module, ty)?;
    if module.vector_len(operand_type) != module.vector_len(ty) {
        return None;
    }
    let element = |index| {
        let is_move = matches!(opcode, Opcode::FNeg | Opcode::Select | Opcode::Cast(CastOp::Bitcast));
        let operand =
            |number: usize| lane(module, operands[number], index).filter(|&bits| is_move || !is_denormal(from, bits));
        let bits = match opcode {
            Opcode::Binary(op) => eval::binary(op, from, operand(0)?, operand(1)?),
            Opcode::FNeg => eval::negate(from, operand(0)?),
            Opcode::Cast(op) => eval::cast(op, from, to, operand(0)?),
            Opcode::ICmp(predicate) => eval::compare_ints(predicate, from, operand(0)?, operand(1)?).into(),
            Opcode::FCmp(predicate) => eval::compare_floats(predicate, from, operand(0)?, operand(1)?).into(),
            Opcode::Select => operand(if operand(0)? != 0 { 1 } else { 2 })?,
            _ => return None,
        };
        if to == Scalar::F32 && bits & !to.sign_bit() == 0 {
            let wide = |number| Some(from.float(operand(number)?).to_bits());
            let exact = match opcode {
                Opcode::Binary(op) => eval::binary(op, Scalar::F64, wide(0)?, wide(1)?),
                Opcode::Cast(CastOp::FpTrunc) => wide(0)?,
                _ => 0,
            };
            (!is_denormal(to, (f64::from_bits(exact) as f32).to_bits().into())).then_some(())?;
        }
        Some(bits)
    };
    let elements = (0..module.vector_len(ty).unwrap_or(1)).map(element).collect::<Option<Bits>>()?;
    constant_of(module, ty, &elements)
}

fn is_denormal(ty: Scalar, bits: u64) -> bool {
    ty == Scalar::F32 && f32::from_bits(bits as u32).is_subnormal()
}

fn fold_call(module: &mut Module, builtin: Builtin, operands: &[Value], ty: Type) -> Option<Value> {
    let args = builtin.args(operands);
    let types = CallTypes::of(module, args, ty)?;
    let mut results = Bits::new();
    if builtin.intrinsic.is_elementwise() {
        for index in 0..module.vector_len(ty).unwrap_or(1) {
            let bits = args.iter().map(|&arg| argument(module, arg, index)).collect::<Option<Bits>>()?;
            results.extend(eval::intrinsic(builtin.intrinsic, types, &bits)?);
        }
    } else {
        let module = &*module;
        let elements = |&arg: &Value| {
            (0..module.vector_len(module.type_of(arg)).unwrap_or(1)).map(move |index| argument(module, arg, index))
        };
        let bits = args.iter().flat_map(elements).collect::<Option<Bits>>()?;
        results.extend(eval::intrinsic(builtin.intrinsic, types, &bits)?);
    }
    constant_of(module, ty, &results)
}

fn argument(module: &Module, arg: Value, index: u32) -> Option<u64> {
    let ty = Scalar::of(module, module.type_of(arg))?;
    lane(module, arg, index).filter(|&bits| !is_denormal(ty, bits))
}

/// A number, or a vector or struct of numbers.
fn constant_of(module: &mut Module, ty: Type, bits: &[u64]) -> Option<Value> {
    if module.bit_width(ty).is_some() {
        return Some(module.const_bits(ty, bits[0]));
    }
    let mut members = Operands::new();
    for index in 0..module.member_count(ty) {
        let member = module.member_type(ty, index).filter(|&member| module.bit_width(member).is_some())?;
        members.push(module.const_bits(member, *bits.get(index as usize)?));
    }
    Some(module.const_aggregate(ty, &members))
}
