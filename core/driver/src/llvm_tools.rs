//! Stand-ins for LLVM's `opt` and `llc`, with their flags.

use diagnostics::{Diagnostic, Span};
use ir::text::{PrintOptions, print_listing};
use shader::Shader;
use shader_metadata::Imported;

use crate::pass_list::{self, Variant};
use crate::pipeline::{Pass, Step, When};
use crate::report::USAGE;
use crate::{Input, Report, UsageError, steps};

/// The printer whose table heads the text that `llc` prints.
const BINDING_TABLE: &str = "dxil-pretty-printer";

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
    passes: Vec<&'static str>,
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
            (LlvmTool::Opt, "passes" | "p") => pass_list::parse(&value()?, &mut self.passes)?,
            (LlvmTool::Opt, _) if pass_list::find(name, Variant::Llvm).is_some() => {
                pass_list::parse(name, &mut self.passes)?
            }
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

    /// The steps of `llc`. Like LLVM's, it writes a container without asking whether the validator would accept it.
    fn llc_steps(&self, report: &mut Report) -> Vec<Step> {
        let runs = |step: &Step| step.when == When::Backend || self.writes_object && step.when == When::Object;
        let mut steps: Vec<Step> = Step::all().filter(runs).collect();
        if let Some(id) = &self.start_after {
            steps::skip_through(id, &mut steps, report);
        }
        if let Some(id) = &self.stop_after {
            let last = steps.iter().position(|step| step.id() == *id);
            let unknown = || Diagnostic::error(USAGE, Span::NONE, format!("llc runs no stage named '{id}'"));
            steps.truncate(report.record(last.ok_or_else(unknown)).map_or(0, |last| last + 1));
        }
        steps
    }

    /// The flags with which a trace runs the same passes, on one `part` of its input if that is split.
    #[doc(hidden)]
    pub fn flags_of_trace(&self, part: Option<&str>) -> String {
        let mut names = self.passes.clone();
        if self.tool == LlvmTool::Llc {
            names.extend(self.llc_steps(&mut Report::default()).iter().map(|step| step.pass.name()));
            names.extend((!self.writes_object && self.stop_after.is_none()).then_some(BINDING_TABLE));
        }
        let quote = |value: &str| if value.contains(char::is_whitespace) { format!("'{value}'") } else { value.into() };
        let mut flags = format!("-passes={}", names.join(","));
        flags.extend((!self.writes_object).then_some(" -as-in-llvm"));
        flags.extend(self.triple.as_deref().map(|triple| format!(" -mtriple={}", quote(triple))));
        flags.extend(part.map(|name| format!(" -part={}", quote(name))));
        flags
    }
}

/// Does what `opt` or `llc` would do with the input.
pub fn run_tool(input: Input<'_>, options: &ToolOptions) -> ToolOutput {
    let mut result = ToolOutput::default();
    let parsed = input.parse_ir(options.triple.as_deref(), None, steps::Detail::EveryStage, &mut result.report);
    let Some(Imported { mut shader, errors }) = parsed else { return result };
    let passes = pass_list::resolve(&options.passes, Variant::Llvm, &shader.module);
    // As in LLVM, malformed metadata troubles only the passes that read it.
    if options.tool == LlvmTool::Llc || passes.iter().any(|pass| pass.reads_shader()) {
        result.report.diagnostics.extend(errors);
    }
    result.report.record(ir::check_complexity(&shader.module));
    if !result.report.is_ok() {
        return result;
    }
    let output = match options.tool {
        LlvmTool::Opt => run_opt(&mut shader, &passes, &mut result),
        LlvmTool::Llc => run_llc(&mut shader, options, &mut result.report),
    };
    result.output = output.filter(|_| result.report.is_ok() && !options.writes_nothing);
    result
}

fn run_opt(shader: &mut Shader, passes: &[&dyn Pass], result: &mut ToolOutput) -> Option<Vec<u8>> {
    let ToolOutput { report, printed, .. } = result;
    for &pass in passes {
        match pass.print(shader, &mut report.diagnostics) {
            Some(text) => printed.push_str(&text),
            None => steps::run_pass(pass, shader, report),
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
    let steps = options.llc_steps(report);
    report.is_ok().then_some(())?;
    for mut step in steps {
        if !options.writes_object {
            step.pass = pass_list::find(step.pass.name(), Variant::Llvm).unwrap_or(step.pass);
        }
        let errors = report.diagnostics.error_count();
        steps::run_step(step, shader, report);
        // Validation leaves the module sound, so the passes after it can report their errors too.
        let is_validation = step.pass.name() == directx::post_optimization_validation::PASS.name;
        (is_validation || report.diagnostics.error_count() == errors).then_some(())?;
    }
    report.is_ok().then_some(())?;
    if options.writes_object && options.stop_after.is_none() {
        return report.record(container::write(&directx::typed_pointers::program_of(shader), false));
    }
    let table = pass_list::find(BINDING_TABLE, Variant::Llvm).filter(|_| options.stop_after.is_none());
    let mut text = table.and_then(|table| table.print(shader, &mut report.diagnostics)).unwrap_or_default();
    text.push_str(&print(shader, report)?);
    Some(text.into_bytes())
}
