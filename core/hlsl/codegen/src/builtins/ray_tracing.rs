//! The functions of ray tracing shaders, and inline ray queries.

use dxil::ops::Op;
use hlsl_sema::intrinsics::{Intrinsic as Hlsl, Method};
use hlsl_sema::objects::ObjectKind;
use hlsl_sema::types::{Shape, TypeId};
use ir::{Type, Value};

use super::Arguments;
use crate::emit::Values;
use crate::generator::Generator;
use crate::handle::Resource;
use crate::place::{Place, Sharing};
use crate::types::scalar_type;

/// The operation that gives one element of a fact about the ray or the hit.
fn system_value(intrinsic: Hlsl) -> Option<Op> {
    Some(match intrinsic {
        Hlsl::DispatchRaysIndex => Op::DispatchRaysIndex,
        Hlsl::DispatchRaysDimensions => Op::DispatchRaysDimensions,
        Hlsl::WorldRayOrigin => Op::WorldRayOrigin,
        Hlsl::WorldRayDirection => Op::WorldRayDirection,
        Hlsl::ObjectRayOrigin => Op::ObjectRayOrigin,
        Hlsl::ObjectRayDirection => Op::ObjectRayDirection,
        Hlsl::RayTMin => Op::RayTMin,
        Hlsl::RayTCurrent => Op::RayTCurrent,
        Hlsl::RayFlags => Op::RayFlags,
        Hlsl::PrimitiveIndex => Op::PrimitiveIndex,
        Hlsl::GeometryIndex => Op::GeometryIndex,
        Hlsl::InstanceId => Op::InstanceID,
        Hlsl::InstanceIndex => Op::InstanceIndex,
        Hlsl::HitKind => Op::HitKind,
        Hlsl::ObjectToWorld | Hlsl::ObjectToWorld3x4 | Hlsl::ObjectToWorld4x3 => Op::ObjectToWorld,
        Hlsl::WorldToObject | Hlsl::WorldToObject3x4 | Hlsl::WorldToObject4x3 => Op::WorldToObject,
        _ => return None,
    })
}

/// A query's operations are named after its methods. One serves both a matrix and its transpose.
fn query_operation(method: Method) -> Op {
    let name = method.name().trim_end_matches("4x3").trim_end_matches("3x4");
    let is_for_method =
        |op: &&Op| op.name().strip_prefix("RayQuery_").is_some_and(|own| own.trim_end_matches("3x4") == name);
    *Op::ALL.iter().find(is_for_method).expect("each method of a query has its operation")
}

impl Generator<'_> {
    pub(super) fn ray_tracing(&mut self, intrinsic: Hlsl, args: &Arguments) -> Option<Value> {
        if let Some(op) = system_value(intrinsic) {
            return Some(self.read_elements(op, &[], args.result));
        }
        let mut operands = Values::from_slice(&args.values);
        Some(match intrinsic {
            Hlsl::TraceRay => {
                operands.extend(self.ray_operands(args.records[0]));
                self.call_with_payload(Op::TraceRay, operands, args)
            }
            Hlsl::CallShader => self.call_with_payload(Op::CallShader, operands, args),
            Hlsl::ReportHit => {
                let attributes = self.copy_to_temporary(args.records[0]);
                operands.push(self.in_memory(attributes));
                let call = self.op(Op::ReportHit, Type::PTR, &operands);
                self.state_pointee(call, ir::AttrSlot::Param(operands.len() - 1), attributes.ty)
            }
            Hlsl::IgnoreHit | Hlsl::AcceptHitAndEndSearch => {
                self.op(
                    if intrinsic == Hlsl::IgnoreHit { Op::IgnoreHit } else { Op::AcceptHitAndEndSearch },
                    Type::VOID,
                    &[],
                );
                self.b().unreachable();
                self.begin_unreachable();
                self.nothing()
            }
            _ => return None,
        })
    }

    /// The scalars of a `RayDesc`.
    fn ray_operands(&mut self, ray: Place) -> Values {
        let mut operands = Values::new();
        self.for_each_leaf(ray, &mut |this, field| {
            let value = this.load(field);
            operands.extend(this.lanes(value));
        });
        operands
    }

    /// The payload is a variable of the caller's, or else a copy that is written back.
    fn call_with_payload(&mut self, op: Op, mut operands: Values, args: &Arguments) -> Value {
        let (target, ty) = args.outputs[0];
        let is_variable = |pointer: Value| matches!(self.module.definition(pointer), Some(ir::View::Alloca { .. }));
        let is_direct =
            target.sharing() == Some(Sharing::Local) && self.private_pointer(target).is_some_and(is_variable);
        let payload = if is_direct { target } else { self.out_temporary(target, ty, true) };
        operands.push(self.in_memory(payload));
        let call = self.op(op, Type::PTR, &operands);
        self.state_pointee(call, ir::AttrSlot::Param(operands.len() - 1), ty);
        if !is_direct {
            self.copy_out(target, payload);
        }
        call
    }

    /// Calls `op` for each element of a value of type `ty`. Its matrices have 3 rows and 4 columns.
    fn read_elements(&mut self, op: Op, leading: &[Value], ty: TypeId) -> Value {
        let Some(numeric) = self.types.numeric(ty) else { return self.op(op, Type::VOID, leading) };
        let mut lanes = Values::new();
        for at in 0..numeric.shape.count() as u8 {
            let mut operands = Values::from_slice(leading);
            match numeric.shape {
                Shape::Scalar => {}
                Shape::Vector(_) => operands.push(self.byte(at)),
                Shape::Matrix(3, _) => operands.extend([self.int((at / 4).into()), self.byte(at % 4)]),
                Shape::Matrix(..) => operands.extend([self.int((at % 3).into()), self.byte(at / 3)]),
            }
            lanes.push(self.op(op, scalar_type(numeric.scalar), &operands));
        }
        self.vector(&lanes)
    }

    pub(super) fn ray_query_method(&mut self, method: Method, query: Resource, args: &Arguments) -> Value {
        let mut operands: Values = std::iter::once(query.handle).chain(args.values.iter().copied()).collect();
        operands.extend(args.records.iter().flat_map(|&ray| self.ray_operands(ray)));
        self.read_elements(query_operation(method), &operands, args.result)
    }

    /// Gives each query in a new variable its state.
    pub fn allocate_ray_queries(&mut self, variable: Place) {
        if !self.layouts.leaves(variable.ty).has_ray_queries {
            return;
        }
        self.for_each_leaf(variable, &mut |this, leaf| {
            if let Some(query) = this.types.object(leaf.ty).filter(|object| object.kind == ObjectKind::RayQuery) {
                let flags = this.int(query.count);
                let state = this.op(Op::AllocateRayQuery, Type::VOID, &[flags]);
                this.store(leaf, state);
            }
        });
    }
}
