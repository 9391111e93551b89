//! C++'s partial ordering: which of two templates that both fit some arguments is the more specialised.
//!
//! One is at least as specialised as the other if the other's parameters can be deduced from its pattern. Both are known
//! to match the same arguments, so the parts that name no parameter agree and need not be resolved.

use hlsl_syntax::ast::{self, Ast, Modifiers};

use super::budget::Budget;

#[derive(Clone, PartialEq)]
enum Pattern {
    /// A template parameter, by position.
    Parameter(usize),
    /// Something that names no parameter.
    Concrete,
    /// A part from which nothing is deduced, such as `typename T::type` or `N + 1`.
    NonDeduced,
    Const(Box<Pattern>),
    Volatile(Box<Pattern>),
    /// An instance of a template, or an array, and its arguments. The first is the template itself.
    Instance(Vec<Pattern>),
}

impl Pattern {
    fn is_concrete(&self) -> bool {
        match self {
            Pattern::Concrete => true,
            Pattern::Parameter(_) | Pattern::NonDeduced => false,
            Pattern::Const(inner) | Pattern::Volatile(inner) => inner.is_concrete(),
            Pattern::Instance(parts) => parts.iter().all(Pattern::is_concrete),
        }
    }
}

/// Whether `first` is more specialised than `second`. Both are partial specialisations, or both function templates.
/// Only the first `arguments` parameters of a function count.
pub fn is_more_specialized(
    ast: &Ast,
    budget: &Budget,
    first: ast::DeclId,
    second: ast::DeclId,
    arguments: usize,
) -> bool {
    let [first, second] = [first, second].map(|decl| {
        let reader = PatternReader { ast, budget, params: ast.template_params(decl) };
        reader.declaration(&ast[decl], arguments)
    });
    let deduces = |general, specific| deduce(general, specific, &mut vec![]);
    deduces(&second, &first) && !deduces(&first, &second)
}

fn deduce<'a>(general: &Pattern, specific: &'a Pattern, deduced: &mut Vec<Option<&'a Pattern>>) -> bool {
    match (general, specific) {
        (Pattern::NonDeduced, _) => true,
        (&Pattern::Parameter(at), _) => {
            deduced.resize(deduced.len().max(at + 1), None);
            *deduced[at].get_or_insert(specific) == specific
        }
        (Pattern::Const(general), Pattern::Const(specific))
        | (Pattern::Volatile(general), Pattern::Volatile(specific)) => deduce(general, specific, deduced),
        (Pattern::Instance(general), Pattern::Instance(specific)) => {
            general.iter().zip(specific).all(|(general, specific)| deduce(general, specific, deduced))
        }
        _ => specific.is_concrete(),
    }
}

struct PatternReader<'a> {
    ast: &'a Ast,
    budget: &'a Budget,
    params: &'a [ast::TemplateParam],
}

impl PatternReader<'_> {
    fn declaration(&self, decl: &ast::Decl, arguments: usize) -> Pattern {
        let ast::DeclKind::Function { params, .. } = decl.kind else {
            return self.instance(Pattern::Concrete, decl.specialization.unwrap_or_default());
        };
        let pattern = |&param: &ast::DeclId| match self.ast[param].kind {
            ast::DeclKind::Variable { ty, .. } => self.unqualified_type(ty),
            _ => Pattern::NonDeduced,
        };
        Pattern::Instance(self.ast[params].iter().take(arguments).map(pattern).collect())
    }

    fn instance(&self, template: Pattern, args: ast::List<ast::TemplateArg>) -> Pattern {
        let pattern = |&arg: &ast::TemplateArg| match arg {
            ast::TemplateArg::Type(ty) => self.qualified_type(ty),
            ast::TemplateArg::Value(value) => self.value(value),
        };
        Pattern::Instance(std::iter::once(template).chain(self.ast[args].iter().map(pattern)).collect())
    }

    fn qualified_type(&self, ty: ast::TypeId) -> Pattern {
        let mut pattern = self.unqualified_type(ty);
        if self.ast[ty].modifiers.contains(Modifiers::VOLATILE) {
            pattern = Pattern::Volatile(Box::new(pattern));
        }
        if self.ast[ty].modifiers.contains(Modifiers::CONST) { Pattern::Const(Box::new(pattern)) } else { pattern }
    }

    fn unqualified_type(&self, ty: ast::TypeId) -> Pattern {
        match self.ast[ty].kind {
            _ if !self.budget.spend(4 + self.params.len()) => Pattern::NonDeduced,
            ast::TypeKind::Array { element, size } => {
                let size = size.map_or(Pattern::Concrete, |size| self.value(size));
                Pattern::Instance(vec![Pattern::Concrete, self.unqualified_type(element), size])
            }
            ast::TypeKind::Named(path) => self.path(&self.ast[path]),
            ast::TypeKind::Of(_) => Pattern::NonDeduced,
            _ => Pattern::Concrete,
        }
    }

    fn path(&self, path: &ast::Path) -> Pattern {
        let segment = |segment: &ast::Segment| {
            let name = self.name(segment.name.symbol);
            segment.args.map_or(name.clone(), |args| self.instance(name, args))
        };
        if self.ast[path.qualifier].iter().all(|qualifier| segment(qualifier).is_concrete()) {
            segment(&path.last)
        } else {
            Pattern::NonDeduced
        }
    }

    fn value(&self, value: ast::ExprId) -> Pattern {
        match self.ast[value].kind {
            ast::ExprKind::Ident(symbol) => self.name(symbol),
            ast::ExprKind::Path(path) => self.path(&self.ast[path]),
            ast::ExprKind::Int { .. } | ast::ExprKind::Bool(_) | ast::ExprKind::Char(_) => Pattern::Concrete,
            ast::ExprKind::Unary { operand, .. } if self.value(operand).is_concrete() => Pattern::Concrete,
            _ => Pattern::NonDeduced,
        }
    }

    fn name(&self, symbol: hlsl_syntax::Symbol) -> Pattern {
        self.params.iter().position(|param| param.name.symbol == symbol).map_or(Pattern::Concrete, Pattern::Parameter)
    }
}
