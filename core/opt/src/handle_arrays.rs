//! Gets handles out of local arrays whose index is not constant.

use diagnostics::limits::OPTIMIZED_INSTRUCTIONS;
use diagnostics::{Diagnostic, Diagnostics};
use dxil::resource::is_handle_type;
use ir::{Inst, IntPredicate, Module, Pass, Type, Value, View};

use crate::pointers::{Accesses, Action, has_member, locals, members_around};

pub static PASS: Pass = Pass {
    name: "dxil-handle-arrays",
    summary: "DXIL cannot keep a handle in memory. Where a local array of resources is still indexed by a variable, each \
              access becomes a select among accesses to every element, so that `sroa` can remove the array.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let mut accesses = Accesses::default();
    for func in module.defined_functions() {
        let holds_handle = |&(_, ty): &(Inst, Type)| has_member(module, ty, is_handle_type);
        for (alloca, local) in locals(module, func).filter(holds_handle).collect::<Vec<_>>() {
            let list = accesses.collect(module, alloca.into()).unwrap_or_default();
            for access in list.iter().filter(|access| access.offset.is_none()) {
                let (Action::Load(ty) | Action::Store(ty)) = access.action else { continue };
                let most = module.size_of(local) / module.size_of(ty).max(1);
                if most.saturating_add(module.inst_count() as u64) > OPTIMIZED_INSTRUCTIONS as u64 {
                    let message = format!(
                        "choosing this resource takes more than the limit of {OPTIMIZED_INSTRUCTIONS} instructions"
                    );
                    return diagnostics
                        .push(module.blame(access.inst, Diagnostic::limit(module.span(alloca), message)));
                }
                access_each_element(module, access.inst, ty, alloca, local);
            }
        }
    }
}

fn access_each_element(module: &mut Module, access: Inst, ty: Type, alloca: Inst, local: Type) {
    let operands = module.operands(access).to_vec();
    let (stored, pointer) = ((operands.len() == 2).then(|| operands[0]), operands[operands.len() - 1]);
    let wanted = byte_offset(module, access, pointer);
    let is_candidate =
        |&offset: &u64| members_around(module, local, offset).any(|member| (member.ty, member.offset) == (ty, offset));
    let step = module.layout(ty).align as usize;
    let candidates: Vec<u64> = (0..module.size_of(local)).step_by(step).filter(is_candidate).collect();

    let mut builder = module.build_before(access);
    let mut result = None;
    for offset in candidates {
        let offset = builder.const_bits(Type::I32, offset);
        let element = builder.gep(Type::I8, alloca.into(), &[offset]);
        let old = builder.load(ty, element);
        let is_wanted = builder.icmp(IntPredicate::Eq, wanted, offset);
        if let Some(stored) = stored {
            let new = builder.select(is_wanted, stored, old);
            builder.store(new, element);
        } else {
            result = Some(result.map_or(old, |others| builder.select(is_wanted, old, others)));
        }
    }
    if stored.is_none() {
        let result = result.unwrap_or_else(|| module.undef(ty));
        module.replace_all_uses(access, result);
    }
    module.erase(access);
    module.erase_if_dead(pointer);
}

/// Computes how far into its local a pointer is.
fn byte_offset(module: &mut Module, access: Inst, mut pointer: Value) -> Value {
    let (mut fixed, mut terms) = (0i64, Vec::new());
    while let Some(View::Gep { source, pointer: base, indices }) = module.definition(pointer) {
        fixed = fixed.wrapping_add(module.gep_offset(source, indices, |index, stride| terms.push((index, stride))));
        pointer = base;
    }
    let mut builder = module.build_before(access);
    terms.into_iter().fold(builder.const_int(Type::I32, fixed), |sum, (index, stride)| {
        let (index, stride) = (builder.resize_int(index, Type::I32, true), builder.const_bits(Type::I32, stride));
        let term = builder.mul(index, stride);
        builder.add(sum, term)
    })
}
