//! What code calls. Which intrinsic or operation a function is, is worked out from its name once.

use ir::{Func, Inst, Module};
use rustc_hash::FxHashSet;

use crate::intrinsics::Intrinsic;
use crate::ops::Op;

const ORDINARY: u32 = 0;
const DX_OP: u32 = 1;
const FIRST_INTRINSIC: u32 = 2;

#[inline]
fn class(module: &Module, func: Func) -> u32 {
    module.cached_class(func, |name| match Intrinsic::from_name(name) {
        Some(intrinsic) => FIRST_INTRINSIC + intrinsic.number(),
        None if name.starts_with("dx.op.") => DX_OP,
        None => ORDINARY,
    })
}

pub(crate) fn calls_to(module: &Module, wanted: impl Fn(Func) -> bool) -> Vec<Inst> {
    let mut calls = Vec::new();
    for func in module.functions().filter(|&func| wanted(func)) {
        calls.reserve(16);
        calls.extend(module.users(func).filter(|&user| module.callee(user) == Some(func)));
    }
    calls.sort_unstable();
    calls
}

/// A function and the defined functions that it calls, directly or not, without those that are `seen` already.
pub fn reachable(module: &Module, root: Func, seen: &mut FxHashSet<Func>) -> Vec<Func> {
    let mut found = Vec::from_iter(seen.insert(root).then_some(root));
    let mut next = 0;
    while let Some(&func) = found.get(next) {
        let callees = module.function_insts(func).filter_map(|inst| module.callee(inst));
        found.extend(callees.filter(|&callee| !module.is_declaration(callee) && seen.insert(callee)));
        next += 1;
    }
    found
}

impl Intrinsic {
    /// The intrinsic that an instruction calls.
    #[inline]
    pub fn of(module: &Module, inst: Inst) -> Option<Intrinsic> {
        Intrinsic::of_function(module, module.callee(inst)?)
    }

    #[inline]
    pub fn of_function(module: &Module, func: Func) -> Option<Intrinsic> {
        Intrinsic::from_number(class(module, func).checked_sub(FIRST_INTRINSIC)?)
    }

    /// The calls to the intrinsics that `wanted` picks, oldest first. It costs nothing for other instructions.
    pub fn calls(module: &Module, wanted: fn(Intrinsic) -> bool) -> Vec<Inst> {
        calls_to(module, |func| Intrinsic::of_function(module, func).is_some_and(wanted))
    }

    /// Records what a new declaration is, which saves the search by name.
    pub(crate) fn remember(self, module: &Module, func: Func) {
        module.cached_class(func, |_| FIRST_INTRINSIC + self.number());
    }
}

impl Op {
    /// The operation of a call to a `dx.op.*` function. [`OpCall`](crate::ops::OpCall) sees intrinsics too.
    #[inline]
    pub fn of(module: &Module, inst: Inst) -> Option<Op> {
        module.callee(inst).filter(|&callee| Op::is_function(module, callee))?;
        let opcode = module.int_value(*module.call_args(inst).first()?)?;
        Op::from_opcode(opcode.try_into().ok()?)
    }

    /// Whether a function is named `dx.op.*`.
    #[inline]
    pub fn is_function(module: &Module, func: Func) -> bool {
        class(module, func) == DX_OP
    }
}
