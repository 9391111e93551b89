//! Fields, swizzles and subscripts.

use super::builtins::BuiltinStruct;
use super::*;
use crate::intrinsics::Method;

impl Checker<'_> {
    pub(super) fn member(&mut self, base: ExprId, name: ast::Name, span: Span) -> ExprId {
        let base = self.buffer_contents(base);
        let ty = self.ty(base);
        self.index_member(ty, name);
        match self.types()[ty] {
            Type::Error => ERROR_EXPR,
            Type::Numeric(numeric) => self.swizzle(base, numeric, name, span),
            Type::Struct(_) => match self.struct_member(ty, name) {
                Entity::Error => ERROR_EXPR,
                entity => self.member_entity(base, entity, name, span),
            },
            Type::Array(_, Some(length)) if self.text(name.symbol) == "Length" && self.options.version == 2016 => {
                self.constant(Value::Int(length.into()), TypeId::UINT, span)
            }
            Type::Object(object) if object.kind.is_patch() && self.text(name.symbol) == "Length" => {
                self.constant(Value::Int(object.count.into()), TypeId::UINT, span)
            }
            _ => self.no_builtin_member(ty, name),
        }
    }

    pub(super) fn no_builtin_member(&mut self, ty: TypeId, name: ast::Name) -> ExprId {
        let kind = self.types().object(ty).map(|object| object.kind);
        let is_method = |method: &&Method| kind.is_some_and(|kind| method.overloads(kind).next().is_some());
        let mut methods = Method::ALL.iter().filter(is_method).map(|method| method.name());
        let text = self.text(name.symbol);
        let message = if methods.clone().any(|method| method == text) {
            format!("'{text}' is a method, and must be called")
        } else {
            format!(
                "no member named '{text}' in '{}'{}",
                self.type_name(ty),
                self.reporter.suggestion(text, &mut methods)
            )
        };
        self.reporter.fail("no-member", name.span, message)
    }

    pub(super) fn struct_member(&mut self, ty: TypeId, name: ast::Name) -> Entity {
        let Some(scope) = self.scope_of_type(ty).filter(|_| self.require_complete(ty, "the object", name.span)) else {
            return Entity::Error;
        };
        self.scopes.find_member(scope, name.symbol).unwrap_or_else(|| {
            self.no_member(scope, name);
            Entity::Error
        })
    }

    pub(super) fn member_entity(&mut self, base: ExprId, entity: Entity, name: ast::Name, span: Span) -> ExprId {
        let Entity::Field(owner, index) = entity else { return self.entity_value(entity, name) };
        let base = self.object_of(base, owner, name);
        match self.types().as_struct(self.ty(base)) {
            Some(record) => self.add(ExprKind::Field(base, index), record.fields[index as usize].ty, span),
            None => ERROR_EXPR,
        }
    }

    /// The part of an object that has the member `name`, which `owner` declares.
    pub(super) fn object_of(&mut self, object: ExprId, owner: TypeId, name: ast::Name) -> ExprId {
        match self.ty(object) {
            ty if ty == owner || ty == TypeId::ERROR => object,
            ty if self.rules().base_distance(ty, owner).is_some() => self.upcast(object, owner),
            _ if let Some((outer, index)) = self.record(owner).and_then(|record| record.anonymous_field) => {
                self.budget.spend(budget::EXPRESSION);
                self.member_entity(object, Entity::Field(outer, index), name, name.span)
            }
            ty => {
                let member = self.text(name.symbol);
                let owner = self.type_name(owner);
                let ty = self.type_name(ty);
                self.reporter.fail(
                    "no-member",
                    name.span,
                    format!("'{member}' is a member of '{owner}', not of '{ty}'"),
                )
            }
        }
    }

    fn swizzle(&mut self, base: ExprId, numeric: Numeric, name: ast::Name, span: Span) -> ExprId {
        let text = self.text(name.symbol);
        let parsed = match numeric.shape {
            Shape::Matrix(rows, columns) => matrix_elements(text.as_bytes(), rows, columns),
            shape => vector_elements(text.as_bytes(), shape.count() as u8),
        };
        match parsed {
            Ok(swizzle) => {
                let shape = if swizzle.count() == 1 { Shape::Scalar } else { Shape::Vector(swizzle.count()) };
                let kind = match self.program[base].kind {
                    constant @ ExprKind::Constant(_) => constant,
                    _ => ExprKind::Swizzle(base, swizzle),
                };
                self.add(kind, TypeId::numeric(numeric.scalar, shape), span)
            }
            Err(problem) => {
                let message = format!("'{text}' is not a swizzle of '{}': {problem}", self.type_name(self.ty(base)));
                self.reporter.fail("invalid-swizzle", name.span, message)
            }
        }
    }

    pub(super) fn subscript(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        if let Some(is_sampler_heap) = self.heap(base) {
            self.index_ident(base);
            let index = self.expr(index);
            let index = self.convert(index, TypeId::UINT);
            let ty = self.builtin_struct(if is_sampler_heap {
                BuiltinStruct::HeapSampler
            } else {
                BuiltinStruct::HeapResource
            });
            return self.add(ExprKind::FromHeap { index, is_sampler_heap }, ty, span);
        }
        let base = match self.ast[base].kind {
            // `texture.mips[level]` means nothing until it is indexed again.
            ast::ExprKind::Index { base: inner, index: level }
                if let ast::ExprKind::Member { base: object, name, .. } = self.ast[inner].kind =>
            {
                let object = self.expr(object);
                if let Some(texture) =
                    self.types().object(self.ty(object)).filter(|texture| self.has_levels(texture.kind, name))
                {
                    self.index_member(self.ty(object), name);
                    let level = self.expr(level);
                    let index = self.expr(index);
                    let level = self.convert(level, TypeId::UINT);
                    let index = self.resource_index(index, texture.kind);
                    return self.add(
                        ExprKind::ResourceLevelElement { resource: object, level, index },
                        texture.element,
                        span,
                    );
                }
                let member = self.member(object, name, self.ast[inner].span);
                self.element(member, level, self.ast[base].span)
            }
            _ => self.expr(base),
        };
        self.element(base, index, span)
    }

    /// Whether an expression names a descriptor heap, and if so, whether it is the one of samplers.
    fn heap(&mut self, expr: ast::ExprId) -> Option<bool> {
        let ast::ExprKind::Ident(symbol) = self.ast[expr].kind else { return None };
        if let Entity::Heap { is_sampler_heap } = self.lookup(symbol)? { Some(is_sampler_heap) } else { None }
    }

    fn has_levels(&self, kind: ObjectKind, name: ast::Name) -> bool {
        !kind.is_patch() && kind.properties().any(|property| property == self.text(name.symbol))
    }

    fn element(&mut self, base: ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let base = self.characters(base);
        let ty = self.ty(base);
        let index = self.expr(index);
        let (element, length) = match self.types()[ty] {
            _ if ty == TypeId::ERROR || self.ty(index) == TypeId::ERROR => return ERROR_EXPR,
            Type::Array(element, length) => (element, length),
            Type::Numeric(Numeric { scalar, shape: Shape::Vector(length), .. }) => {
                (TypeId::scalar(scalar), Some(length.into()))
            }
            Type::Numeric(Numeric { scalar, shape: Shape::Matrix(rows, columns), .. }) => {
                (TypeId::vector(scalar, columns), Some(rows.into()))
            }
            Type::Object(object) if object.kind.is_patch() => (object.element, None),
            Type::Object(
                array @ Object { kind: ObjectKind::NodeOutputArray | ObjectKind::EmptyNodeOutputArray, .. },
            ) => {
                let kind =
                    if array.element == TypeId::VOID { ObjectKind::EmptyNodeOutput } else { ObjectKind::NodeOutput };
                let output = self.program.types.intern(Type::Object(Object { kind, ..array }));
                let index = self.resource_index(index, array.kind);
                return self.add(ExprKind::ResourceElement(base, index), output, span);
            }
            Type::Object(object)
                if object.kind.dimensions() > 0 && !object.kind.is_cube() && object.element != TypeId::VOID =>
            {
                let index = self.resource_index(index, object.kind);
                return self.add(ExprKind::ResourceElement(base, index), object.element, span);
            }
            _ => {
                let call = self.overloaded_operator("[]", base, &[index], span, span);
                return call.unwrap_or_else(|| {
                    self.reporter.fail("invalid-subscript", span, format!("'{}' cannot be indexed", self.type_name(ty)))
                });
            }
        };
        let index = match self.numeric(index) {
            Some(Numeric { scalar: Scalar::LiteralInt, shape: Shape::Scalar, .. }) => {
                self.literals().make_concrete(index)
            }
            Some(numeric) if numeric.shape.count() == 1 => self.convert(
                index,
                TypeId::scalar(if numeric.scalar.is_integer() && !numeric.scalar.is_literal() {
                    numeric.scalar
                } else {
                    Scalar::UInt
                }),
            ),
            _ => {
                let message = format!("an index must be a scalar, not '{}'", self.type_name(self.ty(index)));
                return self.reporter.fail("invalid-subscript", self.span(index), message);
            }
        };
        self.check_index(base, index, length);
        self.add(ExprKind::Index(base, index), element, span)
    }

    fn resource_index(&mut self, index: ExprId, kind: ObjectKind) -> ExprId {
        let count = kind.coordinates();
        let ty = if count == 1 { TypeId::UINT } else { TypeId::vector(Scalar::UInt, count) };
        match self.numeric(index) {
            Some(numeric) if numeric.shape.count() != count.into() => {
                let wanted = self.type_name(ty);
                let given = self.type_name(self.ty(index));
                self.reporter.fail(
                    "invalid-subscript",
                    self.span(index),
                    format!("a {} is indexed by '{wanted}', not by '{given}'", kind.name()),
                )
            }
            _ => self.convert(index, ty),
        }
    }
}

const TOO_LONG: &str = "it has more than four elements";
const OUT_OF_BOUNDS: &str = "it is out of bounds";

fn vector_elements(text: &[u8], length: u8) -> Result<Swizzle, &'static str> {
    let letters = if matches!(text.first(), Some(b'w'..=b'z')) { b"xyzw" } else { b"rgba" };
    let mut swizzle = Swizzle::default();
    for letter in text {
        match letters.iter().position(|known| known == letter) {
            None => return Err("its letters must all be from xyzw, or all from rgba"),
            Some(_) if swizzle.count() == 4 => return Err(TOO_LONG),
            Some(element) if element >= length.into() => return Err(OUT_OF_BOUNDS),
            Some(element) => swizzle.push(element as u8),
        }
    }
    Ok(swizzle)
}

fn matrix_elements(mut text: &[u8], rows: u8, columns: u8) -> Result<Swizzle, &'static str> {
    let is_from_zero = text.starts_with(b"_m");
    let mut swizzle = Swizzle::default();
    while !text.is_empty() {
        let (row, column);
        (row, column, text) = match (text, is_from_zero) {
            ([b'_', b'm', row @ b'0'..=b'3', column @ b'0'..=b'3', rest @ ..], true) => {
                (row - b'0', column - b'0', rest)
            }
            ([b'_', row @ b'1'..=b'4', column @ b'1'..=b'4', rest @ ..], false) => (row - b'1', column - b'1', rest),
            _ => return Err("its elements must all be from _m00 to _m33, or all from _11 to _44"),
        };
        if row >= rows || column >= columns {
            return Err(OUT_OF_BOUNDS);
        }
        if swizzle.count() == 4 {
            return Err(TOO_LONG);
        }
        swizzle.push(row * columns + column);
    }
    Ok(swizzle)
}
