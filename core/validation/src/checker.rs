//! The context that all checks share: the module, its analyses, and the errors found so far.

use std::fmt::Display;
use std::ops::RangeInclusive;

use diagnostics::{Diagnostic, Span};
use dxil::target::ShaderStage;
use ir::{Dialect, Global, Inst, Module};
use rustc_hash::FxHashSet;
use shader::{Entry, Resources, Settings, Shader};

use crate::Rule;
use crate::calls::CallGraph;
use crate::signature_access::Usage;

pub(crate) struct Checker<'m> {
    pub shader: &'m Shader,
    pub module: &'m Module,
    pub settings: Settings,
    pub entries: &'m [Entry],
    pub resources: &'m Resources,
    pub calls: &'m CallGraph,
    /// Whether the module is finished DXIL, so that no later pass can remove an error.
    pub is_final: bool,
    /// For each entry, what its code does with its signatures.
    pub usage: Vec<Usage>,
    /// For each resource of finished DXIL, whether its record gives it the type of an array.
    pub is_array: Vec<bool>,
    errors: Vec<Diagnostic>,
    /// For dropping duplicates: scalarizing and unrolling turn one mistake into many instructions.
    reported: FxHashSet<(Span, String)>,
}

impl<'m> Checker<'m> {
    pub fn new(shader: &'m Shader, resources: &'m Resources, calls: &'m CallGraph) -> Self {
        let Shader { module, entries, .. } = shader;
        Checker {
            shader,
            module,
            settings: shader.settings,
            entries,
            resources,
            calls,
            is_final: module.dialect() == Dialect::Dxil37,
            usage: entries.iter().map(Usage::new).collect(),
            is_array: shader_metadata::recorded_types(module)
                .map(|ty| ty.is_some_and(|ty| module.is_array(ty)))
                .collect(),
            errors: Vec::new(),
            reported: FxHashSet::default(),
        }
    }

    pub fn is_library(&self) -> bool {
        self.settings.target.is_library()
    }

    pub fn stage(&self) -> ShaderStage {
        self.settings.target.stage.unwrap_or(ShaderStage::Library)
    }

    /// Whether the shader model is 6.`minor` or later.
    pub fn has_model(&self, minor: u32) -> bool {
        self.settings.target.model.at_least(6, minor)
    }

    /// Reports an error. One with no span is put at its function, or else at the first entry.
    pub fn push(&mut self, mut error: Diagnostic) {
        let owner = error.inst.map(|index| self.module.function_of(Inst::from_index(index as usize)));
        for function in owner.into_iter().chain(self.entries.first().map(|entry| entry.function)) {
            error.span = error.span.or(self.module.global_span(function));
        }
        if self.reported.insert((error.span, error.message.clone())) {
            self.errors.push(error);
        }
    }

    #[cold]
    pub fn at(&mut self, inst: Inst, rule: &Rule, message: impl Into<String>) {
        self.push(self.module.error_at(inst, rule.code, message));
    }

    #[cold]
    pub fn at_span(&mut self, span: Span, rule: &Rule, message: impl Into<String>) {
        self.push(Diagnostic::error(rule.code, span, message));
    }

    #[cold]
    pub fn at_global(&mut self, global: Global, rule: &Rule, message: impl Into<String>) {
        self.at_span(self.module.global_span(global), rule, message);
    }

    /// Reports an error that depends on the entry from which the instruction is reached.
    #[cold]
    pub fn at_in(&mut self, inst: Inst, entry: &Entry, rule: &Rule, message: String) {
        let error = self.module.error_at(inst, rule.code, message);
        let span = self.module.global_span(entry.function);
        let note = format!("it is reached from the {} shader '{}'", entry.stage.name(), entry.name);
        self.push(if self.is_library() { error.with_note(span, note) } else { error });
    }

    /// Reports a property of an entry that is outside its range.
    pub fn bound(&mut self, entry: &Entry, rule: &Rule, what: impl Display, value: u64, range: RangeInclusive<u64>) {
        if !range.contains(&value) {
            let (least, most) = range.into_inner();
            let allowed = if least == 0 { format!("at most {most}") } else { format!("from {least} to {most}") };
            self.at_global(entry.function, rule, format!("{what} is {value}, and must be {allowed}"));
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.errors
    }
}
