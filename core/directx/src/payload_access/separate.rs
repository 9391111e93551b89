//! Gives a mesh payload that is a member of a struct a variable of its own, since drivers take only that from DXC.

use dxil::ops::{Op, OpCall};
use ir::{AttrSlot, Builder, Flags, Inst, Module, Opcode, Type, Value};
use smallvec::SmallVec;

use super::path;
use crate::memory::{Address, Object, Offset, PointerUses, access_of, declared_pointee, folded_gep};

const PAYLOAD_OPERAND: usize = 3;

/// Where an offset lies in a variable, as far as the first member that has the payload's type.
struct Member {
    /// The index in each struct on the way.
    fields: SmallVec<[i64; 4]>,
    /// The indices in the arrays on the way as one index, and how many values that index has.
    element: Offset,
    count: u32,
    /// The offset within the member.
    rest: Offset,
}

impl Member {
    fn at(module: &Module, mut ty: Type, offset: Offset, payload: Type) -> Option<Member> {
        let mut member = Member { fields: SmallVec::new(), element: Offset::default(), count: 1, rest: offset };
        while ty != payload {
            let (index, inner) = member.rest.take_member(module, ty)?;
            if module.is_struct(ty) {
                member.fields.push(index.constant);
            } else {
                member.element = member.element.times_plus(module.member_count(ty), &index);
                member.count = member.count.checked_mul(module.member_count(ty))?;
            }
            ty = inner;
        }
        Some(member)
    }
}

pub(super) fn separate_payloads(module: &mut Module) {
    for call in OpCall::all(module, &[Op::DispatchMesh]) {
        separate(module, call.inst);
    }
}

fn separate(module: &mut Module, call: Inst) -> Option<()> {
    let Opcode::Call(attributes) = module.opcode(call) else { return None };
    let payload = declared_pointee(module, attributes, AttrSlot::Param(PAYLOAD_OPERAND))?;
    let address = Address::of(module, module.operand(call, PAYLOAD_OPERAND));
    let whole = Object::at(module, address.base).filter(|whole| !whole.has_aggregate_initializer(module))?;
    let sent = Member::at(module, whole.ty, address.offset, payload).filter(|sent| !sent.fields.is_empty())?;

    let mut uses = PointerUses::default();
    uses.find(module, whole.pointer);
    let accesses = uses.accesses.iter().filter_map(|&inst| Some((inst, access_of(module, inst)?)));
    let mut moved = Vec::new();
    for (inst, (operand, ty)) in accesses.chain([(call, (PAYLOAD_OPERAND, payload))]) {
        let address = Address::of(module, module.operand(inst, operand));
        address.follows_types.then_some(())?;
        let member = Member::at(module, whole.ty, address.offset, payload);
        moved.extend(member.filter(|member| member.fields == sent.fields).map(|member| (inst, operand, ty, member)));
    }

    let ty = if sent.count == 1 { payload } else { module.array_type(payload, sent.count) };
    let part = Object { pointer: add_variable(module, whole, ty), ty };
    for (inst, operand, ty, member) in moved {
        let old = module.operand(inst, operand);
        let new = pointer_into(&mut module.build_before(inst), part, payload, member, ty);
        module.set_operand(inst, operand, new);
        module.erase_if_dead(old);
    }
    Some(())
}

fn add_variable(module: &mut Module, whole: Object, ty: Type) -> Value {
    let pointer = match whole.pointer {
        Value::Global(old) => {
            let new = module.add_variable("", ty, module.address_space_of(old), whole.span(module));
            let is_zero = whole.initializer(module).is_some_and(|value| module.is_zero(value));
            let contents = if is_zero { module.zero(ty) } else { module.undef(ty) };
            module.set_props(new, module.props(old));
            module.set_initializer(new, Some(contents));
            new.into()
        }
        alloca => module.build_before(alloca.as_inst().expect("a variable is a global or an alloca")).alloca(ty),
    };
    module.set_name(pointer, &format!("{}.payload", module.name(whole.pointer)));
    pointer
}

fn pointer_into(b: &mut Builder, part: Object, payload: Type, member: Member, wanted: Type) -> Value {
    let mut offset = member.element.times_plus(b.size_of(payload) as u32, &member.rest);
    if part.ty == payload {
        offset = member.rest;
    }
    match path(b, part.ty, Address { base: part.pointer, offset: offset.clone(), follows_types: true }, wanted) {
        Some(indices) => folded_gep(b, part.ty, part.pointer, &indices, Flags::INBOUNDS),
        // An access as another type than its field's, which the rest of the pass deals with.
        None => {
            let bytes = offset.build(b);
            folded_gep(b, Type::I8, part.pointer, &[bytes], Flags::INBOUNDS)
        }
    }
}
