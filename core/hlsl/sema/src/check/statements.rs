//! Statements.

use super::attributes::Hints;
use super::*;

/// A `switch` that is being checked.
#[derive(Clone)]
pub struct Switch {
    ty: TypeId,
    labels: FxHashMap<Option<i64>, Span>,
    /// How many of the open statements [`Checker::check_jump`] need not look at again.
    passed: usize,
}

impl Checker<'_> {
    fn add_stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.program.stmts.push(Stmt { kind, span, written: Span::NONE });
        StmtId(self.program.stmts.len() as u32 - 1)
    }

    /// Adds a statement to the block that is open.
    pub(super) fn emit(&mut self, kind: StmtKind, span: Span) {
        let stmt = self.add_stmt(kind, span);
        self.open_stmts.push(stmt);
    }

    /// Makes a block of what has been emitted since `first`.
    fn block_since(&mut self, first: usize, span: Span) -> StmtId {
        let start = self.program.stmt_lists.len() as u32;
        self.program.stmt_lists.extend(self.open_stmts.drain(first..));
        let end = self.program.stmt_lists.len() as u32;
        self.add_stmt(StmtKind::Block(List { start, end, item: PhantomData }), span)
    }

    /// A statement or block whose names go into the scope that is open.
    pub(super) fn unscoped_body(&mut self, id: ast::StmtId) -> StmtId {
        let first = self.open_stmts.len();
        let scope = self.context.scope;
        self.depth += 2;
        match self.ast[id].kind {
            ast::StmtKind::Block(stmts) => {
                let stmts = &self.ast[stmts];
                let cursor = self.statements_before_cursor(self.ast[id].span, stmts);
                let (before, after) = stmts.split_at(cursor.unwrap_or(0));
                before.iter().for_each(|&stmt| self.statement(stmt));
                if cursor.is_some() {
                    self.index_scope();
                }
                after.iter().for_each(|&stmt| self.statement(stmt));
            }
            _ => self.statement(id),
        }
        self.depth -= 2;
        self.context.scope = scope;
        self.block_since(first, self.ast[id].span)
    }

    fn body(&mut self, id: ast::StmtId) -> StmtId {
        let block = self.scopes.open_block();
        let body = self.unscoped_body(id);
        self.scopes.close_block(block);
        body
    }

    fn statement(&mut self, id: ast::StmtId) {
        let first = self.open_stmts.len();
        self.emit_statement(id);
        for &stmt in self.open_stmts.iter().skip(first) {
            self.program[stmt].written = self.program[stmt].written.or(self.ast[id].span);
        }
    }

    fn emit_statement(&mut self, id: ast::StmtId) {
        let stmt = &self.ast[id];
        if !self.reporter.spend_or_report(budget::STATEMENT + 4 * stmt.attributes.len(), stmt.span) {
            return;
        }
        let hints = if stmt.attributes.is_empty() { Hints::default() } else { self.hints(stmt) };
        let kind = match stmt.kind {
            ast::StmtKind::Empty => return,
            ast::StmtKind::Error => StmtKind::Return(Some(ERROR_EXPR)),
            ast::StmtKind::Decls(decls) => return self.declarations(decls),
            ast::StmtKind::Expr(expr) => StmtKind::Expr(self.discarded_expr(expr)),
            ast::StmtKind::Block(_) => {
                let block = self.body(id);
                return self.open_stmts.push(block);
            }
            ast::StmtKind::If { branches, otherwise } => return self.if_ladder(branches, otherwise, hints, stmt.span),
            ast::StmtKind::For { init, condition, step, body } => {
                let block = self.scopes.open_block();
                if let Some(init) = init {
                    self.warn_of_redefinitions(init, block);
                    self.statement(init);
                }
                self.loop_statement(condition, step, body, hints, stmt.span);
                return if self.is_2021() { self.scopes.close_block(block) } else { self.scopes.leak_block(block) };
            }
            ast::StmtKind::While { condition, body } => {
                let block = self.scopes.open_block();
                self.loop_statement(Some(condition), None, body, hints, stmt.span);
                return self.scopes.close_block(block);
            }
            ast::StmtKind::DoWhile { body, condition } => {
                let body = self.loop_body(body, true);
                let condition = Some(self.condition(condition, "do"));
                StmtKind::Loop { condition, step: None, body, tests_first: false, hint: hints.looping }
            }
            ast::StmtKind::Switch { selector, body } => self.switch(selector, body, hints),
            ast::StmtKind::Case(value) => self.label(Some(value), stmt.span),
            ast::StmtKind::Default => self.label(None, stmt.span),
            ast::StmtKind::Break => {
                if !self.context.in_loop && !self.context.in_switch {
                    self.reporter.error("misplaced-jump", stmt.span, "'break' is not in a loop or a switch".into());
                }
                StmtKind::Break
            }
            ast::StmtKind::Continue => {
                if !self.context.in_loop {
                    self.reporter.error("misplaced-jump", stmt.span, "'continue' is not in a loop".into());
                }
                StmtKind::Continue
            }
            ast::StmtKind::Discard => StmtKind::Discard,
            ast::StmtKind::Return(value) => StmtKind::Return(self.returned(value, stmt.span)),
        };
        self.emit(kind, stmt.span);
    }

    /// Before HLSL 2021, the variable of a `for` is declared in the enclosing block, which starts at `block`.
    fn warn_of_redefinitions(&mut self, init: ast::StmtId, block: usize) {
        let ast::StmtKind::Decls(decls) = self.ast[init].kind else { return };
        for name in self.ast[decls].iter().map(|&decl| self.ast[decl].name) {
            if let Some(earlier) = self.scopes.leaked_binding(name.symbol, block) {
                let message = format!("'{}' hides the variable of an earlier loop", self.text(name.symbol));
                let warning = Diagnostic::warning("for-redefinition", name.span, message);
                self.reporter.report(warning.with_note(earlier, "which is still in scope before HLSL 2021"));
            }
        }
    }

    fn discarded_expr(&mut self, expr: ast::ExprId) -> ExprId {
        let written = expr;
        let expr = self.concrete_expr(written);
        self.end_full_expr(expr);
        self.warnings().discarded(written, expr);
        if let ExprKind::FromHeap { index, .. } = self.program[expr].kind { index } else { expr }
    }

    fn condition(&mut self, condition: ast::ExprId, keyword: &str) -> ExprId {
        let value = self.expr(condition);
        self.end_full_expr(value);
        let is_left_writable = match self.program[value].kind {
            ExprKind::Binary(BinaryOp::Equal, left, _) => left != ERROR_EXPR && self.write_problem(left).is_none(),
            _ => false,
        };
        self.warnings().condition(condition, is_left_writable);
        if self.numeric(value).is_some_and(|numeric| numeric.shape.count() > 1) {
            let ty = self.type_name(self.ty(value));
            let message = format!("the condition of '{keyword}' must be a scalar, not '{ty}'; use any() or all()");
            return self.reporter.fail("non-scalar-condition", self.span(value), message);
        }
        self.convert(value, TypeId::BOOL)
    }

    fn if_ladder(
        &mut self,
        branches: ast::List<ast::Branch>,
        otherwise: Option<ast::StmtId>,
        hints: Hints,
        span: Span,
    ) {
        let block = self.scopes.open_block();
        let depth = self.depth;
        let mut checked = SmallVec::<[_; 4]>::new();
        for branch in &self.ast[branches] {
            self.depth += 1;
            if self.is_too_deep(branch.span) {
                break;
            }
            let first = self.open_stmts.len();
            branch.condition.variable.into_iter().for_each(|variable| self.declaration(variable));
            let condition = self.condition(branch.condition.value, "if");
            let has_else = otherwise.is_some() || checked.len() + 1 < branches.len();
            if !has_else {
                self.warnings().dangling_else(branch.body);
            }
            self.guards.push((condition, true));
            checked.push((first, condition, self.body(branch.body), branch.span.to(span)));
            self.guards.pop();
            self.guards.push((condition, false));
        }
        let mut otherwise = otherwise.map(|otherwise| self.body(otherwise));
        while let Some((first, condition, then, span)) = checked.pop() {
            self.guards.pop();
            let hint = hints.branch.filter(|_| checked.is_empty());
            self.emit(StmtKind::If { condition, then, otherwise, hint }, span);
            if !checked.is_empty() {
                let has_variable = self.open_stmts.len() > first + 1;
                otherwise = if has_variable { Some(self.block_since(first, span)) } else { self.open_stmts.pop() };
            }
        }
        self.depth = depth;
        self.scopes.close_block(block);
    }

    fn loop_statement(
        &mut self,
        condition: Option<ast::Condition>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
        hints: Hints,
        span: Span,
    ) {
        let first = self.open_stmts.len();
        condition.and_then(|condition| condition.variable).into_iter().for_each(|variable| self.declaration(variable));
        let mut condition = condition.map(|condition| self.condition(condition.value, "a loop"));
        // The variable of `while (int a = b)` is set again before each test.
        if let (Some(&stmt), Some(test)) = (self.open_stmts.get(first), condition)
            && let StmtKind::Declare(local, Some(init)) = self.program[stmt].kind
        {
            self.program[stmt].kind = StmtKind::Declare(local, None);
            let ty = self.program[local].ty;
            let place = self.add(ExprKind::Local(local), ty, span);
            let assignment = self.add(ExprKind::Assign(place, init), ty, span);
            condition = Some(self.add(ExprKind::Comma(assignment, test), TypeId::BOOL, span));
        }
        let step = step.map(|step| self.discarded_expr(step));
        let body = self.loop_body(body, !self.is_2021());
        self.emit(StmtKind::Loop { condition, step, body, tests_first: true, hint: hints.looping }, span);
    }

    fn loop_body(&mut self, body: ast::StmtId, has_own_scope: bool) -> StmtId {
        let outer = std::mem::replace(&mut self.context.in_loop, true);
        let body = if has_own_scope { self.body(body) } else { self.unscoped_body(body) };
        self.context.in_loop = outer;
        body
    }

    fn switch(&mut self, selector: ast::Condition, body: ast::StmtId, hints: Hints) -> StmtKind {
        let block = self.scopes.open_block();
        selector.variable.into_iter().for_each(|variable| self.declaration(variable));
        let value = self.concrete_expr(selector.value);
        self.end_full_expr(value);
        if self.ty(value) == TypeId::BOOL {
            self.reporter.warn("switch-bool", self.span(value), "this switch is on a bool".into());
        }
        let value = match (self.types()[self.ty(value)], self.numeric(value)) {
            (Type::Enum(_) | Type::Error, _) => value,
            (_, Some(Numeric { scalar, shape, .. })) if shape.count() == 1 => self.convert(
                value,
                TypeId::scalar(if scalar.bits() < 32 || scalar.is_float() { Scalar::Int } else { scalar }),
            ),
            _ => {
                let message = format!("a switch needs an integer, not '{}'", self.type_name(self.ty(value)));
                self.reporter.fail("invalid-switch", self.span(value), message)
            }
        };
        self.switches.push(Switch { ty: self.ty(value), labels: FxHashMap::default(), passed: self.open_stmts.len() });
        let outer = std::mem::replace(&mut self.context.in_switch, true);
        let body = self.body(body);
        self.context.in_switch = outer;
        // Without a template's arguments, some labels are unknown.
        if let Some(switch) = self.switches.pop().filter(|_| !self.is_dependent_context) {
            self.warnings().switch(value, &|label| switch.labels.contains_key(&label));
        }
        self.scopes.close_block(block);
        StmtKind::Switch { value, body, hint: hints.branch }
    }

    fn label(&mut self, value: Option<ast::ExprId>, span: Span) -> StmtKind {
        let Some(ty) = self.switches.last().filter(|_| self.context.in_switch).map(|switch| switch.ty) else {
            return StmtKind::Expr(self.reporter.fail("misplaced-label", span, "this label is not in a switch".into()));
        };
        self.check_jump(span);
        let scalar = self.types().numeric(ty).map_or(Scalar::Int64, |numeric| numeric.scalar);
        let value = match value.map(|value| self.integer_constant(value, "the value of a case")) {
            Some(None) => return StmtKind::Expr(ERROR_EXPR),
            value => value.flatten().map(|value| Value::Int(value).cast(Scalar::Int64, scalar).as_int()),
        };
        if let Some(previous) = self.switches.last_mut().and_then(|switch| switch.labels.insert(value, span)) {
            let message =
                value.map_or("this switch has two default labels".into(), |value| format!("duplicate case {value}"));
            self.reporter
                .report(Diagnostic::error("duplicate-label", span, message).with_note(previous, "the first is here"));
        }
        StmtKind::Label(value)
    }

    /// A label may not be in the scope of a variable whose initialiser the jump to it would pass over.
    fn check_jump(&mut self, label: Span) {
        let Some(switch) = self.switches.last_mut() else { return };
        let passed = std::mem::replace(&mut switch.passed, self.open_stmts.len());
        let skipped = self.open_stmts.iter().skip(passed).find_map(|&stmt| match self.program[stmt].kind {
            StmtKind::Declare(local, Some(_)) if self.scopes.is_visible(self.program[local].name, local) => {
                Some(self.program[local].span)
            }
            _ => None,
        });
        if let Some(variable) = skipped {
            let error =
                Diagnostic::error("misplaced-label", label, "the jump to this label passes over an initialiser");
            self.reporter.report(error.with_note(variable, "put this variable in a block of its own"));
        }
    }

    fn returned(&mut self, value: Option<ast::ExprId>, span: Span) -> Option<ExprId> {
        let function = self.context.function?;
        let result = self.program[function].result;
        value.into_iter().for_each(|value| self.warnings().comma_as_constructor(value, result));
        let value = value.map(|value| self.expr(value));
        value.into_iter().for_each(|value| self.end_full_expr(value));
        let problem = match (value, result) {
            (None, TypeId::VOID | TypeId::ERROR) => return None,
            (None, _) => "must return a value",
            (Some(value), TypeId::VOID) if !matches!(self.ty(value), TypeId::VOID | TypeId::ERROR) => {
                "cannot return a value"
            }
            (Some(value), _) => return Some(self.convert(value, result)),
        };
        let message = format!(
            "'{}' {problem}, as its result is '{}'",
            self.program.function_name(function),
            self.type_name(result)
        );
        if value.is_none() {
            self.reporter.warn("return-type", span, message);
            return None;
        }
        Some(self.reporter.fail("return-type", span, message))
    }
}
