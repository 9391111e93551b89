//! Handles to the resources that an application binds, with their registers or their turn to be given one.
//!
//! DXC hands out free registers in this order: `$Globals`, then buffers and resources as they are declared, then the
//! resources inside constant buffers and structs, and texture buffers last.

use diagnostics::{Diagnostic, Span, limits};
use dxil::intrinsics::Intrinsic;
use dxil::resource::{Binding, ResourceClass};
use hlsl_sema::hir::{GlobalId, Register, Storage};
use hlsl_sema::objects::ObjectKind;
use hlsl_sema::types::TypeId;
use ir::{IntPredicate, Linkage, Position, Type, Value};
use rustc_hash::FxHashMap;

use crate::cbuffer::GLOBALS;
use crate::generator::Generator;
use crate::place::Offset;

/// What a handle is made from, but for its index in an array.
#[derive(Clone, Copy)]
pub struct Range {
    ty: Type,
    intrinsic: Intrinsic,
    /// The first three arguments of the intrinsic.
    numbers: [u32; 3],
    name: Value,
}

/// A resource, or an array of them, as the source declares it.
pub struct Declared<'a> {
    pub name: &'a str,
    pub span: Span,
    pub register: Option<u32>,
    pub space: Option<u32>,
    pub size: u32,
    pub order: u32,
}

/// The ranges that are in use, by their global and, inside a struct, the resource's number there.
#[derive(Default)]
pub struct Bindings(FxHashMap<(GlobalId, u32), Range>);

/// The register and the space that annotations give to resources of one class.
pub fn annotated(registers: &[Register], class: char) -> (Option<u32>, Option<u32>) {
    let of_class = registers.iter().find(|register| register.slot.is_some_and(|(letter, _)| letter == class));
    let register = of_class.or(registers.iter().find(|register| register.slot.is_none()));
    (
        register.and_then(|register| register.slot).map(|(_, number)| number),
        register.and_then(|register| register.space),
    )
}

/// The turn of whatever is declared at `global`.
pub fn binding_order(global: GlobalId, is_texture_buffer: bool) -> u32 {
    const LAST: u32 = 1 << 30;
    global.0 + if is_texture_buffer { LAST } else { 1 }
}

impl Generator<'_> {
    pub fn qualified_name(&self, global: GlobalId) -> String {
        [self.program[global].qualifier, self.program[global].name].map(|part| self.program.name(part)).concat()
    }

    /// With `-flegacy-resource-reservation`, the registers that resources and buffers name.
    pub fn reserved_registers(&self) -> Vec<(ResourceClass, Binding)> {
        if !self.options.interface.reserves_unused_registers {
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

    /// The turn of a resource in a buffer's member. DXC takes `$Globals` first and the members of other buffers
    /// backwards, and the resources of one member as the code first uses them.
    fn member_binding_order(&self, global: GlobalId) -> u32 {
        const TURNS_PER_MEMBER: u32 = 1 << 10;
        let count = self.program.globals.len() as u32;
        let rank = match self.program[global].storage {
            Storage::Buffer(id) if self.program.name(self.program[id].name) != GLOBALS => {
                let members = &self.program[id].members;
                count + members[0].0 + members[members.len() - 1].0 - global.0
            }
            _ => global.0,
        };
        let used = (self.bindings.0.len() as u32).min(TURNS_PER_MEMBER - 1);
        rank.saturating_mul(TURNS_PER_MEMBER).saturating_add(count + 1 + used)
    }

    pub fn range(&mut self, ty: Type, declared: Declared) -> Range {
        let Declared { name, span, register, space, size, order } = declared;
        let default_space = self.options.auto_binding_space.or((!self.is_library()).then_some(0));
        let (intrinsic, numbers) = match (register, default_space) {
            (Some(register), _) => (Intrinsic::HandleFromBinding, [space.unwrap_or(0), register, size]),
            (None, Some(default)) => (Intrinsic::HandleFromImplicitBinding, [order, space.unwrap_or(default), size]),
            // A library leaves the choice to whoever links it.
            (None, None) => {
                (Intrinsic::HandleFromBinding, [space.unwrap_or(Binding::UNASSIGNED), Binding::UNASSIGNED, size])
            }
        };
        let text = self.module.const_bytes(&[name.as_bytes(), &[0]].concat());
        Range {
            ty,
            intrinsic,
            numbers,
            name: self.constant_global(&[name, ".str"].concat(), Linkage::Private, text, span),
        }
    }

    pub fn create_handle(&mut self, range: Range, index: Value) -> Value {
        let [first, second, size] = range.numbers.map(|number| self.int(number));
        self.intrinsic(range.intrinsic, range.ty, &[first, second, size, index, range.name])
    }

    /// The handle of a global resource, or of one in a global array.
    pub fn bound_handle(&mut self, global: GlobalId, number: Offset) -> Value {
        if let Some(&handle) = self.frame.handles.get(&global) {
            return handle;
        }
        let declared = &self.program[global];
        let ty = self.types.innermost(declared.ty);

        let range = self.bindings.0.get(&(global, 0)).copied().unwrap_or_else(|| {
            let (register, space) = annotated(&declared.registers, self.register_class(ty));
            let (name, size) = (&self.qualified_name(global), self.layouts.leaves(declared.ty).objects);
            let handle = self.memory_type(ty);
            let order = binding_order(
                global,
                self.types.object(ty).is_some_and(|object| object.kind == ObjectKind::TextureBuffer),
            );
            let range = self.range(handle, Declared { name, span: declared.span, register, space, size, order });
            self.bindings.0.insert((global, 0), range);
            range
        });
        let index = self.offset_value(number);
        let handle = self.create_handle(range, index);
        if let (Value::Inst(call), true) = (handle, ty == declared.ty) {
            // One handle at the top of the function serves all of it.
            let [last_alloca, last_handle] = self.frame.prologue;
            let position = self.after(last_handle.or(last_alloca)).position();
            if position != Position::Before(call) {
                self.module.move_inst(call, position);
            }
            self.module.set_name(call, self.program.name(declared.name));
            self.frame.prologue[1] = Some(call);
            self.frame.handles.insert(global, handle);
        }
        handle
    }

    /// The handle of a resource of type `ty` that is or is inside a member of a buffer. Each is a binding of its own, even in an array.
    pub fn member_handle(&mut self, global: GlobalId, number: Offset, ty: TypeId) -> Value {
        let zero = self.int(0);
        let (whole, lowered) = (self.program[global].ty, self.memory_type(ty));
        let count = self.layouts.leaves(whole).objects;
        if count as usize > limits::AGGREGATE_ELEMENTS {
            let message =
                format!("this member of a buffer is past the limit of {} resources", limits::AGGREGATE_ELEMENTS);
            self.report(Diagnostic::limit(self.program[global].span, message));
            return self.module.poison(lowered);
        }
        let has_type = |this: &Self, number| this.find_member(whole, number, &mut String::new()) == ty;
        if number.dynamic.is_none() && number.constant < count && has_type(self, number.constant) {
            let range = self.member_range(global, number.constant);
            return self.create_handle(range, zero);
        }
        // The index must become a constant by unrolling, and the choice then folds away. One that is out of bounds
        // gives the first resource of the type.
        let index = self.offset_value(number);
        let mut chosen = None;
        self.steps += count as usize;
        for candidate in 0..count {
            if !self.is_within_budget() {
                break;
            }
            if has_type(self, candidate) {
                let range = self.member_range(global, candidate);
                let (handle, candidate) = (self.create_handle(range, zero), self.int(candidate));
                let is_chosen = self.b().icmp(IntPredicate::Eq, index, candidate);
                chosen = Some(chosen.map_or(handle, |other| self.b().select(is_chosen, handle, other)));
            }
        }
        chosen.unwrap_or_else(|| self.module.poison(lowered))
    }

    fn member_range(&mut self, global: GlobalId, number: u32) -> Range {
        if let Some(&range) = self.bindings.0.get(&(global, number)) {
            return range;
        }
        // Its register is found by counting those before it.
        self.steps += number as usize / 4;
        let (declared, name) = (&self.program[global], &mut self.qualified_name(global));
        let ty = self.find_member(declared.ty, number, name);
        let class = self.register_class(ty);
        let (first, space) = annotated(&declared.registers, class);
        let register = first.map(|first| first.saturating_add(self.count_of_class(declared.ty, class, number)));
        let (handle, order) = (self.memory_type(ty), self.member_binding_order(global));
        let range = self.range(handle, Declared { name, span: declared.span, register, space, size: 1, order });
        self.bindings.0.insert((global, number), range);
        range
    }

    fn register_class(&self, ty: TypeId) -> char {
        self.types.object(ty).and_then(|object| object.kind.register_class()).unwrap_or_default()
    }

    /// The type of the object with this number in `ty`. The way to it is appended to `path`.
    fn find_member(&self, mut ty: TypeId, mut number: u32, path: &mut String) -> TypeId {
        loop {
            if let Some((element, _)) = self.array_parts(ty) {
                let each = self.layouts.leaves(element).objects.max(1);
                *path += &format!(".{}", number / each);
                (ty, number) = (element, number % each);
            } else if let Some(declared) = self.types.as_struct(ty) {
                let record = self.layouts.record(ty);
                let past = record.slots.partition_point(|slot| slot.before.objects <= number);
                let Some(slot) = past.checked_sub(1) else { return ty };
                let part = record.parts.partition_point(|part| (part.slot as usize) < slot);
                if let Some(field) = part.checked_sub(usize::from(declared.base.is_some())) {
                    path.extend([".", self.program.name(declared.fields[field].name)]);
                }
                (ty, number) = (record.slots[slot].ty, number - record.slots[slot].before.objects);
            } else {
                return ty;
            }
        }
    }

    /// How many of the first `objects` objects in `ty` take registers of a class.
    fn count_of_class(&self, ty: TypeId, class: char, objects: u32) -> u32 {
        if objects == 0 {
            0
        } else if let Some((element, length)) = self.array_parts(ty) {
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
