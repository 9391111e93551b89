//! The layouts of buffers in IR that did not come from our front end, read from the types of their handles.

use std::rc::Rc;

use diagnostics::Span;
use dxil::resource::{ComponentType, Resource, ResourceKind};
use ir::text::type_text;
use ir::{Module, Type, TypeData};
use rustc_hash::FxHashMap;

use super::{DataType, Declaration, Form, Member, Number, ROW_BYTES, Shape};
use crate::{BufferMember, Resources, Shader};

/// The constant and structured buffers that the code binds. IR has no names for fields, and no signs for integers.
pub fn infer(shader: &Shader) -> Vec<Declaration> {
    let module = &shader.module;
    let resources = Resources::of(shader);
    let key = |member: &BufferMember| (module.value_type(member.buffer), member.offset);
    let globals: FxHashMap<_, _> =
        BufferMember::all(shader).iter().map(|member| (key(member), member.global)).collect();
    let mut readers = [false, true].map(|in_rows| Reader { module, in_rows, known: FxHashMap::default() });
    let declaration = |(index, resource): (usize, &Resource)| {
        let in_rows = resource.properties.kind == ResourceKind::CBuffer;
        if !in_rows && resource.properties.kind != ResourceKind::StructuredBuffer {
            return None;
        }
        let call = resources.calls(index).first()?;
        let mut contents = readers[usize::from(in_rows)].data_type(call.handle.element)?;
        if in_rows && let Form::Struct(members) = &mut Rc::make_mut(&mut contents).form {
            for member in members {
                if let Some(&global) = globals.get(&(module.type_of(call.inst), member.offset)) {
                    member.name = module.name(global).into();
                }
            }
        }
        let is_block = in_rows && matches!(contents.form, Form::Struct(_));
        let access = if resource.properties.is_uav() { "RW" } else { "" };
        let type_name = match in_rows {
            _ if is_block => "cbuffer".into(),
            true => format!("ConstantBuffer<{}>", contents.name),
            false => format!("{access}StructuredBuffer<{}>", hlsl_name(&contents)),
        };
        let length = if resource.binding.is_unbounded() { 0 } else { resource.binding.size };
        Some(Declaration {
            name: resource.name.clone(),
            span: resource.span,
            class: resource.properties.class,
            type_name,
            dimensions: Vec::from_iter((length != 1).then_some(length)),
            contents: Some(contents),
        })
    };
    resources.list.iter().enumerate().filter_map(declaration).collect()
}

/// Numbers are otherwise named as IR spells them.
fn hlsl_name(ty: &DataType) -> String {
    let Form::Number(Number { component, shape, columns, .. }) = ty.form else { return ty.name.clone() };
    let names = if component.is_float() { ["half", "float", "double"] } else { ["int16_t", "int", "int64_t"] };
    let scalar = names[component.bits() as usize / 32];
    if shape == Shape::Vector { format!("{scalar}{columns}") } else { scalar.into() }
}

struct Reader<'m> {
    module: &'m Module,
    /// Whether the elements of arrays start on rows, as in a constant buffer.
    in_rows: bool,
    known: FxHashMap<Type, Option<Rc<DataType>>>,
}

impl Reader<'_> {
    /// None for padding, and for what no buffer can hold.
    fn data_type(&mut self, ty: Type) -> Option<Rc<DataType>> {
        if !self.known.contains_key(&ty) {
            let name = self
                .module
                .struct_name(ty)
                .map_or_else(|| type_text(self.module, ty), |name| name.trim_start_matches("struct.").into());
            let read = self.form(ty).map(|(form, size)| Rc::new(DataType::new(name, size, form)));
            self.known.insert(ty, read);
        }
        self.known[&ty].clone()
    }

    fn form(&mut self, ty: Type) -> Option<(Form, u32)> {
        let module = self.module;
        if let Some(("dx.Layout", &[inner], [size, offsets @ ..])) = module.target_parts(ty) {
            return Some((self.members(inner, offsets.iter().copied()), *size));
        }
        if let Some((element, length)) = self.array(ty) {
            let element = self.data_type(element)?;
            let stride = if self.in_rows {
                element.size.checked_next_multiple_of(ROW_BYTES)?
            } else {
                module.size_of(module.member_type(ty, 0)?) as u32
            };
            let size = stride.checked_mul(length.checked_sub(1)?)?.checked_add(element.size)?;
            return Some((Form::Array { element, length, stride }, size));
        }
        if module.is_struct(ty) {
            return Some((
                self.members(ty, module.field_offsets(ty).map(|offset| offset as u32)),
                module.size_of(ty).try_into().ok()?,
            ));
        }
        let component = match module.scalar_type(ty) {
            Type::F16 => ComponentType::F16,
            Type::F32 => ComponentType::F32,
            Type::F64 => ComponentType::F64,
            Type::I16 => ComponentType::I16,
            Type::I32 => ComponentType::I32,
            Type::I64 => ComponentType::I64,
            _ => return None,
        };
        let columns = module.vector_len(ty).unwrap_or(1);
        let column_stride = component.bits() / 8;
        let size = columns * column_stride;
        let shape = if module.is_vector(ty) { Shape::Vector } else { Shape::Scalar };
        Some((
            Form::Number(Number {
                component,
                declared: component,
                shape,
                rows: 1,
                columns,
                row_stride: size,
                column_stride,
            }),
            size,
        ))
    }

    /// The element and length of an array, also in LLVM 22's padded form, `<{ [n-1 x <{ T, pad }>], T }>`.
    fn array(&self, ty: Type) -> Option<(Type, u32)> {
        match (self.module[ty], self.module.fields(ty)) {
            (TypeData::Array { element, len }, _) => Some((element, len)),
            (TypeData::Struct { packed: true, .. }, &[most, last]) => {
                let TypeData::Array { element, len } = self.module[most] else { return None };
                (self.module.fields(element).first() == Some(&last)).then_some((last, len.checked_add(1)?))
            }
            _ => None,
        }
    }

    fn members(&mut self, ty: Type, offsets: impl Iterator<Item = u32>) -> Form {
        let fields = self
            .module
            .fields(ty)
            .iter()
            .zip(offsets)
            .filter_map(|(&field, offset)| Some((self.data_type(field)?, offset)));
        let member = |((ty, offset), index)| Member {
            name: format!("field{index}"),
            span: Span::NONE,
            offset,
            row_offset: offset,
            bits: None,
            ty,
        };
        Form::Struct(fields.zip(0..).map(member).collect())
    }
}
