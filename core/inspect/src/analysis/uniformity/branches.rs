//! What each branch decides: which blocks run, which way threads reach a join, and when they leave a loop.

use dxil::ops::{Effect, OpCall, Traits};
use ir::cfg::Node;
use ir::{Block, Inst, Opcode, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Level;
use crate::analysis::flow::{Edge, Flow};
use crate::analysis::operations::effect;

/// A loop, by the indices of its function and of itself.
type LoopId = (usize, usize);

#[derive(Default)]
struct Decisions {
    dependents: Vec<Block>,
    joins: Vec<Block>,
    loops: Vec<LoopId>,
}

pub struct Branches<'a> {
    flows: &'a [Flow<'a>],
    /// By the block that the branch ends.
    decisions: FxHashMap<Block, Decisions>,
    /// The level at which each join and each loop was last handed out.
    join_levels: FxHashMap<Block, Level>,
    loop_levels: FxHashMap<LoopId, Level>,
}

impl<'a> Branches<'a> {
    pub fn new(flows: &'a [Flow<'a>]) -> Branches<'a> {
        let mut decisions: FxHashMap<Block, Decisions> = FxHashMap::default();
        for (function, flow) in flows.iter().enumerate() {
            for node in flow.cfg.nodes() {
                let block = flow.block(node);
                for edge in flow.dependences(node) {
                    decisions.entry(flow.block(edge.from)).or_default().dependents.push(block);
                }
                for branch in join_deciders(flow, node) {
                    decisions.entry(flow.block(branch)).or_default().joins.push(block);
                }
            }
            for index in 0..flow.loops.all().len() {
                for branch in exit_deciders(flow, index) {
                    decisions.entry(flow.block(branch)).or_default().loops.push((function, index));
                }
            }
        }
        Branches { flows, decisions, join_levels: FxHashMap::default(), loop_levels: FxHashMap::default() }
    }

    /// The blocks that are directly control dependent on a branch.
    pub fn dependents(&self, branch: Block) -> Vec<Block> {
        self.decisions.get(&branch).map(|decided| decided.dependents.clone()).unwrap_or_default()
    }

    /// The blocks in which the paths from a branch meet, but not those that were already given at this level.
    pub fn joins(&mut self, branch: Block, level: Level) -> Vec<Block> {
        let joins = self.decisions.get(&branch).into_iter().flat_map(|decided| &decided.joins).copied();
        joins.filter(|&join| rises(self.join_levels.entry(join).or_default(), level)).collect()
    }

    /// Likewise, the uses outside each loop that the branch ends of what changes in that loop.
    pub fn uses_after_loops(&mut self, branch: Block, level: Level) -> Vec<Use> {
        let loops = self.decisions.get(&branch).into_iter().flat_map(|decided| &decided.loops).copied();
        let risen = loops.filter(|&id| rises(self.loop_levels.entry(id).or_default(), level));
        risen.flat_map(|(function, index)| uses_after(&self.flows[function], index)).collect()
    }
}

fn rises(known: &mut Level, level: Level) -> bool {
    std::mem::replace(known, level.max(*known)) < level
}

/// The branches with two ways out that lead to different edges into a block with phis.
fn join_deciders(flow: &Flow<'_>, join: Node) -> Vec<Node> {
    let predecessors = flow.cfg.predecessors(join);
    if predecessors.len() < 2 || flow.module.phis(flow.block(join)).next().is_none() {
        return Vec::new();
    }
    // Threads in different iterations are never together, so the way in and the way round a loop are no choice.
    let (entries, latches) = predecessors.split_at(predecessors.partition_point(|&from| from < join));
    let mut deciders = Vec::new();
    for (sources, start) in [(entries, flow.dominators.parent(join).unwrap_or(0)), (latches, join)] {
        let [_, .., last] = *sources else { continue };
        let mut is_between = |branch| branch <= last && flow.dominators.dominates(start, branch);
        let mut edges = flow.deciding_edges(sources, &mut is_between);
        edges.extend(sources.iter().map(|&from| Edge { from, to: join }));
        edges.sort_unstable_by_key(|edge| (edge.from, edge.to));
        edges.dedup();
        deciders.extend(edges.chunk_by(|a, b| a.from == b.from).filter(|ways| ways.len() > 1).map(|ways| ways[0].from));
    }
    deciders
}

/// The branches that decide in which iteration a thread leaves a loop.
fn exit_deciders(flow: &Flow<'_>, index: usize) -> Vec<Node> {
    let cycle = &flow.loops.all()[index];
    let leaves = |&node: &Node| flow.cfg.successors(node).iter().any(|&next| !cycle.contains(next));
    let mut deciders: Vec<Node> = cycle.nodes.iter().copied().filter(leaves).collect();
    let edges = flow.deciding_edges(&deciders, &mut |branch| cycle.contains(branch));
    deciders.extend(edges.iter().map(|edge| edge.from));
    deciders.sort_unstable();
    deciders.dedup();
    deciders
}

fn uses_after(flow: &Flow<'_>, index: usize) -> Vec<Use> {
    let module = flow.module;
    let cycle = &flow.loops.all()[index];
    let mut changing: FxHashSet<Inst> = FxHashSet::default();
    let mut uses = Vec::new();
    for inst in cycle.nodes.iter().flat_map(|&node| module.insts(flow.block(node))) {
        let has_changing_operand =
            || module.operands(inst).iter().filter_map(|&it| Value::as_inst(it)).any(|it| changing.contains(&it));
        let changes = match module.opcode(inst) {
            // The lanes that a scalarising loop picks use their value before they leave, though the block in which
            // they do so cannot repeat and so counts as outside.
            _ if OpCall::of(module, inst).is_some_and(|call| call.op.info().traits.contains(Traits::WAVE)) => false,
            Opcode::Phi | Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. } => true,
            Opcode::Call(_) if effect(module, inst) == Effect::Writes => true,
            _ => has_changing_operand(),
        };
        if changes {
            changing.insert(inst);
            let is_outside = |&slot: &Use| flow.node_of(module.user(slot)).is_some_and(|node| !cycle.contains(node));
            uses.extend(module.uses(inst).filter(is_outside));
        }
    }
    uses
}
