//! Immediate dominators by Lengauer and Tarjan's algorithm. The simpler iterative ones are quadratic on some graphs.

use super::{Adjacency, Node};

/// What is known of a node. The vertices are in depth-first preorder, and refer to each other by index.
#[derive(Clone, Copy)]
struct Vertex {
    node: Node,
    semidominator: usize,
    dominator: usize,
    /// The parent in the depth-first tree at first, and then a vertex further up.
    ancestor: usize,
    /// The vertex with the least semidominator on the way up to `ancestor`, that one left out.
    least: usize,
    /// A list of the vertices whose semidominator this is. 0, the root, ends it.
    first_waiting: usize,
    next_waiting: usize,
}

struct Forest {
    vertices: Vec<Vertex>,
    path: Vec<usize>,
}

/// The immediate dominator of each node, in a graph where node 0 reaches all. That node gets itself.
pub(super) fn immediate_dominators(successors: &Adjacency, predecessors: &Adjacency) -> Vec<Node> {
    if successors.node_count() <= 2 {
        return vec![0; successors.node_count()];
    }
    let (vertices, places) = preorder(successors);
    let mut forest = Forest { vertices, path: Vec::new() };
    for current in (1..places.len()).rev() {
        let mut waiting = forest.vertices[current].first_waiting;
        while waiting != 0 {
            let least = forest.least_below(current, waiting);
            let is_bypassed = forest.vertices[least].semidominator < current;
            forest.vertices[waiting].dominator = if is_bypassed { least } else { current };
            waiting = forest.vertices[waiting].next_waiting;
        }
        let mut semidominator = current;
        for &from in &predecessors[forest.vertices[current].node] {
            let least = forest.least_below(current, places[from]);
            semidominator = semidominator.min(forest.vertices[least].semidominator);
        }
        let next_waiting = std::mem::replace(&mut forest.vertices[semidominator].first_waiting, current);
        forest.vertices[current] = Vertex { semidominator, next_waiting, ..forest.vertices[current] };
    }
    let mut vertices = forest.vertices;
    let mut parents = places;
    for current in 0..vertices.len() {
        let Vertex { node, semidominator, mut dominator, .. } = vertices[current];
        if dominator != semidominator {
            dominator = vertices[dominator].dominator;
        }
        vertices[current].dominator = dominator;
        parents[node] = vertices[dominator].node;
    }
    parents
}

/// The vertices, and the index of each node among them.
fn preorder(successors: &Adjacency) -> (Vec<Vertex>, Vec<usize>) {
    const UNSEEN: usize = usize::MAX;
    let count = successors.node_count();
    let mut vertices = Vec::with_capacity(count);
    let mut places = vec![UNSEEN; count];
    let mut pending = Vec::with_capacity(16);
    pending.extend((count > 0).then_some((0, 0)));
    while let Some((node, ancestor)) = pending.pop() {
        if places[node] == UNSEEN {
            let own = vertices.len();
            places[node] = own;
            vertices.push(Vertex {
                node,
                semidominator: own,
                dominator: 0,
                ancestor,
                least: own,
                first_waiting: 0,
                next_waiting: 0,
            });
            pending.extend(successors[node].iter().map(|&to| (to, own)));
        }
    }
    (vertices, places)
}

impl Forest {
    /// Of `start` and its ancestors that come after `current`, the one with the least semidominator.
    fn least_below(&mut self, current: usize, start: usize) -> usize {
        let mut top = start;
        while self.vertices[top].ancestor > current {
            self.path.push(top);
            top = self.vertices[top].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let Vertex { ancestor, least, .. } = self.vertices[top];
            let own = self.vertices[below].least;
            if self.vertices[least].semidominator < self.vertices[own].semidominator {
                self.vertices[below].least = least;
            }
            self.vertices[below].ancestor = ancestor;
            top = below;
        }
        self.vertices[start].least
    }
}
