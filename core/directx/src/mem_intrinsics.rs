//! `memcpy`, `memmove` and `memset` become loads and stores of the fields that they cover.

use std::ops::Range;

use diagnostics::{Diagnostic, Diagnostics};
use dxil::intrinsics::Intrinsic;
use dxil::resource::{HandleType, ResourceKind};
use ir::{Builder, CastOp, Flags, Inst, Module, Pass, Type, Value};

use crate::calls::erase_unused_declarations;
use crate::memory::{Address, Object, byte_pointer, fields_between, folded_gep, scalar_count};

pub static PASS: Pass = Pass {
    name: "dxil-mem-intrinsics",
    summary: "DXIL has no memcpy or memset. Each becomes one load or store for every scalar or vector that it covers, \
              found from the type of the variable or buffer behind its pointers.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let is_expanded = |intrinsic| matches!(intrinsic, Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet);
    let calls = Intrinsic::calls(module, is_expanded);
    diagnostics.extend(expand(module, &calls, false).err());
    erase_unused_declarations(module, is_expanded);
}

/// The offset and type of each scalar or vector that a call covers.
type Fields = Vec<(u64, Type)>;

/// Expands calls, unless they come to too much in all. LLVM's pass puts a `memset` byte that is not a constant only in
/// the lowest byte of each field, so `dxil-split-aggregates` takes those calls first, with `repeats_byte` set.
pub(crate) fn expand(module: &mut Module, calls: &[Inst], repeats_byte: bool) -> Result<(), Diagnostic> {
    let mut plans = Vec::with_capacity(calls.len());
    let mut added = 0;
    for &call in calls {
        let pointers = if Intrinsic::of(module, call) == Some(Intrinsic::MemSet) { 1 } else { 2 };
        let fields = covered_fields(module, call, pointers)?;
        // Each scalar ends as an address and an access, for each pointer.
        added += 2 * pointers * fields.iter().map(|field| scalar_count(module, field.1)).sum::<usize>();
        module.growth_error(call, added).map_or(Ok(()), Err)?;
        plans.push((call, pointers == 2, fields));
    }
    for (call, is_copy, fields) in plans {
        if is_copy { copy(module, call, fields) } else { fill(module, call, fields, repeats_byte) }
    }
    Ok(())
}

pub(crate) fn copy(module: &mut Module, call: Inst, fields: Fields) {
    let target = module.operand(call, 0);
    let source = module.operand(call, 1);
    let b = &mut module.build_before(call);
    // The two sides of a `memmove` may overlap, so it loads everything before it stores anything.
    let batch = if Intrinsic::of(b, call) == Some(Intrinsic::MemMove) { fields.len().max(1) } else { 1 };
    let mut values = Vec::new();
    for fields in fields.chunks(batch) {
        for &(offset, ty) in fields {
            let from = byte_pointer(b, source, offset);
            values.push(b.load(ty, from));
        }
        for (&(offset, _), value) in fields.iter().zip(values.drain(..)) {
            let to = byte_pointer(b, target, offset);
            b.store(value, to);
        }
    }
    module.erase(call);
}

fn fill(module: &mut Module, call: Inst, fields: Fields, repeats_byte: bool) {
    let target = module.operand(call, 0);
    let byte = module.operand(call, 1);
    let array = Object::at(module, target).map(|object| object.ty).filter(|&ty| module.is_array(ty));
    let b = &mut module.build_before(call);
    let mut pattern: Option<Value> = None;
    for (offset, ty) in fields {
        let value =
            pattern.filter(|&value| b.type_of(value) == ty).unwrap_or_else(|| spread(b, byte, ty, repeats_byte));
        pattern = Some(value);
        let pointer = match array.filter(|&array| b.member_type(array, 0) == Some(ty)) {
            Some(array) => {
                let index = offset / b.size_of(ty);
                let indices = [b.const_i32(0), b.const_i32(index as u32)];
                folded_gep(b, array, target, &indices, Flags::empty())
            }
            None => byte_pointer(b, target, offset),
        };
        b.store(value, pointer);
    }
    module.erase(call);
}

/// A scalar or vector that is made of one byte.
fn spread(b: &mut Builder, byte: Value, ty: Type, repeats_byte: bool) -> Value {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let scalar = b.scalar_type(ty);
    let Some(bits) = b.bit_width(scalar) else { return b.zero(ty) };
    if byte.is_constant() {
        let byte = b.int_value(byte).unwrap_or(0);
        return b.const_bits(ty, byte * EACH_BYTE);
    }
    let integer = b.int_type(bits);
    let mut value = b.resize_int(byte, integer, false);
    if repeats_byte {
        let factor = b.const_bits(integer, EACH_BYTE);
        value = b.mul(value, factor);
    }
    let value = b.cast(CastOp::Bitcast, value, scalar);
    b.vector_len(ty).map_or(value, |len| b.vector(&vec![value; len as usize]))
}

/// Goes by the first of the call's `pointers` whose memory has a known type. Failing that, it covers integers.
fn covered_fields(module: &mut Module, call: Inst, pointers: usize) -> Result<Fields, Diagnostic> {
    let Some(length) = module.int_value(module.operand(call, 2)) else {
        return Err(module.unsupported_at(call, "memcpy and memset are supported only with a constant length"));
    };
    let typed = module.operands(call)[..pointers].iter().find_map(|&pointer| typed_bytes(module, pointer, length));
    let (ty, bytes) = typed.unwrap_or_else(|| {
        let word = [Type::I32, Type::I16].into_iter().find(|&word| length.is_multiple_of(module.size_of(word)));
        (module.array_type(word.unwrap_or(Type::I8), u32::MAX), 0..length)
    });
    let start = bytes.start;
    let fields =
        fields_between(module, ty, bytes).ok_or_else(|| module.blame(call, Object::too_large(module.span(call))))?;
    Ok(fields.into_iter().map(|(offset, ty)| (offset - start, ty)).collect())
}

/// The type of the memory that `pointer` is in, and which of its bytes are meant, with run-time indices taken as 0.
fn typed_bytes(module: &Module, pointer: Value, length: u64) -> Option<(Type, Range<u64>)> {
    let Address { base, mut offset, .. } = Address::of(module, pointer);
    let ty = match base.as_inst().filter(|&call| Intrinsic::of(module, call) == Some(Intrinsic::GetPointer)) {
        Some(call) => {
            let handle = HandleType::of(module, module.type_of(module.operand(call, 0)))?;
            match handle.properties.kind {
                ResourceKind::RawBuffer => return None,
                ResourceKind::CBuffer | ResourceKind::TBuffer => offset.add_term(module, module.operand(call, 1), 1),
                _ => {}
            }
            handle.element
        }
        None => Object::at(module, base)?.ty,
    };
    let start = u64::try_from(offset.constant).ok()?;
    let end = start.checked_add(length).filter(|&end| end <= module.size_of(ty))?;
    // A field that is cut by either end could not be copied whole.
    let is_boundary = |at: u64| {
        let around = fields_between(module, ty, at.saturating_sub(7)..at.saturating_add(7)).unwrap_or_default();
        let cuts = |&(offset, ty): &(u64, Type)| {
            (offset..offset + module.store_size_of(ty)).contains(&at)
                && !(at - offset).is_multiple_of(module.size_of(module.scalar_type(ty)))
        };
        !around.iter().any(cuts)
    };
    (is_boundary(start) && is_boundary(end)).then_some((ty, start..end))
}
