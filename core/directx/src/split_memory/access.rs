//! Loads and stores whose type is not that of the scalars that they reach.

use ir::{Builder, CastOp, Flags, Inst, Module, Opcode, Type, Value};

use super::place::Piece;
use super::storage_type;
use crate::memory::access_of;

/// Makes an access go to `pointers`, which has one for each piece.
pub fn rewrite(module: &mut Module, inst: Inst, pieces: &[Piece], pointers: &[Value]) {
    let Some((operand, ty)) = access_of(module, inst) else { return };
    let is_plain =
        matches!(pieces, [only] if storage_type(module, only.field.scalar) == ty && only.bytes == module.size_of(ty));
    let opcode = module.opcode(inst);
    let align = module.align_of(ty);
    match opcode {
        Opcode::Load(_) if !is_plain => {
            let value = load(&mut module.build_before(inst), inst, ty, pieces, pointers);
            module.take_name(value, inst);
            return module.replace_and_erase(inst, value);
        }
        Opcode::Store(_) if !is_plain => {
            let b = &mut module.build_before(inst);
            pieces.iter().zip(pointers).for_each(|(piece, &pointer)| store(b, inst, piece, pointer));
            return module.erase(inst);
        }
        Opcode::Load(_) => module.set_opcode(inst, Opcode::Load(align)),
        Opcode::Store(_) => module.set_opcode(inst, Opcode::Store(align)),
        _ => {}
    }
    module.set_operand(inst, operand, pointers[0]);
}

fn load(b: &mut Builder, inst: Inst, ty: Type, pieces: &[Piece], pointers: &[Value]) -> Value {
    let volatile = b.flags(inst) & Flags::VOLATILE;
    let integer = integer_type(b, ty);
    let mut whole = None;
    for (piece, &pointer) in pieces.iter().zip(pointers) {
        let stored = storage_type(b, piece.field.scalar);
        let scalar = b.with_flags(volatile).load(stored, pointer);
        if piece.start_in_scalar == 0 && piece.bytes == b.store_size_of(ty) {
            return reinterpret(b, scalar, ty);
        }
        let bytes = take_bytes(b, scalar, piece.start_in_scalar, piece.bytes);
        let bytes = put_bytes(b, bytes, integer, piece.start_in_access);
        whole = Some(whole.map_or(bytes, |whole| b.or(whole, bytes)));
    }
    let whole = whole.unwrap_or_else(|| b.zero(integer));
    reinterpret(b, whole, ty)
}

fn store(b: &mut Builder, inst: Inst, piece: &Piece, pointer: Value) {
    let volatile = b.flags(inst) & Flags::VOLATILE;
    let stored = storage_type(b, piece.field.scalar);
    let mut value = b.operand(inst, 0);
    if piece.bytes != b.store_size_of(b.type_of(value)) {
        value = take_bytes(b, value, piece.start_in_access, piece.bytes);
    }
    if piece.bytes != b.store_size_of(piece.field.scalar) {
        let integer = integer_type(b, stored);
        let old = b.with_flags(volatile).load(stored, pointer);
        let old = reinterpret(b, old, integer);
        let others = b.const_bits(integer, !(u64::MAX >> (64 - 8 * piece.bytes) << (8 * piece.start_in_scalar)));
        let kept = b.and(old, others);
        let new = put_bytes(b, value, integer, piece.start_in_scalar);
        value = b.or(kept, new);
    }
    let value = reinterpret(b, value, stored);
    b.with_flags(volatile).store(value, pointer);
}

/// Some bytes of a scalar, as an integer of just that size.
fn take_bytes(b: &mut Builder, value: Value, start: u64, count: u64) -> Value {
    let ty = b.type_of(value);
    let integer = integer_type(b, ty);
    let part = b.int_type(8 * count as u32);
    let bits = reinterpret(b, value, integer);
    let shift = b.const_bits(integer, 8 * start);
    let shifted = if start == 0 { bits } else { b.lshr(bits, shift) };
    b.resize_int(shifted, part, false)
}

/// An `integer` that is zero but for `value`, from byte `start`.
fn put_bytes(b: &mut Builder, value: Value, integer: Type, start: u64) -> Value {
    let bits = reinterpret(b, value, integer);
    let shift = b.const_bits(integer, 8 * start);
    if start == 0 { bits } else { b.shl(bits, shift) }
}

/// The same low bits in another scalar type.
fn reinterpret(b: &mut Builder, value: Value, ty: Type) -> Value {
    if b.bit_width(b.type_of(value)) == b.bit_width(ty) {
        return b.cast(CastOp::Bitcast, value, ty);
    }
    let own = b.type_of(value);
    let from = integer_type(b, own);
    let to = integer_type(b, ty);
    let bits = b.cast(CastOp::Bitcast, value, from);
    let resized = b.resize_int(bits, to, false);
    b.cast(CastOp::Bitcast, resized, ty)
}

fn integer_type(b: &mut Builder, scalar: Type) -> Type {
    b.bit_width(scalar).map_or(scalar, |bits| b.int_type(bits))
}
