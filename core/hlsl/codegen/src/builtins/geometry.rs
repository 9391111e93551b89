//! Functions on whole vectors and matrices.

use dxil::intrinsics::Intrinsic as Ir;
use hlsl_interface::packing::rows_and_columns;
use hlsl_sema::hir::BinaryOp;
use hlsl_sema::types::{Scalar, Shape};
use ir::{FloatPredicate, Value};
use smallvec::SmallVec;

use super::BuiltinArguments;
use super::math::multiply_add;
use crate::emit::Emitter;
use crate::generator::Generator;
use crate::operators::by_kind;
use crate::place::swizzle_of;
use crate::types::scalar_type;

impl Generator<'_> {
    pub(super) fn determinant(&mut self, args: &BuiltinArguments) -> Value {
        let (size, _) = rows_and_columns(self.numeric(args.types[0]).shape);
        let elements = self.ir.lanes(args[0]);
        self.ir.minor(&elements, size as usize, &[0, 1, 2, 3][..size as usize])
    }

    pub(super) fn multiply(&mut self, args: &BuiltinArguments, scalar: Scalar) -> Value {
        let [left, right] = [args[0], args[1]];
        match (self.numeric(args.types[0]).shape, self.numeric(args.types[1]).shape) {
            (Shape::Scalar, _) | (_, Shape::Scalar) => {
                let count = self.ir.lane_count(left).max(self.ir.lane_count(right));
                let [left, right] =
                    [left, right].map(|x| if self.ir.lane_count(x) == 1 { self.ir.splat(x, count) } else { x });
                self.ir.binary(BinaryOp::Multiply, left, right, scalar)
            }
            (Shape::Vector(_), Shape::Vector(_)) => self.ir.dot(left, right, scalar),
            (left_shape, _) => {
                let (rows, inner) = rows_and_columns(left_shape);
                self.ir.matrix_product(left, right, [rows, inner, self.ir.lane_count(right) / inner], scalar)
            }
        }
    }
}

impl Emitter {
    pub(super) fn distance(&mut self, from: Value, to: Value, scalar: Scalar) -> Value {
        let difference = self.b().fsub(from, to);
        self.length(difference, scalar)
    }

    pub(super) fn normalize(&mut self, x: Value) -> Value {
        if self.lane_count(x) > 1 {
            return self.apply(Ir::Normalize, &[x]);
        }
        let square = self.b().fmul(x, x);
        let scale = self.apply(Ir::Rsqrt, &[square]);
        self.b().fmul(x, scale)
    }

    pub(super) fn reflect(&mut self, incident: Value, normal: Value, scalar: Scalar) -> Value {
        let along = self.dot(incident, normal, scalar);
        let two = self.module.const_float(scalar_type(scalar), 2.0);
        let twice = self.b().fmul(along, two);
        let change = self.scale(normal, twice);
        self.b().fsub(incident, change)
    }

    pub(super) fn face_forward(&mut self, vector: Value, incident: Value, normal: Value, scalar: Scalar) -> Value {
        let along = self.dot(incident, normal, scalar);
        let opposes = self.is_negative(along);
        let flipped = self.b().fneg(vector);
        self.b().select(opposes, vector, flipped)
    }

    pub(super) fn dst(&mut self, left: Value, right: Value, scalar: Scalar) -> Value {
        let [a, b] = [left, right].map(|vector| self.lanes(vector));
        let one = self.constant(hlsl_sema::hir::Value::Int(1), self.module.type_of(a[0]));
        let product = self.binary(BinaryOp::Multiply, a[1], b[1], scalar);
        self.vector(&[one, product, a[2], b[3]])
    }

    pub fn transpose(&mut self, matrix: Value, shape: Shape) -> Value {
        let (rows, columns) = rows_and_columns(shape);
        self.swizzle(matrix, swizzle_of((0..rows * columns).map(|at| at % rows * columns + at / rows)))
    }

    pub(super) fn dot(&mut self, left: Value, right: Value, scalar: Scalar) -> Value {
        let count = self.lane_count(left);
        // DXIL has no dot product of doubles.
        if count == 1 || scalar == Scalar::Double {
            return self.matrix_product(left, right, [1, count, 1], scalar);
        }
        self.intrinsic(by_kind(scalar, [Ir::FDot, Ir::SDot, Ir::UDot]), scalar_type(scalar), &[left, right])
    }

    pub(super) fn length(&mut self, vector: Value, scalar: Scalar) -> Value {
        if self.lane_count(vector) == 1 {
            return self.apply(Ir::FAbs, &[vector]);
        }
        let square = self.dot(vector, vector, scalar);
        self.apply(Ir::Sqrt, &[square])
    }

    fn scale(&mut self, vector: Value, factor: Value) -> Value {
        let factor = self.splat(factor, self.lane_count(vector));
        self.b().fmul(vector, factor)
    }

    fn is_negative(&mut self, x: Value) -> Value {
        let zero = self.float_like(x, 0.0);
        self.b().fcmp(FloatPredicate::Olt, x, zero)
    }

    pub(super) fn refract(&mut self, incident: Value, normal: Value, ratio: Value, scalar: Scalar) -> Value {
        let cosine = self.dot(incident, normal, scalar);
        let [zero, one] = [0.0, 1.0].map(|value| self.float_like(ratio, value));
        let none = self.float_like(normal, 0.0);
        let b = &mut self.b();
        let cosine_squared = b.fmul(cosine, cosine);
        let ratio_squared = b.fmul(ratio, ratio);
        let sine_squared = b.fsub(one, cosine_squared);
        let bent_sine_squared = b.fmul(ratio_squared, sine_squared);
        let bent_cosine_squared = b.fsub(one, bent_sine_squared);
        let passes = b.fcmp(FloatPredicate::Oge, bent_cosine_squared, zero);
        let scaled_cosine = b.fmul(ratio, cosine);
        let bent_cosine = self.apply(Ir::Sqrt, &[bent_cosine_squared]);
        let inward = self.b().fadd(scaled_cosine, bent_cosine);
        let onward = self.scale(incident, ratio);
        let inward = self.scale(normal, inward);
        let bent = self.b().fsub(onward, inward);
        self.b().select(passes, bent, none)
    }

    pub(super) fn lit(&mut self, to_light: Value, to_half: Value, exponent: Value) -> Value {
        let [zero, one] = [0.0, 1.0].map(|value| self.float_like(to_light, value));
        let [is_unlit, faces_away] = [to_light, to_half].map(|x| self.is_negative(x));
        let power = self.apply(Ir::Pow, &[to_half, exponent]);
        let b = &mut self.b();
        let has_no_highlight = b.or(is_unlit, faces_away);
        let terms = [one, b.select(is_unlit, zero, to_light), b.select(has_no_highlight, zero, power), one];
        self.vector(&terms)
    }

    /// The determinant of these columns in the last rows of a square matrix, by expansion along the first of them.
    fn minor(&mut self, elements: &[Value], size: usize, columns: &[usize]) -> Value {
        let row = &elements[(size - columns.len()) * size..];
        let mut sum = row[columns[0]];
        for (position, &column) in columns.iter().enumerate().filter(|_| columns.len() > 1) {
            let others: SmallVec<[usize; 4]> = columns.iter().copied().filter(|&other| other != column).collect();
            let minor = self.minor(elements, size, &others);
            let term = self.b().fmul(row[column], minor);
            sum = match position {
                0 => term,
                1 | 3 => self.b().fsub(sum, term),
                _ => self.b().fadd(sum, term),
            };
        }
        sum
    }

    /// One multiplication and then multiply-adds, each for all the elements of the result at once.
    fn matrix_product(&mut self, left: Value, right: Value, [rows, inner, columns]: [u32; 3], scalar: Scalar) -> Value {
        let mut sum = None;
        for step in 0..inner {
            let a = self.swizzle(left, swizzle_of((0..rows * columns).map(|at| at / columns * inner + step)));
            let b = self.swizzle(right, swizzle_of((0..rows * columns).map(|at| step * columns + at % columns)));
            sum = Some(match sum {
                None => self.binary(BinaryOp::Multiply, a, b, scalar),
                Some(sum) => self.apply(multiply_add(scalar), &[a, b, sum]),
            });
        }
        sum.expect("no dimension is 0")
    }
}
