//! Sizes, alignments and offsets, by the module's data layout string.

use crate::types::TypeInfo;
use crate::{Align, List, Module, Type, TypeData, Value};

/// LLVM 22's layout for DXIL, which a module has until it names another.
pub const DEFAULT_DATA_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64\
                                       -v48:16:16-v96:32:32-v192:64:64";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The distance in bytes between two elements of an array. It saturates.
    pub size: u64,
    pub align: u64,
}

const EMPTY: Layout = Layout { size: 0, align: 1 };

#[derive(Clone)]
pub(crate) struct DataLayout {
    text: String,
    /// The kind (`i`, `f`, `v` or `p`), width in bits and alignment in bytes of each entry.
    entries: Vec<(char, u64, u64)>,
    /// LLVM 23's `ve`: a vector that has no entry is aligned as its elements are.
    aligns_vectors_as_elements: bool,
    pointer: Layout,
}

impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout::parse(DEFAULT_DATA_LAYOUT)
    }
}

impl DataLayout {
    fn parse(text: &str) -> DataLayout {
        let mut entries: Vec<(char, u64, u64)> = Vec::with_capacity(16);
        let mut aligns_vectors_as_elements = false;
        for spec in text.as_bytes().split(|&byte| byte == b'-') {
            entries.extend(DataLayout::parse_entry(spec));
            aligns_vectors_as_elements |= spec == b"ve";
        }
        let pointer_bits = entries.iter().find(|entry| entry.0 == 'p').map_or(64, |entry| entry.1);
        let layout = DataLayout { text: text.to_owned(), entries, aligns_vectors_as_elements, pointer: EMPTY };
        DataLayout { pointer: layout.scalar('p', pointer_bits), ..layout }
    }

    fn parse_entry(spec: &[u8]) -> Option<(char, u64, u64)> {
        let ([kind @ b'p', b':', rest @ ..] | [kind @ (b'i' | b'f' | b'v'), rest @ ..]) = spec else { return None };
        let add_digit = |sum: u32, &byte: &u8| sum.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?);
        let mut numbers = rest.split(|&byte| byte == b':').take_while(|digits| !digits.is_empty());
        let mut number = || numbers.next()?.iter().try_fold(0, add_digit).map(u64::from);
        Some((char::from(*kind), number()?, (number()? / 8).next_power_of_two()))
    }

    fn scalar(&self, kind: char, bits: u64) -> Layout {
        self.listed_or(kind, bits, None)
    }

    fn vector(&self, bits: u64, element: Layout) -> Layout {
        self.listed_or('v', bits, self.aligns_vectors_as_elements.then_some(element.align))
    }

    /// The alignment is the entry's, else `default_align`, else the size rounded up to a power of two.
    fn listed_or(&self, kind: char, bits: u64, default_align: Option<u64>) -> Layout {
        let bytes = bits.div_ceil(8);
        let listed = self.entries.iter().find(|entry| (entry.0, entry.1) == (kind, bits));
        let align = listed.map(|entry| entry.2).or(default_align).unwrap_or(bytes.next_power_of_two());
        Layout { size: round_up(bytes, align), align }
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    // Alignments are powers of two, which spares a division.
    size.checked_add(align - 1).map_or(u64::MAX, |above| above & !(align - 1))
}

impl Module {
    pub fn data_layout(&self) -> &str {
        &self.data_layout.text
    }

    pub fn set_data_layout(&mut self, text: &str) {
        if text == self.data_layout() {
            return;
        }
        self.data_layout = DataLayout::parse(text);
        self.edits += 1;
        for index in 0..self.type_ids() {
            self.type_infos[index] = self.measure(self.types.items[index]);
        }
    }

    #[inline]
    pub fn layout(&self, ty: Type) -> Layout {
        self.type_infos[ty.index()].layout
    }

    /// The distance in bytes between two elements of an array of `ty`.
    #[inline]
    pub fn size_of(&self, ty: Type) -> u64 {
        self.layout(ty).size
    }

    /// The bytes that a store of `ty` writes, which for a scalar or vector leaves out trailing padding.
    pub fn store_size_of(&self, ty: Type) -> u64 {
        match self.bit_width(self.scalar_type(ty)) {
            Some(bits) => (u64::from(bits) * u64::from(self.vector_len(ty).unwrap_or(1))).div_ceil(8),
            None => self.size_of(ty),
        }
    }

    #[inline]
    pub fn align_of(&self, ty: Type) -> Align {
        Align::of_bytes(self.layout(ty).align)
    }

    /// The byte offset of each field of a struct.
    pub fn field_offsets(&self, ty: Type) -> impl Iterator<Item = u64> {
        self.offsets_of(ty).iter().copied()
    }

    /// The last field of a struct that starts at or before a byte.
    pub fn field_at(&self, ty: Type, offset: u64) -> Option<u32> {
        (self.offsets_of(ty).partition_point(|&start| start <= offset) as u32).checked_sub(1)
    }

    fn offsets_of(&self, ty: Type) -> &[u64] {
        &self.field_offsets[self.type_infos[ty.index()].first_offset as usize..][..self.fields(ty).len()]
    }

    /// The byte offset of a member of a vector, array or struct.
    pub fn member_offset(&self, ty: Type, index: u32) -> u64 {
        match self[ty] {
            TypeData::Vector { element, .. } | TypeData::Array { element, .. } => {
                self.size_of(element).saturating_mul(index.into())
            }
            _ => self.offsets_of(ty).get(index as usize).copied().unwrap_or(0),
        }
    }

    /// The type that a `getelementptr` on `source` points at; none if the indices do not fit it.
    pub fn gep_result_type(&self, source: Type, indices: &[Value]) -> Option<Type> {
        indices.iter().skip(1).try_fold(source, |ty, &index| {
            let index = if self.is_struct(ty) { u32::try_from(self.int_value(index)?).ok()? } else { 0 };
            self.member_type(ty, index)
        })
    }

    /// The constant part of the byte offset of a `getelementptr`. Each other index goes to `dynamic` with its stride.
    pub fn gep_offset(&self, source: Type, indices: &[Value], mut dynamic: impl FnMut(Value, u64)) -> i64 {
        let mut ty = source;
        let mut offset = 0i64;
        for (depth, &index) in indices.iter().enumerate() {
            let constant = self.signed_value(index);
            if depth > 0 && self.is_struct(ty) {
                let field = constant.unwrap_or(0) as u32;
                offset = offset.wrapping_add(self.member_offset(ty, field) as i64);
                ty = self.member_type(ty, field).unwrap_or(ty);
                continue;
            }
            if depth > 0 {
                ty = self.member_type(ty, 0).unwrap_or(ty);
            }
            match constant {
                Some(count) => offset = offset.wrapping_add(count.wrapping_mul(self.size_of(ty) as i64)),
                None => dynamic(index, self.size_of(ty)),
            }
        }
        offset
    }

    /// Records where a struct's fields are, and gives the start of that record and the struct's layout.
    fn place_fields(&mut self, fields: List<Type>, packed: bool) -> (u32, Layout) {
        let start = self.field_offsets.len() as u32;
        let mut end = 0;
        let mut align = 1;
        for &field in self.type_lists.get(fields) {
            let layout = self.layout(field);
            let needed = if packed { 1 } else { layout.align };
            let offset = round_up(end, needed);
            self.field_offsets.push(offset);
            end = offset.saturating_add(layout.size);
            align = align.max(needed);
        }
        (start, Layout { size: round_up(end, align), align })
    }

    pub(crate) fn measure(&mut self, data: TypeData) -> TypeInfo {
        let (first_offset, struct_layout) =
            if let TypeData::Struct { fields, packed } = data { self.place_fields(fields, packed) } else { (0, EMPTY) };
        let above = |types: &[Type]| types.iter().map(|&ty| self.type_height(ty) + 1).max().unwrap_or(0);
        let (layout, height) = match data {
            TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Token => (EMPTY, 0),
            TypeData::Int(bits) => (self.data_layout.scalar('i', bits.into()), 0),
            TypeData::Float(bits) => (self.data_layout.scalar('f', bits.into()), 0),
            TypeData::Ptr { pointee, .. } => (self.data_layout.pointer, above(pointee.as_slice())),
            // DXC lays vectors out as it does arrays.
            TypeData::Vector { element, len } if self.dialect == crate::Dialect::Llvm22 => {
                let bits = self.bit_width(element).map_or(8 * self.data_layout.pointer.size, u64::from);
                let total = bits.saturating_mul(len.into()).min(1 << 60);
                (self.data_layout.vector(total, self.layout(element)), above(&[element]))
            }
            TypeData::Vector { element, len } | TypeData::Array { element, len } => {
                let layout = self.layout(element);
                (Layout { size: layout.size.saturating_mul(len.into()), ..layout }, above(&[element]))
            }
            TypeData::Struct { fields, .. } => (struct_layout, above(&self[fields])),
            TypeData::Named(id) => match self.structs[id.index()].body {
                Some(body) => return self.measure(self[body]),
                None => (EMPTY, 0),
            },
            TypeData::Function { result, params, .. } => (EMPTY, above(&[result]).max(above(&self[params]))),
            TypeData::Target { name, types, numbers } => match (&self[name], &self[numbers]) {
                ("dx.Padding", &[bytes]) => (Layout { size: bytes.into(), align: 1 }, 0),
                _ => (self.data_layout.pointer, above(&self[types])),
            },
        };
        TypeInfo { layout, height, first_offset }
    }
}
