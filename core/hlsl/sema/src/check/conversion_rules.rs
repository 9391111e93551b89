//! Which types convert to which, implicitly or by a cast, and what a conversion costs in overload resolution.

use std::ops::Range;

use super::budget::Budget;
use super::builtins::Builtins;
use crate::objects::Object;
use crate::promotion::{self, Cost};
use crate::types::{Contents, Numeric, Shape, Type, TypeId, Types};

#[derive(Clone, Copy)]
pub struct ConversionRules<'a> {
    pub types: &'a Types,
    pub builtins: &'a Builtins,
    pub budget: &'a Budget,
    pub is_2021: bool,
}

impl ConversionRules<'_> {
    /// The cost of an implicit conversion, or `None` if there is none.
    pub fn conversion_cost(&self, from: TypeId, to: TypeId) -> Option<Cost> {
        if self.types.same(from, to) {
            return Some(0);
        }
        match (self.types[from], self.types[to]) {
            (Type::Numeric(from), Type::Numeric(to)) => numeric_cost(from, to),
            (Type::Enum(id), Type::Numeric(to)) if !self.types[id].is_scoped => {
                let from = Numeric::new(self.types[id].underlying, Shape::Scalar);
                Some(numeric_cost(from, to)? + promotion::CAST)
            }
            (Type::Struct(_), Type::Object(object)) => self.takes_heap_element(object, from).then_some(0),
            (Type::Object(object), Type::Struct(_)) => {
                (object.kind.is_constant_buffer() && object.element == to).then_some(0)
            }
            (Type::Struct(_), Type::Struct(_)) if let Some(distance) = self.base_distance(from, to) => {
                Some(promotion::CAST + distance as Cost)
            }
            (Type::Array(from, _), Type::Array(to, None)) | (Type::Array(from, None), Type::Array(to, _)) => {
                self.types.same(from, to).then_some(1)
            }
            (from_type @ (Type::Struct(_) | Type::Array(..)), to_type @ (Type::Struct(_) | Type::Array(..))) => {
                // Before HLSL 2021, structs that hold the same scalars convert to each other.
                let has_struct = matches!(from_type, Type::Struct(_)) || matches!(to_type, Type::Struct(_));
                let is_unnamed = self.types.as_struct(to).is_some_and(|record| record.name.is_empty());
                let count = self.types.scalar_count(to);
                let is_alike = (!has_struct || !self.is_2021 || is_unnamed)
                    && count == self.types.scalar_count(from)
                    && self.leaves_agree(from, to, 0..count, |rules, a, b| rules.types.same(a, b));
                is_alike.then_some(1)
            }
            _ => None,
        }
    }

    fn takes_heap_element(&self, object: Object, element: TypeId) -> bool {
        self.builtins.is_heap_element(element) && object.kind.is_resource()
    }

    pub fn can_cast(&self, from: TypeId, to: TypeId) -> bool {
        match (self.types.numeric(from), self.types.numeric(to)) {
            _ if to == TypeId::VOID || self.conversion_cost(from, to).is_some() => true,
            (Some(from), Some(to)) => promotion::shape_converts(from.shape, to.shape),
            _ if from == TypeId::VOID || self.builtins.is_heap_element(from) => false,
            // The resources in a struct that is filled with a number stay unset.
            (Some(from), _) if from.shape.count() == 1 => {
                !self.types.contains_object(to) || self.types.contents(to).contains(Contents::NUMBER)
            }
            _ if self.types.scalar_count(from) < self.types.scalar_count(to) => false,
            _ if !self.types.contains_object(from) && !self.types.contains_object(to) => true,
            _ => self.leaves_agree(from, to, 0..self.types.scalar_count(to), Self::leaf_converts),
        }
    }

    /// Whether one scalar or object of a flattened value can stand for another.
    pub fn leaf_converts(&self, from: TypeId, to: TypeId) -> bool {
        self.types.same(from, to) || self.types.numeric(from).and(self.types.numeric(to)).is_some()
    }

    /// Whether the scalars in a range of `to` agree, pair by pair, with the first ones of `from`.
    pub fn leaves_agree(
        &self,
        from: TypeId,
        to: TypeId,
        range: Range<u64>,
        agree: fn(&Self, TypeId, TypeId) -> bool,
    ) -> bool {
        let start = range.start;
        range.into_iter().all(|at| {
            self.budget.spend(1)
                && agree(self, leaf(self.types, self.budget, from, at - start), leaf(self.types, self.budget, to, at))
        })
    }

    /// How many steps up from `derived` its base `base` is.
    pub fn base_distance(&self, derived: TypeId, base: TypeId) -> Option<usize> {
        std::iter::successors(Some(derived), |&ty| self.types.as_struct(ty)?.base.filter(|_| self.budget.spend(1)))
            .position(|ty| ty == base)
    }
}

/// The type of one scalar or object of a flattened value.
pub fn leaf(types: &Types, budget: &Budget, mut ty: TypeId, mut at: u64) -> TypeId {
    loop {
        ty = match types[ty] {
            Type::Numeric(numeric) => return TypeId::scalar(numeric.scalar),
            Type::Array(element, _) if budget.spend(1) => element,
            Type::Struct(id)
                if budget.spend(2)
                    && let measures = &types[id].measures
                    && measures.scalars() > 0 =>
            {
                at %= measures.scalars();
                let part = measures.ends.partition_point(|&end| end <= at);
                at -= measures.start_of(part).unwrap_or(0);
                match types[id].base {
                    Some(base) if part == 0 => base,
                    base => types[id].fields[part - usize::from(base.is_some())].ty,
                }
            }
            _ => return ty,
        };
    }
}

fn numeric_cost(from: Numeric, to: Numeric) -> Option<Cost> {
    promotion::shape_converts(from.shape, to.shape).then(|| {
        let size = promotion::size_cost(from.shape.count().into(), to.shape.count().into());
        size + promotion::scalar_cost(from.scalar, to.scalar)
    })
}
