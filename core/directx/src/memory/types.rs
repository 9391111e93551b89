//! What the types of variables are made of.

use std::ops::Range;

use diagnostics::limits;
use dxil::resource::{is_handle_type, is_padding_type};
use ir::{Module, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// How many parts of a type may be looked at to list its elements. Padding and the aggregates on the way count too.
pub const MAX_PARTS: usize = 4 * limits::AGGREGATE_ELEMENTS;

/// Whether a field holds nothing.
pub fn is_padding(module: &Module, ty: Type) -> bool {
    module.size_of(ty) == 0 || is_padding_type(module, ty)
}

/// The elements of a vector, or 1.
pub fn scalar_count(module: &Module, ty: Type) -> usize {
    module.vector_len(ty).unwrap_or(1) as usize
}

/// The offset and type of each scalar or vector of `ty` that lies wholly in `bytes`, in order. A vector that is cut
/// gives its scalars. None if there are more than the limit.
pub fn fields_between(module: &Module, ty: Type, bytes: Range<u64>) -> Option<Vec<(u64, Type)>> {
    let mut pending = vec![(0u64, ty)];
    let mut fields = Vec::new();
    let mut parts = 0;
    while let Some((start, ty)) = pending.pop() {
        let end = start.saturating_add(module.store_size_of(ty));
        if is_padding(module, ty) || end <= bytes.start || bytes.end <= start {
            continue;
        } else if !module.is_aggregate(ty) && bytes.start <= start && end <= bytes.end {
            fields.push((start, ty));
            continue;
        }
        let Some(element) = module.member_type(ty, 0) else { continue };
        let member_at = |byte: u64| match module.is_struct(ty) {
            true => module.field_at(ty, byte).unwrap_or(0),
            false => (byte / module.size_of(element)).min(u64::from(module.member_count(ty) - 1)) as u32,
        };
        let members = member_at(bytes.start.saturating_sub(start))..member_at(bytes.end - 1 - start) + 1;
        let count = members.len().min(MAX_PARTS);
        parts += count;
        if parts > MAX_PARTS || fields.len() + pending.len() + count > limits::AGGREGATE_ELEMENTS {
            return None;
        }
        let member = |at| Some((start.saturating_add(module.member_offset(ty, at)), module.member_type(ty, at)?));
        pending.extend(members.rev().filter_map(member));
    }
    Some(fields)
}

/// Whether a type is a handle's, or is made of them.
pub fn holds_handles(module: &Module, ty: Type) -> bool {
    contains(module, ty, &|part| is_handle_type(module, part))
}

/// Whether `wanted` picks a type, or one that it is made of.
pub fn contains(module: &Module, ty: Type, wanted: &dyn Fn(Type) -> bool) -> bool {
    let mut pending = SmallVec::<[Type; 8]>::from_elem(ty, 1);
    let mut seen = FxHashSet::default();
    while let Some(part) = pending.pop() {
        if wanted(part) {
            return true;
        } else if module.is_aggregate(part) && (part == ty || seen.insert(part)) {
            module.for_each_subtype(part, |inner| pending.push(inner));
        }
    }
    false
}

/// A constant in a type of the same shape, which has arrays for vectors or indices for handles. No constant is a
/// handle, so each index is 0. The recursion is as deep as the type, which is bounded.
pub fn retyped_constant(module: &mut Module, value: Value, ty: Type) -> Value {
    let mut members = module.const_operands(value).to_vec();
    if module.type_of(value) == ty {
        return value;
    } else if members.is_empty() {
        let is_zero = module.is_zero(value) || holds_handles(module, module.type_of(value));
        return if is_zero { module.zero(ty) } else { module.undef(ty) };
    }
    for (member, index) in members.iter_mut().zip(0..) {
        *member = retyped_constant(module, *member, module.member_type(ty, index).unwrap_or(ty));
    }
    module.const_aggregate(ty, &members)
}
