//! Each kernel against `dxil::eval`, which defines it.

use dxil::eval::{self, CallTypes, Scalar};
use dxil::ops::Op;
use ir::{BinaryOp, CastOp, FloatPredicate, Inst, IntPredicate, Value, View};

use super::kernels::{operation_of, operation_of_op};
use crate::kernel::{self, Kernel, LANES, Operation, Row};

/// Compares a kernel with its meaning on each pair of some awkward values, and on random ones.
fn check((operation, is_swapped): (Operation, bool), ty: Scalar, meaning: &dyn Fn(u64, u64) -> u64) {
    let floats = [0.0, 0.5, 1.0, 1.5, 2.5, 1e-10, 1e-40, 1.2e-38, 8388607.5, 3e9, 3e38, f32::INFINITY, f32::NAN];
    let floats = floats.into_iter().flat_map(|value| [value.to_bits(), (-value).to_bits()]);
    let awkward: Row = floats.chain([1, 2, 31, 33, u32::MAX, 0x7f80_0001]).collect::<Vec<_>>().try_into().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut any =
        || std::array::from_fn(|lane| if lane < 16 { random.u32(..) } else { (random.f32() * 80.0 - 40.0).to_bits() });
    let pairs = awkward.map(|value| [[value; LANES], awkward]).into_iter().chain((0..64).map(|_| [any(), any()]));
    for [a, b] in pairs {
        let [left, right] = [a, b].map(|row| if ty.is_float() { row.map(kernel::flush) } else { row });
        let mut rows = [left, right, [0; LANES]];
        let operands = if is_swapped { [1, 0, 0] } else { [0, 1, 1] };
        kernel::run(&[Kernel { operation, result: 2, operands }], &mut rows, u32::MAX, 0);
        for lane in 0..LANES {
            let expected = meaning(a[lane].into(), b[lane].into());
            assert_eq!(u64::from(rows[2][lane]), expected, "{operation:?} of {:#x} and {:#x}", a[lane], b[lane]);
        }
    }
}

#[test]
fn kernels_give_the_bits_of_their_instructions() {
    let left = Value::Inst(Inst::from_index(0));
    let right = left;
    for ty in [Scalar::I32, Scalar::F32] {
        let check = |view: View<'_>, to: Scalar, meaning: &dyn Fn(u64, u64) -> u64| {
            operation_of(view, ty, to).into_iter().for_each(|kernel| check(kernel, ty, meaning))
        };
        for &op in BinaryOp::ALL.iter().filter(|op| op.is_float() == ty.is_float()) {
            check(View::Binary { op, left, right }, ty, &|a, b| eval::binary(op, ty, a, b));
        }
        let other = if ty.is_float() { Scalar::I32 } else { Scalar::F32 };
        let casts = if ty.is_float() { [CastOp::FpToSi, CastOp::FpToUi] } else { [CastOp::SiToFp, CastOp::UiToFp] };
        for op in casts {
            check(View::Cast { op, operand: left }, other, &|a, _| eval::cast(op, ty, other, a));
        }
        for &predicate in IntPredicate::ALL.iter().filter(|_| !ty.is_float()) {
            check(View::ICmp { predicate, left, right }, ty, &|a, b| eval::compare_ints(predicate, ty, a, b).into());
        }
        for &predicate in FloatPredicate::ALL.iter() {
            check(View::FCmp { predicate, left, right }, ty, &|a, b| eval::compare_floats(predicate, ty, a, b).into());
        }
    }
}

#[test]
fn kernels_give_the_bits_of_their_operations() {
    for ty in [Scalar::I32, Scalar::F32] {
        for (op, operation) in Op::ALL.iter().filter_map(|&op| Some((op, operation_of_op(op, ty)?))) {
            let types = CallTypes { operand: ty, last: ty, result: ty };
            let count = op.info().class.params.len();
            check((operation, false), ty, &|a, b| eval::op(op, types, &[a, b][..count]).unwrap()[0]);
        }
    }
}
