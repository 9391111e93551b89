//! Values that nobody gave. Each depends on the seed and on what it is for, and never on when it is asked for.

use dxil::eval::Scalar;
use smallvec::SmallVec;

use crate::{Location, Part, Slot};

/// Integers are below this, so that loops on them end and indices stay inside vectors and matrices.
const SMALL: u64 = 4;

/// A hash of all that a value is for. Unlike the standard hashers, it is the same on every host.
#[derive(Clone, Copy, PartialEq)]
pub struct Key(u64);

/// A function between 0 and 1 that is smooth in each argument.
pub struct Wave {
    phase: f64,
    frequencies: SmallVec<[f64; 18]>,
}

impl Wave {
    pub fn at(&self, arguments: impl Iterator<Item = f64>) -> f64 {
        let term = |(value, frequency): (f64, &f64)| if value.is_finite() { value * frequency } else { 0.0 };
        0.5 + 0.45 * libm::sin(self.phase + arguments.zip(&self.frequencies).map(term).sum::<f64>())
    }
}

impl Key {
    pub fn new(seed: u64) -> Key {
        Key(0).with(seed)
    }

    /// SplitMix64's step.
    pub fn with(self, part: impl Into<u64>) -> Key {
        let mut bits = (self.0 ^ part.into()).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Key(bits ^ bits >> 31)
    }

    pub fn with_text(self, text: &str) -> Key {
        text.bytes().fold(self, Key::with)
    }

    pub fn with_slot(self, slot: Slot) -> Key {
        match slot {
            Slot::Register { class, space, register } => self.with(class.code()).with(space).with(register),
            Slot::Heap { samplers, index } => self.with(u64::MAX).with(samplers).with(index),
        }
    }

    pub fn with_place(self, place: &Location) -> Key {
        match *place {
            Location::Bytes { slot, offset } => self.with_slot(slot).with(offset),
            Location::Texel { slot, coordinates, channel } => {
                coordinates.into_iter().fold(self.with_slot(slot), Key::with).with(channel)
            }
            Location::Signature { invocation, part: Part::Own, ref semantic, index, column, .. } => {
                self.with_text(semantic).with(index).with(column).with(invocation)
            }
            Location::Signature { .. } | Location::Item { .. } => self.with_text(&place.to_string()),
            Location::Counter { .. } | Location::Discarded { .. } => self,
        }
    }

    /// Between 0 and 1. Four decimals are easy to read, and a last digit that shares no factor with ten keeps scaled
    /// values off whole numbers, where compilers that round differently would part ways.
    pub fn fraction(self) -> f64 {
        (self.0 % 1000 * 10 + [1, 3, 7, 9][(self.0 >> 62) as usize]) as f64 / 10_000.0
    }

    pub fn value(self, ty: Scalar) -> u64 {
        if ty.is_float() { ty.round(self.fraction()) } else { ty.truncate(self.0 % SMALL) }
    }

    /// Between 0 and 1, and smooth in each named argument.
    pub fn smooth(self, arguments: &[(&str, f64)]) -> f64 {
        self.wave(arguments.iter().map(|argument| argument.0)).at(arguments.iter().map(|argument| argument.1))
    }

    /// [`Key::smooth`] for arguments of these names, to be evaluated many times.
    pub fn wave<'a>(self, names: impl Iterator<Item = &'a str>) -> Wave {
        let frequencies = names.map(|name| 0.5 + 2.5 * self.with_text(name).fraction()).collect();
        Wave { phase: std::f64::consts::TAU * self.fraction(), frequencies }
    }

    /// What a result of [`Key::smooth`] is in a type.
    pub fn smooth_bits(value: f64, ty: Scalar) -> u64 {
        if ty.is_float() { ty.round(value) } else { (value * SMALL as f64) as u64 }
    }
}
