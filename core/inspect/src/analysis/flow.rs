//! Questions about control flow that several analyses ask.

use ir::cfg::{Loops, Node};

/// The loops that hold a block, innermost first.
pub fn loops_around(loops: &Loops, node: Node) -> impl Iterator<Item = usize> {
    std::iter::successors(loops.innermost(node), |&index| loops.all()[index].parent)
}

/// The outermost loop that holds `inside` and not `outside`.
pub fn outermost_loop_apart(loops: &Loops, inside: Node, outside: Node) -> Option<usize> {
    loops_around(loops, inside).take_while(|&index| !loops.all()[index].contains(outside)).last()
}
