//! The values for which a comparison with a constant holds, like LLVM's `ConstantRange`.

use dxil::eval::Scalar;
use ir::IntPredicate::{self, *};
use ir::{BinaryOp, Module, Value, View};

use crate::simplify::splat;

/// The integers from `first` up to `last`, which may wrap around. It is never empty or full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Range {
    pub ty: Scalar,
    pub first: u64,
    pub last: u64,
}

impl Range {
    /// The value that a comparison tests, and the range in which that gives true.
    pub fn of_comparison(module: &Module, comparison: Value) -> Option<(Value, Range)> {
        let View::ICmp { predicate, left, right } = module.definition(comparison)? else { return None };
        let range = Range::new(predicate, Scalar::of(module, module.type_of(left))?, splat(module, right)?)?;
        match module.definition(left) {
            Some(View::Binary { op: BinaryOp::Add, left, right }) if let Some(addend) = splat(module, right) => {
                let [first, last] =
                    [range.first, range.last].map(|bound| range.ty.truncate(bound.wrapping_sub(addend)));
                Some((left, Range { first, last, ..range }))
            }
            _ => Some((left, range)),
        }
    }

    fn new(predicate: IntPredicate, ty: Scalar, constant: u64) -> Option<Range> {
        let least = if predicate.is_signed() { ty.sign_bit() } else { 0 };
        let greatest = ty.truncate(least.wrapping_sub(1));
        match predicate {
            Eq => Some(Range { ty, first: constant, last: constant }),
            Ule | Sle => (constant != greatest).then_some(Range { ty, first: least, last: constant }),
            Uge | Sge => (constant != least).then_some(Range { ty, first: constant, last: greatest }),
            _ => Range::new(predicate.inverse(), ty, constant).map(Range::inverse),
        }
    }

    pub fn inverse(self) -> Range {
        let [first, last] =
            [self.last.wrapping_add(1), self.first.wrapping_sub(1)].map(|bound| self.ty.truncate(bound));
        Range { first, last, ..self }
    }

    /// How far a value is from `first`.
    pub fn offset_of(self, value: u64) -> u64 {
        self.ty.truncate(value.wrapping_sub(self.first))
    }

    fn holds(self, value: u64) -> bool {
        self.offset_of(value) <= self.offset_of(self.last)
    }

    pub fn contains(self, other: Range) -> bool {
        self.holds(other.last) && self.offset_of(other.first) <= self.offset_of(other.last)
    }

    /// `None` if that is empty, or in two pieces.
    pub fn intersection(self, other: Range) -> Option<Range> {
        match (self.holds(other.first), other.holds(self.first)) {
            _ if self.contains(other) => Some(other),
            _ if other.contains(self) => Some(self),
            (true, false) => Some(Range { first: other.first, ..self }),
            (false, true) => Some(Range { first: self.first, ..other }),
            _ => None,
        }
    }

    /// The comparison with a constant that holds in just this range, if there is one.
    pub fn as_comparison(self) -> Option<(IntPredicate, u64)> {
        let outside = self.inverse();
        let tests = [
            (Eq, self.first),
            (Ne, outside.first),
            (Ult, outside.first),
            (Ugt, outside.last),
            (Slt, outside.first),
            (Sgt, outside.last),
        ];
        tests.into_iter().find(|&(predicate, constant)| Range::new(predicate, self.ty, constant) == Some(self))
    }
}

#[test]
fn every_range_of_three_bits_agrees_with_its_set() {
    let ty = Scalar::Int(3);
    let set = |range: Range| (0..8).filter(|&value| range.holds(value)).fold(0u8, |set, value| set | 1 << value);
    let all = (0..64).map(|pair| Range { ty, first: pair / 8, last: pair % 8 }).filter(|&range| set(range) != 255);
    for a in all.clone() {
        assert_eq!(set(a.inverse()), !set(a));
        if let Some((predicate, constant)) = a.as_comparison() {
            assert!((0..8).all(|value| a.holds(value) == dxil::eval::compare_ints(predicate, ty, value, constant)));
        }
        for b in all.clone() {
            assert_eq!(a.contains(b), set(a) & set(b) == set(b));
            assert!(a.intersection(b).is_none_or(|both| set(both) == set(a) & set(b)));
        }
    }
}
