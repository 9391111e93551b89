//! The functions of ray tracing shaders, and inline ray queries.

use dxil::ops::Op;
use hlsl_sema::hir::ExprId;
use hlsl_sema::objects::ObjectKind;
use hlsl_sema::types::{Shape, TypeId};
use ir::{Type, Value};

use super::BuiltinArguments;
use crate::assigned::root_local;
use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::handle::ResourceValue;
use crate::place::{Place, Sharing};
use crate::types::scalar_type;

impl Generator<'_> {
    pub(super) fn trace_ray(&mut self, payload: ExprId, args: &BuiltinArguments) -> Value {
        let span = root_local(self.program, payload).map_or(self.ir.span, |variable| self.program[variable].span);
        self.interface.check_payload_type(self.program[payload].ty, span).unwrap_or_else(|error| self.report(error));
        let mut operands = Values::from_slice(&args.values);
        operands.extend(self.ray_operands(args.records[0]));
        self.call_with_payload(Op::TraceRay, operands, args)
    }

    pub(super) fn report_hit(&mut self, args: &BuiltinArguments) -> Value {
        let attributes = self.copy_to_temporary(args.records[0]);
        let mut operands = Values::from_slice(&args.values);
        operands.push(self.in_memory(attributes));
        let call = self.ir.op(Op::ReportHit, Type::PTR, &operands);
        self.linked_types.push(attributes.ty);
        self.state_pointee(call, ir::AttrSlot::Param(operands.len() - 1), attributes.ty)
    }

    /// The scalars of a `RayDesc`.
    fn ray_operands(&mut self, ray: Place) -> Values {
        let mut operands = Values::new();
        self.for_each_leaf(ray, &mut |this, field| {
            let value = this.load(field);
            operands.extend(this.ir.lanes(value));
        });
        operands
    }

    /// The payload is a variable of the caller's, or else a copy that is written back.
    pub(super) fn call_with_payload(&mut self, op: Op, mut operands: Values, args: &BuiltinArguments) -> Value {
        let (target, ty) = args.outputs[0];
        let is_variable = |pointer: Value| matches!(self.ir.module.definition(pointer), Some(ir::View::Alloca { .. }));
        let is_direct =
            target.sharing() == Some(Sharing::Local) && self.private_pointer(target).is_some_and(is_variable);
        let payload = if is_direct { target } else { self.out_temporary(target, ty, true) };
        operands.push(self.in_memory(payload));
        let call = self.ir.op(op, Type::PTR, &operands);
        self.linked_types.push(ty);
        self.state_pointee(call, ir::AttrSlot::Param(operands.len() - 1), ty);
        if !is_direct {
            self.copy_out(target, payload);
        }
        call
    }

    /// Calls `op` for each element of a value of type `ty`. Its matrices have 3 rows and 4 columns.
    pub(super) fn read_elements(&mut self, op: Op, leading: &[Value], ty: TypeId) -> Value {
        let Some(numeric) = self.types.numeric(ty) else { return self.ir.op(op, Type::VOID, leading) };
        let mut lanes = Values::new();
        for at in 0..numeric.shape.count() as u8 {
            let mut operands = Values::from_slice(leading);
            match numeric.shape {
                Shape::Scalar => {}
                Shape::Vector(_) => operands.push(self.ir.byte(at)),
                Shape::Matrix(3, _) => operands.extend([self.ir.int((at / 4).into()), self.ir.byte(at % 4)]),
                Shape::Matrix(..) => operands.extend([self.ir.int((at % 3).into()), self.ir.byte(at / 3)]),
            }
            lanes.push(self.ir.op(op, scalar_type(numeric.scalar), &operands));
        }
        self.ir.vector(&lanes)
    }

    pub(super) fn ray_query_method(&mut self, op: Op, query: ResourceValue, args: &BuiltinArguments) -> Value {
        let mut operands: Values = std::iter::once(query.handle).chain(args.values.iter().copied()).collect();
        operands.extend(args.records.iter().flat_map(|&ray| self.ray_operands(ray)));
        self.read_elements(op, &operands, args.result)
    }

    /// Gives each query in a new variable its state.
    pub fn allocate_ray_queries(&mut self, variable: Place) {
        if !self.layouts.leaves(variable.ty).has_ray_queries {
            return;
        }
        self.for_each_leaf(variable, &mut |this, leaf| {
            if let Some(query) = this.types.object(leaf.ty).filter(|object| object.kind == ObjectKind::RayQuery) {
                let flags = this.ir.int(query.count);
                let state = this.ir.op(Op::AllocateRayQuery, Type::VOID, &[flags]);
                this.store(leaf, state);
            }
        });
    }
}

impl Emitter {
    pub(super) fn terminate_shader(&mut self, op: Op) -> Value {
        self.op(op, Type::VOID, &[]);
        self.b().unreachable();
        self.begin_unreachable();
        self.void_value()
    }
}
