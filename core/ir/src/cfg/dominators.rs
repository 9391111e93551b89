//! The dominator tree, with queries in constant time, and dominance frontiers.

use super::{Adjacency, Cfg, Node};
use crate::{Block, Inst, Module, Use};

pub struct Dominators<'g> {
    cfg: &'g Cfg,
    parents: Vec<Node>,
    /// Each node's index in the tree's preorder, and the size of its subtree.
    subtrees: Vec<(usize, usize)>,
}

impl<'g> Dominators<'g> {
    pub fn new(cfg: &'g Cfg) -> Dominators<'g> {
        let parents = cfg.immediate_dominators();
        let mut subtrees = vec![(0, 1); parents.len()];
        (1..parents.len()).rev().for_each(|node| subtrees[parents[node]].1 += subtrees[node].1);
        let mut next_free = vec![1; parents.len()];
        for (node, &parent) in parents.iter().enumerate().skip(1) {
            subtrees[node].0 = next_free[parent];
            next_free[parent] += subtrees[node].1;
            next_free[node] = subtrees[node].0 + 1;
        }
        Dominators { cfg, parents, subtrees }
    }

    pub fn cfg(&self) -> &'g Cfg {
        self.cfg
    }

    /// The immediate dominator; none for the entry.
    #[inline]
    pub fn parent(&self, node: Node) -> Option<Node> {
        (node > 0).then(|| self.parents[node])
    }

    /// Whether every path to `node` passes `dominator`. A node dominates itself.
    #[inline]
    pub fn dominates(&self, dominator: Node, node: Node) -> bool {
        let (start, size) = self.subtrees[dominator];
        (start..start + size).contains(&self.subtrees[node].0)
    }

    /// As in LLVM, a block that cannot be reached is dominated by every block.
    pub fn block_dominates(&self, dominator: Block, block: Block) -> bool {
        let Some(node) = self.cfg.node(block) else { return true };
        self.cfg.node(dominator).is_some_and(|dominator| self.dominates(dominator, node))
    }

    /// Whether `first` has always run when `second` is reached.
    pub fn inst_dominates(&self, module: &Module, first: Inst, second: Inst) -> bool {
        let from = module.block_of(first);
        let to = module.block_of(second);
        if from == to { module.comes_before(first, second) } else { self.block_dominates(from, to) }
    }

    /// Whether the value of `definition` is available to a use. A phi needs it at the end of the incoming block.
    pub(crate) fn dominates_use(&self, module: &Module, definition: Inst, slot: Use) -> bool {
        let user = module.user(slot);
        let block = module.block_of_use(slot);
        if module.is_phi(user) || self.cfg.node(block).is_none() {
            return self.block_dominates(module.block_of(definition), block);
        }
        self.inst_dominates(module, definition, user)
    }

    /// The nodes with each directly before the rest of its subtree, and siblings in reverse postorder.
    pub fn preorder(&self) -> Vec<Node> {
        let mut order = vec![0; self.parents.len()];
        self.subtrees.iter().enumerate().for_each(|(node, &(place, _))| order[place] = node);
        order
    }

    /// For each node, the joins at which its dominance ends.
    pub fn frontiers(&self) -> Adjacency {
        Adjacency::new(self.parents.len(), &self.frontier_edges(usize::MAX))
    }

    /// Stops once it has more than `most`.
    pub(crate) fn frontier_edges(&self, most: usize) -> Vec<(Node, Node)> {
        let mut edges = Vec::new();
        let mut last_join = vec![0; self.parents.len()];
        for join in self.cfg.nodes().skip(1) {
            for &(mut node) in self.cfg.predecessors(join) {
                while node != self.parents[join] && std::mem::replace(&mut last_join[node], join) != join {
                    edges.push((node, join));
                    node = self.parents[node];
                }
            }
            if edges.len() > most {
                break;
            }
        }
        edges
    }
}
