//! The IR types of HLSL's types: in registers, in private memory and in buffers.

use dxil::resource::{FeedbackKind, HandleType, Properties, ResourceClass, ResourceKind, SamplerKind};
use hlsl_interface::packing::{Layouts, Packing, component_type};
use hlsl_sema::objects::{Object, ObjectKind};
use hlsl_sema::types::{Numeric, Scalar, Shape, Type as Hlsl, TypeId, Types};
use ir::{Module, Type};
use rustc_hash::FxHashMap;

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

    pub fn value_type(&mut self, ty: TypeId) -> Type {
        self.ir_types.value_type(&mut self.ir.module, ty)
    }

    pub fn memory_type(&mut self, ty: TypeId) -> Type {
        self.ir_types.memory_type(&mut self.ir.module, ty)
    }

    /// Whether a variable of one type can stand for a variable of the other.
    pub fn have_same_layout(&mut self, first: TypeId, second: TypeId) -> bool {
        self.memory_type(first) == self.memory_type(second)
            && self.ir_types.is_stored_by_columns(first) == self.ir_types.is_stored_by_columns(second)
    }
}

pub struct IrTypes<'a> {
    types: &'a Types,
    layouts: &'a Layouts<'a>,
    /// Whether code outside this module can see its variables.
    shares_variables: bool,
    memory_types: Vec<Option<Type>>,
    buffer_types: FxHashMap<(TypeId, Packing), Type>,
}

impl<'a> IrTypes<'a> {
    pub fn new(layouts: &'a Layouts<'a>, shares_variables: bool) -> IrTypes<'a> {
        let types = layouts.types;
        IrTypes {
            types,
            layouts,
            shares_variables,
            memory_types: vec![None; types.count()],
            buffer_types: FxHashMap::default(),
        }
    }

    /// By HLSL type: its type in a variable, if that has been asked for.
    pub fn in_memory(&self) -> &[Option<Type>] {
        &self.memory_types
    }

    pub fn handle_type(&mut self, module: &mut Module, object: Object) -> Type {
        let class = object.kind.register_class().and_then(ResourceClass::from_register_letter);
        let kind = object.kind.resource_kind();
        let mut properties = Properties::new(class.expect("a resource has a class"), kind);
        properties.rasterizer_ordered = object.kind.is_rasterizer_ordered();
        properties.globally_coherent = object.globally_coherent;
        properties.has_counter =
            matches!(object.kind, ObjectKind::AppendStructuredBuffer | ObjectKind::ConsumeStructuredBuffer);
        let mut element = Type::VOID;
        match kind {
            ResourceKind::StructuredBuffer => element = self.buffer_type(module, object.element, Packing::Natural),
            ResourceKind::CBuffer | ResourceKind::TBuffer => {
                element = self.buffer_type(module, object.element, Packing::Rows)
            }
            _ if object.kind == ObjectKind::SamplerComparisonState => properties.sampler = SamplerKind::Comparison,
            _ if kind.is_feedback() => properties.feedback = FeedbackKind::from_code(object.count).unwrap_or_default(),
            _ if kind.is_typed() => {
                let channels = channels_of(self.layouts, object.element);
                properties.component = component_type(channels);
                properties.sample_count = object.count;
                element = lanes_type(module, scalar_type(memory_scalar(channels.scalar)), channels.shape.count());
            }
            _ => {}
        }
        HandleType { properties, element }.to_type(module)
    }

    /// The type in a register. A matrix is one vector, row by row.
    pub fn value_type(&mut self, module: &mut Module, ty: TypeId) -> Type {
        match self.types.numeric(ty) {
            Some(numeric) => lanes_type(module, scalar_type(numeric.scalar), numeric.shape.count()),
            None => self.memory_type(module, ty),
        }
    }

    /// Whether a variable holds a matrix, or each of an array of them, column by column. Variables that no other module
    /// sees hold matrices by rows, as registers do, which saves the shuffles.
    pub fn is_stored_by_columns(&self, mut ty: TypeId) -> bool {
        if !self.shares_variables {
            return false;
        }
        while let Some((element, _)) = self.layouts.array_parts(ty) {
            ty = element;
        }
        self.types
            .numeric(ty)
            .is_some_and(|it| matches!(it.shape, Shape::Matrix(2.., 2..)) && !self.types.is_row_major(it))
    }

    /// The type in a variable.
    pub fn memory_type(&mut self, module: &mut Module, ty: TypeId) -> Type {
        if let Some(known) = self.memory_types[ty.index()] {
            return known;
        }
        let lowered = if let Some(numeric) = self.types.numeric(ty) {
            lanes_type(module, scalar_type(memory_scalar(numeric.scalar)), numeric.shape.count())
        } else if let Some((element, length)) = self.layouts.array_parts(ty) {
            let element = self.memory_type(module, element);
            module.array_type(element, length)
        } else {
            match self.types[ty] {
                Hlsl::Struct(_) => {
                    let slots = self.layouts.record(ty).slots.iter();
                    let fields: Vec<Type> = slots.map(|slot| self.memory_type(module, slot.ty)).collect();
                    module.add_struct(&self.struct_name("struct.", ty), &fields, false)
                }
                Hlsl::Object(object) if object.kind == ObjectKind::RayQuery => Type::I32,
                Hlsl::Object(object) if object.kind.is_stream() => module.vector_type(Type::I32, 2),
                Hlsl::Object(object) if object.kind.is_node() => node_handle_type(module, object.kind),
                Hlsl::Object(object) => self.handle_type(module, object),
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
    pub fn buffer_type(&mut self, module: &mut Module, ty: TypeId, packing: Packing) -> Type {
        if let Some(numeric) = self.types.numeric(ty) {
            let grid = self.layouts.grid(numeric, packing);
            let vector = lanes_type(module, scalar_type(self.layouts.buffer_scalar(numeric.scalar)), grid.length);
            return if grid.count == 1 {
                vector
            } else {
                padded_array(module, vector, grid.count, grid.stride, packing)
            };
        }
        if let Some((element, length)) = self.layouts.array_parts(ty) {
            let lowered = self.buffer_type(module, element, packing);
            return padded_array(module, lowered, length, self.layouts.stride(element, packing), packing);
        }
        if self.types.as_struct(ty).is_none() {
            return module.struct_type(&[], true);
        }
        if let Some(&known) = self.buffer_types.get(&(ty, packing)) {
            return known;
        }
        let members = self.layouts.record(ty).slots.iter().map(|slot| (slot.ty, slot.offset(packing)));
        let members: Vec<_> = members.filter(|&(ty, _)| self.layouts.size(ty, packing) > 0).collect();
        let name = self.struct_name(if packing == Packing::Rows { "__cblayout_" } else { "__sblayout_" }, ty);
        let lowered = self.padded_struct(module, &name, &members, self.layouts.size(ty, packing), packing);
        self.buffer_types.insert((ty, packing), lowered);
        lowered
    }

    /// A packed struct of `size` bytes, with each member at its offset. The offsets ascend.
    pub fn padded_struct(
        &mut self,
        module: &mut Module,
        name: &str,
        members: &[(TypeId, u32)],
        size: u32,
        packing: Packing,
    ) -> Type {
        let mut fields = Vec::with_capacity(members.len() + 4);
        let mut end = 0;
        for &(ty, offset) in members {
            fields.extend(padding(module, offset.saturating_sub(end), packing));
            let field = self.buffer_type(module, ty, packing);
            fields.push(field);
            end = offset.saturating_add(module.size_of(field) as u32);
        }
        fields.extend(padding(module, size.saturating_sub(end), packing));
        module.add_struct(name, &fields, true)
    }
}

/// The last element has no padding, since what follows the array may use the rest of its row.
fn padded_array(module: &mut Module, element: Type, length: u32, stride: u32, packing: Packing) -> Type {
    match padding(module, stride.saturating_sub(module.size_of(element) as u32), packing) {
        Some(padding) if length > 1 => {
            let padded = module.struct_type(&[element, padding], true);
            let leading = module.array_type(padded, length - 1);
            module.struct_type(&[leading, element], true)
        }
        _ => module.array_type(element, length),
    }
}

fn padding(module: &mut Module, bytes: u32, packing: Packing) -> Option<Type> {
    (bytes > 0).then(|| match packing {
        Packing::Rows => module.target_type("dx.Padding", &[], &[bytes]),
        Packing::Natural => module.array_type(Type::I8, bytes),
    })
}

/// A vector, or for one lane the scalar itself.
pub fn lanes_type(module: &mut Module, scalar: Type, count: u32) -> Type {
    if count == 1 { scalar } else { module.vector_type(scalar, count) }
}

/// The channels that a resource has for elements of type `ty`, whose scalars are all of one type.
pub fn channels_of(layouts: &Layouts, ty: TypeId) -> Numeric {
    let first_part = |&ty: &TypeId| match layouts.types.as_struct(ty) {
        Some(declared) => declared.parts().find(|&part| layouts.leaves(part).scalars > 0),
        None => layouts.array_parts(ty).map(|(element, _)| element),
    };
    let first = std::iter::successors(Some(ty), first_part).last().and_then(|leaf| layouts.types.numeric(leaf));
    let shape = Shape::Vector(layouts.leaves(ty).scalars.clamp(1, 4) as u8);
    Numeric { shape, ..first.unwrap_or(Numeric::new(Scalar::Float, shape)) }
}

pub fn node_handle_type(module: &mut Module, kind: ObjectKind) -> Type {
    module.target_type(if kind.holds_records() { "dx.NodeRecords" } else { "dx.NodeOutput" }, &[], &[])
}
