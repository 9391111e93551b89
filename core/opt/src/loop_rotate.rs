//! Moves the test of a loop that is sure to be entered from its start to its end.

use diagnostics::Diagnostics;
use ir::cfg::{Cfg, Dominators, Loop, Loops};
use ir::{Flags, Module, Opcode, Pass, Type, Use, Value, View};
use smallvec::SmallVec;

use crate::flow::known_target;
use crate::simplify::simplify_with;

pub static PASS: Pass = Pass {
    name: "loop-rotate",
    summary: "Turns a `for` loop whose first test is known to hold into a `do` loop, which takes one branch for each \
              iteration and not two. A loop with any other way out stays as it is.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        let cfg = Cfg::new(module, func);
        if cfg.has_cycle() {
            // No block comes or goes, and each loop keeps its one exit, so what is known of the others stays true.
            Loops::new(&Dominators::new(&cfg)).all().iter().for_each(|looped| _ = rotate(module, &cfg, looped));
        }
    }
}

fn rotate(module: &mut Module, cfg: &Cfg, looped: &Loop) -> Option<()> {
    let &[entering, latch] = cfg.predecessors(looped.header) else { return None };
    let stays_inside = |&node: &usize| cfg.successors(node).iter().all(|&to| looped.contains(to));
    let has_one_exit = looped.nodes.iter().filter(|&&node| node != looped.header).all(stays_inside);
    (entering < looped.header && cfg.successors(latch).len() == 1 && has_one_exit).then_some(())?;
    let [entering, header, latch] = [entering, looped.header, latch].map(|node| cfg.blocks()[node]);
    let is_inside = |block| cfg.node(block).is_some_and(|node| looped.contains(node));

    let test = module.first_non_phi(header).filter(|&it| matches!(module.opcode(it), Opcode::ICmp(_)))?;
    let branch = module.next_inst(test).filter(|&it| module.only_user(test) == Some(it))?;
    let View::Branch { if_true, if_false, .. } = module.view(branch) else { return None };
    let jump = module.terminator(latch).filter(|&it| matches!(module.view(it), View::Jump(_)))?;
    let operands_from = |module: &Module, from| {
        [0, 1].map(|index| match module.operand(test, index) {
            Value::Inst(phi) if module.block_of(phi) == header => module.incoming_from(phi, from),
            invariant => Some(invariant),
        })
    };
    let [Some(first_left), Some(first_right)] = operands_from(module, entering) else { return None };
    let [Some(next_left), Some(next_right)] = operands_from(module, latch) else { return None };
    let is_defined = [first_left, first_right, next_left, next_right].iter().all(|&it| !module.is_undefined(it));
    let first_outcome =
        simplify_with(module, test, &[first_left, first_right], Flags::empty()).filter(|_| is_defined)?;
    let body = known_target(module, branch, first_outcome).filter(|&body| is_inside(body))?;
    let exit = [if_true, if_false].into_iter().find(|&it| !is_inside(it))?;

    // What follows the loop sees each variable as the next iteration would have.
    let mut later_uses = SmallVec::<[(Use, Value); 8]>::new();
    for phi in module.phis(header) {
        let last = module.incoming_from(phi, latch).filter(|&it| !module.is_undefined(it))?;
        let is_later = |&slot: &Use| !is_inside(module.block_of(module.user(slot)));
        later_uses.extend(module.uses(phi).filter(is_later).map(|slot| (slot, last)));
    }
    later_uses.into_iter().for_each(|(slot, last)| module.set_use(slot, last));
    module.replace_incoming_block(exit, header, latch);

    let again = module.build_before(jump).copy(test, Type::I1, &[next_left, next_right]);
    let [on_true, on_false] = [if_true, if_false].map(|to| Value::from(if to == exit { exit } else { header }));
    module.set_operands(jump, &[again.into(), on_true, on_false]);
    module.build_before(branch).jump(body);
    module.erase(branch);
    module.take_name(again, test);
    module.erase(test);
    Some(())
}
