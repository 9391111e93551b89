//! `dxil-merge-handles`: a choice between handles becomes a choice between indices.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::resource::{BindingCall, is_handle_type};
use ir::{Inst, Module, Opcode, Pass, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub static PASS: Pass = Pass {
    name: "dxil-merge-handles",
    summary: "DXIL cannot choose between handles. Where a phi or select picks among elements of one resource array, \
              or slots of one heap, this picks the index and makes the handle afterwards. A choice between different \
              resources is an error.",
    run,
};

pub(crate) fn makes_handle(intrinsic: Intrinsic) -> bool {
    BindingCall::is_intrinsic(intrinsic) || intrinsic == Intrinsic::Op(Op::CreateHandleFromHeap)
}

/// DXC's words.
pub(crate) fn ambiguous_resource(module: &Module, inst: Inst) -> Diagnostic {
    module.error_at(inst, "ambiguous-resource", "local resource not guaranteed to map to unique global resource.")
}

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let mut seen = FxHashSet::default();
    for call in Intrinsic::calls(module, makes_handle) {
        if module.is_erased(call) {
            continue;
        }
        let first_choices: SmallVec<[Inst; 4]> = module.users(call).filter(|&user| is_choice(module, user)).collect();
        for choice in first_choices {
            if seen.insert(choice) {
                match Web::around(module, choice, &mut seen) {
                    Ok(web) => web.choose_indices(module),
                    Err(error) => diagnostics.push(error),
                }
            }
        }
    }
}

fn is_choice(module: &Module, inst: Inst) -> bool {
    matches!(module.opcode(inst), Opcode::Phi | Opcode::Select) && is_handle_type(module, module.type_of(inst))
}

fn index_operand(module: &Module, call: Inst) -> usize {
    if Intrinsic::of(module, call).is_some_and(BindingCall::is_intrinsic) { BindingCall::INDEX_OPERAND } else { 0 }
}

/// Phis and selects that feed each other, and the calls that feed them.
struct Web {
    choices: Vec<Inst>,
    calls: Vec<Inst>,
}

impl Web {
    fn around(module: &Module, start: Inst, seen: &mut FxHashSet<Inst>) -> Result<Web, Diagnostic> {
        let mut web = Web { choices: vec![start], calls: Vec::new() };
        let (mut next, mut culprit) = (0, None);
        while let Some(&choice) = web.choices.get(next) {
            next += 1;
            web.choices.extend(module.users(choice).filter(|&user| is_choice(module, user) && seen.insert(user)));
            for &operand in module.operands(choice).iter().filter(|&&it| module.type_of(it) == module.type_of(choice)) {
                match operand {
                    Value::Inst(inst) if is_choice(module, inst) => {
                        web.choices.extend(seen.insert(inst).then_some(inst))
                    }
                    Value::Inst(call) if web.accepts(module, call) => web.calls.push(call),
                    _ if module.is_undefined(operand) => {}
                    _ => culprit = culprit.or(Some(choice)),
                }
            }
        }
        let is_real_use = |user: &Inst| !is_choice(module, *user);
        let first_use = web.choices.iter().flat_map(|&choice| module.users(choice)).filter(is_real_use).min();
        match (culprit, first_use) {
            (Some(_), Some(user)) => Err(ambiguous_resource(module, user)),
            _ => Ok(web),
        }
    }

    /// Whether a call makes a handle as the others do, but for the index and the non-uniform flag.
    fn accepts(&self, module: &Module, call: Inst) -> bool {
        let agrees = |&model: &Inst| {
            let pairs = module.operands(model).iter().zip(module.operands(call)).enumerate();
            let is_free =
                |position, value| position == index_operand(module, call) || module.type_of(value) == Type::I1;
            pairs.into_iter().all(|(position, (&a, &b))| a == b || is_free(position, a))
        };
        Intrinsic::of(module, call).is_some_and(makes_handle) && self.calls.first().is_none_or(agrees)
    }

    fn choose_indices(&self, module: &mut Module) {
        // The call with the most flags set stands for all, so that one non-uniform handle makes the choice so.
        let is_set = |module: &Module, value: Value| module.type_of(value) == Type::I1 && !module.is_zero(value);
        let flags = |&&call: &&Inst| module.call_args(call).iter().filter(|&&arg| is_set(module, arg)).count();
        let Some(&model) = self.calls.iter().max_by_key(flags) else { return };
        let (position, ty) = (index_operand(module, model), module.type_of(model));
        let mut operands = SmallVec::<[Value; 8]>::from_slice(module.operands(model));
        let mut indices: FxHashMap<Value, Value> =
            self.calls.iter().map(|&call| (call.into(), module.operand(call, position))).collect();
        let only_index =
            Some(operands[position]).filter(|first| first.is_constant() && indices.values().all(|it| it == first));

        let undefined = module.undef(Type::I32);
        indices.extend(self.choices.iter().map(|&choice| (Value::Inst(choice), Value::Inst(choice))));
        for &choice in &self.choices {
            let real_uses: SmallVec<[_; 8]> =
                module.uses(choice).filter(|&slot| !indices.contains_key(&module.user(slot).into())).collect();
            if !real_uses.is_empty() {
                operands[position] = only_index.unwrap_or(choice.into());
                let handle = module.build_after(choice).copy(model, ty, &operands);
                real_uses.into_iter().for_each(|slot| module.set_use(slot, handle.into()));
            }
        }
        for &choice in &self.choices {
            for operand in usize::from(!module.is_phi(choice))..module.operands(choice).len() {
                let index = indices.get(&module.operand(choice, operand)).copied();
                module.set_operand(choice, operand, index.unwrap_or(undefined));
            }
            module.set_type(choice, Type::I32);
        }
        if only_index.is_some() {
            self.choices.iter().for_each(|&choice| module.drop_operands(choice));
            self.choices.iter().for_each(|&choice| module.erase(choice));
        }
        self.calls.iter().for_each(|&call| module.erase_if_dead(call));
    }
}
