//! Removes casts between handle types, once the handles behind them are out of memory.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use ir::{Inst, Module, Value};

use crate::simplify::Operands;

fn call_of(module: &Module, value: Value, intrinsic: Intrinsic) -> Option<Inst> {
    value.as_inst().filter(|&call| Intrinsic::of(module, call) == Some(intrinsic))
}

/// A bound resource keeps what its declaration says. One from a heap is whatever it was last cast to.
pub fn call(module: &mut Module, inst: Inst) -> Option<Value> {
    let is_cast = |&arg: &Value| {
        dxil::resource::is_handle_type(module, module.type_of(arg))
            && call_of(module, arg, Intrinsic::CastHandle).is_some()
    };
    let intrinsic = Intrinsic::of(module, inst)?;
    let ty = module.type_of(inst);
    let args = module.call_args(inst);
    if intrinsic == Intrinsic::CastHandle {
        let from_heap = Intrinsic::Op(Op::CreateHandleFromHeap);
        if module.type_of(args[0]) == ty {
            return Some(args[0]);
        }
        if let Some(source) = call_of(module, args[0], from_heap) {
            let args = Operands::from_slice(module.call_args(source));
            return Some(from_heap.call(&mut module.build_before(inst), ty, &args));
        }
    }
    let position = args.iter().position(is_cast)?;
    let mut args = Operands::from_slice(args);
    args[position] = module.operand(args[position].as_inst()?, 0);
    let call = intrinsic.call(&mut module.build_before(inst), ty, &args);
    module.copy_attachments(inst, call.as_inst()?);
    Some(call)
}
