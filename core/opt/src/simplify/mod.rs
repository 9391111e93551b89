//! Finds a constant or an existing value that an instruction is equal to. It leaves no new instruction.
//!
//! Arithmetic on an undefined value takes it for zero. That is one of the values it may have, and DXIL's validator
//! refuses undefined operands. The exception is [`reads_uninitialized`].

mod arithmetic;
mod constants;
mod members;

use ir::{BinaryOp, Builder, Constant, Flags, Inst, Module, Opcode, Value};
use smallvec::SmallVec;

pub use self::arithmetic::{has_few_values, inverted, negated};
pub use self::constants::{float_splat, rounds_sum, splat};
pub use self::members::trace_lane;

pub type Operands = SmallVec<[Value; 12]>;

/// An instruction's operands, free of the module. A loop copies so few faster than `memcpy` does.
#[inline]
pub fn copy_operands(module: &Module, inst: Inst) -> Operands {
    let mut operands = Operands::new();
    module.operands(inst).iter().for_each(|&operand| operands.push(operand));
    operands
}

/// The value that `inst` would have with these operands and flags.
pub fn simplify_with(module: &mut Module, inst: Inst, operands: &[Value], flags: Flags) -> Option<Value> {
    let opcode = module.opcode(inst);
    let ty = module.type_of(inst);
    if operands.iter().all(|operand| operand.is_constant())
        && let Some(folded) = constants::fold(module, inst, operands)
    {
        return Some(folded);
    }
    match (opcode, operands) {
        (Opcode::Binary(op), &[left, right]) if reads_uninitialized(module, op, left, right) => None,
        (Opcode::Binary(op), &[left, right]) if op.is_float() => arithmetic::float(module, op, left, right, flags),
        (Opcode::Binary(op), &[left, right]) => arithmetic::integer(module, op, left, right),
        (Opcode::FNeg, &[operand]) => negated(module, operand),
        (Opcode::ICmp(predicate), &[left, right]) => arithmetic::comparison(module, predicate, left, right, ty),
        (Opcode::Cast(op), &[operand]) => arithmetic::cast(module, op, operand, ty),
        (Opcode::Select, &[condition, if_true, if_false]) => arithmetic::select(module, condition, if_true, if_false),
        (Opcode::Call(_), _) => arithmetic::call(module, inst, operands),
        (Opcode::Freeze, &[operand]) => Some(if module.is_undefined(operand) { module.zero(ty) } else { operand }),
        (Opcode::Load(_), &[pointer]) if !flags.contains(Flags::VOLATILE) => members::load(module, pointer, ty),
        (Opcode::ExtractElement, &[vector, index]) => members::extract_element(module, vector, index),
        (Opcode::InsertElement, &[vector, element, index]) => members::insert_element(module, vector, element, index),
        (Opcode::ShuffleVector, &[left, right, mask]) => members::shuffle(module, left, right, mask, ty),
        (Opcode::ExtractValue(path), &[aggregate]) => members::extract_value(module, aggregate, path),
        (Opcode::Phi, _) => phi(module, inst, operands),
        _ => None,
    }
}

/// The value that `inst` has as it stands.
pub fn simplify(module: &mut Module, inst: Inst) -> Option<Value> {
    let operands = copy_operands(module, inst);
    // Unreachable code may define a value from itself.
    simplify_with(module, inst, &operands, module.flags(inst)).filter(|&value| value != inst.into())
}

/// Builds an operation, unless a constant or an existing value is equal to it.
pub fn build_binary(b: &mut Builder<'_>, op: BinaryOp, left: Value, right: Value) -> Value {
    let built = b.binary(op, left, right);
    let simpler = built.as_inst().and_then(|inst| simplify(b, inst).inspect(|_| b.erase(inst)));
    simpler.unwrap_or(built)
}

/// Replaces an instruction, and then each of its users that this makes simple, and theirs.
pub fn replace_and_simplify(module: &mut Module, inst: Inst, value: Value) {
    let mut pending: SmallVec<[Inst; 16]> = module.users(inst).collect();
    module.replace_and_erase(inst, value);
    while let Some(user) = pending.pop() {
        if !module.is_erased(user)
            && let Some(value) = simplify(module, user)
        {
            pending.extend(module.users(user));
            module.replace_and_erase(user, value);
        }
    }
}

/// Whether any value may stand in for this one. An unset handle is kept, so that its use can be reported.
pub fn is_replaceable_undef(module: &Module, value: Value) -> bool {
    module.is_undefined(value) && !dxil::resource::is_handle_type(module, module.type_of(value))
}

/// Whether a float that varies is combined with one that was never set. That is kept, as in DXC, to be reported.
pub fn reads_uninitialized(module: &Module, op: BinaryOp, left: Value, right: Value) -> bool {
    matches!(op, BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul)
        && left.is_constant() != right.is_constant()
        && [left, right].iter().any(|&operand| module.constant(operand) == Some(Constant::Undef))
}

fn phi(module: &mut Module, phi: Inst, incoming: &[Value]) -> Option<Value> {
    let mut defined = incoming.iter().filter(|&&value| value != phi.into() && !is_replaceable_undef(module, value));
    let Some(&only) = defined.next() else { return Some(module.poison(module.type_of(phi))) };
    if defined.any(|&other| other != only) {
        return None;
    }
    // The value may stand in for an undefined one only if it is available on that edge too.
    let in_entry = |inst| module.prev_block(module.block_of(inst)).is_none();
    (only.as_inst().is_none_or(in_entry) || !incoming.iter().any(|&value| module.is_undefined(value))).then_some(only)
}
