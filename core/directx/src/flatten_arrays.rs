//! Arrays of arrays become one-dimensional, and each pointer into an array becomes a single index.

use diagnostics::{Diagnostics, limits};
use ir::{Builder, Constant, Flags, Inst, Module, Opcode, Pass, Type, Value, View};

use crate::memory::{Address, Object, Offset, access_of, folded_gep};

pub static PASS: Pass = Pass {
    name: "dxil-flatten-arrays",
    summary: "DXIL has only one-dimensional arrays. Nested arrays are flattened, and each chain of getelementptr \
              becomes one element index, computed from its byte offset.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    for object in Object::all(module).into_iter().filter(|object| module.is_array(object.ty)).collect::<Vec<_>>() {
        let (element, count) = object.array_shape(module);
        let lists_values = object.initializer(module).is_some_and(|value| !module.const_operands(value).is_empty());
        let most = if lists_values { limits::AGGREGATE_ELEMENTS as u64 } else { u32::MAX.into() };
        if count > most && module.member_type(object.ty, 0) != Some(element) {
            diagnostics.push(Object::too_large(object.span(module)));
            continue;
        }
        let ty = module.array_type(element, count as u32);
        if ty != object.ty {
            let initializer = object.initializer(module).map(|value| flatten_constant(module, value, ty));
            object.retype(module, ty, initializer, ".1dim");
        }
        index_flatly(module, Object { ty, ..object }, element);
    }
}

fn flatten_constant(module: &mut Module, value: Value, ty: Type) -> Value {
    if !matches!(module.constant(value), Some(Constant::Aggregate(_))) {
        return if module.is_zero(value) { module.zero(ty) } else { module.undef(ty) };
    }
    let (mut pending, mut elements) = (vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        let ty = module.type_of(value);
        if module.is_array(ty) {
            pending.extend((0..module.member_count(ty)).rev().filter_map(|index| module.const_member(value, index)));
        } else {
            elements.push(value);
        }
    }
    module.const_aggregate(ty, &elements)
}

fn index_flatly(module: &mut Module, array: Object, element: Type) {
    let expressions = array.pointer.as_global().map_or(&[][..], |global| module.expressions_on(global));
    let mut pointers: Vec<Value> =
        std::iter::once(array.pointer).chain(expressions.iter().map(|&expr| expr.into())).collect();
    // Every address is worked out before any pointer on its way is replaced.
    let mut rewrites = Vec::new();
    let mut next = 0;
    while let Some(&pointer) = pointers.get(next) {
        next += 1;
        pointers.extend(module.users(pointer).filter(|&user| is_gep(module, user)).map(Value::from));
        let ends_chain = module.users(pointer).any(|user| !is_gep(module, user))
            || (pointer.as_inst().is_some() && !module.has_uses(pointer));
        if ends_chain && is_other_gep(module, array, pointer) {
            let offset = Address::of(module, pointer).offset;
            rewrites.extend(reaches_element(module, pointer, &offset, element).then_some((pointer, offset)));
        }
    }
    let size = module.size_of(element);
    for (pointer, offset) in rewrites {
        let flat = match pointer {
            Value::Inst(gep) => {
                let (flags, b) = (module.flags(gep), &mut module.build_before(gep));
                let indices = [b.const_i32(0), flat_index(b, &offset, size)];
                folded_gep(b, array.ty, array.pointer, &indices, flags)
            }
            _ => {
                let flags = if let Some(Constant::Expr { flags, .. }) = module.constant(pointer) {
                    flags
                } else {
                    Flags::empty()
                };
                let indices = [module.const_i32(0), module.const_i32((offset.constant / size as i64) as u32)];
                module.const_gep(array.ty, array.pointer, &indices, flags)
            }
        };
        if !flat.is_constant() {
            module.take_name(flat, pointer);
        }
        module.replace_all_uses(pointer, flat);
    }
    // A pointer comes after the one that it is made from.
    for gep in pointers.into_iter().skip(1).rev().filter_map(Value::as_inst) {
        if !module.has_uses(gep) && is_other_gep(module, array, gep.into()) {
            module.erase(gep);
        }
    }
}

fn is_gep(module: &Module, inst: Inst) -> bool {
    matches!(module.opcode(inst), Opcode::Gep { .. })
}

/// Whether `pointer` is a `getelementptr` that is not yet `array[0][index]`.
fn is_other_gep(module: &Module, array: Object, pointer: Value) -> bool {
    matches!(module.definition(pointer), Some(View::Gep { .. })) && !array.is_element_pointer(module, pointer)
}

/// Whether the offset is sure to be that of an element. A byte count that is known only at run time is, if what is
/// read or written there is whole scalar elements.
fn reaches_element(module: &Module, pointer: Value, offset: &Offset, element: Type) -> bool {
    let size = module.size_of(element);
    let mut rest = offset.clone();
    rest.take_units(size);
    let is_whole = |user| access_of(module, user).is_some_and(|(_, ty)| module.store_size_of(ty).is_multiple_of(size));
    let is_aligned = || {
        module.bit_width(element).is_some() && module.users(pointer).all(|user| is_gep(module, user) || is_whole(user))
    };
    size != 0 && rest.constant == 0 && (rest.terms.is_empty() || (rest.terms.len() == 1 && is_aligned()))
}

/// As LLVM spells it, with every term multiplied and added, even by 1 and to 0.
fn flat_index(b: &mut Builder, offset: &Offset, size: u64) -> Value {
    let mut sum = b.const_i32((offset.constant / size as i64) as u32);
    for (index, stride) in offset.merged().terms {
        let is_whole = stride.is_multiple_of(size);
        let factor = b.const_i32(if is_whole { stride / size } else { stride } as u32);
        let index = b.resize_int(index, Type::I32, true);
        let mut term = b.mul(index, factor);
        if !is_whole {
            let shift = b.const_i32(size.trailing_zeros());
            term = b.lshr(term, shift);
        }
        sum = b.add(sum, term);
    }
    sum
}
