//! Removes instructions that compute what a dominating one has computed already.

mod copied_arrays;
mod guards;
mod memory;

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};

use diagnostics::Diagnostics;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use ir::cfg::{Cfg, Dominators, Loops, Node};
use ir::{Func, Inst, Module, Opcode, Pass, Position, Type, Value};
use rustc_hash::FxHasher;

use self::guards::Guards;
pub(crate) use self::memory::reads_constant_resource;
use self::memory::{Memory, Version};
use crate::budget::Budget;
use crate::calls::Builtin;
use crate::convergence::depends_on_lanes;
use crate::flow::remove_unreachable_blocks;
use crate::simplify::is_replaceable_undef;

pub static PASS: Pass = Pass {
    name: "gvn",
    summary: "Global value numbering: an instruction that repeats an earlier one is replaced by its result. That covers \
              arithmetic, handles, constant buffer rows, and loads from memory that cannot have changed in between. \
              An array that was copied from a constant buffer is read from there, and a condition that earlier branches \
              decide becomes a constant. Of the wave operations, only the count of lanes is merged.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    let mut budget = Budget::default();
    for func in module.defined_functions() {
        number_function(module, func, &mut budget);
    }
}

/// An instruction whose value can be reused: its result, or for a store the stored value.
#[derive(Clone, Copy)]
struct Available {
    inst: Inst,
    node: u32,
    version: Version,
    hash: u64,
}

fn number_function(module: &mut Module, func: Func, budget: &mut Budget) {
    let cfg = Cfg::new(module, func);
    remove_unreachable_blocks(module, func, &cfg);
    let dominators = Dominators::new(&cfg);
    copied_arrays::read_in_place(module, func, &dominators, budget);
    let count = cfg.blocks().iter().map(|&block| module.insts(block).count()).sum();
    let mut numbering = Numbering {
        memory: Memory::new(module, &dominators),
        dominators: &dominators,
        guards: Guards::new(cfg.blocks().len()),
        loops: OnceCell::new(),
        table: HashTable::with_capacity(count),
    };
    for node in dominators.preorder() {
        numbering.visit_block(module, node);
    }
}

struct Numbering<'a> {
    dominators: &'a Dominators<'a>,
    loops: OnceCell<Loops>,
    memory: Memory,
    guards: Guards,
    /// In preorder, an entry that does not dominate the current block never dominates a later one, so one table with
    /// no scopes will do.
    table: HashTable<Available>,
}

impl Numbering<'_> {
    fn visit_block(&mut self, module: &mut Module, node: Node) {
        let block = self.dominators.cfg().blocks()[node];
        self.memory.enter(node, self.dominators.parent(node));
        self.guards.enter(module, self.dominators, node);
        let mut next = module.first_inst(block);
        while let Some(inst) = next {
            next = module.next_inst(inst);
            if let Some(value) = self.visit(module, inst, node) {
                module.replace_and_erase(inst, value);
            }
        }
    }

    /// Gives a branch or a select the constant that its condition must be here.
    fn decide(&self, module: &mut Module, inst: Inst, node: Node) {
        let condition = module.operand(inst, 0);
        if !condition.is_constant()
            && let Some(holds) = self.guards.outcome(module, node, condition)
        {
            let holds = module.const_bool(holds);
            module.set_operand(inst, 0, holds);
        }
    }

    fn visit(&mut self, module: &mut Module, inst: Inst, mut node: Node) -> Option<Value> {
        match (module.opcode(inst), module.operands(inst).len()) {
            (Opcode::Select | Opcode::Br, 3) => self.decide(module, inst, node),
            (Opcode::ICmp(_), _) if let Some(holds) = self.guards.outcome(module, node, inst.into()) => {
                return Some(module.const_bool(holds));
            }
            _ => {}
        }
        let version = self.memory.step(module, inst, node)?;
        if is_fixed_handle(module, inst) && node != 0 {
            let entry = module.terminator(self.dominators.cfg().blocks()[0])?;
            module.move_inst(inst, Position::Before(entry));
            node = 0;
        }
        let hash = hash_of(module, inst, version);
        let offer = Available { inst, node: node as u32, version, hash };
        let is_same =
            |other: &Available| other.hash == hash && other.version == version && is_same(module, other.inst, inst);
        let earlier = match self.table.entry(hash, is_same, |entry| entry.hash) {
            Entry::Vacant(vacant) => {
                vacant.insert(offer);
                return None;
            }
            Entry::Occupied(occupied) => occupied.into_mut(),
        };
        let earlier_node = earlier.node as Node;
        let has_left_its_loop = || {
            let loops = self.loops.get_or_init(|| Loops::new(self.dominators));
            loops.innermost(earlier_node).is_some_and(|index| !loops.all()[index].contains(node))
        };
        if !self.dominators.dominates(earlier_node, node)
            || matches!(module.opcode(inst), Opcode::Store(_))
            || earlier_node != node && depends_on_lanes(module, inst) && has_left_its_loop()
        {
            *earlier = offer;
            return None;
        }
        if let Opcode::Store(_) = module.opcode(earlier.inst) {
            // Reading memory that holds an unset value is valid DXIL, and using `undef` itself is not.
            let stored = module.operand(earlier.inst, 0);
            return Some(if is_replaceable_undef(module, stored) {
                module.zero(module.type_of(stored))
            } else {
                stored
            });
        }
        // The instruction that stays keeps only the flags that both have.
        let flags = module.flags(earlier.inst) & module.flags(inst);
        if flags != module.flags(earlier.inst) {
            module.set_flags(earlier.inst, flags);
            module.copy_attachments(inst, earlier.inst);
        }
        Some(earlier.inst.into())
    }
}

/// A handle that is the same everywhere belongs in the entry block, where one copy serves all uses.
pub(crate) fn is_fixed_handle(module: &Module, inst: Inst) -> bool {
    Builtin::of(module, inst).is_some_and(Builtin::binds_resource)
        && module.operands(inst).iter().all(|arg| arg.is_constant())
}

/// The pointer and type of a load or store.
fn location(module: &Module, inst: Inst) -> Option<(Value, Type)> {
    match module.opcode(inst) {
        Opcode::Load(_) => Some((module.operand(inst, 0), module.type_of(inst))),
        Opcode::Store(_) => Some((module.operand(inst, 1), module.type_of(module.operand(inst, 0)))),
        _ => None,
    }
}

fn commutes(module: &Module, inst: Inst) -> bool {
    matches!(module.opcode(inst), Opcode::Binary(op) if op.is_commutative())
}

fn hash_of(module: &Module, inst: Inst, version: Version) -> u64 {
    let mut hasher = FxHasher::with_seed(version as usize);
    match (location(module, inst), module.operands(inst)) {
        (Some((pointer, _)), _) => pointer.hash(&mut hasher),
        (_, &[left, right]) if commutes(module, inst) => {
            (module.opcode(inst), left.min(right), left.max(right)).hash(&mut hasher)
        }
        (_, operands) => {
            if !matches!(module.opcode(inst), Opcode::Call(_)) {
                module.opcode(inst).hash(&mut hasher);
            }
            if module.is_phi(inst) {
                module.block_of(inst).hash(&mut hasher);
            }
            operands.iter().for_each(|operand| operand.hash(&mut hasher));
        }
    }
    hasher.finish()
}

fn is_same(module: &Module, first: Inst, second: Inst) -> bool {
    let left = module.operands(first);
    let right = module.operands(second);
    match (module.opcode(first), module.opcode(second)) {
        (Opcode::Load(_) | Opcode::Store(_), _) => location(module, first) == location(module, second),
        (Opcode::Call(_), Opcode::Call(_)) => left == right,
        (Opcode::Phi, Opcode::Phi) => {
            module.block_of(first) == module.block_of(second) && module.incoming(first).eq(module.incoming(second))
        }
        (one, other) => {
            let same_operands = left == right || commutes(module, first) && left.iter().eq(right.iter().rev());
            one == other && same_operands && module.type_of(first) == module.type_of(second)
        }
    }
}
