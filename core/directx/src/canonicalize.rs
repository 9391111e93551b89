//! `dxil-canonicalize`: where the validator takes two forms of an instruction, this picks the one that DXC writes.

use diagnostics::Diagnostics;
use dxil::target::GROUP_SHARED_SPACE;
use ir::{BinaryOp, CastOp, Flags, FloatPredicate, Inst, IntPredicate, Module, Opcode, Pass, Type, Value};
use smallvec::SmallVec;

pub static PASS: Pass = Pass {
    name: "dxil-canonicalize",
    summary: "Drivers were written against DXC's output, and some refuse valid forms that DXC never writes. Booleans \
              are combined by logic operations alone, constant addresses become constant expressions, and local \
              variables move to the entry block.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            canonicalize(module, inst);
        }
    }
}

fn canonicalize(module: &mut Module, inst: Inst) {
    let is_bool = module.type_of(inst) == Type::I1;
    let takes_bool = |module: &Module| module.type_of(module.operand(inst, 0)) == Type::I1;
    match module.opcode(inst) {
        Opcode::ICmp(predicate) if takes_bool(module) => compare_bools(module, inst, predicate),
        Opcode::FCmp(predicate @ (FloatPredicate::False | FloatPredicate::True)) if is_bool => {
            let outcome = module.const_bool(predicate == FloatPredicate::True);
            module.replace_and_erase(inst, outcome);
        }
        Opcode::Binary(op) if is_bool => combine_bools(module, inst, op),
        Opcode::Cast(op @ (CastOp::Trunc | CastOp::FpToUi | CastOp::FpToSi)) if is_bool => {
            test_low_bit(module, inst, op)
        }
        Opcode::Switch if takes_bool(module) => widen_switch(module, inst),
        Opcode::Gep { source } => address(module, inst, source),
        Opcode::Alloca { .. } => hoist_alloca(module, inst),
        Opcode::Store(_) if module.is_undefined(module.operand(inst, 0)) && module.flags(inst).is_empty() => {
            let pointer = module.operand(inst, 1);
            module.erase(inst);
            module.erase_if_dead(pointer);
        }
        _ => {}
    }
}

fn compare_bools(module: &mut Module, inst: Inst, predicate: IntPredicate) {
    use IntPredicate::*;
    let [mut left, mut right] = [0, 1].map(|index| module.operand(inst, index));
    // As a signed number, true is -1 and so the lesser.
    if matches!(predicate, Ult | Ule | Sgt | Sge) {
        std::mem::swap(&mut left, &mut right);
    }
    let b = &mut module.build_before(inst);
    let right = if predicate == Ne { right } else { b.not(right) };
    let result = match predicate {
        Eq | Ne => b.xor(left, right),
        Ugt | Ult | Sgt | Slt => b.and(left, right),
        Uge | Ule | Sge | Sle => b.or(left, right),
    };
    module.take_name(result, inst);
    module.replace_and_erase(inst, result);
}

/// One-bit arithmetic is logic. The only defined divisor is 1, and the only defined shift is by 0.
fn combine_bools(module: &mut Module, inst: Inst, op: BinaryOp) {
    use BinaryOp::*;
    let logic = match op {
        Add | Sub | Xor => Xor,
        Mul | And => And,
        Or => Or,
        URem | SRem => {
            let zero = module.const_bool(false);
            return module.replace_and_erase(inst, zero);
        }
        _ => return module.replace_and_erase(inst, module.operand(inst, 0)),
    };
    module.set_opcode(inst, Opcode::Binary(logic));
    module.set_flags(inst, Flags::empty());
}

fn test_low_bit(module: &mut Module, cast: Inst, op: CastOp) {
    let operand = module.operand(cast, 0);
    let b = &mut module.build_before(cast);
    let integer = if op == CastOp::Trunc { operand } else { b.cast(op, operand, Type::I32) };
    let ty = b.type_of(integer);
    let [zero, one] = [0, 1].map(|value| b.const_int(ty, value));
    let bit = b.and(integer, one);
    module.set_opcode(cast, Opcode::ICmp(IntPredicate::Ne));
    module.set_flags(cast, Flags::empty());
    module.set_operands(cast, &[bit, zero]);
}

fn widen_switch(module: &mut Module, switch: Inst) {
    for index in (0..module.operands(switch).len()).step_by(2) {
        let narrow = module.operand(switch, index);
        let wide = match module.int_value(narrow) {
            Some(bit) => module.const_i32(bit as u32),
            None => module.build_before(switch).cast(CastOp::ZExt, narrow, Type::I32),
        };
        module.set_operand(switch, index, wide);
    }
}

fn address(module: &mut Module, gep: Inst, source: Type) {
    let operands = SmallVec::<[Value; 6]>::from_slice(module.operands(gep));
    let is_index = |&index: &Value| module.int_value(index).is_some();
    if operands[0].as_global().is_some() && operands[1..].iter().all(is_index) {
        let constant = module.const_gep(source, operands[0], &operands[1..], Flags::INBOUNDS);
        module.replace_and_erase(gep, constant);
    } else if module.address_space_of(gep) == GROUP_SHARED_SPACE {
        // An index past the end of groupshared memory spoils that access alone, and `inbounds` would promise more.
        module.set_flags(gep, Flags::empty());
    }
}

/// Outside the entry block, an `alloca` takes more memory each time that it runs.
pub(crate) fn hoist_alloca(module: &mut Module, alloca: Inst) {
    let entry = module.entry_block(module.function_of(alloca)).filter(|&entry| entry != module.block_of(alloca));
    if let Some(entry) = entry.filter(|_| module.operands(alloca).is_empty()) {
        module.move_inst(alloca, module.start_of(entry));
    }
}
