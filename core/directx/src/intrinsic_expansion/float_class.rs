//! Tests for NaN, infinity and the other classes of floats.

use dxil::ops::Op;
use ir::{CastOp, IntPredicate, Type, Value};

use super::Expansion;

impl Expansion<'_, '_> {
    pub(super) fn float_class(&mut self) -> Option<Value> {
        let mask = self.b.int_value(self.args[1])?;
        let scalar = self.b.scalar_type(self.b.type_of(self.args[0]));
        match Op::testing_classes(mask).filter(|_| scalar == Type::F32) {
            Some(op) => Some(self.declarations.call(self.b, op.into(), self.ty, &self.args[..1])),
            None => self.test_bits(mask, scalar),
        }
    }

    /// Before DXIL 1.9 drivers need not test a half. A float with the same value is of the same class. LLVM tests the
    /// bits, which a minimum-precision value does not have.
    pub(super) fn half_class(&mut self, op: Op) -> Option<Value> {
        let ty = self.b.type_of(self.args[0]);
        if self.b.scalar_type(ty) != Type::F16 || self.target.dxil.at_least(1, 9) {
            return None;
        }
        let floats = self.b.with_scalar_type(ty, Type::F32);
        let extended = self.b.cast(CastOp::FpExt, self.args[0], floats);
        Some(self.declarations.call(self.b, op.into(), self.ty, &[extended]))
    }

    /// Each class is a range of bit patterns, or for a NaN one range of each sign.
    fn test_bits(&mut self, mask: u64, scalar: Type) -> Option<Value> {
        let width = self.b.bit_width(scalar)?;
        let fraction_bits = [10, 23, 52][width as usize / 32];
        let sign = 1u64 << (width - 1);
        let normal = 1u64 << fraction_bits;
        let infinity = sign - normal;
        let quiet = sign - normal / 2;
        // The first and last magnitude of a class, and its bits in the mask when positive and when negative.
        let classes = [
            (0, 0, [6, 5]),
            (1, normal - 1, [7, 4]),
            (normal, infinity - 1, [8, 3]),
            (infinity, infinity, [9, 2]),
            (infinity + 1, quiet - 1, [0, 0]),
            (quiet, sign - 1, [1, 1]),
        ];
        let integer = self.b.int_type(width);
        let integers = self.b.with_scalar_type(self.ty, integer);
        let bits = self.b.cast(CastOp::Bitcast, self.args[0], integers);
        let mut result = None;
        for (first, last, mask_bits) in classes {
            for (_, sign) in mask_bits.into_iter().zip([0, sign]).filter(|(bit, _)| mask >> bit & 1 != 0) {
                let start = self.b.const_bits(integers, sign + first);
                let extent = self.b.const_bits(integers, last - first);
                let test = if first == last {
                    self.b.icmp(IntPredicate::Eq, bits, start)
                } else {
                    let distance = self.b.sub(bits, start);
                    self.b.icmp(IntPredicate::Ule, distance, extent)
                };
                result = Some(result.map_or(test, |earlier| self.b.or(earlier, test)));
            }
        }
        Some(result.unwrap_or_else(|| self.b.zero(self.ty)))
    }
}
