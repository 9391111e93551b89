//! Carries the set of inputs that each value depends on forwards through the code, until nothing changes.

use std::ops::{BitOr, BitOrAssign};

use dxil::ops::{Op, OpCall};
use dxil::signature::{ROWS, Signature, SignatureKind};
use dxil::target::ShaderStage;
use ir::cfg::{Adjacency, Cfg, PostDominators};
use ir::{Func, Inst, Module, Opcode, Value, View};
use shader::Entry;
use shader::view_id::{Components, Table, ViewIdState, has_patch_table, stream_count};

/// Code that has not settled after this many sweeps is taken to depend on everything, which is always safe.
const SWEEPS: usize = 64;

const COMPONENTS: usize = Components::BITS as usize;
/// The grids that outputs are in: one for each stream, then that of patch constants or primitive outputs.
const PATCH_GRID: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Sources {
    inputs: Components,
    /// Those that a domain shader reads.
    patch_constants: Components,
    view: bool,
}

impl BitOr for Sources {
    type Output = Sources;

    fn bitor(self, other: Sources) -> Sources {
        let inputs = self.inputs | other.inputs;
        let patch_constants = self.patch_constants | other.patch_constants;
        Sources { inputs, patch_constants, view: self.view | other.view }
    }
}

impl BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Sources) {
        *self = *self | other;
    }
}

struct Analysis<'m> {
    module: &'m Module,
    entry: &'m Entry,
    /// By instruction id, an index into `sources`. A terminator's include what decides whether it runs.
    slots: Vec<u32>,
    /// Starts with the empty set, which most instructions of a vertex shader keep.
    sources: Vec<Sources>,
    /// By global id: what a variable holds, or all that passes into and out of a function.
    globals: Vec<Sources>,
    /// What was stored through a pointer of unknown origin, and what was stored anywhere.
    stray_stores: Sources,
    all_stores: Sources,
    /// By grid and component.
    outputs: Vec<Sources>,
    /// Whether this sweep added to something that it may already have read.
    is_unsettled: bool,
}

pub(super) fn analyse(module: &Module, entry: &Entry) -> ViewIdState {
    let graph = |func| {
        let cfg = Cfg::new(module, func);
        let deciders = PostDominators::new(&cfg).control_dependences(&cfg);
        (func, cfg, deciders)
    };
    let graphs: Vec<_> = module.defined_functions().into_iter().map(graph).collect();
    let mut analysis = Analysis {
        module,
        entry,
        slots: vec![0; module.inst_ids()],
        sources: vec![Sources::default()],
        globals: vec![Sources::default(); module.global_ids()],
        stray_stores: Sources::default(),
        all_stores: Sources::default(),
        outputs: vec![Sources::default(); (PATCH_GRID + 1) * COMPONENTS],
        is_unsettled: false,
    };
    let has_settled = (0..SWEEPS).any(|_| {
        graphs.iter().for_each(|(func, cfg, deciders)| analysis.sweep(*func, cfg, deciders));
        !std::mem::take(&mut analysis.is_unsettled)
    });
    if !has_settled {
        analysis.outputs.fill(Sources { inputs: !0, patch_constants: !0, view: true });
    }
    analysis.state()
}

/// Adds to a set, and returns whether it grew.
fn grow(set: &mut Sources, more: Sources) -> bool {
    std::mem::replace(set, *set | more) != *set
}

/// The number of components in a stream's grid, up to the last that is in use.
fn component_count(signature: &Signature, stream: u32) -> u32 {
    let elements = signature.elements.iter().filter(|element| element.stream == stream);
    let ends = elements.filter_map(|element| {
        let place = element.place?;
        Some(
            4 * (place.row.saturating_add(element.rows()).min(ROWS) - 1)
                + u32::from(place.column)
                + u32::from(element.columns),
        )
    });
    ends.max().unwrap_or(0).min(COMPONENTS as u32)
}

fn members(set: Components) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

impl Analysis<'_> {
    fn of_inst(&self, inst: Inst) -> Sources {
        self.sources[self.slots[inst.index()] as usize]
    }

    fn of(&self, value: Value) -> Sources {
        match value {
            Value::Inst(inst) => self.of_inst(inst),
            Value::Arg(arg) => self.globals[self.module.function_of_arg(arg).index()],
            _ => Sources::default(),
        }
    }

    fn add(&mut self, inst: Inst, more: Sources) -> bool {
        let slot = &mut self.slots[inst.index()];
        if *slot == 0 && more != Sources::default() {
            *slot = self.sources.len() as u32;
            self.sources.push(Sources::default());
        }
        grow(&mut self.sources[*slot as usize], more)
    }

    fn sweep(&mut self, func: Func, cfg: &Cfg, deciders: &Adjacency) {
        let module = self.module;
        let has_cycle = cfg.has_cycle();
        let ending =
            |analysis: &Self, block| module.terminator(block).map_or(Sources::default(), |end| analysis.of_inst(end));
        for (node, &block) in cfg.blocks().iter().enumerate() {
            let control =
                deciders[node].iter().fold(self.globals[func.index()], |all, &at| all | ending(self, cfg.blocks()[at]));
            for inst in module.insts(block) {
                let mut sources = module.operands(inst).iter().fold(control, |all, &operand| all | self.of(operand));
                if module.is_phi(inst) {
                    sources = module.incoming(inst).fold(sources, |all, (_, from)| all | ending(self, from));
                }
                sources |= self.effects(inst, sources, control);
                self.is_unsettled |= self.add(inst, sources) && has_cycle;
            }
        }
    }

    /// Passes `sources` on to whatever the instruction writes, and returns those of whatever it reads.
    fn effects(&mut self, inst: Inst, sources: Sources, control: Sources) -> Sources {
        let module = self.module;
        if !matches!(
            module.opcode(inst),
            Opcode::Call(_)
                | Opcode::Load(_)
                | Opcode::Store(_)
                | Opcode::AtomicRmw { .. }
                | Opcode::CmpXchg { .. }
                | Opcode::Ret
        ) {
            return Sources::default();
        }
        match module.view(inst) {
            View::Load { pointer } => self.access(pointer, Sources::default()),
            View::Store { pointer, .. } | View::AtomicRmw { pointer, .. } | View::CmpXchg { pointer, .. } => {
                self.access(pointer, sources)
            }
            View::Ret(Some(_)) => self.share(module.function_of(inst), sources),
            View::Call { callee, .. } if !module.is_declaration(callee) => self.share(callee, sources),
            _ => OpCall::of(module, inst).and_then(|call| self.operation(call, control)).unwrap_or_default(),
        }
    }

    fn share(&mut self, global: ir::Global, sources: Sources) -> Sources {
        self.is_unsettled |= grow(&mut self.globals[global.index()], sources);
        self.globals[global.index()]
    }

    /// Each variable is one set, whatever the order of accesses.
    fn access(&mut self, pointer: Value, stored: Sources) -> Sources {
        self.is_unsettled |= grow(&mut self.all_stores, stored);
        match self.module.underlying_object(pointer) {
            Value::Global(variable) => self.share(variable, stored) | self.stray_stores,
            Value::Inst(variable) if matches!(self.module.opcode(variable), Opcode::Alloca { .. }) => {
                self.is_unsettled |= self.add(variable, stored);
                self.of_inst(variable) | self.stray_stores
            }
            _ => {
                self.is_unsettled |= grow(&mut self.stray_stores, stored);
                self.all_stores
            }
        }
    }

    fn operation(&mut self, call: OpCall, control: Sources) -> Option<Sources> {
        let module = self.module;
        let none = Sources::default();
        if call.op == Op::ViewID {
            return Some(Sources { view: true, ..none });
        }
        let kind = match shader::accessed_signature(call.op)? {
            SignatureKind::Output
                if call.op == Op::LoadOutputControlPoint && self.entry.stage == ShaderStage::Domain =>
            {
                SignatureKind::Input
            }
            kind => kind,
        };
        let element = self.entry.signature(kind).elements.get(usize::try_from(call.const_arg(module, 0)?).ok()?)?;
        let place = element.place?;
        let column = call.const_arg(module, 2)?;
        let rows = call.const_arg(module, 1).map_or(0..element.rows().into(), |row| row..row.saturating_add(1));
        let component = |row: u64| {
            (row.saturating_add(place.row.into()))
                .saturating_mul(4)
                .saturating_add(column.min(4) + u64::from(place.column))
        };
        let components: Components =
            rows.map(component).take_while(|&at| at < COMPONENTS as u64).fold(0, |set, at| set | 1 << at);

        let grid = if kind == SignatureKind::PatchConstant { PATCH_GRID } else { element.stream as usize % PATCH_GRID };
        let outputs = members(components).map(|component| grid * COMPONENTS + component);
        match (kind, call.named(module, "value")) {
            (SignatureKind::Input, _) => Some(Sources { inputs: components, ..none }),
            (_, None) if self.entry.stage == ShaderStage::Domain => {
                Some(Sources { patch_constants: components, ..none })
            }
            (_, None) => Some(outputs.fold(none, |all, output| all | self.outputs[output])),
            (_, Some(value)) => {
                let stored = control | self.of(value) | self.of(call.arg(module, 1)?);
                // Only a hull shader reads its outputs back.
                outputs.for_each(|output| {
                    self.is_unsettled |=
                        grow(&mut self.outputs[output], stored) && self.entry.stage == ShaderStage::Hull
                });
                None
            }
        }
    }

    fn table(&self, grid: usize, outputs: u32, inputs: u32, select: fn(Sources) -> Components) -> Table {
        let mut table = Table { outputs, on_view: 0, on_input: vec![0; inputs as usize] };
        for (output, &sources) in self.outputs[grid * COMPONENTS..][..outputs as usize].iter().enumerate() {
            table.on_view |= Components::from(sources.view) << output;
            for input in members(select(sources)).take_while(|&input| input < inputs as usize) {
                table.on_input[input] |= 1 << output;
            }
        }
        table
    }

    fn state(&self) -> ViewIdState {
        let entry = self.entry;
        let inputs = component_count(&entry.input, 0);
        let patch = component_count(&entry.patch_constant, 0);
        let outputs = |stream| component_count(&entry.output, stream);
        let stream = |stream| self.table(stream as usize, outputs(stream), inputs, |sources| sources.inputs);
        let patch = has_patch_table(entry.stage).then(|| match entry.stage {
            ShaderStage::Domain => self.table(0, outputs(0), patch, |sources| sources.patch_constants),
            _ => self.table(PATCH_GRID, patch, inputs, |sources| sources.inputs),
        });
        ViewIdState { streams: (0..stream_count(entry.stage)).map(stream).collect(), patch }
    }
}
