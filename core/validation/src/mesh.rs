//! The rules on the calls that mesh and amplification shaders must make, and on their payloads.

use dxil::ops::{Op, OpCall};
use dxil::target::ShaderStage;
use ir::cfg::{Cfg, Dominators, PostDominators};
use ir::{Inst, Value};
use shader::Entry;
use shader::MIN_AMPLIFICATION_PAYLOAD;

use crate::checker::Checker;
use crate::rules::*;

const PAYLOAD_BYTES: u64 = 16384;

pub(crate) fn check(checker: &mut Checker, entry: &Entry) {
    // The calls must be in the entry itself, which cannot be judged before inlining.
    let is_inlined = checker.is_final || checker.calls.calls(entry.function).is_empty();
    match entry.stage {
        _ if !is_inlined || checker.module.is_declaration(entry.function) => {}
        ShaderStage::Mesh => check_mesh(checker, entry),
        ShaderStage::Amplification => check_amplification(checker, entry),
        _ => {}
    }
}

fn check_mesh(checker: &mut Checker, entry: &Entry) {
    let module = checker.module;
    if checker.is_final
        && let Some(call) = only_call(checker, entry, Op::GetMeshPayload, &MESH_PAYLOAD_TWICE)
    {
        check_payload(checker, entry, call.into());
    }
    let counts = only_call(checker, entry, Op::SetMeshOutputCounts, &MESH_COUNTS_TWICE);
    let cfg = Cfg::new(module, entry.function);
    let dominators = Dominators::new(&cfg);
    let is_early = |&write: &Inst| {
        let is_reached = cfg.node(module.block_of(write)).is_some();
        counts.is_none_or(|counts| {
            is_reached && !dominators.block_dominates(module.block_of(counts), module.block_of(write))
        })
    };
    let writes = calls_in(checker, entry, &[Op::StoreVertexOutput, Op::StorePrimitiveOutput, Op::EmitIndices]);
    let Some(write) = writes.into_iter().find(is_early) else { return };
    match counts {
        None => {
            checker.at(write, &MESH_COUNTS_FIRST, "this writes to the mesh, and SetMeshOutputCounts is never called")
        }
        Some(counts) => {
            let message = "this can write to the mesh before SetMeshOutputCounts is called";
            let error = module.error_at(write, MESH_COUNTS_FIRST.code, message);
            checker.push(error.with_note(module.span(counts), "not every path passes this call first"));
        }
    }
}

fn check_amplification(checker: &mut Checker, entry: &Entry) {
    let module = checker.module;
    let Some(call) = only_call(checker, entry, Op::DispatchMesh, &DISPATCH_MESH_ONCE) else {
        return checker.at_global(entry.function, &DISPATCH_MESH_ONCE, "this shader never calls DispatchMesh");
    };
    let cfg = Cfg::new(module, entry.function);
    let post_dominators = PostDominators::new(&cfg);
    let mut on_every_path = std::iter::successors(Some(0), |&node| post_dominators.parent(node));
    if !on_every_path.any(|node| cfg.blocks().get(node) == Some(&module.block_of(call))) {
        checker.at(call, &DISPATCH_MESH_ONCE, "some paths through the shader miss this call to DispatchMesh");
    }
    module.call_args(call).last().into_iter().for_each(|&payload| check_payload(checker, entry, payload));
}

fn check_payload(checker: &mut Checker, entry: &Entry, pointer: Value) {
    let module = checker.module;
    let actual = module.pointee(module.type_of(pointer)).map_or(0, |payload| module.size_of(payload));
    let declared = u64::from(entry.payload_size());
    checker.bound(entry, &MESH_PAYLOAD_SIZE, "the payload's size in bytes", actual.max(declared), 0..=PAYLOAD_BYTES);
    let needed = if entry.stage == ShaderStage::Mesh { actual } else { MIN_AMPLIFICATION_PAYLOAD.into() };
    if checker.is_final && declared < needed {
        let message = format!("the entry declares a payload of {declared} bytes, and needs at least {needed}");
        checker.at_global(entry.function, &PAYLOAD_SIZE_DECLARED, message);
    }
}

fn calls_in(checker: &Checker, entry: &Entry, ops: &[Op]) -> Vec<Inst> {
    let is_wanted = |&inst: &Inst| OpCall::of(checker.module, inst).is_some_and(|call| ops.contains(&call.op));
    checker.module.function_insts(entry.function).filter(is_wanted).collect()
}

/// The first call to an operation. Any other breaks the rule.
fn only_call(checker: &mut Checker, entry: &Entry, op: Op, rule: &Rule) -> Option<Inst> {
    let calls = calls_in(checker, entry, &[op]);
    if let [first, second, ..] = calls[..] {
        let error = checker.module.error_at(second, rule.code, format!("{} is called more than once", op.name()));
        checker.push(error.with_note(checker.module.span(first), "the other call is here"));
    }
    calls.first().copied()
}
