//! Constant and texture buffers, which are read in rows of 16 bytes.

use dxil::intrinsics::Intrinsic;
use dxil::resource::ResourceKind;
use ir::{CastOp, Type, Value};
use smallvec::SmallVec;

use super::{Access, Lowered};
use crate::memory::Offset;

const ROW_BYTES: u64 = 16;

impl Access<'_, '_> {
    pub(super) fn load_constant(&mut self, ty: Type) -> Lowered<Value> {
        let mut offset = std::mem::take(&mut self.offset);
        offset.add_term(self.b, self.index, 1);
        let scalar = self.b.scalar_type(ty);
        let bytes = self.b.store_size_of(ty);
        let fits = |word: &Type| {
            let size = self.b.size_of(*word);
            self.b.bit_width(*word) >= Some(16)
                && self.b.store_size_of(*word) == size
                && bytes.is_multiple_of(size)
                && (offset.constant as u64).is_multiple_of(size)
        };
        // An optimiser may read two neighbouring fields as one wider integer, which need not be aligned.
        let word = [scalar, Type::I32, Type::I16]
            .into_iter()
            .find(fits)
            .ok_or("it is narrower than 16 bits or not aligned")?;
        let lanes = self.load_words(word, bytes / self.b.size_of(word), offset);
        if word == scalar {
            return Ok(self.assemble(ty, &lanes));
        }
        let words = self.b.vector(&lanes);
        Ok(self.b.cast(CastOp::Bitcast, words, ty))
    }

    fn load_words(&mut self, word: Type, count: u64, offset: Offset) -> SmallVec<[Value; 4]> {
        let size = self.b.size_of(word);
        let mut within = offset.clone();
        let first_row = within.take_units(ROW_BYTES);
        if !within.terms.is_empty() {
            return (0..count).map(|lane| self.load_anywhere(word, &offset.plus(lane * size))).collect();
        }
        let mut loaded: Option<(u64, Value)> = None;
        let load = |lane| {
            let at = within.constant as u64 + lane * size;
            let number = at / ROW_BYTES;
            let row = loaded.filter(|loaded| loaded.0 == number).map(|loaded| loaded.1).unwrap_or_else(|| {
                let index = first_row.plus(number).build(self.b);
                self.load_row(word, index)
            });
            loaded = Some((number, row));
            self.column(row, (at % ROW_BYTES / size) as u32)
        };
        (0..count).map(load).collect()
    }

    /// A scalar whose place in its row is known only at run time.
    fn load_anywhere(&mut self, word: Type, offset: &Offset) -> Value {
        let size = self.b.size_of(word);
        let columns = (ROW_BYTES / self.b.size_of(word)) as u32;
        let position = offset.build_in_units(self.b, size);
        let shift = self.b.const_i32(columns.trailing_zeros());
        let mask = self.b.const_i32(columns - 1);
        let index = self.b.lshr(position, shift);
        let column = self.b.and(position, mask);
        let row = self.load_row(word, index);
        let values: SmallVec<[Value; 8]> = (0..columns).map(|column| self.column(row, column)).collect();
        let vector = self.b.vector(&values);
        self.b.extract_element(vector, column)
    }

    /// A struct of the row's values, or for a texture buffer a vector of them.
    fn load_row(&mut self, word: Type, index: Value) -> Value {
        let columns = (ROW_BYTES / self.b.size_of(word)) as usize;
        if self.properties.kind == ResourceKind::TBuffer {
            let texel = self.b.vector_type(Type::I32, 4);
            let row = self.b.vector_type(word, columns as u32);
            let texel = self.call_for_value(Intrinsic::LoadTypedBuffer, texel, &[self.handle, index]);
            if word != Type::F64 {
                return self.b.cast(CastOp::Bitcast, texel, row);
            }
            // A bitcast would go through 64-bit integers, which a device with doubles need not have.
            let doubles = [0, 2].map(|first| {
                let words = [first, first + 1].map(|lane| self.b.extract_lane(texel, lane));
                self.call(Intrinsic::AsDouble, Type::F64, &words)
            });
            return self.b.vector(&doubles);
        }
        let intrinsic = match columns {
            2 => Intrinsic::LoadCBufferRow2,
            4 => Intrinsic::LoadCBufferRow4,
            _ => Intrinsic::LoadCBufferRow8,
        };
        let row = self.b.struct_type(&[word; 8][..columns], false);
        self.call(intrinsic, row, &[self.handle, index])
    }

    fn column(&mut self, row: Value, column: u32) -> Value {
        if self.b.is_vector(self.b.type_of(row)) {
            self.b.extract_lane(row, column)
        } else {
            self.b.extract_value(row, &[column])
        }
    }
}
