//! `dxil-payload-access`: memory that another shader or library sees keeps its struct type.

mod separate;

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use dxil::node::RECORD_SPACE;
use dxil::ops::{Op, OpCall};
use ir::{Attr, AttrList, AttrSlot, Builder, Flags, Inst, Module, Opcode, Type, TypeData, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use shader::{Pass, Shader};
use smallvec::SmallVec;

use crate::memory::{Address, Object, access_of, declared_pointee, folded_gep, retyped_constant};

pub static PASS: Pass = Pass {
    name: "dxil-payload-access",
    summary: "A payload, a node's record, or an argument that one library passes to another, cannot be split into \
              its fields. Each access to one gets a single path from its start. In a record or a mesh payload, \
              vectors become arrays. A mesh payload inside a struct becomes a variable of its own. LLVM has no such pass.",
    run,
};

/// The operand of an instruction that is a pointer, and the type that it must point at.
struct Access {
    inst: Inst,
    operand: usize,
    ty: Type,
}

fn run(shader: &mut Shader, diagnostics: &mut Diagnostics) {
    let module = &mut shader.module;
    let is_library = shader.settings.target.is_library();
    if !is_library && OpCall::all(module, &[Op::DispatchMesh, Op::GetMeshPayload]).is_empty() {
        return;
    }
    separate::separate_payloads(module);
    let (accesses, shared) = find_accesses(module);
    let mut retyper = Retyper::default();
    // Drivers expect the records of nodes to have no vectors, as DXC's have none.
    let keeps_vectors = |module: &Module, pointer| is_library && module.address_space_of(pointer) != RECORD_SPACE;
    let types: FxHashMap<Value, Type> = shared.iter().map(|object| (object.pointer, object.ty)).collect();
    for Access { inst, operand, ty } in accesses {
        let pointer = module.operand(inst, operand);
        let address = Address::of(module, pointer);
        let Some(whole) = types.get(&address.base).map(|&ty| Object { pointer: address.base, ty }) else { continue };
        let new_whole = if keeps_vectors(module, whole.pointer) { whole.ty } else { retyper.ty(module, whole.ty) };
        let b = &mut module.build_before(inst);
        // An atomic operation on a float takes its bits as an integer.
        let is_atomic = !matches!(b.opcode(inst), Opcode::Load(_) | Opcode::Store(_) | Opcode::Call(_));
        let as_float = |b: &mut Builder| {
            let address = Address::of(b, pointer);
            is_atomic.then(|| path(b, whole.ty, address, Type::F32))?
        };
        match path(b, whole.ty, address, ty).or_else(|| as_float(b)) {
            Some(path) => {
                let direct = if path.len() == 1 {
                    whole.pointer
                } else {
                    folded_gep(b, new_whole, whole.pointer, &path, Flags::INBOUNDS)
                };
                module.set_operand(inst, operand, direct);
                module.erase_if_dead(pointer);
                // In DXIL's layout a vector is no more aligned than its elements.
                match module.opcode(inst) {
                    Opcode::Load(_) => module.set_opcode(inst, Opcode::Load(module.align_of(ty))),
                    Opcode::Store(_) => module.set_opcode(inst, Opcode::Store(module.align_of(ty))),
                    _ if new_whole == whole.ty => {}
                    _ => retyper.call(module, inst, AttrSlot::Param(operand)),
                }
            }
            None if new_whole == whole.ty => {}
            None => {
                diagnostics.push(module.unsupported_at(inst, "this access cannot be traced to one field of a payload"))
            }
        }
    }
    for object in shared {
        if keeps_vectors(module, object.pointer) {
            continue;
        }
        let ty = retyper.ty(module, object.ty);
        if let (None, Value::Inst(call)) = (Object::at(module, object.pointer), object.pointer) {
            retyper.call(module, call, AttrSlot::Result);
        } else if ty != object.ty {
            let contents = object.initializer(module).map(|old| retyped_constant(module, old, ty));
            object.retype(module, ty, contents, "");
        }
    }
}

/// Every access in the module, and the memory that is shared.
fn find_accesses(module: &Module) -> (Vec<Access>, Vec<Object>) {
    let mut accesses = Vec::new();
    let mut shared = Vec::<Object>::new();
    let mut is_listed = FxHashSet::default();
    let mut share = |object: Option<Object>| {
        shared.extend(object.filter(|object| is_listed.insert(object.pointer)));
    };
    for function in module.defined_functions() {
        for (position, arg) in module.args(function).enumerate() {
            share(
                declared_pointee(module, module.attrs(function), AttrSlot::Param(position))
                    .map(|ty| Object { pointer: arg.into(), ty }),
            );
        }
        for inst in module.function_insts(function) {
            accesses.extend(access_of(module, inst).map(|(operand, ty)| Access { inst, operand, ty }));
            let (Opcode::Call(own), Some(callee)) = (module.opcode(inst), module.callee(inst)) else { continue };
            let attributes = if Intrinsic::of(module, inst).is_some() { own } else { module.attrs(callee) };
            share(declared_pointee(module, attributes, AttrSlot::Result).map(|ty| Object { pointer: inst.into(), ty }));
            for (operand, &arg) in module.call_args(inst).iter().enumerate().filter(|_| attributes != AttrList::EMPTY) {
                if let Some(ty) = declared_pointee(module, attributes, AttrSlot::Param(operand)) {
                    accesses.push(Access { inst, operand, ty });
                    share(Object::at(module, module.underlying_object(arg)));
                }
            }
        }
    }
    (accesses, shared)
}

/// The indices of a `getelementptr` on `ty` that reach a `wanted` at an address.
fn path(b: &mut Builder, mut ty: Type, address: Address, wanted: Type) -> Option<SmallVec<[Value; 6]>> {
    let mut offset = address.offset;
    let mut steps = SmallVec::<[_; 6]>::new();
    while ty != wanted {
        let (index, member) = offset.take_member(b, ty)?;
        steps.push(index);
        ty = member;
    }
    let is_exact = offset.is_zero() && address.follows_types;
    is_exact.then(|| [b.const_i32(0)].into_iter().chain(steps.iter().map(|index| index.build(b))).collect())
}

/// Turns the vectors in a type into arrays, which only libraries may do without.
#[derive(Default)]
struct Retyper {
    known: FxHashMap<Type, Type>,
}

impl Retyper {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(known) = self.known.get(&ty) {
            return *known;
        }
        let new = match module[ty] {
            TypeData::Vector { element, len } | TypeData::Array { element, len } => {
                let element = self.ty(module, element);
                module.array_type(element, len)
            }
            _ => {
                let fields: Vec<Type> =
                    module.fields(ty).to_vec().into_iter().map(|field| self.ty(module, field)).collect();
                let name = module.struct_name(ty).unwrap_or("struct.anon").to_owned();
                if fields == module.fields(ty) { ty } else { module.add_struct(&name, &fields, false) }
            }
        };
        self.known.insert(ty, new);
        new
    }

    /// Renews what a call says that one of its pointers points at.
    fn call(&mut self, module: &mut Module, inst: Inst, slot: AttrSlot) {
        if let Opcode::Call(list) = module.opcode(inst)
            && let Some(old) = declared_pointee(module, list, slot)
        {
            let attribute = Attr::Typed(module.symbol("elementtype"), self.ty(module, old));
            let list = module.with_attrs_at(list, slot, &[attribute]);
            module.set_opcode(inst, Opcode::Call(list));
        }
    }
}
