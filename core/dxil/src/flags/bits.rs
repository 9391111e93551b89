//! The shader flags, and the feature bits that a container derives from them.

#[derive(Debug)]
pub struct FlagInfo {
    pub flag: ShaderFlags,
    /// The name that LLVM prints.
    pub name: &'static str,
    /// The bit's number in the feature word of the SFI0 part, if it has one.
    pub feature_bit: Option<u8>,
    /// The words that disassemblers print for it.
    pub description: &'static str,
}

macro_rules! shader_flags {
    ($($flag:ident = $bit:literal $(feature $feature:literal)?, $name:literal, $description:literal;)*) => {
        bitflags::bitflags! {
            /// The 64-bit word under tag 0 of an entry's properties.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct ShaderFlags: u64 {
                $(#[doc = $description] const $flag = 1 << $bit;)*
            }
        }

        /// Every flag, in the order of its bit.
        pub static FLAGS: &[FlagInfo] = &[$(FlagInfo {
            flag: ShaderFlags::$flag,
            name: $name,
            feature_bit: [$(Some($feature),)? None][0],
            description: $description,
        }),*];
    };
}

shader_flags! {
    DISABLE_OPTIMIZATIONS = 0, "DisableOptimizations", "Disable shader optimizations";
    DISABLE_MATH_REFACTORING = 1, "DisableMathRefactoring", "Disable math refactoring";
    DOUBLES = 2 feature 0, "Doubles", "Double-precision floating point";
    FORCE_EARLY_DEPTH_STENCIL = 3, "ForceEarlyDepthStencil", "Force early depth-stencil test";
    RAW_AND_STRUCTURED_BUFFERS = 4, "EnableRawAndStructuredBuffers", "Raw and structured buffers";
    LOW_PRECISION_PRESENT = 5, "LowPrecisionPresent", "Low-precision data types present";
    DOUBLE_EXTENSIONS = 6 feature 5, "DX11_1_DoubleExtensions", "Double-precision extensions for 11.1";
    MSAD = 7 feature 6, "DX11_1_ShaderExtensions", "Shader extensions for 11.1";
    ALL_RESOURCES_BOUND = 8, "AllResourcesBound", "All resources bound for the duration of shader execution";
    VIEWPORT_AND_RT_ARRAY_INDEX = 9 feature 13, "ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer",
        "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer";
    INNER_COVERAGE = 10 feature 10, "InnerCoverage", "PS Inner Coverage";
    STENCIL_REF = 11 feature 9, "StencilRef", "PS Output Stencil Ref";
    TILED_RESOURCES = 12 feature 8, "TiledResources", "Tiled resources";
    TYPED_UAV_LOAD_FORMATS = 13 feature 11, "TypedUAVLoadAdditionalFormats", "Typed UAV Load Additional Formats";
    LEVEL_9_COMPARISON_FILTERING = 14 feature 7, "LEVEL9ComparisonFiltering",
        "Comparison filtering for feature level 9";
    MAX_64_UAVS = 15 feature 3, "Max64UAVs", "64 UAV slots";
    UAVS_AT_EVERY_STAGE = 16 feature 2, "UAVsAtEveryStage", "UAVs at every shader stage";
    RAW_AND_STRUCTURED_VIA_4X = 17 feature 1, "ComputeShadersPlusRawAndStructuredBuffers", "Raw and Structured buffers";
    ROVS = 18 feature 12, "ROVs", "Raster Ordered UAVs";
    WAVE_OPS = 19 feature 14, "WaveOps", "Wave level operations";
    INT64_OPS = 20 feature 15, "Int64Ops", "64-Bit integer";
    VIEW_ID = 21 feature 16, "ViewID", "View Instancing";
    BARYCENTRICS = 22 feature 17, "Barycentrics", "Barycentrics";
    NATIVE_LOW_PRECISION = 23, "NativeLowPrecisionMode", "Enable native low-precision data types";
    SHADING_RATE = 24 feature 19, "ShadingRate", "Shading Rate";
    RAYTRACING_TIER_1_1 = 25 feature 20, "Raytracing_Tier_1_1", "Raytracing tier 1.1 features";
    SAMPLER_FEEDBACK = 26 feature 21, "SamplerFeedback", "Sampler feedback";
    ATOMIC64_ON_TYPED_RESOURCE = 27 feature 22, "AtomicInt64OnTypedResource", "64-bit Atomics on Typed Resources";
    ATOMIC64_ON_GROUP_SHARED = 28 feature 23, "AtomicInt64OnGroupShared", "64-bit Atomics on Group Shared";
    DERIVATIVES_IN_MESH_AND_AMP = 29 feature 24, "DerivativesInMeshAndAmpShaders",
        "Derivatives in mesh and amplification shaders";
    RESOURCE_HEAP_INDEXING = 30 feature 25, "ResourceDescriptorHeapIndexing", "Resource descriptor heap indexing";
    SAMPLER_HEAP_INDEXING = 31 feature 26, "SamplerDescriptorHeapIndexing", "Sampler descriptor heap indexing";
    ATOMIC64_ON_HEAP_RESOURCE = 32 feature 28, "AtomicInt64OnHeapResource", "64-bit Atomics on Heap Resources";
    RES_MAY_NOT_ALIAS = 33, "ResMayNotAlias", "Any UAV may not alias any other UAV";
    ADVANCED_TEXTURE_OPS = 34 feature 29, "AdvancedTextureOps", "Advanced Texture Ops";
    WRITEABLE_MSAA_TEXTURES = 35 feature 30, "WriteableMSAATextures", "Writeable MSAA Textures";
    SAMPLE_CMP_GRADIENT_OR_BIAS = 37 feature 31, "SampleCmpGradientOrBias", "SampleCmp with gradient or bias";
    EXTENDED_COMMAND_INFO = 38 feature 32, "ExtendedCommandInfo", "Extended command info";
    USES_DERIVATIVES = 39 feature 40, "UsesDerivatives", "Function uses derivatives";
    REQUIRES_GROUP = 40 feature 41, "RequiresGroup", "Function requires a visible group";
}

impl ShaderFlags {
    /// Flags that describe one function of a library, and are not kept in a module's word.
    pub const PER_FUNCTION: ShaderFlags = ShaderFlags::USES_DERIVATIVES.union(ShaderFlags::REQUIRES_GROUP);

    pub const MINIMUM_PRECISION_FEATURE: u64 = 1 << 4;
    pub const NATIVE_LOW_PRECISION_FEATURE: u64 = 1 << 18;

    pub fn infos(self) -> impl Iterator<Item = &'static FlagInfo> {
        FLAGS.iter().filter(move |info| self.contains(info.flag))
    }

    /// The optional features that a device must have: the word of the SFI0 part.
    pub fn features(self) -> u64 {
        let precision = match (self.contains(Self::LOW_PRECISION_PRESENT), self.contains(Self::NATIVE_LOW_PRECISION)) {
            (false, _) => 0,
            (true, false) => Self::MINIMUM_PRECISION_FEATURE,
            (true, true) => Self::NATIVE_LOW_PRECISION_FEATURE,
        };
        self.infos().filter_map(|info| info.feature_bit).fold(precision, |word, bit| word | 1 << bit)
    }
}
