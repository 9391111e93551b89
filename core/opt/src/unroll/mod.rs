//! Unrolls loops completely.
//!
//! It works in rounds, inner loops first. A loop whose count is not known yet is tried again once a loop before or
//! around it has been unrolled, since that may turn its bounds into constants.

mod exits;
mod turns;

use diagnostics::limits::{INSTRUCTIONS, UNROLLED_TURNS};
use diagnostics::{Diagnostic, Diagnostics};
use dxil::ops::OpCall;
use dxil::target::Target;
use ir::cfg::{Cfg, Dominators, Loop, Loops, Node};
use ir::{BinaryOp, Block, Func, Inst, Module, Opcode, Pass, Position, Use, Value};
use smallvec::SmallVec;

use self::turns::Counter;
use crate::bounds::disarm_if_stray;
use crate::cloner::{Cloner, Edge, Edges};
use crate::flow::{LOOP_HINTS, remove_unreachable_blocks};
use crate::mem2reg::Promoter;
use crate::{instcombine, scalarizer, sroa};

pub static FULL: Pass = Pass {
    name: "loop-unroll",
    summary: "Replaces a loop by one copy of its body for each turn: every loop marked `[unroll]`, and if the count \
              is constant, small ones and those that vary a texture offset. `[unroll(n)]` also promises that there are at most n turns. Indices become \
              constants, which lets arrays leave memory.",
    run: |module, diagnostics| run(module, diagnostics, true),
};

pub static MARKED: Pass = Pass {
    name: "loop-unroll-marked",
    summary: "Unrolls only the loops that are marked `[unroll]` or that vary a texture offset, since a shader may \
              rely on those for constants. It takes the place of `loop-unroll` when optimisation is off.",
    run: |module, diagnostics| run(module, diagnostics, false),
};

/// A loop with no attribute is unrolled if that takes at most this many scalar instructions.
const SMALL_LOOP: usize = 150;

/// The most turns of a loop that is unrolled for the sake of its texture offsets, which have 16 values in each direction.
const OFFSET_LOOP: usize = 16 * 16 * 16 + 1;

fn run(module: &mut Module, diagnostics: &mut Diagnostics, small_too: bool) {
    let mut unroller = Unroller { small_too, ..Unroller::default() };
    for func in module.defined_functions() {
        if let Err(diagnostic) = unroller.unroll_function(module, func) {
            return diagnostics.push(diagnostic);
        }
        unroller.failures.sort_by_key(|failure| failure.span);
        unroller.failures.dedup_by_key(|failure| failure.span);
        diagnostics.extend(unroller.failures.drain(..));
    }
}

/// Why a loop that is marked `[unroll]` stays a loop.
fn failure(module: &Module, back_edge: Inst, is_too_long: bool) -> Diagnostic {
    if is_too_long {
        let message = format!("this loop is past the limit of {UNROLLED_TURNS} turns for unrolling");
        return module.blame(back_edge, Diagnostic::limit(module.span(back_edge), message));
    }
    const MESSAGE: &str = "Could not unroll loop. Loop bound could not be deduced at compile time. \
                           Use [unroll(n)] to give an explicit count.";
    module.error_at(back_edge, "unroll-failed", MESSAGE)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hint {
    None,
    Keep,
    Unroll,
    AtMost(usize),
}

/// What a loop's attribute asks for, and the branch that carries it.
fn hint_of(module: &Module, cfg: &Cfg, looped: &Loop) -> Option<(Hint, Inst)> {
    looped.latches.iter().find_map(|&latch| {
        let branch = module.terminator(cfg.blocks()[latch])?;
        let mut properties = module.md_operands(module.attachment(branch, LOOP_HINTS)?)?.iter().flatten();
        properties.find_map(|&property| {
            let hint = match module.md_as_str(module.md_operand(property, 0)?)?.strip_prefix("llvm.loop.unroll.")? {
                "disable" => Hint::Keep,
                "full" | "enable" => Hint::Unroll,
                "count" => match module.md_as_int(module.md_operand(property, 1)?)? {
                    0 => Hint::Unroll,
                    count => Hint::AtMost(count.try_into().ok()?),
                },
                _ => return None,
            };
            Some((hint, branch))
        })
    })
}

/// How often the header runs, and the branch that is made to leave the loop the last time if it would not by itself.
#[derive(Clone, Copy)]
struct Plan {
    turns: usize,
    forced_exit: Option<Node>,
}

#[derive(Default)]
struct Unroller {
    cloner: Cloner,
    counter: Counter,
    promoter: Promoter,
    small_too: bool,
    /// The errors for the marked loops that the latest round could not unroll.
    failures: Vec<Diagnostic>,
}

impl Unroller {
    fn unroll_function(&mut self, module: &mut Module, func: Func) -> Result<(), Diagnostic> {
        let mut is_tidy = false;
        loop {
            let before = module.edit_count();
            let more_loops = self.round(module, func)?;
            if module.edit_count() != before {
                self.promoter.promote(module, func);
                is_tidy = false;
                if !more_loops {
                    return Ok(());
                }
            } else if is_tidy || self.failures.is_empty() {
                return Ok(());
            } else {
                // A bound may lie in an array whose indices have just become constants, or beside unknowns in a vector.
                (scalarizer::PASS.run)(module, &mut Diagnostics::default());
                sroa::replace_aggregates(module, func)?;
                instcombine::combine_function(module, func);
                is_tidy = true;
            }
        }
    }

    /// Unrolls loops that do not hold each other. Says whether any other loops are left to try.
    fn round(&mut self, module: &mut Module, func: Func) -> Result<bool, Diagnostic> {
        self.failures.clear();
        let cfg = Cfg::new(module, func);
        remove_unreachable_blocks(module, func, &cfg);
        if !cfg.has_cycle() {
            return Ok(false);
        }
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&dominators);
        let mut waits = vec![false; loops.all().len()];
        let mut plans = Vec::new();
        for (index, looped) in loops.all().iter().enumerate().filter(|_| loops.is_reducible()) {
            let plan = if waits[index] { None } else { self.plan(module, &dominators, looped) };
            if let Some(parent) = looped.parent {
                waits[parent] |= waits[index] || plan.is_some();
            }
            plans.extend(plan.map(|plan| (exits::with_resource_exits(module, &dominators, looped), plan)));
        }
        plans.iter().for_each(|(looped, _)| route_results_through_memory(module, &cfg, looped));
        let first_copy = module.inst_ids();
        // One loop may lead straight into the next, whose ways in are settled only once the first is unrolled.
        for (looped, plan) in plans.iter().rev() {
            self.unroll(module, &cfg, looped, *plan)?;
        }
        for copy in (first_copy..module.inst_ids()).map(Inst::from_index) {
            if matches!(module.opcode(copy), Opcode::Gep { .. }) && !module.is_erased(copy) {
                disarm_if_stray(module, copy);
            }
        }
        if !plans.is_empty() {
            remove_unreachable_blocks(module, func, &Cfg::new(module, func));
        }
        Ok(plans.len() < loops.all().len())
    }

    fn plan(&mut self, module: &mut Module, dominators: &Dominators<'_>, looped: &Loop) -> Option<Plan> {
        let cfg = dominators.cfg();
        let marked = hint_of(module, cfg, looped);
        let hint = marked.map_or(Hint::None, |(hint, _)| hint);
        let most_turns = match hint {
            Hint::None if has_variable_offset(module, cfg, looped) => OFFSET_LOOP,
            Hint::None if self.small_too => SMALL_LOOP / size_of(module, cfg, looped) + 1,
            Hint::None | Hint::Keep => return None,
            Hint::Unroll => UNROLLED_TURNS + 1,
            Hint::AtMost(count) => count.min(UNROLLED_TURNS),
        };
        if let Some(turns) = self.counter.count(module, cfg, looped, most_turns) {
            return Some(Plan { turns, forced_exit: None });
        }
        // As in DXC, the attribute binds only a loop with one simple condition, and is a mere hint to any other.
        let (_, branch) = marked?;
        let test = turns::main_test(dominators, looped).filter(|&test| is_simple_test(module, cfg, looped, test))?;
        let Hint::AtMost(bodies) = hint else {
            self.failures.push(failure(module, branch, self.counter.reached_limit));
            return None;
        };
        // A test at the top runs once more than the body does.
        Some(Plan {
            turns: bodies.saturating_add(usize::from(!looped.latches.contains(&test))),
            forced_exit: Some(test),
        })
    }

    fn unroll(&mut self, module: &mut Module, cfg: &Cfg, looped: &Loop, plan: Plan) -> Result<(), Diagnostic> {
        let header = cfg.blocks()[looped.header];
        let is_inside = |block| cfg.node(block).is_some_and(|node| looped.contains(node));
        let entry = |slot: Use| {
            let (original, operand) = (module.user(slot), module.operand_number(slot));
            Edge { original, to: Some(header), tail: module.block_of(original), slot: Some((original, operand)) }
        };
        let mut edges: Edges = module.uses(header).map(entry).filter(|edge| !is_inside(edge.tail)).collect();
        let (mut last, start) = (module.prev_block(header).unwrap_or(header), module.inst_ids());
        for &latch in &looped.latches {
            module
                .terminator(cfg.blocks()[latch])
                .into_iter()
                .for_each(|branch| module.set_attachment(branch, LOOP_HINTS, None));
        }
        for turn in 1..=plan.turns {
            let Some(back_edge) = edges.first().map(|edge| edge.original) else { break };
            if module.inst_count().max(module.inst_ids() - start + turn) > INSTRUCTIONS {
                let message = format!("unrolling makes more than the limit of {INSTRUCTIONS} instructions");
                return Err(module.blame(back_edge, Diagnostic::limit(module.span(back_edge), message)));
            }
            if let Some(test) = plan.forced_exit.filter(|_| turn == plan.turns) {
                let leaves_if_true = !looped.contains(cfg.successors(test)[0]);
                let leave = module.const_bool(leaves_if_true);
                module
                    .terminator(cfg.blocks()[test])
                    .into_iter()
                    .for_each(|branch| module.set_operand(branch, 0, leave));
            }
            let exits = self.cloner.copy_region(module, cfg, &looped.nodes, std::mem::take(&mut edges), &mut last);
            self.cloner.calls_and_allocas.clear();
            for edge in exits {
                match edge.to {
                    Some(target) if target != header => self.leave(module, edge, target),
                    Some(_) => edges.push(edge),
                    None => {
                        let result =
                            module.operands(edge.original).first().map(|&value| self.cloner.value(module, value));
                        module.build_from(Position::End(edge.tail), edge.original).ret(result);
                    }
                }
            }
        }
        // The count has shown that no further turn begins, even where the copies are not folded enough to say so.
        for edge in edges {
            let never = module.add_block_after(last, "");
            module.build_from(Position::End(never), edge.original).unreachable();
            edge.connect(module, never);
        }
        module.erase_blocks(&looped.nodes.iter().map(|&node| cfg.blocks()[node]).collect::<Vec<_>>());
        Ok(())
    }

    fn leave(&self, module: &mut Module, edge: Edge, target: Block) {
        edge.connect(module, target);
        for phi in module.phis(target).collect::<SmallVec<[Inst; 8]>>() {
            module.add_incoming(phi, self.cloner.incoming(module, phi, edge), edge.tail);
        }
    }
}

/// Whether a branch is the `while (a < b)` at the top or the bottom of a loop, as opposed to a `break` or part of an `&&`.
fn is_simple_test(module: &Module, cfg: &Cfg, looped: &Loop, test: Node) -> bool {
    let block = cfg.blocks()[test];
    let condition = module.terminator(block).and_then(|branch| module.operand(branch, 0).as_inst());
    let is_body = |inst| !module.effects(inst).is_empty() && !matches!(module.opcode(inst), Opcode::Load(_));
    condition.is_none_or(|condition| {
        !matches!(module.opcode(condition), Opcode::Phi | Opcode::Binary(BinaryOp::And | BinaryOp::Or))
    }) && (looped.latches.contains(&test) || test == looped.header && !module.insts(block).any(is_body))
}

/// Whether a loop gives a texture operation an offset that is not constant, which DXIL forbids before version 1.7.
fn has_variable_offset(module: &Module, cfg: &Cfg, looped: &Loop) -> bool {
    let insts = looped.nodes.iter().flat_map(|&node| module.insts(cfg.blocks()[node]));
    let has_offsets = |&inst: &Inst| module.operands(inst).len() > 8;
    // Gathers, which have no third offset, take any value.
    insts.filter(has_offsets).filter_map(|inst| OpCall::of(module, inst)).any(|call| {
        let last = call.op.info().class.param_index("offset2");
        last.is_some_and(|last| {
            (last - 2..=last).any(|at| call.arg(module, at).is_some_and(|offset| !offset.is_constant()))
        })
    }) && !Target::parse(&module.triple).dxil.at_least(1, 7)
}

/// About how many scalar instructions one turn of a loop becomes.
fn size_of(module: &Module, cfg: &Cfg, looped: &Loop) -> usize {
    let lanes = |value: Value| module.vector_len(module.type_of(value)).unwrap_or(1) as usize;
    let size = |inst: Inst| match module.opcode(inst) {
        Opcode::Phi | Opcode::Br => 0,
        Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector | Opcode::ExtractValue(_) => 0,
        Opcode::Store(_) => 2 * lanes(module.operand(inst, 0)),
        Opcode::Load(_) => 2 * lanes(inst.into()),
        Opcode::Call(_) => (1 + module.operands(inst).len()) * lanes(inst.into()),
        _ => lanes(inst.into()),
    };
    let insts = looped.nodes.iter().flat_map(|&node| module.insts(cfg.blocks()[node]));
    insts.take(8 * SMALL_LOOP).map(size).sum::<usize>().max(1)
}

/// Each value that is used after the loop goes through a local, so that any of its copies can be the one that arrives.
fn route_results_through_memory(module: &mut Module, cfg: &Cfg, looped: &Loop) {
    let is_outside =
        |module: &Module, slot| cfg.node(module.block_of_use(slot)).is_none_or(|node| !looped.contains(node));
    let insts = looped.nodes.iter().flat_map(|&node| module.insts(cfg.blocks()[node]));
    let escapes = |&inst: &Inst| {
        let block = module.block_of(inst);
        module.uses(inst).any(|slot| module.block_of_use(slot) != block && is_outside(module, slot))
    };
    for inst in insts.filter(escapes).collect::<Vec<Inst>>() {
        let ty = module.type_of(inst);
        let local = module.build_from(module.start_of(cfg.blocks()[0]), inst).alloca(ty);
        module.derive_name(local, inst.into(), format_args!(".out"));
        for slot in module.uses(inst).filter(|&slot| is_outside(module, slot)).collect::<SmallVec<[Use; 4]>>() {
            let loaded = module.build_for_use(slot).load(ty, local);
            module.set_use_on_all_edges(slot, loaded);
        }
        module.build_after(inst).store(inst.into(), local);
    }
}
