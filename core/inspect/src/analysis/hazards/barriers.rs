//! A barrier that waits for the whole group, where only some of its threads may arrive.

use ir::Inst;
use rustc_hash::FxHashSet;

use super::{Account, Kind, Search};
use crate::analysis::operations::Barrier;
use crate::analysis::uniformity::{Assumptions, Level, Uniformity};

const KIND: Kind = Kind { code: "divergent-barrier", title: "Barrier in divergent control flow" };

/// `agreed` are the branches that a simulation saw all threads take the same way.
pub fn check(search: &mut Search<'_>, agreed: FxHashSet<Inst>) {
    let module = search.module;
    let is_divergent =
        |search: &Search<'_>, inst| search.uniformity.control(module.block_of(inst)).level > Level::Group;
    let insts = search.flows.iter().flat_map(|flow| flow.insts()).map(|(_, inst)| inst);
    let waits = |&inst: &Inst| Barrier::of(module, inst).is_some_and(|barrier| barrier.syncs_group);
    let suspects: Vec<Inst> = insts.filter(|&inst| is_divergent(search, inst)).filter(waits).collect();
    if suspects.is_empty() {
        return;
    }
    search.uniformity = Uniformity::new(search.shader, search.flows, &Assumptions { agreed, ..Assumptions::default() });
    for barrier in suspects {
        let control = search.uniformity.control(module.block_of(barrier));
        let Some(branch) = control.branch.filter(|_| control.level > Level::Group) else { continue };
        search.report(&KIND, barrier, &|search| Account {
            message: format!(
                "this barrier waits for the whole group, and some {} may not reach it, which hangs some GPUs",
                if control.level == Level::Wave { "waves" } else { "threads" }
            ),
            causes: search.uniformity.causes(search.narrator(), branch.into()),
            advice: advice(search, branch).into(),
            fix: None,
        });
    }
}

fn advice(search: &Search<'_>, branch: Inst) -> &'static str {
    let place = search.flow_of(branch).and_then(|flow| Some((flow, flow.node_of(branch)?)));
    match place {
        Some((flow, node)) if flow.exits_loop(node) => {
            "Give every thread of the group the same number of iterations, and guard only the work inside the loop."
        }
        _ => "Let every thread reach the barrier: guard the work before and after it, and do not return early.",
    }
}
