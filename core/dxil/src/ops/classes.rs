//! The classes of floats that DXIL's operations test for, as masks of `llvm.is.fpclass`.

use super::Op;

/// From the lowest bit: two kinds of NaN, then infinite, normal, denormal and zero, negative and then mirrored.
const TESTS: [(Op, u64); 4] = [
    (Op::IsNaN, 0b00_0000_0011),
    (Op::IsInf, 0b10_0000_0100),
    (Op::IsFinite, 0b01_1111_1000),
    (Op::IsNormal, 0b01_0000_1000),
];

impl Op {
    /// The operation that tests for exactly these classes.
    pub fn testing_classes(mask: u64) -> Option<Op> {
        TESTS.iter().find(|test| test.1 == mask).map(|test| test.0)
    }

    pub(crate) fn tested_classes(self) -> Option<u64> {
        TESTS.iter().find(|test| test.0 == self).map(|test| test.1)
    }
}
