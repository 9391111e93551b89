//! Whether two runs computed the same.

use std::collections::BTreeMap;

use dxil::eval::Scalar;
use interpreter::{Cell, Location, Outcome, Picture};

use super::tables::decimal;

/// A scalar that two runs leave different. Each has none if it did not write the scalar.
pub struct Difference {
    pub before: Option<Cell>,
    pub after: Option<Cell>,
}

/// The first thing that one wrote and the other did not, in words.
pub fn first_difference(before: &Outcome, after: &Outcome) -> Option<String> {
    let Some(difference) = first_different_cell(before, after) else { return first_different_pixel(before, after) };
    let number = |cell: &Cell| decimal(cell.ty, cell.bits, false);
    Some(match (difference.before, difference.after) {
        (Some(old), Some(new)) => format!("{} was {}, and is {}", old.place, number(&old), number(&new)),
        (Some(old), None) => format!("{} is no longer written", old.place),
        (None, new) => format!("{} was not written before", new?.place),
    })
}

pub fn first_different_cell(before: &Outcome, after: &Outcome) -> Option<Difference> {
    let old = pieces(before);
    let new = pieces(after);
    let changed = before.written.iter().find_map(|cell| {
        let part = |(place, shift, _): (Location, u32, u64)| Some(new.get(&place)? << shift);
        let bits = split(cell).into_iter().map(part).sum::<Option<u64>>();
        let differs = bits.is_none_or(|bits| !is_close(cell.ty, cell.bits, bits));
        differs
            .then(|| Difference { before: Some(cell.clone()), after: bits.map(|bits| Cell { bits, ..cell.clone() }) })
    });
    let added = || after.written.iter().find(|cell| split(cell).iter().any(|piece| !old.contains_key(&piece.0)));
    changed.or_else(|| added().map(|cell| Difference { before: None, after: Some(cell.clone()) }))
}

pub fn first_different_pixel(before: &Outcome, after: &Outcome) -> Option<String> {
    before.pictures.iter().zip(&after.pictures).find_map(first_changed_pixel)
}

fn first_changed_pixel((old, new): (&Picture, &Picture)) -> Option<String> {
    let ty = if old.integers.is_some() { Scalar::I32 } else { Scalar::F32 };
    let is_alike = |(a, b): (f32, f32)| is_close(ty, a.to_bits().into(), b.to_bits().into());
    let differs = |(a, b): (&Option<[f32; 4]>, &Option<[f32; 4]>)| {
        a.zip(*b).map_or(a != b, |(a, b)| !a.into_iter().zip(b).all(is_alike))
    };
    let pixel = old.pixels.iter().zip(&new.pixels).position(differs)? as u32;
    Some(format!("pixel ({}, {}) has another colour", pixel % old.width, pixel / old.width))
}

/// What was written, in pieces so small that it does not matter in which types a stage stores them.
fn pieces(outcome: &Outcome) -> BTreeMap<Location, u64> {
    outcome.written.iter().flat_map(split).map(|(place, _, bits)| (place, bits)).collect()
}

/// The place of each piece of a scalar, its shift within the scalar, and its bits.
fn split(cell: &Cell) -> Vec<(Location, u32, u64)> {
    match cell.place {
        Location::Bytes { slot, offset } => {
            let half = |shift: u32| {
                (Location::Bytes { slot, offset: offset + u64::from(shift / 8) }, shift, cell.bits >> shift & 0xffff)
            };
            (0..cell.ty.width()).step_by(16).map(half).collect()
        }
        _ => vec![(cell.place.clone(), 0, cell.bits)],
    }
}

/// Fast math lets a pass round differently. Integers must be equal, unless they are the bits of everyday floats.
fn is_close(ty: Scalar, a: u64, b: u64) -> bool {
    if !ty.is_float() {
        return a == b || ty == Scalar::I32 && (1e-6..1e6).contains(&Scalar::F32.float(a).abs()) && a.abs_diff(b) <= 64;
    }
    let a = ty.float(a);
    let b = ty.float(b);
    let (relative, absolute) = if ty == Scalar::F16 { (2e-2, 2e-3) } else { (2e-3, 1e-5) };
    a == b
        || a.is_nan() && b.is_nan()
        || (a - b).is_finite() && (a - b).abs() <= (relative * a.abs().max(b.abs())).max(absolute)
}
