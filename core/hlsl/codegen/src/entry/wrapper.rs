//! The function that the runtime calls in place of an entry or a patch-constant function.

use diagnostics::Diagnostic;
use dxil::intrinsics::call_op;
use dxil::ops::Op;
use dxil::semantic::{Point, Semantic};
use hlsl_sema::hir::{EntryAttributes, ExprId, FunctionId, LocalId, Modifiers};
use hlsl_sema::types::TypeId;
use ir::{AttrSlot, Func, GlobalProps, Type, Value};
use shader::{ArrayLeaf, Footprint, StageArray, State};

use super::leaves::Declaration;
use super::parameters::{Classifier, Role, plain_points};
use super::signatures::{Route, Signatures, Slot};
use crate::generator::Generator;
use crate::packing::Packing;
use crate::place::Place;

/// How a parameter or the result is connected to the pipeline.
enum Connection {
    Plain {
        inputs: Vec<Slot>,
        outputs: Vec<Slot>,
    },
    /// A variable whose loads or stores become `op` once everything is inlined.
    Array {
        op: Op,
        leaves: Vec<ArrayLeaf>,
    },
    Stream {
        stream: u32,
        first_element: u32,
    },
    Payload,
}

pub(super) struct Plan {
    pub function: FunctionId,
    result: Vec<Slot>,
    params: Vec<Connection>,
    load: Op,
    store: Op,
    /// The element of the position, and each plane with the element for its distance.
    clip_planes: Option<(u32, Vec<(ExprId, u32)>)>,
}

impl Generator<'_> {
    /// Adds a function's parameters to the signatures. After an error the plan is of no use.
    pub(super) fn plan(&mut self, function: FunctionId, signatures: &mut Signatures, is_patch_function: bool) -> Plan {
        let declared = &self.program[function];
        let (input, output) = plain_points(signatures.entry.stage, is_patch_function);
        signatures.begin_function(declared.span);
        let entry = &mut signatures.entry;
        let mut classifier =
            Classifier { types: self.types, entry, function: declared.span, is_patch_function, seen: Vec::new() };
        let roles: Vec<_> = declared.params.iter().map(|&param| classifier.classify(&self.program[param])).collect();
        let add_outputs = |signatures: &mut Signatures, declaration: Declaration| match output {
            Some(point) => signatures.add(declaration, point, 0),
            None if declaration.ty == TypeId::VOID => Ok(Vec::new()),
            None => {
                let message = format!(
                    "a {} shader cannot return a value or have a plain out parameter",
                    signatures.entry.stage.name()
                );
                Err(Diagnostic::error(
                    "entry-parameter",
                    declaration.semantic.map_or(declared.span, |semantic| semantic.span),
                    message,
                ))
            }
        };
        let result = add_outputs(signatures, Declaration::result_of(declared));
        let result = result.map_err(|error| self.report(error)).unwrap_or_default();
        let mut params = Vec::new();
        for (&param, role) in declared.params.iter().zip(roles) {
            let param = &self.program[param];
            let whole = Declaration::from(param);
            let (is_in, is_out) = (param.modifiers.contains(Modifiers::IN), param.modifiers.contains(Modifiers::OUT));
            let connection = role.and_then(|role| match role {
                Role::Plain if is_patch_function && is_in && is_out => {
                    let message = format!(
                        "patch constant function '{}' should not have an inout parameter",
                        self.program.name(declared.name)
                    );
                    Err(Diagnostic::error("entry-parameter", declared.span, message)
                        .with_note(param.span, "declared here"))
                }
                Role::Plain => Ok(Connection::Plain {
                    outputs: if is_out { add_outputs(signatures, whole)? } else { Vec::new() },
                    inputs: if is_in { signatures.add(whole, input, 0)? } else { Vec::new() },
                }),
                _ => self.connect(role, whole, signatures, is_patch_function),
            });
            params.extend(connection.map_err(|error| self.report(error)));
        }
        let load = if input == Point::DomainIn { Op::LoadPatchConstant } else { Op::LoadInput };
        let store = if is_patch_function { Op::StorePatchConstant } else { Op::StoreOutput };
        Plan { function, result, params, load, store, clip_planes: None }
    }

    fn connect(
        &self,
        role: Role,
        whole: Declaration,
        signatures: &mut Signatures,
        is_patch_function: bool,
    ) -> Result<Connection, Diagnostic> {
        Ok(match role {
            Role::Array { point, element } => {
                let element = Declaration { ty: element, ..whole };
                let slots = if is_patch_function {
                    signatures.find(element, point)?
                } else {
                    signatures.add(element, point, 0)?
                };
                let leaf = |slot: &Slot| {
                    // A variable that follows a matrix's orientation has its lanes in the order of the signature.
                    let transposed = slot.footprint.transposed && !self.shares_variables();
                    ArrayLeaf {
                        element: slot.element().unwrap_or_default(),
                        footprint: Footprint { transposed, ..slot.footprint },
                    }
                };
                let op = match point {
                    Point::HullPointOut => Op::LoadOutputControlPoint,
                    Point::MeshVertexOut => Op::StoreVertexOutput,
                    Point::MeshPrimitiveOut => Op::StorePrimitiveOutput,
                    _ => Op::LoadInput,
                };
                Connection::Array { op, leaves: slots.iter().map(leaf).collect() }
            }
            Role::Stream { stream, element } => {
                let first_element = signatures.entry.output.elements.len() as u32;
                signatures.add(Declaration { ty: element, ..whole }, Point::GeometryOut, stream)?;
                Connection::Stream { stream, first_element }
            }
            Role::Indices => Connection::Array { op: Op::EmitIndices, leaves: Vec::new() },
            Role::Payload | Role::Plain => {
                if let State::Mesh(mesh) = &mut signatures.entry.state {
                    mesh.payload_size = self.layouts.size(whole.ty, Packing::Natural);
                }
                Connection::Payload
            }
        })
    }

    pub(super) fn plan_clip_planes(
        &mut self,
        plan: &mut Plan,
        attributes: &EntryAttributes,
        signatures: &mut Signatures,
    ) {
        let Some((planes, span)) = &attributes.clip_planes else { return };
        let Some(position) =
            signatures.entry.output.elements.iter().position(|element| element.semantic == Semantic::Position)
        else {
            let message = "the clipplanes attribute needs an SV_Position output";
            return self.report(Diagnostic::error("entry-attribute", self.program[plan.function].span, message));
        };
        let planes = planes.iter().zip(0..).map(|(&plane, index)| (plane, signatures.add_clip_distance(index, *span)));
        plan.clip_planes = Some((position as u32, planes.collect()));
    }

    pub(super) fn define_wrapper(&mut self, wrapper: Func, plan: &Plan) {
        self.define(wrapper, |this| {
            let declared = &this.program[plan.function];
            this.call_constructors();
            let connections = || declared.params.iter().zip(&plan.params);
            let args: Vec<Place> =
                connections().map(|(&param, connection)| this.argument(param, connection, plan.load)).collect();
            this.span = declared.span;
            let result = this.call_function(plan.function, None, &args);
            this.write_signature(result, &plan.result, plan);
            for (&argument, connection) in args.iter().zip(&plan.params) {
                if let Connection::Plain { outputs, .. } = connection {
                    this.write_signature(argument, outputs, plan);
                }
            }
            this.span = declared.span;
            this.b().ret(None);
        });
    }

    fn argument(&mut self, param: LocalId, connection: &Connection, load: Op) -> Place {
        let (ty, name) = (self.program[param].ty, self.program.name(self.program[param].name));
        self.span = self.program[param].span;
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
                let variable = self.module.add_variable(&format!("{name}.stage"), contents, 0, self.span);
                let array = StageArray { variable, op, leaves: leaves.clone() };
                self.module.set_props(variable, GlobalProps { constant: array.is_input(), ..GlobalProps::default() });
                self.stage_arrays.push(array);
                Place::memory(ty, variable.into())
            }
            Connection::Stream { stream, first_element } => {
                let (place, lanes) = (self.allocate(ty, name), [self.int(stream), self.int(first_element)]);
                let value = self.module.const_vector(&lanes);
                self.store(place, value);
                place
            }
            Connection::Payload => {
                let call = call_op(&mut self.b(), Op::GetMeshPayload, Type::PTR, &[]);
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
            let id = this.int(element);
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
            .map(|(vector, lane)| self.lane(vector, lane))
            .collect();
        let distance = call_op(&mut self.b(), Op::Dot4, Type::F32, &lanes);
        let id = self.int(element);
        self.write_leaf(Place::value(TypeId::FLOAT, distance), id, 0, Op::StoreOutput);
    }
}
