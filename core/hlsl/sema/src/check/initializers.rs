//! Initialiser lists and constructors.

use super::*;

impl Checker<'_> {
    /// The value that a variable starts with. Its type gives the length to an array that has none.
    pub(super) fn initializer(&mut self, init: ast::ExprId, ty: TypeId, variable: Span) -> ExprId {
        let ast::Expr { kind, span } = self.ast[init];
        if let ast::ExprKind::InitList(items) = kind {
            let mut operands = Exprs::new();
            self.list_operands(items, &mut operands);
            let list = self.aggregate(ty, operands, span);
            self.end_full_expr(list);
            return list;
        }
        self.warnings().comma_as_constructor(init, ty);
        let value = self.expr(init);
        if matches!(self.types()[ty], Type::Array(_, None))
            && !matches!(self.types()[self.ty(value)], Type::Array(..) | Type::Error)
        {
            return self.reporter.fail(
                "type-mismatch",
                span,
                "an array must be initialised with a list or another array".into(),
            );
        }
        self.end_full_expr(value);
        self.convert_at(value, ty, variable)
    }

    /// Flattens nested braces, which HLSL ignores.
    fn list_operands(&mut self, items: ast::List<ast::ExprId>, operands: &mut Exprs) {
        self.budget.spend(items.len());
        for &item in &self.ast[items] {
            match self.ast[item].kind {
                ast::ExprKind::InitList(inner) => self.list_operands(inner, operands),
                _ => operands.push(self.expr(item)),
            }
        }
    }

    /// `float3(a, b)`.
    pub(super) fn construct(&mut self, ty: TypeId, args: ast::List<ast::ExprId>, span: Span) -> ExprId {
        let Some(operands) = self.exprs(args) else { return ERROR_EXPR };
        match (self.types()[ty], &operands[..]) {
            (Type::Error, _) => ERROR_EXPR,
            (Type::Object(object), []) if object.kind == ObjectKind::RayQuery && self.context.function.is_some() => {
                self.temporary(ty, span)
            }
            (_, []) => {
                self.reporter.fail("invalid-constructor", span, format!("'{}()' needs arguments", self.type_name(ty)))
            }
            (Type::Numeric(target), &[operand])
                if self.numeric(operand).is_some_and(|source| source.shape.count() == target.shape.count()) =>
            {
                self.coerce(operand, ty, span)
            }
            (Type::Numeric(_), _) => self.aggregate(ty, operands, span),
            (Type::Enum(_) | Type::Object(_), &[operand]) => self.cast(operand, ty, span),
            (_, &[operand]) if self.types().scalar_count(self.ty(operand)) == self.types().scalar_count(ty) => {
                self.cast(operand, ty, span)
            }
            _ => {
                let message =
                    format!("'{}' has no constructor, as it is not a scalar, vector or matrix", self.type_name(ty));
                self.reporter.fail("invalid-constructor", span, message)
            }
        }
    }

    fn aggregate(&mut self, mut ty: TypeId, mut operands: Exprs, span: Span) -> ExprId {
        if operands.iter().any(|&operand| self.ty(operand) == TypeId::ERROR) {
            return ERROR_EXPR;
        }
        let wants_objects = self.types().contains_object(ty);
        if !wants_objects {
            operands.iter_mut().for_each(|operand| *operand = self.buffer_contents(*operand));
        }
        let given: u64 = operands.iter().map(|&operand| self.types().scalar_count(self.ty(operand))).sum();
        if let Type::Array(element, None) = self.types()[ty] {
            let length = given.div_ceil(self.types().scalar_count(element).max(1)).min(u32::MAX.into());
            ty = self.array_of(element, Some(length as u32), span);
        }
        let wanted = self.types().scalar_count(ty);
        if ty == TypeId::ERROR {
            return ERROR_EXPR;
        }
        if given != wanted {
            let amount = if given < wanted { "few" } else { "many" };
            let message =
                format!("too {amount} elements for '{}': expected {wanted}, have {given}", self.type_name(ty));
            return self.reporter.fail("element-count", span, message);
        }
        let mut at = 0;
        for operand in &mut operands {
            *operand = self.aggregate_operand(*operand, ty, at, wants_objects);
            if *operand == ERROR_EXPR {
                return ERROR_EXPR;
            }
            at += self.types().scalar_count(self.ty(*operand));
        }
        let operands = self.list(&operands);
        self.add(ExprKind::Construct(operands), ty, span)
    }

    /// Checks the operand that fills an aggregate from its scalar `at` on.
    fn aggregate_operand(&mut self, operand: ExprId, ty: TypeId, at: u64, wants_objects: bool) -> ExprId {
        let from = self.ty(operand);
        if self.builtins.is_heap_element(from) {
            return self.convert(operand, self.leaf(ty, at));
        }
        let count = self.types().scalar_count(from);
        if from == TypeId::VOID
            || (wants_objects || self.types().contains_object(from))
                && !self.rules().leaves_agree(from, ty, at..at + count, |rules, from, to| rules.leaf_converts(from, to))
        {
            let message = format!("'{}' cannot initialise this part of '{}'", self.type_name(from), self.type_name(ty));
            return self.reporter.fail("type-mismatch", self.span(operand), message);
        }
        if self.program.literal_scalar(operand).is_none() {
            return operand;
        }
        let leaf = self.leaf(ty, at);
        match self.types().numeric(leaf) {
            Some(target) if (1..count).all(|index| self.leaf(ty, at + index) == leaf) => {
                self.literals().retype(operand, target.scalar)
            }
            _ => self.literals().make_concrete(operand),
        }
    }
}
