//! All that the panes show of a stage, gathered into one message. Between two messages the page may draw a frame, and
//! the worker would wait for it.

use compiler::Trace;
use compiler::json::{Diff, Listing, Stage, StageMatch};
use serde::{Deserialize, Serialize};

/// Matches `Selection` in `web/src/worker/protocol.ts`.
#[derive(Deserialize)]
pub struct Selection {
    pub stage: Option<String>,
    base: Option<String>,
    diff: bool,
}

/// Matches `StageView` there.
#[derive(Serialize)]
pub struct StageView {
    index: usize,
    exact: bool,
    stage: Stage,
    listing: Option<Listing>,
    base: Option<usize>,
    diff: Option<Diff>,
}

impl Selection {
    pub fn view(&self, trace: &mut Trace) -> Option<StageView> {
        let find = |id: &Option<String>| {
            id.as_ref().map(|id| trace.find(id)).map(|StageMatch { index, exact, .. }| (index as usize, exact))
        };
        let (index, exact) = find(&self.stage).unwrap_or((trace.summary().stages.len() - 1, true));
        let base = find(&self.base).map(|(base, _)| base).or(index.checked_sub(1)).filter(|_| self.diff);
        let (stage, listing) = (trace.stage(index)?, trace.listing(index));
        Some(StageView { index, exact, stage, listing, base, diff: base.and_then(|base| trace.diff(index, base)) })
    }
}
