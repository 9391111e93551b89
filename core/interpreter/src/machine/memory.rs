//! Pointers, and the loads, stores and atomics through them.

use std::ops::Range;

use dxil::eval::{self, Scalar};
use ir::{BinaryOp, RmwOp, View};

use super::calls::Call;
use super::faults::Access;
use super::{Lane, Machine};
use crate::environment::{Address, Handle};
use crate::kernel::LANES;
use crate::program::{Leaf, Pointer, Region, Space, byte_range, read_bytes, write_bytes};
use crate::{Fallible, code};

/// What a pointer comes to, in one lane.
enum Target {
    /// Outside its variable.
    Nowhere,
    Memory(Space, Range<usize>),
    Array(usize),
    Resource(Address),
}

/// A scalar in memory.
#[derive(Clone, Copy)]
pub struct Stored {
    pub bits: u64,
    /// False if nothing has been stored there, or only what was itself not set.
    pub is_set: bool,
}

impl Stored {
    pub fn new(bits: u64) -> Stored {
        Stored { bits, is_set: true }
    }
}

impl Machine<'_> {
    pub(super) fn compute_address(&mut self, address: &code::Address, lanes: &[Lane]) {
        self.fill(self.register(self.inst), lanes, |m, _, lane| {
            let terms = address.terms.iter();
            let steps =
                terms.map(|&(index, ty, stride)| (ty.signed(m.get(index, 0, lane)) as u64).wrapping_mul(stride));
            Pointer(m.get(address.base, 0, lane)).plus(steps.fold(address.offset, u64::wrapping_add)).0
        });
    }

    pub(super) fn access_memory(&mut self, lanes: &[Lane]) {
        let module = self.module;
        let program = self.program;
        let result = self.register(self.inst);
        match module.view(self.inst) {
            View::Alloca { .. } => self.forget(Pointer(self.get(result, 0, 0)), lanes),
            View::Load { pointer } => {
                let pointers = self.register(pointer);
                let leaves = program.leaves(module.type_of(self.inst));
                for &lane in lanes {
                    let pointer = Pointer(self.get(pointers, 0, lane));
                    for (leaf, index) in leaves.iter().zip(0..) {
                        let Stored { bits, is_set } = self.load_leaf(pointer, leaf, lane);
                        self.set(result, index, lane, bits);
                        let bit = 1 << (lane % LANES);
                        self.registers.mark_unset(lane / LANES, result.row(index), bit, if is_set { 0 } else { bit });
                    }
                }
            }
            View::Store { value, pointer } => {
                let [source, pointers] = [value, pointer].map(|operand| self.register(operand));
                let leaves = program.leaves(module.type_of(value));
                for &lane in lanes {
                    let pointer = Pointer(self.get(pointers, 0, lane));
                    for (leaf, index) in leaves.iter().zip(0..) {
                        let is_set = !self.registers.is_unset(source, index, lane);
                        self.store_leaf(pointer, leaf, lane, Stored { bits: self.get(source, index, lane), is_set });
                    }
                }
            }
            View::AtomicRmw { op, .. } => self.read_modify_write(op, lanes),
            View::CmpXchg { expected, replacement, .. } => {
                let [expected, replacement] = [expected, replacement].map(|operand| self.register(operand));
                self.update_memory(lanes, &|m, _, old, lane| {
                    if old == m.get(expected, 0, lane) { m.get(replacement, 0, lane) } else { old }
                });
                for &lane in lanes {
                    self.set(result, 1, lane, (self.get(result, 0, lane) == self.get(expected, 0, lane)).into());
                }
            }
            _ => {}
        }
    }

    /// An `atomicrmw`, or a call that also has the pointer and the value as its first operands.
    pub(super) fn read_modify_write(&mut self, op: RmwOp, lanes: &[Lane]) {
        let operand = self.register(self.module.operand(self.inst, 1));
        self.update_memory(lanes, &|m, ty, old, lane| combine(op, ty, old, m.get(operand, 0, lane)));
    }

    /// An atomic operation through the first operand, whose result starts with the old value.
    fn update_memory(&mut self, lanes: &[Lane], new: &dyn Fn(&Self, Scalar, u64, Lane) -> u64) {
        let pointers = self.register(self.module.operand(self.inst, 0));
        let ty = self.scalar_of(self.inst);
        for &lane in lanes {
            let pointer = Pointer(self.get(pointers, 0, lane));
            let old = self.peek(pointer, ty, lane);
            if !old.is_set && self.module.has_uses(self.inst) {
                self.report_unset(self.inst, lane);
            }
            let bits = new(self, ty, old.bits, lane);
            // What replaces the old value outright does not depend on it.
            let is_set = old.is_set || bits == new(self, ty, ty.truncate(!old.bits), lane);
            self.store(pointer, ty, lane, Stored { bits, is_set }, Access::Atomic);
            self.set(self.register(self.inst), 0, lane, old.bits);
        }
    }

    /// `memcpy` or `memmove`, or else `memset`.
    pub(super) fn fill_memory(&mut self, call: &Call, copies: bool, lanes: &[Lane]) -> Fallible {
        for &lane in lanes {
            let [to, from, size] = [0, 1, 2].map(|index| self.arg(call, index, lane));
            let ty = Scalar::Int(8 << size.trailing_zeros().min(2));
            let size = size.min(u32::MAX.into());
            self.environment.steps += 2 * size / u64::from(ty.width() / 8);
            self.check_budget(call.inst, "call")?;
            let step = u64::from(ty.width() / 8);
            for distance in (0..size).step_by(step as usize) {
                // Copying downwards reads each byte of an overlap before it is overwritten.
                let offset = if copies && to > from { size - step - distance } else { distance };
                let value = match copies {
                    true => self.load(Pointer(from).plus(offset), ty, lane),
                    false => Stored::new(ty.truncate(u64::from_le_bytes([from as u8; 8]))),
                };
                self.store(Pointer(to).plus(offset), ty, lane, value, Access::Write);
            }
        }
        Ok(())
    }

    /// A pointer to an element or a texel. Only a texture has more than the first coordinate.
    pub(super) fn pointer_into(&self, handle: Handle, coordinates: [u32; 3]) -> Pointer {
        match self.environment.element_offset(handle, coordinates) {
            Some(offset) => Pointer::new(self.program.regions.len() + handle.0 as usize, offset),
            None => Pointer(0),
        }
    }

    /// A variable is not set when its function starts, whatever an earlier call left there.
    fn forget(&mut self, variable: Pointer, lanes: &[Lane]) {
        let Region::Memory { start, size, .. } = self.program.regions[variable.region()] else { return };
        self.environment.steps += (size * lanes.len() / 256) as u64;
        for &lane in lanes {
            let start = start + lane * self.program.memory[Space::Thread as usize].len();
            self.checker.is_set[Space::Thread as usize][start..start + size].fill(false);
        }
    }

    #[inline]
    fn load_leaf(&mut self, pointer: Pointer, leaf: &Leaf, lane: Lane) -> Stored {
        let mut value = self.load(pointer.plus(leaf.offset), leaf.ty, lane);
        if leaf.is_pointer {
            value.bits = self.stored_pointers.get(value.bits as usize).copied().unwrap_or(0);
        }
        value
    }

    #[inline]
    fn store_leaf(&mut self, pointer: Pointer, leaf: &Leaf, lane: Lane, mut value: Stored) {
        if leaf.is_pointer {
            let number = self.pointer_numbers.entry(value.bits).or_insert_with(|| {
                self.stored_pointers.push(value.bits);
                self.stored_pointers.len() as u32 - 1
            });
            value.bits = (*number).into();
        }
        self.store(pointer.plus(leaf.offset), leaf.ty, lane, value, Access::Write);
    }

    #[inline]
    fn load(&mut self, pointer: Pointer, ty: Scalar, lane: Lane) -> Stored {
        let target = self.target(pointer, ty, lane);
        match &target {
            Target::Nowhere => self.report_outside(pointer, lane, Access::Read),
            Target::Memory(Space::Group, range) => self.check_shared(pointer, range.start, 0, lane, Access::Read),
            &Target::Resource(address) => self.check_resource(address, ty, 0, lane, Access::Read),
            _ => {}
        }
        self.read_target(target, pointer, ty, lane)
    }

    /// A load that is not checked for faults.
    pub(super) fn peek(&mut self, pointer: Pointer, ty: Scalar, lane: Lane) -> Stored {
        let target = self.target(pointer, ty, lane);
        self.read_target(target, pointer, ty, lane)
    }

    #[inline]
    fn read_target(&mut self, target: Target, pointer: Pointer, ty: Scalar, lane: Lane) -> Stored {
        match target {
            Target::Nowhere => Stored::new(0),
            Target::Memory(Space::Constant, range) => {
                Stored::new(read_bytes(&self.program.memory[Space::Constant as usize][range], 0, ty))
            }
            Target::Memory(space, range) => {
                // Padding is never set, so a word that is copied counts as set if any of it is.
                let is_set = self.checker.is_set[space as usize][range.clone()].iter().any(|&is_set| is_set);
                Stored { bits: read_bytes(&self.memory[space as usize][range], 0, ty), is_set }
            }
            Target::Array(array) => Stored::new(self.read_array(array, pointer.offset(), ty, lane)),
            Target::Resource(address) => Stored::new(self.environment.read(address, ty)),
        }
    }

    #[inline]
    pub(super) fn store(&mut self, pointer: Pointer, ty: Scalar, lane: Lane, value: Stored, access: Access) {
        let target = self.target(pointer, ty, lane);
        // Copying a whole struct also copies its padding, which reaches no output.
        let is_observable = || match target {
            Target::Array(array) => self.program.arrays[array].overlapped(pointer.offset(), ty).1.next().is_some(),
            Target::Resource(_) => true,
            _ => false,
        };
        if !value.is_set && is_observable() {
            self.report_unset(self.inst, lane);
        }
        match target {
            Target::Nowhere => self.report_outside(pointer, lane, access),
            Target::Memory(Space::Constant, _) => {}
            Target::Memory(space, range) => {
                if let Space::Group = space {
                    self.check_shared(pointer, range.start, value.bits, lane, access);
                }
                self.checker.is_set[space as usize][range.clone()].fill(value.is_set);
                write_bytes(&mut self.memory[space as usize][range], 0, ty, value.bits);
            }
            Target::Array(array) => self.write_array(array, pointer.offset(), ty, lane, value.bits),
            Target::Resource(address) => self.write_resource(address, ty, value.bits, lane, access),
        }
    }

    #[inline]
    fn target(&mut self, pointer: Pointer, ty: Scalar, lane: Lane) -> Target {
        let regions = &self.program.regions;
        match regions.get(pointer.region()) {
            Some(Region::Null) => Target::Nowhere,
            Some(&Region::Memory { space, mut start, size, .. }) => {
                if let Space::Thread = space {
                    start += lane * self.program.memory[Space::Thread as usize].len();
                }
                let inside = byte_range(pointer.offset(), ty).filter(|range| range.end <= size);
                inside.map_or(Target::Nowhere, |range| Target::Memory(space, start + range.start..start + range.end))
            }
            Some(&Region::Array(array)) => Target::Array(array),
            Some(&Region::Member { handle, offset }) => {
                let is_variable = matches!(regions[handle.region()], Region::Memory { .. });
                let handle = Handle(if is_variable { self.peek(handle, Scalar::I32, lane).bits as u32 } else { 0 });
                Target::Resource(Address::Bytes { handle, offset: pointer.plus(offset.into()).offset() })
            }
            None => {
                let handle = Handle((pointer.region() - regions.len()) as u32);
                Target::Resource(self.environment.address(handle, pointer.offset(), ty))
            }
        }
    }
}

/// What an atomic operation leaves in memory.
pub fn combine(op: RmwOp, ty: Scalar, old: u64, operand: u64) -> u64 {
    let binary = |op| eval::binary(op, ty, old, operand);
    let old_if = |keeps: bool| if keeps { old } else { operand };
    match op {
        RmwOp::Xchg => operand,
        RmwOp::Add => binary(BinaryOp::Add),
        RmwOp::Sub => binary(BinaryOp::Sub),
        RmwOp::And => old & operand,
        RmwOp::Nand => ty.truncate(!(old & operand)),
        RmwOp::Or => old | operand,
        RmwOp::Xor => old ^ operand,
        RmwOp::Max => old_if(ty.signed(old) > ty.signed(operand)),
        RmwOp::Min => old_if(ty.signed(old) < ty.signed(operand)),
        RmwOp::UMax => old.max(operand),
        RmwOp::UMin => old.min(operand),
        RmwOp::FAdd => binary(BinaryOp::FAdd),
        RmwOp::FSub => binary(BinaryOp::FSub),
        RmwOp::FMax => old_if(ty.float(old) > ty.float(operand) || ty.float(operand).is_nan()),
        RmwOp::FMin => old_if(ty.float(old) < ty.float(operand) || ty.float(operand).is_nan()),
    }
}
