//! Radiance's HDR files: rows of three mantissas and an exponent, plain or run-length coded.

use diagnostics::{Diagnostic, Span};

use super::damaged;
use crate::{Encoding, Fallible, Format, Layout, Shape, Texture};

pub fn read(mut bytes: &[u8]) -> Fallible<Texture> {
    let unsupported =
        |what: &str| Err(Diagnostic::unsupported(Span::NONE, format!("its {what} is not supported")).into());
    let mut line = || {
        let end =
            bytes.iter().position(|&byte| byte == b'\n').ok_or_else(|| damaged("HDR", &"its header has no end"))?;
        Fallible::Ok(String::from_utf8_lossy(bytes.split_off(..=end).unwrap_or_default()).trim().to_owned())
    };
    loop {
        match &*line()? {
            "" => break,
            "FORMAT=32-bit_rle_xyze" => return unsupported("XYZ colour space"),
            _ => {}
        }
    }
    let resolution = line()?;
    let (is_upwards, sides) = match resolution.split_whitespace().collect::<Vec<_>>()[..] {
        [vertical @ ("-Y" | "+Y"), height, "+X", width] => {
            (vertical == "+Y", width.parse().ok().zip(height.parse().ok()))
        }
        ["-Y" | "+Y" | "-X" | "+X", _, _, _] => return unsupported("orientation"),
        _ => (false, None),
    };
    let (width, height) = sides.ok_or_else(|| damaged("HDR", &"it does not give its size"))?;
    let format = Format::uniform(Encoding::Float, 32, 3);
    let mut texture = Texture::blank(Layout::new(format, Shape::Flat, [width, height, 1], 1)?);
    let mut pixels = vec![[0; 4]; width as usize];
    for y in 0..height {
        read_row(&mut bytes, &mut pixels)
            .ok_or_else(|| damaged("HDR", &format!("row {y} is cut short or too long")))?;
        let row = texture.row(if is_upwards { height - 1 - y } else { y }, 0, 0);
        for (texel, &[red, green, blue, exponent]) in texture.bytes[row].chunks_exact_mut(format.bytes()).zip(&pixels) {
            let scale = if exponent == 0 { 0.0 } else { libm::ldexpf(1.0, i32::from(exponent) - 136) };
            format.write_all(texel, [red, green, blue, 0].map(|mantissa| scale * f32::from(mantissa)));
        }
    }
    Ok(texture)
}

fn read_row(bytes: &mut &[u8], pixels: &mut [[u8; 4]]) -> Option<()> {
    let [high, low] = (pixels.len() as u16).to_be_bytes();
    let Some(coded) = bytes.strip_prefix(&[2, 2, high, low]).filter(|_| pixels.len() >= 8) else {
        return read_plain_row(bytes, pixels);
    };
    *bytes = coded;
    for channel in 0..4 {
        let mut rest = &mut *pixels;
        while !rest.is_empty() {
            let count = usize::from(*bytes.split_off_first().filter(|&&count| count > 0)?);
            let (length, stored) = if count > 128 { (count - 128, 1) } else { (count, count) };
            let values = bytes.split_off(..stored)?.iter().cycle();
            rest.split_off_mut(..length)?.iter_mut().zip(values).for_each(|(pixel, &value)| pixel[channel] = value);
        }
    }
    Some(())
}

/// A pixel of three ones repeats the one before, and each further such pixel is a higher byte of the count.
fn read_plain_row(bytes: &mut &[u8], pixels: &mut [[u8; 4]]) -> Option<()> {
    let mut x = 0;
    let mut shift = 0;
    while x < pixels.len() {
        let read: [u8; 4] = bytes.split_off(..4)?.try_into().ok()?;
        let is_repeat = read[..3] == [1; 3] && x > 0 && shift < 16;
        let (pixel, count) = if is_repeat { (pixels[x - 1], usize::from(read[3]) << shift) } else { (read, 1) };
        shift = if is_repeat { shift + 8 } else { 0 };
        pixels.get_mut(x..x + count)?.fill(pixel);
        x += count;
    }
    Some(())
}
