//! The reachable blocks of a function as a dense graph.

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;

use super::lengauer_tarjan::immediate_dominators;
use crate::{Block, Func, Module};

/// A block's index in reverse postorder. The entry is 0, and in reducible flow only back edges lead to a lower number.
pub type Node = usize;

/// A list of nodes for each node, in two flat arrays.
pub struct Adjacency {
    nodes: usize,
    /// Empty if there are no edges.
    starts: Vec<usize>,
    targets: Vec<Node>,
}

impl Adjacency {
    /// Each list keeps the order of `edges`.
    pub fn new(nodes: usize, edges: &[(Node, Node)]) -> Adjacency {
        if edges.is_empty() {
            return Adjacency { nodes, starts: Vec::new(), targets: Vec::new() };
        }
        let mut starts = vec![0; nodes + 1];
        edges.iter().for_each(|&(from, _)| starts[from] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut targets = vec![0; edges.len()];
        for &(from, to) in edges.iter().rev() {
            starts[from] -= 1;
            targets[starts[from]] = to;
        }
        Adjacency { nodes, starts, targets }
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes
    }
}

impl Index<Node> for Adjacency {
    type Output = [Node];

    #[inline]
    fn index(&self, node: Node) -> &[Node] {
        if self.starts.is_empty() { &[] } else { &self.targets[self.starts[node]..self.starts[node + 1]] }
    }
}

pub struct Cfg {
    blocks: Vec<Block>,
    /// It may lack the entry.
    nodes: FxHashMap<Block, Node>,
    successors: Adjacency,
    predecessors: Adjacency,
}

impl Cfg {
    /// The graph of a function with a body.
    pub fn new(module: &Module, func: Func) -> Cfg {
        let only_block = module.entry_block(func).filter(|&entry| module.successors(entry).next().is_none());
        if let Some(entry) = only_block {
            let [successors, predecessors] = [(); 2].map(|()| Adjacency::new(1, &[]));
            return Cfg { blocks: vec![entry], nodes: FxHashMap::default(), successors, predecessors };
        }
        // Blocks are numbered as they are found, and renumbered once their order is known.
        let mut nodes = FxHashMap::with_capacity_and_hasher(28, Default::default());
        let mut postorder = Vec::with_capacity(32);
        let mut edges = Vec::with_capacity(64);
        let mut stack = Vec::with_capacity(16);
        nodes.extend(module.entry_block(func).map(|entry| (entry, 0)));
        stack.extend(module.entry_block(func).map(|entry| (entry, 0, module.successors(entry))));
        while let Some((block, from, successors)) = stack.last_mut() {
            // The last successor is finished first, which puts `then` before `else` and a loop's body before its exit.
            let Some(next) = successors.next_back() else {
                postorder.push((*block, *from));
                stack.pop();
                continue;
            };
            let found = nodes.len();
            let to = *nodes.entry(next).or_insert(found);
            edges.push((*from, to));
            if to == found {
                stack.push((next, to, module.successors(next)));
            }
        }
        let mut renumbered = vec![0; postorder.len()];
        postorder.iter().rev().enumerate().for_each(|(node, &(_, found))| renumbered[found] = node);
        nodes.values_mut().for_each(|node| *node = renumbered[*node]);
        let blocks: Vec<Block> = postorder.iter().rev().map(|&(block, _)| block).collect();
        edges.reverse();
        edges.iter_mut().for_each(|edge| *edge = (renumbered[edge.0], renumbered[edge.1]));

        let successors = Adjacency::new(blocks.len(), &edges);
        edges.clear();
        (0..blocks.len()).for_each(|from| edges.extend(successors[from].iter().map(|&to| (to, from))));
        Cfg { predecessors: Adjacency::new(blocks.len(), &edges), successors, blocks, nodes }
    }

    /// The reachable blocks in reverse postorder, indexed by node.
    #[inline]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    #[inline]
    pub fn nodes(&self) -> Range<Node> {
        0..self.blocks.len()
    }

    /// None for a block that cannot be reached.
    #[inline]
    pub fn node(&self, block: Block) -> Option<Node> {
        if self.blocks.first() == Some(&block) { Some(0) } else { self.nodes.get(&block).copied() }
    }

    /// One for each edge, in the terminator's order.
    #[inline]
    pub fn successors(&self, node: Node) -> &[Node] {
        &self.successors[node]
    }

    /// One for each edge from a reachable block, in rising order.
    #[inline]
    pub fn predecessors(&self, node: Node) -> &[Node] {
        &self.predecessors[node]
    }

    pub fn has_cycle(&self) -> bool {
        self.nodes().any(|node| self.predecessors(node).last().is_some_and(|&from| from >= node))
    }

    pub(super) fn immediate_dominators(&self) -> Vec<Node> {
        immediate_dominators(&self.successors, &self.predecessors)
    }
}
