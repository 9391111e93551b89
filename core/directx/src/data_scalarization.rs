//! Vectors in memory become arrays, and so do vectors that are indexed at run time.

use diagnostics::Diagnostics;
use ir::{Builder, Constant, Flags, Func, Inst, Module, Opcode, Pass, Position, Type, TypeData, Value, View};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::memory::{Object, retyped_constant};

pub static PASS: Pass = Pass {
    name: "dxil-data-scalarization",
    summary: "DXIL has no vectors in memory, so variables that are vectors or arrays of vectors become arrays of \
              scalars. A vector with a run-time index is copied to such an array.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    for variable in module.variables().collect::<Vec<_>>() {
        if !scalarize_object(module, variable.into()) {
            continue;
        }
        let mut rebuilt: FxHashMap<Value, Value> = FxHashMap::default();
        for expr in module.expressions_on(variable).to_vec() {
            let Constant::Expr { opcode: Opcode::Gep { source }, flags, operands } = module[expr] else { continue };
            let operands = SmallVec::<[Value; 4]>::from_slice(&module[operands]);
            let source = as_arrays(module, source).unwrap_or(source);
            let gep =
                module.const_gep(source, *rebuilt.get(&operands[0]).unwrap_or(&operands[0]), &operands[1..], flags);
            module.replace_all_uses(expr, gep);
            rebuilt.insert(expr.into(), gep);
        }
    }
    for func in module.defined_functions() {
        scalarize_function(module, func, diagnostics);
    }
}

fn scalarize_function(module: &mut Module, func: Func, diagnostics: &mut Diagnostics) {
    let is_alloca = |&inst: &Inst| matches!(module.opcode(inst), Opcode::Alloca { .. });
    let last_alloca = module.function_insts(func).take_while(is_alloca).last();
    let mut spills = Spills { by_vector: FxHashMap::default(), last_alloca };
    let mut walk = module.walk(func);
    while let Some(inst) = walk.next(module) {
        match module.opcode(inst) {
            Opcode::Alloca { .. } => _ = scalarize_object(module, inst.into()),
            Opcode::Gep { source } if let Some(source) = as_arrays(module, source) => {
                module.set_opcode(inst, Opcode::Gep { source });
            }
            Opcode::ExtractElement | Opcode::InsertElement
                if module.operands(inst).last().is_some_and(|index| !index.is_constant()) =>
            {
                if let Some(error) = module.growth_error(inst, 0) {
                    return diagnostics.push(error);
                }
                index_in_memory(module, inst, &mut spills);
            }
            _ => {}
        }
    }
}

fn scalarize_object(module: &mut Module, pointer: Value) -> bool {
    let Some(object) = Object::at(module, pointer) else { return false };
    let Some(ty) = as_arrays(module, object.ty) else { return false };
    let initializer = object.initializer(module).map(|value| retyped_constant(module, value, ty));
    object.retype(module, ty, initializer, ".scalarized");
    true
}

/// A vector, or arrays of one, with an array in the vector's place. None where that would move any element, as byte
/// offsets into the type must stay right; `dxil-split-memory` takes those apart.
fn as_arrays(module: &mut Module, ty: Type) -> Option<Type> {
    let (element, len) = match module[ty] {
        TypeData::Vector { element, len } => (element, len),
        TypeData::Array { element, len } => (as_arrays(module, element)?, len),
        _ => return None,
    };
    let array = module.array_type(element, len);
    (module.size_of(array) == module.size_of(ty)).then_some(array)
}

struct Spills {
    by_vector: FxHashMap<Value, Spill>,
    /// The last of the allocas that the function starts with.
    last_alloca: Option<Inst>,
}

/// An array that holds a vector's elements from where the vector is defined.
struct Spill {
    array: Value,
    ty: Type,
    elements: Vec<Value>,
}

/// Replaces an `extractelement` or `insertelement` whose index is not a constant.
fn index_in_memory(module: &mut Module, inst: Inst, spills: &mut Spills) {
    let (vector, inserted, index) = match module.view(inst) {
        View::InsertElement { vector, element, index } => (vector, Some(element), index),
        _ => (module.operand(inst, 0), None, module.operand(inst, 1)),
    };
    // Unless this runs once for each time that the array is filled and nothing else reads it, the array is put back.
    let filled_in =
        vector.as_inst().map_or(module.entry_block(module.function_of(inst)), |it| Some(module.block_of(it)));
    let is_shared = module.only_user(vector) != Some(inst) || filled_in != Some(module.block_of(inst));
    let spill = spills.by_vector.entry(vector).or_insert_with(|| spill(module, vector, inst, &mut spills.last_alloca));
    let element_type = module.scalar_type(module.type_of(vector));
    let b = &mut module.build_before(inst);
    let index = b.resize_int(index, Type::I32, false);
    let pointer = b.member_pointer(spill.ty, spill.array, index);
    name(b, inst, &[(pointer, "index")]);
    let load_selected = |b: &mut Builder| {
        let selected = b.load(element_type, pointer);
        name(b, inst, &[(selected, "load")]);
        selected
    };
    let Some(inserted) = inserted else {
        let selected = load_selected(b);
        return module.replace_and_erase(inst, selected);
    };

    let overwritten = is_shared.then(|| load_selected(b));
    b.store(inserted, pointer);
    let ty = b.type_of(vector);
    let mut result = b.poison(ty);
    for (&element, lane) in spill.elements.iter().zip(0..) {
        let element = b.load(element_type, element);
        result = b.insert_lane(result, element, lane);
        name(b, inst, &[(element, "load"), (result, "insert")]);
    }
    if let Some(overwritten) = overwritten {
        b.store(overwritten, pointer);
    }
    module.replace_and_erase(inst, result);
}

fn spill(module: &mut Module, vector: Value, user: Inst, last_alloca: &mut Option<Inst>) -> Spill {
    let element = module.scalar_type(module.type_of(vector));
    let len = module.member_count(module.type_of(vector));
    let ty = module.array_type(element, len);
    let first = || module.function_insts(module.function_of(user)).next();
    let past_allocas = last_alloca.map_or_else(first, |last| module.next_inst(last)).unwrap_or(user);
    let after_definition = vector.as_inst().map(|definition| module.build_after(definition).position());
    let b = &mut module.build_from(Position::Before(past_allocas), user);
    let array = b.alloca(ty);
    *last_alloca = array.as_inst();
    name(b, user, &[(array, "alloca")]);
    b.set_position(after_definition.unwrap_or(b.position()));
    let store_lane = |lane: u32| {
        let zero = b.const_i32(0);
        let index = b.const_i32(lane);
        let wide_index = b.const_int(Type::I64, lane.into());
        let value = b.const_member(vector, lane).unwrap_or_else(|| b.extract_element(vector, wide_index));
        let pointer = b.with_flags(Flags::INBOUNDS).gep(ty, array, &[zero, index]);
        b.store(value, pointer);
        name(b, user, &[(value, "extract"), (pointer, "index")]);
        pointer
    };
    Spill { array, ty, elements: (0..len).map(store_lane).collect() }
}

fn name(b: &mut Builder, after: Inst, values: &[(Value, &str)]) {
    values.iter().for_each(|&(value, role)| b.derive_name(value, after.into(), format_args!(".{role}")));
}
