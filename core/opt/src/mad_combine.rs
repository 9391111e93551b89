//! Contracts a product and the sum that uses it into one operation.
//!
//! A chain of multiply-adds keeps its order, though `mad(a, b, c * d) + e` would be shorter with `e` at its start: a
//! matrix must round a position alike in every shader, whether or not its `w` is a constant there.

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use ir::BinaryOp::*;
use ir::{Block, Flags, Inst, Module, Opcode, Pass, Type, Value};
use rustc_hash::FxHashMap;

use crate::simplify::float_splat;

pub static PASS: Pass = Pass {
    name: "mad-combine",
    summary: "Turns `a * b + c` into one multiply-add, where nothing else uses the product, and `c - a * b` too where \
              several can share one negation. A driver may fuse them anyway, so this makes the shader smaller and \
              seldom faster. `precise` code stays as it is.",
    run,
};

/// How many users of a value are searched for another that needs its negation.
const MAX_USERS: usize = 8;

fn run(module: &mut Module, _: &mut Diagnostics) {
    let mut negations = Negations::default();
    for func in module.defined_functions() {
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            let Some(sum) = Sum::of(module, inst) else { continue };
            let Some(args) = negations.arguments(module, sum) else { continue };
            let ty = module.type_of(inst);
            let intrinsic = if ty.is_float() { Intrinsic::FMulAdd } else { Intrinsic::IMad };
            let value = intrinsic.call(module.build_before(inst).set_fast_math(Flags::FAST), ty, &args);
            module.take_name(value, inst);
            module.replace_and_erase(inst, value);
            module.erase(sum.product);
        }
    }
}

/// Whether an instruction may become part of a multiply-add. An undefined operand is left for the validator to report.
fn is_free(module: &Module, inst: Inst) -> bool {
    let is_inexact = matches!(module.type_of(inst), Type::F16 | Type::F32) && module.flags(inst).contains(Flags::FAST);
    (is_inexact || module.type_of(inst) == Type::I32)
        && !module.operands(inst).iter().any(|&it| module.is_undefined(it))
}

/// The instruction of a value that is free, has one user and is in the block of `root`.
fn part_of(module: &Module, root: Inst, value: Value) -> Option<Inst> {
    let is_private = |&part: &Inst| module.only_user(part).is_some() && module.block_of(part) == module.block_of(root);
    value.as_inst().filter(is_private).filter(|&part| is_free(module, part))
}

/// A sum or a difference of a product that nothing else uses, and an addend.
#[derive(Clone, Copy)]
struct Sum {
    inst: Inst,
    product: Inst,
    /// The factors, and then the addend.
    args: [Value; 3],
    /// The places in `args` of which any one must be negated. A sum has none.
    negatable: &'static [usize],
}

impl Sum {
    fn of(module: &Module, inst: Inst) -> Option<Sum> {
        let (Opcode::Binary(op @ (FAdd | FSub | Add)), &[left, right]) = (module.opcode(inst), module.operands(inst))
        else {
            return None;
        };
        // A constant offset stays apart, as loads are combined by it and a GPU adds it for nothing.
        (is_free(module, inst) && !(op == Add && right.is_constant())).then_some(())?;
        let product_of = |value| {
            part_of(module, inst, value).filter(|&part| matches!(module.opcode(part), Opcode::Binary(FMul | Mul)))
        };
        let (product, addend, subtracted): (_, _, &[usize]) = match product_of(right) {
            Some(product) => (product, left, &[1, 0]),
            None => (product_of(left)?, right, &[2]),
        };
        let args = [module.operand(product, 0), module.operand(product, 1), addend];
        Some(Sum { inst, product, args, negatable: if op == FSub { subtracted } else { &[] } })
    }

    /// Whether another difference in the block could use the negation of `value`.
    fn shares_negation(self, module: &Module, value: Value) -> bool {
        let users = module.users(value).take(MAX_USERS).flat_map(|user| [Some(user), module.only_user(user)]).flatten();
        let mut others = users.filter(|&it| it != self.inst && module.block_of(it) == module.block_of(self.inst));
        others.any(|it| {
            Sum::of(module, it).is_some_and(|other| other.negatable.iter().any(|&at| other.args[at] == value))
        })
    }
}

/// The negations that have been built.
#[derive(Default)]
struct Negations(FxHashMap<(Block, Value), Value>);

impl Negations {
    /// The arguments of the multiply-add. None where a negation would cost what the contraction saves.
    fn arguments(&mut self, module: &mut Module, sum: Sum) -> Option<[Value; 3]> {
        let mut args = sum.args;
        if sum.negatable.is_empty() {
            return Some(args);
        }
        let ty = module.type_of(sum.inst);
        let block = module.block_of(sum.inst);
        let find = |is_cheap: &dyn Fn(Value) -> bool| sum.negatable.iter().copied().find(|&at| is_cheap(sum.args[at]));
        let at = find(&|value| float_splat(module, value).is_some() || self.0.contains_key(&(block, value)))
            .or_else(|| find(&|value| sum.shares_negation(module, value)))?;
        args[at] = match float_splat(module, args[at]) {
            Some(constant) => module.const_float(ty, -constant),
            None => *self.0.entry((block, args[at])).or_insert_with(|| {
                let zero = module.const_float(ty, -0.0);
                module.build_before(sum.inst).set_fast_math(Flags::FAST).fsub(zero, args[at])
            }),
        };
        Some(args)
    }
}
