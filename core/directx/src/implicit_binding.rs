//! `dxil-resource-implicit-binding`: gives registers to resources that name none.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::intrinsics::Intrinsic;
use ir::Value;
use shader::{Pass, Resources, Shader};
use smallvec::SmallVec;

use crate::calls::erase_unused_declarations;

pub static PASS: Pass = Pass {
    name: "dxil-resource-implicit-binding",
    summary: "Gives each resource without a register the lowest free range of its class and space, in the order of \
              declaration. An unbounded array takes everything after the last register in use.",
    run,
};

fn run(shader: &mut Shader, diagnostics: &mut Diagnostics) {
    let module = &shader.module;
    let is_implicit = |intrinsic| intrinsic == Intrinsic::HandleFromImplicitBinding;
    if !module.functions().any(|func| Intrinsic::of_function(module, func).is_some_and(is_implicit)) {
        return;
    }
    let resources = Resources::of(shader);
    let module = &mut shader.module;
    for (index, resource) in resources.list.iter().enumerate() {
        for call in resources.calls(index).iter().filter(|call| call.order.is_some()) {
            if !resource.binding.is_assigned() {
                let advice = format!("space {} has no free range that is large enough", resource.binding.space);
                let error = Diagnostic::error("binding-exhausted", resource.span, "resource cannot be allocated");
                diagnostics.push(module.blame(call.inst, error.with_note(resource.span, advice)));
                break;
            }
            let mut operands = SmallVec::<[Value; 8]>::from_slice(module.call_args(call.inst));
            operands[0] = operands[1];
            operands[1] = module.const_i32(resource.binding.lower_bound);
            let params: SmallVec<[_; 8]> = operands.iter().map(|&operand| module.type_of(operand)).collect();
            operands.push(Intrinsic::HandleFromBinding.declare(module, module.type_of(call.inst), &params).into());
            module.set_operands(call.inst, &operands);
        }
    }
    erase_unused_declarations(module, is_implicit);
}
