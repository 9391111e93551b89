//! How a debugger watches one wave.

use std::ops::Range;

use diagnostics::Diagnostic;
use dxil::eval::Scalar;
use ir::{Block, Constant, Inst, Value};

use super::{Lane, Machine};
use crate::Fallible;
use crate::program::{Pointer, address};

/// What the active lanes have just done.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// The lanes have entered a block, whose phis are set.
    Block(Block),
    /// The lanes are about to enter a function of the module. The call is `Executed` when they are back.
    Call(Inst),
    Executed(Inst),
}

pub trait Observer {
    /// An error stops the run.
    fn observe(&mut self, event: Event, wave: &mut Probe<'_, '_>) -> Result<(), Diagnostic>;
}

/// The state of the observed wave. Lanes are numbered within their group.
pub struct Probe<'m, 'a> {
    machine: &'m mut Machine<'a>,
    /// The lane of the thread that was asked for.
    pub lane: Lane,
}

impl Machine<'_> {
    pub(super) fn tell(&mut self, event: Event) -> Fallible {
        let Some((lane, observer)) = self.observer.take() else { return Ok(()) };
        // Looking must not use up the budget.
        let steps = self.environment.steps;
        let result = observer.observe(event, &mut Probe { machine: self, lane });
        self.environment.steps = steps;
        self.observer = Some((lane, observer));
        Ok(result?)
    }
}

impl Probe<'_, '_> {
    pub fn lanes(&self) -> Range<Lane> {
        let first = self.machine.active.first;
        first..self.machine.threads.len().min(first + self.machine.grid.wave_size as usize)
    }

    pub fn is_active(&self, lane: Lane) -> bool {
        self.machine.active.contains(lane)
    }

    pub fn is_helper(&self, lane: Lane) -> bool {
        self.machine.threads[lane].helper
    }

    pub fn thread(&self, lane: Lane) -> [u32; 3] {
        self.machine.threads[lane].global
    }

    /// The type of each scalar of an instruction's result or operand. None for a pointer.
    pub fn types(&self, value: Value) -> impl Iterator<Item = Option<Scalar>> {
        let leaves = self.machine.program.leaves(self.machine.module.type_of(value));
        leaves.iter().map(|leaf| (!leaf.is_pointer).then_some(leaf.ty))
    }

    /// One scalar of a value. None if it is undefined, or comes from memory that was never set.
    pub fn scalar(&self, value: Value, index: u32, lane: Lane) -> Option<u64> {
        let Machine { module, program, registers, .. } = &*self.machine;
        match (value, module.constant(value)) {
            (Value::Inst(_) | Value::Arg(_), _) => {
                let register = program.register(value);
                let is_held = index < register.len && !registers.is_unset(register, index, lane);
                is_held.then(|| self.machine.get(register, index, lane))
            }
            (_, Some(Constant::Int(bits) | Constant::Float(bits))) => Some(bits),
            (_, Some(Constant::Zero)) => Some(0),
            (_, Some(Constant::Aggregate(members))) => self.scalar(*module[members].get(index as usize)?, 0, lane),
            (_, Some(Constant::Undef | Constant::Poison)) => None,
            _ => Some(address(module, value, &program.variables).0),
        }
    }

    /// What lies `offset` bytes past a pointer. None if it was never set.
    pub fn load(&mut self, pointer: u64, offset: u64, ty: Scalar, lane: Lane) -> Option<u64> {
        let value = self.machine.peek(Pointer(pointer).plus(offset), ty, lane);
        value.is_set.then_some(value.bits)
    }

    /// A pointer in words, such as `byte 8 of 'weights'`.
    pub fn describe_pointer(&self, pointer: u64) -> String {
        let pointer = Pointer(pointer);
        match pointer.region() < self.machine.program.regions.len() {
            true => format!("byte {} of {}", pointer.offset(), self.machine.variable_name(pointer)),
            false => "a place in a resource".into(),
        }
    }

    /// The resource that a handle leads to, such as `t0 space0`.
    pub fn describe_handle(&self, handle: u64) -> String {
        let slot = self.machine.environment.slot(crate::environment::Handle(handle as u32));
        slot.map_or("no resource".into(), |slot| slot.to_string())
    }

    /// The text that a call prints, if it is to `printf`.
    pub fn printed_by(&self, call: Inst, lane: Lane) -> Option<String> {
        self.machine.printed_text(call, lane)
    }
}
