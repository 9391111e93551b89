//! Calls to intrinsics and DXIL operations. An intrinsic that stands for an operation is run as that operation.

use dxil::eval::{self, CallTypes, Scalar};
use dxil::intrinsics::{Intrinsic, Source};
use dxil::ops::{Op, OpCall};
use ir::{Inst, Module, RmwOp, Type, Value, View};
use smallvec::SmallVec;

use super::{Lane, Machine};
use crate::Fallible;
use crate::environment::Handle;
use crate::program::{Program, Register};

/// The steps that it takes to gather a call's operands, and then for each lane.
const CALL_STEPS: u64 = 16;
const CALL_STEPS_PER_LANE: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum After {
    Continue,
    /// The other waves get a turn, as after a barrier that only orders memory.
    Yield,
    /// The wave must wait for the others of its group.
    Barrier,
}

/// A call with its operands at hand: those of its operation if it is one, and otherwise its own.
pub struct Call {
    pub inst: Inst,
    pub op: Option<Op>,
    pub intrinsic: Option<Intrinsic>,
    pub result: Register,
    /// A bit for each scalar of the result that is used. The last bit stands for the rest too.
    pub used: u32,
    pub operands: Vec<(Register, Scalar)>,
}

impl Call {
    pub fn new(module: &Module, program: &Program, inst: Inst) -> Call {
        let operand = |value: Value| (program.register(value), program.scalar(module.type_of(value)));
        let intrinsic = Intrinsic::of(module, inst);
        let op_call = OpCall::of(module, inst);
        let operands = match op_call {
            Some(call) => {
                let operand = |index| match intrinsic.map(|intrinsic| intrinsic.source(index)) {
                    Some(Source::Const(value)) => (Register::small_constant(value), Scalar::I32),
                    Some(Source::Lane(position, lane)) => {
                        let (vector, ty) = operand(module.call_args(inst)[usize::from(position)]);
                        (vector.part(lane.into(), (u32::from(lane) < vector.len).into()), ty)
                    }
                    _ => call.arg(module, index).map_or((Register::default(), Scalar::I32), operand),
                };
                (0..call.op.info().class.params.len()).map(operand).collect()
            }
            None => {
                let args = module.call_args(inst).iter().copied();
                args.filter(|&arg| module.type_of(arg) != Type::TOKEN).map(operand).collect()
            }
        };
        let result = program.register(inst);
        let is_flat = module.member_count(module.type_of(inst)) == result.len;
        let used_by = |user| match module.view(user) {
            View::ExtractValue { indices: &[index], .. } if is_flat => 1 << index.min(31),
            _ => u32::MAX,
        };
        let used = module.users(inst).map(used_by).fold(0, |all, one| all | one);
        Call { inst, op: op_call.map(|call| call.op), intrinsic, result, used, operands }
    }

    /// One that is missing reads 0.
    #[inline]
    pub fn operand(&self, index: usize) -> Register {
        self.operands.get(index).map_or(Register::default(), |operand| operand.0)
    }

    pub fn operand_type(&self, index: usize) -> Scalar {
        self.operands.get(index).map_or(Scalar::I32, |operand| operand.1)
    }
}

impl Machine<'_> {
    pub(super) fn call(&mut self, call: &Call, lanes: &[Lane]) -> Fallible<After> {
        const GROUP_SYNC: u64 = 1;
        let module = self.module;
        self.environment.steps += CALL_STEPS + CALL_STEPS_PER_LANE * lanes.len() as u64;
        let is_known = match (call.op, call.intrinsic) {
            (_, Some(intrinsic @ (Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet))) => {
                self.fill_memory(call, intrinsic != Intrinsic::MemSet, lanes)?;
                true
            }
            (Some(op @ (Op::Barrier | Op::BarrierByMemoryType | Op::BarrierByMemoryHandle)), _) => {
                let mode = self.arg(call, usize::from(op != Op::Barrier), lanes[0]);
                return Ok(if mode & GROUP_SYNC != 0 { After::Barrier } else { After::Yield });
            }
            (Some(op), _) if self.is_uniform_read(op, call, lanes[0]) => {
                self.resource_op(op, call, &lanes[..1]);
                self.registers.broadcast(call.result, self.active, lanes[0]);
                true
            }
            (Some(op), _) => {
                self.resource_op(op, call, lanes)
                    || self.stage_op(op, call, lanes)
                    || self.collective_op(op, call, lanes)
                    || self.ray_query_op(op, call, lanes)
                    || self.sampling_op(op, call, lanes)
                    || self.evaluate(call, true, lanes, &|types, args| eval::op(op, types, args))
            }
            (None, Some(intrinsic)) => self.intrinsic(intrinsic, call, lanes),
            (None, None) => {
                module.callee(call.inst).is_some_and(|callee| module.name(callee).starts_with("llvm.dbg."))
                    || self.print(call, lanes)
            }
        };
        if is_known {
            return Ok(After::Continue);
        }
        let name =
            call.op.map_or_else(|| module.callee(call.inst).map_or("", |callee| module.name(callee)), |op| op.name());
        let message = format!("the interpreter cannot run '{}'", name.trim_start_matches('\x01'));
        Err(module.unsupported_at(call.inst, message).into())
    }

    /// Whether one lane can do a call on a resource for all of them.
    fn is_uniform_read(&self, op: Op, call: &Call, first: Lane) -> bool {
        use Op::*;
        let only_reads = match op {
            CreateHandle | CreateHandleFromBinding | CreateHandleFromHeap | AnnotateHandle | GetDimensions => true,
            CBufferLoad | CBufferLoadLegacy => true,
            // Each lane's read of a UAV is checked for races.
            BufferLoad | RawBufferLoad | TextureLoad => !self.environment.is_writable(self.handle(call, 0, first)),
            _ => false,
        };
        only_reads && call.operands.iter().all(|operand| self.registers.is_uniform(operand.0, self.active, first))
    }

    /// The first scalar of an operand.
    #[inline]
    pub(super) fn arg(&self, call: &Call, index: usize, lane: Lane) -> u64 {
        self.get(call.operand(index), 0, lane)
    }

    pub(super) fn handle(&self, call: &Call, index: usize, lane: Lane) -> Handle {
        Handle(self.arg(call, index, lane) as u32)
    }

    /// Whether the intrinsic is known.
    fn intrinsic(&mut self, intrinsic: Intrinsic, call: &Call, lanes: &[Lane]) -> bool {
        match intrinsic {
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd | Intrinsic::Assume | Intrinsic::NoAliasScopeDecl => {}
            // An input has the same value wherever in its pixel it is taken.
            Intrinsic::EvaluateAttribute => {
                self.fill(call.result, lanes, |m, index, lane| m.get(call.operand(0), index, lane))
            }
            Intrinsic::ConvergenceEntry | Intrinsic::ConvergenceLoop | Intrinsic::ConvergenceAnchor => {}
            Intrinsic::InvariantStart | Intrinsic::InvariantEnd | Intrinsic::SideEffect | Intrinsic::DoNothing => {}
            Intrinsic::IsConstant => {
                let is_constant = self.module.operand(call.inst, 0).is_constant();
                self.fill(call.result, lanes, |_, _, _| is_constant.into())
            }
            Intrinsic::GetPointer | Intrinsic::GetBasePointer => self.fill(call.result, lanes, |m, _, lane| {
                let index = call.operand(1);
                let coordinates =
                    [0, 1, 2].map(|axis| if axis < index.len { m.get(index, axis, lane) as u32 } else { 0 });
                m.pointer_into(m.handle(call, 0, lane), coordinates).0
            }),
            Intrinsic::InterlockedAdd => self.read_modify_write(RmwOp::Add, lanes),
            Intrinsic::InterlockedOr => self.read_modify_write(RmwOp::Or, lanes),
            Intrinsic::WaveBallot => return self.collective_op(Op::WaveActiveBallot, call, lanes),
            _ => {
                return self.resource_intrinsic(intrinsic, call, lanes)
                    || self.evaluate(call, intrinsic.is_elementwise(), lanes, &|types, args| {
                        eval::intrinsic(intrinsic, types, args)
                    });
            }
        }
        true
    }

    /// Runs a call whose results follow from its operands. False if they do not.
    fn evaluate(
        &mut self,
        call: &Call,
        by_element: bool,
        lanes: &[Lane],
        meaning: &dyn Fn(CallTypes, &[u64]) -> Option<eval::Results>,
    ) -> bool {
        let operand_types = call.operands.iter().map(|operand| operand.1);
        let Some(types) = CallTypes::new(operand_types, self.scalar_of(call.inst)) else { return false };
        // The members of a struct can differ in width.
        let module = self.module;
        let fields = module.fields(module.type_of(call.inst));
        let member_type = |member: u32| fields.get(member as usize).and_then(|&field| Scalar::of(module, field));
        let elements =
            if by_element { call.operands.iter().map(|operand| operand.0.len).max().unwrap_or(1) } else { 1 };
        let mut args: SmallVec<[u64; 16]> = SmallVec::new();
        for (element, &lane) in (0..elements).flat_map(|element| lanes.iter().map(move |lane| (element, lane))) {
            args.clear();
            for &(register, _) in &call.operands {
                let scalars = if by_element { element..element + 1 } else { 0..register.len };
                args.extend(scalars.map(|index| self.get(register, index, lane)));
            }
            let Some(results) = meaning(types, &args) else { return false };
            for (bits, member) in results.into_iter().zip(0..) {
                let bits = member_type(member).map_or(bits, |ty| ty.truncate(bits));
                self.set(call.result, member * elements + element, lane, bits);
            }
        }
        self.mark_non_finite(lanes);
        true
    }
}
