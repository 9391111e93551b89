//! Variables that DXIL cannot express become scalars and one-dimensional arrays of scalars.
//!
//! Each field of a struct becomes a variable of its own, with one index for all the arrays and vectors around and
//! inside it. Accesses are placed by their byte offsets, so it does not matter how their pointers were spelled, nor
//! whether they have the type of the field that they reach.

mod access;
mod place;

use diagnostics::{Diagnostic, Diagnostics, limits};
use dxil::target::GROUP_SHARED_SPACE;
use ir::{Align, Constant, Flags, GlobalProps, Inst, Module, Pass, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::memory::{
    Address, InitializerBudget, Object, PointerUses, access_of, folded_gep, globals_in_initializers,
    separate_merged_pointers,
};
use place::{Field, Piece};

pub static PASS: Pass = Pass {
    name: "dxil-split-memory",
    summary: "Gives each field of a local, static or groupshared struct an array of its own, keeps booleans and bytes \
              in 32 bits, and makes every access have the type of its variable. LLVM has no such pass, and Microsoft's \
              validator refuses what it leaves.",
    run,
};

const PRIVATE_SPACE: u32 = 0;

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let merged = module.defined_functions().into_iter().try_for_each(|func| separate_merged_pointers(module, func));
    diagnostics.extend(merged.and_then(|()| split_all(module)).err());
}

fn split_all(module: &mut Module) -> Result<(), Diagnostic> {
    let in_initializers = globals_in_initializers(module);
    let mut uses = PointerUses::default();
    let mut initializer_budget = InitializerBudget::default();
    for object in Object::all(module) {
        let is_ours = object.pointer.as_global().is_none_or(|global| match module.address_space_of(global) {
            PRIVATE_SPACE if module.is_declaration(global) => false,
            PRIVATE_SPACE | GROUP_SHARED_SPACE => module.is_used_by_code(global) && !in_initializers.contains(&global),
            _ => false,
        });
        uses.find(module, object.pointer);
        let is_scalar =
            |&access: &Inst| access_of(module, access).is_some_and(|(_, ty)| module.bit_width(ty).is_some());
        if is_ours && uses.escape.is_none() && uses.accesses.iter().all(is_scalar) && !is_legal(module, object, &uses) {
            split(module, object, &uses, &mut initializer_budget)?;
        }
    }
    Ok(())
}

fn is_legal(module: &Module, object: Object, uses: &PointerUses) -> bool {
    let element = module.member_type(object.ty, 0).filter(|_| module.is_array(object.ty)).unwrap_or(object.ty);
    let is_plain = |&access: &Inst| {
        access_of(module, access).is_some_and(|(operand, ty)| {
            let pointer = module.operand(access, operand);
            ty == element && (pointer == object.pointer || object.is_element_pointer(module, pointer))
        })
    };
    module.bit_width(element).is_some()
        && storage_type(module, element) == element
        && uses.accesses.iter().all(is_plain)
}

/// The type in which DXIL keeps a scalar.
fn storage_type(module: &Module, scalar: Type) -> Type {
    match module.bit_width(scalar) {
        Some(16 | 32 | 64) => scalar,
        Some(33..) => Type::I64,
        _ => Type::I32,
    }
}

fn split(
    module: &mut Module,
    object: Object,
    uses: &PointerUses,
    initializer_budget: &mut InitializerBudget,
) -> Result<(), Diagnostic> {
    let addresses: Vec<(Inst, Address, Type)> = Vec::from_iter(uses.accesses.iter().filter_map(|&inst| {
        access_of(module, inst).map(|(operand, ty)| (inst, Address::of(module, module.operand(inst, operand)), ty))
    }));
    let place_all = |module: &mut Module, shape: Type| -> Result<Vec<SmallVec<[Piece; 1]>>, Inst> {
        addresses
            .iter()
            .map(|(inst, address, ty)| place::pieces(module, shape, *inst, address, *ty).ok_or(*inst))
            .collect()
    };
    // Where an offset does not tell which field it means, a variable of equally wide scalars can stay in one array.
    let allows_gaps = !object.has_aggregate_initializer(module);
    let by_field = place_all(module, object.ty);
    let as_words = by_field.is_err().then(|| place::as_words(module, object.ty, allows_gaps)).flatten();
    let placed = as_words.map_or(by_field, |words| place_all(module, words)).map_err(|inst| {
        module.unsupported_at(inst, "this access cannot be traced to one field of its variable, which DXIL needs")
    })?;

    let mut parts: FxHashMap<&[u32], Object> = FxHashMap::default();
    for (&(inst, ..), pieces) in addresses.iter().zip(&placed) {
        module.growth_error(inst, 0).map_or(Ok(()), Err)?;
        let mut pointers = SmallVec::<[Value; 2]>::new();
        for piece @ Piece { field, .. } in pieces {
            if !parts.contains_key(&field.path[..]) {
                initializer_budget.add(module, object, field.count.unwrap_or(1))?;
                parts.insert(&field.path, add_part(module, object, field, as_words.is_some())?);
            }
            let part = parts[&field.path[..]];
            let b = &mut module.build_before(inst);
            pointers.push(match b.is_array(part.ty) {
                true => {
                    let indices = [b.const_i32(0), piece.index.build(b)];
                    folded_gep(b, part.ty, part.pointer, &indices, Flags::INBOUNDS)
                }
                false => part.pointer,
            });
        }
        access::rewrite(module, inst, pieces, &pointers);
    }
    uses.steps.iter().rev().for_each(|&step| module.erase(step));
    if let Some(only) = parts.get(&[][..]) {
        module.take_name(only.pointer, object.pointer);
    }
    match object.pointer {
        Value::Global(global) => module.erase_global(global),
        alloca => module.erase_if_dead(alloca),
    }
    Ok(())
}

/// The variable for one field. With `takes_all_fields`, it is for every scalar of the object instead.
fn add_part(module: &mut Module, object: Object, field: &Field, takes_all_fields: bool) -> Result<Object, Diagnostic> {
    if field.count > Some(limits::AGGREGATE_ELEMENTS as u64) {
        return Err(Object::too_large(object.span(module)));
    }
    let scalar = storage_type(module, field.scalar);
    let ty = field.count.map_or(scalar, |count| module.array_type(scalar, count as u32));
    let suffix: String = field.path.iter().map(|index| format!(".{index}")).collect();
    let pointer = match object.pointer {
        Value::Inst(alloca) => module.build_before(alloca).alloca(ty),
        old => {
            let part = module.add_variable("", ty, module.address_space_of(old), object.span(module));
            let props = old.as_global().map(|old| module.props(old)).unwrap_or_default();
            module.set_props(part, GlobalProps { align: Align::of_bytes(module.size_of(scalar)), ..props });
            let path = (!takes_all_fields).then_some(&field.path[..]);
            let initializer = object.initializer(module).map(|whole| part_of_constant(module, whole, path, ty));
            module.set_initializer(part, initializer);
            part.into()
        }
    };
    if !suffix.is_empty() && !module.name(object.pointer).is_empty() {
        module.set_name(pointer, &format!("{}{suffix}", module.name(object.pointer)));
    }
    Ok(Object { pointer, ty })
}

/// The scalars that `path` picks from the structs of a constant, or all of them, as a constant of type `ty`.
fn part_of_constant(module: &mut Module, whole: Value, path: Option<&[u32]>, ty: Type) -> Value {
    if !matches!(module.constant(whole), Some(Constant::Aggregate(_) | Constant::Int(_) | Constant::Float(_))) {
        return if module.is_zero(whole) { module.zero(ty) } else { module.undef(ty) };
    }
    let scalar = module.member_type(ty, 0).unwrap_or(ty);
    let mut pending = vec![(whole, 0)];
    let mut scalars = Vec::new();
    while let Some((value, depth)) = pending.pop() {
        let value_type = module.type_of(value);
        if let Some(path) = path.filter(|_| module.is_struct(value_type)) {
            pending.extend(module.const_member(value, path[depth]).map(|field| (field, depth + 1)));
        } else if place::has_members(module, value_type) {
            let members =
                (0..module.member_count(value_type)).rev().filter_map(|index| module.const_member(value, index));
            pending.extend(members.map(|member| (member, depth)));
        } else {
            let lanes = module.const_operands(value).iter().rev();
            let packed = lanes.fold(0, |bits, &lane| bits << 1 | module.int_value(lane).unwrap_or(0));
            scalars.push(module.const_bits(scalar, module.bits_value(value).unwrap_or(packed)));
        }
    }
    if module.is_array(ty) { module.const_aggregate(ty, &scalars) } else { scalars[0] }
}
