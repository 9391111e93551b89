//! The instructions that reach memory through a pointer.

use dxil::intrinsics::Intrinsic;
use ir::{Attr, AttrList, AttrSlot, CastOp, Inst, Module, Opcode, Type, Value};
use rustc_hash::FxHashSet;

/// Which operand of a load, store or atomic operation is its pointer, and the type that it reads or writes.
pub fn access_of(module: &Module, inst: Inst) -> Option<(usize, Type)> {
    match module.opcode(inst) {
        Opcode::Load(_) => Some((0, module.type_of(inst))),
        Opcode::Store(_) => Some((1, module.type_of(module.operand(inst, 0)))),
        Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. } => Some((0, module.type_of(module.operand(inst, 1)))),
        _ => None,
    }
}

/// What an attribute such as `elementtype` or `sret` says that a pointer points at.
pub fn declared_pointee(module: &Module, list: AttrList, slot: AttrSlot) -> Option<Type> {
    module[module.attrs_at(list, slot)]
        .iter()
        .find_map(|attr| if let Attr::Typed(_, ty) = *attr { Some(ty) } else { None })
}

/// All that is done with a pointer and with those made from it. It can be used again, to keep its allocations.
#[derive(Default)]
pub struct PointerUses {
    /// Loads, stores and atomic operations.
    pub accesses: Vec<Inst>,
    /// `getelementptr`s and casts, each after the one that it is made from, and lifetime markers.
    pub steps: Vec<Inst>,
    /// An instruction that does anything else.
    pub escape: Option<Inst>,
}

impl PointerUses {
    pub fn find(&mut self, module: &Module, base: Value) {
        self.accesses.clear();
        self.steps.clear();
        self.escape = None;
        self.add_users(module, base);
        for &expr in base.as_global().map_or(&[][..], |global| module.expressions_on(global)) {
            self.add_users(module, expr.into());
        }
        let mut next = 0;
        while let Some(&step) = self.steps.get(next) {
            self.add_users(module, step.into());
            next += 1;
        }
    }

    fn add_users(&mut self, module: &Module, pointer: Value) {
        for slot in module.uses(pointer) {
            let user = module.user(slot);
            match module.opcode(user) {
                Opcode::Gep { .. } | Opcode::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => self.steps.push(user),
                _ if access_of(module, user).is_some_and(|(operand, _)| operand == module.operand_number(slot)) => {
                    self.accesses.push(user);
                }
                _ if matches!(Intrinsic::of(module, user), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {
                    self.steps.push(user);
                }
                _ => self.escape = Some(user),
            }
        }
    }
}

/// The instructions, with those of each block from its end. In that order, splitting the block at each of them moves
/// no instruction twice.
pub fn in_reverse_block_order(module: &Module, insts: &[Inst]) -> Vec<Inst> {
    let mut pending = FxHashSet::from_iter(insts.iter().copied());
    let mut ordered = Vec::with_capacity(insts.len());
    for &inst in insts {
        if pending.contains(&inst) {
            let backwards = std::iter::successors(module.last_inst(module.block_of(inst)), |&it| module.prev_inst(it));
            ordered.extend(backwards.filter(|it| pending.remove(it)));
        }
    }
    ordered
}
