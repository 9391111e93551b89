//! Members of vectors, structs and constant globals, traced back to where they were put in.

use ir::{List, Module, Type, Value, View};

use super::Operands;
use crate::pointers::{constant_offset, member_at};

/// How many insertions and shuffles a member is traced through, which keeps long chains linear.
const TRACE_STEPS: usize = 64;

/// Where an element of a vector comes from: a scalar, or else the earliest vector and lane that hold it.
pub fn trace_lane(module: &mut Module, mut vector: Value, mut lane: u32) -> Result<Value, (Value, u32)> {
    for _ in 0..TRACE_STEPS {
        let Some(inst) = vector.as_inst() else { return module.const_member(vector, lane).ok_or((vector, lane)) };
        match module.view(inst) {
            View::InsertElement { vector: rest, element, index } => match module.int_value(index) {
                Some(index) if index == lane.into() => return Ok(element),
                Some(_) => vector = rest,
                None => break,
            },
            View::ShuffleVector { left, right, mask } => {
                let len = module.member_count(module.type_of(left));
                let Some(source) = module.mask_lane(mask, lane) else {
                    return Ok(module.undef(module.scalar_type(module.type_of(left))));
                };
                (vector, lane) = if source < len { (left, source) } else { (right, source - len) };
            }
            _ => break,
        }
    }
    Err((vector, lane))
}

pub fn extract_element(module: &mut Module, vector: Value, index: Value) -> Option<Value> {
    let lane = module.int_value(index)?;
    let ty = module.type_of(vector);
    if lane >= module.member_count(ty).into() {
        return Some(module.undef(module.scalar_type(ty)));
    }
    trace_lane(module, vector, lane as u32).ok()
}

pub fn insert_element(module: &mut Module, vector: Value, element: Value, index: Value) -> Option<Value> {
    let lane = module.int_value(index)?;
    let ty = module.type_of(vector);
    if lane >= module.member_count(ty).into() {
        return Some(vector);
    }
    vector.as_const().and(element.as_const())?;
    let count = module.member_count(ty);
    let member = |other: u32| if lane == other.into() { Some(element) } else { module.const_member(vector, other) };
    let members = (0..count).map(member).collect::<Option<Operands>>()?;
    Some(module.const_aggregate(ty, &members))
}

/// A shuffle whose elements are all constant, or are those of one earlier vector in their own order.
pub fn shuffle(module: &mut Module, left: Value, right: Value, mask: Value, ty: Type) -> Option<Value> {
    let len = module.member_count(module.type_of(left));
    let count = module.member_count(ty);
    let mut constants = Operands::new();
    let mut same = None;
    for lane in 0..count {
        let source = match module.mask_lane(mask, lane) {
            Some(source) if source < len => trace_lane(module, left, source),
            Some(source) => trace_lane(module, right, source - len),
            None => Ok(module.undef(module.scalar_type(ty))),
        };
        match source {
            Ok(element) if element.is_constant() => constants.push(element),
            Err((vector, from)) if from == lane && *same.get_or_insert(vector) == vector => {}
            _ => return None,
        }
    }
    match same {
        None => Some(module.const_aggregate(ty, &constants)),
        Some(vector) => (constants.is_empty() && module.type_of(vector) == ty).then_some(vector),
    }
}

pub fn extract_value(module: &mut Module, mut aggregate: Value, path: List<u32>) -> Option<Value> {
    let mut done = 0;
    for _ in 0..TRACE_STEPS {
        let wanted = &module[path][done..];
        let Some(&next) = wanted.first() else { return Some(aggregate) };
        if let Some(View::InsertValue { aggregate: rest, element, indices }) = module.definition(aggregate) {
            if wanted.starts_with(indices) {
                aggregate = element;
                done += indices.len();
            } else if indices.starts_with(wanted) {
                return None;
            } else {
                aggregate = rest;
            }
        } else {
            aggregate = module.const_member(aggregate, next)?;
            done += 1;
        }
    }
    None
}

/// A load from a fixed place in a constant global.
pub fn load(module: &mut Module, pointer: Value, ty: Type) -> Option<Value> {
    let global = module.underlying_object(pointer).as_global()?;
    (module.props(global).constant && !module.props(global).externally_initialized).then_some(())?;
    let mut value = module.initializer(global)?;
    let Ok(mut offset) = u64::try_from(constant_offset(module, pointer)?) else { return Some(module.zero(ty)) };
    while (module.type_of(value), offset) != (ty, 0) {
        if offset >= module.size_of(module.value_type(global)) {
            return Some(module.zero(ty));
        }
        let member = member_at(module, module.type_of(value), offset)?;
        value = module.const_member(value, member.index)?;
        offset -= member.offset;
    }
    Some(value)
}
