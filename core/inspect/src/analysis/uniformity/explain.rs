//! Why a value is not uniform, as a chain of causes in the words of the source.

use dxil::ops::{Op, OpCall, Traits};
use ir::{Inst, Opcode, Value};

use super::{Level, Reason, Threads, Uniformity, Verdict};
use crate::analysis::causes::Narrator;
use crate::analysis::operations::{AccessKind, accesses};
use crate::analysis::readable::thread_semantic;
use crate::json::Cause;

/// Of a longer chain, the start and the root are kept.
const MOST_CAUSES: usize = 8;

impl Level {
    /// Between which threads a value may differ.
    pub(crate) fn between(self) -> &'static str {
        match self {
            Level::Uniform => "between draws and dispatches",
            Level::Group => "between thread groups",
            Level::Wave => "between waves",
            Level::Quad | Level::Divergent => "between lanes",
        }
    }
}

impl Uniformity {
    /// From a value back to its source. Of the plain calculations on one line, only the last is told.
    pub fn causes(&self, narrator: &Narrator<'_>, value: Value) -> Vec<Cause> {
        let module = narrator.module;
        let earlier = |&value: &Value| match self.verdict(value).reason {
            Reason::Source => None,
            Reason::Operand(operand) => Some(operand),
            Reason::Branch(inst) | Reason::LoopExit(inst) | Reason::Memory(inst) => Some(inst.into()),
        };
        let start = Some(value).filter(|&value| self.level(value) > Level::Uniform);
        let mut told: Vec<Inst> = Vec::new();
        let mut from_argument = false;
        for link in std::iter::successors(start, earlier).take(module.inst_ids() + 1) {
            from_argument = link.as_arg().is_some();
            let Value::Inst(inst) = link else { continue };
            let is_plain = !module.opcode(inst).is_terminator() && !matches!(self.verdict(link).reason, Reason::Source);
            let line = narrator.sites.of(inst).line;
            let is_new_line = line.is_some() && told.last().is_none_or(|&last| narrator.sites.of(last).line != line);
            // A phi has the place of its variable's declaration, which says nothing.
            if !is_plain || is_new_line && !module.is_phi(inst) {
                told.push(inst);
            }
        }
        if told.len() > MOST_CAUSES {
            told.drain(MOST_CAUSES - 2..told.len() - 2);
        }
        let mut causes: Vec<Cause> =
            told.iter().map(|&inst| narrator.cause(inst, self.describe(narrator, inst))).collect();
        let payload = || Cause { message: "each ray has its own payload and attributes".into(), place: None };
        causes.extend(from_argument.then(payload));
        causes.dedup();
        causes
    }

    fn describe(&self, narrator: &Narrator<'_>, inst: Inst) -> String {
        let module = narrator.module;
        let Verdict { level, reason } = self.verdict(inst.into());
        let between = level.between();
        let subject = narrator.quote(module.span(inst), "this value");
        let is_write = accesses(module, inst).iter().any(|access| access.kind == AccessKind::Write);
        match (module.opcode(inst), reason) {
            (Opcode::Br | Opcode::Switch, _) => {
                let condition = module.operand(inst, 0).as_inst().map(|condition| module.span(condition));
                let condition = narrator.quote(condition.unwrap_or_default(), "this condition");
                format!("{condition} may differ {between}, so they take different paths")
            }
            (_, Reason::Source) => describe_source(narrator, inst, level, &subject),
            (_, Reason::Branch(_)) if is_write => "only some threads make this assignment".into(),
            _ if is_write => format!("what is assigned here, or where, differs {between}"),
            (_, Reason::LoopExit(_)) => {
                format!("{subject} uses the result of a loop that threads leave at different times")
            }
            _ => format!("{subject} differs {between}"),
        }
    }
}

fn describe_source(narrator: &Narrator<'_>, inst: Inst, level: Level, subject: &str) -> String {
    let module = narrator.module;
    let between = level.between();
    let is_atomic = accesses(module, inst).iter().any(|access| access.kind == AccessKind::Atomic);
    let call = OpCall::of(module, inst);
    if is_atomic
        || call.is_some_and(|it| matches!(it.op, Op::AtomicBinOp | Op::AtomicCompareExchange | Op::BufferUpdateCounter))
    {
        return "an atomic operation gives each thread another value".into();
    }
    let Some(call) = call else {
        let what = if level == Level::Group { "is read from groupshared memory, which differs" } else { "differs" };
        return format!("{subject} {what} {between}");
    };
    let func = module.function_of(inst);
    let entry = narrator.shader.entries.iter().find(|entry| entry.functions().any(|own| own == func));
    match (thread_semantic(call.op), Threads(entry).input(module, call)) {
        (Some(semantic), _) => {
            let axis = call.const_arg(module, 0).and_then(|axis| [".x", ".y", ".z"].get(axis as usize));
            format!("{semantic}{} differs {between}", axis.unwrap_or(&""))
        }
        (_, Some(input)) if level == Level::Quad => {
            format!("the input {} is the same across a primitive, but a wave can hold several primitives", input.name)
        }
        (_, Some(input)) => format!("the input {} differs {between}", input.name),
        _ if call.op == Op::AllocateRayQuery => "each thread has its own ray query".into(),
        _ if call.op.info().traits.contains(Traits::WAVE) && narrator.has_hlsl() => {
            format!("{subject} differs {between}")
        }
        _ => format!("the result of {} differs {between}", call.op.name()),
    }
}
