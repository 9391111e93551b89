//! Removes the functions and variables that nothing reaches.

use diagnostics::Diagnostics;
use ir::{Global, Module, Pass, Value};

pub static PASS: Pass = Pass {
    name: "globaldce",
    summary: "Removes the functions and global variables that no entry point or export can reach, and the declarations \
              that nothing uses.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    let live = find_live(module);
    let dead: Vec<Global> = module.globals().filter(|global| !live[global.index()]).collect();
    // Dead functions may use each other, so all bodies go before any name.
    dead.iter().for_each(|&global| module.erase_body(global));
    dead.iter().for_each(|&global| module.erase_global(global));
}

/// Follows use lists, which is far less work than reading the bodies of the live functions.
fn find_live(module: &Module) -> Vec<bool> {
    // Each pair is a global and one that it refers to.
    let mut references: Vec<(Global, Global)> = Vec::new();
    let mut seen_constants = vec![None; module.const_ids()];
    let mut constants: Vec<Value> = Vec::new();
    let mut pending = Vec::new();
    let is_root = |global| !module.props(global).linkage.is_discardable() && !module.is_declaration(global);
    for global in module.globals() {
        let through_expressions = module.expressions_on(global).iter().flat_map(|&expr| module.users(expr));
        for user in module.users(global).chain(through_expressions) {
            let reference = (module.function_of(user), global);
            if references.last() != Some(&reference) {
                references.push(reference);
            }
            if is_root(reference.0) {
                break;
            }
        }
        constants.extend(module.initializer(global));
        while let Some(value) = constants.pop() {
            match value {
                Value::Global(target) => references.push((global, target)),
                Value::Const(id) if seen_constants[id.index()].replace(global) != Some(global) => {
                    constants.extend(module.const_operands(value));
                }
                _ => {}
            }
        }
        pending.extend(is_root(global).then_some(global));
    }
    references.sort_unstable();
    let mut live = vec![false; module.global_ids()];
    while let Some(global) = pending.pop() {
        if !std::mem::replace(&mut live[global.index()], true) {
            let from = references[references.partition_point(|reference| reference.0 < global)..].iter();
            pending.extend(from.take_while(|reference| reference.0 == global).map(|reference| reference.1));
        }
    }
    live
}
