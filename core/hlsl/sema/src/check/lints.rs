//! Warnings about code that is valid and probably wrong. Their codes are DXC's names for them.

use super::*;

impl Checker<'_> {
    /// A bit for each `out` parameter of a function that holds numbers.
    pub(super) fn outputs(&self, function: FunctionId) -> u32 {
        let mesh_outputs = Modifiers::VERTICES | Modifiers::INDICES | Modifiers::PRIMITIVES;
        let is_output = |&(&param, _): &(&LocalId, u32)| {
            let Local { ty, modifiers, .. } = self.program[param];
            modifiers & (Modifiers::IN | Modifiers::OUT) == Modifiers::OUT
                && self.types().scalar_count(ty) > 0
                && !self.types().contains_object(ty)
                && !modifiers.intersects(mesh_outputs)
        };
        self.program[function].params.iter().zip(0..u32::BITS).filter(is_output).fold(0, |bits, (_, at)| bits | 1 << at)
    }

    /// Any mention of an output counts as writing it.
    #[cold]
    pub(super) fn note_mention(&mut self, local: LocalId) {
        let params = self.context.function.map_or(&[][..], |function| &self.program[function].params);
        if let Some(at) = params.iter().take(u32::BITS as usize).position(|&param| param == local) {
            self.context.unwritten &= !(1 << at);
            self.context.unmentioned &= !(1 << at);
        }
    }

    /// Reports the scalar outputs that may be unwritten where the function returns.
    pub(super) fn leave_function(&mut self, span: Span) {
        let unwritten = std::mem::take(&mut self.context.unwritten);
        if unwritten != 0 && !self.is_dead_code() {
            self.warn_of_outputs(unwritten, Some(span));
        }
    }

    /// DXC follows only scalars along each path. So that `-WX` passes where it does there, any other output is reported
    /// only if nothing mentions it, for which `exit` is `None`.
    pub(super) fn warn_of_outputs(&mut self, outputs: u32, exit: Option<Span>) {
        let Some(function) = self.context.function else { return };
        for at in (0..u32::BITS - outputs.leading_zeros()).filter(|at| outputs >> at & 1 != 0) {
            let Local { name, span, ty, .. } = self.program[self.program[function].params[at as usize]];
            if self.types().numeric(ty).is_some_and(|numeric| numeric.shape == Shape::Scalar) == exit.is_some() {
                let problem = if exit.is_some() { "may be unwritten when this returns" } else { "is never written" };
                let message = format!("the out parameter '{}' {problem}", self.text(name));
                self.reporter.warn("parameter-usage", exit.unwrap_or(span), message);
            }
        }
    }

    pub(super) fn lint_discarded(&mut self, expr: ExprId) {
        let (code, message) = match self.program[expr].kind {
            ExprKind::Binary(BinaryOp::Equal, ..) => {
                ("unused-comparison", "this comparison is not used; did you mean '='?")
            }
            ExprKind::Binary(..) | ExprKind::Unary(..) => ("unused-value", "the result of this expression is not used"),
            _ => return,
        };
        self.reporter.warn(code, self.span(expr), message.into());
    }

    pub(super) fn lint_condition(&mut self, condition: ast::ExprId) {
        if let ast::ExprKind::Assign { op: None, op_span, .. } = self.ast[condition].kind {
            self.reporter.warn("parentheses", op_span, "this condition is an assignment; did you mean '=='?".into());
        }
    }

    pub(super) fn lint_branch(&mut self, branch: &ast::Branch) {
        let body = &self.ast[branch.body];
        if matches!(body.kind, ast::StmtKind::Empty) && body.span.start == branch.span.end {
            self.reporter.warn("empty-body", body.span, "this ';' is the whole body of the 'if'".into());
        }
    }

    /// `a & b == c`.
    pub(super) fn lint_precedence(&mut self, operand: &ast::Operand) {
        use ast::BinaryOp::*;
        if let (BitAnd | BitOr | BitXor, ast::ExprKind::Binary { rest, .. }) =
            (operand.op, self.ast[operand.value].kind)
            && let Some(inner @ (Equal | NotEqual)) = self.ast[rest].last().map(|last| last.op)
        {
            let message =
                format!("'{}' is applied before '{}'; add parentheses", inner.spelling(), operand.op.spelling());
            self.reporter.warn("parentheses", operand.op_span, message);
        }
    }

    /// `float3 a = (1, 2, 3)`.
    pub(super) fn lint_initializer(&mut self, init: ast::ExprId, ty: TypeId) {
        if let ast::ExprKind::Paren(inner) = self.ast[init].kind
            && let ast::ExprKind::Binary { rest, .. } = self.ast[inner].kind
            && self.ast[rest].last().is_some_and(|last| last.op == ast::BinaryOp::Comma)
            && self.types().scalar_count(ty) > 1
        {
            let message = format!(
                "only the last value in these parentheses is used; did you mean '{}(...)'?",
                self.type_name(ty)
            );
            self.reporter.warn("comma-in-init", self.ast[init].span, message);
        }
    }
}
