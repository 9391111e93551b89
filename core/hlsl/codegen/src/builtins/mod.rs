//! HLSL's intrinsic functions and the methods of its objects.
//!
//! Each becomes the intrinsic that Clang uses for it, or else code that computes what DXC's does.

mod atomics;
mod bits;
mod geometry;
mod math;
mod methods;
mod nodes;
mod printf;
mod ray_tracing;
mod sampling;
mod tessellation;
mod threads;

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;
use hlsl_sema::hir::{ExprId, ExprKind};
use hlsl_sema::intrinsics::Intrinsic as Hlsl;
use hlsl_sema::intrinsics::lowering::Lowering;
use hlsl_sema::types::{Scalar, TypeId};
use ir::{Type, Value};
use smallvec::SmallVec;

use crate::emit::Emitter;
use crate::generator::Generator;
use crate::operators::by_kind;
use crate::place::Place;

/// The evaluated arguments of a call. `out` parameters follow all the others.
pub struct BuiltinArguments {
    /// The numbers and handles that go in.
    values: SmallVec<[Value; 8]>,
    types: SmallVec<[TypeId; 8]>,
    /// The structs that go in.
    records: Vec<Place>,
    /// The places that are written, each with its parameter's type.
    outputs: Vec<(Place, TypeId)>,
    result: TypeId,
}

impl std::ops::Index<usize> for BuiltinArguments {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.values[index]
    }
}

impl Generator<'_> {
    /// For a `void` intrinsic, returns a placeholder that callers ignore.
    pub fn builtin(&mut self, intrinsic: Hlsl, exprs: &[ExprId], result: TypeId) -> Value {
        let lowering = intrinsic.lowering();
        // These two take their first argument as a place, and evaluate the rest themselves.
        let takes_place = matches!(lowering, Lowering::Atomic(_) | Lowering::EvaluateAttribute(_));
        let args = &self.arguments(if takes_place { &[] } else { exprs }, result);
        let scalar = self.overload(args);
        match lowering {
            Lowering::Call(callee) => self.call_directly(callee, args),
            Lowering::CallByType(callees) => self.call_directly(by_kind(scalar, callees), args),
            Lowering::Operation(op) => self.call_directly(op.into(), args),
            Lowering::SystemValue(op) => self.read_elements(op, &[], result),
            Lowering::CrossLane(op, number) => self.cross_lane(op, number, args),
            Lowering::Atomic(atomic) => self.atomic_function(atomic, exprs),
            Lowering::Barrier(mode) => self.ir.barrier(mode),
            Lowering::EvaluateAttribute(op) => self.evaluate_attribute(op, exprs),
            Lowering::Terminate(op) => self.ir.terminate_shader(op),
            Lowering::Bitcast => self.reinterpret(args),
            Lowering::Pack(mode) => self.ir.pack(mode, args[0]),
            Lowering::Unpack => self.unpack(args[0], result),
            Lowering::DotAdd(callee) => self.ir.dot_add(callee, args),
            Lowering::Reduce(reduction) => {
                let holds = self.ir.cast(args[0], scalar, Scalar::Bool);
                self.ir.reduce(reduction, holds)
            }
            Lowering::TessFactors(reduction) => self.tess_factors(intrinsic, reduction, args),
            Lowering::QuadVote { needs_all } => self.quad_vote(args[0], needs_all),
            Lowering::Nothing => self.ir.void_value(),
            Lowering::Unavailable => {
                self.error("no-such-operation", format!("DXIL has no operation for '{}'", intrinsic.name()));
                self.ir.void_value()
            }
            Lowering::Printf => self.printf(exprs[0], args),
            Lowering::Abs => self.ir.abs(args[0], scalar),
            Lowering::AddUint64 => self.add_pairs(args[0], args[1]),
            Lowering::And => self.ir.b().and(args[0], args[1]),
            Lowering::Atan2 => self.fold_or_call(libm::atan2, Ir::Atan2, args),
            Lowering::BarrierWithFlags => self.barrier_with_flags(args),
            Lowering::CallShader => self.call_with_payload(Op::CallShader, args.values[..].into(), args),
            Lowering::CheckAccess => self.ir.cast(args[0], scalar, Scalar::Bool),
            Lowering::Clip => self.ir.clip(args[0]),
            Lowering::ColorToBytes => self.ir.color_to_bytes(args[0]),
            Lowering::Determinant => self.determinant(args),
            Lowering::DispatchMesh => self.dispatch_mesh(args),
            Lowering::Distance => self.ir.distance(args[0], args[1], scalar),
            Lowering::Dot => self.ir.dot(args[0], args[1], scalar),
            Lowering::Dst => self.ir.dst(args[0], args[1], scalar),
            Lowering::FaceForward => self.ir.face_forward(args[0], args[1], args[2], scalar),
            Lowering::FirstBitHigh => self.ir.first_bit_high(args[0], scalar),
            Lowering::Fmod => self.ir.fmod(args[0], args[1]),
            Lowering::Frexp => self.frexp(args[0], args),
            Lowering::Fwidth => self.ir.fwidth(args[0]),
            Lowering::Ldexp => self.ir.ldexp(args[0], args[1]),
            Lowering::Length => self.ir.length(args[0], scalar),
            Lowering::Lit => self.ir.lit(args[0], args[1], args[2]),
            Lowering::Modf => self.modf(args),
            Lowering::Msad4 => self.ir.masked_differences(args[0], args[1], args[2]),
            Lowering::Mul => self.multiply(args, scalar),
            Lowering::NonUniformIndex => {
                self.ir.map_lanes(args[0], &mut |emitter, lane| emitter.mark_non_uniform(lane, scalar))
            }
            Lowering::Normalize => self.ir.normalize(args[0]),
            Lowering::Or => self.ir.b().or(args[0], args[1]),
            Lowering::Pow => self.fold_or_call(libm::pow, Ir::Pow, args),
            Lowering::Rcp => self.ir.reciprocal(args[0]),
            Lowering::Reflect => self.ir.reflect(args[0], args[1], scalar),
            Lowering::Refract => self.ir.refract(args[0], args[1], args[2], scalar),
            Lowering::ReportHit => self.report_hit(args),
            Lowering::SamplePosition => self.ir.sample_position(Op::RenderTargetGetSamplePosition, &args.values),
            Lowering::Select => self.ir.select_values(args[0], args[1], args[2]),
            Lowering::Sign => self.sign(args, scalar),
            Lowering::SinCos => self.sin_cos(args),
            Lowering::SmoothStep => self.ir.smooth_step(args[0], args[1], args[2]),
            Lowering::TraceRay => self.trace_ray(exprs[exprs.len() - 1], args),
            Lowering::Transpose => self.ir.transpose(args[0], self.numeric(args.types[0]).shape),
            Lowering::WaveMatch => self.ir.wave_match(args[0]),
            Lowering::WaveMultiPrefixCountBits => {
                let operands = self.ir.with_mask(args);
                self.ir.op(Op::WaveMultiPrefixBitCount, Type::VOID, &operands)
            }
        }
    }

    fn call_directly(&mut self, callee: Ir, args: &BuiltinArguments) -> Value {
        let result = self.value_type(args.result);
        self.ir.intrinsic(callee, result, &args.values)
    }

    fn arguments(&mut self, args: &[ExprId], result: TypeId) -> BuiltinArguments {
        let mut evaluated = BuiltinArguments {
            values: SmallVec::new(),
            types: SmallVec::new(),
            records: vec![],
            outputs: vec![],
            result,
        };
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
    fn overload(&self, args: &BuiltinArguments) -> Scalar {
        args.types.first().and_then(|&ty| self.types.numeric(ty)).map_or(Scalar::UInt, |numeric| numeric.scalar)
    }

    /// Writes the `out` arguments that were given. Each value has its parameter's type.
    fn write_outputs(&mut self, args: &BuiltinArguments, values: &[Value]) {
        for (&(place, ty), &value) in args.outputs.iter().zip(values) {
            self.copy_out(place, Place::value(ty, value));
        }
    }
}

impl Emitter {
    /// The placeholder that a `void` call gives.
    fn void_value(&mut self) -> Value {
        self.module.poison(Type::I32)
    }
}
