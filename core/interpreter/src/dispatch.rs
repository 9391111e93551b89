//! Which threads a run has, and in which groups.

use diagnostics::{Diagnostic, Span, limits};
use dxil::ops::{OpCall, Traits};
use dxil::target::ShaderStage;
use ir::Module;
use shader::{Entry, Shader};

use crate::environment::Environment;
use crate::machine::{Machine, Thread};
use crate::program::{Program, Space};
use crate::{Baseline, Fallible, Inputs, Outcome};

const DEFAULT_WAVE_SIZE: u32 = 32;
const DEFAULT_VERTICES: u32 = 4;
/// The width and height over which a pixel shader runs when no picture is asked for.
const DEFAULT_PIXELS: [u32; 2] = [4, 2];

/// The threads of a run.
#[derive(Clone, Copy)]
pub struct Grid {
    pub stage: ShaderStage,
    /// In threads: the vertices, the pixels, or all of a dispatch.
    pub extent: [u32; 3],
    pub group_size: [u32; 3],
    pub wave_size: u32,
    /// Whether each four lanes are a square of threads, and not a row.
    in_quads: bool,
}

pub fn run(
    shader: &Shader,
    inputs: &Inputs,
    baseline: Baseline<'_>,
    progress: &mut dyn FnMut(u32, u32),
) -> Fallible<Outcome> {
    let module = &shader.module;
    let entry = runnable_entry(shader)?;
    let grid = Grid::new(module, entry, inputs)?;
    let program = Program::new(shader, entry.function)?;
    let lanes = grid.group_size.iter().product::<u32>() as usize;
    if lanes.saturating_mul(8 * program.rows as usize + program.memory[Space::Thread as usize].len())
        > limits::RUN_GROUP_BYTES
    {
        let message = format!("a thread group is past the limit of {} bytes for a run", limits::RUN_GROUP_BYTES);
        return Err(Diagnostic::limit(module.global_span(entry.function), message).into());
    }
    let is_drawn = entry.stage == ShaderStage::Pixel && inputs.picture.is_some();
    let outputs: usize =
        entry.output.elements.iter().map(|element| element.indices.len() * usize::from(element.columns)).sum();
    if !is_drawn && outputs.saturating_mul(grid.extent[0] as usize) > limits::RUN_SCALARS {
        return Err(Environment::too_many_scalars().into());
    }
    let mut machine = Machine::new(module, &program, entry, grid, Environment::new(shader, inputs, baseline), lanes);
    let groups = [0, 1, 2].map(|axis| grid.extent[axis].div_ceil(grid.group_size[axis]));
    let total = groups.iter().product();
    for number in 0..total {
        machine.run_group(grid.threads(unflatten(number, groups)))?;
        progress(number + 1, total);
    }
    Ok(machine.finish())
}

fn runnable_entry(shader: &Shader) -> Fallible<&Entry> {
    let module = &shader.module;
    match &shader.entries[..] {
        [entry] if !matches!(entry.stage, ShaderStage::Compute | ShaderStage::Vertex | ShaderStage::Pixel) => {
            let message =
                format!("{} shaders cannot be run; compute, vertex and pixel shaders can", entry.stage.name());
            Err(Diagnostic::unsupported(module.global_span(entry.function), message).into())
        }
        [entry] if !module.is_declaration(entry.function) => Ok(entry),
        _ => Err(Diagnostic::unsupported(Span::NONE, "only a module with exactly one entry point can be run").into()),
    }
}

fn unflatten(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}

impl Grid {
    fn new(module: &Module, entry: &Entry, inputs: &Inputs) -> Fallible<Grid> {
        let asked = inputs.wave_size.unwrap_or(DEFAULT_WAVE_SIZE);
        let wave_size = entry.wave_size.map_or(asked, |size| asked.clamp(size.min, size.max.max(size.min)));
        if !wave_size.is_power_of_two() || wave_size > 128 {
            return Err(Diagnostic::error(
                "run-inputs",
                Span::NONE,
                format!("a wave has a power of two of lanes up to 128, not {wave_size}"),
            )
            .into());
        }
        let (group_size, extent) = match entry.stage {
            ShaderStage::Vertex => ([wave_size, 1, 1], [inputs.vertices.unwrap_or(DEFAULT_VERTICES), 1, 1]),
            ShaderStage::Pixel => {
                let [width, height] = inputs.picture.unwrap_or(DEFAULT_PIXELS);
                ([wave_size.max(4) / 2, 2, 1], [width, height, 1])
            }
            _ => {
                let size = entry.threads.unwrap_or([1; 3]).map(|side| side.max(1));
                let groups = inputs.dispatch.unwrap_or([1; 3]);
                (size, [0, 1, 2].map(|axis| size[axis].saturating_mul(groups[axis])))
            }
        };
        let count = |sides: [u32; 3]| sides.into_iter().fold(1, |count: u32, side| count.saturating_mul(side.max(1)));
        if count(extent).max(count(group_size)) > limits::RUN_THREADS {
            return Err(
                Diagnostic::limit(Span::NONE, format!("a run is limited to {} threads", limits::RUN_THREADS)).into()
            );
        }
        let is_even = group_size[0] % 2 == 0 && group_size[1] % 2 == 0;
        Ok(Grid {
            stage: entry.stage,
            extent,
            group_size,
            wave_size,
            in_quads: entry.stage == ShaderStage::Pixel || is_even && uses_quads(module),
        })
    }

    /// The threads of a group, by lane.
    fn threads(&self, group: [u32; 3]) -> Vec<Thread> {
        let [width, height, depth] = self.group_size;
        let thread = |lane: u32| {
            let local = if self.in_quads {
                let [x, y, z] = unflatten(lane / 4, [width / 2, height / 2, depth]);
                [2 * x + lane % 2, 2 * y + lane / 2 % 2, z]
            } else {
                unflatten(lane, self.group_size)
            };
            let global = [0, 1, 2].map(|axis| group[axis] * self.group_size[axis] + local[axis]);
            // Pixels beyond the edge only help, to fill their quads.
            let helper = global[0] >= self.extent[0] || global[1] >= self.extent[1];
            let exists = !helper || self.stage == ShaderStage::Pixel && global[0] & !1 < self.extent[0];
            exists.then_some(Thread { group, local, global, helper })
        };
        (0..width * height * depth).map_while(thread).collect()
    }
}

fn uses_quads(module: &Module) -> bool {
    use dxil::ops::Op::{QuadOp, QuadReadLaneAt, QuadVote};
    let mut calls = module.functions().flat_map(|func| module.users(func)).filter_map(|inst| OpCall::of(module, inst));
    calls.any(|call| {
        call.op.info().traits.contains(Traits::DERIVATIVE) || matches!(call.op, QuadOp | QuadReadLaneAt | QuadVote)
    })
}
