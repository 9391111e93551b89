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

    fn check_template_definition(&mut self, id: ast::DeclId, parent: ScopeId) {
        let decl = &self.ast[id];
        let scope = self.scopes.add_template(id, parent);
        let outer = self.enter(scope);
        for param in self.ast.template_params(id) {
            let entity = param.ty.map_or(Entity::Error, |ty| Entity::UnknownValue(self.resolve_type(ty)));
            self.scopes.insert(scope, param.name, entity);
        }
        match decl.kind {
            ast::DeclKind::Function { .. } if has_body(decl) => {
                if let Some((function, info)) = self.signature(decl) {
                    let function = self.add_function(function, info);
                    self.functions[function.index()].pending = Some((id, scope));
                    self.check_body(function);
                }
            }
            // What a base would bring is unknown.
            ast::DeclKind::Record { bases, .. } if bases.is_empty() => {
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
