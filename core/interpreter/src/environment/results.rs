//! What a run left in its resources.

use std::collections::BTreeMap;

use dxil::eval::Scalar;
use dxil::resource::{ResourceClass, ResourceKind};
use texture::{Encoding, Format, Layout, Shape, Texture};

use super::store::Written;
use super::texels::to_channel;
use super::{Environment, View};
use crate::{Cell, Location, Outcome, Slot, WrittenTexture};

/// A generated texture has no size, so its picture ends at the last texel that was written. Scattered writes get none
/// unless it has at most this many texels, and as many again for each scalar that was written.
const SPARSE_TEXELS: [u64; 2] = [1 << 20, 4];

impl Environment<'_> {
    pub fn finish(self) -> Outcome {
        let mut outcome = Outcome::default();
        let textures = self
            .views
            .iter()
            .filter(|view| view.properties.class == ResourceClass::Uav && view.properties.kind.is_texture());
        let textures: BTreeMap<u32, &View> = textures.map(|view| (view.resource, view)).collect();
        let is_brief = self.inputs.brief == Some(true);
        self.store.each_written(&mut |resource, written| {
            let bound = &self.bound[resource as usize];
            let room = self.inputs.most_listed() - if is_brief { 0 } else { outcome.written.len() };
            outcome.written.extend(written.cells(bound.slot).take(room));
            outcome.unlisted.extend(written.count().checked_sub(room + 1).map(|more| (bound.slot, more + 1)));
            let view = textures.get(&resource).filter(|_| bound.bytes.is_none());
            outcome.textures.extend(view.and_then(|view| generated_texture(bound.slot, view, &written)));
        });
        for (resource, bound) in (0..).zip(&self.bound) {
            let slot = bound.slot;
            let counter = |count: u32| Cell { place: Location::Counter { slot }, ty: Scalar::I32, bits: count.into() };
            outcome.written.extend(bound.counter.map(counter));
            let is_writable = !matches!(slot, Slot::Register { class, .. } if class != ResourceClass::Uav);
            let Some(bytes) = bound.bytes.as_ref().filter(|_| is_writable) else { continue };
            outcome.buffers.push((slot, bytes.to_vec()));
            if let Some(layout) = textures.get(&resource).and_then(|view| view.layout.as_deref()) {
                let texture = Texture { layout: layout.clone(), bytes: bytes.to_vec() };
                outcome.textures.push(WrittenTexture { slot, texture, is_written: None });
            }
        }
        outcome.read = self.read.into_iter().map(|(place, (ty, bits))| Cell { place, ty, bits }).collect();
        for cells in [&mut outcome.written, &mut outcome.read] {
            cells.sort_by(|a, b| a.place.cmp(&b.place));
        }
        outcome.buffers.sort_by_key(|buffer| buffer.0);
        outcome.textures.sort_by_key(|texture| texture.slot);
        outcome
    }
}

fn generated_texture(slot: Slot, view: &View, written: &Written<'_>) -> Option<WrittenTexture> {
    let texels = || written.channels().filter(|(coordinates, ..)| coordinates[3] == 0);
    let size = texels().fold([0; 3], |size, (at, ..)| [0, 1, 2].map(|axis| at[axis].saturating_add(1).max(size[axis])));
    let area = size.into_iter().fold(1, |area: u64, side| area.saturating_mul(side.into()));
    if area > SPARSE_TEXELS[0] + SPARSE_TEXELS[1] * written.count() as u64 {
        return None;
    }
    let component = view.properties.component;
    let integers = if component.is_signed_int() { Encoding::Sint } else { Encoding::Uint };
    let is_float = component.is_float() && component.bits() <= 32;
    let format = Format::uniform(if is_float { Encoding::Float } else { integers }, 32, view.channels as u8);
    let shape = if view.properties.kind == ResourceKind::Texture3D { Shape::Volume } else { Shape::Flat };
    let mut texture = Texture::blank(Layout::new(format, shape, size, 1).ok()?);
    let mut is_written = vec![false; area as usize];
    for ([x, y, z, _], channel, ty, bits) in texels() {
        let texel = texture.layout.texel([x, y, z], 0)?;
        is_written[texel.start / format.bytes()] = true;
        format.write(
            &mut texture.bytes[texel],
            channel as usize,
            to_channel(ty, bits.into(), component.is_signed_int()),
        );
    }
    Some(WrittenTexture { slot, texture, is_written: Some(is_written) })
}
