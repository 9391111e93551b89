//! Declarations of every kind, and the simple ones in full: namespaces, aliases, enums and buffers.

use super::*;

#[derive(Clone)]
pub struct EnumInfo {
    pub scope: ScopeId,
    is_defined: bool,
}

impl Checker<'_> {
    pub(super) fn declarations(&mut self, decls: ast::List<ast::DeclId>) {
        for &decl in &self.ast[decls] {
            if !self.reporter.is_past_limit() {
                self.declaration(decl);
            }
            if self.scopes[self.context.scope].kind == ScopeKind::Namespace {
                self.scopes.latest = Some(decl);
            }
        }
    }

    pub(super) fn declaration(&mut self, id: ast::DeclId) {
        let decl = &self.ast[id];
        if !self.reporter.spend_or_report(budget::of_declaration(decl), decl.span) {
            return;
        }
        self.index_ignored_attributes(decl);
        if decl.modifiers.contains(Written::EXPLICIT_INSTANTIATION) {
            return self.explicit_instantiation(decl);
        }
        if self.is_template_declaration(decl) {
            return self.template_declaration(id);
        }
        match decl.kind {
            ast::DeclKind::Variable { .. } => self.variable(decl),
            ast::DeclKind::Function { .. } => self.function_declaration(id),
            ast::DeclKind::Record { members, .. } => self.record_declaration(id, members.is_some()),
            ast::DeclKind::Enum { scoped, underlying, enumerators } => {
                self.enumeration(id, scoped, underlying, enumerators);
            }
            ast::DeclKind::Alias(ty) => self.alias(decl, ty),
            ast::DeclKind::Buffer { texture, members } => self.buffer(decl, texture, members),
            ast::DeclKind::Namespace(members) => self.namespace(decl.name, members),
            ast::DeclKind::UsingNamespace(path) => self.using_namespace(path),
            ast::DeclKind::Using(path) => self.using(&self.ast[path]),
            ast::DeclKind::StaticAssert { condition, message } => {
                if self.integer_constant(condition, "the condition of a static assertion") == Some(0) {
                    let message = message.map_or(String::new(), |message| format!(": {}", self.text(message)));
                    self.reporter.error("static-assertion", decl.span, format!("static assertion failed{message}"));
                }
            }
            ast::DeclKind::Error => self.declare(decl.name, Entity::Error),
        }
    }

    fn alias(&mut self, decl: &ast::Decl, written: ast::TypeId) {
        modifiers::check(&mut self.reporter, decl, modifiers::Declared::Alias);
        modifiers::semantic(&mut self.reporter, self.ast, decl, modifiers::Declared::Alias);
        let aliased @ Qualified { ty, .. } = self.qualified_type(written);
        if let Type::Struct(id) = self.types()[ty]
            && self.types()[id].name.is_empty()
        {
            self.program.types[id].name = self.text(decl.name.symbol).into();
        }
        match self.previous(decl.name.symbol) {
            Some((Entity::Type(old) | Entity::QualifiedType(old, _), previous)) if self.types().same(old, ty) => {
                self.index_redeclaration(decl.name, previous)
            }
            _ => self.declare(decl.name, aliased.entity()),
        }
    }

    fn namespace(&mut self, name: ast::Name, members: ast::List<ast::DeclId>) {
        let parent = self.declaration_scope();
        self.has_namespaces = true;
        let scope = match self.previous(name.symbol) {
            Some((Entity::Namespace(scope), previous)) => {
                self.index_redeclaration(name, previous);
                scope
            }
            _ if name.symbol == Symbol::EMPTY => parent,
            _ => {
                let text = self.text(name.symbol).to_owned();
                let (scope, _) = self.named_scope(ScopeKind::Namespace, parent, &text);
                self.declare(name, Entity::Namespace(scope));
                scope
            }
        };
        let outer = std::mem::replace(&mut self.context.scope, scope);
        self.declarations(members);
        self.context.scope = outer;
    }

    fn using_namespace(&mut self, path: ast::PathId) {
        let Some(scope) = self.resolve_scope(path) else { return };
        if self.scopes[scope].kind != ScopeKind::Namespace {
            return self.reporter.error("not-a-scope", self.ast[path].span, "expected the name of a namespace".into());
        }
        if self.context.function.is_some() {
            // The block puts its own scope back when it ends.
            self.context.scope = self.scopes.add(ScopeKind::Bindings, self.context.scope, None);
        }
        let imports = &self.scopes[self.context.scope].imports;
        if self.budget.spend(imports.len() / budget::COMPARISONS) && !imports.contains(&scope) {
            self.scopes[self.context.scope].imports.push(scope);
        }
    }

    fn using(&mut self, path: &ast::Path) {
        match self.resolve_path(path, "use of undeclared identifier") {
            Entity::Functions(set) => {
                for candidate in self.overload_sets[set as usize].clone() {
                    self.add_overload(path.last.name, candidate);
                }
            }
            entity if self.previous(path.last.name.symbol).is_some_and(|found| found.0 == entity) => {}
            entity => self.declare(path.last.name, entity),
        }
    }

    fn buffer(&mut self, decl: &ast::Decl, is_tbuffer: bool, members: ast::List<ast::DeclId>) {
        if self.context.function.is_some() || self.current_record().is_some() {
            return self.reporter.error(
                "misplaced-buffer",
                decl.span,
                "a buffer can only be declared at file scope".into(),
            );
        }
        let register = self.buffer_register(decl, if is_tbuffer { 't' } else { 'b' });
        let id = BufferId(self.program.buffers.len() as u32);
        let span = decl.name.span.or(decl.span);
        self.program.buffers.push(Buffer { name: decl.name.symbol, span, is_tbuffer, register, members: vec![] });
        let outer = self.context.buffer.replace(id);
        self.declarations(members);
        self.context.buffer = outer;
        self.check_mixed_offsets(id);
    }

    fn enumeration(
        &mut self,
        decl_id: ast::DeclId,
        is_scoped: bool,
        underlying: Option<ast::TypeId>,
        enumerators: Option<ast::List<ast::Enumerator>>,
    ) {
        let decl = &self.ast[decl_id];
        if enumerators.is_none() && !is_scoped && underlying.is_none() {
            self.reporter.error(
                "incomplete-type",
                decl.name.span,
                "an enum cannot be declared before it is defined".into(),
            );
        }
        let is_fixed = is_scoped || underlying.is_some();
        let underlying = underlying.map_or(Scalar::Int, |written| self.underlying_type(written));
        let (id, ty) = match self.previous(decl.name.symbol) {
            Some((Entity::Type(ty), previous))
                if let Type::Enum(id) = self.types()[ty]
                    && !(enumerators.is_some() && self.enums[id.index()].is_defined) =>
            {
                self.index_redeclaration(decl.name, previous);
                (id, ty)
            }
            _ => self.new_enum(decl.name, underlying, is_scoped),
        };
        self.defined.insert(decl_id, ty);
        let Some(enumerators) = enumerators.filter(|list| self.budget.spend(2 * budget::NAME_IN_SCOPE * list.len()))
        else {
            return;
        };
        self.enums[id.index()].is_defined = true;
        let scope = self.enums[id.index()].scope;
        let mut next = 0;
        for enumerator in &self.ast[enumerators] {
            let outer = std::mem::replace(&mut self.context.scope, scope);
            let value = enumerator.value.and_then(|value| self.integer_constant(value, "the value of an enumerator"));
            self.context.scope = outer;
            let value = value.unwrap_or(next);
            let scalar = if is_fixed || value <= i32::MAX.into() { underlying } else { Scalar::UInt };
            let value = Value::Int(value).cast(Scalar::Int64, scalar).as_int();
            next = value.wrapping_add(1);
            self.program.types[id].names.push(enumerator.name.symbol);
            self.program.types[id].values.push(value);
            match self.scopes.own(scope, enumerator.name.symbol) {
                Some((_, previous)) => self.redefinition(enumerator.name, previous),
                None if !is_scoped => self.declare(enumerator.name, Entity::Constant(ty, value)),
                None => {}
            }
            // Until the enum is complete, its enumerators are integers.
            self.scopes.insert(scope, enumerator.name, Entity::Constant(TypeId::scalar(scalar), value));
        }
        if !is_fixed && self.program.types[id].values.iter().all(|&value| value >= 0) {
            self.program.types[id].underlying = Scalar::UInt;
        }
        for (enumerator, &value) in self.ast[enumerators].iter().zip(&self.program.types[id].values) {
            let value = Value::Int(value).cast(Scalar::Int64, self.program.types[id].underlying).as_int();
            self.scopes.insert(scope, enumerator.name, Entity::Constant(ty, value));
        }
    }

    fn new_enum(&mut self, name: ast::Name, underlying: Scalar, is_scoped: bool) -> (EnumId, TypeId) {
        let id = EnumId(self.enums.len() as u32);
        let text = if name.symbol == Symbol::EMPTY { "(anonymous enum)" } else { self.text(name.symbol) }.to_owned();
        let (scope, full_name) = self.named_scope(ScopeKind::Enum, self.context.scope, &text);
        self.program.types.enums.push(Enum { name: full_name, underlying, is_scoped, names: vec![], values: vec![] });
        self.enums.push(EnumInfo { scope, is_defined: false });
        let ty = self.program.types.intern(Type::Enum(id));
        self.declare(name, Entity::Type(ty));
        (id, ty)
    }

    fn underlying_type(&mut self, written: ast::TypeId) -> Scalar {
        let ty = self.resolve_type(written);
        match self.types()[ty] {
            Type::Numeric(Numeric { scalar, shape: Shape::Scalar, .. }) if !scalar.is_float() => return scalar,
            Type::Error => {}
            _ => {
                let message = format!("an enum cannot be based on '{}', which is not an integer", self.type_name(ty));
                self.reporter.error("invalid-enum", self.ast[written].span, message);
            }
        }
        Scalar::Int
    }
}
