//! The arguments of templates, and the instances that they make.

use super::templates::Instance;
use super::*;
use crate::types::Argument;

impl Checker<'_> {
    /// The arguments of a built-in type, without their qualifiers.
    pub(super) fn template_arguments(&mut self, args: ast::List<ast::TemplateArg>) -> Option<TemplateArguments> {
        let mut args = self.qualified_arguments(args)?;
        args.iter_mut().for_each(|arg| *arg = arg.unqualified());
        Some(args)
    }

    pub(super) fn qualified_arguments(&mut self, args: ast::List<ast::TemplateArg>) -> Option<TemplateArguments> {
        let mut args = self.ast[args].iter();
        let checked = args.by_ref().map(|&arg| self.template_argument(arg)).collect();
        if self.is_for_editor() {
            args.for_each(|&arg| _ = self.template_argument(arg));
        }
        checked
    }

    fn template_argument(&mut self, arg: ast::TemplateArg) -> Option<TemplateArgument> {
        let qualified = match arg {
            ast::TemplateArg::Type(ty) => match self.named_template(ty) {
                Ok(template) => return Some(TemplateArgument::Template(template)),
                Err(qualified) => qualified,
            },
            ast::TemplateArg::Value(value) => match self.expr_as_type(value) {
                Some(named) => named,
                None => return self.integer_constant(value, "a template argument").map(TemplateArgument::Value),
            },
        };
        (qualified.ty != TypeId::ERROR).then(|| qualified.into())
    }

    /// The template that a name without arguments stands for, or else the type that is written.
    fn named_template(&mut self, written: ast::TypeId) -> Result<TemplateId, Qualified> {
        if let ast::TypeKind::Named(path) = self.ast[written].kind
            && let path @ ast::Path { last: ast::Segment { name, args: None }, .. } = &self.ast[path]
            && name.symbol.builtin_type().is_none()
            && (self.ast[written].modifiers - Written::OF_PRAGMA).is_empty()
        {
            return match self.resolve_path(path, "unknown type name") {
                Entity::Template(template) => Ok(template),
                entity => Err(self.entity_type(entity, path.last)),
            };
        }
        Err(self.qualified_type(written))
    }

    /// The type that an expression names, where the parser could not know that it is one.
    pub(super) fn expr_as_type(&mut self, expr: ast::ExprId) -> Option<Qualified> {
        let (entity, segment) = match self.ast[expr].kind {
            _ if !self.reporter.spend_or_report(1, self.ast[expr].span) => return Some(TypeId::ERROR.into()),
            ast::ExprKind::Ident(symbol) => {
                let name = ast::Name { symbol, span: self.ast[expr].span };
                self.index_name(None, name);
                (self.lookup(symbol)?, ast::Segment { name, args: None })
            }
            ast::ExprKind::Path(path) => {
                (self.resolve_path(&self.ast[path], "use of undeclared identifier"), self.ast[path].last)
            }
            _ => return None,
        };
        let is_type =
            matches!(entity, Entity::Type(_) | Entity::QualifiedType(..) | Entity::Template(_) | Entity::Error);
        is_type.then(|| self.entity_type(entity, segment))
    }

    /// A scope within `parent` where each parameter means its argument.
    pub(super) fn bind_parameters(
        &mut self,
        head: TemplateHead,
        args: &[TemplateArgument],
        parent: ScopeId,
    ) -> ScopeId {
        let scope = self.scopes.add_template(head.decl, parent);
        let outer = self.enter(scope);
        self.budget.spend((1 + args.len()) * budget::NAME_IN_SCOPE);
        for (param, &arg) in head.params.iter().zip(args) {
            let entity = match arg {
                TemplateArgument::Type(ty) => Entity::Type(ty),
                TemplateArgument::QualifiedType(ty, qualifiers) => Entity::QualifiedType(ty, qualifiers),
                TemplateArgument::Template(template) => Entity::Template(template),
                TemplateArgument::Value(value) => self.value_parameter(param, value),
            };
            self.scopes.insert(scope, param.name, entity);
        }
        self.leave(outer);
        scope
    }

    fn value_parameter(&mut self, param: &ast::TemplateParam, value: i64) -> Entity {
        let ty = param.ty.map_or(TypeId::ERROR, |ty| self.resolve_type(ty));
        match self.types().numeric(ty) {
            Some(Numeric { scalar, shape: Shape::Scalar, .. }) if !scalar.is_float() => {
                return Entity::Constant(ty, Value::Int(value).cast(Scalar::Int64, scalar).as_int());
            }
            _ if ty == TypeId::ERROR => {}
            _ => self.reporter.error(
                "template-argument",
                param.name.span,
                "a template's value must be an integer".into(),
            ),
        }
        Entity::Error
    }

    /// Fills in default arguments, and checks the number and the kinds of all.
    pub(super) fn complete_arguments(
        &mut self,
        template: TemplateId,
        given: SmallVec<[Option<TemplateArgument>; 3]>,
        span: Span,
    ) -> Option<TemplateArguments> {
        let Template { first, decl, scope, .. } = self.templates[template.index()];
        let params = self.ast.template_params(first);
        let name = self.ast[first].name;
        let mut args = TemplateArguments::new();
        let mut problem = (given.len() > params.len()).then_some("too many template arguments");
        for (at, param) in params.iter().enumerate() {
            let default = param.default.or(self.ast.template_params(decl).get(at).and_then(|param| param.default));
            let arg = match (given.get(at).copied().flatten(), default) {
                (Some(arg), _) => arg,
                (None, Some(default)) => {
                    let scope = self.bind_parameters(self.head(first), &args, scope);
                    let outer = self.enter_instance(scope, self.text(name.symbol).into(), span)?;
                    let arg = self.template_argument(default);
                    self.abandon_instance(outer);
                    arg?
                }
                (None, None) => {
                    problem = Some("too few template arguments");
                    break;
                }
            };
            match (arg, param.ty) {
                (TemplateArgument::Template(_), _) if param.is_template => args.push(arg),
                // In its own body, the name of a template stands for the instance too.
                (TemplateArgument::Type(ty), _)
                    if param.is_template
                        && let Some((template, _)) = self.instance_of(ty) =>
                {
                    args.push(TemplateArgument::Template(template));
                }
                _ if param.is_template => problem = Some("a struct or alias template is expected in the arguments"),
                (TemplateArgument::Template(_), _) => {
                    problem = Some("a template without its own arguments is among those")
                }
                (TemplateArgument::Value(value), Some(_)) => {
                    let (ty, value) = self.converted(self.head(first), &args, value, scope)?;
                    self.templates[template.index()].value_types.insert(at, ty);
                    args.push(TemplateArgument::Value(value))
                }
                (TemplateArgument::Value(_), None) => {
                    problem = Some("a value where a type is expected in the arguments")
                }
                (_, Some(_)) => problem = Some("a type where a value is expected in the arguments"),
                _ => args.push(arg),
            }
            if problem.is_some() {
                break;
            }
        }
        let Some(problem) = problem else { return Some(args) };
        let error = Diagnostic::error("template-argument", span, format!("{problem} for '{}'", self.text(name.symbol)));
        self.reporter.report(error.with_note(name.span, "the template is declared here"));
        None
    }

    /// Converts a value to the type of the parameter that follows `earlier`, so that `S<2>` and `S<true>` are one instance.
    fn converted(
        &mut self,
        head: TemplateHead,
        earlier: &[TemplateArgument],
        value: i64,
        scope: ScopeId,
    ) -> Option<(TypeId, i64)> {
        let param = &head.params[earlier.len()];
        let entity = if param.ty.is_some_and(|ty| matches!(self.ast[ty].kind, ast::TypeKind::Numeric(_))) {
            self.value_parameter(param, value)
        } else {
            // Its type may depend on the earlier arguments, or be an instance itself.
            let scope = self.bind_parameters(head, earlier, scope);
            let outer = self.enter_instance(scope, self.text(param.name.symbol).into(), param.name.span)?;
            let entity = self.value_parameter(param, value);
            self.abandon_instance(outer);
            entity
        };
        if let Entity::Constant(ty, value) = entity { Some((ty, value)) } else { None }
    }

    /// As Clang prints it, since reflection gives the names of instances.
    fn value_name(&self, ty: Option<TypeId>, value: i64) -> String {
        match ty.map(|ty| self.types()[ty]) {
            _ if ty == Some(TypeId::BOOL) => (value != 0).to_string(),
            Some(Type::Enum(id))
                if let declared = &self.types()[id]
                    && let Some(at) = declared.values.iter().position(|&other| other == value) =>
            {
                [&declared.name, "::", self.text(declared.names[at])].concat()
            }
            _ => value.to_string(),
        }
    }

    fn template_text(&self, template: TemplateId) -> &str {
        self.text(self.template_name(template).symbol)
    }

    fn instance_name(&self, template: TemplateId, args: &[TemplateArgument]) -> String {
        let value_types = &self.templates[template.index()].value_types;
        let text = |(at, &arg): (usize, &TemplateArgument)| match arg {
            TemplateArgument::Type(ty) => self.type_name(ty),
            TemplateArgument::QualifiedType(ty, qualifiers) => {
                let word = |qualifier, word| if qualifiers.contains(qualifier) { word } else { "" };
                let prefix = [word(Qualifiers::CONST, "const "), word(Qualifiers::VOLATILE, "volatile ")].concat();
                [&prefix, &self.type_name(ty), word(Qualifiers::REFERENCE, " &")].concat()
            }
            TemplateArgument::Template(id) => self.template_text(id).into(),
            TemplateArgument::Value(value) => self.value_name(value_types.get(&at).copied(), value),
        };
        let mut list = args.iter().enumerate().map(text).collect::<Vec<_>>().join(", ");
        // Names would otherwise double in length with each level of `Pair<T, T>`.
        list.truncate(list.floor_char_boundary(256));
        format!("{}<{list}>", self.template_text(template))
    }

    /// [`Checker::enter`] for an instance, unless that is past the limits.
    pub(super) fn enter_instance(&mut self, scope: ScopeId, name: String, span: Span) -> Option<SavedContext> {
        let instantiation = self.reporter.add_instantiation(name, span)?;
        let outer = self.enter(scope);
        self.reporter.instantiation = Some(instantiation);
        Some(outer)
    }

    /// Leaves an instance that has declared nothing.
    fn abandon_instance(&mut self, outer: SavedContext) {
        self.reporter.discard_instantiation();
        self.leave(outer);
    }

    pub(super) fn instance_of(&self, ty: TypeId) -> Option<(TemplateId, &[TemplateArgument])> {
        self.record(ty)?.instance_of.as_ref().map(|(template, args)| (*template, &args[..]))
    }

    pub(super) fn template_type(
        &mut self,
        template: TemplateId,
        args: ast::List<ast::TemplateArg>,
        span: Span,
    ) -> Qualified {
        let Some(args) = self.written_arguments(template, args, span) else { return TypeId::ERROR.into() };
        let Template { decl, scope, ref instances, .. } = self.templates[template.index()];
        if let Some(&Instance::Type(ty)) = instances.get(&args) {
            return ty;
        }
        // A matrix's orientation makes an instance with another layout, unless it has a specialisation.
        if let Some(&Instance::Type(ty)) = instances.get(&self.canonical_arguments(&args))
            && self.record(ty.ty).is_some_and(|record| record.is_specialized)
        {
            return ty;
        }
        let ast::DeclKind::Alias(aliased) = self.ast[decl].kind else {
            return self.new_instance_record(template, args).1.into();
        };
        let scope = self.bind_parameters(self.head(decl), &args, scope);
        let Some(outer) = self.enter_instance(scope, self.instance_name(template, &args), span) else {
            return TypeId::ERROR.into();
        };
        let ty = self.qualified_type(aliased);
        self.leave(outer);
        if ty.ty != TypeId::ERROR {
            self.templates[template.index()].instances.insert(args, Instance::Type(ty));
        }
        ty
    }

    pub(super) fn variable_instance(&mut self, template: TemplateId, segment: ast::Segment) -> Option<Entity> {
        let span = segment.name.span;
        let args = self.written_arguments(template, segment.args.unwrap_or_default(), span)?;
        let Template { scope, ref instances, .. } = self.templates[template.index()];
        if let Some(&Instance::Variable(entity)) = instances.get(&args) {
            return Some(entity);
        }
        let (decl, deduced) = self.definition_for(template, &args);
        // Each instance is declared in a namespace of its own.
        let name = self.instance_name(template, &args);
        let bindings = self.bind_parameters(self.head(decl), &deduced, scope);
        let (scope, _) = self.named_scope(ScopeKind::Namespace, bindings, &name);
        let outer = self.enter_instance(scope, name, span)?;
        // A specialisation need not say `static` again.
        let modifiers = self.ast[decl].modifiers | Written::STATIC;
        self.variable(&ast::Decl { modifiers, owner: None, ..self.ast[decl] });
        self.leave(outer);
        let (entity, _) = self.scopes.own(scope, self.ast[decl].name.symbol)?;
        self.templates[template.index()].instances.insert(args, Instance::Variable(entity));
        Some(entity)
    }

    pub(super) fn written_arguments(
        &mut self,
        template: TemplateId,
        args: ast::List<ast::TemplateArg>,
        span: Span,
    ) -> Option<TemplateArguments> {
        let args = self.qualified_arguments(args)?;
        self.complete_arguments(template, args.into_iter().map(Some).collect(), span)
    }

    /// An instance that is defined only when something needs it to be complete.
    pub(super) fn new_instance_record(&mut self, template: TemplateId, args: TemplateArguments) -> (StructId, TypeId) {
        let Template { decl, scope, .. } = self.templates[template.index()];
        let name = self.ast[decl].name;
        self.budget.spend(budget::DECLARATION);
        let (id, ty) = self.new_record(&self.instance_name(template, &args), name.span, scope);
        self.scopes.insert(self.records[id.index()].scope, name, Entity::Type(ty));
        self.templates[template.index()].instances.insert(args.clone(), Instance::Type(ty.into()));
        let describe = |&arg: &TemplateArgument| match arg {
            TemplateArgument::Type(ty) | TemplateArgument::QualifiedType(ty, _) => Argument::Type(ty),
            TemplateArgument::Value(value) => Argument::Value(value),
            TemplateArgument::Template(id) => Argument::Template(self.template_text(id).into()),
        };
        self.program.types[id].arguments = args.iter().map(describe).collect();
        self.records[id.index()].instance_of = Some((template, args));
        (id, ty)
    }

    /// The template or the specialisation of it that fits best, and the values of its own parameters.
    fn definition_for(&mut self, template: TemplateId, args: &[TemplateArgument]) -> (ast::DeclId, TemplateArguments) {
        let Template { decl, scope, ref partials, .. } = self.templates[template.index()];
        let partials = if self.budget.spend(partials.len()) { partials.clone() } else { vec![] };
        let matches = partials.into_iter().filter_map(|partial| {
            let pattern = self.ast[partial].specialization?;
            let args = self.deduce_pattern(template, self.head(partial), pattern, args, scope)?;
            Some((self.template_syntax().specificity_of_partial(partial), partial, args))
        });
        let matches: SmallVec<[_; 2]> = matches.collect();
        let best = matches.into_iter().reduce(|best, next| {
            let beats = |first, second| partial_ordering::is_more_specialized(self.ast, &self.budget, first, second, 0);
            if beats(next.1, best.1) || next.0 >= best.0 && !beats(best.1, next.1) { next } else { best }
        });
        best.map_or_else(|| (decl, args.into()), |(_, partial, args)| (partial, args))
    }

    /// Defines a struct that is an instance of a template, if it can be. Returns whether it is then complete.
    pub(super) fn complete_instance(&mut self, id: StructId, span: Span) -> bool {
        if let Some(decl) = self.records[id.index()].pending_definition.take() {
            self.instantiate_record(id, decl, ScopeId::FILE, span);
        }
        let record = &self.records[id.index()];
        let Some((template, args)) = record.instance_of.clone().filter(|_| !record.is_being_defined) else {
            return record.is_complete;
        };
        let scope = self.templates[template.index()].scope;
        let (decl, args) = self.definition_for(template, &args);
        if matches!(self.ast[decl].kind, ast::DeclKind::Record { members: None, .. }) {
            return false;
        }
        let bindings = self.bind_parameters(self.head(decl), &args, scope);
        self.scopes[self.records[id.index()].scope].parent = Some(bindings);
        self.records[id.index()].is_being_defined = true;
        self.instantiate_record(id, decl, scope, span);
        self.templates[template.index()].records.push(id);
        for member in self.templates[template.index()].outside.clone() {
            self.define_outside_member(member, id);
        }
        true
    }

    fn instantiate_record(&mut self, id: StructId, decl: ast::DeclId, scope: ScopeId, span: Span) {
        let Some(outer) = self.enter_instance(scope, self.types()[id].name.clone(), span) else {
            return self.complete_record(id);
        };
        let errors = self.reporter.diagnostics.error_count();
        self.define_record(id, &self.ast[decl]);
        self.invalid_instances += usize::from(self.reporter.diagnostics.error_count() > errors);
        self.leave(outer);
    }

    /// The function that a template makes for some arguments. Its body waits until it is called.
    pub(super) fn function_instance(
        &mut self,
        template: TemplateId,
        args: TemplateArguments,
        span: Span,
    ) -> Option<FunctionId> {
        let Template { decl, first, scope, ref instances, .. } = self.templates[template.index()];
        if let Some(&Instance::Function(id)) = instances.get(&args) {
            return Some(id);
        }
        let errors = self.reporter.diagnostics.error_count();
        let bindings = self.bind_parameters(self.head(first), &args, scope);
        let outer = self.enter_instance(bindings, self.instance_name(template, &args), span)?;
        // A template cannot return an array, as in DXC.
        let signature = self.signature(&self.ast[first]).filter(|(function, _)| {
            self.reporter.diagnostics.error_count() == errors && !self.returns_deduced_array(first, function.result)
        });
        let id = signature.map(|(function, info)| self.add_function(function, info));
        let Some(id) = id else {
            self.abandon_instance(outer);
            return None;
        };
        self.functions[id.index()].template = Some((template, args.clone()));
        self.templates[template.index()].instances.insert(args, Instance::Function(id));
        if decl == first {
            self.attach_body(id, decl, bindings);
        }
        self.leave(outer);
        Some(id)
    }

    fn returns_deduced_array(&self, decl: ast::DeclId, result: TypeId) -> bool {
        let ast::DeclKind::Function { result: written, .. } = self.ast[decl].kind else { return false };
        let (ast::TypeKind::Named(path), Type::Array(..)) = (self.ast[written].kind, self.types()[result]) else {
            return false;
        };
        self.ast.template_params(decl).iter().any(|param| param.name.symbol == self.ast[path].last.name.symbol)
    }

    /// Checks the body of every instance that is called, now that all templates have their definitions.
    pub(super) fn instantiate_bodies(&mut self) {
        let mut next = 0;
        while let Some(&id) = self.pending_instantiations.get(next) {
            next += 1;
            if let Some((template, args)) = self.functions[id.index()].template.take()
                && self.functions[id.index()].is_instantiated
                && self.functions[id.index()].definition.is_none()
            {
                let Template { decl, scope, .. } = self.templates[template.index()];
                let bindings = self.bind_parameters(self.head(decl), &args, scope);
                let outer = self.enter(bindings);
                self.reporter.instantiation = self.functions[id.index()].instantiation;
                let signature = self.signature(&self.ast[decl]);
                self.leave(outer);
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
