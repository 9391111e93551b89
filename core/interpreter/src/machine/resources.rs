//! Handles, and the loads, stores and atomics on resources.

use dxil::eval::{self, Scalar};
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::resource::ResourceKind;
use ir::{CastOp, RmwOp};

use super::calls::Call;
use super::faults::Access;
use super::memory::combine;
use super::{Lane, Machine};
use crate::environment::{Address, Handle};

/// The status of an access that found all its memory mapped.
pub const MAPPED: u64 = 1;
const ROW_BYTES: u64 = 16;

/// DXIL's atomic operations, by number.
const ATOMIC_OPS: [RmwOp; 9] =
    [RmwOp::Add, RmwOp::And, RmwOp::Or, RmwOp::Xor, RmwOp::Min, RmwOp::Max, RmwOp::UMin, RmwOp::UMax, RmwOp::Xchg];

impl Machine<'_> {
    /// Runs the operation if it accesses a resource, and tells whether it did.
    pub(super) fn resource_op(&mut self, op: Op, call: &Call, lanes: &[Lane]) -> bool {
        let mut each = |run: &dyn Fn(&mut Self, Lane)| lanes.iter().for_each(|&lane| run(self, lane));
        let word = |m: &Self, index: usize, lane: Lane| m.arg(call, index, lane) as u32;
        let buffer = |m: &Self, lane: Lane| m.element(call, [word(m, 1, lane), word(m, 2, lane), 0, 0], lane);
        match op {
            Op::CreateHandle | Op::CreateHandleFromBinding => each(&|m, lane| {
                let register = word(m, if op == Op::CreateHandle { 2 } else { 1 }, lane);
                let handle = m.environment.bind(call.inst, |first| register.wrapping_sub(first));
                m.set(call.result, 0, lane, handle.0.into());
            }),
            Op::CreateHandleFromHeap => each(&|m, lane| {
                let handle = m.environment.bind_heap(m.module, call.inst, word(m, 1, lane) != 0, word(m, 0, lane));
                m.set(call.result, 0, lane, handle.0.into());
            }),
            Op::AnnotateHandle => each(&|m, lane| {
                let handle = m
                    .environment
                    .annotate(m.handle(call, 0, lane), [0, 1].map(|index| m.get(call.operand(1), index, lane) as u32));
                m.set(call.result, 0, lane, handle.0.into());
            }),
            Op::CBufferLoad => {
                each(&|m, lane| m.load_scalars(call, m.bytes(call, m.arg(call, 1, lane), lane), 1, lane))
            }
            Op::CBufferLoadLegacy => each(&|m, lane| {
                m.load_scalars(call, m.bytes(call, ROW_BYTES * m.arg(call, 1, lane), lane), call.result.len, lane)
            }),
            Op::BufferLoad | Op::RawBufferLoad => each(&|m, lane| m.load_scalars(call, buffer(m, lane), 4, lane)),
            Op::BufferStore | Op::RawBufferStore => each(&|m, lane| m.store_masked(call, buffer(m, lane), 3, lane)),
            Op::TextureLoad => each(&|m, lane| {
                let [x, y, z] = [0, 1, 2].map(|axis| word(m, 2 + axis, lane).wrapping_add(word(m, 5 + axis, lane)));
                m.load_scalars(call, m.element(call, [x, y, z, word(m, 1, lane)], lane), call.result.len.min(4), lane);
            }),
            Op::TextureStore | Op::TextureStoreSample => each(&|m, lane| {
                m.store_masked(call, m.element(call, [1, 2, 3, 9].map(|index| word(m, index, lane)), lane), 4, lane);
            }),
            Op::AtomicBinOp => each(&|m, lane| {
                let op = ATOMIC_OPS.get(word(m, 1, lane) as usize).copied().unwrap_or(RmwOp::Xchg);
                m.update(call, 2, lane, &|m, ty, old| combine(op, ty, old, m.arg(call, 5, lane)));
            }),
            Op::AtomicCompareExchange => each(&|m, lane| {
                m.update(call, 1, lane, &|m, _, old| {
                    if old == m.arg(call, 4, lane) { m.arg(call, 5, lane) } else { old }
                });
            }),
            Op::BufferUpdateCounter => each(&|m, lane| {
                let step = if m.threads[lane].helper { 0 } else { m.arg(call, 1, lane) as i8 };
                m.checker.has_read_uav = true;
                let count = m.environment.step_counter(m.handle(call, 0, lane), step);
                m.set(call.result, 0, lane, count.into());
            }),
            Op::GetDimensions => each(&|m, lane| m.dimensions(call, word(m, 1, lane), lane)),
            Op::CheckAccessFullyMapped => {
                each(&|m, lane| m.set(call.result, 0, lane, (m.arg(call, 0, lane) == MAPPED).into()))
            }
            _ => return false,
        }
        true
    }

    /// Whether the intrinsic is one of LLVM's on resources.
    pub(super) fn resource_intrinsic(&mut self, intrinsic: Intrinsic, call: &Call, lanes: &[Lane]) -> bool {
        let mut each = |run: &dyn Fn(&mut Self, Lane)| lanes.iter().for_each(|&lane| run(self, lane));
        let is_raw = matches!(intrinsic, Intrinsic::LoadRawBuffer | Intrinsic::StoreRawBuffer);
        let element = |m: &Self, lane| {
            m.element(
                call,
                [m.arg(call, 1, lane) as u32, if is_raw { m.arg(call, 2, lane) as u32 } else { 0 }, 0, 0],
                lane,
            )
        };
        match intrinsic {
            Intrinsic::HandleFromBinding | Intrinsic::HandleFromImplicitBinding => each(&|m, lane| {
                let index = m.arg(call, shader::BindingCall::INDEX_OPERAND, lane) as u32;
                let handle = m.environment.bind(call.inst, |_| index);
                m.set(call.result, 0, lane, handle.0.into());
            }),
            Intrinsic::LoadTypedBuffer | Intrinsic::LoadRawBuffer => each(&|m, lane| {
                m.load_scalars(call, element(m, lane), call.result.len.saturating_sub(1), lane);
            }),
            Intrinsic::StoreTypedBuffer | Intrinsic::StoreRawBuffer => each(&|m, lane| {
                let position = if is_raw { 3 } else { 2 };
                let first = element(m, lane);
                let value = call.operand(position);
                (0..value.len).for_each(|index| {
                    m.store_scalar(first, index, call.operand_type(position), m.get(value, index, lane), lane)
                });
            }),
            Intrinsic::GetDimensionsX | Intrinsic::GetDimensionsXY => each(&|m, lane| m.dimensions(call, 0, lane)),
            Intrinsic::GetDimensionsLevelsXY => each(&|m, lane| {
                let [width, height, _, levels] =
                    m.environment.dimensions(m.handle(call, 0, lane), m.arg(call, 1, lane) as u32);
                (0..)
                    .zip([width, height, levels])
                    .for_each(|(index, size)| m.set(call.result, index, lane, size.into()));
            }),
            _ => return false,
        }
        true
    }

    fn bytes(&self, call: &Call, offset: u64, lane: Lane) -> Address {
        Address::Bytes { handle: self.handle(call, 0, lane), offset }
    }

    /// The first scalar at some coordinates, which for a buffer are an index and an offset into the element.
    fn element(&self, call: &Call, mut coordinates: [u32; 4], lane: Lane) -> Address {
        let handle = self.handle(call, 0, lane);
        match self.environment.kind(handle) {
            kind if kind.is_typed() => {
                coordinates[kind.coordinates().min(3) as usize..3].fill(0);
                Address::Texel { handle, coordinates, channel: 0 }
            }
            ResourceKind::StructuredBuffer => self.bytes(
                call,
                u64::from(coordinates[0]) * self.environment.element_stride(handle) + u64::from(coordinates[1]),
                lane,
            ),
            ResourceKind::TBuffer => self.bytes(call, u64::from(coordinates[0]) * ROW_BYTES, lane),
            _ => self.bytes(call, coordinates[0].into(), lane),
        }
    }

    /// How a scalar is held in a buffer: minimum-precision numbers take 32 bits.
    fn stored_type(&self, address: Address, ty: Scalar) -> Scalar {
        match address {
            Address::Bytes { .. } if ty.width() == 16 && !self.environment.has_native_16_bit_types => {
                if ty.is_float() {
                    Scalar::F32
                } else {
                    Scalar::I32
                }
            }
            _ => ty,
        }
    }

    /// Loads up to `count` scalars into the result, and a status after them. Those that nothing extracts are passed
    /// over, since a row holds members of other types too, and what is read is shown to the user.
    fn load_scalars(&mut self, call: &Call, first: Address, count: u32, lane: Lane) {
        let ty = self.scalar_of(call.inst);
        let stored = self.stored_type(first, ty);
        for index in (0..count).filter(|index| call.used >> index.min(&31) & 1 != 0) {
            let bits = self.read_resource(first.plus(index, stored), stored, lane);
            self.set(call.result, index, lane, convert(stored, ty, bits));
        }
        self.set(call.result, count, lane, MAPPED);
    }

    /// Stores those of the four operands from `first_value` on that the mask after them selects.
    fn store_masked(&mut self, call: &Call, first: Address, first_value: usize, lane: Lane) {
        let mask = self.arg(call, first_value + 4, lane);
        for index in (0..4).filter(|index| mask >> index & 1 != 0) {
            self.store_scalar(
                first,
                index as u32,
                call.operand_type(first_value),
                self.arg(call, first_value + index, lane),
                lane,
            );
        }
    }

    fn store_scalar(&mut self, first: Address, index: u32, ty: Scalar, bits: u64, lane: Lane) {
        let stored = self.stored_type(first, ty);
        self.write_resource(first.plus(index, stored), stored, convert(ty, stored, bits), lane, Access::Write);
    }

    pub(super) fn read_resource(&mut self, address: Address, ty: Scalar, lane: Lane) -> u64 {
        self.check_resource(address, ty, 0, lane, Access::Read);
        self.environment.read(address, ty)
    }

    pub(super) fn write_resource(&mut self, address: Address, ty: Scalar, bits: u64, lane: Lane, access: Access) {
        if !self.threads[lane].helper {
            self.check_resource(address, ty, bits, lane, access);
            self.environment.write(address, ty, bits);
        }
    }

    /// An atomic operation whose coordinates start at operand `first`.
    fn update(&mut self, call: &Call, first: usize, lane: Lane, new: &dyn Fn(&Self, Scalar, u64) -> u64) {
        let [x, y, z] = [0, 1, 2].map(|axis| self.arg(call, first + axis, lane) as u32);
        let address = self.element(call, [x, y, z, 0], lane);
        let ty = self.scalar_of(call.inst);
        let old = self.environment.read(address, ty);
        self.write_resource(address, ty, new(self, ty, old), lane, Access::Atomic);
        self.set(call.result, 0, lane, old);
    }

    fn dimensions(&mut self, call: &Call, level: u32, lane: Lane) {
        let handle: Handle = self.handle(call, 0, lane);
        self.environment
            .dimensions(handle, level)
            .into_iter()
            .zip(0..)
            .for_each(|(size, index)| self.set(call.result, index, lane, size.into()));
    }
}

/// A number in another width of its kind, or else its bits.
pub fn convert(from: Scalar, to: Scalar, bits: u64) -> u64 {
    match (from.is_float(), to.is_float()) {
        (true, true) if from != to => {
            eval::cast(if from.width() < to.width() { CastOp::FpExt } else { CastOp::FpTrunc }, from, to, bits)
        }
        (false, false) => to.truncate(from.signed(bits) as u64),
        _ => to.truncate(bits),
    }
}
