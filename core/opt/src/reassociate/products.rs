//! Gathers the constant factors of a product.

use ir::{BinaryOp, Flags, Inst, Module, Value};
use smallvec::{SmallVec, smallvec};

use super::{is_private, is_representable, operator};
use crate::simplify::{build_binary, float_splat};

/// A value for the product that takes fewer instructions. `nodes` gets the instructions that it consists of.
pub fn gather(module: &mut Module, root: Inst, nodes: &mut Vec<Inst>) -> Option<Value> {
    let ty = module.type_of(root);
    let op = operator(module, root.into())?;
    let mut factors = SmallVec::<[Value; 8]>::new();
    let mut constants = SmallVec::<[Value; 4]>::new();
    let mut pending: SmallVec<[Value; 8]> = smallvec![root.into()];
    while let Some(value) = pending.pop() {
        match (value, operator(module, value).filter(|_| is_private(module, value, root))) {
            (Value::Inst(inst), Some(inner)) if inner == op => {
                nodes.push(inst);
                pending.extend(module.operands(inst).iter().rev().copied());
            }
            (Value::Inst(inst), Some(BinaryOp::Shl)) if let Some(count) = module.int_value(module.operand(inst, 1)) => {
                nodes.push(inst);
                pending.extend([
                    module.const_bits(ty, 1u64.checked_shl(count.try_into().ok()?)?),
                    module.operand(inst, 0),
                ]);
            }
            _ if module.bits_value(value).is_some() => constants.push(value),
            _ => factors.push(value),
        }
    }
    (constants.len() > 1).then_some(())?;
    factors.push(if op.is_float() {
        let product: f64 = constants.iter().map(|&it| float_splat(module, it)).product::<Option<f64>>()?;
        module.const_float(ty, Some(product).filter(|&product| product != 0.0 && is_representable(ty, product))?)
    } else {
        module.const_bits(ty, constants.iter().filter_map(|&it| module.int_value(it)).fold(1, u64::wrapping_mul))
    });
    let b = &mut module.build_before(root);
    b.set_fast_math(Flags::FAST);
    factors.into_iter().reduce(|product, factor| build_binary(b, op, product, factor))
}
