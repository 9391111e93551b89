//! Static counts of finished DXIL: for the shader, for each source line and for each function.

use std::collections::BTreeMap;

use diagnostics::Span;
use dxil::ops::{Op, Traits};
use dxil::target::GROUP_SHARED_SPACE;
use ir::cfg::{Cfg, Dominators, Loops};
use ir::{CastOp, Inst, Module, Opcode, Value};
use rustc_hash::FxHashMap;

use super::flow::loops_around;
use super::liveness::live_values;
use super::readable::variable_name;
use super::sites::{Line, Sites};
use crate::json::{Cost, Counts, FunctionCost, IndexedArray, LineCost};

const NOTE: &str = "These are static counts of DXIL instructions, not a GPU's cycles: a loop's body counts once, and \
                    the driver compiles the code again.";

/// What some code costs.
#[derive(Clone, Copy, Default)]
struct Tally {
    counts: Counts,
    loop_depth: u32,
    live: u32,
}

impl Tally {
    fn add(&mut self, other: Tally) {
        self.counts += other.counts;
        self.loop_depth = self.loop_depth.max(other.loop_depth);
        self.live = self.live.max(other.live);
    }
}

#[derive(Default)]
struct LineTally {
    own: Counts,
    with_calls: Tally,
    frame: usize,
}

pub fn cost(module: &Module, sites: &Sites<'_>) -> Cost {
    let mut total = Tally::default();
    let mut peak = None;
    let mut frames = vec![Tally::default(); sites.frames.len()];
    let mut lines: BTreeMap<Line, LineTally> = BTreeMap::new();
    // A function may stand on the line of its call, which must count its code only once.
    let is_called_on = |frame: usize, line| sites.frames[frame].call.is_some_and(|call| call.line == Some(line));
    for (inst, tally) in tallies(module) {
        let site = sites.of(inst);
        if tally.live > total.live || tally.live == total.live && peak.is_none() {
            peak = site.line.filter(|_| !module.is_phi(inst)).map(|_| inst);
        }
        total.add(tally);
        frames[site.frame].add(tally);
        if let Some(line) = site.line {
            let entry = lines.entry(line).or_default();
            entry.own += tally.counts;
            if !is_called_on(site.frame, line) {
                entry.with_calls.add(tally);
                entry.frame = site.frame;
            }
        }
    }

    let own: Vec<Counts> = frames.iter().map(|tally| tally.counts).collect();
    for (index, frame) in sites.frames.iter().enumerate().rev() {
        let Some(call) = frame.call else { continue };
        let tally = frames[index];
        frames[call.frame].add(tally);
        if let Some(line) = call.line.filter(|&line| !is_called_on(call.frame, line)) {
            let entry = lines.entry(line).or_default();
            entry.with_calls.add(tally);
            entry.frame = call.frame;
        }
    }

    let is_shared = |global: &ir::Global| module.address_space_of(*global) == GROUP_SHARED_SPACE;
    let shared = module.variables().filter(is_shared).map(|global| module.size_of(module.value_type(global)));
    Cost {
        total: total.counts,
        peak_live: total.live,
        peak_live_at: peak.and_then(|inst| sites.place(inst)),
        loop_depth: total.loop_depth,
        groupshared_bytes: shared.fold(0u64, u64::saturating_add).try_into().unwrap_or(u32::MAX),
        indexed_arrays: indexed_arrays(module, sites),
        lines: line_costs(sites, lines),
        functions: function_costs(sites, &own, &frames),
        note: NOTE.into(),
    }
}

/// What each reachable instruction costs.
fn tallies(module: &Module) -> Vec<(Inst, Tally)> {
    let mut tallies = Vec::with_capacity(module.inst_count());
    for func in module.defined_functions() {
        let cfg = Cfg::new(module, func);
        let loops = Loops::new(&Dominators::new(&cfg));
        let depths: Vec<u32> = cfg.nodes().map(|node| loops_around(&loops, node).count() as u32).collect();
        for (inst, live) in live_values(module, &cfg, &loops) {
            // A phi has the line of its variable's declaration, which is outside the loop.
            let node = cfg.node(module.block_of(inst)).filter(|_| !module.is_phi(inst));
            let loop_depth = node.map_or(0, |node| depths[node]);
            let mut counts = Counts::default();
            counter(&mut counts, module, inst).into_iter().for_each(|count| *count += 1);
            tallies.push((inst, Tally { counts, loop_depth, live }));
        }
    }
    tallies
}

/// The count that an instruction adds to. Phis, addresses, handles and a stage's inputs and outputs add to none.
fn counter<'c>(counts: &'c mut Counts, module: &Module, inst: Inst) -> Option<&'c mut u32> {
    Some(match module.opcode(inst) {
        Opcode::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => return None,
        Opcode::Binary(_) | Opcode::FNeg | Opcode::Cast(_) | Opcode::ICmp(_) | Opcode::FCmp(_) | Opcode::Select => {
            &mut counts.arithmetic
        }
        Opcode::Load(_) => &mut counts.loads,
        Opcode::Store(_) => &mut counts.stores,
        Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. } => &mut counts.atomics,
        Opcode::Br | Opcode::Switch if module.operands(inst).len() > 1 => &mut counts.branches,
        Opcode::Call(_) => return operation_counter(counts, Op::of(module, inst)?),
        _ => return None,
    })
}

fn operation_counter(counts: &mut Counts, op: Op) -> Option<&mut u32> {
    use Op::*;
    let info = op.info();
    let is_among = |first: Op, last: Op| (first.opcode()..=last.opcode()).contains(&op.opcode());
    Some(match op {
        _ if info.traits.contains(Traits::WAVE) => &mut counts.wave,
        _ if info.traits.contains(Traits::BARRIER) => &mut counts.barriers,
        _ if info.traits.contains(Traits::FEEDBACK) => &mut counts.stores,
        _ if info.class.param_index("sampler").is_some() => &mut counts.samples,
        CBufferLoad | CBufferLoadLegacy | BufferLoad | RawBufferLoad | TextureLoad => &mut counts.loads,
        BufferStore | RawBufferStore | TextureStore | TextureStoreSample => &mut counts.stores,
        AtomicBinOp | AtomicCompareExchange | BufferUpdateCounter => &mut counts.atomics,
        _ if is_among(Cos, Rsqrt) && op != Frc => &mut counts.transcendental,
        _ if is_among(BitcastI16toF16, BitcastF64toI64) => return None,
        Dot2AddHalf | Dot4AddI8Packed | Dot4AddU8Packed | Pack4x8 | Unpack4x8 => &mut counts.arithmetic,
        _ if is_among(FAbs, Dot4) || info.traits.contains(Traits::ELEMENTWISE) => &mut counts.arithmetic,
        _ => return None,
    })
}

fn line_costs(sites: &Sites<'_>, lines: BTreeMap<Line, LineTally>) -> Vec<LineCost> {
    let describe = |(line, tally): (Line, LineTally)| LineCost {
        file: sites.files[line.file as usize].clone(),
        line: line.number,
        function: sites.function_name(tally.frame).into(),
        counts: tally.with_calls.counts,
        own: tally.own,
        loop_depth: tally.with_calls.loop_depth,
        live: tally.with_calls.live,
    };
    lines.into_iter().filter(|(_, tally)| tally.with_calls.counts != Counts::default()).map(describe).collect()
}

/// `own` and `with_calls` are by frame.
fn function_costs(sites: &Sites<'_>, own: &[Counts], with_calls: &[Tally]) -> Vec<FunctionCost> {
    let empty = |function: &super::sites::Function| FunctionCost {
        name: function.name.clone(),
        place: function.place.clone(),
        counts: Counts::default(),
        own: Counts::default(),
        copies: 0,
    };
    let mut costs: Vec<FunctionCost> = sites.functions.iter().map(empty).collect();
    for (index, frame) in sites.frames.iter().enumerate() {
        let cost = &mut costs[frame.function];
        cost.counts += with_calls[index].counts;
        cost.own += own[index];
        cost.copies += u32::from(with_calls[index].counts != Counts::default());
    }
    costs.retain(|cost| cost.copies > 0);
    costs.sort_by_cached_key(|cost| cost.place.as_ref().map(|place| (place.file.clone(), place.line)));
    costs
}

fn indexed_arrays(module: &Module, sites: &Sites<'_>) -> Vec<IndexedArray> {
    let locals = module.functions().flat_map(|func| module.function_insts(func)).filter_map(|inst| {
        let Opcode::Alloca { allocated, .. } = module.opcode(inst) else { return None };
        Some((Value::from(inst), allocated, module.span(inst)))
    });
    let is_static = |global: &ir::Global| {
        module.address_space_of(*global) == 0 && !module.props(*global).constant && !module.is_declaration(*global)
    };
    let statics = module.variables().filter(is_static);
    let statics = statics.map(|global| (global.into(), module.value_type(global), module.global_span(global)));
    let mut arrays: Vec<IndexedArray> = Vec::new();
    // Inlining copies an array, and one of structs is split into one for each member. They add up.
    let mut declared: FxHashMap<Span, usize> = FxHashMap::default();
    for (variable, ty, span) in locals.chain(statics).filter(|&(_, ty, _)| module.is_array(ty)) {
        let index = if span.is_none() { arrays.len() } else { *declared.entry(span).or_insert(arrays.len()) };
        if index == arrays.len() {
            let name = variable_name(module, variable).into();
            arrays.push(IndexedArray { name, bytes: 0, place: sites.report.place(span) });
        }
        arrays[index].bytes = arrays[index].bytes.saturating_add(module.size_of(ty).try_into().unwrap_or(u32::MAX));
    }
    arrays
}
