//! What is not legal DXIL yet. It is nobody's fault: it is the work that later passes have left to do.

use ir::{Dialect, Inst, Module, Opcode, Type, View};

/// Counts, in the order of [`Pending::KINDS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pending {
    pub counts: [u32; Pending::KINDS.len()],
}

/// Declares the kinds, each with its name and the test of an instruction.
macro_rules! kinds {
    (|$module:ident, $inst:ident, $ty:ident| $($name:literal => $test:expr,)*) => {
        impl Pending {
            pub const KINDS: &[&str] = &[$($name,)*];

            /// `ty` is the type that the instruction gives, stores or takes apart.
            fn count(&mut self, $module: &Module, $inst: Inst, $ty: Type) {
                self.counts.iter_mut().zip([$($test,)*]).for_each(|(count, is_one)| *count += u32::from(is_one));
            }
        }
    };
}

kinds! { |module, inst, ty|
    "calls to functions that must be inlined" => module.callee(inst).is_some_and(|callee| module.has_fn_attr(callee, "alwaysinline")),
    "accesses to constant buffer globals" => accessed(module, inst).is_some_and(|pointer| is_cbuffer_global(module, pointer)),
    "vector instructions" => module.is_vector(ty),
    "loads and stores of whole arrays or structs" => accessed(module, inst).is_some() && module.is_aggregate(ty),
    "nested arrays" => matches!(module.opcode(inst), Opcode::Gep { source } if is_nested_array(module, source)),
    "handles in memory" => accessed(module, inst).is_some() && dxil::resource::is_handle_type(module, ty),
    "instructions that LLVM 3.7 lacks" => matches!(module.opcode(inst), Opcode::FNeg | Opcode::Freeze),
    "calls to intrinsics" => module.dialect() == Dialect::Llvm22 && dxil::intrinsics::Intrinsic::of(module, inst).is_some(),
    "opaque pointers" => module.dialect() == Dialect::Llvm22 && module.is_pointer(ty),
}

impl Pending {
    pub fn of(module: &Module) -> Pending {
        let mut pending = Pending::default();
        for inst in module.functions().flat_map(|func| module.function_insts(func)) {
            let takes_apart = matches!(module.opcode(inst), Opcode::Store(_) | Opcode::ExtractElement);
            pending.count(
                module,
                inst,
                module.type_of(if takes_apart { module.operand(inst, 0) } else { inst.into() }),
            );
        }
        pending
    }
}

fn accessed(module: &Module, inst: Inst) -> Option<ir::Value> {
    match module.view(inst) {
        View::Load { pointer } | View::Store { pointer, .. } => Some(pointer),
        _ => None,
    }
}

fn is_nested_array(module: &Module, ty: Type) -> bool {
    module.is_array(ty) && module.member_type(ty, 0).is_some_and(|element| module.is_array(element))
}

fn is_cbuffer_global(module: &Module, pointer: ir::Value) -> bool {
    module.address_space_of(pointer) == 2 && module.underlying_object(pointer).as_global().is_some()
}
