//! Unary, binary, conditional and assignment operators.

use super::*;
use crate::intrinsics::Intrinsic;
use crate::promotion::{common_scalar, common_shape};

/// The scalar of an operand. An enum of 32 bits is promoted to `int`, unless the other operand has its type.
pub fn scalar_beside(program: &Program, operand: ExprId, other: TypeId) -> Option<Scalar> {
    match program.types[program.ty(operand)] {
        Type::Numeric(numeric) => Some(numeric.scalar),
        Type::Enum(id) if program.types[id].underlying == Scalar::UInt && program.ty(operand) != other => {
            Some(Scalar::Int)
        }
        _ => Some(program.numeric(operand)?.scalar),
    }
}

/// The operation of an operator. `&&` and `||` are those of `&` and `|`, on `bool`s.
fn operation(op: ast::BinaryOp) -> BinaryOp {
    use ast::BinaryOp as Written;
    match op {
        Written::Mul => BinaryOp::Multiply,
        Written::Div => BinaryOp::Divide,
        Written::Rem => BinaryOp::Remainder,
        Written::Add | Written::Comma => BinaryOp::Add,
        Written::Sub => BinaryOp::Subtract,
        Written::Shl => BinaryOp::ShiftLeft,
        Written::Shr => BinaryOp::ShiftRight,
        Written::Less => BinaryOp::Less,
        Written::Greater => BinaryOp::Greater,
        Written::LessEqual => BinaryOp::LessEqual,
        Written::GreaterEqual => BinaryOp::GreaterEqual,
        Written::Equal => BinaryOp::Equal,
        Written::NotEqual => BinaryOp::NotEqual,
        Written::BitAnd | Written::And => BinaryOp::And,
        Written::BitOr | Written::Or => BinaryOp::Or,
        Written::BitXor => BinaryOp::Xor,
    }
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: ast::UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        use ast::UnaryOp::*;
        let operand = self.expr(operand);
        let Some(Numeric { scalar, shape, .. }) = self.operand(op.spelling(), operand, &[], span) else {
            return self.overloaded_operator(op.spelling(), operand, &[], span, span).unwrap_or(ERROR_EXPR);
        };
        if self.is_scoped_enum(self.ty(operand)) {
            return self.not_numeric(op.spelling(), operand, span);
        }
        let promoted = TypeId::numeric(if scalar == Scalar::Bool { Scalar::Int } else { scalar }, shape);
        let (operation, ty) = match op {
            Plus => return self.coerce(operand, promoted, span),
            Minus => (UnaryOp::Negate, promoted),
            Not => (UnaryOp::Not, TypeId::numeric(Scalar::Bool, shape)),
            BitNot if scalar.is_float() => return self.needs_integers("~", operand, span),
            BitNot => (UnaryOp::Complement, promoted),
            _ if scalar == Scalar::Bool || matches!(self.types()[self.ty(operand)], Type::Enum(_)) => {
                let message = format!("'{}' cannot be used on '{}'", op.spelling(), self.type_name(self.ty(operand)));
                return self.reporter.fail("invalid-operand", span, message);
            }
            _ if !self.require_writable(operand, span) => return ERROR_EXPR,
            _ => {
                let is_increment = matches!(op, PreIncrement | PostIncrement);
                let is_postfix = matches!(op, PostIncrement | PostDecrement);
                self.writes += 1;
                return self.add(ExprKind::Step { place: operand, is_increment, is_postfix }, self.ty(operand), span);
            }
        };
        let is_negated_literal = operation == UnaryOp::Negate && scalar.is_float() && self.is_float_literal(operand);
        let operand = self.coerce(operand, ty, self.span(operand));
        let kind = match (self.program[operand].kind, self.numeric(operand)) {
            (ExprKind::Constant(value), Some(numeric)) => ExprKind::Constant(value.unary(operation, numeric.scalar)),
            _ => ExprKind::Unary(operation, operand),
        };
        let result = self.add(kind, ty, span);
        if is_negated_literal {
            self.float_literals.push((result, span));
        }
        result
    }

    /// The type of an operand. If it is not numeric, that is reported unless it overloads the operator.
    #[inline]
    fn operand(&mut self, op: &str, operand: ExprId, others: &[ExprId], span: Span) -> Option<Numeric> {
        let numeric = self.numeric(operand);
        if numeric.is_none() {
            let has_error = others.iter().chain([&operand]).any(|&expr| self.ty(expr) == TypeId::ERROR);
            if !has_error && self.operator_overloads(op, self.ty(operand)).is_none() {
                self.not_numeric(op, operand, span);
            }
        }
        numeric
    }

    fn is_scoped_enum(&self, ty: TypeId) -> bool {
        matches!(self.types()[ty], Type::Enum(id) if self.types()[id].is_scoped)
    }

    fn not_numeric(&mut self, op: &str, operand: ExprId, span: Span) -> ExprId {
        if self.ty(operand) == TypeId::ERROR {
            return ERROR_EXPR;
        }
        let message = format!("'{op}' needs a scalar, vector or matrix, not '{}'", self.type_name(self.ty(operand)));
        self.reporter.fail("invalid-operand", span, message)
    }

    fn needs_integers(&mut self, op: &str, operand: ExprId, span: Span) -> ExprId {
        self.reporter.fail(
            "invalid-operand",
            span,
            format!("'{op}' needs integers, not '{}'", self.type_name(self.ty(operand))),
        )
    }

    pub(super) fn binary_chain(&mut self, first: ast::ExprId, rest: ast::List<ast::Operand>) -> ExprId {
        let start = self.ast[first].span;
        self.depth += rest.len();
        let mut left = if self.is_too_deep(start) { ERROR_EXPR } else { self.expr(first) };
        let mut before = None;
        for operand in self.ast[rest].iter().take(if self.depth > limits::TREE_HEIGHT { 0 } else { usize::MAX }) {
            let right = match operand.op {
                ast::BinaryOp::And | ast::BinaryOp::Or => {
                    self.guarded_expr(operand.value, left, operand.op == ast::BinaryOp::And)
                }
                _ => self.expr(operand.value),
            };
            self.warnings().binary_operator(before.replace(*operand), *operand, [left, right]);
            left = self.binary(operand.op, left, right, operand.op_span, start.to(self.ast[operand.value].span));
        }
        self.depth -= rest.len();
        left
    }

    fn binary(&mut self, op: ast::BinaryOp, left: ExprId, right: ExprId, op_span: Span, span: Span) -> ExprId {
        if op == ast::BinaryOp::Comma {
            return self.overloaded_operator(",", left, &[right], op_span, span).unwrap_or_else(|| {
                let left = self.literals().make_concrete(left);
                self.add(ExprKind::Comma(left, right), self.ty(right), span)
            });
        }
        let Some(a) = self.operand(op.spelling(), left, &[right], op_span) else {
            return self.overloaded_operator(op.spelling(), left, &[right], op_span, span).unwrap_or(ERROR_EXPR);
        };
        let Some(b) = self.numeric(right) else { return self.not_numeric(op.spelling(), right, op_span) };
        let is_logical = matches!(op, ast::BinaryOp::And | ast::BinaryOp::Or);
        if is_logical && self.is_2021() {
            return self.short_circuit(op, left, right, op_span, span);
        }
        let scalar = if is_logical { Some(Scalar::Bool) } else { self.computation_scalar(op, left, right, op_span) };
        let Some(scalar) = scalar else { return ERROR_EXPR };
        let Some(shape) = common_shape(a.shape, b.shape) else {
            return self.mismatch(op.spelling(), left, right, op_span);
        };
        let operation = operation(op);
        let ty = TypeId::numeric(scalar, shape);
        let same_enum =
            Some(self.ty(left)).filter(|&ty| ty == self.ty(right) && matches!(self.types()[ty], Type::Enum(_)));
        let (left, right) = match same_enum {
            Some(_) => (self.coerce(left, ty, span), self.coerce(right, ty, span)),
            None if matches!(operation, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => {
                (self.convert(left, ty), self.convert_shift_count(right, ty))
            }
            None => (self.convert(left, ty), self.convert(right, ty)),
        };
        let result = self.operate(operation, left, right, Numeric::new(scalar, shape), span);
        match same_enum {
            Some(ty) if !operation.is_comparison() && !is_logical => self.coerce(result, ty, span),
            _ => result,
        }
    }

    /// A count takes the type of the shifted value, and loses nothing that matters if that is narrower.
    fn convert_shift_count(&mut self, mut count: ExprId, ty: TypeId) -> ExprId {
        if let (Some(source), Some(target)) = (self.numeric(count), self.types().numeric(ty))
            && !source.scalar.is_literal()
            && source.scalar.bits() > target.scalar.bits()
        {
            count = self.coerce(count, TypeId::numeric(target.scalar, source.shape), self.span(count));
        }
        self.convert(count, ty)
    }

    /// Applies an operation to operands of the type `numeric`, at once if they are constants.
    fn operate(&mut self, op: BinaryOp, mut left: ExprId, mut right: ExprId, numeric: Numeric, span: Span) -> ExprId {
        if left == ERROR_EXPR || right == ERROR_EXPR {
            return ERROR_EXPR;
        }
        let ty = TypeId::numeric(if op.is_comparison() { Scalar::Bool } else { numeric.scalar }, numeric.shape);
        if let (ExprKind::Constant(a), ExprKind::Constant(b)) = (self.program[left].kind, self.program[right].kind)
            && let Some(value) = a.binary(op, b, numeric.scalar)
        {
            return self.constant(value, ty, span);
        }
        if op.is_comparison() && numeric.scalar.is_literal() {
            let scalar = common_scalar(
                literals::natural_scalar(&self.program, &self.budget, left),
                literals::natural_scalar(&self.program, &self.budget, right),
            );
            left = self.literals().retype(left, scalar);
            right = self.literals().retype(right, scalar);
        }
        self.add(ExprKind::Binary(op, left, right), ty, span)
    }

    fn mismatch(&mut self, op: &str, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let left = self.type_name(self.ty(left));
        let right = self.type_name(self.ty(right));
        self.reporter.fail("type-mismatch", span, format!("'{op}' cannot combine '{left}' with '{right}'"))
    }

    /// The scalar that an operator on two numeric operands computes in.
    fn computation_scalar(&mut self, op: ast::BinaryOp, left: ExprId, right: ExprId, span: Span) -> Option<Scalar> {
        use ast::BinaryOp::*;
        let a = scalar_beside(&self.program, left, self.ty(right))?;
        let b = scalar_beside(&self.program, right, self.ty(left))?;
        if !operation(op).is_comparison() && self.is_scoped_enum(self.ty(left)) {
            self.not_numeric(op.spelling(), left, span);
            return None;
        }
        if matches!(op, Shl | Shr | BitAnd | BitOr | BitXor) && (a.is_float() || b.is_float()) {
            self.needs_integers(op.spelling(), if a.is_float() { left } else { right }, span);
            return None;
        }
        let scalar = match (op, a, b) {
            (Shl | Shr, Scalar::LiteralInt, Scalar::LiteralInt | Scalar::UInt) => b,
            (Shl | Shr, Scalar::LiteralInt | Scalar::Bool, _) => Scalar::Int,
            (Shl | Shr, ..) => a,
            (Add | Sub | Mul | Div | Rem, Scalar::Bool, Scalar::Bool) => Scalar::Int,
            _ => common_scalar(a, b),
        };
        let problem = match (op, scalar) {
            (Rem, Scalar::Double) => "'%' cannot be used with doubles; cast to float first",
            (Div | Rem, Scalar::Min12Int | Scalar::Min16Int) => {
                "signed integers of minimum precision cannot be divided; cast to int first"
            }
            _ => return Some(scalar),
        };
        self.reporter.error("invalid-operand", span, problem.into());
        None
    }

    fn short_circuit(&mut self, op: ast::BinaryOp, left: ExprId, right: ExprId, op_span: Span, span: Span) -> ExprId {
        let is_and = op == ast::BinaryOp::And;
        if [left, right]
            .iter()
            .any(|&operand| self.numeric(operand).is_some_and(|numeric| numeric.shape != Shape::Scalar))
        {
            let function = if is_and { "and" } else { "or" };
            let message = format!("'{}' needs scalars in HLSL 2021; use '{function}(a, b)' for vectors", op.spelling());
            return self.reporter.fail("non-scalar-condition", op_span, message);
        }
        let left = self.convert(left, TypeId::BOOL);
        let right = self.convert(right, TypeId::BOOL);
        self.add(ExprKind::ShortCircuit { is_and, left, right }, TypeId::BOOL, span)
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<ast::BinaryOp>,
        op_span: Span,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let place = self.expr(target);
        let value = self.expr(value);
        if !self.require_writable(if op.is_none() { self.cast_target(place) } else { place }, op_span) {
            return ERROR_EXPR;
        }
        self.writes += 1;
        let ty = self.ty(place);
        let Some(op) = op else {
            self.warnings().truncated_bit_field(place, value);
            let value = self.convert_at(value, ty, op_span);
            return self.add(ExprKind::Assign(place, value), ty, span);
        };
        let Some(target) = self.numeric(place) else { return self.not_numeric(op.spelling(), place, op_span) };
        if self.numeric(value).is_none() {
            return self.not_numeric(op.spelling(), value, op_span);
        }
        if target.scalar == Scalar::Bool && !matches!(operation(op), BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) {
            return self.reporter.fail(
                "invalid-operand",
                op_span,
                format!("'{}=' cannot be used on a bool", op.spelling()),
            );
        }
        let Some(scalar) = self.computation_scalar(op, place, value, op_span) else { return ERROR_EXPR };
        let computed = TypeId::numeric(scalar, target.shape);
        if let Some(source) = self.numeric(value).filter(|source| source.scalar == scalar) {
            // A scalar is splatted before it is narrowed.
            let shape = if source.shape == Shape::Scalar { target.shape } else { source.shape };
            let [source, target] = [source, target].map(|numeric| Numeric::new(numeric.scalar, shape));
            self.warnings().implicit_conversion(value, source, target, Span::NONE);
        }
        let value = match self.types()[ty] {
            Type::Enum(_) if self.ty(value) == ty => self.coerce(value, computed, span),
            Type::Enum(_) => return self.mismatch(op.spelling(), place, value, op_span),
            _ if matches!(op, ast::BinaryOp::Shl | ast::BinaryOp::Shr) => self.convert_shift_count(value, computed),
            _ => self.convert(value, computed),
        };
        self.add(ExprKind::CompoundAssign { op: operation(op), place, value }, ty, span)
    }

    pub(super) fn conditional(
        &mut self,
        condition: ast::ExprId,
        op_span: Span,
        then: ast::ExprId,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let written = condition;
        let condition = self.expr(written);
        self.warnings().conditional_operator(written, condition, op_span);
        let then = self.guarded_expr(then, condition, true);
        let otherwise = self.guarded_expr(otherwise, condition, false);
        if [condition, then, otherwise].iter().any(|&operand| self.ty(operand) == TypeId::ERROR) {
            return ERROR_EXPR;
        }
        let Some(test) = self.numeric(condition) else { return self.not_numeric("?:", condition, op_span) };
        if self.is_2021() && test.shape != Shape::Scalar {
            let message = "the condition of '?:' must be a scalar in HLSL 2021; use 'select(c, a, b)' for vectors";
            return self.reporter.fail("non-scalar-condition", op_span, message.into());
        }
        let Some(ty) = self.conditional_type(test.shape, then, otherwise) else {
            if self.types().same(self.ty(then), self.ty(otherwise)) && self.numeric(then).is_none() {
                return self.not_numeric("?:", then, op_span);
            }
            return self.mismatch("?:", then, otherwise, op_span);
        };
        let then = self.convert(then, ty);
        let otherwise = self.convert(otherwise, ty);
        match self.types().numeric(ty).filter(|_| !self.is_2021()) {
            Some(result) => {
                let condition = self.convert(condition, TypeId::numeric(Scalar::Bool, result.shape));
                let args = self.list(&[condition, then, otherwise]);
                let select = self.add(ExprKind::Intrinsic(Intrinsic::Select, args), ty, span);
                self.fold_literal(select)
            }
            None => {
                let condition = self.convert(condition, TypeId::BOOL);
                let choice = self.add(ExprKind::Conditional { condition, then, otherwise }, ty, span);
                self.fold_literal(choice)
            }
        }
    }

    fn conditional_type(&self, test: Shape, then: ExprId, otherwise: ExprId) -> Option<TypeId> {
        let a = self.ty(then);
        let b = self.ty(otherwise);
        match (self.types()[a], self.numeric(then), self.numeric(otherwise)) {
            (Type::Enum(_), ..) if a == b && test == Shape::Scalar => Some(a),
            (_, Some(a), Some(b)) => {
                let shape = match common_shape(a.shape, b.shape)? {
                    shape if shape.count() == 1 && test.count() > 1 => test,
                    shape if test.count() == 1 || test == shape => shape,
                    _ => return None,
                };
                let a = scalar_beside(&self.program, then, self.ty(otherwise))?;
                let b = scalar_beside(&self.program, otherwise, self.ty(then))?;
                Some(TypeId::numeric(common_scalar(a, b), shape))
            }
            (Type::Object(_), ..) => self.rules().conversion_cost(b, a).map(|_| a),
            _ => (self.builtins.is_heap_element(a) && self.rules().conversion_cost(a, b).is_some()).then_some(b),
        }
    }

    /// Computes a literal scalar that is constant, in 64 bits, before anything narrows it.
    pub(super) fn fold_literal(&mut self, expr: ExprId) -> ExprId {
        if self.program.literal_scalar(expr).is_some()
            && let Some(&[value]) = self.evaluate(expr).as_deref()
        {
            self.program[expr].kind = ExprKind::Constant(value);
        }
        expr
    }
}
