//! Joins two integer comparisons under `and` or `or` into one.

use dxil::eval::Scalar;
use ir::IntPredicate::{self, *};
use ir::{BinaryOp, Inst, Module, Opcode, Value, View};

use super::{change, operands_of};
use crate::convergence::is_opaque_condition;
use crate::range::Range;
use crate::simplify::splat;

/// An `or` is handled as the negated `and` of the negated comparisons.
pub fn join(module: &mut Module, inst: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let is_negated = op == BinaryOp::Or;
    let (predicate, tested, constant) = join_ranges(module, inst, [left, right], is_negated)
        .or_else(|| join_masks(module, inst, [left, right], is_negated))
        .or_else(|| join_clear_bits(module, inst, [left, right], is_negated))?;
    let constant = module.const_bits(module.type_of(tested), constant);
    change(module, inst, Opcode::ICmp(predicate), &[tested, constant])
}

fn private_count(module: &Module, values: &[Value]) -> usize {
    values.iter().filter(|&&value| module.only_user(value).is_some()).count()
}

/// `x >= 2 && x < 7` is `x - 2 < 5`.
fn join_ranges(
    module: &mut Module,
    inst: Inst,
    tests: [Value; 2],
    is_negated: bool,
) -> Option<(IntPredicate, Value, u64)> {
    let negate = |range: Range| if is_negated { range.inverse() } else { range };
    let (tested, first) = Range::of_comparison(module, tests[0])?;
    let (_, second) = Range::of_comparison(module, tests[1]).filter(|&(other, _)| other == tested)?;
    let range = negate(negate(first).intersection(negate(second))?);
    if let Some((predicate, constant)) = range.as_comparison() {
        return Some((predicate, tested, constant));
    }
    (private_count(module, &tests) == 2).then_some(())?;
    let addend = module.const_bits(module.type_of(tested), range.first.wrapping_neg());
    Some((Ult, module.build_before(inst).add(tested, addend), range.offset_of(range.last) + 1))
}

/// A test that the bits `mask` of `word` are `expected`.
struct MaskTest {
    word: Value,
    mask: u64,
    expected: u64,
}

impl MaskTest {
    fn of(module: &Module, comparison: Value, is_negated: bool) -> Option<MaskTest> {
        let View::ICmp { predicate: predicate @ (Eq | Ne), left, right } = module.definition(comparison)? else {
            return None;
        };
        let expected = splat(module, right)?;
        let masked =
            operands_of(module, left, BinaryOp::And).and_then(|(word, mask)| Some((word, splat(module, mask)?)));
        let (word, mask) = masked.unwrap_or((left, Scalar::of(module, module.type_of(left))?.all_ones()));
        (expected & !mask == 0).then_some(())?;
        if (predicate == Eq) != is_negated {
            return Some(MaskTest { word, mask, expected });
        }
        mask.is_power_of_two().then_some(MaskTest { word, mask, expected: expected ^ mask })
    }
}

/// `(x & 1) != 0 && (x & 4) == 0` is `(x & 5) == 1`.
fn join_masks(
    module: &mut Module,
    inst: Inst,
    tests: [Value; 2],
    is_negated: bool,
) -> Option<(IntPredicate, Value, u64)> {
    let first = MaskTest::of(module, tests[0], is_negated)?;
    let second = MaskTest::of(module, tests[1], is_negated)?;
    let agree = (first.expected ^ second.expected) & first.mask & second.mask == 0;
    (first.word == second.word && agree && private_count(module, &tests) > 0).then_some(())?;
    let mask = module.const_bits(module.type_of(first.word), first.mask | second.mask);
    let masked = module.build_before(inst).and(first.word, mask);
    Some((if is_negated { Ne } else { Eq }, masked, first.expected | second.expected))
}

/// `x == 0 && y == 0` is `(x | y) == 0`, and `x >= 0 && y >= 0` is `(x | y) >= 0`.
fn join_clear_bits(
    module: &mut Module,
    inst: Inst,
    tests: [Value; 2],
    is_negated: bool,
) -> Option<(IntPredicate, Value, u64)> {
    let [first, second] = tests.map(|test| match module.definition(test)? {
        View::ICmp { predicate, left, right } if module.is_zero(right) => Some((predicate, left)),
        _ => None,
    });
    let ((predicate, x), (other, y)) = first.zip(second)?;
    let tests_clear_bits = matches!(if is_negated { predicate.inverse() } else { predicate }, Eq | Sge);
    let is_alike = predicate == other && module.type_of(x) == module.type_of(y);
    let is_int = module.is_int(module.scalar_type(module.type_of(x)));
    let is_opaque = tests.iter().any(|&test| is_opaque_condition(module, test));
    (tests_clear_bits && is_alike && is_int && !is_opaque && private_count(module, &tests) == 2).then_some(())?;
    Some((predicate, module.build_before(inst).or(x, y), 0))
}

/// For the `zext` of a test that one bit is set: that bit, moved to the lowest place.
pub fn extended_bit(module: &mut Module, inst: Inst, comparison: Value) -> Option<Value> {
    let ty = module.type_of(inst);
    let MaskTest { word, mask, expected } = MaskTest::of(module, comparison, false)?;
    let masked = module.operand(comparison.as_inst()?, 0);
    let is_set = mask.is_power_of_two() && expected == mask;
    (is_set && module.type_of(word) == ty && module.only_user(comparison).is_some()).then_some(())?;
    let place = module.const_bits(ty, mask.ilog2().into());
    change(module, inst, Opcode::Binary(BinaryOp::LShr), &[masked, place])
}
