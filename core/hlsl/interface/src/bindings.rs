//! The register of each resource, or its place in the order in which free registers are assigned.
//!
//! DXC assigns free registers in this order: `$Globals`, then buffers and resources as they are declared, then the
//! resources inside constant buffers and structs, and texture buffers last.

use diagnostics::Span;
use dxil::resource::{Binding, ResourceClass};
use hlsl_sema::hir::{BufferId, GlobalId, Register, Storage};
use hlsl_sema::objects::ObjectKind;
use hlsl_sema::types::TypeId;

use crate::Interface;
use crate::buffers::GLOBALS;

/// A resource, or an array of them, as it is bound.
pub struct BoundResource {
    pub name: String,
    pub span: Span,
    /// Without a register if it has an `order`, or if a library leaves the choice to whoever links it.
    pub binding: Binding,
    /// Its place in the order in which free registers are assigned, if it is to get one.
    pub order: Option<u32>,
}

/// The register and the space that annotations give to resources of one class.
fn annotated(registers: &[Register], class: char) -> (Option<u32>, Option<u32>) {
    let of_class = registers.iter().find(|register| register.slot.is_some_and(|(letter, _)| letter == class));
    let register = of_class.or(registers.iter().find(|register| register.slot.is_none()));
    (
        register.and_then(|register| register.slot).map(|(_, number)| number),
        register.and_then(|register| register.space),
    )
}

/// The place of what is declared at `global` in the order in which free registers are assigned.
fn binding_order(global: GlobalId, is_texture_buffer: bool) -> u32 {
    const LAST: u32 = 1 << 30;
    global.0 + if is_texture_buffer { LAST } else { 1 }
}

impl Interface<'_> {
    /// A global resource, or a global array of them.
    pub fn bind_global(&self, global: GlobalId) -> BoundResource {
        let declared = &self.program[global];
        let ty = self.types.innermost(declared.ty);
        let is_texture_buffer = self.types.object(ty).is_some_and(|object| object.kind == ObjectKind::TextureBuffer);
        let (binding, order) = self.bind(
            annotated(&declared.registers, self.register_class(ty)),
            self.layouts.leaves(declared.ty).objects,
            binding_order(global, is_texture_buffer),
        );
        BoundResource { name: self.qualified_name(global), span: declared.span, binding, order }
    }

    /// The resource with this number inside a member of a buffer, and its type. `used` resources came before it.
    pub fn bind_member(&self, global: GlobalId, number: u32, used: usize) -> (BoundResource, TypeId) {
        let declared = &self.program[global];
        let mut name = self.qualified_name(global);
        let ty = self.find_member(declared.ty, number, &mut name);
        let class = self.register_class(ty);
        let (first, space) = annotated(&declared.registers, class);
        let register = first.map(|first| first.saturating_add(self.count_of_class(declared.ty, class, number)));
        let (binding, order) = self.bind((register, space), 1, self.member_binding_order(global, used));
        (BoundResource { name, span: declared.span, binding, order }, ty)
    }

    /// A `cbuffer`, a `tbuffer` or `$Globals`.
    pub fn bind_buffer(&self, id: BufferId) -> BoundResource {
        let declared = &self.program[id];
        let name = self.program.name(declared.name);
        let (register, space) = annotated(declared.register.as_slice(), if declared.is_tbuffer { 't' } else { 'b' });
        let (binding, order) = if name == GLOBALS {
            // `-auto-binding-space` does not apply to `$Globals`.
            self.bind((register, space.or(Some(0))), 1, 0)
        } else {
            self.bind((register, space), 1, binding_order(declared.members[0], declared.is_tbuffer))
        };
        BoundResource { name: name.into(), span: declared.span, binding, order }
    }

    fn bind(&self, (register, space): (Option<u32>, Option<u32>), size: u32, order: u32) -> (Binding, Option<u32>) {
        let automatic_space = self.options.auto_binding_space.or((!self.is_library()).then_some(0));
        let default_space = if register.is_some() { 0 } else { automatic_space.unwrap_or(Binding::UNASSIGNED) };
        let lower_bound = register.unwrap_or(Binding::UNASSIGNED);
        let is_automatic = register.is_none() && automatic_space.is_some();
        (Binding { space: space.unwrap_or(default_space), lower_bound, size }, is_automatic.then_some(order))
    }

    /// The place in the order of a resource in a buffer's member. DXC takes `$Globals` first and the members of other buffers
    /// backwards, and the resources of one member as the code first uses them.
    fn member_binding_order(&self, global: GlobalId, used: usize) -> u32 {
        const PLACES_PER_MEMBER: u32 = 1 << 10;
        let count = self.program.globals.len() as u32;
        let rank = match self.program[global].storage {
            Storage::Buffer(id) if self.program.name(self.program[id].name) != GLOBALS => {
                let members = &self.program[id].members;
                count + members[0].0 + members[members.len() - 1].0 - global.0
            }
            _ => global.0,
        };
        let used = (used as u32).min(PLACES_PER_MEMBER - 1);
        rank.saturating_mul(PLACES_PER_MEMBER).saturating_add(count + 1 + used)
    }

    /// With `-flegacy-resource-reservation`, the registers that resources and buffers name.
    pub fn reserved_registers(&self) -> Vec<(ResourceClass, Binding)> {
        if !self.options.reserves_unused_registers {
            return Vec::new();
        }
        let resources = self.program.globals.iter().filter(|global| global.storage == Storage::Resource);
        let resources = resources.flat_map(|global| {
            let size = self.layouts.leaves(global.ty).objects;
            global.registers.iter().map(move |&register| (register, size))
        });
        let buffers = self.program.buffers.iter().filter_map(|buffer| Some((buffer.register?, 1)));
        let reserved = resources.chain(buffers).filter_map(|(register, size)| {
            let (letter, lower_bound) = register.slot?;
            let binding = Binding { space: register.space.unwrap_or(0), lower_bound, size };
            Some((ResourceClass::from_register_letter(letter)?, binding))
        });
        reserved.collect()
    }

    fn register_class(&self, ty: TypeId) -> char {
        self.types.object(ty).and_then(|object| object.kind.register_class()).unwrap_or_default()
    }

    /// The type of the object with this number in `ty`. The way to it is appended to `path`.
    pub fn find_member(&self, mut ty: TypeId, mut number: u32, path: &mut String) -> TypeId {
        loop {
            if let Some((element, _)) = self.layouts.array_parts(ty) {
                let each = self.layouts.leaves(element).objects.max(1);
                *path += &format!(".{}", number / each);
                ty = element;
                number %= each;
            } else if let Some(declared) = self.types.as_struct(ty) {
                let record = self.layouts.record(ty);
                let past = record.slots.partition_point(|slot| slot.before.objects <= number);
                let Some(slot) = past.checked_sub(1) else { return ty };
                let part = record.parts.partition_point(|part| (part.slot as usize) < slot);
                if let Some(field) = part.checked_sub(usize::from(declared.base.is_some())) {
                    path.extend([".", self.program.name(declared.fields[field].name)]);
                }
                ty = record.slots[slot].ty;
                number -= record.slots[slot].before.objects;
            } else {
                return ty;
            }
        }
    }

    /// How many of the first `objects` objects in `ty` take registers of a class.
    fn count_of_class(&self, ty: TypeId, class: char, objects: u32) -> u32 {
        if objects == 0 {
            0
        } else if let Some((element, length)) = self.layouts.array_parts(ty) {
            let each = self.layouts.leaves(element).objects.max(1);
            let (whole, rest) = if objects / each < length { (objects / each, objects % each) } else { (length, 0) };
            let count = |objects| self.count_of_class(element, class, objects);
            whole.saturating_mul(count(if whole > 0 { each } else { 0 })).saturating_add(count(rest))
        } else if self.types.as_struct(ty).is_some() {
            let slots = self
                .layouts
                .record(ty)
                .slots
                .iter()
                .filter(|slot| slot.before.objects < objects && self.layouts.leaves(slot.ty).objects > 0);
            slots
                .map(|slot| self.count_of_class(slot.ty, class, objects - slot.before.objects))
                .fold(0, u32::saturating_add)
        } else {
            u32::from(self.register_class(ty) == class)
        }
    }
}
