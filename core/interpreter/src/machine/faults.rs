//! What a run really does wrong: accesses out of bounds, uses of unset values, races, and barriers that not all reach.

use std::ops::Range;

use dxil::eval::Scalar;
use ir::{Inst, Value, View};
use rustc_hash::FxHashMap;

use super::registers::{Active, lanes_of};
use super::{Lane, Machine};
use crate::environment::Address;
use crate::kernel::{self, Operation};
use crate::program::{Pointer, Program, Region, Space};
use crate::{Fault, FaultKind, Location, NonFinite};

/// Races on UAVs are looked for until this many different scalars have been accessed, to bound time and memory.
const WATCHED_SCALARS: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Atomic,
}

/// Who accessed a scalar, and when. The epoch goes up at each barrier and each group, from 1.
#[derive(Clone, Copy, Default)]
struct Visit {
    thread: [u32; 3],
    epoch: u32,
}

#[derive(Clone, Copy, Default)]
struct History {
    /// The last write, and its value unless it was atomic.
    write: (Visit, Option<u64>),
    /// The last read, and an earlier one by another thread.
    reads: [Visit; 2],
}

#[derive(Default)]
pub struct Checker {
    pub faults: Vec<Fault>,
    /// Each fault's index, and the thread that last made it.
    known: FxHashMap<(Inst, FaultKind), (usize, [u32; 3])>,
    /// For each byte of [`Machine::memory`].
    pub is_set: [Vec<bool>; 2],
    /// Whether the run may depend on the groups before it.
    pub has_read_uav: bool,
    epoch: u32,
    first_epoch_of_group: u32,
    /// For each 16 bits of groupshared memory.
    shared: Vec<History>,
    resources: FxHashMap<Location, History>,
}

impl Access {
    fn verb(self) -> &'static str {
        ["reads", "writes", "updates"][self as usize]
    }
}

impl History {
    /// Notes an access, and gives an earlier one that it races with. `is_ordered` tells if one surely came first.
    fn add(
        &mut self,
        now: Visit,
        access: Access,
        bits: u64,
        is_ordered: impl Fn(u32) -> bool,
    ) -> Option<(Visit, &'static str)> {
        let is_rival =
            |earlier: &Visit| earlier.epoch != 0 && earlier.thread != now.thread && !is_ordered(earlier.epoch);
        let value = (access == Access::Write).then_some(bits);
        // Atomics do not race with each other, and neither do writes of one value.
        let wrote =
            Some(self.write.0).filter(|writer| is_rival(writer) && (access == Access::Read || self.write.1 != value));
        let read = self.reads.into_iter().find(is_rival).filter(|_| access != Access::Read);
        match access {
            Access::Read if self.reads[0].thread == now.thread => self.reads[0] = now,
            Access::Read => self.reads = [now, self.reads[0]],
            _ => self.write = (now, value),
        }
        wrote.map(|writer| (writer, "wrote")).or(read.map(|reader| (reader, "read")))
    }
}

impl Checker {
    pub fn new(program: &Program) -> Checker {
        let shared_bytes = program.memory[Space::Group as usize].len();
        Checker {
            is_set: [Vec::new(), vec![false; shared_bytes]],
            shared: vec![History::default(); shared_bytes.div_ceil(2).min(WATCHED_SCALARS)],
            ..Checker::default()
        }
    }

    pub fn begin_group(&mut self) {
        self.is_set[Space::Group as usize].fill(false);
        self.first_epoch_of_group = self.epoch + 1;
    }

    /// Static variables are set from the start, and an `alloca` unsets its own bytes.
    pub fn begin_threads(&mut self, bytes: usize) {
        self.epoch += 1;
        self.is_set[Space::Thread as usize].clear();
        self.is_set[Space::Thread as usize].resize(bytes, true);
    }
}

impl Machine<'_> {
    /// A helper lane's faults do no harm, and are passed over.
    #[cold]
    pub(super) fn report(&mut self, kind: FaultKind, inst: Inst, lane: Lane, describe: &dyn Fn(&Self) -> String) {
        let thread = self.threads[lane].global;
        if self.threads[lane].helper {
            return;
        }
        match self.checker.known.get_mut(&(inst, kind)) {
            Some((index, last)) => {
                self.checker.faults[*index].count += u32::from(std::mem::replace(last, thread) != thread)
            }
            None => {
                let message = format!("thread {} {}", in_words(thread), describe(self));
                self.checker.known.insert((inst, kind), (self.checker.faults.len(), thread));
                self.checker.faults.push(Fault { kind, inst, thread, message, count: 1 });
            }
        }
    }

    pub(super) fn report_unset(&mut self, inst: Inst, lane: Lane) {
        self.report(FaultKind::UninitializedRead, inst, lane, &|_| "uses a value that was never set".into());
    }

    pub(super) fn report_outside(&mut self, pointer: Pointer, lane: Lane, access: Access) {
        self.report(FaultKind::OutOfBounds, self.inst, lane, &|m| match m.program.regions[pointer.region()] {
            Region::Memory { size, .. } => {
                let offset = Scalar::Int(Pointer::OFFSET_BITS).signed(pointer.offset());
                format!("{} byte {offset} of {}, which has {size} bytes", access.verb(), m.variable_name(pointer))
            }
            _ => format!("{} outside any variable or resource", access.verb()),
        });
    }

    pub(super) fn variable_name(&self, pointer: Pointer) -> String {
        let name = match self.program.regions[pointer.region()] {
            Region::Memory { variable, .. } => self.module.source_name(variable).unwrap_or(self.module.name(variable)),
            _ => "",
        };
        // Passes add suffixes, and DXC mangles.
        match name.trim_start_matches(['\x01', '?']).split(['.', '@']).next() {
            None | Some("") => "a variable".into(),
            Some(name) => format!("'{name}'"),
        }
    }

    /// An access to the byte `start` of groupshared memory.
    pub(super) fn check_shared(&mut self, pointer: Pointer, start: usize, bits: u64, lane: Lane, access: Access) {
        let now = Visit { thread: self.threads[lane].global, epoch: self.checker.epoch };
        let Some(history) = self.checker.shared.get_mut(start / 2) else { return };
        if let Some(rival) = history.add(now, access, bits, |epoch| epoch < now.epoch) {
            self.report_race(lane, access, rival, &|m| {
                format!("byte {} of {}", pointer.offset(), m.variable_name(pointer))
            });
        }
    }

    #[inline]
    pub(super) fn check_resource(&mut self, address: Address, ty: Scalar, bits: u64, lane: Lane, access: Access) {
        let (Address::Bytes { handle, .. } | Address::Texel { handle, .. }) = address;
        if !self.environment.is_inside(address, ty) {
            return self.report(FaultKind::OutOfBounds, self.inst, lane, &|m| {
                let place = m.environment.location(address).map_or("a resource".into(), |place| place.to_string());
                format!("{} {place}, which is out of bounds", access.verb())
            });
        }
        if !self.environment.is_writable(handle) || self.threads[lane].helper {
            return;
        }
        self.checker.has_read_uav |= access != Access::Write;
        if self.checker.resources.len() < WATCHED_SCALARS && !self.environment.orders_accesses(handle) {
            self.check_resource_race(address, bits, lane, access);
        }
    }

    fn check_resource_race(&mut self, address: Address, bits: u64, lane: Lane, access: Access) {
        let Some(place) = self.environment.location(address) else { return };
        let now = Visit { thread: self.threads[lane].global, epoch: self.checker.epoch };
        let ordered = self.checker.first_epoch_of_group..now.epoch;
        let history = self.checker.resources.entry(place.clone()).or_default();
        if let Some(rival) = history.add(now, access, bits, |epoch| ordered.contains(&epoch)) {
            self.report_race(lane, access, rival, &|_| place.to_string());
        }
    }

    fn report_race(&mut self, lane: Lane, access: Access, rival: (Visit, &str), place: &dyn Fn(&Self) -> String) {
        self.report(FaultKind::Race, self.inst, lane, &|m| {
            let (Visit { thread, .. }, verb) = rival;
            format!("{} {}, which thread {} {verb} with no barrier between", access.verb(), place(m), in_words(thread))
        });
    }

    /// Lets the waves that have arrived at barriers go on. All of the `lanes` should be at the same one.
    pub(super) fn pass_barrier(&mut self, arrivals: &[(Inst, Active)], lanes: usize) {
        self.checker.epoch += 1;
        let Some(&(barrier, _)) = arrivals.first() else { return };
        let arrived = || arrivals.iter().filter(|arrival| arrival.0 == barrier).map(|arrival| arrival.1);
        let count: usize = arrived().map(|active| active.mask.count_ones() as usize).sum();
        if count < lanes {
            let absent = (0..lanes).find(|&lane| !arrived().any(|active| active.contains(lane))).unwrap_or(0);
            self.report(FaultKind::DivergentBarrier, barrier, absent, &|_| {
                format!("does not reach this barrier with the others: {count} of the group's {lanes} threads do")
            });
        }
    }

    /// Moves pass an unset value on, and other kernels must not be given one.
    pub(super) fn follow_unset(&mut self, kernels: Range<usize>) {
        for (bank, mask) in self.active.banks() {
            for index in kernels.clone() {
                let kernel = self.code.kernels[index];
                let [a, b, c] = kernel.operands.map(|row| self.registers.unset(bank, row));
                let (used, passed) = match kernel.operation {
                    Operation::Copy => (0, a),
                    Operation::Select => (a, b & c),
                    // The store of a bit-field masks its neighbours, which need not be set.
                    Operation::And => (0, 0),
                    _ => (a | b, 0),
                };
                self.registers.mark_unset(bank, kernel.result, mask, passed);
                lanes_of(bank, used & mask).for_each(|lane| self.report_unset(self.code.kernel_insts[index], lane));
            }
        }
    }

    /// The running instruction uses a row.
    #[inline]
    pub(super) fn check_set(&mut self, row: u32) {
        for (bank, mask) in self.active.banks().take(if self.registers.has_unset() { usize::MAX } else { 0 }) {
            lanes_of(bank, self.registers.unset(bank, row) & mask).for_each(|lane| self.report_unset(self.inst, lane));
        }
    }

    pub(super) fn check_operands_set(&mut self) {
        let module = self.module;
        let stored = usize::from(matches!(module.view(self.inst), View::Store { .. }));
        let is_variable = |operand: &&Value| matches!(operand, Value::Inst(_) | Value::Arg(_));
        for &operand in module.operands(self.inst)[stored..].iter().filter(is_variable) {
            let register = self.register(operand);
            (0..register.len).filter(|_| register.varying).for_each(|index| self.check_set(register.row(index)));
        }
    }

    /// Marks the threads in which a kernel's result is NaN or infinite.
    pub(super) fn mark_non_finite_row(&mut self, row: u32) {
        for (bank, mask) in self.active.banks() {
            let found = kernel::lanes_not_finite(self.registers.row(bank, row));
            lanes_of(bank, found & mask)
                .for_each(|lane| self.mark(lane, Scalar::F32, self.registers.get(row, false, lane)));
        }
    }

    /// The same for the running instruction's result.
    pub(super) fn mark_non_finite(&mut self, lanes: &[Lane]) {
        if self.stage.marks.is_some() && self.scalar_of(self.inst).is_float() {
            let result = self.register(self.inst);
            for (index, &lane) in (0..result.len).flat_map(|index| lanes.iter().map(move |lane| (index, lane))) {
                self.mark(lane, self.scalar_of(self.inst), self.get(result, index, lane));
            }
        }
    }

    fn mark(&mut self, lane: Lane, ty: Scalar, bits: u64) {
        let value = ty.float(bits);
        let mark = if value.is_nan() { NonFinite::NAN } else { NonFinite::INFINITY * u8::from(value.is_infinite()) };
        self.threads[lane].non_finite |= mark;
    }
}

fn in_words([x, y, z]: [u32; 3]) -> String {
    format!("({x}, {y}, {z})")
}
