//! The debugger: runs a shader, and follows one thread through its source.

mod culprits;
mod dwarf;
mod dwarf_types;
mod recorder;
mod statements;
mod symbols;
mod values;

use diagnostics::{Diagnostic, Span};
use driver::{Report, Stepping};
use interpreter::Fault;
use ir::text::Line;
use ir::{Inst, Module};
use recorder::Recorder;
use rustc_hash::FxHashMap;
pub(super) use statements::place_before_line;
use symbols::Symbols;

use super::{Inputs, Trace};
use crate::json::{Language, Recording, RunFault, Wave, WaveLane};

/// A recording, and the lanes at the step that was asked for.
type Recorded = (Recording, Vec<WaveLane>);

impl Trace {
    /// Records a thread's steps. With no stage, HLSL is run as it is written, so that every statement and variable is
    /// there. `thread` is `SV_DispatchThreadID`, a pixel or a vertex.
    pub fn debug(&mut self, stage: Option<usize>, inputs: &Inputs, thread: [u32; 3]) -> Recording {
        self.try_debug(stage, inputs, thread).0
    }

    /// Like [`Trace::debug`], with its error also as a report that can be printed.
    pub fn try_debug(&mut self, stage: Option<usize>, inputs: &Inputs, thread: [u32; 3]) -> (Recording, Report) {
        let ((recording, _), report) = self.record_thread(stage, inputs, thread, None);
        (recording, report)
    }

    /// The variables of each lane in a thread's wave, at a step of that thread's recording.
    pub fn wave(&mut self, stage: Option<usize>, inputs: &Inputs, thread: [u32; 3], step: u32) -> Wave {
        let ((recording, lanes), report) = self.record_thread(stage, inputs, thread, Some(step));
        let missing = Diagnostic::error("run-step", Span::NONE, format!("the thread has no step {step}"));
        Wave { error: lanes.is_empty().then(|| recording.error.unwrap_or_else(|| report.finding(&missing))), lanes }
    }

    /// Whether the input is a container or IR with source lines of its own, as `-Zi` gives them.
    pub fn has_debug_info(&mut self) -> bool {
        self.snapshot(0).is_some_and(|input| input.shader.module.named_metadata("llvm.dbg.cu").is_some())
    }

    fn record_thread(
        &mut self,
        stage: Option<usize>,
        inputs: &Inputs,
        thread: [u32; 3],
        step: Option<u32>,
    ) -> (Recorded, Report) {
        let mut report = Report { sources: self.report.sources.clone(), ..Report::default() };
        let recorded = self.try_record(stage, inputs, thread, step, &mut report);
        let mut recorded = report.record(recorded).unwrap_or_default();
        recorded.0.error = report.findings().pop();
        (recorded, report)
    }

    /// `report` gets the sources that the steps are in, and any error that comes after some of them.
    fn try_record(
        &mut self,
        stage: Option<usize>,
        inputs: &Inputs,
        thread: [u32; 3],
        step: Option<u32>,
        report: &mut Report,
    ) -> Result<Recorded, Diagnostic> {
        let index = stage.unwrap_or(self.first_module_stage());
        let snapshot = self.runnable(index)?;
        let stepping = if stage.is_some() { Stepping::Statements } else { Stepping::AsWritten };
        let is_hlsl = self.summary.language == Language::Hlsl;
        let variant = is_hlsl.then(|| self.variant(stepping, index, None)).transpose()?;
        let (shader, sources) = variant.as_ref().map_or((&snapshot.shader, &self.report.sources), |it| (&it.0, &it.1));
        let module = &shader.module;
        let symbols = Symbols::new(module, sources);

        let located = Report { sources: symbols.sources.clone(), ..Report::default() };
        let line_of = |inst: Inst| snapshot.line_of(Line::Inst(inst)).unwrap_or(0);
        let has_instructions = step.is_none() && (stage.is_some() || !is_hlsl);
        let mut recorder = Recorder::new(module, &symbols, &located, has_instructions.then_some(&line_of));
        recorder.wave = step.map(|step| (step, Vec::new()));
        let names = self.names();
        let inputs = inputs.without_pictures();
        let ((outcome, error), _) = self.with_baseline(&inputs, &names, &[], |inputs, baseline| {
            interpreter::observe(shader, inputs, baseline, thread, &mut recorder)
        })?;

        report.sources = symbols.sources.clone();
        report.diagnostics.extend(error.map(|error| {
            let inst = error.inst.map(|index| Inst::from_index(index as usize));
            Diagnostic { span: inst.and_then(|inst| symbols.spans.get(&inst).copied()).unwrap_or(error.span), ..error }
        }));
        let lanes = recorder.wave.take().map_or(Vec::new(), |(_, lanes)| lanes);
        let faults = describe_faults(&outcome.faults, &located, &|inst| symbols.span(module, inst));
        Ok((Recording { faults, ..recorder.finish() }, lanes))
    }
}

/// The faults of a run of a module, at their places in the source.
pub(super) fn locate_faults(faults: &[Fault], module: &Module, report: &Report) -> Vec<RunFault> {
    if faults.is_empty() || module.named_metadata("llvm.dbg.cu").is_none() {
        return describe_faults(faults, report, &|inst| module.span(inst));
    }
    let symbols = Symbols::new(module, &report.sources);
    let located = Report { sources: symbols.sources.clone(), ..Report::default() };
    describe_faults(faults, &located, &|inst| symbols.span(module, inst))
}

/// Those of one kind on one line become one, since a vector's or an unrolled loop's are many instructions.
fn describe_faults(faults: &[Fault], report: &Report, span_of: &dyn Fn(Inst) -> Span) -> Vec<RunFault> {
    let mut described: Vec<RunFault> = Vec::new();
    let mut known = FxHashMap::default();
    for fault in faults {
        let span = span_of(fault.inst);
        let index = *known.entry((fault.kind, report.sources.line(span).ok_or(fault.inst))).or_insert_with(|| {
            let (file, line, column) = position(report, span);
            let Fault { kind, thread, ref message, .. } = *fault;
            described.push(RunFault {
                code: kind.code().into(),
                message: message.clone(),
                file,
                line,
                column,
                thread,
                count: 0,
            });
            described.len() - 1
        });
        described[index].count = described[index].count.max(fault.count);
    }
    described
}

/// A file, a line and a column.
fn position(report: &Report, span: Span) -> (String, u32, u32) {
    report.place(span).map(|place| (place.file, place.line, place.column)).unwrap_or_default()
}
