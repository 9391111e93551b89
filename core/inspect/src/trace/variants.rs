//! Other compiles of a trace's source: for the debugger, with a watched expression, or of another entry point.

use diagnostics::{Diagnostic, SourceMap, Span};
use driver::pipeline::When;
use driver::steps::{self, Detail};
use driver::{Input, MemoryFiles, Report, Stepping};
use dxil::target::{Profile, ShaderStage, Version};
use interpreter::{WATCH_FORMAT, Watch};
use shader::Shader;

use super::Trace;
use super::debug::place_before_line;
use crate::json::Language;

fn bad_inputs(message: String) -> Diagnostic {
    Diagnostic::error("run-inputs", Span::NONE, message)
}

impl Trace {
    /// The files that were read, with the input first.
    fn files(&self, setting: &str) -> Result<MemoryFiles, Diagnostic> {
        if self.summary.language != Language::Hlsl {
            return Err(Diagnostic::unsupported(Span::NONE, format!("'{setting}' needs the shader's HLSL")));
        }
        let mut files = MemoryFiles::default();
        for file in self.report.sources.files() {
            if files.0.iter().all(|(name, _)| *name != file.name) {
                files.0.push((file.name.clone(), file.text.to_string()));
            }
        }
        Ok(files)
    }

    /// The shader as it is at a stage, and its sources. Without a watch, its instructions have the ids of this trace's.
    pub(super) fn variant(
        &self,
        stepping: Stepping,
        stage: usize,
        watch: Option<&Watch>,
    ) -> Result<(Shader, SourceMap), Diagnostic> {
        let mut files = self.files("watch")?;
        watch.into_iter().try_for_each(|watch| self.insert_watch(watch, &mut files))?;
        let (name, text) = files.0[0].clone();
        let input = Input { name: &name, bytes: text.as_bytes() };
        let mut report = Report::default();
        let start =
            steps::start(input, &self.options.for_running(stepping), &mut files, Detail::EveryStage, &mut report);
        let passes = self.records[..=stage].iter().filter_map(|record| record.step);
        let passes: Vec<_> = passes.filter(|step| step.when != When::Validating).collect();
        let mut shader = start.shader;
        shader.iter_mut().for_each(|shader| steps::run_steps(&passes, shader, &mut report));
        let context = if watch.is_some() { "in the watched expression: " } else { "" };
        self.check_other(&report, context)?;
        Ok((shader.ok_or_else(|| bad_inputs("this input has no shader to run".into()))?, report.sources))
    }

    /// The front end sees the expression as the argument of a `printf`, on the line of its statement.
    fn insert_watch(&self, watch: &Watch, files: &mut MemoryFiles) -> Result<(), Diagnostic> {
        let name = watch.file.as_ref().unwrap_or(&files.0[0].0).clone();
        let source = self.report.sources.files().iter().find(|file| file.name == name);
        let source =
            source.ok_or_else(|| bad_inputs(format!("'watch' names '{name}', which the shader does not include")))?;
        let place = source.line_range(watch.line).and_then(|line| place_before_line(&source.text, line));
        let (offset, has_room) =
            place.ok_or_else(|| bad_inputs(format!("no statement starts on line {} of '{name}'", watch.line)))?;
        let call = format!("printf(\"{WATCH_FORMAT}\", ({}) * 1.0f)", watch.expression.replace(['\n', '\r'], " "));
        let inserted = if has_room { format!("{call}; ") } else { format!("if (({call}, false)) {{}} else ") };
        files.0.iter_mut().filter(|file| file.0 == name).for_each(|(_, text)| text.insert_str(offset, &inserted));
        Ok(())
    }

    /// The trace of the vertex or mesh shader that feeds this pixel shader.
    pub(super) fn feeder(&self, entry: &str) -> Result<Trace, Diagnostic> {
        let mut files = self.files("draw")?;
        let profile = self.options.profile.filter(|profile| profile.stage == ShaderStage::Pixel);
        let model = profile.ok_or_else(|| bad_inputs("'draw' is for a pixel shader".into()))?.model;
        let profile = match self.summary.entries.iter().any(|it| it.name == entry && it.target.starts_with("ms")) {
            true => Profile { stage: ShaderStage::Mesh, model: model.max(Version { major: 6, minor: 5 }) },
            false => Profile { stage: ShaderStage::Vertex, model },
        };
        let (name, text) = files.0[0].clone();
        let options = self.options.for_running(Stepping::Off).for_entry(entry, profile);
        let mut trace = Trace::new(Input { name: &name, bytes: text.as_bytes() }, &options, &mut files, &|| 0.0);
        trace.share_textures(self);
        if !trace.can_run() {
            self.check_other(&trace.report, &format!("in '{entry}', as {profile}: "))?;
        }
        Ok(trace)
    }

    /// The first error of another compile.
    fn check_other(&self, report: &Report, context: &str) -> Result<(), Diagnostic> {
        let error = report.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        error.map_or(Ok(()), |error| Err(self.relocate(error, &report.sources, context)))
    }

    /// An error from another compile, at the same line of this one's sources.
    pub(super) fn relocate(&self, error: &Diagnostic, sources: &SourceMap, context: &str) -> Diagnostic {
        let span = sources.line(error.span).and_then(|(file, line)| {
            let own = self.report.sources.files().iter().find(|own| own.name == sources.file(file).name)?;
            let line = own.line_range(line)?;
            Some(own.span(line.end - own.text[line.clone()].trim_start().len(), line.end))
        });
        let moved = Diagnostic::error(error.code, span.unwrap_or(Span::NONE), format!("{context}{}", error.message));
        Diagnostic { fault: error.fault, ..moved }
    }
}
