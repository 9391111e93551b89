//! `pre-isel-intrinsic-lowering`: removes the intrinsics of Clang's IR that no later pass knows.

mod convergence;

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use dxil::resource::is_handle_type;
use ir::{Linkage, Module, Pass, RmwOp, Value};
use smallvec::SmallVec;

use crate::calls::erase_unused_declarations;

pub static PASS: Pass = Pass {
    name: "pre-isel-intrinsic-lowering",
    summary: "Drops Clang's convergence tokens, once the wave operations that a token ties to a loop are kept inside that \
              loop. It also drops hints such as llvm.expect, and turns llvm.dx.interlocked.* into atomicrmw.",
    run,
};

pub static STRIP_CONVERGENCE: shader::Pass = shader::Pass {
    name: "strip-convergence-intrinsics",
    summary: "Drops convergence tokens, once the wave operations that a token ties to a loop are kept inside that loop.",
    run: |shader, _| convergence::strip(&mut shader.module),
};

const USED_LISTS: [&str; 2] = ["llvm.compiler.used", "llvm.used"];

fn is_lowered(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, InterlockedAdd | InterlockedOr | GetBasePointer | Expect | ExpectWithProbability | IsConstant)
        || matches!(intrinsic, InvariantStart | InvariantEnd | SideEffect | DoNothing)
}

/// Whether the pass has anything to do. The other passes know none of what it removes.
pub fn is_needed(module: &Module) -> bool {
    let is_removed = |intrinsic| is_lowered(intrinsic) || convergence::makes_token(intrinsic);
    module.functions().any(|func| Intrinsic::of_function(module, func).is_some_and(is_removed))
        || USED_LISTS.iter().any(|name| module.find_global(name).is_some())
}

fn run(module: &mut Module, _: &mut Diagnostics) {
    convergence::strip(module);
    remove_used_lists(module);
    for call in Intrinsic::calls(module, is_lowered) {
        let args = SmallVec::<[Value; 3]>::from_slice(module.call_args(call));
        let ty = module.type_of(call);
        let b = &mut module.build_before(call);
        let value = match Intrinsic::of(b, call) {
            Some(Intrinsic::InterlockedAdd) => b.atomic_rmw(RmwOp::Add, args[0], args[1]),
            Some(Intrinsic::InterlockedOr) => b.atomic_rmw(RmwOp::Or, args[0], args[1]),
            Some(Intrinsic::GetBasePointer) => {
                let zero = b.const_i32(0);
                Intrinsic::GetPointer.call(b, ty, &[args[0], zero])
            }
            Some(Intrinsic::Expect | Intrinsic::ExpectWithProbability) => args[0],
            Some(Intrinsic::IsConstant) => b.const_bool(args[0].is_constant()),
            Some(Intrinsic::InvariantStart) => b.poison(ty),
            _ => {
                module.erase(call);
                continue;
            }
        };
        module.replace_and_erase(call, value);
    }
    erase_unused_declarations(module, is_lowered);
}

/// Clang 23 keeps a constant buffer's handle alive by listing it in `@llvm.compiler.used`, which DXIL cannot hold. The
/// handle becomes external instead, as in Clang 22.
fn remove_used_lists(module: &mut Module) {
    for name in USED_LISTS {
        let Some(list) = module.find_global(name).filter(|&list| !module.is_used_by_code(list)) else { continue };
        let listed = module.initializer(list).map_or(&[][..], |array| module.const_operands(array));
        let is_handle = |&global: &_| is_handle_type(module, module.value_type(global));
        for handle in listed.iter().filter_map(|value| value.as_global()).filter(is_handle).collect::<Vec<_>>() {
            module.set_linkage(handle, Linkage::External);
        }
        module.erase_global(list);
    }
}
