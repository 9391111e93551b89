//! What a compile's result costs, and what can go wrong in it.

use std::rc::Rc;
use std::sync::LazyLock;

use diagnostics::Fault;
use driver::pipeline::Step;

use super::Trace;
use super::snapshots::Snapshot;
use crate::analysis::cost::cost;
use crate::analysis::sites::Sites;
use crate::analysis::{hazards, uniformity};
use crate::json::{Cost, Hazard, StageGroup, Uniformity};

/// The first step of each group after the optimiser.
static GROUPS: LazyLock<[(Step, StageGroup); 2]> = LazyLock::new(|| {
    [("dxil-typed-pointers", StageGroup::Container), ("dxil-finalize-linkage", StageGroup::DirectX)]
        .map(|(name, group)| (Step::named(name).expect("it is in the pipeline"), group))
});

pub fn group_of(step: Option<Step>) -> StageGroup {
    let Some(step) = step else { return StageGroup::FrontEnd };
    // A list of the user's has its own order, so a pass goes by its place in the pipeline.
    let in_place = Step::all().nth(usize::from(step.number()) - 1).filter(|other| other.name() == step.name());
    let usual = in_place.or_else(|| Step::named(step.name())).unwrap_or(step);
    GROUPS.iter().find(|(first, _)| !first.is_after(usual)).map_or(StageGroup::Optimizer, |&(_, group)| group)
}

impl Trace {
    /// Static counts of the final DXIL, for the shader and for each line and function. None unless the compile made one.
    pub fn cost(&mut self) -> Option<Cost> {
        let last = self.snapshot(self.last()).filter(|_| self.summary.ok)?;
        Some(cost(&last.shader.module, &Sites::new(&last.shader.module, &self.report)))
    }

    /// What may misbehave on some GPU, in the order of the source. None if the input gave no module.
    pub fn hazards(&mut self) -> Option<Vec<Hazard>> {
        let first = self.sound_first_stage()?;
        let last = self.snapshot(self.last()).filter(|_| self.summary.ok);
        Some(hazards::find(&first.shader, last.as_ref().map(|last| &last.shader), &self.report))
    }

    /// Which threads agree on an instruction's result; for a branch, on its condition; and for another instruction
    /// without a result, on whether to run it.
    pub fn uniformity(&mut self, index: usize, instruction: u32) -> Option<Uniformity> {
        // What a failing pass leaves need not be valid IR.
        let is_sound = self.summary.ok || index < self.state_of(self.last());
        let snapshot = self.snapshot(index).filter(|_| is_sound)?;
        let module = &snapshot.shader.module;
        let inst = ((instruction as usize) < module.inst_ids()).then(|| ir::Inst::from_index(instruction as usize))?;
        (!module.is_erased(inst)).then(|| uniformity::of_instruction(&snapshot.shader, &self.report, inst))
    }

    /// Which threads agree on the innermost expression at a place of HLSL. `column` counts UTF-16 code units.
    pub fn uniformity_at(&mut self, file: &str, line: u32, column: u32) -> Option<Uniformity> {
        let first = self.sound_first_stage()?;
        uniformity::of_expression(&first.shader, &self.report, file, line, column)
    }

    /// The first module, unless it is already in error or past a limit.
    fn sound_first_stage(&mut self) -> Option<Rc<Snapshot>> {
        let index = self.first_module_stage();
        let is_past_limit = self.report.diagnostics.iter().any(|found| found.fault == Fault::Limit);
        let is_sound = self.summary.ok || index < self.last() && !is_past_limit;
        self.snapshot(index).filter(|_| is_sound)
    }
}
