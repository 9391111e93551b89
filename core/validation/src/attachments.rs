//! The rules on the metadata that the instructions of finished DXIL carry.

use diagnostics::limits;
use ir::{Inst, Md, Module, Opcode, Type};

use crate::checker::Checker;
use crate::declarations::has_debug_info;
use crate::rules::*;

pub(crate) fn check(checker: &mut Checker, inst: Inst) {
    let module = checker.module;
    for &(kind, node) in module.attachments(inst) {
        let kind = &module[kind];
        let is_valid = match kind {
            "noalias" | "alias.scope" => true,
            "dbg" => has_debug_info(module),
            // This is erased with the debug intrinsic that carries it.
            "dx.dbg.varlayout" if module.callee(inst).is_some_and(|it| module.name(it).starts_with("llvm.dbg.")) => {
                true
            }
            "tbaa" => is_type_tag(module, node),
            "range" => is_range(module, inst, node),
            "dx.precise" => check_precise(checker, inst, node),
            "dx.nonuniform" if checker.is_library() && matches!(module.opcode(inst), Opcode::Gep { .. }) => {
                only_integer(module, node) == Some(1)
            }
            _ => {
                check_hint(checker, inst, kind, node);
                true
            }
        };
        if !is_valid {
            checker.at(inst, &MALFORMED_METADATA, format!("this is no valid !{kind} for its instruction"));
        }
    }
}

fn only_integer(module: &Module, node: Md) -> Option<u64> {
    let &[Some(only)] = module.md_operands(node)? else { return None };
    module.md_as_int(only)
}

/// Returns whether the node is well formed.
fn check_precise(checker: &mut Checker, inst: Inst, node: Md) -> bool {
    let module = checker.module;
    let mark = only_integer(module, node);
    let is_narrow = |&operand| matches!(module.type_of(operand), Type::F16 | Type::I16);
    if mark == Some(1) && !checker.settings.has_native_16_bit_types() && module.operands(inst).iter().any(is_narrow) {
        checker.at(inst, &PRECISE_MINIMUM, "this is precise, and so cannot take a minimum-precision value");
    }
    matches!(mark, Some(0 | 1))
}

/// A `!tbaa` node's second operand is its parent, and the root holds only a name.
fn is_type_tag(module: &Module, mut node: Md) -> bool {
    for _ in 0..limits::NESTING {
        node = match *module.md_operands(node).unwrap_or_default() {
            [Some(name)] => return module.md_as_str(name).is_some(),
            [_, Some(parent)] => parent,
            [_, Some(parent), Some(is_constant)] if matches!(module.md_as_int(is_constant), Some(0 | 1)) => parent,
            _ => break,
        };
    }
    false
}

/// A `!range` holds ascending, disjoint pairs of bounds in the type of its load or call. Only the last pair may wrap.
fn is_range(module: &Module, inst: Inst, node: Md) -> bool {
    let bound = |md: &Option<Md>| {
        let value = module.md_as_value((*md)?).filter(|&value| module.type_of(value) == module.type_of(inst))?;
        module.signed_value(value)
    };
    let bounds: Option<Vec<i64>> = module.md_operands(node).unwrap_or_default().iter().map(bound).collect();
    let Some([rising @ .., last]) = bounds.as_deref() else { return false };
    matches!(module.opcode(inst), Opcode::Load(_) | Opcode::Call(_))
        && rising.len() % 2 == 1
        && rising.is_sorted_by(|low, high| low < high)
        && !(rising[0]..=rising[rising.len() - 1]).contains(last)
}

fn check_hint(checker: &mut Checker, inst: Inst, kind: &str, node: Md) {
    let module = checker.module;
    match kind {
        "dx.controlflow.hints" => {
            branch_hint_violation(module, inst, node)
                .into_iter()
                .for_each(|violation| checker.at(inst, &BRANCH_HINT, violation));
        }
        "llvm.loop" if is_loop_hint(module, node) => {}
        "llvm.loop" => checker.at(inst, &LOOP_METADATA, "a loop's metadata must be itself and at most one unroll hint"),
        _ => checker.at(inst, &UNKNOWN_METADATA, format!("DXIL does not allow !{kind} on this instruction")),
    }
}

fn branch_hint_violation(module: &Module, inst: Inst, node: Md) -> Option<&'static str> {
    const BRANCH: u64 = 1;
    const FLATTEN: u64 = 2;
    const FORCE_CASE: u64 = 5;
    let hints = module.md_operands(node).and_then(|operands| operands.get(2..)).unwrap_or_default();
    let mut hints = hints.iter().map(|&hint| module.md_as_int(hint?));
    let has = |wanted| hints.clone().any(|hint| hint == Some(wanted));
    let opcode = module.opcode(inst);
    Some(match () {
        () if !opcode.is_terminator() => "only a branch can have a control flow hint",
        () if has(BRANCH) && has(FLATTEN) => "a branch cannot be both [branch] and [flatten]",
        () if has(FORCE_CASE) && opcode != Opcode::Switch => "only a switch can be [forcecase]",
        () if hints.any(|hint| !matches!(hint, Some(BRANCH | FLATTEN | FORCE_CASE))) => {
            "this is no known control flow hint"
        }
        () => return None,
    })
}

fn is_loop_hint(module: &Module, node: Md) -> bool {
    match *module.md_operands(node).unwrap_or_default() {
        [Some(first)] => first == node,
        [Some(first), Some(hint)] if first == node => {
            let name = module.md_operand(hint, 0);
            let count = module.md_operand(hint, 1).and_then(|count| module.md_as_int(count));
            match name.and_then(|name| module.md_as_str(name)) {
                Some("llvm.loop.unroll.full" | "llvm.loop.unroll.disable") => true,
                Some("llvm.loop.unroll.count") => count.is_some(),
                _ => name == Some(hint),
            }
        }
        _ => false,
    }
}
