//! Expressions of every kind, and the simple ones in full: literals, names and `sizeof`.

use super::*;

impl Checker<'_> {
    /// The result may have a literal type, until it is converted or made concrete.
    pub(super) fn expr(&mut self, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span } = self.ast[id];
        match kind {
            _ if !self.reporter.spend_or_report(budget::EXPRESSION, span) => ERROR_EXPR,
            ast::ExprKind::Ident(symbol) => {
                let name = ast::Name { symbol, span };
                self.index_name(None, name);
                match self.lookup(symbol) {
                    Some(entity) => self.entity_value(entity, name),
                    None => {
                        self.undeclared("use of undeclared identifier", name);
                        ERROR_EXPR
                    }
                }
            }
            ast::ExprKind::Int { value, suffix, decimal } => self.integer_literal(value, suffix, decimal, span),
            ast::ExprKind::Float { value, suffix } => self.float_literal(value, suffix, span),
            ast::ExprKind::Bool(value) => self.constant(value.into(), TypeId::BOOL, span),
            ast::ExprKind::Char(value) => self.constant(Value::Int(value.into()), TypeId::INT, span),
            ast::ExprKind::String(text) => self.add(ExprKind::String(text), TypeId::STRING, span),
            ast::ExprKind::Error => ERROR_EXPR,
            _ if self.is_too_deep(span) => ERROR_EXPR,
            _ => {
                self.depth += 1;
                let expr = self.compound_expr(kind, span);
                self.depth -= 1;
                expr
            }
        }
    }

    /// Whether the tree is too high to grow by another level, which is then reported.
    #[inline]
    pub(super) fn is_too_deep(&mut self, span: Span) -> bool {
        // An instance is checked on top of the code that asks for it, so its levels are on the stack.
        let most = if self.reporter.instantiation.is_some() { limits::TREE_HEIGHT / 2 } else { limits::TREE_HEIGHT };
        if self.depth > most {
            let message = format!("operators and statements nest past the limit of {most} levels");
            self.reporter.report(Diagnostic::limit(span, message));
        }
        self.depth > most
    }

    fn compound_expr(&mut self, kind: ast::ExprKind, span: Span) -> ExprId {
        match kind {
            ast::ExprKind::Path(path) => {
                let path = &self.ast[path];
                let entity = self.resolve_path(path, "use of undeclared identifier");
                let entity = match entity {
                    Entity::VariableTemplate(template) => {
                        self.variable_instance(template, path.last).unwrap_or(Entity::Error)
                    }
                    _ => entity,
                };
                self.entity_value(entity, ast::Name { span, ..path.last.name })
            }
            ast::ExprKind::This => self.this(span),
            ast::ExprKind::Paren(inner) => self.expr(inner),
            ast::ExprKind::Unary { op, operand } => self.unary(op, operand, span),
            ast::ExprKind::Binary { first, rest } => self.binary_chain(first, rest),
            ast::ExprKind::Assign { op, op_span, target, value } => self.assignment(op, op_span, target, value, span),
            ast::ExprKind::Conditional { condition, op_span, then, otherwise } => {
                self.conditional(condition, op_span, then, otherwise, span)
            }
            ast::ExprKind::Call { callee, args } => self.call(callee, args, span),
            ast::ExprKind::Construct { ty, args } => {
                let ty = self.resolve_type(ty);
                self.construct(ty, args, span)
            }
            ast::ExprKind::Cast { ty, operand } => {
                let ty = self.resolve_type(ty);
                let operand = self.expr(operand);
                self.cast(operand, ty, span)
            }
            ast::ExprKind::Index { base, index } => self.subscript(base, index, span),
            ast::ExprKind::Member { base, name, .. } => {
                let base = self.expr(base);
                self.member(base, name, span)
            }
            ast::ExprKind::QualifiedMember { base, path } => {
                let base = self.expr(base);
                let path = &self.ast[path];
                let entity = self.resolve_path(path, "use of undeclared identifier");
                self.member_entity(base, entity, path.last.name, span)
            }
            ast::ExprKind::SizeOfType(ty) => {
                let ty = self.resolve_type(ty);
                self.size_expr(ty, span)
            }
            ast::ExprKind::SizeOfExpr(operand) => {
                let ty = match self.expr_as_type(operand) {
                    Some(named) => named.ty,
                    None => {
                        let operand = self.unevaluated_expr(operand);
                        self.ty(operand)
                    }
                };
                self.size_expr(ty, span)
            }
            _ => self.reporter.fail("misplaced-list", span, "a list in braces can only initialise a variable".into()),
        }
    }

    /// Ends an expression that is not part of another. Few have a write below their root, so few are walked.
    #[inline]
    pub(super) fn end_full_expr(&mut self, expr: ExprId) {
        let writes = std::mem::take(&mut self.writes);
        if writes > 1 || writes == 1 && self.program[expr].kind.written_place().is_none() {
            self.warnings().unsequenced(expr);
        }
    }

    /// An expression that is evaluated only if `condition` has the value `wanted`.
    pub(super) fn guarded_expr(&mut self, id: ast::ExprId, condition: ExprId, wanted: bool) -> ExprId {
        self.guards.push((condition, wanted));
        let expr = self.expr(id);
        self.guards.pop();
        expr
    }

    /// An expression of which only the type is wanted.
    pub(super) fn unevaluated_expr(&mut self, id: ast::ExprId) -> ExprId {
        let outer = std::mem::replace(&mut self.context.is_unevaluated, true);
        let expr = self.expr(id);
        self.context.is_unevaluated = outer;
        expr
    }

    /// An expression with no type to convert to, so that a literal gets its default type.
    pub(super) fn concrete_expr(&mut self, id: ast::ExprId) -> ExprId {
        let expr = self.expr(id);
        self.literals().make_concrete(expr)
    }

    /// `None` if any has an error.
    pub(super) fn exprs(&mut self, list: ast::List<ast::ExprId>) -> Option<Exprs> {
        let exprs: Exprs = self.ast[list].iter().map(|&expr| self.expr(expr)).collect();
        exprs.iter().all(|&expr| self.ty(expr) != TypeId::ERROR).then_some(exprs)
    }

    #[inline]
    pub(super) fn constant(&mut self, value: Value, ty: TypeId, span: Span) -> ExprId {
        self.add(ExprKind::Constant(value), ty, span)
    }

    fn integer_literal(&mut self, value: u64, suffix: ast::IntSuffix, decimal: bool, span: Span) -> ExprId {
        use ast::IntSuffix::*;
        let fits_int = i32::try_from(value).is_ok();
        let fits_uint = u32::try_from(value).is_ok();
        let scalar = match suffix {
            None if self.is_202x() && fits_int => Scalar::Int,
            None if self.is_202x() && fits_uint && !decimal => Scalar::UInt,
            None | L if self.is_202x() && i64::try_from(value).is_ok() => Scalar::Int64,
            None | Ul if self.is_202x() => Scalar::UInt64,
            U | Ul if fits_uint => Scalar::UInt,
            L if fits_int => Scalar::Int,
            L if fits_uint && !decimal => Scalar::UInt,
            None => Scalar::LiteralInt,
            L | Ll if i64::try_from(value).is_ok() => Scalar::Int64,
            _ => Scalar::UInt64,
        };
        self.constant(Value::Int(value as i64), TypeId::scalar(scalar), span)
    }

    fn float_literal(&mut self, value: f64, suffix: ast::FloatSuffix, span: Span) -> ExprId {
        let scalar = match suffix {
            ast::FloatSuffix::None if self.is_202x() => Scalar::Float,
            ast::FloatSuffix::None => Scalar::LiteralFloat,
            ast::FloatSuffix::H if self.options.native_16bit => Scalar::Float16,
            ast::FloatSuffix::H if self.is_202x() => Scalar::Half32,
            ast::FloatSuffix::H | ast::FloatSuffix::F => Scalar::Float,
            ast::FloatSuffix::L => Scalar::Double,
        };
        let literal = self.constant(Value::Float(value).cast(Scalar::Double, scalar), TypeId::scalar(scalar), span);
        self.float_literals.push((literal, span));
        literal
    }

    /// A conversion keeps the id of a literal, and gives it another span.
    pub(super) fn is_float_literal(&self, expr: ExprId) -> bool {
        let found = self.float_literals.binary_search_by_key(&expr, |&(literal, _)| literal);
        found.is_ok_and(|at| self.float_literals[at].1 == self.span(expr))
    }

    /// A string literal as the array of its characters and a final 0, which is how shaders that print take it apart.
    /// Anything else stays as it is.
    pub(super) fn characters(&mut self, expr: ExprId) -> ExprId {
        let Expr { kind: ExprKind::String(text), span, .. } = self.program[expr] else { return expr };
        let bytes = [self.text(text).as_bytes(), &[0]].concat();
        if !self.reporter.spend_or_report(bytes.len() * budget::EXPRESSION, span) {
            return ERROR_EXPR;
        }
        let characters: Exprs =
            bytes.iter().map(|&byte| self.constant(Value::Int(byte.into()), TypeId::INT, span)).collect();
        let characters = self.list(&characters);
        let ty = self.array_of(TypeId::INT, Some(bytes.len() as u32), span);
        self.add(ExprKind::Construct(characters), ty, span)
    }

    pub(super) fn entity_value(&mut self, entity: Entity, name: ast::Name) -> ExprId {
        let span = name.span;
        let problem = match entity {
            Entity::Local(id) if id.0 >= self.context.first_local => {
                return self.add(ExprKind::Local(id), self.program[id].ty, span);
            }
            Entity::Local(id) => match self.local_values.get(&id).map(|values| &values[..]) {
                Some(&[value]) if self.program[id].modifiers.contains(Modifiers::CONST) => {
                    return self.constant(value, self.program[id].ty, span);
                }
                _ => "is a local variable of another function",
            },
            Entity::Global(id) => return self.add(ExprKind::Global(id), self.program[id].ty, span),
            Entity::Constant(ty, value) => return self.constant(Value::Int(value), ty, span),
            Entity::String(text) => return self.add(ExprKind::String(text), TypeId::STRING, span),
            Entity::Field(..) if self.this_type().is_some() => {
                let this = self.this(span);
                return self.member_entity(this, entity, name, span);
            }
            Entity::UnknownValue(ty) => return self.add(ExprKind::Error, ty, span),
            Entity::Error => return ERROR_EXPR,
            Entity::Field(..) => "is a field, and there is no object to take it from",
            Entity::Functions(_) | Entity::Intrinsic(_) => "is a function, and must be called",
            Entity::Heap { .. } => "is a descriptor heap, and must be indexed",
            Entity::VariableTemplate(_) => "is a template, and needs arguments",
            Entity::Subobject => "is a subobject, not a value",
            Entity::Namespace(_) => "is a namespace, not a value",
            Entity::Type(_) | Entity::QualifiedType(..) | Entity::Template(_) => "is a type, not a value",
        };
        self.reporter.fail("not-a-value", span, format!("'{}' {problem}", self.text(name.symbol)))
    }

    pub(super) fn this_type(&self) -> Option<TypeId> {
        self.program[self.context.function?].this
    }

    pub(super) fn this(&mut self, span: Span) -> ExprId {
        match self.context.function.zip(self.this_type()) {
            Some(_) if self.is_dependent_context && !self.is_for_editor() => ERROR_EXPR,
            Some((method, ty)) => self.add(ExprKind::This(method), ty, span),
            None => self.reporter.fail(
                "misplaced-this",
                span,
                "'this' can only be used in a method that is not static".into(),
            ),
        }
    }

    fn size_expr(&mut self, ty: TypeId, span: Span) -> ExprId {
        if !self.require_complete(ty, "the operand of 'sizeof'", span) {
            return ERROR_EXPR;
        }
        let is_literal = self.types().numeric(ty).is_some_and(|numeric| numeric.scalar.is_literal());
        match self.types().size_of(ty).filter(|_| !is_literal) {
            Some(size) => self.constant(Value::Int((size as u32).into()), TypeId::UINT, span),
            None => self.reporter.fail("invalid-sizeof", span, format!("'{}' has no size", self.type_name(ty))),
        }
    }
}
