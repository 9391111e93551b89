//! `dxil-combine-loads`: one load for neighbouring members of an element of a structured buffer.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use dxil::resource::{HandleType, ResourceClass, ResourceKind};
use ir::{Block, Effects, Inst, Module, Pass, Type, Value, View};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub static PASS: Pass = Pass {
    name: "dxil-combine-loads",
    summary: "Where one block reads several 32-bit members of one type within 16 bytes of a structured buffer's \
              element, with no write between, reads them as one vector.",
    run,
};

const LANE_BYTES: u64 = 4;
const MAX_LANES: u64 = 4;

/// Loads with equal keys read one element in one state, in one type.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    handle: Value,
    index: Value,
    scalar: Type,
    /// How many writes came before it in the block, for a buffer that can be written.
    writes: u32,
}

#[derive(Clone, Copy)]
struct Load {
    inst: Inst,
    /// Its place among the block's loads.
    order: usize,
    offset: u64,
    lanes: u64,
}

fn run(module: &mut Module, _: &mut Diagnostics) {
    let loads = Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::LoadRawBuffer);
    let mut blocks: Vec<Block> = loads.iter().map(|&load| module.block_of(load)).collect();
    blocks.sort_unstable();
    for same in blocks.chunk_by(|a, b| a == b).filter(|same| same.len() > 1) {
        for mut loads in elements_read(module, same[0]) {
            loads.sort_by_key(|load| load.offset);
            let mut rest = &loads[..];
            while let Some(first) = rest.first() {
                let fits =
                    |load: &&Load| load.offset + load.lanes * LANE_BYTES <= first.offset + MAX_LANES * LANE_BYTES;
                let (group, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
                if group.len() > 1 {
                    combine(module, group);
                }
                rest = later;
            }
        }
    }
}

/// The block's loads, in groups of one key.
fn elements_read(module: &Module, block: Block) -> Vec<SmallVec<[Load; 4]>> {
    let mut groups: Vec<SmallVec<[Load; 4]>> = Vec::new();
    let mut places = FxHashMap::default();
    let mut writes = 0;
    for (order, inst) in module.insts(block).enumerate() {
        writes += u32::from(module.effects(inst).contains(Effects::WRITES));
        if let Some((key, load)) = describe(module, inst, order, writes) {
            let place = *places.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), SmallVec::new);
            groups[place].push(load);
        }
    }
    groups
}

fn describe(module: &Module, inst: Inst, order: usize, writes: u32) -> Option<(Key, Load)> {
    (Intrinsic::of(module, inst)? == Intrinsic::LoadRawBuffer).then_some(())?;
    let &[handle, index, offset] = module.call_args(inst) else { return None };
    let properties = HandleType::of(module, module.type_of(handle))?.properties;
    let ty = module.fields(module.type_of(inst))[0];
    let scalar = module.scalar_type(ty);
    let offset = module.int_value(offset).filter(|offset| offset % LANE_BYTES == 0)?;
    let ignores_status =
        module.users(inst).all(|user| matches!(module.view(user), View::ExtractValue { indices: [0], .. }));
    let is_plain = properties.kind == ResourceKind::StructuredBuffer && !properties.globally_coherent;
    (is_plain && ignores_status && matches!(scalar, Type::I32 | Type::F32)).then_some(())?;
    let writes = if properties.class == ResourceClass::Uav { writes } else { 0 };
    let lanes = module.vector_len(ty).unwrap_or(1).into();
    Some((Key { handle, index, scalar, writes }, Load { inst, order, offset, lanes }))
}

/// The loads are in the order of their offsets.
fn combine(module: &mut Module, loads: &[Load]) {
    let lane_of = |load: &Load| ((load.offset - loads[0].offset) / LANE_BYTES) as u32;
    let lanes = loads.iter().fold(0, |lanes, load| lanes.max(lane_of(load) + load.lanes as u32));
    let Some(earliest) = loads.iter().min_by_key(|load| load.order).filter(|_| lanes > 1) else { return };
    let args = SmallVec::<[Value; 3]>::from_slice(module.call_args(loads[0].inst));
    let scalar = module.scalar_type(module.fields(module.type_of(earliest.inst))[0]);
    let b = &mut module.build_before(earliest.inst);
    let vector = b.vector_type(scalar, lanes);
    let result = b.struct_type(&[vector, Type::I1], false);
    let loaded = Intrinsic::LoadRawBuffer.call(b, result, &args);
    let values = b.extract_value(loaded, &[0]);
    for load in loads {
        for value in module.users(load.inst).collect::<SmallVec<[Inst; 2]>>() {
            replace_value(module, value, values, lane_of(load));
        }
        module.erase(load.inst);
    }
}

/// Replaces a loaded scalar or vector by the elements of `values` from `first` on.
fn replace_value(module: &mut Module, old: Inst, values: Value, first: u32) {
    let lanes = module.vector_len(module.type_of(old));
    for user in module.users(old).filter(|_| lanes.is_some()).collect::<SmallVec<[Inst; 4]>>() {
        if let View::ExtractElement { index, .. } = module.view(user)
            && let Some(lane) = module.int_value(index)
        {
            let element = module.build_before(user).extract_lane(values, first + lane as u32);
            module.replace_and_erase(user, element);
        }
    }
    if module.has_uses(old) {
        let b = &mut module.build_before(old);
        let elements: SmallVec<[Value; 4]> =
            (0..lanes.unwrap_or(1)).map(|lane| b.extract_lane(values, first + lane)).collect();
        let new = if lanes.is_some() { b.vector(&elements) } else { elements[0] };
        module.replace_all_uses(old, new);
    }
    module.erase(old);
}
