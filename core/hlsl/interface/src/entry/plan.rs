//! Connects the parameters and the result of an entry to its signatures.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::ops::Op;
use dxil::semantic::{Point, Semantic};
use hlsl_sema::hir::{EntryAttributes, ExprId, FunctionId, Modifiers};
use hlsl_sema::types::TypeId;
use shader::{ArrayLeaf, Footprint, State};

use super::leaves::Declaration;
use super::parameters::{Classifier, Role, plain_points};
use super::signatures::{Signatures, Slot};
use crate::Interface;
use crate::packing::Packing;

/// How a parameter or the result is connected to the pipeline.
pub enum Connection {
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
    /// The input of a node, or its output with this index.
    Node(u32),
}

/// How the wrapper of one function reads its inputs and writes its outputs.
pub struct Plan {
    pub function: FunctionId,
    pub result: Vec<Slot>,
    pub params: Vec<Connection>,
    pub load: Op,
    pub store: Op,
    /// The element of the position, and each plane with the element for its distance.
    pub clip_planes: Option<(u32, Vec<(ExprId, u32)>)>,
}

impl Interface<'_> {
    /// Adds a function's parameters to the signatures. After an error the plan is incomplete.
    pub(super) fn plan(
        &self,
        function: FunctionId,
        signatures: &mut Signatures,
        is_patch_function: bool,
        diagnostics: &mut Diagnostics,
    ) -> Plan {
        let declared = &self.program[function];
        let (input, output) = plain_points(signatures.entry.stage, is_patch_function);
        signatures.begin_function(declared.span);
        let entry = &mut signatures.entry;
        let mut classifier = Classifier {
            types: self.types,
            entry,
            function: declared.span,
            is_patch_function,
            seen: Vec::new(),
            node_outputs: 0,
        };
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
        let result = result.map_err(|error| diagnostics.push(error)).unwrap_or_default();
        let mut params = Vec::new();
        for (&param, role) in declared.params.iter().zip(roles) {
            let param = &self.program[param];
            let whole = Declaration::from(param);
            let is_in = param.modifiers.contains(Modifiers::IN);
            let is_out = param.modifiers.contains(Modifiers::OUT);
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
            params.extend(connection.map_err(|error| diagnostics.push(error)));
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
            Role::Node(index) => Connection::Node(index),
            Role::Payload | Role::Plain => {
                if let State::Mesh(mesh) = &mut signatures.entry.state {
                    mesh.payload_size = self.layouts.size(whole.ty, Packing::Natural);
                }
                Connection::Payload
            }
        })
    }

    pub(super) fn plan_clip_planes(
        &self,
        plan: &mut Plan,
        attributes: &EntryAttributes,
        signatures: &mut Signatures,
        diagnostics: &mut Diagnostics,
    ) {
        let Some((planes, span)) = &attributes.clip_planes else { return };
        let Some(position) =
            signatures.entry.output.elements.iter().position(|element| element.semantic == Semantic::Position)
        else {
            let message = "the clipplanes attribute needs an SV_Position output";
            return diagnostics.push(Diagnostic::error("entry-attribute", self.program[plan.function].span, message));
        };
        let planes = planes.iter().zip(0..).map(|(&plane, index)| (plane, signatures.add_clip_distance(index, *span)));
        plan.clip_planes = Some((position as u32, planes.collect()));
    }
}
