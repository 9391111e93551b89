//! Stand-ins for LLVM's `opt` and `llc`, with their flags.

use diagnostics::{Diagnostic, Span};
use directx::Printer;
use ir::text::{PrintOptions, print_listing};
use shader::Shader;
use shader_metadata::Imported;

use crate::pipeline::{Pass, Step, When, find_pass};
use crate::report::USAGE;
use crate::{Input, Report, UsageError, binary, steps};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LlvmTool {
    /// Runs the named passes.
    Opt,
    /// Runs the DirectX passes.
    Llc,
}

/// The flags of `opt` or `llc`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolOptions {
    /// `-` is standard input.
    pub input: String,
    /// `-` is standard output.
    pub output: String,
    tool: LlvmTool,
    passes: Vec<String>,
    triple: Option<String>,
    writes_object: bool,
    writes_nothing: bool,
    start_after: Option<String>,
    stop_after: Option<String>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ToolOutput {
    pub report: Report,
    /// What the printers of analyses said, which LLVM sends to standard error.
    pub printed: String,
    /// Text or a container, unless there are errors or none is wanted.
    pub output: Option<Vec<u8>>,
}

enum Action {
    Run(&'static dyn Pass),
    Print(Printer),
    Verify,
}

impl Action {
    fn reads_shader(self) -> bool {
        match self {
            Action::Run(pass) => pass.reads_shader(),
            Action::Print(_) => true,
            Action::Verify => false,
        }
    }
}

impl ToolOptions {
    pub fn parse<S: AsRef<str>>(tool: LlvmTool, args: &[S]) -> Result<ToolOptions, UsageError> {
        let mut options = ToolOptions {
            input: "-".into(),
            output: "-".into(),
            tool,
            passes: Vec::new(),
            triple: None,
            writes_object: false,
            writes_nothing: false,
            start_after: None,
            stop_after: None,
        };
        let mut args = args.iter().map(AsRef::as_ref);
        while let Some(arg) = args.next() {
            match arg.strip_prefix("--").or(arg.strip_prefix('-')).filter(|flag| !flag.is_empty()) {
                Some(flag) => options.apply(flag, &mut args)?,
                None if options.input == "-" => options.input = arg.into(),
                None => return Err(UsageError::new(format!("'{arg}' is a second input; give only one"))),
            }
        }
        Ok(options)
    }

    fn apply(&mut self, flag: &str, rest: &mut dyn Iterator<Item = &str>) -> Result<(), UsageError> {
        let (name, joined) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value.to_owned())));
        let value = || {
            joined
                .or_else(|| rest.next().map(Into::into))
                .ok_or_else(|| UsageError::new(format!("'-{name}' needs a value")))
        };
        match (self.tool, name) {
            (_, "o") => self.output = value()?,
            (_, "mtriple") => self.triple = Some(value()?),
            (LlvmTool::Opt, "S") | (LlvmTool::Llc, "O0" | "O1" | "O2" | "O3") => {}
            (LlvmTool::Opt, "disable-output") => self.writes_nothing = true,
            (LlvmTool::Opt, "passes" | "p") => self.add_passes(&value()?)?,
            (LlvmTool::Opt, _) if action(name).is_some() => self.passes.push(name.into()),
            (LlvmTool::Llc, "start-after") => self.start_after = Some(value()?),
            (LlvmTool::Llc, "stop-after") => self.stop_after = Some(value()?),
            (LlvmTool::Llc, "filetype") => match &*value()? {
                "asm" => self.writes_object = false,
                "obj" => self.writes_object = true,
                "null" => self.writes_nothing = true,
                other => {
                    return Err(UsageError::new(format!("the file type is 'asm', 'obj' or 'null', not '{other}'")));
                }
            },
            _ => return Err(UsageError::new(format!("unknown flag or pass '-{flag}'"))),
        }
        Ok(())
    }

    /// Every pass runs on the whole module, so `function(...)` and its kin only group.
    fn add_passes(&mut self, pipeline: &str) -> Result<(), UsageError> {
        for item in pipeline.split(',') {
            let name = item.rsplit('(').next().unwrap_or(item).trim_end_matches(')');
            action(name).ok_or_else(|| UsageError::new(format!("unknown pass '{name}'")))?;
            self.passes.push(name.into());
        }
        Ok(())
    }
}

fn action(name: &str) -> Option<Action> {
    let printer = directx::PRINTERS.iter().find(|printer| printer.0 == name).map(|printer| Action::Print(printer.1));
    printer.or_else(|| find_pass(name).map(Action::Run)).or((name == "verify").then_some(Action::Verify))
}

/// Does what `opt` or `llc` would do with the input.
pub fn run_tool(input: Input<'_>, options: &ToolOptions) -> ToolOutput {
    let mut result = ToolOutput::default();
    let parsed = input.parse_ir(options.triple.as_deref(), steps::Detail::EveryStage, &mut result.report);
    let Some(Imported { mut shader, errors }) = parsed else { return result };
    // As in LLVM, malformed metadata troubles only the passes that read it.
    if options.tool == LlvmTool::Llc || options.passes.iter().filter_map(|name| action(name)).any(Action::reads_shader)
    {
        result.report.diagnostics.extend(errors);
    }
    result.report.record(ir::check_complexity(&shader.module));
    if !result.report.is_ok() {
        return result;
    }
    let output = match options.tool {
        LlvmTool::Opt => run_opt(&mut shader, options, &mut result),
        LlvmTool::Llc => run_llc(&mut shader, options, &mut result.report),
    };
    result.output = output.filter(|_| result.report.is_ok() && !options.writes_nothing);
    result
}

fn run_opt(shader: &mut Shader, options: &ToolOptions, result: &mut ToolOutput) -> Option<Vec<u8>> {
    let ToolOutput { report, printed, .. } = result;
    for action in options.passes.iter().filter_map(|name| action(name)) {
        match action {
            Action::Run(pass) => {
                // The other passes know neither convergence tokens nor the intrinsics that this one removes.
                steps::run_pass(&directx::pre_isel_lowering::PASS, shader, report);
                steps::run_pass(pass, shader, report)
            }
            Action::Print(print) => printed.push_str(&print(shader, &mut report.diagnostics)),
            Action::Verify => report.diagnostics.extend(ir::verify(&shader.module)),
        }
        report.is_ok().then_some(())?;
    }
    print(shader, report).map(String::into_bytes)
}

/// Facts are printed for an input that has them, which LLVM's own never does.
fn print(shader: &Shader, report: &mut Report) -> Option<String> {
    let listing = if report.sources.files().iter().any(|file| shader_metadata::has_facts(&file.text)) {
        shader_metadata::print_with_facts(shader, PrintOptions::default())
    } else {
        print_listing(&shader.module, PrintOptions::default())
    };
    report.record(listing.into_whole_text())
}

fn run_llc(shader: &mut Shader, options: &ToolOptions, report: &mut Report) -> Option<Vec<u8>> {
    // Like LLVM's, it writes the container without asking whether the validator would accept it.
    let runs = |step: &Step| step.when == When::Backend || options.writes_object && step.when == When::Object;
    let mut steps: Vec<Step> = Step::all().filter(runs).collect();
    if let Some(id) = &options.start_after {
        steps::skip_through(id, &mut steps, report);
    }
    if let Some(id) = &options.stop_after {
        let last = steps.iter().position(|step| step.id() == *id);
        let unknown = || Diagnostic::error(USAGE, Span::NONE, format!("llc runs no stage named '{id}'"));
        steps.truncate(report.record(last.ok_or_else(unknown))? + 1);
    }
    report.is_ok().then_some(())?;
    for mut step in steps {
        if !options.writes_object {
            step.pass = find_pass(step.pass.name()).unwrap_or(step.pass);
        }
        let errors = report.diagnostics.error_count();
        steps::run_step(step, shader, report);
        // Validation leaves the module sound, so the passes after it can report their errors too.
        let is_validation = step.pass.name() == directx::post_optimization_validation::PASS.name;
        (is_validation || report.diagnostics.error_count() == errors).then_some(())?;
    }
    report.is_ok().then_some(())?;
    if options.writes_object && options.stop_after.is_none() {
        return binary::write(shader, report);
    }
    let mut text = match action("dxil-pretty-printer") {
        Some(Action::Print(print)) if options.stop_after.is_none() => print(shader, &mut report.diagnostics),
        _ => String::new(),
    };
    text.push_str(&print(shader, report)?);
    Some(text.into_bytes())
}
