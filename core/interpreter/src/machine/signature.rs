//! The operations by which a stage learns where it is, reads its inputs and writes its outputs.

use dxil::eval::Scalar;
use dxil::ops::Op;
use dxil::semantic::Semantic;
use dxil::target::ShaderStage;
use shader::{Domain, State};

use super::calls::Call;
use super::faults::Access;
use super::memory::Stored;
use super::{Lane, Machine};
use crate::program::{Leaf, Pointer, payload_type};
use crate::{FaultKind, Item, Location, Part};

/// An element, with a row and a column of it.
type Cell = [u32; 3];

impl Machine<'_> {
    /// Runs the operation if it is about a stage's system values, inputs or outputs, and tells whether it did.
    pub(super) fn stage_op(&mut self, op: Op, call: &Call, lanes: &[Lane]) -> bool {
        let result = call.result;
        let ty = self.scalar_of(call.inst);
        let word = |m: &Self, index: usize, lane: Lane| m.arg(call, index, lane) as u32;
        let cell = |m: &Self, lane: Lane| [word(m, 0, lane), word(m, 1, lane), word(m, 2, lane)];
        let axis = |m: &Self, lane| m.arg(call, 0, lane) as usize % 3;
        match op {
            Op::ThreadId => self.fill(result, lanes, |m, _, lane| m.threads[lane].global[axis(m, lane)].into()),
            Op::GroupId => self.fill(result, lanes, |m, _, lane| m.threads[lane].group[axis(m, lane)].into()),
            Op::ThreadIdInGroup => self.fill(result, lanes, |m, _, lane| m.threads[lane].local[axis(m, lane)].into()),
            Op::FlattenedThreadIdInGroup => self.fill(result, lanes, |m, _, lane| {
                let [x, y, z] = m.threads[lane].local;
                let [width, height, _] = m.grid.group_size;
                (x + width * (y + height * z)).into()
            }),
            Op::OutputControlPointID => self.fill(result, lanes, |m, _, lane| m.threads[lane].global[0].into()),
            Op::GSInstanceID => self.fill(result, lanes, |m, _, lane| m.threads[lane].global[1].into()),
            Op::PrimitiveID => self.fill(result, lanes, |m, _, lane| m.primitive(lane).into()),
            Op::IsHelperLane => self.fill(result, lanes, |m, _, lane| m.threads[lane].helper.into()),
            Op::Coverage | Op::InnerCoverage => self.fill(result, lanes, |m, _, lane| (!m.threads[lane].helper).into()),
            Op::SampleIndex | Op::RenderTargetGetSamplePosition => self.fill(result, lanes, |_, _, _| 0),
            Op::RenderTargetGetSampleCount => self.fill(result, lanes, |_, _, _| 1),
            Op::ViewID | Op::StartVertexLocation | Op::StartInstanceLocation => {
                self.fill(result, lanes, |m, _, _| m.environment.key().with(op.opcode()).value(ty));
            }
            Op::GetMeshPayload => {
                self.fill(result, lanes, |m, _, _| m.program.payload.map_or(0, |payload| payload.0.0))
            }
            Op::LoadInput | Op::LoadOutputControlPoint | Op::LoadPatchConstant | Op::AttributeAtVertex => {
                for &lane in lanes {
                    let bits = self.read_cell(op, cell(self, lane), word(self, 3, lane), ty, lane);
                    self.set(result, 0, lane, bits);
                }
            }
            Op::EvalSnapped | Op::EvalSampleIndex | Op::EvalCentroid => lanes.iter().for_each(|&lane| {
                let bits = self.read_cell(Op::LoadInput, cell(self, lane), 0, ty, lane);
                self.set(result, 0, lane, bits);
            }),
            Op::StoreOutput | Op::StorePatchConstant | Op::StoreVertexOutput | Op::StorePrimitiveOutput => {
                for &lane in lanes {
                    self.write_cell(op, cell(self, lane), word(self, 4, lane), self.arg(call, 3, lane), lane);
                }
            }
            Op::EmitIndices => lanes.iter().for_each(|&lane| {
                for corner in 0..3 {
                    let vertex = self.arg(call, 1 + corner as usize, lane);
                    self.write_cell(op, [0, 0, corner], word(self, 0, lane), vertex, lane);
                }
            }),
            Op::DomainLocation => lanes.iter().for_each(|&lane| {
                let bits = self.domain_location(lane)[axis(self, lane)];
                self.set(result, 0, lane, bits.to_bits().into());
            }),
            Op::EmitStream | Op::CutStream | Op::EmitThenCutStream => {
                lanes.iter().for_each(|&lane| self.send_to_stream(op, word(self, 0, lane), lane))
            }
            Op::SetMeshOutputCounts => self.set_mesh_size([0, 1].map(|index| word(self, index, lanes[0])), lanes[0]),
            // The group launches its meshes once, when all its threads have written the payload.
            Op::DispatchMesh => {
                self.launch = Some((call.inst, cell(self, lanes[0]), self.arg(call, 3, lanes[0]), lanes[0]))
            }
            Op::Discard => lanes.iter().for_each(|&lane| self.threads[lane].helper |= self.arg(call, 0, lane) != 0),
            _ => return false,
        }
        true
    }

    /// The number of a lane's primitive or patch.
    fn primitive(&self, lane: Lane) -> u32 {
        self.threads[lane].global[usize::from(self.grid.stage != ShaderStage::Geometry)]
    }

    /// A load of an input, a control point or a patch constant.
    #[inline]
    fn read_cell(&mut self, op: Op, cell: Cell, vertex: u32, ty: Scalar, lane: Lane) -> u64 {
        let bits = match (self.grid.stage, op) {
            (ShaderStage::Pixel, _) => {
                self.pixel_input(cell, (op == Op::AttributeAtVertex).then_some(vertex as usize), ty, lane)
            }
            (ShaderStage::Vertex, _) => self.vertex_input(cell, ty, lane),
            (ShaderStage::Hull, Op::LoadOutputControlPoint | Op::LoadPatchConstant) | (ShaderStage::Mesh, _) => {
                self.output(op, cell, vertex, lane).copied()
            }
            _ => self.primitive_input(op, cell, vertex, ty, lane),
        };
        bits.unwrap_or_else(|| {
            self.report(FaultKind::OutOfBounds, self.inst, lane, &|_| "reads past the end of an input".into());
            0
        })
    }

    #[inline]
    fn write_cell(&mut self, op: Op, cell: Cell, number: u32, bits: u64, lane: Lane) {
        let [vertices, primitives] = self.stage.mesh_size;
        let (noun, count) = if op == Op::StoreVertexOutput { ("vertex", vertices) } else { ("primitive", primitives) };
        if self.grid.stage == ShaderStage::Mesh && number >= count {
            return self.report(FaultKind::OutOfBounds, self.inst, lane, &|_| {
                format!("writes {noun} {number}, and SetMeshOutputCounts allowed {count}")
            });
        }
        match self.output(op, cell, number, lane) {
            Some(output) => *output = bits,
            None => {
                self.report(FaultKind::OutOfBounds, self.inst, lane, &|_| "writes past the end of an output".into())
            }
        }
    }

    /// The output that an operation names. `number` is its vertex or primitive, if it takes one.
    #[inline]
    fn output(&mut self, op: Op, cell: Cell, number: u32, lane: Lane) -> Option<&mut u64> {
        let (table, number) = match op {
            Op::EmitIndices => return self.stage.indices.get_mut(number as usize)?.get_mut(cell[2] as usize),
            Op::StoreOutput => (&mut self.stage.outputs, lane),
            Op::StorePatchConstant | Op::LoadPatchConstant => (&mut self.stage.constants, 0),
            Op::StorePrimitiveOutput => (&mut self.stage.constants, number as usize),
            _ => (&mut self.stage.outputs, number as usize),
        };
        let component = table.find(cell)?;
        table.values_mut(number).get_mut(component)
    }

    fn vertex_input(&mut self, cell: Cell, ty: Scalar, lane: Lane) -> Option<u64> {
        let component = &self.stage.inputs.components[self.stage.inputs.find(cell)?];
        let vertex = self.threads[lane].invocation;
        let given = self.stage.geometry.and_then(|geometry| geometry.attribute(vertex, component));
        Some(match (component.element.semantic, given) {
            (Semantic::VertexId, _) => vertex.into(),
            (Semantic::InstanceId, _) if self.stage.geometry.is_some() => 0,
            (_, Some(value)) if ty.is_float() => ty.round(value),
            (_, Some(value)) => ty.truncate(value as i64 as u64),
            _ => self.environment.generated(component.place(false, vertex, Part::Own), ty),
        })
    }

    /// An input of a geometry, hull or domain shader. A domain shader's vertices are all on one patch.
    fn primitive_input(&mut self, op: Op, cell: Cell, vertex: u32, ty: Scalar, lane: Lane) -> Option<u64> {
        let vertices = match self.entry.state {
            State::Geometry(geometry) => geometry.input.vertices(),
            State::Hull(hull) => hull.input_points,
            State::Domain { input_points, .. } => input_points,
            _ => 0,
        };
        let (table, part) = match op {
            Op::LoadPatchConstant => (&self.stage.constants, Part::Patch),
            _ if vertex < vertices => (&self.stage.inputs, Part::vertex(vertex)),
            _ => return None,
        };
        let place = table.components[table.find(cell)?].place(false, self.primitive(lane), part);
        Some(self.environment.generated(place, ty))
    }

    #[inline]
    fn pixel_input(&mut self, cell: Cell, corner: Option<usize>, ty: Scalar, lane: Lane) -> Option<u64> {
        let number = self.stage.inputs.find(cell)?;
        let component = &self.stage.inputs.components[number];
        let pixel = self.threads[lane].global;
        if let Some(triangle) = &self.stage.triangle {
            return Some(triangle.input(number, component, pixel, corner));
        }
        let column = component.column as usize;
        let centre = |axis: usize| f64::from(pixel[axis]) + 0.5;
        let across = |axis: usize| centre(axis) / f64::from(self.grid.frame[axis]);
        let varies = ty.is_float() && component.element.interpolation.is_linear();
        let place = || component.place(false, 0, Part::Own);
        Some(match component.element.semantic {
            Semantic::Position if column < 2 => ty.round(centre(column)),
            _ if varies && self.stage.is_drawn() && column < 2 => ty.round(across(column)),
            _ if varies && !self.stage.is_drawn() && self.environment.given_value(&place(), ty).is_none() => {
                ty.round(self.environment.key().with_place(&place()).smooth(&[("x", across(0)), ("y", across(1))]))
            }
            _ => *self
                .flat_inputs
                .entry((number, ty.width(), ty.is_float()))
                .or_insert_with(|| self.environment.generated(place(), ty)),
        })
    }

    /// The third coordinate of a triangle is what the first two leave of 1. Generated ones are folded into it.
    fn domain_location(&mut self, lane: Lane) -> [f32; 3] {
        let invocation = self.threads[lane].invocation;
        let places = [0, 1].map(|axis| Location::Item { invocation, item: Item::DomainLocation { axis } });
        let is_given = places.iter().any(|place| self.environment.given_value(place, Scalar::F32).is_some());
        let [u, v] = places.map(|place| f32::from_bits(self.environment.generated(place, Scalar::F32) as u32));
        match self.entry.state {
            State::Domain { domain: Domain::Triangle, .. } if u + v > 1.0 && !is_given => {
                [1.0 - u, 1.0 - v, u + v - 1.0]
            }
            State::Domain { domain: Domain::Triangle, .. } => [u, v, 1.0 - u - v],
            _ => [u, v, 0.0],
        }
    }

    fn send_to_stream(&mut self, op: Op, stream: u32, lane: Lane) {
        let invocation = self.threads[lane].invocation;
        self.environment.steps += 4 * self.stage.outputs.components.len() as u64;
        if op != Op::CutStream && !self.stage.emit(lane, invocation, stream) {
            self.report(FaultKind::OutOfBounds, self.inst, lane, &|_| {
                "appends more vertices than its maxvertexcount".into()
            });
        }
        if op != Op::EmitStream {
            self.stage.cut(lane, invocation, stream);
        }
    }

    fn set_mesh_size(&mut self, size: [u32; 2], lane: Lane) {
        let State::Mesh(mesh) = self.entry.state else { return };
        self.stage.mesh_size = size;
        if size[0] > mesh.max_vertices || size[1] > mesh.max_primitives {
            self.report(FaultKind::OutOfBounds, self.inst, lane, &|_| {
                format!("asks for {} vertices and {} primitives, which is more than the outputs hold", size[0], size[1])
            });
        }
    }

    /// Every group of a mesh shader gets the same payload, generated in the types of its members.
    pub(super) fn receive_payload(&mut self) {
        let Some((pointer, ty)) = self.program.payload else { return };
        for (leaf, offset) in packed(self.program.leaves(ty)) {
            let place = Location::Item { invocation: 0, item: Item::Payload { output: false, offset } };
            let value = Stored::new(self.environment.generated(place, leaf.ty));
            self.store(pointer.plus(leaf.offset), leaf.ty, 0, value, Access::Atomic);
        }
    }

    /// Lists what an amplification shader gave to `DispatchMesh`.
    pub(super) fn send_payload(&mut self) {
        let Some((call, groups, pointer, lane)) = self.launch.take() else { return };
        let invocation = self.threads[lane].invocation;
        for (axis, count) in (0..).zip(groups) {
            self.stage.add(invocation, Item::Groups { axis }, Scalar::I32, count.into());
        }
        for (leaf, offset) in packed(payload_type(self.module, call).map_or(&[][..], |ty| self.program.leaves(ty))) {
            let bits = self.peek(Pointer(pointer).plus(leaf.offset), leaf.ty, lane).bits;
            self.stage.add(invocation, Item::Payload { output: true, offset }, leaf.ty, bits);
        }
    }

    /// A load from one of the arrays that stand for a signature.
    pub(super) fn read_array(&mut self, array: usize, offset: u64, ty: Scalar, lane: Lane) -> u64 {
        let layout = &self.program.arrays[array];
        let (number, scalars) = layout.overlapped(offset, ty);
        let parts = scalars.map(|(it, shift)| shifted(self.read_cell(layout.op, it.cell, number, it.ty, lane), shift));
        ty.truncate(parts.fold(0, |all, part| all | part))
    }

    pub(super) fn write_array(&mut self, array: usize, offset: u64, ty: Scalar, lane: Lane, bits: u64) {
        let layout = &self.program.arrays[array];
        let (number, scalars) = layout.overlapped(offset, ty);
        for (it, shift) in scalars.filter(|_| !matches!(layout.op, Op::LoadInput | Op::LoadOutputControlPoint)) {
            let old = self.output(layout.op, it.cell, number, lane).map_or(0, |old| *old);
            let new = old & !shifted(ty.all_ones(), -shift) | shifted(bits, -shift);
            self.write_cell(layout.op, it.cell, number, it.ty.truncate(new), lane);
        }
    }
}

/// Each scalar of a payload with the offset that names it. That leaves out the padding around vectors, which only the
/// early stages have.
fn packed(leaves: &[Leaf]) -> impl Iterator<Item = (&Leaf, u64)> {
    leaves.iter().scan(0u64, |end, leaf| {
        let bytes = u64::from(leaf.ty.width().div_ceil(8));
        *end = end.next_multiple_of(bytes) + bytes;
        Some((leaf, *end - bytes))
    })
}

/// To the left, or to the right by a negative count.
fn shifted(bits: u64, count: i32) -> u64 {
    if count < 0 { bits >> -count } else { bits << count }
}
