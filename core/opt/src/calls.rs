//! What the optimiser knows of calls, whether they are to intrinsics or already to `dx.op.*`.

use dxil::intrinsics::Intrinsic;
use dxil::ops::{Effect, Op, Traits};
use ir::{Inst, Module, Type, Value};

#[derive(Clone, Copy)]
pub struct Builtin {
    pub intrinsic: Intrinsic,
    /// 1 in a `dx.op.*` call, whose first operand is its opcode.
    pub first_arg: usize,
}

impl Builtin {
    #[inline]
    pub fn of(module: &Module, inst: Inst) -> Option<Builtin> {
        match Intrinsic::of_function(module, module.callee(inst)?) {
            Some(intrinsic) => Some(Builtin { intrinsic, first_arg: 0 }),
            None => Op::of(module, inst).map(|op| Builtin { intrinsic: Intrinsic::Op(op), first_arg: 1 }),
        }
    }

    /// The arguments among the operands of a call.
    pub fn args(self, operands: &[Value]) -> &[Value] {
        &operands[self.first_arg..operands.len() - 1]
    }

    /// Whether the result follows from the arguments and the thread, wherever the call stands.
    pub fn is_pure(self) -> bool {
        self.intrinsic.effect() == Effect::Pure && !self.intrinsic.is_convergent()
    }

    /// Whether it matters exactly which threads run the call together.
    pub fn synchronizes(self) -> bool {
        self.intrinsic.traits().intersects(Traits::WAVE | Traits::BARRIER)
    }

    pub fn binds_resource(self) -> bool {
        matches!(self.intrinsic, Intrinsic::HandleFromBinding | Intrinsic::HandleFromImplicitBinding)
    }
}

/// Whether an instruction is a lifetime marker, an assumption or a scope declaration, none of which has an effect.
#[inline]
pub fn is_hint(module: &Module, inst: Inst) -> bool {
    use Intrinsic::*;
    module.type_of(inst) == Type::VOID
        && matches!(Intrinsic::of(module, inst), Some(LifetimeStart | LifetimeEnd | Assume | NoAliasScopeDecl))
}
