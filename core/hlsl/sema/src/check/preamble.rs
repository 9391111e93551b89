//! The checker's state after the declarations at the start of a file, from which it can go on more than once.

use std::sync::LazyLock;

use super::*;

/// Stands in for the tree while nothing is being checked.
static NO_AST: LazyLock<Ast> = LazyLock::new(Ast::default);

#[derive(Clone)]
pub struct CheckedPreamble {
    checker: Checker<'static>,
    /// How many declarations of [`Ast::root`] have been checked.
    declarations: usize,
    /// Clones share the budget, and each starts from this count.
    steps: usize,
}

impl CheckedPreamble {
    /// Checks the declarations of a tree that is still to grow.
    pub fn new(ast: &Ast, names: &mut Interner, options: &Options, diagnostics: &mut Diagnostics) -> CheckedPreamble {
        let mut checker = Checker::new(ast, names.take(), *options);
        checker.advance(ast.root, diagnostics);
        std::mem::swap(names, &mut checker.program.names);
        *diagnostics = std::mem::take(&mut checker.reporter.diagnostics);
        let steps = checker.budget.spent();
        let checker = Checker { ast: &NO_AST, options: Options { entry: "", ..*options }, ..checker };
        CheckedPreamble { checker, declarations: ast.root.len(), steps }
    }

    /// Gives what [`check`] gives for the grown tree. Of the options, only the entry may have changed.
    pub fn finish(self, ast: &Ast, names: Interner, options: &Options, diagnostics: &mut Diagnostics) -> Program {
        let rest = ast.root.skip(self.declarations);
        self.resume(ast, names, options).finish(rest, diagnostics)
    }

    /// Checks all that can be checked of half-typed code, and gives what each name means. The program is not fit for
    /// code generation. `cursor` is a name that nothing declares, which stands where completions are wanted.
    pub fn finish_for_editor(
        self,
        ast: &Ast,
        names: Interner,
        options: &Options,
        cursor: Option<ast::Name>,
        diagnostics: &mut Diagnostics,
    ) -> (Program, Index) {
        let rest = ast.root.skip(self.declarations);
        let mut checker = self.resume(ast, names, options);
        checker.index.get_or_insert_default().cursor = cursor;
        checker.advance(rest, diagnostics);
        checker.check_unused_code();
        let index = checker.finish_index();
        *diagnostics = checker.reporter.diagnostics;
        (checker.program, index)
    }

    fn resume<'a>(self, ast: &'a Ast, names: Interner, options: &Options<'a>) -> Checker<'a> {
        let mut checker = Checker { ast, options: *options, ..self.checker };
        checker.budget.set_spent(self.steps);
        checker.program.names = names;
        checker
    }
}
