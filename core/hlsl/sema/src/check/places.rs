//! Which expressions can be written to.

use super::*;

impl Checker<'_> {
    /// Why an expression cannot be written to, if it cannot.
    pub(super) fn write_problem(&self, mut expr: ExprId) -> Option<String> {
        let read_only = |what: &str, name| Some(format!("'{}' is {what}", self.text(name)));
        loop {
            expr = match self.program[expr].kind {
                ExprKind::Error => return None,
                ExprKind::Local(id) => {
                    let local = &self.program[id];
                    return if local.modifiers.contains(Modifiers::CONST) {
                        read_only("const", local.name)
                    } else {
                        None
                    };
                }
                ExprKind::Global(id) => {
                    let global = &self.program[id];
                    return match global.storage {
                        Storage::Buffer(_) => read_only("in a constant buffer, as it is not static", global.name),
                        _ if global.modifiers.contains(Modifiers::CONST) => read_only("const", global.name),
                        _ => None,
                    };
                }
                ExprKind::This => {
                    return self.functions[self.context.function?.index()]
                        .is_const
                        .then(|| "the method is const".into());
                }
                ExprKind::Field(base, index) => {
                    let field = &self.types().as_struct(self.ty(base))?.fields[index as usize];
                    if field.modifiers.contains(Modifiers::CONST) {
                        return read_only("const", field.name);
                    }
                    base
                }
                ExprKind::Index(base, _) if self.types().object(self.ty(base)).is_some() => {
                    return Some("a patch is read-only".into());
                }
                ExprKind::Base(base) | ExprKind::Index(base, _) => base,
                ExprKind::Step { place, is_postfix: false, .. }
                | ExprKind::Assign(place, _)
                | ExprKind::CompoundAssign { place, .. } => place,
                ExprKind::Swizzle(base, swizzle) => {
                    let distinct = swizzle.elements().fold(0u16, |set, element| set | 1 << element).count_ones();
                    if distinct != swizzle.count().into() {
                        return Some("it names an element twice".into());
                    }
                    base
                }
                ExprKind::ResourceElement(resource, _)
                | ExprKind::ResourceLevelElement { resource, .. }
                | ExprKind::BufferContents(resource) => {
                    let kind = self.types().object(self.ty(resource))?.kind;
                    return (!kind.is_writable()).then(|| format!("a {} is read-only", kind.name()));
                }
                _ => return Some("it is not a variable or a part of one".into()),
            };
        }
    }

    pub(super) fn require_writable(&mut self, expr: ExprId, span: Span) -> bool {
        match self.write_problem(expr) {
            Some(problem) => self.error("not-assignable", span, format!("cannot assign to this expression: {problem}")),
            None => return self.ty(expr) != TypeId::ERROR,
        }
        false
    }

    /// Whether the aggregate `whole` starts with the scalars of `part`, and they are few.
    pub(super) fn is_prefix(&self, part: TypeId, whole: TypeId) -> bool {
        let count = self.scalar_count(part);
        self.types().numeric(whole).is_none()
            && count <= limits::NESTING.into()
            && (0..count).all(|at| self.leaf(part, at) == self.leaf(whole, at))
    }

    /// `(T)whole = value`, which writes the first scalars of `whole` and no others.
    pub(super) fn assign_prefix(&mut self, whole: ExprId, ty: TypeId, value: ExprId, span: Span) -> ExprId {
        if !self.require_writable(whole, span) || self.context.function.is_none() {
            return POISON;
        }
        let (copy, value) = (self.temporary(ty, span), self.convert(value, ty));
        let mut effect = self.add(ExprKind::Assign(copy, value), ty, span);
        for at in 0..self.scalar_count(ty) {
            let (to, from) = (self.leaf_place(whole, at), self.leaf_place(copy, at));
            let assignment = self.add(ExprKind::Assign(to, from), self.ty(to), span);
            effect = self.add(ExprKind::Comma(effect, assignment), self.ty(to), span);
        }
        self.add(ExprKind::Comma(effect, copy), ty, span)
    }

    fn leaf_place(&mut self, place: ExprId, at: u64) -> ExprId {
        let Expr { ty, span, .. } = self.program[place];
        let Some((position, part, rest)) = self.part_at(ty, at) else {
            let mut swizzle = Swizzle::default();
            swizzle.push(at as u8);
            return if self.scalar_count(ty) == 1 {
                place
            } else {
                self.add(ExprKind::Swizzle(place, swizzle), self.leaf(ty, at), span)
            };
        };
        let kind = match self.types().as_struct(ty).map(|record| position.checked_sub(record.base.is_some().into())) {
            Some(Some(field)) => ExprKind::Field(place, field),
            Some(None) => ExprKind::Base(place),
            None => ExprKind::Index(place, self.constant(Value::Int(position.into()), TypeId::UINT, span)),
        };
        let part = self.add(kind, part, span);
        self.leaf_place(part, rest)
    }

    /// The variable or resource element that an expression is a part of.
    pub(super) fn root(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Field(base, _)
        | ExprKind::Base(base)
        | ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _) = self.program[expr].kind
        {
            expr = base;
        }
        expr
    }

    /// The argument for an `out` or `inout` parameter of type `ty`.
    pub(super) fn out_argument(&mut self, place: ExprId, ty: TypeId, copy_in: bool) -> ExprId {
        let (from, span) = (self.ty(place), self.span(place));
        let place = if self.base_distance(from, ty).is_some() { self.upcast(place, ty) } else { place };
        // A resource is not changed by being handed on, whatever the parameter says.
        let is_object = self.types().object(self.types().innermost(ty)).is_some();
        if let Some(problem) = self.write_problem(place).filter(|_| !is_object) {
            return self.fail("not-assignable", span, format!("this cannot be an out argument: {problem}"));
        }
        if let (Some(source), Some(target)) = (self.types().numeric(from), self.types().numeric(ty))
            && source.shape.count() != target.shape.count()
            && source.shape.count() != 1
        {
            let message =
                format!("a '{}' cannot be the out argument for a '{}'", self.type_name(from), self.type_name(ty));
            return self.fail("type-mismatch", span, message);
        }
        let place = if self.builtins.is_heap_element(from) { self.convert(place, ty) } else { place };
        let ty = if matches!(self.types()[ty], Type::Array(_, None)) { from } else { ty };
        self.add(ExprKind::OutArgument { place, copy_in }, ty, span)
    }
}
