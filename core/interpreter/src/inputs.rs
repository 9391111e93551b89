//! What a run is given, as it is written in an inputs file.

use std::collections::BTreeMap;

use dxil::eval::Scalar;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Number;

use crate::{Slot, Value};

/// What a run starts from: the JSON of `dxilc run --inputs`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Inputs {
    /// The thread groups of a compute shader. One by default.
    pub dispatch: Option<[u32; 3]>,
    /// 32 by default. A `WaveSize` attribute overrules it.
    pub wave_size: Option<u32>,
    /// How many times a vertex shader runs. 4 by default.
    pub vertices: Option<u32>,
    /// Draws a pixel shader over this width and height, with each input's x and y going from 0 to 1 across it.
    pub picture: Option<[u32; 2]>,
    /// Generates whatever is not given. Without it, using a resource that has no binding is an error.
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>"))]
    pub seed: Option<u64>,
    /// The budget of a thread group: about the scalar operations of all its threads together.
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>"))]
    pub steps: Option<u64>,
    #[serde(deserialize_with = "distinct_bindings")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<WrittenBinding>>"))]
    pub bindings: Vec<Binding>,
    /// Numbers that stand in for generated ones, by the `key` or the `label` of a row in `Run.inputs`.
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, number | string>"))]
    pub values: BTreeMap<String, Value>,
}

/// The contents of one register.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "WrittenBinding")]
#[non_exhaustive]
pub struct Binding {
    pub slot: Slot,
    /// None leaves it to the shader's declaration.
    pub format: Option<Format>,
    pub channels: Option<u32>,
    pub bytes: Vec<u8>,
    /// A texture's width, and height or number of slices. What is left of `bytes` makes the last dimension.
    pub size: [Option<u32>; 2],
    /// For a sampler: whether it takes the nearest texel and does not blend.
    pub point: bool,
    /// For a sampler: whether coordinates repeat and are not clamped.
    pub wrap: bool,
}

/// The type of one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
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

/// The contents of one register, as `data` or as little-endian `hex`.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "InputBinding", optional_fields))]
#[serde(deny_unknown_fields)]
pub struct WrittenBinding {
    /// Such as `u1`.
    slot: String,
    space: Option<u32>,
    /// The type of one channel, such as `f32`.
    #[serde(rename = "type")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    format: Option<Format>,
    channels: Option<u32>,
    #[serde(default, deserialize_with = "hexadecimal")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    hex: Option<Vec<u8>>,
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<f64>>"))]
    data: Option<Vec<Number>>,
    width: Option<u32>,
    height: Option<u32>,
    /// `linear` or `point`.
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    filter: Option<Filter>,
    /// `clamp` or `wrap`.
    #[cfg_attr(feature = "typescript", ts(as = "Option<String>"))]
    address: Option<Address>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Filter {
    Point,
    Linear,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Address {
    Clamp,
    Wrap,
}

impl Format {
    pub(crate) fn scalar(self) -> Scalar {
        match self {
            Format::F16 => Scalar::F16,
            Format::F32 => Scalar::F32,
            Format::F64 => Scalar::F64,
            Format::I16 | Format::U16 => Scalar::Int(16),
            Format::I32 | Format::U32 => Scalar::I32,
            Format::I64 | Format::U64 => Scalar::Int(64),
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

impl TryFrom<WrittenBinding> for Binding {
    type Error = String;

    fn try_from(written: WrittenBinding) -> Result<Binding, String> {
        let WrittenBinding { slot: name, space, format, channels, width, height, .. } = written;
        let slot = Slot::parse(&name, space.unwrap_or(0))
            .ok_or_else(|| format!("'{name}' is not a slot such as 'u1', 't0', 'b2' or 'heap3'"))?;
        if channels.is_some_and(|channels| !(1..=4).contains(&channels)) || [width, height].contains(&Some(0)) {
            return Err(format!("'{name}' must have from 1 to 4 channels, and no side of 0"));
        }
        let bytes = match (written.hex, written.data) {
            (Some(_), Some(_)) => return Err(format!("'{name}' has both 'hex' and 'data'; give one")),
            (None, Some(data)) => {
                let ty = format
                    .ok_or_else(|| format!("the 'data' of '{name}' needs a 'type', such as \"f32\" or \"u32\""))?
                    .scalar();
                let mut bytes = Vec::new();
                for number in &data {
                    let bits =
                        bits_of(number, ty).ok_or_else(|| format!("the type of '{name}' cannot hold {number}"))?;
                    bytes.extend_from_slice(&bits.to_le_bytes()[..ty.width() as usize / 8]);
                }
                bytes
            }
            (hex, None) => hex.unwrap_or_default(),
        };
        let point = written.filter == Some(Filter::Point);
        let wrap = written.address == Some(Address::Wrap);
        Ok(Binding { slot, format, channels, bytes, size: [width, height], point, wrap })
    }
}

fn distinct_bindings<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Binding>, D::Error> {
    let bindings = Vec::<Binding>::deserialize(deserializer)?;
    let mut seen = FxHashSet::default();
    match bindings.iter().find(|binding| !seen.insert(binding.slot)) {
        Some(second) => Err(D::Error::custom(format!("'{}' has two bindings; give one", second.slot))),
        None => Ok(bindings),
    }
}

fn hexadecimal<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<u8>>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let digits: Option<Vec<u32>> = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(16)).collect();
    let digits = digits
        .filter(|digits| digits.len() % 2 == 0)
        .ok_or_else(|| D::Error::custom("'hex' must be pairs of hexadecimal digits"))?;
    Ok(Some(digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect()))
}
