//! Which pass made an instruction, from what, and which removed it.

use driver::pipeline::Step;
use ir::text::Printer;
use ir::{Inst, Module, Value};

use super::Trace;
use crate::json::{History, HistoryEvent, HistoryEventKind};

/// Unrolling copies copies, so a chain of ancestors can be as long as a loop.
const MOST_ANCESTORS: usize = 12;

impl Trace {
    /// The life of an instruction, given by its id in [`Listing::instructions`](crate::json::Listing::instructions).
    pub fn history(&mut self, instruction: u32) -> Option<History> {
        // Origins outlive their instructions, so the last module knows of all.
        let last = self.snapshot(self.last()).filter(|last| (instruction as usize) < last.shader.module.inst_ids())?;
        let module = &last.shader.module;
        let inst = Inst::from_index(instruction as usize);
        let mut ancestors: Vec<Inst> =
            std::iter::successors(module.origin(inst).from, |&from| module.origin(from).from).collect();
        ancestors.dedup_by_key(|ancestor| module.origin(*ancestor).made_in);

        let mut events = Vec::new();
        for &ancestor in ancestors.iter().take(MOST_ANCESTORS).rev() {
            events.extend(self.event(HistoryEventKind::Ancestor, module.origin(ancestor).made_in, ancestor.into()));
        }
        let origin = module.origin(inst);
        events.extend(self.event(HistoryEventKind::Made, origin.made_in, inst.into()));
        for step in self.steps_that_rework(inst, self.stage_of_step(origin.made_in)) {
            events.extend(self.event(HistoryEventKind::Changed, step, inst.into()));
        }
        if let Some(step) = origin.erased_in {
            // What took over may itself have been replaced within the same pass.
            let within_step = |value: &Value| {
                value.as_inst().map(|inst| module.origin(inst)).filter(|origin| origin.erased_in == Some(step))
            };
            let heir = std::iter::successors(origin.replaced_by, |value| within_step(value)?.replaced_by)
                .take(module.inst_ids())
                .last();
            let replaced = heir.and_then(|heir| self.event(HistoryEventKind::Replaced, step, heir));
            events.push(replaced.unwrap_or_else(|| HistoryEvent {
                kind: HistoryEventKind::Removed,
                stage: self.stage_name(self.stage_of_step(step)),
                instruction: Some(instruction),
                text: String::new(),
            }));
        }
        Some(History { place: self.report.place(origin.span), events })
    }

    /// The steps after stage `made` that give an instruction another opcode or callee. Origins do not record that.
    fn steps_that_rework(&mut self, inst: Inst, made: usize) -> Vec<u16> {
        let shape =
            |module: &Module| (!module.is_erased(inst)).then(|| (module.opcode(inst).keyword(), module.callee(inst)));
        let mut steps = Vec::new();
        let mut before = None;
        self.walk(made, &mut |trace, stage, shader| {
            let after = shape(&shader.module);
            let is_reworked = before.zip(after).is_some_and(|(before, after)| before != after);
            steps.extend(trace.records[stage].step.filter(|_| is_reworked).map(Step::number));
            before = after;
            after.is_some()
        });
        steps
    }

    /// None for a value that does not outlive the pass.
    fn event(&mut self, kind: HistoryEventKind, step: u16, value: Value) -> Option<HistoryEvent> {
        let stage = self.stage_of_step(step);
        let snapshot = self.snapshot(stage).filter(|snapshot| !snapshot.shader.module.is_erased(value))?;
        let mut printer = Printer::new(&snapshot.shader.module);
        let text = match value {
            Value::Inst(inst) => printer.inst(inst),
            _ => printer.typed_value(value),
        };
        Some(HistoryEvent {
            kind,
            stage: self.stage_name(stage),
            instruction: value.as_inst().map(|inst| inst.index() as u32),
            text,
        })
    }

    fn stage_of_step(&self, number: u16) -> usize {
        let stage = self.records.iter().position(|record| record.step.is_some_and(|step| step.number() == number));
        stage.unwrap_or(self.first_module_stage())
    }
}
