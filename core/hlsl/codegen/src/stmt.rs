//! Statements and control flow.

use diagnostics::Span;
use hlsl_sema::hir::{BranchHint, ExprId, LocalId, LoopHint, Modifiers, Stmt, StmtId, StmtKind};
use ir::{Block, Inst};

use crate::Stepping;
use crate::generator::Generator;
use crate::place::{Location, Place, Sharing};

/// The most scalars that are copied only so that a debugger can show them.
const COPIED_FOR_DEBUGGER: u32 = 4096;

/// Where `break` and `continue` go, and the `switch` that a `case` belongs to.
#[derive(Clone, Copy, Default)]
pub struct Targets {
    on_break: Option<Block>,
    on_continue: Option<Block>,
    /// The innermost loop, by its place in `LoopExits`, and whether `break` leaves that and not a switch.
    innermost_loop: Option<usize>,
    breaks_loop: bool,
    switch: Option<Inst>,
    /// Whether a jump to a later `case` can pass over a declaration here.
    may_be_skipped: bool,
}

impl Generator<'_> {
    pub fn statement(&mut self, id: StmtId) {
        let Stmt { kind, span, .. } = self.program[id];
        if !(self.ir.cursor.is_reachable || self.has_label(id)) || !self.descend(span) {
            return;
        }
        let outer = self.enter(span);
        if !self.ir.cursor.is_reachable && !matches!(kind, StmtKind::Block(_) | StmtKind::Label(_)) {
            self.ir.begin_unreachable();
        }
        match kind {
            StmtKind::Block(statements) => {
                let scope = self.scope();
                self.enter_block_scope(id);
                self.statements(&self.program[statements]);
                self.set_scope(scope);
            }
            StmtKind::Expr(expr) => _ = self.place(expr),
            StmtKind::Declare(local, init) => self.declare(local, init),
            StmtKind::InitializeStatic(global) => self.initialize_once(global),
            StmtKind::If { .. } => self.if_chain(id),
            StmtKind::Loop { condition, step, body, tests_first, hint } => {
                self.loop_statement(condition, step, body, tests_first, hint);
            }
            StmtKind::Switch { value, body, hint } => self.switch(value, body, hint),
            StmtKind::Label(value) => self.label(value),
            StmtKind::Break => {
                let left = self.frame.targets.innermost_loop.filter(|_| self.frame.targets.breaks_loop);
                self.loop_exits.add_break(self.ir.cursor.block, left);
                self.ir.jump(self.frame.targets.on_break.expect("the checker found a loop or a switch"));
            }
            StmtKind::Continue => self.ir.jump(self.frame.targets.on_continue.expect("the checker found a loop")),
            StmtKind::Discard => {
                let always = self.ir.module.const_bool(true);
                self.ir.discard(always);
            }
            StmtKind::Return(value) => {
                let value = value.map(|value| self.operand(value));
                self.return_from_call(value);
                self.loop_exits.add_return(self.ir.cursor.block, self.frame.targets.innermost_loop);
            }
        }
        self.leave(outer);
    }

    fn statements(&mut self, statements: &[StmtId]) {
        self.budget.steps += statements.len() / 4;
        let outer = self.frame.targets.may_be_skipped;
        let last_label = statements.iter().rposition(|&statement| self.has_label(statement));
        let scope = self.scope();
        // The statement whose header has declared the variables that came last.
        let mut header = None;
        for (position, &statement) in statements.iter().enumerate() {
            if self.ir.module.tracks_variables() {
                header = self.prepare_step(
                    &statements[position..],
                    position.checked_sub(1).map(|at| statements[at]),
                    header,
                );
            }
            // A declaration may come wrapped in a block of its own, which is then no scope.
            self.frame.targets.may_be_skipped = outer || last_label.is_some_and(|label| position < label);
            self.statement(statement);
            if header.take_if(|header| *header == statement).is_some() {
                self.set_scope(scope);
            }
        }
        self.frame.targets.may_be_skipped = outer;
    }

    /// Opens the scope of a header that the first of `rest` is in, and marks it as a step if it starts a statement of
    /// the source. Gives the new `header`.
    fn prepare_step(
        &mut self,
        rest: &[StmtId],
        previous: Option<StmtId>,
        mut header: Option<StmtId>,
    ) -> Option<StmtId> {
        let program = self.program;
        let Stmt { kind, written, .. } = program[rest[0]];
        let is_declaration = |id: &StmtId| matches!(program[*id].kind, StmtKind::Declare(..));
        let is_in = |outer: StmtId, inner: Span| {
            (program[outer].written.start..program[outer].written.end).contains(&inner.start)
        };
        let continues = previous.is_some_and(|previous| program[previous].written == written);
        if header.is_none() && !continues && is_declaration(&rest[0]) {
            let owner = rest.iter().copied().find(|id| !is_declaration(id) || program[*id].written != written);
            header = owner.filter(|&owner| is_in(owner, written) && !self.options.leaks_loop_variables);
            header.into_iter().for_each(|header| _ = self.enter_header_scope(header));
        }
        let follows_first_clause = previous.is_some_and(|previous| is_in(rest[0], program[previous].written));
        match kind {
            // Their steps are in their conditions, or in the statements that they hold.
            StmtKind::Block(_) | StmtKind::Label(_) | StmtKind::If { .. } | StmtKind::Loop { step: None, .. } => {}
            StmtKind::Loop { .. } if follows_first_clause => {}
            _ if continues => {}
            _ => self.describe_statement(written),
        }
        header
    }

    /// Whether the innermost `switch` can jump into a statement.
    fn has_label(&self, mut id: StmtId) -> bool {
        while self.frame.targets.switch.is_some() {
            id = match self.program[id].kind {
                StmtKind::Label(_) => return true,
                StmtKind::Block(statements) => {
                    return self.program[statements].iter().any(|&inner| self.has_label(inner));
                }
                StmtKind::If { then, .. } if self.has_label(then) => return true,
                StmtKind::If { otherwise: Some(inner), .. } | StmtKind::Loop { body: inner, .. } => inner,
                _ => break,
            }
        }
        false
    }

    /// A variable whose declaration was jumped over has no value.
    pub fn local(&mut self, local: LocalId) -> Place {
        if !self.frame.locals.contains_key(&local) {
            self.declare(local, None);
        }
        self.frame.locals[&local]
    }

    fn declare(&mut self, local: LocalId, init: Option<ExprId>) {
        let Some(init) = init else {
            let place = self.new_variable(local);
            return self.allocate_ray_queries(place);
        };
        let value = self.operand(init);
        if self.frame.targets.may_be_skipped {
            let place = self.new_variable(local);
            self.copy(place, value);
        } else {
            self.initialize(local, value);
        }
    }

    /// Gives a variable or an `in` parameter its first value. It gets memory of its own only if it needs that.
    pub fn initialize(&mut self, local: LocalId, value: Place) {
        let declared = &self.program[local];
        let is_precise = declared.modifiers.contains(Modifiers::PRECISE);
        let is_assigned = self.assigned[local.index()];
        let leaves = self.layouts.leaves(value.ty);
        let needs_memory = self.options.stepping == Stepping::AsWritten
            && leaves.objects == 0
            && leaves.scalars <= COPIED_FOR_DEBUGGER;
        let place = match value.at {
            Location::Value(plain) if !is_assigned && is_precise => Place::value(value.ty, self.ir.make_precise(plain)),
            Location::Memory(pointer, Sharing::Temporary) if !is_precise => {
                if self.ir.module.name(pointer).starts_with("tmp") {
                    self.ir.module.set_name(pointer, self.program.name(declared.name));
                }
                value.shared_as(if is_assigned { Sharing::Local } else { Sharing::Constant })
            }
            _ if !is_assigned && !is_precise && !needs_memory && value.is_immutable() => value,
            _ => {
                let place = self.new_variable(local);
                self.copy(place, value);
                self.frame.locals.insert(local, if is_assigned { place } else { place.shared_as(Sharing::Constant) });
                return;
            }
        };
        self.bind_local(local, place);
    }

    fn new_variable(&mut self, local: LocalId) -> Place {
        let declared = &self.program[local];
        let place = self.allocate(declared.ty, self.program.name(declared.name));
        let place = Place { is_precise: declared.modifiers.contains(Modifiers::PRECISE), ..place };
        self.bind_local(local, place);
        place
    }

    /// An `if` and those in its `else`, which share their end and need no recursion.
    fn if_chain(&mut self, first: StmtId) {
        let mut next = Some(first);
        let mut end = None;
        while let Some(id) = next.take() {
            let StmtKind::If { condition, then, otherwise, hint } = self.program[id].kind else {
                self.statement(id);
                break;
            };
            self.ir.span = self.program[id].span;
            self.describe_statement(self.ir.span);
            let condition = self.value(condition);
            if let Some(holds) = self.ir.module.int_value(condition).filter(|_| !self.has_label(id)) {
                next = if holds != 0 { Some(then) } else { otherwise };
                continue;
            }
            let then_block = self.ir.block("if.then");
            let else_block = otherwise.map(|_| self.ir.block("if.else"));
            let end = *end.get_or_insert_with(|| self.ir.block("if.end"));
            let branch = self.ir.branch(condition, then_block, else_block.unwrap_or(end));
            self.attach_branch_hint(branch, hint);
            self.ir.begin(then_block);
            self.statement(then);
            self.ir.jump(end);
            else_block.into_iter().for_each(|block| self.ir.begin(block));
            next = otherwise;
        }
        end.into_iter().for_each(|end| self.ir.begin_if_reached(end));
    }

    fn attach_branch_hint(&mut self, branch: Inst, hint: Option<BranchHint>) {
        const KIND: &str = "hlsl.controlflow.hint";
        if let Some(hint) = hint {
            let operands = [self.ir.module.md_string(KIND), self.ir.module.md_i32(hint as u32)];
            let node = self.ir.module.md_node(&operands.map(Some));
            self.ir.module.set_attachment(branch, KIND, Some(node));
        }
    }

    fn loop_statement(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
        hint: Option<LoopHint>,
    ) {
        let [body_name, names @ ..] = match (tests_first, step) {
            (false, _) => ["", "do.body", "do.cond", "do.end"],
            (true, None) => ["while.body", "while.cond", "while.next", "while.end"],
            (true, Some(_)) => ["for.body", "for.cond", "for.inc", "for.end"],
        };
        let [header, latch, end] = names.map(|name| self.ir.block(name));
        self.ir.begin(header);
        if tests_first && step.is_none() {
            self.describe_statement(condition.map_or(self.ir.span, |condition| self.program[condition].span));
        }
        if let Some(condition) = condition.filter(|_| tests_first) {
            let condition = self.value(condition);
            let inside = self.ir.block(body_name);
            self.ir.branch_or_jump(condition, inside, end);
            self.ir.begin_if_reached(inside);
        }
        let outer = self.frame.targets;
        self.frame.targets = Targets {
            on_break: Some(end),
            on_continue: Some(latch),
            innermost_loop: Some(self.loop_exits.add_loop(header, latch, outer.innermost_loop)),
            breaks_loop: true,
            ..outer
        };
        self.statement(body);
        self.frame.targets = outer;
        self.ir.begin_if_reached(latch);
        if self.ir.cursor.is_reachable {
            if let Some(clause) = step.or(condition.filter(|_| !tests_first)) {
                self.describe_statement(self.program[clause].span);
            }
            step.into_iter().for_each(|step| _ = self.place(step));
            let again = match condition.filter(|_| !tests_first) {
                Some(condition) => self.value(condition),
                None => self.ir.module.const_bool(true),
            };
            // A loop that cannot be unrolled is reported where DXC reports it.
            self.ir.span = self.program[self.first_statement(body)].span;
            let back_edge = self.ir.branch_or_jump(again, header, end);
            self.attach_loop_hint(back_edge, hint.filter(|_| !self.ir.module.is_zero(again)));
        }
        self.ir.begin_if_reached(end);
    }

    fn first_statement(&self, body: StmtId) -> StmtId {
        match self.program[body].kind {
            StmtKind::Block(statements) => self.program[statements].first().copied().unwrap_or(body),
            _ => body,
        }
    }

    fn attach_loop_hint(&mut self, back_edge: Inst, hint: Option<LoopHint>) {
        let (name, count) = match hint {
            None => return,
            Some(LoopHint::Loop) => ("llvm.loop.unroll.disable", None),
            Some(LoopHint::TryUnroll) => ("llvm.loop.unroll.enable", None),
            Some(LoopHint::Unroll(None)) => ("llvm.loop.unroll.full", None),
            Some(LoopHint::Unroll(count)) => ("llvm.loop.unroll.count", count),
        };
        let operands = [Some(self.ir.module.md_string(name)), count.map(|count| self.ir.module.md_i32(count))];
        let property = self.ir.module.md_node(&operands[..1 + usize::from(count.is_some())]);
        let node = self.ir.module.md_self_node(&[property]);
        self.ir.module.set_attachment(back_edge, "llvm.loop", Some(node));
    }

    fn switch(&mut self, value: ExprId, body: StmtId, hint: Option<BranchHint>) {
        let value = self.value(value);
        let end = self.ir.block("sw.epilog");
        let switch = self.ir.b().switch(value, end);
        self.attach_branch_hint(switch, hint);
        self.ir.cursor.is_reachable = false;
        let outer = self.frame.targets;
        self.frame.targets =
            Targets { on_break: Some(end), switch: Some(switch), breaks_loop: false, may_be_skipped: false, ..outer };
        self.statement(body);
        self.frame.targets = outer;
        self.ir.begin_if_reached(end);
    }

    fn label(&mut self, value: Option<i64>) {
        let switch = self.frame.targets.switch.expect("the checker found a switch");
        let follows_label = self.ir.cursor.is_reachable && self.ir.module.first_inst(self.ir.cursor.block).is_none();
        if !follows_label {
            let block = self.ir.block(if value.is_some() { "sw.bb" } else { "sw.default" });
            self.ir.begin(block);
        }
        match value {
            Some(value) => {
                let constant =
                    self.ir.module.const_int(self.ir.module.type_of(self.ir.module.operand(switch, 0)), value);
                self.ir.module.add_case(switch, constant, self.ir.cursor.block);
            }
            None => self.ir.module.set_operand(switch, 1, self.ir.cursor.block),
        }
    }
}
