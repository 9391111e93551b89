//! Loads and stores in constant, structured and byte-address buffers.

use dxil::intrinsics::Intrinsic;
use dxil::target::CONSTANT_SPACE;
use hlsl_interface::packing::{Grid, Packing, ROW};
use ir::{Align, Flags, Opcode, Type, Value};
use smallvec::SmallVec;

use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::place::{Address, Base, Elements, Offset, consecutive, swizzle_of};
use crate::types::{lanes_type, scalar_type};

impl Generator<'_> {
    pub fn load_from_buffer(&mut self, address: Address, elements: Elements) -> Value {
        let numeric = self.numeric(elements.whole);
        let packing = address.base.packing();
        let grid = self.layouts.grid(numeric, packing);
        let is_within_row = |(index, step): (&Option<Value>, u32)| index.is_some() && step % ROW != 0;
        if packing == Packing::Rows && elements.moved_by.iter().zip(grid.steps()).any(is_within_row) {
            // A constant buffer is read in whole rows, so the choice among lanes is made in registers.
            let all = Elements { numbers: consecutive(0, numeric.shape.count()), moved_by: [None; 2], ..elements };
            let whole = self.load_from_buffer(address, all);
            return self.pick(whole, elements);
        }
        let address = self.ir.move_address(address, grid, elements);
        let located = || elements.numbers.elements().map(|number| grid.locate(number.into()));
        let (first, last) = located().fold((u32::MAX, 0), |(first, last), (_, lane)| (first.min(lane), last.max(lane)));
        let vectors: u32 = located().fold(0, |set, (vector, _)| set | 1 << vector);
        let stored = self.layouts.buffer_scalar(numeric.scalar);
        let length = last - first + 1;
        let ty = lanes_type(&mut self.ir.module, scalar_type(stored), length);
        let mut parts = Values::new();
        for vector in (0..grid.count).filter(|vector| vectors >> vector & 1 != 0) {
            let pointer = self.ir.buffer_pointer(address, vector * grid.stride + first * grid.scalar_bytes);
            let load = Opcode::Load(Align::of_bytes(grid.scalar_bytes.into()));
            parts.push(self.ir.b().inst(load, ty, &[pointer]).into());
        }
        let joined =
            located().map(|(vector, lane)| (vectors & ((1 << vector) - 1)).count_ones() * length + lane - first);
        let value = self.ir.swizzle_joined(&parts, swizzle_of(joined));
        self.ir.cast(value, stored, numeric.scalar)
    }

    pub fn store_in_buffer(&mut self, address: Address, elements: Elements, value: Value) {
        if address.base.packing() == Packing::Rows {
            return self.refuse_store();
        }
        let numeric = self.numeric(elements.whole);
        let grid = self.layouts.grid(numeric, Packing::Natural);
        let address = self.ir.move_address(address, grid, elements);
        let value = self.ir.cast(value, numeric.scalar, self.layouts.buffer_scalar(numeric.scalar));
        let mut lanes: SmallVec<[(u32, u32); 16]> =
            elements.numbers.elements().zip(0..).map(|(number, lane)| (grid.offset(number.into()), lane)).collect();
        lanes.sort_unstable();
        for run in lanes.chunk_by(|a, b| a.0 + grid.scalar_bytes == b.0).flat_map(|run| run.chunks(4)) {
            let part = self.ir.swizzle(value, swizzle_of(run.iter().map(|&(_, lane)| lane)));
            let pointer = self.ir.buffer_pointer(address, run[0].0);
            self.ir.b().inst(Opcode::Store(Align::of_bytes(grid.scalar_bytes.into())), Type::VOID, &[part, pointer]);
        }
    }
}

impl Emitter {
    /// Adds the rows and columns that are known only at run time.
    pub fn move_address(&mut self, mut address: Address, grid: Grid, elements: Elements) -> Address {
        for (index, step) in elements.moved_by.into_iter().zip(grid.steps()) {
            address = index.map_or(address, |index| self.advance_address(address, index, step));
        }
        address
    }

    fn buffer_pointer(&mut self, address: Address, bytes: u32) -> Value {
        let offset = address.offset.plus(bytes);
        let start = match address.base {
            Base::Constant(pointer) => pointer,
            Base::Structured { handle, index, .. } => {
                self.intrinsic(Intrinsic::GetPointer, Type::PTR, &[handle, index])
            }
            Base::Bytes(handle) => {
                let offset = self.offset_value(offset);
                return self.intrinsic(Intrinsic::GetPointer, Type::PTR, &[handle, offset]);
            }
        };
        if offset.constant == 0 && offset.dynamic.is_none() {
            return start;
        }
        let offset = self.offset_value(offset);
        self.b().with_flags(Flags::INBOUNDS).gep(Type::I8, start, &[offset])
    }

    /// The index and the offset that DXIL's operations take for a place in a structured or byte-address buffer.
    pub fn raw_operands(&mut self, base: Base, offset: Offset) -> Option<[Value; 3]> {
        let offset = self.offset_value(offset);
        match base {
            Base::Structured { handle, index, .. } => Some([handle, index, offset]),
            Base::Bytes(handle) => Some([handle, offset, self.module.undef(Type::I32)]),
            Base::Constant(_) => None,
        }
    }

    /// The start of a `ConstantBuffer<T>` or a `TextureBuffer<T>`.
    pub fn constant_buffer_start(&mut self, handle: Value) -> Base {
        let ty = self.module.ptr_type(CONSTANT_SPACE);
        let zero = self.int(0);
        Base::Constant(self.intrinsic(Intrinsic::GetPointer, ty, &[handle, zero]))
    }
}
