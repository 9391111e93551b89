//! Functions on the bits of values, and on values packed into words.

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;
use hlsl_sema::intrinsics::Intrinsic as Hlsl;
use hlsl_sema::types::Scalar;
use ir::{CastOp, IntPredicate, Type, Value};

use super::Arguments;
use crate::emit::Values;
use crate::generator::Generator;
use crate::place::swizzle_of;
use crate::types::scalar_type;

impl Generator<'_> {
    pub(super) fn bits(&mut self, intrinsic: Hlsl, args: &Arguments) -> Option<Value> {
        let (x, scalar) = (*args.values.first()?, self.overload(args));
        Some(match intrinsic {
            Hlsl::AsUint if !args.outputs.is_empty() => {
                let words = self.split_words(x);
                self.write_outputs(args, &words);
                self.nothing()
            }
            Hlsl::AsFloat | Hlsl::AsFloat16 | Hlsl::AsInt | Hlsl::AsInt16 | Hlsl::AsUint | Hlsl::AsUint16 => {
                let ty = self.value_type(args.result);
                self.bitcast(x, ty)
            }
            Hlsl::FirstBitHigh => self.first_bit_high(x, scalar),
            Hlsl::AddUint64 => self.add_pairs(x, args[1]),
            Hlsl::D3dColorToUbyte4 => {
                // A little over 255, so that a value that is a hair below a whole byte still truncates to it.
                let (reordered, scale) = (self.swizzle(x, swizzle_of([2, 1, 0, 3])), self.float_like(x, 255.001953125));
                let scaled = self.b().fmul(reordered, scale);
                self.cast(scaled, scalar, Scalar::Int)
            }
            Hlsl::Msad4 => self.masked_differences(x, args[1], args[2]),
            Hlsl::Dot2Add => {
                let [a, b] = [x, args[1]].map(|pair| self.lanes(pair));
                self.apply(Ir::Dot2Add, &[args[2], a[0], a[1], b[0], b[1]])
            }
            Hlsl::Dot4AddI8Packed => self.apply(Ir::Dot4AddI8Packed, &[args[2], x, args[1]]),
            Hlsl::Dot4AddU8Packed => self.apply(Ir::Dot4AddU8Packed, &[args[2], x, args[1]]),
            Hlsl::PackS8 | Hlsl::PackU8 => self.pack(0, x),
            Hlsl::PackClampU8 => self.pack(1, x),
            Hlsl::PackClampS8 => self.pack(2, x),
            Hlsl::UnpackS8S16 | Hlsl::UnpackS8S32 | Hlsl::UnpackU8U16 | Hlsl::UnpackU8U32 => {
                let widened = self.numeric(args.result).scalar;
                let is_signed = self.byte(widened.is_signed().into());
                let bytes = self.op(Op::Unpack4x8, scalar_type(widened), &[is_signed, x]);
                self.fields_as_vector(bytes, 4)
            }
            Hlsl::CheckAccessFullyMapped => self.cast(x, scalar, Scalar::Bool),
            Hlsl::NonUniformResourceIndex => self.map_lanes(x, &mut |this, lane| this.mark_non_uniform(lane, scalar)),
            _ => return None,
        })
    }

    pub(super) fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        match self.module.bits_value(value) {
            Some(bits) => self.module.const_bits(ty, bits),
            None => self.b().cast(CastOp::Bitcast, value, ty),
        }
    }

    /// DXIL counts from the top, and HLSL from the bottom.
    fn first_bit_high(&mut self, x: Value, scalar: Scalar) -> Value {
        let ty = self.module.with_scalar_type(self.module.type_of(x), Type::I32);
        let from_top = self.intrinsic(if scalar.is_signed() { Ir::FirstBitSHigh } else { Ir::FirstBitUHigh }, ty, &[x]);
        let [top, none] = [i64::from(scalar.bits() - 1), -1].map(|value| self.module.const_int(ty, value));
        let b = &mut self.b();
        let (from_bottom, has_none) = (b.sub(top, from_top), b.icmp(IntPredicate::Eq, from_top, none));
        b.select(has_none, none, from_bottom)
    }

    fn add_pairs(&mut self, left: Value, right: Value) -> Value {
        if !self.lane_count(left).is_multiple_of(2) {
            self.error("add-uint64-operands", "AddUint64 takes only uint2 and uint4 operands".into());
            return left;
        }
        let (left, right, mut sums) = (self.lanes(left), self.lanes(right), Values::new());
        for (left, right) in left.chunks(2).zip(right.chunks(2)) {
            let low = self.op(Op::UAddc, Type::I32, &[left[0], right[0]]);
            let b = &mut self.b();
            let (carry, high) = (b.extract_value(low, &[1]), b.add(left[1], right[1]));
            let carry = b.cast(CastOp::ZExt, carry, Type::I32);
            sums.extend([b.extract_value(low, &[0]), b.add(high, carry)]);
        }
        self.vector(&sums)
    }

    /// Compares `reference` with the four words that start at the first four bytes of `source`.
    fn masked_differences(&mut self, reference: Value, source: Value, sums: Value) -> Value {
        let source = self.lanes(source);
        let mut windows = [source[0]; 4];
        for (window, bits) in windows[1..].iter_mut().zip([8, 16, 24]) {
            let (width, rest) = (self.int(bits), self.int(32 - bits));
            let low = self.b().lshr(source[0], width);
            *window = self.op(Op::Bfi, Type::I32, &[width, rest, source[1], low]);
        }
        let (references, windows) = (self.splat(reference, 4), self.vector(&windows));
        self.apply(Op::Msad.into(), &[references, windows, sums])
    }

    fn pack(&mut self, mode: u8, bytes: Value) -> Value {
        let mut operands = self.lanes(bytes);
        operands.insert(0, self.byte(mode));
        self.op(Op::Pack4x8, Type::I32, &operands)
    }

    /// The mark is on 32-bit integers and spreads through arithmetic, so other values get a marked zero added.
    fn mark_non_uniform(&mut self, value: Value, scalar: Scalar) -> Value {
        if scalar_type(scalar) == Type::I32 {
            return self.apply(Ir::NonUniformIndex, &[value]);
        }
        let zero = self.int(0);
        let marked = self.apply(Ir::NonUniformIndex, &[zero]);
        let marked = self.cast(marked, Scalar::UInt, scalar);
        if scalar.is_float() { self.b().fadd(value, marked) } else { self.b().or(value, marked) }
    }
}
