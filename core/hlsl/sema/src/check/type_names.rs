//! From a type as it is written to the type that it means.

use hlsl_syntax::builtin::BuiltinType;

use super::builtins::BuiltinStruct;
use super::*;
use crate::objects::TemplateParameters;

bitflags::bitflags! {
    /// These are no part of a [`TypeId`], but aliases pass them on and templates tell them apart.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 1 << 1;
        /// Only `__decltype` makes a reference.
        const REFERENCE = 1 << 2;
    }
}

impl Qualifiers {
    pub fn written(modifiers: Written) -> Qualifiers {
        let mut qualifiers = Qualifiers::empty();
        qualifiers.set(Qualifiers::CONST, modifiers.contains(Written::CONST));
        qualifiers.set(Qualifiers::VOLATILE, modifiers.contains(Written::VOLATILE));
        qualifiers
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
}

impl From<TypeId> for Qualified {
    fn from(ty: TypeId) -> Qualified {
        Qualified { ty, qualifiers: Qualifiers::empty() }
    }
}

impl Qualified {
    pub fn is_const(self) -> bool {
        self.qualifiers.contains(Qualifiers::CONST)
    }

    pub fn entity(self) -> Entity {
        match self.ty {
            TypeId::ERROR => Entity::Error,
            ty if self.qualifiers.is_empty() => Entity::Type(ty),
            ty => Entity::QualifiedType(ty, self.qualifiers),
        }
    }
}

impl Checker<'_> {
    pub(super) fn resolve_type(&mut self, id: ast::TypeId) -> TypeId {
        self.qualified_type(id).ty
    }

    pub(super) fn qualified_type(&mut self, id: ast::TypeId) -> Qualified {
        let ast::Type { kind, modifiers, span } = self.ast[id];
        let Qualified { ty, qualifiers } = match kind {
            _ if !self.reporter.spend_or_report(4, span) => TypeId::ERROR.into(),
            ast::TypeKind::Error => TypeId::ERROR.into(),
            ast::TypeKind::Void => TypeId::VOID.into(),
            ast::TypeKind::Numeric(numeric) => self.numeric_type(numeric, span).into(),
            ast::TypeKind::Named(path) => {
                if modifiers.contains(ast::Modifiers::DECLARES_STRUCT) {
                    self.declare_if_unknown(&self.ast[path]);
                }
                self.named_type(&self.ast[path])
            }
            ast::TypeKind::Defined(decl) => self.defined.get(&decl).copied().unwrap_or(TypeId::ERROR).into(),
            ast::TypeKind::Array { element, size } => {
                let element = self.qualified_type(element);
                Qualified { ty: self.array_type(element.ty, size, span), ..element }
            }
            ast::TypeKind::Of(expr) => self.decltype(expr),
        };
        let is_reference = qualifiers.contains(Qualifiers::REFERENCE);
        Qualified {
            ty: if (modifiers - Written::CONST).is_empty() { ty } else { self.qualify(ty, modifiers, span) },
            qualifiers: if is_reference { qualifiers } else { qualifiers | Qualifiers::written(modifiers) },
        }
    }

    /// As in C++, a name or a field gives its declared type, and any other lvalue gives a reference.
    fn decltype(&mut self, written: ast::ExprId) -> Qualified {
        let expr = self.unevaluated_expr(written);
        let expr = self.literals().make_concrete(expr);
        let root = self.program[self.program.root(expr)].kind;
        let is_const = match root {
            ExprKind::Local(id) => self.program[id].modifiers.contains(Modifiers::CONST),
            ExprKind::Global(id) => self.program[id].modifiers.contains(Modifiers::CONST),
            _ => false,
        };
        let is_lvalue = is_const || self.write_problem(expr).is_none();
        let qualifiers = match (self.ast[written].kind, self.program[expr].kind) {
            (ast::ExprKind::Member { .. } | ast::ExprKind::Ident(_), ExprKind::Field(..)) => Qualifiers::empty(),
            (ast::ExprKind::Ident(_) | ast::ExprKind::Path(_), _) if is_const => Qualifiers::CONST,
            (ast::ExprKind::Ident(_) | ast::ExprKind::Path(_), _) => Qualifiers::empty(),
            (ast::ExprKind::Cast { .. } | ast::ExprKind::Construct { .. }, _) => Qualifiers::empty(),
            (ast::ExprKind::Unary { op: ast::UnaryOp::Plus, .. }, _) => Qualifiers::empty(),
            _ if is_const => Qualifiers::CONST | Qualifiers::REFERENCE,
            _ if is_lvalue => Qualifiers::REFERENCE,
            _ => Qualifiers::empty(),
        };
        Qualified { ty: self.ty(expr), qualifiers }
    }

    fn numeric_type(&mut self, written: hlsl_syntax::builtin::NumericType, span: Span) -> TypeId {
        let Numeric { scalar, shape, .. } = Numeric::from_syntax(written, self.options.native_16bit);
        if scalar.bits() == 16 && !scalar.is_min_precision() && !self.options.native_16bit && !self.is_for_editor() {
            let name = if scalar == Scalar::Float16 { "float16_t" } else { scalar.name() };
            return self.reporter.fail_type("needs-16bit-types", span, format!("'{name}' needs -enable-16bit-types"));
        }
        if matches!(scalar, Scalar::Min10Float | Scalar::Min12Int)
            || scalar.is_min_precision() && self.options.native_16bit
        {
            self.reporter.warn("conversion", span, format!("'{}' is promoted to 16 bits", scalar.name()));
        }
        TypeId::numeric(scalar, shape)
    }

    /// Applies the modifiers of a type to it, or to the innermost element of an array.
    fn qualify(&mut self, ty: TypeId, modifiers: Written, span: Span) -> TypeId {
        let oriented = Written::ROW_MAJOR | Written::COLUMN_MAJOR;
        let normalized = Written::SNORM | Written::UNORM;
        let mut applied = Written::empty();
        if modifiers.contains(normalized) {
            self.reporter.error("invalid-modifier", span, "'snorm' and 'unorm' cannot be used together".into());
        }
        let qualified = match self.types()[ty] {
            Type::Error => return ty,
            Type::Array(element, length) => match self.qualify(element, modifiers - Written::OF_PRAGMA, span) {
                TypeId::ERROR => return TypeId::ERROR,
                element => return self.program.types.intern(Type::Array(element, length)),
            },
            Type::Numeric(mut numeric) => {
                if matches!(numeric.shape, Shape::Matrix(..)) {
                    let pick = |row, column| match (modifiers.contains(row), modifiers.contains(column)) {
                        (true, _) => Some(Orientation::RowMajor),
                        (_, column) => column.then_some(Orientation::ColumnMajor),
                    };
                    let pragma = pick(Written::PRAGMA_ROW_MAJOR, Written::PRAGMA_COLUMN_MAJOR);
                    numeric.orientation =
                        pick(Written::ROW_MAJOR, Written::COLUMN_MAJOR).or(numeric.orientation).or(pragma);
                    applied |= oriented;
                }
                if numeric.scalar.is_float() && modifiers.intersects(normalized) {
                    numeric.norm = Some(if modifiers.contains(Written::SNORM) { Norm::Snorm } else { Norm::Unorm });
                    applied |= normalized;
                }
                if numeric.scalar.is_integer() && modifiers.contains(Written::UNSIGNED) {
                    let narrowest = if numeric.scalar.is_min_precision() { Scalar::Min16UInt } else { Scalar::UInt16 };
                    numeric.scalar = crate::promotion::common_scalar(numeric.scalar, narrowest);
                    applied |= Written::UNSIGNED;
                }
                Type::Numeric(numeric)
            }
            Type::Object(object) if object.kind.can_be_coherent() && modifiers.contains(Written::GLOBALLY_COHERENT) => {
                applied |= Written::GLOBALLY_COHERENT;
                Type::Object(Object { globally_coherent: true, ..object })
            }
            other => other,
        };
        for (group, message) in [
            (oriented, "'row_major' and 'column_major' can only be used with a matrix type"),
            (normalized, "'snorm' and 'unorm' can only be used with floating-point types"),
            (Written::UNSIGNED, "'unsigned' can only be used with integer types"),
            (
                Written::GLOBALLY_COHERENT,
                "'globallycoherent' can only be used with a writable resource or an RWDispatchNodeInputRecord",
            ),
        ] {
            if (modifiers - applied).intersects(group) {
                self.reporter.error("invalid-modifier", span, message.into());
            }
        }
        self.program.types.intern(qualified)
    }

    fn array_type(&mut self, element: TypeId, size: Option<ast::ExprId>, span: Span) -> TypeId {
        let length = match size.map(|size| self.array_length(size)) {
            Some(None) => return TypeId::ERROR,
            length => length.flatten(),
        };
        if element == TypeId::STRING {
            return self.reporter.fail_type("invalid-array", span, "an array of strings is not supported".into());
        }
        if self.require_complete(element, "an array's element", span) {
            self.array_of(element, length, span)
        } else {
            TypeId::ERROR
        }
    }

    pub(super) fn array_of(&mut self, element: TypeId, length: Option<u32>, span: Span) -> TypeId {
        let ty = self.program.types.intern(Type::Array(element, length));
        if self.is_within_limits(ty, span) { ty } else { TypeId::ERROR }
    }

    pub(super) fn is_within_limits(&mut self, ty: TypeId, span: Span) -> bool {
        let (what, limit) = if self.types().height(ty) > limits::NESTING {
            ("levels of nesting", u64::from(limits::NESTING))
        } else if self.types().as_struct(ty).is_some_and(|record| record.measures.nodes > limits::STRUCT_FIELDS) {
            ("fields, with those of its fields", u64::from(limits::STRUCT_FIELDS))
        } else if self.types().scalar_count(ty) > limits::TYPE_SCALARS && !self.types().contains_object(ty) {
            ("scalars", limits::TYPE_SCALARS)
        } else if self.types().scalar_count(ty) > u32::MAX.into() {
            ("resources", u32::MAX.into())
        } else {
            return true;
        };
        self.reporter.report(Diagnostic::limit(span, format!("this type is past the limit of {limit} {what}")));
        false
    }

    fn array_length(&mut self, size: ast::ExprId) -> Option<u32> {
        let span = self.ast[size].span;
        let problem = match self.integer_constant(size, "the size of an array")? {
            ..0 => "the size of an array is negative",
            length => match u32::try_from(length) {
                Ok(length) => return Some(length),
                Err(_) => "the array is too large",
            },
        };
        self.reporter.error("invalid-array", span, problem.into());
        None
    }

    fn named_type(&mut self, path: &ast::Path) -> Qualified {
        let name = path.last.name;
        if let Some(builtin) = name.symbol.builtin_type().filter(|_| path.qualifier.is_empty())
            && !matches!(
                self.lookup(name.symbol),
                Some(Entity::Type(_) | Entity::QualifiedType(..) | Entity::Template(_))
            )
        {
            return self.builtin_type(builtin, path.last).into();
        }
        let entity = self.resolve_path(path, "unknown type name");
        self.entity_type(entity, path.last)
    }

    pub(super) fn entity_type(&mut self, entity: Entity, segment: ast::Segment) -> Qualified {
        let span = segment.name.span;
        let problem = match (entity, segment.args) {
            (Entity::Error, _) => return TypeId::ERROR.into(),
            (Entity::Type(ty), None) => return ty.into(),
            (Entity::QualifiedType(ty, qualifiers), None) => return Qualified { ty, qualifiers },
            (Entity::Template(template), args) => return self.template_type(template, args.unwrap_or_default(), span),
            // In its own body, the name of a template also stands for the instance.
            (Entity::Type(ty), Some(args)) if let Some((template, _)) = self.instance_of(ty) => {
                return self.template_type(template, args, span);
            }
            (Entity::Type(_) | Entity::QualifiedType(..), Some(_)) => "is not a template",
            _ => "does not name a type",
        };
        self.reporter.fail_type("not-a-type", span, format!("'{}' {problem}", self.text(segment.name.symbol))).into()
    }

    fn builtin_type(&mut self, builtin: BuiltinType, segment: ast::Segment) -> TypeId {
        let span = segment.name.span;
        let Some(args) = self.template_arguments(segment.args.unwrap_or_default()) else { return TypeId::ERROR };
        match builtin {
            BuiltinType::Vector | BuiltinType::Matrix => self.shaped_type(builtin == BuiltinType::Matrix, &args, span),
            BuiltinType::String => TypeId::STRING,
            BuiltinType::Sampler => self.object_type(ObjectKind::SamplerState, &args, span),
            BuiltinType::RayDesc => self.builtin_struct(BuiltinStruct::RayDesc),
            BuiltinType::BuiltInTriangleIntersectionAttributes => {
                self.builtin_struct(BuiltinStruct::TriangleAttributes)
            }
            BuiltinType::FeedbackMinMip => self.builtin_struct(BuiltinStruct::FeedbackMinMip),
            BuiltinType::FeedbackMipRegionUsed => self.builtin_struct(BuiltinStruct::FeedbackMipRegionUsed),
            BuiltinType::RayFlag | BuiltinType::CommittedStatus | BuiltinType::CandidateType => TypeId::UINT,
            _ if let Some(kind) = ObjectKind::from_name(builtin.name()) => self.object_type(kind, &args, span),
            _ => self.reporter.fail_type(
                "misplaced-subobject",
                span,
                "a subobject can only be declared at file scope".into(),
            ),
        }
    }

    /// `vector<T, N>` or `matrix<T, R, C>`.
    fn shaped_type(&mut self, is_matrix: bool, args: &[TemplateArgument], span: Span) -> TypeId {
        let element = match args.first() {
            Some(&TemplateArgument::Type(element)) => element,
            None => TypeId::FLOAT,
            Some(_) => {
                return self.reporter.fail_type("template-argument", span, "the first argument must be a type".into());
            }
        };
        let Type::Numeric(numeric @ Numeric { shape: Shape::Scalar, .. }) = self.types()[element] else {
            let message = format!("'{}' cannot be the element of a vector or matrix", self.type_name(element));
            return self.reporter.fail_type("template-argument", span, message);
        };
        if args.len() > 2 + usize::from(is_matrix) {
            return self.reporter.fail_type("template-argument", span, "too many template arguments".into());
        }
        let mut sizes = [4; 2];
        for (size, arg) in sizes.iter_mut().zip(args.iter().skip(1)) {
            let TemplateArgument::Value(value @ 1..=4) = *arg else {
                return self.reporter.fail_type(
                    "template-argument",
                    span,
                    "a dimension must be a number from 1 to 4".into(),
                );
            };
            *size = value as u8;
        }
        let shape = if is_matrix { Shape::Matrix(sizes[0], sizes[1]) } else { Shape::Vector(sizes[0]) };
        self.program.types.intern(Type::Numeric(Numeric { shape, ..numeric }))
    }

    fn object_type(&mut self, kind: ObjectKind, args: &[TemplateArgument], span: Span) -> TypeId {
        use TemplateArgument::{Type as Of, Value as Count};
        let is_feedback = |ty, which| self.builtins.is(ty, which);
        let (element, count) = match (kind.template_parameters(), args) {
            (TemplateParameters::None, []) => (TypeId::VOID, 0),
            (TemplateParameters::Texel, []) if !kind.is_writable() || self.is_for_editor() => {
                (TypeId::vector(Scalar::Float, 4), 0)
            }
            (
                TemplateParameters::Texel | TemplateParameters::Multisampled | TemplateParameters::Element,
                &[Of(element)],
            ) => (element, 0),
            (TemplateParameters::Multisampled, &[Of(element), Count(count)]) => (element, count),
            (TemplateParameters::Patch, &[Of(element), Count(count @ 1..)]) => (element, count),
            (TemplateParameters::RayFlags, &[Count(flags)]) => (TypeId::VOID, flags),
            (TemplateParameters::Feedback, &[Of(ty)]) if is_feedback(ty, BuiltinStruct::FeedbackMinMip) => {
                (TypeId::VOID, 0)
            }
            (TemplateParameters::Feedback, &[Of(ty)]) if is_feedback(ty, BuiltinStruct::FeedbackMipRegionUsed) => {
                (TypeId::VOID, 1)
            }
            (takes, _) => {
                let wanted = match takes {
                    TemplateParameters::None => "no template arguments",
                    TemplateParameters::Texel | TemplateParameters::Element => {
                        "one template argument, the type of its elements"
                    }
                    TemplateParameters::Multisampled => "the type of its elements, and optionally a number of samples",
                    TemplateParameters::Patch => "the type of its control points, and how many there are (at least 1)",
                    TemplateParameters::Feedback => "SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED",
                    TemplateParameters::RayFlags => "one template argument, its ray flags",
                };
                return self.reporter.fail_type("template-argument", span, format!("'{}' takes {wanted}", kind.name()));
            }
        };
        if let Type::Struct(id) = self.types()[element] {
            self.complete_instance(id, span);
        }
        if let Some(problem) = self.element_problem(kind, element) {
            let message =
                format!("'{}' cannot be the element of '{}': {problem}", self.type_name(element), kind.name());
            return self.reporter.fail_type("invalid-element", span, message);
        }
        self.program.types.intern(Type::Object(Object { kind, element, count: count as u32, globally_coherent: false }))
    }

    fn element_problem(&self, kind: ObjectKind, element: TypeId) -> Option<&'static str> {
        match (kind.template_parameters(), self.types()[element]) {
            (TemplateParameters::None | TemplateParameters::Feedback | TemplateParameters::RayFlags, _) => None,
            (_, Type::Void | Type::String | Type::Object(_) | Type::Array(_, None)) => Some("it does not hold numbers"),
            (_, Type::Struct(_)) if kind.is_node() && self.types().contains_object(element) => {
                Some("it holds an object")
            }
            (_, Type::Struct(_)) if kind.is_node() && self.types().scalar_count(element) == 0 => {
                Some("it is empty; use EmptyNodeInput or EmptyNodeOutput")
            }
            (_, Type::Struct(_)) => None,
            _ => (kind.is_constant_buffer() || kind.is_node()).then_some("a struct is required"),
        }
    }
}
