//! Decides what each parameter of an entry is for: a plain value, a patch, a stream or a part of a mesh.

use diagnostics::{Diagnostic, Span};
use dxil::semantic::Point;
use dxil::signature::STREAMS;
use dxil::signature::SignatureKind;
use dxil::target::ShaderStage;
use hlsl_sema::hir::{Local, Modifiers};
use hlsl_sema::objects::{Object, ObjectKind};
use hlsl_sema::types::{Scalar, Type, TypeId, Types};
use shader::{Entry, Geometry, InputPrimitive, Mesh, MeshTopology, State, Topology};

/// The most vertices, and the most primitives, that a mesh may have.
const MESH_CAPACITY: u32 = 256;

const PRIMITIVES: [(Modifiers, InputPrimitive); 5] = [
    (Modifiers::POINT, InputPrimitive::Point),
    (Modifiers::LINE, InputPrimitive::Line),
    (Modifiers::TRIANGLE, InputPrimitive::Triangle),
    (Modifiers::LINEADJ, InputPrimitive::LineWithAdjacency),
    (Modifiers::TRIANGLEADJ, InputPrimitive::TriangleWithAdjacency),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Read before the call, written after it, or both.
    Plain,
    /// An array with one `element` for each vertex or primitive, reached in place.
    Array {
        point: Point,
        element: TypeId,
    },
    Stream {
        stream: u32,
        element: TypeId,
    },
    Indices,
    Payload,
    /// The input of a node, or its output with this index.
    Node(u32),
}

/// Sorts the parameters of one function, and notes in the entry's state what their types say.
pub struct Classifier<'a> {
    pub types: &'a Types,
    pub entry: &'a mut Entry,
    pub function: Span,
    pub is_patch_function: bool,
    /// The patches and the parts of a mesh that have been met, since there can be only one of each.
    pub seen: Vec<&'static str>,
    pub node_outputs: u32,
}

type Outcome = Result<Role, Diagnostic>;

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("entry-parameter", span, message)
}

impl Classifier<'_> {
    pub fn classify(&mut self, param: &Local) -> Outcome {
        let mesh_parts = Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES | Modifiers::PAYLOAD;
        let primitive = PRIMITIVES.iter().find(|(modifier, _)| param.modifiers.contains(*modifier));
        match (self.types.object(param.ty), primitive, self.entry.state) {
            (_, _, State::Mesh(mesh)) if param.modifiers.intersects(mesh_parts) => self.mesh_part(param, mesh),
            (_, Some(&(_, primitive)), State::Geometry(_)) => self.primitive(param, primitive),
            (Some(object), ..) if object.kind.is_patch() => self.patch(param, object),
            (Some(object), _, State::Geometry(geometry)) if object.kind.is_stream() => {
                self.stream(param, object, geometry)
            }
            (Some(object), ..) if object.kind.is_node() => self.node(param, object),
            (_, Some(_), _) => Err(error(param.span, "only a geometry shader can take a primitive")),
            _ if param.modifiers.intersects(mesh_parts) => {
                Err(error(param.span, "only a mesh shader can take a part of a mesh"))
            }
            _ => Ok(Role::Plain),
        }
    }

    fn node(&mut self, param: &Local, object: Object) -> Outcome {
        if self.entry.stage != ShaderStage::Node {
            return Err(error(param.span, format!("only a node can take a {}", object.kind.name())));
        }
        let index = if object.kind.holds_records() { 0 } else { self.node_outputs };
        self.node_outputs += u32::from(!object.kind.holds_records());
        Ok(Role::Node(index))
    }

    fn is_repeated(&mut self, what: &'static str) -> bool {
        let repeated = self.seen.contains(&what);
        self.seen.push(what);
        repeated
    }

    fn primitive(&mut self, param: &Local, primitive: InputPrimitive) -> Outcome {
        self.set_input_primitive(param, primitive)?;
        match self.types[param.ty] {
            Type::Array(element, Some(length)) if length == primitive.vertices() => {
                Ok(Role::Array { point: Point::GeometryVertexIn, element })
            }
            Type::Array(_, Some(_)) => Err(error(
                param.span,
                format!("array dimension for {} must be {}", primitive.name(), primitive.vertices()),
            )),
            _ => Err(error(param.span, "input types for geometry shader must be constant size arrays")),
        }
    }

    fn set_input_primitive(&mut self, param: &Local, primitive: InputPrimitive) -> Result<(), Diagnostic> {
        if let State::Geometry(Geometry { input, .. }) = &mut self.entry.state
            && ![InputPrimitive::Undefined, primitive].contains(&std::mem::replace(input, primitive))
        {
            return Err(error(
                param.span,
                "input parameter conflicts with geometry specifier of previous input parameters",
            ));
        }
        Ok(())
    }

    fn patch(&mut self, param: &Local, Object { kind, element, count, .. }: Object) -> Outcome {
        if param.modifiers.contains(Modifiers::OUT) {
            return Err(error(param.span, format!("an {} cannot be an out or inout parameter", kind.name())));
        }
        if self.is_repeated(kind.name()) {
            return Err(error(self.function, format!("may only have one {} parameter", kind.name()))
                .with_note(param.span, "here is another"));
        }
        if !(1..=InputPrimitive::MAX_PATCH_POINTS).contains(&count) {
            return Err(error(
                param.span,
                format!("a patch has from 1 to {} control points", InputPrimitive::MAX_PATCH_POINTS),
            ));
        }
        let is_input = kind == ObjectKind::InputPatch;
        let point = match &mut self.entry.state {
            State::Hull(hull) if self.is_patch_function => {
                let (point, points) = if is_input {
                    (Point::HullPointIn, hull.input_points)
                } else {
                    (Point::HullPointOut, hull.output_points)
                };
                if count != points {
                    let message = format!(
                        "the patch constant function's {} should have {points} control points, not {count}",
                        kind.name()
                    );
                    return Err(error(self.function, message).with_note(param.span, "the patch is declared here"));
                }
                point
            }
            State::Hull(hull) if is_input => {
                hull.input_points = count;
                Point::HullPointIn
            }
            State::Domain { input_points, .. } if !is_input => {
                *input_points = count;
                Point::DomainPointIn
            }
            State::Geometry(_) if is_input => {
                self.set_input_primitive(param, InputPrimitive::Patch(count))?;
                Point::GeometryVertexIn
            }
            _ => {
                return Err(error(
                    param.span,
                    format!("a {} shader cannot take an {}", self.entry.stage.name(), kind.name()),
                ));
            }
        };
        Ok(Role::Array { point, element })
    }

    fn stream(&mut self, param: &Local, object: Object, geometry: Geometry) -> Outcome {
        let stream = geometry.streams.count_ones();
        let topology = match object.kind {
            ObjectKind::PointStream => Topology::PointList,
            ObjectKind::LineStream => Topology::LineStrip,
            _ => Topology::TriangleStrip,
        };
        if !param.modifiers.contains(Modifiers::IN | Modifiers::OUT) {
            return Err(error(param.span, "stream-output object must be an inout parameter"));
        }
        if stream == STREAMS {
            return Err(error(param.span, format!("a geometry shader has at most {STREAMS} output streams")));
        }
        if stream > 0 && [topology, geometry.topology] != [Topology::PointList; 2] {
            return Err(error(self.function, "when there are several output streams, each must be a PointStream"));
        }
        self.entry.state = State::Geometry(Geometry { streams: geometry.streams | 1 << stream, topology, ..geometry });
        Ok(Role::Stream { stream, element: object.element })
    }

    fn mesh_part(&mut self, param: &Local, mut mesh: Mesh) -> Outcome {
        let has = |modifier| param.modifiers.contains(modifier);
        let parts =
            [(Modifiers::VERTICES, "vertices"), (Modifiers::INDICES, "indices"), (Modifiers::PRIMITIVES, "primitives")];
        let (direction, part) = parts.iter().find(|part| has(part.0)).map_or(("in", "payload"), |part| ("out", part.1));
        if has(Modifiers::OUT) == has(Modifiers::PAYLOAD) {
            return Err(error(param.span, format!("a {part} parameter must be '{direction}'")));
        }
        if self.is_repeated(part) {
            return Err(error(param.span, format!("multiple {direction} {part} parameters not allowed")));
        }
        if has(Modifiers::PAYLOAD) {
            return self
                .types
                .as_struct(param.ty)
                .map(|_| Role::Payload)
                .ok_or_else(|| error(param.span, "a payload must be a struct"));
        }
        let Type::Array(element, Some(length)) = self.types[param.ty] else {
            return Err(error(param.span, format!("the {part} output must be an array of constant length")));
        };
        let capacity = if has(Modifiers::VERTICES) { &mut mesh.max_vertices } else { &mut mesh.max_primitives };
        if length > MESH_CAPACITY {
            return Err(error(param.span, format!("a mesh has at most {MESH_CAPACITY} {part}")));
        }
        if ![0, length].contains(&std::mem::replace(capacity, length)) {
            return Err(error(param.span, "the indices and primitives arrays must have the same length"));
        }
        self.entry.state = State::Mesh(mesh);
        if !has(Modifiers::INDICES) {
            let point = if has(Modifiers::VERTICES) { Point::MeshVertexOut } else { Point::MeshPrimitiveOut };
            return Ok(Role::Array { point, element });
        }
        let has_corners = |corners| self.types.same(element, TypeId::vector(Scalar::UInt, corners));
        let corners = match mesh.topology {
            MeshTopology::Line => 2,
            MeshTopology::Undefined if has_corners(2) => 2,
            _ => 3,
        };
        if !has_corners(corners) {
            return Err(error(param.span, format!("the indices of each primitive must be a uint{corners}")));
        }
        Ok(Role::Indices)
    }
}

/// The points of the plain inputs and outputs of a function, where it can have the latter.
pub fn plain_points(stage: ShaderStage, is_patch_function: bool) -> (Point, Option<Point>) {
    if is_patch_function {
        return (Point::PatchIn, Some(Point::PatchOut));
    }
    // These two write their outputs through streams and arrays.
    let has_plain_outputs = !matches!(stage, ShaderStage::Geometry | ShaderStage::Mesh);
    let output = stage.signature_point(SignatureKind::Output).filter(|_| has_plain_outputs);
    (stage.parameter_point().unwrap_or(Point::ComputeIn), output)
}
