//! Finds a template's arguments by matching the types that it names against actual ones.

use hlsl_syntax::builtin::BuiltinType;

use super::*;

struct Deduction<'a> {
    params: &'a [ast::TemplateParam],
    found: SmallVec<[Option<Argument>; 3]>,
    /// How many arguments were written. These are not deduced.
    explicit: usize,
}

impl Deduction<'_> {
    fn position(&self, symbol: Symbol) -> Option<usize> {
        self.params.iter().position(|param| param.name.symbol == symbol)
    }
}

impl<'a> Checker<'a> {
    /// The instance of a function template that takes these types, if there is one. Nothing is reported if not.
    pub(super) fn deduce_call(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        types: &[TypeId],
        result: Option<TypeId>,
        span: Span,
    ) -> Option<FunctionId> {
        let first = self.templates[template.index()].first;
        let ast::DeclKind::Function { params, result: result_pattern, .. } = self.ast[first].kind else { return None };
        let mut deduction = self.deduction(self.template_params(first), explicit);
        for (&param, &ty) in self.ast[params].iter().zip(types) {
            if let ast::DeclKind::Variable { ty: pattern, .. } = self.ast[param].kind
                && !self.deduce_type(&mut deduction, pattern, ty)
            {
                return None;
            }
        }
        if let Some(result) = result {
            self.deduce_type(&mut deduction, result_pattern, result);
        }
        self.tentatively(|checker| {
            let args = checker.complete_arguments(template, deduction.found, span)?;
            checker.function_instance(template, args, span)
        })
    }

    /// The values of `params` that make `pattern` equal to `args`.
    pub(super) fn deduce_pattern(
        &mut self,
        params: &'a [ast::TemplateParam],
        pattern: ast::List<ast::TemplateArg>,
        args: &[Argument],
        scope: ScopeId,
    ) -> Option<Arguments> {
        let mut deduction = self.deduction(params, &[]);
        if !self.deduce_list(&mut deduction, pattern, args) {
            return None;
        }
        let found: Arguments = deduction.found.into_iter().collect::<Option<_>>()?;
        let substituted = self.tentatively(|checker| {
            let bindings = checker.bind_parameters(params, &found, scope);
            let outer = checker.enter(bindings);
            let substituted = checker.template_arguments(pattern);
            checker.context = outer;
            substituted
        })?;
        substituted.iter().zip(args).all(|(&a, &b)| self.same_argument(a, b)).then_some(found)
    }

    /// Forgets the errors of an attempt that fails, unless it ran into a limit or left a struct broken.
    fn tentatively<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (count, broken) = (self.diagnostics.len(), self.broken_instances);
        let result = attempt(self);
        if result.is_none()
            && self.broken_instances == broken
            && self.diagnostics[count..].iter().all(|found| found.fault == diagnostics::Fault::Input)
        {
            self.diagnostics.truncate(count);
        }
        result
    }

    fn deduction(&self, params: &'a [ast::TemplateParam], explicit: &[Argument]) -> Deduction<'a> {
        let mut found: SmallVec<_> = explicit.iter().copied().map(Some).collect();
        found.resize(params.len().max(explicit.len()), None);
        Deduction { params, found, explicit: explicit.len() }
    }

    fn same_argument(&self, a: Argument, b: Argument) -> bool {
        match (a, b) {
            (Argument::Type(a), Argument::Type(b)) => self.types().same(a, b),
            _ => a == b,
        }
    }

    /// Returns whether that agrees with what is known.
    fn bind(&self, deduction: &mut Deduction, symbol: Symbol, arg: Argument) -> bool {
        match deduction.position(symbol).filter(|&at| at >= deduction.explicit) {
            Some(at) => self.same_argument(*deduction.found[at].get_or_insert(arg), arg),
            None => true,
        }
    }

    fn deduce_list(&self, deduction: &mut Deduction, patterns: ast::List<ast::TemplateArg>, args: &[Argument]) -> bool {
        self.ast[patterns].iter().zip(args).all(|(&pattern, &arg)| match (pattern, arg) {
            (ast::TemplateArg::Type(pattern), Argument::Type(ty)) => self.deduce_type(deduction, pattern, ty),
            (ast::TemplateArg::Value(pattern), _) => self.deduce_value(deduction, pattern, arg),
            _ => false,
        })
    }

    fn deduce_value(&self, deduction: &mut Deduction, pattern: ast::ExprId, arg: Argument) -> bool {
        match self.ast[pattern].kind {
            ast::ExprKind::Ident(symbol) => self.bind(deduction, symbol, arg),
            _ => true,
        }
    }

    /// Returns false only for a contradiction. A type of the wrong form leaves its parameters unknown.
    fn deduce_type(&self, deduction: &mut Deduction, pattern: ast::TypeId, ty: TypeId) -> bool {
        match (self.ast[pattern].kind, self.types()[ty]) {
            (ast::TypeKind::Array { element: pattern, size }, Type::Array(element, length)) => {
                let agrees =
                    |(size, length): (_, u32)| self.deduce_value(deduction, size, Argument::Value(length.into()));
                size.zip(length).is_none_or(agrees) && self.deduce_type(deduction, pattern, element)
            }
            (ast::TypeKind::Named(path), _) => {
                let path = &self.ast[path];
                match path.last.args {
                    None if path.qualifier.is_empty() => {
                        self.bind(deduction, path.last.name.symbol, Argument::Type(self.types().canonical(ty)))
                    }
                    None => true,
                    Some(patterns) => {
                        let args = self.arguments_as(path.last.name.symbol, ty);
                        args.is_none_or(|args| self.deduce_list(deduction, patterns, &args))
                    }
                }
            }
            _ => true,
        }
    }

    /// The arguments that make `ty`, or a base of it, from the template called `name`.
    fn arguments_as(&self, name: Symbol, ty: TypeId) -> Option<Arguments> {
        let number = |value: u8| Argument::Value(value.into());
        match (name.builtin_type(), self.types()[ty]) {
            (Some(builtin), Type::Numeric(Numeric { scalar, shape, .. })) => {
                let scalar = Argument::Type(TypeId::scalar(scalar));
                match (builtin, shape) {
                    (BuiltinType::Vector, Shape::Vector(length)) => Some(smallvec::smallvec![scalar, number(length)]),
                    (BuiltinType::Matrix, Shape::Matrix(rows, columns)) => {
                        Some(smallvec::smallvec![scalar, number(rows), number(columns)])
                    }
                    _ => None,
                }
            }
            (Some(builtin), Type::Object(object)) if builtin.name() == object.kind.name() => {
                let element = (object.element != TypeId::VOID).then_some(Argument::Type(object.element));
                Some(element.into_iter().chain([Argument::Value(object.count.into())]).collect())
            }
            (_, Type::Struct(id)) => match self.instance_of(ty) {
                Some((template, args)) if self.ast[self.templates[template.index()].decl].name.symbol == name => {
                    Some(args.into())
                }
                _ => self.arguments_as(name, self.types()[id].base?),
            },
            _ => None,
        }
    }

    /// Whether two declarations of function templates are written alike, but for the names of their parameters.
    pub(super) fn same_template(&self, a: ast::DeclId, b: ast::DeclId) -> bool {
        self.template_outline(a) == self.template_outline(b)
    }

    fn template_outline(&self, id: ast::DeclId) -> Vec<u64> {
        let (decl, params) = (&self.ast[id], self.template_params(id));
        let mut outline: Vec<_> = params.iter().map(|param| u64::from(param.ty.is_some())).collect();
        let owner_params = &self.ast[decl.owner_template.unwrap_or_default()];
        let mut visit = |part| {
            outline.push(match part {
                Part::Name(symbol) if let Some(at) = params.iter().position(|param| param.name.symbol == symbol) => {
                    at as u64
                }
                Part::Name(symbol) if owner_params.iter().any(|param| param.name.symbol == symbol) => u64::MAX,
                Part::Name(symbol) if self.is_bound_parameter(symbol) => u64::MAX,
                Part::Name(symbol) => 1 << 32 | u64::from(symbol.0),
                Part::Fixed(key) => 2 << 32 | u64::from(key),
            });
        };
        if let ast::DeclKind::Function { params, result, .. } = decl.kind {
            self.visit_type(result, &mut visit);
            for &param in &self.ast[params] {
                if let ast::DeclKind::Variable { ty, .. } = self.ast[param].kind {
                    visit(Part::Fixed(self.ast[param].modifiers.contains(Written::OUT).into()));
                    self.visit_type(ty, &mut visit);
                }
            }
        }
        outline
    }

    /// Whether some struct template has a parameter of this name.
    fn is_bound_parameter(&self, symbol: Symbol) -> bool {
        let is_record = |template: &&Template| matches!(self.ast[template.decl].kind, ast::DeclKind::Record { .. });
        let mut params =
            self.templates.iter().filter(is_record).flat_map(|template| self.template_params(template.decl));
        params.any(|param| param.name.symbol == symbol)
    }

    /// Of two templates that fit, the one that spells more out is the more specialised.
    pub(super) fn specificity_of_function(&self, template: TemplateId) -> usize {
        let decl = self.templates[template.index()].first;
        let ast::DeclKind::Function { params, .. } = self.ast[decl].kind else { return 0 };
        let mut parts = 0;
        for &param in &self.ast[params] {
            if let ast::DeclKind::Variable { ty, .. } = self.ast[param].kind {
                self.visit_type(ty, &mut |_| parts += 1);
            }
        }
        specificity(parts, self.template_params(decl).len())
    }

    pub(super) fn specificity_of_partial(&self, decl: ast::DeclId) -> usize {
        let mut parts = 0;
        self.visit_arguments(self.ast[decl].specialization.unwrap_or_default(), &mut |_| parts += 1);
        specificity(parts, self.template_params(decl).len())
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
                ast::TemplateArg::Type(ty) => self.visit_type(ty, visit),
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
