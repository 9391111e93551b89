//! The instructions that pass handles on to each other, and their rewriting to pass indices.

use diagnostics::Diagnostic;
use dxil::intrinsics::Intrinsic;
use dxil::resource::is_handle_type;
use ir::{Inst, Module, Opcode, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use shader::BindingCall;
use smallvec::SmallVec;

use super::arrays::HandleArrays;
use super::blame::ambiguous_choices;
use crate::handles::makes_handle;

pub(super) struct HandleGraph {
    /// Phis, selects, loads and stores.
    carriers: Vec<Inst>,
    /// The calls that make the handles.
    calls: Vec<Inst>,
}

pub(super) fn is_choice(module: &Module, inst: Inst) -> bool {
    matches!(module.opcode(inst), Opcode::Phi | Opcode::Select) && is_handle_type(module, module.type_of(inst))
}

/// The operands through which a carrier receives handles.
fn inputs(module: &Module, carrier: Inst) -> std::ops::Range<usize> {
    match module.opcode(carrier) {
        Opcode::Load(_) => 0..0,
        Opcode::Store(_) => 0..1,
        Opcode::Select => 1..3,
        _ => 0..module.operands(carrier).len(),
    }
}

fn index_operand(module: &Module, call: Inst) -> usize {
    if Intrinsic::of(module, call).is_some_and(BindingCall::is_intrinsic) { BindingCall::INDEX_OPERAND } else { 0 }
}

impl HandleGraph {
    pub fn around(
        module: &Module,
        start: Inst,
        arrays: &HandleArrays,
        seen: &mut FxHashSet<Inst>,
    ) -> Result<HandleGraph, Vec<Diagnostic>> {
        let is_carrier = |inst| is_choice(module, inst) || arrays.group_of(inst).is_some();
        let mut graph = HandleGraph { carriers: vec![start], calls: Vec::new() };
        let mut next = 0;
        let mut is_ambiguous = false;
        let mut groups = FxHashSet::default();
        let mut strays = Vec::new();
        while let Some(&carrier) = graph.carriers.get(next) {
            next += 1;
            let group = arrays.group_of(carrier).filter(|&group| groups.insert(group));
            let sharers = group.into_iter().flat_map(|group| arrays.group(group)).copied();
            graph.carriers.extend(module.users(carrier).chain(sharers).filter(|&it| is_carrier(it) && seen.insert(it)));
            for &operand in &module.operands(carrier)[inputs(module, carrier)] {
                match operand {
                    Value::Inst(inst) if is_carrier(inst) => graph.carriers.extend(seen.insert(inst).then_some(inst)),
                    Value::Inst(call) if graph.accepts(module, call) => graph.calls.push(call),
                    // A handle that may be unset is taken on trust, unless it is used with no further test.
                    _ if module.is_undefined(operand) => {
                        let is_certain = |user| !is_carrier(user) && module.block_of(user) == module.block_of(carrier);
                        is_ambiguous |= is_choice(module, carrier) && module.users(carrier).any(is_certain);
                    }
                    _ => {
                        is_ambiguous = true;
                        strays.extend(operand.as_inst());
                    }
                }
            }
        }
        let uses = graph.carriers.iter().flat_map(|&carrier| module.users(carrier)).filter(|&user| !is_carrier(user));
        match uses.min() {
            Some(first) if is_ambiguous || graph.calls.is_empty() => {
                let sources = [strays, graph.calls].concat();
                Err(ambiguous_choices(module, &graph.carriers, &sources, first))
            }
            _ => Ok(graph),
        }
    }

    /// Whether a call makes a handle as the others do, but for the index and the non-uniform flag.
    fn accepts(&self, module: &Module, call: Inst) -> bool {
        let agrees = |&model: &Inst| {
            let is_free =
                |position, value| position == index_operand(module, call) || module.type_of(value) == Type::I1;
            let mut pairs = module.operands(model).iter().zip(module.operands(call)).enumerate();
            pairs.all(|(position, (&a, &b))| a == b || is_free(position, a))
        };
        Intrinsic::of(module, call).is_some_and(makes_handle) && self.calls.first().is_none_or(agrees)
    }

    pub fn choose_indices(&self, module: &mut Module, non_uniform: &FxHashSet<Inst>) {
        let index = |&call: &Inst| (Value::Inst(call), module.operand(call, index_operand(module, call)));
        let mut indices: FxHashMap<Value, Value> = self.calls.iter().map(index).collect();
        let first = self.calls.first().map(|&call| indices[&call.into()]);
        let only_index = first.filter(|first| first.is_constant() && indices.values().all(|index| index == first));
        indices.extend(self.carriers.iter().map(|&carrier| (Value::Inst(carrier), Value::Inst(carrier))));

        // The call with the most flags set stands for all, so that one non-uniform handle makes the choice so.
        let is_set = |&&arg: &&Value| module.type_of(arg) == Type::I1 && !module.is_zero(arg);
        let model = self.calls.iter().copied().max_by_key(|&call| module.call_args(call).iter().filter(is_set).count());
        let is_marked = self.calls.iter().any(|call| non_uniform.contains(call));
        for &carrier in &self.carriers {
            let uses: SmallVec<[_; 8]> =
                module.uses(carrier).filter(|&slot| !indices.contains_key(&module.user(slot).into())).collect();
            let Some(model) = model.filter(|_| !uses.is_empty()) else { continue };
            let was_stored = matches!(module.opcode(carrier), Opcode::Load(_));
            module.set_type(carrier, Type::I32);
            let mut b = module.build_after(carrier);
            let mut operands = SmallVec::<[Value; 8]>::from_slice(b.operands(model));
            let position = index_operand(&b, model);
            operands[position] = match only_index {
                Some(index) => index,
                None if is_marked && was_stored => {
                    Intrinsic::NonUniformIndex.call(&mut b, Type::I32, &[carrier.into()])
                }
                None => carrier.into(),
            };
            let ty = b.type_of(model);
            let handle = b.copy(model, ty, &operands);
            uses.into_iter().for_each(|slot| module.set_use(slot, handle.into()));
        }

        let undefined = module.undef(Type::I32);
        for &carrier in &self.carriers {
            for operand in inputs(module, carrier) {
                let index = indices.get(&module.operand(carrier, operand)).copied();
                module.set_operand(carrier, operand, index.unwrap_or(undefined));
            }
            if module.type_of(carrier) != Type::VOID {
                module.set_type(carrier, Type::I32);
            }
        }
        if only_index.is_some() {
            self.carriers.iter().for_each(|&carrier| module.drop_operands(carrier));
            self.carriers.iter().for_each(|&carrier| module.erase(carrier));
        }
    }

    pub fn erase_dead_calls(&self, module: &mut Module) {
        self.calls.iter().for_each(|&call| module.erase_if_dead(call));
    }
}
