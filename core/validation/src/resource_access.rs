//! The rules on handles, and on the operations that reach buffers through them.

use dxil::ops::{Op, OpCall, Ty};
use dxil::resource::{HandleType, Properties, ResourceClass, ResourceKind};
use ir::{Constant, View};

use crate::checker::Checker;
use crate::operations::{constant_operand, is_given};
use crate::rules::*;
use crate::textures;

const STATUS_FIELD: u32 = 4;

pub(crate) fn check(checker: &mut Checker, call: OpCall) {
    let params = call.op.info().class.params;
    match call.op {
        Op::CreateHandle | Op::CreateHandleForLib | Op::CreateHandleFromBinding | Op::AnnotateHandle
            if checker.is_final =>
        {
            check_creation(checker, call)
        }
        Op::CheckAccessFullyMapped if checker.is_final => check_status(checker, call),
        Op::AnnotateHandle => {}
        _ if params.iter().take(2).any(|param| param.ty == Ty::Handle) => {
            let mut behind = [None; 3];
            for index in (0..params.len().min(3)).filter(|&index| params[index].ty == Ty::Handle) {
                behind[index] = resolve(checker, call, index);
            }
            if let Some(resource) = behind[0] {
                check_buffer_access(checker, call, resource);
                textures::check(checker, call, resource, behind[1]);
            }
        }
        _ => {}
    }
}

/// The properties of a handle operand's resource. In finished DXIL the handle must come directly from a call.
fn resolve(checker: &mut Checker, call: OpCall, index: usize) -> Option<Properties> {
    let module = checker.module;
    let resources = checker.resources;
    let handle = call.arg(module, index)?;
    if call.intrinsic.is_some() {
        return HandleType::of(module, module.type_of(handle)).map(|typed| typed.properties);
    }
    let problem = match handle.as_inst().and_then(|maker| Some((maker, Op::of(module, maker)?))) {
        Some((_, Op::AnnotateHandle)) => return resources.properties(module, handle),
        Some((maker, Op::CreateHandle | Op::CreateHandleForLib)) => match resources.made_by(maker) {
            Some(index) => return Some(resources.list[index].properties),
            None if checker.is_library() => "does not lead to one of the library's resources",
            None => return None,
        },
        Some(_) => "must pass through AnnotateHandle before it is used",
        None if handle.is_constant() => "is never given a resource",
        None => "does not come straight from the call that makes it",
    };
    if checker.is_final {
        checker.at(call.inst, &HANDLE_SOURCE, format!("the handle that {} uses {problem}", call.op.name()));
    }
    None
}

fn check_creation(checker: &mut Checker, call: OpCall) {
    let module = checker.module;
    let resources = checker.resources;
    match call.op {
        Op::AnnotateHandle if constant_fields::<2>(checker, call, 1).is_none() => {
            checker.at(call.inst, &OPERAND_CONSTANT, "the properties of AnnotateHandle must be two constant integers");
        }
        Op::CreateHandleFromBinding => match constant_fields(checker, call, 0) {
            Some([first, last, _space, 0..4]) => check_register(checker, call, 1, first, last),
            _ => checker.at(call.inst, &HANDLE_RANGE, "a binding must be four constants that end in a resource class"),
        },
        Op::AnnotateHandle if resources.properties(module, call.inst.into()).is_none() => {
            checker.at(call.inst, &HANDLE_RANGE, "these properties describe no kind of resource");
        }
        Op::CreateHandle if checker.is_library() => {
            checker.at(call.inst, &OPERATION_STAGE, "a library makes its handles with CreateHandleForLib");
        }
        Op::CreateHandleForLib if !checker.is_library() => {
            checker.at(call.inst, &OPERATION_STAGE, "only a library can use CreateHandleForLib");
        }
        Op::CreateHandleForLib if !checker.has_model(3) => {
            checker.at(call.inst, &OPERATION_MODEL, "a library that uses resources needs shader model 6.3");
        }
        Op::CreateHandle if constant_operand(checker, call, 0).and(constant_operand(checker, call, 1)).is_some() => {
            let Some(index) = resources.made_by(call.inst) else {
                return checker.at(call.inst, &HANDLE_RANGE, "!dx.resources has no resource of this class and id");
            };
            let binding = resources.list[index].binding;
            if call.const_arg(module, 2).is_none() && !checker.is_array[index] {
                checker.at(call.inst, &HANDLE_RANGE, "this resource is no array, so its register must be a constant");
            }
            check_register(checker, call, 2, binding.lower_bound.into(), binding.upper_bound().into());
        }
        _ => {}
    }
}

/// The integers of an operand that is a constant struct.
fn constant_fields<const N: usize>(checker: &Checker, call: OpCall, operand: usize) -> Option<[u64; N]> {
    let module = checker.module;
    let value = call.arg(module, operand)?;
    let mut fields = [0; N];
    if !module.is_zero(value) {
        for (index, field) in fields.iter_mut().enumerate() {
            *field = module.int_value(*module.const_operands(value).get(index)?)?;
        }
    }
    Some(fields)
}

fn check_register(checker: &mut Checker, call: OpCall, operand: usize, first: u64, last: u64) {
    if let Some(register) = call.const_arg(checker.module, operand).filter(|it| !(first..=last).contains(it)) {
        let message = format!("register {register} is outside the resource's range, {first} to {last}");
        checker.at(call.inst, &HANDLE_RANGE, message);
    }
}

fn check_status(checker: &mut Checker, call: OpCall) {
    let source = call.arg(checker.module, 0).and_then(|status| checker.module.definition(status));
    if !matches!(source, Some(View::ExtractValue { indices: [STATUS_FIELD], .. })) {
        checker.at(call.inst, &ACCESS_STATUS, "CheckAccessFullyMapped takes only the status that an access gives");
    }
}

fn check_buffer_access(checker: &mut Checker, call: OpCall, resource: Properties) {
    use Op::*;
    let writes = matches!(call.op, BufferStore | RawBufferStore | TextureStore | AtomicBinOp | AtomicCompareExchange);
    if (writes || call.op == BufferUpdateCounter) && !resource.is_uav() {
        return wrong_class(checker, call, resource, "a UAV");
    }
    match call.op {
        BufferLoad | BufferStore | RawBufferLoad | RawBufferStore => check_address(checker, call, resource),
        CBufferLoad | CBufferLoadLegacy => check_constant_load(checker, call, resource),
        BufferUpdateCounter => {
            constant_operand(checker, call, 1);
            // `has_counter` is set when the updates are lowered, so it is only checked in finished DXIL.
            if resource.kind != ResourceKind::StructuredBuffer || checker.is_final && !resource.has_counter {
                checker.at(call.inst, &COUNTER_RESOURCE, "this resource has no counter");
            }
        }
        _ => {}
    }
    if matches!(call.op, BufferStore | RawBufferStore | TextureStore) && call.intrinsic.is_none() {
        check_stored_values(checker, call, resource);
    }
}

pub(crate) fn wrong_class(checker: &mut Checker, call: OpCall, resource: Properties, wanted: &str) {
    let message = format!("{} needs {wanted}, and this resource's class is {}", call.op.name(), resource.class.name());
    checker.at(call.inst, &RESOURCE_CLASS, message);
}

pub(crate) fn wrong_kind(checker: &mut Checker, call: OpCall, resource: Properties) {
    checker.at(call.inst, &RESOURCE_KIND, format!("{} cannot be used on a {}", call.op.name(), resource.kind.name()));
}

fn check_address(checker: &mut Checker, call: OpCall, resource: Properties) {
    let is_raw = matches!(call.op, Op::RawBufferLoad | Op::RawBufferStore);
    let is_typed = matches!(resource.kind, ResourceKind::TypedBuffer | ResourceKind::TBuffer);
    if !checker.is_final {
        return;
    }
    if !resource.kind.is_raw_or_structured() && (is_raw || !is_typed) {
        return wrong_kind(checker, call, resource);
    }
    if is_raw {
        constant_operand(checker, call, call.op.info().class.params.len() - 1);
    }
    match (resource.kind == ResourceKind::StructuredBuffer, is_given(checker.module, call, 2)) {
        (true, false) => checker.at(call.inst, &COORDINATES, "a structured buffer needs an offset within the element"),
        (false, true) => {
            checker.at(call.inst, &COORDINATES, "this buffer takes one coordinate; the second must be undef")
        }
        _ => {}
    }
}

fn check_constant_load(checker: &mut Checker, call: OpCall, resource: Properties) {
    let Some(index) = call.const_arg(checker.module, 1).filter(|_| call.intrinsic.is_none()) else { return };
    let offset = (index as i32).wrapping_mul(if call.op == Op::CBufferLoadLegacy { 16 } else { 1 });
    if resource.class != ResourceClass::Cbv {
        wrong_class(checker, call, resource, "a constant buffer");
    } else if resource.size > 0 && i64::from(offset) >= resource.size.into() {
        let message = format!("this reads at byte {offset} of a constant buffer that has {}", resource.size);
        checker.at(call.inst, &CBUFFER_BOUNDS, message);
    }
}

fn check_stored_values(checker: &mut Checker, call: OpCall, resource: Properties) {
    let module = checker.module;
    let Some(first) = call.op.info().class.overloaded_param() else { return };
    let Some(mask) = constant_operand(checker, call, first + 4) else { return };
    // Before the last stage poison is allowed, since a later pass replaces it with zero.
    let is_undef = |lane: &usize| match checker.is_final {
        true => !is_given(module, call, first + lane),
        false => call.arg(module, first + lane).and_then(|value| module.constant(value)) == Some(Constant::Undef),
    };
    let undefined = (0..4).filter(is_undef).fold(0, |mask, lane| mask | 1 << lane);
    let is_typed = call.op == Op::TextureStore || resource.kind == ResourceKind::TypedBuffer;
    let problem = match mask {
        _ if mask & undefined != 0 => {
            return checker.at(call.inst, &UNDEFINED_STORE, "this stores a value that was never set to a UAV");
        }
        _ if !checker.is_final => return,
        0..15 if is_typed => "a typed store must write all four components",
        1 | 3 | 7 | 15 if mask | undefined == 15 => return,
        1 | 3 | 7 => "the values that the mask leaves out must be undef",
        _ => "the mask must be 1, 3, 7 or 15",
    };
    checker.at(call.inst, &STORE_MASK, problem);
}
