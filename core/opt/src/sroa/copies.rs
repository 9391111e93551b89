//! Breaks up the accesses that span several pieces: `memcpy`, `memset`, and loads and stores of whole aggregates.

use diagnostics::limits::INSTRUCTIONS;
use ir::{Builder, Flags, Inst, Module, Type, Value};

use super::pieces::Plan;
use crate::pointers::{Access, Action, members_around};
use crate::simplify::Operands;

pub struct TooLarge;

/// Replaces an access by one for each piece that it covers, if it does not lie within one.
pub fn expand(module: &mut Module, plan: &Plan, access: Access) -> Result<(), TooLarge> {
    let Access { inst, action, offset: Some(offset @ 0..) } = access else { return Ok(()) };
    let offset = offset as u64;
    if module.is_erased(inst) {
        return Ok(());
    }
    let piece = plan.piece_at(module, offset);
    let room = piece.filter(|piece| plan.is_kept(piece.offset, piece.ty));
    let room = room.map_or(0, |piece| piece.offset + module.size_of(piece.ty) - offset);
    let ty = match action {
        Action::CopyFrom(0) | Action::CopyInto(0) | Action::Clear(0) => Type::VOID,
        Action::CopyFrom(size) | Action::CopyInto(size) | Action::Clear(size) if size > room => {
            let covers = |ty| (module.store_size_of(ty)..=module.size_of(ty)).contains(&size);
            let mut members = members_around(module, plan.ty, offset);
            let Some(member) = members.find(|member| member.offset == offset && covers(member.ty)) else {
                return Ok(());
            };
            member.ty
        }
        Action::Load(ty) | Action::Store(ty)
            if (module.is_aggregate(ty) || module.is_vector(ty))
                && piece.is_none_or(|piece| piece.ty != ty)
                && module.store_size_of(ty) > room =>
        {
            ty
        }
        _ => return Ok(()),
    };
    let stored = matches!(action, Action::Store(_)).then(|| module.operand(inst, 0));
    let mut expansion = Expansion { path: Operands::new(), plan, inst, action, ty, builder: module.build_before(inst) };
    if ty != Type::VOID
        && let Some(loaded) = expansion.visit(ty, offset, 0, stored)?
    {
        module.replace_all_uses(inst, loaded);
    }
    module.erase(inst);
    Ok(())
}

struct Expansion<'a> {
    builder: Builder<'a>,
    plan: &'a Plan,
    inst: Inst,
    action: Action,
    ty: Type,
    /// The indices that lead from `ty` to the member being visited.
    path: Operands,
}

impl Expansion<'_> {
    /// Accesses member `index`, at `offset` in the local. Gives its value if the access is a load.
    fn visit(&mut self, ty: Type, offset: u64, index: u32, stored: Option<Value>) -> Result<Option<Value>, TooLarge> {
        if self.builder.inst_count() > INSTRUCTIONS {
            return Err(TooLarge);
        }
        self.path.push(self.builder.const_i32(index));
        let is_whole = match self.builder.member_count(ty) {
            _ if self.plan.is_kept(offset, ty) => true,
            _ if self.builder.is_aggregate(ty) => false,
            0 => true,
            _ => self.plan.piece_at(&self.builder, offset).is_some_and(|piece| piece.ty == ty),
        };
        let loaded = if is_whole { self.access(ty, stored) } else { self.visit_members(ty, offset, stored)? };
        self.path.pop();
        Ok(loaded)
    }

    fn visit_members(&mut self, ty: Type, offset: u64, stored: Option<Value>) -> Result<Option<Value>, TooLarge> {
        let is_vector = self.builder.is_vector(ty);
        let mut loaded = matches!(self.action, Action::Load(_)).then(|| self.builder.poison(ty));
        let count = if self.builder.size_of(ty) == 0 { 0 } else { self.builder.member_count(ty) };
        for index in 0..count {
            let builder = &mut self.builder;
            let Some(member) = builder.member_type(ty, index) else { break };
            let part = stored.map(|whole| match builder.const_member(whole, index) {
                Some(constant) => constant,
                None if is_vector => builder.extract_lane(whole, index),
                None => builder.extract_value(whole, &[index]),
            });
            let start = offset + builder.member_offset(ty, index);
            let part = self.visit(member, start, index, part)?;
            loaded = loaded.zip(part).map(|(whole, part)| match is_vector {
                true => self.builder.insert_lane(whole, part, index),
                false => self.builder.insert_value(whole, part, &[index]),
            });
        }
        Ok(loaded)
    }

    fn access(&mut self, ty: Type, stored: Option<Value>) -> Option<Value> {
        let pointer = self.pointer(usize::from(stored.is_some()));
        let value = match self.action {
            Action::Load(_) => return Some(self.builder.load(ty, pointer)),
            Action::Store(_) => stored?,
            action if self.builder.is_aggregate(ty) => {
                let mut operands = Operands::from_slice(self.builder.operands(self.inst));
                let size = self.builder.size_of(ty);
                let size_type = self.builder.type_of(operands[2]);
                operands[0] = pointer;
                operands[2] = self.builder.const_bits(size_type, size);
                if !matches!(action, Action::Clear(_)) {
                    operands[1] = self.pointer(1);
                }
                self.builder.copy(self.inst, Type::VOID, &operands);
                return None;
            }
            Action::Clear(_) => self.builder.zero(ty),
            _ => {
                let source = self.pointer(1);
                self.builder.load(ty, source)
            }
        };
        self.builder.store(value, pointer);
        None
    }

    /// The member being visited, behind one of the access's pointer operands.
    fn pointer(&mut self, operand: usize) -> Value {
        let base = self.builder.operand(self.inst, operand);
        if self.path.len() == 1 {
            base
        } else {
            self.builder.with_flags(Flags::INBOUNDS).gep(self.ty, base, &self.path)
        }
    }
}
