//! Contracts a product and the sum that uses it into one operation.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use ir::BinaryOp::*;
use ir::{Flags, Inst, Module, Opcode, Pass, Type, Value};

use crate::simplify::float_splat;

pub static PASS: Pass = Pass {
    name: "fp-contract",
    summary: "Turns `a * b + c` into one multiply-add, where nothing else uses the product. A driver may fuse the two \
              under fast math anyway, so this makes the shader smaller and not faster. `precise` code stays as it is.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            if let Some((product, args)) = multiply_add(module, inst) {
                let ty = module.type_of(inst);
                let value = Intrinsic::FMulAdd.call(module.build_before(inst).set_fast_math(Flags::FAST), ty, &args);
                module.take_name(value, inst);
                module.replace_and_erase(inst, value);
                module.erase(product);
            }
        }
    }
}

fn multiply_add(module: &mut Module, sum: Inst) -> Option<(Inst, [Value; 3])> {
    let (Opcode::Binary(op @ (FAdd | FSub)), &[left, right]) = (module.opcode(sum), module.operands(sum)) else {
        return None;
    };
    let ty = module.type_of(sum);
    // An undefined operand is left for the validator to report.
    let is_free = |inst| {
        module.flags(inst).contains(Flags::FAST) && !module.operands(inst).iter().any(|&it| module.is_undefined(it))
    };
    (matches!(ty, Type::F16 | Type::F32) && is_free(sum)).then_some(())?;
    let is_own_product = |&inst: &Inst| {
        module.opcode(inst) == Opcode::Binary(FMul)
            && is_free(inst)
            && module.only_user(inst).is_some()
            && module.block_of(inst) == module.block_of(sum)
    };
    let (product, addend) = match right.as_inst().filter(is_own_product) {
        Some(product) => (product, left),
        None => (left.as_inst().filter(is_own_product).filter(|_| op == FAdd)?, right),
    };
    let mut factor = module.operand(product, 1);
    if op == FSub {
        factor = module.const_float(ty, -float_splat(module, factor)?);
    }
    Some((product, [module.operand(product, 0), factor, addend]))
}
