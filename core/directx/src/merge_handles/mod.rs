//! `dxil-merge-handles` and `dxil-index-handle-arrays`: a choice between handles becomes a choice between indices.

mod arrays;
mod blame;
mod handle_graph;

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use ir::{Inst, Module, Pass};
use rustc_hash::FxHashSet;

use crate::handles::{makes_handle, non_uniform_handles};
use arrays::HandleArrays;
use handle_graph::{HandleGraph, is_choice};

pub static PASS: Pass = Pass {
    name: "dxil-merge-handles",
    summary: "DXIL cannot choose between handles. Where a phi or select picks among elements of one resource array, \
              or slots of one heap, this picks the index and makes the handle afterwards. A choice between different \
              resources is an error.",
    run: merge_choices,
};

pub static ARRAYS: Pass = Pass {
    name: "dxil-index-handle-arrays",
    summary: "DXIL cannot keep handles in memory. A local or static array of them becomes an array of indices into \
              the resource array or heap that they all come from, and each load makes its handle anew.",
    run: index_arrays,
};

fn merge_choices(module: &mut Module, diagnostics: &mut Diagnostics) {
    let calls = Intrinsic::calls(module, makes_handle);
    let choices = calls.iter().flat_map(|&call| module.users(call)).filter(|&user| is_choice(module, user)).collect();
    merge_graphs(module, choices, &HandleArrays::default(), diagnostics);
}

fn index_arrays(module: &mut Module, diagnostics: &mut Diagnostics) {
    let arrays = HandleArrays::find(module);
    if merge_graphs(module, arrays.accesses().collect(), &arrays, diagnostics) {
        arrays.retype(module);
    }
}

/// Rewrites the graph around each of `starts`, unless one of them is ambiguous. Returns whether it did.
fn merge_graphs(module: &mut Module, starts: Vec<Inst>, arrays: &HandleArrays, diagnostics: &mut Diagnostics) -> bool {
    let mut seen = FxHashSet::default();
    let mut webs = Vec::new();
    let errors = diagnostics.error_count();
    for start in starts {
        if seen.insert(start) {
            match HandleGraph::around(module, start, arrays, &mut seen) {
                Ok(graph) => webs.push(graph),
                Err(errors) => diagnostics.extend(errors),
            }
        }
    }
    if webs.is_empty() || diagnostics.error_count() > errors {
        return false;
    }
    let non_uniform = non_uniform_handles(module);
    webs.iter().for_each(|graph| graph.choose_indices(module, &non_uniform));
    webs.iter().for_each(|graph| graph.erase_dead_calls(module));
    true
}
