//! Indices that are known to be wrong.

use super::*;

/// An index that is out of bounds unless its variable is assigned somewhere in the function.
pub struct Suspect {
    local: LocalId,
    base: ExprId,
    index: ExprId,
    length: u32,
    guards: Vec<(ExprId, bool)>,
}

impl Checker<'_> {
    pub(super) fn check_index(&mut self, base: ExprId, index: ExprId, length: Option<u32>) {
        if !self.resources_in_buffers.is_empty() {
            self.check_resource_index(base, index);
        }
        let Some(length) = length.filter(|_| !self.is_rehearsal) else { return };
        if length == 0 {
            return self.error(
                "index-out-of-bounds",
                self.span(index),
                "an array of no elements cannot be indexed".into(),
            );
        }
        let is_outside = |values: &[Value]| matches!(values, &[Value::Int(at)] if !(0..length.into()).contains(&at));
        match self.program[index].kind {
            ExprKind::Local(local)
                if !self.program[local].modifiers.contains(Modifiers::CONST)
                    && self.local_values.get(&local).is_some_and(|values| is_outside(values)) =>
            {
                self.suspects.push(Suspect { local, base, index, length, guards: self.guards.clone() });
            }
            _ if self.evaluate(index).is_some_and(|values| is_outside(&values)) => {
                // DXC lets these two pass.
                let is_matrix = self.numeric(base).is_some_and(|numeric| matches!(numeric.shape, Shape::Matrix(..)));
                self.out_of_bounds(base, index, length, !is_matrix && self.options.version > 2016);
            }
            _ => {}
        }
    }

    fn out_of_bounds(&mut self, base: ExprId, index: ExprId, length: u32, is_error: bool) {
        let Some(&[Value::Int(at)]) = self.evaluate(index).as_deref().filter(|_| !self.is_dead_code()) else { return };
        let ty = self.type_name(self.ty(base));
        let message = format!("the index {at} is out of bounds for '{ty}', whose length is {length}");
        if is_error {
            self.error("index-out-of-bounds", self.span(index), message);
        } else {
            self.warn("array-bounds", self.span(index), message);
        }
    }

    /// Judges the suspects of a function whose expressions start at `first_expr`.
    pub(super) fn check_suspects(&mut self, first_expr: usize) {
        for Suspect { local, base, index, length, guards } in std::mem::take(&mut self.suspects) {
            let writes_local = |expr: &Expr| match expr.kind {
                ExprKind::Assign(place, _)
                | ExprKind::CompoundAssign { place, .. }
                | ExprKind::Step { place, .. }
                | ExprKind::OutArgument { place, .. } => {
                    matches!(self.program[self.root(place)].kind, ExprKind::Local(written) if written == local)
                }
                _ => false,
            };
            if !self.program.exprs[first_expr..].iter().any(writes_local) {
                self.program[local].modifiers |= Modifiers::CONST;
                let outer = std::mem::replace(&mut self.guards, guards);
                let is_vector = self.numeric(base).is_some_and(|numeric| matches!(numeric.shape, Shape::Vector(_)));
                self.out_of_bounds(base, index, length, is_vector && self.is_in_constant_buffer(base));
                self.guards = outer;
            }
        }
    }

    fn is_in_constant_buffer(&self, expr: ExprId) -> bool {
        match self.program[self.root(expr)].kind {
            ExprKind::Global(id) => matches!(self.program[id].storage, Storage::Buffer(_)),
            kind => matches!(kind, ExprKind::BufferContents(_)),
        }
    }

    /// An array of resources in a `cbuffer` block is split into its elements, so a value from outside cannot index it.
    fn check_resource_index(&mut self, base: ExprId, index: ExprId) {
        let ExprKind::Global(array) = self.program[self.root(base)].kind else { return };
        let is_split = self.resources_in_buffers.contains(&array);
        let is_input =
            matches!(self.program[self.root(index)].kind, ExprKind::Local(id) if self.program[id].semantic.is_some());
        if is_split && self.contains_object(self.ty(base)) && (is_input || self.is_in_constant_buffer(index)) {
            let message = "an array of resources inside a cbuffer can only be indexed by a constant";
            self.error("invalid-subscript", self.span(index), message.into());
        }
    }
}
