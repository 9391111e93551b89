//! The rules on the nodes of work graphs: their inputs, what each launch type offers, and handles to records.

use dxil::flags::ShaderFlags;
use dxil::node::{IoFlags, Launch};
use dxil::ops::{Op, OpCall, Ty};
use dxil::target::ShaderStage;
use ir::Func;
use ir::cfg::{Cfg, Dominators};
use rustc_hash::FxHashMap;
use shader::Entry;

use crate::checker::Checker;
use crate::rules::*;

pub(crate) fn check_entry(checker: &mut Checker, entry: &Entry) {
    let name = &entry.name;
    let node = match (&entry.node, entry.stage) {
        (Some(node), ShaderStage::Node) => node,
        (None, ShaderStage::Node) => {
            return checker.at_global(
                entry.function,
                &ENTRY_ATTRIBUTE,
                format!("the node '{name}' has no launch type"),
            );
        }
        (Some(_), stage) => {
            let message = format!("'{name}' is a {} shader, and has the properties of a node", stage.name());
            return checker.at_global(entry.function, &ENTRY_ATTRIBUTE, message);
        }
        (None, _) => return,
    };
    checker.bound(entry, &NODE_INPUT, "the number of inputs", node.inputs.len() as u64, 0..=1);
    let fits = |flags: IoFlags| flags.scope() == node.launch.input_scope() || flags == IoFlags::INPUT | IoFlags::EMPTY;
    if !node.inputs.iter().all(|input| fits(input.flags)) {
        let message = format!("the input of a {} node must be {}", node.launch.name(), node.launch.input_types());
        checker.at_global(entry.function, &NODE_INPUT, message);
    }
}

/// Checks an operation's node handles, and the operation against the launch type of each node that reaches it.
pub(crate) fn check_call(checker: &mut Checker, call: OpCall, func: Func) {
    let info = call.op.info();
    let is_annotation = matches!(call.op, Op::AnnotateNodeHandle | Op::AnnotateNodeRecordHandle);
    if info.class.params.first().is_some_and(|param| matches!(param.ty, Ty::NodeHandle | Ty::NodeRecordHandle))
        && checker.is_final
        && !is_annotation
        && call.arg(checker.module, 0).is_some_and(|handle| handle.is_constant())
    {
        checker.at(call.inst, &HANDLE_SOURCE, format!("the handle that {} uses is never given a value", info.name));
    }
    for entry in checker.calls.roots(func).iter().map(|root| &checker.entries[root.entry]) {
        let Some(launch) = entry.launch() else { continue };
        if !launch.allows(call.op)
            || launch != Launch::Broadcasting && info.flags.contains(ShaderFlags::USES_DERIVATIVES)
        {
            let message = format!("{} cannot be used in a node whose launch type is '{}'", info.name, launch.name());
            checker.at_in(call.inst, entry, &NODE_LAUNCH, message);
        }
    }
}

/// Reports each use of records that always comes after their `OutputComplete`.
pub(crate) fn check_completed_records(checker: &mut Checker) {
    let module = checker.module;
    let mut by_function: FxHashMap<Func, Vec<OpCall>> = FxHashMap::default();
    for call in OpCall::all(module, &[Op::OutputComplete]) {
        by_function.entry(module.function_of(call.inst)).or_default().push(call);
    }
    for (func, calls) in by_function {
        let cfg = Cfg::new(module, func);
        let dominators = Dominators::new(&cfg);
        for call in calls {
            let Some(records) = call.arg(module, 0).filter(|records| !records.is_constant()) else { continue };
            let is_later = |&user: &_| user != call.inst && dominators.inst_dominates(module, call.inst, user);
            if let Some(user) = module.users(records).find(is_later) {
                checker.at(user, &RECORD_COMPLETED, "these records are used after OutputComplete has handed them on");
            }
        }
    }
}
