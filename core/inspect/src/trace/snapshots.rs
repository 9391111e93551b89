//! The modules of past stages, made again on demand.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use diagnostics::Diagnostic;
use driver::{Report, steps};
use ir::text::{Line, Listing, PrintOptions};
use rustc_hash::FxHashMap;
use shader::Shader;

use super::Trace;
use super::metadata::Described;

/// Replayed modules are forgotten once together they hold this many instructions, which is about 100 MB.
const CACHED_INSTRUCTIONS: usize = 500_000;

/// A stage's module, with what has been worked out from it so far.
pub struct Snapshot {
    pub shader: Shader,
    pub described: OnceCell<Rc<Described>>,
    /// What the validator says of it.
    pub findings: OnceCell<Vec<Diagnostic>>,
    listing: OnceCell<Listing>,
    line_numbers: OnceCell<FxHashMap<Line, u32>>,
    pinned: bool,
}

#[derive(Default)]
pub struct Snapshots {
    by_stage: BTreeMap<usize, Rc<Snapshot>>,
}

impl Snapshot {
    fn new(shader: Shader, pinned: bool) -> Rc<Snapshot> {
        Rc::new(Snapshot {
            shader,
            described: OnceCell::new(),
            findings: OnceCell::new(),
            listing: OnceCell::new(),
            line_numbers: OnceCell::new(),
            pinned,
        })
    }

    pub fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| shader_metadata::print_with_facts(&self.shader, PrintOptions::default()))
    }

    /// The number of the first line that shows something.
    pub fn line_of(&self, line: Line) -> Option<u32> {
        let numbered =
            || self.listing().lines.iter().enumerate().rev().map(|(index, &line)| (line, index as u32 + 1)).collect();
        self.line_numbers.get_or_init(numbered).get(&line).copied()
    }
}

impl Snapshots {
    /// Keeps a module for as long as the trace lives.
    pub fn pin(&mut self, stage: usize, shader: Shader) {
        self.by_stage.insert(stage, Snapshot::new(shader, true));
    }

    /// Keeps a copy of a module for the time being, unless there is one.
    pub fn keep(&mut self, stage: usize, shader: &Shader) {
        if !self.by_stage.contains_key(&stage) {
            self.cache(stage, shader.clone());
        }
    }

    fn cache(&mut self, stage: usize, shader: Shader) -> Rc<Snapshot> {
        let cached = self.by_stage.values().filter(|snapshot| !snapshot.pinned);
        if cached.map(|snapshot| snapshot.shader.module.inst_ids()).sum::<usize>() > CACHED_INSTRUCTIONS {
            self.by_stage.retain(|_, snapshot| snapshot.pinned);
        }
        self.by_stage.entry(stage).or_insert(Snapshot::new(shader, false)).clone()
    }
}

impl Trace {
    /// None where there is no module: after preprocessing, or when the input has errors.
    pub(super) fn snapshot(&mut self, index: usize) -> Option<Rc<Snapshot>> {
        self.records.get(index)?;
        let wanted = self.state_of(index);
        let (&from, nearest) = self.snapshots.by_stage.range(..=wanted).next_back()?;
        if from == wanted {
            return Some(nearest.clone());
        }
        let mut shader = nearest.shader.clone();
        let previous = self.state_of(wanted - 1);
        for stage in from + 1..=wanted {
            self.replay(stage, &mut shader);
            // A stage is shown as a difference from the one before, which is on the way.
            if stage == previous {
                self.snapshots.keep(stage, &shader);
            }
        }
        Some(self.snapshots.cache(wanted, shader))
    }

    /// Calls `visit` with each stage in turn. One module is carried from each to the next, so only that stage and later
    /// ones can be asked about.
    pub fn visit_stages(mut self, visit: &mut dyn FnMut(&mut Trace, usize)) {
        let first = self.first_module_stage();
        self.snapshots.by_stage.retain(|&stage, _| stage == first);
        self.pending_at(first);
        for index in 0..self.records.len() {
            if index > first && self.summary.stages[index].changed {
                let earlier = std::mem::take(&mut self.snapshots.by_stage)
                    .remove(&self.state_of(index - 1))
                    .and_then(Rc::into_inner);
                if let Some(Snapshot { mut shader, .. }) = earlier {
                    (self.state_of(index - 1) + 1..=index).for_each(|stage| self.replay(stage, &mut shader));
                    self.snapshots.pin(index, shader);
                }
            }
            visit(&mut self, index);
        }
    }

    /// The first stage that has a module, if any does.
    pub(super) fn first_module_stage(&self) -> usize {
        usize::from(self.preprocessed.is_some())
    }

    /// Shows `visit` the module at stage `first`, and at each later stage that changes it, while it returns true.
    pub(super) fn walk(&mut self, first: usize, visit: &mut dyn FnMut(&mut Trace, usize, &Shader) -> bool) {
        let Some(snapshot) = self.snapshot(first) else { return };
        let end = self.state_of(self.last());
        if !visit(self, first, &snapshot.shader) || end <= first {
            return;
        }
        let mut shader = snapshot.shader.clone();
        for stage in first + 1..=end {
            self.replay(stage, &mut shader);
            if self.summary.stages[stage].changed && !visit(self, stage, &shader) {
                return;
            }
        }
    }

    /// Takes a module from the stage before `stage` to `stage`.
    fn replay(&self, stage: usize, shader: &mut Shader) {
        if let Some(step) = self.records[stage].step {
            steps::run_step(step, shader, &mut Report::default());
        }
    }
}
