//! The analyses against their definitions, on random graphs.

use diagnostics::Span;

use super::*;
use crate::{Dialect, Module, Type};

fn random_graph(seed: u64) -> Cfg {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut module = Module::new(Dialect::Llvm22);
    let ty = module.function_type(Type::VOID, &[Type::I1]);
    let func = module.add_function("f", ty, Span::NONE);
    let blocks: Vec<_> = (0..random.usize(2..20)).map(|_| module.add_block(func, "")).collect();
    let condition = module.arg(func, 0);
    for &block in &blocks {
        let [left, right] = [(); 2].map(|()| blocks[random.usize(1..blocks.len())]);
        let mut builder = module.build_at_end(block, Span::NONE);
        match random.u8(..6) {
            0 => builder.ret(None),
            1 | 2 => builder.jump(left),
            _ => builder.branch(condition, left, right),
        };
    }
    Cfg::new(&module, func)
}

/// Whether a path that avoids `without` leads from `start` to a node that `is_goal` accepts.
fn reaches(cfg: &Cfg, start: Node, without: Option<Node>, is_goal: impl Fn(Node) -> bool) -> bool {
    let mut seen = Vec::from_iter(without);
    let mut pending = vec![start];
    while let Some(node) = pending.pop() {
        if !seen.contains(&node) {
            if is_goal(node) {
                return true;
            }
            seen.push(node);
            pending.extend(cfg.successors(node));
        }
    }
    false
}

#[test]
fn dominators_and_frontiers() {
    for cfg in (0..500).map(random_graph) {
        let tree = Dominators::new(&cfg);
        let frontiers = tree.frontiers();
        for (a, b) in cfg.nodes().flat_map(|a| cfg.nodes().map(move |b| (a, b))) {
            assert_eq!(tree.dominates(a, b), !reaches(&cfg, 0, Some(a), |node| node == b));
            let ends =
                cfg.predecessors(b).iter().any(|&from| tree.dominates(a, from)) && (a == b || !tree.dominates(a, b));
            assert_eq!(frontiers[a].contains(&b), ends);
        }
    }
}

#[test]
fn post_dominators() {
    for cfg in (0..500).map(random_graph) {
        let leaves = |start, without| reaches(&cfg, start, without, |node| cfg.successors(node).is_empty());
        let tree = PostDominators::new(&cfg);
        if cfg.nodes().all(|node| leaves(node, None)) {
            for (a, b) in cfg.nodes().flat_map(|a| cfg.nodes().map(move |b| (a, b))) {
                let is_ancestor = std::iter::successors(Some(b), |&node| tree.parent(node)).any(|node| node == a);
                assert_eq!(is_ancestor, !leaves(b, Some(a)));
            }
        }
    }
}

#[test]
fn loops() {
    for cfg in (0..500).map(random_graph) {
        for found in Loops::new(&Dominators::new(&cfg)).all() {
            for node in cfg.nodes().filter(|&node| node != found.header) {
                let inside = reaches(&cfg, node, Some(found.header), |node| found.latches.contains(&node));
                assert_eq!(found.contains(node), inside);
            }
        }
    }
}
