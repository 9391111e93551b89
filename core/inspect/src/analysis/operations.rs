//! What an instruction does, in the terms that the analyses share: to memory, to the group, and to numbers.

use dxil::eval::{self, CallTypes, Scalar};
use dxil::intrinsics::Intrinsic;
use dxil::ops::{Effect, Op, OpCall};
use dxil::target::GROUP_SHARED_SPACE;
use ir::{Inst, Module, Opcode, Value, View};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
    Atomic,
}

/// A read or a write through a pointer.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub kind: AccessKind,
    pub pointer: Value,
    /// None where it is not constant.
    pub bytes: Option<u64>,
}

/// A copy has two, and reads first.
pub fn accesses(module: &Module, inst: Inst) -> SmallVec<[Access; 2]> {
    let of_value = |kind, pointer, value: Value| {
        smallvec![Access { kind, pointer, bytes: Some(module.store_size_of(module.type_of(value))) }]
    };
    let of_bytes = |kind, pointer, bytes| Access { kind, pointer, bytes: module.int_value(bytes) };
    match module.view(inst) {
        View::Load { pointer } => of_value(AccessKind::Read, pointer, inst.into()),
        View::Store { value, pointer } => of_value(AccessKind::Write, pointer, value),
        View::AtomicRmw { pointer, value, .. } | View::CmpXchg { pointer, replacement: value, .. } => {
            of_value(AccessKind::Atomic, pointer, value)
        }
        View::Call { args, .. } => match (Intrinsic::of(module, inst), args) {
            (Some(Intrinsic::MemCpy | Intrinsic::MemMove), &[to, from, bytes, ..]) => {
                smallvec![of_bytes(AccessKind::Read, from, bytes), of_bytes(AccessKind::Write, to, bytes)]
            }
            (Some(Intrinsic::MemSet), &[to, _, bytes, ..]) => smallvec![of_bytes(AccessKind::Write, to, bytes)],
            (Some(Intrinsic::InterlockedAdd | Intrinsic::InterlockedOr), &[pointer, value]) => {
                of_value(AccessKind::Atomic, pointer, value)
            }
            (Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd), _) => SmallVec::new(),
            _ if effect(module, inst) != Effect::Writes => SmallVec::new(),
            // Whatever else is handed a pointer may write anything there.
            _ => {
                let pointers = args.iter().filter(|&&arg| module.is_pointer(module.type_of(arg)));
                pointers.map(|&pointer| Access { kind: AccessKind::Write, pointer, bytes: None }).collect()
            }
        },
        _ => SmallVec::new(),
    }
}

/// What a call may do besides giving its result.
pub fn effect(module: &Module, call: Inst) -> Effect {
    let of_operation = OpCall::of(module, call).map(|call| call.op.info().effect);
    of_operation.or_else(|| Intrinsic::of(module, call).map(Intrinsic::effect)).unwrap_or(Effect::Writes)
}

pub fn is_shared(module: &Module, pointer: Value) -> bool {
    module.address_space_of(pointer) == GROUP_SHARED_SPACE
}

/// The local or static variable that a pointer leads into, of which each thread has its own.
pub fn private_variable(module: &Module, pointer: Value) -> Option<Value> {
    let object = module.underlying_object(pointer);
    let is_private = match object {
        Value::Inst(inst) => matches!(module.opcode(inst), Opcode::Alloca { .. }),
        Value::Global(global) => module.address_space_of(global) == 0 && !module.is_declaration(global),
        _ => false,
    };
    is_private.then_some(object)
}

#[derive(Clone, Copy)]
pub struct Barrier {
    /// Whether each thread waits for the whole group.
    pub syncs_group: bool,
    /// Whether earlier writes to groupshared memory are finished.
    pub orders_shared_memory: bool,
}

impl Barrier {
    pub fn of(module: &Module, inst: Inst) -> Option<Barrier> {
        const GROUP_SYNC: u64 = 1;
        const SHARED_FENCE: u64 = 8;
        const SHARED_MEMORY_TYPE: u64 = 2;
        let call = OpCall::of(module, inst)?;
        let has = |operand, bit: u64| call.const_arg(module, operand).is_some_and(|bits| bits & bit != 0);
        let (syncs_group, orders_shared_memory) = match call.op {
            Op::Barrier => (has(0, GROUP_SYNC), has(0, SHARED_FENCE)),
            Op::BarrierByMemoryType => (has(1, GROUP_SYNC), has(0, SHARED_MEMORY_TYPE)),
            Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle => (has(1, GROUP_SYNC), false),
            _ => return None,
        };
        Some(Barrier { syncs_group, orders_shared_memory })
    }
}

/// An instruction whose scalar result follows from scalar operands.
pub struct Calculation {
    pub operands: SmallVec<[Value; 3]>,
    pub opcode: Opcode,
    /// The operation that it is or that it lowers to.
    pub op: Option<Op>,
    intrinsic: Option<Intrinsic>,
    pub types: CallTypes,
}

impl Calculation {
    pub fn of(module: &Module, inst: Inst) -> Option<Calculation> {
        let ty = module.type_of(inst);
        let opcode = module.opcode(inst);
        let result = Scalar::of(module, ty).filter(|_| !module.is_vector(ty))?;
        let intrinsic = Intrinsic::of(module, inst);
        let given = match opcode {
            Opcode::Binary(_) | Opcode::Cast(_) | Opcode::ICmp(_) | Opcode::FCmp(_) => module.operands(inst),
            Opcode::Select | Opcode::FNeg | Opcode::Freeze => module.operands(inst),
            Opcode::Call(_) if effect(module, inst) != Effect::Pure => return None,
            Opcode::Call(_) => module.call_args(inst).get(usize::from(intrinsic.is_none())..)?,
            _ => return None,
        };
        let mut operands = SmallVec::new();
        for &operand in given {
            push_elements(module, operand, &mut operands)?;
        }
        let types = CallTypes::of(module, &operands, ty).map(|types| CallTypes { result, ..types })?;
        let op = OpCall::of(module, inst).map(|call| call.op);
        let calculation = Calculation { operands, opcode, op, intrinsic, types };
        let zeros: SmallVec<[u64; 8]> = smallvec![0; calculation.operands.len()];
        calculation.result(&zeros).map(|_| calculation)
    }

    pub fn result(&self, operands: &[u64]) -> Option<u64> {
        let CallTypes { operand: ty, result, .. } = self.types;
        Some(match (self.opcode, operands) {
            (Opcode::Binary(op), &[left, right]) => eval::binary(op, ty, left, right),
            (Opcode::Cast(op), &[operand]) => eval::cast(op, ty, result, operand),
            (Opcode::ICmp(predicate), &[left, right]) => eval::compare_ints(predicate, ty, left, right).into(),
            (Opcode::FCmp(predicate), &[left, right]) => eval::compare_floats(predicate, ty, left, right).into(),
            (Opcode::Select, &[condition, if_true, if_false]) => [if_false, if_true][usize::from(condition != 0)],
            (Opcode::FNeg, &[operand]) => eval::negate(ty, operand),
            (Opcode::Freeze, &[operand]) => operand,
            (Opcode::Call(_), _) => match self.intrinsic {
                Some(intrinsic) => *eval::intrinsic(intrinsic, self.types, operands)?.first()?,
                None => *eval::op(self.op?, self.types, operands)?.first()?,
            },
            _ => return None,
        })
    }
}

/// Adds a scalar, or the elements of a vector that is put together from scalars.
fn push_elements(module: &Module, value: Value, elements: &mut SmallVec<[Value; 3]>) -> Option<()> {
    Scalar::of(module, module.type_of(value))?;
    let Some(len) = module.vector_len(module.type_of(value)) else {
        elements.push(value);
        return Some(());
    };
    for lane in 0..len {
        let element = dxil::ops::element_or_vector(module, value, lane)?;
        elements.push(Some(element).filter(|&element| !module.is_vector(module.type_of(element)))?);
    }
    Some(())
}
