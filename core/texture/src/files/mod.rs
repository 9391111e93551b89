//! Image files. They are told apart by their first bytes, and their size is checked before anything is decoded.

mod dds;
mod hdr;

use std::io::Cursor;

pub use dds::write_dds;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::{Encoding, Fallible, Format, Layout, Shape, Texture, invalid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Png,
    Jpeg,
    Dds,
    Hdr,
}

impl Kind {
    pub fn of(bytes: &[u8]) -> Option<Kind> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Kind::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Kind::Jpeg),
            [b'D', b'D', b'S', b' ', ..] => Some(Kind::Dds),
            [b'#', b'?', ..] => Some(Kind::Hdr),
            _ => None,
        }
    }
}

/// The texels as they are stored: colour profiles and orientations are not applied, as in a game's loader.
pub fn read(bytes: &[u8]) -> Fallible<Texture> {
    match Kind::of(bytes) {
        Some(Kind::Png) => read_png(bytes),
        Some(Kind::Jpeg) => read_jpeg(bytes),
        Some(Kind::Dds) => dds::read(bytes),
        Some(Kind::Hdr) => hdr::read(bytes),
        None if bytes.is_empty() => Err(invalid("it is empty")),
        None if bytes.starts_with(b"version https://git-lfs") => {
            Err(invalid("it is a Git LFS pointer, not the image; 'git lfs pull' fetches that"))
        }
        None => Err(invalid("it is not a PNG, JPEG, DDS or Radiance HDR file")),
    }
}

fn damaged(kind: &str, cause: &dyn std::fmt::Display) -> Box<diagnostics::Diagnostic> {
    invalid(format!("it is a damaged {kind} file: {}", cause.to_string().trim().trim_matches('"')))
}

fn read_png(bytes: &[u8]) -> Fallible<Texture> {
    let failure = |error: png::DecodingError| match error {
        png::DecodingError::IoError(_) => damaged("PNG", &"it ends early"),
        _ => damaged("PNG", &error),
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(failure)?;
    let depth = if header.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let format = Format::uniform(Encoding::Unorm, 8 * depth as u8, 4);
    let layout = Layout::new(format, Shape::Flat, [header.width, header.height, 1], 1)?;
    let mut reader = decoder.read_info().map_err(failure)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let samples = reader.next_frame(&mut pixels).map_err(failure)?.color_type.samples();
    // The sample that each channel comes from. Grey fills all three colours, and a missing alpha is opaque.
    let sources = [[0, 0, 0, 4], [0, 0, 0, 1], [0, 1, 2, 4], [0, 1, 2, 3]][samples - 1];
    let mut texture = Texture::blank(layout);
    for (texel, pixel) in texture.bytes.chunks_exact_mut(4 * depth).zip(pixels.chunks_exact(samples * depth)) {
        for (channel, source) in texel.chunks_exact_mut(depth).zip(sources) {
            // PNG is big-endian.
            let sample = pixel.get(source * depth..(source + 1) * depth).unwrap_or(&[0xff; 2]);
            channel.iter_mut().zip(sample.iter().rev()).for_each(|(byte, &value)| *byte = value);
        }
    }
    Ok(texture)
}

fn read_jpeg(bytes: &[u8]) -> Fallible<Texture> {
    let options = DecoderOptions::default().set_strict_mode(true).jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_max_width(1 << 16).set_max_height(1 << 16));
    decoder.decode_headers().map_err(|error| damaged("JPEG", &error))?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let layout = Layout::new(Format::RGBA8, Shape::Flat, [width as u32, height as u32, 1], 1)?;
    let pixels = decoder.decode().map_err(|error| damaged("JPEG", &error))?;
    let mut texture = Texture::blank(layout);
    for (texel, pixel) in texture.bytes.chunks_exact_mut(4).zip(pixels.chunks_exact(3)) {
        texel.copy_from_slice(&[pixel[0], pixel[1], pixel[2], 0xff]);
    }
    Ok(texture)
}

/// A PNG file of red, green, blue and alpha bytes, by rows from the top.
pub fn write_png([width, height]: [u32; 2], rgba: &[u8]) -> Fallible<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba));
    written.map_err(|error| invalid(error.to_string()))?;
    Ok(file)
}
