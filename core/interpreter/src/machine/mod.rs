//! The state of a thread group, and the running of its instructions.

mod arithmetic;
mod calls;
mod collective;
mod control;
mod faults;
mod memory;
mod print;
mod probe;
mod ray_queries;
mod registers;
mod resources;
mod sampling;
mod signature;

pub use calls::Call;
use dxil::eval::Scalar;
use ir::{Inst, Module, Value};
pub use print::WATCH_FORMAT;
pub use probe::{Event, Observer, Probe};
use registers::{Active, Registers};
pub use resources::convert;
use rustc_hash::FxHashMap;
use shader::{Entry, State};

use crate::code::Code;
use crate::environment::Environment;
use crate::grid::{Grid, Thread};
use crate::program::{Program, Register, Space};
use crate::stages::StageIo;
use crate::{Fallible, Outcome, Printed};

/// A thread's place in its group.
type Lane = usize;

pub struct Machine<'a> {
    module: &'a Module,
    program: &'a Program,
    code: &'a Code,
    entry: &'a Entry,
    grid: Grid,
    environment: Environment<'a>,
    pub stage: StageIo<'a>,
    pub threads: Vec<Thread>,
    registers: Registers,
    /// The lanes and the instruction that are running.
    active: Active,
    inst: Inst,
    /// The contents of [`Space::Thread`], for one lane after another, and of [`Space::Group`].
    memory: [Vec<u8>; 2],
    /// Memory has 32 bits for a pointer, and holds its place here.
    stored_pointers: Vec<u64>,
    pointer_numbers: FxHashMap<u64, u32>,
    pub checker: faults::Checker,
    queries: Vec<ray_queries::Query>,
    printed: Vec<Printed>,
    /// The inputs that are the same in every pixel, by component and type.
    flat_inputs: FxHashMap<(usize, u32, bool), u64>,
    /// The group's `DispatchMesh`: the call, its groups, its payload and the lane that gave them.
    launch: Option<(Inst, [u32; 3], u64, Lane)>,
    waves_count_helpers: bool,
    /// Who is told of each instruction in the wave of a lane.
    pub observer: Option<(Lane, &'a mut dyn Observer)>,
}

impl<'a> Machine<'a> {
    pub fn new(
        module: &'a Module,
        program: &'a Program,
        code: &'a Code,
        stage: StageIo<'a>,
        environment: Environment<'a>,
    ) -> Machine<'a> {
        let StageIo { entry, grid, .. } = stage;
        Machine {
            module,
            program,
            code,
            entry,
            grid,
            environment,
            stage,
            threads: Vec::new(),
            registers: Registers::new(code, grid.lanes()),
            active: Active::default(),
            inst: Inst::from_index(0),
            memory: Default::default(),
            stored_pointers: vec![0],
            pointer_numbers: FxHashMap::default(),
            checker: faults::Checker::new(program),
            queries: Vec::new(),
            printed: Vec::new(),
            flat_inputs: FxHashMap::default(),
            launch: None,
            waves_count_helpers: module.has_fn_attr(entry.function, "waveops-include-helper-lanes"),
            observer: None,
        }
    }

    pub fn run_group(&mut self, threads: &[Thread]) -> Fallible {
        threads.clone_into(&mut self.threads);
        self.environment.steps = 0;
        self.queries.clear();
        self.stage.begin_group(threads);
        self.memory[Space::Group as usize].clone_from(&self.program.memory[Space::Group as usize]);
        self.checker.begin_group();
        self.receive_payload();
        self.run_function(self.entry.function, threads.len())?;
        self.send_payload();
        if let State::Hull(hull) = self.entry.state {
            self.run_function(hull.patch_function, 1)?;
        }
        self.stage.end_group(&self.threads)
    }

    fn run_function(&mut self, function: ir::Func, lanes: usize) -> Fallible {
        let memory = &mut self.memory[Space::Thread as usize];
        memory.clear();
        (0..lanes).for_each(|_| memory.extend_from_slice(&self.program.memory[Space::Thread as usize]));
        self.checker.begin_threads(memory.len());
        self.run_waves(function, lanes)
    }

    pub fn finish(self) -> Outcome {
        let mut outcome = self.environment.finish();
        self.stage.finish(&mut outcome);
        outcome.faults = self.checker.faults;
        outcome.printed = self.printed;
        outcome
    }

    #[inline]
    fn register(&self, value: impl Into<Value>) -> Register {
        self.program.register(value)
    }

    /// Scalar `index` of a value. A scalar stands for each element of a vector, and what has no scalars reads 0.
    #[inline]
    fn get(&self, register: Register, index: u32, lane: Lane) -> u64 {
        let Some(last) = register.len.checked_sub(1) else { return 0 };
        let row = register.row(index.min(last));
        if register.varying {
            self.registers.get(row, register.wide, lane)
        } else {
            self.program.constants[row as usize]
        }
    }

    /// Calls come from text that anyone may have edited, so a scalar that the result lacks is dropped.
    #[inline]
    fn set(&mut self, register: Register, index: u32, lane: Lane, bits: u64) {
        if index < register.len {
            self.registers.set(register.row(index), register.wide, lane, bits);
        }
    }

    /// Sets each scalar of a value in each lane.
    #[inline]
    fn fill(&mut self, register: Register, lanes: &[Lane], compute: impl Fn(&Self, u32, Lane) -> u64) {
        for index in 0..register.len {
            lanes.iter().for_each(|&lane| self.set(register, index, lane, compute(self, index, lane)));
        }
    }

    /// The type of a value's first scalar.
    #[inline]
    fn scalar_of(&self, value: impl Into<Value>) -> Scalar {
        self.program.scalar(self.module.type_of(value))
    }
}
