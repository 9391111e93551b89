//! A run: its thread groups, one after another.

use diagnostics::{Diagnostic, Span, limits};
use dxil::target::ShaderStage;
use shader::{Entry, Shader};

use crate::code::Code;
use crate::environment::Environment;
use crate::grid::{Grid, Thread, bad_inputs};
use crate::kernel::LANES;
use crate::machine::{Machine, Observer};
use crate::program::{Program, Space};
use crate::stages::StageIo;
use crate::stages::raster::Mesh;
use crate::stages::shapes::Geometry;
use crate::{Baseline, Fallible, Inputs, Outcome};

/// A shader that is ready to run, as often as is needed.
pub struct Dispatch<'a> {
    shader: &'a Shader,
    inputs: &'a Inputs,
    baseline: Baseline<'a>,
    entry: &'a Entry,
    grid: Grid,
    program: Program,
    code: Code,
    /// What a vertex shader is given, when it feeds a pixel shader.
    pub geometry: Option<&'a Geometry>,
}

/// Is given each group with how far the run has come, and says whether to go on.
type GroupVisitor<'v, 'a> = &'v mut dyn FnMut(&mut Machine<'a>, &[Thread], [u32; 2]) -> Fallible<bool>;

impl<'a> Dispatch<'a> {
    pub fn new(shader: &'a Shader, inputs: &'a Inputs, baseline: Baseline<'a>, is_observed: bool) -> Fallible<Self> {
        let module = &shader.module;
        let entry = runnable_entry(shader)?;
        let grid = Grid::new(module, entry, inputs)?;
        let program = Program::new(shader, entry)?;
        let code = Code::new(module, &program, !is_observed)?;
        let registers = grid.lanes().next_multiple_of(LANES).saturating_mul(4 * code.rows as usize);
        // Each byte of memory has another that says whether it is set.
        let memory = grid.lanes().saturating_mul(2 * program.memory[Space::Thread as usize].len());
        if registers.saturating_add(memory) > limits::RUN_GROUP_BYTES {
            let message = format!("a thread group is past the limit of {} bytes for a run", limits::RUN_GROUP_BYTES);
            return Err(Diagnostic::limit(module.global_span(entry.function), message).into());
        }
        Ok(Dispatch { shader, inputs, baseline, entry, grid, program, code, geometry: None })
    }

    pub fn run(&self, progress: &mut dyn FnMut(u32, u32)) -> Fallible<Outcome> {
        let mut machine = self.machine()?;
        self.each_group(&mut machine, &mut |machine, threads, [done, total]| {
            machine.run_group(threads)?;
            progress(done, total);
            Ok(true)
        })?;
        Ok(machine.finish())
    }

    /// Runs the group of a thread for an observer. The groups before it run too, if it reads what they can write.
    pub fn observe(&self, thread: [u32; 3], observer: &mut dyn Observer) -> Fallible<(Outcome, Fallible)> {
        let lane_in = |threads: &[Thread]| threads.iter().position(|it| it.global == thread && !it.helper);
        // Several triangles may cover a pixel. The last that is not discarded is the one to be seen.
        let mut dry_run = self.machine()?;
        let mut chosen: Option<(u32, bool)> = None;
        let mut number = 0;
        self.each_group(&mut dry_run, &mut |machine, threads, _| {
            number += 1;
            let Some(lane) = lane_in(threads) else { return Ok(true) };
            let is_alone = self.baseline.mesh.is_none();
            let has_ended = is_alone && number == 1 || machine.run_group(threads).is_ok();
            let is_kept = is_alone || !has_ended || !machine.threads[lane].helper;
            if is_kept || chosen.is_none_or(|(_, was_kept)| !was_kept) {
                chosen = Some((number, is_kept));
            }
            Ok(has_ended && !is_alone)
        })?;
        let (chosen, _) = chosen.ok_or_else(|| self.no_such_thread(thread))?;

        let mut machine = self.machine()?;
        let mut observer = Some(observer);
        let mut number = 0;
        let result = self.each_group(&mut machine, &mut |machine, threads, _| {
            number += 1;
            if number == chosen {
                machine.observer = lane_in(threads).zip(observer.take().map(|observer| observer as _));
            }
            if dry_run.checker.has_read_uav || lane_in(threads).is_some() {
                machine.run_group(threads)?;
            }
            Ok(number < chosen)
        });
        Ok((machine.finish(), result))
    }

    fn no_such_thread(&self, [x, y, z]: [u32; 3]) -> Box<Diagnostic> {
        let [width, height, depth] = self.grid.extent;
        let setting = match self.entry.stage {
            ShaderStage::Pixel if self.baseline.mesh.is_some() => {
                return bad_inputs(format!("no triangle covers the pixel ({x}, {y})"));
            }
            ShaderStage::Pixel => "picture",
            ShaderStage::Vertex | ShaderStage::Domain => "vertices",
            ShaderStage::Geometry | ShaderStage::Hull => "primitives",
            _ => "dispatch",
        };
        let message = format!(
            "there is no thread ({x}, {y}, {z}): the run has {width} by {height} by {depth}, which '{setting}' in the inputs changes"
        );
        Diagnostic::error("usage", Span::NONE, message).into()
    }

    fn machine(&self) -> Fallible<Machine<'_>> {
        let mut stage = StageIo::new(self.entry, self.grid, self.inputs, self.baseline.mesh.is_some())?;
        stage.geometry = self.geometry;
        let environment = Environment::new(self.shader, self.inputs, self.baseline);
        Ok(Machine::new(&self.shader.module, &self.program, &self.code, stage, environment))
    }

    fn each_group<'m>(&self, machine: &mut Machine<'m>, visit: GroupVisitor<'_, 'm>) -> Fallible {
        if let Some(mesh) = self.baseline.mesh {
            return self.each_group_of_mesh(mesh, machine, visit);
        }
        let mut threads = Vec::new();
        let total = self.grid.group_count();
        for number in 0..total {
            self.grid.threads(number, &mut threads);
            if !visit(machine, &threads, [number + 1, total])? {
                break;
            }
        }
        Ok(())
    }

    /// Each group has some quads of one triangle.
    fn each_group_of_mesh<'m>(&self, mesh: &Mesh, machine: &mut Machine<'m>, visit: GroupVisitor<'_, 'm>) -> Fallible {
        let triangles = mesh.set_up(self.entry, &self.grid)?;
        let total = triangles.len() as u32;
        let mut threads = Vec::new();
        for (triangle, done) in triangles.into_iter().zip(1..) {
            let mut quads = triangle.quads().peekable();
            machine.stage.triangle = Some(triangle);
            while let Some(quad) = quads.next() {
                threads.extend(machine.stage.cover(self.grid.quad(quad)).into_iter().flatten());
                if threads.len() == self.grid.lanes() || quads.peek().is_none() && !threads.is_empty() {
                    if !visit(machine, &threads, [done, total])? {
                        return Ok(());
                    }
                    threads.clear();
                }
            }
        }
        Ok(())
    }
}

fn runnable_entry(shader: &Shader) -> Fallible<&Entry> {
    let module = &shader.module;
    match &shader.entries[..] {
        [entry] if entry.stage.is_library_only() => {
            let message = format!("{} shaders cannot be run", entry.stage.name());
            Err(Diagnostic::unsupported(module.global_span(entry.function), message).into())
        }
        [entry] if entry.functions().all(|function| !module.is_declaration(function)) => Ok(entry),
        _ => Err(Diagnostic::unsupported(Span::NONE, "only a module with exactly one entry point can be run").into()),
    }
}
