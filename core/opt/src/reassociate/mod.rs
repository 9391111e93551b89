//! Reorders sums and products where that saves instructions.

mod products;
mod sums;

use diagnostics::Diagnostics;
use ir::BinaryOp::{self, *};
use ir::{Flags, Inst, Module, Opcode, Pass, Type, Value};

pub static PASS: Pass = Pass {
    name: "reassociate",
    summary: "Gathers the constants and the repeated terms of a sum or a product, where that takes fewer instructions. \
              Floats are reordered only under fast math, and halves never, as they overflow so easily.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        // From the end, so that the root of each expression comes before its parts.
        let roots: Vec<Inst> = module.function_insts(func).filter(|&inst| has_own_kind_below(module, inst)).collect();
        let mut covered = vec![false; module.inst_ids()];
        let mut nodes = Vec::new();
        for &root in roots.iter().rev() {
            if module.is_erased(root) || covered[root.index()] {
                continue;
            }
            let simpler = match operator(module, root.into()) {
                Some(Mul | FMul) => products::gather(module, root, &mut nodes),
                _ => sums::gather(module, root, &mut nodes),
            };
            covered.resize(module.inst_ids(), false);
            nodes.drain(..).for_each(|node| covered[node.index()] = true);
            if let Some(value) = simpler {
                module.replace_all_uses(root, value);
                module.erase_if_dead(root);
            }
        }
    }
}

/// The operator of a scalar operation whose operands may be reordered.
fn operator(module: &Module, value: Value) -> Option<BinaryOp> {
    let inst = value.as_inst()?;
    let Opcode::Binary(op) = module.opcode(inst) else { return None };
    let is_free = match (op, module.type_of(inst)) {
        (Add | Sub | Mul | Shl, ty) => matches!(ty, Type::I16 | Type::I32 | Type::I64),
        (FAdd | FSub | FMul, Type::F32 | Type::F64) => module.flags(inst).contains(Flags::FAST),
        _ => false,
    };
    (is_free && !module.operands(inst).iter().any(|&operand| module.is_undefined(operand))).then_some(op)
}

fn has_own_kind_below(module: &Module, inst: Inst) -> bool {
    operator(module, inst.into()).is_some()
        && module.operands(inst).iter().any(|&operand| operator(module, operand).is_some())
}

/// Whether only its parent in the expression uses a value. One from another block stays there, as a loop may lie between.
fn is_private(module: &Module, value: Value, root: Inst) -> bool {
    value.as_inst().is_some_and(|inst| {
        inst == root || module.only_user(inst).is_some() && module.block_of(inst) == module.block_of(root)
    })
}

/// Whether a gathered constant neither overflows nor underflows its type.
fn is_representable(ty: Type, constant: f64) -> bool {
    constant == 0.0 || if ty == Type::F32 { (constant as f32).is_normal() } else { constant.is_normal() }
}
