//! Bitcasts between elements of different widths, as shifts.

use ir::{Builder, CastOp, Type, Value};

use super::Lanes;

/// The elements of type `to` that have the bits of `lanes`, lowest first. None unless one width divides the other.
pub(super) fn regroup(b: &mut Builder, lanes: &[Value], to: Type) -> Option<Lanes> {
    let from_bits = b.bit_width(b.type_of(lanes[0]))?;
    let to_bits = b.bit_width(to)?;
    let narrow = from_bits.min(to_bits);
    let wide = from_bits.max(to_bits);
    if !wide.is_multiple_of(narrow) {
        return None;
    }
    let from_int = b.int_type(from_bits);
    let to_int = b.int_type(to_bits);
    let wide_int = b.int_type(wide);
    let integers: Lanes = lanes.iter().map(|&lane| b.cast(CastOp::Bitcast, lane, from_int)).collect();
    let shifts: Lanes = (0..wide / narrow).map(|part| b.const_int(wide_int, (part * narrow).into())).collect();
    let mut regrouped = Lanes::new();
    if from_bits < to_bits {
        for parts in integers.chunks(shifts.len()) {
            let lowest = b.cast(CastOp::ZExt, parts[0], to_int);
            regrouped.push(parts.iter().zip(&shifts).skip(1).fold(lowest, |whole, (&part, &shift)| {
                let part = b.cast(CastOp::ZExt, part, to_int);
                let part = b.shl(part, shift);
                b.or(whole, part)
            }));
        }
    } else {
        for whole in integers {
            for &shift in &shifts {
                let part = if b.is_zero(shift) { whole } else { b.lshr(whole, shift) };
                regrouped.push(b.cast(CastOp::Trunc, part, to_int));
            }
        }
    }
    Some(regrouped.into_iter().map(|lane| b.cast(CastOp::Bitcast, lane, to)).collect())
}
