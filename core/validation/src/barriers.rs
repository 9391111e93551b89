//! The rules on barriers: their flags, and the stages that can honour them.

use dxil::ops::{Op, OpCall};
use dxil::target::ShaderStage;
use ir::Func;

use crate::checker::Checker;
use crate::entries::kind_of;
use crate::operations::constant_operand;
use crate::rules::*;

const DEVICE_FENCE: u64 = 2;
const GROUP_FENCE: u64 = 4;
const GROUP_SHARED_FENCE: u64 = 8;
const NODE_MEMORY: u64 = 0xc;
const ALL_MEMORY: u64 = 0xf;
const ALL_SEMANTICS: u64 = 0x7;

pub(crate) fn check(checker: &mut Checker, call: OpCall, func: Func) {
    let flags = if call.op == Op::Barrier { 0 } else { 1 };
    let Some(flags) = constant_operand(checker, call, flags) else { return };
    let memory = if call.op == Op::BarrierByMemoryType { constant_operand(checker, call, 0) } else { None };
    let problem = match call.op {
        Op::Barrier if flags & (DEVICE_FENCE | GROUP_FENCE | GROUP_SHARED_FENCE) == 0 => Some("fences no memory"),
        Op::Barrier if flags & DEVICE_FENCE != 0 && flags & GROUP_FENCE != 0 => {
            Some("fences UAVs for both the device and the group")
        }
        Op::Barrier => None,
        _ if flags & !ALL_SEMANTICS != 0 => Some("has unknown semantic flags"),
        _ => memory.filter(|memory| memory & !ALL_MEMORY != 0).map(|_| "has unknown memory type flags"),
    };
    if let Some(problem) = problem {
        return checker.at(call.inst, &BARRIER_FLAGS, format!("this barrier {problem}"));
    }
    let names_records = memory.is_some_and(|memory| memory != ALL_MEMORY && memory & NODE_MEMORY != 0);
    for entry in checker.calls.roots(func).iter().map(|root| &checker.entries[root.entry]) {
        let needs = match entry.stage {
            stage if names_records && stage != ShaderStage::Node => "the records of a work graph",
            _ if !entry.has_thread_groups() && call.is_group_barrier(checker.module) => "a thread group",
            _ => continue,
        };
        let message = format!("this barrier needs {needs}, which a {} does not have", kind_of(entry));
        checker.at_in(call.inst, entry, &BARRIER_STAGE, message);
    }
}
