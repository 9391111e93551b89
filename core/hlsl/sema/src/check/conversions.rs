//! Implicit conversions and casts: which are allowed, what they cost, and their nodes.

use super::*;
use crate::promotion::{self, Cost};

impl Checker<'_> {
    /// The cost of an implicit conversion, or `None` if there is none.
    pub(super) fn conversion_cost(&self, from: TypeId, to: TypeId) -> Option<Cost> {
        if self.types().same(from, to) {
            return Some(0);
        }
        match (self.types()[from], self.types()[to]) {
            (Type::Numeric(from), Type::Numeric(to)) => numeric_cost(from, to),
            (Type::Enum(id), Type::Numeric(to)) if !self.types()[id].is_scoped => {
                let from = Numeric::new(self.types()[id].underlying, Shape::Scalar);
                Some(numeric_cost(from, to)? + promotion::CAST)
            }
            (Type::Struct(_), Type::Object(object)) => self.takes_heap_element(object, from).then_some(0),
            (Type::Object(object), Type::Struct(_)) => {
                (object.kind.is_constant_buffer() && object.element == to).then_some(0)
            }
            (Type::Struct(_), Type::Struct(_)) if let Some(distance) = self.base_distance(from, to) => {
                Some(promotion::CAST + distance as Cost)
            }
            (Type::Array(from, _), Type::Array(to, None)) | (Type::Array(from, None), Type::Array(to, _)) => {
                self.types().same(from, to).then_some(1)
            }
            (from_type @ (Type::Struct(_) | Type::Array(..)), to_type @ (Type::Struct(_) | Type::Array(..))) => {
                // Before HLSL 2021, structs that hold the same scalars convert to each other.
                let has_struct = matches!(from_type, Type::Struct(_)) || matches!(to_type, Type::Struct(_));
                let is_unnamed = self.types().as_struct(to).is_some_and(|record| record.name.is_empty());
                let count = self.scalar_count(to);
                let is_alike = (!has_struct || !self.is_2021() || is_unnamed)
                    && count == self.scalar_count(from)
                    && self.leaves_agree(from, to, 0..count, |checker, a, b| checker.types().same(a, b));
                is_alike.then_some(1)
            }
            _ => None,
        }
    }

    fn takes_heap_element(&self, object: Object, element: TypeId) -> bool {
        self.builtins.is_heap_element(element) && object.kind.is_resource()
    }

    fn can_cast(&self, from: TypeId, to: TypeId) -> bool {
        match (self.types().numeric(from), self.types().numeric(to)) {
            _ if to == TypeId::VOID || self.conversion_cost(from, to).is_some() => true,
            (Some(from), Some(to)) => promotion::shape_converts(from.shape, to.shape),
            _ if from == TypeId::VOID || self.builtins.is_heap_element(from) => false,
            // The resources in a struct that is filled with a number stay unset.
            (Some(from), _) if from.shape.count() == 1 => {
                !self.contains_object(to) || self.types().holds(to).contains(Holds::NUMBER)
            }
            _ if self.scalar_count(from) < self.scalar_count(to) => false,
            _ if !self.contains_object(from) && !self.contains_object(to) => true,
            _ => self.leaves_agree(from, to, 0..self.scalar_count(to), Self::leaf_converts),
        }
    }

    /// Whether one scalar or object of a flattened value can stand for another.
    pub(super) fn leaf_converts(&self, from: TypeId, to: TypeId) -> bool {
        self.types().same(from, to) || self.types().numeric(from).and(self.types().numeric(to)).is_some()
    }

    /// Converts implicitly.
    #[inline]
    pub(super) fn convert(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        self.convert_at(expr, to, Span::NONE)
    }

    /// Like [`Checker::convert`], and an error is placed at the variable or operator that asks for the conversion.
    #[inline]
    pub(super) fn convert_at(&mut self, expr: ExprId, to: TypeId, asker: Span) -> ExprId {
        if self.ty(expr) == to { expr } else { self.convert_other(expr, to, asker) }
    }

    fn convert_other(&mut self, expr: ExprId, to: TypeId, asker: Span) -> ExprId {
        let Expr { ty: from, span, kind } = self.program[expr];
        match (self.types()[from], self.types()[to]) {
            (Type::Error, _) | (_, Type::Error) => return POISON,
            (Type::Numeric(source), Type::Numeric(target)) if promotion::shape_converts(source.shape, target.shape) => {
                if source.shape.count() > target.shape.count() {
                    let (from, to) = (self.type_name(from), self.type_name(to));
                    self.warn("conversion", span, format!("implicit truncation of '{from}' to '{to}'"));
                }
                if let ExprKind::Constant(Value::Float(value)) = kind
                    && target.scalar.is_integer()
                    && value.fract() != 0.0
                {
                    let (to, whole) = (target.scalar.name(), value as i64);
                    self.warn("literal-conversion", span, format!("conversion to '{to}' changes {value} to {whole}"));
                }
            }
            _ if self.conversion_cost(from, to).is_none() => {
                let advice = if self.can_cast(from, to) && to != TypeId::VOID { " without a cast" } else { "" };
                let message = format!("cannot convert '{}' to '{}'{advice}", self.type_name(from), self.type_name(to));
                return self.fail("type-mismatch", asker.or(span), message);
            }
            _ => {}
        }
        self.coerce(expr, to, span)
    }

    pub(super) fn cast(&mut self, expr: ExprId, to: TypeId, span: Span) -> ExprId {
        let expr = if self.types().as_struct(to).is_some() { self.buffer_contents(expr) } else { expr };
        let from = self.ty(expr);
        if from == TypeId::ERROR || (to != TypeId::VOID && !self.require_complete(to, "the cast", span)) {
            return POISON;
        }
        if !self.can_cast(from, to) {
            let message = format!("cannot cast '{}' to '{}'", self.type_name(from), self.type_name(to));
            return self.fail("invalid-cast", span, message);
        }
        match (self.types()[from], self.types()[to]) {
            // A cast that only drops elements is still a place.
            (Type::Numeric(source), Type::Numeric(target))
                if source.scalar == target.scalar
                    && source.shape.count() > target.shape.count()
                    && !matches!(self.program[expr].kind, ExprKind::Constant(_)) =>
            {
                self.add(ExprKind::Swizzle(expr, Swizzle::truncation(source.shape, target.shape)), to, span)
            }
            _ => self.coerce(expr, to, span),
        }
    }

    /// Builds a conversion that is known to be allowed.
    pub(super) fn coerce(&mut self, mut expr: ExprId, to: TypeId, span: Span) -> ExprId {
        let (source, target) = (self.numeric(expr), self.types().numeric(to));
        if let (ExprKind::Constant(value), Some(source), Some(target)) = (self.program[expr].kind, source, target) {
            let kind = ExprKind::Constant(value.cast(source.scalar, target.scalar));
            if source.scalar.is_literal() {
                // Nothing else refers to a literal.
                self.program[expr] = Expr { kind, ty: to, span };
                return expr;
            }
            return self.add(kind, to, span);
        }
        match (source, target) {
            (Some(source), Some(target)) if source.scalar.is_literal() && !target.scalar.is_literal() => {
                expr = self.retype(expr, target.scalar);
            }
            (Some(source), None)
                if source.scalar == Scalar::LiteralFloat && self.types().holds(to).contains(Holds::DOUBLE) =>
            {
                expr = self.retype(expr, Scalar::Double);
            }
            (_, None) => expr = self.settle(expr),
            _ => {}
        }
        let from = self.ty(expr);
        match (self.types()[from], self.types()[to]) {
            _ if self.types().same(from, to) => expr,
            (Type::Struct(_), Type::Object(_)) if self.builtins.is_heap_element(from) => {
                self.retype_heap_element(expr, to)
            }
            (Type::Object(object), Type::Struct(_)) if object.kind.is_constant_buffer() => self.buffer_contents(expr),
            (Type::Struct(_), Type::Struct(_)) if self.base_distance(from, to).is_some() => self.upcast(expr, to),
            (Type::Array(..), Type::Array(_, None)) | (Type::Array(_, None), Type::Array(..)) => expr,
            _ => self.add(ExprKind::Convert(expr), to, span),
        }
    }

    pub(super) fn retype_heap_element(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        match self.program[expr].kind {
            ExprKind::FromHeap { is_sampler_heap, .. }
                if self.types().object(to).is_some_and(|object| object.kind.is_sampler() != is_sampler_heap) =>
            {
                let heap = if is_sampler_heap { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
                return self.fail(
                    "type-mismatch",
                    self.span(expr),
                    format!("{heap} holds no '{}'", self.type_name(to)),
                );
            }
            ExprKind::Conditional { then, otherwise, .. } => {
                self.retype_heap_element(then, to);
                self.retype_heap_element(otherwise, to);
            }
            ExprKind::Comma(_, value) => _ = self.retype_heap_element(value, to),
            _ => {}
        }
        self.program[expr].ty = to;
        expr
    }

    /// The part of a struct that is `base`, which must be one of its bases or itself.
    pub(super) fn upcast(&mut self, mut expr: ExprId, base: TypeId) -> ExprId {
        while let Some(next) = self.types().as_struct(self.ty(expr)).and_then(|record| record.base)
            && self.ty(expr) != base
        {
            self.spend(steps::EXPRESSION);
            expr = self.add(ExprKind::Base(expr), next, self.span(expr));
        }
        expr
    }

    /// The struct in a `ConstantBuffer` or `TextureBuffer`. Anything else stays as it is.
    pub(super) fn buffer_contents(&mut self, expr: ExprId) -> ExprId {
        match self.types().object(self.ty(expr)) {
            Some(object) if object.kind.is_constant_buffer() => {
                self.add(ExprKind::BufferContents(expr), object.element, self.span(expr))
            }
            _ => expr,
        }
    }
}

fn numeric_cost(from: Numeric, to: Numeric) -> Option<Cost> {
    promotion::shape_converts(from.shape, to.shape).then(|| {
        let size = promotion::size_cost(from.shape.count().into(), to.shape.count().into());
        size + promotion::scalar_cost(from.scalar, to.scalar)
    })
}
