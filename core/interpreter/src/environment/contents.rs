//! Reading and writing scalars. Outside a given buffer, reads give 0 and writes are dropped; a generated one has no end.

use diagnostics::limits;
use dxil::eval::Scalar;

use super::{Address, Environment};
use crate::program::{read_bytes, write_bytes};
use crate::{Location, Signedness, Slot};

const READ_STEPS: u64 = 4;
const WRITE_STEPS: u64 = 12;

impl Environment<'_> {
    pub fn read(&mut self, address: Address, ty: Scalar) -> u64 {
        self.steps += READ_STEPS;
        match address {
            Address::Bytes { handle, offset } => {
                self.view(handle).map_or(0, |view| self.read_buffer(view.slot, offset, ty))
            }
            Address::Texel { .. } if ty.width() == 64 => {
                self.read(address, Scalar::I32) | self.read(address.plus(1, Scalar::I32), Scalar::I32) << 32
            }
            Address::Texel { handle, coordinates, channel } => {
                self.view(handle).map_or(0, |view| self.read_texel(view, coordinates, channel, ty))
            }
        }
    }

    pub fn write(&mut self, address: Address, ty: Scalar, bits: u64) {
        // Compilers differ in whether they split a 64-bit number into words, and the results must not.
        if ty.width() == 64 && (!ty.is_float() || matches!(address, Address::Texel { .. })) {
            self.write(address, Scalar::I32, bits & 0xffff_ffff);
            return self.write(address.plus(1, Scalar::I32), Scalar::I32, bits >> 32);
        }
        let (Address::Bytes { handle, .. } | Address::Texel { handle, .. }) = address;
        self.steps += WRITE_STEPS;
        // One instruction may write far more than the limit, which is reported once it is done.
        let Some(view) = self.view(handle).filter(|_| self.written.len() <= limits::RUN_SCALARS) else { return };
        let place = match address {
            Address::Bytes { offset, .. } => Location::Bytes { slot: view.slot, offset },
            Address::Texel { coordinates, channel, .. } => Location::Texel { slot: view.slot, coordinates, channel },
        };
        let is_kept = match address {
            Address::Texel { channel, .. } if channel >= self.channels(view) => false,
            _ if self.is_generated(view.slot) => {
                self.hold(&place, ty, bits);
                true
            }
            Address::Bytes { offset, .. } => {
                self.given.get_mut(&view.slot).is_some_and(|(_, bytes)| write_bytes(bytes, offset, ty, bits))
            }
            Address::Texel { coordinates, channel, .. } => self.write_given_texel(view, coordinates, channel, ty, bits),
        };
        if is_kept {
            self.written.insert(place, (ty, bits));
        }
    }

    /// The number that the inputs give for a place.
    pub fn given_value(&self, place: &Location, ty: Scalar) -> Option<u64> {
        let values = Some(&self.inputs.values).filter(|values| !values.is_empty())?;
        let by_label = || values.get(&place.to_string())?.bits(ty, Signedness::Unknown).ok();
        self.named_values.and_then(|find| find(place, ty)).or_else(by_label)
    }

    /// What a place holds before anything is written to it.
    pub fn generated(&mut self, place: Location, ty: Scalar) -> u64 {
        if let Some(&(_, bits)) = self.read.get(&place).filter(|known| known.0 == ty) {
            return bits;
        }
        let bits = self.given_value(&place, ty).unwrap_or_else(|| self.key().with_place(&place).value(ty));
        if self.read.len() < limits::RUN_SCALARS {
            self.read.entry(place).or_insert((ty, bits));
        }
        bits
    }

    /// Makes a generated resource hold a value.
    pub(super) fn hold(&mut self, place: &Location, ty: Scalar, bits: u64) {
        match *place {
            Location::Bytes { slot, offset } => {
                self.halves.extend(halves(offset, ty).map(|(at, shift)| ((slot, at), (bits >> shift) as u16)))
            }
            Location::Texel { .. } => _ = self.texels.insert(place.clone(), (ty, bits)),
            _ => {}
        }
    }

    fn read_buffer(&mut self, slot: Slot, offset: u64, ty: Scalar) -> u64 {
        if !self.is_generated(slot) {
            return read_bytes(&self.given[&slot].1, offset, ty);
        }
        let is_held = halves(offset, ty).all(|(at, _)| self.halves.contains_key(&(slot, at)));
        let first = if is_held { 0 } else { self.generated(Location::Bytes { slot, offset }, ty) };
        let overlay = |bits: u64, (at, shift): (u64, u32)| {
            self.halves.get(&(slot, at)).map_or(bits, |&half| bits & !(0xffff << shift) | u64::from(half) << shift)
        };
        ty.truncate(halves(offset, ty).fold(first, overlay))
    }
}

/// The offset of each 16 bits of a scalar, and their place in it.
fn halves(offset: u64, ty: Scalar) -> impl Iterator<Item = (u64, u32)> {
    (0..ty.width()).step_by(16).map(move |shift| (offset + u64::from(shift / 8), shift))
}
