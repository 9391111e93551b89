//! Analyses of a function's control flow: block order, dominators, post-dominators and natural loops.
//!
//! Each is a snapshot, costs time in proportion to its function and its result, and keeps its own stack. They name a reachable block
//! by its [`Node`], its index in reverse postorder, so that side tables are dense.

mod dominators;
mod graph;
mod lengauer_tarjan;
mod loops;
mod post_dominators;
#[cfg(test)]
mod tests;

pub use dominators::Dominators;
pub use graph::{Adjacency, Cfg, Node};
pub use loops::{Loop, Loops};
pub use post_dominators::PostDominators;
