//! The meaning of each pure scalar operation, for the constant folder and the interpreter alike.
//!
//! A value is its bits, zero-extended to a `u64`. Nothing traps, and every host gives the same bits: 32-bit float
//! arithmetic flushes denormals and keeps their sign, a NaN result is the canonical one, shift counts wrap, and a
//! division by zero gives all ones.

mod calls;
mod instructions;
mod intrinsics;
mod scalar;
#[cfg(test)]
mod tests;

pub use calls::{CallTypes, Results, op};
pub use instructions::{binary, cast, compare_floats, compare_ints, negate};
pub use intrinsics::intrinsic;
pub use scalar::Scalar;
