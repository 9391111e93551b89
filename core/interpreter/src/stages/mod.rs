//! What each shader stage hands on: pixels, vertices, streams, patches, meshes and payloads.

pub mod arrays;
mod canvas;
pub mod raster;
pub mod shapes;
pub mod table;

use canvas::{Canvas, pixel_of};
use diagnostics::limits;
use dxil::eval::Scalar;
use dxil::semantic::Semantic;
use dxil::signature::STREAMS;
use dxil::target::ShaderStage;
use raster::Triangle;
use serde::Deserialize;
use shader::{Entry, MeshTopology, State};
use shapes::Geometry;
use table::Table;

use crate::environment::Environment;
use crate::grid::{Grid, Thread};
use crate::{Cell, Fallible, Inputs, Item, Location, NonFinite, Outcome, Part, Picture};

/// The most vertices or primitives that Direct3D lets a mesh have.
const MESH_SIZE: u32 = 256;

/// An expression to draw in place of the outputs.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Watch {
    /// HLSL, for a scalar or a vector.
    pub expression: String,
    /// It is evaluated before the first statement that starts on this line.
    pub line: u32,
    /// The main file by default.
    pub file: Option<String>,
    /// Which of a thread's visits to the statement counts, from 0. The last by default.
    pub visit: Option<u32>,
}

pub struct StageIo<'a> {
    pub entry: &'a Entry,
    pub grid: Grid,
    pub inputs: Table<'a>,
    /// By lane, or by a mesh's vertex.
    pub outputs: Table<'a>,
    /// A patch's constants, or the outputs of each primitive of a mesh.
    pub constants: Table<'a>,
    /// How many vertices and primitives the group's mesh has, and the corners of each primitive.
    pub mesh_size: [u32; 2],
    pub indices: Vec<[u64; 3]>,
    /// By lane: how many vertices it has sent to each stream.
    emitted: Vec<[u32; STREAMS as usize]>,
    pub geometry: Option<&'a Geometry>,
    /// The triangle that the group's pixels lie in, and the depth of each pixel so far.
    pub triangle: Option<Triangle>,
    depths: Vec<f32>,
    /// The output that takes the place of the triangle's depth.
    depth_output: Option<usize>,
    cells: Vec<Cell>,
    canvas: Option<Canvas>,
    pub marks: Option<NonFinite>,
    watch: Option<(&'a Watch, Picture)>,
    /// By lane: how often it has come to the watched expression, and the value that counts.
    watched: Vec<(u32, Option<[f32; 4]>)>,
}

impl<'a> StageIo<'a> {
    pub fn new(entry: &'a Entry, grid: Grid, inputs: &'a Inputs, has_mesh: bool) -> Fallible<StageIo<'a>> {
        let [width, height, _] = grid.extent;
        let pixels = (width * height) as usize;
        let outputs = Table::new(&entry.output);
        let is_drawn = entry.stage == ShaderStage::Pixel && inputs.picture.is_some();
        if entry.stage == ShaderStage::Vertex && outputs.components.len().saturating_mul(pixels) > limits::RUN_SCALARS {
            return Err(Environment::too_many_scalars().into());
        }
        let is_depth =
            |semantic| matches!(semantic, Semantic::Depth | Semantic::DepthLessEqual | Semantic::DepthGreaterEqual);
        Ok(StageIo {
            entry,
            grid,
            inputs: Table::new(&entry.input),
            constants: Table::new(&entry.patch_constant),
            mesh_size: [0; 2],
            indices: Vec::new(),
            emitted: Vec::new(),
            geometry: None,
            triangle: None,
            depths: vec![1.0; if has_mesh { pixels } else { 0 }],
            depth_output: outputs.components.iter().position(|it| is_depth(it.element.semantic)),
            cells: Vec::new(),
            canvas: is_drawn.then(|| Canvas::new(&outputs, &grid)),
            outputs,
            marks: (inputs.mark_non_finite == Some(true)).then(|| NonFinite { width, height, marks: vec![0; pixels] }),
            watch: inputs.watch.as_ref().map(|watch| (watch, Picture::new(watch.expression.clone(), &grid, 1))),
            watched: Vec::new(),
        })
    }

    pub fn is_drawn(&self) -> bool {
        self.canvas.is_some()
    }

    pub fn begin_group(&mut self, threads: &[Thread]) {
        let [vertices, primitives] = match self.entry.state {
            State::Mesh(mesh) => [mesh.max_vertices, mesh.max_primitives].map(|most| most.min(MESH_SIZE) as usize),
            _ => [threads.len(), 1],
        };
        self.outputs.reset(vertices);
        self.constants.reset(primitives);
        self.mesh_size = [0; 2];
        self.indices.clear();
        self.indices.resize(primitives, [0; 3]);
        self.emitted.clear();
        self.emitted.resize(threads.len(), [0; STREAMS as usize]);
        self.watched.clear();
        self.watched.resize(threads.len(), (0, None));
    }

    /// The pixels of a quad, with those as helpers that the triangle leaves out or that are hidden. None if all are.
    pub fn cover(&self, mut quad: [Thread; 4]) -> Option<[Thread; 4]> {
        let triangle = self.triangle.as_ref()?;
        for thread in &mut quad {
            let is_nearer = |pixel: u32, depth: f32| self.depth_output.is_some() || depth < self.depths[pixel as usize];
            thread.pixel.take_if(|pixel| !triangle.covers(thread.global).is_some_and(|depth| is_nearer(*pixel, depth)));
            thread.helper = thread.pixel.is_none();
        }
        quad.iter().any(|thread| !thread.helper).then_some(quad)
    }

    pub fn watch(&mut self, lane: usize, channels: &[f32]) {
        let Some((watch, picture)) = &mut self.watch else { return };
        let (visits, value) = &mut self.watched[lane];
        if watch.visit.is_none_or(|wanted| wanted == *visits) {
            *value = Some(pixel_of(channels.iter().copied(), true));
        }
        *visits += 1;
        picture.channels = channels.len().min(4) as u32;
    }

    /// Sends a lane's outputs to a stream, after which they are undefined. False past `maxvertexcount`.
    pub fn emit(&mut self, lane: usize, invocation: u32, stream: u32) -> bool {
        let State::Geometry(geometry) = self.entry.state else { return true };
        let counts = &mut self.emitted[lane];
        if stream >= STREAMS || counts.iter().sum::<u32>() >= geometry.max_vertices {
            return false;
        }
        let part = Part::Vertex { stream, number: counts[stream as usize] };
        counts[stream as usize] += 1;
        self.list(false, lane, invocation, part);
        self.outputs.values_mut(lane).fill(0);
        true
    }

    /// Ends a strip. That means something only after a vertex.
    pub fn cut(&mut self, lane: usize, invocation: u32, stream: u32) {
        if let Some(vertex) = self.emitted[lane].get(stream as usize).and_then(|count| count.checked_sub(1)) {
            self.add(invocation, Item::Cut { stream, vertex }, Scalar::I32, 1);
        }
    }

    pub fn add(&mut self, invocation: u32, item: Item, ty: Scalar, bits: u64) {
        self.push(Cell { place: Location::Item { invocation, item }, ty, bits });
    }

    /// The limit is reported when the group ends.
    fn push(&mut self, cell: Cell) {
        if self.cells.len() <= limits::RUN_SCALARS {
            self.cells.push(cell);
        }
    }

    /// Lists the values of one vertex or the like.
    fn list(&mut self, of_constants: bool, number: usize, invocation: u32, part: Part) {
        let table = if of_constants { &self.constants } else { &self.outputs };
        let stream = if let Part::Vertex { stream, .. } = part { stream } else { 0 };
        let values = table.components.iter().zip(table.values(number)).filter(|(it, _)| it.element.stream == stream);
        let cells = values.map(|(it, &bits)| Cell { place: it.place(true, invocation, part), ty: it.ty, bits });
        self.cells.extend(cells.take((limits::RUN_SCALARS + 1).saturating_sub(self.cells.len())));
    }

    pub fn end_group(&mut self, threads: &[Thread]) -> Fallible {
        let invocation = threads.first().map_or(0, |thread| thread.invocation);
        match self.entry.state {
            State::Hull(hull) => {
                (0..hull.output_points)
                    .for_each(|point| self.list(false, point as usize, invocation, Part::vertex(point)));
                self.list(true, 0, invocation, Part::Patch);
            }
            State::Mesh(mesh) => self.list_mesh(invocation, if mesh.topology == MeshTopology::Line { 2 } else { 3 }),
            _ => {}
        }
        threads.iter().enumerate().for_each(|(lane, thread)| self.end_thread(lane, thread));
        if self.cells.len() > limits::RUN_SCALARS {
            return Err(Environment::too_many_scalars().into());
        }
        Ok(())
    }

    fn list_mesh(&mut self, invocation: u32, corners: u32) {
        let [vertices, primitives] = self.mesh_size;
        self.add(invocation, Item::Vertices { stream: 0 }, Scalar::I32, vertices.into());
        self.add(invocation, Item::Primitives, Scalar::I32, primitives.into());
        (0..vertices.min(MESH_SIZE))
            .for_each(|vertex| self.list(false, vertex as usize, invocation, Part::vertex(vertex)));
        for primitive in 0..primitives.min(self.indices.len() as u32) {
            self.list(true, primitive as usize, invocation, Part::Primitive(primitive));
            for (corner, vertex) in (0..corners).zip(self.indices[primitive as usize]) {
                self.add(invocation, Item::Index { primitive, corner }, Scalar::I32, vertex);
            }
        }
    }

    fn end_thread(&mut self, lane: usize, thread: &Thread) {
        let Thread { invocation, helper, pixel, .. } = *thread;
        let is_shown = pixel.is_some_and(|pixel| self.passes_depth_test(lane, thread, pixel));
        match (self.entry.stage, &mut self.canvas, pixel) {
            (_, Some(canvas), Some(pixel)) if is_shown && !helper => canvas.draw(pixel, &self.outputs, lane),
            (_, Some(_), _) | (ShaderStage::Pixel, _, None) => {}
            (ShaderStage::Pixel, ..) if helper => {
                self.push(Cell { place: Location::Discarded { invocation }, ty: Scalar::I32, bits: 1 })
            }
            (ShaderStage::Pixel | ShaderStage::Vertex | ShaderStage::Domain, ..) => {
                self.list(false, lane, invocation, Part::Own)
            }
            (ShaderStage::Geometry, ..) => {
                for (stream, count) in (0..).zip(self.emitted[lane]).filter(|&(stream, count)| stream == 0 || count > 0)
                {
                    self.add(invocation, Item::Vertices { stream }, Scalar::I32, count.into());
                }
            }
            _ => {}
        }
        let Some(pixel) = pixel.filter(|_| is_shown) else { return };
        if let Some(marks) = &mut self.marks {
            marks.marks[pixel as usize] = thread.non_finite;
        }
        if let Some((_, picture)) = &mut self.watch {
            picture.pixels[pixel as usize] = self.watched[lane].1;
        }
    }

    /// Only a mesh has a depth test. It is "less", and a pixel that passes leaves its depth.
    fn passes_depth_test(&mut self, lane: usize, thread: &Thread, pixel: u32) -> bool {
        let Some(triangle) = &self.triangle else { return true };
        let written =
            self.depth_output.map(|at| self.outputs.components[at].ty.float(self.outputs.values(lane)[at]) as f32);
        let depth =
            written.map_or_else(|| triangle.covers(thread.global).unwrap_or(1.0), |depth| depth.clamp(0.0, 1.0));
        let passes = !thread.helper && depth < self.depths[pixel as usize];
        if passes {
            self.depths[pixel as usize] = depth;
        }
        passes
    }

    pub fn finish(mut self, outcome: &mut Outcome) {
        self.cells.sort_unstable_by(|a, b| a.place.cmp(&b.place));
        self.cells.dedup_by(|a, b| a.place == b.place);
        outcome.written.append(&mut self.cells);
        outcome.non_finite = self.marks;
        outcome.pictures = self.canvas.map_or(Vec::new(), |canvas| canvas.pictures);
        if !self.depths.is_empty() && self.depth_output.is_none() {
            let pixels = self.depths.iter().map(|&depth| (depth < 1.0).then_some([depth, depth, depth, 1.0])).collect();
            outcome.pictures.push(Picture { pixels, ..Picture::new("SV_Depth".into(), &self.grid, 1) });
        }
        if let Some((_, picture)) = self.watch {
            outcome.pictures = vec![picture];
        }
    }
}
