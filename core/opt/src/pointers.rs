//! Follows the address of a local or a global to every access, and relates byte offsets to members.

use dxil::intrinsics::Intrinsic;
use ir::{Flags, Func, Inst, Module, Opcode, Type, Value, View};
use smallvec::SmallVec;

use crate::calls::is_hint;

#[derive(Clone, Copy)]
pub struct Member {
    pub index: u32,
    pub ty: Type,
    pub offset: u64,
}

/// The member of a struct, array or vector that holds the byte at `offset`.
pub fn member_at(module: &Module, ty: Type, offset: u64) -> Option<Member> {
    if module.is_struct(ty) {
        let index = module.field_at(ty, offset)?;
        let member = Member { index, ty: module.fields(ty)[index as usize], offset: module.member_offset(ty, index) };
        return (offset - member.offset < module.size_of(member.ty)).then_some(member);
    }
    let element = module.member_type(ty, 0)?;
    let stride = module.size_of(element);
    let index = offset.checked_div(stride).filter(|&index| index < module.member_count(ty).into())?;
    Some(Member { index: index as u32, ty: element, offset: index * stride })
}

/// `ty` itself, and then each nested member that holds the byte at `offset`. Their offsets are from the start of `ty`.
pub fn members_around(module: &Module, ty: Type, offset: u64) -> impl Iterator<Item = Member> {
    std::iter::successors(Some(Member { index: 0, ty, offset: 0 }), move |outer| {
        let inner = member_at(module, outer.ty, offset - outer.offset)?;
        Some(Member { offset: outer.offset + inner.offset, ..inner })
    })
}

/// Whether `is_wanted` accepts `ty` or a member of it, at any depth.
pub fn has_member(module: &Module, ty: Type, is_wanted: fn(&Module, Type) -> bool) -> bool {
    let mut aggregates = SmallVec::<[Type; 8]>::from_slice(&[ty]);
    let mut found = is_wanted(module, ty);
    let mut next = 0;
    while let Some(&outer) = aggregates.get(next).filter(|_| !found) {
        let element = module.member_type(outer, 0).filter(|_| module.is_array(outer));
        for &member in module.fields(outer).iter().chain(&element) {
            found |= is_wanted(module, member);
            if module.is_aggregate(member) && !aggregates.contains(&member) {
                aggregates.push(member);
            }
        }
        next += 1;
    }
    found
}

/// How many bytes past its underlying object a pointer is, if that is fixed.
pub fn constant_offset(module: &Module, mut pointer: Value) -> Option<i64> {
    let object = module.underlying_object(pointer);
    let mut total = 0i64;
    let mut fixed = true;
    while pointer != object {
        let View::Gep { source, pointer: base, indices } = module.definition(pointer)? else { return None };
        total = total.wrapping_add(module.gep_offset(source, indices, |_, _| fixed = false));
        pointer = base;
    }
    fixed.then_some(total)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Load(Type),
    Store(Type),
    /// `memcpy` of this many bytes out of the object.
    CopyFrom(u64),
    /// `memcpy` into it.
    CopyInto(u64),
    /// `memset` to zero.
    Clear(u64),
    /// A `getelementptr` with an index that is not constant, which is operand number `operand`.
    Index {
        operand: usize,
    },
    Hint,
}

impl Action {
    pub fn writes(self) -> bool {
        matches!(self, Action::Store(_) | Action::CopyInto(_) | Action::Clear(_))
    }
}

#[derive(Clone, Copy)]
pub struct Access {
    pub inst: Inst,
    pub action: Action,
    /// For an `Index`, that of the part before the index. None for whatever is reached through an `Index`.
    pub offset: Option<i64>,
}

/// The accesses of one object. It keeps its storage from one object to the next.
#[derive(Default)]
pub struct Accesses {
    pub list: Vec<Access>,
    /// The `getelementptr`s with a fixed offset, each after its base.
    pub fixed_pointers: Vec<Inst>,
}

impl Accesses {
    /// Lists the accesses of an object. None if its address goes anywhere else.
    pub fn collect(&mut self, module: &Module, object: Value) -> Option<&[Access]> {
        self.list.clear();
        self.fixed_pointers.clear();
        let mut pending = SmallVec::<[(Value, Option<i64>); 16]>::new();
        pending.push((object, Some(0)));
        for &expr in object.as_global().map_or(&[][..], |global| module.expressions_on(global)) {
            pending.push((expr.into(), constant_offset(module, expr.into())));
        }
        while let Some((pointer, base)) = pending.pop() {
            for slot in module.uses(pointer) {
                let inst = module.user(slot);
                let mut offset = base;
                let action = match (module.view(inst), module.operand_number(slot)) {
                    _ if module.flags(inst).contains(Flags::VOLATILE) => return None,
                    (View::Load { .. }, _) => Action::Load(module.type_of(inst)),
                    (View::Store { value, .. }, 1) => Action::Store(module.type_of(value)),
                    (View::Gep { source, indices, .. }, 0) => {
                        let fixed = indices.iter().take_while(|&&index| module.int_value(index).is_some()).count();
                        offset =
                            base.map(|base| base.wrapping_add(module.gep_offset(source, &indices[..fixed], |_, _| {})));
                        if fixed == indices.len() {
                            self.fixed_pointers.extend(offset.and(Some(inst)));
                            pending.push((inst.into(), offset));
                            continue;
                        }
                        pending.push((inst.into(), None));
                        Action::Index { operand: fixed + 1 }
                    }
                    (View::Call { .. }, _) if is_hint(module, inst) => Action::Hint,
                    (View::Call { args: &[_, source, len, _], .. }, operand) => match Intrinsic::of(module, inst)? {
                        Intrinsic::MemCpy if operand == 0 => Action::CopyInto(module.int_value(len)?),
                        Intrinsic::MemCpy => Action::CopyFrom(module.int_value(len)?),
                        Intrinsic::MemSet if module.is_zero(source) => Action::Clear(module.int_value(len)?),
                        _ => return None,
                    },
                    _ => return None,
                };
                self.list.push(Access { inst, action, offset });
            }
        }
        Some(&self.list)
    }

    pub fn has_dynamic_index(&self) -> bool {
        self.list.iter().any(|access| matches!(access.action, Action::Index { .. }))
    }
}

/// The locals of fixed size in a function's entry block, with their types.
pub fn locals(module: &Module, func: Func) -> impl Iterator<Item = (Inst, Type)> {
    let insts = module.entry_block(func).into_iter().flat_map(|entry| module.insts(entry));
    insts.filter_map(|inst| match module.opcode(inst) {
        Opcode::Alloca { allocated, .. } if module.operands(inst).is_empty() => Some((inst, allocated)),
        _ => None,
    })
}
