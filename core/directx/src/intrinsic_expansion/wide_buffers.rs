//! Typed buffers never hold 64-bit values, and raw ones only from DXIL 1.3: each is moved as two `i32`, low first.

use dxil::intrinsics::Intrinsic;
use dxil::resource::{HandleType, ResourceKind};
use ir::{CastOp, Type, Value, View};
use smallvec::SmallVec;

use super::Expansion;
use crate::memory::Offset;

/// The halves that one call moves.
const WORDS: u32 = 4;

impl Expansion<'_, '_> {
    /// How many halves a value has, if it must be split.
    fn word_count(&self, intrinsic: Intrinsic, ty: Type) -> Option<u32> {
        let words = 2 * self.b.vector_len(ty).unwrap_or(1);
        let is_raw = matches!(intrinsic, Intrinsic::LoadRawBuffer | Intrinsic::StoreRawBuffer);
        let is_split = if is_raw { !self.target.dxil.at_least(1, 3) } else { words <= WORDS };
        (is_split && self.b.bit_width(self.b.scalar_type(ty)) == Some(64)).then_some(words)
    }

    /// The call's arguments, moved on to the half with this number.
    fn arguments_at(&mut self, word: u32) -> SmallVec<[Value; 4]> {
        let mut args = self.args.clone();
        if word != 0 {
            let kind = HandleType::of(self.b, self.b.type_of(args[0])).map(|handle| handle.properties.kind);
            let bytes = &mut args[if kind == Some(ResourceKind::RawBuffer) { 1 } else { 2 }];
            let mut offset = Offset::default().plus(4 * u64::from(word));
            offset.add_term(self.b, *bytes, 1);
            *bytes = offset.build(self.b);
        }
        args
    }

    pub(super) fn wide_load(&mut self, intrinsic: Intrinsic) -> Option<Value> {
        let ty = self.b.member_type(self.ty, 0)?;
        let count = self.word_count(intrinsic, ty)?;
        let scalar = self.b.scalar_type(ty);
        let mut value = self.b.poison(ty);
        let mut loads = SmallVec::<[Value; 2]>::new();
        for first in (0..count).step_by(WORDS as usize) {
            let args = self.arguments_at(first);
            let len = WORDS.min(count - first);
            let words_type = self.b.vector_type(Type::I32, len);
            let result = self.b.struct_type(&[words_type, Type::I1], false);
            loads.push(self.declarations.call(self.b, intrinsic, result, &args));
            let words = self.b.extract_value(loads[loads.len() - 1], &[0]);
            let words: SmallVec<[Value; 4]> = (0..len).map(|lane| self.b.extract_lane(words, lane)).collect();
            for (&[low, high], lane) in words.as_chunks().0.iter().zip(first / 2..) {
                let element = self.join(low, high, scalar);
                value = if ty == scalar { element } else { self.b.insert_lane(value, element, lane) };
            }
        }
        let mut status = None;
        for user in self.b.users(self.call).collect::<SmallVec<[_; 2]>>() {
            if let View::ExtractValue { indices: &[field], .. } = self.b.view(user) {
                let field = if field == 0 { value } else { *status.get_or_insert_with(|| self.all_mapped(&loads)) };
                self.b.replace_and_erase(user, field);
            }
        }
        let empty = self.b.poison(self.ty);
        if !self.b.has_uses(self.call) {
            return Some(empty);
        }
        let with_value = self.b.insert_value(empty, value, &[0]);
        let status = self.all_mapped(&loads);
        Some(self.b.insert_value(with_value, status, &[1]))
    }

    fn all_mapped(&mut self, loads: &[Value]) -> Value {
        let flags: SmallVec<[Value; 2]> = loads.iter().map(|&load| self.b.extract_value(load, &[1])).collect();
        flags[1..].iter().fold(flags[0], |all, &flag| self.b.and(all, flag))
    }

    fn join(&mut self, low: Value, high: Value, scalar: Type) -> Value {
        if scalar == Type::F64 {
            return self.declarations.call(self.b, Intrinsic::AsDouble, scalar, &[low, high]);
        }
        let [low, high] = [low, high].map(|half| self.b.cast(CastOp::ZExt, half, scalar));
        let shift = self.b.const_int(scalar, 32);
        let high = self.b.shl(high, shift);
        self.b.or(low, high)
    }

    pub(super) fn wide_store(&mut self, intrinsic: Intrinsic) -> Option<Value> {
        let last = self.args.len() - 1;
        let value = *self.args.last()?;
        let ty = self.b.type_of(value);
        let count = self.word_count(intrinsic, ty)?;
        let [low, high] = self.halves(value, ty);
        let words = match self.b.vector_len(ty) {
            Some(len) => {
                self.b.shuffle(low, high, &Vec::from_iter((0..count).map(|word| Some(word / 2 + word % 2 * len))))
            }
            None => self.b.vector(&[low, high]),
        };
        let words_type = self.b.type_of(words);
        let mut store = None;
        for first in (0..count).step_by(WORDS as usize) {
            let mut args = self.arguments_at(first);
            let unused = self.b.poison(words_type);
            let lanes: SmallVec<[_; 4]> = (first..count.min(first + WORDS)).map(Some).collect();
            args[last] = if count > WORDS { self.b.shuffle(words, unused, &lanes) } else { words };
            store = Some(self.declarations.call(self.b, intrinsic, Type::VOID, &args));
        }
        store
    }

    fn halves(&mut self, value: Value, ty: Type) -> [Value; 2] {
        let half = self.b.with_scalar_type(ty, Type::I32);
        if self.b.scalar_type(ty) == Type::F64 {
            let pair = self.b.struct_type(&[half, half], false);
            let split = self.declarations.call(self.b, Intrinsic::SplitDouble, pair, &[value]);
            return [0, 1].map(|field| self.b.extract_value(split, &[field]));
        }
        let low = self.b.cast(CastOp::Trunc, value, half);
        let shift = self.b.const_int(ty, 32);
        let high = self.b.lshr(value, shift);
        [low, self.b.cast(CastOp::Trunc, high, half)]
    }
}
