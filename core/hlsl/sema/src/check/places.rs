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
                        Storage::Buffer(_) if global.modifiers.contains(Modifiers::CONST) => {
                            read_only("in a constant buffer, as it is not static", global.name)
                        }
                        _ if global.modifiers.contains(Modifiers::CONST) => read_only("const", global.name),
                        _ => None,
                    };
                }
                ExprKind::This(method) => {
                    return self.functions[method.index()].is_const.then(|| "the method is const".into());
                }
                ExprKind::Index(base, _) if self.types().object(self.ty(base)).is_some() => {
                    return Some("a patch is read-only".into());
                }
                ExprKind::Field(base, _) | ExprKind::Base(base) | ExprKind::Index(base, _) => base,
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
                    return (!kind.has_writable_elements()).then(|| format!("a {} is read-only", kind.name()));
                }
                _ => return Some("it is not a variable or a part of one".into()),
            };
        }
    }

    pub(super) fn require_writable(&mut self, expr: ExprId, span: Span) -> bool {
        match self.write_problem(expr) {
            Some(problem) => {
                self.reporter.error("not-assignable", span, format!("cannot assign to this expression: {problem}"))
            }
            None => return self.ty(expr) != TypeId::ERROR,
        }
        false
    }

    /// What `(T)whole = value` writes to: `whole`, if it is an aggregate that starts with the scalars of `T`.
    pub(super) fn cast_target(&self, place: ExprId) -> ExprId {
        let ExprKind::Convert(whole) = self.program[place].kind else { return place };
        let part = self.ty(place);
        let count = self.types().scalar_count(self.ty(place));
        let is_prefix = self.numeric(whole).is_none()
            && self.rules().leaves_agree(part, self.ty(whole), 0..count, |_, a, b| a == b);
        if is_prefix { whole } else { place }
    }

    /// The argument for an `out` or `inout` parameter of type `ty`.
    pub(super) fn out_argument(&mut self, place: ExprId, ty: TypeId, copy_in: bool) -> ExprId {
        let from = self.ty(place);
        let span = self.span(place);
        let place = if self.rules().base_distance(from, ty).is_some() { self.upcast(place, ty) } else { place };
        // A resource is not changed by being handed on, whatever the parameter says.
        let is_object = self.types().object(self.types().innermost(ty)).is_some();
        if let Some(problem) = self.write_problem(place).filter(|_| !is_object) {
            return self.reporter.fail("not-assignable", span, format!("this cannot be an out argument: {problem}"));
        }
        if let (Some(source), Some(target)) = (self.types().numeric(from), self.types().numeric(ty))
            && source.shape.count() != target.shape.count()
            && source.shape.count() != 1
        {
            let message =
                format!("a '{}' cannot be the out argument for a '{}'", self.type_name(from), self.type_name(ty));
            return self.reporter.fail("type-mismatch", span, message);
        }
        let place = if self.builtins.is_heap_element(from) { self.convert(place, ty) } else { place };
        let ty = if matches!(self.types()[ty], Type::Array(_, None)) { from } else { ty };
        self.add(ExprKind::OutArgument { place, copy_in }, ty, span)
    }
}
