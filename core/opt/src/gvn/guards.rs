//! What the branches that lead to a block say about other conditions.

use ir::cfg::{Dominators, Node};
use ir::{BinaryOp, IntPredicate, Module, Type, Value, View};

use crate::convergence::is_opaque_condition;
use crate::range::Range;

/// How many of the nearest branches are asked, and how deep each one's `and`s and `or`s are followed.
const MAX_GUARDS: usize = 8;
const MAX_DEPTH: u32 = 3;

/// A condition whose outcome is the same on every way to a block.
#[derive(Clone, Copy)]
struct Guard {
    condition: Value,
    holds: bool,
    outer: Option<usize>,
}

pub struct Guards {
    list: Vec<Guard>,
    /// By node: its nearest guard in `list`.
    nearest: Vec<Option<usize>>,
}

impl Guards {
    pub fn new(nodes: usize) -> Guards {
        Guards { list: Vec::new(), nearest: vec![None; nodes] }
    }

    /// Blocks must be entered after their dominators.
    pub fn enter(&mut self, module: &Module, dominators: &Dominators<'_>, node: Node) {
        let Some(parent) = dominators.parent(node) else { return };
        let cfg = dominators.cfg();
        let outer = self.nearest[parent];
        self.nearest[node] = outer;
        if let Some(branch) = module.terminator(cfg.blocks()[parent]).filter(|_| cfg.predecessors(node) == [parent])
            && let View::Branch { condition, if_true, if_false } = module.view(branch)
            && if_true != if_false
            && !is_opaque_condition(module, condition)
        {
            self.nearest[node] = Some(self.list.len());
            self.list.push(Guard { condition, holds: if_true == cfg.blocks()[node], outer });
        }
    }

    /// The outcome that a condition has in a block, if the guards decide it.
    pub fn outcome(&self, module: &Module, node: Node, condition: Value) -> Option<bool> {
        let guards = std::iter::successors(self.nearest[node], |&index| self.list[index].outer);
        let implied = |Guard { condition: known, holds, .. }| implies(module, known, holds, condition, 0);
        guards.take(MAX_GUARDS).find_map(|index| implied(self.list[index]))
    }
}

/// The outcome of `asked` if that of `known` is `holds`.
fn implies(module: &Module, known: Value, holds: bool, asked: Value, depth: u32) -> Option<bool> {
    if known == asked {
        return Some(holds);
    }
    match (module.definition(known)?, holds) {
        (View::Binary { op: BinaryOp::And, left, right }, true)
        | (View::Binary { op: BinaryOp::Or, left, right }, false) => [left, right]
            .into_iter()
            .filter(|_| depth < MAX_DEPTH)
            .find_map(|part| implies(module, part, holds, asked, depth + 1)),
        (View::ICmp { predicate, left, right }, _) => {
            let View::ICmp { predicate: other, left: a, right: b } = module.definition(asked)? else { return None };
            let predicate = if holds { predicate } else { predicate.inverse() };
            if (a, b) == (left, right) && !right.is_constant() || (b, a) == (left, right) {
                let other = if a == left { other } else { other.swapped() };
                return [(other, true), (other.inverse(), false)]
                    .into_iter()
                    .find(|it| follows(predicate, it.0))
                    .map(|it| it.1);
            }
            (module.type_of(asked) == Type::I1 && !is_opaque_condition(module, known)).then_some(())?;
            let (tested, range) = Range::of_comparison(module, known)?;
            let range = if holds { range } else { range.inverse() };
            let (_, wanted) = Range::of_comparison(module, asked).filter(|&(other, _)| other == tested)?;
            [(wanted, true), (wanted.inverse(), false)].into_iter().find(|it| it.0.contains(range)).map(|it| it.1)
        }
        _ => None,
    }
}

/// Whether one comparison of two values makes another of them true.
fn follows(known: IntPredicate, asked: IntPredicate) -> bool {
    use IntPredicate::*;
    known == asked
        || matches!(
            (known, asked),
            (Eq, Uge | Ule | Sge | Sle) | (Ugt, Uge | Ne) | (Ult, Ule | Ne) | (Sgt, Sge | Ne) | (Slt, Sle | Ne)
        )
}
