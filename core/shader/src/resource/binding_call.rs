//! A call that makes a handle from a binding.

use diagnostics::Span;
use dxil::intrinsics::Intrinsic;
use dxil::resource::{Binding, HandleType};
use ir::{Inst, Module, Value};

/// A call to `handlefrombinding` or `handlefromimplicitbinding`, in LLVM 21's form or 22's.
#[derive(Clone, Copy, Debug)]
pub struct BindingCall {
    pub inst: Inst,
    pub handle: HandleType,
    pub binding: Binding,
    /// An implicitly bound resource's place in the order of allocation.
    pub order: Option<u32>,
    /// Counted from the first register.
    pub index: Value,
    /// LLVM 21's flag. LLVM 22 has none, and marks the index instead.
    pub non_uniform: Option<bool>,
    /// A pointer to the resource's name, or null.
    pub name: Value,
}

impl BindingCall {
    pub const INDEX_OPERAND: usize = 3;

    pub fn is_intrinsic(intrinsic: Intrinsic) -> bool {
        matches!(intrinsic, Intrinsic::HandleFromBinding | Intrinsic::HandleFromImplicitBinding)
    }

    /// `None` also for a call whose binding is not constant, or whose type is not a handle's.
    pub fn of(module: &Module, inst: Inst) -> Option<BindingCall> {
        let intrinsic = Intrinsic::of(module, inst).filter(|&intrinsic| BindingCall::is_intrinsic(intrinsic))?;
        let &[first, second, size, index, ref flag @ .., name] = module.call_args(inst) else { return None };
        let number = |value| module.int_value(value).map(|number| number as u32);
        let first = number(first)?;
        let second = number(second)?;
        // LLVM 23 gives an unbounded array the size 0.
        let size = Some(number(size)?).filter(|&size| size != 0).unwrap_or(Binding::UNBOUNDED);
        let (order, binding) = match intrinsic {
            Intrinsic::HandleFromBinding => (None, Binding { space: first, lower_bound: second, size }),
            _ => (Some(first), Binding { space: second, lower_bound: Binding::UNASSIGNED, size }),
        };
        let non_uniform = flag.first().map(|&flag| !module.is_zero(flag));
        let handle = HandleType::of(module, module.type_of(inst))?;
        Some(BindingCall { inst, handle, binding, order, index, non_uniform, name })
    }

    pub fn all(module: &Module) -> Vec<BindingCall> {
        let calls = Intrinsic::calls(module, BindingCall::is_intrinsic);
        calls.into_iter().filter_map(|inst| BindingCall::of(module, inst)).collect()
    }

    /// In IR text, what declares a resource is the first call that binds it, and not the string that names it.
    pub fn place_declarations(module: &mut Module) {
        for call in BindingCall::all(module).into_iter().rev() {
            if let Some(name) = call.name.as_global() {
                module.set_global_span(name, module.span(call.inst));
            }
        }
    }

    /// Where the resource is declared, which the front end records on its name; or else the call.
    pub fn span(&self, module: &Module) -> Span {
        self.name.as_global().map_or(Span::NONE, |name| module.global_span(name)).or(module.span(self.inst))
    }
}
