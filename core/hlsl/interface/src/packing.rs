//! Where values lie in buffers: sizes, strides and offsets, exactly as DXC has them.

use std::cell::OnceCell;

use dxil::resource::ComponentType;
use hlsl_sema::objects::ObjectKind;
use hlsl_sema::types::{Norm, Numeric, Scalar, Shape, Struct, Type, TypeId, Types};

/// The bytes in one row of a constant buffer.
pub const ROW: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Constant and texture buffers: no vector straddles a row, and arrays and structs open a new one.
    Rows,
    /// Structured and byte-address buffers: everything is aligned to its widest scalar.
    Natural,
}

/// Where a base or a field of a struct is kept.
#[derive(Clone, Copy)]
pub struct Part {
    pub slot: u32,
    /// The lowest bit of a bit-field in its slot.
    pub shift: u8,
}

/// One unit of a struct's storage: the base, a field, or a run of bit-fields.
#[derive(Clone, Copy)]
pub struct Slot {
    pub ty: TypeId,
    pub holds_bits: bool,
    pub is_precise: bool,
    offsets: [u32; 2],
    /// The leaves of the slots before this one.
    pub before: Leaves,
}

impl Slot {
    pub fn offset(&self, packing: Packing) -> u32 {
        self.offsets[packing as usize]
    }
}

/// How many scalars and objects a type holds, at any depth. The counts saturate.
#[derive(Clone, Copy, Default)]
pub struct Leaves {
    pub scalars: u32,
    pub objects: u32,
    pub has_arrays: bool,
    pub has_bit_fields: bool,
    pub has_ray_queries: bool,
}

impl Leaves {
    fn plus(self, other: Leaves) -> Leaves {
        Leaves {
            scalars: self.scalars.saturating_add(other.scalars),
            objects: self.objects.saturating_add(other.objects),
            has_arrays: self.has_arrays || other.has_arrays,
            has_bit_fields: self.has_bit_fields || other.has_bit_fields,
            has_ray_queries: self.has_ray_queries || other.has_ray_queries,
        }
    }
}

pub struct Record {
    /// In the order of [`Struct::parts`].
    pub parts: Vec<Part>,
    pub slots: Vec<Slot>,
    sizes: [u32; 2],
    alignment: u32,
    leaves: Leaves,
}

/// A numeric type in memory: `count` vectors of `length` scalars. Only a matrix has more than one.
#[derive(Clone, Copy)]
pub struct Grid {
    pub count: u32,
    pub length: u32,
    pub scalar_bytes: u32,
    /// The bytes from one vector to the next.
    pub stride: u32,
    /// Whether the vectors are a matrix's columns.
    pub is_transposed: bool,
}

impl Grid {
    /// The vector that holds an element, and the lane in it. Elements are numbered row by row.
    pub fn locate(self, element: u32) -> (u32, u32) {
        if self.is_transposed {
            (element % self.count, element / self.count)
        } else {
            (element / self.length, element % self.length)
        }
    }

    pub fn offset(self, element: u32) -> u32 {
        let (vector, lane) = self.locate(element);
        vector * self.stride + lane * self.scalar_bytes
    }

    /// The bytes from one row to the next, and from one column to the next.
    pub fn steps(self) -> [u32; 2] {
        if self.is_transposed { [self.scalar_bytes, self.stride] } else { [self.stride, self.scalar_bytes] }
    }
}

/// The layouts of a program's types, each worked out when it is first needed.
pub struct Layouts<'a> {
    pub types: &'a Types,
    records: Vec<OnceCell<Box<Record>>>,
}

impl<'a> Layouts<'a> {
    pub fn new(types: &'a Types) -> Layouts<'a> {
        Layouts { types, records: std::iter::repeat_with(OnceCell::new).take(types.count()).collect() }
    }

    pub fn record(&self, ty: TypeId) -> &Record {
        self.records[ty.index()].get_or_init(|| Box::new(self.lay_out(self.types.as_struct(ty).expect("a struct"))))
    }

    pub fn grid(&self, numeric: Numeric, packing: Packing) -> Grid {
        let (count, length, is_transposed) = match numeric.shape {
            Shape::Matrix(rows, columns) if self.types.is_row_major(numeric) => (rows.into(), columns.into(), false),
            Shape::Matrix(rows, columns) => (columns.into(), rows.into(), true),
            shape => (1, shape.count(), false),
        };
        let scalar_bytes = self.types.storage_bytes(numeric.scalar);
        Grid { count, length, scalar_bytes, stride: pad_element(length * scalar_bytes, packing), is_transposed }
    }

    /// The element and the length of an array or a patch.
    pub fn array_parts(&self, ty: TypeId) -> Option<(TypeId, u32)> {
        match self.types[ty] {
            Type::Array(element, length) => Some((element, length.unwrap_or(u32::MAX))),
            Type::Object(object) if object.kind.is_patch() => Some((object.element, object.count)),
            _ => None,
        }
    }

    /// What a buffer holds for `scalar`: a `bool` or a minimum-precision number takes 32 bits.
    pub fn buffer_scalar(&self, scalar: Scalar) -> Scalar {
        match scalar {
            _ if self.types.storage_bytes(scalar) * 8 == scalar.bits() => scalar,
            _ if scalar.is_float() => Scalar::Float,
            _ if scalar.is_signed() => Scalar::Int,
            _ => Scalar::UInt,
        }
    }

    /// Objects take no room.
    pub fn size(&self, ty: TypeId, packing: Packing) -> u32 {
        if let Some(numeric) = self.types.numeric(ty) {
            let grid = self.grid(numeric, packing);
            // DXC sizes the last vector of a 16-bit matrix in a constant buffer as if it were of 32 bits.
            let is_widened = packing == Packing::Rows && matches!(numeric.shape, Shape::Matrix(..));
            return (grid.count - 1) * grid.stride
                + grid.length * grid.scalar_bytes.max(if is_widened { 4 } else { 0 });
        }
        match self.types[ty] {
            Type::Array(element, Some(length @ 1..)) => {
                let size = self.size(element, packing);
                pad_element(size, packing).saturating_mul(length - 1).saturating_add(size)
            }
            Type::Struct(_) => self.record(ty).sizes[packing as usize],
            _ => 0,
        }
    }

    /// The bytes from one element of an array of `ty` to the next.
    pub fn stride(&self, ty: TypeId, packing: Packing) -> u32 {
        pad_element(self.size(ty, packing), packing)
    }

    /// The size of the widest scalar.
    pub fn alignment(&self, ty: TypeId) -> u32 {
        let ty = self.types.innermost(ty);
        match (self.types.numeric(ty), self.types[ty]) {
            (Some(numeric), _) => self.types.storage_bytes(numeric.scalar),
            (_, Type::Struct(_)) => self.record(ty).alignment,
            _ => 1,
        }
    }

    /// An unbounded array counts as the greatest number of objects.
    pub fn leaves(&self, ty: TypeId) -> Leaves {
        match self.types[ty] {
            Type::Numeric(numeric) => Leaves { scalars: numeric.shape.count(), ..Leaves::default() },
            Type::Enum(_) => Leaves { scalars: 1, ..Leaves::default() },
            Type::Object(object) if object.kind.is_patch() => self.repeat(object.element, object.count),
            Type::Object(object) => {
                Leaves { objects: 1, has_ray_queries: object.kind == ObjectKind::RayQuery, ..Leaves::default() }
            }
            Type::Array(element, length) => self.repeat(element, length.unwrap_or(u32::MAX)),
            Type::Struct(_) => self.record(ty).leaves,
            Type::Error | Type::Void | Type::String => Leaves::default(),
        }
    }

    fn repeat(&self, element: TypeId, count: u32) -> Leaves {
        let one = self.leaves(element);
        let scalars = one.scalars.saturating_mul(count);
        let objects = one.objects.saturating_mul(count);
        Leaves { scalars, objects, has_arrays: true, ..one }
    }

    /// The first offset from `offset` on at which `ty` may lie in a constant buffer.
    pub fn place_in_rows(&self, ty: TypeId, offset: u32) -> u32 {
        let fits = match self.types.numeric(ty) {
            Some(numeric) => {
                self.grid(numeric, Packing::Rows).count == 1 && offset % ROW + self.size(ty, Packing::Rows) <= ROW
            }
            None => matches!(self.types[ty], Type::Object(_)),
        };
        align_up(offset, if fits { self.alignment(ty) } else { ROW })
    }

    /// Inside a struct, DXC places a matrix as if it had the default orientation, whatever it then stores there.
    fn place_field_in_rows(&self, ty: TypeId, offset: u32) -> u32 {
        match self.types.numeric(ty) {
            Some(matrix @ Numeric { shape: Shape::Matrix(..), .. }) => {
                let grid = self.grid(Numeric { orientation: None, ..matrix }, Packing::Rows);
                let fits = grid.count == 1 && offset % ROW + grid.length * grid.scalar_bytes <= ROW;
                align_up(offset, if fits { grid.scalar_bytes } else { ROW })
            }
            // It also keeps a minimum-precision field on 4 bytes where that is a 16-bit type.
            Some(numeric) if numeric.scalar.is_min_precision() => align_up(self.place_in_rows(ty, offset), 4),
            _ => self.place_in_rows(ty, offset),
        }
    }

    fn lay_out(&self, declared: &Struct) -> Record {
        let mut record =
            Record { parts: vec![], slots: vec![], sizes: [0; 2], alignment: 1, leaves: Leaves::default() };
        let widths = declared.base.map(|_| None).into_iter().chain(declared.fields.iter().map(|field| field.bit_width));
        // The bits in the last slot and how many are taken, while bit-fields may still join it.
        let mut run = None;
        for (ty, width) in declared.parts().zip(widths) {
            let unit = self.size(ty, Packing::Natural).saturating_mul(8);
            let shift = match (run, width.map(u32::from)) {
                (_, Some(0)) => 0,
                (Some((bits, taken)), Some(width)) if bits == unit && taken + width <= unit => taken,
                _ => {
                    // A `bool` would keep only one bit of the run.
                    let is_word = width.is_some() && self.types.same(ty, TypeId::BOOL);
                    self.add_slot(&mut record, if is_word { TypeId::UINT } else { ty }, width.is_some());
                    0
                }
            };
            run = width.filter(|&width| width > 0).map(|width| (unit, shift + u32::from(width)));
            record.parts.push(Part { slot: (record.slots.len() as u32).saturating_sub(1), shift: shift as u8 });
        }
        let own_parts = &record.parts[usize::from(declared.base.is_some())..];
        for (field, part) in declared.fields.iter().zip(own_parts) {
            if let Some(slot) = record.slots.get_mut(part.slot as usize) {
                slot.is_precise |= field.modifiers.contains(hlsl_sema::hir::Modifiers::PRECISE);
            }
        }
        record.sizes[Packing::Natural as usize] = align_up(record.sizes[Packing::Natural as usize], record.alignment);
        record
    }

    fn add_slot(&self, record: &mut Record, ty: TypeId, holds_bits: bool) {
        let [in_rows, natural] = record.sizes;
        let offsets = [self.place_field_in_rows(ty, in_rows), align_up(natural, self.alignment(ty))];
        record.slots.push(Slot { ty, holds_bits, is_precise: false, offsets, before: record.leaves });
        record.sizes = [Packing::Rows, Packing::Natural]
            .map(|packing| offsets[packing as usize].saturating_add(self.size(ty, packing)));
        record.alignment = record.alignment.max(self.alignment(ty));
        record.leaves = record.leaves.plus(self.leaves(ty));
        record.leaves.has_bit_fields |= holds_bits;
    }
}

pub fn align_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

fn pad_element(size: u32, packing: Packing) -> u32 {
    if packing == Packing::Rows { align_up(size, ROW) } else { size }
}

pub fn rows_and_columns(shape: Shape) -> (u32, u32) {
    if let Shape::Matrix(rows, columns) = shape { (rows.into(), columns.into()) } else { (1, shape.count()) }
}

pub fn component_type(numeric: Numeric) -> ComponentType {
    use ComponentType::*;
    let width = numeric.scalar.bits() as usize / 32;
    match (numeric.scalar, numeric.norm) {
        (Scalar::Bool, _) => U32,
        (Scalar::Int8x4, _) => PackedS8x32,
        (Scalar::UInt8x4, _) => PackedU8x32,
        (scalar, _) if scalar.is_signed() => [I16, I32, I64][width],
        (scalar, _) if !scalar.is_float() => [U16, U32, U64][width],
        (_, Some(Norm::Snorm)) => [SNormF16, SNormF32, SNormF64][width],
        (_, Some(Norm::Unorm)) => [UNormF16, UNormF32, UNormF64][width],
        (_, None) => [F16, F32, F64][width],
    }
}
