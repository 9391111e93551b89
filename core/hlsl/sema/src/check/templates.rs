//! Templates: their declarations and their specialisations.

use super::functions::has_body;
use super::*;

crate::ids!(TemplateId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(TypeId),
    /// The qualifiers are never empty.
    QualifiedType(TypeId, Qualifiers),
    Value(i64),
    Template(TemplateId),
}

impl From<Qualified> for TemplateArgument {
    fn from(Qualified { ty, qualifiers }: Qualified) -> TemplateArgument {
        if qualifiers.is_empty() { TemplateArgument::Type(ty) } else { TemplateArgument::QualifiedType(ty, qualifiers) }
    }
}

impl TemplateArgument {
    pub fn as_type(self) -> Option<Qualified> {
        match self {
            TemplateArgument::Type(ty) => Some(ty.into()),
            TemplateArgument::QualifiedType(ty, qualifiers) => Some(Qualified { ty, qualifiers }),
            TemplateArgument::Value(_) | TemplateArgument::Template(_) => None,
        }
    }

    pub fn unqualified(self) -> TemplateArgument {
        self.as_type().map_or(self, |qualified| TemplateArgument::Type(qualified.ty))
    }
}

pub type TemplateArguments = SmallVec<[TemplateArgument; 3]>;

/// One `template <...>`, and the declaration that it stands before.
#[derive(Clone, Copy)]
pub struct TemplateHead<'a> {
    pub decl: ast::DeclId,
    pub params: &'a [ast::TemplateParam],
}

#[derive(Clone)]
pub struct Template {
    /// The definition if there is one, and else the first declaration.
    pub decl: ast::DeclId,
    /// The declaration that has the default arguments.
    pub first: ast::DeclId,
    pub scope: ScopeId,
    /// The partial specialisations of a struct, or all those of a variable.
    pub partials: Vec<ast::DeclId>,
    /// The members of a struct that are defined outside it.
    pub outside: Vec<ast::DeclId>,
    pub instances: FxHashMap<TemplateArguments, Instance>,
    /// The instances of a struct, in the order that they were defined.
    pub records: Vec<StructId>,
    /// By position, the type that each value had in the latest arguments, which decides how an instance's name spells it.
    pub value_types: FxHashMap<usize, TypeId>,
}

#[derive(Clone, Copy)]
pub enum Instance {
    Type(Qualified),
    Function(FunctionId),
    Variable(Entity),
}

impl Template {
    pub fn is_unused(&self) -> bool {
        self.instances.is_empty()
    }
}

impl<'a> Checker<'a> {
    pub(super) fn is_template_declaration(&self, decl: &ast::Decl) -> bool {
        decl.template.is_some() || decl.owner_template.is_some()
    }

    pub(super) fn head(&self, decl: ast::DeclId) -> TemplateHead<'a> {
        TemplateHead { decl, params: self.ast.template_params(decl) }
    }

    pub(super) fn template_name(&self, template: TemplateId) -> ast::Name {
        self.ast[self.templates[template.index()].first].name
    }

    pub(super) fn template_declaration(&mut self, id: ast::DeclId) {
        let decl = &self.ast[id];
        let is_explicit = decl.template.is_some_and(ast::List::is_empty);
        match decl.kind {
            ast::DeclKind::Error => self.declare(decl.name, Entity::Error),
            _ if self.context.function.is_some() => {
                self.reporter.error(
                    "misplaced-template",
                    decl.span,
                    "a template cannot be declared in a function".into(),
                );
            }
            _ if let (Some(params), Some(owner)) = (decl.owner_template, decl.owner) => {
                self.outside_member(id, params.is_empty(), owner);
            }
            ast::DeclKind::Function { .. } => {
                let owner = match decl.owner {
                    Some(owner) => self.resolve_scope(owner),
                    None => Some(self.declaration_scope()),
                };
                match owner {
                    Some(owner) if is_explicit => self.specialize_function(id, owner),
                    Some(owner) => self.function_template(id, owner, decl.owner.map_or(self.context.scope, |_| owner)),
                    None => {}
                }
            }
            ast::DeclKind::Record { .. } | ast::DeclKind::Variable { .. } if decl.specialization.is_some() => {
                self.specialize(id)
            }
            ast::DeclKind::Record { .. } | ast::DeclKind::Alias(_) => self.type_template(id),
            ast::DeclKind::Variable { .. } if decl.modifiers.contains(Written::STATIC) => {
                let template = self.add_template(id);
                self.declare(decl.name, Entity::VariableTemplate(template));
            }
            _ => {
                self.reporter.report(Diagnostic::unsupported(decl.name.span, "this kind of template is not supported"));
                self.declare(decl.name, Entity::Error);
            }
        }
    }

    /// `template struct S<int>;` or `template void f<1>();`.
    pub(super) fn explicit_instantiation(&mut self, decl: &ast::Decl) {
        let name = decl.name;
        let args = decl.specialization.unwrap_or_default();
        if let Some(Entity::Template(template)) = self.declared_before(decl) {
            self.index_redeclaration(name, self.template_name(template).span);
            let ty = self.template_type(template, args, name.span).ty;
            self.require_complete(ty, "the instance", name.span);
        }
    }

    /// What the name of a specialisation or an explicit instantiation means.
    fn declared_before(&mut self, decl: &ast::Decl) -> Option<Entity> {
        match decl.owner {
            Some(owner) => self.resolve_scope(owner).and_then(|scope| self.scopes.find_member(scope, decl.name.symbol)),
            None => self.lookup(decl.name.symbol),
        }
    }

    fn add_template(&mut self, decl: ast::DeclId) -> TemplateId {
        let scope = self.context.scope;
        let instances = FxHashMap::default();
        self.templates.push(Template {
            decl,
            first: decl,
            scope,
            partials: vec![],
            outside: vec![],
            instances,
            records: vec![],
            value_types: FxHashMap::default(),
        });
        TemplateId(self.templates.len() as u32 - 1)
    }

    fn type_template(&mut self, id: ast::DeclId) {
        let is_forward = |decl: ast::DeclId| matches!(self.ast[decl].kind, ast::DeclKind::Record { members: None, .. });
        let name = self.ast[id].name;
        if let Some((Entity::Template(_), previous)) = self.previous(name.symbol) {
            self.index_redeclaration(name, previous);
        }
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
            return self.reporter.error(
                "invalid-specialization",
                decl.name.span,
                "a function cannot be partly specialised".into(),
            );
        }
        let earlier = self.function_templates(owner, decl.name.symbol);
        let same = earlier
            .into_iter()
            .find(|template| self.template_syntax().same_template(self.templates[template.index()].decl, id, owner));
        if let Some(template) = same {
            self.index_redeclaration(decl.name, self.template_name(template).span);
        }
        match same {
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
                self.check_operator(decl, self.current_record().is_some());
                let template = self.add_template(id);
                self.add_overload(decl.name, Candidate::Template(template));
            }
        }
    }

    fn function_templates(&self, scope: ScopeId, name: Symbol) -> Vec<TemplateId> {
        let Some((Entity::Functions(set), _)) = self.scopes.own(scope, name) else { return vec![] };
        let template = |candidate: &Candidate| if let Candidate::Template(id) = *candidate { Some(id) } else { None };
        self.candidates(set).iter().filter_map(template).collect()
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
        let explicit = self.qualified_arguments(decl.specialization.unwrap_or_default());
        self.leave(outer);
        let (Some((function, info)), Some(explicit)) = (signature, explicit) else { return };
        let types: Vec<_> = function.params.iter().map(|&param| self.program[param].ty).collect();
        let instances = templates.into_iter().filter_map(|template| {
            let instance = self.deduce_call(template, &explicit, &types, Some(function.result), decl.name.span)?;
            let fits = self.same_parameters(&self.program[instance], &function);
            fits.then(|| {
                (self.template_syntax().specificity_of_function(self.templates[template.index()].first), instance)
            })
        });
        let Some((_, instance)) = instances.max() else {
            let message =
                format!("no function template matches this specialisation of '{}'", self.text(decl.name.symbol));
            return self.reporter.error("invalid-specialization", decl.name.span, message);
        };
        let outer = self.enter(ScopeId::FILE);
        self.reporter.instantiation = None;
        let is_merged = self.redeclare(instance, decl, function, info);
        self.leave(outer);
        if is_merged {
            self.attach_body(instance, id, scope);
            if self.current_record().is_none() {
                self.check_body(instance);
            }
        }
    }

    /// A specialisation of a struct or a variable.
    fn specialize(&mut self, id: ast::DeclId) {
        let decl = &self.ast[id];
        let is_record = matches!(decl.kind, ast::DeclKind::Record { .. });
        let template = match (self.declared_before(decl), is_record) {
            (Some(Entity::Template(template)), true) | (Some(Entity::VariableTemplate(template)), false) => template,
            _ => {
                let message =
                    format!("'{}' is not a template, so it cannot be specialised", self.text(decl.name.symbol));
                return self.reporter.error("invalid-specialization", decl.name.span, message);
            }
        };
        self.index_redeclaration(decl.name, self.template_name(template).span);
        if !is_record || !self.ast.template_params(id).is_empty() {
            return self.templates[template.index()].partials.push(id);
        }
        let Some(args) = self.written_arguments(template, decl.specialization.unwrap_or_default(), decl.name.span)
        else {
            return;
        };
        let args = self.canonical_arguments(&args);
        let record = match self.templates[template.index()].instances.get(&args) {
            Some(&Instance::Type(Qualified { ty, .. })) if let Type::Struct(record) = self.types()[ty] => record,
            _ => self.new_instance_record(template, args).0,
        };
        if self.records[record.index()].is_complete {
            return self.redefinition(decl.name, self.types()[record].span);
        }
        self.records[record.index()].is_being_defined = true;
        self.records[record.index()].is_specialized = true;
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
            _ => self.reporter.error("not-a-scope", path.span, "expected the name of a struct template".into()),
        }
    }

    pub(super) fn define_outside_member(&mut self, id: ast::DeclId, record: StructId) {
        let decl = &self.ast[id];
        let owner = self.records[record.index()].scope;
        let Some((template, args)) = self.records[record.index()].instance_of.clone() else { return };
        let head = TemplateHead { decl: id, params: &self.ast[decl.owner_template.unwrap_or_default()] };
        let pattern = decl.owner.and_then(|path| self.ast[path].last.args).unwrap_or_default();
        let Some(args) = self.deduce_pattern(template, head, pattern, &args, owner) else { return };
        let scope = self.bind_parameters(head, &args, owner);
        let Some(outer) = self.enter_instance(scope, self.types()[record].name.clone(), decl.name.span) else { return };
        self.context.scope = ScopeId::FILE;
        self.define_member(id, owner, scope);
        self.leave(outer);
    }

    fn define_member(&mut self, id: ast::DeclId, owner: ScopeId, scope: ScopeId) {
        let decl = &self.ast[id];
        match decl.kind {
            ast::DeclKind::Function { .. } if !self.ast.template_params(id).is_empty() => {
                self.function_template(id, owner, scope)
            }
            ast::DeclKind::Function { .. } => self.declare_function(id, Some(owner), scope),
            ast::DeclKind::Variable { ty, init, .. } => self.define_variable_of(owner, scope, decl, ty, init),
            ast::DeclKind::Record { .. }
                if decl.template.is_none()
                    && let Some((Entity::Type(ty), _)) = self.scopes.own(owner, decl.name.symbol)
                    && let Type::Struct(record) = self.types()[ty] =>
            {
                self.scopes[self.records[record.index()].scope].parent = Some(scope);
                self.records[record.index()].pending_definition = Some(id);
            }
            _ => self
                .reporter
                .report(Diagnostic::unsupported(decl.span, "this member of a template must be defined inside it")),
        }
    }
}
