//! Follows the first contents of each unset variable to something that the shader does.
//!
//! A value that is only copied, or whose result is never used, harms nothing. Nor does one on a path that cannot be
//! taken, as where a flag says whether a variable was set, so each step carries what is known of its [`Path`].

use dxil::eval::Scalar;
use dxil::ops::{Effect, Op, OpCall, Traits};
use ir::{BinaryOp, Inst, Opcode, Type, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::flow::{Edge, Flow};
use crate::analysis::numbering::{Numbering, hash};
use crate::analysis::operations::{effect, private_variable};
use crate::analysis::path_cache::{Move, PathCache, PathId};
use crate::analysis::paths::Path;
use crate::analysis::source_form::SourceForm;

/// A loop is followed for this many iterations, which is enough to set a matrix. Then its counters are forgotten.
const MOST_ITERATIONS: u32 = 17;
/// How often the search from one variable may pass one instruction.
const MOST_VISITS: u32 = MOST_ITERATIONS + 4;
/// The steps for one variable, and for all together beside those that each instruction adds.
const STEPS_OF_ONE: usize = 2_000;
const STEPS_OF_ALL: usize = 20_000;

pub struct UnsetRead {
    /// The load of the first contents; or in IR, a phi or a store with an undefined operand.
    pub source: Inst,
    /// The read in the source, or else the first instruction that is more than a copy.
    pub read: Inst,
    /// What the shader does with the value.
    pub effect: Inst,
    /// The branch after which the variable is set on one side only. None if no path sets it.
    pub branch: Option<Inst>,
}

#[derive(Clone, Copy)]
struct Step {
    value: Inst,
    path: PathId,
    read: Option<Inst>,
    branch: Option<Inst>,
    iterations: u32,
}

pub fn find(form: &SourceForm, flow: &Flow<'_>, numbering: &Numbering) -> Vec<UnsetRead> {
    let module = flow.module;
    let mut starts: Vec<(Inst, Option<usize>)> = Vec::new();
    let mut steps = STEPS_OF_ALL;
    for (_, inst) in flow.insts() {
        steps += 4;
        let is_number = Scalar::of(module, module.type_of(inst)).is_some() && !module.is_vector(module.type_of(inst));
        match module.view(inst) {
            View::Load { pointer } if is_number && form.unset_at(pointer).is_some() => starts.push((inst, None)),
            // In HLSL every such value comes from a variable, and any other is the compiler's own.
            View::Phi if is_number && module.debug_info().is_none() => {
                let undefined = module.operands(inst).iter().position(|&operand| module.is_undefined(operand));
                starts.extend(undefined.map(|operand| (inst, Some(operand))));
            }
            _ => {}
        }
    }
    if starts.is_empty() {
        return Vec::new();
    }
    let effective = effective(form, flow);
    starts.retain(|(source, _)| effective.contains(source));
    let mut search = Search { form, flow, numbering, effective, paths: PathCache::new(Path::new(flow, numbering)) };
    let mut found: Vec<UnsetRead> = Vec::new();
    // All members of a variable that one branch leaves unset are one hazard.
    let mut causes = FxHashSet::default();
    for (source, operand) in starts {
        let start = Step { value: source, path: search.paths.start(), read: None, branch: None, iterations: 0 };
        let start = match operand {
            Some(operand) => search.advance(&start, source, operand),
            None => Some(start),
        };
        let mut own = steps.min(STEPS_OF_ONE);
        steps -= own;
        let variable = module.operands(source).first().and_then(|&pointer| form.unset_at(pointer)).map(|it| it.span);
        let is_new =
            |read: &UnsetRead| variable.is_none() || causes.insert((variable, read.branch.map(|it| module.span(it))));
        found.extend(start.and_then(|start| search.follow(source, start, &mut own)).filter(is_new));
        steps += own;
    }
    found
}

struct Search<'a> {
    form: &'a SourceForm,
    flow: &'a Flow<'a>,
    numbering: &'a Numbering,
    effective: FxHashSet<Inst>,
    paths: PathCache<'a>,
}

/// Whether an instruction does something with its operands that shows outside the thread's own variables.
fn is_effect(form: &SourceForm, inst: Inst) -> bool {
    let module = &form.shader.module;
    let is_wave_operation =
        || OpCall::of(module, inst).is_some_and(|call| call.op.info().traits.contains(Traits::WAVE));
    match module.view(inst) {
        View::Store { pointer, .. } => private_variable(module, pointer).is_none(),
        View::Call { .. } => {
            effect(module, inst) == Effect::Writes && !is_wave_operation() && form.probe(inst).is_none()
        }
        View::AtomicRmw { .. } | View::CmpXchg { .. } => true,
        _ => module.opcode(inst).is_terminator(),
    }
}

/// The instructions that have an effect, and those whose results can lead to one.
fn effective(form: &SourceForm, flow: &Flow<'_>) -> FxHashSet<Inst> {
    let mut pending: Vec<Inst> = flow.insts().map(|(_, inst)| inst).filter(|&inst| is_effect(form, inst)).collect();
    let mut found: FxHashSet<Inst> = pending.iter().copied().collect();
    while let Some(inst) = pending.pop() {
        let operands = flow.module.operands(inst).iter().filter_map(|&operand| Value::as_inst(operand));
        pending.extend(operands.filter(|&operand| found.insert(operand)));
    }
    found
}

impl Search<'_> {
    fn follow(&mut self, source: Inst, start: Step, steps: &mut usize) -> Option<UnsetRead> {
        let module = self.flow.module;
        let mut visits: FxHashMap<Inst, u32> = FxHashMap::default();
        let mut pending = std::collections::VecDeque::from([start]);
        while let Some(step) = pending.pop_front() {
            for slot in module.uses(step.value) {
                let user = module.user(slot);
                if !self.effective.contains(&user) {
                    continue;
                }
                *steps = steps.checked_sub(1)?;
                let visits = visits.entry(user).or_default();
                let next = (*visits < MOST_VISITS).then(|| self.advance(&step, user, module.operand_number(slot)));
                let Some(next) = next.flatten() else { continue };
                *visits += 1;
                if self.is_overwritten(user) {
                    continue;
                }
                if is_effect(self.form, user) {
                    return Some(UnsetRead {
                        source,
                        read: next.read.unwrap_or(user),
                        effect: user,
                        branch: next.branch,
                    });
                }
                pending.push_back(next);
            }
        }
        None
    }

    /// Whether a store, or a write of an output, is followed in its block by another to the same place.
    fn is_overwritten(&self, write: Inst) -> bool {
        /// How far ahead that is looked for.
        const MOST_AHEAD: usize = 256;
        let module = self.flow.module;
        let place_of = |inst: Inst| {
            let output = OpCall::of(module, inst).filter(|call| shader::accessed_signature(call.op).is_some());
            let stored = match module.view(inst) {
                View::Store { value, .. } => value,
                _ => output?.named(module, "value")?,
            };
            let place = module.operands(inst).iter().filter(|&&operand| operand != stored);
            Some(place.fold(0, |id, &operand| hash((id, self.numbering.of(operand).id))))
        };
        let later = std::iter::successors(module.next_inst(write), |&inst| module.next_inst(inst));
        let is_emit =
            |inst| OpCall::of(module, inst).is_some_and(|it| matches!(it.op, Op::EmitStream | Op::EmitThenCutStream));
        let mut later = later.take(MOST_AHEAD).take_while(|&inst| !is_emit(inst));
        place_of(write).is_some_and(|place| later.any(|inst| place_of(inst) == Some(place)))
    }

    /// Takes the value on to a user. None if the user never gets it.
    fn advance(&mut self, step: &Step, user: Inst, operand: usize) -> Option<Step> {
        let flow = self.flow;
        let module = flow.module;
        let node = flow.node_of(user)?;
        let mut next = Step { value: user, ..*step };
        if module.is_phi(user) {
            let from = flow.cfg.node(module.incoming(user).nth(operand)?.1)?;
            next.iterations += u32::from(from >= node);
            let forgets_counters = next.iterations >= MOST_ITERATIONS;
            next.path = self.paths.after(next.path, Move::Cross { edge: Edge { from, to: node }, forgets_counters })?;
            let decider = match flow.loop_headed_by(node) {
                Some(_) => flow.branch(node),
                None => flow.branch(from).or_else(|| flow.branch(flow.guards(from).next()?.from)),
            };
            // A later join says more than the loop around it.
            if next.read.is_none() && (next.branch.is_none() || flow.loop_headed_by(node).is_none()) {
                next.branch = decider.map(|(branch, _)| branch).or(next.branch);
            }
            return Some(next);
        }
        next.path = self.paths.after(next.path, Move::Reach(node))?;
        match module.view(user) {
            View::Select { condition, .. } if operand > 0 => {
                next.path = self.paths.after(next.path, Move::Require { condition, holds: operand == 1 })?;
            }
            View::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), .. } if module.type_of(user) == Type::I1 => {
                let condition = module.operand(user, 1 - operand);
                next.path = self.paths.after(next.path, Move::Require { condition, holds: op == BinaryOp::And })?;
            }
            // One lane sets a value and hands it to the others.
            View::Call { .. } if step.branch.is_some() && is_broadcast(module, user, step.value) => return None,
            // Compilers fold these away, so `x = x * 0` and `x & 0` set a variable.
            View::Binary { op: BinaryOp::Mul | BinaryOp::FMul | BinaryOp::And, .. }
                if module.is_zero(module.operand(user, 1 - operand)) =>
            {
                return None;
            }
            _ => {}
        }
        let is_copy = matches!(module.opcode(user), Opcode::InsertElement | Opcode::Select) && operand > 0;
        next.read = next.read.or((!is_copy).then_some(user));
        Some(next)
    }
}

fn is_broadcast(module: &ir::Module, inst: Inst, value: Inst) -> bool {
    OpCall::of(module, inst).is_some_and(|call| {
        matches!(call.op, Op::WaveReadLaneFirst | Op::WaveReadLaneAt | Op::QuadReadLaneAt)
            && call.arg(module, 0) == Some(value.into())
    })
}
