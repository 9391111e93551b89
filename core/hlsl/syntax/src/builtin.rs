//! The type names that need no declaration.

/// A scalar type as it is spelled. What `half` and the minimum-precision types mean depends on the options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarName {
    Bool,
    Int,
    Uint,
    Half,
    Float,
    Double,
    Min10Float,
    Min16Float,
    Min12Int,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Int64,
    Uint64,
    Float16,
    Int8x4Packed,
    Uint8x4Packed,
}

macro_rules! scalar_names {
    ($($($name:literal)|* => $scalar:ident,)*) => {
        impl ScalarName {
            pub const NAMES: &[&str] = &[$($($name,)*)*];

            fn from_name(name: &str) -> Option<ScalarName> {
                match name {
                    $($($name)|* => Some(ScalarName::$scalar),)*
                    _ => None,
                }
            }
        }
    };
}

scalar_names! {
    "bool" => Bool,
    "int" | "int32_t" => Int,
    "uint" | "dword" | "uint32_t" => Uint,
    "half" => Half,
    "float" | "float32_t" => Float,
    "double" | "float64_t" => Double,
    "min10float" => Min10Float,
    "min16float" => Min16Float,
    "min12int" => Min12Int,
    "min16int" => Min16Int,
    "min16uint" => Min16Uint,
    "int16_t" => Int16,
    "uint16_t" => Uint16,
    "int64_t" => Int64,
    "uint64_t" => Uint64,
    "float16_t" => Float16,
    "int8_t4_packed" => Int8x4Packed,
    "uint8_t4_packed" => Uint8x4Packed,
}

impl ScalarName {
    /// What `unsigned` makes of the type, if it is an integer.
    pub fn unsigned(self) -> Option<ScalarName> {
        match self {
            ScalarName::Int | ScalarName::Uint => Some(ScalarName::Uint),
            ScalarName::Min16Int | ScalarName::Min16Uint => Some(ScalarName::Min16Uint),
            ScalarName::Int16 | ScalarName::Uint16 => Some(ScalarName::Uint16),
            ScalarName::Int64 | ScalarName::Uint64 => Some(ScalarName::Uint64),
            _ => None,
        }
    }
}

/// Every dimension is from 1 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Rows, then columns. Elements are always numbered row by row, whatever the orientation in memory.
    Matrix(u8, u8),
}

impl Shape {
    #[inline]
    pub const fn count(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(length) => length as u32,
            Shape::Matrix(rows, columns) => (rows * columns) as u32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NumericType {
    pub scalar: ScalarName,
    pub shape: Shape,
}

impl NumericType {
    /// Reads a name such as `uint`, `float3` or `min16float3x4`.
    pub fn from_name(name: &str) -> Option<NumericType> {
        let (stem, shape) = match name.as_bytes() {
            [stem @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                (stem, Shape::Matrix(rows - b'0', columns - b'0'))
            }
            [stem @ .., size @ b'1'..=b'4'] => (stem, Shape::Vector(size - b'0')),
            stem => (stem, Shape::Scalar),
        };
        let scalar = ScalarName::from_name(&name[..stem.len()])?;
        Some(NumericType { scalar, shape })
    }
}

macro_rules! builtin_types {
    (templates { $($template:ident $(= $template_name:literal)?,)* } plain { $($plain:ident $(= $plain_name:literal)?,)* }) => {
        /// Every built-in type name that is not a [`NumericType`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BuiltinType {
            $($template,)*
            $($plain,)*
        }

        impl BuiltinType {
            pub const ALL: &[BuiltinType] = &[$(BuiltinType::$template,)* $(BuiltinType::$plain,)*];

            /// In the order of [`BuiltinType::ALL`].
            pub const NAMES: &[&str] = &[
                $([$($template_name,)? stringify!($template)][0],)*
                $([$($plain_name,)? stringify!($plain)][0],)*
            ];

            /// Whether the name may be followed by template arguments.
            pub fn is_template(self) -> bool {
                matches!(self, $(BuiltinType::$template)|*)
            }
        }
    };
}

builtin_types! {
    templates {
        Vector = "vector", Matrix = "matrix",
        Buffer, RWBuffer, RasterizerOrderedBuffer,
        StructuredBuffer, RWStructuredBuffer, RasterizerOrderedStructuredBuffer,
        AppendStructuredBuffer, ConsumeStructuredBuffer,
        ConstantBuffer, TextureBuffer,
        Texture1D, Texture1DArray, Texture2D, Texture2DArray, Texture2DMS, Texture2DMSArray, Texture3D,
        TextureCube, TextureCubeArray,
        RWTexture1D, RWTexture1DArray, RWTexture2D, RWTexture2DArray, RWTexture2DMS, RWTexture2DMSArray, RWTexture3D,
        RasterizerOrderedTexture1D, RasterizerOrderedTexture1DArray,
        RasterizerOrderedTexture2D, RasterizerOrderedTexture2DArray, RasterizerOrderedTexture3D,
        FeedbackTexture2D, FeedbackTexture2DArray,
        InputPatch, OutputPatch, PointStream, LineStream, TriangleStream,
        RayQuery,
        DispatchNodeInputRecord, RWDispatchNodeInputRecord, GroupNodeInputRecords, RWGroupNodeInputRecords,
        ThreadNodeInputRecord, RWThreadNodeInputRecord, NodeOutput, NodeOutputArray,
        GroupNodeOutputRecords, ThreadNodeOutputRecords,
    }
    plain {
        String = "string",
        ByteAddressBuffer, RWByteAddressBuffer, RasterizerOrderedByteAddressBuffer,
        SamplerState, SamplerComparisonState, Sampler = "sampler",
        FeedbackMinMip = "SAMPLER_FEEDBACK_MIN_MIP", FeedbackMipRegionUsed = "SAMPLER_FEEDBACK_MIP_REGION_USED",
        RaytracingAccelerationStructure, RayDesc, BuiltInTriangleIntersectionAttributes,
        RayFlag = "RAY_FLAG", CommittedStatus = "COMMITTED_STATUS", CandidateType = "CANDIDATE_TYPE",
        StateObjectConfig, GlobalRootSignature, LocalRootSignature, SubobjectToExportsAssociation,
        RaytracingShaderConfig, RaytracingPipelineConfig, RaytracingPipelineConfig1,
        TriangleHitGroup, ProceduralPrimitiveHitGroup,
        EmptyNodeInput, EmptyNodeOutput, EmptyNodeOutputArray,
    }
}

impl BuiltinType {
    pub fn name(self) -> &'static str {
        BuiltinType::NAMES[self as usize]
    }
}
