//! Gives DXC's types to the matrices and one-element vectors in a library's signatures and payloads.
//!
//! The front end holds a matrix as one vector and a vector of one as a scalar, and linking needs the types to agree
//! with those of other libraries. Both forms have the same bytes, so the code keeps its own and casts, as DXC's does.

use dxil::resource::ComponentType;
use ir::*;
use rustc_hash::FxHashMap;
use shader::layout::{Number, Shape};
use shader::{FunctionAnnotation, LinkedStruct};

use super::addresses::Addresses;

struct Linker<'m> {
    module: &'m mut Module,
    /// The fields that each changed struct had.
    former_fields: FxHashMap<Type, Vec<Type>>,
    /// Pointers that have their new type, each with the pointee that its users still expect.
    retyped: Vec<(Value, Type)>,
}

pub fn apply(module: &mut Module, functions: &[FunctionAnnotation], structs: &[LinkedStruct]) {
    let mut linker = Linker { module, former_fields: FxHashMap::default(), retyped: Vec::new() };
    if !structs.is_empty() {
        linker.structs(structs);
    }
    let changed: Vec<(Func, Type)> = functions.iter().filter_map(|function| linker.signature(function)).collect();
    while let Some((pointer, expected)) = linker.retyped.pop() {
        linker.mend_users(pointer, expected);
    }
    changed.into_iter().for_each(|(func, result)| linker.mend_calls(func, result));
}

/// DXC's form of `ty`, which is or leads to `number` as the front end has it.
fn linked_type(module: &mut Module, ty: Type, number: Option<Number>) -> Type {
    let Some(number) = number.filter(|number| number.has_own_linked_type()) else { return ty };
    let scalar = module.scalar_type(ty);
    match module[ty] {
        TypeData::Ptr { space, pointee: Some(pointee) } => {
            let pointee = linked_type(module, pointee, Some(number));
            module.pointer_to(pointee, space)
        }
        TypeData::Array { element, len } => {
            let element = linked_type(module, element, Some(number));
            module.array_type(element, len)
        }
        // The facts of IR text need not agree with its types.
        _ if module.bit_width(scalar).is_none() => ty,
        _ if number.rows.checked_mul(number.columns) != Some(module.vector_len(ty).unwrap_or(1)) => ty,
        _ if number.shape == Shape::Vector => module.vector_type(scalar, 1),
        _ => {
            let scalar = if number.declared == ComponentType::I1 { Type::I1 } else { scalar };
            shader_metadata::matrix_type(module, scalar, number)
        }
    }
}

impl Linker<'_> {
    /// Structs are changed in place, so only the addresses and the constants of their fields need mending.
    fn structs(&mut self, structs: &[LinkedStruct]) {
        let module = &mut *self.module;
        let mut bodies = Vec::new();
        for LinkedStruct { name, fields: numbers } in structs {
            let Some(ty) = module.find_struct(name).filter(|&ty| module.fields(ty).len() == numbers.len()) else {
                continue;
            };
            let former = module.fields(ty).to_vec();
            let fields = former.iter().zip(numbers).map(|(&field, &number)| linked_type(module, field, number));
            bodies.push((ty, fields.collect::<Vec<_>>()));
            self.former_fields.insert(ty, former);
        }
        let holds_struct = |&variable: &Global| {
            let mut types = std::iter::successors(Some(module.value_type(variable)), |&ty| module.member_type(ty, 0));
            types.any(|ty| module.is_struct(ty))
        };
        let variables: Vec<Global> = module.variables().filter(holds_struct).collect();
        variables.iter().for_each(|&variable| module.expand_expressions_on(variable));
        bodies.into_iter().for_each(|(ty, fields)| module.set_struct_body(ty, &fields, false));
        for variable in variables {
            let initializer = module.initializer(variable);
            let initializer = initializer.map(|value| linked_constant(module, value, module.value_type(variable)));
            module.set_initializer(variable, initializer);
        }
        let insts = module.defined_functions().into_iter().flat_map(|func| module.function_insts(func));
        for inst in insts.collect::<Vec<_>>() {
            if let Opcode::Gep { source } = self.module.opcode(inst) {
                self.restate(inst, source, source);
            }
        }
    }

    /// Changes a function's type and mends its body. Gives the result that its callers still expect.
    fn signature(&mut self, annotation: &FunctionAnnotation) -> Option<(Func, Type)> {
        let module = &mut *self.module;
        let func = Some(annotation.function).filter(|&func| !module.is_erased(func))?;
        let former = [&[module.result_type(func)], module.param_types(func)].concat();
        (former.len() == annotation.parameters.len()).then_some(())?;
        let slots = former.iter().zip(&annotation.parameters);
        let types: Vec<Type> = slots.map(|(&ty, parameter)| linked_type(module, ty, parameter.number)).collect();
        (types != former).then_some(())?;
        let ty = module.function_type(types[0], &types[1..]);
        module.set_value_type(func, ty);

        let Some(first) = module.function_insts(func).next() else { return Some((func, former[0])) };
        for (arg, &expected) in module.args(func).zip(&former[1..]) {
            if module.type_of(arg) == expected || !module.has_uses(arg) {
                continue;
            }
            match module.pointee(expected) {
                Some(pointee) => self.retyped.push((arg.into(), pointee)),
                None => convert_for_users(module, arg.into(), expected, first),
            }
        }
        for exit in module.blocks(func).filter_map(|block| module.terminator(block)).collect::<Vec<_>>() {
            if let View::Ret(Some(value)) = module.view(exit) {
                let value = convert(module, value, types[0], exit);
                module.set_operand(exit, 0, value);
            }
        }
        Some((func, former[0]))
    }

    fn mend_users(&mut self, pointer: Value, expected: Type) {
        let Some(pointee) = self.module.pointee(self.module.type_of(pointer)) else { return };
        let ty = self.module.pointer_to(expected, self.module.address_space_of(pointer));
        for slot in self.module.uses(pointer).collect::<Vec<_>>() {
            let user = self.module.user(slot);
            match self.module.opcode(user) {
                Opcode::Gep { .. } => self.restate(user, expected, pointee),
                Opcode::Cast(CastOp::Bitcast) => {}
                Opcode::Phi => {
                    let cast = self.module.build_for_use(slot).cast(CastOp::Bitcast, pointer, ty);
                    self.module.set_use_on_all_edges(slot, cast);
                }
                _ => {
                    let cast = convert(self.module, pointer, ty, user);
                    self.module.set_use(slot, cast);
                }
            }
        }
    }

    /// Makes a `getelementptr` that went through `former` go through `source`, and cast where it enters a matrix.
    fn restate(&mut self, gep: Inst, mut former: Type, source: Type) {
        let module = &mut *self.module;
        let operands = module.operands(gep).to_vec();
        let mut depth = 2;
        while depth < operands.len() && module.is_aggregate(former) {
            let index = if module.is_struct(former) { module.int_value(operands[depth]).unwrap_or(0) } else { 0 };
            former = match self.former_fields.get(&former) {
                Some(fields) => fields[index as usize],
                None => module.member_type(former, index as u32).unwrap_or(former),
            };
            depth += 1;
        }
        let (path, lanes) = operands.split_at(depth.min(operands.len()));
        let Some(reached) = module.gep_result_type(source, &path[1..]).filter(|&ty| ty != former) else { return };
        let space = module.address_space_of(gep);
        if lanes.is_empty() {
            let ty = module.pointer_to(reached, space);
            module.set_opcode(gep, Opcode::Gep { source });
            module.set_type(gep, ty);
            return self.retyped.push((gep.into(), former));
        }
        let matrix = match *path {
            [base, index] if module.is_zero(index) => base,
            _ => module.build_before(gep).with_flags(Flags::INBOUNDS).gep(source, path[0], &path[1..]),
        };
        let ty = module.pointer_to(former, space);
        let vector = [convert(module, matrix, ty, gep), module.const_i32(0)];
        module.set_opcode(gep, Opcode::Gep { source: former });
        module.set_operands(gep, &[&vector, lanes].concat());
    }

    fn mend_calls(&mut self, func: Func, expected: Type) {
        let module = &mut *self.module;
        for call in module.users(func).filter(|&call| module.callee(call) == Some(func)).collect::<Vec<_>>() {
            for (index, ty) in module.param_types(func).to_vec().into_iter().enumerate() {
                let given = module.operand(call, index);
                let converted = convert(module, given, ty, call);
                module.set_operand(call, index, converted);
                module.erase_if_dead(given);
            }
            module.set_type(call, module.result_type(func));
            if let Some(next) = module.next_inst(call).filter(|_| module.type_of(call) != expected) {
                convert_for_users(module, call.into(), expected, next);
            }
        }
    }
}

/// Gives the present users of a value a conversion of it, made before `at`.
fn convert_for_users(module: &mut Module, value: Value, ty: Type, at: Inst) {
    let uses: Vec<Use> = module.uses(value).collect();
    let converted = convert(module, value, ty, at);
    uses.into_iter().for_each(|slot| module.set_use(slot, converted));
}

/// A value in its other form. A matrix goes through memory, since no cast takes a struct.
fn convert(module: &mut Module, value: Value, ty: Type, at: Inst) -> Value {
    let own = module.type_of(value);
    if own == ty {
        return value;
    }
    if let Some(pointee) = module.pointee(ty) {
        return match module.definition(value) {
            Some(View::Cast { op: CastOp::Bitcast, operand }) => convert(module, operand, ty, at),
            _ if value.is_constant() => module.const_cast(CastOp::Bitcast, value, ty),
            // The validator refuses a cast of minimum-precision numbers.
            _ if module.member_count(pointee) == 0 => Addresses::new(module, Some(at)).point_at(value, pointee),
            _ => module.build_before(at).cast(CastOp::Bitcast, value, ty),
        };
    }
    if module.is_struct(own) || module.is_struct(ty) {
        let flat = if module.is_struct(own) { ty } else { own };
        let entry = module.function_insts(module.function_of(at)).next().unwrap_or(at);
        let memory = module.build_before(entry).alloca(flat);
        let [written, read] = [own, ty].map(|pointee| {
            let pointer = module.pointer_to(pointee, 0);
            if pointee == flat { memory } else { module.build_before(at).cast(CastOp::Bitcast, memory, pointer) }
        });
        module.build_before(at).store(value, written);
        return module.build_before(at).load(ty, read);
    }
    if module.is_vector(own) {
        return module.build_before(at).extract_lane(value, 0);
    }
    let undefined = module.undef(ty);
    module.build_before(at).insert_lane(undefined, value, 0)
}

/// The same bytes as a constant of type `ty`. The recursion is as deep as the type, which is bounded.
fn linked_constant(module: &mut Module, value: Value, ty: Type) -> Value {
    let own = module.type_of(value);
    if module.is_undefined(value) || module.is_zero(value) {
        return if module.is_zero(value) { module.zero(ty) } else { module.undef(ty) };
    }
    if module.is_aggregate(own) {
        let members = module.const_operands(value).to_vec().into_iter().zip(0..);
        let link = |(member, index)| linked_constant(module, member, module.member_type(ty, index).unwrap_or(ty));
        let members: Vec<Value> = members.map(link).collect();
        return module.const_aggregate(ty, &members);
    }
    let lanes = if module.is_vector(own) { module.const_operands(value).to_vec() } else { vec![value] };
    if own == ty { value } else { from_lanes(module, ty, &mut lanes.into_iter()) }
}

fn from_lanes(module: &mut Module, ty: Type, lanes: &mut std::vec::IntoIter<Value>) -> Value {
    let Some(member) = module.member_type(ty, 0) else {
        let bits = lanes.next().and_then(|lane| module.bits_value(lane));
        return module.const_bits(ty, bits.unwrap_or(0));
    };
    let members: Vec<Value> = (0..module.member_count(ty)).map(|_| from_lanes(module, member, lanes)).collect();
    module.const_aggregate(ty, &members)
}
