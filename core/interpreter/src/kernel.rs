//! Operations on 32 lanes of 32 bits at once, in loops that compilers vectorise.
//!
//! Each gives the bits that [`dxil::eval`] gives, provided that its float operands have had their denormals flushed.

pub const LANES: usize = 32;

/// One scalar of a register, in each lane.
pub type Row = [u32; LANES];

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

/// Each lane's bit of a mask. Looking it up vectorises where a shift by the lane would not.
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
    if kept == 0 {
        for kernel in kernels {
            rows[kernel.result as usize] = compute(kernel, rows, active);
        }
        return;
    }
    let kept = map(&BITS, &BITS, |bit, _| all_if(kept & bit != 0));
    for kernel in kernels {
        let new = compute(kernel, rows, active);
        let row = &mut rows[kernel.result as usize];
        *row = blend(&kept, row, &new);
    }
}

/// A bit for each lane of a row that passes a test.
#[inline(always)]
pub fn lanes_where(row: &Row, test: impl Fn(u32) -> bool) -> u32 {
    map(row, &BITS, |bits, lane| all_if(test(bits)) & lane).iter().fold(0, |lanes, lane| lanes | lane)
}

/// Gives the lanes of `active` one value.
pub fn splat(row: &mut Row, bits: u32, active: u32) {
    *row = map(row, &BITS, |old, lane| if active & lane != 0 { bits } else { old });
}

#[inline(always)]
fn compute(kernel: &Kernel, rows: &[Row], active: u32) -> Row {
    use Operation::*;
    let a = &rows[kernel.operands[0] as usize];
    let b = &rows[kernel.operands[1] as usize];
    match kernel.operation {
        Copy => *a,
        Select => blend(&map(a, a, |a, _| all_if(a != 0)), b, &rows[kernel.operands[2] as usize]),
        Flush => map(a, a, |a, _| flush(a)),
        Add => map(a, b, u32::wrapping_add),
        Sub => map(a, b, u32::wrapping_sub),
        Mul => map(a, b, u32::wrapping_mul),
        And => map(a, b, |a, b| a & b),
        Or => map(a, b, |a, b| a | b),
        Xor => map(a, b, |a, b| a ^ b),
        Shl => map(a, b, u32::wrapping_shl),
        LShr => map(a, b, u32::wrapping_shr),
        AShr => map(a, b, |a, b| (a as i32).wrapping_shr(b) as u32),
        UDiv => each_active(a, b, active, |a, b| a.checked_div(b).unwrap_or(u32::MAX)),
        URem => each_active(a, b, active, |a, b| a.checked_rem(b).unwrap_or(u32::MAX)),
        SMin => map(a, b, |a, b| (a as i32).min(b as i32) as u32),
        SMax => map(a, b, |a, b| (a as i32).max(b as i32) as u32),
        UMin => map(a, b, u32::min),
        UMax => map(a, b, u32::max),
        Eq => map(a, b, |a, b| (a == b).into()),
        Ne => map(a, b, |a, b| (a != b).into()),
        ULt => map(a, b, |a, b| (a < b).into()),
        ULe => map(a, b, |a, b| (a <= b).into()),
        SLt => map(a, b, |a, b| ((a as i32) < b as i32).into()),
        SLe => map(a, b, |a, b| (a as i32 <= b as i32).into()),
        FpToSi => each_active(a, a, active, |a, _| f32::from_bits(a) as i32 as u32),
        FpToUi => each_active(a, a, active, |a, _| f32::from_bits(a) as u32),
        FEq => compare(a, b, |a, b| a == b),
        FLt => compare(a, b, |a, b| a < b),
        FLe => compare(a, b, |a, b| a <= b),
        FCmp(predicate) => {
            let [equal, greater, less, unordered] = [1, 2, 4, 8].map(|bit| predicate & bit != 0);
            compare(a, b, |a, b| {
                equal & (a == b) | greater & (a > b) | less & (a < b) | unordered & (a.is_nan() | b.is_nan())
            })
        }
        SiToFp => map(a, a, |a, _| (a as i32 as f32).to_bits()),
        UiToFp => map(a, a, |a, _| (a as f32).to_bits()),
        FAdd => floats(a, b, |a, b| a + b),
        FSub => floats(a, b, |a, b| a - b),
        FMul => floats(a, b, |a, b| a * b),
        FDiv => floats(a, b, |a, b| a / b),
        FMin => floats(a, b, |a, b| if b.is_nan() | !a.is_nan() & (order(a) <= order(b)) { a } else { b }),
        FMax => floats(a, b, |a, b| if b.is_nan() | !a.is_nan() & (order(a) > order(b)) { a } else { b }),
        Saturate => map(a, a, |a, _| all_if(f32::from_bits(a) > 0.0) & (a as i32).min(ONE as i32) as u32),
        Sqrt => floats(a, a, |a, _| a.sqrt()),
        Rsqrt => floats(a, a, |a, _| (1.0 / f64::from(a).sqrt()) as f32),
        Round => floats(a, a, |a, _| round(a)),
        Floor => floats(a, a, |a, _| floor(a)),
        Ceil => floats(a, a, |a, _| -floor(-a)),
        Frac => map(&floats(a, a, |a, _| a - floor(a)), a, |fraction, _| fraction - u32::from(fraction == ONE)),
        Sin => transcendental(a, active, libm::sin),
        Cos => transcendental(a, active, libm::cos),
        Exp2 => transcendental(a, active, libm::exp2),
        Log2 => transcendental(a, active, libm::log2),
    }
}

#[inline(always)]
fn map(a: &Row, b: &Row, operation: impl Fn(u32, u32) -> u32) -> Row {
    let mut result = [0; LANES];
    for lane in 0..LANES {
        result[lane] = operation(a[lane], b[lane]);
    }
    result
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
    let mut result = [0; LANES];
    for lane in 0..LANES {
        result[lane] = set[lane] & mask[lane] | clear[lane] & !mask[lane];
    }
    result
}

#[inline(always)]
fn floats(a: &Row, b: &Row, operation: impl Fn(f32, f32) -> f32) -> Row {
    map(a, b, |a, b| canonical(operation(f32::from_bits(a), f32::from_bits(b))))
}

#[inline(always)]
fn compare(a: &Row, b: &Row, test: impl Fn(f32, f32) -> bool) -> Row {
    map(a, b, |a, b| test(f32::from_bits(a), f32::from_bits(b)).into())
}

fn transcendental(a: &Row, active: u32, function: fn(f64) -> f64) -> Row {
    each_active(a, a, active, |a, _| canonical(function(f32::from_bits(a).into()) as f32))
}

#[inline(always)]
fn all_if(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

#[inline(always)]
pub fn flush(bits: u32) -> u32 {
    bits & (SIGN | all_if(bits & EXPONENT != 0))
}

#[inline(always)]
fn canonical(value: f32) -> u32 {
    if value.is_nan() { NAN } else { flush(value.to_bits()) }
}

/// An integer that sorts as the float does, with -0 below 0.
#[inline(always)]
fn order(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}

/// To the nearest even. SSE2 has no instruction for it, but from 2^23 on a float has no fraction to keep.
#[inline(always)]
fn round(value: f32) -> f32 {
    const WHOLE: f32 = (1 << 23) as f32;
    if value.abs() < WHOLE { (value.abs() + WHOLE - WHOLE).copysign(value) } else { value }
}

#[inline(always)]
fn floor(value: f32) -> f32 {
    let nearest = round(value);
    if nearest > value { nearest - 1.0 } else { nearest }
}
