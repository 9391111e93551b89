//! The IR types of HLSL's types: in registers, in private memory and in buffers.

use hlsl_interface::packing::Packing;
use hlsl_sema::objects::ObjectKind;
use hlsl_sema::types::{Numeric, Scalar, Shape, Type as Hlsl, TypeId};
use ir::Type;

use crate::generator::Generator;

pub fn scalar_type(scalar: Scalar) -> Type {
    match (scalar.is_float(), scalar.bits()) {
        (true, 16) => Type::F16,
        (true, 32) => Type::F32,
        (true, _) => Type::F64,
        (false, 1) => Type::I1,
        (false, 16) => Type::I16,
        (false, 32) => Type::I32,
        (false, _) => Type::I64,
    }
}

/// In memory a `bool` takes 32 bits.
pub fn memory_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::UInt } else { scalar }
}

impl Generator<'_> {
    pub fn numeric(&self, ty: TypeId) -> Numeric {
        self.types.numeric(ty).expect("the checker gave a numeric type")
    }

    /// Whether values of `ty` live in memory and never in a register.
    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Hlsl::Struct(_)) || self.layouts.array_parts(ty).is_some()
    }

    /// A vector, or for one lane the scalar itself.
    pub fn lanes_type(&mut self, scalar: Type, count: u32) -> Type {
        if count == 1 { scalar } else { self.module.vector_type(scalar, count) }
    }

    /// The type in a register. A matrix is one vector, row by row.
    pub fn value_type(&mut self, ty: TypeId) -> Type {
        match self.types.numeric(ty) {
            Some(numeric) => self.lanes_type(scalar_type(numeric.scalar), numeric.shape.count()),
            None => self.memory_type(ty),
        }
    }

    /// Whether a variable holds a matrix, or each of an array of them, column by column. Where nobody else can see
    /// variables, they spare the shuffles and keep the order of registers.
    pub fn lies_by_columns(&self, mut ty: TypeId) -> bool {
        if !self.interface.shares_variables() {
            return false;
        }
        while let Some((element, _)) = self.layouts.array_parts(ty) {
            ty = element;
        }
        self.types
            .numeric(ty)
            .is_some_and(|it| matches!(it.shape, Shape::Matrix(2.., 2..)) && !self.types.is_row_major(it))
    }

    /// Whether a variable of one type can stand for a variable of the other.
    pub fn lie_alike(&mut self, first: TypeId, second: TypeId) -> bool {
        self.memory_type(first) == self.memory_type(second)
            && self.lies_by_columns(first) == self.lies_by_columns(second)
    }

    /// The type in a variable.
    pub fn memory_type(&mut self, ty: TypeId) -> Type {
        if let Some(known) = self.memory_types[ty.index()] {
            return known;
        }
        let lowered = if let Some(numeric) = self.types.numeric(ty) {
            self.lanes_type(scalar_type(memory_scalar(numeric.scalar)), numeric.shape.count())
        } else if let Some((element, length)) = self.layouts.array_parts(ty) {
            let element = self.memory_type(element);
            self.module.array_type(element, length)
        } else {
            match self.types[ty] {
                Hlsl::Struct(_) => {
                    let slots = self.layouts.record(ty).slots.iter();
                    let fields: Vec<Type> = slots.map(|slot| self.memory_type(slot.ty)).collect();
                    self.module.add_struct(&self.struct_name("struct.", ty), &fields, false)
                }
                Hlsl::Object(object) if object.kind == ObjectKind::RayQuery => Type::I32,
                Hlsl::Object(object) if object.kind.is_stream() => self.module.vector_type(Type::I32, 2),
                Hlsl::Object(object) if object.kind.is_node() => self.node_handle_type(object.kind),
                Hlsl::Object(object) => self.handle_type(object),
                Hlsl::String => Type::PTR,
                _ => Type::VOID,
            }
        };
        self.memory_types[ty.index()] = Some(lowered);
        lowered
    }

    fn struct_name(&self, prefix: &str, ty: TypeId) -> String {
        let name = self.types.as_struct(ty).map_or("", |declared| &declared.name);
        [prefix, if name.is_empty() { "anon" } else { name }].concat()
    }

    /// The type in a buffer, with all its padding spelled out.
    pub fn buffer_type(&mut self, ty: TypeId, packing: Packing) -> Type {
        if let Some(numeric) = self.types.numeric(ty) {
            let grid = self.layouts.grid(numeric, packing);
            let vector = self.lanes_type(scalar_type(self.layouts.buffer_scalar(numeric.scalar)), grid.length);
            return if grid.count == 1 { vector } else { self.padded_array(vector, grid.count, grid.stride, packing) };
        }
        if let Some((element, length)) = self.layouts.array_parts(ty) {
            let lowered = self.buffer_type(element, packing);
            return self.padded_array(lowered, length, self.layouts.stride(element, packing), packing);
        }
        if self.types.as_struct(ty).is_none() {
            return self.module.struct_type(&[], true);
        }
        if let Some(&known) = self.buffer_types.get(&(ty, packing)) {
            return known;
        }
        let members = self.layouts.record(ty).slots.iter().map(|slot| (slot.ty, slot.offset(packing)));
        let members: Vec<_> = members.filter(|&(ty, _)| self.layouts.size(ty, packing) > 0).collect();
        let name = self.struct_name(if packing == Packing::Rows { "__cblayout_" } else { "__sblayout_" }, ty);
        let lowered = self.padded_struct(&name, &members, self.layouts.size(ty, packing), packing);
        self.buffer_types.insert((ty, packing), lowered);
        lowered
    }

    /// A packed struct of `size` bytes, with each member at its offset. The offsets ascend.
    pub fn padded_struct(&mut self, name: &str, members: &[(TypeId, u32)], size: u32, packing: Packing) -> Type {
        let (mut fields, mut end) = (Vec::with_capacity(members.len() + 4), 0);
        for &(ty, offset) in members {
            fields.extend(self.padding(offset.saturating_sub(end), packing));
            let field = self.buffer_type(ty, packing);
            fields.push(field);
            end = offset.saturating_add(self.module.size_of(field) as u32);
        }
        fields.extend(self.padding(size.saturating_sub(end), packing));
        self.module.add_struct(name, &fields, true)
    }

    /// The last element has no padding, since what follows the array may use the rest of its row.
    fn padded_array(&mut self, element: Type, length: u32, stride: u32, packing: Packing) -> Type {
        match self.padding(stride.saturating_sub(self.module.size_of(element) as u32), packing) {
            Some(padding) if length > 1 => {
                let padded = self.module.struct_type(&[element, padding], true);
                let leading = self.module.array_type(padded, length - 1);
                self.module.struct_type(&[leading, element], true)
            }
            _ => self.module.array_type(element, length),
        }
    }

    fn padding(&mut self, bytes: u32, packing: Packing) -> Option<Type> {
        (bytes > 0).then(|| match packing {
            Packing::Rows => self.module.target_type("dx.Padding", &[], &[bytes]),
            Packing::Natural => self.module.array_type(Type::I8, bytes),
        })
    }
}
