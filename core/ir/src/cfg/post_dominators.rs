//! The post-dominator tree, which says where the paths of a branch meet again.

use super::dominators::immediate_dominators;
use super::{Adjacency, Cfg, Node};

pub struct PostDominators {
    parents: Vec<Option<Node>>,
}

impl PostDominators {
    /// Every block without successors leads to one imaginary exit, and so does the last block of an endless loop.
    pub fn new(cfg: &Cfg) -> PostDominators {
        let count = cfg.blocks().len();
        let mut seen = vec![false; count];
        let (mut postorder, mut exits, mut stack) = (Vec::with_capacity(count), Vec::new(), Vec::new());
        for exit in cfg.nodes().filter(|&node| cfg.successors(node).is_empty()).chain(cfg.nodes().rev()) {
            if std::mem::replace(&mut seen[exit], true) {
                continue;
            }
            exits.push(exit);
            stack.push((exit, cfg.predecessors(exit).iter()));
            while let Some((node, rest)) = stack.last_mut() {
                if let Some(&next) = rest.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
                    stack.push((next, cfg.predecessors(next).iter()));
                } else {
                    postorder.push(*node);
                    stack.pop();
                }
            }
        }

        // The reversed graph has the imaginary exit as its node 0.
        let mut reversed = vec![0; count];
        postorder.iter().enumerate().for_each(|(place, &node)| reversed[node] = count - place);
        let mut edges: Vec<(Node, Node)> = exits.iter().map(|&exit| (reversed[exit], 0)).collect();
        for &node in postorder.iter().rev() {
            edges.extend(cfg.predecessors(node).iter().map(|&from| (reversed[from], reversed[node])));
        }
        let parents = immediate_dominators(count + 1, &Adjacency::new(count + 1, &edges));
        let parent = |node: Node| postorder.get(count - parents[reversed[node]]).copied();
        PostDominators { parents: cfg.nodes().map(parent).collect() }
    }

    /// The immediate post-dominator; none where the paths from `node` leave the function without meeting.
    #[inline]
    pub fn parent(&self, node: Node) -> Option<Node> {
        self.parents[node]
    }

    /// For each node, the branches that directly decide whether it runs.
    pub fn control_dependences(&self, cfg: &Cfg) -> Adjacency {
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
        }
        Adjacency::new(self.parents.len(), &edges)
    }
}
