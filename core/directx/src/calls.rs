//! Declarations of intrinsics, for the passes that make and remove calls in bulk.

use dxil::intrinsics::Intrinsic;
use ir::{Builder, Func, Module, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Erases the declarations that `wanted` picks, if nothing calls them.
pub fn erase_unused_declarations(module: &mut Module, wanted: fn(Intrinsic) -> bool) {
    let is_unused =
        |&func: &Func| !module.is_used_by_code(func) && Intrinsic::of_function(module, func).is_some_and(wanted);
    for func in module.functions().filter(is_unused).collect::<Vec<_>>() {
        module.erase_global(func);
    }
}

/// Remembers declarations, as finding one by its mangled name costs far more than the call does.
#[derive(Default)]
pub struct Declarations(FxHashMap<(Intrinsic, SmallVec<[Type; 6]>), Func>);

impl Declarations {
    pub fn call(&mut self, b: &mut Builder, intrinsic: Intrinsic, result: Type, args: &[Value]) -> Value {
        let types = std::iter::once(result).chain(args.iter().map(|&arg| b.type_of(arg))).collect();
        let callee =
            self.0.entry((intrinsic, types)).or_insert_with_key(|(_, types)| intrinsic.declare(b, result, &types[1..]));
        b.call(*callee, args)
    }
}
