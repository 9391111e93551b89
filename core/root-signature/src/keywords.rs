//! The keywords of the root signature language, with the numbers that Direct3D 12 gives them.

pub type Keywords = &'static [(&'static str, u32)];

pub const VISIBILITIES: Keywords = &[
    ("SHADER_VISIBILITY_ALL", 0),
    ("SHADER_VISIBILITY_VERTEX", 1),
    ("SHADER_VISIBILITY_HULL", 2),
    ("SHADER_VISIBILITY_DOMAIN", 3),
    ("SHADER_VISIBILITY_GEOMETRY", 4),
    ("SHADER_VISIBILITY_PIXEL", 5),
    ("SHADER_VISIBILITY_AMPLIFICATION", 6),
    ("SHADER_VISIBILITY_MESH", 7),
];

/// Each way to sample, under each way to reduce the samples.
macro_rules! filters {
    ($($reduction:literal = $base:literal),*) => {
        &[$(
            (concat!("FILTER_", $reduction, "MIN_MAG_MIP_POINT"), $base),
            (concat!("FILTER_", $reduction, "MIN_MAG_POINT_MIP_LINEAR"), $base + 0x1),
            (concat!("FILTER_", $reduction, "MIN_POINT_MAG_LINEAR_MIP_POINT"), $base + 0x4),
            (concat!("FILTER_", $reduction, "MIN_POINT_MAG_MIP_LINEAR"), $base + 0x5),
            (concat!("FILTER_", $reduction, "MIN_LINEAR_MAG_MIP_POINT"), $base + 0x10),
            (concat!("FILTER_", $reduction, "MIN_LINEAR_MAG_POINT_MIP_LINEAR"), $base + 0x11),
            (concat!("FILTER_", $reduction, "MIN_MAG_LINEAR_MIP_POINT"), $base + 0x14),
            (concat!("FILTER_", $reduction, "MIN_MAG_MIP_LINEAR"), $base + 0x15),
            (concat!("FILTER_", $reduction, "ANISOTROPIC"), $base + 0x55),
        )*]
    };
}

const FILTERS: Keywords = filters!("" = 0, "COMPARISON_" = 0x80, "MINIMUM_" = 0x100, "MAXIMUM_" = 0x180);

const ADDRESS_MODES: Keywords = &[
    ("TEXTURE_ADDRESS_WRAP", 1),
    ("TEXTURE_ADDRESS_MIRROR", 2),
    ("TEXTURE_ADDRESS_CLAMP", 3),
    ("TEXTURE_ADDRESS_BORDER", 4),
    ("TEXTURE_ADDRESS_MIRROR_ONCE", 5),
];

const COMPARISONS: Keywords = &[
    ("COMPARISON_NONE", 0),
    ("COMPARISON_NEVER", 1),
    ("COMPARISON_LESS", 2),
    ("COMPARISON_EQUAL", 3),
    ("COMPARISON_LESS_EQUAL", 4),
    ("COMPARISON_GREATER", 5),
    ("COMPARISON_NOT_EQUAL", 6),
    ("COMPARISON_GREATER_EQUAL", 7),
    ("COMPARISON_ALWAYS", 8),
];

const BORDER_COLORS: Keywords = &[
    ("STATIC_BORDER_COLOR_TRANSPARENT_BLACK", 0),
    ("STATIC_BORDER_COLOR_OPAQUE_BLACK", 1),
    ("STATIC_BORDER_COLOR_OPAQUE_WHITE", 2),
    ("STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT", 3),
    ("STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT", 4),
];

/// The values that a field of a static sampler may have.
#[derive(Clone, Copy)]
pub enum Domain {
    Keyword(Keywords),
    IntegerUpTo(u32),
    FloatBetween(f32, f32),
}

pub struct SamplerField {
    /// As messages spell it. The language takes it in any letter case.
    pub name: &'static str,
    pub domain: Domain,
    pub default: u32,
}

const fn field(name: &'static str, domain: Domain, default: u32) -> SamplerField {
    SamplerField { name, domain, default }
}

const ANY_FLOAT: Domain = Domain::FloatBetween(f32::NEG_INFINITY, f32::INFINITY);

/// The state of a static sampler, in the order of the metadata and of the bytes.
pub const SAMPLER_FIELDS: [SamplerField; 10] = [
    field("Filter", Domain::Keyword(FILTERS), 0x55),
    field("AddressU", Domain::Keyword(ADDRESS_MODES), 1),
    field("AddressV", Domain::Keyword(ADDRESS_MODES), 1),
    field("AddressW", Domain::Keyword(ADDRESS_MODES), 1),
    field("MipLODBias", Domain::FloatBetween(-16.0, 15.99), 0),
    field("MaxAnisotropy", Domain::IntegerUpTo(16), 16),
    field("ComparisonFunc", Domain::Keyword(COMPARISONS), 4),
    field("BorderColor", Domain::Keyword(BORDER_COLORS), 2),
    field("MinLOD", ANY_FLOAT, 0),
    field("MaxLOD", ANY_FLOAT, f32::MAX.to_bits()),
];

pub const FILTER_FIELD: usize = 0;
pub const COMPARISON_FIELD: usize = 6;

pub fn keyword_of(keywords: Keywords, number: u32) -> Option<&'static str> {
    keywords.iter().find(|keyword| keyword.1 == number).map(|keyword| keyword.0)
}
