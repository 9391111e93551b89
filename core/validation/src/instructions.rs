//! The one walk over all code, with the rules on LLVM's own instructions.

use dxil::intrinsics::Intrinsic;
use dxil::ops::{Op, Traits};
use dxil::target::{GROUP_SHARED_SPACE, Stage};
use ir::{BinaryOp, CastOp, Constant, Inst, Opcode, Type, Value, View};

use crate::attachments;
use crate::checker::Checker;
use crate::operations::{self, Declarations, is_dxil_struct};
use crate::rules::*;
use crate::types::{Fault, Types, innermost};

/// The address space that a cast between address spaces must start or end in.
const GENERIC_SPACE: u32 = 4;
const NODE_RECORD_SPACE: u32 = 6;

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    let (mut declarations, mut types) = (Declarations::new(module), Types::new(module, checker.is_library()));
    for func in module.defined_functions() {
        for inst in module.function_insts(func) {
            if checker.is_final && !module.attachments(inst).is_empty() {
                attachments::check(checker, inst);
            }
            match module.view(inst) {
                View::Call { callee, .. } if module.is_declaration(callee) => {
                    operations::check(checker, inst, callee, func, &mut declarations);
                }
                View::Call { .. } => {}
                view => {
                    check_values(checker, inst, view);
                    if checker.is_final {
                        check_form(checker, inst, view, &mut types);
                    }
                }
            }
        }
    }
}

/// The rules on operands, which hold at every stage.
fn check_values(checker: &mut Checker, inst: Inst, view: View) {
    let module = checker.module;
    let read: &[Value] = match view {
        View::Binary { op: BinaryOp::SDiv | BinaryOp::UDiv, right, .. } if module.int_value(right) == Some(0) => {
            return checker.at(inst, &DIVISION_BY_ZERO, "this divides an integer by zero");
        }
        View::Binary { op: BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul, .. } => module.operands(inst),
        // The optimiser settles other uses of undefined values.
        _ if !checker.is_final => &[],
        View::Phi => &[],
        View::InsertElement { .. } | View::Store { .. } => &module.operands(inst)[1..],
        View::ShuffleVector { .. } => &module.operands(inst)[..1],
        _ => module.operands(inst),
    };
    let is_undefined = |&value: &Value| match module.constant(value) {
        Some(Constant::Undef) => true,
        Some(Constant::Poison) => checker.is_final,
        Some(Constant::Expr { .. }) => module.const_operands(value).iter().any(|&part| module.is_undefined(part)),
        _ => false,
    };
    if read.iter().any(is_undefined) {
        checker.at(inst, &UNINITIALIZED_VALUE, "this uses a value that was never set");
    }
}

/// The rules on which instructions and types there may be, which only finished DXIL keeps.
fn check_form(checker: &mut Checker, inst: Inst, view: View, types: &mut Types) {
    let module = checker.module;
    if !is_allowed(checker, inst) {
        let message = format!("DXIL does not allow '{}' here", module.opcode(inst).keyword());
        return checker.at(inst, &ILLEGAL_INSTRUCTION, message);
    }
    let in_memory = match view {
        View::Alloca { allocated, .. } => Some(allocated),
        View::Load { .. } | View::Gep { .. } => Some(module.type_of(inst)),
        View::Store { value, .. } => Some(module.type_of(value)),
        _ => None,
    };
    if let Some((rule, what)) = in_memory.and_then(|ty| types.fault(ty)).or_else(|| byte_fault(checker, inst)) {
        return checker.at(inst, rule, format!("DXIL does not allow {what} here"));
    }
    match view {
        View::ExtractValue { aggregate, .. } => {
            let is_exchange = matches!(module.definition(aggregate), Some(View::CmpXchg { .. }));
            if !is_exchange && !is_dxil_struct(module, module.type_of(aggregate)) {
                checker.at(
                    inst,
                    &ILLEGAL_INSTRUCTION,
                    "extractvalue takes only the result of an operation or of cmpxchg",
                );
            }
        }
        View::Gep { source, indices, .. } => check_bounds(checker, inst, source, indices),
        View::Cast { op, operand } => {
            if let Some(problem) = cast_fault(checker, op, module.type_of(operand), module.type_of(inst)) {
                checker.at(inst, &ILLEGAL_CAST, problem);
            }
        }
        View::AtomicRmw { pointer, value, .. } | View::CmpXchg { pointer, expected: value, .. } => {
            check_atomic(checker, inst, pointer, value);
        }
        _ => {}
    }
    let is_shared = module.address_space(module.type_of(inst)) == Some(GROUP_SHARED_SPACE);
    if is_shared && module.underlying_object(inst.into()).as_global().is_none() {
        checker.at(inst, &GROUP_SHARED_POINTER, "this pointer does not lead to one known groupshared variable");
    }
}

fn is_allowed(checker: &Checker, inst: Inst) -> bool {
    let module = checker.module;
    let has_payloads = matches!(checker.stage(), Stage::Library | Stage::Mesh | Stage::Amplification);
    match module.opcode(inst) {
        Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => has_payloads,
        Opcode::Unreachable => {
            let previous = module.prev_inst(inst).and_then(|call| Op::of(module, call));
            previous.is_some_and(|op| op.info().traits.contains(Traits::NO_RETURN))
        }
        Opcode::FNeg | Opcode::Freeze | Opcode::InsertValue(_) | Opcode::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => {
            false
        }
        _ => true,
    }
}

/// Bytes exist only as constant operands of operations, and behind the pointers of lifetime markers.
fn byte_fault(checker: &Checker, inst: Inst) -> Option<Fault> {
    let module = checker.module;
    let result = module.type_of(inst);
    let makes_bytes = innermost(module, result) == Type::I8 && !is_for_lifetime(checker, inst);
    let has_bytes = makes_bytes || module.operands(inst).iter().any(|&operand| module.type_of(operand) == Type::I8);
    has_bytes.then_some((&INTEGER_WIDTH, "an 8-bit integer"))
}

fn is_for_lifetime(checker: &Checker, inst: Inst) -> bool {
    let module = checker.module;
    let is_marker =
        |user| matches!(Intrinsic::of(module, user), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd));
    module.opcode(inst) == Opcode::Cast(CastOp::Bitcast) && checker.has_model(6) && module.users(inst).all(is_marker)
}

fn check_bounds(checker: &mut Checker, inst: Inst, source: Type, indices: &[Value]) {
    let module = checker.module;
    if indices.iter().all(|&index| module.int_value(index).is_some())
        && let Some(element) = module.pointee(module.type_of(inst))
    {
        let (offset, size) = (module.gep_offset(source, indices, |_, _| {}), module.size_of(source));
        if u64::from((offset as u32).wrapping_add(module.size_of(element) as u32)) > size {
            checker.at(inst, &OUT_OF_BOUNDS, format!("this reaches byte {offset} of a variable that has {size}"));
        }
    }
}

fn cast_fault(checker: &Checker, op: CastOp, from: Type, to: Type) -> Option<&'static str> {
    let module = checker.module;
    if op == CastOp::AddrSpaceCast && ![from, to].iter().any(|&ty| module.address_space(ty) == Some(GENERIC_SPACE)) {
        return Some("a pointer cannot be cast to another address space");
    }
    if op != CastOp::Bitcast || checker.has_model(6) && module.pointee(to) == Some(Type::I8) {
        return None;
    }
    if module.pointee(from).zip(module.pointee(to)).is_some_and(|(a, b)| module.size_of(a) != module.size_of(b)) {
        return Some("a pointer can be cast only to one to a type of the same size");
    }
    let types = [from, to].map(|ty| innermost(module, ty));
    if types.iter().any(|&ty| module.is_struct(ty)) && !checker.is_library() {
        return Some("a pointer to a struct cannot be cast");
    }
    let is_narrow = types.iter().any(|&ty| module.store_size_of(ty) < 4);
    (is_narrow && !checker.settings.has_native_16_bit_types())
        .then_some("a minimum-precision value has no fixed bits to cast")
}

fn check_atomic(checker: &mut Checker, inst: Inst, pointer: Value, value: Value) {
    let module = checker.module;
    if module.type_of(value) == Type::I64 && !checker.has_model(6) {
        checker.at(inst, &OPERATION_MODEL, "a 64-bit atomic operation needs shader model 6.6");
    }
    let is_constant = module.underlying_object(pointer).as_global().is_some_and(|global| module.props(global).constant);
    if is_constant || !matches!(module.address_space_of(pointer), GROUP_SHARED_SPACE | NODE_RECORD_SPACE) {
        checker.at(inst, &ATOMIC_TARGET, "an atomic instruction needs groupshared memory that can be written");
    }
}
