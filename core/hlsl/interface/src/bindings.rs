//! The register of each resource, or its place in the order in which free registers are assigned.
//!
//! DXC assigns free registers in this order: `$Globals`, then buffers and resources as they are declared, then the
//! resources inside constant buffers and structs, and texture buffers last.

use diagnostics::Span;
use dxil::resource::{Binding, ResourceClass};
use hlsl_sema::hir::{BufferId, GlobalId, Register, Storage};
use hlsl_sema::objects::ObjectKind;
use hlsl_sema::types::TypeId;
use rustc_hash::FxHashMap;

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

/// Where code uses a resource that is inside a buffer.
pub struct MemberUse {
    pub global: GlobalId,
    /// Which of the global's resources it is.
    pub number: u32,
    pub is_in_entry: bool,
    /// How many functions start after the one that it is in, once all are inlined.
    pub function_from_end: u32,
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
        BoundResource { name: self.resource_name(global), span: declared.span, binding, order }
    }

    /// The resource with this number inside a member of a buffer, and its type. Its `order` is provisional:
    /// [`Interface::order_members`] gives the final one.
    pub fn bind_member(&self, global: GlobalId, number: u32) -> (BoundResource, TypeId) {
        let declared = &self.program[global];
        let mut name = self.resource_name(global);
        let whole = self.contents_type(global);
        let ty = self.find_member(whole, number, &mut name);
        let class = self.register_class(ty);
        let (first, space) = annotated(&declared.registers, class);
        let register = first.map(|first| first.saturating_add(self.count_of_class(whole, class, number)));
        let (binding, order) = self.bind((register, space), 1, self.first_member_order());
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

    /// The type that holds the resources of a buffer's member or of a `ConstantBuffer<T>`.
    pub fn contents_type(&self, global: GlobalId) -> TypeId {
        let declared = &self.program[global];
        let buffer = self.types.object(declared.ty).filter(|_| declared.storage == Storage::Resource);
        buffer.map_or(declared.ty, |buffer| buffer.element)
    }

    fn first_member_order(&self) -> u32 {
        self.program.globals.len() as u32 + 1
    }

    /// The place in the order of each resource inside a buffer. `uses` are from the last in the program to the first.
    ///
    /// DXC goes through the uses of one buffer after another, in the order that inlining leaves them in: those of called
    /// functions backwards, and then the entry's own.
    pub fn order_members(&self, uses: &[MemberUse]) -> FxHashMap<(GlobalId, u32), u32> {
        let mut sorted: Vec<(&MemberUse, i64)> = uses.iter().zip(0..).collect();
        sorted.sort_by_key(|&(used, from_end)| {
            let member = i64::from(used.global.0);
            let Storage::Buffer(buffer) = self.program[used.global].storage else {
                return (member, used.is_in_entry, [from_end, 0, 0]);
            };
            let buffer = &self.program[buffer];
            match (self.program.name(buffer.name) == GLOBALS, used.is_in_entry) {
                (true, false) => (-1, false, [from_end, 0, 0]),
                (true, true) => (-1, true, [member, -from_end, 0]),
                (false, false) => {
                    (buffer.members[0].0.into(), false, [used.function_from_end.into(), -member, from_end])
                }
                (false, true) => (buffer.members[0].0.into(), true, [-member, -from_end, 0]),
            }
        });
        let mut orders = FxHashMap::default();
        for ((used, _), order) in sorted.into_iter().zip(self.first_member_order()..) {
            orders.entry((used.global, used.number)).or_insert(order);
        }
        orders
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
