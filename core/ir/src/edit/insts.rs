//! Making, changing, moving and erasing instructions.

use std::cell::Cell;

use diagnostics::Span;
use smallvec::SmallVec;

use crate::debug::{Anchor, Location};
use crate::module::InstData;
use crate::{Flags, Inst, List, Module, Opcode, Origin, Position, Type, Value};

impl Module {
    pub fn set_flags(&mut self, inst: Inst, flags: Flags) {
        self.edits += u64::from(std::mem::replace(&mut self.insts[inst.index()].flags, flags) != flags);
    }

    /// Changes what an instruction does in place. Its operands and type must fit the new opcode.
    pub fn set_opcode(&mut self, inst: Inst, opcode: Opcode) {
        let data = &mut self.insts[inst.index()];
        let old = std::mem::replace(&mut data.opcode, opcode);
        self.edits += u64::from(old != opcode);
        if data.block.is_some() {
            self.live_memory_insts += usize::from(opcode.handles_memory());
            self.live_memory_insts -= usize::from(old.handles_memory());
        }
    }

    /// Retypes an instruction in place. The caller updates its users.
    pub fn set_type(&mut self, inst: Inst, ty: Type) {
        self.edits += u64::from(std::mem::replace(&mut self.insts[inst.index()].ty, ty) != ty);
    }

    /// A placeholder for a forward reference. It is in no block; give its uses away with
    /// [`Module::replace_all_uses`].
    pub fn placeholder(&mut self, ty: Type) -> Value {
        self.make_inst(Opcode::Unreachable, Flags::empty(), ty, &[], Location { span: Span::NONE, scope: None }, None)
            .into()
    }

    /// Erases an instruction that has no uses.
    #[inline]
    pub fn erase(&mut self, inst: Inst) {
        self.drop_operands(inst);
        debug_assert!(!self.has_uses(inst), "erasing {} while it has uses", self.opcode(inst).keyword());
        self.release_name(inst.into());
        self.unlink_inst(inst);
        self.origins[inst.index()].erased_in = Some(self.step);
    }

    #[inline]
    pub fn replace_and_erase(&mut self, inst: Inst, replacement: impl Into<Value>) {
        self.replace_all_uses(inst, replacement);
        self.erase(inst);
    }

    /// Erases `value` if it is a dead instruction, and then whatever that leaves dead.
    pub fn erase_if_dead(&mut self, value: impl Into<Value>) {
        let mut pending: SmallVec<[Inst; 16]> = value.into().as_inst().into_iter().collect();
        while let Some(inst) = pending.pop() {
            if !self.is_erased(inst) && self.is_dead(inst) {
                pending.extend(self.operands(inst).iter().filter_map(|operand| operand.as_inst()));
                self.erase(inst);
            }
        }
    }

    /// Moves an instruction, within its function or to another.
    pub fn move_inst(&mut self, inst: Inst, to: Position) {
        if to == Position::Before(inst) {
            return;
        }
        let name = self.insts[inst.index()].name;
        self.release_name(inst.into());
        self.unlink_inst(inst);
        self.link_inst(inst, to);
        if let Some(name) = name {
            self.claim_name(inst.into(), name);
        }
    }

    #[inline]
    pub(crate) fn make_inst(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        ty: Type,
        operands: &[Value],
        Location { span, scope }: Location,
        from: Option<Inst>,
    ) -> Inst {
        let inst = Inst::from_index(self.insts.len());
        self.insts.push(InstData {
            opcode,
            flags,
            ty,
            start: self.operands.len() as u32,
            len: operands.len() as u32,
            capacity: operands.len() as u32,
            first_use: None,
            block: None,
            prev: None,
            next: None,
            position: Cell::new(0),
            name: None,
            attachments: List::EMPTY,
        });
        self.origins.push(Origin { span, scope, from, replaced_by: None, made_in: self.step, erased_in: None });
        self.append_operands(inst, operands);
        inst
    }

    #[inline]
    pub(crate) fn link_inst(&mut self, inst: Inst, at: Position) {
        let (block, prev, next) = match at {
            Position::Before(next) => (self.block_of(next), self.prev_inst(next), Some(next)),
            Position::End(block) => (block, self.last_inst(block), None),
        };
        let data = &mut self.insts[inst.index()];
        data.block = Some(block);
        data.prev = prev;
        data.next = next;
        self.live_memory_insts += usize::from(data.opcode.handles_memory());
        let block = &mut self.blocks[block.index()];
        block.numbered.set(false);
        *prev.map_or(&mut block.first, |prev| &mut self.insts[prev.index()].next) = Some(inst);
        *next.map_or(&mut block.last, |next| &mut self.insts[next.index()].prev) = Some(inst);
        self.live_insts += 1;
        self.edits += 1;
    }

    /// Leaves the instruction pointing at whatever followed it, so that a [`Walk`](crate::Walk) can go on from it.
    #[inline]
    pub(crate) fn unlink_inst(&mut self, inst: Inst) {
        self.move_records(Anchor::After(inst), Position::Before(inst));
        let block = self.block_of(inst);
        let prev = self.prev_inst(inst);
        let next = self.next_inst(inst);
        self.insts[inst.index()].block = None;
        let block = &mut self.blocks[block.index()];
        *prev.map_or(&mut block.first, |prev| &mut self.insts[prev.index()].next) = next;
        *next.map_or(&mut block.last, |next| &mut self.insts[next.index()].prev) = prev;
        self.live_insts -= 1;
        self.live_memory_insts -= usize::from(self.opcode(inst).handles_memory());
        self.edits += 1;
    }
}
