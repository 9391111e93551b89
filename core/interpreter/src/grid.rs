//! Which threads a run has, and in which groups.

use diagnostics::{Diagnostic, Span, limits};
use dxil::ops::{OpCall, Traits};
use dxil::target::ShaderStage;
use ir::Module;
use shader::{Entry, State};

use crate::{Fallible, Inputs};

const DEFAULT_WAVE_SIZE: u32 = 32;
const DEFAULT_VERTICES: u32 = 4;
const DEFAULT_PRIMITIVES: u32 = 2;
/// The width and height over which a pixel shader runs when no picture is asked for.
const DEFAULT_PIXELS: [u32; 2] = [4, 2];

#[derive(Clone, Copy, Default)]
pub struct Thread {
    pub group: [u32; 3],
    pub local: [u32; 3],
    /// `SV_DispatchThreadID`, the pixel, the vertex, the primitive and its instance, or the control point and its patch.
    pub global: [u32; 3],
    /// The number under which its outputs are listed.
    pub invocation: u32,
    /// Its place in the run's pictures, if it has one.
    pub pixel: Option<u32>,
    /// A pixel that runs only for its neighbours' derivatives: it writes nothing, and wave operations pass it over.
    pub helper: bool,
    /// The marks of [`crate::NonFinite`].
    pub non_finite: u8,
}

/// The threads of a run.
#[derive(Clone, Copy)]
pub struct Grid {
    pub stage: ShaderStage,
    /// In threads: the vertices, the pixels that are drawn, or all of a dispatch.
    pub extent: [u32; 3],
    pub group_size: [u32; 3],
    pub wave_size: u32,
    /// The whole picture, of which every `stride`th pixel from `origin` on is drawn.
    pub frame: [u32; 2],
    origin: [u32; 2],
    stride: u32,
    /// Whether each four lanes are a square of threads, and not a row.
    in_quads: bool,
}

pub fn bad_inputs(message: String) -> Box<Diagnostic> {
    Diagnostic::error("run-inputs", Span::NONE, message).into()
}

fn unflatten(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}

impl Grid {
    pub fn new(module: &Module, entry: &Entry, inputs: &Inputs) -> Fallible<Grid> {
        let asked = inputs.wave_size.unwrap_or(DEFAULT_WAVE_SIZE);
        let wave_size = entry.wave_size.map_or(asked, |size| asked.clamp(size.min, size.max.max(size.min)));
        if !wave_size.is_power_of_two() || wave_size > 128 {
            return Err(bad_inputs(format!("a wave has a power of two of lanes up to 128, not {wave_size}")));
        }
        let frame = inputs.picture.unwrap_or(DEFAULT_PIXELS);
        let part = Some(inputs).filter(|_| entry.stage == ShaderStage::Pixel && inputs.picture.is_some());
        let [x, y, width, height] = part.and_then(|inputs| inputs.region).unwrap_or([0, 0, frame[0], frame[1]]);
        let stride = part.and_then(|inputs| inputs.stride).unwrap_or(1);
        if stride == 0 || x.saturating_add(width) > frame[0] || y.saturating_add(height) > frame[1] {
            return Err(bad_inputs("'region' must lie inside 'picture', and 'stride' must be at least 1".into()));
        }
        let primitives = inputs.primitives.unwrap_or(DEFAULT_PRIMITIVES);
        let (group_size, extent) = match (entry.stage, entry.state) {
            (ShaderStage::Vertex | ShaderStage::Domain, _) => {
                ([wave_size, 1, 1], [inputs.vertices.unwrap_or(DEFAULT_VERTICES), 1, 1])
            }
            (ShaderStage::Pixel, _) => {
                ([wave_size.max(4) / 2, 2, 1], [width.div_ceil(stride), height.div_ceil(stride), 1])
            }
            (_, State::Geometry(geometry)) => ([wave_size, 1, 1], [primitives, geometry.instances.max(1), 1]),
            (_, State::Hull(hull)) => ([hull.output_points.max(1), 1, 1], [hull.output_points.max(1), primitives, 1]),
            _ => {
                let size = entry.threads.unwrap_or([1; 3]).map(|side| side.max(1));
                let groups = inputs.dispatch.unwrap_or([1; 3]);
                (size, [0, 1, 2].map(|axis| size[axis].saturating_mul(groups[axis])))
            }
        };
        let count = |sides: [u32; 3]| sides.into_iter().fold(1, |count: u32, side| count.saturating_mul(side.max(1)));
        if count(extent).max(count(group_size)) > limits::RUN_THREADS {
            let message = format!("a run is limited to {} threads", limits::RUN_THREADS);
            return Err(Diagnostic::limit(Span::NONE, message).into());
        }
        let is_even = group_size[0] % 2 == 0 && group_size[1] % 2 == 0;
        let in_quads = entry.stage == ShaderStage::Pixel || is_even && uses_quads(module);
        Ok(Grid { stage: entry.stage, extent, group_size, wave_size, frame, origin: [x, y], stride, in_quads })
    }

    /// The most threads that a group has.
    pub fn lanes(&self) -> usize {
        self.group_size.iter().product::<u32>() as usize
    }

    /// The helpers before the first column or row, which keep the quads of a region those of the whole picture.
    fn lead(&self, axis: usize) -> u32 {
        if self.stride == 1 && axis < 2 { self.origin[axis] % 2 } else { 0 }
    }

    fn groups(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| (self.extent[axis] + self.lead(axis)).div_ceil(self.group_size[axis]))
    }

    pub fn group_count(&self) -> u32 {
        self.groups().iter().product()
    }

    /// Replaces `threads` by those of a group, by lane.
    pub fn threads(&self, number: u32, threads: &mut Vec<Thread>) {
        let group = unflatten(number, self.groups());
        let [width, height, depth] = self.group_size;
        threads.clear();
        if self.stage == ShaderStage::Pixel {
            let first = group[0] * width / 2;
            let quads = first..(first + width / 2).min((self.extent[0] + self.lead(0)).div_ceil(2));
            return threads.extend(quads.flat_map(|x| self.quad([x, group[1]])));
        }
        let thread = |lane: u32| {
            let local = if self.in_quads {
                let [x, y, z] = unflatten(lane / 4, [width / 2, height / 2, depth]);
                [2 * x + lane % 2, 2 * y + lane / 2 % 2, z]
            } else {
                unflatten(lane, self.group_size)
            };
            let global = [0, 1, 2].map(|axis| group[axis] * self.group_size[axis] + local[axis]);
            let invocation = match self.stage {
                ShaderStage::Vertex | ShaderStage::Domain | ShaderStage::Geometry => {
                    global[0] * self.extent[1] + global[1]
                }
                _ => number,
            };
            let pixel = (global[2] == 0).then(|| global[0] + self.extent[0] * global[1]);
            (global[0] < self.extent[0]).then_some(Thread {
                group,
                local,
                global,
                invocation,
                pixel,
                ..Thread::default()
            })
        };
        threads.extend((0..width * height * depth).map_while(thread));
    }

    /// The pixels of a quad. Those beyond the edge only help.
    pub fn quad(&self, quad: [u32; 2]) -> [Thread; 4] {
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|corner| {
            let [x, y] = [0, 1].map(|axis| (2 * quad[axis] + corner[axis]).wrapping_sub(self.lead(axis)));
            let pixel = (x < self.extent[0] && y < self.extent[1]).then(|| x + self.extent[0] * y);
            let place = |axis: usize, at: u32| self.origin[axis].wrapping_add(at.wrapping_mul(self.stride));
            Thread {
                global: [place(0, x), place(1, y), 0],
                invocation: pixel.unwrap_or(0),
                pixel,
                helper: pixel.is_none(),
                ..Thread::default()
            }
        })
    }

    /// The quads along an axis that have a pixel whose centre may lie between two places in the frame.
    pub fn quads_between(&self, axis: usize, [least, greatest]: [f64; 2]) -> std::ops::Range<u32> {
        let cell =
            |at: f64| (at - 0.5 - f64::from(self.origin[axis])) / f64::from(self.stride) + f64::from(self.lead(axis));
        let end = ((cell(greatest) + 2.0) as u32).min(self.extent[axis] + self.lead(axis));
        cell(least) as u32 / 2..end.div_ceil(2)
    }
}

fn uses_quads(module: &Module) -> bool {
    use dxil::ops::Op::{QuadOp, QuadReadLaneAt, QuadVote};
    let mut calls = module.functions().flat_map(|func| module.users(func)).filter_map(|inst| OpCall::of(module, inst));
    calls.any(|call| {
        call.op.info().traits.contains(Traits::DERIVATIVE) || matches!(call.op, QuadOp | QuadReadLaneAt | QuadVote)
    })
}
