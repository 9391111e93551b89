//! Keeps the wave operations before a `break` inside their loop.
//!
//! In `for (;;) { if (WaveReadLaneFirst(key) == key) { sum = WaveActiveSum(x); break; } }` the block that sums never
//! returns to the top, so to a driver it lies after the loop, where all lanes have met again. As in DXC, such a `break`
//! becomes a branch that might also continue, on a flag whose value no optimiser may assume.

use diagnostics::Span;
use dxil::intrinsics::Intrinsic;
use dxil::ops::{Op, Traits};
use ir::cfg::{Cfg, Dominators, Loops};
use ir::{Block, Func, Global, GlobalProps, Inst, IntPredicate, Linkage, Module, Type};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub struct LoopBlocks {
    pub header: Block,
    /// Where `continue` leads.
    pub latch: Block,
}

/// A block that ends with a `break` out of a loop.
pub struct Break {
    pub block: Block,
    pub from: LoopBlocks,
}

pub fn keep_in_loops(module: &mut Module, breaks: &[Break]) {
    if breaks.is_empty() {
        return;
    }
    let (functions, blocks) = users_of_other_lanes(module);
    let mut kept = Vec::new();
    for breaks in breaks.chunk_by(|a, b| module.function_of_block(a.block) == module.function_of_block(b.block)) {
        let func = module.function_of_block(breaks[0].block);
        if functions.contains(&func) {
            let cfg = Cfg::new(module, func);
            let loops = Loops::new(&Dominators::new(&cfg));
            kept.extend(breaks.iter().filter(|each| leaves_through(&cfg, &loops, each, &blocks) == Some(true)));
        }
    }
    let mut flag = None;
    for Break { block, from } in kept {
        let flag = *flag.get_or_insert_with(|| add_flag(module));
        module.terminator(*block).into_iter().for_each(|jump| may_continue(module, jump, from.latch, flag));
    }
}

/// The functions and blocks whose results depend on which lanes run them, directly or through calls.
fn users_of_other_lanes(module: &Module) -> (FxHashSet<Func>, FxHashSet<Block>) {
    let is_sensitive = |intrinsic: Intrinsic| {
        intrinsic.traits().contains(Traits::WAVE)
            && !matches!(intrinsic.op(), Some(Op::WaveGetLaneIndex | Op::WaveGetLaneCount))
    };
    let (mut functions, mut blocks) = (FxHashSet::default(), FxHashSet::default());
    let mut calls = Intrinsic::calls(module, is_sensitive);
    while let Some(call) = calls.pop() {
        blocks.insert(module.block_of(call));
        if functions.insert(module.function_of(call)) {
            calls.extend(module.users(module.function_of(call)));
        }
    }
    (functions, blocks)
}

/// Whether one of `blocks` lies on the way from a loop to its `break`. None if the loop never repeats.
fn leaves_through(cfg: &Cfg, loops: &Loops, each: &Break, blocks: &FxHashSet<Block>) -> Option<bool> {
    let looped = &loops.all()[loops.innermost(cfg.node(each.from.latch)?)?];
    (cfg.blocks()[looped.header] == each.from.header).then_some(())?;
    let (mut pending, mut seen) = (vec![cfg.node(each.block)?], FxHashSet::default());
    while let Some(node) = pending.pop() {
        if !looped.contains(node) && seen.insert(node) {
            if blocks.contains(&cfg.blocks()[node]) {
                return Some(true);
            }
            pending.extend(cfg.predecessors(node));
        }
    }
    Some(false)
}

/// Drivers know the variable by DXC's name and type.
fn add_flag(module: &mut Module) -> Global {
    let ty = module.array_type(Type::I32, 1);
    let (flag, zero) = (module.add_variable("dx.break.cond", ty, 0, Span::NONE), module.zero(ty));
    let linkage = Linkage::Internal;
    module.set_props(flag, GlobalProps { linkage, constant: true, externally_initialized: true, ..module.props(flag) });
    module.set_initializer(flag, Some(zero));
    flag
}

fn may_continue(module: &mut Module, jump: Inst, latch: Block, flag: Global) {
    let Some(end) = module.operand(jump, 0).as_block() else { return };
    let mut builder = module.build_before(jump);
    let (value, zero) = (builder.load(Type::I32, flag.into()), builder.const_i32(0));
    let leaves = builder.named("break").icmp(IntPredicate::Eq, value, zero);
    builder.branch(leaves, end, latch);
    module.erase(jump);
}
