//! `printf`, which only the interpreter can call: each use gets a declared function with the format as an attribute.

use hlsl_sema::hir::{ExprId, ExprKind};
use hlsl_sema::types::Scalar;
use ir::{AttrSlot, Type, Value};

use super::BuiltinArguments;
use crate::generator::Generator;

impl Generator<'_> {
    /// Only scalars are passed. An integer is widened to 64 bits by its sign, and followed by the width that it had.
    pub(super) fn printf(&mut self, format: ExprId, args: &BuiltinArguments) -> Value {
        let Some(format) = self.string_of(format) else {
            self.error("invalid-argument", "the format of 'printf' must be a string literal".into());
            return self.ir.void_value();
        };
        let mut operands = Vec::new();
        for (&value, &ty) in args.values.iter().zip(&args.types) {
            let Some(scalar) = self.types.numeric(ty).map(|numeric| numeric.scalar) else { continue };
            for lane in self.ir.lanes(value) {
                if scalar.is_float() {
                    operands.push(lane);
                } else {
                    let wide = if scalar.is_signed() { Scalar::Int64 } else { Scalar::UInt64 };
                    operands.extend([self.ir.cast(lane, scalar, wide), self.ir.int(scalar.bits().max(32))]);
                }
            }
        }
        let module = &mut self.ir.module;
        let params: Vec<Type> = operands.iter().map(|&operand| module.type_of(operand)).collect();
        let ty = module.function_type(Type::VOID, &params);
        let function = module.add_function("hlsl.printf", ty, self.ir.span);
        let attrs =
            [module.attr("convergent"), module.attr("nounwind"), module.quoted_attr(shader::PRINTF_FORMAT, &format)];
        module.add_attrs(function, AttrSlot::Function, &attrs);
        self.ir.b().call(function, &operands);
        self.ir.void_value()
    }

    fn string_of(&self, expr: ExprId) -> Option<String> {
        match self.program[expr].kind {
            ExprKind::String(text) => Some(self.program.name(text).into()),
            ExprKind::Convert(inner) => self.string_of(inner),
            ExprKind::Global(global) => self.string_of(self.program[global].init.filter(|&init| init.0 < expr.0)?),
            _ => None,
        }
    }
}
