//! Which bits of an integer are known to be zero.

use dxil::eval::{self, Scalar};
use dxil::ops::Op;
use ir::BinaryOp::*;
use ir::{CastOp, Inst, Module, Value, View};

use crate::calls::Builtin;
use crate::simplify::splat;

/// How many definitions deep the search goes.
const MAX_DEPTH: u32 = 4;

/// The bits that may be set, in any element.
pub fn possible_bits(module: &Module, value: Value, ty: Scalar) -> u64 {
    search(module, value, ty, 0)
}

/// Every bit up to the highest that is set.
pub fn fill_below(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

fn search(module: &Module, value: Value, ty: Scalar, depth: u32) -> u64 {
    let ones = ty.all_ones();
    let bits = |operand| search(module, operand, ty, depth + 1);
    let Some(inst) = value.as_inst().filter(|_| depth < MAX_DEPTH) else { return splat(module, value).unwrap_or(ones) };
    // A result that is at most `most`, or that may have wrapped, and that ends in `zeros` zeros.
    let bounded =
        |most: Option<u64>, zeros: u32| most.map_or(ones, fill_below) & ones.checked_shl(zeros).unwrap_or(0) & ones;
    match module.view(inst) {
        View::Binary { op: And, left, right } => bits(left) & bits(right),
        View::Binary { op: Or | Xor, left, right } | View::Select { if_true: left, if_false: right, .. } => {
            let left = bits(left);
            if left == ones { ones } else { left | bits(right) }
        }
        View::Binary { op: op @ (Shl | LShr | AShr), left, right } => match (splat(module, right), op) {
            (Some(count), _) => eval::binary(op, ty, bits(left), count),
            (None, LShr) => fill_below(bits(left)),
            (None, _) => ones,
        },
        View::Binary { op: Add, left, right } => match bits(left) {
            left if left == ones => ones,
            left => match bits(right) {
                right if left & right == 0 => left | right,
                right => bounded(left.checked_add(right), (left | right).trailing_zeros()),
            },
        },
        View::Binary { op: Mul, left, right } => {
            let [left, right] = [left, right].map(bits);
            bounded(left.checked_mul(right), left.trailing_zeros() + right.trailing_zeros())
        }
        View::Binary { op: UDiv, left, right } if let Some(divisor @ 1..) = splat(module, right) => {
            fill_below(bits(left) / divisor)
        }
        View::Binary { op: URem, right, .. } if let Some(divisor @ 2..) = splat(module, right) => {
            fill_below(divisor - 1)
        }
        View::Cast { op: CastOp::ZExt | CastOp::Trunc, operand } => Scalar::of(module, module.type_of(operand))
            .map_or(ones, |from| search(module, operand, from, depth + 1) & ones),
        View::Call { .. } => of_call(module, inst, &bits).map_or(ones, |bits| bits & ones),
        _ => ones,
    }
}

fn of_call(module: &Module, call: Inst, bits: &dyn Fn(Value) -> u64) -> Option<u64> {
    let builtin = Builtin::of(module, call)?;
    Some(match (builtin.intrinsic.same_op()?, builtin.args(module.operands(call))) {
        (Op::LegacyF32ToF16, _) => 0xffff,
        (Op::Countbits, _) => 0x7f,
        (Op::UMin, &[left, right]) => fill_below(bits(left).min(bits(right))),
        (Op::UMax, &[left, right]) => bits(left) | bits(right),
        _ => return None,
    })
}
