//! A binding as an inputs file describes it, and what can be checked of it without the shader.

use std::fmt;
use std::sync::Arc;

use base64::Engine;
use dxil::eval::Scalar;
use rustc_hash::FxHashSet;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value as Json};
use texture::{Address, Comparison, Encoding, Filter, Format, Reduction, Sampler, Shape};

use crate::Slot;

/// The contents of one register, or a sampler's state.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "InputBinding", optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WrittenBinding {
    /// Such as `u1`.
    slot: Option<String>,
    space: Option<u32>,
    /// In place of `slot`, the resource's name in the source, such as `Albedo` or `Layers[2]`.
    pub(super) name: Option<String>,
    /// Whether to pass over the binding if the shader has no resource of that name.
    pub(super) optional: Option<bool>,
    /// The type of one channel, such as `f32`.
    #[serde(rename = "type")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    pub(super) ty: Option<ChannelType>,
    pub(super) channels: Option<u32>,
    /// In place of `type` and `channels`, a `DXGI_FORMAT` such as `R8G8B8A8_UNORM`.
    format: Option<String>,
    /// Little-endian bytes.
    #[serde(default, deserialize_with = "hexadecimal")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    hex: Option<Vec<u8>>,
    /// Numbers of `type`, or else elements by their fields.
    #[cfg_attr(feature = "typescript", ts(type = "unknown[] | Record<string, unknown>", optional))]
    data: Option<Json>,
    /// An image, a table in CSV or JSON, or plain bytes.
    file: Option<String>,
    /// An image for each slice or face.
    files: Option<Vec<String>>,
    /// How many elements a buffer with no contents has. They are zeros.
    pub(super) count: Option<u32>,
    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    /// How many slices an array or a volume has. One image is cut into so many.
    pub(super) slices: Option<u32>,
    /// How many mip levels. Those that the contents lack are made.
    pub(super) mips: Option<u32>,
    /// Whether an image's bytes are sRGB.
    pub(super) srgb: Option<bool>,
    /// For a texture in a descriptor heap, which has no declaration to say so.
    #[cfg_attr(feature = "typescript", ts(type = r#""flat" | "cube" | "volume""#, optional))]
    pub(super) shape: Option<Shape>,
    #[cfg_attr(feature = "typescript", ts(type = r#""point" | "linear""#, optional))]
    filter: Option<Filter>,
    #[cfg_attr(feature = "typescript", ts(type = r#"InputBinding["filter"]"#, optional))]
    min_filter: Option<Filter>,
    #[cfg_attr(feature = "typescript", ts(type = r#"InputBinding["filter"]"#, optional))]
    mag_filter: Option<Filter>,
    #[cfg_attr(feature = "typescript", ts(type = r#"InputBinding["filter"]"#, optional))]
    mip_filter: Option<Filter>,
    max_anisotropy: Option<u32>,
    #[cfg_attr(feature = "typescript", ts(type = r#""average" | "minimum" | "maximum""#, optional))]
    reduction: Option<Reduction>,
    #[cfg_attr(
        feature = "typescript",
        ts(type = r#""wrap" | "mirror" | "clamp" | "border" | "mirrorOnce""#, optional)
    )]
    address: Option<Address>,
    #[cfg_attr(feature = "typescript", ts(type = r#"InputBinding["address"]"#, optional))]
    address_u: Option<Address>,
    #[cfg_attr(feature = "typescript", ts(type = r#"InputBinding["address"]"#, optional))]
    address_v: Option<Address>,
    #[cfg_attr(feature = "typescript", ts(type = r#"InputBinding["address"]"#, optional))]
    address_w: Option<Address>,
    mip_lod_bias: Option<f32>,
    #[cfg_attr(
        feature = "typescript",
        ts(type = r#""never" | "less" | "equal" | "lessEqual" | "greater" | "notEqual" | "greaterEqual" | "always""#),
        ts(optional)
    )]
    comparison: Option<Comparison>,
    border: Option<[f32; 4]>,
    min_lod: Option<f32>,
    max_lod: Option<f32>,
}

/// A binding that makes sense by itself.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "WrittenBinding")]
pub struct Description {
    /// Its slot or its name, as written.
    pub(super) label: String,
    pub(super) slot: Option<Slot>,
    pub(super) format: Option<Format>,
    pub(super) source: Source,
    pub(super) written: WrittenBinding,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    Zeros,
    Bytes(Vec<u8>),
    Fields(Json),
    Files(Vec<String>),
}

/// The type of one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChannelType {
    F16,
    F32,
    F64,
    I16,
    I32,
    I64,
    U16,
    U32,
    U64,
}

/// A file's bytes. JSON holds them in Base64.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileBytes(pub Arc<[u8]>);

impl ChannelType {
    pub(super) fn scalar(self) -> Scalar {
        match self {
            ChannelType::F16 => Scalar::F16,
            ChannelType::F32 => Scalar::F32,
            ChannelType::F64 => Scalar::F64,
            ChannelType::I16 | ChannelType::U16 => Scalar::Int(16),
            ChannelType::I32 | ChannelType::U32 => Scalar::I32,
            ChannelType::I64 | ChannelType::U64 => Scalar::Int(64),
        }
    }

    pub(super) fn encoding(self) -> Encoding {
        match self {
            ChannelType::F16 | ChannelType::F32 => Encoding::Float,
            ChannelType::I16 | ChannelType::I32 => Encoding::Sint,
            // A 64-bit number is a pair of words.
            _ => Encoding::Uint,
        }
    }
}

impl Description {
    /// The names of the files that it reads.
    pub fn files(&self) -> &[String] {
        if let Source::Files(names) = &self.source { names } else { &[] }
    }
}

impl WrittenBinding {
    pub(super) fn sampler(&self) -> Sampler {
        let usual = Sampler::default();
        let filter = |own: Option<Filter>| own.or(self.filter).unwrap_or(Filter::Linear);
        Sampler {
            min_filter: filter(self.min_filter),
            mag_filter: filter(self.mag_filter),
            mip_filter: filter(self.mip_filter),
            max_anisotropy: self.max_anisotropy.unwrap_or(usual.max_anisotropy),
            reduction: self.reduction.unwrap_or(usual.reduction),
            address: [self.address_u, self.address_v, self.address_w]
                .map(|own| own.or(self.address).unwrap_or(Address::Clamp)),
            mip_lod_bias: self.mip_lod_bias.unwrap_or(usual.mip_lod_bias),
            comparison: self.comparison.unwrap_or(usual.comparison),
            border: self.border.unwrap_or(usual.border),
            min_lod: self.min_lod.unwrap_or(usual.min_lod),
            max_lod: self.max_lod.unwrap_or(usual.max_lod),
        }
    }

    fn take_source(&mut self, label: &str) -> Result<Source, String> {
        let file = self.file.take().map(|name| vec![name]);
        let sources = [
            ("hex", self.hex.take().map(Source::Bytes)),
            ("data", self.data.take().map(Source::Fields)),
            ("file", file.map(Source::Files)),
            ("files", self.files.take().map(Source::Files)),
            ("count", self.count.map(|_| Source::Zeros)),
        ];
        let mut given = sources.into_iter().filter_map(|(field, source)| Some((field, source?)));
        match (given.next(), given.next(), self.ty) {
            (Some((first, _)), Some((second, _)), _) => {
                Err(format!("'{label}' has both '{first}' and '{second}'; give one"))
            }
            (Some((_, Source::Fields(Json::Array(items)))), _, Some(ty)) if items.iter().all(Json::is_number) => {
                let ty = ty.scalar();
                let mut bytes = Vec::new();
                for number in items.iter().filter_map(Json::as_number) {
                    let bits =
                        bits_of(number, ty).ok_or_else(|| format!("the type of '{label}' cannot hold {number}"))?;
                    bytes.extend_from_slice(&bits.to_le_bytes()[..ty.width() as usize / 8]);
                }
                Ok(Source::Bytes(bytes))
            }
            (source, ..) => Ok(source.map_or(Source::Zeros, |(_, source)| source)),
        }
    }
}

/// The bits of a number in a type. None if an integer type cannot hold it, signed or not.
fn bits_of(number: &Number, ty: Scalar) -> Option<u64> {
    if ty.is_float() {
        return Some(ty.round(number.as_f64()?));
    }
    let whole = || number.as_f64().filter(|value| value.fract() == 0.0).map(|value| value as i128);
    let value = number.as_i128().or_else(whole)?;
    (-i128::from(ty.sign_bit())..=ty.all_ones().into()).contains(&value).then(|| ty.truncate(value as u64))
}

impl TryFrom<WrittenBinding> for Description {
    type Error = String;

    fn try_from(mut written: WrittenBinding) -> Result<Description, String> {
        let (label, slot) = match (&written.slot, &written.name) {
            (Some(label), None) => {
                let slot = Slot::parse(label, written.space.unwrap_or(0))
                    .ok_or_else(|| format!("'{label}' is not a slot such as 'u1', 't0', 'b2' or 'heap3'"))?;
                (label.clone(), Some(slot))
            }
            (None, Some(name)) => (name.clone(), None),
            _ => return Err("a binding needs either a 'slot' or a 'name'".into()),
        };
        let sides = [written.width, written.height, written.slices, written.mips];
        if written.channels.is_some_and(|channels| !(1..=4).contains(&channels)) || sides.contains(&Some(0)) {
            return Err(format!("'{label}' must have from 1 to 4 channels, and no side of 0"));
        }
        if written.max_anisotropy.is_some_and(|taps| !(1..=16).contains(&taps)) {
            return Err(format!("the 'maxAnisotropy' of '{label}' must be from 1 to 16"));
        }
        let format = written.format.as_ref().map(|name| match Format::named(name) {
            _ if written.ty.is_some() || written.channels.is_some() => {
                Err(format!("'{label}' has a 'format', and so needs no 'type' or 'channels'"))
            }
            format => format.ok_or_else(|| format!("'{name}' is not an uncompressed format such as R8G8B8A8_UNORM")),
        });
        let format = format.transpose()?;
        Ok(Description { source: written.take_source(&label)?, label, slot, format, written })
    }
}

pub fn distinct_bindings<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Description>, D::Error> {
    let bindings = Vec::<Description>::deserialize(deserializer)?;
    let mut seen = FxHashSet::default();
    match bindings.iter().filter_map(|binding| binding.slot).find(|&slot| !seen.insert(slot)) {
        Some(slot) => Err(D::Error::custom(format!("'{slot}' has two bindings; give one"))),
        None => Ok(bindings),
    }
}

fn hexadecimal<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<u8>>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let digits: Option<Vec<u8>> =
        text.chars().filter(|c| !c.is_whitespace()).map(|c| Some(c.to_digit(16)? as u8)).collect();
    let digits = digits
        .filter(|digits| digits.len() % 2 == 0)
        .ok_or_else(|| D::Error::custom("'hex' must be pairs of hexadecimal digits"))?;
    Ok(Some(digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect()))
}

impl<'de> Deserialize<'de> for FileBytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<FileBytes, D::Error> {
        deserializer.deserialize_any(FileVisitor)
    }
}

struct FileVisitor;

impl Visitor<'_> for FileVisitor {
    type Value = FileBytes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a file's bytes, or those in Base64")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<FileBytes, E> {
        Ok(FileBytes(bytes.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<FileBytes, E> {
        let bytes = base64::prelude::BASE64_STANDARD.decode(text);
        bytes.map(|bytes| FileBytes(bytes.into())).map_err(|_| E::custom("a file in 'files' must be in Base64"))
    }
}
