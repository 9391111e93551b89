//! `cbuffer`, `tbuffer` and `$Globals`: a handle in a global, and a global in address space 2 for each member.

use diagnostics::Diagnostic;
use dxil::resource::{HandleType, Properties, ResourceClass, ResourceKind};
use dxil::target::CONSTANT_SPACE;
use hlsl_sema::hir::{BufferId, GlobalId};
use hlsl_sema::types::{Numeric, Scalar, Shape, TypeId};
use ir::{Global, GlobalProps, Type, Visibility};

use crate::binding::{Declared, annotated, binding_order};
use crate::generator::Generator;
use crate::packing::{Packing, ROW, align_up};
use crate::place::{Address, Base, Location, Offset, Place};

/// The buffer of the variables that are declared in none.
pub const GLOBALS: &str = "$Globals";

pub struct ConstantBuffer {
    /// The members that take room, by ascending offset.
    pub members: Vec<Member>,
    pub size: u32,
}

pub struct Member {
    pub global: GlobalId,
    pub offset: u32,
}

impl Generator<'_> {
    /// Members with a `packoffset` lie there, and the others follow the last of those.
    pub fn lay_out_buffer(&self, id: BufferId) -> ConstantBuffer {
        let size_of = |global: GlobalId| self.layouts.size(self.program[global].ty, Packing::Rows);
        let declared = self.program[id].members.iter().copied().filter(|&global| size_of(global) > 0);
        let ends =
            declared.clone().filter_map(|global| Some(self.program[global].offset?.saturating_add(size_of(global))));
        let (mut size, mut row_is_min_precision) = (ends.max().unwrap_or(0), false);
        let mut members = Vec::with_capacity(self.program[id].members.len());
        for global in declared {
            let offset = self.program[global].offset.unwrap_or_else(|| {
                let ty = self.program[global].ty;
                // Minimum-precision values do not share a row with others.
                if let Some(is_min_precision) = self.ends_in_min_precision(ty)
                    && std::mem::replace(&mut row_is_min_precision, is_min_precision) != is_min_precision
                {
                    size = align_up(size, ROW);
                }
                let offset = self.layouts.place_in_rows(ty, size);
                size = offset.saturating_add(size_of(global));
                offset
            });
            members.push(Member { global, offset });
        }
        members.sort_by_key(|member| member.offset);
        ConstantBuffer { members, size }
    }

    /// None for an array, which DXC leaves out of this reckoning. It counts a matrix of `bool`s in.
    fn ends_in_min_precision(&self, ty: TypeId) -> Option<bool> {
        let is_narrow = |Numeric { scalar, shape, .. }| {
            scalar.is_min_precision() || (scalar == Scalar::Bool && matches!(shape, Shape::Matrix(..)))
        };
        let counts = self.array_parts(ty).is_none() && !self.types.native_16bit;
        counts.then(|| self.types.numeric(ty).is_some_and(is_narrow))
    }

    pub fn buffer_member(&mut self, id: BufferId, global: GlobalId) -> Place {
        let declared = &self.program[global];
        let takes_room = self.layouts.size(declared.ty, Packing::Rows) > 0;
        let variable = takes_room.then(|| self.member_variable(global));
        self.used_buffers[id.index()] |= takes_room;
        let at = variable.map_or(Location::Binding(global, Offset::default()), |variable| {
            let resources = (self.layouts.leaves(declared.ty).objects > 0).then_some((global, Offset::default()));
            Location::Buffer(Address { base: Base::Constant(variable.into()), offset: Offset::default(), resources })
        });
        Place::new(declared.ty, at)
    }

    fn member_variable(&mut self, global: GlobalId) -> Global {
        let declared = &self.program[global];
        let ty = self.buffer_type(declared.ty, Packing::Rows);
        let variable = self.module.add_variable(&self.qualified_name(global), ty, CONSTANT_SPACE, declared.span);
        let align = ir::Align::of_bytes(self.layouts.alignment(declared.ty).into());
        self.module
            .set_props(variable, GlobalProps { visibility: Visibility::Hidden, align, ..GlobalProps::default() });
        variable
    }

    /// Describes the buffers that are used, and defines the constructor that makes their handles.
    pub fn finish_constant_buffers(&mut self) {
        let Some(constructor) = self.statics.bindings_constructor else { return };
        self.define(constructor, |this| {
            for id in (0..this.used_buffers.len() as u32).map(BufferId) {
                if this.used_buffers[id.index()] {
                    this.finish_constant_buffer(id, &this.lay_out_buffer(id));
                }
            }
            this.b().ret(None);
        });
    }

    fn finish_constant_buffer(&mut self, id: BufferId, buffer: &ConstantBuffer) {
        let declared = &self.program[id];
        let (name, span) = (self.program.name(declared.name), declared.span);
        self.span = span;
        self.check_for_overlap(buffer);
        let fields: Vec<_> =
            buffer.members.iter().map(|member| (self.program[member.global].ty, member.offset)).collect();
        let element = self.padded_struct(&["__cblayout_", name].concat(), &fields, buffer.size, Packing::Rows);
        let (class, kind) = match declared.is_tbuffer {
            true => (ResourceClass::Srv, ResourceKind::TBuffer),
            false => (ResourceClass::Cbv, ResourceKind::CBuffer),
        };
        let order = if name == GLOBALS { 0 } else { binding_order(declared.members[0], declared.is_tbuffer) };
        let ty: Type = HandleType { properties: Properties::new(class, kind), element }.to_type(&mut self.module);
        let (variable, poison) =
            (self.module.add_variable(&[name, ".cb"].concat(), ty, 0, span), self.module.poison(ty));
        self.module.set_initializer(variable, Some(poison));

        let (register, space) = annotated(declared.register.as_slice(), class.register_letter());
        // `-auto-binding-space` does not apply to `$Globals`.
        let space = space.or((name == GLOBALS).then_some(0));
        let (range, zero) = (self.range(ty, Declared { name, span, register, space, size: 1, order }), self.int(0));
        let handle = self.create_handle(range, zero);
        self.b().store(handle, variable.into());

        let address = |member: &Member| match self.statics.places.get(&member.global)?.at {
            Location::Buffer(Address { base: Base::Constant(variable), .. }) => variable.as_global(),
            _ => None,
        };
        let members = buffer.members.iter().map(address).collect();
        self.constant_buffers.push(shader::ConstantBuffer { handle: Some(variable), members, span });
    }

    fn check_for_overlap(&mut self, buffer: &ConstantBuffer) {
        for (earlier, later) in buffer.members.iter().zip(buffer.members.iter().skip(1)) {
            let [first, second] = [earlier, later].map(|member| &self.program[member.global]);
            if earlier.offset.saturating_add(self.layouts.size(first.ty, Packing::Rows)) > later.offset {
                let [first_name, second_name] = [first, second].map(|member| self.program.name(member.name));
                let message = format!("'{second_name}' overlaps '{first_name}' at byte {} of its buffer", later.offset);
                let note = format!("'{first_name}' starts at byte {}", earlier.offset);
                self.report(Diagnostic::error("packoffset-overlap", second.span, message).with_note(first.span, note));
            }
        }
    }
}
