//! A compile that can be asked about every stage.
//!
//! The pipeline runs once, and records little for each pass. A stage's module is made again when it is asked for, by
//! replaying from the nearest one that is kept.

mod analyses;
mod comparison;
mod debug;
mod decode;
mod findings;
mod history;
mod listing;
mod metadata;
mod pending;
mod pictures;
mod query;
mod readable;
mod reflection;
mod run;
mod snapshots;
mod variants;

use std::cell::OnceCell;

use diagnostics::{Diagnostic, Fault};
use driver::pipeline::{CODEGEN, INPUT, PREPROCESS, Pass, SourceStage, Step, When, is_source_stage};
use driver::steps::{self, Detail};
use driver::{Files, Input, Options, PreambleCache, Report, binary};
pub(crate) use metadata::describe_resource;
pub use pictures::check_linkage;
#[cfg(feature = "typescript")]
pub use query::Answers;
pub use query::{Answer, Query};
pub use run::{Inputs, Progress};
use shader::Shader;
use snapshots::Snapshots;

use crate::json::Language;
use crate::json::{Stage, StageMatch, StageSummary, Summary};

/// A compile with all its stages. A stage is named by its index in [`Summary::stages`].
pub struct Trace {
    summary: Summary,
    report: Report,
    container: Option<Vec<u8>>,
    preprocessed: Option<Preprocessed>,
    records: Vec<Record>,
    snapshots: Snapshots,
    options: Options,
    /// The errors at each `printf`, which are reported after the last pass that a run needs.
    deferred: Vec<Diagnostic>,
    /// Whether there was no other error by then.
    can_run: bool,
    textures: interpreter::TextureCache,
}

/// The first stage of HLSL, which is printed only if it is asked for.
struct Preprocessed {
    tokens: hlsl_syntax::Preprocessed,
    has_line_markers: bool,
    text: OnceCell<hlsl_syntax::PreprocessedText>,
}

type Choice<'a> = &'a dyn Fn(&'static dyn Pass) -> &'static dyn Pass;

/// What is noted of a stage on the way.
struct Record {
    step: Option<Step>,
    /// How many diagnostics there were by its end.
    diagnostics: usize,
    /// Of a stage that changed the module, once it has been counted.
    pending: Option<validation::Pending>,
    /// Likewise, once it has been asked for.
    described: Option<std::rc::Rc<metadata::Described>>,
}

impl Trace {
    /// Compiles, timing each pass by `clock`, which gives milliseconds.
    pub fn new(input: Input<'_>, options: &Options, files: &mut dyn Files, clock: &dyn Fn() -> f64) -> Trace {
        Trace::focused(input, options, files, clock, None)
    }

    /// The same, keeping what the stage with the id `focus` needs, so that its first answers take no replay.
    /// The last stage never takes one.
    pub fn focused(
        input: Input<'_>,
        options: &Options,
        files: &mut dyn Files,
        clock: &dyn Fn() -> f64,
        focus: Option<&str>,
    ) -> Trace {
        Trace::cached(input, options, files, &mut PreambleCache::default(), clock, focus)
    }

    /// The same, but not again for headers that have not changed since `cache` last saw them.
    pub fn cached(
        input: Input<'_>,
        options: &Options,
        files: &mut dyn Files,
        cache: &mut PreambleCache,
        clock: &dyn Fn() -> f64,
        focus: Option<&str>,
    ) -> Trace {
        Trace::with_passes(input, options, files, cache, clock, focus, &|pass| pass)
    }

    /// `choose` may put another pass in the place of each.
    fn with_passes(
        input: Input<'_>,
        options: &Options,
        files: &mut dyn Files,
        cache: &mut PreambleCache,
        clock: &dyn Fn() -> f64,
        focus: Option<&str>,
        choose: Choice<'_>,
    ) -> Trace {
        let mut report = Report::default();
        let began = clock();
        let start = steps::start_with(input, options, files, cache, Detail::EveryStage, &mut report);
        let language = steps::language_of(input, options);
        let target = start.shader.as_ref().and_then(|shader| shader.settings.target.profile()).or(options.profile);
        let mut trace = Trace {
            summary: Summary {
                ok: false,
                language,
                target: target.map(|profile| profile.to_string()),
                diagnostics: Vec::new(),
                stages: Vec::new(),
                files: report.sources.files().iter().map(|file| file.name.clone()).collect(),
                entries: start.entries,
            },
            report,
            container: (language == Language::Container).then(|| input.bytes.to_vec()).or(start.container),
            preprocessed: start.preprocessed.map(|tokens| Preprocessed {
                tokens,
                has_line_markers: options.preprocess_only,
                text: OnceCell::new(),
            }),
            records: Vec::new(),
            snapshots: Snapshots::default(),
            options: options.clone(),
            deferred: start.deferred,
            can_run: false,
            textures: interpreter::TextureCache::default(),
        };
        if trace.preprocessed.is_some() {
            trace.record(PREPROCESS, None, None, 0.0);
        }
        let first = if language == Language::Hlsl { CODEGEN } else { INPUT };
        trace.record(first, None, start.shader.as_ref(), clock() - began);
        if let Some(shader) = start.shader {
            trace.run_passes(shader, options, clock, focus, choose);
        }
        trace.can_run = trace.report.is_ok();
        trace.report.diagnostics.extend(std::mem::take(&mut trace.deferred));
        trace.summary.ok = trace.report.is_ok();
        trace.conclude();
        trace
    }

    fn run_passes(
        &mut self,
        mut shader: Shader,
        options: &Options,
        clock: &dyn Fn() -> f64,
        focus: Option<&str>,
        choose: Choice<'_>,
    ) {
        self.snapshots.pin(self.last(), shader.clone());
        let described = shader_metadata::has_llvm_debug_info(&shader.module).then(|| shader.clone());
        let mut is_counting = focus == Some(&self.summary.stages[self.last()].name);
        for mut step in steps::plan(&shader.module, options, &mut self.report) {
            step.pass = choose(step.pass);
            if !self.report.is_ok() || step.when == When::Validating && !self.deferred.is_empty() {
                break;
            }
            let id = step.id();
            let is_focus = focus == Some(&id);
            if is_focus {
                self.keep_as_last(&shader);
            }
            let began = clock();
            let edits = shader.module.edit_count();
            let known = self.report.diagnostics.len();
            steps::run_step(step, &mut shader, &mut self.report);
            let milliseconds = clock() - began;
            steps::apply_warning_flags(options, known, &mut self.report);
            // What a pass has half made when it meets a limit is huge, and tells nothing.
            let is_abandoned = self.report.diagnostics[known..].iter().any(|found| found.fault == Fault::Limit);
            let changed = (shader.module.edit_count() != edits && !is_abandoned).then_some(&shader);
            self.record(SourceStage { name: &id, summary: step.pass.summary() }, Some(step), changed, milliseconds);
            if is_abandoned {
                return;
            }
            if is_focus {
                self.keep_as_last(&shader);
            }
            // A stage tells which later one removes what is pending in it.
            is_counting |= is_focus;
            if is_counting {
                self.count_pending(self.last(), &shader.module);
            }
        }
        if self.report.is_ok()
            && self.deferred.is_empty()
            && self.container.is_none()
            && shader.module.dialect() == ir::Dialect::Dxil37
        {
            let container = binary::write(&shader, options, &mut self.report);
            let described = described.and_then(|input| driver::debug_info::compile_imported(input, options));
            let described = described.as_ref().unwrap_or(&shader);
            let finish = |bytes| {
                driver::parts::strip(
                    driver::debug_info::attach(bytes, described, &self.report.sources, options)?.0,
                    options,
                )
            };
            self.container = container.map(finish).and_then(|finished| self.report.record(finished));
        }
        self.snapshots.pin(self.state_of(self.last()), shader);
    }

    fn keep_as_last(&mut self, shader: &Shader) {
        self.snapshots.keep(self.state_of(self.last()), shader);
    }

    /// Notes a stage. `changed` is the shader, if the stage made or changed it.
    fn record(&mut self, stage: SourceStage<'_>, step: Option<Step>, changed: Option<&Shader>, milliseconds: f64) {
        let before = self.summary.stages.last().map_or(0, |previous| previous.instructions);
        let instructions = changed.map_or(before, |shader| shader.module.inst_count() as u32);
        let diagnostics = if stage.name == PREPROCESS.name { 0 } else { self.report.diagnostics.len() };
        self.summary.stages.push(StageSummary {
            name: stage.name.into(),
            pass: step.map(|step| step.pass.name().into()),
            group: analyses::group_of(step),
            summary: stage.summary.into(),
            changed: changed.is_some() || step.is_none(),
            instructions,
            delta: instructions as i32 - before as i32,
            milliseconds,
            first_error: None,
        });
        self.records.push(Record { step, diagnostics, pending: None, described: None });
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Whether the last stage can be run: there is no error, or only `printf`, which a container cannot hold.
    pub fn can_run(&self) -> bool {
        self.can_run
    }

    /// The signed container, unless there are errors. Where the input is a container, it is that one.
    pub fn container(&self) -> Option<&[u8]> {
        self.container.as_deref()
    }

    /// The stage with an id, or else the nearest: the last before its place in the pipeline, or one of its name.
    pub fn find(&self, id: &str) -> StageMatch {
        let stages = &self.summary.stages;
        if let Some(index) = stages.iter().position(|stage| stage.name == id) {
            return StageMatch { index: index as u32, exact: true };
        }
        let name = id.split_once('.').map_or(id, |(name, _)| name);
        let wanted = driver::nearest_step(id).or_else(|| Step::all().filter(|step| step.name() == name).last());
        let is_early_enough = |record: &Record| match (record.step, wanted) {
            (None, _) => true,
            (Some(step), Some(wanted)) => !step.is_after(wanted),
            (Some(_), None) => !is_source_stage(id),
        };
        StageMatch { index: self.records.iter().rposition(is_early_enough).unwrap_or(0) as u32, exact: false }
    }

    /// A stage's text, metadata and findings.
    pub fn stage(&mut self, index: usize) -> Option<Stage> {
        let StageSummary { name, changed, .. } = self.summary.stages.get(index)?.clone();
        let ir = match self.snapshot(index) {
            Some(snapshot) => snapshot.listing().text.clone(),
            None => self.preprocessed_at(index).map(|printed| printed.text.clone()).unwrap_or_default(),
        };
        let metadata = self.metadata(index);
        let diagnostics = self.findings_at(index);
        let pending = self.pending_at(index);
        let printer = self.records[index].step.zip(self.snapshot(index));
        let printed = printer.and_then(|(step, snapshot)| step.pass.print(&snapshot.shader, &mut Default::default()));
        Some(Stage { name, changed, ir, printed, metadata, diagnostics, pending })
    }

    fn preprocessed_at(&self, index: usize) -> Option<&hlsl_syntax::PreprocessedText> {
        let Preprocessed { tokens, has_line_markers, text } = self.preprocessed.as_ref().filter(|_| index == 0)?;
        Some(text.get_or_init(|| tokens.print(&self.report.sources, *has_line_markers)))
    }

    /// The index of the last stage.
    fn last(&self) -> usize {
        self.records.len() - 1
    }

    fn stage_name(&self, index: usize) -> String {
        self.summary.stages[index].name.clone()
    }

    /// The last stage up to `index` that changed something, whose module is therefore this one's too.
    fn state_of(&self, index: usize) -> usize {
        self.summary.stages[..=index].iter().rposition(|stage| stage.changed).unwrap_or(0)
    }
}
