//! Textures and typed buffers: their formats and their sizes.

use dxil::eval::Scalar;
use dxil::resource::ResourceKind;

use super::{Environment, Handle, View};
use crate::machine::convert;
use crate::program::{read_bytes, write_bytes};
use crate::{Format, Location};

/// What a generated resource says of itself: its width, height and depth or slices, and its mip levels or samples.
const GENERATED_SIZE: [u32; 4] = [64, 32, 8, 4];

impl Environment<'_> {
    /// As `GetDimensions` gives them.
    pub fn dimensions(&mut self, handle: Handle, level: u32) -> [u32; 4] {
        let Some(view) = self.view(handle) else { return [0; 4] };
        let kind = view.properties.kind;
        let mut size = match kind {
            _ if !self.is_generated(view.slot) => self.given_size(view),
            ResourceKind::RawBuffer => [16 * GENERATED_SIZE[0], 0, 0, 0],
            _ => GENERATED_SIZE,
        };
        let (sides, coordinates) = match kind.is_cube() {
            true => (2, 2 + usize::from(kind.is_array())),
            false => (kind.dimensions() as usize, kind.coordinates().clamp(1, 3) as usize),
        };
        if kind.is_texture() {
            size[..sides].iter_mut().for_each(|side| *side = (*side >> level.min(31)).max(1));
        }
        size[coordinates..3].fill(0);
        size
    }

    /// The channels that a texel has, with two for each 64-bit one.
    pub(super) fn channels(&self, view: View) -> u32 {
        let given = self.given.get(&view.slot).map(|given| given.0);
        let declared = Some(view.properties.components).filter(|&count| count > 0).unwrap_or(4);
        let width = given
            .and_then(|given| given.format)
            .map_or(view.properties.component.bits(), |format| format.scalar().width());
        (given.and_then(|given| given.channels).unwrap_or(declared) * width.div_ceil(32).max(1)).min(4)
    }

    pub(super) fn read_texel(&mut self, view: View, coordinates: [u32; 4], channel: u32, ty: Scalar) -> u64 {
        if self.is_generated(view.slot) {
            let place = Location::Texel { slot: view.slot, coordinates, channel };
            return match self.texels.get(&place) {
                Some(&(held, bits)) => convert(held, ty, bits),
                None => self.generated(place, ty),
            };
        }
        let (format, stored) = self.format(view);
        match self.texel_offset(view, coordinates, channel) {
            None => 0,
            // A format without alpha reads 1 there.
            Some(_) if channel >= self.channels(view) => {
                if channel != 3 {
                    0
                } else if ty.is_float() {
                    ty.round(1.0)
                } else {
                    1
                }
            }
            Some(offset) if format == Some(Format::U16) => read_bytes(&self.given[&view.slot].1, offset, stored),
            Some(offset) => convert(stored, ty, read_bytes(&self.given[&view.slot].1, offset, stored)),
        }
    }

    /// Whether the texel is inside.
    pub(super) fn write_given_texel(
        &mut self,
        view: View,
        coordinates: [u32; 4],
        channel: u32,
        ty: Scalar,
        bits: u64,
    ) -> bool {
        let stored = self.format(view).1;
        let offset = self.texel_offset(view, coordinates, channel);
        let target = offset.zip(self.given.get_mut(&view.slot));
        target.is_some_and(|(offset, (_, bytes))| write_bytes(bytes, offset, stored, convert(ty, stored, bits)))
    }

    /// The format that is given, and the type of one channel.
    fn format(&self, view: View) -> (Option<Format>, Scalar) {
        let format = self.given.get(&view.slot).and_then(|given| given.0.format);
        let declared = if view.properties.component.is_float() { Scalar::F32 } else { Scalar::I32 };
        (format, Some(format.map_or(declared, Format::scalar)).filter(|ty| ty.width() < 64).unwrap_or(Scalar::I32))
    }

    fn given_size(&self, view: View) -> [u32; 4] {
        let (binding, bytes) = &self.given[&view.slot];
        let element = match view.properties.kind {
            ResourceKind::StructuredBuffer => view.properties.stride.max(1),
            kind if kind.is_typed() => self.channels(view) * self.format(view).1.width() / 8,
            _ => 1,
        };
        let count = bytes.len() as u32 / element;
        let width = binding.size[0].unwrap_or(count).max(1);
        let height = binding.size[1].unwrap_or(count / width).max(1);
        [width.min(count), height, count / width / height, 1]
    }

    fn texel_offset(&self, view: View, coordinates: [u32; 4], channel: u32) -> Option<u64> {
        let size = self.given_size(view);
        let texel = (0..4).rev().try_fold(0, |index, axis| {
            (coordinates[axis] < size[axis]).then(|| index * size[axis] + coordinates[axis])
        })?;
        Some(
            (u64::from(texel) * u64::from(self.channels(view)) + u64::from(channel))
                * u64::from(self.format(view).1.width() / 8),
        )
    }
}
