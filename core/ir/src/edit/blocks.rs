//! Making, splitting, merging and erasing blocks.

use std::cell::Cell;

use smallvec::SmallVec;

use crate::debug::Anchor;
use crate::module::BlockData;
use crate::{Block, Func, Inst, Module, Position, Value};

impl Module {
    /// A new empty block at the end of a function.
    pub fn add_block(&mut self, func: Func, name: &str) -> Block {
        let block = Block::from_index(self.blocks.len());
        self.blocks.push(BlockData {
            func,
            erased: false,
            first: None,
            last: None,
            prev: None,
            next: None,
            numbered: Cell::new(false),
            name: None,
            first_use: None,
        });
        self.link_block(block, self.last_block(func));
        self.set_name(block, name);
        block
    }

    pub fn add_block_after(&mut self, after: Block, name: &str) -> Block {
        let block = self.add_block(self.function_of_block(after), name);
        self.move_block(block, Some(after));
        block
    }

    /// Moves a block within its function, to just after another, or with `None` to the front.
    pub fn move_block(&mut self, block: Block, after: Option<Block>) {
        if after != Some(block) && after != self.prev_block(block) {
            self.unlink_block(block);
            self.link_block(block, after);
        }
    }

    /// Moves all the blocks of `func` into another function, after `after`. The caller mends parameters and returns.
    pub fn move_body(&mut self, func: Func, mut after: Block) {
        while let Some(block) = self.entry_block(func) {
            let values = std::iter::once(block.into()).chain(self.insts(block).map(Value::Inst));
            let names: Vec<_> = values.filter_map(|value| Some((value, self.name_symbol(value)?))).collect();
            names.iter().for_each(|&(value, _)| self.release_name(value));
            self.unlink_block(block);
            self.blocks[block.index()].func = self.function_of_block(after);
            self.link_block(block, Some(after));
            names.into_iter().for_each(|(value, name)| self.claim_name(value, name));
            after = block;
        }
    }

    pub fn move_block_to_end(&mut self, block: Block) {
        self.move_block(block, self.last_block(self.function_of_block(block)));
    }

    /// Moves `first` and all after it into a new block, and mends the successors' phis. The old block is left without
    /// a terminator. Costs the number of instructions moved.
    pub fn split_block(&mut self, first: Inst, name: &str) -> Block {
        let old = self.block_of(first);
        let new = self.add_block_after(old, name);
        self.move_tail(Some(first), old, new);
        new
    }

    /// Appends the instructions of `from` to `into`, mends the successors' phis, and erases `from`. `into` must have
    /// no terminator, and `from` no phis or uses. Costs the number of instructions moved.
    pub fn merge_blocks(&mut self, into: Block, from: Block) {
        self.move_records(Anchor::Start(from), Position::End(into));
        self.move_tail(self.first_inst(from), from, into);
        self.erase_blocks(&[from]);
    }

    /// In the phis of `block`, makes what came from `old` come from `new`.
    pub fn replace_incoming_block(&mut self, block: Block, old: Block, new: Block) {
        let mut next = self.first_inst(block);
        while let Some(phi) = next.filter(|&inst| self.is_phi(inst)) {
            let start = self.insts[phi.index()].start as usize;
            let slots = start..start + self.operands(phi).len();
            self.uses[slots]
                .iter_mut()
                .filter(|slot| slot.incoming == Some(old))
                .for_each(|slot| slot.incoming = Some(new));
            next = self.next_inst(phi);
            self.edits += 1;
        }
    }

    /// Removes from the phis of `block` the entry for one edge from `from`. The caller changes the terminator.
    pub fn remove_incoming_edge(&mut self, block: Block, from: Block) {
        let mut next = self.first_inst(block);
        while let Some(phi) = next.filter(|&inst| self.is_phi(inst)) {
            let index = self.incoming(phi).position(|(_, source)| source == from);
            if let Some(index) = index {
                self.remove_incoming(phi, index);
            }
            next = self.next_inst(phi);
        }
    }

    /// Erases blocks that no other block branches to. Their edges leave the phis of their successors, and any use of
    /// their values elsewhere becomes poison.
    pub fn erase_blocks(&mut self, blocks: &[Block]) {
        blocks.iter().for_each(|block| self.blocks[block.index()].erased = true);
        for &block in blocks {
            let survivors: SmallVec<[Block; 4]> = self.successors(block).filter(|&to| !self.is_erased(to)).collect();
            survivors.into_iter().for_each(|survivor| self.remove_incoming_edge(survivor, block));
            let mut next = self.first_inst(block);
            while let Some(inst) = next {
                self.drop_operands(inst);
                next = self.next_inst(inst);
            }
        }
        for &block in blocks {
            while let Some(inst) = self.first_inst(block) {
                if self.has_uses(inst) {
                    let poison = self.poison(self.type_of(inst));
                    self.replace_all_uses(inst, poison);
                }
                self.erase(inst);
            }
            debug_assert!(!self.has_uses(block), "erasing a block that is branched to");
            self.release_name(block.into());
            self.unlink_block(block);
        }
    }

    fn move_tail(&mut self, first: Option<Inst>, from: Block, to: Block) {
        let Some(first) = first else { return };
        let kept = self.prev_inst(first);
        let end = self.last_inst(to);
        let last = std::mem::replace(&mut self.blocks[from.index()].last, kept);
        *kept.map_or(&mut self.blocks[from.index()].first, |kept| &mut self.insts[kept.index()].next) = None;
        *end.map_or(&mut self.blocks[to.index()].first, |end| &mut self.insts[end.index()].next) = Some(first);
        self.insts[first.index()].prev = end;
        self.blocks[to.index()].last = last;
        self.blocks[to.index()].numbered.set(false);
        let mut next = Some(first);
        while let Some(inst) = next {
            self.insts[inst.index()].block = Some(to);
            next = self.next_inst(inst);
        }
        for successor in self.successors(to).collect::<SmallVec<[Block; 4]>>() {
            self.replace_incoming_block(successor, from, to);
        }
    }

    fn link_block(&mut self, block: Block, prev: Option<Block>) {
        let func = self.function_of_block(block);
        let next = prev.map_or(self.entry_block(func), |prev| self.next_block(prev));
        let data = &mut self.blocks[block.index()];
        data.prev = prev;
        data.next = next;
        let func = &mut self.globals[func.index()];
        *prev.map_or(&mut func.first_block, |prev| &mut self.blocks[prev.index()].next) = Some(block);
        *next.map_or(&mut func.last_block, |next| &mut self.blocks[next.index()].prev) = Some(block);
        self.edits += 1;
    }

    fn unlink_block(&mut self, block: Block) {
        let BlockData { func, prev, next, .. } = self.blocks[block.index()];
        let func = &mut self.globals[func.index()];
        *prev.map_or(&mut func.first_block, |prev| &mut self.blocks[prev.index()].next) = next;
        *next.map_or(&mut func.last_block, |next| &mut self.blocks[next.index()].prev) = prev;
        self.edits += 1;
    }
}
