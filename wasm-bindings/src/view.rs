//! Gathers what the panes show of a stage.

use compiler::Trace;

use crate::protocol::{Selection, StageView};

impl Selection {
    pub fn view(&self, trace: &mut Trace) -> Option<StageView> {
        let found = self.stage.as_ref().map(|id| trace.find(id));
        let index = found.as_ref().map_or(trace.summary().stages.len() - 1, |found| found.index as usize);
        let named_base = self.base.as_ref().map(|id| trace.find(id).index as usize);
        let base = named_base.or(index.checked_sub(1)).filter(|_| self.diff);
        let stage = trace.stage(index)?;
        let listing = trace.listing(index);
        let diff = base.and_then(|base| trace.diff(index, base));
        let exact = listing.as_ref().filter(|_| self.readable && trace.prefers_readable(index));
        let readable = exact.and_then(|exact| trace.readable_from(index, exact, base.zip(diff.as_ref())));
        Some(StageView { index, exact: found.is_none_or(|found| found.exact), stage, listing, base, readable, diff })
    }
}
