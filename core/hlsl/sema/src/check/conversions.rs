//! Implicit conversions and casts: their diagnostics and their nodes.

use super::*;
use crate::promotion;

impl Checker<'_> {
    /// Converts implicitly.
    #[inline]
    pub(super) fn convert(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        self.convert_at(expr, to, Span::NONE)
    }

    /// Like [`Checker::convert`], and an error is placed at the variable or operator that asks for the conversion.
    #[inline]
    pub(super) fn convert_at(&mut self, expr: ExprId, to: TypeId, context_span: Span) -> ExprId {
        if self.ty(expr) == to { expr } else { self.convert_other(expr, to, context_span) }
    }

    fn convert_other(&mut self, expr: ExprId, to: TypeId, context_span: Span) -> ExprId {
        let Expr { ty: from, span, kind } = self.program[expr];
        match (self.types()[from], self.types()[to]) {
            (Type::Error, _) | (_, Type::Error) => return ERROR_EXPR,
            (Type::Numeric(source), Type::Numeric(target)) if promotion::shape_converts(source.shape, target.shape) => {
                if matches!(kind, ExprKind::Constant(_)) && !target.scalar.is_float() && !self.is_dead_code() {
                    let is_float_literal = source.scalar.is_float() && self.is_float_literal(expr);
                    self.warnings().changed_constant(expr, target, is_float_literal);
                }
                self.warnings().implicit_conversion(expr, source, target, context_span);
            }
            _ if self.rules().conversion_cost(from, to).is_none() => {
                let advice = if self.rules().can_cast(from, to) && to != TypeId::VOID { " without a cast" } else { "" };
                let message = format!("cannot convert '{}' to '{}'{advice}", self.type_name(from), self.type_name(to));
                return self.reporter.fail("type-mismatch", context_span.or(span), message);
            }
            (Type::Object(source), Type::Object(target))
                if source.globally_coherent != target.globally_coherent && source.kind == target.kind =>
            {
                let change = if source.globally_coherent { "loses" } else { "adds" };
                let [from, to] = [from, to].map(|ty| self.type_name(ty));
                let message =
                    format!("implicit conversion from '{from}' to '{to}' {change} globallycoherent annotation");
                self.reporter.warn("conversion", span, message);
            }
            _ => {}
        }
        self.coerce(expr, to, span)
    }

    pub(super) fn cast(&mut self, expr: ExprId, to: TypeId, span: Span) -> ExprId {
        let expr = if self.types().as_struct(to).is_some() { self.buffer_contents(expr) } else { expr };
        let from = self.ty(expr);
        if from == TypeId::ERROR || (to != TypeId::VOID && !self.require_complete(to, "the cast", span)) {
            return ERROR_EXPR;
        }
        if !self.rules().can_cast(from, to) {
            let message = format!("cannot cast '{}' to '{}'", self.type_name(from), self.type_name(to));
            return self.reporter.fail("invalid-cast", span, message);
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
        let source = self.numeric(expr);
        let target = self.types().numeric(to);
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
                expr = self.literals().retype(expr, target.scalar);
            }
            (Some(source), None)
                if source.scalar == Scalar::LiteralFloat && self.types().contents(to).contains(Contents::DOUBLE) =>
            {
                expr = self.literals().retype(expr, Scalar::Double);
            }
            (_, None) => expr = self.literals().make_concrete(expr),
            _ => {}
        }
        let from = self.ty(expr);
        match (self.types()[from], self.types()[to]) {
            _ if self.types().same(from, to) => expr,
            (Type::Struct(_), Type::Object(_)) if self.builtins.is_heap_element(from) => {
                self.retype_heap_element(expr, to)
            }
            (Type::Object(object), Type::Struct(_)) if object.kind.is_constant_buffer() => self.buffer_contents(expr),
            (Type::Struct(_), Type::Struct(_)) if self.rules().base_distance(from, to).is_some() => {
                self.upcast(expr, to)
            }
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
                return self.reporter.fail(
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
            self.budget.spend(budget::EXPRESSION);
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
