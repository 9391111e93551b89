//! Warnings about implicit conversions that lose something.

use diagnostics::Span;

use super::Warnings;
use crate::hir::{Expr, ExprId, ExprKind, Value};
use crate::types::{Numeric, Scalar, Shape, TypeId};

const HALF_MAX: f64 = 65504.0;

impl Warnings<'_> {
    /// `operator` is the `=` or the variable that asks for the conversion, if there is one.
    pub fn implicit_conversion(&mut self, expr: ExprId, source: Numeric, target: Numeric, operator: Span) {
        let span = operator.or(self.program[expr].span);
        let names = |program: &crate::hir::Program| {
            [source, target].map(|numeric| program.types.name(TypeId::numeric(numeric.scalar, numeric.shape)))
        };
        let is_narrower = width(target.scalar) != 0 && width(target.scalar) < width(source.scalar);
        // DXC lets a constant that fits pass only if it is a scalar.
        if is_narrower && !(source.shape == Shape::Scalar && self.fits(expr, target.scalar)) {
            let [from, to] = names(self.program);
            self.reporter.warn(
                "conversion",
                span,
                format!("conversion from '{from}' to the narrower '{to}' may lose data"),
            );
        }
        if source.shape.count() > target.shape.count() {
            let [from, to] = names(self.program);
            self.reporter.warn("conversion", span, format!("implicit truncation of '{from}' to '{to}'"));
        }
    }

    /// DXC converts the argument to the type of the parameter, even of one that is only `out`.
    pub fn out_argument(&mut self, place: ExprId, parameter: TypeId) {
        if let Some((source, target)) = self.program.numeric(place).zip(self.program.types.numeric(parameter))
            && source.shape == target.shape
        {
            self.implicit_conversion(place, source, target, Span::NONE);
        }
    }

    fn fits(&self, expr: ExprId, target: Scalar) -> bool {
        let fits = |&value: &Value| match value {
            Value::Int(value) if target.is_integer() => {
                Value::Int(value).cast(Scalar::Int64, target) == Value::Int(value)
            }
            Value::Int(value) => target.bits() > 16 || value.unsigned_abs() as f64 <= HALF_MAX,
            Value::Float(value) if target.is_float() => {
                value.abs() <= if target.bits() > 16 { f32::MAX.into() } else { HALF_MAX }
            }
            Value::Float(_) => false,
        };
        self.evaluator.evaluate(expr).is_some_and(|values| values.iter().all(fits))
    }

    /// A constant that an implicit conversion to an integer changes. A float counts only if it is written as a literal.
    pub fn changed_constant(&mut self, expr: ExprId, target: Numeric, is_float_literal: bool) {
        let Expr { kind: ExprKind::Constant(value), ty, span } = self.program[expr] else { return };
        let Some(source) = self.program.types.numeric(ty) else { return };
        if source.shape != Shape::Scalar || target.shape != Shape::Scalar || target.scalar.is_float() {
            return;
        }
        let converted = value.cast(source.scalar, target.scalar).as_int();
        let bits = target.scalar.bits();
        let (code, before) = match value {
            Value::Float(value) if is_float_literal && converted as f64 != value && bits < 64 => {
                ("literal-conversion", value.to_string())
            }
            Value::Int(value) if (16..64).contains(&bits) && !(-(1 << (bits - 1))..1 << bits).contains(&value) => {
                ("constant-conversion", value.to_string())
            }
            _ => return,
        };
        self.reporter.warn(
            code,
            span,
            format!("conversion to '{}' changes {before} to {converted}", target.scalar.name()),
        );
    }

    /// A literal that is assigned to a bit-field, and has more bits.
    pub fn truncated_bit_field(&mut self, place: ExprId, value: ExprId) -> Option<()> {
        let ExprKind::Constant(Value::Int(number)) = self.program[value].kind else { return None };
        let ExprKind::Field(owner, index) = self.program[place].kind else { return None };
        let width = self.program.types.as_struct(self.program.ty(owner))?.fields.get(index as usize)?.bit_width?;
        (width < 32 && number >> width > 0).then(|| {
            let message = format!("{number} does not fit in a bit-field of {width} bits");
            self.reporter.warn("bitfield-constant-conversion", self.program[value].span, message);
        })
    }
}

/// The width by which DXC ranks a type. It is 0 for `bool` and the literals, which never narrow.
fn width(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool | Scalar::LiteralInt | Scalar::LiteralFloat => 0,
        _ => scalar.bits(),
    }
}
