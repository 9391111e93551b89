//! Shrinks a module by delta debugging, as `llvm-reduce` does, for as long as it still shows a fault.
//!
//! Every candidate is printed and compiled from its text, so the result shows the fault just as it is saved.

mod edits;

use diagnostics::{Diagnostic, Span};
use driver::json::Language;
use driver::steps::{self, Detail};
use driver::{Files, Input, MemoryFiles, Options, Report, compile};
use inspect::json::Verdict;
use inspect::{Inputs, Trace};
use ir::text::PrintOptions;
use shader::Shader;

use self::edits::{EDITS, Edit};
use crate::json::Reduction;

/// What must stay true of a module.
pub enum Goal<'a> {
    /// An error has this text in its message, or this as its code.
    Error(&'a str),
    /// The pass of the stage with this id changes what the shader computes from the inputs.
    ChangedResults { stage: &'a str, inputs: &'a Inputs },
}

struct Reducer<'a> {
    options: Options,
    goal: &'a Goal<'a>,
    shader: Shader,
    best: Reduction,
    progress: &'a mut dyn FnMut(&Reduction),
}

/// Reduces IR, or the IR that HLSL is turned into. `progress` is told of each smaller module, so a caller that is
/// stopped early still has the last one.
pub fn reduce(
    input: Input<'_>,
    options: &Options,
    files: &mut dyn Files,
    goal: &Goal<'_>,
    progress: &mut dyn FnMut(&Reduction),
) -> Result<Reduction, Report> {
    let mut report = Report::default();
    let Some(shader) = steps::start(input, options, files, Detail::EveryStage, &mut report).shader else {
        let message = "there is no module to reduce, as the input itself has errors";
        report.diagnostics.push(Diagnostic::error("reduce-goal", Span::NONE, message));
        return Err(report);
    };
    let instructions = shader.module.inst_count() as u32;
    let best = Reduction { ir: String::new(), instructions, original_instructions: instructions, attempts: 0 };
    let mut options = options.clone();
    options.language = Some(Language::Ir);
    options.part = None;
    let mut reducer = Reducer { options, goal, shader: shader.clone(), best, progress };
    if !reducer.adopt_if_faulty(shader) {
        let message = match goal {
            Goal::Error(text) => format!("no error of this module has '{text}' in its message, or as its code"),
            Goal::ChangedResults { stage, .. } => format!("no stage '{stage}' changes the results of this module"),
        };
        report.diagnostics.truncate(0);
        report.diagnostics.push(Diagnostic::error("reduce-goal", Span::NONE, message));
        return Err(report);
    }
    while EDITS.iter().fold(false, |has_shrunk, edit| reducer.apply_in_chunks(edit) | has_shrunk) {}
    Ok(reducer.best)
}

impl Reducer<'_> {
    /// Tries the edit on all its targets at once, then on halves, and so on down to single ones. Targets are tried from
    /// the last, since users come after what they use.
    fn apply_in_chunks(&mut self, edit: &Edit) -> bool {
        let mut targets = (edit.targets)(&self.shader.module);
        let mut size = targets.len();
        let mut has_shrunk = false;
        while size > 0 {
            let mut remaining = Vec::new();
            for chunk in targets.rchunks(size) {
                let mut candidate = self.shader.clone();
                let edits = candidate.module.edit_count();
                (edit.apply)(&mut candidate.module, chunk);
                candidate.forget_erased_globals();
                if candidate.module.edit_count() == edits {
                    continue;
                } else if ir::verify(&candidate.module).is_empty() && self.adopt_if_faulty(candidate) {
                    has_shrunk = true;
                } else {
                    remaining.extend(chunk.iter().rev().cloned());
                }
            }
            remaining.reverse();
            targets = remaining;
            size = size.min(targets.len()).div_ceil(2) * usize::from(size > 1);
        }
        has_shrunk
    }

    fn adopt_if_faulty(&mut self, candidate: Shader) -> bool {
        let ir = shader_metadata::print_with_facts(&candidate, PrintOptions::default()).text;
        self.best.attempts += 1;
        if ir == self.best.ir || !self.shows_fault(&ir) {
            return false;
        }
        self.best.ir = ir;
        self.best.instructions = candidate.module.inst_count() as u32;
        self.shader = candidate;
        (self.progress)(&self.best);
        true
    }

    fn shows_fault(&self, ir: &str) -> bool {
        let input = Input { name: "reduced.ll", bytes: ir.as_bytes() };
        let files = &mut MemoryFiles::default();
        match *self.goal {
            Goal::Error(text) => {
                let is_wanted =
                    |found: &Diagnostic| found.is_error() && (found.code == text || found.message.contains(text));
                compile(input, &self.options, files).report.diagnostics.iter().any(is_wanted)
            }
            Goal::ChangedResults { stage, inputs } => {
                let mut trace = Trace::focused(input, &self.options, files, &|| 0.0, Some(stage));
                let found = trace.find(stage);
                found.exact && trace.check_pass(found.index as usize, inputs).verdict == Verdict::Different
            }
        }
    }
}
