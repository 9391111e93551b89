//! The facts of reflection, as data.

use std::rc::Rc;

use dxil::resource::{Resource, ResourceKind};
use rustc_hash::FxHashMap;
use shader::layout::{DataType, Declaration, Form, Member, ROW_BYTES, Shape};

use super::{Trace, pictures};
use crate::json::{ReflectedBuffer, ReflectedType, ReflectedVariable, Reflection};

impl Trace {
    /// Bindings, buffers, types, signatures and counts. None unless the compile made a shader.
    pub fn reflection(&mut self) -> Option<Reflection> {
        let snapshot = self.snapshot(self.last()).filter(|_| self.summary.ok)?;
        let shader = &snapshot.shader;
        let metadata = self.metadata(self.last())?;
        let mut types = Types::default();
        let described = shader.resources.iter().zip(shader.resource_declarations()).zip(shader::used_members(shader));
        let buffers =
            described.filter_map(|((resource, declaration), used)| types.buffer(resource, declaration?, &used));
        Some(Reflection {
            target: metadata.target,
            entries: metadata.entries,
            resources: metadata.resources,
            buffers: buffers.collect(),
            types: types.list,
            signatures: pictures::describe_signatures(&shader.entries),
            counts: shader::counters(&shader.module).into_iter().map(|(name, count)| (name.into(), count)).collect(),
        })
    }
}

#[derive(Default)]
struct Types {
    list: Vec<ReflectedType>,
    indices: FxHashMap<*const DataType, u32>,
}

impl Types {
    fn buffer(&mut self, resource: &Resource, declaration: &Declaration, used: &[bool]) -> Option<ReflectedBuffer> {
        let kind = resource.properties.kind;
        let contents = declaration.contents.as_ref().filter(|_| kind.has_layout())?;
        let is_structured = kind == ResourceKind::StructuredBuffer;
        let variables = if declaration.is_block() {
            // As in Direct3D's reflection, the only variable of a buffer counts as used.
            let is_alone = used.len() == 1;
            contents
                .members()
                .iter()
                .zip(used)
                .map(|(member, &used)| self.variable(member, Some(used || is_alone)))
                .collect()
        } else {
            let name = if is_structured { "$Element" } else { &resource.name };
            vec![ReflectedVariable {
                name: name.into(),
                offset: 0,
                ty: self.add(contents),
                used: Some(true),
                bits: None,
            }]
        };
        let size = if is_structured { contents.size } else { contents.size.checked_next_multiple_of(ROW_BYTES)? };
        Some(ReflectedBuffer { name: resource.name.clone(), kind: kind.name().into(), size, variables })
    }

    fn variable(&mut self, member: &Member, used: Option<bool>) -> ReflectedVariable {
        let bits = member.bits.map(Into::into);
        ReflectedVariable { name: member.name.clone(), offset: member.offset, ty: self.add(&member.ty), used, bits }
    }

    fn add(&mut self, ty: &Rc<DataType>) -> u32 {
        if let Some(&index) = self.indices.get(&Rc::as_ptr(ty)) {
            return index;
        }
        let named = |kind: &str| ReflectedType {
            name: ty.name.clone(),
            kind: kind.into(),
            size: ty.size,
            ..Default::default()
        };
        let reflected = match &ty.form {
            Form::Number(number) => {
                let (kind, stride) = match number.shape {
                    Shape::Scalar => ("scalar", None),
                    Shape::Vector => ("vector", None),
                    Shape::RowMajor => ("rowMajor", Some(number.row_stride)),
                    Shape::ColumnMajor => ("columnMajor", Some(number.column_stride)),
                };
                let component = Some(number.component.name().into());
                ReflectedType {
                    component,
                    rows: Some(number.rows),
                    columns: Some(number.columns),
                    stride,
                    ..named(kind)
                }
            }
            Form::Array { element, length, stride } => ReflectedType {
                element: Some(self.add(element)),
                length: Some(*length),
                stride: Some(*stride),
                ..named("array")
            },
            Form::Struct(members) => ReflectedType {
                members: members.iter().map(|member| self.variable(member, None)).collect(),
                ..named("struct")
            },
        };
        let index = self.list.len() as u32;
        self.list.push(reflected);
        self.indices.insert(Rc::as_ptr(ty), index);
        index
    }
}
