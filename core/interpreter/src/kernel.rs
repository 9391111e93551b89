//! Operations on 32 lanes of 32 bits at once. They name their SIMD, since the wasm is linked for size, which
//! vectorises no loop.
//!
//! Each gives the bits that [`dxil::eval`] gives, provided that its float operands have had their denormals flushed.

use bytemuck::cast;
use wide::{f32x8, i32x8, u32x8};

pub const LANES: usize = 32;

/// One scalar of a register, in each lane.
pub type Row = [u32; LANES];

/// The lanes of a row, as SIMD takes them.
type Vectors = [u32x8; LANES / 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Copy,
    Select,
    Flush,
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    UDiv,
    URem,
    SMin,
    SMax,
    UMin,
    UMax,
    Eq,
    Ne,
    ULt,
    ULe,
    SLt,
    SLe,
    FpToSi,
    FpToUi,
    FEq,
    FLt,
    FLe,
    /// The bits of an `ir::FloatPredicate`.
    FCmp(u8),
    SiToFp,
    UiToFp,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FMin,
    FMax,
    Saturate,
    Sqrt,
    Rsqrt,
    Round,
    Floor,
    Ceil,
    Frac,
    Sin,
    Cos,
    Exp2,
    Log2,
}

impl Operation {
    /// Whether its result is a float with no denormal.
    pub fn is_float_arithmetic(self) -> bool {
        use Operation::*;
        matches!(self, SiToFp | UiToFp | FAdd | FSub | FMul | FDiv | FMin | FMax | Saturate | Sqrt | Rsqrt)
            || matches!(self, Round | Floor | Ceil | Frac | Sin | Cos | Exp2 | Log2)
    }
}

/// An operation and its rows. One with fewer than three operands repeats its last.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub operation: Operation,
    pub result: u32,
    pub operands: [u32; 3],
}

const SIGN: u32 = 1 << 31;
const EXPONENT: u32 = 0x7f80_0000;
const NAN: u32 = 0x7fc0_0000;
const ONE: u32 = 0x3f80_0000;

/// Each lane's bit of a mask.
const BITS: Row = {
    let mut bits = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// Runs kernels in the lanes of `active`. Those of `kept` keep their values, and the rest may get any.
pub fn run(kernels: &[Kernel], rows: &mut [Row], active: u32, kept: u32) {
    let mask = spread(kept);
    for kernel in kernels {
        let new = compute(kernel, rows, active);
        let row = &mut rows[kernel.result as usize];
        *row = if kept == 0 { new } else { blend(&mask, row, &new) };
    }
}

/// A bit for each lane of a row that has a value.
#[inline]
pub fn lanes_equal(row: &Row, bits: u32) -> u32 {
    let equal: [f32x8; LANES / 8] = cast(map(row, row, |row, _| row.simd_eq(u32x8::splat(bits))));
    equal.iter().rev().fold(0, |lanes, vector| lanes << 8 | vector.to_bitmask())
}

/// A bit for each lane of a row that has a NaN or an infinity.
pub fn lanes_not_finite(row: &Row) -> u32 {
    lanes_equal(&map(row, row, |bits, _| bits & u32x8::splat(EXPONENT)), EXPONENT)
}

/// Gives the lanes of `active` one value.
pub fn splat(row: &mut Row, bits: u32, active: u32) {
    *row = blend(&spread(active), &[bits; LANES], row);
}

/// All ones in each lane that a mask names.
#[inline(always)]
fn spread(mask: u32) -> Row {
    map(&BITS, &BITS, |bit, _| (bit & u32x8::splat(mask)).simd_eq(bit))
}

#[inline(always)]
fn compute(kernel: &Kernel, rows: &[Row], active: u32) -> Row {
    use Operation::*;
    let a = &rows[kernel.operands[0] as usize];
    let b = &rows[kernel.operands[1] as usize];
    let zero = u32x8::splat(0);
    let one = u32x8::splat(1);
    match kernel.operation {
        Copy => *a,
        Select => blend(&map(a, a, |a, _| a.simd_eq(zero)), &rows[kernel.operands[2] as usize], b),
        Flush => map(a, a, |a, _| flush_vector(a)),
        Add => map(a, b, |a, b| a + b),
        Sub => map(a, b, |a, b| a - b),
        Mul => map(a, b, |a, b| a * b),
        And => map(a, b, |a, b| a & b),
        Or => map(a, b, |a, b| a | b),
        Xor => map(a, b, |a, b| a ^ b),
        Shl if lanes_equal(b, b[0]) == u32::MAX => map(a, a, |a, _| a << (b[0] % 32)),
        LShr if lanes_equal(b, b[0]) == u32::MAX => map(a, a, |a, _| a >> (b[0] % 32)),
        Shl => each_active(a, b, active, u32::wrapping_shl),
        LShr => each_active(a, b, active, u32::wrapping_shr),
        AShr => each_active(a, b, active, |a, b| (a as i32).wrapping_shr(b) as u32),
        UDiv => each_active(a, b, active, |a, b| a.checked_div(b).unwrap_or(u32::MAX)),
        URem => each_active(a, b, active, |a, b| a.checked_rem(b).unwrap_or(u32::MAX)),
        SMin => signed(a, b, |a, b| a.min(b)),
        SMax => signed(a, b, |a, b| a.max(b)),
        UMin => map(a, b, |a, b| a.min(b)),
        UMax => map(a, b, |a, b| a.max(b)),
        Eq => map(a, b, |a, b| a.simd_eq(b) & one),
        Ne => map(a, b, |a, b| !a.simd_eq(b) & one),
        ULt => map(a, b, |a, b| a.simd_lt(b) & one),
        ULe => map(a, b, |a, b| !b.simd_lt(a) & one),
        SLt => signed(a, b, |a, b| a.simd_lt(b) & cast::<_, i32x8>(one)),
        SLe => signed(a, b, |a, b| !b.simd_lt(a) & cast::<_, i32x8>(one)),
        FpToSi => map(a, a, |a, _| cast(cast::<_, f32x8>(a).trunc_int())),
        FpToUi => each_active(a, a, active, |a, _| f32::from_bits(a) as u32),
        FEq => compare(a, b, |a, b| a.simd_eq(b)),
        FLt => compare(a, b, |a, b| a.simd_lt(b)),
        FLe => compare(a, b, |a, b| a.simd_le(b)),
        FCmp(predicate) => {
            let wanted = |bit: u8| f32x8::splat(f32::from_bits(u32::from(predicate & bit != 0)));
            compare(a, b, |a, b| {
                let ordered = wanted(1) & a.simd_eq(b) | wanted(2) & b.simd_lt(a) | wanted(4) & a.simd_lt(b);
                ordered | wanted(8) & (a.is_nan() | b.is_nan())
            })
        }
        SiToFp => signed(a, a, |a, _| cast(a.round_float())),
        // Each half is exact, so their sum is rounded once.
        UiToFp => map(a, a, |a, _| {
            let half = |bits: u32x8| cast::<_, i32x8>(bits).round_float();
            cast(half(a >> 16u32) * f32x8::splat(65536.0) + half(a & u32x8::splat(0xffff)))
        }),
        FAdd => floats(a, b, |a, b| a + b),
        FSub => floats(a, b, |a, b| a - b),
        FMul => floats(a, b, |a, b| a * b),
        FDiv => floats(a, b, |a, b| a / b),
        // Of equal numbers only zeros can differ, in their signs.
        FMin => floats(a, b, |a, b| choose(b.is_nan() | a.simd_lt(b), a, b | a & a.simd_eq(b))),
        FMax => floats(a, b, |a, b| choose(b.is_nan() | b.simd_lt(a), a, choose(a.simd_eq(b), a & b, b))),
        Saturate => floats(a, a, |a, _| f32x8::ZERO.simd_lt(a) & a.fast_min(f32x8::ONE)),
        Sqrt => floats(a, a, |a, _| a.sqrt()),
        Rsqrt => transcendental(a, active, |a| 1.0 / a.sqrt()),
        Round => floats(a, a, |a, _| round(a)),
        Floor => floats(a, a, |a, _| floor(a)),
        Ceil => floats(a, a, |a, _| negate(floor(negate(a)))),
        // The fraction of a tiny negative number would round up to 1.
        Frac => {
            map(&floats(a, a, |a, _| a - floor(a)), a, |fraction, _| fraction + fraction.simd_eq(u32x8::splat(ONE)))
        }
        Sin => transcendental(a, active, libm::sin),
        Cos => transcendental(a, active, libm::cos),
        Exp2 => transcendental(a, active, libm::exp2),
        Log2 => transcendental(a, active, libm::log2),
    }
}

#[inline(always)]
fn map(a: &Row, b: &Row, operation: impl Fn(u32x8, u32x8) -> u32x8) -> Row {
    let a: Vectors = cast(*a);
    let b: Vectors = cast(*b);
    cast([operation(a[0], b[0]), operation(a[1], b[1]), operation(a[2], b[2]), operation(a[3], b[3])])
}

/// For what no SIMD instruction does.
#[inline(never)]
fn each_active(a: &Row, b: &Row, mut active: u32, operation: impl Fn(u32, u32) -> u32) -> Row {
    let mut result = [0; LANES];
    while active != 0 {
        let lane = active.trailing_zeros() as usize;
        result[lane] = operation(a[lane], b[lane]);
        active &= active - 1;
    }
    result
}

#[inline(always)]
fn blend(mask: &Row, set: &Row, clear: &Row) -> Row {
    let changes = map(&map(set, clear, |set, clear| set ^ clear), mask, |changes, mask| changes & mask);
    map(clear, &changes, |clear, changes| clear ^ changes)
}

#[inline(always)]
fn signed(a: &Row, b: &Row, operation: impl Fn(i32x8, i32x8) -> i32x8) -> Row {
    map(a, b, |a, b| cast(operation(cast(a), cast(b))))
}

#[inline(always)]
fn floats(a: &Row, b: &Row, operation: impl Fn(f32x8, f32x8) -> f32x8) -> Row {
    map(
        a,
        b,
        #[inline(always)]
        |a, b| {
            let result = operation(cast(a), cast(b));
            cast(choose(result.is_nan(), cast(u32x8::splat(NAN)), cast(flush_vector(cast(result)))))
        },
    )
}

#[inline(always)]
fn compare(a: &Row, b: &Row, test: impl Fn(f32x8, f32x8) -> f32x8) -> Row {
    map(a, b, |a, b| cast::<_, u32x8>(test(cast(a), cast(b))) & u32x8::splat(1))
}

fn transcendental(a: &Row, active: u32, function: fn(f64) -> f64) -> Row {
    each_active(a, a, active, |a, _| {
        let result = function(f32::from_bits(a).into()) as f32;
        if result.is_nan() { NAN } else { flush(result.to_bits()) }
    })
}

/// A denormal becomes the zero of its sign.
pub fn flush(bits: u32) -> u32 {
    if bits & EXPONENT == 0 { bits & SIGN } else { bits }
}

#[inline(always)]
fn flush_vector(bits: u32x8) -> u32x8 {
    let is_tiny: u32x8 = (bits & u32x8::splat(EXPONENT)).simd_eq(u32x8::splat(0));
    bits & !(is_tiny & u32x8::splat(!SIGN))
}

/// The library's `select` is a call wherever there is no link-time optimisation.
#[inline(always)]
fn choose(mask: f32x8, set: f32x8, clear: f32x8) -> f32x8 {
    clear ^ mask & (set ^ clear)
}

#[inline(always)]
fn negate(value: f32x8) -> f32x8 {
    value ^ f32x8::splat(-0.0)
}

/// To the nearest even. SSE2 has no instruction for it, but from 2^23 on a float has no fraction to keep.
#[inline(always)]
fn round(value: f32x8) -> f32x8 {
    let whole = f32x8::splat((1 << 23) as f32);
    choose(value.abs().simd_lt(whole), (value.abs() + whole - whole) | value & f32x8::splat(-0.0), value)
}

#[inline(always)]
fn floor(value: f32x8) -> f32x8 {
    let nearest = round(value);
    nearest - (value.simd_lt(nearest) & f32x8::ONE)
}
