//! `dxil-word-access`: accesses that DXIL can only make in 32-bit words.

use diagnostics::Diagnostics;
use dxil::intrinsics::{Intrinsic, call_op};
use dxil::ops::{Op, OpCall};
use dxil::resource::{HandleType, ResourceKind};
use ir::{Builder, CastOp, Inst, Module, Type, Value, View};
use shader::{Pass, Shader};
use smallvec::{SmallVec, smallvec};

pub static PASS: Pass = Pass {
    name: "dxil-word-access",
    summary: "Rewrites what DXIL can only reach in 32-bit words: the rows of a tbuffer, and 64-bit values in textures, \
              in typed buffers, and in raw buffers before shader model 6.3.",
    run,
};

type Values = SmallVec<[Value; 10]>;

/// The bytes of the four words that one operation moves.
const ACCESS_BYTES: u32 = 16;

fn run(shader: &mut Shader, _: &mut Diagnostics) {
    let module = &mut shader.module;
    let has_wide_raw = shader.settings.target.dxil.at_least(1, 3);
    let is_access = |intrinsic: Intrinsic| {
        use Op::*;
        let ops =
            [CBufferLoadLegacy, BufferLoad, TextureLoad, RawBufferLoad, BufferStore, TextureStore, RawBufferStore];
        !intrinsic.spreads_vectors() && intrinsic.op().is_some_and(|op| ops.contains(&op) || op == TextureStoreSample)
    };
    for inst in Intrinsic::calls(module, is_access) {
        let Some(call) = OpCall::of(module, inst) else { continue };
        let stored = call.op.info().class.overloaded_param();
        let scalar = stored
            .map_or_else(|| module.fields(module.type_of(inst))[0], |at| module.type_of(module.operand(inst, at)));
        match (call.op, stored) {
            (Op::CBufferLoadLegacy, _) => {
                let handle = HandleType::of(module, module.type_of(module.operand(inst, 0)));
                let is_texture_buffer = handle.is_some_and(|handle| handle.properties.kind == ResourceKind::TBuffer);
                if is_texture_buffer && is_row(module, module.fields(module.type_of(inst))) {
                    load_texture_buffer_row(module, inst, scalar);
                }
            }
            _ if module.bit_width(scalar) != Some(64) => {}
            (Op::RawBufferLoad | Op::RawBufferStore, _) if has_wide_raw => {}
            (_, None) => split_load(module, call, scalar),
            (_, Some(first_value)) => split_store(module, call, first_value),
        }
    }
}

/// Whether these fields fill 16 bytes. Operation lowering reports any that do not.
fn is_row(module: &Module, fields: &[Type]) -> bool {
    let fills =
        matches!((module.bit_width(fields[0]), fields.len()), (Some(64), 2) | (Some(32 | 16), 4) | (Some(16), 8));
    fills && fields.iter().all(|&field| field == fields[0])
}

fn load_texture_buffer_row(module: &mut Module, inst: Inst, scalar: Type) {
    let count = module.member_count(module.type_of(inst));
    let args = [module.operand(inst, 0), module.operand(inst, 1), module.undef(Type::I32)];
    let row = load_words(&mut module.build_before(inst), Op::BufferLoad, &args);
    replace_fields(module, inst, &mut |b, field| match count {
        2 => join(b, row, field, scalar),
        8 => {
            let word = b.extract_value(row, &[field / 2]);
            let shift = b.const_i32(16);
            let half = if field % 2 == 0 { word } else { b.lshr(word, shift) };
            let bits = b.cast(CastOp::Trunc, half, Type::I16);
            b.cast(CastOp::Bitcast, bits, scalar)
        }
        _ => {
            let word = b.extract_value(row, &[field]);
            let full = b.cast(CastOp::Bitcast, word, if scalar.is_float() { Type::F32 } else { Type::I32 });
            b.cast(if scalar.is_float() { CastOp::FpTrunc } else { CastOp::Trunc }, full, scalar)
        }
    });
}

fn split_load(module: &mut Module, call: OpCall, scalar: Type) {
    let mut b = module.build_before(call.inst);
    let halves: SmallVec<[Value; 2]> =
        halves(&mut b, call).iter().map(|args| load_words(&mut b, call.op, args)).collect();
    replace_fields(module, call.inst, &mut |b, field| match halves.get(field as usize / 2) {
        _ if field == 4 => b.extract_value(halves[0], &[field]),
        Some(&words) => join(b, words, field % 2, scalar),
        None => b.undef(scalar),
    });
}

fn split_store(module: &mut Module, call: OpCall, first_value: usize) {
    let mut b = module.build_before(call.inst);
    let handle = HandleType::of(&b, b.type_of(b.operand(call.inst, 0)));
    let has_one_component = handle.is_some_and(|handle| handle.properties.components == 1);
    for (half, mut args) in halves(&mut b, call).into_iter().enumerate() {
        let pair = [0, 1].map(|at| args[first_value + 2 * half + at]);
        let first = split(&mut b, pair[0]);
        let second = if has_one_component || pair[0] == pair[1] { first } else { split(&mut b, pair[1]) };
        args[first_value..first_value + 4].copy_from_slice([first, second].as_flattened());
        call_op(&mut b, call.op, Type::VOID, &args);
    }
    module.erase(call.inst);
}

/// The operands for each access of up to two 64-bit values. Only a raw buffer has more than two.
fn halves(b: &mut Builder, call: OpCall) -> SmallVec<[Values; 2]> {
    let args = Values::from_slice(b.call_args(call.inst));
    if !matches!(call.op, Op::RawBufferLoad | Op::RawBufferStore) {
        return smallvec![args];
    }
    let mask_at = args.len() - 2;
    let mask = b.int_value(args[mask_at]).unwrap_or(0b1111);
    let half = |half: u64| {
        let mut args = args.clone();
        let pair = mask >> (2 * half);
        args[mask_at] = b.const_bits(Type::I8, (pair & 1) * 0b0011 + (pair >> 1 & 1) * 0b1100);
        if half == 1 {
            let offset_at = if b.is_undefined(args[2]) { 1 } else { 2 };
            let step = b.const_i32(ACCESS_BYTES);
            args[offset_at] = b.add(args[offset_at], step);
        }
        args
    };
    (0..if mask > 0b11 { 2 } else { 1 }).map(half).collect()
}

fn load_words(b: &mut Builder, op: Op, args: &[Value]) -> Value {
    let ty = op.intrinsic_result(b, Type::I32);
    call_op(b, op, ty, args)
}

/// The 64-bit value in one of the two pairs of loaded words.
fn join(b: &mut Builder, words: Value, pair: u32, scalar: Type) -> Value {
    let words = [2 * pair, 2 * pair + 1].map(|field| b.extract_value(words, &[field]));
    if scalar == Type::F64 {
        return call_op(b, Op::MakeDouble, scalar, &words);
    }
    let [low, high] = words.map(|word| b.cast(CastOp::ZExt, word, scalar));
    let shift = b.const_int(scalar, 32);
    let high = b.shl(high, shift);
    b.or(low, high)
}

fn split(b: &mut Builder, value: Value) -> [Value; 2] {
    if b.is_undefined(value) {
        return [b.undef(Type::I32); 2];
    }
    if b.type_of(value) == Type::F64 {
        let ty = Op::SplitDouble.intrinsic_result(b, Type::F64);
        let words = call_op(b, Op::SplitDouble, ty, &[value]);
        return [0, 1].map(|field| b.extract_value(words, &[field]));
    }
    let shift = b.const_int(Type::I64, 32);
    [value, b.lshr(value, shift)].map(|wide| b.cast(CastOp::Trunc, wide, Type::I32))
}

/// Erases a call that gives a struct, with `field` building each field where it is used.
fn replace_fields(module: &mut Module, call: Inst, field: &mut dyn FnMut(&mut Builder, u32) -> Value) {
    for user in module.users(call).collect::<SmallVec<[Inst; 8]>>() {
        if let View::ExtractValue { indices: &[index], .. } = module.view(user) {
            let value = field(&mut module.build_before(user), index);
            module.replace_and_erase(user, value);
        }
    }
    let ty = module.type_of(call);
    let mut b = module.build_before(call);
    let mut whole = b.poison(ty);
    for index in 0..if b.has_uses(call) { b.member_count(ty) } else { 0 } {
        let value = field(&mut b, index);
        whole = b.insert_value(whole, value, &[index]);
    }
    module.replace_and_erase(call, whole);
}
