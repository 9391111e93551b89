//! Every resource with its registers, including those that were dropped as unused.

use dxil::resource::{Binding, Properties, Resource, ResourceKind};
use rustc_hash::FxHashSet;
use shader::{BindingCall, Resources};

use crate::json::{self, Register};
use crate::trace::Trace;
use crate::trace::metadata::describe_resource;

/// Named beside one resource.
const MOST_OVERLAPS: usize = 8;

impl Trace {
    pub(super) fn registers(&mut self, index: usize, bound: &[Resource]) -> Vec<Register> {
        let start = self.first_module_stage();
        let Some(first) = self.snapshot(start) else { return Vec::new() };
        let original = Resources::of(&first.shader);
        let implicit = BindingCall::all(&first.shader.module).into_iter().filter(|call| call.order.is_some());
        let automatic: FxHashSet<&str> =
            implicit.filter_map(|call| Some(&*original.list[original.made_by(call.inst)?].name)).collect();
        let dropped = self.dropped_by_stage(&original, index);
        let row = |resource: &Resource, dropped_by: Option<usize>| Register {
            resource: describe_resource(resource, &self.report),
            automatic: automatic.contains(&*resource.name),
            dropped_by: dropped_by.map(|stage| self.stage_name(stage)),
            overlaps: Vec::new(),
        };

        let mut live: Vec<&Resource> = bound.iter().collect();
        live.sort_by_key(|resource| (resource.properties.class, resource.binding));
        let mut rows: Vec<Register> = live.iter().map(|resource| row(resource, None)).collect();
        for (one, other) in overlapping(&live).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            if rows[one].overlaps.len() < MOST_OVERLAPS {
                rows[one].overlaps.push(super::display_name(live[other], &self.report));
            }
        }

        for (resource, stage) in dropped {
            let mut dropped = row(resource, Some(stage));
            if dropped.automatic {
                dropped.resource = json::Resource { register: None, slot: String::new(), ..dropped.resource };
            }
            rows.push(dropped);
        }
        // Code generation makes no handle for what the entry point never mentions.
        let mentioned = names(&original);
        for declared in
            first.shader.declarations.iter().filter(|declared| !mentioned.contains(&*declared.name)).cloned()
        {
            let binding = Binding { space: 0, lower_bound: Binding::UNASSIGNED, size: 1 };
            let properties = Properties::new(declared.class, ResourceKind::RawBuffer);
            let resource = Resource {
                id: 0,
                name: declared.name,
                span: declared.span,
                binding,
                properties,
                atomic64: false,
                symbol: None,
            };
            let unused = row(&resource, Some(start));
            rows.push(Register {
                resource: json::Resource { kind: declared.type_name, slot: String::new(), ..unused.resource },
                ..unused
            });
        }
        rows
    }

    /// Those of the `original` resources that stage `index` lacks, each with the first stage that does.
    fn dropped_by_stage<'r>(&mut self, original: &'r Resources, index: usize) -> Vec<(&'r Resource, usize)> {
        let Some(remaining) = self.snapshot(index).map(|now| Resources::of(&now.shader)) else { return Vec::new() };
        let remaining = names(&remaining);
        let gone = original.list.iter().filter(|resource| !remaining.contains(&*resource.name));
        let mut dropped: Vec<_> = gone.map(|resource| (resource, index)).collect();
        self.walk(self.first_module_stage(), &mut |_, stage, shader| {
            let present = Resources::of(shader);
            let present = names(&present);
            for (_, first) in dropped.iter_mut().filter(|(resource, _)| !present.contains(&*resource.name)) {
                *first = stage.min(*first);
            }
            dropped.iter().any(|&(_, first)| first > stage)
        });
        dropped
    }
}

/// Pairs of indices into resources that are sorted by binding. Each that overlaps another is in a pair, but of thousands
/// on one register not every two are.
fn overlapping(sorted: &[&Resource]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut reached = 0;
    for (at, resource) in sorted.iter().enumerate().filter(|(_, resource)| resource.binding.is_assigned()) {
        let clashes = |&later: &usize| {
            let Resource { properties, binding, .. } = sorted[later];
            properties.class == resource.properties.class && binding.is_assigned() && binding.overlaps(resource.binding)
        };
        let near = sorted.len().min(at + 1 + MOST_OVERLAPS);
        for later in (at + 1..near).chain(near.max(reached)..sorted.len()).take_while(clashes) {
            pairs.push((at, later));
            reached = reached.max(later + 1);
        }
    }
    pairs
}

fn names(resources: &Resources) -> FxHashSet<&str> {
    resources.list.iter().map(|resource| &*resource.name).collect()
}
