//! Calls of the program's own functions, methods and operators, and the choice among their overloads.

use std::cmp::{Ordering, Reverse};

use super::*;
use crate::intrinsics::Intrinsic;
use crate::promotion::Cost;

const CANDIDATE_NOTES: usize = 6;

pub type Candidates = SmallVec<[Candidate; 8]>;

/// A call as it is written.
pub struct Call<'c> {
    pub name: ast::Name,
    pub template_args: Option<&'c [TemplateArgument]>,
    pub object: Option<ExprId>,
    pub args: &'c [ExprId],
    pub span: Span,
}

/// An overload that can take the arguments of a call.
#[derive(Clone, Copy)]
struct Viable {
    candidate: Candidate,
    id: FunctionId,
    cost: Cost,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: ast::ExprId, written_args: ast::List<ast::ExprId>, span: Span) -> ExprId {
        let mut object = None;
        let mut is_unqualified = false;
        let (entity, segment) = match self.ast[callee].kind {
            ast::ExprKind::Paren(inner) => return self.call(inner, written_args, span),
            ast::ExprKind::Ident(symbol) => {
                is_unqualified = true;
                let name = ast::Name { symbol, span: self.ast[callee].span };
                self.index_name(None, name);
                (self.lookup(symbol), ast::Segment { name, args: None })
            }
            ast::ExprKind::Path(path) => {
                (Some(self.resolve_path(&self.ast[path], "use of undeclared identifier")), self.ast[path].last)
            }
            ast::ExprKind::Member { base, name, args } => {
                let base = self.expr(base);
                let base = *object.insert(self.buffer_contents(base));
                self.index_member(self.ty(base), name);
                let is_struct = self.types().as_struct(self.ty(base)).is_some();
                (is_struct.then(|| self.struct_member(self.ty(base), name)), ast::Segment { name, args })
            }
            ast::ExprKind::QualifiedMember { base, path } => {
                object = Some(self.expr(base));
                (Some(self.resolve_path(&self.ast[path], "use of undeclared identifier")), self.ast[path].last)
            }
            _ => {
                let callee = self.expr(callee);
                return self.exprs(written_args).map_or(ERROR_EXPR, |args| self.call_value(callee, &args, span));
            }
        };
        if let Some(entity @ (Entity::Type(_) | Entity::QualifiedType(..) | Entity::Template(_))) = entity {
            let ty = self.entity_type(entity, segment).ty;
            return self.construct(ty, written_args, span);
        }
        let template_args = match segment.args.map(|args| self.qualified_arguments(args)) {
            Some(None) => {
                self.index_skipped(&self.ast[written_args]);
                return ERROR_EXPR;
            }
            args => args.flatten(),
        };
        let name = segment.name;
        let Some(mut args) = self.exprs(written_args) else {
            // A template may call, with an argument that depends on a parameter, what is declared only where it is used.
            if entity.is_none() && object.is_none() && !self.is_dependent_context {
                self.undeclared("use of undeclared identifier", name);
            }
            return ERROR_EXPR;
        };
        if matches!(entity, Some(Entity::Functions(_))) {
            args.iter_mut().for_each(|arg| *arg = self.characters(*arg));
        }
        let call = Call { name, template_args: template_args.as_deref(), object, args: &args, span };
        match (entity, object) {
            (None, Some(object)) => self.method_call(object, &call),
            (Some(Entity::Intrinsic(intrinsic)), _) => self
                .intrinsic_call(intrinsic, &call)
                .unwrap_or_else(|| self.call_overload_of_intrinsic(intrinsic, &call)),
            (Some(Entity::Functions(_)) | None, _) => self.function_call(entity, is_unqualified, &call),
            (Some(entity), _) => {
                let callee = match object {
                    Some(object) => self.member_entity(object, entity, name, name.span),
                    None => self.entity_value(entity, name),
                };
                self.call_value(callee, &args, span)
            }
        }
    }

    fn call_value(&mut self, callee: ExprId, args: &[ExprId], span: Span) -> ExprId {
        match self.overloaded_operator("()", callee, args, span, span) {
            Some(call) => call,
            None if self.ty(callee) == TypeId::ERROR => ERROR_EXPR,
            None => self.reporter.fail(
                "not-callable",
                span,
                format!("a '{}' cannot be called", self.type_name(self.ty(callee))),
            ),
        }
    }

    /// A call that no form of an intrinsic fits. Its arguments may bring in a function of the same name.
    fn call_overload_of_intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) -> ExprId {
        let mut candidates = Candidates::new();
        self.add_namespace_candidates(&mut candidates, None, call);
        if candidates.is_empty() {
            return self.no_intrinsic_overload(intrinsic, call);
        }
        self.resolve_call(&candidates, call)
    }

    fn function_call(&mut self, entity: Option<Entity>, is_unqualified: bool, call: &Call) -> ExprId {
        let mut candidates = match entity {
            Some(Entity::Functions(set)) => self.candidates(set),
            _ => Candidates::new(),
        };
        if is_unqualified && !candidates.first().is_some_and(|&first| self.is_member(first)) {
            // As in DXC, an intrinsic that fits is chosen before any function of the same name.
            if self.shadows_intrinsic
                && let Some(intrinsic) = Intrinsic::from_name(self.text(call.name.symbol))
                && let Some(result) = self.intrinsic_call(intrinsic, call)
            {
                return result;
            }
            self.add_namespace_candidates(&mut candidates, entity, call);
            self.drop_later_candidates(&mut candidates, call);
        }
        if candidates.is_empty() {
            self.undeclared("use of undeclared identifier", call.name);
            return ERROR_EXPR;
        }
        self.resolve_call(&candidates, call)
    }

    pub(super) fn candidates(&self, set: u32) -> Candidates {
        let overloads = &self.overload_sets[set as usize];
        if self.budget.spend(overloads.len()) { Candidates::from_slice(overloads) } else { Candidates::new() }
    }

    /// A template sees only the overloads that come before it, unless the type of an argument brings in more.
    fn drop_later_candidates(&self, candidates: &mut Candidates, call: &Call) {
        let Some(caller) =
            self.context.function.map(|caller| &self.functions[caller.index()]).filter(|caller| caller.is_instantiated)
        else {
            return;
        };
        let is_earlier = |candidate: &Candidate| match *candidate {
            Candidate::Function(id) => self.functions[id.index()].first_declaration <= caller.definition,
            Candidate::Template(id) => Some(self.templates[id.index()].first) <= caller.definition,
        };
        if call.args.iter().all(|&arg| self.scope_of_type(self.ty(arg)).is_none()) && candidates.iter().any(is_earlier)
        {
            candidates.retain(|candidate| is_earlier(candidate));
        }
    }

    fn is_member(&self, candidate: Candidate) -> bool {
        let scope = match candidate {
            Candidate::Function(id) => return self.functions[id.index()].is_member,
            Candidate::Template(id) => self.templates[id.index()].scope,
        };
        self.scopes.outwards(scope).any(|scope| matches!(self.scopes[scope].kind, ScopeKind::Record(_)))
    }

    /// Adds the overloads in the namespaces of the arguments' types, and in those that `using` has brought in.
    fn add_namespace_candidates(&self, candidates: &mut Candidates, found: Option<Entity>, call: &Call) {
        if !self.has_namespaces && found.is_some() {
            return;
        }
        let types = call.args.iter().filter_map(|&arg| self.scope_of_type(self.types().innermost(self.ty(arg))));
        let associated = types.map(|scope| self.scopes.namespace_around(scope));
        let mut visible = SmallVec::<[ScopeId; 8]>::new();
        let is_record = |&scope: &ScopeId| matches!(self.scopes[scope].kind, ScopeKind::Record(_));
        for scope in self.scopes.outwards(self.context.scope).filter(|scope| !is_record(scope)) {
            visible.extend(self.scopes.with_imports(scope));
            if self.scopes.own(scope, call.name.symbol).is_some() {
                break;
            }
        }
        for scope in associated.chain(visible) {
            if let Some((entity @ Entity::Functions(set), _)) = self.scopes.own(scope, call.name.symbol)
                && Some(entity) != found
            {
                for candidate in &self.candidates(set) {
                    if self.budget.spend(candidates.len() / budget::COMPARISONS) && !candidates.contains(candidate) {
                        candidates.push(*candidate);
                    }
                }
            }
        }
    }

    pub(super) fn operator_overloads(&mut self, op: &str, ty: TypeId) -> Option<(Symbol, u32)> {
        let scope = self.record(ty)?.scope;
        let symbol = self.program.names.get(&format!("operator{op}"))?;
        if let Entity::Functions(set) = self.scopes.find_member(scope, symbol)? { Some((symbol, set)) } else { None }
    }

    /// A call of the operator, if the object's struct overloads it.
    pub(super) fn overloaded_operator(
        &mut self,
        op: &str,
        object: ExprId,
        args: &[ExprId],
        op_span: Span,
        span: Span,
    ) -> Option<ExprId> {
        let (symbol, set) = self.operator_overloads(op, self.ty(object))?;
        if args.iter().any(|&arg| self.ty(arg) == TypeId::ERROR) {
            return Some(ERROR_EXPR);
        }
        let candidates = self.candidates(set);
        let name = ast::Name { symbol, span: op_span };
        Some(self.resolve_call(&candidates, &Call { name, template_args: None, object: Some(object), args, span }))
    }

    fn instantiate(&mut self, candidate: Candidate, call: &Call) -> Option<FunctionId> {
        match candidate {
            Candidate::Function(id) => call.template_args.is_none().then_some(id),
            Candidate::Template(template) => {
                let deducible = |&arg: &ExprId| match self.numeric(arg) {
                    Some(numeric) if numeric.scalar.is_literal() => {
                        TypeId::numeric(literals::natural_scalar(&self.program, &self.budget, arg), numeric.shape)
                    }
                    _ => self.ty(arg),
                };
                let types: SmallVec<[TypeId; 8]> = call.args.iter().map(deducible).collect();
                self.deduce_call(template, call.template_args.unwrap_or_default(), &types, None, call.name.span)
            }
        }
    }

    fn resolve_call(&mut self, candidates: &[Candidate], call: &Call) -> ExprId {
        let mut best: Option<Viable> = None;
        let mut rival = None;
        for &candidate in candidates {
            if !self.reporter.spend_or_report(1 + call.args.len(), call.span) {
                return ERROR_EXPR;
            }
            let Some(id) = self.instantiate(candidate, call) else { continue };
            let Ok(cost) = self.call_cost(id, call.args) else { continue };
            let viable = Viable { candidate, id, cost };
            match best.map_or(Ordering::Less, |best| self.compare_overloads(viable, best, call)) {
                Ordering::Greater => {}
                Ordering::Equal => rival = Some(id),
                Ordering::Less => {
                    best = Some(viable);
                    rival = None;
                }
            }
        }
        match (best, rival) {
            (Some(Viable { id, .. }), None) => self.build_call(id, call),
            (Some(Viable { id: first, .. }), Some(second)) => {
                let message = format!("the call to '{}' is ambiguous", self.text(call.name.symbol));
                let error = Diagnostic::error("ambiguous-call", call.name.span, message)
                    .with_note(self.program[first].span, "this overload fits")
                    .with_note(self.program[second].span, "this overload fits as well");
                self.reporter.report(error);
                ERROR_EXPR
            }
            (None, _) => self.no_overload(candidates, call),
        }
    }

    /// The better overload is the lesser: by cost, by exact shapes, by `const`, and then as templates.
    fn compare_overloads(&self, first: Viable, second: Viable, call: &Call) -> Ordering {
        let rank = |Viable { id, .. }| {
            let params = self.program[id].params.iter().map(|&param| self.types().numeric(self.program[param].ty));
            let shapes = params.zip(call.args).map(|(param, &arg)| (param, self.numeric(arg)));
            let reshaped = shapes.filter(|(a, b)| a.map(|a| a.shape) != b.map(|b| b.shape)).count();
            let is_const = match call.object {
                Some(object) => self.write_problem(object).is_some(),
                None => self.context.function.is_some_and(|caller| self.functions[caller.index()].is_const),
            };
            (reshaped, self.functions[id.index()].is_const != is_const)
        };
        let order = first.cost.cmp(&second.cost).then_with(|| rank(first).cmp(&rank(second)));
        order.then_with(|| self.compare_templates(first.candidate, second.candidate, call.args.len()))
    }

    /// A plain function comes before a template, and a more specialised template before another.
    fn compare_templates(&self, first: Candidate, second: Candidate, arguments: usize) -> Ordering {
        let decl = |candidate| match candidate {
            Candidate::Function(_) => None,
            Candidate::Template(template) => Some(self.templates[template.index()].first),
        };
        let (Some(first), Some(second)) = (decl(first), decl(second)) else {
            return decl(first).is_some().cmp(&decl(second).is_some());
        };
        let rank = |own, other| {
            let is_more_specialized =
                partial_ordering::is_more_specialized(self.ast, &self.budget, own, other, arguments);
            Reverse((is_more_specialized, self.template_syntax().specificity_of_function(own)))
        };
        rank(first, second).cmp(&rank(second, first))
    }

    /// The cost of calling a function, or the first argument that does not fit; past the last for a wrong count.
    fn call_cost(&self, id: FunctionId, args: &[ExprId]) -> Result<Cost, usize> {
        let params = &self.program[id].params;
        let defaults = &self.functions[id.index()].defaults;
        if args.len() > params.len()
            || !self.budget.spend((params.len() - args.len()) / budget::COMPARISONS)
            || (args.len()..params.len()).any(|at| defaults.get(at).is_none_or(Option::is_none))
        {
            return Err(args.len());
        }
        let mut total: Cost = 0;
        for (at, (&param, &arg)) in params.iter().zip(args).enumerate() {
            let Local { ty, modifiers, .. } = self.program[param];
            let from = self.ty(arg);
            if from == ty {
                continue;
            }
            let is_numeric = self.types().numeric(ty).is_some();
            if modifiers.contains(Modifiers::IN) || !is_numeric {
                total = total.saturating_add(self.rules().conversion_cost(from, ty).ok_or(at)?);
            }
            if modifiers.contains(Modifiers::OUT) && is_numeric {
                total = total.saturating_add(self.rules().conversion_cost(ty, from).ok_or(at)?);
            }
        }
        Ok(total)
    }

    pub(super) fn argument_list(&self, args: &[ExprId]) -> String {
        args.iter().map(|&arg| self.type_name(self.ty(arg))).collect::<Vec<_>>().join(", ")
    }

    #[cold]
    fn no_overload(&mut self, candidates: &[Candidate], call: &Call) -> ExprId {
        let message = format!(
            "no matching function for call to '{}({})'",
            self.text(call.name.symbol),
            self.argument_list(call.args)
        );
        let mut error = Diagnostic::error("no-overload", call.name.span, message);
        for &candidate in candidates.iter().take(CANDIDATE_NOTES) {
            let span = match candidate {
                Candidate::Function(id) => self.program[id].span,
                Candidate::Template(id) => self.ast[self.templates[id.index()].decl].name.span,
            };
            let reason = match self.instantiate(candidate, call).map(|id| (id, self.call_cost(id, call.args))) {
                Some((id, Err(at))) if at < call.args.len() => {
                    let from = self.ty(call.args[at]);
                    let to = self.program[self.program[id].params[at]].ty;
                    format!("its parameter {} is '{}', not '{}'", at + 1, self.type_name(to), self.type_name(from))
                }
                Some((id, _)) => format!("it has {} parameters", self.program[id].params.len()),
                None => "its template arguments cannot be found from this call".into(),
            };
            error = error.with_note(span, format!("this candidate does not fit: {reason}"));
        }
        self.reporter.report(error);
        ERROR_EXPR
    }

    fn build_call(&mut self, id: FunctionId, call: &Call) -> ExprId {
        self.index_call(call.name, id);
        let this = match (self.program[id].this, call.object) {
            (None, _) => None,
            (Some(owner), Some(object)) => Some(self.object_of(object, owner, call.name)),
            (Some(owner), None) if self.this_type().is_some() => {
                let this = self.this(call.name.span);
                Some(self.object_of(this, owner, call.name))
            }
            (Some(_), None) => {
                let message = format!("'{}' is not static, so it needs an object", self.program.function_name(id));
                return self.reporter.fail("missing-object", call.name.span, message);
            }
        };
        let mut args = Exprs::new();
        self.budget.spend(self.program[id].params.len());
        for at in 0..self.program[id].params.len() {
            let Local { ty, modifiers, .. } = self.program[self.program[id].params[at]];
            args.push(match call.args.get(at) {
                Some(&arg) if modifiers.contains(Modifiers::OUT) => {
                    self.warnings().out_argument(arg, ty);
                    self.out_argument(arg, ty, modifiers.contains(Modifiers::IN))
                }
                Some(&arg) => self.convert(arg, ty),
                None => self.default_argument(id, at, call.span),
            });
        }
        let result = self.program[id].result;
        if result != TypeId::VOID && !self.require_complete(result, "the result", call.span) {
            return ERROR_EXPR;
        }
        if !self.context.is_unevaluated {
            self.note_call(id, call.name.span);
        }
        let args = self.list(&args);
        let result = self.add(ExprKind::Call { function: id, this, args }, result, call.span);
        match call.object {
            // The object of a static method is still evaluated.
            Some(object)
                if this.is_none() && matches!(self.program[self.program.root(object)].kind, ExprKind::Call { .. }) =>
            {
                self.add(ExprKind::Comma(object, result), self.ty(result), call.span)
            }
            _ => result,
        }
    }

    fn note_call(&mut self, id: FunctionId, span: Span) {
        let info = &mut self.functions[id.index()];
        if !std::mem::replace(&mut info.is_called, true) && info.is_instantiated {
            self.pending_instantiations.push(id);
        }
        match self.context.function {
            Some(caller) => self.functions[caller.index()].calls.push((id, span)),
            None => self.initializer_calls.push((id, span)),
        }
    }
}
