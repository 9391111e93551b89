//! Functions on the bits of values, and on values packed into words.

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;
use hlsl_sema::types::{Scalar, TypeId};
use ir::{CastOp, IntPredicate, Type, Value};

use super::BuiltinArguments;
use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::place::swizzle_of;
use crate::types::scalar_type;

impl Generator<'_> {
    /// `asfloat`, `asuint` and the like.
    pub(super) fn reinterpret(&mut self, args: &BuiltinArguments) -> Value {
        if args.outputs.is_empty() {
            let ty = self.value_type(args.result);
            return self.ir.bitcast(args[0], ty);
        }
        let words = self.ir.split_words(args[0]);
        self.write_outputs(args, &words);
        self.ir.void_value()
    }

    pub(super) fn unpack(&mut self, packed: Value, result: TypeId) -> Value {
        let widened = self.numeric(result).scalar;
        let is_signed = self.ir.byte(widened.is_signed().into());
        let bytes = self.ir.op(Op::Unpack4x8, scalar_type(widened), &[is_signed, packed]);
        self.ir.fields_as_vector(bytes, 4)
    }

    pub(super) fn add_pairs(&mut self, left: Value, right: Value) -> Value {
        if !self.ir.lane_count(left).is_multiple_of(2) {
            self.error("add-uint64-operands", "AddUint64 takes only uint2 and uint4 operands".into());
            return left;
        }
        let left = self.ir.lanes(left);
        let right = self.ir.lanes(right);
        let mut sums = Values::new();
        for (left, right) in left.chunks(2).zip(right.chunks(2)) {
            let low = self.ir.op(Op::UAddc, Type::I32, &[left[0], right[0]]);
            let b = &mut self.ir.b();
            let carry = b.extract_value(low, &[1]);
            let high = b.add(left[1], right[1]);
            let carry = b.cast(CastOp::ZExt, carry, Type::I32);
            sums.extend([b.extract_value(low, &[0]), b.add(high, carry)]);
        }
        self.ir.vector(&sums)
    }
}

impl Emitter {
    pub(super) fn color_to_bytes(&mut self, color: Value) -> Value {
        let reordered = self.swizzle(color, swizzle_of([2, 1, 0, 3]));
        // A little over 255, so that a value just below a whole byte still truncates to it.
        let scale = self.float_like(color, 255.001953125);
        let scaled = self.b().fmul(reordered, scale);
        self.cast(scaled, Scalar::Float, Scalar::Int)
    }

    pub(super) fn dot_add(&mut self, callee: Ir, args: &BuiltinArguments) -> Value {
        let mut operands = Values::from_slice(&[args[2]]);
        operands.extend(self.lanes(args[0]));
        operands.extend(self.lanes(args[1]));
        self.apply(callee, &operands)
    }

    pub(super) fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        match self.module.bits_value(value) {
            Some(bits) => self.module.const_bits(ty, bits),
            None => self.b().cast(CastOp::Bitcast, value, ty),
        }
    }

    /// DXIL counts from the top, and HLSL from the bottom.
    pub(super) fn first_bit_high(&mut self, x: Value, scalar: Scalar) -> Value {
        let ty = self.module.with_scalar_type(self.module.type_of(x), Type::I32);
        let from_top = self.intrinsic(if scalar.is_signed() { Ir::FirstBitSHigh } else { Ir::FirstBitUHigh }, ty, &[x]);
        let [top, none] = [i64::from(scalar.bits() - 1), -1].map(|value| self.module.const_int(ty, value));
        let b = &mut self.b();
        let from_bottom = b.sub(top, from_top);
        let has_none = b.icmp(IntPredicate::Eq, from_top, none);
        b.select(has_none, none, from_bottom)
    }

    /// Compares `reference` with the four words that start at the first four bytes of `source`.
    pub(super) fn masked_differences(&mut self, reference: Value, source: Value, sums: Value) -> Value {
        let source = self.lanes(source);
        let mut windows = [source[0]; 4];
        for (window, bits) in windows[1..].iter_mut().zip([8, 16, 24]) {
            let width = self.int(bits);
            let rest = self.int(32 - bits);
            let low = self.b().lshr(source[0], width);
            *window = self.op(Op::Bfi, Type::I32, &[width, rest, source[1], low]);
        }
        let references = self.splat(reference, 4);
        let windows = self.vector(&windows);
        self.apply(Op::Msad.into(), &[references, windows, sums])
    }

    pub(super) fn pack(&mut self, mode: u8, bytes: Value) -> Value {
        let mut operands = self.lanes(bytes);
        operands.insert(0, self.byte(mode));
        self.op(Op::Pack4x8, Type::I32, &operands)
    }

    /// The mark is on 32-bit integers and spreads to all that is computed from them, so other values pass through one.
    pub(super) fn mark_non_uniform(&mut self, value: Value, scalar: Scalar) -> Value {
        if scalar.bits() == 64 {
            let [low, high] = self.split_words(value);
            let low = self.apply(Ir::NonUniformIndex, &[low]);
            return self.join_words(low, high, scalar);
        }
        let carrier = if scalar.is_float() { Scalar::Float } else { Scalar::UInt };
        let widened = self.cast(value, scalar, carrier);
        let word = self.b().cast(CastOp::Bitcast, widened, Type::I32);
        let marked = self.apply(Ir::NonUniformIndex, &[word]);
        let marked = self.b().cast(CastOp::Bitcast, marked, scalar_type(carrier));
        self.cast(marked, carrier, scalar)
    }
}
