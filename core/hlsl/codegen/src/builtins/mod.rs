//! HLSL's intrinsic functions and the methods of its objects.
//!
//! Each becomes the intrinsic that Clang uses for it, or else code that computes what DXC's does.

mod atomics;
mod bits;
mod geometry;
mod math;
mod methods;
mod ray_tracing;
mod sampling;
mod tessellation;
mod threads;

use hlsl_sema::hir::{ExprId, ExprKind};
use hlsl_sema::intrinsics::Intrinsic as Hlsl;
use hlsl_sema::types::{Scalar, TypeId};
use ir::{Type, Value};
use smallvec::SmallVec;

use crate::assigned::root_local;
use crate::generator::Generator;
use crate::place::Place;

/// The evaluated arguments of a call. `out` parameters follow all the others.
pub struct Arguments {
    /// The numbers and handles that go in.
    values: SmallVec<[Value; 8]>,
    types: SmallVec<[TypeId; 8]>,
    /// The structs that go in.
    records: Vec<Place>,
    /// The places that are written, each with its parameter's type.
    outputs: Vec<(Place, TypeId)>,
    result: TypeId,
}

impl std::ops::Index<usize> for Arguments {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.values[index]
    }
}

impl Generator<'_> {
    /// The value of a call that has none is of no use.
    pub fn builtin(&mut self, intrinsic: Hlsl, args: &[ExprId], result: TypeId) -> Value {
        if let Some(atomic) = atomics::named(intrinsic.name()) {
            let (place, args) = (self.place(args[0]), self.arguments(&args[1..], result));
            self.atomic(atomic, place, &args.values, &args);
            return self.nothing();
        }
        if let Hlsl::EvaluateAttributeAtSample
        | Hlsl::EvaluateAttributeCentroid
        | Hlsl::EvaluateAttributeSnapped
        | Hlsl::GetAttributeAtVertex = intrinsic
        {
            return self.evaluate_attribute(intrinsic, args);
        }
        if let (Hlsl::TraceRay, Some(&payload)) = (intrinsic, args.last()) {
            let span = root_local(self.program, payload).map_or(self.span, |variable| self.program[variable].span);
            self.check_payload_type(self.program[payload].ty, span).unwrap_or_else(|error| self.report(error));
        }
        let args = &self.arguments(args, result);
        let groups = [Self::math, Self::geometry, Self::bits, Self::threads, Self::ray_tracing, Self::tessellation];
        groups.iter().find_map(|group| group(self, intrinsic, args)).unwrap_or_else(|| {
            self.error("no-such-operation", format!("DXIL has no operation for '{}'", intrinsic.name()));
            self.nothing()
        })
    }

    fn arguments(&mut self, args: &[ExprId], result: TypeId) -> Arguments {
        let (values, types, records, outputs) = Default::default();
        let mut evaluated = Arguments { values, types, records, outputs, result };
        for &arg in args {
            let ty = self.program[arg].ty;
            match self.program[arg].kind {
                ExprKind::OutArgument { place, .. } => evaluated.outputs.push((self.place(place), ty)),
                _ if self.is_aggregate(ty) => evaluated.records.push(self.place(arg)),
                _ => {
                    evaluated.values.push(self.value(arg));
                    evaluated.types.push(ty);
                }
            }
        }
        evaluated
    }

    /// The scalar type of the first argument, which chose the overload.
    fn overload(&self, args: &Arguments) -> Scalar {
        args.types.first().and_then(|&ty| self.types.numeric(ty)).map_or(Scalar::UInt, |numeric| numeric.scalar)
    }

    /// Writes the `out` arguments that were given. Each value has its parameter's type.
    fn write_outputs(&mut self, args: &Arguments, values: &[Value]) {
        for (&(place, ty), &value) in args.outputs.iter().zip(values) {
            self.copy_out(place, Place::value(ty, value));
        }
    }

    fn nothing(&mut self) -> Value {
        self.module.poison(Type::I32)
    }
}
