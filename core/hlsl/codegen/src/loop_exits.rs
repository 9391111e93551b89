//! Keeps what depends on the active lanes inside its loop, when a `break` or a `return` follows it.
//!
//! In `for (;;) { if (WaveReadLaneFirst(key) == key) { sum = WaveActiveSum(x); break; } }` the block that sums never
//! returns to the top, so to a driver it lies after the loop, where all lanes have met again. The same goes for an
//! access to `textures[key]` there, whose index is uniform only inside the loop. As in DXC, such an exit becomes a
//! branch that might also continue, on a flag whose value no optimiser may assume.

use dxil::intrinsics::Intrinsic;
use dxil::ops::{Op, Traits};
use dxil::resource::is_handle_type;
use ir::cfg::{Cfg, Dominators, Loop, Loops};
use ir::{Block, Func, Inst, Module, Opcode};
use rustc_hash::{FxHashMap, FxHashSet};
use shader::BindingCall;

/// The loops of the source, and the statements that leave them.
#[derive(Default)]
pub struct LoopExits {
    loops: Vec<SourceLoop>,
    exits: Vec<Exit>,
}

struct SourceLoop {
    header: Block,
    /// Where `continue` leads.
    latch: Block,
    parent: Option<usize>,
}

struct Exit {
    /// The block that the statement ends.
    block: Block,
    innermost_loop: usize,
    /// A `return` leaves all the loops around it.
    is_return: bool,
}

impl LoopExits {
    pub fn add_loop(&mut self, header: Block, latch: Block, parent: Option<usize>) -> usize {
        self.loops.push(SourceLoop { header, latch, parent });
        self.loops.len() - 1
    }

    pub fn add_break(&mut self, block: Block, left: Option<usize>) {
        self.exits.extend(left.map(|innermost_loop| Exit { block, innermost_loop, is_return: false }));
    }

    pub fn add_return(&mut self, block: Block, left: Option<usize>) {
        self.exits.extend(left.map(|innermost_loop| Exit { block, innermost_loop, is_return: true }));
    }

    pub fn keep_in_loops(&self, module: &mut Module) {
        let wave_calls = Intrinsic::calls(module, depends_on_other_lanes);
        if self.exits.is_empty() || wave_calls.is_empty() {
            return;
        }
        let waves = Users::of(module, wave_calls);
        let indexing = Users::of(module, indexed_handles(module));
        let function_of = |exit: &Exit| module.function_of_block(exit.block);
        let mut kept = Vec::new();
        for exits in self.exits.chunk_by(|a, b| function_of(a) == function_of(b)) {
            if waves.functions.contains(&function_of(&exits[0])) {
                self.find_kept(module, exits, &waves, &indexing, &mut kept);
            }
        }
        for (block, latch) in kept {
            module.terminator(block).into_iter().for_each(|exit| may_continue(module, exit, latch));
        }
    }

    /// Adds each block that must seem to continue a loop, with that loop's latch. The exits are of one function.
    fn find_kept(
        &self,
        module: &Module,
        exits: &[Exit],
        waves: &Users,
        indexing: &Users,
        kept: &mut Vec<(Block, Block)>,
    ) {
        let cfg = Cfg::new(module, module.function_of_block(exits[0].block));
        let loops = Loops::new(&Dominators::new(&cfg));
        let mut has_wave_operation = FxHashMap::default();
        for exit in exits {
            let outer =
                |source: &&SourceLoop| source.parent.filter(|_| exit.is_return).map(|parent| &self.loops[parent]);
            for source in std::iter::successors(Some(&self.loops[exit.innermost_loop]), outer) {
                let Some(looped) = natural_loop(&cfg, &loops, source) else { continue };
                // Only a wave operation can make an index uniform in one iteration and not in all.
                let is_waterfall = *has_wave_operation
                    .entry(looped.header)
                    .or_insert_with(|| looped.nodes.iter().any(|&node| waves.blocks.contains(&cfg.blocks()[node])));
                let must_stay =
                    |block| waves.blocks.contains(&block) || is_waterfall && indexing.blocks.contains(&block);
                if leaves_through(&cfg, looped, exit.block, &must_stay) {
                    kept.push((exit.block, source.latch));
                }
            }
        }
    }
}

fn depends_on_other_lanes(intrinsic: Intrinsic) -> bool {
    intrinsic.traits().contains(Traits::WAVE)
        && !matches!(intrinsic.op(), Some(Op::WaveGetLaneIndex | Op::WaveGetLaneCount))
}

/// The instructions that pick a resource by a computed index: from a binding, from a heap or from a local array.
fn indexed_handles(module: &Module) -> Vec<Inst> {
    let picks = |&inst: &Inst| match module.opcode(inst) {
        _ if !is_handle_type(module, module.type_of(inst)) => false,
        Opcode::Load(_) => module.operand(inst, 0) != module.underlying_object(module.operand(inst, 0)),
        _ => {
            Intrinsic::of(module, inst)
                .is_some_and(|it| BindingCall::is_intrinsic(it) || it == Op::CreateHandleFromHeap.into())
                && !module.operands(inst).iter().all(|operand| operand.is_constant())
        }
    };
    module.functions().flat_map(|func| module.function_insts(func)).filter(picks).collect()
}

/// The functions and blocks that run some instructions, directly or through calls.
struct Users {
    functions: FxHashSet<Func>,
    blocks: FxHashSet<Block>,
}

impl Users {
    fn of(module: &Module, mut insts: Vec<Inst>) -> Users {
        let mut users = Users { functions: FxHashSet::default(), blocks: FxHashSet::default() };
        while let Some(inst) = insts.pop() {
            users.blocks.insert(module.block_of(inst));
            if users.functions.insert(module.function_of(inst)) {
                insts.extend(module.users(module.function_of(inst)));
            }
        }
        users
    }
}

/// None if the loop never repeats.
fn natural_loop<'a>(cfg: &Cfg, loops: &'a Loops, source: &SourceLoop) -> Option<&'a Loop> {
    let looped = &loops.all()[loops.innermost(cfg.node(source.latch)?)?];
    (cfg.blocks()[looped.header] == source.header).then_some(looped)
}

/// Whether a block that `is_wanted` lies on the way from a loop to `exit`.
fn leaves_through(cfg: &Cfg, looped: &Loop, exit: Block, is_wanted: &dyn Fn(Block) -> bool) -> bool {
    let mut pending = Vec::from_iter(cfg.node(exit));
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop() {
        if !looped.contains(node) && seen.insert(node) {
            if is_wanted(cfg.blocks()[node]) {
                return true;
            }
            pending.extend(cfg.predecessors(node));
        }
    }
    false
}

/// Puts a branch to `latch`, which is never taken, before the terminator `exit`.
fn may_continue(module: &mut Module, exit: Inst, latch: Block) {
    let block = module.block_of(exit);
    let rest = module.split_block(exit, "leave");
    let mut builder = module.build_from(ir::Position::End(block), exit);
    let leaves = dxil::break_flag::always_true(&mut builder);
    builder.branch(leaves, rest, latch);
}
