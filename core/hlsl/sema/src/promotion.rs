//! How numeric types mix: their common type, which shapes convert, and what a conversion costs an overload.

use crate::types::{Scalar, Shape};

/// The scalar that an operation on both is computed in.
pub fn common_scalar(a: Scalar, b: Scalar) -> Scalar {
    use Scalar::*;
    if a == b {
        return a;
    }
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    match (low, high) {
        (LiteralInt, LiteralFloat) => LiteralFloat,
        (Bool, LiteralInt) => Int,
        (_, LiteralFloat) => Float,
        (_, Int8x4 | UInt8x4) => UInt,
        (Bool | LiteralInt | LiteralFloat, _) => high,
        (_, Half32) => Float,
        _ if high.is_float() => high,
        _ => {
            let is_unsigned = low.is_unsigned() || high.is_unsigned();
            match (high.bits(), is_unsigned) {
                (16, false) if high.is_min_precision() => Min16Int,
                (16, true) if high.is_min_precision() => Min16UInt,
                (16, false) => Int16,
                (16, true) => UInt16,
                (32, false) => Int,
                (32, true) => UInt,
                (_, false) => Int64,
                (_, true) => UInt64,
            }
        }
    }
}

/// Whether a value of one shape can become the other, by a splat, a truncation or a renumbering.
pub fn shape_converts(from: Shape, to: Shape) -> bool {
    match (from, to) {
        _ if from.count() == 1 || to.count() == 1 => true,
        (Shape::Matrix(rows, columns), Shape::Matrix(to_rows, to_columns)) => to_rows <= rows && to_columns <= columns,
        (Shape::Matrix(2.., 2..), _) | (_, Shape::Matrix(2.., 2..)) => from.count() == to.count(),
        _ => to.count() <= from.count(),
    }
}

/// The shape of an operation on both: the larger where the other can fill it, and else the smaller.
pub fn common_shape(a: Shape, b: Shape) -> Option<Shape> {
    let (large, small) = if a.count() >= b.count() { (a, b) } else { (b, a) };
    if shape_converts(small, large) { Some(large) } else { shape_converts(large, small).then_some(small) }
}

/// The sum of an overload's conversions. Each kind has a byte, and one of a worse kind outweighs all of the others.
pub type Cost = u64;

const SPLAT: Cost = 1;
const PROMOTION: Cost = 1 << 8;
const SIGN_CHANGE: Cost = 1 << 24;
pub const CAST: Cost = 1 << 40;
const TRUNCATION: Cost = 1 << 56;

pub fn size_cost(from: u64, to: u64) -> Cost {
    match from.cmp(&to) {
        std::cmp::Ordering::Less => SPLAT,
        std::cmp::Ordering::Equal => 0,
        std::cmp::Ordering::Greater => TRUNCATION,
    }
}

/// DXC prices a conversion as two steps through the common type, of which the first weighs more.
pub fn scalar_cost(from: Scalar, to: Scalar) -> Cost {
    let common = common_scalar(from, to);
    (step_cost(from, common) << 8) + step_cost(common, to)
}

fn step_cost(from: Scalar, to: Scalar) -> Cost {
    use Scalar::*;
    match (from, to) {
        _ if from == to => 0,
        (LiteralInt, Int16 | UInt16 | Int | UInt | Int64 | UInt64) => 0,
        (LiteralFloat, Float16 | Half32 | Float | Double) => 0,
        (Min10Float | Min16Float | Float16 | Half32 | Float, _) if to > from => PROMOTION,
        (Int16 | UInt16, Int | UInt) | (Int16 | UInt16 | Int | UInt, Int64 | UInt64) => PROMOTION,
        (Min12Int, Min16Int) | (Min12Int | Min16Int, Int | Int64) | (Min16UInt, UInt | UInt64) => PROMOTION,
        (Int16, UInt16) | (UInt16, Int16) | (Int, UInt) | (UInt, Int) | (Int64, UInt64) | (UInt64, Int64) => {
            SIGN_CHANGE
        }
        _ => CAST,
    }
}
