//! What is known along one path through a function, and whether any input can take that path.
//!
//! Each fact compares a value with a constant. A few of them can hold together if one of the numbers at or beside
//! their constants meets them all, so no solver is needed. What cannot be decided counts as possible.

use std::cmp::Ordering;

use dxil::eval::Scalar;
use dxil::ops::{Op, OpCall};
use ir::cfg::Node;
use ir::{BinaryOp, CastOp, Inst, Type, Value, View};
use smallvec::SmallVec;

use super::flow::{Edge, Flow, loops_around};
use super::numbering::{Number, Numbering, hash};
use super::operations::Calculation;

/// Beyond these, the oldest facts, the outermost guards and the innermost conditions are left out.
const MOST_FACTS: usize = 96;
const MOST_GUARDS: usize = 12;
const MOST_DEPTH: u32 = 6;
const MOST_PHIS: usize = 48;
/// How many instructions one question may look at.
const FUEL: u32 = 200;

/// Sets of the outcomes of a comparison, with the bits that LLVM's float predicates have.
const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
const ANY: u8 = EQUAL | GREATER | LESS;

#[derive(Clone, Copy)]
struct Fact {
    value: Number,
    outcomes: u8,
    constant: u64,
    ty: Scalar,
    is_signed: bool,
}

impl Fact {
    fn allows(&self, bits: u64) -> bool {
        let order = match self.ty {
            ty if ty.is_float() => ty.float(bits).partial_cmp(&ty.float(self.constant)),
            ty if self.is_signed => Some(ty.signed(bits).cmp(&ty.signed(self.constant))),
            _ => Some(bits.cmp(&self.constant)),
        };
        let outcome = order.map(|order: Ordering| [LESS, EQUAL, GREATER][(order as i8 + 1) as usize]);
        outcome.is_some_and(|outcome| self.outcomes & outcome != 0)
    }

    fn negated(self) -> Fact {
        Fact { outcomes: self.outcomes ^ ANY, ..self }
    }
}

#[derive(Clone)]
pub struct Path<'a> {
    flow: &'a Flow<'a>,
    numbering: &'a Numbering,
    facts: Vec<Fact>,
    /// Conditions that may hold in several ways, such as `a || b`. Later facts can still rule them all out.
    open: Vec<(Value, bool)>,
    /// The block whose guards have been assumed.
    at: Node,
    fuel: u32,
}

impl<'a> Path<'a> {
    pub fn new(flow: &'a Flow<'a>, numbering: &'a Numbering) -> Path<'a> {
        Path { flow, numbering, facts: Vec::new(), open: Vec::new(), at: 0, fuel: 0 }
    }

    pub fn at(&self) -> Node {
        self.at
    }

    /// Goes on to a later block. None if the path cannot get there.
    pub fn reach(&mut self, node: Node) -> Option<()> {
        if node == self.at {
            return Some(());
        }
        let from = std::mem::replace(&mut self.at, node);
        let flow = self.flow;
        let unassumed = flow.guards(node).take_while(|guard| !flow.dominators.dominates(guard.to, from));
        for guard in unassumed.take(MOST_GUARDS).collect::<SmallVec<[Edge; 4]>>().into_iter().rev() {
            self.fuel = FUEL;
            self.assume_edge(guard, MOST_DEPTH)?;
        }
        self.check_open()
    }

    /// Takes an edge into a block with phis. With `forgets_counters`, a phi that changes is left unknown, so that a
    /// long loop can end.
    pub fn cross(&mut self, edge: Edge, forgets_counters: bool) -> Option<()> {
        let module = self.flow.module;
        self.reach(edge.from)?;
        self.fuel = FUEL;
        self.assume_edge(edge, MOST_DEPTH)?;
        self.check_open()?;
        let mut constants: SmallVec<[(Inst, u64); 8]> = SmallVec::new();
        for phi in module.phis(self.flow.block(edge.to)).take(MOST_PHIS) {
            self.fuel = FUEL / 8;
            let bits = module.incoming_from(phi, self.flow.block(edge.from)).and_then(|it| self.value(it, MOST_DEPTH));
            let is_kept = !forgets_counters || bits == self.stated(phi.into());
            constants.extend(bits.filter(|_| is_kept).map(|bits| (phi, bits)));
        }
        if let Some(repeated) = self.flow.loop_headed_by(edge.to) {
            let loops = &self.flow.loops;
            let changes = |inner: usize| loops_around(loops, loops.all()[inner].header).any(|it| it == repeated);
            self.facts.retain(|fact| !fact.value.varies_in.is_some_and(changes));
            self.open.retain(|&(value, _)| !self.numbering.of(value).varies_in.is_some_and(changes));
        }
        self.at = edge.to;
        constants.into_iter().try_for_each(|(phi, bits)| self.add(self.fact(phi.into(), EQUAL, bits, false)?))
    }

    /// Says that a condition has a value. None if it cannot.
    pub fn require(&mut self, condition: Value, holds: bool) -> Option<()> {
        self.fuel = FUEL;
        self.assume(condition, holds, MOST_DEPTH)?;
        self.check_open()
    }

    fn check_open(&mut self) -> Option<()> {
        for (condition, holds) in self.open.clone() {
            self.fuel = FUEL;
            if self.computed(condition, MOST_DEPTH).is_some_and(|bits| (bits != 0) != holds) {
                return None;
            }
        }
        Some(())
    }

    fn fact(&self, value: Value, outcomes: u8, constant: u64, is_signed: bool) -> Option<Fact> {
        let ty = Scalar::of(self.flow.module, self.flow.module.type_of(value))?;
        Some(Fact { value: self.numbering.of(value), outcomes, constant, ty, is_signed })
    }

    fn is_possible(&self, new: Fact) -> bool {
        let about = || self.facts.iter().filter(|fact| fact.value.id == new.value.id).chain([&new]);
        let beside =
            about().flat_map(|fact| [fact.constant, fact.constant.wrapping_add(1), fact.constant.wrapping_sub(1)]);
        let sign = new.ty.sign_bit();
        let mut candidates = beside.chain([0, sign, sign - 1, sign + 1]).map(|bits| new.ty.truncate(bits));
        candidates.any(|bits| about().all(|fact| fact.allows(bits)))
    }

    fn add(&mut self, fact: Fact) -> Option<()> {
        self.is_possible(fact).then_some(())?;
        self.facts.drain(..self.facts.len().saturating_sub(MOST_FACTS));
        self.facts.push(fact);
        Some(())
    }

    fn spend(&mut self, depth: u32) -> Option<u32> {
        self.fuel = self.fuel.checked_sub(1)?;
        depth.checked_sub(1)
    }

    fn assume_edge(&mut self, edge: Edge, depth: u32) -> Option<()> {
        let module = self.flow.module;
        let target = self.flow.block(edge.to);
        match self.flow.branch(edge.from).map(|(branch, _)| module.view(branch)) {
            Some(View::Branch { condition, if_true, if_false }) if if_true != if_false => {
                self.assume(condition, target == if_true, depth)
            }
            Some(View::Switch { value, default, cases }) => {
                let (own, others): (Vec<&[Value]>, _) = cases.chunks(2).partition(|case| case[1] == target.into());
                let facts = match own[..] {
                    _ if target == default => others.iter().take(MOST_GUARDS).map(|it| (it[0], ANY ^ EQUAL)).collect(),
                    [only] => vec![(only[0], EQUAL)],
                    _ => Vec::new(),
                };
                facts.into_iter().try_for_each(|(case, outcomes)| self.compare(value, outcomes, case, false, depth))
            }
            _ => Some(()),
        }
    }

    /// Says that an integer is zero or is not.
    fn assume(&mut self, condition: Value, holds: bool, depth: u32) -> Option<()> {
        let module = self.flow.module;
        let Some(inner) = self.spend(depth) else { return Some(()) };
        if let Some(bits) = self.value(condition, depth) {
            return ((bits != 0) == holds).then_some(());
        }
        let is_bit = module.type_of(condition) == Type::I1;
        let negation = if holds { 0 } else { ANY };
        match module.definition(condition) {
            Some(View::Freeze(operand) | View::Cast { op: CastOp::ZExt | CastOp::SExt, operand }) => {
                return self.assume(operand, holds, depth);
            }
            Some(View::Cast { op: CastOp::Trunc, operand }) if is_bit => return self.assume(operand, holds, depth),
            Some(View::Binary { op: BinaryOp::Xor, left, right }) if is_bit && module.int_value(right) == Some(1) => {
                return self.assume(left, !holds, depth);
            }
            Some(View::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right })
                if is_bit && holds == (op == BinaryOp::And) =>
            {
                self.assume(left, holds, inner)?;
                self.assume(right, holds, inner)?;
            }
            Some(View::ICmp { predicate, left, right }) => {
                self.compare(left, outcomes_of(predicate) ^ negation, right, predicate.is_signed(), depth)?;
            }
            Some(View::FCmp { predicate, left, right }) if !matches!(predicate as u8 & ANY, 0 | ANY) => {
                self.compare(left, predicate as u8 & ANY ^ negation, right, false, depth)?;
            }
            Some(View::Phi) => self.assume_phi(condition, holds, inner)?,
            // What holds in all lanes, or in none, does so in this one.
            Some(View::Call { .. }) if let Some(each) = vote_on(module, condition, holds) => {
                self.assume(each, holds, inner)?
            }
            _ => self.open.push((condition, holds)),
        }
        self.open.drain(..self.open.len().saturating_sub(MOST_GUARDS));
        self.fact(condition, if holds { ANY ^ EQUAL } else { EQUAL }, 0, false).map_or(Some(()), |fact| self.add(fact))
    }

    /// If only one edge can give a phi such a value, that edge was taken.
    fn assume_phi(&mut self, phi: Value, holds: bool, depth: u32) -> Option<()> {
        let Some(mut ways) = self.ways_into(phi, depth) else { return Some(()) };
        ways.retain(|&mut (value, _)| self.value(value, depth).is_none_or(|bits| (bits != 0) == holds));
        let [(value, edge)] = ways[..] else {
            self.open.push((phi, holds));
            return (!ways.is_empty()).then_some(());
        };
        self.edges_towards(edge).into_iter().try_for_each(|edge| self.assume_edge(edge, depth))?;
        self.assume(value, holds, depth)
    }

    /// The incoming values of a phi whose edges the facts do not rule out. None for a loop's phi.
    fn ways_into(&mut self, phi: Value, depth: u32) -> Option<SmallVec<[(Value, Edge); 4]>> {
        let flow = self.flow;
        let phi = phi.as_inst().filter(|&phi| flow.module.operands(phi).len() <= MOST_GUARDS)?;
        let to = flow.node_of(phi).filter(|&node| flow.loop_headed_by(node).is_none())?;
        let mut ways = SmallVec::new();
        for (value, from) in flow.module.incoming(phi) {
            let Some(edge) = flow.cfg.node(from).map(|from| Edge { from, to }) else { continue };
            if !self.edges_towards(edge).into_iter().any(|edge| self.rules_out(edge, depth)) {
                ways.push((value, edge));
            }
        }
        Some(ways)
    }

    /// An edge into a join, and before it the guards that are its own.
    fn edges_towards(&self, edge: Edge) -> SmallVec<[Edge; 4]> {
        let dominators = &self.flow.dominators;
        let own = self.flow.guards(edge.from).take_while(|guard| !dominators.dominates(guard.to, edge.to));
        let mut edges: SmallVec<_> = [edge].into_iter().chain(own.take(MOST_GUARDS)).collect();
        edges.reverse();
        edges
    }

    fn rules_out(&mut self, edge: Edge, depth: u32) -> bool {
        let view = self.flow.branch(edge.from).map(|(branch, _)| self.flow.module.view(branch));
        let Some(View::Branch { condition, if_true, if_false }) = view else { return false };
        self.value(condition, depth)
            .is_some_and(|bits| [if_false, if_true][(bits & 1) as usize] != self.flow.block(edge.to))
    }

    fn compare(&mut self, left: Value, outcomes: u8, right: Value, is_signed: bool, depth: u32) -> Option<()> {
        let module = self.flow.module;
        if let (Some(left), Some(right)) = (
            self.value(left, depth),
            self.fact_for(left, outcomes, right, is_signed, depth).filter(|_| right.is_constant()),
        ) {
            return right.allows(left).then_some(());
        }
        if module.is_int(module.type_of(left)) && module.is_zero(right) && [EQUAL, ANY ^ EQUAL].contains(&outcomes) {
            self.assume(left, outcomes != EQUAL, depth.saturating_sub(1))?;
        }
        self.bound(left).into_iter().try_for_each(|bound| self.add(bound))?;
        self.fact_for(left, outcomes, right, is_signed, depth).map_or(Some(()), |fact| self.add(fact))
    }

    /// What a mask or a remainder says of its result.
    fn bound(&self, value: Value) -> Option<Fact> {
        let module = self.flow.module;
        match module.definition(value)? {
            View::Binary { op: BinaryOp::And, right, .. } => {
                self.fact(value, LESS | EQUAL, module.int_value(right)?, false)
            }
            View::Binary { op: BinaryOp::URem, right, .. } => self.fact(value, LESS, module.int_value(right)?, false),
            _ => None,
        }
    }

    /// A comparison as a fact. That of two unknown values is one about the sign of their difference.
    fn fact_for(&mut self, left: Value, outcomes: u8, right: Value, is_signed: bool, depth: u32) -> Option<Fact> {
        let mirrored = outcomes & EQUAL | (outcomes & GREATER) << 1 | (outcomes & LESS) >> 1;
        if let Some(constant) = self.value(right, depth) {
            return self.fact(left, outcomes, constant, is_signed);
        }
        if let Some(constant) = self.value(left, depth) {
            return self.fact(right, mirrored, constant, is_signed);
        }
        let [left, right] = [left, right].map(|value| self.numbering.of(value));
        let id = hash((left.id.min(right.id), left.id.max(right.id)));
        let value = Number { id, varies_in: left.varies_in.into_iter().chain(right.varies_in).min() };
        let outcomes = if left.id <= right.id { outcomes } else { mirrored };
        Some(Fact { value, outcomes, constant: 0, ty: Scalar::I32, is_signed: true })
    }

    /// The bits that a value has on this path.
    fn value(&mut self, value: Value, depth: u32) -> Option<u64> {
        self.flow.module.bits_value(value).or_else(|| self.stated(value)).or_else(|| self.computed(value, depth))
    }

    /// The bits that a fact gives a value.
    fn stated(&self, value: Value) -> Option<u64> {
        let id = self.numbering.of(value).id;
        self.facts.iter().filter(|fact| fact.value.id == id).find_map(|fact| match fact.outcomes {
            EQUAL => Some(fact.constant),
            _ => (fact.ty == Scalar::Int(1) && fact.constant == 0).then_some(1),
        })
    }

    /// The bits that follow from a value's operands.
    fn computed(&mut self, value: Value, depth: u32) -> Option<u64> {
        let module = self.flow.module;
        let inst = value.as_inst()?;
        let inner = self.spend(depth)?;
        let comparison = match module.view(inst) {
            View::Freeze(operand) => return self.value(operand, depth),
            View::Phi => {
                let ways = self.ways_into(value, inner)?;
                let first = self.value(ways.first()?.0, inner)?;
                return ways[1..].iter().all(|way| self.value(way.0, inner) == Some(first)).then_some(first);
            }
            View::Select { condition, if_true, if_false } => {
                let chosen = if self.value(condition, inner)? != 0 { if_true } else { if_false };
                return self.value(chosen, inner);
            }
            View::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right }
                if module.type_of(inst) == Type::I1 =>
            {
                let decisive = u64::from(op == BinaryOp::Or);
                let both = [self.value(left, inner), self.value(right, inner)];
                return if both.contains(&Some(decisive)) { Some(decisive) } else { both[0].and(both[1]) };
            }
            View::ICmp { predicate, left, right } => (left, outcomes_of(predicate), right, predicate.is_signed()),
            View::FCmp { predicate, left, right } if !matches!(predicate as u8 & ANY, 0 | ANY) => {
                (left, predicate as u8 & ANY, right, false)
            }
            _ => {
                let calculation = Calculation::of(module, inst)?;
                let operands = calculation.operands.iter().map(|&operand| self.value(operand, inner));
                return calculation.result(&operands.collect::<Option<SmallVec<[u64; 4]>>>()?);
            }
        };
        let (left, outcomes, right, is_signed) = comparison;
        if let Some((left_bits, right_bits)) =
            self.value(left, inner).and_then(|bits| Some((bits, self.value(right, inner)?)))
        {
            return Some(self.fact(left, outcomes, right_bits, is_signed)?.allows(left_bits).into());
        }
        let fact = self.fact_for(left, outcomes, right, is_signed, inner)?;
        let can_hold = self.is_possible(fact);
        (can_hold != self.is_possible(fact.negated())).then_some(can_hold.into())
    }
}

fn outcomes_of(predicate: ir::IntPredicate) -> u8 {
    let holds = |left, right| dxil::eval::compare_ints(predicate, Scalar::I32, left, right);
    u8::from(holds(0, 0)) * EQUAL + u8::from(holds(1, 0)) * GREATER + u8::from(holds(0, 1)) * LESS
}

/// The condition of a vote for which this outcome needs every lane.
fn vote_on(module: &ir::Module, vote: Value, outcome: bool) -> Option<Value> {
    let call = OpCall::of(module, vote.as_inst()?)?;
    call.arg(module, 0).filter(|_| call.op == if outcome { Op::WaveAllTrue } else { Op::WaveAnyTrue })
}
