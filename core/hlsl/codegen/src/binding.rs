//! Handles to the resources that an application binds.

use diagnostics::{Diagnostic, limits};
use dxil::intrinsics::Intrinsic;
use hlsl_interface::Interface;
use hlsl_interface::bindings::{BoundResource, MemberUse};
use hlsl_sema::hir::GlobalId;
use hlsl_sema::types::TypeId;
use ir::{Func, Inst, IntPredicate, Linkage, Module, Position, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::generator::Generator;
use crate::place::Offset;

/// The argument with the name, in a call that makes a handle.
const NAME_OPERAND: usize = 4;

/// What a handle is made from, but for its index in an array.
#[derive(Clone, Copy)]
pub struct BindingRange {
    ty: Type,
    intrinsic: Intrinsic,
    /// The first three arguments of the intrinsic.
    numbers: [u32; 3],
    name: Value,
}

/// The ranges that are in use.
#[derive(Default)]
pub struct Bindings {
    globals: FxHashMap<GlobalId, BindingRange>,
    /// The resources inside buffers, by their global and their number in it.
    members: FxHashMap<(GlobalId, u32), BindingRange>,
}

impl Bindings {
    /// Gives the resources inside buffers their places in the order of free registers, which depend on all the code.
    pub fn order_members(&self, interface: &Interface, module: &mut Module) {
        let implicit = self.members.iter().filter(|(_, range)| range.intrinsic == Intrinsic::HandleFromImplicitBinding);
        let by_name: FxHashMap<Value, (GlobalId, u32)> = implicit.map(|(&key, range)| (range.name, key)).collect();
        if by_name.len() < 2 {
            return;
        }
        let handles = Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::HandleFromImplicitBinding);
        let member_of = |call: Inst| Some((call, *by_name.get(&module.operand(call, NAME_OPERAND))?));
        let members: FxHashMap<Inst, (GlobalId, u32)> = handles.iter().copied().filter_map(member_of).collect();
        let orders = interface.order_members(&uses_from_end(module, &members));
        for call in handles {
            if let Some(&order) = members.get(&call).and_then(|member| orders.get(member)) {
                let order = module.const_i32(order);
                module.set_operand(call, 0, order);
            }
        }
    }
}

/// Walks the code backwards from each visible function, and into each callee at its last call.
fn uses_from_end(module: &Module, members: &FxHashMap<Inst, (GlobalId, u32)>) -> Vec<MemberUse> {
    /// An entry's wrapper, and the function that was written.
    const ENTRY_DEPTH: usize = 2;
    let body = |func: Func| (func, module.function_insts(func).collect::<Vec<_>>());
    let mut seen = FxHashSet::default();
    let mut finished = FxHashMap::default();
    let mut found = Vec::new();
    for root in module.defined_functions() {
        if module.props(root).linkage == Linkage::Internal || !seen.insert(root) {
            continue;
        }
        let mut stack = vec![body(root)];
        while let Some((func, insts)) = stack.last_mut() {
            let func = *func;
            let Some(inst) = insts.pop() else {
                finished.insert(func, finished.len() as u32);
                stack.pop();
                continue;
            };
            if let Some(&member) = members.get(&inst) {
                found.push((member, func, stack.len() <= ENTRY_DEPTH));
            } else if let Some(callee) = module.callee(inst).filter(|&callee| !module.is_declaration(callee)) {
                stack.extend(seen.insert(callee).then(|| body(callee)));
            }
        }
    }
    let uses = found.into_iter().map(|((global, number), func, is_in_entry)| MemberUse {
        global,
        number,
        is_in_entry,
        function_from_end: finished[&func],
    });
    uses.collect()
}

impl Generator<'_> {
    pub fn range(&mut self, ty: Type, resource: BoundResource) -> BindingRange {
        let BoundResource { name, span, binding, order } = resource;
        let (intrinsic, numbers) = match order {
            Some(order) => (Intrinsic::HandleFromImplicitBinding, [order, binding.space, binding.size]),
            None => (Intrinsic::HandleFromBinding, [binding.space, binding.lower_bound, binding.size]),
        };
        let text = self.ir.module.const_bytes(&[name.as_bytes(), &[0]].concat());
        BindingRange {
            ty,
            intrinsic,
            numbers,
            name: self.constant_global(&format!("{name}.str"), Linkage::Private, text, span),
        }
    }

    pub fn create_handle(&mut self, range: BindingRange, index: Value) -> Value {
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

        let range = self.bindings.globals.get(&global).copied().unwrap_or_else(|| {
            let handle = self.memory_type(ty);
            let range = self.range(handle, self.interface.bind_global(global));
            self.bindings.globals.insert(global, range);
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
        let whole = self.interface.contents_type(global);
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

    fn member_range(&mut self, global: GlobalId, number: u32) -> BindingRange {
        if let Some(&range) = self.bindings.members.get(&(global, number)) {
            return range;
        }
        // Its register is found by counting those before it.
        self.budget.steps += number as usize / 4;
        let (resource, ty) = self.interface.bind_member(global, number);
        let handle = self.memory_type(ty);
        let range = self.range(handle, resource);
        self.bindings.members.insert((global, number), range);
        range
    }
}
