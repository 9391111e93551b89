//! Declares names, and finds what they mean.

use super::scope::{Binding, Member};
use super::*;
use crate::intrinsics::Intrinsic;

impl Checker<'_> {
    /// The scope that a declaration here belongs to, unless it is in a function.
    pub(super) fn declaration_scope(&self) -> ScopeId {
        let takes_declarations = |&scope: &ScopeId| self.scopes[scope].kind != ScopeKind::Bindings;
        self.scopes.outwards(self.context.scope).find(takes_declarations).unwrap_or(ScopeId::FILE)
    }

    /// The struct whose member is being declared.
    pub(super) fn current_record(&self) -> Option<TypeId> {
        match self.scopes[self.declaration_scope()].kind {
            ScopeKind::Record(record) if self.context.function.is_none() => Some(record),
            _ => None,
        }
    }

    /// The earlier declaration of this name in the current scope.
    pub(super) fn previous(&self, symbol: Symbol) -> Option<(Entity, Span)> {
        if self.context.function.is_none() {
            return self
                .scopes
                .own(self.declaration_scope(), symbol)
                .filter(|found| !matches!(found.0, Entity::Intrinsic(_)));
        }
        self.scopes.own_in_block(symbol)
    }

    pub(super) fn declare(&mut self, name: ast::Name, entity: Entity) {
        match self.previous(name.symbol) {
            Some((Entity::Error, _)) | None => {}
            Some(_) if entity == Entity::Error => return,
            // As in C, a variable or function may have the name of a struct or enum, and hides it.
            Some((Entity::Type(ty), _)) if self.hides_tag(entity, ty, name.symbol) => {}
            Some((_, span)) => return self.redefinition(name, span),
        }
        self.replace(name, entity);
    }

    #[cold]
    pub(super) fn redefinition(&mut self, name: ast::Name, previous: Span) {
        let error =
            Diagnostic::error("redefinition", name.span, format!("redefinition of '{}'", self.text(name.symbol)));
        self.reporter.report(if previous.is_none() {
            error
        } else {
            error.with_note(previous, "the previous definition is here")
        });
    }

    fn hides_tag(&self, entity: Entity, ty: TypeId, symbol: Symbol) -> bool {
        let is_value =
            matches!(entity, Entity::Local(_) | Entity::Global(_) | Entity::Field(..) | Entity::Functions(_));
        is_value && self.scope_of_type(ty).is_some() && self.type_name(ty).ends_with(self.text(symbol))
    }

    /// Declares a name, replacing any earlier declaration in this scope.
    pub(super) fn replace(&mut self, name: ast::Name, entity: Entity) {
        if name.symbol == Symbol::EMPTY {
            return;
        }
        if self.context.function.is_some() {
            self.scopes.bind(name, entity);
        } else {
            self.scopes.insert(self.declaration_scope(), name, entity);
        }
    }

    /// A scope that holds the block-scope names that are visible, for a struct that is defined in a function.
    pub(super) fn capture_bindings(&mut self) -> ScopeId {
        if self.context.function.is_none() {
            return self.context.scope;
        }
        let scope = self.scopes.add(ScopeKind::Bindings, self.context.scope, None);
        let visible = self.scopes.bindings_from(self.context.first_binding).to_vec();
        self.budget.spend(visible.len() * budget::NAME_IN_SCOPE);
        for Binding { name, entity, .. } in visible {
            self.scopes.insert(scope, name, entity);
        }
        scope
    }

    #[inline]
    pub(super) fn lookup(&mut self, symbol: Symbol) -> Option<Entity> {
        match self.scopes.binding(symbol, self.context.first_binding) {
            Some(binding) => Some(binding.entity),
            None => self.lookup_from(self.context.scope, symbol),
        }
    }

    /// A name in a template means what it meant where the template is written. What is declared later, or in a
    /// dependent base, is found only if the name has no other meaning.
    fn lookup_from(&mut self, scope: ScopeId, symbol: Symbol) -> Option<Entity> {
        match self.find_outwards(scope, symbol) {
            Ok(visible) => Some(visible.entity),
            Err(hidden) => self.builtin(symbol).or(hidden.map(|member| member.entity)),
        }
    }

    /// The declaration that is visible, or else the first that a template does not see.
    #[inline]
    pub(super) fn find_outwards(&self, scope: ScopeId, symbol: Symbol) -> Result<Member, Option<Member>> {
        let mut template = None;
        let mut hidden = None;
        for scope in self.scopes.outwards(scope) {
            template = template.or(self.scopes[scope].template);
            let Some((owner, member)) = self.scopes.find_with_owner(scope, symbol) else { continue };
            let is_visible = match self.scopes[scope].kind {
                ScopeKind::Namespace => template.is_none() || member.follows < template,
                _ => !self.scopes.is_in_dependent_base(scope, owner),
            };
            if is_visible {
                return Ok(member);
            }
            hidden.get_or_insert(member);
        }
        Err(hidden)
    }

    #[cold]
    pub(super) fn undeclared(&mut self, what: &str, name: ast::Name) {
        let locals = self.scopes.bindings_from(self.context.first_binding).iter().map(|binding| binding.name.symbol);
        let others = self.scopes.outwards(self.context.scope).flat_map(|scope| self.scopes.names_in(scope));
        let intrinsics = Intrinsic::ALL.iter().map(|intrinsic| intrinsic.name());
        let objects = ObjectKind::ALL.iter().map(|kind| kind.name());
        let text = self.text(name.symbol);
        let suggestion = self.reporter.suggestion(
            text,
            &mut locals.chain(others).map(|symbol| self.text(symbol)).chain(intrinsics).chain(objects),
        );
        let message = format!("{what} '{text}'{suggestion}");
        self.reporter.error("undeclared-name", name.span, message);
    }

    #[cold]
    pub(super) fn no_member(&mut self, scope: ScopeId, name: ast::Name) {
        let owner = self.text(self.scopes[scope].qualifier).trim_end_matches(':');
        let owner = if scope == ScopeId::FILE { "the global namespace".into() } else { format!("'{owner}'") };
        let text = self.text(name.symbol);
        let suggestion =
            self.reporter.suggestion(text, &mut self.scopes.names_in(scope).map(|symbol| self.text(symbol)));
        self.reporter.error("no-member", name.span, format!("no member named '{text}' in {owner}{suggestion}"));
    }

    /// What a path's last name means, before its template arguments. `what` starts the error if it means nothing.
    pub(super) fn resolve_path(&mut self, path: &ast::Path, what: &str) -> Entity {
        let mut scope = path.global.then_some(ScopeId::FILE);
        if let &[first, second] = &self.ast[path.qualifier]
            && (first.name.symbol, second.name.symbol) == (Symbol::STD, Symbol::IS_SAME)
            && self.lookup(Symbol::STD).is_none()
        {
            return self.is_same_value(second);
        }
        self.budget.spend(4 * path.qualifier.len());
        for &segment in &self.ast[path.qualifier] {
            let entity = match self.resolve_in(scope, segment.name, "use of undeclared identifier") {
                value if !value.can_qualify() => self.lookup_qualifier(scope, segment.name.symbol).unwrap_or(value),
                entity => entity,
            };
            scope = self.scope_of(entity, segment);
            if scope.is_none() {
                return Entity::Error;
            }
        }
        self.resolve_in(scope, path.last.name, what)
    }

    /// What a name before `::` means, in `qualifier` or else in the scopes around. Only namespaces and types count.
    fn lookup_qualifier(&self, qualifier: Option<ScopeId>, symbol: Symbol) -> Option<Entity> {
        let find = |scope| self.scopes.find_qualifier(scope, symbol);
        if let Some(scope) = qualifier {
            return find(scope);
        }
        let local = self.scopes.find_local_qualifier(symbol, self.context.first_binding);
        local.or_else(|| self.scopes.outwards(self.context.scope).find_map(find))
    }

    fn resolve_in(&mut self, scope: Option<ScopeId>, name: ast::Name, what: &str) -> Entity {
        let found = match scope {
            None => self.lookup(name.symbol),
            Some(ScopeId::FILE) => self.lookup_from(ScopeId::FILE, name.symbol),
            Some(scope) => self.scopes.find_member(scope, name.symbol),
        };
        self.index_name(scope, name);
        match (found, scope) {
            (Some(entity), _) => return entity,
            (None, Some(scope)) => self.no_member(scope, name),
            (None, None) => self.undeclared(what, name),
        }
        Entity::Error
    }

    /// The namespace, struct or enum that a whole path names.
    pub(super) fn resolve_scope(&mut self, path: ast::PathId) -> Option<ScopeId> {
        let path = &self.ast[path];
        let mut entity = self.resolve_path(path, "use of undeclared identifier");
        if !entity.can_qualify() && path.qualifier.is_empty() {
            entity = self.lookup_qualifier(None, path.last.name.symbol).unwrap_or(entity);
        }
        self.scope_of(entity, path.last)
    }

    fn scope_of(&mut self, entity: Entity, segment: ast::Segment) -> Option<ScopeId> {
        let ty = match entity {
            Entity::Error => return None,
            Entity::Namespace(scope) => return Some(scope),
            Entity::Type(_) | Entity::QualifiedType(..) | Entity::Template(_) => self.entity_type(entity, segment).ty,
            _ => TypeId::VOID,
        };
        if let Type::Struct(id) = self.types()[ty] {
            self.complete_instance(id, segment.name.span);
        }
        let scope = self.scope_of_type(ty);
        if scope.is_none() && ty != TypeId::ERROR {
            let message = format!("'{}' is not a struct, a namespace or an enum", self.text(segment.name.symbol));
            self.reporter.error("not-a-scope", segment.name.span, message);
        }
        scope
    }

    pub(super) fn scope_of_type(&self, ty: TypeId) -> Option<ScopeId> {
        match self.types()[ty] {
            Type::Struct(id) => Some(self.records[id.index()].scope),
            Type::Enum(id) => Some(self.enums[id.index()].scope),
            _ => None,
        }
    }

    /// A scope called `name` within `parent`, and its full name.
    pub(super) fn named_scope(&mut self, kind: ScopeKind, parent: ScopeId, name: &str) -> (ScopeId, String) {
        let full_name = [self.text(self.scopes[parent].qualifier), name].concat();
        self.budget.spend(full_name.len() / 2);
        let qualifier = self.program.names.intern(&[&full_name, "::"].concat());
        (self.scopes.add(kind, parent, Some(qualifier)), if name.is_empty() { String::new() } else { full_name })
    }
}
