//! Scalar types, and how their bits are read and written.

use half::f16;
use ir::{Module, Type, TypeData};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// From 1 to 64 bits.
    Int(u32),
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const I32: Scalar = Scalar::Int(32);

    /// The type of a number, or of the elements of a vector of numbers.
    #[inline]
    pub fn of(module: &Module, ty: Type) -> Option<Scalar> {
        match module[module.scalar_type(ty)] {
            TypeData::Int(width) => Some(Scalar::Int(width)),
            TypeData::Float(16) => Some(Scalar::F16),
            TypeData::Float(32) => Some(Scalar::F32),
            TypeData::Float(_) => Some(Scalar::F64),
            _ => None,
        }
    }

    #[inline]
    pub fn width(self) -> u32 {
        match self {
            Scalar::Int(width) => width,
            Scalar::F16 => 16,
            Scalar::F32 => 32,
            Scalar::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Scalar::Int(_))
    }

    #[inline]
    pub fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    #[inline]
    pub fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    #[inline]
    pub fn truncate(self, bits: u64) -> u64 {
        bits & self.all_ones()
    }

    #[inline]
    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.width();
        (bits << unused) as i64 >> unused
    }

    /// The value of a float, with a 32-bit denormal flushed. For the narrower types, one operation in `f64` and one rounding is exact.
    #[inline]
    pub fn float(self, bits: u64) -> f64 {
        match self {
            Scalar::F16 => f16::from_bits(bits as u16).to_f64_const(),
            Scalar::F32 => flush(f32::from_bits(bits as u32)).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The bits of the result of float arithmetic.
    #[inline]
    pub fn round(self, value: f64) -> u64 {
        match (self, value.is_nan()) {
            (Scalar::F16, true) => 0x7e00,
            (Scalar::F32, true) => 0x7fc0_0000,
            (_, true) => 0x7ff8 << 48,
            (Scalar::F16, false) => ir::round_to_half(value).into(),
            (Scalar::F32, false) => flush(value as f32).to_bits().into(),
            (_, false) => value.to_bits(),
        }
    }

    /// How many bits of a float lie below its exponent.
    pub fn fraction_bits(self) -> u32 {
        match self {
            Scalar::F16 => 10,
            Scalar::F32 => 23,
            _ => 52,
        }
    }

    /// Which class a float is of, as one bit of the mask of `llvm.is.fpclass`.
    pub(super) fn class(self, bits: u64) -> u64 {
        let fraction_bits = self.fraction_bits();
        let magnitude = bits & (self.sign_bit() - 1);
        let infinity = (self.sign_bit() - 1) >> fraction_bits << fraction_bits;
        if magnitude > infinity {
            return 1 << (magnitude >> (fraction_bits - 1) & 1);
        }
        let rank = [1, 1 << fraction_bits, infinity].iter().filter(|&&least| magnitude >= least).count();
        if bits == magnitude { 1 << (6 + rank) } else { 1 << (5 - rank) }
    }
}

#[inline]
fn flush(value: f32) -> f32 {
    if value.is_subnormal() { 0f32.copysign(value) } else { value }
}
