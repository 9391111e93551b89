//! Copies a function's body or an iteration of a loop, for the inliner and the unroller.
//!
//! It folds constants while copying, skips the blocks that become unreachable, and merges a block into its only
//! predecessor.

use ir::cfg::{Cfg, Node};
use ir::debug::{Anchor, Location};
use ir::{Block, Flags, Inst, Module, Opcode, Position, Value};
use smallvec::SmallVec;

use crate::budget::{Budget, CONSTANT_STEPS, COPY_STEPS};
use crate::flow::{copy_loop_hints, known_target};
use crate::simplify::{Operands, simplify_with};

/// An edge out of a copied block that is not connected to a target yet.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The original terminator.
    pub original: Inst,
    /// The original target; none for a return.
    pub to: Option<Block>,
    /// The block in which the copy ends.
    pub tail: Block,
    /// The copied terminator and its operand. None if `tail` is still open.
    pub slot: Option<(Inst, usize)>,
    /// The call being inlined, if `original` is its callee's.
    pub call: Option<Location>,
}

impl Edge {
    /// Connects the edge to a block. The caller updates that block's phis.
    pub fn connect(self, module: &mut Module, target: Block) {
        match self.slot {
            Some((terminator, operand)) => module.set_operand(terminator, operand, target),
            None => {
                let jump = module.build_from(Position::End(self.tail), self.original).jump(target);
                self.call.into_iter().for_each(|call| module.mark_inlined(jump, call));
                self.to.into_iter().for_each(|to| copy_loop_hints(module, self.original, to, jump));
            }
        }
    }
}

pub type Edges = SmallVec<[Edge; 2]>;

#[derive(Default)]
pub struct Cloner {
    /// By instruction: its value in the latest copy.
    values: Vec<Option<Value>>,
    /// What stands for the parameters of the function being copied, if anything does.
    pub args: Operands,
    /// The call that is being inlined, if any.
    pub call: Option<Location>,
    /// The calls and allocas among the copies, for the caller to take.
    pub calls_and_allocas: Vec<Inst>,
    pub budget: Budget,
    /// By place in the region: the edges that wait for the block, and its copy once that is made.
    blocks: Vec<(Edges, Option<Block>)>,
}

impl Cloner {
    /// The value that stands for an original one in the latest copy.
    #[inline]
    pub fn value(&self, module: &Module, original: Value) -> Value {
        let mapped = match original {
            Value::Inst(inst) => self.values.get(inst.index()).copied().flatten(),
            Value::Arg(arg) => self.args.get(module.arg_number(arg)).copied(),
            _ => None,
        };
        mapped.unwrap_or(original)
    }

    /// What an original phi receives along an edge.
    pub fn incoming(&self, module: &Module, phi: Inst, edge: Edge) -> Value {
        let original = module.incoming_from(phi, module.block_of(edge.original));
        self.value(module, original.expect("a phi has an entry for each edge"))
    }

    /// Copies the blocks `region`, given in rising order, behind `entries`, and places them after the block `last`.
    /// Returns the edges that leave the region or go back to its first block.
    pub fn copy_region(
        &mut self,
        module: &mut Module,
        cfg: &Cfg,
        region: &[Node],
        entries: Edges,
        last: &mut Block,
    ) -> Edges {
        self.budget.spend(region.len() / 4);
        self.blocks.clear();
        self.blocks.resize(region.len(), (Edges::new(), None));
        self.blocks[0].0 = entries;
        let mut exits = Edges::new();
        for (place, &node) in region.iter().enumerate() {
            let entries = std::mem::take(&mut self.blocks[place].0);
            if entries.is_empty() {
                continue;
            }
            let original = cfg.blocks()[node];
            let is_header = place > 0 && cfg.predecessors(node).last().is_some_and(|&from| from >= node);
            let copy = self.enter(module, original, &entries, is_header, last);
            self.blocks[place].1 = Some(copy);
            let Some(terminator) = module.terminator(original) else { continue };
            self.copy_body(module, original, Position::End(copy));
            for edge in self.copy_terminator(module, terminator, copy) {
                let target =
                    edge.to.and_then(|to| region.binary_search(&cfg.node(to)?).ok()).filter(|&target| target > 0);
                match target.map(|target| (target, self.blocks[target].1)) {
                    Some((target, None)) if target > place => self.blocks[target].0.push(edge),
                    Some((_, Some(header))) => self.close_loop(module, edge, header),
                    _ => exits.push(edge),
                }
            }
        }
        exits
    }

    /// Makes the block that `entries` lead to, and its phis.
    fn enter(
        &mut self,
        module: &mut Module,
        original: Block,
        entries: &[Edge],
        is_header: bool,
        last: &mut Block,
    ) -> Block {
        let copy = match entries {
            [only] if only.slot.is_none() && !is_header => only.tail,
            _ => {
                *last = module.add_block_after(*last, "");
                module.copy_name((*last).into(), original.into());
                entries.iter().for_each(|edge| edge.connect(module, *last));
                *last
            }
        };
        // Phis take their values at once: one may read another from the iteration before.
        let mut phis: SmallVec<[(Inst, Value); 8]> = module.phis(original).map(|phi| (phi, phi.into())).collect();
        for (phi, value) in &mut phis {
            self.budget.spend(entries.len() * (1 + module.operands(*phi).len() / 64));
            let incoming: SmallVec<[(Value, Block); 4]> =
                entries.iter().map(|&edge| (self.incoming(module, *phi, edge), edge.tail)).collect();
            *value = incoming[0].0;
            if is_header || incoming.iter().any(|&(other, _)| other != *value) {
                let made = self.copy_inst(module, *phi, &[], Position::End(copy));
                incoming.into_iter().for_each(|(value, from)| module.add_incoming(made, value, from));
                *value = made.into();
            }
        }
        phis.into_iter().for_each(|(phi, value)| self.map(module, phi, value));
        copy
    }

    /// Copies what lies between a block's phis and its terminator.
    pub fn copy_body(&mut self, module: &mut Module, block: Block, at: Position) {
        let mut operands = Operands::new();
        let constants = module.const_ids();
        if module.tracks_variables() {
            let anchors: Vec<Anchor> =
                [Anchor::Start(block)].into_iter().chain(module.phis(block).map(Anchor::After)).collect();
            anchors.into_iter().for_each(|anchor| self.copy_records(module, anchor, at));
        }
        let mut next = module.first_non_phi(block);
        while let Some(inst) = next.filter(|&inst| !module.opcode(inst).is_terminator()) {
            next = module.next_inst(inst);
            operands.clear();
            let mut may_fold = matches!(module.opcode(inst), Opcode::Load(_) | Opcode::ExtractElement);
            for &original in module.operands(inst) {
                let value = self.value(module, original);
                may_fold |= value != original && value.is_constant();
                operands.push(value);
            }
            self.budget.spend(1 + operands.len() / 16);
            // Without the fast-math flags, since it may not be known yet which values are `precise`.
            let flags = module.flags(inst) - Flags::FAST;
            let folded = if may_fold { simplify_with(module, inst, &operands, flags) } else { None };
            let value = folded.unwrap_or_else(|| self.copy_inst(module, inst, &operands, at).into());
            self.map(module, inst, value);
            self.copy_records(module, Anchor::After(inst), at);
        }
        self.budget.spend(CONSTANT_STEPS * (module.const_ids() - constants));
    }

    #[inline]
    fn copy_records(&self, module: &mut Module, from: Anchor, at: Position) {
        if module.tracks_variables() {
            module.copy_records(from, at, self.call, &|module, value| self.value(module, value));
        }
    }

    fn copy_terminator(&mut self, module: &mut Module, original: Inst, tail: Block) -> Edges {
        self.budget.spend(1 + module.operands(original).len() / 16);
        let condition = module.operands(original).first().map(|&condition| self.value(module, condition));
        let to = condition.and_then(|condition| known_target(module, original, condition));
        if to.is_some() || module.opcode(original) == Opcode::Ret {
            return Edges::from_elem(Edge { original, to, tail, slot: None, call: self.call }, 1);
        }
        let operands: Operands = module.operands(original).iter().map(|&operand| self.value(module, operand)).collect();
        let copy = self.copy_inst(module, original, &operands, Position::End(tail));
        let targets = operands.iter().enumerate().filter(|(_, operand)| operand.as_block().is_some());
        targets
            .map(|(operand, to)| Edge {
                original,
                to: to.as_block(),
                tail,
                slot: Some((copy, operand)),
                call: self.call,
            })
            .collect()
    }

    /// Connects a back edge of a loop inside the region.
    fn close_loop(&mut self, module: &mut Module, edge: Edge, header: Block) {
        edge.connect(module, header);
        let phis: SmallVec<[Inst; 8]> = edge.to.into_iter().flat_map(|original| module.phis(original)).collect();
        for phi in phis {
            self.budget.spend(1 + module.operands(phi).len() / 64);
            if let Value::Inst(copy) = self.value(module, phi.into()) {
                module.add_incoming(copy, self.incoming(module, phi, edge), edge.tail);
            }
        }
    }

    fn copy_inst(&mut self, module: &mut Module, original: Inst, operands: &[Value], at: Position) -> Inst {
        self.budget.spend(COPY_STEPS);
        let ty = module.type_of(original);
        let copy = module.build_from(at, original).copy(original, ty, operands);
        if let Some(call) = self.call {
            module.mark_inlined(copy, call);
        }
        module.copy_name(copy.into(), original.into());
        if matches!(module.opcode(copy), Opcode::Call(_) | Opcode::Alloca { .. }) {
            self.calls_and_allocas.push(copy);
            module.copy_declarations(original.into(), 0, copy.into(), self.call);
        }
        copy
    }

    #[inline]
    fn map(&mut self, module: &Module, original: Inst, value: Value) {
        if original.index() >= self.values.len() {
            self.values.resize(module.inst_ids(), None);
        }
        self.values[original.index()] = Some(value);
    }
}
