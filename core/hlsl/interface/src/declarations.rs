//! Describes each declared resource and the layout of its contents.

use std::rc::Rc;

use dxil::resource::ResourceClass;
use hlsl_sema::hir::{BufferId, GlobalId, Storage};
use hlsl_sema::types::{Numeric, TypeId};
use rustc_hash::FxHashMap;
use shader::layout::{DataType, Declaration, Form, Member, Number};

use crate::Interface;
use crate::packing::{Packing, component_type, rows_and_columns};

struct Describer<'a> {
    interface: Interface<'a>,
    known: FxHashMap<(TypeId, Packing), Rc<DataType>>,
}

impl Interface<'_> {
    pub fn declarations(&self) -> Vec<Declaration> {
        let mut describer = Describer { interface: *self, known: FxHashMap::default() };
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
}

impl Describer<'_> {
    fn resource(&mut self, id: GlobalId) -> Option<Declaration> {
        use hlsl_sema::objects::ObjectKind::{ConstantBuffer, TextureBuffer};
        let Interface { program, types, .. } = self.interface;
        let object = types.object(types.innermost(program[id].ty))?;
        let packing =
            if matches!(object.kind, ConstantBuffer | TextureBuffer) { Packing::Rows } else { Packing::Natural };
        Some(Declaration {
            name: self.interface.qualified_name(id),
            span: program[id].span,
            class: ResourceClass::from_register_letter(object.kind.register_class()?)?,
            type_name: types.name(program[id].ty),
            contents: (object.element != TypeId::VOID).then(|| self.data_type(object.element, packing)),
        })
    }

    fn block(&mut self, id: BufferId) -> Declaration {
        let (program, laid_out) = (self.interface.program, self.interface.lay_out_buffer(id));
        let members = laid_out.members.iter().map(|member| Member {
            name: self.interface.qualified_name(member.global),
            span: program[member.global].span,
            offset: member.offset,
            bits: None,
            ty: self.data_type(program[member.global].ty, Packing::Rows),
        });
        let (form, name) = (Form::Struct(members.collect()), program.name(program[id].name));
        let (class, keyword) =
            if program[id].is_tbuffer { (ResourceClass::Srv, "tbuffer") } else { (ResourceClass::Cbv, "cbuffer") };
        let contents = Some(Rc::new(DataType { name: name.into(), size: laid_out.size, form }));
        Declaration { name: name.into(), span: program[id].span, class, type_name: keyword.into(), contents }
    }

    fn data_type(&mut self, ty: TypeId, packing: Packing) -> Rc<DataType> {
        if let Some(known) = self.known.get(&(ty, packing)) {
            return known.clone();
        }
        let Interface { types, layouts, .. } = self.interface;
        let form = if let Some(numeric) = types.numeric(ty) {
            let ((rows, columns), [row_stride, column_stride]) =
                (rows_and_columns(numeric.shape), layouts.grid(numeric, packing).steps());
            let component = component_type(Numeric { scalar: layouts.buffer_scalar(numeric.scalar), ..numeric });
            Form::Number(Number { component, rows, columns, row_stride, column_stride })
        } else if let Some((element, length)) = layouts.array_parts(ty) {
            Form::Array { element: self.data_type(element, packing), length, stride: layouts.stride(element, packing) }
        } else {
            Form::Struct(self.members(ty, packing))
        };
        let described = Rc::new(DataType { name: types.name(ty), size: layouts.size(ty, packing), form });
        self.known.insert((ty, packing), described.clone());
        described
    }

    /// The parts of a struct that take room.
    fn members(&mut self, ty: TypeId, packing: Packing) -> Vec<Member> {
        let Interface { program, types, layouts, .. } = self.interface;
        let Some(declared) = types.as_struct(ty) else { return vec![] };
        let base = declared.base.map(|base| (types.name(base), declared.span, base, None));
        let fields = declared
            .fields
            .iter()
            .map(|field| (program.name(field.name).into(), field.span, field.ty, field.bit_width));
        let record = layouts.record(ty);
        let parts = base.into_iter().chain(fields).zip(&record.parts);
        let stored = parts.filter(|((name, _, ty, _), _)| !name.is_empty() && layouts.size(*ty, packing) > 0);
        let members = stored.map(|((name, span, ty, width), part)| Member {
            name,
            span,
            offset: record.slots[part.slot as usize].offset(packing),
            bits: width.map(|width| (part.shift.into(), width.into())),
            ty: self.data_type(ty, packing),
        });
        members.collect()
    }
}
