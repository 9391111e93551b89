//! Compares templates by how they are written: which two are the same, which is the more specialised, and what depends
//! on their parameters.

use super::*;

pub struct TemplateSyntax<'a> {
    pub ast: &'a Ast,
    pub scopes: &'a Scopes,
    pub budget: &'a Budget,
}

impl TemplateSyntax<'_> {
    /// Whether two declarations of function templates are written alike, but for the names of their parameters.
    pub fn same_template(&self, a: ast::DeclId, b: ast::DeclId, owner: ScopeId) -> bool {
        // Outside its struct, a member may call the struct's parameters by other names.
        let owner = [a, b].iter().any(|&decl| self.ast[decl].owner_template.is_some()).then_some(owner);
        self.budget.spend(budget::EXPRESSION) && self.profile(a, owner) == self.profile(b, owner)
    }

    /// A template's signature as numbers that are equal for equivalent declarations, as in Clang's `Profile`.
    fn profile(&self, id: ast::DeclId, owner: Option<ScopeId>) -> Vec<u64> {
        let decl = &self.ast[id];
        let params = self.ast.template_params(id);
        let owner_params = &self.ast[decl.owner_template.unwrap_or_default()];
        let mut profile = vec![];
        let mut visit = |part| {
            if !self.budget.spend(2 + (params.len() + owner_params.len()) / budget::COMPARISONS) {
                return;
            }
            profile.push(match part {
                Part::Name(symbol) if let Some(at) = params.iter().position(|param| param.name.symbol == symbol) => {
                    at as u64
                }
                Part::Name(symbol) if owner_params.iter().any(|param| param.name.symbol == symbol) => u64::MAX,
                Part::Name(symbol) if owner.is_some_and(|owner| self.is_parameter_of(owner, symbol)) => u64::MAX,
                Part::Name(symbol) => 1 << 32 | u64::from(symbol.0),
                Part::Fixed(key) => 2 << 32 | u64::from(key),
            });
        };
        for param in params {
            visit(Part::Fixed(param.ty.is_some().into()));
            param.ty.into_iter().for_each(|ty| self.visit_type(ty, &mut visit));
        }
        if let ast::DeclKind::Function { params, result, .. } = decl.kind {
            self.visit_type(result, &mut visit);
            for &param in &self.ast[params] {
                if let ast::DeclKind::Variable { ty, .. } = self.ast[param].kind {
                    visit(Part::Fixed(self.ast[param].modifiers.contains(Written::OUT).into()));
                    self.visit_type(ty, &mut visit);
                }
            }
        }
        profile
    }

    fn is_parameter_of(&self, owner: ScopeId, symbol: Symbol) -> bool {
        let binds = |scope| self.scopes[scope].kind == ScopeKind::Bindings && self.scopes.own(scope, symbol).is_some();
        self.scopes.outwards(owner).any(binds)
    }

    /// Whether a type that is written in `scope` names a parameter or a member of a template around it.
    pub fn is_dependent(&self, ty: ast::TypeId, scope: ScopeId) -> bool {
        let is_in_template = |scope| self.scopes.outwards(scope).any(|scope| self.scopes[scope].template.is_some());
        let mut is_dependent = false;
        self.visit_type(ty, &mut |part| {
            if let Part::Name(symbol) = part {
                let owner = self.scopes.outwards(scope).find(|&scope| self.scopes.own(scope, symbol).is_some());
                is_dependent |= owner.is_some_and(is_in_template);
            }
        });
        is_dependent
    }

    /// How much a template spells out. It decides where partial ordering does not.
    pub fn specificity_of_function(&self, decl: ast::DeclId) -> usize {
        let ast::DeclKind::Function { params, .. } = self.ast[decl].kind else { return 0 };
        let mut parts = 0;
        for &param in &self.ast[params] {
            if let ast::DeclKind::Variable { ty, .. } = self.ast[param].kind {
                self.visit_type(ty, &mut |_| parts += 1);
            }
        }
        self.budget.spend(parts);
        specificity(parts, self.ast.template_params(decl).len())
    }

    pub fn specificity_of_partial(&self, decl: ast::DeclId) -> usize {
        if self.ast.template_params(decl).is_empty() {
            return usize::MAX;
        }
        let mut parts = 0;
        self.visit_arguments(self.ast[decl].specialization.unwrap_or_default(), &mut |_| parts += 1);
        specificity(parts, self.ast.template_params(decl).len())
    }

    fn visit_type(&self, ty: ast::TypeId, visit: &mut dyn FnMut(Part)) {
        match self.ast[ty].kind {
            ast::TypeKind::Numeric(written) => {
                let numeric = Numeric::from_syntax(written, true);
                visit(Part::Fixed(TypeId::numeric(numeric.scalar, numeric.shape).0));
                // It is as specific as the `vector<float, 3>` that it stands for.
                let arguments = [0, 2, 3][usize::from(numeric.shape != Shape::Scalar)
                    + usize::from(matches!(numeric.shape, Shape::Matrix(..)))];
                (0..arguments).for_each(|_| visit(Part::Fixed(0)));
            }
            ast::TypeKind::Named(path) => self.visit_path(path, visit),
            ast::TypeKind::Array { element, size } => {
                self.visit_type(element, visit);
                visit(Part::Fixed(u32::MAX));
                size.into_iter().for_each(|size| self.visit_value(size, visit));
            }
            _ => visit(Part::Fixed(TypeId::VOID.0)),
        }
    }

    fn visit_path(&self, path: ast::PathId, visit: &mut dyn FnMut(Part)) {
        let path = &self.ast[path];
        for segment in self.ast[path.qualifier].iter().chain([&path.last]) {
            visit(Part::Name(segment.name.symbol));
            self.visit_arguments(segment.args.unwrap_or_default(), visit);
        }
    }

    fn visit_arguments(&self, args: ast::List<ast::TemplateArg>, visit: &mut dyn FnMut(Part)) {
        for &arg in &self.ast[args] {
            match arg {
                ast::TemplateArg::Type(ty) => {
                    if self.ast[ty].modifiers.contains(Written::CONST) {
                        visit(Part::Name(Symbol::CONST));
                    }
                    self.visit_type(ty, visit);
                }
                ast::TemplateArg::Value(value) => self.visit_value(value, visit),
            }
        }
    }

    fn visit_value(&self, value: ast::ExprId, visit: &mut dyn FnMut(Part)) {
        match self.ast[value].kind {
            ast::ExprKind::Ident(symbol) => visit(Part::Name(symbol)),
            ast::ExprKind::Path(path) => self.visit_path(path, visit),
            ast::ExprKind::Int { value, .. } => visit(Part::Fixed(value as u32)),
            ast::ExprKind::Bool(value) => visit(Part::Fixed(value.into())),
            ast::ExprKind::Paren(inner) => self.visit_value(inner, visit),
            ast::ExprKind::SizeOfType(ty) => self.visit_type(ty, visit),
            ast::ExprKind::Unary { op, operand } => {
                visit(Part::Fixed(op as u32));
                self.visit_value(operand, visit);
            }
            ast::ExprKind::Binary { first, rest } => {
                self.visit_value(first, visit);
                for operand in &self.ast[rest] {
                    visit(Part::Fixed(operand.op as u32));
                    self.visit_value(operand.value, visit);
                }
            }
            // Any other expression is taken to differ from all the rest.
            _ => visit(Part::Fixed(value.0)),
        }
    }
}

/// One word of a type as it is written.
enum Part {
    Name(Symbol),
    Fixed(u32),
}

/// Never 0, which stands for the primary template.
fn specificity(parts: usize, params: usize) -> usize {
    (parts + 1) * 64 - params.min(63)
}
