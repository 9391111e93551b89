//! Finds a template's arguments by matching the types that it names against actual ones.

use hlsl_syntax::builtin::BuiltinType;

use super::*;

struct Deduction<'a> {
    params: &'a [ast::TemplateParam],
    found: SmallVec<[Option<TemplateArgument>; 3]>,
    /// How many arguments were written. These are not deduced.
    explicit: usize,
    /// How many alias templates have been looked through to get here.
    aliases: u8,
}

/// A chain of alias templates is followed this far, which bounds the call stack.
const ALIAS_DEPTH: u8 = 4;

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
        explicit: &[TemplateArgument],
        types: &[TypeId],
        result: Option<TypeId>,
        span: Span,
    ) -> Option<FunctionId> {
        let first = self.templates[template.index()].first;
        let ast::DeclKind::Function { params, result: result_pattern, .. } = self.ast[first].kind else { return None };
        let mut deduction = self.deduction(self.ast.template_params(first), explicit)?;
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
        self.with_sfinae(|checker| {
            let args = checker.complete_arguments(template, deduction.found, span)?;
            checker.function_instance(template, args, span)
        })
    }

    /// The values of `params` that make `pattern` equal to `args`, as arguments of `template`.
    pub(super) fn deduce_pattern(
        &mut self,
        template: TemplateId,
        head: TemplateHead<'a>,
        pattern: ast::List<ast::TemplateArg>,
        args: &[TemplateArgument],
        scope: ScopeId,
    ) -> Option<TemplateArguments> {
        let mut deduction = self.deduction(head.params, &[])?;
        if !self.deduce_list(&mut deduction, pattern, args) {
            return None;
        }
        let found: TemplateArguments = deduction.found.into_iter().collect::<Option<_>>()?;
        let substituted = self.with_sfinae(|checker| {
            let bindings = checker.bind_parameters(head, &found, scope);
            let outer = checker.enter(bindings);
            let substituted = checker.written_arguments(template, pattern, Span::NONE);
            checker.leave(outer);
            substituted
        })?;
        substituted.iter().zip(args).all(|(&a, &b)| self.same_argument(a, b)).then_some(found)
    }

    /// SFINAE: drops the errors of a failed substitution, unless it met a limit or made an invalid struct.
    fn with_sfinae<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let count = self.reporter.diagnostics.len();
        let broken = self.invalid_instances;
        let result = attempt(self);
        if result.is_none()
            && self.invalid_instances == broken
            && self.reporter.diagnostics[count..].iter().all(|found| found.fault == diagnostics::Fault::Input)
        {
            self.reporter.diagnostics.truncate(count);
        }
        result
    }

    fn deduction(&self, params: &'a [ast::TemplateParam], explicit: &[TemplateArgument]) -> Option<Deduction<'a>> {
        self.budget.spend(4 + params.len() + explicit.len()).then_some(())?;
        let mut found: SmallVec<_> = explicit.iter().copied().map(Some).collect();
        found.resize(params.len().max(explicit.len()), None);
        Some(Deduction { params, found, explicit: explicit.len(), aliases: 0 })
    }

    fn canonical_argument(&self, arg: TemplateArgument) -> TemplateArgument {
        arg.as_type()
            .map_or(arg, |qualified| Qualified { ty: self.types().canonical(qualified.ty), ..qualified }.into())
    }

    pub(super) fn canonical_arguments(&self, args: &[TemplateArgument]) -> TemplateArguments {
        args.iter().map(|&arg| self.canonical_argument(arg)).collect()
    }

    pub(super) fn same_argument(&self, a: TemplateArgument, b: TemplateArgument) -> bool {
        self.canonical_argument(a) == self.canonical_argument(b)
    }

    /// Deduces `arg` for the parameter `symbol`. Returns false if that contradicts an earlier deduction.
    fn bind(&self, deduction: &mut Deduction, symbol: Symbol, arg: TemplateArgument) -> bool {
        self.budget.spend(deduction.params.len() / budget::COMPARISONS)
            && match deduction.position(symbol).filter(|&at| at >= deduction.explicit) {
                Some(at) => self.same_argument(*deduction.found[at].get_or_insert(arg), arg),
                None => true,
            }
    }

    fn deduce_list(
        &self,
        deduction: &mut Deduction,
        patterns: ast::List<ast::TemplateArg>,
        args: &[TemplateArgument],
    ) -> bool {
        self.ast[patterns].iter().zip(args).all(|(&pattern, &arg)| match pattern {
            _ if !self.budget.spend(2) => false,
            ast::TemplateArg::Type(pattern) => self.deduce_argument(deduction, pattern, arg),
            ast::TemplateArg::Value(pattern) => self.deduce_value(deduction, pattern, arg),
        })
    }

    /// A parameter that stands alone takes the qualifiers that the pattern does not spell.
    fn deduce_argument(&self, deduction: &mut Deduction, pattern: ast::TypeId, arg: TemplateArgument) -> bool {
        let ast::Type { kind, modifiers, .. } = self.ast[pattern];
        let lone_name = match kind {
            ast::TypeKind::Named(path) if self.ast[path].qualifier.is_empty() && self.ast[path].last.args.is_none() => {
                Some(self.ast[path].last.name.symbol)
            }
            _ => None,
        };
        let spelled = Qualifiers::written(modifiers);
        match (self.canonical_argument(arg).as_type(), lone_name) {
            (Some(given), _) if !spelled.is_empty() && given.qualifiers.contains(Qualifiers::REFERENCE) => false,
            (Some(given), Some(name)) => {
                self.bind(deduction, name, Qualified { qualifiers: given.qualifiers - spelled, ..given }.into())
            }
            (Some(given), None) => self.deduce_type(deduction, pattern, given.ty),
            (None, Some(name)) => self.bind(deduction, name, arg),
            (None, None) => matches!(arg, TemplateArgument::Template(_)),
        }
    }

    fn deduce_value(&self, deduction: &mut Deduction, pattern: ast::ExprId, arg: TemplateArgument) -> bool {
        match self.ast[pattern].kind {
            ast::ExprKind::Ident(symbol) => self.bind(deduction, symbol, arg),
            _ => true,
        }
    }

    /// Returns false only for a contradiction. A type of the wrong form leaves its parameters unknown.
    fn deduce_type(&self, deduction: &mut Deduction, pattern: ast::TypeId, ty: TypeId) -> bool {
        match (self.ast[pattern].kind, self.types()[ty]) {
            _ if !self.budget.spend(1) => false,
            (ast::TypeKind::Array { element: pattern, size }, Type::Array(element, length)) => {
                let agrees = |(size, length): (_, u32)| {
                    self.deduce_value(deduction, size, TemplateArgument::Value(length.into()))
                };
                size.zip(length).is_none_or(agrees) && self.deduce_type(deduction, pattern, element)
            }
            (ast::TypeKind::Named(path), _) => {
                let path = &self.ast[path];
                match path.last.args {
                    None if path.qualifier.is_empty() => {
                        self.bind(deduction, path.last.name.symbol, TemplateArgument::Type(self.types().canonical(ty)))
                    }
                    None => true,
                    Some(patterns)
                        if let Some(at) = deduction.position(path.last.name.symbol)
                            && deduction.params[at].is_template =>
                    {
                        self.instance_of(ty).is_none_or(|(template, args)| {
                            self.bind(deduction, path.last.name.symbol, TemplateArgument::Template(template))
                                && self.deduce_list(deduction, patterns, args)
                        })
                    }
                    Some(patterns) => {
                        let name = path.last.name.symbol;
                        let args =
                            self.arguments_as(name, ty).or_else(|| self.alias_arguments(name, ty, deduction.aliases));
                        args.is_none_or(|args| self.deduce_list(deduction, patterns, &args))
                    }
                }
            }
            _ => true,
        }
    }

    /// The arguments that make `ty` from an alias template called `name`.
    fn alias_arguments(&self, name: Symbol, ty: TypeId, aliases: u8) -> Option<TemplateArguments> {
        (aliases < ALIAS_DEPTH && self.budget.spend(self.templates.len() / 4)).then_some(())?;
        self.templates.iter().find_map(|template| {
            let ast::Decl { kind: ast::DeclKind::Alias(aliased), name: found, .. } = self.ast[template.decl] else {
                return None;
            };
            (found.symbol == name).then_some(())?;
            let mut deduction =
                Deduction { aliases: aliases + 1, ..self.deduction(self.ast.template_params(template.decl), &[])? };
            self.deduce_type(&mut deduction, aliased, ty).then_some(())?;
            Some(deduction.found.into_iter().map_while(|arg| arg).collect())
        })
    }

    /// The arguments that make `ty`, or a base of it, from the template called `name`.
    fn arguments_as(&self, name: Symbol, ty: TypeId) -> Option<TemplateArguments> {
        let number = |value: u8| TemplateArgument::Value(value.into());
        match (name.builtin_type(), self.types()[ty]) {
            (Some(builtin), Type::Numeric(Numeric { scalar, shape, .. })) => {
                let scalar = TemplateArgument::Type(TypeId::scalar(scalar));
                match (builtin, shape) {
                    (BuiltinType::Vector, Shape::Vector(length)) => Some(smallvec::smallvec![scalar, number(length)]),
                    (BuiltinType::Matrix, Shape::Matrix(rows, columns)) => {
                        Some(smallvec::smallvec![scalar, number(rows), number(columns)])
                    }
                    _ => None,
                }
            }
            (Some(builtin), Type::Object(object)) if builtin.name() == object.kind.name() => {
                let element = (object.element != TypeId::VOID).then_some(TemplateArgument::Type(object.element));
                Some(element.into_iter().chain([TemplateArgument::Value(object.count.into())]).collect())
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
}
