//! The rules on control flow: no recursion, no irreducible loops, and no loop without an exit.

use ir::cfg::{Cfg, Dominators, Loops, Node};
use ir::{Func, Inst};

use crate::checker::Checker;
use crate::rules::*;

pub(crate) fn check(checker: &mut Checker) {
    let functions = checker.module.defined_functions();
    check_recursion(checker, &functions);
    for func in functions {
        if checker.module.entry_block(func) != checker.module.last_block(func) {
            check_loops(checker, func);
        }
    }
}

fn check_recursion(checker: &mut Checker, functions: &[Func]) {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let module = checker.module;
    let graph = checker.calls;
    let mut states = vec![State::New; module.global_ids()];
    for &start in functions {
        let mut path =
            Vec::from_iter((states[start.index()] == State::New).then(|| (start, graph.calls(start).iter())));
        while let Some((func, calls)) = path.last_mut() {
            states[func.index()] = State::Open;
            match calls.next().map(|&(call, callee)| (call, callee, states[callee.index()])) {
                Some((_, callee, State::New)) => path.push((callee, graph.calls(callee).iter())),
                Some((call, callee, State::Open)) => {
                    let message =
                        format!("recursive functions are not allowed: '{}' calls itself", module.name(callee));
                    checker.at(call, &RECURSION, message);
                }
                Some(_) => {}
                None => {
                    states[func.index()] = State::Done;
                    path.pop();
                }
            }
        }
    }
}

fn check_loops(checker: &mut Checker, func: Func) {
    let module = checker.module;
    let cfg = Cfg::new(module, func);
    if !cfg.has_cycle() {
        return;
    }
    let dominators = Dominators::new(&cfg);
    let branch = |node: Node| -> Option<Inst> { module.terminator(cfg.blocks()[node]) };
    let has_irreducible_edge =
        |&from: &Node| cfg.successors(from).iter().any(|&to| to <= from && !dominators.dominates(to, from));
    if let Some(branch) = cfg.nodes().find(has_irreducible_edge).and_then(branch) {
        return checker.at(branch, &IRREDUCIBLE_FLOW, "this branch closes a loop that has more than one way in");
    }
    for outermost in Loops::new(&dominators).all().iter().filter(|each| each.parent.is_none()) {
        let stays = |&node: &Node| cfg.successors(node).iter().all(|&to| outermost.contains(to));
        if let Some(latch) = branch(outermost.latches[0]).filter(|_| outermost.nodes.iter().all(stays)) {
            checker.at(latch, &ENDLESS_LOOP, "this loop has no way out");
        }
    }
}
