//! The enumerations that describe a resource.

use crate::numbered;

numbered! {
    pub enum ResourceClass {
        Srv = 0, "SRV";
        Uav = 1, "UAV";
        Cbv = 2, "CBV";
        Sampler = 3, "Sampler";
    }
}

impl ResourceClass {
    /// The letter in `register(t0)`.
    pub const fn register_letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }

    pub fn from_register_letter(letter: char) -> Option<ResourceClass> {
        ResourceClass::ALL.iter().copied().find(|class| class.register_letter() == letter.to_ascii_lowercase())
    }
}

numbered! {
    pub enum ResourceKind {
        Texture1D = 1, "Texture1D";
        Texture2D = 2, "Texture2D";
        Texture2DMS = 3, "Texture2DMS";
        Texture3D = 4, "Texture3D";
        TextureCube = 5, "TextureCube";
        Texture1DArray = 6, "Texture1DArray";
        Texture2DArray = 7, "Texture2DArray";
        Texture2DMSArray = 8, "Texture2DMSArray";
        TextureCubeArray = 9, "TextureCubeArray";
        TypedBuffer = 10, "Buffer";
        RawBuffer = 11, "RawBuffer";
        StructuredBuffer = 12, "StructuredBuffer";
        CBuffer = 13, "CBuffer";
        Sampler = 14, "Sampler";
        TBuffer = 15, "TBuffer";
        AccelerationStructure = 16, "RTAccelerationStructure";
        FeedbackTexture2D = 17, "FeedbackTexture2D";
        FeedbackTexture2DArray = 18, "FeedbackTexture2DArray";
    }
}

impl ResourceKind {
    /// Feedback textures do not count.
    pub const fn is_texture(self) -> bool {
        self.code() <= ResourceKind::TextureCubeArray.code()
    }

    /// Whether elements are converted from a format, as in textures and typed buffers.
    pub const fn is_typed(self) -> bool {
        self.code() <= ResourceKind::TypedBuffer.code()
    }

    pub const fn is_raw_or_structured(self) -> bool {
        matches!(self, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer)
    }

    /// Whether it holds members at offsets, which reflection reports.
    pub const fn has_layout(self) -> bool {
        matches!(self, ResourceKind::CBuffer | ResourceKind::TBuffer | ResourceKind::StructuredBuffer)
    }

    pub const fn is_multisampled(self) -> bool {
        matches!(self, ResourceKind::Texture2DMS | ResourceKind::Texture2DMSArray)
    }

    pub const fn is_feedback(self) -> bool {
        matches!(self, ResourceKind::FeedbackTexture2D | ResourceKind::FeedbackTexture2DArray)
    }

    pub const fn is_cube(self) -> bool {
        matches!(self, ResourceKind::TextureCube | ResourceKind::TextureCubeArray)
    }

    pub const fn is_array(self) -> bool {
        use ResourceKind::*;
        matches!(self, Texture1DArray | Texture2DArray | Texture2DMSArray | TextureCubeArray | FeedbackTexture2DArray)
    }

    /// How many coordinates address the resource, without an array's slice.
    pub const fn dimensions(self) -> u32 {
        use ResourceKind::*;
        match self {
            CBuffer | Sampler | AccelerationStructure => 0,
            Texture1D | Texture1DArray | TypedBuffer | RawBuffer | TBuffer => 1,
            Texture3D | TextureCube | TextureCubeArray => 3,
            _ => 2,
        }
    }

    /// How many coordinates an access takes, with an array's slice.
    pub const fn coordinates(self) -> u32 {
        self.dimensions() + self.is_array() as u32
    }

    /// How many texel offsets an access takes.
    pub const fn offsets(self) -> u32 {
        if self.is_cube() || !(self.is_texture() || self.is_feedback()) { 0 } else { self.dimensions() }
    }
}

numbered! {
    /// The type of one component of a typed resource or of a signature element.
    #[derive(Default)]
    pub enum ComponentType {
        #[default]
        Invalid = 0, "invalid";
        I1 = 1, "i1";
        I16 = 2, "i16";
        U16 = 3, "u16";
        I32 = 4, "i32";
        U32 = 5, "u32";
        I64 = 6, "i64";
        U64 = 7, "u64";
        F16 = 8, "f16";
        F32 = 9, "f32";
        F64 = 10, "f64";
        SNormF16 = 11, "snorm_f16";
        UNormF16 = 12, "unorm_f16";
        SNormF32 = 13, "snorm_f32";
        UNormF32 = 14, "unorm_f32";
        SNormF64 = 15, "snorm_f64";
        UNormF64 = 16, "unorm_f64";
        PackedS8x32 = 17, "p32i8";
        PackedU8x32 = 18, "p32u8";
    }
}

impl ComponentType {
    pub const fn bits(self) -> u32 {
        use ComponentType::*;
        match self {
            Invalid => 0,
            I1 => 1,
            I16 | U16 | F16 | SNormF16 | UNormF16 => 16,
            I32 | U32 | F32 | SNormF32 | UNormF32 | PackedS8x32 | PackedU8x32 => 32,
            I64 | U64 | F64 | SNormF64 | UNormF64 => 64,
        }
    }

    pub const fn is_float(self) -> bool {
        ComponentType::F16.code() <= self.code() && self.code() <= ComponentType::UNormF64.code()
    }

    pub const fn is_signed_int(self) -> bool {
        matches!(self, ComponentType::I16 | ComponentType::I32 | ComponentType::I64)
    }

    pub const fn is_snorm(self) -> bool {
        matches!(self, ComponentType::SNormF16 | ComponentType::SNormF32 | ComponentType::SNormF64)
    }

    pub const fn is_unorm(self) -> bool {
        matches!(self, ComponentType::UNormF16 | ComponentType::UNormF32 | ComponentType::UNormF64)
    }
}

numbered! {
    #[derive(Default)]
    pub enum SamplerKind {
        #[default]
        Default = 0, "Default";
        Comparison = 1, "Comparison";
        Mono = 2, "Mono";
    }
}

numbered! {
    #[derive(Default)]
    pub enum FeedbackKind {
        #[default]
        MinMip = 0, "MinMip";
        MipRegionUsed = 1, "MipRegionUsed";
    }
}
