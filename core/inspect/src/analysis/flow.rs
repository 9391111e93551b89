//! Questions about control flow that several analyses ask.

use ir::cfg::{Adjacency, Cfg, Dominators, Loops, Node, PostDominators};
use ir::{Block, Func, Inst, Module, Value};
use rustc_hash::FxHashSet;

/// A way from a block to one of its successors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: Node,
    pub to: Node,
}

/// The control flow of one function, with its analyses.
pub struct Flow<'g> {
    pub module: &'g Module,
    pub func: Func,
    pub cfg: &'g Cfg,
    pub dominators: Dominators<'g>,
    pub post_dominators: PostDominators,
    pub loops: Loops,
    /// By node, the indices in `edges` of those that directly decide that it runs.
    dependences: Adjacency,
    edges: Vec<Edge>,
    /// By node, the nearest conditional edge that every path to it takes.
    guards: Vec<Option<Edge>>,
}

/// The graph of each function with a body, for [`Flow::all`] to borrow.
pub fn graphs(module: &Module) -> Vec<(Func, Cfg)> {
    module.defined_functions().into_iter().map(|func| (func, Cfg::new(module, func))).collect()
}

impl<'g> Flow<'g> {
    pub fn all(module: &'g Module, graphs: &'g [(Func, Cfg)]) -> Vec<Flow<'g>> {
        graphs.iter().map(|(func, cfg)| Flow::new(module, *func, cfg)).collect()
    }

    pub fn new(module: &'g Module, func: Func, cfg: &'g Cfg) -> Flow<'g> {
        let dominators = Dominators::new(cfg);
        let post_dominators = PostDominators::new(cfg);
        let mut edges = Vec::new();
        let mut dependences = Vec::new();
        let mut last_branch = vec![Node::MAX; cfg.blocks().len()];
        let mut guards: Vec<Option<Edge>> = Vec::with_capacity(cfg.blocks().len());
        for node in cfg.nodes() {
            guards.push(match *cfg.predecessors(node) {
                [from] if cfg.successors(from).len() > 1 => Some(Edge { from, to: node }),
                _ => dominators.parent(node).and_then(|parent| guards[parent]),
            });
            for &to in cfg.successors(node) {
                let path = std::iter::successors(Some(to), |&next| post_dominators.parent(next));
                let dependent = path.take_while(|&next| {
                    Some(next) != post_dominators.parent(node)
                        && std::mem::replace(&mut last_branch[next], node) != node
                });
                dependences.extend(dependent.map(|next| (next, edges.len())));
                edges.push(Edge { from: node, to });
            }
        }
        let dependences = Adjacency::new(cfg.blocks().len(), &dependences);
        let loops = Loops::new(&dominators);
        Flow { module, func, cfg, dominators, post_dominators, loops, dependences, edges, guards }
    }

    pub fn block(&self, node: Node) -> Block {
        self.cfg.blocks()[node]
    }

    /// None for an instruction that cannot be reached, or that is in another function.
    pub fn node_of(&self, inst: Inst) -> Option<Node> {
        self.cfg.node(self.module.block_of(inst))
    }

    /// The reachable instructions, each after those that dominate it.
    pub fn insts(&self) -> impl Iterator<Item = (Node, Inst)> {
        self.cfg.nodes().flat_map(|node| self.module.insts(self.block(node)).map(move |inst| (node, inst)))
    }

    /// The conditional branch or switch that ends a block, with its condition.
    pub fn branch(&self, node: Node) -> Option<(Inst, Value)> {
        let terminator = self.module.terminator(self.block(node))?;
        (self.cfg.successors(node).len() > 1).then(|| (terminator, self.module.operand(terminator, 0)))
    }

    /// The edges that directly decide whether a block runs.
    pub fn dependences(&self, node: Node) -> impl Iterator<Item = Edge> {
        self.dependences[node].iter().map(|&index| self.edges[index])
    }

    /// The edges that decide whether any of some blocks run, directly or through branches that `follows` allows.
    pub fn deciding_edges(&self, nodes: &[Node], follows: &mut dyn FnMut(Node) -> bool) -> Vec<Edge> {
        let mut seen: FxHashSet<Node> = nodes.iter().copied().collect();
        let mut pending = nodes.to_vec();
        let mut found = Vec::new();
        while let Some(node) = pending.pop() {
            for edge in self.dependences(node).filter(|edge| follows(edge.from)) {
                found.push(edge);
                pending.extend(seen.insert(edge.from).then_some(edge.from));
            }
        }
        found
    }

    /// The conditional edges that every path to a block takes, the nearest first.
    pub fn guards(&self, node: Node) -> impl Iterator<Item = Edge> {
        std::iter::successors(self.guards[node], |edge| self.guards[edge.from])
    }

    /// Whether a block runs before the paths that part at `branch` have met again. `branch` must come before it.
    pub fn is_before_join(&self, node: Node, branch: Node) -> bool {
        self.post_dominators.parent(branch).is_none_or(|join| !self.dominators.dominates(join, node))
    }

    /// The loop of which a block is the header.
    pub fn loop_headed_by(&self, node: Node) -> Option<usize> {
        self.loops.innermost(node).filter(|&index| self.loops.all()[index].header == node)
    }

    /// Whether a block can leave the innermost loop that it is in.
    pub fn exits_loop(&self, node: Node) -> bool {
        let around = self.loops.innermost(node).map(|index| &self.loops.all()[index]);
        around.is_some_and(|around| self.cfg.successors(node).iter().any(|&next| !around.contains(next)))
    }
}

/// The loops that hold a block, innermost first.
pub fn loops_around(loops: &Loops, node: Node) -> impl Iterator<Item = usize> {
    std::iter::successors(loops.innermost(node), |&index| loops.all()[index].parent)
}

/// The outermost loop that holds `inside` and not `outside`.
pub fn outermost_loop_apart(loops: &Loops, inside: Node, outside: Node) -> Option<usize> {
    loops_around(loops, inside).take_while(|&index| !loops.all()[index].contains(outside)).last()
}
