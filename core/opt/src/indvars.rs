//! Computes what a loop leaves in its induction variables without running it.

use diagnostics::Diagnostics;
use dxil::eval::Scalar;
use ir::IntPredicate::{self, *};
use ir::cfg::{Cfg, Dominators, Loop, Loops};
use ir::{BinaryOp, Block, Builder, Func, Inst, Module, Pass, Position, Use, Value, View};

use crate::convergence::depends_on_lanes;
use crate::simplify::build_binary;

pub static PASS: Pass = Pass {
    name: "indvars",
    summary: "Where a loop does nothing but add the same amounts to some integers, computes their last values from \
              the number of iterations. `adce` then removes the loop.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        rewrite_function(module, func);
    }
}

fn rewrite_function(module: &mut Module, func: Func) {
    let cfg = Cfg::new(module, func);
    if !cfg.has_cycle() {
        return;
    }
    let dominators = Dominators::new(&cfg);
    // A larger loop has branches of its own.
    for looped in Loops::new(&dominators).all().iter().filter(|looped| looped.nodes.len() <= 3) {
        SimpleLoop::of(module, &dominators, looped).and_then(|simple| simple.rewrite_exit_values(module));
    }
}

/// A loop with no effects, one way in and one branch.
struct SimpleLoop {
    /// The header first.
    blocks: Vec<Block>,
    entering: Block,
    latch: Block,
    exit_branch: Inst,
}

/// A value that is `start + step` in the first iteration if it `is_stepped`, or else `start`, and grows by `step`.
#[derive(Clone, Copy)]
struct Recurrence {
    start: Value,
    step: Value,
    is_stepped: bool,
}

impl SimpleLoop {
    fn of(module: &Module, dominators: &Dominators<'_>, looped: &Loop) -> Option<SimpleLoop> {
        let cfg = dominators.cfg();
        let &[entering, latch] = cfg.predecessors(looped.header) else { return None };
        let blocks: Vec<Block> = looped.nodes.iter().map(|&node| cfg.blocks()[node]).collect();
        let mut branching = looped.nodes.iter().filter(|&&node| cfg.successors(node).len() > 1);
        let (Some(&exiting), None) = (branching.next(), branching.next()) else { return None };
        let is_plain = |inst| module.effects(inst).is_empty() && !depends_on_lanes(module, inst);
        (entering < looped.header && blocks.iter().flat_map(|&block| module.insts(block)).all(is_plain))
            .then_some(())?;
        let exit_branch = module.terminator(cfg.blocks()[exiting])?;
        Some(SimpleLoop { blocks, entering: cfg.blocks()[entering], latch: cfg.blocks()[latch], exit_branch })
    }

    fn defines(&self, module: &Module, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.blocks.contains(&module.block_of(inst)))
    }

    /// `value` is a phi of the header, or what the phi is in the next iteration.
    fn recurrence(&self, module: &Module, value: Value) -> Option<Recurrence> {
        let inst = value.as_inst()?;
        let is_header_phi = |&phi: &Inst| module.is_phi(phi) && module.block_of(phi) == self.blocks[0];
        let phi =
            [inst].into_iter().chain(module.operands(inst).iter().filter_map(|it| it.as_inst())).find(is_header_phi)?;
        let next = module.incoming_from(phi, self.latch).filter(|&next| phi == inst || next == value)?;
        let View::Binary { op: BinaryOp::Add, left, right } = module.definition(next)? else { return None };
        let step = if left == phi.into() { right } else { Some(left).filter(|_| right == phi.into())? };
        let start = module.incoming_from(phi, self.entering)?;
        let is_known =
            !self.defines(module, step) && !module.is_undefined(start) && !module.is_vector(module.type_of(phi));
        is_known.then_some(Recurrence { start, step, is_stepped: phi != inst })
    }

    /// The counter, the comparison with the bound under which the loop goes on, and the bound.
    fn test(&self, module: &Module) -> Option<(Recurrence, IntPredicate, Value)> {
        let View::Branch { condition, if_true, if_false } = module.view(self.exit_branch) else { return None };
        let View::ICmp { predicate, left, right } = module.definition(condition)? else { return None };
        let goes_on = self.blocks.contains(&if_true);
        (goes_on != self.blocks.contains(&if_false)).then_some(())?;
        let predicate = if goes_on { predicate } else { predicate.inverse() };
        [(left, predicate, right), (right, predicate.swapped(), left)].into_iter().find_map(
            |(counter, predicate, bound)| {
                Some((self.recurrence(module, counter).filter(|_| !self.defines(module, bound))?, predicate, bound))
            },
        )
    }

    /// Changes nothing unless that leaves no use of the loop's values.
    fn rewrite_exit_values(&self, module: &mut Module) -> Option<()> {
        let (counter, predicate, bound) = self.test(module)?;
        let ty = module.type_of(bound);
        let step = module.signed_value(counter.step)?;
        // With any other step, a counter that wraps around may meet its bound later.
        let is_countable = match predicate {
            Ult | Ule | Slt | Sle => step > 0 && step.unsigned_abs().is_power_of_two(),
            Ugt | Uge | Sgt | Sge => step < 0 && step.unsigned_abs().is_power_of_two(),
            Ne => step.unsigned_abs() == 1,
            Eq => false,
        };
        (is_countable && Scalar::of(module, ty)?.width() >= 16).then_some(())?;
        let mut exit_values: Vec<(Recurrence, Vec<Use>)> = Vec::new();
        for inst in self.blocks.iter().flat_map(|&block| module.insts(block)) {
            let uses: Vec<Use> =
                module.uses(inst).filter(|&slot| !self.defines(module, module.user(slot).into())).collect();
            if !uses.is_empty() {
                exit_values.push((self.recurrence(module, inst.into()).filter(|_| module.type_of(inst) == ty)?, uses));
            }
        }
        (!exit_values.is_empty()).then_some(())?;
        let b = &mut module.build_from(Position::Before(module.terminator(self.entering)?), self.exit_branch);
        let count = back_edges_taken(b, counter, step, predicate, bound);
        for (recurrence, uses) in exit_values {
            let growth = build_binary(b, BinaryOp::Mul, count, recurrence.step);
            let first = recurrence.first(b);
            let last = build_binary(b, BinaryOp::Add, growth, first);
            uses.into_iter().for_each(|slot| b.set_use(slot, last));
        }
        Some(())
    }
}

impl Recurrence {
    fn first(self, b: &mut Builder<'_>) -> Value {
        if self.is_stepped { build_binary(b, BinaryOp::Add, self.start, self.step) } else { self.start }
    }
}

/// How often the test holds before it first fails.
fn back_edges_taken(
    b: &mut Builder<'_>,
    counter: Recurrence,
    step: i64,
    predicate: IntPredicate,
    bound: Value,
) -> Value {
    let ty = b.type_of(bound);
    let first = counter.first(b);
    let (low, high) = if step > 0 { (first, bound) } else { (bound, first) };
    let mut count = build_binary(b, BinaryOp::Sub, high, low);
    let is_strict = matches!(predicate, Ult | Ugt | Slt | Sgt);
    if predicate == Ne {
        return count;
    }
    if !is_strict || step.unsigned_abs() > 1 {
        for (op, constant) in
            [(BinaryOp::Add, -i64::from(is_strict)), (BinaryOp::LShr, step.trailing_zeros().into()), (BinaryOp::Add, 1)]
        {
            let constant = b.const_int(ty, constant);
            count = build_binary(b, op, count, constant);
        }
    } else if !predicate.is_signed() && b.is_zero(low) {
        return count;
    }
    let runs = b.icmp(predicate, first, bound);
    let zero = b.zero(ty);
    b.select(runs, count, zero)
}
