//! Value numbers for code that has not been through `gvn`: what is computed twice in the same way gets one number.
//!
//! A load is numbered by its address alone. Taking two values for equal can hide a hazard, but never invents one.

use std::hash::{BuildHasher, Hash};

use dxil::ops::Effect;
use ir::cfg::Node;
use ir::{Inst, Opcode, Value, View};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::flow::{Flow, loops_around};
use super::operations::effect;

#[derive(Clone, Copy)]
pub struct Number {
    pub id: u64,
    /// The innermost loop in which it changes from one iteration to the next.
    pub varies_in: Option<usize>,
}

pub struct Numbering(FxHashMap<Inst, Number>);

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Numbering {
    pub fn new(flow: &Flow<'_>) -> Numbering {
        let mut numbering = Numbering(FxHashMap::default());
        for (node, inst) in flow.insts() {
            let unique = Number { id: hash((inst, "unique")), varies_in: flow.loops.innermost(node) };
            let number = numbering.by_operands(flow, node, inst).unwrap_or(unique);
            numbering.0.insert(inst, number);
        }
        numbering
    }

    pub fn of(&self, value: Value) -> Number {
        let known = value.as_inst().and_then(|inst| self.0.get(&inst)).copied();
        known.unwrap_or(Number { id: hash(value), varies_in: None })
    }

    /// None for an instruction that equals no other.
    fn by_operands(&self, flow: &Flow<'_>, node: Node, inst: Inst) -> Option<Number> {
        let module = flow.module;
        let opcode = module.opcode(inst);
        let mut decider = None;
        let operation = match module.view(inst) {
            View::Alloca { .. } | View::AtomicRmw { .. } | View::CmpXchg { .. } => return None,
            View::Call { .. } if effect(module, inst) == Effect::Writes => return None,
            View::Call { .. } => 0,
            View::Freeze(operand) => return Some(self.of(operand)),
            View::ExtractValue { indices, .. } => hash(indices),
            // The two ends of `a && b` or `a ? b : c`.
            View::Phi if module.operands(inst).len() == 2 && flow.loop_headed_by(node).is_none() => {
                decider = Some(flow.branch(flow.dominators.parent(node)?)?.1);
                hash(Opcode::Phi)
            }
            View::Phi => return None,
            _ => hash(opcode),
        };
        let mut number = Number { id: hash((operation, module.type_of(inst))), varies_in: None };
        for operand in module.operands(inst).iter().copied().chain(decider).map(|operand| self.of(operand)) {
            // Inner loops have the lower indices. What a finished loop left changes only with the loops around both.
            let around = operand.varies_in.and_then(|inner| loops_around(&flow.loops, node).find(|&at| at >= inner));
            let varies_in = number.varies_in.into_iter().chain(around).min();
            number = Number { id: hash((number.id, operand.id)), varies_in };
        }
        Some(number)
    }
}
