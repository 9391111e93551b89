//! Turns each instruction on vectors into one for each element.
//!
//! Blocks are visited in reverse post-order, so an operand's elements are known before its user asks for them; only
//! phis are completed afterwards. A vector that is not taken apart, such as an argument, gives its elements by
//! `extractelement` on demand, and one that is still needed whole is put together again at the end.

mod bitcast;
mod split;

use diagnostics::{Diagnostic, Diagnostics};
use ir::cfg::Cfg;
use ir::{Builder, Func, Inst, Module, Pass, Position, Type, Value};
use smallvec::SmallVec;

use crate::flow::remove_unreachable_blocks;

pub static PASS: Pass = Pass {
    name: "scalarizer",
    summary: "Splits each instruction on vectors into one for each element, since DXIL has only scalars.",
    run: |module, diagnostics| run(module, false, diagnostics),
};

pub static WITH_MEMORY: Pass = Pass {
    name: "scalarizer<load-store>",
    summary: "Splits each instruction on vectors, loads and stores included, into one for each element, since DXIL has \
              only scalars.",
    run: |module, diagnostics| run(module, true, diagnostics),
};

/// How many recorded elements take the memory of one instruction.
const LANES_PER_INSTRUCTION: usize = 16;

type Lanes = SmallVec<[Value; 16]>;

struct Scalarizer<'m> {
    module: &'m mut Module,
    splits_memory: bool,
    /// The elements of all vectors, one run for each. An element is missing until it is first extracted.
    lanes: Vec<Option<Value>>,
    /// Where each instruction's and argument's run starts.
    inst_runs: Vec<Option<u32>>,
    arg_runs: Vec<Option<u32>>,
    /// The instructions that were taken apart, each with whether anything used it.
    split: Vec<(Inst, bool)>,
    /// For each intrinsic on vectors, its declaration for scalars.
    scalar_callees: Vec<Option<Func>>,
}

/// An operand, and where to extract its elements if they are not at hand.
#[derive(Clone, Copy)]
struct Source {
    value: Value,
    /// None for a constant, and for a scalar, which stands for itself in every lane.
    run: Option<u32>,
    position: Position,
}

fn run(module: &mut Module, splits_memory: bool, diagnostics: &mut Diagnostics) {
    let mut scalarizer = Scalarizer::new(module, splits_memory);
    diagnostics.extend(scalarizer.module.defined_functions().into_iter().find_map(|func| scalarizer.function(func)));
}

pub(crate) fn split_function(module: &mut Module, func: Func) -> Result<(), Diagnostic> {
    Scalarizer::new(module, false).function(func).map_or(Ok(()), Err)
}

impl Scalarizer<'_> {
    fn new(module: &mut Module, splits_memory: bool) -> Scalarizer<'_> {
        let inst_runs = vec![None; module.inst_ids()];
        let arg_runs = vec![None; module.arg_ids()];
        let scalar_callees = vec![None; module.global_ids()];
        let lanes = Vec::with_capacity(512);
        let split = Vec::with_capacity(128);
        Scalarizer { module, splits_memory, lanes, inst_runs, arg_runs, split, scalar_callees }
    }

    /// Gives an error if the module grows too large, and then leaves the function only partly split.
    fn function(&mut self, func: Func) -> Option<Diagnostic> {
        let cfg = Cfg::new(self.module, func);
        remove_unreachable_blocks(self.module, func, &cfg);
        let mut error = None;
        for inst in cfg.blocks().iter().flat_map(|&block| self.module.insts(block)).collect::<Vec<_>>() {
            error = self.module.growth_error(inst, self.lanes.len() / LANES_PER_INSTRUCTION);
            if error.is_some() {
                break;
            }
            self.visit(inst);
        }
        let split = std::mem::take(&mut self.split);
        for &(inst, _) in &split {
            if self.module.is_phi(inst) {
                self.complete_phi(inst);
            }
        }
        split.iter().for_each(|&(inst, _)| self.module.drop_operands(inst));
        for &(inst, _) in &split {
            if self.module.has_uses(inst) {
                self.reassemble(inst);
            }
        }
        split.iter().for_each(|&(inst, _)| self.module.erase(inst));
        // Erases the unused elements of the vectors that had users.
        for &(inst, _) in split.iter().rev().filter(|(_, was_used)| *was_used) {
            self.lanes_of(inst).into_iter().for_each(|lane| self.module.erase_if_dead(lane));
        }
        error
    }

    /// Records the elements that take the place of `inst`.
    fn define(&mut self, inst: Inst, lanes: &[Value]) {
        self.inst_runs[inst.index()] = Some(self.lanes.len() as u32);
        self.lanes.extend(lanes.iter().copied().map(Some));
        self.split.push((inst, self.module.has_uses(inst)));
        if self.module.tracks_variables() && self.module.is_vector(self.module.type_of(inst)) {
            lanes.iter().zip(0..).for_each(|(&scalar, lane)| self.module.record_lane(inst.into(), lane, scalar));
        }
    }

    fn lanes_of(&self, inst: Inst) -> Lanes {
        let start = self.inst_runs[inst.index()].unwrap_or(0) as usize;
        self.lanes[start..][..self.width(self.module.type_of(inst)) as usize].iter().flatten().copied().collect()
    }

    /// The length of a vector, or of the vectors in the result of an intrinsic that has several; otherwise 0.
    fn width(&self, ty: Type) -> u32 {
        self.module.vector_len(*self.module.fields(ty).first().unwrap_or(&ty)).unwrap_or(0)
    }

    fn source(&mut self, value: Value, user: Inst) -> Source {
        let len = self.width(self.module.type_of(value)) as usize;
        let next_run = self.lanes.len() as u32;
        let (run, position) = match value {
            // A phi has all its elements, so there is no need to look past the other phis for a place.
            Value::Inst(phi) if len > 0 && self.module.is_phi(phi) => {
                (&mut self.inst_runs[phi.index()], Position::Before(user))
            }
            Value::Inst(inst) if len > 0 => {
                (&mut self.inst_runs[inst.index()], self.module.build_after(inst).position())
            }
            Value::Arg(arg) if len > 0 => {
                let entry = self.module.entry_block(self.module.function_of_arg(arg));
                (
                    &mut self.arg_runs[arg.index()],
                    entry.map_or(Position::Before(user), |entry| self.module.start_of(entry)),
                )
            }
            _ => return Source { value, run: None, position: Position::Before(user) },
        };
        if run.is_none() {
            self.lanes.resize(self.lanes.len() + len, None);
        }
        Source { value, run: Some(*run.get_or_insert(next_run)), position }
    }

    fn lane(&mut self, source: Source, lane: u32, user: Inst) -> Value {
        let Some(run) = source.run else { return self.module.const_member(source.value, lane).unwrap_or(source.value) };
        *self.lanes[(run + lane) as usize].get_or_insert_with(|| {
            let b = &mut self.module.build_from(source.position, source.value.as_inst().unwrap_or(user));
            let index = b.const_int(Type::I64, lane.into());
            let element = b.extract_element(source.value, index);
            b.derive_name(element, source.value, format_args!(".i{lane}"));
            b.record_lane(source.value, lane, element);
            element
        })
    }

    /// Every element of a vector, or a scalar alone.
    fn all_lanes(&mut self, value: Value, user: Inst) -> Lanes {
        let source = self.source(value, user);
        (0..self.width(self.module.type_of(value)).max(1)).map(|lane| self.lane(source, lane, user)).collect()
    }

    fn complete_phi(&mut self, phi: Inst) {
        let scalar_phis = self.lanes_of(phi);
        for (value, from) in self.module.incoming(phi).collect::<SmallVec<[_; 4]>>() {
            for (scalar_phi, lane) in scalar_phis.iter().zip(self.all_lanes(value, phi)) {
                scalar_phi
                    .as_inst()
                    .into_iter()
                    .for_each(|scalar_phi| self.module.add_incoming(scalar_phi, lane, from));
            }
        }
    }

    /// Gives the users that need all of `inst` a vector of its elements, or a struct of such vectors.
    fn reassemble(&mut self, inst: Inst) {
        let lanes = self.lanes_of(inst);
        let ty = self.module.type_of(inst);
        let b =
            &mut if self.module.is_phi(inst) { self.module.build_after(inst) } else { self.module.build_before(inst) };
        let whole = if b.is_struct(ty) {
            concatenate_fields(b, inst, &lanes)
        } else {
            let vector = concatenate(b, inst, &lanes);
            b.take_name(vector, inst);
            vector
        };
        self.module.replace_all_uses(inst, whole);
    }
}

/// A vector of `lanes`, with names derived from `inst`.
fn concatenate(b: &mut Builder, inst: Inst, lanes: &[Value]) -> Value {
    let element_type = b.type_of(lanes[0]);
    let known = lanes.iter().take_while(|lane| lane.is_constant()).count();
    let mut first = Lanes::from_elem(b.poison(element_type), lanes.len());
    first[..known].copy_from_slice(&lanes[..known]);
    let mut vector = b.const_vector(&first);
    for (lane, &element) in lanes.iter().enumerate().skip(known) {
        let index = b.const_int(Type::I64, lane as i64);
        vector = b.insert_element(vector, element, index);
        b.derive_name(vector, inst.into(), format_args!(".upto{lane}"));
    }
    vector
}

/// The struct of vectors that `call` gives, from a struct of scalars for each lane.
fn concatenate_fields(b: &mut Builder, call: Inst, lanes: &[Value]) -> Value {
    let ty = b.type_of(call);
    let count = b.member_count(ty);
    let mut extract = |field: u32, lane: Value| {
        let element = b.extract_value(lane, &[field]);
        b.derive_name(element, call.into(), format_args!(".elem{field}"));
        element
    };
    let fields: Vec<Lanes> = (0..count).map(|field| lanes.iter().map(|&lane| extract(field, lane)).collect()).collect();
    let mut whole = b.poison(ty);
    for (elements, field) in fields.iter().zip(0..) {
        let vector = concatenate(b, call, elements);
        whole = b.insert_value(whole, vector, &[field]);
        b.derive_name(whole, call.into(), format_args!(".insert"));
    }
    whole
}
