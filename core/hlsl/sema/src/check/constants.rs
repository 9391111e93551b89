//! Checks the expressions that must be constant: sizes, labels and the arguments of attributes.

use super::*;

impl Checker<'_> {
    /// `what` starts the error if the expression is not a constant integer.
    pub(super) fn integer_constant(&mut self, id: ast::ExprId, what: &str) -> Option<i64> {
        let expr = self.expr(id);
        let problem = match (self.numeric(expr), self.evaluate(expr).as_deref()) {
            _ if self.ty(expr) == TypeId::ERROR || self.has_failed_value(expr) => return None,
            (Some(_), Some(&[Value::Int(value)])) => return Some(value),
            (Some(_), None) if self.is_dependent_context => return None,
            (Some(numeric), _) if !numeric.scalar.is_float() && numeric.shape.count() == 1 => "a constant".into(),
            _ => format!("an integer, not '{}'", self.type_name(self.ty(expr))),
        };
        self.reporter.error("not-constant", self.ast[id].span, format!("{what} must be {problem}"));
        None
    }

    fn has_failed_value(&self, expr: ExprId) -> bool {
        matches!(self.program[expr].kind, ExprKind::Global(id) if self.program[id].init == Some(ERROR_EXPR))
    }

    pub(super) fn float_constant(&mut self, id: ast::ExprId) -> Option<f32> {
        let expr = self.expr(id);
        let expr = self.convert(expr, TypeId::FLOAT);
        match self.evaluate(expr).as_deref() {
            Some(&[Value::Float(value)]) => return Some(value as f32),
            _ if expr == ERROR_EXPR => {}
            _ => self.reporter.error("not-constant", self.ast[id].span, "expected a constant number".into()),
        }
        None
    }

    pub(super) fn string_constant(&mut self, id: ast::ExprId) -> Option<Symbol> {
        let expr = self.expr(id);
        match self.program[expr].kind {
            ExprKind::String(text) => return Some(text),
            ExprKind::Error => {}
            _ => self.reporter.error("not-constant", self.ast[id].span, "expected a string".into()),
        }
        None
    }
}
