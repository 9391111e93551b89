//! The part of a function that the simulation runs: accesses, barriers and branches, and what they are computed from.

use dxil::ops::{Op, OpCall, Traits};
use ir::cfg::Node;
use ir::{Inst, Module, Opcode, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};
use shader::{BindingCall, Resources};
use smallvec::SmallVec;

use crate::analysis::flow::{Flow, loops_around, outermost_loop_apart};
use crate::analysis::operations::{AccessKind, Barrier, Calculation, accesses, is_shared, private_variable};
use crate::analysis::source_form::SourceForm;

/// A byte of a variable: a constant, plus each index times its stride.
pub struct Address {
    pub variable: Value,
    pub offset: i64,
    pub indices: SmallVec<[(Value, u64); 2]>,
}

pub enum Action {
    Calculate(Calculation),
    /// A thread's id, or a wave operation whose result follows from the active threads.
    Query(OpCall),
    /// A load from a table of constants.
    LookUp(Address),
    /// Gives a value of which nothing is known.
    Unknown,
    /// `index` must be from `first` up to, and not including, `first + length`.
    Check {
        index: Value,
        first: u32,
        length: u32,
    },
    Access {
        kind: AccessKind,
        address: Address,
        bytes: Option<u64>,
    },
    Barrier(Barrier),
    /// A wave or quad operation on values, for which the lanes wait on each other.
    Exchange,
}

#[derive(Default)]
pub struct BlockPlan {
    pub phis: Vec<Inst>,
    pub actions: Vec<(Inst, Action)>,
}

#[derive(Default)]
pub struct LoopPlan {
    /// Its own blocks and the headers of the loops directly in it, in reverse postorder.
    pub nodes: Vec<Node>,
    /// The values that are used after it.
    pub results: Vec<Inst>,
    /// Whether there is anything to check in it, and so a reason to run it more than once.
    pub has_checks: bool,
}

pub struct Plan {
    pub blocks: Vec<BlockPlan>,
    /// By loop, and last for the function as a whole.
    pub loops: Vec<LoopPlan>,
}

impl Plan {
    /// None if the function has nothing to check.
    pub fn new(form: &SourceForm, resources: &Resources, flow: &Flow<'_>) -> Option<Plan> {
        let module = flow.module;
        let mut actions: FxHashMap<Inst, SmallVec<[Action; 1]>> = FxHashMap::default();
        let mut needed = Vec::new();
        let mut loops: Vec<LoopPlan> = (0..=flow.loops.all().len()).map(|_| LoopPlan::default()).collect();
        for (node, inst) in flow.insts() {
            let checks = checks(form, resources, inst);
            if !checks.is_empty() {
                loops_around(&flow.loops, node).for_each(|index| loops[index].has_checks = true);
                checks.iter().for_each(|check| push_operands(module, check, &mut needed));
                actions.insert(inst, checks);
            }
        }
        if actions.is_empty() {
            return None;
        }
        needed.extend(flow.cfg.nodes().filter_map(|node| flow.branch(node)).map(|(_, condition)| condition));
        let mut seen = FxHashSet::default();
        while let Some(value) = needed.pop() {
            let Some(inst) = value.as_inst().filter(|&inst| seen.insert(inst)) else { continue };
            if module.is_phi(inst) {
                needed.extend(module.operands(inst));
            } else {
                let action = evaluation(module, inst);
                push_operands(module, &action, &mut needed);
                actions.entry(inst).or_default().push(action);
            }
        }

        let mut blocks: Vec<BlockPlan> = flow.cfg.nodes().map(|_| BlockPlan::default()).collect();
        for (node, inst) in flow.insts() {
            let is_exchange =
                |call: OpCall| call.op.info().traits.contains(Traits::WAVE) && call.arg(module, 0).is_some();
            blocks[node]
                .actions
                .extend(OpCall::of(module, inst).filter(|&it| is_exchange(it)).map(|_| (inst, Action::Exchange)));
            blocks[node].actions.extend(actions.remove(&inst).into_iter().flatten().map(|action| (inst, action)));
            if seen.contains(&inst) {
                blocks[node].phis.extend(module.is_phi(inst).then_some(inst));
                let uses = module.uses(inst).filter_map(|slot| flow.cfg.node(module.block_of_use(slot)));
                let left = uses.filter_map(|used| outermost_loop_apart(&flow.loops, node, used)).max();
                for index in loops_around(&flow.loops, node).take_while(|&index| Some(index) <= left) {
                    loops[index].results.push(inst);
                }
            }
        }
        let whole = loops.len() - 1;
        for node in flow.cfg.nodes() {
            loops[flow.loops.innermost(node).unwrap_or(whole)].nodes.push(node);
            if let Some(headed) = flow.loop_headed_by(node) {
                loops[flow.loops.all()[headed].parent.unwrap_or(whole)].nodes.push(node);
            }
        }
        Some(Plan { blocks, loops })
    }
}

/// What an instruction gives the checks to look at.
fn checks(form: &SourceForm, resources: &Resources, inst: Inst) -> SmallVec<[Action; 1]> {
    let module = &form.shader.module;
    let mut checks = SmallVec::new();
    if let Some((index, number)) = form.probe(inst) {
        checks.push(Action::Check { index, first: 0, length: form.subscripts[number].length });
    } else if module.debug_info().is_none() {
        checks.extend(register_check(module, resources, inst));
    }
    checks.extend(Barrier::of(module, inst).map(Action::Barrier));
    // A function that is not inlined may hold a barrier.
    if module.callee(inst).is_some_and(|callee| !module.is_declaration(callee)) {
        checks.push(Action::Barrier(Barrier { syncs_group: true, orders_shared_memory: true }));
    }
    let accesses = accesses(module, inst);
    let stored = if let View::Store { value, .. } = module.view(inst) { module.definition(value) } else { None };
    let is_mark = matches!(stored, Some(View::Load { pointer }) if form.unset_at(pointer).is_some())
        || accesses.iter().any(|access| form.unset_at(access.pointer).is_some());
    for access in accesses.iter().filter(|_| !is_mark) {
        let address = address(module, access.pointer);
        let is_constant = address.variable.as_global().is_some_and(|global| module.props(global).constant);
        let is_private = private_variable(module, address.variable).is_some();
        // In HLSL, subscripts are checked by their probes.
        if is_shared(module, address.variable) || is_private && !(is_constant && module.debug_info().is_some()) {
            checks.push(Action::Access { kind: access.kind, address, bytes: access.bytes });
        }
    }
    checks
}

/// The check of an index into an array of resources, in IR.
fn register_check(module: &Module, resources: &Resources, inst: Inst) -> Option<Action> {
    let binding = resources.list[resources.made_by(inst)?].binding;
    let (index, first) = match BindingCall::of(module, inst) {
        Some(call) => (call.index, 0),
        None => (OpCall::of(module, inst)?.named(module, "index")?, binding.lower_bound),
    };
    (!binding.is_unbounded() && !index.is_constant()).then_some(Action::Check { index, first, length: binding.size })
}

fn evaluation(module: &Module, inst: Inst) -> Action {
    use Op::*;
    if let Some(calculation) = Calculation::of(module, inst) {
        return Action::Calculate(calculation);
    }
    if let View::Load { pointer } = module.view(inst) {
        let address = address(module, pointer);
        let table = address.variable.as_global().filter(|&it| module.props(it).constant && !module.is_declaration(it));
        return table.map_or(Action::Unknown, |_| Action::LookUp(address));
    }
    let is_query = |call: &OpCall| {
        matches!(call.op, ThreadId | GroupId | ThreadIdInGroup | FlattenedThreadIdInGroup | OutputControlPointID)
            || matches!(
                call.op,
                GSInstanceID | WaveGetLaneIndex | WaveGetLaneCount | WaveIsFirstLane | WaveReadLaneFirst
            )
    };
    OpCall::of(module, inst).filter(is_query).map_or(Action::Unknown, Action::Query)
}

fn push_operands(module: &Module, action: &Action, needed: &mut Vec<Value>) {
    match action {
        Action::Calculate(calculation) => needed.extend(&calculation.operands),
        Action::Query(call) => needed.extend(call.arg(module, 0)),
        Action::LookUp(address) | Action::Access { address, .. } => {
            needed.extend(address.indices.iter().map(|it| it.0))
        }
        Action::Check { index, .. } => needed.push(*index),
        Action::Unknown | Action::Barrier(_) | Action::Exchange => {}
    }
}

pub fn address(module: &Module, pointer: Value) -> Address {
    let mut address = Address { variable: pointer, offset: 0, indices: SmallVec::new() };
    loop {
        address.variable = match module.definition(address.variable) {
            Some(View::Gep { source, pointer, indices }) => {
                let offset = module.gep_offset(source, indices, |index, stride| address.indices.push((index, stride)));
                address.offset = address.offset.wrapping_add(offset);
                pointer
            }
            Some(View::Cast { operand, .. }) if module.is_pointer(module.type_of(operand)) => operand,
            _ => return address,
        };
    }
}

/// The type that a variable holds.
pub fn contents_type(module: &Module, variable: Value) -> Option<ir::Type> {
    match variable {
        Value::Global(global) => Some(module.value_type(global)),
        _ => match module.opcode(variable.as_inst()?) {
            Opcode::Alloca { allocated, .. } => Some(allocated),
            _ => None,
        },
    }
}
