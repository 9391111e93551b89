//! The metadata on instructions: branch hints, loop hints, and the list of what may stay.

use diagnostics::Diagnostics;
use ir::{Inst, Md, Module, Opcode};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Flavor;

const BRANCH_HINT: &str = "dx.controlflow.hints";
const LOOP: &str = "llvm.loop";
const KEPT: [&str; 7] = ["dbg", "dx.nonuniform", BRANCH_HINT, "dx.precise", "range", "alias.scope", "noalias"];

pub(super) fn translate(module: &mut Module, flavor: Flavor, diagnostics: &mut Diagnostics) {
    // The latches of one loop share its node.
    let mut loops = FxHashMap::default();
    for func in module.defined_functions() {
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            if module.attachments(inst).is_empty() {
                continue;
            }
            for (kind, node) in SmallVec::<[_; 4]>::from_slice(module.attachments(inst)) {
                match &module[kind] {
                    kept if KEPT.contains(&kept) => {}
                    LOOP if module.opcode(inst) == Opcode::Br => {
                        let node =
                            *loops.entry(node).or_insert_with(|| translate_loop(module, inst, node, diagnostics));
                        let says_something =
                            |&node: &Md| module.md_operand(node, 1).is_some() || flavor == Flavor::Llvm;
                        module.set_attachment(inst, LOOP, node.filter(says_something));
                    }
                    other => {
                        let other = other.to_owned();
                        module.set_attachment(inst, &other, None);
                        if other == "hlsl.controlflow.hint" && module.opcode(inst).is_terminator() {
                            let hint = module.md_operand(node, 1).map(|kind| branch_hint(module, flavor, kind));
                            module.set_attachment(inst, BRANCH_HINT, hint);
                        }
                    }
                }
            }
        }
    }
}

/// Drivers ignore a hint unless its node starts with itself, which LLVM's does not.
fn branch_hint(module: &mut Module, flavor: Flavor, kind: Md) -> Md {
    let operands = [module.md_string(BRANCH_HINT), kind];
    match flavor {
        Flavor::Dxc => module.md_self_node(&operands),
        Flavor::Llvm => module.md_node(&operands.map(Some)),
    }
}

/// A loop's node with only the hint that DXIL knows. A node that does not start with itself is no loop's.
fn translate_loop(module: &mut Module, branch: Inst, node: Md, diagnostics: &mut Diagnostics) -> Option<Md> {
    let is_loop = |node: &Md| module.md_operand(*node, 0) == Some(*node);
    let chain = std::iter::successors(Some(node).filter(is_loop), |&node| module.md_operand(node, 1).filter(is_loop));
    let innermost = chain.take(module.md_ids()).last()?;
    let mut error = |problem: &str| {
        diagnostics.push(module.error_at(branch, "loop-metadata", format!("Invalid \"{LOOP}\" metadata: {problem}")));
    };
    let mut hints = Vec::new();
    for &hint in module.md_operands(innermost)?[1..].iter().flatten() {
        let Some([Some(name), arguments @ ..]) = module.md_operands(hint) else { continue };
        match (module.md_as_str(*name), arguments) {
            (Some("llvm.loop.unroll.count"), &[Some(count)]) if module.md_as_int(count).is_some() => hints.push(hint),
            (Some("llvm.loop.unroll.count"), _) => {
                error("\"llvm.loop.unroll.count\" must have 2 operands and the second must be a constant integer");
            }
            (Some("llvm.loop.unroll.disable" | "llvm.loop.unroll.full"), []) => hints.push(hint),
            (Some("llvm.loop.unroll.disable" | "llvm.loop.unroll.full"), _) => {
                error(
                    "\"llvm.loop.unroll.disable\" and \"llvm.loop.unroll.full\" must be provided as a single operand",
                );
            }
            _ => {}
        }
    }
    if hints.len() > 1 {
        error("Provided conflicting hints");
    }
    Some(module.md_self_node(&hints))
}
