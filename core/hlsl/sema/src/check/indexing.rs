//! Fills in the [`Index`]. In a compile there is none, and each method here returns at once.

use rustc_hash::FxHashSet;

use super::*;
use crate::index::Completions;

impl Checker<'_> {
    #[inline]
    pub(super) fn is_for_editor(&self) -> bool {
        self.index.is_some()
    }

    /// Records what a name means, in `qualifier` or else in the scopes around.
    #[inline]
    pub(super) fn index_name(&mut self, qualifier: Option<ScopeId>, name: ast::Name) {
        if self.is_for_editor() {
            self.record_name(qualifier, name);
        }
    }

    /// Records what a name means after a value of this type and a `.`.
    #[inline]
    pub(super) fn index_member(&mut self, ty: TypeId, name: ast::Name) {
        if self.is_for_editor() {
            self.record_member(ty, name);
        }
    }

    pub(super) fn index_ident(&mut self, expr: ast::ExprId) {
        if let ast::Expr { kind: ast::ExprKind::Ident(symbol), span } = self.ast[expr] {
            self.index_name(None, ast::Name { symbol, span });
        }
    }

    /// Records the overload that a call has chosen.
    #[inline]
    pub(super) fn index_call(&mut self, name: ast::Name, function: FunctionId) {
        if let Some(index) = &mut self.index {
            index.references.push((name, Target::Declaration(self.program[function].span)));
        }
    }

    pub(super) fn index_redeclaration(&mut self, name: ast::Name, previous: Span) {
        if let Some(index) = &mut self.index {
            index.redeclarations.push((name, previous));
        }
    }

    /// Records the names in expressions that a compile does not check, because of an error or as they have no effect.
    pub(super) fn index_skipped(&mut self, exprs: &[ast::ExprId]) {
        if !self.is_for_editor() {
            return;
        }
        for &expr in exprs {
            match self.ast[expr].kind {
                ast::ExprKind::InitList(items) => self.index_skipped(&self.ast[items]),
                _ => _ = self.expr(expr),
            }
        }
    }

    /// Records the names in attributes such as `[[vk::binding(SLOT)]]`, which are for other compilers.
    #[inline]
    pub(super) fn index_ignored_attributes(&mut self, decl: &ast::Decl) {
        if self.is_for_editor() {
            for attribute in self.ast[decl.attributes].iter().filter(|attribute| attribute.namespace.is_some()) {
                self.index_skipped(&self.ast[attribute.args]);
            }
        }
    }

    /// How many statements of a block come before the cursor, if that is in the block.
    #[inline]
    pub(super) fn statements_before_cursor(&self, block: Span, stmts: &[ast::StmtId]) -> Option<usize> {
        let cursor = self.index.as_ref()?.cursor?.span.start;
        // A span that ends in another file, or in a macro, cannot be compared.
        let is_here = |end: u32| (cursor..=block.end).contains(&end) && end - block.start < limits::SOURCE_BYTES as u32;
        (block.start <= cursor && is_here(block.end)).then_some(())?;
        Some(stmts.iter().position(|&stmt| is_here(self.ast[stmt].span.end)).unwrap_or(stmts.len()))
    }

    /// Notes what is in scope near the cursor, in case the cursor itself is never checked.
    pub(super) fn index_scope(&mut self) {
        self.offer(Completions::Visible(self.visible_names()));
    }

    /// Records the names in the parts of a template that only an instance would check.
    pub(super) fn index_template_head(&mut self, id: ast::DeclId) {
        let decl = &self.ast[id];
        for default in self.ast.template_params(id).iter().filter_map(|param| param.default) {
            match default {
                ast::TemplateArg::Type(ty) => _ = self.resolve_type(ty),
                ast::TemplateArg::Value(value) => self.index_skipped(&[value]),
            }
        }
        self.qualified_arguments(decl.specialization.unwrap_or_default());
        match decl.kind {
            ast::DeclKind::Alias(ty) => _ = self.resolve_type(ty),
            ast::DeclKind::Variable { ty, init, .. } => {
                self.resolve_type(ty);
                self.index_skipped(init.as_slice());
            }
            _ => {}
        }
    }

    /// Runs `check`, and keeps what it finds only for the names that have no meaning yet.
    pub(super) fn index_unresolved(&mut self, check: impl FnOnce(&mut Self)) {
        let earlier = self.index.as_mut().map(|index| std::mem::take(&mut index.references)).unwrap_or_default();
        check(self);
        let Some(index) = &mut self.index else { return };
        let later = std::mem::replace(&mut index.references, earlier);
        if !later.is_empty() {
            let resolved: FxHashSet<ast::Name> = index.references.iter().map(|&(name, _)| name).collect();
            index.references.extend(later.into_iter().filter(|(name, _)| !resolved.contains(name)));
        }
    }

    #[inline(never)]
    fn record_name(&mut self, qualifier: Option<ScopeId>, name: ast::Name) {
        if self.is_cursor(name) {
            return self.offer(match qualifier {
                Some(scope) => Completions::Qualified(self.declared_names(&self.scopes.with_imports(scope))),
                None => Completions::Visible(self.visible_names()),
            });
        }
        let binding = self.scopes.binding(name.symbol, self.context.first_binding).filter(|_| qualifier.is_none());
        if let Some(&binding) = binding {
            return self.record_entity(name, binding.entity, binding.name.span);
        }
        let member = match qualifier {
            Some(scope) => self.scopes.find_with_owner(scope, name.symbol).map(|(_, member)| member),
            None => self.find_outwards(self.context.scope, name.symbol).map_or_else(|hidden| hidden, Some),
        };
        match member {
            Some(member) => self.record_entity(name, member.entity, member.span),
            None if qualifier.is_none() && self.builtin(name.symbol).is_some() => self.refer(name, Target::Builtin),
            None => {}
        }
    }

    #[inline(never)]
    fn record_member(&mut self, ty: TypeId, name: ast::Name) {
        if let Type::Struct(id) = self.types()[ty] {
            self.complete_instance(id, name.span);
        }
        let scope = self.record(ty).map(|record| record.scope);
        if self.is_cursor(name) {
            let names = scope.map(|scope| self.declared_names(&self.scopes.with_imports(scope)));
            return self.offer(Completions::Members(ty, names.unwrap_or_default()));
        }
        match scope.map(|scope| self.scopes.find_with_owner(scope, name.symbol)) {
            Some(Some((_, member))) if !member.span.is_none() => self.record_entity(name, member.entity, member.span),
            Some(None) => {}
            _ if ty == TypeId::ERROR => {}
            _ => self.refer(name, Target::BuiltinMember(ty)),
        }
    }

    fn record_entity(&mut self, name: ast::Name, entity: Entity, declaration: Span) {
        let target = match entity {
            Entity::Functions(set) => Target::Overloads(set),
            _ if declaration.is_none() => Target::Builtin,
            _ => Target::Declaration(declaration),
        };
        self.refer(name, target);
    }

    fn refer(&mut self, name: ast::Name, target: Target) {
        if let Some(index) = self.index.as_mut().filter(|_| name.symbol != Symbol::EMPTY) {
            index.references.push((name, target));
        }
    }

    fn is_cursor(&self, name: ast::Name) -> bool {
        self.index.as_ref().and_then(|index| index.cursor).is_some_and(|cursor| cursor.symbol == name.symbol)
    }

    /// In a template, the members that an instance has found are kept, as without arguments there may be none.
    fn offer(&mut self, completions: Completions) {
        let Some(index) = &mut self.index else { return };
        if !matches!(index.completions, Completions::Members(ty, _) if ty != TypeId::ERROR) {
            index.completions = completions;
        }
    }

    fn visible_names(&self) -> Vec<ast::Name> {
        let locals = self.scopes.bindings_from(self.context.first_binding).iter().rev().map(|binding| binding.name);
        let around = self.scopes.outwards(self.context.scope);
        let scopes: Vec<ScopeId> = around.flat_map(|scope| self.scopes.with_imports(scope)).collect();
        locals.chain(self.declared_names(&scopes)).collect()
    }

    /// In the order of the scopes, and then of the source.
    fn declared_names(&self, scopes: &[ScopeId]) -> Vec<ast::Name> {
        let mut names = Vec::new();
        for (scope, symbol) in
            self.scopes.all_names().take_while(|_| self.budget.spend(1 + scopes.len() / budget::COMPARISONS))
        {
            if let Some(rank) = scopes.iter().position(|&each| each == scope)
                && let Some((_, span)) = self.scopes.own(scope, symbol).filter(|(_, span)| !span.is_none())
            {
                names.push((rank, span, symbol));
            }
        }
        names.sort_unstable();
        names.into_iter().map(|(_, span, symbol)| ast::Name { symbol, span }).collect()
    }

    pub(super) fn finish_index(&mut self) -> Index {
        let mut index = *self.index.take().unwrap_or_default();
        if index.cursor.is_some() && matches!(index.completions, Completions::Unknown) {
            index.file_scope = self.visible_names();
        }
        let name_of = |candidate: &Candidate| match *candidate {
            Candidate::Function(id) => self.program[id].span,
            Candidate::Template(id) => self.template_name(id).span,
        };
        index.overload_sets = self.overload_sets.iter().map(|set| set.iter().map(name_of).collect()).collect();
        for (scope, symbol) in self.scopes.all_names().filter(|&(scope, _)| self.scopes[scope].template.is_none()) {
            match self.scopes.own(scope, symbol) {
                Some((Entity::Constant(ty, value), span)) => index.constants.push((span, ty, vec![Value::Int(value)])),
                Some((Entity::Type(ty) | Entity::QualifiedType(ty, _), span)) => index.types.push((span, ty)),
                _ => {}
            }
        }
        for (&id, values) in &self.local_values {
            let Local { span, ty, modifiers, .. } = self.program[id];
            if modifiers.contains(Modifiers::CONST) {
                index.constants.push((span, ty, values.to_vec()));
            }
        }
        index
    }
}
