//! Folds constants and rewrites instructions to simpler ones.

mod bit_fields;
mod conditions;
mod floats;
mod handles;
mod integers;
mod others;

use diagnostics::Diagnostics;
use dxil::eval::Scalar;
use dxil::intrinsics::Intrinsic;
use ir::cfg::Cfg;
use ir::{BinaryOp, Flags, Func, Inst, Module, Opcode, Pass, Type, Value};

use crate::bounds::remove_if_out_of_bounds;
use crate::calls::is_hint;
use crate::flow::remove_unreachable_blocks;
use crate::simplify::{copy_operands, reads_uninitialized, simplify_with};

pub static PASS: Pass = Pass {
    name: "instcombine",
    summary: "Folds constants, also through intrinsics and constant tables, and rewrites instructions to fewer or \
              cheaper ones. Identities that are not exact in floating point are used only where the fast-math flags \
              allow them.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    let mut combiner = Combiner::new(module);
    for func in module.defined_functions() {
        combiner.combine_function(module, func);
    }
}

pub(crate) fn combine_function(module: &mut Module, func: Func) {
    Combiner::new(module).combine_function(module, func);
}

/// Visits definitions before their uses, so that only the users of a changed value behind a back edge are seen twice.
struct Combiner {
    casts_handles: bool,
    visited: Vec<bool>,
    pending: Vec<Inst>,
}

impl Combiner {
    fn new(module: &Module) -> Combiner {
        let casts_handles =
            module.functions().any(|func| Intrinsic::of_function(module, func) == Some(Intrinsic::CastHandle));
        Combiner { casts_handles, visited: Vec::new(), pending: Vec::with_capacity(256) }
    }

    fn combine_function(&mut self, module: &mut Module, func: Func) {
        self.visited.resize(module.inst_ids(), false);
        let cfg = Cfg::new(module, func);
        remove_unreachable_blocks(module, func, &cfg);
        for &block in cfg.blocks() {
            let mut insts = std::mem::take(&mut self.pending);
            insts.extend(module.insts(block));
            for &inst in &insts {
                self.visited[inst.index()] = true;
                self.combine(module, inst);
                while let Some(again) = self.pending.pop() {
                    self.combine(module, again);
                }
            }
            insts.clear();
            self.pending = insts;
        }
    }

    fn combine(&mut self, module: &mut Module, inst: Inst) {
        if module.is_erased(inst) {
            return;
        }
        let is_dead = module.is_dead(inst) || is_hint(module, inst);
        if let (Opcode::Gep { .. }, [Value::Global(_), .., Value::Const(_)]) =
            (module.opcode(inst), module.operands(inst))
        {
            return if is_dead { module.erase_if_dead(inst) } else { remove_if_out_of_bounds(module, inst) };
        }
        if !is_dead && !may_improve(module, inst, self.casts_handles) {
            return;
        }
        let operands = copy_operands(module, inst);
        let first_new = module.inst_ids();
        if is_dead {
            module.erase(inst);
        } else if let Some(value) = simplify_with(module, inst, &operands, module.flags(inst))
            .or_else(|| rewrite(module, inst))
            .or_else(|| self.casts_handles.then(|| handles::call(module, inst))?)
        {
            let visited = |user: &Inst| self.visited.get(user.index()).is_none_or(|&visited| visited);
            self.pending.extend(module.users(inst).filter(visited));
            if value == inst.into() {
                self.pending.push(inst);
            } else {
                if value.as_inst().is_some_and(|made| made.index() >= first_new) {
                    module.take_name(value, inst);
                }
                module.replace_and_erase(inst, value);
            }
            self.pending.extend((first_new..module.inst_ids()).rev().map(Inst::from_index));
        } else {
            return;
        }
        for &operand in &operands {
            if operand.as_inst().is_some_and(|operand| !module.has_uses(operand)) {
                module.erase_if_dead(operand);
            }
        }
    }
}

/// A quick filter, so that no rule is searched for most loads, stores and calls.
#[inline]
fn may_improve(module: &Module, inst: Inst, casts_handles: bool) -> bool {
    match (module.opcode(inst), module.operands(inst)) {
        (Opcode::Store(_) | Opcode::Gep { .. } | Opcode::Alloca { .. } | Opcode::Ret, _) | (Opcode::Br, [_]) => false,
        (Opcode::ExtractValue(_), &[Value::Inst(aggregate)]) => {
            matches!(module.opcode(aggregate), Opcode::InsertValue(_))
        }
        (Opcode::Call(_), [first, ..]) => {
            casts_handles || module.type_of(inst) != Type::VOID && Scalar::of(module, module.type_of(*first)).is_some()
        }
        _ => true,
    }
}

/// A better value for an instruction, built before it; or the instruction itself, if it was improved in place.
fn rewrite(module: &mut Module, inst: Inst) -> Option<Value> {
    let opcode = module.opcode(inst);
    match (opcode, module.operands(inst)) {
        (Opcode::Binary(op), &[left, right]) if reads_uninitialized(module, op, left, right) => None,
        (Opcode::Binary(_) | Opcode::ICmp(_) | Opcode::FCmp(_), &[left, right]) => {
            if let Some(undefined) = [left, right].iter().position(|&operand| module.is_undefined(operand)) {
                let zero = module.zero(module.type_of(left));
                return with_operand(module, inst, undefined, zero);
            }
            match opcode {
                _ if left.is_constant() && !right.is_constant() && swap_operands(module, inst) => Some(inst.into()),
                Opcode::Binary(op) if op.is_float() => floats::binary(module, inst, op, left, right),
                Opcode::Binary(op) => integers::binary(module, inst, op, left, right),
                Opcode::ICmp(predicate) => integers::comparison(module, inst, predicate, left, right),
                _ => others::compare_choice(module, inst, left, right),
            }
        }
        (Opcode::Cast(op), &[operand]) => others::cast(module, inst, op, operand),
        (Opcode::Select, &[condition, if_true, if_false]) => others::select(module, inst, condition, if_true, if_false),
        (Opcode::ExtractElement, &[vector, index]) => others::extract_element(module, inst, vector, index),
        (Opcode::Br, &[condition, if_true, if_false]) => others::branch(module, inst, condition, if_true, if_false),
        (Opcode::Call(_), _) => floats::call(module, inst),
        _ => None,
    }
}

/// Exchanges the operands of a comparison or a commutative operator.
fn swap_operands(module: &mut Module, inst: Inst) -> bool {
    let swapped = match module.opcode(inst) {
        Opcode::Binary(op) if op.is_commutative() => Opcode::Binary(op),
        Opcode::ICmp(predicate) => Opcode::ICmp(predicate.swapped()),
        Opcode::FCmp(predicate) => Opcode::FCmp(predicate.swapped()),
        _ => return false,
    };
    module.set_opcode(inst, swapped);
    module.set_operands(inst, &[module.operand(inst, 1), module.operand(inst, 0)]);
    true
}

fn with_operand(module: &mut Module, inst: Inst, index: usize, value: Value) -> Option<Value> {
    module.set_operand(inst, index, value);
    Some(inst.into())
}

/// Changes an instruction's opcode and operands in place, and drops its overflow flags.
fn change(module: &mut Module, inst: Inst, opcode: Opcode, operands: &[Value]) -> Option<Value> {
    module.set_opcode(inst, opcode);
    module.set_flags(inst, module.flags(inst) & Flags::FAST);
    module.set_operands(inst, operands);
    Some(inst.into())
}

fn change_to_binary(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    change(module, inst, Opcode::Binary(op), &[left, right])
}

/// Turns `a * x + b * x` into `(a + b) * x`, and likewise for the other operators that distribute.
fn common_factor(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    let (first, second) = left.as_inst().zip(right.as_inst())?;
    let Opcode::Binary(inner) = module.opcode(first) else { return None };
    let flags = module.flags(inst) & module.flags(first) & module.flags(second) & Flags::FAST;
    let distributes = match (inner, op) {
        (Mul | Shl, Add | Sub) | (Shl | LShr | AShr, And | Or | Xor) | (And, Or | Xor) | (Or, And) => true,
        // Halves are often scaled first so that their sum does not overflow.
        (FMul | FDiv, FAdd | FSub) => flags == Flags::FAST && module.scalar_type(module.type_of(inst)) != Type::F16,
        _ => false,
    };
    (distributes && module.only_user(first).and(module.only_user(second)).is_some()).then_some(())?;
    let (a, x) = operands_of(module, left, inner)?;
    let (b, y) = operands_of(module, right, inner)?;
    let orders = [(a, x, b, y), (x, a, b, y), (a, x, y, b), (x, a, y, b)];
    let &(a, factor, b, _) =
        orders[..if inner.is_commutative() { 4 } else { 1 }].iter().find(|order| order.1 == order.3)?;
    (![a, b, factor].iter().any(|&value| module.is_undefined(value))).then_some(())?;
    let rest = module.build_before(inst).set_fast_math(flags).binary(op, a, b);
    change_to_binary(module, inst, inner, rest, factor)
}

/// The operands of a value that is the result of `op`.
fn operands_of(module: &Module, value: Value, op: BinaryOp) -> Option<(Value, Value)> {
    let inst = value.as_inst().filter(|&inst| module.opcode(inst) == Opcode::Binary(op))?;
    Some((module.operand(inst, 0), module.operand(inst, 1)))
}
