//! Decides whether a loop is unrolled, and how many times.

use diagnostics::Diagnostic;
use diagnostics::limits::{STEPS, UNROLLED_ITERATIONS};
use dxil::intrinsics::Intrinsic;
use dxil::ops::OpCall;
use dxil::target::{CONSTANT_SPACE, Target};
use ir::cfg::{Cfg, Dominators, Loop, Node};
use ir::{BinaryOp, Inst, Module, Opcode, Value};

use super::Unroller;
use super::trip_count::{TripCountError, count_from_start, exit_test};
use crate::budget::{Budget, too_many_steps};
use crate::flow::LOOP_HINTS;

/// A loop with no attribute is unrolled if that takes at most this many scalar instructions.
const SMALL_LOOP: usize = 150;

/// The most iterations of a loop that is unrolled for the sake of its texture offsets, which have 16 values in each direction.
const OFFSET_LOOP: usize = 16 * 16 * 16 + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hint {
    None,
    Keep,
    Unroll,
    /// Like `Unroll`, and it is no error if the loop has no count.
    TryUnroll,
    AtMost(usize),
}

/// What a loop's attribute asks for, and the branch that carries it.
fn hint_of(module: &Module, cfg: &Cfg, looped: &Loop) -> Option<(Hint, Inst)> {
    looped.latches.iter().find_map(|&latch| {
        let branch = module.terminator(cfg.blocks()[latch])?;
        let mut properties = module.md_operands(module.attachment(branch, LOOP_HINTS)?)?.iter().flatten();
        properties.find_map(|&property| {
            let hint = match module.md_as_str(module.md_operand(property, 0)?)?.strip_prefix("llvm.loop.unroll.")? {
                "disable" => Hint::Keep,
                "full" => Hint::Unroll,
                "enable" => Hint::TryUnroll,
                "count" => match module.md_as_int(module.md_operand(property, 1)?)? {
                    0 => Hint::Unroll,
                    count => Hint::AtMost(count.try_into().ok()?),
                },
                _ => return None,
            };
            Some((hint, branch))
        })
    })
}

/// How often the header runs, and the branch that is made to leave the loop the last time if it would not by itself.
#[derive(Clone, Copy)]
pub struct Plan {
    pub iterations: usize,
    pub forced_exit: Option<Node>,
}

impl Unroller {
    pub(super) fn plan(&mut self, module: &mut Module, dominators: &Dominators<'_>, looped: &Loop) -> Option<Plan> {
        let cfg = dominators.cfg();
        let budget = &mut self.cloner.budget;
        let marked = hint_of(module, cfg, looped);
        let hint = marked.map_or(Hint::None, |(hint, _)| hint);
        // Loops that need no unrolling get at most half of the steps.
        let max_iterations = match hint {
            Hint::None if budget.left() < STEPS / 2 => return None,
            Hint::None if has_variable_offset(module, cfg, &looped.nodes, budget) => OFFSET_LOOP,
            Hint::None if self.unrolls_small_loops => SMALL_LOOP / size_of(module, cfg, looped) + 1,
            Hint::None | Hint::Keep => return None,
            Hint::Unroll | Hint::TryUnroll => UNROLLED_ITERATIONS + 1,
            Hint::AtMost(count) => count.min(UNROLLED_ITERATIONS),
        };
        let reason = match self.counter.count(module, cfg, looped, max_iterations, budget) {
            Ok(iterations) => return Some(Plan { iterations, forced_exit: None }),
            Err(reason) => reason,
        };
        // As in DXC, the attribute binds only a loop with one simple condition, and is a mere hint to any other.
        let (_, branch) = marked?;
        let test = exit_test(dominators, looped).filter(|&test| is_simple_test(module, cfg, looped, test))?;
        let bodies = match hint {
            Hint::AtMost(bodies) => bodies,
            _ if test == looped.header
                && let Some(bodies) = count_from_start(module, cfg, looped).filter(|&count| count < max_iterations) =>
            {
                bodies
            }
            Hint::Unroll => {
                self.failures.push(failure(module, branch, reason));
                return None;
            }
            _ => return None,
        };
        // A test at the top runs once more than the body does.
        let iterations = bodies.saturating_add(usize::from(!looped.latches.contains(&test)));
        Some(Plan { iterations, forced_exit: Some(test) })
    }
}

/// Why a loop that is marked `[unroll]` stays a loop.
fn failure(module: &Module, back_edge: Inst, reason: TripCountError) -> Diagnostic {
    const NO_BOUND: &str = "Could not unroll loop. Loop bound could not be deduced at compile time. \
                            Use [unroll(n)] to give an explicit count.";
    match reason {
        TripCountError::NoConstantBound => module.error_at(back_edge, "unroll-failed", NO_BOUND),
        TripCountError::TooManySteps => too_many_steps(module, back_edge, "unrolling"),
        TripCountError::TooManyIterations => {
            let message = format!("this loop is past the limit of {UNROLLED_ITERATIONS} iterations for unrolling");
            module.blame(back_edge, Diagnostic::limit(module.span(back_edge), message))
        }
    }
}

/// Whether a branch is the `while (a < b)` at the top or the bottom of a loop, as opposed to a `break`, part of an `&&`
/// or a test that reads a resource.
fn is_simple_test(module: &Module, cfg: &Cfg, looped: &Loop, test: Node) -> bool {
    let block = cfg.blocks()[test];
    let condition = module.terminator(block).and_then(|branch| module.operand(branch, 0).as_inst());
    let is_body = |inst| match module.opcode(inst) {
        Opcode::Load(_) => {
            let object = module.underlying_object(module.operand(inst, 0));
            let is_element =
                object.as_inst().is_some_and(|call| Intrinsic::of(module, call) == Some(Intrinsic::GetPointer));
            is_element && module.address_space_of(object) != CONSTANT_SPACE
        }
        _ => !module.effects(inst).is_empty(),
    };
    condition.is_none_or(|condition| {
        !matches!(module.opcode(condition), Opcode::Phi | Opcode::Binary(BinaryOp::And | BinaryOp::Or))
    }) && (looped.latches.contains(&test) || test == looped.header && !module.insts(block).any(is_body))
}

/// Whether some blocks give a texture operation an offset that is not constant, which DXIL forbids before version 1.7.
pub fn has_variable_offset(module: &Module, cfg: &Cfg, nodes: &[Node], budget: &mut Budget) -> bool {
    let insts = nodes.iter().flat_map(|&node| module.insts(cfg.blocks()[node])).inspect(|_| _ = budget.spend(1));
    let has_offsets = |&inst: &Inst| module.operands(inst).len() > 4;
    // Gathers, which have no third offset, take any value.
    insts.filter(has_offsets).filter_map(|inst| OpCall::of(module, inst)).any(|call| {
        let last = call.op.info().class.param_index("offset2");
        last.is_some_and(|last| {
            (last - 2..=last).any(|at| call.arg(module, at).is_some_and(|offset| !offset.is_constant()))
        })
    }) && !Target::parse(&module.triple).dxil.at_least(1, 7)
}

/// About how many scalar instructions one iteration of a loop becomes.
fn size_of(module: &Module, cfg: &Cfg, looped: &Loop) -> usize {
    let lanes = |value: Value| module.vector_len(module.type_of(value)).unwrap_or(1) as usize;
    let size = |inst: Inst| match module.opcode(inst) {
        Opcode::Phi | Opcode::Br => 0,
        Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector | Opcode::ExtractValue(_) => 0,
        Opcode::Store(_) => 2 * lanes(module.operand(inst, 0)),
        Opcode::Load(_) => 2 * lanes(inst.into()),
        Opcode::Call(_) => match OpCall::of(module, inst) {
            Some(OpCall { op, intrinsic: Some(it), .. }) if it.spreads_vectors() => {
                2 + op.info().class.params.len() + lanes(inst.into())
            }
            _ => (1 + module.operands(inst).len()) * lanes(inst.into()),
        },
        _ => lanes(inst.into()),
    };
    let insts = looped.nodes.iter().flat_map(|&node| module.insts(cfg.blocks()[node]));
    insts.take(8 * SMALL_LOOP).map(size).sum::<usize>().max(1)
}
