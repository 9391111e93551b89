//! Replaces the instructions that LLVM 3.7 or the DXIL validator does not know.

use diagnostics::Diagnostics;
use ir::{BinaryOp, Builder, CastOp, Func, Inst, Module, Opcode, Pass, Type, Value, View};

use crate::memory::{Object, PointerUses, access_of, folded_gep, gep_flags};
use crate::widen_integers::{is_illegal_int, widen};

pub static PASS: Pass = Pass {
    name: "dxil-legalize",
    summary: "Removes what DXIL lacks: freeze, fneg, unreachable, i8 arithmetic and byte offsets, 64-bit element \
              indices, and bitcasts from a scalar to a vector.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        let mut has_illegal_integers = false;
        let mut drops_bits = false;
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            if is_illegal_int(module, module.type_of(inst)) {
                has_illegal_integers = true;
                drops_bits |= module.opcode(inst) == Opcode::Cast(CastOp::Trunc) && module.flags(inst).is_empty();
            }
            legalize(module, func, inst);
        }
        if has_illegal_integers {
            widen(module, func, !drops_bits);
        }
    }
}

fn legalize(module: &mut Module, func: Func, inst: Inst) {
    match module.opcode(inst) {
        Opcode::Freeze => {
            let value = module.operand(inst, 0);
            let value = if module.is_undefined(value) { module.zero(module.type_of(inst)) } else { value };
            module.replace_and_erase(inst, value);
        }
        Opcode::FNeg => {
            let operands = [module.const_float(module.type_of(inst), -0.0), module.operand(inst, 0)];
            module.set_opcode(inst, Opcode::Binary(BinaryOp::FSub));
            module.set_operands(inst, &operands);
        }
        Opcode::Unreachable => {
            let result = module.result_type(func);
            let value = (result != Type::VOID).then(|| module.undef(result));
            module.build_before(inst).ret(value);
            module.erase(inst);
        }
        Opcode::ExtractElement | Opcode::InsertElement => {
            let last = module.operands(inst).len() - 1;
            if let Some(lane) = module.int_value(module.operand(inst, last)) {
                let index = module.const_i32(lane.try_into().unwrap_or(u32::MAX));
                module.set_operand(inst, last, index);
            }
        }
        Opcode::Cast(CastOp::Bitcast) => split_integer(module, inst),
        Opcode::Alloca { allocated: Type::I8, .. } => widen_variable(module, inst),
        Opcode::Gep { source: Type::I8 } => {
            if let Some(pointer) = element_pointer(&mut module.build_before(inst), inst.into()) {
                module.replace_and_erase(inst, pointer);
            }
        }
        _ => {
            if let Some((operand, _)) = access_of(module, inst)
                && let bytes @ Value::Const(_) = module.operand(inst, operand)
                && let Some(pointer) = element_pointer(&mut module.build_before(inst), bytes)
            {
                module.set_operand(inst, operand, pointer);
            }
        }
    }
}

/// Replaces the elements of an integer that is cast to a vector of integers by shifts.
fn split_integer(module: &mut Module, cast: Inst) {
    let whole = module.operand(cast, 0);
    let element = module.scalar_type(module.type_of(cast));
    let ty = module.type_of(whole);
    let Some(bits) = module.bit_width(element).filter(|_| module.is_int(ty) && module.is_int(element)) else { return };
    for user in module.users(cast).collect::<Vec<_>>() {
        if let View::ExtractElement { index, .. } = module.view(user)
            && let Some(lane) = module.int_value(index)
        {
            let shift = module.const_bits(ty, lane.wrapping_mul(bits.into()));
            let b = &mut module.build_before(user);
            let shifted = if lane == 0 { whole } else { b.lshr(whole, shift) };
            let part = b.cast(CastOp::Trunc, shifted, element);
            module.replace_and_erase(user, part);
        }
    }
    if !module.has_uses(cast) {
        module.erase(cast);
    }
}

/// Gives an `i8` variable the narrowest type that its value is extended to.
fn widen_variable(module: &mut Module, alloca: Inst) {
    let mut uses = PointerUses::default();
    uses.find(module, alloca.into());
    let users = uses.accesses.iter().flat_map(|&access| module.users(access));
    let extensions = users.filter(|&user| matches!(module.opcode(user), Opcode::Cast(CastOp::ZExt | CastOp::SExt)));
    if let Some(allocated) = extensions.map(|cast| module.type_of(cast)).min_by_key(|&ty| module.bit_width(ty))
        && uses.escape.is_none()
        && module.operands(alloca).is_empty()
    {
        module.set_opcode(alloca, Opcode::Alloca { allocated, align: module.align_of(allocated) });
    }
}

/// For a constant byte offset from a variable to one of its elements, the same pointer by index.
fn element_pointer(b: &mut Builder, pointer: Value) -> Option<Value> {
    let View::Gep { source: Type::I8, pointer: base, indices: &[bytes] } = b.definition(pointer)? else { return None };
    let (element, count) = Object::at(b, base)?.array_shape(b);
    let bytes = b.int_value(bytes)?;
    let size = b.size_of(element);
    b.bit_width(element).filter(|_| bytes.is_multiple_of(size))?;
    let flags = gep_flags(b, pointer);
    let array = b.array_type(element, count.try_into().ok()?);
    let indices = [b.const_i32(0), b.const_i32((bytes / size) as u32)];
    Some(folded_gep(b, array, base, &indices, flags))
}
