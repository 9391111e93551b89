//! The post-dominator tree, which says where the paths of a branch meet again.

use super::lengauer_tarjan::immediate_dominators;
use super::{Adjacency, Cfg, Node};

pub struct PostDominators {
    parents: Vec<Option<Node>>,
}

impl PostDominators {
    /// Every block without successors leads to one imaginary exit, and so does the last block of an endless loop.
    pub fn new(cfg: &Cfg) -> PostDominators {
        // In the reversed graph, the imaginary exit is node 0 and each block is one further on.
        let count = cfg.blocks().len();
        if count == 1 {
            return PostDominators { parents: vec![None] };
        }
        let mut seen = vec![false; count];
        let mut pending = Vec::new();
        let mut edges = Vec::with_capacity(2 * count);
        for exit in cfg.nodes().filter(|&node| cfg.successors(node).is_empty()).chain(cfg.nodes().rev()) {
            if !seen[exit] {
                edges.push((0, exit + 1));
                pending.push(exit);
            }
            while let Some(node) = pending.pop() {
                if !std::mem::replace(&mut seen[node], true) {
                    edges.extend(cfg.predecessors(node).iter().map(|&from| (node + 1, from + 1)));
                    pending.extend(cfg.predecessors(node));
                }
            }
        }
        let successors = Adjacency::new(count + 1, &edges);
        edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0));
        let parents = immediate_dominators(&successors, &Adjacency::new(count + 1, &edges));
        PostDominators { parents: parents[1..].iter().map(|parent| parent.checked_sub(1)).collect() }
    }

    /// The immediate post-dominator; none where the paths from `node` leave the function without meeting.
    #[inline]
    pub fn parent(&self, node: Node) -> Option<Node> {
        self.parents[node]
    }

    /// For each node, the branches that directly decide whether it runs.
    pub fn control_dependences(&self, cfg: &Cfg) -> Adjacency {
        Adjacency::new(self.parents.len(), &self.dependence_edges(cfg, usize::MAX))
    }

    /// Stops once it has more than `most`.
    pub(crate) fn dependence_edges(&self, cfg: &Cfg, most: usize) -> Vec<(Node, Node)> {
        let mut edges = Vec::new();
        let mut last_branch = vec![Node::MAX; self.parents.len()];
        for branch in cfg.nodes() {
            for &successor in cfg.successors(branch) {
                let path = std::iter::successors(Some(successor), |&node| self.parent(node));
                let dependent = path.take_while(|&node| {
                    Some(node) != self.parent(branch) && std::mem::replace(&mut last_branch[node], branch) != branch
                });
                edges.extend(dependent.map(|node| (node, branch)));
            }
            if edges.len() > most {
                break;
            }
        }
        edges
    }
}
