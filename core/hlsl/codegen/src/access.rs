//! Reading, writing and copying places.

use diagnostics::{Diagnostic, limits};
use dxil::intrinsics::Intrinsic;
use hlsl_interface::packing::rows_and_columns;
use hlsl_sema::hir::Storage;
use hlsl_sema::types::{Numeric, Scalar, Shape, TypeId};
use ir::{Opcode, Type, Value};

use crate::emit::Values;
use crate::generator::Generator;
use crate::place::{Address, Elements, Location, Place, Selection, Sharing, swizzle_of};
use crate::types::{memory_scalar, scalar_type};

impl Generator<'_> {
    /// Reads a number or a handle.
    pub fn load(&mut self, place: Place) -> Value {
        if self.types.numeric(place.ty).is_none() {
            return self.load_object(place);
        }
        if place.is_precise {
            // This reaches the conditions that choose among the values that the variable was given.
            let value = self.load(Place { is_precise: false, ..place });
            return self.ir.make_precise(value);
        }
        if let Some(Selection::Bits { shift, width }) = place.selection {
            return self.load_bits(place, shift.into(), width.into());
        }
        let elements = self.elements_of(place);
        let scalar = self.numeric(place.ty).scalar;
        match place.at {
            Location::Value(value) => self.pick(value, elements),
            Location::Memory(pointer, _) => {
                let elements = self.in_memory_order(elements);
                let stored = if elements.moved_by == [None; 2] || self.is_variable(pointer) {
                    let ty = self.memory_type(elements.whole);
                    let whole = self.ir.b().load(ty, pointer);
                    self.pick(whole, elements)
                } else {
                    let ty = scalar_type(memory_scalar(scalar));
                    let pointers = self.element_pointers(pointer, elements);
                    let lanes: Values = pointers.into_iter().map(|pointer| self.ir.b().load(ty, pointer)).collect();
                    self.ir.vector(&lanes)
                };
                self.ir.cast(stored, memory_scalar(scalar), scalar)
            }
            Location::Buffer(address) => self.load_from_buffer(address, elements),
            Location::Texel(texel) => self.load_channels(texel, elements),
            Location::Binding(..) => unreachable!("a global of resources holds no number"),
        }
    }

    fn load_object(&mut self, place: Place) -> Value {
        let ty = self.memory_type(place.ty);
        match place.at {
            Location::Value(value) => value,
            Location::Memory(pointer, _) => self.ir.b().load(ty, pointer),
            Location::Binding(global, number) if self.program[global].storage == Storage::Resource => {
                self.bound_handle(global, number)
            }
            Location::Binding(global, number) | Location::Buffer(Address { resources: Some((global, number)), .. }) => {
                self.member_handle(global, number, place.ty)
            }
            Location::Buffer(_) | Location::Texel(_) => {
                self.error("resource-in-buffer", "a resource cannot be read from a buffer".into());
                self.ir.module.poison(ty)
            }
        }
    }

    /// Writes a number or a handle.
    pub fn store(&mut self, place: Place, mut value: Value) {
        let Some(numeric) = self.types.numeric(place.ty) else {
            match place.at {
                Location::Memory(pointer, _) => {
                    let ty = self.memory_type(place.ty);
                    let handle = self.ir.retype_handle(value, ty);
                    self.ir.b().store(handle, pointer);
                }
                _ => self.refuse_store(),
            }
            return;
        };
        if place.is_precise {
            value = self.ir.make_precise(value);
        }
        if let Some(Selection::Bits { shift, width }) = place.selection {
            return self.store_bits(place, value, shift.into(), width.into());
        }
        let elements = self.elements_of(place);
        match place.at {
            Location::Memory(pointer, _) => {
                let value = self.ir.cast(value, numeric.scalar, memory_scalar(numeric.scalar));
                self.store_in_memory(pointer, self.in_memory_order(elements), value);
            }
            Location::Buffer(address) => self.store_in_buffer(address, elements, value),
            Location::Texel(texel) => self.store_channels(texel, elements, value),
            Location::Value(_) | Location::Binding(..) => self.refuse_store(),
        }
    }

    pub fn refuse_store(&mut self) {
        self.error("write-to-constant", "this writes to a constant or to a read-only resource".into());
    }

    fn store_in_memory(&mut self, pointer: Value, elements: Elements, value: Value) {
        let count = u32::from(elements.numbers.count());
        if self.covers_whole(elements) {
            self.ir.b().store(value, pointer);
        } else if count == self.numeric(elements.whole).shape.count() {
            let lane_of = |number| elements.numbers.elements().position(|own| u32::from(own) == number).unwrap_or(0);
            let ordered = self.ir.swizzle(value, swizzle_of((0..count).map(|number| lane_of(number) as u32)));
            self.ir.b().store(ordered, pointer);
        } else if self.is_variable(pointer) {
            let ty = self.memory_type(elements.whole);
            let old = self.ir.b().load(ty, pointer);
            let indices = self.element_indices(elements);
            let new = self.ir.replace_lanes(old, &indices, value);
            self.ir.b().store(new, pointer);
        } else {
            // Other threads may be writing the other elements.
            for (pointer, lane) in self.element_pointers(pointer, elements).into_iter().zip(0..) {
                let element = self.ir.lane(value, lane);
                self.ir.b().store(element, pointer);
            }
        }
    }

    /// The same elements, numbered as a variable holds them.
    pub fn in_memory_order(&self, elements: Elements) -> Elements {
        if !self.ir_types.is_stored_by_columns(elements.whole) {
            return elements;
        }
        let Numeric { scalar, shape, .. } = self.numeric(elements.whole);
        let (rows, columns) = rows_and_columns(shape);
        let [by_rows, by_columns] = elements.moved_by;
        let numbers = elements.numbers.elements().map(u32::from).map(|at| at % columns * rows + at / columns);
        Elements {
            whole: TypeId::numeric(scalar, Shape::Matrix(columns as u8, rows as u8)),
            numbers: swizzle_of(numbers),
            moved_by: [by_columns, by_rows],
        }
    }

    /// Whether these are all the elements, in order.
    pub fn covers_whole(&self, elements: Elements) -> bool {
        u32::from(elements.numbers.count()) == self.numeric(elements.whole).shape.count()
            && elements.numbers.elements().zip(0..).all(|(number, position)| number == position)
    }

    /// Whether `pointer` is a whole local variable, which will end up in a register.
    fn is_variable(&self, pointer: Value) -> bool {
        pointer.as_inst().is_some_and(|inst| matches!(self.ir.module.opcode(inst), Opcode::Alloca { .. }))
    }

    pub fn element_pointers(&mut self, pointer: Value, elements: Elements) -> Values {
        let is_scalar = self.numeric(elements.whole).shape.count() == 1;
        let indices = self.element_indices(elements).into_iter();
        indices
            .map(|index| if is_scalar { pointer } else { self.member_pointer(elements.whole, pointer, index) })
            .collect()
    }

    /// The selected elements of a value in a register.
    pub fn pick(&mut self, whole: Value, elements: Elements) -> Value {
        if elements.moved_by == [None; 2] {
            return self.ir.swizzle(whole, elements.numbers);
        }
        let indices = self.element_indices(elements);
        self.ir.lanes_at(whole, &indices)
    }

    fn load_bits(&mut self, place: Place, shift: i64, width: i64) -> Value {
        let (unit, scalar) = self.bit_field_unit(place);
        let word = self.load(unit);
        let bits = i64::from(memory_scalar(scalar).bits());
        let ty = self.ir.module.type_of(word);
        let [left, right] = [bits - shift - width, bits - width].map(|count| self.ir.module.const_int(ty, count));
        let raised = self.ir.b().shl(word, left);
        let value = if scalar.is_signed() { self.ir.b().ashr(raised, right) } else { self.ir.b().lshr(raised, right) };
        self.ir.cast(value, memory_scalar(scalar), scalar)
    }

    fn store_bits(&mut self, place: Place, value: Value, shift: u32, width: u32) {
        let (unit, scalar) = self.bit_field_unit(place);
        let word = self.load(unit);
        let value = self.ir.cast(value, scalar, memory_scalar(scalar));
        let ty = self.ir.module.type_of(word);
        let mask = bit_mask(width) << shift;
        let [inside, outside, shift] = [mask, !mask, shift.into()].map(|bits| self.ir.module.const_bits(ty, bits));
        let b = &mut self.ir.b();
        let moved = b.shl(value, shift);
        let new = b.and(moved, inside);
        let kept = b.and(word, outside);
        let word = b.or(kept, new);
        self.store(unit, word);
    }

    /// The integer that holds a bit-field, and the field's own type.
    fn bit_field_unit(&self, place: Place) -> (Place, Scalar) {
        let scalar = self.numeric(place.ty).scalar;
        (Place::new(TypeId::scalar(memory_scalar(scalar)), place.at), scalar)
    }

    /// Copies a value of any type between two places of that type.
    pub fn copy(&mut self, to: Place, from: Place) {
        if !self.is_aggregate(to.ty) {
            let value = self.load(from);
            return self.store(to, value);
        }
        let ty = self.memory_type(to.ty);
        if let (Some(target), Some(source)) = (self.private_pointer(to), self.private_pointer(from))
            && !(to.is_precise || from.is_precise)
            && self.have_same_layout(to.ty, from.ty)
            && let Ok(bytes) = u32::try_from(self.ir.module.size_of(ty))
        {
            if bytes > 0 && target != source {
                let args = [target, source, self.ir.int(bytes), self.ir.module.const_bool(false)];
                self.ir.intrinsic(Intrinsic::MemCpy, Type::VOID, &args);
            }
        } else if self.may_expand(from.ty) {
            for index in 0..self.member_count(from.ty) {
                let to = self.member(to, index);
                let from = self.member(from, index);
                self.copy(self.as_stored(to), self.as_stored(from));
            }
        }
    }

    /// The place with each `bool` taken as a `uint`, so that a copy of an aggregate keeps all 32 bits.
    pub fn as_stored(&self, place: Place) -> Place {
        match self.types.numeric(place.ty) {
            Some(Numeric { scalar: Scalar::Bool, shape: shape @ (Shape::Scalar | Shape::Vector(_)), .. }) => {
                Place { ty: TypeId::numeric(Scalar::UInt, shape), ..place }
            }
            _ => place,
        }
    }

    /// The number of an array's elements or of a struct's slots.
    pub fn member_count(&self, ty: TypeId) -> u32 {
        self.layouts.array_parts(ty).map_or_else(|| self.layouts.record(ty).slots.len() as u32, |(_, length)| length)
    }

    /// An array's element or a struct's slot.
    pub fn member(&mut self, whole: Place, index: u32) -> Place {
        if self.layouts.array_parts(whole.ty).is_some() {
            let index = self.ir.int(index);
            self.element(whole, index)
        } else {
            self.slot(whole, index)
        }
    }

    /// Whether an aggregate has anything in it, and is small enough to be handled element by element.
    pub fn may_expand(&mut self, ty: TypeId) -> bool {
        let leaves = self.layouts.leaves(ty);
        let count = leaves.scalars.saturating_add(leaves.objects) as usize;
        if leaves.objects == u32::MAX {
            self.error("unbounded-copy", "an unbounded array of resources cannot be copied".into());
        } else if count > limits::AGGREGATE_ELEMENTS {
            let message = format!("this value is past the limit of {} elements", limits::AGGREGATE_ELEMENTS);
            self.report(Diagnostic::limit(self.ir.span, message));
        }
        self.budget.steps += 1;
        (1..=limits::AGGREGATE_ELEMENTS).contains(&count) && self.is_within_budget()
    }

    /// The address of a whole value in a thread's own memory.
    pub fn private_pointer(&self, place: Place) -> Option<Value> {
        match (place.at, place.selection) {
            (Location::Memory(pointer, _), None) if self.ir.module.type_of(pointer) == Type::PTR => Some(pointer),
            _ => None,
        }
    }

    /// The address of a value, or else of a copy of it.
    pub fn in_memory(&mut self, place: Place) -> Value {
        let place = if self.private_pointer(place).is_some() { place } else { self.copy_to_temporary(place) };
        self.private_pointer(place).expect("a temporary is in memory")
    }

    /// A value, or else a copy of it, with the orientation of `ty`, which differs from its own type in nothing else.
    pub fn oriented_as(&mut self, from: Place, ty: TypeId) -> Place {
        if self.ir_types.is_stored_by_columns(from.ty) == self.ir_types.is_stored_by_columns(ty) {
            from
        } else {
            self.copy_as(from, ty)
        }
    }

    pub fn copy_to_temporary(&mut self, from: Place) -> Place {
        self.copy_as(from, from.ty)
    }

    pub fn copy_as(&mut self, from: Place, ty: TypeId) -> Place {
        let to = self.temporary(ty);
        self.copy(to, from);
        to
    }

    pub fn temporary(&mut self, ty: TypeId) -> Place {
        self.allocate(ty, "tmp").shared_as(Sharing::Temporary)
    }

    pub fn allocate(&mut self, ty: TypeId, name: &str) -> Place {
        let allocated = self.memory_type(ty);
        let place = Place::memory(ty, self.ir.alloca(allocated, name));
        self.clear_bit_fields(place);
        place
    }

    /// Zeroes the bit-fields. A store to one reads its neighbours, so undefined neighbours would make it undefined too.
    fn clear_bit_fields(&mut self, place: Place) {
        if !self.layouts.leaves(place.ty).has_bit_fields || !self.may_expand(place.ty) {
            return;
        }
        let is_struct = self.types.as_struct(place.ty).is_some();
        for index in 0..self.member_count(place.ty) {
            let unit = self.member(place, index);
            if is_struct && self.layouts.record(place.ty).slots[index as usize].holds_bits {
                let ty = self.value_type(unit.ty);
                let zero = self.ir.module.zero(ty);
                self.store(unit, zero);
            } else {
                self.clear_bit_fields(unit);
            }
        }
    }
}

/// The lowest `width` bits.
pub fn bit_mask(width: u32) -> u64 {
    u64::MAX.checked_shr(64u32.saturating_sub(width)).unwrap_or(0)
}
