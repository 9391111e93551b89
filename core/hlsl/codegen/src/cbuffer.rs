//! `cbuffer`, `tbuffer` and `$Globals`: a handle in a global, and a global in address space 2 for each member.

use dxil::resource::{HandleType, Properties, ResourceClass, ResourceKind};
use dxil::target::CONSTANT_SPACE;
use hlsl_interface::buffers::{BufferLayout, Member};
use hlsl_interface::packing::Packing;
use hlsl_sema::hir::{BufferId, GlobalId};
use ir::{Global, GlobalProps, Type, Visibility};

use crate::generator::Generator;
use crate::place::{Address, Base, Location, Offset, Place};

impl Generator<'_> {
    pub fn buffer_member(&mut self, id: BufferId, global: GlobalId) -> Place {
        let declared = &self.program[global];
        let takes_room = self.layouts.size(declared.ty, Packing::Rows) > 0;
        let variable = takes_room.then(|| match declared.offset {
            Some(offset) => self.packoffset_variable(id, offset, global),
            None => self.member_variable(global),
        });
        self.used_buffers[id.index()] |= takes_room;
        let at = variable.map_or(Location::Binding(global, Offset::default()), |variable| {
            let resources = (self.layouts.leaves(declared.ty).objects > 0).then_some((global, Offset::default()));
            Location::Buffer(Address { base: Base::Constant(variable.into()), offset: Offset::default(), resources })
        });
        Place::new(declared.ty, at)
    }

    /// Members with the same `packoffset` share a variable.
    fn packoffset_variable(&mut self, id: BufferId, offset: u32, global: GlobalId) -> Global {
        let known = self.statics.packoffset_variables.get(&(id, offset)).copied();
        let variable = known.unwrap_or_else(|| self.member_variable(global));
        self.statics.packoffset_variables.insert((id, offset), variable);
        variable
    }

    fn member_variable(&mut self, global: GlobalId) -> Global {
        let declared = &self.program[global];
        let ty = self.ir_types.buffer_type(&mut self.ir.module, declared.ty, Packing::Rows);
        let variable =
            self.ir.module.add_variable(&self.interface.qualified_name(global), ty, CONSTANT_SPACE, declared.span);
        let align = ir::Align::of_bytes(self.layouts.alignment(declared.ty).into());
        self.ir
            .module
            .set_props(variable, GlobalProps { visibility: Visibility::Hidden, align, ..GlobalProps::default() });
        variable
    }

    /// Describes the buffers that are used, and defines the constructor that makes their handles.
    pub fn finish_constant_buffers(&mut self) {
        let Some(constructor) = self.statics.bindings_constructor else { return };
        self.define(constructor, |this| {
            for id in (0..this.used_buffers.len() as u32).map(BufferId) {
                if this.used_buffers[id.index()] {
                    this.finish_constant_buffer(id, &this.interface.lay_out_buffer(id));
                }
            }
            this.ir.b().ret(None);
        });
    }

    fn finish_constant_buffer(&mut self, id: BufferId, buffer: &BufferLayout) {
        let declared = &self.program[id];
        let name = self.program.name(declared.name);
        let span = declared.span;
        self.ir.span = span;
        self.interface.check_for_overlap(buffer, self.diagnostics);
        let fields: Vec<_> = buffer.views().map(|views| (self.program[views[0].global].ty, views[0].offset)).collect();
        let element = self.ir_types.padded_struct(
            &mut self.ir.module,
            &["__cblayout_", name].concat(),
            &fields,
            buffer.size,
            Packing::Rows,
        );
        let (class, kind) = match declared.is_tbuffer {
            true => (ResourceClass::Srv, ResourceKind::TBuffer),
            false => (ResourceClass::Cbv, ResourceKind::CBuffer),
        };
        let ty: Type = HandleType { properties: Properties::new(class, kind), element }.to_type(&mut self.ir.module);
        let variable = self.ir.module.add_variable(&[name, ".cb"].concat(), ty, 0, span);
        let poison = self.ir.module.poison(ty);
        self.ir.module.set_initializer(variable, Some(poison));

        let range = self.range(ty, self.interface.bind_buffer(id));
        let zero = self.ir.int(0);
        let handle = self.create_handle(range, zero);
        self.ir.b().store(handle, variable.into());

        let address = |member: &Member| match self.statics.places.get(&member.global)?.at {
            Location::Buffer(Address { base: Base::Constant(variable), .. }) => variable.as_global(),
            _ => None,
        };
        let members = buffer.views().map(|views| views.iter().find_map(address)).collect();
        self.constant_buffers.push(shader::ConstantBuffer { handle: Some(variable), members, span });
    }
}
