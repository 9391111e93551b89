//! Pointers, and the loads, stores and atomics through them.

use dxil::eval::{self, Scalar};
use ir::{BinaryOp, Inst, RmwOp, View};
use smallvec::SmallVec;

use super::calls::Call;
use super::{Lane, Machine};
use crate::Fallible;
use crate::environment::{Address, Handle};
use crate::program::{Leaf, Pointer, Region, Register, Space, read_bytes, write_bytes};

/// What a pointer comes to, in one lane.
enum Target {
    Nowhere,
    Memory(Space, std::ops::Range<usize>),
    Resource(Address),
}

impl Machine<'_> {
    pub(super) fn access_memory(&mut self, inst: Inst, view: View<'_>, lanes: &[Lane]) {
        let module = self.module;
        let program = self.program;
        let result = self.register(inst);
        match view {
            View::Gep { source, pointer, indices } => {
                let mut terms: SmallVec<[(Register, Scalar, u64); 4]> = SmallVec::new();
                let fixed = module.gep_offset(source, indices, |index, stride| {
                    terms.push((self.register(index), self.scalar_of(index), stride))
                });
                let base = self.register(pointer);
                self.fill(result, lanes, |m, _, lane| {
                    let step = |&(index, ty, stride): &(Register, Scalar, u64)| {
                        (ty.signed(m.get(index, 0, lane)) as u64).wrapping_mul(stride)
                    };
                    terms.iter().map(step).fold(Pointer(m.get(base, 0, lane)).plus(fixed as u64), Pointer::plus).0
                });
            }
            View::Load { pointer } => self.each_pointer(self.register(pointer), lanes, |m, pointer, lane| {
                for (leaf, index) in program.leaves(module.type_of(inst)).iter().zip(0..) {
                    let bits = m.load_leaf(pointer, leaf, lane);
                    m.set(result, index, lane, bits);
                }
            }),
            View::Store { value, pointer } => {
                let source = self.register(value);
                self.each_pointer(self.register(pointer), lanes, |m, pointer, lane| {
                    for (leaf, index) in program.leaves(module.type_of(value)).iter().zip(0..) {
                        m.store_leaf(pointer, leaf, lane, m.get(source, index, lane));
                    }
                });
            }
            View::AtomicRmw { op, .. } => self.read_modify_write(op, inst, lanes),
            View::CmpXchg { pointer, expected, replacement } => {
                let ty = self.scalar_of(expected);
                let expected = self.register(expected);
                let replacement = self.register(replacement);
                self.each_pointer(self.register(pointer), lanes, |m, pointer, lane| {
                    let old = m.load(pointer, ty, lane);
                    let matches = old == m.get(expected, 0, lane);
                    m.store(pointer, ty, lane, if matches { m.get(replacement, 0, lane) } else { old });
                    m.set(result, 0, lane, old);
                    m.set(result, 1, lane, matches.into());
                });
            }
            _ => {}
        }
    }

    /// An `atomicrmw`, or a call that also has the pointer and the value as its first operands.
    pub(super) fn read_modify_write(&mut self, op: RmwOp, inst: Inst, lanes: &[Lane]) {
        let [pointers, operand] = [0, 1].map(|index| self.register(self.module.operand(inst, index)));
        let ty = self.scalar_of(inst);
        let result = self.register(inst);
        self.each_pointer(pointers, lanes, |m, pointer, lane| {
            let old = m.load(pointer, ty, lane);
            m.store(pointer, ty, lane, combine(op, ty, old, m.get(operand, 0, lane)));
            m.set(result, 0, lane, old);
        });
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
                let bits = if copies {
                    self.load(Pointer(from).plus(offset), ty, lane)
                } else {
                    u64::from_le_bytes([from as u8; 8])
                };
                self.store(Pointer(to).plus(offset), ty, lane, ty.truncate(bits));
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

    fn each_pointer(&mut self, pointers: Register, lanes: &[Lane], mut access: impl FnMut(&mut Self, Pointer, Lane)) {
        lanes.iter().for_each(|&lane| access(self, Pointer(self.get(pointers, 0, lane)), lane));
    }

    fn load_leaf(&mut self, pointer: Pointer, leaf: &Leaf, lane: Lane) -> u64 {
        let bits = self.load(pointer.plus(leaf.offset), leaf.ty, lane);
        if leaf.is_pointer { self.stored_pointers.get(bits as usize).copied().unwrap_or(0) } else { bits }
    }

    fn store_leaf(&mut self, pointer: Pointer, leaf: &Leaf, lane: Lane, mut bits: u64) {
        if leaf.is_pointer {
            let number = self.pointer_numbers.entry(bits).or_insert_with(|| {
                self.stored_pointers.push(bits);
                self.stored_pointers.len() as u32 - 1
            });
            bits = (*number).into();
        }
        self.store(pointer.plus(leaf.offset), leaf.ty, lane, bits);
    }

    fn load(&mut self, pointer: Pointer, ty: Scalar, lane: Lane) -> u64 {
        match self.target(pointer, ty, lane) {
            Target::Nowhere => 0,
            Target::Memory(Space::Thread, range) => read_bytes(&self.thread_memory[range], pointer.offset(), ty),
            Target::Memory(Space::Group, range) => read_bytes(&self.group_memory[range], pointer.offset(), ty),
            Target::Memory(Space::Constant, range) => {
                read_bytes(&self.program.memory[Space::Constant as usize][range], pointer.offset(), ty)
            }
            Target::Resource(address) => self.environment.read(address, ty),
        }
    }

    fn store(&mut self, pointer: Pointer, ty: Scalar, lane: Lane, bits: u64) {
        match self.target(pointer, ty, lane) {
            Target::Memory(Space::Thread, range) => {
                _ = write_bytes(&mut self.thread_memory[range], pointer.offset(), ty, bits)
            }
            Target::Memory(Space::Group, range) => {
                _ = write_bytes(&mut self.group_memory[range], pointer.offset(), ty, bits)
            }
            Target::Resource(address) if !self.threads[lane].helper => self.environment.write(address, ty, bits),
            _ => {}
        }
    }

    fn target(&mut self, pointer: Pointer, ty: Scalar, lane: Lane) -> Target {
        let regions = &self.program.regions;
        match regions.get(pointer.region()).copied() {
            Some(Region::Null) => Target::Nowhere,
            Some(Region::Memory { space, start, size }) => {
                let start = if let Space::Thread = space {
                    start + lane * self.program.memory[Space::Thread as usize].len()
                } else {
                    start
                };
                Target::Memory(space, start..start + size)
            }
            Some(Region::Member { handle, offset }) => {
                let is_variable = matches!(regions[handle.region()], Region::Memory { .. });
                let handle = Handle(if is_variable { self.load(handle, Scalar::I32, lane) as u32 } else { 0 });
                Target::Resource(Address::Bytes { handle, offset: pointer.plus(offset.into()).offset() })
            }
            None => Target::Resource(self.environment.address(
                Handle((pointer.region() - regions.len()) as u32),
                pointer.offset(),
                ty,
            )),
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
