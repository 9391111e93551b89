//! Finds the errors in templates that nothing instantiates.
//!
//! Each is checked with errors for its type parameters, so that only what does not depend on them is judged.

use super::functions::has_body;
use super::*;

impl Checker<'_> {
    pub(super) fn check_uninstantiated_templates(&mut self) {
        let functions = self.functions.len();
        let globals = self.program.globals.len();
        let exprs = self.program.exprs.len();
        let stmts = self.program.stmts.len();
        self.is_dependent_context = true;
        for at in 0..self.templates.len() {
            if self.templates[at].is_unused() {
                self.check_template_definition(self.templates[at].decl, self.templates[at].scope);
            }
        }
        self.functions.truncate(functions);
        self.program.functions.truncate(functions);
        self.program.globals.truncate(globals);
        self.program.exprs.truncate(exprs);
        self.program.stmts.truncate(stmts);
    }

    /// For an editor: checks the members of instances that nothing calls, and then every template without arguments.
    pub(super) fn check_unused_code(&mut self) {
        self.instantiate_bodies();
        let uncalled = (0..self.functions.len() as u32).map(FunctionId).filter(|id| {
            let function = &self.functions[id.index()];
            function.is_instantiated && !function.is_called
        });
        self.pending_instantiations = uncalled.collect();
        self.instantiate_bodies();
        self.index_unresolved(Self::check_every_template);
    }

    fn check_every_template(&mut self) {
        self.is_dependent_context = true;
        let mut next = 0;
        // Checking a struct declares its member templates, which then have their turn.
        let mut checked = rustc_hash::FxHashSet::default();
        while let Some(template) = self.templates.get(next) {
            next += 1;
            let scope = template.scope;
            for decl in [&[template.decl, template.first], &template.partials[..]].concat() {
                if checked.insert(decl) {
                    self.check_template_definition(decl, scope);
                }
            }
        }
    }

    fn check_template_definition(&mut self, id: ast::DeclId, parent: ScopeId) {
        let decl = &self.ast[id];
        let scope = self.scopes.add_template(id, parent);
        let outer = self.enter(scope);
        for param in self.ast.template_params(id) {
            let entity = param.ty.map_or(Entity::Error, |ty| Entity::UnknownValue(self.resolve_type(ty)));
            self.scopes.insert(scope, param.name, entity);
        }
        if self.is_for_editor() {
            self.index_template_head(id);
        }
        match decl.kind {
            ast::DeclKind::Function { .. } if has_body(decl) || self.is_for_editor() => {
                if let Some((function, info)) = self.signature(decl) {
                    let function = self.add_function(function, info);
                    self.functions[function.index()].pending = Some((id, scope));
                    self.check_body(function);
                }
            }
            // What a base would bring is unknown.
            ast::DeclKind::Record { bases, .. } if bases.is_empty() || self.is_for_editor() => {
                let name = self.text(decl.name.symbol).to_owned();
                let (record, _) = self.new_record(&name, decl.name.span, scope);
                self.scopes.insert(self.records[record.index()].scope, decl.name, Entity::Error);
                self.define_record(record, decl);
            }
            _ => {}
        }
        self.leave(outer);
    }
}
