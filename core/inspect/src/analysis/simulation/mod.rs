//! Runs the first thread group of a shader without its inputs, to see which thread touches what.
//!
//! Ids, constants and loop counters are known in each thread, and all else is a symbol ([`values`]). Blocks run in
//! reverse postorder with the threads that may reach them: where a condition is unknown, a thread goes both ways. A loop
//! runs to its end while its exits are known and fuel lasts. Otherwise it runs a few times, and then once more with its
//! phis unknown and the checks off, which finds every way out.

mod checks;
mod evaluate;
mod plan;
mod races;
mod values;

use std::rc::Rc;

pub use checks::{OutOfBounds, Unwritten};
use checks::{Untouched, Written};
use diagnostics::limits::{SIMULATED_LOOP_STEPS, SIMULATED_STEPS};
use ir::cfg::Node;
use ir::{Inst, Module, Value, View};
use plan::{Action, Plan};
pub use plan::{address, contents_type};
pub use races::Race;
use races::{Pending, Races};
use rustc_hash::{FxHashMap, FxHashSet};
use shader::{Entry, Resources, State};
use values::{Register, Roots, Threads};

use super::flow::{Flow, loops_around};
use super::numbering::{Numbering, hash};
use super::source_form::SourceForm;
use super::uniformity::{self, Level, Uniformity};

/// How often a loop runs whose end is not known. Three iterations show what one leaves to the next, also where two
/// buffers take turns.
const OPEN_ITERATIONS: u32 = 3;
/// Loops are run by recursion.
const MOST_LOOP_DEPTH: usize = 24;
const MOST_THREADS: u32 = 1024;

#[derive(Default)]
pub struct Findings {
    pub out_of_bounds: Vec<OutOfBounds>,
    pub races: Vec<Race>,
    pub unwritten: Vec<Unwritten>,
    /// The branches that all active threads always took the same way, and would in any group.
    pub agreed: FxHashSet<Inst>,
}

/// The threads that wait at a block, and what they bring.
#[derive(Clone)]
struct Arrival {
    threads: Threads,
    /// The values of the block's planned phis.
    phis: Vec<Register>,
    pending: Pending,
    untouched: Untouched,
}

struct Simulation<'a> {
    module: &'a Module,
    flow: &'a Flow<'a>,
    plan: &'a Plan,
    numbering: &'a Numbering,
    uniformity: &'a Uniformity,
    group: uniformity::Threads<'a>,
    count: usize,
    registers: FxHashMap<Inst, Register>,
    arrivals: Vec<Option<Arrival>>,
    /// By loop: a number of its present iteration that no other has.
    iterations: Vec<u64>,
    /// By loop: how often threads have left it in its present run, and whether by an unknown condition.
    exits: Vec<(u32, bool)>,
    /// By block: the roots of its branch's condition, if that has been unknown.
    doubts: Vec<Option<Roots>>,
    disagreed: FxHashSet<Inst>,
    steps: u64,
    /// Whether the values are too vague for the checks.
    is_muted: bool,
    races: Races,
    written: Written,
    reported: FxHashSet<Inst>,
    findings: &'a mut Findings,
}

/// Adds what a run of one function shows.
pub fn simulate(
    form: &SourceForm,
    resources: &Resources,
    flow: &Flow<'_>,
    numbering: &Numbering,
    uniformity: &Uniformity,
    findings: &mut Findings,
) {
    let is_too_deep = |node| loops_around(&flow.loops, node).nth(MOST_LOOP_DEPTH).is_some();
    if !flow.loops.is_reducible() || flow.cfg.nodes().any(is_too_deep) {
        return;
    }
    let Some(plan) = Plan::new(form, resources, flow) else { return };
    let group = uniformity::Threads(form.shader.entries.iter().find(|entry| entry.function == flow.func));
    let count =
        group.count().or_else(|| invocations(group.0?)).filter(|it| (1..=MOST_THREADS).contains(it)).unwrap_or(1);
    let mut simulation = Simulation {
        module: flow.module,
        flow,
        plan: &plan,
        numbering,
        uniformity,
        group,
        count: count as usize,
        registers: FxHashMap::default(),
        arrivals: vec![None; plan.blocks.len()],
        iterations: vec![0; plan.loops.len()],
        exits: vec![(0, false); plan.loops.len()],
        doubts: vec![None; plan.blocks.len()],
        disagreed: FxHashSet::default(),
        steps: 0,
        is_muted: false,
        races: Races::default(),
        written: Written::default(),
        reported: FxHashSet::default(),
        findings,
    };
    let threads = (0..count as u16).collect();
    let start = Arrival { threads, phis: Vec::new(), pending: Pending::default(), untouched: Untouched::ALL };
    simulation.arrivals[0] = Some(start);
    simulation.run_blocks(plan.loops.len() - 1);
    let is_complete = simulation.steps <= SIMULATED_STEPS;
    simulation.findings.agreed.retain(|branch| is_complete && !simulation.disagreed.contains(branch));
}

/// How many threads a stage without groups runs for one patch or primitive.
fn invocations(entry: &Entry) -> Option<u32> {
    match entry.state {
        State::Hull(hull) => Some(hull.output_points),
        State::Geometry(geometry) => Some(geometry.instances),
        _ => None,
    }
}

impl Simulation<'_> {
    /// Runs one iteration of a loop, or the whole function.
    fn run_blocks(&mut self, index: usize) {
        for &node in &self.plan.loops[index].nodes {
            match self.flow.loop_headed_by(node).filter(|&headed| headed != index) {
                _ if self.arrivals[node].is_none() || self.steps > SIMULATED_STEPS => {}
                Some(inner) => self.run_loop(inner),
                None => self.run_block(node),
            }
        }
    }

    fn run_loop(&mut self, index: usize) {
        let header = self.flow.loops.all()[index].header;
        let was_muted = self.is_muted;
        let mut leaving_iterations = 0;
        self.exits[index].1 = false;
        for iteration in 0.. {
            if self.arrivals[header].is_none() {
                break;
            }
            let is_last = was_muted
                || !self.plan.loops[index].has_checks
                || iteration > 0 && self.steps > SIMULATED_LOOP_STEPS
                || iteration >= OPEN_ITERATIONS && self.exits[index].1;
            self.steps += 1;
            self.iterations[index] = self.steps;
            if is_last {
                self.is_muted = true;
                let phis = self.plan.blocks[header].phis.iter().map(|&phi| self.forgotten(phi)).collect();
                self.arrivals[header] = self.arrivals[header].take().map(|arrival| Arrival { phis, ..arrival });
            }
            self.exits[index].0 = 0;
            self.run_blocks(index);
            leaving_iterations += self.exits[index].0.min(1);
            if is_last || self.steps > SIMULATED_STEPS {
                self.arrivals[header] = None;
            }
        }
        self.is_muted = was_muted;
        // A register has only the last iteration's value, which is not that of a thread that left earlier.
        for &inst in self.plan.loops[index].results.iter().filter(|_| leaving_iterations > 1) {
            let is_uniform = self.uniformity.control(self.flow.block(header)).level <= Level::Group;
            if self.numbering.of(inst.into()).varies_in.is_some() {
                let forgotten = self.forgotten(inst);
                let result = if is_uniform { forgotten } else { Register::unknown(forgotten.identity, false) };
                self.registers.insert(inst, result);
            }
        }
    }

    /// A new unknown in place of a value.
    fn forgotten(&self, inst: Inst) -> Register {
        Register::unknown(hash((inst, self.steps)), self.is_uniform(inst)).with_roots(Roots::ITERATION)
    }

    fn is_uniform(&self, inst: Inst) -> bool {
        self.uniformity.level(inst) <= Level::Group
    }

    fn run_block(&mut self, node: Node) {
        let Some(mut state) = self.arrivals[node].take() else { return };
        let block = &self.plan.blocks[node];
        let roots = if self.flow.loop_headed_by(node).is_some() { Roots::ITERATION } else { Roots::empty() };
        for (&phi, value) in block.phis.iter().zip(std::mem::take(&mut state.phis)) {
            self.registers.insert(phi, value.with_roots(roots));
        }
        let is_divergent = self.uniformity.control(self.flow.block(node)).level > Level::Group;
        self.races.enter_block(&mut state.pending, is_divergent);
        self.steps += 1;
        for (inst, action) in &block.actions {
            match action {
                &Action::Check { index, first, length } => {
                    self.check_index(*inst, index, first, length, &state.threads)
                }
                Action::Access { kind, address, bytes } => self.access(*inst, *kind, address, *bytes, &mut state),
                Action::Barrier(barrier) => self.races.barrier(*inst, *barrier, &mut state.pending, is_divergent),
                Action::Exchange => self.races.exchange(self.wave_size()),
                _ => {
                    let result = self.evaluate(*inst, action, &state.threads);
                    self.spend(&result);
                    self.registers.insert(*inst, result);
                }
            }
        }
        self.races.leave_block(&state.pending);
        for (to, threads) in self.successors(node, &state.threads) {
            self.send(node, to, Arrival { threads, ..state.clone() });
        }
    }

    fn spend(&mut self, register: &Register) {
        /// What an instruction costs beside its threads.
        const OVERHEAD: u64 = 4;
        self.steps += OVERHEAD + if register.is_each() { self.count as u64 } else { 0 };
    }

    /// Each block that follows, with the threads that may go there.
    fn successors(&mut self, node: Node, threads: &Threads) -> Vec<(Node, Threads)> {
        let targets = self.flow.cfg.successors(node);
        let Some((branch, condition)) = self.flow.branch(node) else {
            return targets.iter().map(|&to| (to, threads.clone())).collect();
        };
        let condition = self.register(condition);
        self.spend(&condition);
        let module = self.module;
        let target_of = |thread: &u16| {
            let bits = condition.term(*thread).value()?;
            self.flow.cfg.node(match module.view(branch) {
                View::Branch { if_true, if_false, .. } => [if_false, if_true][(bits & 1) as usize],
                View::Switch { default, cases, .. } => {
                    let case = cases.chunks(2).find(|case| module.int_value(case[0]) == Some(bits));
                    case.and_then(|case| case[1].as_block()).unwrap_or(default)
                }
                _ => return None,
            })
        };
        let asked = if condition.is_each() { &threads[..] } else { &threads[..1] };
        let chosen: Vec<Option<Node>> = asked.iter().map(target_of).collect();
        let is_unknown = chosen.contains(&None);
        let is_agreed = condition.is_same() || !is_unknown && chosen.iter().all(|&to| to == chosen[0]);
        if is_agreed && !condition.roots.intersects(Roots::GROUP | Roots::WAVE_SIZE) {
            self.findings.agreed.insert(branch);
        } else {
            self.disagreed.insert(branch);
        }
        if is_unknown && !self.is_muted {
            let roots = if self.flow.exits_loop(node) { condition.roots | Roots::ITERATION } else { condition.roots };
            *self.doubts[node].get_or_insert_default() |= roots;
        }

        let mut targets = targets.to_vec();
        targets.sort_unstable();
        targets.dedup();
        let mut ways = Vec::new();
        for to in targets {
            let may_go = |chosen: &Option<Node>| chosen.is_none_or(|chosen| chosen == to);
            let going: Threads = match chosen.iter().filter(|chosen| may_go(chosen)).count() {
                0 => continue,
                all if all == chosen.len() => threads.clone(),
                _ => threads.iter().zip(&chosen).filter(|pair| may_go(pair.1)).map(|pair| *pair.0).collect(),
            };
            for left in loops_around(&self.flow.loops, node).take_while(|&it| !self.flow.loops.all()[it].contains(to)) {
                // An exit under an unknown condition is as uncertain as one by such a condition.
                let is_guarded = self.flow.dependences(node).any(|edge| self.doubts[edge.from].is_some());
                self.exits[left].0 += 1;
                self.exits[left].1 |= is_unknown || is_guarded && self.flow.loops.all()[left].header != node;
            }
            ways.push((to, going));
        }
        ways
    }

    /// Adds threads to those that wait at a block.
    fn send(&mut self, from: Node, to: Node, mut new: Arrival) {
        let phis = &self.plan.blocks[to].phis;
        let incoming = |&phi: &Inst| self.module.incoming_from(phi, self.flow.block(from)).unwrap_or(phi.into());
        let value = |phi: &Inst| match self.module.type_of(*phi) {
            ir::Type::I1 => self.register(incoming(phi)).into_condition(),
            _ => self.register(incoming(phi)),
        };
        new.phis = phis.iter().map(value).collect();
        self.steps += phis.len() as u64;
        if let Some(old) = self.arrivals[to].take() {
            let decider = self.flow.dominators.parent(to).and_then(|branch| self.doubts[branch]).unwrap_or_default();
            for ((&phi, value), earlier) in phis.iter().zip(&mut new.phis).zip(&old.phis) {
                let roots = if value.identity == earlier.identity { Roots::empty() } else { decider };
                *value = earlier
                    .blend(&old.threads, value, &new.threads, self.count, self.is_uniform(phi))
                    .with_roots(roots);
                self.spend(value);
            }
            if !Rc::ptr_eq(&old.threads, &new.threads) {
                let mut all = [&*old.threads, &*new.threads].concat();
                all.sort();
                all.dedup();
                self.steps += all.len() as u64 / 4;
                new.threads = all.into();
            }
            new.pending.merge(&old.pending);
            new.untouched = new.untouched.union(old.untouched);
        }
        self.arrivals[to] = Some(new);
    }

    fn register(&self, value: Value) -> Register {
        let computed = value.as_inst().and_then(|inst| self.registers.get(&inst)).cloned();
        let constant = || self.module.bits_value(value).map(Register::known);
        computed.or_else(constant).unwrap_or_else(|| Register::unknown(hash(value), value.is_constant()))
    }
}
