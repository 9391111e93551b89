//! Takes an input to its first shader, and runs passes on it.

use diagnostics::{Diagnostic, Severity, Span};
use ir::{Dialect, Module, check_complexity};
use shader::Shader;
use shader_metadata::Imported;

use crate::json::EntrySuggestion;
use crate::pipeline::{Pass, Step, When, is_source_stage};
use crate::report::USAGE;
use crate::{Files, Input, Language, Options, PreambleCache, Report, binary, frontend, pass_list};

/// Whether anyone will read the stages, or only the container.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    ContainerOnly,
    EveryStage,
}

/// What there is before the first pass.
#[derive(Default)]
pub struct Start {
    /// For HLSL, when [`Detail::EveryStage`] or `-P` asks for it.
    pub preprocessed: Option<hlsl_syntax::Preprocessed>,
    /// For HLSL, when every stage is wanted.
    pub entries: Vec<EntrySuggestion>,
    /// Also when its metadata has errors, so that they can be shown beside it.
    pub shader: Option<Shader>,
    /// Errors that keep the shader only from a container, when every stage is wanted. The caller reports them.
    pub deferred: Vec<Diagnostic>,
    /// For a `rootsig` target, which has no module.
    pub container: Option<Vec<u8>>,
}

pub fn start(input: Input<'_>, options: &Options, files: &mut dyn Files, detail: Detail, report: &mut Report) -> Start {
    start_with(input, options, files, &mut PreambleCache::default(), detail, report)
}

/// The warnings that it reports have their final severity.
pub fn start_with(
    input: Input<'_>,
    options: &Options,
    files: &mut dyn Files,
    cache: &mut PreambleCache,
    detail: Detail,
    report: &mut Report,
) -> Start {
    report.diagnostics.extend(options.warnings());
    apply_warning_flags(options, 0, report);
    let language = language_of(input, options);
    let (mut start, import_errors) = match language {
        Language::Hlsl => (frontend::generate(input, options, files, cache, detail, report), Vec::new()),
        Language::Ir => {
            Start::of_import(input.parse_ir(options.triple.as_deref(), options.part.as_deref(), detail, report))
        }
        Language::Container => Start::of_import(binary::read(input, report)),
    };
    // The front end has judged its own warnings, since a pragma overrules the flags.
    let judged = if language == Language::Hlsl { report.diagnostics.len() } else { 0 };
    if let Some(shader) = start.shader.as_ref().filter(|_| report.is_ok()) {
        report.diagnostics.extend(misapplied_flag(language, shader, options));
        let has_source = language == Language::Hlsl || shader_metadata::has_llvm_debug_info(&shader.module);
        report.diagnostics.extend(options.debug_info_warning().filter(|_| !has_source));
        report.record(check_complexity(&shader.module));
    }
    start.shader.iter_mut().for_each(|shader| shader.settings.keeps_reflection = options.keeps_reflection);
    start.shader = start.shader.filter(|_| report.is_ok());
    report.diagnostics.extend(import_errors);
    apply_warning_flags(options, judged, report);
    start
}

impl Start {
    fn of_import(imported: Option<Imported>) -> (Start, Vec<Diagnostic>) {
        match imported {
            Some(Imported { shader, errors }) => (Start { shader: Some(shader), ..Start::default() }, errors),
            None => Default::default(),
        }
    }
}

pub fn language_of(input: Input<'_>, options: &Options) -> Language {
    options.language.filter(|_| !container::is_binary(input.bytes)).unwrap_or_else(|| input.language())
}

/// What to say of a flag that is meant for input in another language.
fn misapplied_flag(language: Language, shader: &Shader, options: &Options) -> Option<Diagnostic> {
    let usage = |message: String| Diagnostic::error(USAGE, Span::NONE, message);
    if options.passes.is_some() && options.start_after.is_some() {
        return Some(usage("'-passes' names all that runs, so it takes no '-start-after'".into()));
    }
    if language != Language::Ir && (options.triple.is_some() || options.part.is_some()) {
        return Some(usage("'-mtriple' and '-part' are for LLVM IR alone".into()));
    }
    if language == Language::Hlsl {
        let id = options.start_after.as_ref().filter(|id| !is_source_stage(id))?;
        return Some(usage(format!("'-start-after {id}' takes that stage's IR, and this is HLSL")));
    }
    if options.preprocess_only {
        return Some(usage("'-P' is for HLSL alone".into()));
    }
    let (own, asked) = shader.settings.target.profile().zip(options.profile).filter(|(own, asked)| own != asked)?;
    let message = format!("'-T {asked}' has no effect: the module's own target is {own}");
    Some(Diagnostic::warning("target-ignored", Span::NONE, message))
}

/// The steps that are left to run on `module`. DXIL only has to be validated.
pub fn plan(module: &Module, options: &Options, report: &mut Report) -> Vec<Step> {
    if let Some(names) = &options.passes {
        let passes = pass_list::resolve(names, options.pass_variant, module);
        report.record(pass_list::check_order(&passes, module));
        return Step::of_list(&passes);
    }
    let mut steps = Step::of_compile(!options.unoptimized, !options.skip_validation);
    if module.dialect() == Dialect::Dxil37 {
        // A stage's text may be from before reflection was stripped, and stripping twice changes nothing.
        let is_due = |step: &Step| options.start_after.is_some() && step.name() == directx::strip_reflection::PASS.name;
        steps.retain(|step| step.when == When::Validating || is_due(step));
        // DXIL is validated even where it comes from the last stage, so only the id is checked.
        options.start_after.iter().for_each(|id| skip_through(id, &mut Vec::new(), report));
    } else if let Some(id) = &options.start_after {
        skip_through(id, &mut steps, report);
    }
    steps
}

/// Drops the steps up to and including the one named.
pub fn skip_through(id: &str, steps: &mut Vec<Step>, report: &mut Report) {
    match crate::nearest_step(id) {
        Some(last) => steps.retain(|step| step.is_after(last)),
        None if is_source_stage(id) => {}
        None => {
            report.diagnostics.push(Diagnostic::error(USAGE, Span::NONE, format!("there is no stage named '{id}'")))
        }
    }
}

/// Runs steps until one fails.
pub fn run_steps(steps: &[Step], shader: &mut Shader, report: &mut Report) {
    for &step in steps {
        if report.is_ok() {
            run_step(step, shader, report);
        }
    }
}

pub fn run_step(step: Step, shader: &mut Shader, report: &mut Report) {
    shader.module.begin_step(step.number());
    run_pass(step.pass, shader, report);
}

pub fn run_pass(pass: &dyn Pass, shader: &mut Shader, report: &mut Report) {
    let edits = shader.module.edit_count();
    let blocks = shader.module.block_ids();
    pass.run(shader, &mut report.diagnostics);
    shader.forget_erased_globals();
    let module = &shader.module;
    // Inlining and unrolling can make what the input did not have.
    if module.block_ids() != blocks && report.is_ok() {
        report.record(check_complexity(module));
    }
    if cfg!(debug_assertions) && report.is_ok() && module.edit_count() != edits {
        assert_valid(module, pass.name());
    }
}

/// Test builds verify between passes, so that a fault is blamed on the pass that made it.
pub fn assert_valid(module: &Module, maker: &str) {
    if let Some(error) = ir::verify(module).first() {
        let inst = error.inst.map(|index| ir::text::Printer::new(module).inst(ir::Inst::from_index(index as usize)));
        panic!("internal error: {maker} made invalid IR: {}\n  {}", error.message, inst.unwrap_or_default());
    }
}

/// Applies `-WX`, `-W`, `-no-warnings` and the pragmas to the diagnostics from `first` on.
pub fn apply_warning_flags(options: &Options, first: usize, report: &mut Report) {
    let judge = |diagnostic: &Diagnostic| {
        let level = || report.pragmas.severity_of(diagnostic, options.warning_level(diagnostic.code), &report.sources);
        let severity = if diagnostic.is_error() { Severity::Error } else { level()? };
        Some(Diagnostic { severity, ..diagnostic.clone() })
    };
    let kept: Vec<Diagnostic> = report.diagnostics[first..].iter().filter_map(judge).collect();
    report.diagnostics.truncate(first);
    report.diagnostics.extend(kept);
}
