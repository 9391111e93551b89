//! Places: where a value is, and the way from a whole to its parts.
//!
//! A place costs no code until it is read or written, beyond the arithmetic on its indices.

use hlsl_interface::packing::{Packing, rows_and_columns};
use hlsl_sema::hir::{GlobalId, Swizzle};
use hlsl_sema::objects::Object;
use hlsl_sema::types::{Shape, TypeId};
use ir::{Type, Value};
use smallvec::SmallVec;

use crate::emit::{Emitter, Values};
use crate::generator::Generator;

#[derive(Clone, Copy)]
pub struct Place {
    pub ty: TypeId,
    pub at: Location,
    /// What is meant of the number at `at`, if not all of it.
    pub selection: Option<Selection>,
    /// Whether what is stored here must be computed without fast-math.
    pub is_precise: bool,
}

#[derive(Clone, Copy)]
pub enum Location {
    /// A number or a handle in a register.
    Value(Value),
    Memory(Value, Sharing),
    Buffer(Address),
    Texel(Texel),
    /// Resources that the application binds: those of a global, from the one with this number on.
    Binding(GlobalId, Offset),
}

/// Who may write some memory, which decides whether it must be copied before it is kept or passed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// Only the expression that made it knows it.
    Temporary,
    /// Nobody writes it any more.
    Constant,
    /// Only this function, through one variable.
    Local,
    /// Any function.
    Global,
}

#[derive(Clone, Copy)]
pub struct Address {
    pub base: Base,
    pub offset: Offset,
    /// The resources of a struct in a constant buffer, as for [`Location::Binding`].
    pub resources: Option<(GlobalId, Offset)>,
}

#[derive(Clone, Copy)]
pub enum Base {
    /// A pointer into a constant or texture buffer. Offsets that are not constant are already in it.
    Constant(Value),
    Structured {
        handle: Value,
        index: Value,
        /// Whether a copy of the element may be left out, and its parts be read where they are used.
        is_read_in_place: bool,
    },
    /// The handle of a byte-address buffer.
    Bytes(Value),
}

impl Base {
    pub fn packing(self) -> Packing {
        if matches!(self, Base::Constant(_)) { Packing::Rows } else { Packing::Natural }
    }
}

/// An element of a texture or a typed buffer.
#[derive(Clone, Copy)]
pub struct Texel {
    pub handle: Value,
    pub object: Object,
    pub coordinates: Value,
    /// The mip level or the sample.
    pub level: Option<Value>,
    /// The first channel, for a part of an element that is a struct or an array.
    pub channel: Offset,
}

/// A sum of `i32`s, whose constant terms are added up apart.
#[derive(Clone, Copy, Default)]
pub struct Offset {
    pub constant: u32,
    pub dynamic: Option<Value>,
}

impl Offset {
    pub fn plus(self, amount: u32) -> Offset {
        Offset { constant: self.constant.wrapping_add(amount), ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Selection {
    Elements(Elements),
    Bits { shift: u8, width: u8 },
}

/// Some elements of a vector or matrix.
#[derive(Clone, Copy)]
pub struct Elements {
    pub whole: TypeId,
    pub numbers: Swizzle,
    /// Rows and columns that are known only at run time, and are added to those of each element.
    pub moved_by: [Option<Value>; 2],
}

impl Place {
    pub fn new(ty: TypeId, at: Location) -> Place {
        Place { ty, at, selection: None, is_precise: false }
    }

    pub fn value(ty: TypeId, value: Value) -> Place {
        Place::new(ty, Location::Value(value))
    }

    /// Memory that nothing else reaches while this place is in use.
    pub fn memory(ty: TypeId, pointer: Value) -> Place {
        Place::new(ty, Location::Memory(pointer, Sharing::Local))
    }

    pub fn buffer(ty: TypeId, base: Base, offset: Offset) -> Place {
        Place::new(ty, Location::Buffer(Address { base, offset, resources: None }))
    }

    pub fn sharing(&self) -> Option<Sharing> {
        if let (Location::Memory(_, sharing), None) = (self.at, self.selection) { Some(sharing) } else { None }
    }

    pub fn shared_as(self, sharing: Sharing) -> Place {
        match self.at {
            Location::Memory(pointer, _) => Place { at: Location::Memory(pointer, sharing), ..self },
            _ => self,
        }
    }

    /// Visits the values in it that belong to a function: all but constants and the addresses of globals.
    pub fn for_each_variable_value(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        let mut values: SmallVec<[Option<&mut Value>; 8]> = SmallVec::new();
        match &mut self.at {
            Location::Value(value) | Location::Memory(value, _) => values.push(Some(value)),
            Location::Buffer(Address { base, offset, resources }) => {
                match base {
                    Base::Constant(value) | Base::Bytes(value) => values.push(Some(value)),
                    Base::Structured { handle, index, .. } => values.extend([Some(handle), Some(index)]),
                }
                values.push(offset.dynamic.as_mut());
                values.push(resources.as_mut().and_then(|(_, first)| first.dynamic.as_mut()));
            }
            Location::Texel(Texel { handle, coordinates, level, channel, .. }) => {
                values.extend([Some(handle), Some(coordinates), level.as_mut(), channel.dynamic.as_mut()]);
            }
            Location::Binding(_, first) => values.push(first.dynamic.as_mut()),
        }
        if let Some(Selection::Elements(elements)) = &mut self.selection {
            values.extend(elements.moved_by.iter_mut().map(Option::as_mut));
        }
        values.into_iter().flatten().filter(|value| !value.is_constant()).for_each(visit);
    }

    /// Whether it will hold the same value whenever it is read.
    pub fn is_immutable(&self) -> bool {
        match self.at {
            Location::Value(_) | Location::Binding(..) => true,
            Location::Memory(_, sharing) => matches!(sharing, Sharing::Constant | Sharing::Temporary),
            Location::Buffer(address) => {
                matches!(address.base, Base::Constant(_) | Base::Structured { is_read_in_place: true, .. })
            }
            Location::Texel(_) => false,
        }
    }
}

/// The element numbers from `first` on.
pub fn consecutive(first: u32, count: u32) -> Swizzle {
    swizzle_of(first..first + count)
}

pub fn swizzle_of(numbers: impl IntoIterator<Item = u32>) -> Swizzle {
    let mut swizzle = Swizzle::default();
    numbers.into_iter().for_each(|number| swizzle.push(number as u8));
    swizzle
}

impl Generator<'_> {
    pub fn base(&mut self, whole: Place) -> Place {
        self.slot(whole, 0)
    }

    /// One of a struct's own fields.
    pub fn field(&mut self, whole: Place, index: u32) -> Place {
        let declared = self.types.as_struct(whole.ty).expect("only structs have fields");
        let field = &declared.fields[index as usize];
        let part = self.layouts.record(whole.ty).parts[index as usize + usize::from(declared.base.is_some())];
        let slot = self.slot(whole, part.slot);
        if let Location::Memory(Value::Inst(pointer), _) = slot.at {
            self.ir.module.set_name(pointer, self.program.name(field.name));
        }
        Place {
            ty: field.ty,
            at: slot.at,
            selection: field.bit_width.map(|width| Selection::Bits { shift: part.shift, width }),
            is_precise: slot.is_precise,
        }
    }

    /// One unit of a struct's storage.
    pub fn slot(&mut self, whole: Place, index: u32) -> Place {
        let slot = self.layouts.record(whole.ty).slots[index as usize];
        let at = match whole.at {
            Location::Memory(pointer, sharing) => {
                let index = self.ir.int(index);
                Location::Memory(self.member_pointer(whole.ty, pointer, index), sharing)
            }
            Location::Buffer(Address { base, offset, resources }) => Location::Buffer(Address {
                base,
                offset: offset.plus(slot.offset(base.packing())),
                resources: resources.map(|(global, first)| (global, first.plus(slot.before.objects))),
            }),
            Location::Texel(texel) => {
                Location::Texel(Texel { channel: texel.channel.plus(slot.before.scalars), ..texel })
            }
            Location::Binding(global, first) => Location::Binding(global, first.plus(slot.before.objects)),
            Location::Value(_) => unreachable!("no struct is in a register"),
        };
        let is_precise = whole.is_precise || slot.is_precise;
        Place { ty: slot.ty, at, is_precise, ..whole }
    }

    /// An element of an array or a vector, or a row of a matrix. `index` is an `i32`.
    pub fn element(&mut self, whole: Place, index: Value) -> Place {
        let Some((ty, _)) = self.layouts.array_parts(whole.ty) else { return self.numeric_element(whole, index) };
        let at = match whole.at {
            Location::Memory(pointer, sharing) => {
                Location::Memory(self.member_pointer(whole.ty, pointer, index), sharing)
            }
            Location::Buffer(address) => {
                let objects = self.layouts.leaves(ty).objects;
                let resources = address.resources.filter(|_| objects > 0);
                let resources = resources.map(|(global, first)| (global, self.ir.advance(first, index, objects)));
                let stride = self.layouts.stride(ty, address.base.packing());
                Location::Buffer(Address { resources, ..self.ir.advance_address(address, index, stride) })
            }
            Location::Texel(texel) => {
                let channel = self.ir.advance(texel.channel, index, self.layouts.leaves(ty).scalars);
                Location::Texel(Texel { channel, ..texel })
            }
            Location::Binding(global, first) => {
                Location::Binding(global, self.ir.advance(first, index, self.layouts.leaves(ty).objects))
            }
            Location::Value(_) => unreachable!("no array is in a register"),
        };
        Place { ty, at, ..whole }
    }

    fn numeric_element(&mut self, whole: Place, index: Value) -> Place {
        let numeric = self.numeric(whole.ty);
        let (shape, count) = match numeric.shape {
            Shape::Matrix(rows, columns) => (Shape::Vector(columns), rows.into()),
            shape => (Shape::Scalar, shape.count()),
        };
        let ty = TypeId::numeric(numeric.scalar, shape);
        let width = shape.count();
        if let Some(index) = self.ir.module.int_value(index).or((count == 1).then_some(0)) {
            // An index that is out of range reads nothing defined and writes nowhere.
            if index >= count.into() {
                return self.allocate(ty, "outside");
            }
            return self.select_elements(whole, consecutive(index as u32 * width, width), ty);
        }
        let mut elements = self.elements_of(whole);
        let (_, columns) = rows_and_columns(self.numeric(elements.whole).shape);
        let first = elements.numbers.elements().next().map_or(0, u32::from);
        let is_run = elements.numbers == consecutive(first, count * width);
        let numbers: SmallVec<[u8; 16]> = elements.numbers.elements().collect();
        let is_in_one_row =
            |row: &[u8]| row.windows(2).all(|pair| pair[0] + 1 == pair[1] && u32::from(pair[1]) % columns > 0);
        if !numbers.chunks(width as usize).all(is_in_one_row) {
            // A cast has made rows that the whole does not have.
            let value = Place::value(whole.ty, self.load(whole));
            return self.numeric_element(value, index);
        }
        let mut moves = [None, Some(index)];
        if is_run && shape != Shape::Scalar && width == columns {
            moves.reverse();
            elements.numbers = consecutive(first, width);
        } else if is_run && first % columns + count * width <= columns && width == 1 {
            elements.numbers = consecutive(first, 1);
        } else {
            // The elements are scattered, so the row and the column of each are looked up.
            moves = [0, 1].map(|axis| {
                let starts = elements.numbers.elements().step_by(width as usize).map(u32::from);
                let table: Values = starts.map(|start| self.ir.int([start / columns, start % columns][axis])).collect();
                let table = self.ir.module.const_vector(&table);
                Some(self.ir.b().extract_element(table, index))
            });
            elements.numbers = consecutive(0, width);
        }
        for (total, step) in elements.moved_by.iter_mut().zip(moves) {
            *total = self.ir.optional_sum(*total, step);
        }
        Place { ty, selection: Some(Selection::Elements(elements)), ..whole }
    }

    /// The elements with these numbers, as a value of type `ty`.
    pub fn select_elements(&mut self, mut whole: Place, numbers: Swizzle, ty: TypeId) -> Place {
        if matches!(whole.selection, Some(Selection::Bits { .. })) {
            if numbers.count() == 1 {
                return whole;
            }
            whole = Place::value(whole.ty, self.load(whole));
        }
        let outer = self.elements_of(whole);
        let number = |inner: u8| outer.numbers.elements().nth(inner.into()).map_or(0, u32::from);
        let numbers = swizzle_of(numbers.elements().map(number));
        Place { ty, selection: Some(Selection::Elements(Elements { numbers, ..outer })), ..whole }
    }

    /// The elements of a numeric place: those selected, or else all.
    pub fn elements_of(&self, place: Place) -> Elements {
        match place.selection {
            Some(Selection::Elements(elements)) => elements,
            _ => {
                let numbers = consecutive(0, self.numeric(place.ty).shape.count());
                Elements { whole: place.ty, numbers, moved_by: [None; 2] }
            }
        }
    }

    /// The number of each selected element in its whole, as an `i32`.
    pub fn element_indices(&mut self, elements: Elements) -> Values {
        let (_, columns) = rows_and_columns(self.numeric(elements.whole).shape);
        let mut start = Offset::default();
        for (index, step) in elements.moved_by.into_iter().zip([columns, 1]) {
            start = index.map_or(start, |index| self.ir.advance(start, index, step));
        }
        elements.numbers.elements().map(|number| self.ir.offset_value(start.plus(number.into()))).collect()
    }

    pub fn member_pointer(&mut self, whole: TypeId, pointer: Value, index: Value) -> Value {
        let source = self.memory_type(whole);
        self.ir.b().member_pointer(source, pointer, index)
    }
}

impl Emitter {
    /// `offset + index * stride`
    pub fn advance(&mut self, offset: Offset, index: Value, stride: u32) -> Offset {
        if let Some(index) = self.module.int_value(index) {
            return offset.plus((index as u32).wrapping_mul(stride));
        }
        let factor = self.int(stride);
        let scaled = if stride == 1 { index } else { self.b().mul(index, factor) };
        Offset { dynamic: self.optional_sum(offset.dynamic, Some(scaled)), ..offset }
    }

    pub fn advance_address(&mut self, address: Address, index: Value, stride: u32) -> Address {
        match address.base {
            Base::Constant(pointer) if !index.is_constant() => {
                let element = self.module.array_type(Type::I8, stride);
                let pointer = self.b().named("cbufferidx").gep(element, pointer, &[index]);
                Address { base: Base::Constant(pointer), ..address }
            }
            _ => Address { offset: self.advance(address.offset, index, stride), ..address },
        }
    }

    pub fn offset_value(&mut self, offset: Offset) -> Value {
        let constant = self.int(offset.constant);
        match offset.dynamic {
            Some(dynamic) if offset.constant == 0 => dynamic,
            Some(dynamic) => self.b().add(dynamic, constant),
            None => constant,
        }
    }

    fn optional_sum(&mut self, left: Option<Value>, right: Option<Value>) -> Option<Value> {
        if let (Some(left), Some(right)) = (left, right) { Some(self.b().add(left, right)) } else { left.or(right) }
    }
}
