//! Dead store elimination.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use ir::{Block, Effects, Flags, Inst, Module, Opcode, Pass, Value, View};
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass {
    name: "dse",
    summary: "Removes stores that nothing can read: those to a local variable that is never loaded, and those that a \
              later store in the same block overwrites.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    let mut allocas = Vec::new();
    for func in module.defined_functions() {
        let mut next = module.entry_block(func);
        while let Some(block) = next {
            for store in overwritten_stores(module, block, &mut allocas) {
                erase_with_operands(module, store);
            }
            next = module.next_block(block);
        }
    }
    // A variable may be read only to be copied into another, which usually comes later.
    for alloca in allocas.into_iter().rev() {
        if !module.is_erased(alloca) {
            for write in only_writes(module, alloca).unwrap_or_default() {
                erase_with_operands(module, write);
            }
        }
    }
}

/// The stores with a later one to the same pointer, and no read between. The block's allocas are added to `allocas`.
fn overwritten_stores(module: &Module, block: Block, allocas: &mut Vec<Inst>) -> Vec<Inst> {
    let mut unread: FxHashMap<Value, Inst> = FxHashMap::default();
    let mut dead = Vec::new();
    for inst in module.insts(block) {
        match module.opcode(inst) {
            Opcode::Alloca { .. } => allocas.push(inst),
            Opcode::Store(_) if !module.flags(inst).contains(Flags::VOLATILE) => {
                let stored_type = |store| module.type_of(module.operand(store, 0));
                let earlier = unread.insert(module.operand(inst, 1), inst);
                dead.extend(earlier.filter(|&earlier| stored_type(earlier) == stored_type(inst)));
            }
            // A barrier only writes, yet lets other threads read. A new table is cheaper than emptying a large one.
            _ if !unread.is_empty() && module.effects(inst).intersects(Effects::READS | Effects::WRITES) => {
                unread = FxHashMap::default();
            }
            _ => {}
        }
    }
    dead
}

/// The stores and lifetime markers of a variable, if nothing else is done with it.
fn only_writes(module: &Module, alloca: Inst) -> Option<Vec<Inst>> {
    let mut pointers = vec![alloca];
    let mut writes = Vec::new();
    while let Some(pointer) = pointers.pop() {
        for user in module.users(pointer) {
            match module.view(user) {
                View::Gep { .. } => pointers.push(user),
                View::Store { value, .. }
                    if value != pointer.into() && !module.flags(user).contains(Flags::VOLATILE) =>
                {
                    writes.push(user);
                }
                _ if matches!(Intrinsic::of(module, user), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {
                    writes.push(user);
                }
                _ => return None,
            }
        }
    }
    Some(writes)
}

fn erase_with_operands(module: &mut Module, inst: Inst) {
    let operands = smallvec::SmallVec::<[Value; 4]>::from_slice(module.operands(inst));
    module.erase(inst);
    operands.into_iter().for_each(|operand| module.erase_if_dead(operand));
}
