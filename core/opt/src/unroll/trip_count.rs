//! Finds how many iterations a loop takes, by running the part of it that its branches depend on.

use ir::cfg::{Cfg, Dominators, Loop, Node};
use ir::{BinaryOp, Block, Inst, IntPredicate, Module, Opcode, Type, Value, View};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::budget::{Budget, CONSTANT_STEPS, phi_search_steps};
use crate::flow::known_target;
use crate::simplify::{Operands, has_few_values, simplify_with};

/// Keeps its tables from one loop to the next.
#[derive(Default)]
pub struct TripCounter {
    /// By instruction: its constant in this iteration.
    known: Vec<Option<Value>>,
    /// The instructions that branches depend on, for each block of the loop in turn.
    slices: Vec<Vec<Inst>>,
    /// For each block of the loop: the blocks from which control may come in this iteration.
    arrivals: Vec<SmallVec<[Block; 2]>>,
}

/// Why a loop has no count.
#[derive(Clone, Copy)]
pub enum TripCountError {
    NoConstantBound,
    TooManyIterations,
    TooManySteps,
}

impl TripCounter {
    /// The most times that the header can run, if that is no more than `limit`.
    pub fn count(
        &mut self,
        module: &mut Module,
        cfg: &Cfg,
        looped: &Loop,
        limit: usize,
        budget: &mut Budget,
    ) -> Result<usize, TripCountError> {
        let mut outcome = Err(TripCountError::NoConstantBound);
        if (limit <= 1 && looped.nodes.len() > 1) || self.slice(module, cfg, looped, budget).is_none() {
            return outcome;
        }
        self.known.resize(module.inst_ids(), None);
        self.arrivals.clear();
        self.arrivals.resize(looped.nodes.len(), SmallVec::new());
        let outside = cfg.predecessors(looped.header).iter().filter(|&&from| from < looped.header);
        self.arrivals[0].extend(outside.map(|&from| cfg.blocks()[from]));

        // A loop that never ends must leave some steps to the others.
        let reserve = budget.left() / 2;
        let mut previous = None;
        for iteration in 1..=limit {
            let constants = module.const_ids();
            let has_known_exit = self.run_iteration(module, cfg, looped, budget);
            budget.spend(CONSTANT_STEPS * (module.const_ids() - constants));
            if self.arrivals[0].is_empty() {
                outcome = Ok(iteration);
                break;
            }
            let values: Operands = self.slices[0].iter().map(|&inst| self.value(inst.into())).collect();
            let state = Some((values, self.arrivals[0].clone()));
            if previous == state {
                break;
            } else if budget.left() <= reserve {
                outcome = if has_known_exit { Err(TripCountError::TooManySteps) } else { outcome };
                break;
            } else if iteration == limit && has_known_exit {
                outcome = Err(TripCountError::TooManyIterations);
            }
            previous = state;
        }
        self.slices.iter().flatten().for_each(|inst| self.known[inst.index()] = None);
        outcome
    }

    /// None if no branch out of the loop could ever have a constant condition.
    fn slice(&mut self, module: &Module, cfg: &Cfg, looped: &Loop, budget: &mut Budget) -> Option<()> {
        let block_of = |node: Node| cfg.blocks()[node];
        let mut pending: Vec<Inst> =
            looped.nodes.iter().filter_map(|&node| module.terminator(block_of(node))).collect();
        let mut needed = FxHashSet::default();
        while let Some(inst) = pending.pop() {
            let is_inside =
                |&operand: &Inst| cfg.node(module.block_of(operand)).is_some_and(|node| looped.contains(node));
            let operands = module.operands(inst).iter().filter_map(|operand| operand.as_inst());
            pending.extend(operands.filter(is_inside).filter(|&operand| needed.insert(operand)));
        }

        budget.spend(2 * needed.len() + looped.nodes.len());
        self.slices.clear();
        let mut knowable = FxHashSet::default();
        let mut may_end = false;
        for &node in &looped.nodes {
            let insts = module.insts(block_of(node)).filter(|inst| needed.contains(inst));
            self.slices.push(
                insts.filter(|&inst| may_become_known(module, inst, &knowable) && knowable.insert(inst)).collect(),
            );
            if cfg.successors(node).iter().any(|&next| !looped.contains(next)) {
                let condition = module.operand(module.terminator(block_of(node))?, 0);
                may_end |=
                    condition.as_inst().map_or(condition.is_constant(), |condition| knowable.contains(&condition));
            }
        }
        may_end.then_some(())
    }

    fn value(&self, value: Value) -> Value {
        value.as_inst().and_then(|inst| self.known[inst.index()]).unwrap_or(value)
    }

    /// Whether some branch out of the loop had a constant condition.
    fn run_iteration(&mut self, module: &mut Module, cfg: &Cfg, looped: &Loop, budget: &mut Budget) -> bool {
        let mut has_known_exit = false;
        budget.spend(looped.nodes.len() / 8);
        for (place, &node) in looped.nodes.iter().enumerate() {
            let arrivals = std::mem::take(&mut self.arrivals[place]);
            if arrivals.is_empty() {
                continue;
            }
            let searches = phi_search_steps(arrivals.len()) + cfg.successors(node).len() / 8;
            budget.spend((1 + self.slices[place].len()) * arrivals.len() + searches);
            let is_inner_header = place > 0 && cfg.predecessors(node).last().is_some_and(|&from| from >= node);
            self.run_block(module, place, if is_inner_header { &[] } else { &arrivals });

            let block = cfg.blocks()[node];
            let terminator = module.terminator(block);
            let taken =
                terminator.and_then(|branch| known_target(module, branch, self.value(module.operand(branch, 0))));
            has_known_exit |= taken.is_some() && cfg.successors(node).iter().any(|&next| !looped.contains(next));
            for &next in
                cfg.successors(node).iter().filter(|&&next| taken.is_none_or(|taken| taken == cfg.blocks()[next]))
            {
                if let Ok(target) = looped.nodes.binary_search(&next)
                    && (target == 0 || target > place)
                {
                    self.arrivals[target].push(block);
                }
            }
        }
        has_known_exit
    }

    fn run_block(&mut self, module: &mut Module, place: usize, arrivals: &[Block]) {
        let slice = &self.slices[place];
        let common = |&phi: &Inst| {
            let mut values =
                arrivals.iter().filter_map(|&from| module.incoming_from(phi, from)).map(|value| self.value(value));
            let first = values.next().filter(|first| first.is_constant())?;
            values.all(|other| other == first).then_some(first)
        };
        let phis: SmallVec<[Option<Value>; 8]> =
            slice.iter().take_while(|&&inst| module.is_phi(inst)).map(common).collect();
        slice.iter().zip(&phis).for_each(|(phi, &value)| self.known[phi.index()] = value);
        for &inst in &slice[phis.len()..] {
            let operands: Operands = module.operands(inst).iter().map(|&operand| self.value(operand)).collect();
            let result = match module.opcode(inst) {
                Opcode::Gep { source } if operands.iter().all(|operand| operand.is_constant()) => {
                    Some(module.const_gep(source, operands[0], &operands[1..], module.flags(inst)))
                }
                _ => simplify_with(module, inst, &operands, module.flags(inst)),
            };
            self.known[inst.index()] = result.map(|result| self.value(result)).filter(|result| result.is_constant());
        }
    }
}

/// Whether an instruction could be constant in some iteration, given the earlier ones that could.
fn may_become_known(module: &Module, inst: Inst, knowable: &FxHashSet<Inst>) -> bool {
    let is_knowable = |operand: &Value| operand.as_inst().is_some_and(|operand| knowable.contains(&operand));
    let may_be_constant = |operand: &Value| operand.is_constant() || is_knowable(operand);
    let mut operands = module.operands(inst).iter();
    match module.opcode(inst) {
        Opcode::Phi => operands.any(may_be_constant),
        Opcode::Binary(BinaryOp::And | BinaryOp::Or) if module.type_of(inst) == Type::I1 => operands.any(is_knowable),
        Opcode::Select | Opcode::InsertElement | Opcode::ShuffleVector => operands.any(is_knowable),
        // A counter passes a bound that is one of two constants, or that has only a few low bits.
        Opcode::ICmp(_) => operands.all(|operand| match module.definition(*operand) {
            Some(View::Select { if_true, if_false, .. }) if if_true.is_constant() && if_false.is_constant() => true,
            _ => may_be_constant(operand) || has_few_values(module, *operand),
        }),
        _ => operands.all(may_be_constant),
    }
}

/// The two-way branch that tests the loop's condition in every iteration: the last if it is the back edge, else the first.
pub fn exit_test(dominators: &Dominators<'_>, looped: &Loop) -> Option<Node> {
    let is_test = |&node: &Node| {
        matches!(dominators.cfg().successors(node), &[first, second] if looped.contains(first) != looped.contains(second))
            && looped.latches.iter().all(|&latch| dominators.dominates(node, latch))
    };
    looped.latches.iter().chain(&looped.nodes).copied().find(is_test)
}

/// The most iterations of `for (i = a; i < a + n; ++i)`, whose start is not constant. Wrapping only makes them fewer.
pub fn count_from_start(module: &Module, cfg: &Cfg, looped: &Loop) -> Option<usize> {
    let header = cfg.blocks()[looped.header];
    let (&[entry, latch], &[next, _]) = (cfg.predecessors(looped.header), cfg.successors(looped.header)) else {
        return None;
    };
    let View::ICmp { predicate, left, right } = module.definition(module.operand(module.terminator(header)?, 0))?
    else {
        return None;
    };
    let counter = left.as_inst().filter(|&phi| module.is_phi(phi) && module.block_of(phi) == header)?;
    let [start, stepped] = [entry, latch].map(|from| module.incoming_from(counter, cfg.blocks()[from]));
    let (bound_base, bound_offset) = as_sum(module, right)?;
    let (start_base, start_offset) = match is_same_value(module, start?, bound_base) {
        true => (bound_base, 0),
        false => as_sum(module, start?)?,
    };
    let count = bound_offset.checked_sub(start_offset)?;
    let counts_up = looped.contains(next)
        && matches!(predicate, IntPredicate::Slt | IntPredicate::Ult | IntPredicate::Ne)
        && as_sum(module, stepped?)? == (left, 1);
    (counts_up && entry < looped.header && is_same_value(module, start_base, bound_base))
        .then(|| count.try_into().ok())?
}

/// A value that is another plus a constant.
fn as_sum(module: &Module, value: Value) -> Option<(Value, i64)> {
    let View::Binary { op: BinaryOp::Add, left, right } = module.definition(value)? else { return None };
    Some((left, module.signed_value(right)?))
}

/// Unrolling comes before `gvn`, so one expression may have been computed twice.
fn is_same_value(module: &Module, first: Value, second: Value) -> bool {
    first == second
        || first.as_inst().zip(second.as_inst()).is_some_and(|(first, second)| {
            matches!(module.opcode(first), Opcode::Binary(_))
                && module.opcode(first) == module.opcode(second)
                && module.operands(first) == module.operands(second)
        })
}
