//! `dxil-remove-unused-resources`: a resource that no operation reaches is not bound.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use ir::{Global, Inst, Module, Pass, Value, View};
use smallvec::SmallVec;

use crate::handles::makes_handle;
use crate::memory::holds_handles;

pub static PASS: Pass = Pass {
    name: "dxil-remove-unused-resources",
    summary: "Removes the handles that nothing uses, with the variables that held them. As in DXC, an unused resource \
              then gets no register and no record, and a register that it names is free for others.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    let holders: Vec<Global> = module.variables().filter(|&it| holds_handles(module, module.value_type(it))).collect();
    for holder in holders {
        if let Some(stores) = only_stores(module, holder) {
            stores.into_iter().for_each(|store| module.erase(store));
            module.erase_global(holder);
        }
    }
    for call in Intrinsic::calls(module, makes_handle) {
        if module.is_erased(call) || module.has_uses(call) {
            continue;
        }
        let name = module.call_args(call).last().and_then(|name| name.as_global());
        module.erase_if_dead(call);
        if let Some(name) = name.filter(|&name| module.props(name).linkage.is_local() && !module.is_used_by_code(name))
        {
            module.erase_global(name);
        }
    }
}

/// The stores to a variable, if they are all that touches it.
fn only_stores(module: &Module, variable: Global) -> Option<SmallVec<[Inst; 2]>> {
    let parts = module.expressions_on(variable).iter().map(|&part| Value::Const(part));
    let store =
        |(pointer, user)| matches!(module.view(user), View::Store { value, .. } if value != pointer).then_some(user);
    let pointers = std::iter::once(variable.into()).chain(parts);
    pointers.flat_map(|pointer| module.users(pointer).map(move |user| (pointer, user))).map(store).collect()
}
