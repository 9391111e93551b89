//! Counts the instructions that are not legal DXIL yet. They are not errors, since later passes remove them.

use dxil::intrinsics::Intrinsic;
use ir::{Dialect, Func, Inst, Module, Opcode, Type, Value};

/// Counts, in the order of [`Pending::KINDS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pending {
    pub counts: [u32; Pending::KINDS.len()],
}

/// What the tests below need of an instruction, looked up once.
struct Subject {
    inst: Inst,
    opcode: Opcode,
    /// The type of its result, of the value that it stores, or of the vector that it extracts from.
    ty: Type,
    /// Where it loads or stores.
    pointer: Option<Value>,
    callee: Option<Func>,
}

/// Declares the kinds, each with its name and the test of an instruction.
macro_rules! kinds {
    (|$module:ident, $subject:pat_param| $($name:literal => $test:expr,)*) => {
        impl Pending {
            pub const KINDS: &[&str] = &[$($name,)*];

            fn count(&mut self, $module: &Module, $subject: Subject) {
                let passes = [$($test,)*];
                for (count, is_one) in self.counts.iter_mut().zip(&passes) {
                    *count += u32::from(*is_one);
                }
            }
        }
    };
}

kinds! { |module, Subject { inst, opcode, ty, pointer, callee }|
    "calls to functions that must be inlined" => callee.is_some_and(|callee| module.has_fn_attr(callee, "alwaysinline")),
    "accesses to constant buffer globals" => pointer.is_some_and(|pointer| is_cbuffer_global(module, pointer)),
    "vector instructions" => module.is_vector(ty),
    "loads and stores of whole arrays or structs" => pointer.is_some() && module.is_aggregate(ty),
    "nested arrays" => matches!(opcode, Opcode::Gep { source } if is_nested_array(module, source)),
    "handles in memory" => pointer.is_some() && dxil::resource::is_handle_type(module, ty),
    "instructions that LLVM 3.7 lacks" => matches!(opcode, Opcode::FNeg | Opcode::Freeze),
    "calls to intrinsics" => callee.is_some() && module.dialect() == Dialect::Llvm22 && Intrinsic::of(module, inst).is_some(),
    "opaque pointers" => module.dialect() == Dialect::Llvm22 && module.is_pointer(ty),
}

impl Pending {
    pub fn of(module: &Module) -> Pending {
        let mut pending = Pending::default();
        for block in module.functions().flat_map(|func| module.blocks(func)) {
            for inst in module.insts(block) {
                pending.count(module, Subject::of(module, inst));
            }
        }
        pending
    }
}

impl Subject {
    fn of(module: &Module, inst: Inst) -> Subject {
        let opcode = module.opcode(inst);
        let operand = |index| module.operand(inst, index);
        let (value, pointer, callee) = match opcode {
            Opcode::Load(_) => (inst.into(), Some(operand(0)), None),
            Opcode::Store(_) => (operand(0), Some(operand(1)), None),
            Opcode::ExtractElement => (operand(0), None, None),
            Opcode::Call(_) => (inst.into(), None, module.callee(inst)),
            _ => (inst.into(), None, None),
        };
        Subject { inst, opcode, ty: module.type_of(value), pointer, callee }
    }
}

fn is_nested_array(module: &Module, ty: Type) -> bool {
    module.is_array(ty) && module.member_type(ty, 0).is_some_and(|element| module.is_array(element))
}

fn is_cbuffer_global(module: &Module, pointer: Value) -> bool {
    module.address_space_of(pointer) == 2 && module.underlying_object(pointer).as_global().is_some()
}
