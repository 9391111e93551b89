//! What is not legal DXIL yet at a stage, and which later stage removes it.

use ir::Module;

use super::Trace;
use crate::json::Pending;

impl Trace {
    pub(super) fn pending_at(&mut self, index: usize) -> Vec<Pending> {
        if self.snapshot(index).is_none() {
            return Vec::new();
        }
        let uncounted = |trace: &Trace| (index..=trace.last()).find(|&stage| trace.counted(stage).is_none());
        if let Some(first) = uncounted(self) {
            self.walk(first, &mut |trace, stage, shader| {
                trace.count_pending(stage, &shader.module);
                uncounted(trace).is_some()
            });
        }
        let count = |stage: usize, kind: usize| self.counted(stage).map_or(0, |pending| pending.counts[kind]);
        let describe = |(kind, name): (usize, &&str)| {
            let last_with_any = (index..=self.last()).rfind(|&stage| count(stage, kind) > 0)?;
            let removed_by = self.summary.stages.get(last_with_any + 1).map(|stage| stage.name.clone());
            // What a valid shader has in the end is legal, such as the load of a whole struct in a library.
            let is_legal = removed_by.is_none() && self.summary.ok;
            (count(index, kind) > 0 && !is_legal).then(|| Pending {
                kind: (*name).into(),
                count: count(index, kind),
                removed_by,
            })
        };
        validation::Pending::KINDS.iter().enumerate().filter_map(describe).collect()
    }

    /// Notes the counts of a stage, whose module this is.
    pub(super) fn count_pending(&mut self, stage: usize, module: &Module) {
        let state = self.state_of(stage);
        self.records[state].pending.get_or_insert_with(|| validation::Pending::of(module));
    }

    fn counted(&self, stage: usize) -> Option<validation::Pending> {
        self.records[self.state_of(stage)].pending
    }
}
