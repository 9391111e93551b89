//! Byte-address and structured buffers, which move up to four values at a time.

use dxil::intrinsics::Intrinsic;
use dxil::resource::ResourceKind;
use ir::{Type, Value};
use smallvec::SmallVec;

use super::Access;

const MAX_LANES: u32 = 4;

impl Access<'_, '_> {
    /// The index and offset operands for the place `bytes` further on. A byte-address buffer has only the index.
    pub(super) fn raw_coordinates(&mut self, bytes: u64) -> [Value; 2] {
        let mut offset = self.offset.plus(bytes);
        if self.properties.kind == ResourceKind::StructuredBuffer {
            return [self.index, offset.build(self.b)];
        }
        offset.add_term(self.b, self.index, 1);
        [offset.build(self.b), self.b.const_i32(0)]
    }

    pub(super) fn load_raw(&mut self, ty: Type) -> Value {
        let Some(pieces) = self.pieces(ty) else { return self.load_piece(ty, 0) };
        let scalar = self.b.scalar_type(ty);
        let mut lanes = SmallVec::<[Value; 16]>::new();
        for (piece, bytes) in pieces {
            let piece_type = self.b.vector_type(scalar, piece.len() as u32);
            let values = self.load_piece(piece_type, bytes);
            lanes.extend((0..piece.len() as u32).map(|lane| self.b.extract_lane(values, lane)));
        }
        self.b.vector(&lanes)
    }

    pub(super) fn store_raw(&mut self, value: Value) {
        let ty = self.b.type_of(value);
        let Some(pieces) = self.pieces(ty) else { return self.store_piece(value, 0) };
        for (piece, bytes) in pieces {
            let unused = self.b.poison(ty);
            let lanes = piece.map(Some).collect::<SmallVec<[_; 4]>>();
            let values = self.b.shuffle(value, unused, &lanes);
            self.store_piece(values, bytes);
        }
    }

    /// The lanes and byte offset of each piece of a vector that is too long for one call.
    fn pieces(&self, ty: Type) -> Option<impl Iterator<Item = (std::ops::Range<u32>, u64)> + use<>> {
        let len = self.b.vector_len(ty).filter(|&len| len > MAX_LANES)?;
        let size = self.b.size_of(self.b.scalar_type(ty));
        let piece = move |first: u32| (first..len.min(first + MAX_LANES), u64::from(first) * size);
        Some((0..len).step_by(MAX_LANES as usize).map(piece))
    }

    fn load_piece(&mut self, ty: Type, bytes: u64) -> Value {
        let [index, offset] = self.raw_coordinates(bytes);
        self.call_for_value(Intrinsic::LoadRawBuffer, ty, &[self.handle, index, offset])
    }

    fn store_piece(&mut self, value: Value, bytes: u64) {
        let [index, offset] = self.raw_coordinates(bytes);
        self.call(Intrinsic::StoreRawBuffer, Type::VOID, &[self.handle, index, offset, value]);
    }
}
