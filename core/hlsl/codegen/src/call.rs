//! Calls, with copy-in and copy-out.
//!
//! Some arguments are no IR value: arrays of bound resources, objects in buffers or groupshared memory whose methods are
//! called, and arrays in constant buffers, which would have to be copied whole. Such a call gets a specialised copy of
//! its callee, whose parameters stand for the arguments' places. It is passed the handles, pointers and indices in them.

use hlsl_sema::hir::{ExprId, ExprKind, FunctionId};
use hlsl_sema::types::TypeId;
use ir::{Type, Value};
use smallvec::SmallVec;

use crate::assigned::root_local;
use crate::emit::Values;
use crate::generator::Generator;
use crate::place::{Location, Place, Sharing};

/// What a call adds to the budget. It is high because default arguments can make the number of calls exponential.
const CALL_STEPS: usize = 16;

impl Generator<'_> {
    pub fn call(&mut self, function: FunctionId, this: Option<ExprId>, args: &[ExprId]) -> Place {
        // A call counts as two levels of nesting, for the stack that it takes.
        let outer = self.enter(self.ir.span);
        let object = this.map(|this| self.place(this));
        let mut places = SmallVec::<[Place; 4]>::new();
        let mut copies_out = Vec::new();
        for (position, (&arg, &param)) in args.iter().zip(&self.program[function].params).enumerate() {
            // The parameter's type also has the orientation of its matrices.
            let given = self.program[arg].ty;
            let wanted = self.program[param].ty;
            let ty = if self.ir_types.is_stored_by_columns(given) == self.ir_types.is_stored_by_columns(wanted) {
                given
            } else {
                wanted
            };
            places.push(if let ExprKind::OutArgument { place, copy_in } = self.program[arg].kind {
                let target = self.place(place);
                let is_direct = target.sharing() == Some(Sharing::Local)
                    && !target.is_precise
                    && !self.shares_variable(position, args, this);
                let is_only_read = matches!(target.at, Location::Binding(..)) && !self.assigned[param.index()];
                if is_only_read || (is_direct && self.have_same_layout(target.ty, ty) && self.types.same(target.ty, ty))
                {
                    target
                } else {
                    let temporary = self.out_temporary(target, ty, copy_in);
                    copies_out.push((target, temporary));
                    temporary
                }
            } else {
                let value = self.operand(arg);
                let is_steady = value.is_immutable()
                    || (value.sharing() == Some(Sharing::Local) && !self.shares_variable(position, args, this));
                if is_steady { value } else { self.copy_to_temporary(value) }
            });
        }
        let result = self.call_function(function, object, &places);
        copies_out.into_iter().for_each(|(target, temporary)| self.copy_out(target, temporary));
        self.leave(outer);
        result
    }

    /// Whether another argument, or the object, is a part of the same variable, and one of the two may be written.
    fn shares_variable(&mut self, position: usize, args: &[ExprId], this: Option<ExprId>) -> bool {
        self.budget.steps += args.len() / 8;
        let is_out = |arg: ExprId| matches!(self.program[arg].kind, ExprKind::OutArgument { .. });
        let own = args[position];
        let variable = root_local(self.program, args[position]);
        let is_by_pointer = |other: ExprId| is_out(other) || (is_out(own) && self.is_aggregate(self.program[other].ty));
        let others = args.iter().enumerate().filter(|&(at, &other)| at != position && is_by_pointer(other));
        variable.is_none()
            || others.map(|(_, &other)| other).chain(this).any(|other| root_local(self.program, other) == variable)
    }

    /// What the callee writes in place of `target`.
    pub fn out_temporary(&mut self, target: Place, ty: TypeId, copy_in: bool) -> Place {
        let temporary = self.temporary(ty);
        if copy_in {
            let value = self.convert(target, ty);
            self.copy(temporary, value);
        }
        temporary
    }

    /// An argument that was truncated on its way in gets only that part back, though a scalar fills it.
    pub fn copy_out(&mut self, target: Place, value: Place) {
        let count = |ty| self.layouts.leaves(ty).scalars;
        let value =
            if (2..count(target.ty)).contains(&count(value.ty)) { value } else { self.convert(value, target.ty) };
        self.copy_to_start(target, value);
    }

    /// Calls with one place for each parameter. Those of `out` parameters are written directly.
    pub fn call_function(&mut self, id: FunctionId, this: Option<Place>, args: &[Place]) -> Place {
        let declared = &self.program[id];
        self.budget.steps += CALL_STEPS;
        if let Some(caller) = self.frame.call.function {
            self.functions.callees[caller.index()].push(id);
        }
        let needs_places = this.is_some_and(|this| self.private_pointer(this).is_none())
            || declared
                .params
                .iter()
                .zip(args)
                .any(|(&param, &arg)| self.cannot_be_passed(arg, self.program[param].ty));
        if needs_places && declared.body.is_some() && !(self.is_never_inlined(id) && self.interface.is_library()) {
            return self.call_specialized(id, this, args);
        }
        let func = self.function(id);
        let result = self.is_aggregate(declared.result).then(|| self.temporary(declared.result));
        let mut operands: Values = result.into_iter().chain(this).map(|place| self.in_memory(place)).collect();
        for (&param, &arg) in declared.params.iter().zip(args) {
            let operand = if self.is_by_pointer(param) {
                let arg = self.oriented_as(arg, self.program[param].ty);
                self.in_memory(arg)
            } else {
                self.load(arg)
            };
            operands.push(self.ir.retype_handle(operand, self.ir.module.param_types(func)[operands.len()]));
        }
        let value = self.ir.module.build_at_end(self.ir.cursor.block, self.ir.span).named("call").call(func, &operands);
        result.unwrap_or(Place::value(declared.result, value))
    }

    fn cannot_be_passed(&mut self, arg: Place, param: TypeId) -> bool {
        match arg.at {
            Location::Binding(..) => true,
            Location::Buffer(_) => self.layouts.leaves(arg.ty).has_arrays || self.layouts.leaves(arg.ty).objects > 0,
            // A handle's type also says what HLSL's does not tell apart, such as `unorm`.
            Location::Value(value) => self.ir.module.type_of(value) != self.value_type(param),
            Location::Memory(..) => self.memory_type(arg.ty) != self.memory_type(param),
            Location::Texel(_) => false,
        }
    }

    fn call_specialized(&mut self, id: FunctionId, this: Option<Place>, args: &[Place]) -> Place {
        let declared = &self.program[id];
        let result = self.placeholder(declared.result);
        let places = || [result].into_iter().chain(this).chain(args.iter().copied());
        let mut operands = Values::new();
        for mut place in places() {
            place.for_each_variable_value(&mut |value| operands.push(*value));
        }
        let params: Vec<Type> = operands.iter().map(|&operand| self.ir.module.type_of(operand)).collect();
        let ty = self.ir.module.function_type(Type::VOID, &params);
        let func = self.ir.module.add_function(&self.function_name(id), ty, declared.span);
        self.make_internal(func, "alwaysinline");

        let mut params = self.ir.module.args(func).map(Value::from);
        let mut inner = places().map(|mut place| {
            place.for_each_variable_value(&mut |value| *value = params.next().expect("each value has a parameter"));
            place
        });
        self.define(func, |generator| {
            let result = inner.next();
            let this = this.and_then(|_| inner.next()).map(|this| this.shared_as(Sharing::Global));
            generator.begin_body(id, this, result);
            declared.params.iter().zip(inner).for_each(|(&param, arg)| generator.bind_parameter(param, arg));
            generator.run_body(id);
        });
        self.ir.module.build_at_end(self.ir.cursor.block, self.ir.span).call(func, &operands);
        result
    }
}
