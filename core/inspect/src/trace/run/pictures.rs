//! Render targets and textures as pictures, and those as files.

use interpreter::{Outcome, Signedness, WrittenTexture};
use texture::{Encoding, Format, Texture, files};

use super::tables::Names;
use crate::json::{Image, Numbers};

/// How many slices of an array or a volume are drawn.
const MOST_SLICES: u32 = 256;
/// The longer side of a preview.
const PREVIEW_SIDE: u32 = 64;

pub fn of(outcome: &Outcome, names: &Names) -> Vec<Image> {
    let outputs = outcome.pictures.iter().filter(|picture| !picture.output.is_empty()).map(|picture| {
        let size = [picture.width, picture.height];
        let pixel = |[x, y]: [u32; 2]| picture.pixels[(y * picture.width + x) as usize];
        let numbers = match picture.integers {
            None => Numbers::Float,
            Some(Signedness::Signed) => Numbers::Sint,
            Some(_) => Numbers::Uint,
        };
        Image::new(picture.output.clone(), size, picture.channels, numbers, &pixel)
    });
    outputs.chain(outcome.textures.iter().flat_map(|written| slices(written, names))).collect()
}

fn slices<'a>(written: &'a WrittenTexture, names: &'a Names) -> impl Iterator<Item = Image> {
    let WrittenTexture { slot, texture, is_written } = written;
    let [width, height, count] = texture.layout.size(0);
    (0..count.min(MOST_SLICES)).map(move |slice| {
        let name = names.of_slot(*slot);
        let texel = |[x, y]: [u32; 2]| {
            let is_drawn = is_written.as_ref().is_none_or(|all| all[((slice * height + y) * width + x) as usize]);
            is_drawn.then(|| texture.get([x, y, slice], 0))
        };
        let name = if count > 1 { format!("{name} slice {slice}") } else { name };
        Image { slot: slot.to_string(), ..Image::of_texture(name, [width, height], texture.layout.format, &texel) }
    })
}

pub fn preview(name: String, texture: &Texture) -> Image {
    let layout = &texture.layout;
    let longer = |level: u32| layout.size(level)[0].max(layout.size(level)[1]);
    let level = (0..layout.levels()).rfind(|&level| longer(level) >= PREVIEW_SIDE).unwrap_or(0);
    let step = longer(level).div_ceil(PREVIEW_SIDE).max(1);
    let size = [0, 1].map(|axis| layout.size(level)[axis].div_ceil(step));
    Image::of_texture(name, size, layout.format, &|[x, y]| Some(texture.get([x * step, y * step, 0], level)))
}

/// The channels at a column and a row, where an integer is the float with its bits. None if nothing was drawn.
type Pixels<'a> = &'a dyn Fn([u32; 2]) -> Option<[f32; 4]>;

impl Image {
    fn of_texture(name: String, size: [u32; 2], format: Format, pixel: Pixels<'_>) -> Image {
        let numbers = match format.encoding {
            Encoding::Srgb => Numbers::Srgb,
            Encoding::Uint => Numbers::Uint,
            Encoding::Sint => Numbers::Sint,
            _ => Numbers::Float,
        };
        Image::new(name, size, format.channels(), numbers, pixel)
    }

    fn new(name: String, [width, height]: [u32; 2], channels: u32, numbers: Numbers, pixel: Pixels<'_>) -> Image {
        let count = width as usize * height as usize;
        let mut texels = Vec::with_capacity(count * Format::RGBA32.bytes());
        let mut drawn = Vec::with_capacity(count);
        for values in (0..height).flat_map(|y| (0..width).map(move |x| pixel([x, y]))) {
            texels.extend_from_slice(values.unwrap_or_default().map(f32::to_le_bytes).as_flattened());
            drawn.push(values.is_some().into());
        }
        Image { name, slot: String::new(), width, height, channels, numbers, texels, drawn }
    }

    /// Floats from 0 to 1 and integers from 0 to 255 become bytes. One channel is grey, and a gap is transparent.
    pub fn png_file(&self) -> Vec<u8> {
        let byte = |channel: usize, bytes: [u8; 4]| match self.numbers {
            Numbers::Uint => u32::from_le_bytes(bytes).min(255) as u8,
            Numbers::Sint => i32::from_le_bytes(bytes).clamp(0, 255) as u8,
            Numbers::Srgb if channel < 3 => (texture::linear_to_srgb(f32::from_le_bytes(bytes)) * 255.0).round() as u8,
            _ => (f32::from_le_bytes(bytes) * 255.0).round() as u8,
        };
        let pixel =
            |(texel, &drawn): (&[[u8; 4]; 4], &u8)| match [0, 1, 2, 3].map(|channel| byte(channel, texel[channel])) {
                _ if drawn == 0 => [0; 4],
                [grey, ..] if self.channels == 1 => [grey, grey, grey, 255],
                [red, green, blue, alpha] => [red, green, blue, if self.channels == 4 { alpha } else { 255 }],
            };
        let rgba: Vec<u8> = self.texels.as_chunks().0.as_chunks().0.iter().zip(&self.drawn).flat_map(pixel).collect();
        files::write_png([self.width, self.height], &rgba).unwrap_or_default()
    }

    /// With four 32-bit channels, so that every value is kept.
    pub fn dds_file(&self) -> Vec<u8> {
        self.numbers.dds_file([self.width, self.height], &self.texels)
    }
}

impl Numbers {
    /// [`Image::dds_file`], from the parts of an image.
    pub fn dds_file(self, size: [u32; 2], texels: &[u8]) -> Vec<u8> {
        let encoding = match self {
            Numbers::Uint => Encoding::Uint,
            Numbers::Sint => Encoding::Sint,
            _ => Encoding::Float,
        };
        files::write_dds(Format::uniform(encoding, 32, 4), size, texels).unwrap_or_default()
    }
}
