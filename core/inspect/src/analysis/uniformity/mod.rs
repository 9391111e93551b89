//! Uniformity analysis: which threads are sure to agree on each value, and on whether to run each block.
//!
//! Everything starts uniform. Levels then rise from their sources along these edges, at most four times each:
//!
//! - from an operand to its user, and from what is stored in a private variable to what is loaded from it;
//! - from a condition to the blocks that depend on its branch, and to the phis where the branch's paths meet;
//! - from the branches that end a loop to what uses the loop's values after it.
//!
//! Each rise keeps its [`Reason`], so a chain of causes leads back to a source.

mod branches;
mod explain;
mod hover;
mod sources;

use branches::Branches;
pub use hover::{of_expression, of_instruction};
use ir::{Block, Func, Inst, Module, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use shader::{Entry, Shader};
pub use sources::{Threads, is_lane_number};

use super::flow::Flow;
use super::operations::{AccessKind, accesses, private_variable};
pub use crate::json::UniformityLevel as Level;

#[derive(Clone, Copy, Debug, Default)]
pub enum Reason {
    /// It differs by its nature.
    #[default]
    Source,
    Operand(Value),
    /// It is a phi, or a write, and this branch sends threads different ways.
    Branch(Inst),
    /// It uses a value of a loop that threads leave at different times, by this branch.
    LoopExit(Inst),
    /// It reads a private variable that this instruction writes.
    Memory(Inst),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    pub level: Level,
    pub reason: Reason,
}

/// Which threads run a block together, and the branch that parts them.
#[derive(Clone, Copy, Default)]
pub struct Control {
    pub level: Level,
    pub branch: Option<Inst>,
}

/// What is known of branches beyond their conditions.
#[derive(Default)]
pub struct Assumptions {
    /// Those that all threads of a group take the same way, though they compute the condition from different values.
    pub agreed: FxHashSet<Inst>,
    /// Those of which all lanes run both sides.
    pub flattened: FxHashSet<Inst>,
}

pub struct Uniformity {
    /// By instruction. One without a result has the level of its operands.
    insts: Vec<Verdict>,
    args: Vec<Verdict>,
    controls: Vec<Control>,
}

impl Uniformity {
    /// The arguments of an exported function count as uniform, since nothing is known of its callers.
    pub fn new(shader: &Shader, flows: &[Flow<'_>], assumptions: &Assumptions) -> Uniformity {
        let module = &shader.module;
        let result = Uniformity {
            insts: vec![Verdict::default(); module.inst_ids()],
            args: vec![Verdict::default(); module.arg_ids()],
            controls: vec![Control::default(); module.block_ids()],
        };
        let entries = shader.entries.iter().flat_map(|entry| entry.functions().map(move |func| (func, entry)));
        let mut solver = Solver {
            module,
            assumptions,
            entries: entries.collect(),
            branches: Branches::new(flows),
            readers: FxHashMap::default(),
            variables: FxHashMap::default(),
            pending: Vec::new(),
            result,
        };
        flows.iter().for_each(|flow| solver.seed(flow));
        // Breadth first, so that each chain of causes is a short one.
        let mut next = 0;
        while let Some(&risen) = solver.pending.get(next) {
            next += 1;
            match risen {
                Value::Block(block) => solver.spread_control(block),
                value => solver.spread(value),
            }
        }
        solver.result
    }

    pub fn verdict(&self, value: Value) -> Verdict {
        match value {
            Value::Inst(inst) => self.insts[inst.index()],
            Value::Arg(arg) => self.args[arg.index()],
            _ => Verdict::default(),
        }
    }

    pub fn level(&self, value: impl Into<Value>) -> Level {
        self.verdict(value.into()).level
    }

    pub fn control(&self, block: Block) -> Control {
        self.controls[block.index()]
    }
}

struct Solver<'a> {
    module: &'a Module,
    assumptions: &'a Assumptions,
    entries: FxHashMap<Func, &'a Entry>,
    branches: Branches<'a>,
    /// By private variable: what reads it, and the level of its contents.
    readers: FxHashMap<Value, Vec<Inst>>,
    variables: FxHashMap<Value, Level>,
    /// Every value and block that has risen, in order.
    pending: Vec<Value>,
    result: Uniformity,
}

impl<'a> Solver<'a> {
    fn threads(&self, func: Func) -> Threads<'a> {
        Threads(self.entries.get(&func).copied())
    }

    fn seed(&mut self, flow: &Flow<'_>) {
        let module = self.module;
        let threads = self.threads(flow.func);
        // Only ray tracing's entries have parameters: a payload and attributes.
        for arg in module.args(flow.func).filter(|_| threads.0.is_some()) {
            self.raise(arg.into(), Level::Divergent, Reason::Source);
        }
        for (_, inst) in flow.insts() {
            self.raise(inst.into(), threads.narrow(sources::floor(module, threads, inst)), Reason::Source);
            for access in accesses(module, inst).iter().filter(|access| access.kind == AccessKind::Read) {
                if let Some(variable) = private_variable(module, access.pointer) {
                    self.readers.entry(variable).or_default().push(inst);
                }
            }
        }
    }

    fn raise(&mut self, value: Value, level: Level, reason: Reason) {
        let verdict = match value {
            Value::Inst(inst) => &mut self.result.insts[inst.index()],
            Value::Arg(arg) => &mut self.result.args[arg.index()],
            _ => return,
        };
        if level > verdict.level {
            *verdict = Verdict { level, reason };
            self.pending.push(value);
        }
    }

    fn raise_control(&mut self, block: Block, control: Control) {
        if control.level > self.result.control(block).level {
            self.result.controls[block.index()] = control;
            self.pending.push(block.into());
        }
    }

    fn spread(&mut self, value: Value) {
        let module = self.module;
        let level = self.result.level(value);
        for slot in module.uses(value) {
            self.raise_user(module.user(slot), module.operand_number(slot), level, Reason::Operand(value));
        }
        let Value::Inst(inst) = value else { return };
        match module.opcode(inst) {
            Opcode::Br | Opcode::Switch => self.spread_branch(inst, level),
            Opcode::Ret => {
                for call in module.users(module.function_of(inst)) {
                    self.raise(call.into(), level, Reason::Operand(value));
                }
            }
            _ => self.spread_write(inst, level),
        }
    }

    fn raise_user(&mut self, user: Inst, operand: usize, level: Level, reason: Reason) {
        let module = self.module;
        if let Some(callee) = module.callee(user).filter(|&callee| !module.is_declaration(callee)) {
            module.args(callee).nth(operand).into_iter().for_each(|arg| self.raise(arg.into(), level, reason));
            // What it leaves behind a pointer is not followed, so there the call counts as a write of its arguments.
            if accesses(module, user).is_empty() {
                return;
            }
        }
        let threads = self.threads(module.function_of(user));
        let ceiling = sources::ceiling(module, threads, user, operand);
        self.raise(user.into(), threads.narrow(level.min(ceiling)), reason);
    }

    fn spread_write(&mut self, writer: Inst, level: Level) {
        for access in accesses(self.module, writer).iter().filter(|access| access.kind != AccessKind::Read) {
            let Some(variable) = private_variable(self.module, access.pointer) else { continue };
            let contents = self.variables.entry(variable).or_default();
            if level > *contents {
                *contents = level;
                for reader in self.readers.get(&variable).cloned().unwrap_or_default() {
                    self.raise(reader.into(), level, Reason::Memory(writer));
                }
            }
        }
    }

    fn spread_branch(&mut self, branch: Inst, level: Level) {
        let module = self.module;
        let level = if self.assumptions.agreed.contains(&branch) { level.min(Level::Group) } else { level };
        let block = module.block_of(branch);
        if !self.assumptions.flattened.contains(&branch) {
            for dependent in self.branches.dependents(block) {
                self.raise_control(dependent, Control { level, branch: Some(branch) });
            }
        }
        for join in self.branches.joins(block, level) {
            // A phi of one value needs no deciding.
            let differs = |&phi: &Inst| module.operands(phi).windows(2).any(|pair| pair[0] != pair[1]);
            module.phis(join).filter(differs).for_each(|phi| self.raise(phi.into(), level, Reason::Branch(branch)));
        }
        for slot in self.branches.uses_after_loops(block, level) {
            self.raise_user(module.user(slot), module.operand_number(slot), level, Reason::LoopExit(branch));
        }
    }

    fn spread_control(&mut self, block: Block) {
        let module = self.module;
        let control = self.result.control(block);
        self.branches.dependents(block).into_iter().for_each(|dependent| self.raise_control(dependent, control));
        for inst in module.insts(block) {
            let is_write = accesses(module, inst).iter().any(|access| access.kind == AccessKind::Write);
            if let Some(branch) = control.branch.filter(|_| is_write || module.opcode(inst) == Opcode::Ret) {
                self.raise(inst.into(), control.level, Reason::Branch(branch));
            }
            let callee = module.callee(inst).and_then(|callee| Some((callee, module.entry_block(callee)?)));
            if let Some((callee, _)) = callee.filter(|&(_, entry)| self.result.control(entry).level < control.level) {
                module.blocks(callee).for_each(|inner| self.raise_control(inner, control));
            }
        }
    }
}
