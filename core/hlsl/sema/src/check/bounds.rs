//! Indices that are known to be wrong.

use super::*;

/// An index that is out of bounds unless its variable is assigned somewhere in the function.
#[derive(Clone)]
pub struct DeferredIndexCheck {
    local: LocalId,
    base: ExprId,
    index: ExprId,
    length: u32,
    guards: Vec<(ExprId, bool)>,
}

impl Checker<'_> {
    pub(super) fn check_index(&mut self, base: ExprId, index: ExprId, length: Option<u32>) {
        let Some(length) = length.filter(|_| !self.is_dependent_context) else { return };
        if length == 0 {
            return self.reporter.error(
                "index-out-of-bounds",
                self.span(index),
                "an array of no elements cannot be indexed".into(),
            );
        }
        let is_outside = |values: &[Value]| matches!(values, &[Value::Int(at)] if !(0..length.into()).contains(&at));
        match self.program[index].kind {
            ExprKind::Local(local)
                if !self.program[local].modifiers.contains(Modifiers::CONST)
                    && self.local_values.get(&local).is_some_and(|values| is_outside(values))
                    && self.budget.spend(budget::EXPRESSION + self.guards.len()) =>
            {
                self.deferred_indices.push(DeferredIndexCheck {
                    local,
                    base,
                    index,
                    length,
                    guards: self.guards.clone(),
                });
            }
            _ if self.evaluate(index).is_some_and(|values| is_outside(&values)) => {
                // DXC lets these pass: Clang takes a field of one element for an array of any length, as in old C.
                let is_matrix = self.numeric(base).is_some_and(|numeric| matches!(numeric.shape, Shape::Matrix(..)));
                let is_open_ended = length == 1
                    && self.numeric(base).is_none()
                    && matches!(self.program[base].kind, ExprKind::Field(..));
                self.out_of_bounds(base, index, length, !is_matrix && !is_open_ended && self.options.version > 2016);
            }
            _ => {}
        }
    }

    fn out_of_bounds(&mut self, base: ExprId, index: ExprId, length: u32, is_error: bool) {
        let Some(&[Value::Int(at)]) = self.evaluate(index).as_deref().filter(|_| !self.is_dead_code()) else { return };
        let ty = self.type_name(self.ty(base));
        let message = format!("the index {at} is out of bounds for '{ty}', whose length is {length}");
        if is_error {
            // DXC places that of an array at the array.
            let start = if self.numeric(base).is_some() { index } else { base };
            self.reporter.error("index-out-of-bounds", self.span(start).to(self.span(index)), message);
        } else {
            self.reporter.warn("array-bounds", self.span(index), message);
        }
    }

    /// Runs the deferred checks of a function whose expressions start at `first_expr`.
    pub(super) fn check_deferred_indices(&mut self, first_expr: usize) {
        if self.deferred_indices.is_empty() {
            return;
        }
        for expr in &self.program.exprs[first_expr..] {
            if let Some(place) = expr.kind.written_place()
                && let ExprKind::Local(written) = self.program[self.program.root(place)].kind
            {
                self.local_values.remove(&written);
            }
        }
        for DeferredIndexCheck { local, base, index, length, guards } in std::mem::take(&mut self.deferred_indices) {
            if self.local_values.contains_key(&local) {
                self.program[local].modifiers |= Modifiers::CONST;
                let outer = std::mem::replace(&mut self.guards, guards);
                let is_vector = self.numeric(base).is_some_and(|numeric| matches!(numeric.shape, Shape::Vector(_)));
                self.out_of_bounds(base, index, length, is_vector && self.is_in_constant_buffer(base));
                self.guards = outer;
            }
        }
    }

    /// Whether a constant condition keeps control from what is being checked.
    pub(super) fn is_dead_code(&self) -> bool {
        self.budget.spend(self.guards.len())
            && self.guards.iter().any(|&(condition, wanted)| self.evaluator().known_truth(condition) == Some(!wanted))
    }

    fn is_in_constant_buffer(&self, expr: ExprId) -> bool {
        match self.program[self.program.root(expr)].kind {
            ExprKind::Global(id) => matches!(self.program[id].storage, Storage::Buffer(_)),
            kind => matches!(kind, ExprKind::BufferContents(_)),
        }
    }
}
