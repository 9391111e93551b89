//! Unrolls loops completely.
//!
//! It works in rounds, inner loops first. A loop whose count is not known yet is tried again once a loop before or
//! around it has been unrolled, since that may turn its bounds into constants.

mod exits;
mod plan;
mod trip_count;

use diagnostics::{Diagnostic, Diagnostics};
use ir::cfg::{Cfg, Dominators, Loop, Loops, Node};
use ir::{Block, Func, Inst, Module, Opcode, Pass, Position, Use, check_complexity};
use smallvec::SmallVec;

use self::plan::{Plan, has_variable_offset};
use self::trip_count::TripCounter;
use crate::bounds::remove_if_out_of_bounds;
use crate::budget::too_many_steps;
use crate::cloner::{Cloner, Edge, Edges};
use crate::flow::{LOOP_HINTS, remove_unreachable_blocks};
use crate::sroa::Replacer;
use crate::{instcombine, scalarizer};

pub static FULL: Pass = Pass {
    name: "loop-unroll",
    summary: "Replaces a loop by one copy of its body for each iteration: every loop marked `[unroll]`, and if the count \
              is constant, small ones and those that vary a texture offset. `[unroll(n)]` also promises that \
              there are at most n iterations. Indices become constants, which lets arrays leave memory.",
    run: |module, diagnostics| run(module, diagnostics, true),
};

pub static MARKED: Pass = Pass {
    name: "loop-unroll-marked",
    summary: "Unrolls only the loops that are marked `[unroll]` or that vary a texture offset, since a shader may \
              rely on those for constants. It takes the place of `loop-unroll` when optimisation is off.",
    run: |module, diagnostics| run(module, diagnostics, false),
};

/// A round that makes more blocks may have made control flow that is too costly to analyse.
const MANY_BLOCKS: usize = 1024;

fn run(module: &mut Module, diagnostics: &mut Diagnostics, unrolls_small_loops: bool) {
    let mut unroller = Unroller::default();
    for func in module.defined_functions() {
        unroller.unrolls_small_loops = unrolls_small_loops;
        if let Err(diagnostic) = unroller.unroll_function(module, func) {
            return diagnostics.push(diagnostic);
        }
        unroller.failures.sort_by_key(|failure| failure.span);
        unroller.failures.dedup_by_key(|failure| failure.span);
        diagnostics.extend(unroller.failures.drain(..));
    }
}

#[derive(Default)]
struct Unroller {
    cloner: Cloner,
    counter: TripCounter,
    replacer: Replacer,
    unrolls_small_loops: bool,
    /// The errors for the marked loops that the latest round could not unroll.
    failures: Vec<Diagnostic>,
}

impl Unroller {
    fn unroll_function(&mut self, module: &mut Module, func: Func) -> Result<(), Diagnostic> {
        let mut is_simplified = false;
        loop {
            let before = module.edit_count();
            let blocks = module.block_ids();
            let more_loops = self.round(module, func)?;
            if module.block_ids() > blocks + MANY_BLOCKS {
                self.cloner.budget.spend(module.block_ids() + module.inst_count() / 8);
                check_complexity(module)?;
            }
            if module.edit_count() != before {
                self.replacer.promoter.promote(module, func)?;
                is_simplified = false;
                if !more_loops {
                    return Ok(());
                }
            } else if !is_simplified && !self.failures.is_empty() {
                // A bound may lie in an array whose indices have just become constants, or beside unknowns in a vector.
                self.cloner.budget.spend(module.inst_ids() / 64 + 4 * module.function_insts(func).count());
                scalarizer::split_function(module, func)?;
                self.replacer.replace(module, func)?;
                instcombine::combine_function(module, func);
                is_simplified = true;
            } else if more_loops && !self.unrolls_small_loops && self.needs_constant_offset(module, func) {
                self.unrolls_small_loops = true;
            } else {
                return Ok(());
            }
        }
    }

    /// An offset may also be the result of a loop that is over by the time it is used.
    fn needs_constant_offset(&mut self, module: &Module, func: Func) -> bool {
        let cfg = Cfg::new(module, func);
        has_variable_offset(module, &cfg, &cfg.nodes().collect::<Vec<Node>>(), &mut self.cloner.budget)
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
        let listed: usize = loops.all().iter().map(|looped| looped.nodes.len()).sum();
        self.cloner.budget.spend(8 * cfg.blocks().len() + (listed + module.function_insts(func).count()) / 8);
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
                remove_if_out_of_bounds(module, copy);
            }
        }
        if !plans.is_empty() {
            remove_unreachable_blocks(module, func, &Cfg::new(module, func));
        }
        Ok(plans.len() < loops.all().len())
    }

    fn unroll(&mut self, module: &mut Module, cfg: &Cfg, looped: &Loop, plan: Plan) -> Result<(), Diagnostic> {
        let header = cfg.blocks()[looped.header];
        let is_inside = |block| cfg.node(block).is_some_and(|node| looped.contains(node));
        let entry = |slot: Use| {
            let original = module.user(slot);
            let operand = module.operand_number(slot);
            Edge {
                original,
                to: Some(header),
                tail: module.block_of(original),
                slot: Some((original, operand)),
                call: None,
            }
        };
        let mut edges: Edges = module.uses(header).map(entry).filter(|edge| !is_inside(edge.tail)).collect();
        let mut last = module.prev_block(header).unwrap_or(header);
        for &latch in &looped.latches {
            module
                .terminator(cfg.blocks()[latch])
                .into_iter()
                .for_each(|branch| module.set_attachment(branch, LOOP_HINTS, None));
        }
        for iteration in 1..=plan.iterations {
            let Some(back_edge) = edges.first().map(|edge| edge.original) else { break };
            if self.cloner.budget.left() == 0 {
                return Err(too_many_steps(module, back_edge, "unrolling"));
            }
            if let Some(test) = plan.forced_exit.filter(|_| iteration == plan.iterations) {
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
        // The count has shown that no further iteration begins, even where the copies are not folded enough to say so.
        for edge in edges {
            let never = module.add_block_after(last, "");
            module.build_from(Position::End(never), edge.original).unreachable();
            edge.connect(module, never);
        }
        module.erase_blocks(&looped.nodes.iter().map(|&node| cfg.blocks()[node]).collect::<Vec<_>>());
        Ok(())
    }

    fn leave(&mut self, module: &mut Module, edge: Edge, target: Block) {
        edge.connect(module, target);
        for phi in module.phis(target).collect::<SmallVec<[Inst; 8]>>() {
            self.cloner.budget.spend(1);
            module.add_incoming(phi, self.cloner.incoming(module, phi, edge), edge.tail);
        }
    }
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
