//! Hazards: code that validates, and then misbehaves on some GPU.
//!
//! What a driver makes of the final DXIL is judged there: resource indices and derivatives. What the author wrote, and
//! the optimiser may have hidden, is judged in the [source form](super::source_form).

mod barriers;
mod bounds;
mod derivatives;
mod edits;
mod nonuniform;
mod races;
mod uninitialized;
mod unset_values;

use std::cell::OnceCell;

use diagnostics::Span;
use diagnostics::limits::HAZARDS;
use driver::Report;
use ir::{Inst, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use shader::{Resources, Shader};

use super::causes::Narrator;
use super::flow::{Flow, graphs};
use super::numbering::Numbering;
use super::readable::variable_name;
use super::simulation::{Findings, contents_type, simulate};
use super::sites::Line;
use super::source_form::SourceForm;
use super::uniformity::{Assumptions, Uniformity};
use crate::json::{Cause, Fix, Hazard};

/// A kind of hazard.
struct Kind {
    code: &'static str,
    title: &'static str,
}

/// What is said of one hazard.
struct Account {
    message: String,
    causes: Vec<Cause>,
    advice: String,
    fix: Option<Fix>,
}

/// One form of the shader, with its analyses and the hazards that were found in it.
struct Search<'a> {
    shader: &'a Shader,
    module: &'a Module,
    report: &'a Report,
    flows: &'a [Flow<'a>],
    uniformity: Uniformity,
    narrator: OnceCell<Narrator<'a>>,
    /// An unrolled loop or a vector has a hazard many times over, and a line is told of once.
    told: FxHashSet<(&'static str, Result<Line, Inst>)>,
    found: Vec<(Inst, Hazard)>,
}

impl<'a> Search<'a> {
    fn new(shader: &'a Shader, report: &'a Report, flows: &'a [Flow<'a>], assumptions: &Assumptions) -> Search<'a> {
        Search {
            shader,
            module: &shader.module,
            report,
            flows,
            uniformity: Uniformity::new(shader, flows, assumptions),
            narrator: OnceCell::new(),
            told: FxHashSet::default(),
            found: Vec::new(),
        }
    }

    fn narrator(&self) -> &Narrator<'a> {
        self.narrator.get_or_init(|| Narrator::new(self.shader, self.report))
    }

    fn flow_of(&self, inst: Inst) -> Option<&'a Flow<'a>> {
        self.flows.iter().find(|flow| flow.func == self.module.function_of(inst))
    }

    fn report(&mut self, kind: &Kind, inst: Inst, describe: &dyn Fn(&Search<'a>) -> Account) {
        let line = self.narrator().sites.of(inst).line.ok_or(inst);
        if self.found.len() >= HAZARDS || !self.told.insert((kind.code, line)) {
            return;
        }
        let Account { message, mut causes, advice, fix } = describe(self);
        causes.extend(self.narrator().calls(inst));
        let place = self.narrator().place(inst);
        let hazard = Hazard {
            code: kind.code.into(),
            title: kind.title.into(),
            message,
            file: place.as_ref().map(|place| place.file.clone()),
            line: place.as_ref().map(|place| place.line),
            column: place.as_ref().map(|place| place.column),
            place,
            instruction: Some(inst.index() as u32),
            causes,
            advice,
            fix: fix.filter(|_| self.narrator().has_hlsl()),
        };
        self.found.push((inst, hazard));
    }
}

/// The hazards of a shader, from its first module and, if the compile got there, its last.
pub fn find(first: &Shader, last: Option<&Shader>, report: &Report) -> Vec<Hazard> {
    let mut hazards = last.map(|last| in_final_code(last, report)).unwrap_or_default();
    if let Some(form) = SourceForm::for_hazards(first, &report.sources) {
        let found = in_source_form(&form, report);
        let instructions = last.filter(|_| !found.is_empty()).map(|last| by_span(&last.module)).unwrap_or_default();
        for (inst, mut hazard) in found {
            // DXIL is its own source form. Any other has ids of its own.
            if form.shader.module.dialect() != ir::Dialect::Dxil37 {
                hazard.instruction = instructions.get(&form.shader.module.span(inst)).map(|inst| inst.index() as u32);
            }
            hazards.push(hazard);
        }
    }
    hazards.sort_by_cached_key(|hazard| (hazard.file.clone(), hazard.line, hazard.column));
    hazards.truncate(HAZARDS);
    hazards
}

fn in_final_code(shader: &Shader, report: &Report) -> Vec<Hazard> {
    let handles = nonuniform::candidates(&shader.module);
    let derivatives = derivatives::candidates(&shader.module);
    if handles.is_empty() && derivatives.is_empty() {
        return Vec::new();
    }
    let graphs = graphs(&shader.module);
    let flows = Flow::all(&shader.module, &graphs);
    let assumptions = Assumptions { flattened: derivatives::flattened_branches(&flows), ..Assumptions::default() };
    let mut search = Search::new(shader, report, &flows, &assumptions);
    nonuniform::check(&mut search, &handles);
    derivatives::check(&mut search, &derivatives);
    search.found.into_iter().map(|(_, hazard)| hazard).collect()
}

fn in_source_form(form: &SourceForm, report: &Report) -> Vec<(Inst, Hazard)> {
    let shader = &form.shader;
    let graphs = graphs(&shader.module);
    let flows = Flow::all(&shader.module, &graphs);
    let mut search = Search::new(shader, report, &flows, &Assumptions::default());
    // Only IR needs them, since it has no subscripts.
    let resources = if shader.module.debug_info().is_none() { Resources::of(shader) } else { Resources::default() };
    let mut findings = Findings::default();
    for flow in &flows {
        let numbering = Numbering::new(flow);
        simulate(form, &resources, flow, &numbering, &search.uniformity, &mut findings);
        for read in unset_values::find(form, flow, &numbering) {
            uninitialized::report_value(&mut search, form, &read);
        }
    }
    barriers::check(&mut search, std::mem::take(&mut findings.agreed));
    findings.out_of_bounds.iter().for_each(|found| bounds::report(&mut search, form, found));
    findings.races.iter().for_each(|race| races::report(&mut search, race));
    // A read that comes too early is a race, and no more.
    let raced: FxHashSet<_> = findings.races.iter().map(|race| race.variable).collect();
    for read in findings.unwritten.iter().filter(|read| !raced.contains(&read.variable)) {
        uninitialized::report_memory(&mut search, read);
    }
    search.found
}

/// The last instruction for each span.
fn by_span(module: &Module) -> FxHashMap<Span, Inst> {
    module.functions().flat_map(|func| module.function_insts(func)).map(|inst| (module.span(inst), inst)).collect()
}

/// A thread by its index in the group, with its coordinates where the group has several rows.
fn thread_name(search: &Search<'_>, inst: Inst, thread: u16) -> String {
    let func = search.module.function_of(inst);
    let thread = u32::from(thread);
    match search.shader.entries.iter().find(|entry| entry.function == func).and_then(|entry| entry.threads) {
        Some([width, height, 1]) if height > 1 => format!("thread ({}, {})", thread % width, thread / width),
        Some([width, height, depth]) if depth > 1 => {
            format!("thread ({}, {}, {})", thread % width, thread / width % height, thread / width / height)
        }
        _ => format!("thread {thread}"),
    }
}

/// The element of a variable that holds a byte, in quotes, such as `'Tile[2][5]'`.
fn element_name(module: &Module, variable: Value, mut offset: u64) -> String {
    let mut name = variable_name(module, variable).to_owned();
    let mut ty = contents_type(module, variable);
    while let Some(element) = ty.filter(|&ty| module.is_array(ty)).and_then(|array| module.member_type(array, 0)) {
        let stride = module.size_of(element).max(1);
        name += &format!("[{}]", offset / stride);
        offset %= stride;
        ty = Some(element);
    }
    format!("'{name}'")
}
