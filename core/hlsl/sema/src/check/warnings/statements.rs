//! Warnings about statements that do nothing, or less than they seem to.

use diagnostics::Span;
use hlsl_syntax::ast;

use super::Warnings;
use crate::hir::{ExprId, ExprKind, LocalId, StmtKind};
use crate::types::{Shape, Type};

/// How many missing cases a message lists.
const NAMED_CASES: usize = 3;

/// How many nodes of a constant selector are looked at, with those of the initialisers that it reads.
const SELECTOR_NODES: usize = 64;

impl Warnings<'_> {
    /// `if (a) if (b) c; else d;`, where the outer `if` has no `else`.
    pub fn dangling_else(&mut self, body: ast::StmtId) {
        let body = &self.ast[body];
        if let ast::StmtKind::If { branches, otherwise } = body.kind
            && body.attributes.is_empty()
        {
            let second = self.ast[branches].get(1).map(|second| second.span);
            if let Some(span) = second.or(otherwise.map(|otherwise| self.ast[otherwise].span)) {
                self.reporter.warn("dangling-else", span, "this 'else' belongs to the inner 'if'; add braces".into());
            }
        }
    }

    /// `has_label` takes the value of a `case`, or `None` for `default`.
    pub fn switch(&mut self, selector: ExprId, has_label: &dyn Fn(Option<i64>) -> bool) {
        if has_label(None) {
            return;
        }
        match self.evaluator.evaluate(selector).as_deref() {
            Some(&[value]) if !has_label(Some(value.as_int())) && self.is_folded_by_dxc(selector) => {
                let message = format!("no case matching constant switch condition '{}'", value.as_int());
                self.reporter.warn("switch-constant", self.program[selector].span, message);
            }
            Some(_) => {}
            None => self.unhandled_enumerators(selector, has_label),
        }
    }

    /// Whether a constant is made of integer scalars alone. DXC's checker folds no vector and few intrinsics.
    fn is_folded_by_dxc(&self, selector: ExprId) -> bool {
        let mut pending = vec![selector];
        for _ in 0..SELECTOR_NODES {
            let Some(expr) = pending.pop() else { return true };
            let is_integer =
                self.program.numeric(expr).is_some_and(|it| it.shape == Shape::Scalar && !it.scalar.is_float());
            let initializer = match self.program[expr].kind {
                _ if !is_integer => None,
                ExprKind::Intrinsic(..) | ExprKind::Swizzle(..) => None,
                ExprKind::Constant(_) if !self.is_plain_arithmetic(self.program[expr].span) => None,
                ExprKind::Global(id) => self.program[id].init,
                ExprKind::Local(id) => self.initializer_of(id),
                _ => {
                    pending.extend(self.program.operands(expr));
                    continue;
                }
            };
            let Some(initializer) = initializer else { return false };
            pending.push(initializer);
        }
        false
    }

    /// Whether the expression at a span has only operators, names and integers. Folded, it no longer shows that.
    fn is_plain_arithmetic(&self, span: Span) -> bool {
        use ast::ExprKind as Written;
        let mut written = self.ast.exprs.iter().filter(|expr| expr.span == span);
        let root = self.evaluator.budget.spend(self.ast.exprs.len() / 64).then(|| written.next_back()).flatten();
        let mut pending = Vec::from_iter(root);
        while let Some(expr) = pending.pop() {
            match expr.kind {
                Written::Int { .. } | Written::Bool(_) | Written::Char(_) | Written::Ident(_) | Written::Path(_) => {}
                Written::Paren(operand) | Written::Unary { operand, .. } => pending.push(&self.ast[operand]),
                Written::Binary { first, rest } => {
                    pending.push(&self.ast[first]);
                    pending.extend(self.ast[rest].iter().map(|operand| &self.ast[operand.value]));
                }
                _ => return false,
            }
        }
        root.is_some()
    }

    fn initializer_of(&self, local: LocalId) -> Option<ExprId> {
        self.program.stmts.iter().rev().take_while(|_| self.evaluator.budget.spend(1)).find_map(|stmt| {
            match stmt.kind {
                StmtKind::Declare(declared, init) if declared == local => init,
                _ => None,
            }
        })
    }

    fn unhandled_enumerators(&mut self, selector: ExprId, has_label: &dyn Fn(Option<i64>) -> bool) {
        let Type::Enum(id) = self.program.types[self.program.ty(selector)] else { return };
        let declared = &self.program.types[id];
        if !self.evaluator.budget.spend(declared.values.len()) {
            return;
        }
        let missing = declared.values.iter().filter(|&&value| !has_label(Some(value)));
        let missing: Vec<String> = missing.take(NAMED_CASES + 1).map(i64::to_string).collect();
        if !missing.is_empty() {
            let more = if missing.len() > NAMED_CASES { " and more" } else { "" };
            let values = missing[..missing.len().min(NAMED_CASES)].join(", ");
            let message =
                format!("this switch does not handle every enumerator of '{}': {values}{more}", declared.name);
            self.reporter.warn("switch", self.program[selector].span, message);
        }
    }

    /// `float a = a + 1;`.
    pub fn self_initialization(&mut self, local: LocalId, init: ExprId) {
        let is_scalar = self.program.numeric(init).is_some_and(|numeric| numeric.shape == Shape::Scalar);
        if !is_scalar
            || !matches!(self.program[init].kind, ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Local(_))
        {
            return;
        }
        let is_read = |operand: &ExprId| matches!(self.program[*operand].kind, ExprKind::Local(id) if id == local);
        if let Some(read) = self.program.operands(init).into_iter().chain([init]).find(is_read) {
            let message = format!("'{}' is read in its own initialiser", self.program.name(self.program[local].name));
            self.reporter.warn("uninitialized", self.program[read].span, message);
        }
    }
}
