//! Works out what a function's pointer parameters and result point at.

use dxil::ops::Op;
use ir::{Attr, AttrSlot, Func, Module, Type, Value, View};

/// By the best evidence that there is: an attribute, the overload in an operation's name, the function's own
/// accesses, and what callers pass. `None` stands for the result.
pub fn pointee(module: &Module, func: Func, param: Option<usize>) -> Option<Type> {
    let slot = param.map_or(AttrSlot::Result, AttrSlot::Param);
    let stated = module[module.attrs_at(module.attrs(func), slot)].iter().find_map(|&attr| match attr {
        Attr::Typed(_, ty) => Some(ty),
        _ => None,
    });
    let overload =
        || module.find_struct(module.name(func).splitn(4, '.').nth(3).filter(|_| Op::is_function(module, func))?);
    let extent = |&ty: &Type| (module.size_of(ty), module.type_height(ty));
    let calls = || module.users(func).filter(|&call| module.callee(call) == Some(func));
    stated.or_else(overload).or_else(|| match param {
        Some(index) => accesses(module, module.arg(func, index)).max_by_key(extent).or_else(|| {
            calls().filter_map(|call| evident_pointee(module, *module.call_args(call).get(index)?)).min_by_key(extent)
        }),
        None => calls().flat_map(|call| accesses(module, call.into())).max_by_key(extent),
    })
}

/// The types as which a pointer is used.
fn accesses(module: &Module, address: Value) -> impl Iterator<Item = Type> {
    module.uses(address).filter_map(move |slot| match module.view(module.user(slot)) {
        View::Gep { source, .. } => Some(source),
        View::Load { .. } => Some(module.type_of(module.user(slot))),
        View::Store { value, pointer } | View::AtomicRmw { value, pointer, .. } if pointer == address => {
            Some(module.type_of(value))
        }
        View::CmpXchg { pointer, expected, .. } if pointer == address => Some(module.type_of(expected)),
        View::Call { callee, .. } => module.pointee(*module.param_types(callee).get(module.operand_number(slot))?),
        _ => None,
    })
}

/// What a pointer points at, where that shows in how it is made.
fn evident_pointee(module: &Module, pointer: Value) -> Option<Type> {
    match module.definition(pointer) {
        Some(View::Alloca { allocated, .. }) => Some(allocated),
        Some(View::Gep { source, indices, .. }) => module.gep_result_type(source, indices),
        _ => module.pointee(module.type_of(pointer)),
    }
}
