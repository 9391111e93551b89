//! Whole compiles of a translation unit, for what the front end cannot tell: findings, hazards, registers and costs.

use std::cell::{OnceCell, RefCell};

use driver::editor::names_entry;
use driver::{Files, Input, Options, PreambleCache};
use dxil::target::{Profile, ShaderStage};
use inspect::Trace;
use inspect::json::{EntrySuggestion, Finding, FunctionCost, Hazard, Language, Resource};

use super::{Analysis, Kind, Meaning};

/// Of a file with more entry points and no flags, only so many are compiled.
const MOST_ENTRIES: usize = 8;

#[derive(Default)]
pub struct Build {
    pub findings: Vec<Finding>,
    /// Each with the entry point that uses it.
    pub resources: Vec<(String, Resource)>,
    pub costs: Vec<FunctionCost>,
    /// Whether there is an entry point, and every one has compiled.
    pub is_complete: bool,
    traces: RefCell<Vec<Trace>>,
    hazards: OnceCell<Vec<Hazard>>,
}

impl Build {
    /// They are found only when they are asked for, as hints and hover need none.
    pub fn hazards(&self) -> &[Hazard] {
        self.hazards.get_or_init(|| self.traces.take().iter_mut().filter_map(Trace::hazards).flatten().collect())
    }
}

impl Analysis {
    pub fn build(&self, files: &mut dyn Files, preambles: &mut PreambleCache) -> &Build {
        self.build.get_or_init(|| {
            let bytes = ["\u{feff}", &self.files[0].source].concat().into_bytes();
            let input = Input { name: self.main(), bytes: &bytes };
            let mut build = Build { is_complete: true, ..Build::default() };
            for mut options in self.targets() {
                options.language = Some(Language::Hlsl);
                let mut trace = Trace::cached(input, &options, files, preambles, &|| 0.0, None);
                let is_library = options.profile.is_none_or(|profile| profile.stage == ShaderStage::Library);
                build.is_complete &= trace.summary().ok && !is_library;
                build.findings.extend(trace.summary().diagnostics.iter().filter(|each| !each.provisional).cloned());
                build.costs.extend(trace.cost().into_iter().flat_map(|cost| cost.functions));
                let resources = trace.reflection().into_iter().flat_map(|reflection| reflection.resources);
                build.resources.extend(resources.map(|resource| (options.entry().into(), resource)));
                build.traces.get_mut().push(trace);
            }
            build
        })
    }

    /// The flags as they are, if they name an entry point. Otherwise each that the source has, or else a library.
    fn targets(&self) -> Vec<Options> {
        let options = &self.flags.options;
        let stage = options.profile.map(|profile| profile.stage);
        let has_entry = self.unit.program.functions.iter().any(|function| self.name(function.name) == options.entry());
        if stage == Some(ShaderStage::Library) || stage.is_some() && (has_entry || names_entry(options)) {
            return vec![options.clone()];
        }
        let library = Profile { stage: ShaderStage::Library, ..self.unit.profile };
        let entries = self.unit.entries.iter().filter(|entry| match names_entry(options) {
            true => entry.name == options.entry(),
            false => !self.is_helper(entry),
        });
        let profile_of = |entry: &EntrySuggestion| Profile::parse(&entry.target).filter(|profile| profile.exists());
        let entries: Vec<_> = entries.map(|entry| (&entry.name, profile_of(entry).unwrap_or(library))).collect();
        if entries.is_empty() || entries.iter().any(|(_, profile)| profile.stage == ShaderStage::Library) {
            return vec![options.for_entry(options.entry(), library)];
        }
        entries.into_iter().take(MOST_ENTRIES).map(|(name, profile)| options.for_entry(name, profile)).collect()
    }

    /// Whether a function only looks like an entry point: it is called, or overloaded, or an input lacks its semantic.
    fn is_helper(&self, entry: &EntrySuggestion) -> bool {
        let program = &self.unit.program;
        let mut functions = program.functions.iter().filter(|function| self.name(function.name) == entry.name);
        let (Some(function), None) = (functions.next(), functions.next()) else { return true };
        if entry.name == "main" || function.attributes.is_some() {
            return false;
        }
        let has_semantic = |ty, semantic: bool| {
            semantic
                || program
                    .types
                    .as_struct(ty)
                    .is_some_and(|record| record.fields.iter().all(|field| field.semantic.is_some()))
        };
        let is_call = |each: &super::Occurrence| match each.meaning {
            Meaning::Declaration(id) if !each.is_declaration => {
                self.declarations[id].kind == Kind::Function && self.declarations[id].name.symbol == function.name
            }
            _ => false,
        };
        !function.params.iter().all(|&param| has_semantic(program[param].ty, program[param].semantic.is_some()))
            || self.occurrences().iter().any(is_call)
    }
}
