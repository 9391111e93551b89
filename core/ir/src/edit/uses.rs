//! Operands and use lists. Each operand slot is a node in the doubly linked list of its value's uses.

use crate::module::UseData;
use crate::{Block, Const, Constant, Inst, Module, Use, Value};

impl Module {
    #[inline]
    pub fn set_operand(&mut self, inst: Inst, index: usize, value: impl Into<Value>) {
        assert!(index < self.operands(inst).len());
        self.set_use(self.slot(inst, index), value.into());
    }

    pub fn set_use(&mut self, slot: Use, value: Value) {
        if self.operands[slot.index()] != value {
            self.unlink_use(slot);
            self.operands[slot.index()] = value;
            self.link_use(slot);
            self.edits += 1;
        }
    }

    /// Makes every instruction that uses `old` use `new`. Constants and metadata go on naming a global,
    /// and phis keep their incoming blocks.
    #[inline]
    pub fn replace_all_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        self.move_uses(old.into(), new.into());
    }

    fn move_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        while let Some(slot) = self.first_use(old) {
            self.set_use(slot, new);
        }
        if let Value::Inst(inst) = old {
            self.origins[inst.index()].replaced_by = Some(new);
        }
    }

    /// Replaces all the operands of an instruction other than a phi.
    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        self.unlink_operands(inst);
        let start = self.operands.len() as u32;
        let len = operands.len() as u32;
        let data = &mut self.insts[inst.index()];
        data.start = start;
        data.len = len;
        data.capacity = len;
        self.append_operands(inst, operands);
    }

    pub fn add_case(&mut self, switch: Inst, constant: Value, target: Block) {
        self.push_operand(switch, constant, None);
        self.push_operand(switch, target.into(), None);
    }

    /// A phi needs one entry for each edge, so two edges from one block need two.
    pub fn add_incoming(&mut self, phi: Inst, value: Value, from: Block) {
        self.push_operand(phi, value, Some(from));
    }

    /// Removes an entry of a phi in constant time: the last entry takes its place.
    pub fn remove_incoming(&mut self, phi: Inst, index: usize) {
        let slot = self.slot(phi, index);
        let last = self.slot(phi, self.operands(phi).len() - 1);
        self.unlink_use(slot);
        if slot != last {
            self.relocate_use(last, slot);
        }
        self.insts[phi.index()].len -= 1;
        self.edits += 1;
    }

    /// Empties an instruction that is about to be erased, which lets instructions that use each other go together.
    pub fn drop_operands(&mut self, inst: Inst) {
        if self.tracks_variables() {
            self.salvage_elements(inst);
        }
        self.unlink_operands(inst);
    }

    fn unlink_operands(&mut self, inst: Inst) {
        for index in 0..self.insts[inst.index()].len as usize {
            self.unlink_use(self.slot(inst, index));
        }
        self.insts[inst.index()].len = 0;
        self.edits += 1;
    }

    /// Gives an instruction with none its operands, at the end of the arena.
    #[inline]
    pub(crate) fn append_operands(&mut self, user: Inst, operands: &[Value]) {
        let start = self.operands.len();
        self.operands.reserve(operands.len());
        self.uses.reserve(operands.len());
        for (index, &operand) in operands.iter().enumerate() {
            let slot = Use::from_index(start + index);
            let next = self.push_on_list(operand, slot);
            self.operands.push(operand);
            self.uses.push(UseData { user, prev: None, next, incoming: None });
        }
    }

    fn push_operand(&mut self, user: Inst, value: Value, incoming: Option<Block>) {
        let len = self.insts[user.index()].len as usize;
        let unlinked = UseData { user, prev: None, next: None, incoming };
        if len == self.insts[user.index()].capacity as usize {
            let start = self.operands.len();
            let capacity = (2 * len).max(2);
            self.operands.resize(start + capacity, value);
            self.uses.resize(start + capacity, unlinked);
            (0..len).for_each(|index| self.relocate_use(self.slot(user, index), Use::from_index(start + index)));
            let data = &mut self.insts[user.index()];
            data.start = start as u32;
            data.capacity = capacity as u32;
        }
        let slot = self.slot(user, len);
        self.operands[slot.index()] = value;
        self.uses[slot.index()] = unlinked;
        self.link_use(slot);
        self.insts[user.index()].len += 1;
        self.edits += 1;
    }

    #[inline]
    fn slot(&self, inst: Inst, index: usize) -> Use {
        Use::from_index(self.insts[inst.index()].start as usize + index)
    }

    /// The head of a value's use list, if it keeps one.
    #[inline(always)]
    fn use_list(&mut self, value: Value) -> Option<&mut Option<Use>> {
        match value {
            Value::Inst(inst) => Some(&mut self.insts[inst.index()].first_use),
            Value::Arg(arg) => Some(&mut self.args[arg.index()].first_use),
            Value::Block(block) => Some(&mut self.blocks[block.index()].first_use),
            Value::Global(global) => Some(&mut self.globals[global.index()].first_use),
            Value::Const(constant) if self.has_expressions && matches!(self[constant], Constant::Expr { .. }) => {
                Some(self.expression_use_list(constant))
            }
            Value::Const(_) | Value::Metadata(_) => None,
        }
    }

    #[cold]
    fn expression_use_list(&mut self, expression: Const) -> &mut Option<Use> {
        self.expression_uses.entry(expression).or_default()
    }

    /// Links at the head, as LLVM does: the order shows in `; preds` comments and in what passes visit first.
    #[inline(always)]
    fn push_on_list(&mut self, value: Value, slot: Use) -> Option<Use> {
        let next = self.use_list(value)?.replace(slot)?;
        self.uses[next.index()].prev = Some(slot);
        Some(next)
    }

    #[inline]
    fn link_use(&mut self, slot: Use) {
        let next = self.push_on_list(self.operands[slot.index()], slot);
        let data = &mut self.uses[slot.index()];
        data.prev = None;
        data.next = next;
    }

    #[inline(always)]
    fn unlink_use(&mut self, slot: Use) {
        let UseData { prev, next, .. } = self.uses[slot.index()];
        self.point_neighbours(slot, next, prev);
    }

    /// Moves a use to another slot, keeping its position in the use list.
    fn relocate_use(&mut self, from: Use, to: Use) {
        self.point_neighbours(from, Some(to), Some(to));
        self.operands[to.index()] = self.operands[from.index()];
        self.uses[to.index()] = self.uses[from.index()];
    }

    /// Redirects the links to `slot` from its two neighbours in the use list.
    #[inline(always)]
    fn point_neighbours(&mut self, slot: Use, forward: Option<Use>, backward: Option<Use>) {
        let UseData { prev, next, .. } = self.uses[slot.index()];
        if let Some(prev) = prev {
            self.uses[prev.index()].next = forward;
        } else if let Some(head) = self.use_list(self.operands[slot.index()]) {
            *head = forward;
        }
        if let Some(next) = next {
            self.uses[next.index()].prev = backward;
        }
    }
}
