//! What a compile's result costs, and what can go wrong in it.

use driver::pipeline::Step;

use super::Trace;
use crate::analysis::cost::cost;
use crate::analysis::sites::Sites;
use crate::json::{Cost, StageGroup};

/// The first pass of each group after the optimiser.
const GROUPS: [(&str, StageGroup); 2] =
    [("dxil-typed-pointers", StageGroup::Container), ("dxil-finalize-linkage", StageGroup::DirectX)];

pub fn group_of(step: Option<Step>) -> StageGroup {
    let Some(step) = step else { return StageGroup::FrontEnd };
    // A list of the user's has its own order, so a pass goes by its place in the pipeline.
    let namesakes = Step::all().filter(|other| other.name() == step.name());
    let usual = namesakes.min_by_key(|other| other.number() != step.number()).unwrap_or(step);
    let has_begun = |first: &str| Step::all().any(|other| other.name() == first && !other.is_after(usual));
    GROUPS.iter().find(|(first, _)| has_begun(first)).map_or(StageGroup::Optimizer, |&(_, group)| group)
}

impl Trace {
    /// Static counts of the final DXIL, for the shader and for each line and function. None unless the compile made one.
    pub fn cost(&mut self) -> Option<Cost> {
        let last = self.snapshot(self.last()).filter(|_| self.summary.ok)?;
        Some(cost(&last.shader.module, &Sites::new(&last.shader.module, &self.report)))
    }
}
