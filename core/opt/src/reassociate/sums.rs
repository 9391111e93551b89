//! Takes a sum apart into a constant and terms with constant coefficients, and builds it again.

use ir::BinaryOp::{self, *};
use ir::{Builder, Flags, Inst, Module, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::{is_private, is_representable, operator};
use crate::simplify::{float_splat, rounds_sum};

/// Terms are found by a search, so a longer sum is gathered in pieces.
const MAX_TERMS: usize = 64;

/// A constant of the sum's type. Integers wrap, and are kept sign-extended.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    Int { value: i64, unused_bits: u32 },
    Float(f64),
}

impl Number {
    fn new(module: &Module, ty: Type, value: i64) -> Number {
        match module.bit_width(ty).filter(|_| !ty.is_float()) {
            Some(width) => Number::Int { value: value << (64 - width) >> (64 - width), unused_bits: 64 - width },
            None => Number::Float(value as f64),
        }
    }

    fn of(module: &Module, value: Value) -> Option<Number> {
        let ty = module.type_of(value);
        module.bits_value(value)?;
        if ty.is_float() {
            float_splat(module, value).map(Number::Float)
        } else {
            Some(Number::new(module, ty, module.signed_value(value)?))
        }
    }

    fn combine(self, other: Number, ints: fn(i64, i64) -> i64, floats: fn(f64, f64) -> f64) -> Number {
        match (self, other) {
            (Number::Int { value, unused_bits }, Number::Int { value: other, .. }) => {
                Number::Int { value: ints(value, other) << unused_bits >> unused_bits, unused_bits }
            }
            _ => Number::Float(floats(self.to_f64(), other.to_f64())),
        }
    }

    fn plus(self, other: Number) -> Number {
        self.combine(other, i64::wrapping_add, |a, b| a + b)
    }

    fn times(self, other: Number) -> Number {
        self.combine(other, i64::wrapping_mul, |a, b| a * b)
    }

    fn negated(self) -> Number {
        self.combine(self, |value, _| value.wrapping_neg(), |value, _| -value)
    }

    fn to_f64(self) -> f64 {
        match self {
            Number::Int { value, .. } => value as f64,
            Number::Float(value) => value,
        }
    }

    fn to_value(self, module: &mut Module, ty: Type) -> Value {
        match self {
            Number::Int { value, .. } => module.const_int(ty, value),
            Number::Float(value) => module.const_float(ty, value),
        }
    }
}

struct Sum {
    ty: Type,
    terms: SmallVec<[(Value, Number); 8]>,
    constant: Number,
}

/// Terms that are added or subtracted, and then scaled together. The first is added.
struct Group {
    scale: Number,
    /// With whether each is subtracted.
    values: SmallVec<[(Value, bool); 4]>,
}

/// A value for the sum that takes fewer instructions. `nodes` gets the instructions that only it uses.
pub fn gather(module: &mut Module, root: Inst, nodes: &mut Vec<Inst>) -> Option<Value> {
    let own = Sum::of(module, root, 0, nodes)?;
    // Integer terms may also cancel against those of a sum that others use.
    let may_cancel = !own.ty.is_float() && own.terms.iter().any(|&(value, _)| operator(module, value).is_some());
    let wider = may_cancel.then(|| Sum::of(module, root, 2, &mut Vec::new())).flatten();
    let best = [Some(own), wider].into_iter().flatten().min_by_key(Sum::cost)?;
    (best.cost() < nodes.len()).then(|| best.build(module.build_before(root).set_fast_math(Flags::FAST)))
}

impl Sum {
    /// Looks through the instructions that only the sum uses, and `shared_depth` levels of others.
    fn of(module: &Module, root: Inst, shared_depth: u32, nodes: &mut Vec<Inst>) -> Option<Sum> {
        let ty = module.type_of(root);
        let mut sum = Sum { ty, terms: SmallVec::new(), constant: Number::new(module, ty, 0) };
        let mut pending: SmallVec<[(Value, Number, u32); 8]> = smallvec![(root.into(), Number::new(module, ty, 1), 0)];
        while let Some((value, scale, depth)) = pending.pop() {
            let depth = depth + u32::from(depth > 0 || !is_private(module, value, root));
            let is_open = depth <= shared_depth && sum.terms.len() + pending.len() < MAX_TERMS;
            if let Some(number) = Number::of(module, value) {
                let addend = number.times(scale);
                (!ty.is_float() || !rounds_sum(addend.to_f64())).then_some(())?;
                sum.constant = sum.constant.plus(addend);
            } else if let Some(parts) = is_open.then(|| parts(module, value, scale)).flatten() {
                nodes.extend(value.as_inst());
                pending.extend(parts.into_iter().rev().map(|(part, scale)| (part, scale, depth)));
            } else if let Some((_, coefficient)) = sum.terms.iter_mut().find(|term| term.0 == value) {
                *coefficient = coefficient.plus(scale);
            } else {
                sum.terms.push((value, scale));
            }
        }
        sum.terms.retain(|term| term.1.to_f64() != 0.0);
        let mut numbers = sum.terms.iter().map(|term| term.1).chain([sum.constant]);
        (!ty.is_float() || numbers.all(|number| is_representable(ty, number.to_f64()))).then_some(sum)
    }

    /// The groups whose scale is -1 come last, so that they can be subtracted.
    fn groups(&self) -> SmallVec<[Group; 4]> {
        let mut groups = SmallVec::<[Group; 4]>::new();
        let is_negative = |term: &&(Value, Number)| term.1.to_f64() < 0.0;
        for &(value, scale) in
            self.terms.iter().filter(|term| !is_negative(term)).chain(self.terms.iter().filter(is_negative))
        {
            match groups.iter_mut().find(|group| [scale, scale.negated()].contains(&group.scale)) {
                Some(group) => group.values.push((value, scale != group.scale)),
                None => groups.push(Group { scale, values: smallvec![(value, false)] }),
            }
        }
        if let Some(at) = groups.iter().position(|group| group.scale.to_f64() == -1.0) {
            groups[at..].rotate_left(1);
        }
        groups
    }

    fn cost(&self) -> usize {
        let groups = self.groups();
        let products = groups.iter().filter(|group| group.scale.to_f64().abs() != 1.0).count();
        let has_constant =
            self.constant.to_f64() != 0.0 || groups.first().is_none_or(|first| first.scale.to_f64() == -1.0);
        self.terms.len() + usize::from(has_constant) - 1 + products
    }

    fn build(&self, b: &mut Builder<'_>) -> Value {
        let [add, subtract, multiply] = if self.ty.is_float() { [FAdd, FSub, FMul] } else { [Add, Sub, Mul] };
        let join = |b: &mut Builder<'_>, total, value, is_subtracted| {
            b.binary(if is_subtracted { subtract } else { add }, total, value)
        };
        let constant = self.constant.to_value(b, self.ty);
        let mut total = None;
        for Group { scale, values } in self.groups() {
            let mut value = values[1..]
                .iter()
                .fold(values[0].0, |total, &(value, is_subtracted)| join(b, total, value, is_subtracted));
            if scale.to_f64().abs() != 1.0 {
                let (op, factor) = scaling(multiply, scale);
                let factor = factor.to_value(b, self.ty);
                value = b.binary(op, value, factor);
            }
            let is_subtracted = scale.to_f64() == -1.0;
            total = Some(match total {
                Some(total) => join(b, total, value, is_subtracted),
                None if is_subtracted => return b.binary(subtract, constant, value),
                None => value,
            });
        }
        match total {
            Some(total) if self.constant.to_f64() != 0.0 => b.binary(add, total, constant),
            _ => total.unwrap_or(constant),
        }
    }
}

/// A product with a power of two is a shift.
fn scaling(multiply: BinaryOp, scale: Number) -> (BinaryOp, Number) {
    match scale {
        Number::Int { value: value @ 2.., unused_bits } if value.count_ones() == 1 => {
            (Shl, Number::Int { value: value.ilog2().into(), unused_bits })
        }
        _ => (multiply, scale),
    }
}

/// The operands of a sum, a difference or a product with a constant, each with its coefficient.
fn parts(module: &Module, value: Value, scale: Number) -> Option<SmallVec<[(Value, Number); 2]>> {
    let op = operator(module, value)?;
    let &[left, right] = module.operands(value.as_inst()?) else { return None };
    Some(match op {
        Add | FAdd => smallvec![(left, scale), (right, scale)],
        Sub | FSub => smallvec![(left, scale), (right, scale.negated())],
        Shl => {
            let ty = module.type_of(value);
            let count = module.int_value(right).filter(|&count| Some(count) < module.bit_width(ty).map(u64::from))?;
            smallvec![(left, scale.times(Number::new(module, ty, 1 << count)))]
        }
        _ => smallvec![(left, scale.times(Number::of(module, right)?))],
    })
}
