//! The passes, in the order in which they run.

use diagnostics::Diagnostics;
use shader::Shader;

/// A pass over the module alone, or over the whole shader.
pub trait Pass: Sync {
    fn name(&self) -> &'static str;
    fn summary(&self) -> &'static str;
    fn run(&self, shader: &mut Shader, diagnostics: &mut Diagnostics);
    /// Whether it reads more of the shader than its module.
    fn reads_shader(&self) -> bool;
    /// What it prints, if it is the printer of an analysis.
    fn print(&self, _: &Shader, _: &mut Diagnostics) -> Option<String> {
        None
    }
}

impl Pass for ir::Pass {
    fn name(&self) -> &'static str {
        self.name
    }

    fn summary(&self) -> &'static str {
        self.summary
    }

    fn run(&self, shader: &mut Shader, diagnostics: &mut Diagnostics) {
        (self.run)(&mut shader.module, diagnostics);
    }

    fn reads_shader(&self) -> bool {
        false
    }
}

impl Pass for shader::Pass {
    fn name(&self) -> &'static str {
        self.name
    }

    fn summary(&self) -> &'static str {
        self.summary
    }

    fn run(&self, shader: &mut Shader, diagnostics: &mut Diagnostics) {
        (self.run)(shader, diagnostics);
    }

    fn reads_shader(&self) -> bool {
        true
    }
}

/// When a step runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// One of the passes of LLVM's own DirectX back end: always, and `llc` runs these alone.
    Backend,
    /// Needed for a container that the validator accepts: always, except when `llc` prints text.
    Object,
    /// Needed to make legal DXIL of unoptimised code: in every compile, but not in `llc`.
    Compile,
    /// In a compile, unless `-Od` is given.
    Optimizing,
    /// In a compile, only if `-Od` is given.
    Plain,
    /// In a compile and on DXIL that is read, unless `-Vd` is given.
    Validating,
}

use When::*;

#[rustfmt::skip]
pub static PIPELINE: &[(When, &dyn Pass)] = &[
    (Backend,    &directx::pre_isel_lowering::PASS),
    // Locals go first where they can, so that there is less to copy.
    (Compile,    &opt::mem2reg::PASS),
    (Compile,    &opt::inline::PASS),
    (Compile,    &directx::signature_access::PASS),
    (Compile,    &opt::globalopt::PASS),
    (Compile,    &opt::sroa::PASS),
    (Compile,    &opt::precise::PASS),
    (Compile,    &opt::instcombine::PASS),
    (Compile,    &opt::simplifycfg::PASS),
    (Optimizing, &opt::unroll::FULL),
    (Plain,      &opt::unroll::MARKED),
    (Compile,    &opt::globalopt::PASS),
    (Compile,    &opt::sroa::PASS),
    (Optimizing, &opt::gvn::PASS),
    (Compile,    &opt::dce::AGGRESSIVE),

    (Backend,    &directx::finalize_linkage::PASS),
    (Backend,    &opt::globaldce::PASS),
    (Object,     &directx::split_aggregates::PASS),
    (Backend,    &directx::mem_intrinsics::PASS),
    (Object,     &directx::merge_handles::ARRAYS),
    (Backend,    &directx::cbuffer_access::PASS),
    (Backend,    &directx::resource_access::PASS),
    (Object,     &directx::word_access::PASS),
    (Backend,    &directx::intrinsic_expansion::PASS),
    (Backend,    &directx::data_scalarization::PASS),
    (Backend,    &opt::scalarizer::WITH_MEMORY),
    (Backend,    &directx::flatten_arrays::PASS),
    (Backend,    &directx::forward_handle_accesses::PASS),
    (Backend,    &opt::dse::PASS),
    (Object,     &directx::payload_access::PASS),
    (Object,     &directx::split_memory::PASS),
    (Object,     &directx::widen_integers::PASS),
    (Backend,    &directx::legalize::PASS),
    (Compile,    &directx::attribute_evaluation::PASS),
    // As scalars, much turns out to be repeated or unused, which decides what resources the shader has.
    (Compile,    &opt::instcombine::PASS),
    (Optimizing, &opt::gvn::PASS),
    (Optimizing, &opt::licm::PASS),
    (Optimizing, &opt::indvars::PASS),
    (Compile,    &opt::dce::AGGRESSIVE),
    (Optimizing, &opt::loop_rotate::PASS),
    (Compile,    &opt::simplifycfg::PASS),
    (Optimizing, &opt::reassociate::PASS),
    (Optimizing, &opt::mad_combine::PASS),
    (Optimizing, &directx::combine_loads::PASS),
    (Compile,    &opt::dce::SIMPLE),
    (Compile,    &directx::unwritten_outputs::PASS),
    (Object,     &directx::merge_handles::PASS),
    (Optimizing, &directx::wave_sensitivity::PASS),
    (Compile,    &directx::unused_resources::PASS),
    (Object,     &directx::canonicalize::PASS),
    (Backend,    &directx::implicit_binding::PASS),
    (Backend,    &directx::translate_metadata::PASS),
    (Backend,    &directx::post_optimization_validation::PASS),
    (Backend,    &directx::op_lower::PASS),
    (Backend,    &directx::prepare::PASS),
    (Object,     &directx::view_id::PASS),
    (Object,     &directx::typed_pointers::PASS),
    (Compile,    &directx::strip_reflection::PASS),
    (Validating, &validation::PASS),
];

/// A stage's id, and what is done to reach it.
#[derive(Clone, Copy)]
pub struct SourceStage<'a> {
    pub name: &'a str,
    pub summary: &'a str,
}

pub const PREPROCESS: SourceStage<'_> = SourceStage {
    name: "preprocess",
    summary: "Includes files, expands macros and drops the code that conditions leave out.",
};
pub const CODEGEN: SourceStage<'_> = SourceStage {
    name: "codegen",
    summary: "Parses and checks the HLSL, and writes LLVM IR as Clang does: locals in memory, constant buffer members as \
              globals, resources as typed handles, and a wrapper around the entry point.",
};
pub const INPUT: SourceStage<'_> =
    SourceStage { name: "input", summary: "The module as it was read, before any pass." };

/// Whether the id is that of a stage before the first pass.
pub fn is_source_stage(id: &str) -> bool {
    [PREPROCESS, CODEGEN, INPUT].iter().any(|stage| stage.name == id)
}

/// A pass in its place in the pipeline.
#[derive(Clone, Copy)]
pub struct Step {
    pub pass: &'static dyn Pass,
    pub when: When,
    index: usize,
    /// In a list of the user's, how many earlier steps have its name.
    repeats: Option<usize>,
}

impl Step {
    pub fn all() -> impl Iterator<Item = Step> {
        PIPELINE.iter().enumerate().map(|(index, &(when, pass))| Step { pass, when, index, repeats: None })
    }

    /// The first step with a [name](Step::name).
    pub fn named(name: &str) -> Option<Step> {
        Step::all().find(|step| step.name() == name)
    }

    /// The steps of a compile.
    pub fn of_compile(optimizing: bool, validating: bool) -> Vec<Step> {
        let runs = |step: &Step| match step.when {
            Backend | Object | Compile => true,
            Optimizing => optimizing,
            Plain => !optimizing,
            Validating => validating,
        };
        let mut steps: Vec<Step> = Step::all().collect();
        steps.retain(runs);
        steps
    }

    /// The steps for a list of the user's.
    pub fn of_list(passes: &[&'static dyn Pass]) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::with_capacity(passes.len());
        for (index, &pass) in passes.iter().enumerate() {
            let step = Step { pass, when: Compile, index, repeats: None };
            let repeats = steps.iter().filter(|earlier| earlier.name() == step.name()).count();
            steps.push(Step { repeats: Some(repeats), ..step });
        }
        steps
    }

    /// The pass's name, without the `<options>` by which `opt` tells its variants apart. `print<analysis>` stays whole.
    pub fn name(self) -> &'static str {
        let whole = self.pass.name();
        let options = whole.strip_suffix('>').and_then(|rest| rest.split_once('<'));
        options.filter(|&(name, _)| name != "print").map_or(whole, |(name, _)| name)
    }

    /// The pass's name, with a number where it repeats. The flags do not change it.
    pub fn id(self) -> String {
        let whole = self.pass.name();
        let in_pipeline = || PIPELINE[..self.index].iter().filter(|(_, it)| it.name() == whole).count();
        match self.repeats.unwrap_or_else(in_pipeline) {
            0 => self.name().to_owned(),
            earlier => format!("{}.{}", self.name(), earlier + 1),
        }
    }

    pub fn is_after(self, other: Step) -> bool {
        self.index > other.index
    }

    /// What marks the instructions that this step makes and erases. 0 is whatever made the module.
    pub fn number(self) -> u16 {
        self.index as u16 + 1
    }
}
