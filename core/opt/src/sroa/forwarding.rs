//! Removes locals that are mere copies: those written only by one `memcpy`, from memory that keeps its value for as
//! long as they are read. Arguments passed by value and arrays with constant initialisers are such.

use dxil::intrinsics::Intrinsic;
use ir::cfg::{Cfg, Dominators, Loops};
use ir::{Func, Inst, Module, Opcode, Type, Value};

use crate::budget::Budget;
use crate::pointers::{Accesses, Action, has_member};

pub fn forward_copies(
    module: &mut Module,
    func: Func,
    locals: &[(Inst, Type)],
    accesses: &mut Accesses,
    budget: &mut Budget,
) {
    let mut copies = Vec::new();
    for &(alloca, ty) in locals {
        let fills = |&user: &Inst| {
            Intrinsic::of(module, user) == Some(Intrinsic::MemCpy)
                && module.operand(user, 0) == alloca.into()
                && module.int_value(module.operand(user, 2)) == Some(module.size_of(ty))
        };
        // Without an array, splitting the copy is as good.
        let copy = module.users(alloca).find(fills).filter(|_| has_member(module, ty, Module::is_array));
        copies.extend(copy.map(|copy| (alloca, copy)));
    }
    if copies.is_empty() {
        return;
    }
    let cfg = Cfg::new(module, func);
    let dominators = Dominators::new(&cfg);
    let order = Order { loops: Loops::new(&dominators), dominators };
    for (alloca, copy) in copies {
        if let Some(hints) = order.can_forward(module, alloca, copy, accesses) {
            let source = module.operand(copy, 1);
            hints.into_iter().chain([copy]).for_each(|inst| module.erase(inst));
            module.copy_declarations(alloca.into(), 0, source, None);
            module.replace_and_erase(alloca, source);
        }
        // Each copy looks at all the accesses of its source. Those that are left are split like any other.
        if !budget.spend(4 * accesses.list.len()) {
            break;
        }
    }
}

struct Order<'g> {
    dominators: Dominators<'g>,
    loops: Loops,
}

impl Order<'_> {
    /// If the local can go, the hints on it, which must go too.
    fn can_forward(&self, module: &Module, alloca: Inst, copy: Inst, accesses: &mut Accesses) -> Option<Vec<Inst>> {
        let source = module.operand(copy, 1);
        (module.type_of(source) == module.type_of(alloca)).then_some(())?;
        let is_available =
            |user: Inst| source.as_inst().is_none_or(|source| self.dominators.inst_dominates(module, source, user));
        module.users(alloca).all(is_available).then_some(())?;

        let mut hints = Vec::new();
        let mut last_read = copy;
        for access in accesses.collect(module, alloca.into())?.iter().filter(|access| access.inst != copy) {
            match access.action {
                Action::Hint => hints.push(access.inst),
                Action::Index { .. } => {}
                action if action.writes() || !self.dominators.inst_dominates(module, copy, access.inst) => return None,
                _ if self.is_before(module, last_read, access.inst) => last_read = access.inst,
                _ => {}
            }
        }
        let object = module.underlying_object(source);
        let is_stable = match object {
            Value::Global(global) => module.props(global).constant,
            Value::Inst(other) if other != alloca && matches!(module.opcode(other), Opcode::Alloca { .. }) => {
                let mut writes = accesses.collect(module, object)?.iter().filter(|access| access.action.writes());
                writes.all(|write| {
                    self.is_before(module, write.inst, copy)
                        || self.is_before(module, last_read, write.inst) && self.loop_holds(module, write.inst, copy)
                })
            }
            _ => false,
        };
        is_stable.then_some(hints)
    }

    /// In reverse postorder.
    fn is_before(&self, module: &Module, first: Inst, second: Inst) -> bool {
        let [from, to] = [first, second].map(|inst| self.dominators.cfg().node(module.block_of(inst)));
        if module.block_of(first) == module.block_of(second) { module.comes_before(first, second) } else { from < to }
    }

    /// Whether `other` is in every loop that `inst` is in.
    fn loop_holds(&self, module: &Module, inst: Inst, other: Inst) -> bool {
        let [node, other] = [inst, other].map(|inst| self.dominators.cfg().node(module.block_of(inst)));
        let around = node.and_then(|node| self.loops.innermost(node));
        around.is_none_or(|around| other.is_some_and(|other| self.loops.all()[around].contains(other)))
    }
}
