//! A sampler's state.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    pub min_filter: Filter,
    pub mag_filter: Filter,
    pub mip_filter: Filter,
    /// 1 turns anisotropic filtering off.
    pub max_anisotropy: u32,
    pub reduction: Reduction,
    pub address: [Address; 3],
    pub mip_lod_bias: f32,
    pub comparison: Comparison,
    pub border: [f32; 4],
    pub min_lod: f32,
    pub max_lod: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Filter {
    Point,
    Linear,
}

/// How the texels of a footprint are put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reduction {
    Average,
    Minimum,
    Maximum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Address {
    Wrap,
    Mirror,
    Clamp,
    Border,
    MirrorOnce,
}

/// How the reference must relate to the texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Comparison {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

impl Default for Sampler {
    fn default() -> Sampler {
        Sampler {
            min_filter: Filter::Linear,
            mag_filter: Filter::Linear,
            mip_filter: Filter::Linear,
            max_anisotropy: 1,
            reduction: Reduction::Average,
            address: [Address::Clamp; 3],
            mip_lod_bias: 0.0,
            comparison: Comparison::LessEqual,
            border: [0.0; 4],
            min_lod: 0.0,
            max_lod: f32::MAX,
        }
    }
}

impl Sampler {
    /// From the first ten words of a `D3D12_STATIC_SAMPLER_DESC`.
    pub fn from_static(words: [u32; 10]) -> Sampler {
        use {Address::*, Comparison::*};
        let [filter, u, v, w, bias, anisotropy, comparison, border, min_lod, max_lod] = words;
        let filter_at = |bit: u32| if filter & bit == 0 { Filter::Point } else { Filter::Linear };
        let index = |word: u32, count: usize| (word.saturating_sub(1) as usize).min(count - 1);
        let one = if border > 2 { f32::from_bits(1) } else { 1.0 };
        Sampler {
            min_filter: filter_at(0x10),
            mag_filter: filter_at(0x4),
            mip_filter: filter_at(0x1),
            max_anisotropy: if filter & 0x40 == 0 { 1 } else { anisotropy.clamp(1, 16) },
            reduction: match filter & 0x180 {
                0x100 => Reduction::Minimum,
                0x180 => Reduction::Maximum,
                _ => Reduction::Average,
            },
            address: [u, v, w].map(|mode| [Wrap, Mirror, Clamp, Border, MirrorOnce][index(mode, 5)]),
            mip_lod_bias: f32::from_bits(bias),
            comparison: [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always][index(comparison, 8)],
            border: match border {
                0 => [0.0; 4],
                1 | 3 => [0.0, 0.0, 0.0, one],
                _ => [one; 4],
            },
            min_lod: f32::from_bits(min_lod),
            max_lod: f32::from_bits(max_lod),
        }
    }
}

impl Address {
    /// The texel that an index stands for. None is the border.
    #[inline]
    pub(crate) fn apply(self, index: i32, size: u32) -> Option<u32> {
        let size = size.clamp(1, 1 << 30) as i32;
        let inside = match self {
            _ if (0..size).contains(&index) => index,
            Address::Wrap => index.rem_euclid(size),
            Address::Mirror if index.div_euclid(size) % 2 == 0 => index.rem_euclid(size),
            Address::Mirror => size - 1 - index.rem_euclid(size),
            Address::Clamp => index.clamp(0, size - 1),
            Address::Border => return None,
            Address::MirrorOnce => index.max(!index).min(size - 1),
        };
        Some(inside as u32)
    }
}

impl Comparison {
    pub(crate) fn passes(self, reference: f32, texel: f32) -> bool {
        match self {
            Comparison::Never => false,
            Comparison::Less => reference < texel,
            Comparison::Equal => reference == texel,
            Comparison::LessEqual => reference <= texel,
            Comparison::Greater => reference > texel,
            Comparison::NotEqual => reference != texel,
            Comparison::GreaterEqual => reference >= texel,
            Comparison::Always => true,
        }
    }
}
