//! Removes code whose results nothing needs.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use dxil::resource::HandleType;
use ir::cfg::{Adjacency, Cfg, Dominators, Loops, PostDominators};
use ir::{Effects, Flags, Func, Inst, Module, Opcode, Pass, Value};
use rustc_hash::FxHashMap;

use crate::calls::is_hint;
use crate::flow::{remove_unreachable_blocks, replace_terminator};

pub static SIMPLE: Pass = Pass {
    name: "dce",
    summary: "Removes each instruction that has no effect and whose result is not used, and then those that only it used.",
    run: remove_unused,
};

pub static AGGRESSIVE: Pass = Pass {
    name: "adce",
    summary: "Keeps only what the shader's outputs depend on. Unlike `dce`, it also removes values that only feed each \
              other, stores to variables that are never read, and branches and loops that decide nothing.",
    run: keep_needed,
};

fn remove_unused(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            if module.is_dead(inst) {
                module.erase_if_dead(inst);
            }
        }
    }
}

fn keep_needed(module: &mut Module, _: &mut Diagnostics) {
    let functions = module.defined_functions();
    let mut live = vec![false; module.inst_ids()];
    for &func in &functions {
        let cfg = Cfg::new(module, func);
        remove_unreachable_blocks(module, func, &cfg);
        let post_dominators = PostDominators::new(&cfg);
        let mut marker = Marker {
            module,
            cfg: &cfg,
            control_dependences: post_dominators.control_dependences(&cfg),
            live: &mut live,
            live_blocks: vec![false; cfg.blocks().len()],
            pending: Vec::with_capacity(128),
            unread: FxHashMap::default(),
        };
        marker.mark_roots(&post_dominators, functions.len() == 1);
        marker.mark_waiting_loops();
        marker.propagate();
        sweep(module, func, &cfg, &post_dominators, &live);
    }
}

struct Marker<'a> {
    module: &'a Module,
    cfg: &'a Cfg,
    control_dependences: Adjacency,
    live: &'a mut [bool],
    live_blocks: Vec<bool>,
    pending: Vec<Inst>,
    /// The writes to each private object that no live instruction is known to read yet.
    unread: FxHashMap<Value, Vec<Inst>>,
}

impl Marker<'_> {
    #[inline]
    fn mark(&mut self, inst: Inst) {
        if !std::mem::replace(&mut self.live[inst.index()], true) {
            self.pending.push(inst);
        }
    }

    /// `is_only_function` says that no other function can read a private global.
    fn mark_roots(&mut self, post_dominators: &PostDominators, is_only_function: bool) {
        let module = self.module;
        let is_private = |object: &Value| match *object {
            Value::Inst(inst) => matches!(module.opcode(inst), Opcode::Alloca { .. }),
            Value::Global(global) => is_only_function && module.props(global).linkage.is_local(),
            _ => false,
        };
        for (node, &block) in self.cfg.blocks().iter().enumerate() {
            for inst in module.insts(block) {
                if !module.effects(inst).contains(Effects::WRITES) || is_hint(module, inst) {
                    continue;
                }
                let object = written_operand(module, inst).map(|at| module.underlying_object(module.operand(inst, at)));
                match object.filter(is_private) {
                    Some(object) => self.unread.entry(object).or_default().push(inst),
                    None => self.mark(inst),
                }
            }
            if post_dominators.parent(node).is_none() {
                module.terminator(block).into_iter().for_each(|terminator| self.mark(terminator));
            }
        }
    }

    /// A loop that reads a coherent resource may be waiting for another thread, so it stays although it writes nothing.
    /// So does one with a wave operation, whose iterations decide which lanes meet there.
    fn mark_waiting_loops(&mut self) {
        let Marker { module, cfg, .. } = *self;
        if !cfg.has_cycle() {
            return;
        }
        let is_coherent = |&operand: &Value| {
            HandleType::of(module, module.type_of(operand)).is_some_and(|handle| handle.properties.globally_coherent)
        };
        let uses_coherent =
            |inst| module.callee(inst).is_some() && module.operands(inst).first().is_some_and(is_coherent);
        // The load's pointer may have been made before the loop.
        let loads_coherent = |inst| {
            matches!(module.opcode(inst), Opcode::Load(_))
                && matches!(module.underlying_object(module.operand(inst, 0)), Value::Inst(made) if uses_coherent(made))
        };
        let waits =
            |inst| uses_coherent(inst) || loads_coherent(inst) || crate::convergence::synchronizes(module, inst);
        let readers: Vec<_> = cfg.nodes().filter(|&node| module.insts(cfg.blocks()[node]).any(waits)).collect();
        if readers.is_empty() {
            return;
        }
        let loops = Loops::new(&Dominators::new(cfg));
        let mut waiting: Vec<usize> = readers.into_iter().filter_map(|node| loops.innermost(node)).collect();
        waiting.sort_unstable();
        waiting.dedup();
        for &latch in waiting.iter().flat_map(|&index| &loops.all()[index].latches) {
            module.terminator(cfg.blocks()[latch]).into_iter().for_each(|back_edge| self.mark(back_edge));
        }
    }

    fn propagate(&mut self) {
        let module = self.module;
        let mut last_block = None;
        while let Some(inst) = self.pending.pop() {
            for &operand in module.operands(inst) {
                if let Value::Inst(operand) = operand {
                    self.mark(operand);
                }
            }
            if !self.unread.is_empty() {
                self.mark_writes_read_by(inst);
            }
            if module.is_phi(inst) {
                module.incoming(inst).filter_map(|(_, from)| module.terminator(from)).for_each(|edge| self.mark(edge));
            }
            let block = module.block_of(inst);
            if last_block.replace(block) != Some(block)
                && let Some(node) = self.cfg.node(block)
                && !std::mem::replace(&mut self.live_blocks[node], true)
            {
                for index in 0..self.control_dependences[node].len() {
                    let branch = module.terminator(self.cfg.blocks()[self.control_dependences[node][index]]);
                    branch.into_iter().for_each(|branch| self.mark(branch));
                }
            }
        }
    }

    fn mark_writes_read_by(&mut self, inst: Inst) {
        let module = self.module;
        if matches!(module.opcode(inst), Opcode::Gep { .. } | Opcode::Binary(_)) {
            return;
        }
        for (index, &operand) in module.operands(inst).iter().enumerate() {
            if module.is_pointer(module.type_of(operand)) && written_operand(module, inst) != Some(index) {
                let writes = self.unread.remove(&module.underlying_object(operand));
                writes.into_iter().flatten().for_each(|write| self.mark(write));
            }
        }
    }
}

/// The pointer operand of a store, `memcpy` or `memset` that has no other effect.
fn written_operand(module: &Module, inst: Inst) -> Option<usize> {
    match module.opcode(inst) {
        Opcode::Store(_) => (!module.flags(inst).contains(Flags::VOLATILE)).then_some(1),
        _ => matches!(Intrinsic::of(module, inst)?, Intrinsic::MemCpy | Intrinsic::MemSet).then_some(0),
    }
}

fn sweep(module: &mut Module, func: Func, cfg: &Cfg, post_dominators: &PostDominators, live: &[bool]) {
    let is_dead = |&inst: &Inst| !live[inst.index()] && !module.opcode(inst).is_terminator();
    let dead: Vec<Inst> = module.function_insts(func).filter(is_dead).collect();
    let mut shortcuts = Vec::new();
    for (node, &block) in cfg.blocks().iter().enumerate() {
        let branch = module.terminator(block).filter(|branch| cfg.successors(node).len() > 1 && !live[branch.index()]);
        shortcuts.extend(branch.zip(post_dominators.parent(node)));
    }
    let undecided = module.const_bool(false);
    shortcuts.iter().for_each(|&(branch, _)| module.set_operand(branch, 0, undecided));
    dead.iter().for_each(|&inst| module.drop_operands(inst));
    dead.iter().for_each(|&inst| module.erase(inst));
    for &(branch, post_dominator) in &shortcuts {
        replace_terminator(module, branch, Some(cfg.blocks()[post_dominator]));
    }
    if !shortcuts.is_empty() {
        remove_unreachable_blocks(module, func, &Cfg::new(module, func));
    }
}
