//! Loop-invariant code motion.

use diagnostics::Diagnostics;
use dxil::ops::Op;
use ir::cfg::{Cfg, Dominators, Loop, Loops, Node};
use ir::{BinaryOp, Block, Func, Inst, Module, Opcode, Pass, Position, Value};
use rustc_hash::FxHashMap;

use crate::calls::Builtin;
use crate::convergence::depends_on_lanes;
use crate::gvn::reads_constant_resource;
use crate::simplify::splat;

pub static PASS: Pass = Pass {
    name: "licm",
    summary: "Moves what every iteration of a loop computes alike to before the loop. Operations that depend on the \
              other lanes stay, and so does a read that a loop with no iterations would not have made.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    for func in module.defined_functions() {
        hoist_in_function(module, func);
    }
}

fn hoist_in_function(module: &mut Module, func: Func) {
    let cfg = Cfg::new(module, func);
    if !cfg.has_cycle() {
        return;
    }
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&dominators);
    let latch_dominators = loops.all().iter().map(|looped| common_dominator(&dominators, &looped.latches)).collect();
    let mut hoister = Hoister {
        dominators: &dominators,
        loops: &loops,
        latch_dominators,
        new_blocks: FxHashMap::default(),
        preheaders: vec![None; loops.all().len()],
    };
    for node in cfg.nodes().filter(|&node| loops.innermost(node).is_some()) {
        let mut next = module.first_inst(cfg.blocks()[node]);
        while let Some(inst) = next {
            next = module.next_inst(inst);
            hoister.hoist(module, inst, node);
        }
    }
}

fn common_dominator(dominators: &Dominators<'_>, nodes: &[Node]) -> Node {
    nodes.iter().fold(nodes[0], |common, &node| {
        let mut above = std::iter::successors(Some(common), |&above| dominators.parent(above));
        above.find(|&above| dominators.dominates(above, node)).unwrap_or(0)
    })
}

struct Hoister<'a> {
    dominators: &'a Dominators<'a>,
    loops: &'a Loops,
    /// By loop: the last block that every whole iteration runs.
    latch_dominators: Vec<Node>,
    preheaders: Vec<Option<Block>>,
    /// The preheaders that the graph lacks, each with the node that leads to it.
    new_blocks: FxHashMap<Block, Node>,
}

impl Hoister<'_> {
    /// Moves an instruction out of as many loops as it can leave.
    fn hoist(&mut self, module: &mut Module, inst: Inst, mut node: Node) {
        let mut around = self.loops.innermost(node);
        let mut outermost = None;
        while let Some(index) = around
            && let looped = &self.loops.all()[index]
            && module.operands(inst).iter().all(|&operand| self.is_invariant(module, operand, looped))
            && self.dominators.dominates(node, self.latch_dominators[index])
            && can_move(module, inst, node == looped.header)
            && self.entering(module, looped).is_some()
        {
            outermost = Some(index);
            node = looped.header;
            around = looped.parent;
        }
        if let Some(end) = outermost.and_then(|index| self.end_of_preheader(module, index)) {
            module.move_inst(inst, Position::Before(end));
        }
    }

    fn is_invariant(&self, module: &Module, value: Value, looped: &Loop) -> bool {
        let node = |block| self.dominators.cfg().node(block).or_else(|| self.new_blocks.get(&block).copied());
        value.as_inst().is_none_or(|inst| node(module.block_of(inst)).is_some_and(|node| !looped.contains(node)))
    }

    /// The only block from which a loop is entered, unless that is by a switch.
    fn entering(&self, module: &Module, looped: &Loop) -> Option<Node> {
        let cfg = self.dominators.cfg();
        let mut outside = cfg.predecessors(looped.header).iter().filter(|&&from| from < looped.header);
        let (Some(&from), None) = (outside.next(), outside.next()) else { return None };
        (module.opcode(module.terminator(cfg.blocks()[from])?) == Opcode::Br).then_some(from)
    }

    /// The jump into a loop, in a block that leads nowhere else.
    fn end_of_preheader(&mut self, module: &mut Module, index: usize) -> Option<Inst> {
        if self.preheaders[index].is_none() {
            let cfg = self.dominators.cfg();
            let looped = &self.loops.all()[index];
            let from = self.entering(module, looped)?;
            let mut block = cfg.blocks()[from];
            if cfg.successors(from).len() > 1 {
                block = split_edge(module, block, cfg.blocks()[looped.header])?;
                self.new_blocks.insert(block, from);
            }
            self.preheaders[index] = Some(block);
        }
        module.terminator(self.preheaders[index]?)
    }
}

fn split_edge(module: &mut Module, from: Block, to: Block) -> Option<Block> {
    let branch = module.terminator(from)?;
    let side = module.operands(branch).iter().position(|&operand| operand == to.into())?;
    let block = module.add_block_after(from, "preheader");
    module.build_from(Position::End(block), branch).jump(to);
    module.set_operand(branch, side, block);
    module.replace_incoming_block(to, from, block);
    Some(block)
}

/// `always_runs` says that entering the loop is enough to run the instruction.
fn can_move(module: &Module, inst: Inst, always_runs: bool) -> bool {
    use BinaryOp::*;
    match module.opcode(inst) {
        Opcode::Binary(UDiv | SDiv | URem | SRem) => always_runs || splat(module, module.operand(inst, 1)).is_some(),
        Opcode::Binary(_) | Opcode::FNeg | Opcode::Cast(_) | Opcode::ICmp(_) | Opcode::FCmp(_) | Opcode::Select => true,
        Opcode::ExtractElement | Opcode::InsertElement | Opcode::ExtractValue(_) | Opcode::Gep { .. } => true,
        Opcode::Call(_)
            if let Some(builtin) = Builtin::of(module, inst).filter(|_| !depends_on_lanes(module, inst)) =>
        {
            match builtin.intrinsic.op() {
                Some(Op::Dot2 | Op::Dot3 | Op::Dot4) => true,
                // A fixed row of a buffer at a fixed register can be read wherever the shader has that buffer.
                Some(Op::CBufferLoadLegacy) if is_fixed_row(module, builtin.args(module.operands(inst))) => true,
                _ if builtin.intrinsic.is_elementwise() => builtin.is_pure(),
                _ => always_runs && reads_constant_resource(module, inst),
            }
        }
        _ => false,
    }
}

fn is_fixed_row(module: &Module, args: &[Value]) -> bool {
    matches!(*args, [Value::Inst(handle), row] if row.is_constant() && crate::gvn::is_fixed_handle(module, handle))
}
