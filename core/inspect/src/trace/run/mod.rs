//! Running the shader at any stage, and checking that no pass changes what it computes.

mod agreement;
mod compare;
mod pictures;
mod resources;
mod tables;

use std::collections::BTreeSet;
use std::rc::Rc;

pub(super) use agreement::Agreement;
use diagnostics::{Diagnostic, Span, limits};
use driver::{Input, Report, Stepping};
use dxil::eval::Scalar;
use dxil::resource::{Binding, Resource};
use interpreter::{Baseline, Cell, Draw, FileBytes, Location, Mesh, Outcome, Slot, TextureCache};
use shader::{BindingCall, Resources};
use tables::{Names, Values};

use super::Trace;
use super::snapshots::Snapshot;
use crate::json::{NonFinite, Picture, Run, StageCheck, ValueTable, Verdict};

/// Where resources go that would have had an automatic register, had a pass not dropped them.
const SPACE_OF_DROPPED: u32 = 0xffff_ff00;

/// How many of those are compared with all the others, to find them a usual register.
const MOST_DROPPED: usize = 256;

/// What a shader is run on. It deserialises from the JSON of an inputs file, and by default all is generated.
#[derive(Clone, Debug, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(transparent)]
pub struct Inputs(interpreter::Inputs);

/// Called with how many of how many thread groups are done.
pub type Progress<'a> = &'a mut dyn FnMut(u32, u32);

impl Default for Inputs {
    fn default() -> Inputs {
        Inputs(interpreter::Inputs::default()).with_seed(0)
    }
}

impl Inputs {
    /// Reads an inputs file.
    pub fn parse(input: Input<'_>) -> Result<Inputs, Report> {
        let mut report = Report::default();
        let Some(file) = input.load(&mut report).map(|file| report.sources.file(file)) else { return Err(report) };
        let locate = |(at, cause)| Diagnostic::error("run-inputs", file.span(at, at), cause);
        let parsed = interpreter::parse_json(&file.text).map_err(locate);
        report.record(parsed).ok_or(report)
    }

    /// Generates whatever is not given from this seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Inputs {
        self.0.seed = Some(seed);
        self
    }

    /// Draws a pixel shader at this width and height.
    #[must_use]
    pub fn with_picture(mut self, size: [u32; 2]) -> Inputs {
        self.0.picture = Some(size);
        self
    }

    /// Leaves out [`Run::results`], [`Run::types`] and [`Run::picture`], which for a large run take longer than it does.
    #[must_use]
    pub fn brief(mut self) -> Inputs {
        self.0.brief = Some(true);
        self
    }

    /// The same run, with no work spent on what a debugger does not show.
    pub(super) fn without_pictures(&self) -> Inputs {
        let mut inputs = self.clone().brief();
        inputs.0.watch = None;
        inputs.0.mark_non_finite = None;
        inputs.0.region = None;
        inputs.0.stride = None;
        inputs
    }

    /// The files that bindings name, and that have yet to be added.
    pub fn missing_files(&self) -> BTreeSet<String> {
        let named = self.0.bindings.iter().flat_map(|binding| binding.files());
        named.filter(|name| !self.0.files.contains_key(*name)).cloned().collect()
    }

    pub fn add_file(&mut self, name: String, bytes: Vec<u8>) {
        self.0.files.insert(name, FileBytes(bytes.into()));
    }
}

impl Trace {
    /// Lets this trace use the textures that another has decoded, and the other way round.
    pub fn share_textures(&mut self, other: &Trace) {
        self.textures = TextureCache::clone(&other.textures);
    }

    /// Runs the shader as it stands at a stage.
    pub fn run(&mut self, index: usize, inputs: &Inputs, progress: Progress<'_>) -> Run {
        self.try_run(index, inputs, progress)
            .unwrap_or_else(|report| Run { error: report.findings().pop(), ..Run::default() })
    }

    /// Like [`Trace::run`], with a failure as a report that can be printed.
    pub fn try_run(&mut self, index: usize, inputs: &Inputs, progress: Progress<'_>) -> Result<Run, Report> {
        let names = self.names();
        let (mut outcome, mesh_inputs) =
            self.interpret_unbounded(index, inputs, &names, &[], progress).map_err(|error| {
                let mut report = Report { sources: self.report.sources.clone(), ..Report::default() };
                report.diagnostics.push(error);
                report
            })?;
        let mut run = Run {
            inputs: names.tables(&outcome.read, &inputs.0.values),
            outputs: names.tables(&outcome.written, &Values::new()),
            pictures: pictures::of(&outcome, &names),
            printed: std::mem::take(&mut outcome.printed).into_iter().map(|printed| printed.text).collect(),
            non_finite: outcome.non_finite.take().map(|it| NonFinite {
                width: it.width,
                height: it.height,
                marks: it.marks,
            }),
            ..Run::default()
        };
        mesh_inputs.into_iter().for_each(|table| tables::merge(&mut run.inputs, table));
        // A watch moves the instructions, and may add faults of its own.
        if let Some(snapshot) = self.snapshot(index).filter(|_| inputs.0.watch.is_none()) {
            run.faults = super::debug::locate_faults(&outcome.faults, &snapshot.shader.module, &self.report);
        }
        for &(slot, count) in &outcome.unlisted {
            let label = slot.to_string();
            run.outputs.iter_mut().filter(|table| table.slot == label).for_each(|table| table.omitted += count as u32);
            run.unlisted.extend(outcome.buffers.iter().all(|given| given.0 != slot).then_some((label, count as u32)));
        }
        if inputs.0.brief == Some(true) {
            return Ok(run);
        }
        let mut add = |label: String, bytes: &[u8], ty: Scalar| {
            run.types.insert(label.clone(), if ty.is_float() { format!("f{}", ty.width()) } else { "int".into() });
            run.results.insert(
                label,
                bytes
                    .iter()
                    .flat_map(|byte| [byte >> 4, byte & 15])
                    .filter_map(|digit| char::from_digit(digit.into(), 16))
                    .collect(),
            );
        };
        outcome.buffers.iter().for_each(|(slot, bytes)| add(slot.to_string(), bytes, Scalar::I32));
        let is_given = |slot: Slot| outcome.buffers.iter().any(|given| given.0 == slot);
        let is_listed = |cell: &&Cell| inputs.0.seed.is_some() || !cell.place.contents_of().is_some_and(is_given);
        outcome.written.iter().filter(is_listed).for_each(|cell| add(cell.place.to_string(), &cell.bytes(), cell.ty));
        run.picture = outcome.pictures.into_iter().next().map(|picture| {
            let byte = |level: f32| {
                if picture.integers.is_some() { level.to_bits().min(255) as u8 } else { (level * 255.0).round() as u8 }
            };
            let colour = |pixel: &Option<[f32; 4]>| {
                pixel.map_or([0; 4], |[red, green, blue, _]| [byte(red), byte(green), byte(blue), 255])
            };
            Picture {
                output: picture.output,
                width: picture.width,
                height: picture.height,
                rgba: picture.pixels.iter().flat_map(colour).collect(),
            }
        });
        Ok(run)
    }

    /// Runs every stage on the same inputs, and tells `report` of each in turn. A pass is to blame if its stage differs
    /// from the last one before it that ran.
    pub fn check_every_pass(&mut self, inputs: &Inputs, report: &mut dyn FnMut(usize, StageCheck)) {
        let names = self.names();
        let mut read = Vec::new();
        let mut previous: Option<Outcome> = None;
        let mut unchanged = StageCheck { verdict: Verdict::NotRun, detail: String::new() };
        for index in 0..self.records.len() {
            if !self.summary.stages[index].changed {
                report(index, unchanged.clone());
                continue;
            }
            let check = match self.interpret(index, inputs, &names, &read, &mut |_, _| {}) {
                Ok(mut outcome) => {
                    let difference =
                        previous.as_ref().and_then(|previous| compare::first_difference(previous, &outcome));
                    read.append(&mut outcome.read);
                    previous = Some(outcome);
                    StageCheck {
                        verdict: if difference.is_some() { Verdict::Different } else { Verdict::Same },
                        detail: difference.unwrap_or_default(),
                    }
                }
                Err(error) => StageCheck { verdict: Verdict::NotRun, detail: error.message },
            };
            unchanged = if check.verdict == Verdict::NotRun {
                check.clone()
            } else {
                StageCheck { verdict: Verdict::Same, detail: String::new() }
            };
            report(index, check);
        }
    }

    /// Compares the results of one stage with those of the stage before it.
    pub fn check_pass(&mut self, index: usize, inputs: &Inputs) -> StageCheck {
        let names = self.names();
        let mut run = |index: usize, read: &[Cell]| self.interpret(index, inputs, &names, read, &mut |_, _| {});
        let outcomes = run(index.saturating_sub(1), &[]).and_then(|before| Ok((run(index, &before.read)?, before)));
        match outcomes.map(|(after, before)| compare::first_difference(&before, &after)) {
            Ok(Some(detail)) => StageCheck { verdict: Verdict::Different, detail },
            Ok(None) => StageCheck { verdict: Verdict::Same, detail: String::new() },
            Err(error) => StageCheck { verdict: Verdict::NotRun, detail: error.message },
        }
    }

    /// A run whose outcome lists all that it wrote, as a comparison needs.
    fn interpret(
        &mut self,
        index: usize,
        inputs: &Inputs,
        names: &Names,
        read: &[Cell],
        progress: Progress<'_>,
    ) -> Result<Outcome, Diagnostic> {
        let whole = Inputs(interpreter::Inputs::clone(&inputs.0).unabridged());
        let (outcome, _) = self.interpret_unbounded(index, &whole, names, read, progress)?;
        if !outcome.unlisted.is_empty() {
            let message = format!("a comparison is limited to runs that write {} scalars", limits::RUN_SCALARS);
            return Err(Diagnostic::limit(Span::NONE, message));
        }
        Ok(outcome)
    }

    /// Also gives the inputs that were read for the mesh that it draws.
    fn interpret_unbounded(
        &mut self,
        index: usize,
        inputs: &Inputs,
        names: &Names,
        read: &[Cell],
        progress: Progress<'_>,
    ) -> Result<(Outcome, Vec<ValueTable>), Diagnostic> {
        let snapshot = self.runnable(index)?;
        let watched =
            inputs.0.watch.as_ref().map(|watch| self.variant(Stepping::Off, index, Some(watch))).transpose()?;
        let shader = watched.as_ref().map_or(&snapshot.shader, |(shader, _)| shader);
        let (outcome, tables) = self.with_baseline(inputs, names, read, |inputs, baseline| {
            interpreter::run(shader, inputs, baseline, progress)
        })?;
        let relocate = |error| watched.iter().fold(error, |error, (_, sources)| self.relocate(&error, sources, ""));
        Ok((outcome.map_err(relocate)?, tables))
    }

    pub(super) fn runnable(&mut self, index: usize) -> Result<Rc<Snapshot>, Diagnostic> {
        // What a failing pass leaves need not be valid IR.
        let is_broken = !self.can_run
            && self.records.get(index).is_some_and(|record| record.step.is_some())
            && self.state_of(index) == self.last();
        let snapshot = self.snapshot(index).filter(|_| !is_broken);
        snapshot.ok_or_else(|| Diagnostic::error("run-stage", Span::NONE, "this stage has no module to run"))
    }

    /// Settles all that any stage of this shader is run on, and hands it to `run`. Also gives the inputs that were read
    /// for the mesh.
    pub(super) fn with_baseline<T>(
        &mut self,
        inputs: &Inputs,
        names: &Names,
        read: &[Cell],
        run: impl FnOnce(&interpreter::Inputs, Baseline<'_>) -> T,
    ) -> Result<(T, Vec<ValueTable>), Diagnostic> {
        let (mesh, tables) = inputs.0.draw.as_ref().map(|draw| self.make_mesh(inputs, draw)).transpose()?.unzip();
        let bindings = self.bindings(inputs, names)?;
        let named_values = |place: &Location, ty| names.given(&inputs.0.values, place, ty);
        let baseline = Baseline {
            resources: &names.resources,
            bindings: &bindings,
            read,
            named_values: Some(&named_values),
            mesh: mesh.as_ref(),
        };
        Ok((run(&inputs.0, baseline), tables.unwrap_or_default()))
    }

    fn make_mesh(&mut self, inputs: &Inputs, draw: &Draw) -> Result<(Mesh, Vec<ValueTable>), Diagnostic> {
        if inputs.0.picture.is_none() {
            return Err(Diagnostic::error("run-inputs", Span::NONE, "'draw' needs a 'picture' to draw in"));
        }
        let mut feeder = self.feeder(&draw.entry)?;
        let names = feeder.names();
        let snapshot = feeder.runnable(feeder.last())?;
        let bindings = feeder.bindings(inputs, &names)?;
        let named_values = |place: &Location, ty| names.given(&inputs.0.values, place, ty);
        let baseline = Baseline {
            resources: &names.resources,
            bindings: &bindings,
            named_values: Some(&named_values),
            ..Baseline::default()
        };
        let made = interpreter::make_mesh(&snapshot.shader, &inputs.0, draw, baseline);
        let (mesh, outcome) = made.map_err(|error| self.relocate(&error, &feeder.report.sources, ""))?;
        Ok((mesh, names.tables(&outcome.read, &inputs.0.values)))
    }

    pub(super) fn names(&mut self) -> Names {
        let first = self.snapshot(self.first_module_stage());
        let entry = first.as_ref().and_then(|first| first.shader.entry());
        Names {
            inputs: entry.map(|entry| entry.input.elements.clone()).unwrap_or_default(),
            outputs: entry.map(|entry| entry.output.elements.clone()).unwrap_or_default(),
            constants: entry.map(|entry| entry.patch_constant.elements.clone()).unwrap_or_default(),
            resources: self.settled_resources(),
            declarations: first.as_ref().map(|first| first.shader.declarations.clone()).unwrap_or_default(),
            buffers: self.buffers(),
        }
    }

    /// The resources as the first stage declares them, at the registers that they have in the end.
    fn settled_resources(&mut self) -> Vec<Resource> {
        let Some((first, last)) = self.snapshot(self.first_module_stage()).zip(self.snapshot(self.last())) else {
            return Vec::new();
        };
        let original = Resources::of(&first.shader);
        let kept = Resources::of(&last.shader).list;
        let mut settled = original.list.clone();
        let mut dropped = Vec::new();
        for (index, resource) in settled.iter_mut().enumerate().filter(|(_, resource)| !resource.name.is_empty()) {
            if original.calls(index).iter().any(|call: &BindingCall| call.order.is_some()) {
                let in_the_end = kept.iter().find(|other| other.name == resource.name).map(|other| other.binding);
                dropped.extend(in_the_end.is_none().then_some(index));
                resource.binding = in_the_end.unwrap_or(Binding { space: SPACE_OF_DROPPED, ..resource.binding });
            }
        }
        // Where it is free, a dropped resource keeps the register that its declaration suggests, so that it can be bound.
        for index in dropped.into_iter().take(MOST_DROPPED) {
            let wanted = original.list[index].binding;
            let class = settled[index].properties.class;
            let is_taken = |other: &Resource| {
                (other.properties.class, other.binding.space) == (class, wanted.space)
                    && other.binding.lower_bound <= wanted.upper_bound()
                    && wanted.lower_bound <= other.binding.upper_bound()
            };
            if !settled.iter().any(is_taken) {
                settled[index].binding = wanted;
            }
        }
        settled
    }
}

#[cfg(test)]
mod tests {
    use driver::{MemoryFiles, Options, pipeline};
    use ir::{BinaryOp, Opcode, Pass};

    use super::*;

    static ADD_BECOMES_SUB: Pass = Pass {
        name: "dse",
        summary: "",
        run: |module, _| {
            let is_add = |&inst: &ir::Inst| module.opcode(inst) == Opcode::Binary(BinaryOp::Add);
            let add = module.functions().flat_map(|func| module.function_insts(func)).find(is_add).unwrap();
            module.set_opcode(add, Opcode::Binary(BinaryOp::Sub));
        },
    };

    #[test]
    fn a_wrong_pass_is_caught_and_named() {
        let source =
            b"RWBuffer<uint> Out; [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { Out[i] = i + 10; }";
        let input = Input { name: "add.hlsl", bytes: source };
        let options = Options::parse(&["-T", "cs_6_0"]).unwrap();
        let sabotage =
            |pass: &'static dyn pipeline::Pass| if pass.name() == "dse" { &ADD_BECOMES_SUB as _ } else { pass };
        let mut trace = Trace::with_passes(
            input,
            &options,
            &mut MemoryFiles::default(),
            &mut Default::default(),
            &|| 0.0,
            None,
            &sabotage,
        );
        let mut culprits = Vec::new();
        trace.check_every_pass(&Inputs::default(), &mut |index, check| {
            culprits.extend((check.verdict == Verdict::Different).then_some((index, check.detail)))
        });
        let named: Vec<_> =
            culprits.iter().map(|(index, detail)| (&*trace.summary.stages[*index].name, &**detail)).collect();
        assert_eq!(named, [("dse", "u0 space0 (0,0,0,0).x was 10, and is 4294967286")]);
    }
}
