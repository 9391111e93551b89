//! Handles to the resources that an application binds.

use diagnostics::{Diagnostic, limits};
use dxil::intrinsics::Intrinsic;
use hlsl_interface::bindings::BoundResource;
use hlsl_sema::hir::GlobalId;
use hlsl_sema::types::TypeId;
use ir::{IntPredicate, Linkage, Position, Type, Value};
use rustc_hash::FxHashMap;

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

/// The ranges that are in use, by their global and, inside a struct, the resource's number there.
#[derive(Default)]
pub struct Bindings(FxHashMap<(GlobalId, u32), Range>);

impl Generator<'_> {
    pub fn range(&mut self, ty: Type, resource: BoundResource) -> Range {
        let BoundResource { name, span, binding, order } = resource;
        let (intrinsic, numbers) = match order {
            Some(order) => (Intrinsic::HandleFromImplicitBinding, [order, binding.space, binding.size]),
            None => (Intrinsic::HandleFromBinding, [binding.space, binding.lower_bound, binding.size]),
        };
        let text = self.ir.module.const_bytes(&[name.as_bytes(), &[0]].concat());
        Range {
            ty,
            intrinsic,
            numbers,
            name: self.constant_global(&format!("{name}.str"), Linkage::Private, text, span),
        }
    }

    pub fn create_handle(&mut self, range: Range, index: Value) -> Value {
        let [first, second, size] = range.numbers.map(|number| self.ir.int(number));
        self.ir.intrinsic(range.intrinsic, range.ty, &[first, second, size, index, range.name])
    }

    /// The handle of a global resource, or of one in a global array.
    pub fn bound_handle(&mut self, global: GlobalId, number: Offset) -> Value {
        if let Some(&handle) = self.frame.handles.get(&global) {
            return handle;
        }
        let declared = &self.program[global];
        let ty = self.types.innermost(declared.ty);

        let range = self.bindings.0.get(&(global, 0)).copied().unwrap_or_else(|| {
            let handle = self.memory_type(ty);
            let range = self.range(handle, self.interface.bind_global(global));
            self.bindings.0.insert((global, 0), range);
            range
        });
        let index = self.ir.offset_value(number);
        let handle = self.create_handle(range, index);
        if let (Value::Inst(call), true) = (handle, ty == declared.ty) {
            // One handle at the top of the function serves all of it.
            let [last_alloca, last_handle] = self.ir.cursor.prologue;
            let position = self.ir.after(last_handle.or(last_alloca)).position();
            if position != Position::Before(call) {
                self.ir.module.move_inst(call, position);
            }
            self.ir.module.set_name(call, self.program.name(declared.name));
            self.ir.cursor.prologue[1] = Some(call);
            self.frame.handles.insert(global, handle);
        }
        handle
    }

    /// The handle of a resource of type `ty` that is or is inside a member of a buffer. Each is a binding of its own, even in an array.
    pub fn member_handle(&mut self, global: GlobalId, number: Offset, ty: TypeId) -> Value {
        let zero = self.ir.int(0);
        let whole = self.program[global].ty;
        let lowered = self.memory_type(ty);
        let count = self.layouts.leaves(whole).objects;
        if count as usize > limits::AGGREGATE_ELEMENTS {
            let message =
                format!("this member of a buffer is past the limit of {} resources", limits::AGGREGATE_ELEMENTS);
            self.report(Diagnostic::limit(self.program[global].span, message));
            return self.ir.module.poison(lowered);
        }
        let has_type = |this: &Self, number| this.interface.find_member(whole, number, &mut String::new()) == ty;
        if number.dynamic.is_none() && number.constant < count && has_type(self, number.constant) {
            let range = self.member_range(global, number.constant);
            return self.create_handle(range, zero);
        }
        // The index must become a constant by unrolling, and the choice then folds away. One that is out of bounds
        // gives the first resource of the type.
        let index = self.ir.offset_value(number);
        let mut chosen = None;
        self.budget.steps += count as usize;
        for candidate in 0..count {
            if !self.is_within_budget() {
                break;
            }
            if has_type(self, candidate) {
                let range = self.member_range(global, candidate);
                let handle = self.create_handle(range, zero);
                let candidate = self.ir.int(candidate);
                let is_chosen = self.ir.b().icmp(IntPredicate::Eq, index, candidate);
                chosen = Some(chosen.map_or(handle, |other| self.ir.b().select(is_chosen, handle, other)));
            }
        }
        chosen.unwrap_or_else(|| self.ir.module.poison(lowered))
    }

    fn member_range(&mut self, global: GlobalId, number: u32) -> Range {
        if let Some(&range) = self.bindings.0.get(&(global, number)) {
            return range;
        }
        // Its register is found by counting those before it.
        self.budget.steps += number as usize / 4;
        let (resource, ty) = self.interface.bind_member(global, number, self.bindings.0.len());
        let handle = self.memory_type(ty);
        let range = self.range(handle, resource);
        self.bindings.0.insert((global, number), range);
        range
    }
}
