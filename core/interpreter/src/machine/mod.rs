//! The state of a thread group, and the running of its instructions.

mod arithmetic;
mod calls;
mod collective;
mod control;
mod memory;
mod resources;
mod sampling;
mod signature;

use dxil::eval::Scalar;
use ir::{Module, Type, Value};
pub use resources::convert;
use rustc_hash::FxHashMap;
use shader::Entry;

use crate::dispatch::Grid;
use crate::environment::Environment;
use crate::program::{Program, Register, Space};
use crate::{Fallible, Outcome};

#[derive(Clone, Copy)]
pub struct Thread {
    pub group: [u32; 3],
    pub local: [u32; 3],
    pub global: [u32; 3],
    /// A pixel that runs only for its neighbours' derivatives: it writes nothing, and wave operations pass it over.
    pub helper: bool,
}

/// A thread's place in its group.
type Lane = usize;

pub struct Machine<'a> {
    module: &'a Module,
    program: &'a Program,
    entry: &'a Entry,
    grid: Grid,
    environment: Environment<'a>,
    signature: signature::Signatures,
    threads: Vec<Thread>,
    /// A row of `width` lanes for each scalar of each register.
    rows: Vec<u64>,
    width: usize,
    thread_memory: Vec<u8>,
    group_memory: Vec<u8>,
    /// Memory has 32 bits for a pointer, and holds its place here.
    stored_pointers: Vec<u64>,
    pointer_numbers: FxHashMap<u64, u32>,
}

impl<'a> Machine<'a> {
    pub fn new(
        module: &'a Module,
        program: &'a Program,
        entry: &'a Entry,
        grid: Grid,
        environment: Environment<'a>,
        width: usize,
    ) -> Machine<'a> {
        Machine {
            module,
            program,
            entry,
            grid,
            signature: signature::Signatures::new(entry, environment.inputs),
            environment,
            threads: Vec::new(),
            rows: vec![0; program.rows as usize * width],
            width,
            thread_memory: Vec::with_capacity(program.memory[Space::Thread as usize].len() * width),
            group_memory: Vec::new(),
            stored_pointers: vec![0],
            pointer_numbers: FxHashMap::default(),
        }
    }

    pub fn run_group(&mut self, threads: Vec<Thread>) -> Fallible {
        self.thread_memory.clear();
        threads.iter().for_each(|_| self.thread_memory.extend_from_slice(&self.program.memory[Space::Thread as usize]));
        self.group_memory.clone_from(&self.program.memory[Space::Group as usize]);
        self.threads = threads;
        self.environment.steps = 0;
        self.clear_outputs();
        self.run_waves()
    }

    pub fn finish(self) -> Outcome {
        let mut outcome = self.environment.finish();
        self.signature.finish(&mut outcome);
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
        let at = (register.start + index.min(last)) as usize;
        if register.varying { self.rows[at * self.width + lane] } else { self.program.constants[at] }
    }

    /// Calls come from text that anyone may have edited, so a scalar that the result lacks is dropped.
    #[inline]
    fn set(&mut self, register: Register, index: u32, lane: Lane, bits: u64) {
        if index < register.len {
            self.rows[(register.start + index) as usize * self.width + lane] = bits;
        }
    }

    #[inline]
    fn copy(&mut self, to: Register, from: Register, lane: Lane) {
        (0..to.len).for_each(|index| self.set(to, index, lane, self.get(from, index, lane)));
    }

    /// Sets each scalar of a value in each lane.
    #[inline]
    fn fill(&mut self, register: Register, lanes: &[Lane], compute: impl Fn(&Self, u32, Lane) -> u64) {
        for index in 0..register.len {
            lanes.iter().for_each(|&lane| self.set(register, index, lane, compute(self, index, lane)));
        }
    }

    /// The type of the first scalar of a value's type. Pointers are compared as 64-bit numbers.
    #[inline]
    fn scalar(&self, ty: Type) -> Scalar {
        self.program.leaves(ty).first().filter(|leaf| !leaf.is_pointer).map_or(Scalar::Int(64), |leaf| leaf.ty)
    }

    #[inline]
    fn scalar_of(&self, value: impl Into<Value>) -> Scalar {
        self.scalar(self.module.type_of(value))
    }
}
