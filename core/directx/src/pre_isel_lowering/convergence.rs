//! Convergence control tokens, which say what lanes run a wave operation together.
//!
//! DXIL has only control flow to say that, and the two agree except on the way out of a loop. A wave operation before a
//! `break` carries the loop's token, so it runs with the lanes that break in the same iteration. But its block cannot
//! reach the header, so to a driver it lies after the loop, where all lanes have met again. As in DXC, such a block
//! gets an edge back into the loop that is never taken.

use dxil::break_flag;
use dxil::intrinsics::Intrinsic;
use dxil::ops::{Op, Traits};
use ir::cfg::{Cfg, Dominators, Loops};
use ir::{Block, Func, Inst, Module, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::calls::erase_unused_declarations;

pub fn makes_token(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::ConvergenceEntry | Intrinsic::ConvergenceLoop | Intrinsic::ConvergenceAnchor)
}

pub fn strip(module: &mut Module) {
    let tokens = Intrinsic::calls(module, makes_token);
    if !tokens.is_empty() {
        keep_users_in_loops(module);
    }
    for &token in &tokens {
        for user in module.users(token).collect::<Vec<_>>() {
            let mut operands = SmallVec::<[Value; 8]>::from_slice(module.operands(user));
            operands.retain(|operand| *operand != token.into());
            module.set_operands(user, &operands);
        }
    }
    tokens.into_iter().for_each(|token| module.erase(token));
    erase_unused_declarations(module, makes_token);
}

fn keep_users_in_loops(module: &mut Module) {
    let sensitive = depending_on_other_lanes(module);
    let mut hearts = Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::ConvergenceLoop);
    hearts.retain(|heart| sensitive[heart.index()]);
    hearts.sort_by_key(|&heart| module.function_of(heart));
    let functions: Vec<Vec<Inst>> =
        hearts.chunk_by(|&a, &b| module.function_of(a) == module.function_of(b)).map(<[Inst]>::to_vec).collect();
    for hearts in functions {
        let cfg = Cfg::new(module, module.function_of(hearts[0]));
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&dominators);
        let mut plans = Vec::new();
        for heart in hearts {
            let Some(header) = cfg.node(module.block_of(heart)) else { continue };
            let Some(cycle) = loops.innermost(header).map(|index| &loops.all()[index]) else { continue };
            let is_outside = |&user: &Inst| cfg.node(module.block_of(user)).is_some_and(|node| !cycle.contains(node));
            let outside = module.users(heart).filter(|user| sensitive[user.index()]).filter(is_outside);
            let ends = last_in_each_block(module, outside);
            if cycle.header == header && !ends.is_empty() {
                let latches = cycle.latches.iter().filter_map(|&latch| module.terminator(cfg.blocks()[latch]));
                plans.push((cfg.blocks()[header], latches.collect::<Vec<Inst>>(), ends));
            }
        }
        for (header, back_edges, ends) in plans {
            let latch = single_latch(module, header, &back_edges);
            ends.into_iter().for_each(|last| add_back_edge(module, last, latch));
        }
    }
}

/// By instruction: the wave operations, the calls that lead to one, and the tokens that any of those carry.
fn depending_on_other_lanes(module: &Module) -> Vec<bool> {
    let reads_other_lanes = |intrinsic: Intrinsic| {
        intrinsic.traits().contains(Traits::WAVE)
            && !makes_token(intrinsic)
            && !matches!(intrinsic.op(), Some(Op::WaveGetLaneIndex | Op::WaveGetLaneCount))
    };
    let mut pending = Intrinsic::calls(module, reads_other_lanes);
    let mut calls = vec![false; module.inst_ids()];
    let mut functions = vec![false; module.global_ids()];
    while let Some(call) = pending.pop() {
        if std::mem::replace(&mut calls[call.index()], true) {
            continue;
        }
        pending.extend(module.convergence_token(call).and_then(Value::as_inst));
        let func: Func = module.function_of(call);
        if !std::mem::replace(&mut functions[func.index()], true) {
            pending.extend(module.users(func).filter(|&user| module.callee(user) == Some(func)));
        }
    }
    calls
}

fn last_in_each_block(module: &Module, insts: impl Iterator<Item = Inst>) -> Vec<Inst> {
    let mut by_block: FxHashMap<Block, Inst> = FxHashMap::default();
    for inst in insts {
        let last = by_block.entry(module.block_of(inst)).or_insert(inst);
        if *last != inst && module.comes_before(*last, inst) {
            *last = inst;
        }
    }
    let mut lasts: Vec<Inst> = by_block.into_values().collect();
    lasts.sort_unstable();
    lasts
}

/// Leads the branches that go back to `header` through one new block, as drivers expect of a loop.
fn single_latch(module: &mut Module, header: Block, back_edges: &[Inst]) -> Block {
    let latch = module.add_block_after(module.block_of(back_edges[0]), "latch");
    let span = module.span(back_edges[0]);
    let mut sources: Vec<Block> = back_edges.iter().map(|&branch| module.block_of(branch)).collect();
    sources.sort_unstable();
    for phi in module.phis(header).collect::<Vec<_>>() {
        let incoming: Vec<(Value, Block)> = module.incoming(phi).collect();
        let mut repeated = Vec::new();
        for (index, &(value, from)) in incoming.iter().enumerate().rev() {
            if sources.binary_search(&from).is_ok() {
                repeated.push((value, from));
                module.remove_incoming(phi, index);
            }
        }
        let ty = module.type_of(phi);
        let merged = module.build_at_end(latch, span).phi(ty, &repeated);
        module.add_incoming(phi, merged.into(), latch);
    }
    for &branch in back_edges {
        while let Some(index) = module.operands(branch).iter().position(|&operand| operand == header.into()) {
            module.set_operand(branch, index, latch);
        }
    }
    let jump = module.build_at_end(latch, span).jump(header);
    module.set_attachment(jump, "llvm.loop", module.attachment(back_edges[0], "llvm.loop"));
    back_edges.iter().for_each(|&branch| module.set_attachment(branch, "llvm.loop", None));
    latch
}

/// Ends the block after `last` with a branch that might go to `latch`.
fn add_back_edge(module: &mut Module, last: Inst, latch: Block) {
    let Some(next) = module.next_inst(last) else { return };
    let block = module.block_of(last);
    let rest = module.split_block(next, "break");
    let span = module.span(last);
    let b = &mut module.build_at_end(block, span);
    let leaves = break_flag::always_true(b);
    b.branch(leaves, rest, latch);
    for phi in module.phis(latch).collect::<Vec<_>>() {
        let unused = module.zero(module.type_of(phi));
        module.add_incoming(phi, unused, block);
    }
}
