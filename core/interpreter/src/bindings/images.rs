//! Textures from image files, in the shape that the shader declares.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use diagnostics::limits;
use dxil::resource::{Properties, ResourceClass, ResourceKind};
use texture::files::{self, Kind};
use texture::{Encoding, Format, Shape, Texture, invalid};

use super::{Description, FileBytes, about};
use crate::Fallible;

/// All that a texture is made from.
#[derive(PartialEq)]
struct Recipe {
    files: Vec<FileBytes>,
    format: Option<Format>,
    srgb: Option<bool>,
    slices: Option<u32>,
    mips: Option<u32>,
    shape: Option<Shape>,
    declared: Option<Properties>,
}

/// The textures that were decoded last, for runs that are given the same files again. Clones share them.
#[derive(Clone, Default)]
pub struct TextureCache(Rc<RefCell<Vec<Entry>>>);

type Entry = (Recipe, Arc<Texture>);

pub fn shape_of(kind: ResourceKind) -> Shape {
    match kind {
        ResourceKind::Texture3D => Shape::Volume,
        _ if kind.is_cube() => Shape::Cube,
        _ => Shape::Flat,
    }
}

impl TextureCache {
    const MOST_TEXTURES: usize = 64;

    pub(super) fn load(
        &self,
        description: &Description,
        files: Vec<FileBytes>,
        declared: Option<Properties>,
    ) -> Fallible<Arc<Texture>> {
        let Description { format, ref written, .. } = *description;
        let shape = declared.map(|declared| shape_of(declared.kind)).or(written.shape);
        let recipe =
            Recipe { files, format, srgb: written.srgb, slices: written.slices, mips: written.mips, shape, declared };
        let mut entries = self.0.borrow_mut();
        let known = entries.iter().position(|entry| entry.0 == recipe).map(|index| entries.remove(index).1);
        let texture = match known {
            Some(texture) => texture,
            None => Arc::new(recipe.make(description.files())?),
        };
        entries.insert(0, (recipe, texture.clone()));
        let mut bytes = 0;
        entries.truncate(TextureCache::MOST_TEXTURES);
        entries.retain(|(_, texture)| {
            bytes += texture.bytes.len() as u64;
            bytes <= limits::RUN_RESOURCE_BYTES as u64
        });
        Ok(texture)
    }
}

impl Recipe {
    fn make(&self, names: &[String]) -> Fallible<Texture> {
        let mut parts = Vec::new();
        let mut bytes = 0;
        for (name, file) in names.iter().zip(&self.files) {
            let part = files::read(&file.0).map_err(about(name))?;
            bytes = super::fields::checked_size(bytes as u64 + part.bytes.len() as u64)?;
            parts.push(part);
        }
        let texture = self.reformat(self.arrange(parts)?)?;
        let keeps_levels = self.files.iter().any(|file| Kind::of(&file.0) == Some(Kind::Dds))
            || self.declared.is_some_and(|it| it.class == ResourceClass::Uav || it.kind.is_multisampled());
        let usual = if keeps_levels { texture.layout.levels() } else { u32::MAX };
        texture.with_levels(self.mips.unwrap_or(usual))
    }

    fn arrange(&self, mut parts: Vec<Texture>) -> Fallible<Texture> {
        if parts.len() != 1 {
            return Texture::stack(&parts, self.shape.unwrap_or_default());
        }
        let image = parts.remove(0);
        let shape = self.shape.unwrap_or(image.layout.shape);
        let [_, height, slices] = image.layout.size(0);
        let has_rows_as_slices = self.declared.is_some_and(|declared| declared.kind == ResourceKind::Texture1DArray);
        match self.slices {
            Some(count) if slices == 1 => image.split(count, shape),
            Some(count) if count != slices => Err(invalid(format!("it has {slices} slices, not {count}"))),
            _ if has_rows_as_slices && slices == 1 => image.split(height, shape),
            _ if shape == image.layout.shape => Ok(image),
            _ if shape == Shape::Cube && slices == 1 => image.to_cube(),
            _ if image.layout.shape == Shape::Volume => Err(invalid("it is a volume, which only a Texture3D can read")),
            _ => Texture::stack(&[image], shape),
        }
    }

    fn reformat(&self, mut texture: Texture) -> Fallible<Texture> {
        let stored = texture.layout.format;
        let wants_integers = self.format.map(Format::is_integer).or(self.declared.map(|it| !it.component.is_float()));
        let is_srgb = self.srgb.or(self.format.map(|format| format.encoding == Encoding::Srgb).filter(|&is| is));
        let encoding = match (stored.encoding, is_srgb) {
            (Encoding::Unorm | Encoding::Srgb, _) if wants_integers == Some(true) => Some(Encoding::Uint),
            _ if wants_integers.is_some_and(|wanted| wanted != stored.is_integer()) => {
                return Err(invalid(format!("it is {stored}, and the shader takes another kind of number from it")));
            }
            (Encoding::Unorm, Some(true)) => Some(Encoding::Srgb),
            (Encoding::Srgb, Some(false)) => Some(Encoding::Unorm),
            (Encoding::Srgb, _) | (_, None | Some(false)) => Some(stored.encoding),
            _ => None,
        };
        let format = encoding.and_then(|encoding| stored.with_encoding(encoding));
        texture.layout.format = format.ok_or_else(|| invalid(format!("it is {stored}, which cannot be sRGB")))?;
        match self.format {
            Some(format) if format != texture.layout.format => texture.converted(format),
            _ => Ok(texture),
        }
    }
}
