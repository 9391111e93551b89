//! An index into resources that differs between the lanes of a wave, without `NonUniformResourceIndex`.

use dxil::ops::{Op, OpCall};
use ir::{BinaryOp, Inst, IntPredicate, Module, Value, View};
use rustc_hash::FxHashSet;

use super::edits::Excerpt;
use super::{Account, Kind, Search};
use crate::analysis::readable::{Speller, library_address};
use crate::analysis::uniformity::{Level, Reason, Threads, is_lane_number};
use crate::json::Fix;

const KIND: Kind = Kind { code: "missing-nonuniform", title: "Resource index without NonUniformResourceIndex" };

/// How many guards, and how many values behind an index, are looked at.
const MOST_STEPS: usize = 64;

/// The handles whose index is computed and not marked, each with that index.
pub fn candidates(module: &Module) -> Vec<(OpCall, Value)> {
    let unmarked_index = |call: OpCall| match call.op {
        Op::CreateHandleForLib => {
            let address =
                library_address(module, call).filter(|&it| module.attachment(it, "dx.nonuniform").is_none())?;
            module.operands(address).iter().skip(1).copied().find(|index| !index.is_constant())
        }
        _ => call
            .named(module, "index")
            .filter(|_| call.named(module, "nonUniformIndex").is_some_and(|it| module.is_zero(it))),
    };
    let makers = [Op::CreateHandle, Op::CreateHandleFromBinding, Op::CreateHandleFromHeap, Op::CreateHandleForLib];
    let calls = OpCall::all(module, &makers).into_iter();
    calls.filter_map(|call| Some((call, unmarked_index(call).filter(|index| !index.is_constant())?))).collect()
}

pub fn check(search: &mut Search<'_>, candidates: &[(OpCall, Value)]) {
    let mut speller = None;
    for &(call, index) in candidates {
        // An index that comes out of a loop can be uniform in each iteration, and not where it is used.
        let level = search.uniformity.level(call.inst);
        if level <= Level::Wave || is_guarded(search, call.inst, index) {
            continue;
        }
        let speller = speller.get_or_insert_with(|| Speller::new(search.shader, search.report));
        let name = speller.resource_name(call);
        let array = name.as_ref().map_or("an array of resources".into(), |name| format!("'{name}'"));
        let blamed = if search.uniformity.level(index) == level { index } else { call.inst.into() };
        search.report(&KIND, call.inst, &|search| {
        let place = search.narrator().place(call.inst);
        let mut causes = search.uniformity.causes(search.narrator(), blamed);
        // What turns an index into a register has the place of the whole expression.
        causes.retain(|cause| cause.place.is_none() || cause.place != place);
Account {
            message: format!(
                "the index into {array} can differ between the lanes of a wave, and some GPUs then use one lane's for all"
            ),
            causes,
            advice: "Wrap the index in NonUniformResourceIndex().".into(),
            fix: name.as_ref().and_then(|name| wrap_indices(search, call.inst, name)),
        }});
    }
}

/// Whether the conditions around a handle let through only lanes with the same index.
fn is_guarded(search: &Search<'_>, handle: Inst, index: Value) -> bool {
    let module = search.module;
    let Some((flow, node)) = search.flow_of(handle).and_then(|flow| Some((flow, flow.node_of(handle)?))) else {
        return true;
    };
    let is_uniform = |value: Value| search.uniformity.level(value) <= Level::Wave;
    let mut pinned = FxHashSet::default();
    let mut conditions = Vec::new();
    for guard in flow.guards(node).take(MOST_STEPS) {
        match flow.branch(guard.from).map(|(branch, _)| module.view(branch)) {
            Some(View::Branch { condition, if_true, .. }) => {
                conditions.push((condition, if_true == flow.block(guard.to)))
            }
            Some(View::Switch { value, default, .. }) if default != flow.block(guard.to) => _ = pinned.insert(value),
            _ => {}
        }
    }
    for _ in 0..MOST_STEPS {
        let Some((condition, holds)) = conditions.pop() else { break };
        let call = condition.as_inst().and_then(|inst| OpCall::of(module, inst)).filter(|_| holds);
        match (module.definition(condition), call.map(|call| call.op)) {
            (_, Some(Op::WaveIsFirstLane)) => return true,
            (_, Some(Op::WaveActiveAllEqual)) => pinned.extend(call.and_then(|call| call.arg(module, 0))),
            (_, Some(Op::WaveAllTrue)) => conditions.extend(call.and_then(|it| it.arg(module, 0)).map(|it| (it, true))),
            (Some(View::ICmp { predicate, left, right }), _)
                if predicate == [IntPredicate::Ne, IntPredicate::Eq][usize::from(holds)] =>
            {
                pinned.extend(
                    [(left, right), (right, left)].into_iter().filter(|pair| is_uniform(pair.1)).map(|pair| pair.0),
                );
            }
            (Some(View::Binary { op, left, right }), _) if op == [BinaryOp::Or, BinaryOp::And][usize::from(holds)] => {
                conditions.extend([(left, holds), (right, holds)]);
            }
            (Some(View::Select { condition, if_true, if_false }), _) if holds && module.is_zero(if_false) => {
                conditions.extend([(condition, true), (if_true, true)]);
            }
            _ => {}
        }
    }
    let threads = Threads(search.shader.entries.iter().find(|entry| entry.function == flow.func));
    if pinned.iter().any(|&value| is_lane_number(module, threads, value)) {
        return true;
    }
    let mut pending = vec![index];
    for _ in (0..MOST_STEPS).take_while(|_| !pinned.is_empty()) {
        let Some(value) = pending.pop() else { return true };
        match (value.as_inst(), search.uniformity.verdict(value).reason) {
            _ if is_uniform(value) || pinned.contains(&value) => {}
            (Some(inst), Reason::Operand(_)) if !module.is_phi(inst) => pending.extend(module.operands(inst)),
            _ => return false,
        }
    }
    false
}

/// Wraps the index of each of an array's dimensions, but not a literal one.
fn wrap_indices(search: &Search<'_>, handle: Inst, array: &str) -> Option<Fix> {
    let excerpt = Excerpt::of(search.report, search.module.span(handle))?;
    let declaration = search.shader.declarations.iter().find(|declaration| declaration.name == array);
    let mut edits = Vec::new();
    let mut start = excerpt.find_before(array.rsplit(['.', ':']).next()?, '[')?;
    for _ in 0..declaration.map_or(1, |declaration| declaration.dimensions.len()) {
        let (index, _) = excerpt.bracketed(start)?;
        start = index.end + 1;
        let text = &excerpt.file_text()[index.clone()];
        if text.trim().parse::<u32>().is_err() {
            let first = index.end - text.trim_start().len();
            let end = index.start + text.trim_end().len();
            edits.extend([excerpt.insert(first, "NonUniformResourceIndex(")?, excerpt.insert(end, ")")?]);
        }
    }
    (!edits.is_empty()).then(|| Fix { title: "Add NonUniformResourceIndex".into(), edits })
}
