//! A module decoded once for running: a flat list of steps, most of them runs of [kernels](crate::kernel).

mod kernels;
mod schedule;
#[cfg(test)]
mod tests;

use std::ops::Range;

use diagnostics::limits;
use dxil::eval::Scalar;
use ir::{Block, Func, Inst, Module, Value, View};
use kernels::Emitter;
use rustc_hash::FxHashMap;
use schedule::Schedule;

use crate::Fallible;
use crate::kernel::Kernel;
use crate::machine::Call;
use crate::program::{Program, Register, too_large};

/// What an instruction costs beside its lanes, so that the budget means much the same time for any number of them.
const STEP_OVERHEAD: u64 = 12;

pub struct Code {
    pub steps: Vec<Step>,
    pub kernels: Vec<Kernel>,
    /// The instruction that each kernel is a part of.
    pub kernel_insts: Vec<Inst>,
    /// The rows that hold the kernels' constants, by value.
    pub constant_rows: FxHashMap<u32, u32>,
    /// How many rows there are, with the program's registers first.
    pub rows: u32,
    /// By block: its first step.
    starts: Vec<u32>,
}

pub struct Step {
    /// The instruction, or the last of those whose kernels were joined.
    pub inst: Inst,
    /// What it takes from the budget, and what each lane adds to that.
    pub cost: [u64; 2],
    /// They run before the action.
    pub kernels: Range<usize>,
    pub action: Action,
}

pub enum Action {
    None,
    /// Arithmetic that has no kernel, lane by lane.
    Compute,
    Memory,
    Address(Box<Address>),
    /// To an intrinsic or an operation.
    Call(Box<Call>),
    /// A call to a function of the module. The next step takes its result.
    Enter(Func),
    Return,
    Jump(Box<Edge>),
    Branch(u32, Box<[Edge; 2]>),
    Switch(Box<Switch>),
}

/// A `getelementptr`.
pub struct Address {
    pub base: Register,
    pub offset: u64,
    /// Each index that is not constant, with its stride.
    pub terms: Vec<(Register, Scalar, u64)>,
}

pub struct Edge {
    pub to: Block,
    /// Where the lanes wait: see [`Schedule`].
    pub rank: u32,
    pub is_backward: bool,
    /// The kernels that set the phis.
    pub moves: Range<usize>,
}

pub struct Switch {
    pub value: Register,
    /// Each case's index in `edges`, whose first is the default.
    pub cases: FxHashMap<u64, usize>,
    pub edges: Vec<Edge>,
}

struct Decoder<'a> {
    module: &'a Module,
    program: &'a Program,
    schedule: Schedule,
    emitter: Emitter<'a>,
}

impl Code {
    /// `joins` lets one step do several instructions, which an observer must not miss.
    pub fn new(module: &Module, program: &Program, joins: bool) -> Fallible<Code> {
        let schedule = Schedule::new(module, &program.functions);
        let mut decoder = Decoder { module, program, schedule, emitter: Emitter::new(module, program) };
        let mut steps: Vec<Step> = Vec::new();
        let mut starts = vec![0; module.block_ids()];
        for block in program.functions.iter().flat_map(|&func| module.blocks(func)) {
            starts[block.index()] = steps.len() as u32;
            for inst in module.insts(block).filter(|&inst| !module.is_phi(inst)) {
                let mut step = decoder.step(inst);
                if let Some(plain) = steps.pop_if(|last| joins && matches!(last.action, Action::None)) {
                    step.kernels.start = plain.kernels.start;
                    step.cost = [0, 1].map(|part| plain.cost[part] + step.cost[part]);
                }
                let callee = if let Action::Enter(callee) = step.action { Some(callee) } else { None };
                steps.push(step);
                steps.extend(callee.map(|callee| decoder.take_result(inst, callee)));
                if decoder.emitter.kernels.len() > limits::RUN_THREAD_BYTES / 4 {
                    return Err(too_large(module, module.function_of(inst)).into());
                }
            }
        }
        let Emitter { kernels, kernel_insts, constant_rows, rows, .. } = decoder.emitter;
        Ok(Code { steps, kernels, kernel_insts, constant_rows, rows, starts })
    }

    pub fn start(&self, block: Block) -> usize {
        self.starts[block.index()] as usize
    }
}

impl Decoder<'_> {
    fn step(&mut self, inst: Inst) -> Step {
        let module = self.module;
        let program = self.program;
        let view = module.view(inst);
        let first = self.emitter.begin(inst);
        let action = match view {
            View::Ret(value) => {
                let result = program.result(module.function_of(inst));
                value.into_iter().for_each(|value| self.emitter.copy(result, program.register(value)));
                Action::Return
            }
            View::Unreachable => Action::Return,
            View::Jump(to) => Action::Jump(Box::new(self.edge(inst, to))),
            View::Branch { condition, if_true, if_false } => {
                let condition = self.emitter.row(program.register(condition), 0);
                Action::Branch(condition, Box::new([if_true, if_false].map(|to| self.edge(inst, to))))
            }
            View::Switch { value, default, cases } => {
                Action::Switch(Box::new(self.switch(inst, value, default, cases)))
            }
            View::Call { callee, args } if !module.is_declaration(callee) => {
                for (param, &arg) in module.args(callee).zip(args) {
                    self.emitter.copy(program.register(param), program.register(arg));
                }
                Action::Enter(callee)
            }
            View::Call { .. } => {
                let call = Call::new(module, program, inst);
                if self.emitter.call(&call) { Action::None } else { Action::Call(Box::new(call)) }
            }
            View::Gep { source, pointer, indices } => {
                let mut terms = Vec::new();
                let offset = module.gep_offset(source, indices, |index, stride| {
                    terms.push((program.register(index), program.scalar(module.type_of(index)), stride))
                });
                Action::Address(Box::new(Address { base: program.register(pointer), offset: offset as u64, terms }))
            }
            View::Alloca { .. } | View::Load { .. } | View::Store { .. } => Action::Memory,
            View::AtomicRmw { .. } | View::CmpXchg { .. } => Action::Memory,
            _ if self.emitter.instruction(inst, view) => Action::None,
            _ => Action::Compute,
        };
        // The kernels of a branch are those of its edges.
        let branches = matches!(action, Action::Jump(_) | Action::Branch(..) | Action::Switch(_));
        let kernels = first..if branches { first } else { self.emitter.kernels.len() };
        Step { inst, cost: [STEP_OVERHEAD, self.cost_per_lane(inst, view)], kernels, action }
    }

    fn take_result(&mut self, call: Inst, callee: Func) -> Step {
        let first = self.emitter.begin(call);
        self.emitter.copy(self.program.register(call), self.program.result(callee));
        Step { inst: call, cost: [0; 2], kernels: first..self.emitter.kernels.len(), action: Action::None }
    }

    /// The scalars that an instruction goes through. Calls to operations add to that as they run.
    fn cost_per_lane(&self, inst: Inst, view: View<'_>) -> u64 {
        let size = |value: Value| u64::from(self.program.register(value).len);
        match view {
            View::Ret(Some(value)) | View::Store { value, .. } => 2 * size(value),
            View::Load { .. } => 2 * size(inst.into()),
            View::ExtractElement { vector, index } if !index.is_constant() => size(vector),
            View::Call { callee, args } if !self.module.is_declaration(callee) => args.iter().copied().map(size).sum(),
            _ => size(inst.into()).max(1),
        }
    }

    fn switch(&mut self, inst: Inst, value: Value, default: Block, cases: &[Value]) -> Switch {
        let mut edges = vec![self.edge(inst, default)];
        let mut numbers = FxHashMap::from_iter([(default, 0)]);
        let mut case = |case: &[Value]| {
            let to = case[1].as_block()?;
            let number = *numbers.entry(to).or_insert_with(|| {
                edges.push(self.edge(inst, to));
                edges.len() - 1
            });
            Some((self.module.int_value(case[0])?, number))
        };
        let cases = cases.chunks(2).filter_map(&mut case).collect();
        Switch { value: self.program.register(value), cases, edges }
    }

    fn edge(&mut self, branch: Inst, to: Block) -> Edge {
        let module = self.module;
        let from = module.block_of(branch);
        let first = self.emitter.begin(branch);
        let mut moves = Vec::new();
        for (phi, source) in module.phis(to).filter_map(|phi| Some((phi, module.incoming_from(phi, from)?))) {
            let mut register = self.program.register(source);
            // All are read before any is written, since one phi may be the operand of another.
            if source.as_inst().is_some_and(|source| module.is_phi(source) && module.block_of(source) == to) {
                register = self.emitter.save(register);
            }
            moves.push((self.program.register(phi), register));
        }
        moves.into_iter().for_each(|(phi, source)| self.emitter.copy(phi, source));
        Edge {
            to,
            rank: self.schedule.rank(from, to),
            is_backward: self.schedule.is_backward(from, to),
            moves: first..self.emitter.kernels.len(),
        }
    }
}
