//! Describes each declared resource and the layout of its contents, and the parameters of exported functions.

use std::rc::Rc;

use dxil::resource::{ComponentType, ResourceClass};
use hlsl_sema::hir::{BufferId, FunctionId, GlobalId, Modifiers, Storage};
use hlsl_sema::types::{self, Numeric, Scalar, TypeId, Types};
use ir::{Module, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use shader::layout::{DataType, Declaration, Form, Member, Number, Shape};
use shader::{Direction, LinkedStruct, Parameter};

use crate::Interface;
use crate::packing::{Packing, component_type, rows_and_columns};

struct Describer<'a> {
    interface: &'a Interface<'a>,
    known: FxHashMap<(TypeId, Packing), Rc<DataType>>,
}

impl Interface<'_> {
    pub fn declarations(&self) -> Vec<Declaration> {
        let mut describer = Describer { interface: self, known: FxHashMap::default() };
        let mut declarations = Vec::new();
        for (global, id) in self.program.globals.iter().zip((0..).map(GlobalId)) {
            if let Storage::Buffer(buffer) = global.storage
                && self.program[buffer].members[0] == id
            {
                declarations.push(describer.block(buffer));
            }
            if matches!(global.storage, Storage::Resource | Storage::Buffer(_)) {
                declarations.extend(describer.resource(id));
            }
        }
        declarations
    }

    /// The result of a library's function, and then each parameter that it has in IR.
    pub fn parameters(&self, id: FunctionId) -> Vec<Parameter> {
        let declared = &self.program[id];
        let parameter = |direction, ty| Parameter { direction, number: self.innermost_number(ty) };
        let mut parameters = vec![parameter(Direction::Out, declared.result)];
        if declared.result != TypeId::VOID && self.types.numeric(declared.result).is_none() {
            // It is returned through a pointer.
            parameters.insert(0, parameter(Direction::Out, TypeId::VOID));
        }
        parameters.extend(declared.this.map(|ty| parameter(Direction::InOut, ty)));
        parameters.extend(declared.params.iter().map(|&param| {
            let param = &self.program[param];
            let direction = match (param.modifiers.contains(Modifiers::IN), param.modifiers.contains(Modifiers::OUT)) {
                (_, false) => Direction::In,
                (false, true) => Direction::Out,
                (true, true) => Direction::InOut,
            };
            parameter(direction, param.ty)
        }));
        parameters
    }

    /// The structs among and within `types` that have a matrix or a vector of one. `in_memory` has each type's form in IR.
    pub fn linked_structs(&self, types: &[TypeId], module: &Module, in_memory: &[Option<Type>]) -> Vec<LinkedStruct> {
        let mut linked = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = types.to_vec();
        while let Some(ty) = pending.pop().map(|ty| self.types.innermost(ty)) {
            if self.types.as_struct(ty).is_none() || !seen.insert(ty) {
                continue;
            }
            let slots = &self.layouts.record(ty).slots;
            pending.extend(slots.iter().map(|slot| slot.ty));
            let fields: Vec<_> = slots.iter().map(|slot| self.innermost_number(slot.ty)).collect();
            if fields.iter().flatten().any(|number| number.has_own_linked_type()) {
                let name = in_memory[ty.index()].and_then(|lowered| module.struct_name(lowered));
                linked.extend(name.map(|name| LinkedStruct { name: name.into(), fields }));
            }
        }
        linked
    }

    fn innermost_number(&self, ty: TypeId) -> Option<Number> {
        Some(self.number(self.types.numeric(self.types.innermost(ty))?, Packing::Natural))
    }

    fn number(&self, numeric: Numeric, packing: Packing) -> Number {
        let (rows, columns) = rows_and_columns(numeric.shape);
        let grid = self.layouts.grid(numeric, packing);
        let [row_stride, column_stride] = grid.steps();
        let shape = match numeric.shape {
            types::Shape::Scalar => Shape::Scalar,
            types::Shape::Vector(_) => Shape::Vector,
            types::Shape::Matrix(..) if grid.is_transposed => Shape::ColumnMajor,
            types::Shape::Matrix(..) => Shape::RowMajor,
        };
        let component = component_type(Numeric { scalar: self.layouts.buffer_scalar(numeric.scalar), ..numeric });
        let declared = if numeric.scalar == Scalar::Bool { ComponentType::I1 } else { component_type(numeric) };
        Number { component, declared, shape, rows, columns, row_stride, column_stride }
    }
}

/// A resource inside a buffer is a binding of its own.
fn is_reflected(types: &Types, ty: TypeId) -> bool {
    types.object(types.innermost(ty)).is_none()
}

impl Describer<'_> {
    fn resource(&mut self, id: GlobalId) -> Option<Declaration> {
        use hlsl_sema::objects::ObjectKind::{ConstantBuffer, TextureBuffer};
        let Interface { program, types, .. } = *self.interface;
        let object = types.object(types.innermost(program[id].ty))?;
        let packing =
            if matches!(object.kind, ConstantBuffer | TextureBuffer) { Packing::Rows } else { Packing::Natural };
        let array_parts = |ty| self.interface.layouts.array_parts(ty);
        let arrays = std::iter::successors(array_parts(program[id].ty), |&(element, _)| array_parts(element));
        Some(Declaration {
            name: self.interface.resource_name(id),
            span: program[id].span,
            class: ResourceClass::from_register_letter(object.kind.register_class()?)?,
            type_name: types.name(program[id].ty),
            dimensions: arrays.map(|(_, length)| if length == u32::MAX { 0 } else { length }).collect(),
            contents: (object.element != TypeId::VOID).then(|| self.data_type(object.element, packing)),
        })
    }

    fn block(&mut self, id: BufferId) -> Declaration {
        let Interface { program, types, layouts, .. } = *self.interface;
        let laid_out = self.interface.lay_out_buffer(id);
        let offsets: FxHashMap<_, _> = laid_out.members.iter().map(|member| (member.global, member.offset)).collect();
        let mut members: Vec<Member> = Vec::with_capacity(offsets.len());
        for &global in program[id].members.iter().filter(|&&global| is_reflected(types, program[global].ty)) {
            let declared = &program[global];
            let offset = offsets.get(&global).copied().unwrap_or_else(|| {
                layouts.place_in_rows(
                    declared.ty,
                    members.last().map_or(0, |last| last.offset.saturating_add(last.ty.size)),
                )
            });
            let ty = self.data_type(declared.ty, Packing::Rows);
            let name = self.interface.qualified_name(global);
            members.push(Member { name, span: declared.span, offset, row_offset: offset, bits: None, ty });
        }
        let form = Form::Struct(members);
        let name = program.name(program[id].name);
        let (class, keyword) =
            if program[id].is_tbuffer { (ResourceClass::Srv, "tbuffer") } else { (ResourceClass::Cbv, "cbuffer") };
        let contents = Some(Rc::new(DataType::new(name.into(), laid_out.size, form)));
        Declaration {
            name: name.into(),
            span: program[id].span,
            class,
            type_name: keyword.into(),
            dimensions: Vec::new(),
            contents,
        }
    }

    fn data_type(&mut self, ty: TypeId, packing: Packing) -> Rc<DataType> {
        if let Some(known) = self.known.get(&(ty, packing)) {
            return known.clone();
        }
        let Interface { types, layouts, .. } = *self.interface;
        let form = if let Some(numeric) = types.numeric(ty) {
            Form::Number(self.interface.number(numeric, packing))
        } else if let Some((element, length)) = layouts.array_parts(ty) {
            Form::Array { element: self.data_type(element, packing), length, stride: layouts.stride(element, packing) }
        } else {
            Form::Struct(self.members(ty, packing))
        };
        let is_class = types.as_struct(ty).is_some_and(|declared| declared.is_class);
        let described = Rc::new(DataType { name: types.name(ty), size: layouts.size(ty, packing), form, is_class });
        self.known.insert((ty, packing), described.clone());
        described
    }

    /// The base, unless it is empty, and the named fields that are no resources.
    fn members(&mut self, ty: TypeId, packing: Packing) -> Vec<Member> {
        let Interface { program, types, layouts, .. } = *self.interface;
        let Some(declared) = types.as_struct(ty) else { return vec![] };
        let base = declared.base.map(|base| {
            let stored = types.as_struct(base).filter(|_| layouts.size(base, packing) > 0);
            (stored.map_or("", types::Struct::identifier).to_owned(), declared.span, base, None)
        });
        let fields = declared
            .fields
            .iter()
            .map(|field| (program.name(field.name).into(), field.span, field.ty, field.bit_width));
        let record = layouts.record(ty);
        let parts = base.into_iter().chain(fields).zip(&record.parts);
        let stored = parts.filter(|((name, _, ty, _), _)| !name.is_empty() && is_reflected(types, *ty));
        let members = stored.map(|((name, span, ty, width), part)| Member {
            name,
            span,
            offset: record.slots[part.slot as usize].offset(packing),
            row_offset: record.slots[part.slot as usize].offset(Packing::Rows),
            bits: width.map(|width| (part.shift.into(), width.into())),
            ty: self.data_type(ty, packing),
        });
        members.collect()
    }
}
