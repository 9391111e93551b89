//! The function that the runtime calls in place of an entry or a patch-constant function.

use dxil::intrinsics::call_op;
use dxil::ops::Op;
use hlsl_interface::entry::{Connection, Plan, Route, Slot};
use hlsl_sema::hir::{ExprId, LocalId};
use hlsl_sema::types::TypeId;
use ir::{AttrSlot, Func, GlobalProps, Type, Value};
use shader::StageArray;

use crate::generator::Generator;
use crate::place::Place;

impl Generator<'_> {
    pub(super) fn define_wrapper(&mut self, wrapper: Func, plan: &Plan) {
        self.define(wrapper, |this| {
            this.enter_function_scope(plan.function);
            let declared = &this.program[plan.function];
            this.call_constructors();
            let connections = || declared.params.iter().zip(&plan.params);
            let args: Vec<Place> =
                connections().map(|(&param, connection)| this.argument(param, connection, plan.load)).collect();
            this.ir.span = declared.span;
            let result = this.call_function(plan.function, None, &args);
            this.write_signature(result, &plan.result, plan);
            for (&argument, connection) in args.iter().zip(&plan.params) {
                if let Connection::Plain { outputs, .. } = connection {
                    this.write_signature(argument, outputs, plan);
                }
            }
            this.ir.span = declared.span;
            this.ir.b().ret(None);
        });
    }

    fn argument(&mut self, param: LocalId, connection: &Connection, load: Op) -> Place {
        let ty = self.program[param].ty;
        let name = self.program.name(self.program[param].name);
        self.ir.span = self.program[param].span;
        match *connection {
            Connection::Plain { ref inputs, .. } if !self.is_by_pointer(param) => {
                Place::value(ty, self.read_leaf(ty, inputs[0], 0, load))
            }
            Connection::Plain { ref inputs, .. } => {
                let place = self.allocate(ty, name);
                self.for_each_instance(place, inputs, &mut |this, leaf, slot, number| {
                    let value = this.read_leaf(leaf.ty, slot, number, load);
                    this.store(leaf, value);
                });
                place
            }
            Connection::Array { op, ref leaves } => {
                let contents = self.memory_type(ty);
                let variable = self.ir.module.add_variable(&format!("{name}.stage"), contents, 0, self.ir.span);
                let array = StageArray { variable, op, leaves: leaves.clone() };
                self.ir
                    .module
                    .set_props(variable, GlobalProps { constant: array.is_input(), ..GlobalProps::default() });
                self.stage_arrays.push(array);
                Place::memory(ty, variable.into())
            }
            Connection::Stream { stream, first_element } => {
                let place = self.allocate(ty, name);
                let lanes = [self.ir.int(stream), self.ir.int(first_element)];
                let value = self.ir.module.const_vector(&lanes);
                self.store(place, value);
                place
            }
            Connection::Node(index) => {
                let handle = Place::value(ty, self.node_parameter(ty, index));
                if self.is_by_pointer(param) { self.copy_to_temporary(handle) } else { handle }
            }
            Connection::Payload => {
                let call = call_op(&mut self.ir.b(), Op::GetMeshPayload, Type::PTR, &[]);
                Place::memory(ty, self.state_pointee(call, AttrSlot::Result, ty))
            }
        }
    }

    fn write_signature(&mut self, place: Place, slots: &[Slot], plan: &Plan) {
        self.for_each_instance(place, slots, &mut |this, leaf, slot, number| {
            let (element, number) = match slot.route {
                Route::Elements(first) => (first + number, 0),
                _ => (slot.element().unwrap_or_default(), number),
            };
            let id = this.ir.int(element);
            this.write_leaf(leaf, id, number, plan.store);
            if let Some((_, planes)) = plan.clip_planes.as_ref().filter(|(position, _)| *position == element) {
                planes.iter().for_each(|&(plane, element)| this.write_clip_distance(leaf, plane, element));
            }
        });
    }

    fn write_clip_distance(&mut self, position: Place, plane: ExprId, element: u32) {
        let position = self.convert(position, self.program[plane].ty);
        let vectors = [self.load(position), self.value(plane)];
        let lanes: Vec<Value> = vectors
            .iter()
            .flat_map(|&vector| (0..4).map(move |lane| (vector, lane)))
            .map(|(vector, lane)| self.ir.lane(vector, lane))
            .collect();
        let distance = call_op(&mut self.ir.b(), Op::Dot4, Type::F32, &lanes);
        let id = self.ir.int(element);
        self.write_leaf(Place::value(TypeId::FLOAT, distance), id, 0, Op::StoreOutput);
    }
}
