//! Templates: their declarations, their specialisations and their instances.

use super::functions::has_body;
use super::*;

crate::ids!(TemplateId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(TypeId),
    Value(i64),
}

pub type Arguments = SmallVec<[Argument; 3]>;

pub struct Template {
    /// The definition if there is one, and else the first declaration.
    pub decl: ast::DeclId,
    /// The declaration that has the default arguments.
    pub first: ast::DeclId,
    pub scope: ScopeId,
    /// The partial specialisations of a struct.
    partials: Vec<ast::DeclId>,
    /// The members of a struct that are defined outside it.
    outside: Vec<ast::DeclId>,
    instances: FxHashMap<Arguments, Instance>,
    /// The instances of a struct, in the order that they were defined.
    records: Vec<StructId>,
}

#[derive(Clone, Copy)]
enum Instance {
    Type(TypeId),
    Function(FunctionId),
    Variable(Entity),
}

impl Template {
    pub fn is_unused(&self) -> bool {
        self.instances.is_empty()
    }
}

/// Why an instance is being checked.
pub struct Origin {
    pub name: String,
    pub span: Span,
    pub parent: Option<u32>,
    depth: u32,
}

impl<'a> Checker<'a> {
    pub(super) fn is_template_declaration(&self, decl: &ast::Decl) -> bool {
        decl.template.is_some() || decl.owner_template.is_some()
    }

    pub(super) fn template_params(&self, decl: ast::DeclId) -> &'a [ast::TemplateParam] {
        &self.ast[self.ast[decl].template.unwrap_or_default()]
    }

    pub(super) fn template_declaration(&mut self, id: ast::DeclId) {
        let decl = &self.ast[id];
        let is_explicit = decl.template.is_some_and(ast::List::is_empty);
        match decl.kind {
            ast::DeclKind::Error => self.declare(decl.name, Entity::Error),
            _ if self.context.function.is_some() => {
                self.error("misplaced-template", decl.span, "a template cannot be declared in a function".into());
            }
            _ if let (Some(params), Some(owner)) = (decl.owner_template, decl.owner) => {
                self.outside_member(id, params.is_empty(), owner);
            }
            ast::DeclKind::Function { .. } => {
                let owner = match decl.owner {
                    Some(owner) => self.resolve_scope(owner),
                    None => Some(self.home()),
                };
                match owner {
                    Some(owner) if is_explicit => self.specialize_function(id, owner),
                    Some(owner) => self.function_template(id, owner, decl.owner.map_or(self.context.scope, |_| owner)),
                    None => {}
                }
            }
            ast::DeclKind::Record { .. } if decl.specialization.is_some() => self.specialize_record(id),
            ast::DeclKind::Record { .. } | ast::DeclKind::Alias(_) => self.type_template(id),
            ast::DeclKind::Variable { .. }
                if decl.specialization.is_none() && decl.modifiers.contains(Written::STATIC) =>
            {
                let template = self.add_template(id);
                self.declare(decl.name, Entity::VariableTemplate(template));
            }
            _ => {
                self.report(Diagnostic::unsupported(decl.name.span, "this kind of template is not supported"));
                self.declare(decl.name, Entity::Error);
            }
        }
    }

    /// `template struct S<int>;` or `template void f<1>();`.
    pub(super) fn explicit_instantiation(&mut self, decl: &ast::Decl) {
        let (name, args) = (decl.name, decl.specialization.unwrap_or_default());
        let found = match decl.owner {
            Some(owner) => self.resolve_scope(owner).and_then(|scope| self.scopes.member(scope, name.symbol)),
            None => self.lookup(name.symbol),
        };
        if let Some(Entity::Template(template)) = found {
            let ty = self.template_type(template, args, name.span);
            self.require_complete(ty, "the instance", name.span);
        }
    }

    fn add_template(&mut self, decl: ast::DeclId) -> TemplateId {
        let (scope, instances) = (self.context.scope, FxHashMap::default());
        self.templates.push(Template {
            decl,
            first: decl,
            scope,
            partials: vec![],
            outside: vec![],
            instances,
            records: vec![],
        });
        TemplateId(self.templates.len() as u32 - 1)
    }

    fn type_template(&mut self, id: ast::DeclId) {
        let is_forward = |decl: ast::DeclId| matches!(self.ast[decl].kind, ast::DeclKind::Record { members: None, .. });
        let name = self.ast[id].name;
        match self.previous(name.symbol) {
            Some((Entity::Template(_), _)) if is_forward(id) => {}
            Some((Entity::Template(template), _)) if is_forward(self.templates[template.index()].decl) => {
                self.templates[template.index()].decl = id;
            }
            _ => {
                let template = self.add_template(id);
                self.declare(name, Entity::Template(template));
            }
        }
    }

    /// Declares a function template in `owner`, or defines one that is declared there.
    fn function_template(&mut self, id: ast::DeclId, owner: ScopeId, scope: ScopeId) {
        let decl = &self.ast[id];
        if decl.specialization.is_some() {
            return self.error(
                "invalid-specialization",
                decl.name.span,
                "a function cannot be partly specialised".into(),
            );
        }
        let earlier = self.function_templates(owner, decl.name.symbol);
        match earlier.into_iter().find(|template| self.same_template(self.templates[template.index()].decl, id)) {
            Some(_) if !has_body(decl) => {}
            Some(template) => {
                let template = &mut self.templates[template.index()];
                let previous = &self.ast[std::mem::replace(&mut template.decl, id)];
                template.scope = scope;
                if has_body(previous) {
                    self.redefinition(decl.name, previous.name.span);
                }
            }
            None if decl.owner.is_some() => self.no_member(owner, decl.name),
            None => {
                self.check_operator(decl, self.home_record().is_some());
                let template = self.add_template(id);
                self.add_overload(decl.name, Candidate::Template(template));
            }
        }
    }

    fn function_templates(&self, scope: ScopeId, name: Symbol) -> Vec<TemplateId> {
        let Some((Entity::Functions(set), _)) = self.scopes.own(scope, name) else { return vec![] };
        let template = |candidate: &Candidate| if let Candidate::Template(id) = *candidate { Some(id) } else { None };
        self.overload_sets[set as usize].iter().filter_map(template).collect()
    }

    fn specialize_function(&mut self, id: ast::DeclId, owner: ScopeId) {
        let decl = &self.ast[id];
        let scope = if decl.owner.is_some() { owner } else { self.context.scope };
        let templates = self.function_templates(owner, decl.name.symbol);
        if templates.is_empty() && decl.owner.is_some() {
            return self.define_member(id, owner, owner);
        }
        let outer = self.enter(scope);
        let signature = self.signature(decl);
        let explicit = self.template_arguments(decl.specialization.unwrap_or_default());
        self.context = outer;
        let (Some((function, info)), Some(explicit)) = (signature, explicit) else { return };
        let types: Vec<_> = function.params.iter().map(|&param| self.program[param].ty).collect();
        let instances = templates.into_iter().filter_map(|template| {
            let instance = self.deduce_call(template, &explicit, &types, Some(function.result), decl.name.span)?;
            let fits = self.same_parameters(&self.program[instance], &function);
            fits.then(|| (self.specificity_of_function(template), instance))
        });
        let Some((_, instance)) = instances.max() else {
            let message =
                format!("no function template matches this specialisation of '{}'", self.text(decl.name.symbol));
            return self.error("invalid-specialization", decl.name.span, message);
        };
        let outer = std::mem::replace(&mut self.context, Context::FILE);
        let is_merged = self.redeclare(instance, decl, function, info);
        self.context = outer;
        if is_merged {
            self.attach_body(instance, id, scope);
            if self.home_record().is_none() {
                self.check_body(instance);
            }
        }
    }

    fn specialize_record(&mut self, id: ast::DeclId) {
        let decl = &self.ast[id];
        let found = match decl.owner {
            Some(owner) => self.resolve_scope(owner).and_then(|scope| self.scopes.member(scope, decl.name.symbol)),
            None => self.lookup(decl.name.symbol),
        };
        let Some(Entity::Template(template)) = found else {
            let message = format!("'{}' is not a template, so it cannot be specialised", self.text(decl.name.symbol));
            return self.error("invalid-specialization", decl.name.span, message);
        };
        if !self.template_params(id).is_empty() {
            return self.templates[template.index()].partials.push(id);
        }
        let Some(args) = self.written_arguments(template, decl.specialization.unwrap_or_default(), decl.name.span)
        else {
            return;
        };
        let record = match self.templates[template.index()].instances.get(&args) {
            Some(&Instance::Type(ty)) if let Type::Struct(record) = self.types()[ty] => record,
            _ => self.new_instance_record(template, args).0,
        };
        if self.records[record.index()].is_complete {
            return self.redefinition(decl.name, self.types()[record].span);
        }
        self.records[record.index()].is_begun = true;
        self.define_record(record, decl);
    }

    fn outside_member(&mut self, id: ast::DeclId, is_explicit: bool, owner: ast::PathId) {
        if is_explicit {
            if let Some(scope) = self.resolve_scope(owner) {
                self.define_member(id, scope, scope);
            }
            return;
        }
        let path = &self.ast[owner];
        match self.resolve_path(path, "use of undeclared identifier") {
            Entity::Template(template) => {
                self.templates[template.index()].outside.push(id);
                for record in self.templates[template.index()].records.clone() {
                    self.define_outside_member(id, record);
                }
            }
            Entity::Error => {}
            _ => self.error("not-a-scope", path.span, "expected the name of a struct template".into()),
        }
    }

    fn define_outside_member(&mut self, id: ast::DeclId, record: StructId) {
        let (decl, owner) = (&self.ast[id], self.records[record.index()].scope);
        let Some((_, args)) = self.records[record.index()].instance_of.clone() else { return };
        let params = &self.ast[decl.owner_template.unwrap_or_default()];
        let pattern = decl.owner.and_then(|path| self.ast[path].last.args).unwrap_or_default();
        let Some(args) = self.deduce_pattern(params, pattern, &args, owner) else { return };
        let scope = self.bind_parameters(params, &args, owner);
        let Some(outer) = self.enter_instance(scope, self.types()[record].name.clone(), decl.name.span) else { return };
        self.context.scope = ScopeId::FILE;
        self.define_member(id, owner, scope);
        self.context = outer;
    }

    fn define_member(&mut self, id: ast::DeclId, owner: ScopeId, scope: ScopeId) {
        let decl = &self.ast[id];
        match decl.kind {
            ast::DeclKind::Function { .. } if !self.template_params(id).is_empty() => {
                self.function_template(id, owner, scope)
            }
            ast::DeclKind::Function { .. } => self.declare_function(id, Some(owner), scope),
            ast::DeclKind::Variable { ty, init, .. } => self.define_variable_of(owner, scope, decl, ty, init),
            _ => self.report(Diagnostic::unsupported(decl.span, "this member of a template must be defined inside it")),
        }
    }

    pub(super) fn template_arguments(&mut self, args: ast::List<ast::TemplateArg>) -> Option<Arguments> {
        self.ast[args].iter().map(|&arg| self.template_argument(arg)).collect()
    }

    pub(super) fn template_argument(&mut self, arg: ast::TemplateArg) -> Option<Argument> {
        match arg {
            ast::TemplateArg::Type(ty) => {
                Some(self.resolve_type(ty)).filter(|&ty| ty != TypeId::ERROR).map(Argument::Type)
            }
            ast::TemplateArg::Value(value) => match self.type_in_disguise(value) {
                Some(TypeId::ERROR) => None,
                Some(ty) => Some(Argument::Type(ty)),
                None => self.integer_constant(value, "a template argument").map(Argument::Value),
            },
        }
    }

    /// The type that an expression names, where the parser could not know that it is one.
    pub(super) fn type_in_disguise(&mut self, expr: ast::ExprId) -> Option<TypeId> {
        let (entity, segment) = match self.ast[expr].kind {
            ast::ExprKind::Ident(symbol) => {
                let name = ast::Name { symbol, span: self.ast[expr].span };
                (self.lookup(symbol)?, ast::Segment { name, args: None })
            }
            ast::ExprKind::Path(path) => {
                (self.resolve_path(&self.ast[path], "use of undeclared identifier"), self.ast[path].last)
            }
            _ => return None,
        };
        let is_type = matches!(entity, Entity::Type(_) | Entity::ConstType(_) | Entity::Template(_) | Entity::Error);
        is_type.then(|| self.entity_type(entity, segment))
    }

    /// A scope within `parent` where each parameter means its argument.
    pub(super) fn bind_parameters(
        &mut self,
        params: &[ast::TemplateParam],
        args: &[Argument],
        parent: ScopeId,
    ) -> ScopeId {
        let scope = self.scopes.add(ScopeKind::Bindings, parent, None);
        let outer = self.enter(scope);
        for (param, &arg) in params.iter().zip(args) {
            let entity = match arg {
                Argument::Type(ty) => Entity::Type(ty),
                Argument::Value(value) => self.value_parameter(param, value),
            };
            self.scopes.insert(scope, param.name, entity);
        }
        self.context = outer;
        scope
    }

    fn value_parameter(&mut self, param: &ast::TemplateParam, value: i64) -> Entity {
        let ty = param.ty.map_or(TypeId::ERROR, |ty| self.resolve_type(ty));
        match self.types().numeric(ty) {
            Some(Numeric { scalar, shape: Shape::Scalar, .. }) if !scalar.is_float() => {
                return Entity::Constant(ty, Value::Int(value).cast(Scalar::Int64, scalar).as_int());
            }
            _ if ty == TypeId::ERROR => {}
            _ => self.error("template-argument", param.name.span, "a template's value must be an integer".into()),
        }
        Entity::Error
    }

    /// Fills in default arguments, and checks the number and the kinds of all.
    pub(super) fn complete_arguments(
        &mut self,
        template: TemplateId,
        given: SmallVec<[Option<Argument>; 3]>,
        span: Span,
    ) -> Option<Arguments> {
        let Template { first, decl, scope, .. } = self.templates[template.index()];
        let (params, name) = (self.template_params(first), self.ast[first].name);
        let mut args = Arguments::new();
        let mut problem = (given.len() > params.len()).then_some("too many template arguments");
        for (at, param) in params.iter().enumerate() {
            let default = param.default.or(self.template_params(decl).get(at).and_then(|param| param.default));
            let arg = match (given.get(at).copied().flatten(), default) {
                (Some(arg), _) => arg,
                (None, Some(default)) => {
                    let scope = self.bind_parameters(params, &args, scope);
                    let outer = self.enter_instance(scope, self.text(name.symbol).into(), span)?;
                    let arg = self.template_argument(default);
                    self.context = outer;
                    arg?
                }
                (None, None) => {
                    problem = Some("too few template arguments");
                    break;
                }
            };
            match (arg, param.ty) {
                (Argument::Type(_), Some(_)) => problem = Some("a type where a value is expected in the arguments"),
                (Argument::Value(_), None) => problem = Some("a value where a type is expected in the arguments"),
                _ => args.push(arg),
            }
        }
        let Some(problem) = problem else { return Some(args) };
        let error = Diagnostic::error("template-argument", span, format!("{problem} for '{}'", self.text(name.symbol)));
        self.report(error.with_note(name.span, "the template is declared here"));
        None
    }

    fn instance_name(&self, template: TemplateId, args: &[Argument]) -> String {
        let text = |&arg: &Argument| match arg {
            Argument::Type(ty) => self.type_name(ty),
            Argument::Value(value) => value.to_string(),
        };
        let mut list = args.iter().map(text).collect::<Vec<_>>().join(", ");
        // Names would otherwise double in length with each level of `Pair<T, T>`.
        list.truncate(list.floor_char_boundary(256));
        format!("{}<{list}>", self.text(self.ast[self.templates[template.index()].decl].name.symbol))
    }

    /// [`Checker::enter`] for an instance, unless that is past the limits.
    fn enter_instance(&mut self, scope: ScopeId, name: String, span: Span) -> Option<Context> {
        let parent = self.context.origin;
        let depth = parent.map_or(0, |parent| self.origins[parent as usize].depth + 1);
        if depth >= limits::TEMPLATE_DEPTH || self.origins.len() >= limits::TEMPLATE_INSTANCES {
            let (depth, count) = (limits::TEMPLATE_DEPTH, limits::TEMPLATE_INSTANCES);
            let message = format!("templates are past the limit of {depth} levels or of {count} instances");
            self.report(Diagnostic::limit(span, message));
            return None;
        }
        self.origins.push(Origin { name, span, parent, depth });
        let outer = self.enter(scope);
        self.context.origin = Some(self.origins.len() as u32 - 1);
        Some(outer)
    }

    pub(super) fn instance_of(&self, ty: TypeId) -> Option<(TemplateId, &[Argument])> {
        self.record(ty)?.instance_of.as_ref().map(|(template, args)| (*template, &args[..]))
    }

    pub(super) fn template_type(
        &mut self,
        template: TemplateId,
        args: ast::List<ast::TemplateArg>,
        span: Span,
    ) -> TypeId {
        let Some(args) = self.written_arguments(template, args, span) else { return TypeId::ERROR };
        let Template { decl, scope, ref instances, .. } = self.templates[template.index()];
        if let Some(&Instance::Type(ty)) = instances.get(&args) {
            return ty;
        }
        let ast::DeclKind::Alias(aliased) = self.ast[decl].kind else {
            return self.new_instance_record(template, args).1;
        };
        let scope = self.bind_parameters(self.template_params(decl), &args, scope);
        let Some(outer) = self.enter_instance(scope, self.instance_name(template, &args), span) else {
            return TypeId::ERROR;
        };
        let ty = self.resolve_type(aliased);
        self.context = outer;
        ty
    }

    pub(super) fn variable_instance(&mut self, template: TemplateId, segment: ast::Segment) -> Option<Entity> {
        let span = segment.name.span;
        let args = self.written_arguments(template, segment.args.unwrap_or_default(), span)?;
        let Template { decl, scope, ref instances, .. } = self.templates[template.index()];
        if let Some(&Instance::Variable(entity)) = instances.get(&args) {
            return Some(entity);
        }
        // Each instance is declared in a namespace of its own.
        let (name, bindings) =
            (self.instance_name(template, &args), self.bind_parameters(self.template_params(decl), &args, scope));
        let (scope, _) = self.named_scope(ScopeKind::Namespace, bindings, &name);
        let outer = self.enter_instance(scope, name, span)?;
        self.variable(&self.ast[decl]);
        self.context = outer;
        let (entity, _) = self.scopes.own(scope, self.ast[decl].name.symbol)?;
        self.templates[template.index()].instances.insert(args, Instance::Variable(entity));
        Some(entity)
    }

    fn written_arguments(
        &mut self,
        template: TemplateId,
        args: ast::List<ast::TemplateArg>,
        span: Span,
    ) -> Option<Arguments> {
        let args = self.template_arguments(args)?;
        self.complete_arguments(template, args.into_iter().map(Some).collect(), span)
    }

    /// An instance that is defined only when something needs it to be complete.
    fn new_instance_record(&mut self, template: TemplateId, args: Arguments) -> (StructId, TypeId) {
        let Template { decl, scope, .. } = self.templates[template.index()];
        let name = self.ast[decl].name;
        let (id, ty) = self.new_record(&self.instance_name(template, &args), name.span, scope);
        self.scopes.insert(self.records[id.index()].scope, name, Entity::Type(ty));
        self.templates[template.index()].instances.insert(args.clone(), Instance::Type(ty));
        self.records[id.index()].instance_of = Some((template, args));
        (id, ty)
    }

    /// Defines a struct that is an instance of a template, if it can be. Returns whether it is then complete.
    pub(super) fn complete_instance(&mut self, id: StructId, span: Span) -> bool {
        let record = &self.records[id.index()];
        let Some((template, args)) = record.instance_of.clone().filter(|_| !record.is_begun) else {
            return record.is_complete;
        };
        let Template { decl, scope, ref partials, .. } = self.templates[template.index()];
        let matches = partials.clone().into_iter().filter_map(|partial| {
            let pattern = self.ast[partial].specialization?;
            let args = self.deduce_pattern(self.template_params(partial), pattern, &args, scope)?;
            Some((self.specificity_of_partial(partial), partial, args))
        });
        let (_, decl, args) = matches.max_by_key(|found| found.0).unwrap_or((0, decl, args));
        if matches!(self.ast[decl].kind, ast::DeclKind::Record { members: None, .. }) {
            return false;
        }
        let bindings = self.bind_parameters(self.template_params(decl), &args, scope);
        self.scopes[self.records[id.index()].scope].parent = Some(bindings);
        self.records[id.index()].is_begun = true;
        match self.enter_instance(scope, self.types()[id].name.clone(), span) {
            Some(outer) => {
                self.define_record(id, &self.ast[decl]);
                self.context = outer;
            }
            None => self.complete_record(id),
        }
        self.templates[template.index()].records.push(id);
        for member in self.templates[template.index()].outside.clone() {
            self.define_outside_member(member, id);
        }
        true
    }

    /// The function that a template makes for some arguments. Its body waits until it is called.
    pub(super) fn function_instance(
        &mut self,
        template: TemplateId,
        args: Arguments,
        span: Span,
    ) -> Option<FunctionId> {
        let Template { decl, first, scope, ref instances, .. } = self.templates[template.index()];
        if let Some(&Instance::Function(id)) = instances.get(&args) {
            return Some(id);
        }
        let errors = self.diagnostics.error_count();
        let bindings = self.bind_parameters(self.template_params(first), &args, scope);
        let outer = self.enter_instance(bindings, self.instance_name(template, &args), span)?;
        // A template cannot return an array, as in DXC.
        let signature = self.signature(&self.ast[first]).filter(|(function, _)| {
            self.diagnostics.error_count() == errors && !self.returns_deduced_array(first, function.result)
        });
        let id = signature.map(|(function, info)| self.add_function(function, info));
        if let Some(id) = id {
            self.functions[id.index()].template = Some((template, args.clone()));
            self.templates[template.index()].instances.insert(args, Instance::Function(id));
            if decl == first {
                self.attach_body(id, decl, bindings);
            }
        }
        self.context = outer;
        id
    }

    fn returns_deduced_array(&self, decl: ast::DeclId, result: TypeId) -> bool {
        let ast::DeclKind::Function { result: written, .. } = self.ast[decl].kind else { return false };
        matches!((self.ast[written].kind, self.types()[result]), (ast::TypeKind::Named(path), Type::Array(..))
   if self.template_params(decl).iter().any(|param| param.name.symbol == self.ast[path].last.name.symbol))
    }

    /// Checks the body of every instance that is called, now that all templates have their definitions.
    pub(super) fn instantiate_bodies(&mut self) {
        let mut next = 0;
        while let Some(&id) = self.wanted_bodies.get(next) {
            next += 1;
            if let Some((template, args)) = self.functions[id.index()].template.take()
                && self.functions[id.index()].is_lazy
                && self.functions[id.index()].definition.is_none()
            {
                let Template { decl, scope, .. } = self.templates[template.index()];
                let bindings = self.bind_parameters(self.template_params(decl), &args, scope);
                let outer = self.enter(bindings);
                let signature = self.signature(&self.ast[decl]);
                self.context = outer;
                if let Some((function, info)) = signature
                    && self.redeclare(id, &self.ast[decl], function, info)
                {
                    self.attach_body(id, decl, bindings);
                }
            }
            self.check_body(id);
        }
    }
}
