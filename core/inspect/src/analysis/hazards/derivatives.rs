//! A derivative of a value that only some lanes of a quad have computed.
//!
//! A value from before the branch is still in the registers of the lanes that skip it, so its derivative is right. And
//! a lane that is discarded runs on as a helper.

use dxil::ops::{Op, OpCall, Traits};
use ir::{Inst, Module, Value};
use rustc_hash::FxHashSet;

use super::edits::Excerpt;
use super::{Account, Kind, Search};
use crate::analysis::flow::Flow;
use crate::analysis::uniformity::Level;
use crate::json::Fix;

const KIND: Kind = Kind { code: "divergent-derivative", title: "Derivative in divergent control flow" };

/// The operands whose differences across the quad are taken.
const DIFFERENTIATED: [&str; 4] = ["value", "coord0", "coord1", "coord2"];

pub fn candidates(module: &Module) -> Vec<OpCall> {
    let ops = Op::ALL.iter().copied().filter(|op| op.info().traits.contains(Traits::DERIVATIVE));
    let mut calls = OpCall::all(module, &ops.collect::<Vec<_>>());
    calls.retain(|call| {
        module.prev_block(module.block_of(call.inst)).is_some() || module.has_uses(module.function_of(call.inst))
    });
    calls
}

/// The branches under `[flatten]`.
pub fn flattened_branches(flows: &[Flow<'_>]) -> FxHashSet<Inst> {
    const FLATTEN: u64 = 2;
    let is_flattened = |module: &Module, branch: Inst| {
        let hint = module
            .attachment(branch, "dx.controlflow.hints")
            .and_then(|hint| module.md_operands(hint)?.last()?.as_ref().copied());
        hint.and_then(|kind| module.md_as_int(kind)) == Some(FLATTEN)
    };
    let branches =
        flows.iter().flat_map(|flow| flow.cfg.nodes().filter_map(move |node| Some((flow, flow.branch(node)?.0))));
    branches.filter(|&(flow, branch)| is_flattened(flow.module, branch)).map(|(_, branch)| branch).collect()
}

pub fn check(search: &mut Search<'_>, candidates: &[OpCall]) {
    let module = search.module;
    for &call in candidates {
        let operands = DIFFERENTIATED.iter().filter_map(|name| call.named(module, name));
        let mut found =
            operands.filter_map(|value| Some((value.as_inst()?, parting_branch(search, value, call.inst)?)));
        let Some((computed, branch)) = found.next() else { continue };
        let is_sample = call.named(module, "sampler").is_some();
        search.report(&KIND, call.inst, &|search| {
            let narrator = search.narrator();
            let what = if is_sample { "the coordinates of this sample are" } else { "the operand of this derivative is" };
            let mut causes = Vec::new();
            if !module.is_phi(computed) {
                let value = narrator.quote(module.span(computed), "this value");
                causes.push(narrator.cause(computed, format!("{value} is computed only in the lanes that get here")));
            }
            causes.extend(search.uniformity.causes(narrator, branch.into()));
            let advice = match is_sample {
                true => "Compute the coordinates before the branch or loop, or use SampleGrad with derivatives from before it, or SampleLevel.",
                false => "Compute the value, or take its derivative, before the branch or loop.",
            };
            Account {
                message: format!("{what} computed in divergent control flow, so some lanes of a quad may have none to compare"),
                causes,
                advice: advice.into(),
                fix: sample_top_level(search, call),
            }
        });
    }
}

/// A divergent branch whose paths have not met again where a value is computed, nor where it is used.
fn parting_branch(search: &Search<'_>, value: Value, user: Inst) -> Option<Inst> {
    let module = search.module;
    let defined = value.as_inst().filter(|_| search.uniformity.level(value) > Level::Wave)?;
    let is_input = OpCall::of(module, defined).is_some_and(|call| call.op == Op::LoadInput);
    (!is_input && search.uniformity.control(module.block_of(user)).level == Level::Divergent).then_some(())?;
    let flow = search.flow_of(user)?;
    let used = flow.node_of(user)?;
    let mut node = flow.node_of(defined)?;
    loop {
        let control = search.uniformity.control(flow.block(node));
        let branch = control.branch.filter(|_| control.level == Level::Divergent)?;
        // A branch in a caller holds all of this function.
        let Some(parting) = flow.node_of(branch).filter(|&parting| !flow.is_before_join(used, parting)) else {
            return Some(branch);
        };
        node = flow.post_dominators.parent(parting).filter(|&join| join > node)?;
    }
}

/// Turns the plain form of a sample into the one that needs no derivatives.
fn sample_top_level(search: &Search<'_>, call: OpCall) -> Option<Fix> {
    let excerpt = Excerpt::of(search.report, search.module.span(call.inst))?;
    let name_end = excerpt.find_before(call.op.name(), '(')?;
    let (arguments, count) = excerpt.bracketed(name_end)?;
    let edits = match (call.op, count) {
        (Op::Sample, 2) => vec![excerpt.insert(name_end, "Level")?, excerpt.insert(arguments.end, ", 0")?],
        (Op::SampleCmp, 3 | 4) => vec![excerpt.insert(name_end, "LevelZero")?],
        _ => return None,
    };
    Some(Fix { title: "Sample mip level 0".into(), edits })
}
