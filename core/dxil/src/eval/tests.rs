//! Edge cases, with values worked out by hand or by Rust's own arithmetic.

use ir::{BinaryOp, CastOp, FloatPredicate};

use super::Scalar::{F16, F32, Int};
use super::*;
use crate::intrinsics::Intrinsic;
use crate::ops::Op;

fn bits(value: f32) -> u64 {
    value.to_bits().into()
}

fn run(name: Op, operand: Scalar, result: Scalar, args: &[u64]) -> Vec<u64> {
    op(name, CallTypes { operand, last: operand, result }, args).unwrap().to_vec()
}

#[test]
fn float_arithmetic_is_ieee_on_normal_numbers() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let a = random.f32() * 1e6 - 5e5;
        let b = random.f32() + 1e-3;
        for (op, expected) in [(BinaryOp::FAdd, a + b), (BinaryOp::FMul, a * b), (BinaryOp::FDiv, a / b)] {
            assert_eq!(binary(op, F32, bits(a), bits(b)), bits(expected));
        }
    }
}

#[test]
fn only_32_bit_denormals_flush() {
    assert_eq!(binary(BinaryOp::FMul, F32, 0x8000_0001, bits(1.0)), bits(-0.0));
    assert_eq!(binary(BinaryOp::FMul, F16, 0x8001, 0x3c00), 0x8001);
    assert!(compare_floats(FloatPredicate::Oeq, F32, 1, 0));
}

#[test]
fn nothing_traps() {
    assert_eq!(binary(BinaryOp::UDiv, Int(32), 7, 0), 0xffff_ffff);
    assert_eq!(binary(BinaryOp::SDiv, Int(64), 1 << 63, u64::MAX), 1 << 63);
    assert_eq!(binary(BinaryOp::AShr, Int(16), 0x8000, 17), 0xc000);
    assert_eq!(binary(BinaryOp::FDiv, F32, 0, 0), 0x7fc0_0000);
    assert_eq!(cast(CastOp::FpToSi, F32, Int(16), bits(-1e9)), 0x8000);
    assert_eq!(cast(CastOp::FpToUi, F32, Int(32), bits(f32::NAN)), 0);
}

#[test]
fn bit_operations() {
    let word = |name, args: &[u64]| run(name, Int(32), Int(32), args);
    assert_eq!(word(Op::FirstbitHi, &[0x1000_0000]), [3]);
    assert_eq!(run(Op::FirstbitSHi, Int(16), Int(32), &[0xffff]), [0xffff_ffff]);
    assert_eq!(word(Op::Ibfe, &[4, 4, 0xf0]), [0xffff_ffff]);
    assert_eq!(word(Op::Bfi, &[8, 4, 0xab, 0xffff]), [0xfabf]);
    assert_eq!(word(Op::UAddc, &[0xffff_ffff, 2]), [1, 1]);
    assert_eq!(word(Op::Pack4x8, &[2, 300, 1, 0xffff_fe00, 0xffff_ffff]), [0xff80_017f]);
    assert_eq!(run(Op::Unpack4x8, Int(32), Int(16), &[1, 0xff80_017f]), [0x7f, 1, 0xff80, 0xffff]);
}

#[test]
fn nans_and_classes() {
    assert_eq!(run(Op::FMin, F32, F32, &[bits(f32::NAN), bits(2.0)]), [bits(2.0)]);
    assert_eq!(run(Op::Saturate, F32, F32, &[bits(f32::NAN)]), [0]);
    let classes = [0x7c01, 0x7e00, 0xfc00, 0xbc00, 0x8001, 0x8000, 0, 1, 0x3c00, 0x7c00];
    for (place, half) in classes.into_iter().enumerate() {
        assert_eq!(F16.class(half), 1 << place);
    }
}

#[test]
fn intrinsics_without_an_operation() {
    let check = |name, args: &[f32], expected: &[f32]| {
        let all_bits = |values: &[f32]| values.iter().copied().map(bits).collect::<Results>();
        assert_eq!(
            intrinsic(name, CallTypes { operand: F32, last: F32, result: F32 }, &all_bits(args)),
            Some(all_bits(expected))
        );
    };
    check(Intrinsic::Pow, &[3.0, 2.0], &[9.0]);
    check(Intrinsic::Lerp, &[1.0, 5.0, 0.25], &[2.0]);
    check(Intrinsic::Cross, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], &[-3.0, 6.0, -3.0]);
}
