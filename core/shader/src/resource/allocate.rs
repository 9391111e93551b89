//! Gives registers to resources that name none.

use dxil::resource::{Binding, ResourceClass, ResourceKind};
use rustc_hash::FxHashMap;

use super::BindingCall;

/// The registers of one class and space that are still free, as inclusive ranges in order.
struct FreeRanges(Vec<(u32, u32)>);

impl Default for FreeRanges {
    fn default() -> FreeRanges {
        FreeRanges(vec![(0, u32::MAX)])
    }
}

impl FreeRanges {
    fn reserve(&mut self, first: u32, last: u32) {
        let start = self.0.partition_point(|range| range.1 < first);
        let end = self.0.partition_point(|range| range.0 <= last);
        if start < end {
            let before = (self.0[start].0 < first).then(|| (self.0[start].0, first - 1));
            let after = (self.0[end - 1].1 > last).then(|| (last + 1, self.0[end - 1].1));
            self.0.splice(start..end, before.into_iter().chain(after));
        }
    }

    /// The lowest gap that is large enough. An unbounded array needs everything from some register up. No such gap
    /// ends before `from`.
    fn find(&self, size: u32, from: u32) -> Option<u32> {
        let fits = |&&(first, last): &&(u32, u32)| match size {
            Binding::UNBOUNDED => last == u32::MAX,
            _ => last - first >= size.saturating_sub(1),
        };
        self.0[self.0.partition_point(|range| range.1 < from)..].iter().find(fits).map(|range| range.0)
    }
}

/// Fills in the first register of each implicit binding, as DXC does: explicit bindings come first, and then each
/// resource in turn takes the lowest gap that fits it, texture buffers last. One that fits nowhere stays unassigned.
pub(super) fn allocate(calls: &mut [BindingCall], reserved: &[(ResourceClass, Binding)]) {
    if calls.iter().all(|call| call.order.is_none()) {
        return;
    }
    let turn =
        |call: &BindingCall| call.order.map(|order| (call.handle.properties.kind == ResourceKind::TBuffer, order));
    calls.sort_by_key(turn);
    let mut spaces: FxHashMap<(ResourceClass, u32), FreeRanges> = FxHashMap::default();
    for &(class, binding) in reserved {
        spaces.entry((class, binding.space)).or_default().reserve(binding.lower_bound, binding.upper_bound());
    }
    // Gaps only shrink, so the search for a size goes on where the last one ended.
    let mut last_found = FxHashMap::default();
    for same in calls.chunk_by_mut(|a, b| a.order.is_some() && a.order == b.order) {
        let mut binding = same[0].binding;
        let key = (same[0].handle.properties.class, binding.space);
        let free = spaces.entry(key).or_default();
        if same[0].order.is_some() {
            let from = last_found.entry((key, binding.size)).or_insert(0);
            *from = free.find(binding.size, *from).unwrap_or(Binding::UNASSIGNED);
            binding.lower_bound = *from;
            same.iter_mut().for_each(|call| call.binding.lower_bound = binding.lower_bound);
        }
        if binding.is_assigned() {
            free.reserve(binding.lower_bound, binding.upper_bound());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_gap_that_fits_is_found() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let mut free = FreeRanges::default();
            let mut taken = [false; 64];
            for _ in 0..6 {
                let first = random.usize(..40);
                let size = random.usize(1..5);
                free.reserve(first as u32, (first + size - 1) as u32);
                taken[first..first + size].fill(true);
            }
            let size = random.usize(1..8);
            let expected = taken.windows(size).position(|gap| !gap.contains(&true));
            assert_eq!(free.find(size as u32, 0), expected.map(|first| first as u32));
            let end = taken.iter().rposition(|&taken| taken).map(|last| last as u32 + 1);
            assert_eq!(free.find(Binding::UNBOUNDED, 0), end);
        }
    }
}
