//! The values of a group's lanes. Each 32 lanes have a *bank* of rows, on which kernels run.

use super::Lane;
use crate::code::Code;
use crate::kernel::{self, Kernel, LANES, Row};
use crate::program::Register;

/// Some lanes of a wave.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Active {
    /// The wave's first lane.
    pub first: Lane,
    /// A bit for each lane, from that one.
    pub mask: u128,
}

impl Active {
    pub fn lanes(self) -> impl Iterator<Item = Lane> {
        self.banks().flat_map(|(bank, mask)| lanes_of(bank, mask))
    }

    /// Each bank that has some of the lanes, with a bit for each of them.
    #[inline]
    pub fn banks(self) -> impl Iterator<Item = (usize, u32)> {
        let mut rest = self.mask << (self.first % LANES);
        let mut next = self.first / LANES;
        std::iter::from_fn(move || {
            while rest != 0 {
                let found = (next, rest as u32);
                rest >>= LANES;
                next += 1;
                if found.1 != 0 {
                    return Some(found);
                }
            }
            None
        })
    }

    pub fn contains(self, lane: Lane) -> bool {
        lane.checked_sub(self.first).is_some_and(|bit| bit < 128 && self.mask >> bit & 1 != 0)
    }
}

/// The lanes that a mask of a bank names.
pub fn lanes_of(bank: usize, mut mask: u32) -> impl Iterator<Item = Lane> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bank * LANES + bit)
    })
}

pub struct Registers {
    rows: Vec<Row>,
    /// The rows in a bank.
    height: usize,
    /// For each row, the lanes whose value was loaded from memory that nothing had set. Empty until there is one.
    unset: Vec<u32>,
}

impl Registers {
    pub fn new(code: &Code, lanes: usize) -> Registers {
        let height = code.rows as usize;
        let mut rows = vec![[0; LANES]; height * lanes.div_ceil(LANES)];
        for bank in rows.chunks_mut(height.max(1)) {
            code.constant_rows.iter().for_each(|(&bits, &row)| bank[row as usize] = [bits; LANES]);
        }
        Registers { rows, height, unset: Vec::new() }
    }

    #[inline]
    fn index(&self, bank: usize, row: u32) -> usize {
        bank * self.height + row as usize
    }

    #[inline]
    pub fn row(&self, bank: usize, row: u32) -> &Row {
        &self.rows[self.index(bank, row)]
    }

    #[inline]
    pub fn get(&self, row: u32, wide: bool, lane: Lane) -> u64 {
        let word = |row| u64::from(self.row(lane / LANES, row)[lane % LANES]);
        if wide { word(row) | word(row + 1) << 32 } else { word(row) }
    }

    #[inline]
    pub fn set(&mut self, row: u32, wide: bool, lane: Lane, bits: u64) {
        let index = self.index(lane / LANES, row);
        self.rows[index][lane % LANES] = bits as u32;
        if wide {
            self.rows[index + 1][lane % LANES] = (bits >> 32) as u32;
        }
    }

    /// `lanes` is how many the group has.
    #[inline]
    pub fn run(&mut self, kernels: &[Kernel], active: Active, lanes: usize) {
        for (bank, mask) in active.banks() {
            let existing = u32::MAX >> LANES.saturating_sub(lanes - bank * LANES);
            kernel::run(kernels, &mut self.rows[bank * self.height..][..self.height], mask, existing & !mask);
        }
    }

    /// The mask of the active lanes in which a row is not 0.
    #[inline]
    pub fn holds(&self, row: u32, active: Active) -> u128 {
        let in_bank = |(bank, mask): (usize, u32)| {
            let lanes = !kernel::lanes_equal(self.row(bank, row), 0) & mask;
            u128::from(lanes) << (LANES * (bank - active.first / LANES))
        };
        active.banks().map(in_bank).fold(0, |all, lanes| all | lanes) >> (active.first % LANES)
    }

    /// Whether a register has the same value in all active lanes as in `lane`.
    pub fn is_uniform(&self, register: Register, active: Active, lane: Lane) -> bool {
        let is_same = |row: u32| {
            let expected = self.get(row, false, lane) as u32;
            active.banks().all(|(bank, mask)| !kernel::lanes_equal(self.row(bank, row), expected) & mask == 0)
        };
        !register.varying || (register.start..register.row(register.len)).all(is_same)
    }

    /// Gives all active lanes the value that a register has in `lane`.
    pub fn broadcast(&mut self, register: Register, active: Active, lane: Lane) {
        for row in register.start..register.row(register.len) {
            let bits = self.get(row, false, lane) as u32;
            for (bank, mask) in active.banks() {
                let index = self.index(bank, row);
                kernel::splat(&mut self.rows[index], bits, mask);
            }
        }
    }

    #[inline]
    pub fn has_unset(&self) -> bool {
        !self.unset.is_empty()
    }

    #[inline]
    pub fn unset(&self, bank: usize, row: u32) -> u32 {
        self.unset.get(self.index(bank, row)).copied().unwrap_or(0)
    }

    #[inline]
    pub fn is_unset(&self, register: Register, index: u32, lane: Lane) -> bool {
        register.varying
            && index < register.len
            && self.unset(lane / LANES, register.row(index)) >> (lane % LANES) & 1 != 0
    }

    /// Says which lanes of `mask` have an unset value in a row.
    #[inline]
    pub fn mark_unset(&mut self, bank: usize, row: u32, mask: u32, unset: u32) {
        if self.has_unset() || unset & mask != 0 {
            self.unset.resize(self.rows.len(), 0);
            let index = self.index(bank, row);
            self.unset[index] = self.unset[index] & !mask | unset & mask;
        }
    }
}
