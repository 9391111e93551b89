//! The table of the built-in objects' methods.

use crate::objects::ObjectKind::{self, *};

macro_rules! methods {
    ($($name:ident $help:literal { $($objects:expr => $overload:literal),* $(,)? })*) => {
        /// Each is named as in HLSL.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Method { $(#[doc = $help] $name),* }

        static ROWS: &[Row] =
            &[$(Row { name: stringify!($name), help: $help, overloads: &[$(($objects, $overload)),*] }),*];

        impl Method {
            pub const ALL: &[Method] = &[$(Method::$name),*];

            pub fn from_name(name: &str) -> Option<Method> {
                match name {
                    $(stringify!($name) => Some(Method::$name),)*
                    _ => None,
                }
            }
        }
    };
}

struct Row {
    name: &'static str,
    help: &'static str,
    /// Each overload, after the set of objects that have it.
    overloads: &'static [(u64, &'static str)],
}

impl Method {
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn help(self) -> &'static str {
        ROWS[self as usize].help
    }

    /// None, if this kind of object lacks the method.
    pub fn overloads(self, kind: ObjectKind) -> impl Iterator<Item = &'static str> {
        ROWS[self as usize].overloads.iter().filter(move |row| row.0 & set(&[kind]) != 0).map(|row| row.1)
    }
}

const fn set(kinds: &[ObjectKind]) -> u64 {
    match kinds {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u8 | set(rest),
    }
}

const PLANAR: u64 = set(&[Texture2D, Texture2DArray]);
const CUBES: u64 = set(&[TextureCube, TextureCubeArray]);
const GATHERED: u64 = PLANAR | CUBES;
const COMPARED: u64 = GATHERED | set(&[Texture1D, Texture1DArray]);
const SAMPLED: u64 = COMPARED | set(&[Texture3D]);
const MIPPED: u64 = SAMPLED & !CUBES;
const WRITABLE_MULTISAMPLED: u64 = set(&[RWTexture2DMS, RWTexture2DMSArray]);
const MULTISAMPLED: u64 = WRITABLE_MULTISAMPLED | set(&[Texture2DMS, Texture2DMSArray]);
const TWO_COORDINATES: u64 = set(&[Texture2DMS, RWTexture2DMS]);
const ONE_SIZE: u64 = set(&[Texture1D, RWTexture1D, RasterizerOrderedTexture1D]);
const TWO_SIZES: u64 = set(&[
    Texture1DArray,
    RWTexture1DArray,
    RasterizerOrderedTexture1DArray,
    Texture2D,
    RWTexture2D,
    RasterizerOrderedTexture2D,
    TextureCube,
    FeedbackTexture2D,
]);
const THREE_SIZES: u64 = set(&[
    Texture2DArray,
    RWTexture2DArray,
    RasterizerOrderedTexture2DArray,
    Texture3D,
    RWTexture3D,
    RasterizerOrderedTexture3D,
    TextureCubeArray,
    FeedbackTexture2DArray,
]);
const WRITABLE_TEXTURES: u64 = (ONE_SIZE | TWO_SIZES | THREE_SIZES) & !SAMPLED & !FEEDBACK;
const FEEDBACK: u64 = set(&[FeedbackTexture2D, FeedbackTexture2DArray]);
const TYPED_BUFFERS: u64 = set(&[Buffer, RWBuffer, RasterizerOrderedBuffer]);
const WRITABLE_BYTES: u64 = set(&[RWByteAddressBuffer, RasterizerOrderedByteAddressBuffer]);
const BYTES: u64 = WRITABLE_BYTES | set(&[ByteAddressBuffer]);
const COUNTED: u64 = set(&[RWStructuredBuffer, RasterizerOrderedStructuredBuffer]);
const STRUCTURED: u64 = COUNTED | set(&[StructuredBuffer]);
const APPEND: u64 = set(&[AppendStructuredBuffer]);
const CONSUME: u64 = set(&[ConsumeStructuredBuffer]);
const STREAMS: u64 = set(&[PointStream, LineStream, TriangleStream]);
const QUERY: u64 = set(&[RayQuery]);

methods! {
    // Sampling.
    Sample "Filters the texture, with a mip level from derivatives." {
        SAMPLED => "T(SamplerState s, float<P> at, [int<O> offset, float clamp, out uint status)",
    }
    SampleBias "Filters the texture, with a bias added to the mip level." {
        SAMPLED => "T(SamplerState s, float<P> at, float bias, [int<O> offset, float clamp, out uint status)",
    }
    SampleGrad "Filters the texture, with a mip level from the given gradients." {
        SAMPLED => "T(SamplerState s, float<P> at, float<D> ddx, float<D> ddy, [int<O> offset, float clamp, out uint \
            status)",
    }
    SampleLevel "Filters the texture at the given mip level." {
        SAMPLED => "T(SamplerState s, float<P> at, float level, [int<O> offset, out uint status)",
    }
    SampleCmp "Compares texels with a value, and filters the outcomes." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, float clamp, out \
            uint status)",
    }
    SampleCmpBias "SampleCmp with a bias added to the mip level." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, float bias, [int<O> offset, float \
            clamp, out uint status)",
    }
    SampleCmpGrad "SampleCmp with a mip level from the given gradients." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, float<D> ddx, float<D> ddy, [int<O> \
            offset, float clamp, out uint status)",
    }
    SampleCmpLevel "SampleCmp at the given mip level." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, float level, [int<O> offset, out \
            uint status)",
    }
    SampleCmpLevelZero "SampleCmp at the largest mip level." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint status)",
    }
    CalculateLevelOfDetail "The mip level that Sample would use." { SAMPLED => "float(sampler s, float<D> at)" }
    CalculateLevelOfDetailUnclamped "The mip level that Sample would use, before any limit." {
        SAMPLED => "float(sampler s, float<D> at)",
    }
    Gather "The first channel of the four nearest texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
    }
    GatherRed "The red channel of four texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
        PLANAR => "texel<4>(SamplerState s, float<P> at, int2 offset1, int2 offset2, int2 offset3, int2 offset4, \
            [out uint status)",
    }
    GatherGreen "The green channel of four texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
        PLANAR => "texel<4>(SamplerState s, float<P> at, int2 offset1, int2 offset2, int2 offset3, int2 offset4, \
            [out uint status)",
    }
    GatherBlue "The blue channel of four texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
        PLANAR => "texel<4>(SamplerState s, float<P> at, int2 offset1, int2 offset2, int2 offset3, int2 offset4, \
            [out uint status)",
    }
    GatherAlpha "The alpha channel of four texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
        PLANAR => "texel<4>(SamplerState s, float<P> at, int2 offset1, int2 offset2, int2 offset3, int2 offset4, \
            [out uint status)",
    }
    GatherCmp "The first channel of the four nearest texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
    }
    GatherCmpRed "The red channel of four texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
        PLANAR => "texel<4>(SamplerComparisonState s, float<P> at, float compare, int2 offset1, int2 offset2, int2 \
            offset3, int2 offset4, [out uint status)",
    }
    GatherCmpGreen "The green channel of four texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
        PLANAR => "texel<4>(SamplerComparisonState s, float<P> at, float compare, int2 offset1, int2 offset2, int2 \
            offset3, int2 offset4, [out uint status)",
    }
    GatherCmpBlue "The blue channel of four texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
        PLANAR => "texel<4>(SamplerComparisonState s, float<P> at, float compare, int2 offset1, int2 offset2, int2 \
            offset3, int2 offset4, [out uint status)",
    }
    GatherCmpAlpha "The alpha channel of four texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
        PLANAR => "texel<4>(SamplerComparisonState s, float<P> at, float compare, int2 offset1, int2 offset2, int2 \
            offset3, int2 offset4, [out uint status)",
    }
    GatherRaw "The unconverted bits of the four nearest texels." {
        PLANAR => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
    }
    GetSamplePosition "Where a sample lies, from the centre of its pixel." { MULTISAMPLED => "float2(int sample)" }
    WriteSamplerFeedback "Records what Sample would read." {
        FEEDBACK => "void(paired texture, SamplerState s, float<P> at, [float clamp)",
    }
    WriteSamplerFeedbackBias "Records what SampleBias would read." {
        FEEDBACK => "void(paired texture, SamplerState s, float<P> at, float bias, [float clamp)",
    }
    WriteSamplerFeedbackGrad "Records what SampleGrad would read." {
        FEEDBACK => "void(paired texture, SamplerState s, float<P> at, float<D> ddx, float<D> ddy, [float clamp)",
    }
    WriteSamplerFeedbackLevel "Records what SampleLevel would read." {
        FEEDBACK => "void(paired texture, SamplerState s, float<P> at, float level)",
    }

    // Sizes, loads and stores.
    GetDimensions "The size of the resource, or of one of its mip levels." {
        TYPED_BUFFERS | BYTES => "void(out uint size)",
        STRUCTURED | APPEND | CONSUME => "void(out uint count, out uint stride)",
        ONE_SIZE => "void(out size width)",
        TWO_SIZES => "void(out size width, out size height)",
        THREE_SIZES => "void(out size width, out size height, out size depth)",
        MULTISAMPLED & TWO_COORDINATES => "void(out size width, out size height, out size samples)",
        MULTISAMPLED & !TWO_COORDINATES => "void(out size width, out size height, out size slices, out size \
            samples)",
        SAMPLED & ONE_SIZE => "void(uint level, out size width, out size levels)",
        SAMPLED & TWO_SIZES => "void(uint level, out size width, out size height, out size levels)",
        SAMPLED & THREE_SIZES => "void(uint level, out size width, out size height, out size depth, out size \
            levels)",
    }
    Load "Reads one element, without filtering." {
        MIPPED => "T(int<L> at, [int<O> offset, out uint status)",
        MULTISAMPLED & !WRITABLE_MULTISAMPLED => "T(int<P> at, int sample, [int<O> offset, out uint status)",
        WRITABLE_MULTISAMPLED => "T(int<P> at, int sample, [out uint status)",
        WRITABLE_TEXTURES | TYPED_BUFFERS | STRUCTURED => "T(int<P> at, [out uint status)",
        BYTES => "U(uint offset, [out uint status)",
    }
    Load2 "Reads 2 words." { BYTES => "uint2(uint offset, [out uint status)" }
    Load3 "Reads 3 words." { BYTES => "uint3(uint offset, [out uint status)" }
    Load4 "Reads 4 words." { BYTES => "uint4(uint offset, [out uint status)" }
    Store "Writes a value at a byte offset." { WRITABLE_BYTES => "void(uint offset, U value)" }
    Store2 "Writes 2 words." { WRITABLE_BYTES => "void(uint offset, uint2 value)" }
    Store3 "Writes 3 words." { WRITABLE_BYTES => "void(uint offset, uint3 value)" }
    Store4 "Writes 4 words." { WRITABLE_BYTES => "void(uint offset, uint4 value)" }
    IncrementCounter "Adds 1 to the counter, and gives the value before." { COUNTED => "uint()" }
    DecrementCounter "Takes 1 from the counter, and gives the value after." { COUNTED => "uint()" }
    Append "Adds an element to a buffer, or a vertex to a stream." { APPEND | STREAMS => "void(T value)" }
    Consume "Takes the last element." { CONSUME => "T()" }
    RestartStrip "Ends the strip, so that the next vertex starts another." { STREAMS => "void()" }

    // Atomics on bytes.
    InterlockedAdd "Adds, atomically." { WRITABLE_BYTES => "void(uint offset, uint value, [out uint original)" }
    InterlockedAnd "Applies a bitwise and, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint value, [out uint original)",
    }
    InterlockedOr "Applies a bitwise or, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint value, [out uint original)",
    }
    InterlockedXor "Applies a bitwise exclusive or, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint value, [out uint original)",
    }
    InterlockedMin "Keeps the lesser value, atomically." {
        WRITABLE_BYTES => "void(uint offset, word value, [out uint original)",
    }
    InterlockedMax "Keeps the greater value, atomically." {
        WRITABLE_BYTES => "void(uint offset, word value, [out uint original)",
    }
    InterlockedExchange "Exchanges a value, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint value, out uint original)",
    }
    InterlockedCompareStore "Stores if the expected value is there, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint expected, uint value)",
    }
    InterlockedCompareExchange "Exchanges if the expected value is there, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint expected, uint value, out uint original)",
    }
    InterlockedAdd64 "Adds on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, [out uint64_t original)",
    }
    InterlockedAnd64 "Applies a bitwise and on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, [out uint64_t original)",
    }
    InterlockedOr64 "Applies a bitwise or on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, [out uint64_t original)",
    }
    InterlockedXor64 "Applies a bitwise exclusive or on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, [out uint64_t original)",
    }
    InterlockedMin64 "Keeps the lesser value on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, wide value, [out uint64_t original)",
    }
    InterlockedMax64 "Keeps the greater value on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, wide value, [out uint64_t original)",
    }
    InterlockedExchange64 "Exchanges a value on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, out uint64_t original)",
    }
    InterlockedCompareStore64 "Stores if the expected value is there, atomically on 64 bits." {
        WRITABLE_BYTES => "void(uint offset, uint64_t expected, uint64_t value)",
    }
    InterlockedCompareExchange64 "Exchanges if the expected value is there, atomically on 64 bits." {
        WRITABLE_BYTES => "void(uint offset, uint64_t expected, uint64_t value, out uint64_t original)",
    }
    InterlockedExchangeFloat "Exchanges a float, atomically." {
        WRITABLE_BYTES => "void(uint offset, float value, out float original)",
    }
    InterlockedCompareStoreFloatBitwise "InterlockedCompareStore on the bits of floats." {
        WRITABLE_BYTES => "void(uint offset, float expected, float value)",
    }
    InterlockedCompareExchangeFloatBitwise "InterlockedCompareExchange on the bits of floats." {
        WRITABLE_BYTES => "void(uint offset, float expected, float value, out float original)",
    }

    // Ray queries.
    TraceRayInline "Sets the query up for a ray." {
        QUERY => "void(RaytracingAccelerationStructure scene, uint flags, uint instance_mask, RayDesc ray)",
    }
    Proceed "Traces on, and says whether a candidate needs a decision." { QUERY => "bool()" }
    Abort "Stops the search." { QUERY => "void()" }
    CommitNonOpaqueTriangleHit "Accepts the candidate triangle." { QUERY => "void()" }
    CommitProceduralPrimitiveHit "Accepts the candidate primitive at a distance." { QUERY => "void(float t)" }
    CommittedStatus "What kind of hit is committed, if any." { QUERY => "uint()" }
    CandidateType "Whether the candidate is a triangle or procedural." { QUERY => "uint()" }
    CandidateProceduralPrimitiveNonOpaque "Whether the candidate is not opaque." { QUERY => "bool()" }
    CandidateTriangleRayT "The distance of the candidate triangle." { QUERY => "float()" }
    CommittedRayT "The distance of the committed hit." { QUERY => "float()" }
    RayFlags "The flags of the ray." { QUERY => "uint()" }
    RayTMin "The distance at which the ray starts." { QUERY => "float()" }
    WorldRayOrigin "Where the ray starts, in world space." { QUERY => "float3()" }
    WorldRayDirection "Where the ray points, in world space." { QUERY => "float3()" }
    CandidateObjectToWorld3x4 "The transform to world space of the candidate." { QUERY => "float3x4()" }
    CandidateObjectToWorld4x3 "The transposed transform to world space of the candidate." { QUERY => "float4x3()" }
    CandidateWorldToObject3x4 "The transform to object space of the candidate." { QUERY => "float3x4()" }
    CandidateWorldToObject4x3 "The transposed transform to object space of the candidate." { QUERY => "float4x3()" }
    CandidateTriangleFrontFace "Whether the candidate faces the ray." { QUERY => "bool()" }
    CandidateTriangleBarycentrics "Where in its triangle the candidate is." { QUERY => "float2()" }
    CandidateInstanceIndex "The number of the instance of the candidate." { QUERY => "uint()" }
    CandidateInstanceID "The application's number for the instance of the candidate." { QUERY => "uint()" }
    CandidateGeometryIndex "The number of the geometry of the candidate." { QUERY => "uint()" }
    CandidatePrimitiveIndex "The number of the primitive of the candidate." { QUERY => "uint()" }
    CandidateObjectRayOrigin "Where the ray starts, in the space of the candidate." { QUERY => "float3()" }
    CandidateObjectRayDirection "Where the ray points, in the space of the candidate." { QUERY => "float3()" }
    CandidateInstanceContributionToHitGroupIndex "The hit group offset of the candidate." { QUERY => "uint()" }
    CommittedObjectToWorld3x4 "The transform to world space of the committed hit." { QUERY => "float3x4()" }
    CommittedObjectToWorld4x3 "The transposed transform to world space of the committed hit." { QUERY => "float4x3()" }
    CommittedWorldToObject3x4 "The transform to object space of the committed hit." { QUERY => "float3x4()" }
    CommittedWorldToObject4x3 "The transposed transform to object space of the committed hit." { QUERY => "float4x3()" }
    CommittedTriangleFrontFace "Whether the committed hit faces the ray." { QUERY => "bool()" }
    CommittedTriangleBarycentrics "Where in its triangle the committed hit is." { QUERY => "float2()" }
    CommittedInstanceIndex "The number of the instance of the committed hit." { QUERY => "uint()" }
    CommittedInstanceID "The application's number for the instance of the committed hit." { QUERY => "uint()" }
    CommittedGeometryIndex "The number of the geometry of the committed hit." { QUERY => "uint()" }
    CommittedPrimitiveIndex "The number of the primitive of the committed hit." { QUERY => "uint()" }
    CommittedObjectRayOrigin "Where the ray starts, in the space of the committed hit." { QUERY => "float3()" }
    CommittedObjectRayDirection "Where the ray points, in the space of the committed hit." { QUERY => "float3()" }
    CommittedInstanceContributionToHitGroupIndex "The hit group offset of the committed hit." { QUERY => "uint()" }
}
