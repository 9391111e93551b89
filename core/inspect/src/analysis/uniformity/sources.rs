//! What makes threads differ, and what makes them agree again.

use dxil::intrinsics::Intrinsic;
use dxil::node::Launch;
use dxil::ops::{Op, OpCall, Traits};
use dxil::semantic::Semantic;
use dxil::signature::{Element, Interpolation};
use dxil::target::ShaderStage;
use ir::{BinaryOp, Inst, IntPredicate, Module, Opcode, Value, View};
use shader::Entry;

use super::Level;
use crate::analysis::operations::{AccessKind, accesses, is_shared};

/// What Direct3D allows.
const WAVE_SIZES: (u32, u32) = (4, 128);

/// The threads that run a function, as far as its entry point tells.
#[derive(Clone, Copy)]
pub struct Threads<'a>(pub Option<&'a Entry>);

impl<'a> Threads<'a> {
    pub fn group_size(self) -> Option<[u32; 3]> {
        self.0.filter(|entry| entry.has_thread_groups())?.threads
    }

    pub fn count(self) -> Option<u32> {
        self.group_size().map(|size| size.into_iter().fold(1, u32::saturating_mul))
    }

    /// The fewest and the most lanes that a wave may have.
    pub fn wave_sizes(self) -> (u32, u32) {
        self.0.and_then(|entry| entry.wave_size).map_or(WAVE_SIZES, |size| (size.min, size.max.max(size.min)))
    }

    /// In a group of one wave or one thread, what those agree on is what the group agrees on.
    pub fn narrow(self, level: Level) -> Level {
        match self.count() {
            Some(1) => level.min(Level::Group),
            Some(count) if count <= self.wave_sizes().0 && level == Level::Wave => Level::Group,
            _ => level,
        }
    }

    /// The input that a call reads.
    pub fn input(self, module: &Module, call: OpCall) -> Option<&'a Element> {
        let signature = self.0?.signature(shader::accessed_signature(call.op)?);
        signature.elements.get(call.const_arg(module, 0)? as usize)
    }

    /// How many values an id takes in one group.
    fn extent(self, module: &Module, id: OpCall) -> Option<u32> {
        match id.op {
            Op::ThreadId | Op::ThreadIdInGroup => self.group_size()?.get(id.const_arg(module, 0)? as usize).copied(),
            Op::FlattenedThreadIdInGroup => self.count(),
            _ => None,
        }
    }
}

/// The level of an instruction whose operands are all uniform.
pub fn floor(module: &Module, threads: Threads<'_>, inst: Inst) -> Level {
    if let Some(call) = OpCall::of(module, inst) {
        return floor_of_operation(module, threads, call);
    }
    match accesses(module, inst).first() {
        Some(access) if access.kind == AccessKind::Atomic => Level::Divergent,
        Some(access) if access.kind == AccessKind::Read && is_shared(module, access.pointer) => Level::Group,
        _ if Intrinsic::of(module, inst) == Some(Intrinsic::WaveBallot) => Level::Wave,
        _ => Level::Uniform,
    }
}

fn floor_of_operation(module: &Module, threads: Threads<'_>, call: OpCall) -> Level {
    use Op::*;
    let is_pixel = threads.0.is_some_and(|entry| entry.stage == ShaderStage::Pixel);
    let is_ray_value = (InstanceID.opcode()..=RayTCurrent.opcode()).contains(&call.op.opcode());
    match call.op {
        ThreadIdInGroup | FlattenedThreadIdInGroup if threads.extent(module, call) == Some(1) => Level::Uniform,
        ThreadId if threads.extent(module, call) == Some(1) => Level::Group,
        CreateNodeInputRecordHandle if threads.0.and_then(Entry::launch) == Some(Launch::Thread) => Level::Divergent,
        GroupId | GetMeshPayload | CreateNodeInputRecordHandle | GetInputRecordCount => Level::Group,
        FinishedCrossGroupSharing | GetRemainingRecursionLevels => Level::Group,
        WaveActiveBallot | WaveAllBitCount | WaveActiveOp => Level::Wave,
        // A wave can hold pixels of several primitives, but a quad cannot.
        LoadInput if is_pixel && threads.input(module, call).is_some_and(is_per_primitive) => Level::Quad,
        AttributeAtVertex => Level::Quad,
        DispatchRaysDimensions => Level::Uniform,
        _ if is_ray_value => Level::Divergent,
        ThreadId
        | ThreadIdInGroup
        | FlattenedThreadIdInGroup
        | OutputControlPointID
        | GSInstanceID
        | PrimitiveID
        | LoadInput
        | LoadOutputControlPoint
        | LoadPatchConstant
        | DomainLocation
        | EvalSnapped
        | EvalSampleIndex
        | EvalCentroid
        | SampleIndex
        | Coverage
        | InnerCoverage
        | IsHelperLane
        | CycleCounterLegacy => Level::Divergent,
        AtomicBinOp | AtomicCompareExchange | BufferUpdateCounter | AllocateNodeOutputRecords => Level::Divergent,
        WaveIsFirstLane
        | WaveGetLaneIndex
        | WavePrefixOp
        | WavePrefixBitCount
        | WaveMultiPrefixOp
        | WaveMultiPrefixBitCount => Level::Divergent,
        GeometryIndex | PrimitiveIndex | TraceRay | CallShader | ReportHit | AllocateRayQuery => Level::Divergent,
        _ => Level::Uniform,
    }
}

fn is_per_primitive(input: &Element) -> bool {
    let is_per_pixel = matches!(input.semantic, Semantic::SampleIndex | Semantic::Coverage | Semantic::InnerCoverage);
    input.interpolation == Interpolation::Constant && !is_per_pixel
}

/// The most that an instruction takes over from one of its operands.
pub fn ceiling(module: &Module, threads: Threads<'_>, inst: Inst, operand: usize) -> Level {
    use Op::*;
    if !matches!(module.opcode(inst), Opcode::Call(_)) {
        return ceiling_of_division(module, threads, inst).filter(|_| operand == 0).unwrap_or(Level::Divergent);
    }
    let Some(call) = OpCall::of(module, inst) else {
        let is_ballot = Intrinsic::of(module, inst).is_some_and(|it| it.traits().contains(Traits::WAVE));
        return if is_ballot { Level::Wave } else { Level::Divergent };
    };
    let is_lane = call.arg(module, 1) == Some(module.operand(inst, operand));
    match call.op {
        WaveReadLaneAt | QuadReadLaneAt if is_lane => Level::Divergent,
        WaveAnyTrue | WaveAllTrue | WaveActiveAllEqual | WaveActiveBallot | WaveReadLaneAt | WaveReadLaneFirst
        | WaveActiveOp | WaveActiveBit | WaveAllBitCount => Level::Wave,
        QuadReadLaneAt | QuadVote | DerivCoarseX | DerivCoarseY | CalculateLOD => Level::Quad,
        _ => Level::Divergent,
    }
}

/// The level of an instruction that only tells in which run of consecutive threads an id is, such as `id / 64`.
fn ceiling_of_division(module: &Module, threads: Threads<'_>, inst: Inst) -> Option<Level> {
    use IntPredicate::*;
    let (id, run) = match module.view(inst) {
        View::Binary { op: BinaryOp::UDiv | BinaryOp::SDiv, left, right } => match operation(module, right) {
            Some(divisor) if divisor.op == Op::WaveGetLaneCount => (left, None),
            _ => (left, Some(module.int_value(right)?)),
        },
        View::Binary { op: BinaryOp::LShr | BinaryOp::AShr, left, right } => {
            (left, Some(1 << (module.int_value(right)? % 32)))
        }
        View::Binary { op: BinaryOp::And, left, right } => {
            (left, Some(1 << (module.int_value(right)?.trailing_zeros() % 32)))
        }
        View::ICmp { predicate: Ult | Uge | Slt | Sge, left, right } => (left, Some(module.int_value(right)?)),
        View::ICmp { predicate: Ule | Ugt | Sle | Sgt, left, right } => {
            (left, Some(module.int_value(right)?.wrapping_add(1)))
        }
        _ => return None,
    };
    let id = operation(module, id)?;
    let extent = u64::from(threads.extent(module, id)?);
    let is_consecutive = id.op == Op::FlattenedThreadIdInGroup || id.const_arg(module, 0) == Some(0);
    let holds_whole =
        |size: u64| is_consecutive && run.is_some_and(|run| run % size.max(1) == 0 && extent % size.max(1) == 0);
    match run {
        Some(run) if id.op != Op::ThreadId && run >= extent => Some(Level::Uniform),
        Some(run) if run.is_multiple_of(extent) => Some(Level::Group),
        None if is_consecutive => Some(Level::Wave),
        _ if holds_whole(threads.wave_sizes().1.into()) => Some(Level::Wave),
        _ => holds_whole(4).then_some(Level::Quad),
    }
}

/// Whether no two lanes of a wave have the same value.
pub fn is_lane_number(module: &Module, threads: Threads<'_>, value: Value) -> bool {
    operation(module, value).is_some_and(|id| {
        id.op == Op::WaveGetLaneIndex || threads.extent(module, id).is_some_and(|it| Some(it) == threads.count())
    })
}

fn operation(module: &Module, value: Value) -> Option<OpCall> {
    OpCall::of(module, value.as_inst()?)
}
