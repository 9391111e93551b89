//! How a texel's channels lie in its bytes, and which numbers they stand for.

use std::fmt;
use std::sync::LazyLock;

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Unorm,
    /// Like `Unorm`, with the sRGB curve on all channels but alpha.
    Srgb,
    Snorm,
    Uint,
    Sint,
    Float,
    /// Three mantissas, and one exponent in the top five bits.
    SharedExponent,
}

/// An uncompressed format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub encoding: Encoding,
    /// The lowest bit and the width of red, green, blue and alpha. One that is absent has no width.
    pub(crate) fields: [(u8, u8); 4],
    pub(crate) bytes: u8,
}

/// A channel's value. Halves stay apart from floats, so that a NaN keeps its bits.
#[derive(Clone, Copy, Debug)]
pub enum Channel {
    Half(u16),
    Float(f32),
    Integer(u32),
}

const SUFFIXES: [(&str, Encoding); 7] = [
    ("UNORM", Encoding::Unorm),
    ("UNORM_SRGB", Encoding::Srgb),
    ("SNORM", Encoding::Snorm),
    ("UINT", Encoding::Uint),
    ("SINT", Encoding::Sint),
    ("FLOAT", Encoding::Float),
    ("SHAREDEXP", Encoding::SharedExponent),
];

/// The uncompressed members of `DXGI_FORMAT`: their channels, the first one's number, and the suffix of each in turn.
/// A typeless format reads as the first of its family.
const DXGI_FAMILIES: [(&str, u32, &[&str]); 23] = [
    ("R32G32B32A32", 1, &["FLOAT", "FLOAT", "UINT", "SINT"]),
    ("R32G32B32", 5, &["FLOAT", "FLOAT", "UINT", "SINT"]),
    ("R16G16B16A16", 9, &["FLOAT", "FLOAT", "UNORM", "UINT", "SNORM", "SINT"]),
    ("R32G32", 15, &["FLOAT", "FLOAT", "UINT", "SINT"]),
    ("R32X32", 19, &["FLOAT", "FLOAT", "FLOAT"]),
    ("R10G10B10A2", 23, &["UNORM", "UNORM", "UINT"]),
    ("R11G11B10", 26, &["FLOAT"]),
    ("R8G8B8A8", 27, &["UNORM", "UNORM", "UNORM_SRGB", "UINT", "SNORM", "SINT"]),
    ("R16G16", 33, &["FLOAT", "FLOAT", "UNORM", "UINT", "SNORM", "SINT"]),
    ("R32", 39, &["FLOAT", "FLOAT", "FLOAT", "UINT", "SINT"]),
    ("R24X8", 44, &["UNORM", "UNORM", "UNORM"]),
    ("R8G8", 48, &["UNORM", "UNORM", "UINT", "SNORM", "SINT"]),
    ("R16", 53, &["FLOAT", "FLOAT", "UNORM", "UNORM", "UINT", "SNORM", "SINT"]),
    ("R8", 60, &["UNORM", "UNORM", "UINT", "SNORM", "SINT"]),
    ("A8", 65, &["UNORM"]),
    ("R9G9B9E5", 67, &["SHAREDEXP"]),
    ("B5G6R5", 85, &["UNORM"]),
    ("B5G5R5A1", 86, &["UNORM"]),
    ("B8G8R8A8", 87, &["UNORM"]),
    ("B8G8R8X8", 88, &["UNORM"]),
    ("B8G8R8A8", 90, &["UNORM", "UNORM_SRGB"]),
    ("B8G8R8X8", 92, &["UNORM", "UNORM_SRGB"]),
    ("B4G4R4A4", 115, &["UNORM"]),
];

static SRGB_TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        level if level <= 0.04045 => level / 12.92,
        level => libm::powf((level + 0.055) / 1.055, 2.4),
    })
});

pub fn linear_to_srgb(level: f32) -> f32 {
    if level <= 0.003_130_8 { level * 12.92 } else { 1.055 * libm::powf(level, 1.0 / 2.4) - 0.055 }
}

fn mask(width: u8) -> u32 {
    ((1u64 << width) - 1) as u32
}

fn sign_extend(bits: u32, width: u8) -> i32 {
    (bits << (32 - width)) as i32 >> (32 - width)
}

impl Format {
    pub const RGBA8: Format = Format::uniform(Encoding::Unorm, 8, 4);
    pub const RGBA32: Format = Format::uniform(Encoding::Float, 32, 4);

    /// The first `channels` of red, green, blue and alpha, each `width` bits wide.
    pub const fn uniform(encoding: Encoding, width: u8, channels: u8) -> Format {
        let mut fields = [(0, 0); 4];
        let mut channel = 0;
        while channel < channels {
            fields[channel as usize] = (channel * width, width);
            channel += 1;
        }
        Format { encoding, fields, bytes: width / 8 * channels }
    }

    /// By its name in `DXGI_FORMAT`, with or without that prefix.
    pub fn named(name: &str) -> Option<Format> {
        let name = name.to_ascii_uppercase();
        let (channels, suffix) = name.trim_start_matches("DXGI_FORMAT_").split_once('_')?;
        let channels = channels.replace('D', "R");
        let exists = DXGI_FAMILIES.iter().any(|family| family.0 == channels && family.2.contains(&suffix));
        exists.then(|| Format::spelled(&channels, suffix))?
    }

    pub(crate) fn numbered(number: u32) -> Option<Format> {
        DXGI_FAMILIES.iter().find_map(|&(channels, first, suffixes)| {
            Format::spelled(channels, suffixes.get(number.checked_sub(first)? as usize)?)
        })
    }

    /// The last of a family's equal formats is the one that is neither typeless nor for depth.
    pub(crate) fn number(self) -> Option<u32> {
        let numbers = DXGI_FAMILIES.iter().map(|&(_, first, suffixes)| first..first + suffixes.len() as u32);
        numbers.filter_map(|mut family| family.rfind(|&number| Format::numbered(number) == Some(self))).next()
    }

    /// A name lists its channels from the lowest bit up.
    fn spelled(channels: &str, suffix: &str) -> Option<Format> {
        let encoding = SUFFIXES.iter().find(|row| row.0 == suffix)?.1;
        let widths = channels.split(char::is_alphabetic).skip(1);
        let mut fields = [(0, 0); 4];
        let mut next = 0;
        for (letter, width) in channels.matches(char::is_alphabetic).zip(widths) {
            let width: u8 = width.parse().ok()?;
            if let Some(channel) = "RGBA".find(letter) {
                fields[channel] = (next, width);
            }
            next += width;
        }
        Some(Format { encoding, fields, bytes: next / 8 })
    }

    pub fn bytes(self) -> usize {
        self.bytes.into()
    }

    /// Up to the last that it has.
    pub fn channels(self) -> u32 {
        self.fields.iter().rposition(|field| field.1 > 0).map_or(0, |last| last as u32 + 1)
    }

    pub fn is_integer(self) -> bool {
        matches!(self.encoding, Encoding::Uint | Encoding::Sint)
    }

    /// The same bits with another meaning. Only bytes can be sRGB.
    pub fn with_encoding(self, encoding: Encoding) -> Option<Format> {
        let is_bytes = self.fields.iter().all(|field| matches!(field.1, 0 | 8));
        (encoding != Encoding::Srgb || is_bytes).then_some(Format { encoding, ..self })
    }

    /// The bytes that hold a field, and their bits. A field of more than 25 bits starts at a byte.
    #[inline]
    fn window(texel: &[u8], (start, width): (u8, u8)) -> (std::ops::Range<usize>, u64) {
        let range = usize::from(start / 8)..(usize::from(start) + usize::from(width)).div_ceil(8);
        (range.clone(), texel[range].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    #[inline]
    fn field(texel: &[u8], field: (u8, u8)) -> u32 {
        (Format::window(texel, field).1 >> (field.0 % 8)) as u32 & mask(field.1)
    }

    /// An absent channel reads 0, or 1 if it is alpha.
    #[inline]
    pub fn read(self, texel: &[u8], channel: usize) -> Channel {
        let width = self.fields[channel].1;
        if width == 0 {
            let value = u8::from(channel == 3);
            return if self.is_integer() { Channel::Integer(value.into()) } else { Channel::Float(value.into()) };
        }
        let bits = Format::field(texel, self.fields[channel]);
        match self.encoding {
            Encoding::Srgb if channel < 3 => Channel::Float(SRGB_TO_LINEAR[bits as usize]),
            Encoding::Unorm | Encoding::Srgb => Channel::Float(bits as f32 / mask(width) as f32),
            Encoding::Snorm => Channel::Float((sign_extend(bits, width) as f32 / mask(width - 1) as f32).max(-1.0)),
            Encoding::Uint => Channel::Integer(bits),
            Encoding::Sint => Channel::Integer(sign_extend(bits, width) as u32),
            Encoding::Float if width == 32 => Channel::Float(f32::from_bits(bits)),
            // The floats of 10 and 11 bits are halves with no sign and a shorter mantissa.
            Encoding::Float => Channel::Half((bits << 15u8.saturating_sub(width)) as u16),
            Encoding::SharedExponent => Channel::Float(libm::ldexpf(bits as f32, i32::from(texel[3] >> 3) - 24)),
        }
    }

    /// All channels. An integer is given as the float with its bits.
    #[inline]
    pub fn read_all(self, texel: &[u8]) -> [f32; 4] {
        if self == Format::RGBA8 {
            return [0, 1, 2, 3].map(|channel| f32::from(texel[channel]) / 255.0);
        }
        [0, 1, 2, 3].map(|channel| self.read(texel, channel).to_float())
    }

    /// Rounds and saturates as a typed store does. Shared exponents, which no shader can store, are left alone.
    #[inline]
    pub fn write(self, texel: &mut [u8], channel: usize, value: Channel) {
        let (start, width) = self.fields[channel];
        let float = value.to_float();
        let unorm = |level: f32| (f64::from(level.clamp(0.0, 1.0)) * f64::from(mask(width)) + 0.5) as u32;
        let bits = match (self.encoding, value) {
            _ if width == 0 => return,
            (Encoding::SharedExponent, _) => return,
            (Encoding::Srgb, _) if channel < 3 => unorm(linear_to_srgb(float)),
            (Encoding::Unorm | Encoding::Srgb, _) => unorm(float),
            (Encoding::Snorm, _) => (float.clamp(-1.0, 1.0) * mask(width - 1) as f32).round() as i32 as u32,
            (Encoding::Uint, _) => float.to_bits().min(mask(width)),
            (Encoding::Sint, _) => {
                let greatest = mask(width - 1) as i32;
                (float.to_bits() as i32).clamp(-greatest - 1, greatest) as u32
            }
            (Encoding::Float, _) if width == 32 => float.to_bits(),
            (Encoding::Float, Channel::Half(bits)) if width == 16 => bits.into(),
            (Encoding::Float, _) if width == 16 => f16::from_f32(float).to_bits().into(),
            (Encoding::Float, _) if float.is_nan() => mask(width),
            (Encoding::Float, _) => {
                let finite = if float.is_finite() { float.min(f16::MAX.to_f32()) } else { float };
                u32::from(f16::from_f32(finite.max(0.0)).to_bits() & 0x7fff) >> (15 - width)
            }
        };
        let (range, old) = Format::window(texel, (start, width));
        let new = old & !(u64::from(mask(width)) << (start % 8)) | u64::from(bits & mask(width)) << (start % 8);
        texel[range].iter_mut().zip(new.to_le_bytes()).for_each(|(byte, new)| *byte = new);
    }

    pub fn write_all(self, texel: &mut [u8], values: [f32; 4]) {
        (0..4).for_each(|channel| self.write(texel, channel, Channel::Float(values[channel])));
    }
}

impl Channel {
    /// An integer gives the float with its bits.
    #[inline]
    pub fn to_float(self) -> f32 {
        match self {
            Channel::Half(bits) => f16::from_bits(bits).to_f32(),
            Channel::Float(value) => value,
            Channel::Integer(bits) => f32::from_bits(bits),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for bit in 0..128 {
            let starting = self.fields.iter().zip("RGBA".chars()).find(|(field, _)| field.0 == bit && field.1 > 0);
            starting.map_or(Ok(()), |(field, letter)| write!(f, "{letter}{}", field.1))?;
        }
        let exponent = if self.encoding == Encoding::SharedExponent { "E5" } else { "" };
        write!(f, "{exponent}_{}", SUFFIXES.iter().find(|row| row.1 == self.encoding).map_or("", |row| row.0))
    }
}
