//! Functions and methods: their signatures, their redeclarations and their bodies.

use super::modifiers::Declared;
use super::*;
use crate::attributes::AttributeKind;

#[derive(Clone, Copy, PartialEq)]
pub enum Candidate {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy)]
pub enum DefaultArgument {
    Checked(ExprId),
    /// That of a template, which is instantiated by the first call that needs it. The scope binds the parameters.
    Uninstantiated(ast::ExprId, ScopeId),
}

#[derive(Clone, Default)]
pub struct FunctionInfo {
    /// By parameter; empty if none has a default.
    pub defaults: Vec<Option<DefaultArgument>>,
    /// A body that is yet to be checked, and the scope that it is in.
    pub pending: Option<(ast::DeclId, ScopeId)>,
    pub is_member: bool,
    /// Declarations are numbered in the order of the source.
    pub first_declaration: Option<ast::DeclId>,
    pub definition: Option<ast::DeclId>,
    /// Whether it comes from a template, so that its body is checked only if it is called.
    pub is_instantiated: bool,
    pub is_called: bool,
    pub is_const: bool,
    pub instantiation: Option<InstantiationId>,
    pub template: Option<(TemplateId, TemplateArguments)>,
    pub calls: Vec<(FunctionId, Span)>,
    /// Those that only a node can have. They are read at the definition, together with the parameters.
    pub node_attributes: Vec<(AttributeKind, ast::Attribute)>,
}

impl Checker<'_> {
    pub(super) fn function_declaration(&mut self, decl_id: ast::DeclId) {
        let decl = &self.ast[decl_id];
        match decl.owner {
            None if self.context.function.is_some() => {
                // A declaration in a block is of a function of the namespace around it.
                let namespace = self.scopes.namespace_around(self.context.scope);
                let outer = self.enter(namespace);
                self.reporter.instantiation = None;
                self.declare_function(decl_id, None, namespace);
                self.leave(outer);
            }
            None => self.declare_function(decl_id, None, self.context.scope),
            Some(owner) => {
                if let Some(scope) = self.resolve_scope(owner) {
                    self.declare_function(decl_id, Some(scope), scope);
                }
            }
        }
    }

    /// `owner` is where an out-of-line definition was declared. The names in it are looked up from `scope`.
    pub(super) fn declare_function(&mut self, decl_id: ast::DeclId, owner: Option<ScopeId>, scope: ScopeId) {
        let decl = &self.ast[decl_id];
        let outer = self.enter(scope);
        let signature = self.signature(decl);
        self.leave(outer);
        let Some((function, info)) = signature else {
            if owner.is_none() {
                self.replace(decl.name, Entity::Error);
            }
            return;
        };
        let earlier = match owner {
            Some(owner) => self.scopes.own(owner, decl.name.symbol),
            None => self.previous(decl.name.symbol),
        };
        let earlier = earlier.filter(|_| !self.is_dependent_context);
        let id = match earlier.and_then(|earlier| self.same_function(earlier.0, &function, &info)) {
            // An editor wants the names in a second definition too.
            Some(id) if self.is_for_editor() && self.is_redefinition(id, decl, &function) => {
                self.redefinition(decl.name, self.program[id].span);
                self.add_function(function, info)
            }
            Some(id) => {
                if !self.redeclare(id, decl, function, info) {
                    return;
                }
                id
            }
            None if owner.is_some() => {
                let message = format!("this definition of '{}' matches no declaration", self.text(decl.name.symbol));
                self.reporter.error("no-member", decl.name.span, message);
                if !self.is_for_editor() {
                    return;
                }
                self.add_function(function, info)
            }
            None => {
                let id = self.add_function(function, info);
                if self.is_dependent_context {
                    self.replace(decl.name, Entity::Error);
                } else {
                    self.add_overload(decl.name, Candidate::Function(id));
                }
                self.check_defaults(id);
                id
            }
        };
        self.attach_body(id, decl_id, scope);
        if self.current_record().is_none() && !self.functions[id.index()].is_instantiated {
            self.check_body(id);
        }
    }

    fn check_defaults(&mut self, id: FunctionId) {
        let defaults = &self.functions[id.index()].defaults;
        if let Some(at) = defaults.windows(2).position(|pair| pair[0].is_some() && pair[1].is_none()) {
            let span = self.program[self.program[id].params[at + 1]].span;
            self.reporter.error(
                "missing-default",
                span,
                "this parameter needs a default, as the one before it has one".into(),
            );
        }
    }

    pub(super) fn add_function(&mut self, function: Function, info: FunctionInfo) -> FunctionId {
        self.program.functions.push(function);
        self.functions.push(info);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// Takes a declaration's attributes, and keeps its body for [`Checker::check_body`].
    pub(super) fn attach_body(&mut self, id: FunctionId, decl_id: ast::DeclId, scope: ScopeId) {
        let decl = &self.ast[decl_id];
        if !decl.attributes.is_empty() || self.program[id].attributes.is_some() {
            let outer = self.enter(scope);
            self.function_attributes(id, decl.attributes);
            if has_body(decl) && !self.is_dependent_context {
                self.define_node(id, decl);
            }
            self.leave(outer);
        }
        let info = &mut self.functions[id.index()];
        info.first_declaration.get_or_insert(decl_id);
        if has_body(decl) {
            info.pending = Some((decl_id, scope));
            info.definition = Some(decl_id);
        }
    }

    pub(super) fn add_overload(&mut self, name: ast::Name, candidate: Candidate) {
        match self.previous(name.symbol) {
            _ if self.budget.is_exhausted() => {}
            Some((Entity::Functions(set), _)) if self.candidates(set).contains(&candidate) => {}
            Some((Entity::Functions(set), _)) => self.overload_sets[set as usize].push(candidate),
            // One overload had an error, so calls to the others cannot be judged.
            Some((Entity::Error, _)) => {}
            _ => {
                self.shadows_intrinsic |= crate::intrinsics::Intrinsic::from_name(self.text(name.symbol)).is_some();
                self.overload_sets.push(smallvec::smallvec![candidate]);
                self.declare(name, Entity::Functions(self.overload_sets.len() as u32 - 1));
            }
        }
    }

    /// A function as declared, or `None` if one of its types has an error.
    pub(super) fn signature(&mut self, decl: &ast::Decl) -> Option<(Function, FunctionInfo)> {
        let ast::DeclKind::Function { result, params, body, is_const } = decl.kind else { return None };
        let record = self.current_record();
        let is_static = decl.modifiers.contains(Written::STATIC);
        let result_span = self.ast[result].span;
        self.budget
            .spend(self.ast[params].iter().map(|&param| budget::of_declaration(&self.ast[param]) / 4).sum())
            .then_some(())?;
        if matches!(self.ast[result].kind, ast::TypeKind::Defined(_)) {
            self.reporter.error(
                "invalid-result",
                result_span,
                "a type cannot be defined in the result of a function".into(),
            );
        }
        let result = self.resolve_type(result);
        let mut is_valid = match self.types()[result] {
            Type::Void => true,
            Type::Struct(_) if body.is_none() || record.is_some() => true,
            _ => self.require_value_type(result, "a function's result", result_span),
        };
        let instantiation = self.reporter.instantiation;
        let mut info = FunctionInfo {
            is_member: record.is_some(),
            is_const,
            instantiation,
            is_instantiated: instantiation.is_some(),
            ..FunctionInfo::default()
        };
        let mut locals = Vec::with_capacity(params.len());
        for (at, &param) in self.ast[params].iter().enumerate() {
            let (local, default) = self.parameter(&self.ast[param], body.is_some() && record.is_none());
            is_valid &= local.ty != TypeId::ERROR;
            if default.is_some() {
                info.defaults.resize(params.len(), None);
                info.defaults[at] = default;
            }
            locals.push(self.add_local(local));
        }
        self.check_operator(decl, record.is_some());
        let function = Function {
            name: decl.name.symbol,
            qualifier: self.scopes[self.context.scope].qualifier,
            span: decl.name.span,
            params: locals,
            result,
            result_semantic: modifiers::semantic(&mut self.reporter, self.ast, decl, Declared::Function),
            result_modifiers: modifiers::check(&mut self.reporter, decl, Declared::Function),
            this: record.filter(|_| !is_static),
            body: None,
            is_export: decl.modifiers.contains(Written::EXPORT),
            is_static: is_static && record.is_none(),
            is_inline: decl.modifiers.contains(Written::INLINE)
                || instantiation.is_some()
                || (record.is_some() && body.is_some() && decl.owner.is_none()),
            is_noinline: false,
            attributes: None,
        };
        (is_valid || self.is_dependent_context || self.is_for_editor() && instantiation.is_none())
            .then_some((function, info))
    }

    fn parameter(&mut self, decl: &ast::Decl, must_be_complete: bool) -> (Local, Option<DefaultArgument>) {
        let span = decl.name.span.or(decl.span);
        let mut modifiers = modifiers::check(&mut self.reporter, decl, Declared::Parameter);
        let mut local = Local { name: decl.name.symbol, span, ty: TypeId::ERROR, modifiers, semantic: None };
        let ast::DeclKind::Variable { ty: written, init, .. } = decl.kind else { return (local, None) };
        let declared = self.qualified_type(written);
        let ty = declared.ty;
        let is_const = declared.is_const();
        if !modifiers.contains(Modifiers::OUT) {
            modifiers |= Modifiers::IN;
            modifiers.set(Modifiers::CONST, is_const);
        }
        let is_valid = match self.types()[ty] {
            Type::Struct(_) if !must_be_complete => true,
            Type::Array(_, None) => true,
            _ => self.require_value_type(ty, "a parameter", span),
        };
        if self.types().object(ty).is_some_and(|object| object.kind.is_stream())
            && !modifiers.contains(Modifiers::IN | Modifiers::OUT)
        {
            self.reporter.error("invalid-modifier", span, "a stream must be an inout parameter".into());
        }
        local.ty = if is_valid { ty } else { TypeId::ERROR };
        local.modifiers = modifiers;
        local.semantic = modifiers::semantic(&mut self.reporter, self.ast, decl, Declared::Parameter);
        self.index_skipped(init.filter(|_| !is_valid).as_slice());
        let default = init.filter(|_| is_valid).map(|init| match self.reporter.instantiation {
            Some(_) => DefaultArgument::Uninstantiated(init, self.context.scope),
            None => DefaultArgument::Checked(self.initializer(init, ty, span)),
        });
        (local, default)
    }

    pub(super) fn default_argument(&mut self, function: FunctionId, at: usize, call: Span) -> ExprId {
        let (init, scope) = match self.functions[function.index()].defaults[at] {
            Some(DefaultArgument::Checked(value)) => return value,
            Some(DefaultArgument::Uninstantiated(init, scope)) => (init, scope),
            None => return ERROR_EXPR,
        };
        let Some(outer) = self.enter_instance(scope, self.program.function_name(function), call) else {
            return ERROR_EXPR;
        };
        let Local { ty, span, .. } = self.program[self.program[function].params[at]];
        let value = self.initializer(init, ty, span);
        self.leave(outer);
        if !self.is_dependent_context {
            self.functions[function.index()].defaults[at] = Some(DefaultArgument::Checked(value));
        }
        value
    }

    pub(super) fn check_operator(&mut self, decl: &ast::Decl, is_member: bool) {
        let name = self.text(decl.name.symbol);
        let Some(op) =
            name.strip_prefix("operator").filter(|op| op.starts_with(|c: char| c != '_' && c.is_ascii_punctuation()))
        else {
            return;
        };
        let is_assignment = op.ends_with('=') && !matches!(op, "==" | "!=" | "<=" | ">=");
        let problem = if is_assignment || matches!(op, "++" | "--" | "<<" | ">>" | "->" | "->*") {
            "cannot be overloaded"
        } else if !is_member {
            "can only be overloaded as a member of a struct"
        } else if decl.modifiers.contains(Written::STATIC) {
            "cannot be static"
        } else {
            return;
        };
        self.reporter.error("invalid-operator", decl.name.span, format!("'{name}' {problem}"));
    }

    pub(super) fn same_parameters(&self, a: &Function, b: &Function) -> bool {
        let key = |&param: &LocalId| {
            let param = &self.program[param];
            (self.types().canonical(param.ty), param.modifiers.contains(Modifiers::OUT))
        };
        a.params.len() == b.params.len()
            && a.params.iter().zip(&b.params).all(|(a, b)| self.budget.spend(1) && key(a) == key(b))
    }

    fn same_function(&self, earlier: Entity, function: &Function, info: &FunctionInfo) -> Option<FunctionId> {
        let Entity::Functions(set) = earlier else { return None };
        self.candidates(set).iter().find_map(|&candidate| match candidate {
            Candidate::Function(id) if self.functions[id.index()].is_const != info.is_const => None,
            Candidate::Function(id) if self.program[id].qualifier != function.qualifier => None,
            Candidate::Function(id) => self.same_parameters(&self.program[id], function).then_some(id),
            Candidate::Template(_) => None,
        })
    }

    fn is_redefinition(&self, id: FunctionId, decl: &ast::Decl, later: &Function) -> bool {
        let earlier = &self.functions[id.index()];
        let is_defined = earlier.definition.is_some() && !earlier.is_instantiated;
        has_body(decl) && (is_defined || !self.types().same(self.program[id].result, later.result))
    }

    /// Merges a later declaration into a function, unless the two clash.
    pub(super) fn redeclare(&mut self, id: FunctionId, decl: &ast::Decl, later: Function, info: FunctionInfo) -> bool {
        let previous = self.program[id].span;
        self.index_redeclaration(decl.name, previous);
        let earlier = &mut self.functions[id.index()];
        if earlier.is_instantiated && decl.template.or(decl.owner_template).is_some_and(ast::List::is_empty) {
            // A specialisation replaces the body that the instance would have had.
            earlier.is_instantiated = false;
            earlier.definition = None;
            earlier.pending = None;
            earlier.instantiation = None;
        }
        let is_defined = self.functions[id.index()].definition.is_some();
        if !self.types().same(self.program[id].result, later.result) {
            let message = "functions that differ only in their result cannot be overloaded";
            let error = Diagnostic::error("redefinition", decl.name.span, message);
            self.reporter.report(error.with_note(previous, "the previous declaration is here"));
            return false;
        }
        if is_defined && has_body(decl) || self.current_record().is_some() {
            self.redefinition(decl.name, previous);
            return false;
        }
        let defaults = &mut self.functions[id.index()].defaults;
        defaults.resize(defaults.len().max(info.defaults.len()), None);
        defaults.iter_mut().zip(info.defaults).for_each(|(old, new)| *old = old.or(new));
        let function = &mut self.program[id];
        function.is_export |= later.is_export;
        function.is_inline |= later.is_inline;
        if !is_defined {
            function.params = later.params;
            function.span = later.span;
            function.result = later.result;
            function.result_semantic = later.result_semantic.or(function.result_semantic);
            function.result_modifiers |= later.result_modifiers;
        }
        true
    }

    fn check_flow(&mut self, function: FunctionId, body: StmtId) {
        let span = self.program[body].span;
        let end = Span::new(span.end.saturating_sub(1).max(span.start), span.end);
        self.warnings().out_parameters(function, body, end);
        if self.program[function].result != TypeId::VOID && flow::can_complete(self.evaluator(), body) {
            let message =
                format!("control can reach the end of '{}' without a return", self.program.function_name(function));
            self.reporter.warn("return-type", end, message);
        }
    }

    pub(super) fn check_method_bodies(&mut self, first_function: usize) {
        for at in first_function..self.functions.len() {
            if !self.functions[at].is_instantiated {
                self.check_body(FunctionId(at as u32));
            }
        }
    }

    pub(super) fn check_body(&mut self, id: FunctionId) {
        let Some((decl, scope)) = self.functions[id.index()].pending.take().filter(|_| !self.budget.is_exhausted())
        else {
            return;
        };
        let ast::DeclKind::Function { body: Some(body), .. } = self.ast[decl].kind else { return };
        let outer = self.enter(scope);
        self.context.function = Some(id);
        self.reporter.instantiation = self.functions[id.index()].instantiation;
        let block = self.scopes.open_block();
        for at in 0..self.program[id].params.len() {
            let param = self.program[id].params[at];
            let Local { name, span, ty, .. } = self.program[param];
            self.warn_if_ignored_payload(ty);
            self.context.first_local = self.context.first_local.min(param.0);
            self.declare(ast::Name { symbol: name, span }, Entity::Local(param));
        }
        let errors = self.reporter.diagnostics.error_count();
        let first_expr = self.program.exprs.len();
        let body = self.unscoped_body(body);
        self.program[id].body = Some(body);
        self.check_deferred_indices(first_expr);
        if self.reporter.diagnostics.error_count() == errors && !self.is_dependent_context && !self.is_for_editor() {
            self.check_flow(id, body);
        }
        self.scopes.close_block(block);
        self.leave(outer);
    }
}

pub fn has_body(decl: &ast::Decl) -> bool {
    matches!(decl.kind, ast::DeclKind::Function { body: Some(_), .. })
}
