//! Natural loops and how they nest.

use super::{Dominators, Node};

pub struct Loop {
    pub header: Node,
    /// The blocks that branch back to the header.
    pub latches: Vec<Node>,
    /// Every block, those of inner loops too, in rising order. The first is the header.
    pub nodes: Vec<Node>,
    /// The index of the loop directly around this one.
    pub parent: Option<usize>,
}

impl Loop {
    pub fn contains(&self, node: Node) -> bool {
        self.nodes.binary_search(&node).is_ok()
    }
}

pub struct Loops {
    loops: Vec<Loop>,
    innermost: Vec<Option<usize>>,
    reducible: bool,
}

impl Loops {
    pub fn new(dominators: &Dominators<'_>) -> Loops {
        let mut found = Loops::without_nodes(dominators);
        for (node, &(mut around)) in found.innermost.iter().enumerate() {
            while let Some(index) = around {
                found.loops[index].nodes.push(node);
                around = found.loops[index].parent;
            }
        }
        found
    }

    /// How many nodes the loops would list together.
    pub(crate) fn total_size(dominators: &Dominators<'_>) -> usize {
        let Loops { loops, innermost, .. } = Loops::without_nodes(dominators);
        let mut depths = vec![0; loops.len()];
        for (index, each) in loops.iter().enumerate().rev() {
            depths[index] = each.parent.map_or(1, |parent| depths[parent] + 1);
        }
        innermost.iter().flatten().fold(0, |sum, &index| sum.saturating_add(depths[index]))
    }

    fn without_nodes(dominators: &Dominators<'_>) -> Loops {
        let cfg = dominators.cfg();
        let mut loops: Vec<Loop> = Vec::new();
        let mut innermost = vec![None; cfg.blocks().len()];
        // For each loop, itself or one around it.
        let mut shortcuts = Vec::new();
        let mut reducible = true;
        for header in cfg.nodes().rev() {
            let retreating = cfg.predecessors(header).iter().copied().filter(|&from| from >= header);
            let (mut latches, others): (Vec<_>, Vec<_>) =
                retreating.partition(|&from| dominators.dominates(header, from));
            reducible &= others.is_empty();
            latches.dedup();
            if latches.is_empty() {
                continue;
            }
            let index = loops.len();
            let mut pending = latches.clone();
            loops.push(Loop { header, latches, nodes: Vec::new(), parent: None });
            shortcuts.push(index);
            innermost[header] = Some(index);
            while let Some(node) = pending.pop() {
                match innermost[node].map(|inner| outermost(&mut shortcuts, inner)) {
                    None => {
                        innermost[node] = Some(index);
                        pending.extend(cfg.predecessors(node));
                    }
                    Some(inner) if inner != index => {
                        loops[inner].parent = Some(index);
                        shortcuts[inner] = index;
                        pending.extend(cfg.predecessors(loops[inner].header));
                    }
                    Some(_) => {}
                }
            }
        }
        Loops { loops, innermost, reducible }
    }

    /// The loops by falling header, so each comes before those around it.
    pub fn all(&self) -> &[Loop] {
        &self.loops
    }

    /// The index of the innermost loop that holds a node.
    pub fn innermost(&self, node: Node) -> Option<usize> {
        self.innermost[node]
    }

    /// Whether every cycle is a natural loop, entered only through its header.
    pub fn is_reducible(&self) -> bool {
        self.reducible
    }
}

/// The outermost loop so far around one. The way there is halved for the next search.
fn outermost(shortcuts: &mut [usize], mut index: usize) -> usize {
    while shortcuts[index] != index {
        shortcuts[index] = shortcuts[shortcuts[index]];
        index = shortcuts[index];
    }
    index
}
