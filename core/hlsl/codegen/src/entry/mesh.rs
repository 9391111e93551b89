//! What is special to mesh and amplification shaders.

use dxil::intrinsics::Intrinsic;
use hlsl_sema::hir::{FunctionId, Modifiers};
use ir::{Value, View};

use crate::generator::Generator;

impl Generator<'_> {
    /// An amplification shader's payload is whatever it gives to `DispatchMesh`.
    pub(super) fn dispatched_size(&mut self, entry: FunctionId) -> u32 {
        self.reached_from(&[entry])
            .iter()
            .map(|sender| self.functions.mesh_payload_sizes[sender.index()])
            .max()
            .unwrap_or(0)
    }

    /// Outputs go straight to the hardware, so they cannot be read back, and a primitive's indices go together.
    pub(super) fn check_mesh_outputs(&mut self, entry: FunctionId) {
        self.define_pending_functions();
        let Some(function) = self.functions.declared[entry.index()] else { return };
        for (arg, &param) in self.ir.module.args(function).zip(&self.program[entry].params) {
            let modifiers = self.program[param].modifiers;
            let mut pointers = Vec::from_iter(modifiers.contains(Modifiers::OUT).then_some(Value::from(arg)));
            while let Some(pointer) = pointers.pop() {
                for user in self.ir.module.users(pointer).collect::<Vec<_>>() {
                    let is_copy = Intrinsic::of(&self.ir.module, user) == Some(Intrinsic::MemCpy);
                    let message = match self.ir.module.view(user) {
                        View::Gep { .. } => {
                            pointers.push(user.into());
                            continue;
                        }
                        View::Store { value, .. }
                            if modifiers.contains(Modifiers::INDICES)
                                && !self.ir.module.is_vector(self.ir.module.type_of(value)) =>
                        {
                            "a vector in an out indices array must be written as a whole"
                        }
                        View::Call { args, .. } if !is_copy || args[1] != pointer => continue,
                        View::Load { .. } | View::Call { .. } => "the output arrays of a mesh shader cannot be read",
                        _ => continue,
                    };
                    self.report(self.ir.module.error_at(user, "mesh-output", message));
                }
            }
        }
    }
}
