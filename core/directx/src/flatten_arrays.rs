//! Arrays of arrays become one-dimensional, and each pointer into an array becomes a single index.

use diagnostics::{Diagnostic, Diagnostics};
use ir::{Builder, Inst, Module, Opcode, Pass, Type, Value, View};

use crate::memory::{Address, InitializerBudget, Object, Offset, access_of, folded_gep, gep_flags};

pub static PASS: Pass = Pass {
    name: "dxil-flatten-arrays",
    summary: "DXIL has only one-dimensional arrays. Nested arrays are flattened, and each chain of getelementptr \
              becomes one element index, computed from its byte offset.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let mut initializer_budget = InitializerBudget::default();
    let arrays: Vec<Object> = Object::all(module).into_iter().filter(|object| module.is_array(object.ty)).collect();
    diagnostics.extend(arrays.into_iter().try_for_each(|array| flatten(module, array, &mut initializer_budget)).err());
}

fn flatten(module: &mut Module, array: Object, initializer_budget: &mut InitializerBudget) -> Result<(), Diagnostic> {
    let (element, count) = array.array_shape(module);
    let ty = module.array_type(element, count.try_into().map_err(|_| Object::too_large(array.span(module)))?);
    if ty != array.ty {
        initializer_budget.add(module, array, count)?;
        let initializer = array.initializer(module).map(|value| flatten_constant(module, value, ty));
        array.retype(module, ty, initializer, ".1dim");
    }
    index_flatly(module, Object { ty, ..array }, element)
}

fn flatten_constant(module: &mut Module, value: Value, ty: Type) -> Value {
    if module.const_operands(value).is_empty() || module.member_count(ty) == 0 {
        return if module.is_zero(value) { module.zero(ty) } else { module.undef(ty) };
    }
    let mut pending = vec![value];
    let mut elements = Vec::new();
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

fn index_flatly(module: &mut Module, array: Object, element: Type) -> Result<(), Diagnostic> {
    let expressions = array.pointer.as_global().map_or(&[][..], |global| module.expressions_on(global));
    let mut pointers: Vec<Value> =
        std::iter::once(array.pointer).chain(expressions.iter().map(|&expr| expr.into())).collect();
    // Every address is worked out before any pointer on its way is replaced.
    let mut rewrites = Vec::new();
    let mut next = 0;
    let mut added = 0;
    while let Some(&pointer) = pointers.get(next) {
        next += 1;
        pointers.extend(module.users(pointer).filter(|&user| is_gep(module, user)).map(Value::from));
        let ends_chain = module.users(pointer).any(|user| !is_gep(module, user))
            || (pointer.as_inst().is_some() && !module.has_uses(pointer));
        if ends_chain && is_other_gep(module, array, pointer) {
            let offset = Address::of(module, pointer).offset;
            added += 2 * offset.terms.len();
            pointer.as_inst().and_then(|gep| module.growth_error(gep, added)).map_or(Ok(()), Err)?;
            rewrites.extend(
                reaches_element(module, pointer, &offset, element)
                    .then(|| (pointer, goes_forwards(module, pointer, &offset), offset)),
            );
        }
    }
    let size = module.size_of(element);
    for (pointer, is_forwards, offset) in rewrites {
        let flags = gep_flags(module, pointer);
        let zero = module.const_i32(0);
        let flat = if let Value::Inst(gep) = pointer {
            let b = &mut module.build_before(gep);
            let indices = [zero, flat_index(b, &offset, size, is_forwards)];
            folded_gep(b, array.ty, array.pointer, &indices, flags)
        } else {
            let index = module.const_i32((offset.constant / size as i64) as u32);
            module.const_gep(array.ty, array.pointer, &[zero, index], flags)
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
    Ok(())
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

/// Whether the one step that is not constant starts from the start of the array, and so cannot go backwards.
fn goes_forwards(module: &Module, mut pointer: Value, offset: &Offset) -> bool {
    while let Some(gep) = pointer.as_inst().filter(|&inst| is_gep(module, inst)) {
        if !module.operands(gep)[1..].iter().all(|index| index.is_constant()) {
            return offset.terms.len() == 1 && Address::of(module, pointer).offset.constant == 0;
        }
        pointer = module.operand(gep, 0);
    }
    offset.constant == 0 && offset.terms.len() == 1
}

/// As LLVM spells it, with every term multiplied and added, even by 1 and to 0.
fn flat_index(b: &mut Builder, offset: &Offset, size: u64, is_forwards: bool) -> Value {
    let mut sum = b.const_i32((offset.constant / size as i64) as u32);
    for (index, stride) in offset.merged().terms {
        let is_whole = stride.is_multiple_of(size);
        let factor = b.const_i32(if is_whole { stride / size } else { stride } as u32);
        let index = b.resize_int(index, Type::I32, true);
        let mut term = b.mul(index, factor);
        if !is_whole {
            let shift = b.const_i32(size.trailing_zeros());
            term = if is_forwards { b.lshr(term, shift) } else { b.ashr(term, shift) };
        }
        sum = b.add(sum, term);
    }
    sum
}
