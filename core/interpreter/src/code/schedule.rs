//! Where lanes that have diverged meet again.
//!
//! A wave always runs the lanes that wait at the block of lowest rank. Ranks follow the flow and keep each loop
//! together, and a lane that takes a back edge waits at the end of its loop. So lanes meet at the first block that
//! they all reach, start each iteration together, and leave a loop together.

use ir::cfg::{Cfg, Dominators, Loops};
use ir::{Block, Func, Module};

pub struct Schedule {
    /// By block: its rank, and for the header of a loop the rank of the loop's end.
    ranks: Vec<(u32, Option<u32>)>,
}

impl Schedule {
    pub fn new(module: &Module, functions: &[Func]) -> Schedule {
        let mut ranks = vec![(0, None); module.block_ids()];
        for &func in functions {
            let cfg = Cfg::new(module, func);
            let loops = Loops::new(&Dominators::new(&cfg));
            // Sorting by the headers of the enclosing loops, outermost first, and then by reverse postorder.
            let path = |innermost: Option<usize>, last: usize| {
                let enclosing = std::iter::successors(innermost, |&index| loops.all()[index].parent);
                let mut path: Vec<usize> =
                    [last].into_iter().chain(enclosing.map(|index| loops.all()[index].header)).collect();
                path.reverse();
                path
            };
            let blocks = cfg.nodes().map(|node| (path(loops.innermost(node), node), node, false));
            let ends =
                loops.all().iter().enumerate().map(|(index, each)| (path(Some(index), usize::MAX), each.header, true));
            let mut order: Vec<_> = blocks.chain(ends).collect();
            order.sort_unstable();
            for ((_, node, is_end), rank) in order.into_iter().zip(0..) {
                let entry = &mut ranks[cfg.blocks()[node].index()];
                if is_end { entry.1 = Some(rank) } else { entry.0 = rank }
            }
        }
        Schedule { ranks }
    }

    pub fn is_backward(&self, from: Block, to: Block) -> bool {
        self.ranks[to.index()].0 <= self.ranks[from.index()].0
    }

    /// The rank at which lanes wait that have taken an edge.
    pub fn rank(&self, from: Block, to: Block) -> u32 {
        let (own, loop_end) = self.ranks[to.index()];
        loop_end.filter(|_| self.is_backward(from, to)).unwrap_or(own)
    }
}
