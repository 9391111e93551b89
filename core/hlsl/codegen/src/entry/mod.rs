//! Entry points and exports.

use hlsl_sema::hir::ExprId;
use hlsl_sema::intrinsics::{Intrinsic, Method};
use hlsl_sema::types::TypeId;
use ir::Value;

use crate::generator::Generator;

impl Generator<'_> {
    /// Lowers the functions that the outside calls, and through them all that they reach.
    pub fn generate_entries(&mut self) {
        let Some(entry) = self.program.entry else { return self.unsupported("libraries are not supported".into()) };
        let ty = self.module.function_type(ir::Type::VOID, &[]);
        let wrapper =
            self.module.add_function(self.program.name(self.program[entry].name), ty, self.program[entry].span);
        self.define(wrapper, |this| {
            this.call_constructors();
            let args: Vec<_> =
                this.program[entry].params.iter().map(|&param| this.temporary(this.program[param].ty)).collect();
            this.call_function(entry, None, &args);
            this.b().ret(None);
        });
    }

    /// `Append` and `RestartStrip` on a geometry shader's stream.
    pub fn stream_method(&mut self, method: Method, _stream: ExprId, _args: &[ExprId]) {
        self.unsupported(format!("'{}' is not supported", method.name()));
    }

    /// The `EvaluateAttribute` functions and `GetAttributeAtVertex`.
    pub fn evaluate_attribute(&mut self, intrinsic: Intrinsic, args: &[ExprId], _result: TypeId) -> Value {
        self.unsupported(format!("'{}' is not supported", intrinsic.name()));
        self.value(args[0])
    }
}
