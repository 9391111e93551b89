//! Walks every instruction once, and holds the rules on LLVM's own instructions.

use dxil::intrinsics::Intrinsic;
use dxil::node::RECORD_SPACE;
use dxil::ops::{Op, Ty};
use dxil::target::GROUP_SHARED_SPACE;
use ir::{BinaryOp, CastOp, Constant, Inst, Module, Opcode, Type, Value, View};

use crate::checker::Checker;
use crate::operations::{self, Declarations, is_result_struct};
use crate::rules::*;
use crate::types::{Types, Violation, innermost};
use crate::{attachments, llvm_verifier};

/// The address space that a cast between address spaces must start or end in.
const GENERIC_SPACE: u32 = 4;

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    let mut declarations = Declarations::new(module);
    let mut types = Types::new(module, checker.is_library());
    for func in module.defined_functions() {
        for inst in module.function_insts(func) {
            if checker.is_final && !module.attachments(inst).is_empty() {
                attachments::check(checker, inst);
            }
            if checker.is_final {
                llvm_verifier::check_instruction(checker, inst);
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
        // The optimiser may still fold away other uses of undefined values.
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

/// The rules on which instructions and types are allowed. Only finished DXIL has to follow them.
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
    if let Some((rule, what)) = in_memory.and_then(|ty| types.violation(ty)).or_else(|| byte_violation(checker, inst)) {
        return checker.at(inst, rule, format!("DXIL does not allow {what} here"));
    }
    match view {
        View::ExtractValue { aggregate, .. } => {
            // An operation's result type has been checked with its call.
            let is_result = aggregate.as_inst().is_some_and(|source| {
                matches!(module.opcode(source), Opcode::CmpXchg { .. })
                    || Op::of(module, source)
                        .is_some_and(|op| matches!(op.info().class.result, Ty::ResRet | Ty::CBufRet))
            });
            if !is_result && !is_result_struct(checker, module.type_of(aggregate)) {
                checker.at(
                    inst,
                    &ILLEGAL_INSTRUCTION,
                    "extractvalue takes only the result of an operation or of cmpxchg",
                );
            }
        }
        View::Gep { source, indices, .. } => check_bounds(checker, inst, source, indices),
        View::Cast { op, operand } => {
            if let Some(problem) = cast_violation(checker, op, module.type_of(operand), module.type_of(inst)) {
                checker.at(inst, &ILLEGAL_CAST, problem);
            }
        }
        View::AtomicRmw { pointer, value, .. } | View::CmpXchg { pointer, expected: value, .. } => {
            check_atomic(checker, inst, pointer, value);
        }
        _ => {}
    }
    let is_shared = module.address_space(module.type_of(inst)) == Some(GROUP_SHARED_SPACE);
    if is_shared && !is_direct_address(module, view) {
        checker.at(inst, &GROUP_SHARED_POINTER, "this pointer is not computed directly from one groupshared variable");
    }
}

/// Whether an address is a `getelementptr` of a variable, or a `bitcast` of either. One constant `getelementptr` may
/// come first.
fn is_direct_address(module: &Module, view: View) -> bool {
    let is_variable = |pointer: Value| match module.definition(pointer) {
        Some(View::Gep { pointer: base, .. }) if pointer.is_constant() => base.as_global().is_some(),
        _ => pointer.as_global().is_some(),
    };
    match view {
        View::Gep { pointer, .. } => is_variable(pointer),
        View::Cast { op: CastOp::Bitcast, operand } => {
            is_variable(operand) || operand.as_inst().is_some_and(|it| matches!(module.opcode(it), Opcode::Gep { .. }))
        }
        _ => false,
    }
}

fn is_allowed(checker: &Checker, inst: Inst) -> bool {
    let module = checker.module;
    let has_payloads = checker.is_library() || checker.stage().is_mesh_pipeline();
    match module.opcode(inst) {
        Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => has_payloads,
        Opcode::Unreachable => {
            let callee = module.prev_inst(inst).and_then(|call| module.callee(call));
            has_payloads && callee.is_some_and(|it| Op::is_function(module, it) && module.has_fn_attr(it, "noreturn"))
        }
        Opcode::Fence(_) => false,
        Opcode::FNeg | Opcode::Freeze | Opcode::InsertValue(_) | Opcode::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => {
            false
        }
        _ => true,
    }
}

/// Bytes exist only as constant operands of operations, and behind the pointers of lifetime markers.
fn byte_violation(checker: &Checker, inst: Inst) -> Option<Violation> {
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
        let offset = module.gep_offset(source, indices, |_, _| {});
        let size = module.size_of(source);
        if u64::from((offset as u32).wrapping_add(module.size_of(element) as u32)) > size {
            checker.at(inst, &OUT_OF_BOUNDS, format!("this reaches byte {offset} of a variable that has {size}"));
        }
    }
}

fn cast_violation(checker: &Checker, op: CastOp, from: Type, to: Type) -> Option<&'static str> {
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
    // DXC measures a vector as it does an array, whose elements take 32 bits each.
    let is_narrow = types.iter().any(|&ty| !module.is_vector(ty) && module.store_size_of(ty) < 4);
    (is_narrow && !checker.settings.has_native_16_bit_types())
        .then_some("a minimum-precision value has no fixed bits to cast")
}

fn check_atomic(checker: &mut Checker, inst: Inst, pointer: Value, value: Value) {
    let module = checker.module;
    if module.type_of(value) == Type::I64 && !checker.has_model(6) {
        checker.at(inst, &OPERATION_MODEL, "a 64-bit atomic operation needs shader model 6.6");
    }
    let is_constant = module.underlying_object(pointer).as_global().is_some_and(|global| module.props(global).constant);
    if is_constant || !matches!(module.address_space_of(pointer), GROUP_SHARED_SPACE | RECORD_SPACE) {
        checker.at(inst, &ATOMIC_TARGET, "an atomic instruction needs groupshared memory that can be written");
    }
}
