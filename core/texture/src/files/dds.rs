//! DDS files, with either header. Compressed blocks are decoded as the file is read.

use diagnostics::{Diagnostic, Span};

use super::damaged;
use crate::{Encoding, Fallible, Format, Layout, Shape, Texture, invalid};

/// The places of the header's words, counting the magic number.
const HEIGHT: usize = 3;
const WIDTH: usize = 4;
const DEPTH: usize = 6;
const LEVELS: usize = 7;
const PIXEL_FLAGS: usize = 20;
const FOUR_CC: usize = 21;
const PIXEL_BITS: usize = 22;
const MASKS: usize = 23;
const CAPS2: usize = 28;
const DXGI_FORMAT: usize = 32;
const DIMENSION: usize = 33;
const MISC_FLAGS: usize = 34;
const ARRAY_SIZE: usize = 35;
const OLD_HEADER_WORDS: usize = 32;
const HEADER_WORDS: usize = 37;

const HAS_FOUR_CC: u32 = 0x4;
const IS_SIGNED: u32 = 0x8_0000;
const IS_LUMINANCE: u32 = 0x2_0000;
const CAPS2_CUBE: u32 = 0x200;
const CAPS2_ALL_FACES: u32 = 0xfc00;
const CAPS2_VOLUME: u32 = 0x20_0000;
const DIMENSION_2D: u32 = 3;
const DIMENSION_3D: u32 = 4;
const MISC_CUBE: u32 = 0x4;
const DX10: u32 = u32::from_le_bytes(*b"DX10");

/// The codes of the old header, with the `DXGI_FORMAT` of each. The short ones are members of `D3DFORMAT`.
const FOUR_CCS: [(&[u8; 4], u32); 19] = [
    (b"DXT1", 71),
    (b"DXT2", 74),
    (b"DXT3", 74),
    (b"DXT4", 77),
    (b"DXT5", 77),
    (b"ATI1", 80),
    (b"BC4U", 80),
    (b"BC4S", 81),
    (b"ATI2", 83),
    (b"BC5U", 83),
    (b"BC5S", 84),
    (&[36, 0, 0, 0], 11),
    (&[110, 0, 0, 0], 13),
    (&[111, 0, 0, 0], 54),
    (&[112, 0, 0, 0], 34),
    (&[113, 0, 0, 0], 10),
    (&[114, 0, 0, 0], 41),
    (&[115, 0, 0, 0], 16),
    (&[116, 0, 0, 0], 2),
];

/// A block-compressed format.
#[derive(Clone, Copy)]
struct Blocks {
    /// The n of BCn.
    number: u8,
    /// Whether it is the last of its family: sRGB for colours, and otherwise signed.
    is_variant: bool,
}

impl Blocks {
    fn numbered(dxgi: u32) -> Option<Blocks> {
        let index = match dxgi {
            70..=84 => dxgi - 70,
            94..=99 => dxgi - 79,
            _ => return None,
        };
        Some(Blocks { number: index as u8 / 3 + 1, is_variant: index % 3 == 2 })
    }

    fn bytes(self) -> usize {
        if matches!(self.number, 1 | 4) { 8 } else { 16 }
    }

    /// BC4 and BC5 interpolate with more than eight bits.
    fn decoded_format(self) -> Format {
        match self.number {
            4 | 5 => {
                Format::uniform(if self.is_variant { Encoding::Snorm } else { Encoding::Unorm }, 16, self.number - 3)
            }
            6 => Format::uniform(Encoding::Float, 16, 3),
            _ => Format::uniform(if self.is_variant { Encoding::Srgb } else { Encoding::Unorm }, 8, 4),
        }
    }

    /// Sixteen texels, by rows.
    fn decode(self, block: &[u8], texels: &mut [u8]) {
        match self.number {
            1 => bcdec_rs::bc1(block, texels, 16),
            2 => bcdec_rs::bc2(block, texels, 16),
            3 => bcdec_rs::bc3(block, texels, 16),
            4 | 5 => {
                let format = self.decoded_format();
                let mut channels = [[0.0; 16]; 2];
                for (half, levels) in block.chunks_exact(8).zip(&mut channels) {
                    bcdec_rs::bc4_float(half, levels, 4, self.is_variant);
                }
                for (index, texel) in texels.chunks_exact_mut(format.bytes()).enumerate() {
                    format.write_all(texel, [channels[0][index], channels[1][index], 0.0, 0.0]);
                }
            }
            6 => {
                let mut halves = [0; 48];
                bcdec_rs::bc6h_half(block, &mut halves, 12, self.is_variant);
                texels.chunks_exact_mut(2).zip(halves).for_each(|(to, half)| to.copy_from_slice(&half.to_le_bytes()));
            }
            _ => bcdec_rs::bc7(block, texels, 16),
        }
    }
}

pub fn read(bytes: &[u8]) -> Fallible<Texture> {
    let words = bytes.as_chunks::<4>().0;
    let word = |index: usize| words.get(index).map_or(0, |&word| u32::from_le_bytes(word));
    let code = Some(word(FOUR_CC)).filter(|_| word(PIXEL_FLAGS) & HAS_FOUR_CC != 0);
    let is_extended = code == Some(DX10);
    let data = bytes.get(4 * if is_extended { HEADER_WORDS } else { OLD_HEADER_WORDS }..);
    let data = data.filter(|_| word(1) == 124).ok_or_else(|| damaged("DDS", &"its header is incomplete"))?;

    let old_format = || FOUR_CCS.iter().find(|row| Some(u32::from_le_bytes(*row.0)) == code).map(|row| row.1);
    let dxgi = if is_extended { Some(word(DXGI_FORMAT)) } else { old_format() };
    let blocks = dxgi.and_then(Blocks::numbered);
    let format = match code {
        None => masked_format(word(PIXEL_FLAGS), word(PIXEL_BITS), [0, 1, 2, 3].map(|channel| word(MASKS + channel))),
        Some(_) => blocks.map(Blocks::decoded_format).or_else(|| Format::numbered(dxgi?)),
    };
    let format = format.ok_or_else(|| {
        let name = match (dxgi, code) {
            (Some(number), _) => format!("DXGI_FORMAT {number}"),
            (_, Some(code)) => format!("'{}'", code.to_le_bytes().escape_ascii()),
            _ => format!("{} bits with these masks", word(PIXEL_BITS)),
        };
        Diagnostic::unsupported(Span::NONE, format!("its format, {name}, is not supported"))
    })?;

    let (shape, slices) = match (is_extended, word(CAPS2)) {
        (true, _) if word(DIMENSION) == DIMENSION_3D => (Shape::Volume, word(DEPTH)),
        (true, _) if word(MISC_FLAGS) & MISC_CUBE != 0 => (Shape::Cube, word(ARRAY_SIZE).max(1).saturating_mul(6)),
        (true, _) => (Shape::Flat, word(ARRAY_SIZE).max(1)),
        (false, caps) if caps & CAPS2_VOLUME != 0 => (Shape::Volume, word(DEPTH)),
        (false, caps) if caps & CAPS2_CUBE != 0 => (Shape::Cube, (caps & CAPS2_ALL_FACES).count_ones()),
        (false, _) => (Shape::Flat, 1),
    };
    let layout = Layout::new(format, shape, [word(WIDTH), word(HEIGHT), slices], word(LEVELS))?;
    if word(LEVELS) > layout.levels() {
        return Err(damaged("DDS", &format!("it claims {} mip levels, and its size allows fewer", word(LEVELS))));
    }
    let block_count = |[width, height, slices]: [u32; 3]| (width.div_ceil(4) * height.div_ceil(4) * slices) as usize;
    let all_blocks = (0..layout.levels()).map(|level| block_count(layout.size(level))).sum::<usize>();
    let needed = blocks.map_or(layout.bytes(), |blocks| all_blocks * blocks.bytes());
    let short = || damaged("DDS", &format!("its texels need {needed} bytes, and it has {}", data.len()));
    let data = data.get(..needed).ok_or_else(short)?;
    Ok(match blocks {
        Some(blocks) => decompress(layout, blocks, data),
        None => Texture { layout, bytes: data.into() },
    })
}

/// Luminance goes to red, and its alpha to green, as Direct3D's own loaders have it.
fn masked_format(flags: u32, bits: u32, [red, green, blue, alpha]: [u32; 4]) -> Option<Format> {
    let alpha = if flags & (0x3 | IS_SIGNED) == 0 { 0 } else { alpha };
    let masks = if flags & IS_LUMINANCE != 0 { [red, alpha, 0, 0] } else { [red, green, blue, alpha] };
    let fields = masks.map(|mask| ((mask.trailing_zeros() % 32) as u8, mask.count_ones() as u8));
    let is_valid = |(mask, (start, width)): (&u32, (u8, u8))| {
        u64::from(*mask) == ((1 << width) - 1) << start && u32::from(start + width) <= bits
    };
    let is_format = matches!(bits, 8 | 16 | 24 | 32) && masks != [0; 4] && masks.iter().zip(fields).all(is_valid);
    let encoding = if flags & IS_SIGNED != 0 { Encoding::Snorm } else { Encoding::Unorm };
    is_format.then_some(Format { encoding, fields, bytes: bits as u8 / 8 })
}

fn decompress(layout: Layout, blocks: Blocks, data: &[u8]) -> Texture {
    let block_row = 4 * layout.format.bytes();
    let mut decoded = vec![0; 4 * block_row];
    let mut data = data.chunks_exact(blocks.bytes());
    let mut texture = Texture::blank(layout);
    let Layout { layers, .. } = texture.layout;
    let levels = texture.layout.levels();
    for (layer, level) in (0..layers).flat_map(|layer| (0..levels).map(move |level| (layer, level))) {
        let [width, height, slices] = texture.layout.size(level);
        for (z, top) in (0..slices / layers).flat_map(|z| (0..height).step_by(4).map(move |top| (z, top))) {
            for (column, block) in (0..width.div_ceil(4) as usize).zip(&mut data) {
                blocks.decode(block, &mut decoded);
                for (y, texels) in (top..height).zip(decoded.chunks_exact(block_row)) {
                    let row = texture.row(y, layer + z, level);
                    let rest = &mut texture.bytes[row][column * block_row..];
                    let length = rest.len().min(block_row);
                    rest[..length].copy_from_slice(&texels[..length]);
                }
            }
        }
    }
    texture
}

/// A file of one image, which keeps every bit.
pub fn write_dds(format: Format, [width, height]: [u32; 2], texels: &[u8]) -> Fallible<Vec<u8>> {
    let number = format.number().ok_or_else(|| invalid(format!("DDS has no format {format}")))?;
    let mut header = [0; HEADER_WORDS];
    header[..6].copy_from_slice(&[
        u32::from_le_bytes(*b"DDS "),
        124,
        0x100f,
        height,
        width,
        width * format.bytes() as u32,
    ]);
    header[LEVELS] = 1;
    header[PIXEL_FLAGS - 1..=FOUR_CC].copy_from_slice(&[32, HAS_FOUR_CC, DX10]);
    header[CAPS2 - 1] = 0x1000;
    header[DXGI_FORMAT..=ARRAY_SIZE].copy_from_slice(&[number, DIMENSION_2D, 0, 1]);
    Ok(header.iter().flat_map(|word| word.to_le_bytes()).chain(texels.iter().copied()).collect())
}
