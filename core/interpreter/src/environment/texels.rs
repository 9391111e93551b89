//! Textures and typed buffers: their sizes, their texels and their samplers.

use std::ops::Range;

use dxil::eval::Scalar;
use dxil::resource::ResourceKind;
use texture::{Channel, Encoding, Sampler};

use super::{Environment, Handle, View};
use crate::generate::Key;
use crate::machine::convert;

/// What a generated resource says of itself: its width, height and depth or slices, and its mip levels or samples.
const GENERATED_SIZE: [u32; 4] = [64, 32, 8, 4];

impl Environment<'_> {
    /// As `GetDimensions` gives them.
    pub fn dimensions(&mut self, handle: Handle, level: u32) -> [u32; 4] {
        let Some(view) = self.view(handle) else { return [0; 4] };
        let kind = view.properties.kind;
        let (sides, coordinates) = match kind.is_cube() {
            true => (2, 2 + usize::from(kind.is_array())),
            false => (kind.dimensions() as usize, kind.coordinates().clamp(1, 3) as usize),
        };
        let mut size = match (&self.bound[view.resource as usize].bytes, &view.layout) {
            (Some(_), Some(layout)) => {
                let [width, height, slices] = layout.size(0);
                let height = if kind == ResourceKind::Texture1DArray { slices } else { height };
                [width, height, if kind.is_cube() { slices / 6 } else { slices }, layout.levels()]
            }
            (Some(bytes), None) => [(bytes.len() as u64 / self.element_stride(handle).max(1)) as u32, 1, 1, 1],
            (None, _) => {
                self.generated_slot(view.resource);
                if kind == ResourceKind::RawBuffer { [16 * GENERATED_SIZE[0], 0, 0, 0] } else { GENERATED_SIZE }
            }
        };
        if kind.is_texture() {
            size[..sides].iter_mut().for_each(|side| *side = (*side >> level.min(31)).max(1));
        }
        size[coordinates..3].fill(0);
        size
    }

    /// What samples of a texture are made from, unless it is given.
    pub fn generated_texture(&mut self, texture: Handle, sampler: Handle) -> Option<Key> {
        let slot = match self.view(texture).map(|view| view.resource) {
            Some(resource) if self.bound[resource as usize].bytes.is_some() => return None,
            resource => resource.map(|resource| self.generated_slot(resource)),
        };
        Some(slot.into_iter().chain(self.slot(sampler)).fold(self.key(), Key::with_slot))
    }

    pub fn given_texture(&self, handle: Handle) -> Option<texture::View<'_>> {
        let view = self.view(handle)?;
        let kind = view.properties.kind;
        let bytes = self.bound[view.resource as usize].bytes.as_ref()?;
        Some(texture::View {
            layout: view.layout.as_ref()?,
            bytes,
            axes: kind.dimensions() as usize,
            is_cube: kind.is_cube(),
        })
    }

    pub fn sampler(&self, handle: Handle) -> Sampler {
        match self.view(handle).and_then(|view| self.bound[view.resource as usize].contents) {
            Some(crate::Contents::Sampler(sampler)) => *sampler,
            _ => Sampler::default(),
        }
    }
}

impl View {
    /// The bytes of a given texel, if it is inside.
    #[inline]
    pub(super) fn texel(&self, [x, y, z, level]: [u32; 4]) -> Option<Range<usize>> {
        let is_row_a_slice = self.properties.kind == ResourceKind::Texture1DArray;
        self.layout.as_ref()?.texel(if is_row_a_slice { [x, 0, y] } else { [x, y, z] }, level)
    }

    #[inline]
    pub(super) fn read(&self, bytes: &[u8], coordinates: [u32; 4], channel: u32, ty: Scalar) -> u64 {
        let Some((texel, layout)) = self.texel(coordinates).zip(self.layout.as_ref()) else { return 0 };
        if channel >= self.channels {
            // A format without alpha reads 1 there.
            let value = u8::from(channel == 3);
            return if ty.is_float() { ty.round(value.into()) } else { value.into() };
        }
        match layout.format.read(&bytes[texel], channel as usize) {
            Channel::Half(bits) => convert(Scalar::F16, ty, bits.into()),
            Channel::Float(value) => convert(Scalar::F32, ty, value.to_bits().into()),
            Channel::Integer(bits) => ty.truncate(bits.into()),
        }
    }

    /// Whether the texel is inside.
    #[inline]
    pub(super) fn write(&self, bytes: &mut [u8], coordinates: [u32; 4], channel: u32, ty: Scalar, bits: u64) -> bool {
        let Some((texel, layout)) = self.texel(coordinates).zip(self.layout.as_ref()) else { return false };
        let value =
            to_channel(ty, bits, layout.format.encoding == Encoding::Sint || self.properties.component.is_signed_int());
        layout.format.write(&mut bytes[texel], channel as usize, value);
        true
    }
}

pub(super) fn to_channel(ty: Scalar, bits: u64, is_signed: bool) -> Channel {
    match ty {
        Scalar::F16 => Channel::Half(bits as u16),
        Scalar::Int(_) if is_signed => Channel::Integer(ty.signed(bits) as u32),
        _ => Channel::Integer(bits as u32),
    }
}
