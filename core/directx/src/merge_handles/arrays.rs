//! Variables that hold arrays of handles.

use dxil::resource::is_handle_type;
use ir::{Inst, Module, Opcode, Type, TypeData};
use rustc_hash::FxHashMap;

use crate::memory::{Address, Object, PointerUses, access_of, contains, holds_handles, retyped_constant};

#[derive(Default)]
pub(super) struct HandleArrays {
    /// Each variable, with the pointers made from it.
    objects: Vec<(Object, Vec<Inst>)>,
    /// The loads and stores of handles that may reach the same elements.
    groups: Vec<Vec<Inst>>,
    group_of: FxHashMap<Inst, usize>,
}

impl HandleArrays {
    pub fn find(module: &mut Module) -> HandleArrays {
        let mut arrays = HandleArrays::default();
        let is_array_of_handles = |ty| module.is_array(ty) && holds_handles(module, ty);
        if !(0..module.type_ids()).map(Type::from_index).any(is_array_of_handles) {
            return arrays;
        }
        let mut uses = PointerUses::default();
        for object in Object::all(module) {
            let is_array_of_handles = |ty| module.is_array(ty) && holds_handles(module, ty);
            if !contains(module, object.ty, &is_array_of_handles) {
                continue;
            }
            object.pointer.as_global().into_iter().for_each(|global| module.expand_expressions_on(global));
            uses.find(module, object.pointer);
            if uses.escape.is_none() {
                arrays.add(module, object, &uses);
            }
        }
        arrays
    }

    fn add(&mut self, module: &Module, object: Object, uses: &PointerUses) {
        let mut fields = FxHashMap::default();
        for &access in &uses.accesses {
            let Some((pointer, _)) = access_of(module, access).filter(|it| is_handle_type(module, it.1)) else {
                continue;
            };
            let offset = Address::of(module, module.operand(access, pointer)).offset.constant;
            let group = *fields.entry(field_of(module, object.ty, offset as u64)).or_insert(self.groups.len());
            self.groups.resize(self.groups.len().max(group + 1), Vec::new());
            self.groups[group].push(access);
            self.group_of.insert(access, group);
        }
        self.objects.push((object, uses.steps.clone()));
    }

    pub fn accesses(&self) -> impl Iterator<Item = Inst> {
        self.groups.iter().flatten().copied()
    }

    pub fn group_of(&self, access: Inst) -> Option<usize> {
        self.group_of.get(&access).copied()
    }

    pub fn group(&self, group: usize) -> &[Inst] {
        &self.groups[group]
    }

    /// Puts `i32` in place of each handle. Both take four bytes, so no offset changes.
    pub fn retype(&self, module: &mut Module) {
        let mut known = FxHashMap::default();
        for (object, steps) in &self.objects {
            let ty = with_indices(module, object.ty, &mut known);
            let initializer = object.initializer(module).map(|old| retyped_constant(module, old, ty));
            object.retype(module, ty, initializer, "");
            for &step in steps {
                if let Opcode::Gep { source } = module.opcode(step) {
                    let source = with_indices(module, source, &mut known);
                    module.set_opcode(step, Opcode::Gep { source });
                }
            }
        }
    }
}

/// The offset that a field has when every array index on the way to it is 0.
fn field_of(module: &Module, mut ty: Type, mut offset: u64) -> u64 {
    let mut field = 0;
    loop {
        if let TypeData::Array { element, .. } = module[ty] {
            ty = element;
            offset %= module.size_of(element).max(1);
            continue;
        }
        let Some(index) = module.field_at(ty, offset) else { return field };
        let start = module.member_offset(ty, index);
        let inner = module.fields(ty)[index as usize];
        ty = inner;
        offset -= start;
        field += start;
    }
}

/// The recursion is as deep as the type, which is bounded.
fn with_indices(module: &mut Module, ty: Type, known: &mut FxHashMap<Type, Type>) -> Type {
    if let Some(&new) = known.get(&ty) {
        return new;
    }
    let new = match module[ty] {
        _ if !holds_handles(module, ty) => ty,
        TypeData::Target { .. } => Type::I32,
        TypeData::Array { element, len } => {
            let element = with_indices(module, element, known);
            module.array_type(element, len)
        }
        _ => {
            let mut fields = module.fields(ty).to_vec();
            fields.iter_mut().for_each(|field| *field = with_indices(module, *field, known));
            module.struct_type(&fields, module.is_packed(ty))
        }
    };
    known.insert(ty, new);
    new
}
