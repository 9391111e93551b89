//! Reading and writing scalars. Outside a given buffer, reads give 0 and writes are dropped; a generated one has no end.

use diagnostics::limits;
use dxil::eval::Scalar;

use super::store::{self, halves};
use super::{Address, Environment};
use crate::machine::convert;
use crate::program::{read_bytes, write_bytes};
use crate::{Location, Signedness};

const READ_STEPS: u64 = 4;
const WRITE_STEPS: u64 = 12;

impl Environment<'_> {
    #[inline]
    pub fn read(&mut self, address: Address, ty: Scalar) -> u64 {
        self.steps += READ_STEPS;
        let Some(view) = self.view(address.handle()) else { return 0 };
        let resource = view.resource;
        match (address, &self.bound[resource as usize].bytes) {
            (Address::Texel { .. }, _) if ty.width() == 64 => {
                self.read(address, Scalar::I32) | self.read(address.plus(1, Scalar::I32), Scalar::I32) << 32
            }
            (Address::Bytes { offset, .. }, Some(bytes)) => read_bytes(bytes, offset, ty),
            (Address::Texel { coordinates, channel, .. }, Some(bytes)) => view.read(bytes, coordinates, channel, ty),
            (Address::Bytes { offset, .. }, None) => self.read_generated_buffer(resource, offset, ty),
            (Address::Texel { coordinates, channel, .. }, None) => {
                let slot = self.generated_slot(resource);
                match self.store.get(store::channel(resource, coordinates, channel)).filter(|_| channel < 4) {
                    Some((held, bits)) => convert(held, ty, bits.into()),
                    None => self.generated(Location::Texel { slot, coordinates, channel }, ty),
                }
            }
        }
    }

    #[inline]
    pub fn write(&mut self, address: Address, ty: Scalar, bits: u64) {
        // Compilers differ in whether they split a 64-bit number into words, and the results must not.
        if ty.width() == 64 && (!ty.is_float() || matches!(address, Address::Texel { .. })) {
            self.write(address, Scalar::I32, bits & 0xffff_ffff);
            return self.write(address.plus(1, Scalar::I32), Scalar::I32, bits >> 32);
        }
        self.steps += WRITE_STEPS;
        let view = self.views.get((address.handle().0 as usize).wrapping_sub(1));
        // One instruction may write far more than the limit, which is reported once it is done.
        let Some(view) = view.filter(|_| self.store.page_count() <= limits::RUN_WRITTEN_PAGES) else { return };
        let resource = view.resource;
        let is_kept = match (address, &mut self.bound[resource as usize].bytes) {
            (Address::Texel { channel, .. }, _) if channel >= view.channels => false,
            (Address::Bytes { offset, .. }, Some(bytes)) => write_bytes(bytes.to_mut(), offset, ty, bits),
            (Address::Texel { coordinates, channel, .. }, Some(bytes)) => {
                view.write(bytes.to_mut(), coordinates, channel, ty, bits)
            }
            (_, None) => {
                self.generated_slot(resource);
                true
            }
        };
        match address {
            _ if !is_kept => {}
            Address::Bytes { offset, .. } => self.hold_in_buffer(resource, offset, ty, bits, true),
            Address::Texel { coordinates, channel, .. } => {
                self.store.set(store::channel(resource, coordinates, channel), bits as u32, Some(ty), true)
            }
        }
    }

    /// Whether a scalar is within its resource. Only a given one has an end.
    pub fn is_inside(&self, address: Address, ty: Scalar) -> bool {
        let Some(view) = self.view(address.handle()) else { return true };
        match (address, &self.bound[view.resource as usize].bytes) {
            (_, None) => true,
            (Address::Bytes { offset, .. }, Some(bytes)) => {
                offset.saturating_add(ty.width().div_ceil(8).into()) <= bytes.len() as u64
            }
            (Address::Texel { coordinates, .. }, Some(_)) => view.texel(coordinates).is_some(),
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
        if self.read.len() < self.inputs.most_listed() {
            self.read.entry(place).or_insert((ty, bits));
        }
        bits
    }

    /// Makes a generated resource hold a value.
    pub(super) fn hold(&mut self, place: &Location, ty: Scalar, bits: u64) {
        let Some(resource) = place.contents_of().map(|slot| self.resource_at(slot)) else { return };
        match *place {
            Location::Bytes { offset, .. } => self.hold_in_buffer(resource, offset, ty, bits, false),
            Location::Texel { coordinates, channel, .. } if channel < 4 => {
                self.store.set(store::channel(resource, coordinates, channel), bits as u32, Some(ty), false)
            }
            _ => {}
        }
    }

    #[inline]
    fn hold_in_buffer(&mut self, resource: u32, offset: u64, ty: Scalar, bits: u64, is_written: bool) {
        for (at, shift) in halves(offset, ty) {
            let starts = Some(ty).filter(|_| is_written && shift == 0);
            self.store.set(store::half(resource, at), (bits >> shift) as u16 as u32, starts, is_written);
        }
    }

    fn read_generated_buffer(&mut self, resource: u32, offset: u64, ty: Scalar) -> u64 {
        let slot = self.generated_slot(resource);
        let mut held = 0;
        let mut missing = 0;
        for (at, shift) in halves(offset, ty) {
            match self.store.get(store::half(resource, at)) {
                Some((_, bits)) => held |= u64::from(bits) << shift,
                None => missing |= 0xffff << shift,
            }
        }
        let generated = if missing == 0 { 0 } else { self.generated(Location::Bytes { slot, offset }, ty) };
        ty.truncate(held | generated & missing)
    }
}
