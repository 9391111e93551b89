//! The rules on every DXIL operation: its function, its overload, and the stages and models that have it.

use dxil::flags::ShaderFlags;
use dxil::node::Launch;
use dxil::ops::{Op, OpCall, Overloads, Traits, Ty};
use dxil::target::{ShaderStage, ShaderStages};
use ir::{Func, Inst, Module, Type};

use crate::checker::Checker;
use crate::rules::*;
use crate::{barriers, nodes, resource_access, signature_access};

/// Caches, for each `dx.op` function, the last operation that its name and type were checked against.
pub(crate) struct Declarations(Vec<Option<Op>>);

impl Declarations {
    pub fn new(module: &Module) -> Declarations {
        Declarations(vec![None; module.global_ids()])
    }
}

/// Checks a call, if it is to an operation. `func` is the function that it is in.
pub(crate) fn check(checker: &mut Checker, inst: Inst, callee: Func, func: Func, fit: &mut Declarations) {
    let module = checker.module;
    let Some(call) = OpCall::of(module, inst) else {
        if checker.is_final && Op::is_function(module, callee) {
            checker.at(inst, &OPERATION_UNKNOWN, "the first operand must be the opcode of an operation, as a constant");
        }
        return;
    };
    if !check_availability(checker, call, func) {
        return;
    }
    if checker.is_final && fit.0[callee.index()] != Some(call.op) {
        if let Err((rule, message)) = check_function(checker, call.op, callee) {
            return checker.at(inst, rule, message);
        }
        fit.0[callee.index()] = Some(call.op);
    }
    let info = call.op.info();
    match call.op {
        Op::Asin | Op::Acos | Op::Log | Op::DerivCoarseX | Op::DerivCoarseY | Op::DerivFineX | Op::DerivFineY => {
            check_finite(checker, call)
        }
        Op::AllocateRayQuery => _ = constant_operand(checker, call, 0),
        op if signature_access::needs_entry(op) => signature_access::check_call(checker, call, func),
        _ if info.traits.contains(Traits::BARRIER) => barriers::check(checker, call, func),
        _ => {}
    }
    resource_access::check(checker, call);
    if checker.is_library() {
        nodes::check_call(checker, call, func);
    }
}

fn check_finite(checker: &mut Checker, call: OpCall) {
    let constant = call.arg(checker.module, 0).and_then(|value| checker.module.float_value(value));
    if constant.is_some_and(f64::is_infinite) {
        let message = format!("{} of an infinite constant has no defined result", call.op.name());
        checker.at(call.inst, &INDEFINITE_RESULT, message);
    }
}

/// Whether the target has the operation at all. Also checks it against the stage of each entry that reaches it.
fn check_availability(checker: &mut Checker, call: OpCall, func: Func) -> bool {
    let info = call.op.info();
    let name = info.name;
    let target = checker.settings.target;
    let model = target.model;
    let Some(stages) = info.stages(target.dxil).filter(|stages| !stages.is_empty()) else {
        let message = match info.since() {
            since if since > target.dxil => format!("{name} needs shader model 6.{}, and this is {model}", since.minor),
            _ => format!("shader model {model} does not have {name} any more"),
        };
        checker.at(call.inst, &OPERATION_MODEL, message);
        return false;
    };
    if stages.is_all() {
        return true;
    }
    for entry in checker.calls.roots(func).iter().map(|root| &checker.entries[root.entry]) {
        let stage = entry.stage.name();
        if !stages.has(entry.stage) {
            let message = match info.all_stages().has(entry.stage) {
                true => format!("{name} cannot be used in a {stage} shader in shader model {model}"),
                false => format!("{name} cannot be used in a {stage} shader; it is for: {}", list(stages)),
            };
            checker.at_in(call.inst, entry, &OPERATION_STAGE, message);
        } else if let Some([x, y, z]) = entry.threads.filter(|&threads| !forms_quads(threads))
            && info.flags.contains(ShaderFlags::USES_DERIVATIVES)
            && entry.launch().is_none_or(|launch| launch == Launch::Broadcasting)
            && checker.settings.validator.at_least(1, 8)
        {
            let message = format!("{name} takes derivatives, and a group of {x} by {y} by {z} threads forms no quads");
            checker.at_in(call.inst, entry, &DERIVATIVE_QUADS, message);
        }
    }
    if checker.is_final && checker.is_library() && !checker.calls.is_root(func) && !stages.has(ShaderStage::Library) {
        checker.at(call.inst, &OPERATION_STAGE, format!("in a library, only an entry's own function can use {name}"));
    }
    true
}

pub(crate) fn forms_quads([x, y, z]: [u32; 3]) -> bool {
    if [y, z] == [1, 1] { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 }
}

fn list(stages: ShaderStages) -> String {
    stages.stages().filter(|&stage| stage != ShaderStage::Library).map(ShaderStage::name).collect::<Vec<_>>().join(", ")
}

/// Whether a function has the name and the type of one of an operation's overloads.
fn check_function(checker: &Checker, op: Op, function: Func) -> Result<(), (&'static Rule, String)> {
    let module = checker.module;
    let info = op.info();
    let class = info.class;
    let name = module.name(function);
    let suffix =
        name["dx.op.".len()..].strip_prefix(class.name).filter(|rest| rest.is_empty() || rest.starts_with('.'));
    let misnamed =
        || (&OPERATION_FUNCTION, format!("'{name}' is not a function of {}, whose class is {}", info.name, class.name));
    let suffix = suffix.ok_or_else(misnamed)?.trim_start_matches('.');
    let result = module.result_type(function);
    let params = &module.param_types(function)[1..];
    let overload = op.overload_type(module, result, params).unwrap_or(Type::VOID);
    let fits = |expected: Ty, actual: Type| match expected.scalar(overload) {
        Some(Type::PTR) => module.is_pointer(actual),
        Some(scalar) => scalar == actual,
        None => is_struct_of(checker, expected, overload, actual),
    };
    let has_params =
        params.len() == class.params.len() && class.params.iter().zip(params).all(|(param, &ty)| fits(param.ty, ty));
    if !has_params || !fits(class.result, result) || module.param_types(function)[0] != Type::I32 {
        let operands: Vec<&str> =
            std::iter::once("opcode").chain(class.params.iter().map(|param| param.name)).collect();
        let message = format!("'{name}' does not have the type of {}({})", info.name, operands.join(", "));
        return Err((&OPERATION_FUNCTION, message));
    }
    let chosen = Overloads::of(module, overload);
    let allowed = info.overloads(checker.settings.target.dxil);
    if let Some(allowed) = allowed.filter(|allowed| info.is_overloaded() && !allowed.intersects(chosen)) {
        let types = allowed.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(", ").to_lowercase();
        let model = checker.settings.target.model;
        return Err((&OPERATION_OVERLOAD, format!("in shader model {model}, {} takes only {types}", info.name)));
    }
    let is_named = match chosen.iter_names().next() {
        _ if chosen.intersects(Overloads::USER | Overloads::OBJECT) => true,
        Some((ty, _)) => ty.eq_ignore_ascii_case(suffix),
        None => suffix.is_empty(),
    };
    if is_named {
        Ok(())
    } else {
        Err((&OPERATION_FUNCTION, format!("the name '{name}' does not end in its overload")))
    }
}

/// Whether `actual` has the name and the fields of one of the operation table's structs.
fn is_struct_of(checker: &Checker, expected: Ty, overload: Type, actual: Type) -> bool {
    let module = checker.module;
    let mut wanted = expected.fields(overload);
    // A row holds half as many minimum-precision values as true 16-bit ones.
    if expected == Ty::CBufRet && !checker.settings.has_native_16_bit_types() {
        wanted.truncate(4);
    }
    let fields = module.fields(actual);
    let is_same =
        |(&field, &wanted): (&Type, &Type)| field == wanted || wanted == Type::PTR && module.is_pointer(field);
    fields.len() == wanted.len()
        && fields.iter().zip(&wanted).all(is_same)
        && module.struct_name(actual) == Some(&expected.struct_name(module, &wanted))
}

/// Whether a struct is one that operations return.
pub(crate) fn is_result_struct(checker: &Checker, ty: Type) -> bool {
    use Ty::*;
    let Some(&overload) = checker.module.fields(ty).first() else { return false };
    let structs = [CBufRet, ResRet, Dimensions, FourT, TwoI32, I32Carry, SplitDouble, SamplePos];
    structs.into_iter().any(|expected| is_struct_of(checker, expected, overload, ty))
}

/// The value of an operand that must be a constant in finished DXIL.
pub(crate) fn constant_operand(checker: &mut Checker, call: OpCall, index: usize) -> Option<u64> {
    let value = call.const_arg(checker.module, index);
    if value.is_none() && checker.is_final {
        let operand = call.op.info().class.params[index].name;
        let name = call.op.name();
        checker.at(call.inst, &OPERAND_CONSTANT, format!("the operand '{operand}' of {name} must be a constant"));
    }
    value
}

/// Whether an operand is there and is not `undef`.
pub(crate) fn is_given(module: &Module, call: OpCall, index: usize) -> bool {
    call.arg(module, index).is_some_and(|value| !module.is_undefined(value))
}
