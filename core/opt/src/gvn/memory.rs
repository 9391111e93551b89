//! Numbers the states of memory, so that two reads of one state can be told to give the same value.
//!
//! Memory falls into a few regions that cannot overlap. Each write gives its regions a new version, and so does each
//! join that a write to them can reach.

use dxil::intrinsics::Intrinsic;
use dxil::ops::{Effect, Op};
use dxil::resource::{HandleType, ResourceClass};
use dxil::target::{CONSTANT_SPACE, GROUP_SHARED_SPACE};
use ir::cfg::{Dominators, Node};
use ir::{Effects, Flags, Inst, Module, Opcode, Value};

use crate::calls::Builtin;

pub type Version = u32;

/// The version of what never changes.
const CONSTANT: Version = 0;

/// A bit for each region.
type Regions = u16;

/// Writable resources, and all other state that only operations reach.
const RESOURCES: Regions = 0x0001;
/// Groupshared variables, spread over several regions.
const SHARED: Regions = 0x000e;
/// Locals and statics, likewise.
const PRIVATE: Regions = 0xfff0;
const EVERYTHING: Regions = Regions::MAX;

pub struct Memory {
    /// By node: the regions that may be written between the immediate dominator's end and the block's start.
    merged: Vec<Regions>,
    /// By node: the version of each region, up to where the block has been visited.
    versions: Vec<[Version; Regions::BITS as usize]>,
    latest: Version,
}

impl Memory {
    pub fn new(module: &Module, dominators: &Dominators<'_>) -> Memory {
        let blocks = dominators.cfg().blocks();
        let mut merged = vec![0; blocks.len()];
        if blocks.len() > 1 {
            let frontiers = dominators.frontiers();
            let written =
                |node: Node| module.insts(blocks[node]).fold(0, |all, inst| all | regions_written(module, inst));
            let reaching_joins = dominators.cfg().nodes().filter(|&node| !frontiers[node].is_empty());
            let mut pending: Vec<(Node, Regions)> = reaching_joins.map(|node| (node, written(node))).collect();
            while let Some((node, regions)) = pending.pop() {
                for &join in &frontiers[node] {
                    if regions & !merged[join] != 0 {
                        merged[join] |= regions;
                        pending.push((join, regions));
                    }
                }
            }
        }
        Memory { merged, versions: vec![[CONSTANT; _]; blocks.len()], latest: CONSTANT }
    }

    pub fn enter(&mut self, node: Node, dominator: Option<Node>) {
        self.versions[node] = self.versions[dominator.unwrap_or(node)];
        self.write(node, if dominator.is_some() { self.merged[node] } else { EVERYTHING });
    }

    fn write(&mut self, node: Node, regions: Regions) {
        self.latest += 1;
        let written = self.versions[node].iter_mut().enumerate().filter(|(region, _)| regions >> region & 1 != 0);
        written.for_each(|(_, version)| *version = self.latest);
    }

    /// Goes past an instruction. Gives the version that it reads or leaves, if it can stand for another like it.
    #[inline]
    pub fn step(&mut self, module: &Module, inst: Inst, node: Node) -> Option<Version> {
        let written = regions_written(module, inst);
        if written != 0 {
            self.write(node, written);
        }
        let read = match module.opcode(inst) {
            Opcode::Load(_) if written == 0 => regions_at(module, module.operand(inst, 0)),
            // A resource may convert what is stored, or drop it.
            Opcode::Store(_) if written & RESOURCES == 0 => written,
            Opcode::Call(_) => regions_read_by_call(module, inst)?,
            Opcode::Load(_) | Opcode::Store(_) | Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. } => return None,
            Opcode::Alloca { .. } | Opcode::Fence(_) => return None,
            opcode => return (!opcode.is_terminator()).then_some(CONSTANT),
        };
        match read.count_ones() {
            0 => Some(CONSTANT),
            1 => Some(self.versions[node][read.trailing_zeros() as usize]),
            _ => None,
        }
    }
}

/// The regions that a pointer may lead to. Memory that is never written is in none.
fn regions_at(module: &Module, pointer: Value) -> Regions {
    let one_of = |regions: Regions, id: usize| 1 << (regions.trailing_zeros() + id as u32 % regions.count_ones());
    match (module.underlying_object(pointer), module.address_space_of(pointer)) {
        (_, CONSTANT_SPACE) => 0,
        (Value::Global(global), _) if module.props(global).constant => 0,
        (Value::Global(global), _) => {
            one_of(if module.address_space_of(global) == GROUP_SHARED_SPACE { SHARED } else { PRIVATE }, global.index())
        }
        (Value::Inst(inst), _) if matches!(module.opcode(inst), Opcode::Alloca { .. }) => one_of(PRIVATE, inst.index()),
        (Value::Inst(inst), _) if Intrinsic::of(module, inst) == Some(Intrinsic::GetPointer) => {
            regions_of_resource(module, module.operand(inst, 0))
        }
        _ => EVERYTHING,
    }
}

fn regions_of_resource(module: &Module, handle: Value) -> Regions {
    match HandleType::of(module, module.type_of(handle)).map(|handle| handle.properties) {
        Some(properties) if properties.class != ResourceClass::Uav => 0,
        Some(properties) if !properties.globally_coherent => RESOURCES,
        // Other threads may be changing it.
        _ => RESOURCES | SHARED,
    }
}

#[inline]
fn regions_written(module: &Module, inst: Inst) -> Regions {
    match module.opcode(inst) {
        _ if !module.effects(inst).contains(Effects::WRITES) => 0,
        _ if module.flags(inst).contains(Flags::VOLATILE) => EVERYTHING,
        Opcode::Store(_) => regions_at(module, module.operand(inst, 1)),
        Opcode::Call(_) => {
            Builtin::of(module, inst).map_or(EVERYTHING, |builtin| regions_written_by(module, inst, builtin))
        }
        // Atomics are how threads tell each other that data is ready.
        _ => EVERYTHING,
    }
}

fn regions_written_by(module: &Module, call: Inst, builtin: Builtin) -> Regions {
    let args = builtin.args(module.operands(call));
    match builtin.intrinsic.op() {
        _ if builtin.synchronizes() => RESOURCES | SHARED,
        Some(Op::StoreOutput) => 0,
        _ if matches!(builtin.intrinsic, Intrinsic::MemCpy | Intrinsic::MemSet) => regions_at(module, args[0]),
        _ if args.iter().any(|&arg| module.is_pointer(module.type_of(arg))) => EVERYTHING,
        _ => RESOURCES,
    }
}

/// None for a call that is not merged with any other.
fn regions_read_by_call(module: &Module, call: Inst) -> Option<Regions> {
    let builtin = Builtin::of(module, call)?;
    if builtin.synchronizes() {
        return (builtin.intrinsic.op() == Some(Op::WaveGetLaneCount)).then_some(0);
    }
    let handle =
        builtin.args(module.operands(call)).first().filter(|&&first| module.bit_width(module.type_of(first)).is_none());
    match (builtin.intrinsic.effect(), builtin.intrinsic.op()) {
        (Effect::Writes, _) => None,
        // A patch constant function may read back what it has written.
        (_, Some(Op::LoadPatchConstant)) => Some(RESOURCES),
        (Effect::Pure, _) | (_, Some(Op::CreateHandle | Op::CreateHandleForLib | Op::CBufferLoadLegacy)) => Some(0),
        (Effect::Reads, _) => Some(handle.map_or(RESOURCES, |&handle| regions_of_resource(module, handle))),
    }
}

/// Whether a call only reads a resource that nothing writes.
pub fn reads_constant_resource(module: &Module, call: Inst) -> bool {
    Builtin::of(module, call).is_some_and(|builtin| builtin.intrinsic.effect() == Effect::Reads)
        && regions_read_by_call(module, call) == Some(0)
}
