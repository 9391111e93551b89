//! The table of the built-in objects' methods. A row is `Name "help" { objects => "overload", ... } => Lowering;`.

use dxil::ops::Op;
use dxil::resource::ResourceKind as Resource;

use super::lowering::SampleArgument::{Bias, Gradient, Scalar};
use super::lowering::{AtomicOp, MethodLowering};
use crate::objects::ObjectKind::{self, *};

macro_rules! methods {
    ($($name:ident $help:literal { $($objects:expr => $overload:literal),* $(,)? } => $lowering:expr;)*) => {
        /// Each is named as in HLSL.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Method { $(#[doc = $help] $name),* }

        static ROWS: &[Row] = &[$(Row {
            name: stringify!($name),
            help: $help,
            overloads: &[$(($objects, $overload)),*],
            lowering: {
                use MethodLowering::*;
                $lowering
            },
        }),*];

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
    lowering: MethodLowering,
}

impl Method {
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn help(self) -> &'static str {
        ROWS[self as usize].help
    }

    pub fn lowering(self) -> MethodLowering {
        ROWS[self as usize].lowering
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

/// Every kind of object that DXIL makes one of these kinds of resource.
const fn resources(kinds: &[Resource]) -> u64 {
    match kinds {
        [] => 0,
        [first, rest @ ..] => rows_with(ObjectKind::ALL, *first) | resources(rest),
    }
}

const fn rows_with(kinds: &[ObjectKind], resource: Resource) -> u64 {
    match kinds {
        [] => 0,
        [first, rest @ ..] if first.is_resource() && first.resource_kind() as u32 == resource as u32 => {
            set(&[*first]) | rows_with(rest, resource)
        }
        [_, rest @ ..] => rows_with(rest, resource),
    }
}

const fn writable(kinds: &[ObjectKind]) -> u64 {
    match kinds {
        [] => 0,
        [first, rest @ ..] if first.is_writable() => set(&[*first]) | writable(rest),
        [_, rest @ ..] => writable(rest),
    }
}

const WRITABLE: u64 = writable(ObjectKind::ALL);
const PLANAR: u64 = resources(&[Resource::Texture2D, Resource::Texture2DArray]) & !WRITABLE;
const CUBES: u64 = resources(&[Resource::TextureCube, Resource::TextureCubeArray]);
const GATHERED: u64 = PLANAR | CUBES;
const COMPARED: u64 = GATHERED | resources(&[Resource::Texture1D, Resource::Texture1DArray]) & !WRITABLE;
const SAMPLED: u64 = COMPARED | resources(&[Resource::Texture3D]) & !WRITABLE;
const MIPPED: u64 = SAMPLED & !CUBES;
const MULTISAMPLED: u64 = resources(&[Resource::Texture2DMS, Resource::Texture2DMSArray]);
const WRITABLE_MULTISAMPLED: u64 = MULTISAMPLED & WRITABLE;
const TWO_COORDINATES: u64 = resources(&[Resource::Texture2DMS]);
const ONE_SIZE: u64 = resources(&[Resource::Texture1D]);
const TWO_SIZES: u64 =
    resources(&[Resource::Texture1DArray, Resource::Texture2D, Resource::TextureCube, Resource::FeedbackTexture2D]);
const THREE_SIZES: u64 = resources(&[
    Resource::Texture2DArray,
    Resource::Texture3D,
    Resource::TextureCubeArray,
    Resource::FeedbackTexture2DArray,
]);
const WRITABLE_TEXTURES: u64 = (ONE_SIZE | TWO_SIZES | THREE_SIZES) & WRITABLE & !FEEDBACK;
const FEEDBACK: u64 = resources(&[Resource::FeedbackTexture2D, Resource::FeedbackTexture2DArray]);
const TYPED_BUFFERS: u64 = resources(&[Resource::TypedBuffer]);
const BYTES: u64 = resources(&[Resource::RawBuffer]);
const WRITABLE_BYTES: u64 = BYTES & WRITABLE;
const APPEND: u64 = set(&[AppendStructuredBuffer]);
const CONSUME: u64 = set(&[ConsumeStructuredBuffer]);
const STRUCTURED: u64 = resources(&[Resource::StructuredBuffer]) & !APPEND & !CONSUME;
const COUNTED: u64 = STRUCTURED & WRITABLE;
const STREAMS: u64 = set(&[PointStream, LineStream, TriangleStream]);
const QUERY: u64 = set(&[RayQuery]);
const ONE_RECORD: u64 =
    set(&[DispatchNodeInputRecord, RWDispatchNodeInputRecord, ThreadNodeInputRecord, RWThreadNodeInputRecord]);
const GROUP_RECORDS: u64 = set(&[GroupNodeInputRecords, RWGroupNodeInputRecords]);
const OUTPUT_RECORDS: u64 = set(&[GroupNodeOutputRecords, ThreadNodeOutputRecords]);
const OUTPUT: u64 = set(&[NodeOutput]);
const EMPTY_OUTPUT: u64 = set(&[EmptyNodeOutput]);

methods! {
    // Sampling.
    Sample "Filters the texture, with a mip level from derivatives." {
        SAMPLED => "T(SamplerState s, float<P> at, [int<O> offset, float clamp, out uint status)",
    } => Sample(Op::Sample, &[]);
    SampleBias "Filters the texture, with a bias added to the mip level." {
        SAMPLED => "T(SamplerState s, float<P> at, float bias, [int<O> offset, float clamp, out uint status)",
    } => Sample(Op::SampleBias, &[Bias]);
    SampleGrad "Filters the texture, with a mip level from the given gradients." {
        SAMPLED => "T(SamplerState s, float<P> at, float<D> ddx, float<D> ddy, [int<O> offset, float clamp, out uint \
            status)",
    } => Sample(Op::SampleGrad, &[Gradient, Gradient]);
    SampleLevel "Filters the texture at the given mip level." {
        SAMPLED => "T(SamplerState s, float<P> at, float level, [int<O> offset, out uint status)",
    } => Sample(Op::SampleLevel, &[Scalar]);
    SampleCmp "Compares texels with a value, and filters the outcomes." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, float clamp, out \
            uint status)",
    } => Sample(Op::SampleCmp, &[Scalar]);
    SampleCmpBias "SampleCmp with a bias added to the mip level." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, float bias, [int<O> offset, float \
            clamp, out uint status)",
    } => Sample(Op::SampleCmpBias, &[Scalar, Bias]);
    SampleCmpGrad "SampleCmp with a mip level from the given gradients." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, float<D> ddx, float<D> ddy, [int<O> \
            offset, float clamp, out uint status)",
    } => Sample(Op::SampleCmpGrad, &[Scalar, Gradient, Gradient]);
    SampleCmpLevel "SampleCmp at the given mip level." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, float level, [int<O> offset, out \
            uint status)",
    } => Sample(Op::SampleCmpLevel, &[Scalar, Scalar]);
    SampleCmpLevelZero "SampleCmp at the largest mip level." {
        COMPARED => "float(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint status)",
    } => Sample(Op::SampleCmpLevelZero, &[Scalar]);
    CalculateLevelOfDetail "The mip level that Sample would use." { SAMPLED => "float(sampler s, float<D> at)" }
        => LevelOfDetail { is_clamped: true };
    CalculateLevelOfDetailUnclamped "The mip level that Sample would use, before any limit." {
        SAMPLED => "float(sampler s, float<D> at)",
    } => LevelOfDetail { is_clamped: false };
    Gather "The first channel of the four nearest texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
    } => Gather(Op::TextureGather, Some(0));
    GatherRed "The red channel of four texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
        PLANAR => "texel<4>(SamplerState s, float<P> at, int2 offset1, int2 offset2, int2 offset3, int2 offset4, \
            [out uint status)",
    } => Gather(Op::TextureGather, Some(0));
    GatherGreen "The green channel of four texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
        PLANAR => "texel<4>(SamplerState s, float<P> at, int2 offset1, int2 offset2, int2 offset3, int2 offset4, \
            [out uint status)",
    } => Gather(Op::TextureGather, Some(1));
    GatherBlue "The blue channel of four texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
        PLANAR => "texel<4>(SamplerState s, float<P> at, int2 offset1, int2 offset2, int2 offset3, int2 offset4, \
            [out uint status)",
    } => Gather(Op::TextureGather, Some(2));
    GatherAlpha "The alpha channel of four texels." {
        GATHERED => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
        PLANAR => "texel<4>(SamplerState s, float<P> at, int2 offset1, int2 offset2, int2 offset3, int2 offset4, \
            [out uint status)",
    } => Gather(Op::TextureGather, Some(3));
    GatherCmp "The first channel of the four nearest texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
    } => Gather(Op::TextureGatherCmp, Some(0));
    GatherCmpRed "The red channel of four texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
        PLANAR => "texel<4>(SamplerComparisonState s, float<P> at, float compare, int2 offset1, int2 offset2, int2 \
            offset3, int2 offset4, [out uint status)",
    } => Gather(Op::TextureGatherCmp, Some(0));
    GatherCmpGreen "The green channel of four texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
        PLANAR => "texel<4>(SamplerComparisonState s, float<P> at, float compare, int2 offset1, int2 offset2, int2 \
            offset3, int2 offset4, [out uint status)",
    } => Gather(Op::TextureGatherCmp, Some(1));
    GatherCmpBlue "The blue channel of four texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
        PLANAR => "texel<4>(SamplerComparisonState s, float<P> at, float compare, int2 offset1, int2 offset2, int2 \
            offset3, int2 offset4, [out uint status)",
    } => Gather(Op::TextureGatherCmp, Some(2));
    GatherCmpAlpha "The alpha channel of four texels, compared with a value." {
        GATHERED => "texel<4>(SamplerComparisonState s, float<P> at, float compare, [int<O> offset, out uint \
            status)",
        PLANAR => "texel<4>(SamplerComparisonState s, float<P> at, float compare, int2 offset1, int2 offset2, int2 \
            offset3, int2 offset4, [out uint status)",
    } => Gather(Op::TextureGatherCmp, Some(3));
    GatherRaw "The unconverted bits of the four nearest texels." {
        PLANAR => "texel<4>(SamplerState s, float<P> at, [int<O> offset, out uint status)",
    } => Gather(Op::TextureGatherRaw, None);
    GetSamplePosition "Where a sample lies, from the centre of its pixel." { MULTISAMPLED => "float2(int sample)" }
        => SamplePosition;
    WriteSamplerFeedback "Records what Sample would read." {
        FEEDBACK => "void(paired texture, SamplerState s, float<P> at, [float clamp)",
    } => Sample(Op::WriteSamplerFeedback, &[]);
    WriteSamplerFeedbackBias "Records what SampleBias would read." {
        FEEDBACK => "void(paired texture, SamplerState s, float<P> at, float bias, [float clamp)",
    } => Sample(Op::WriteSamplerFeedbackBias, &[Bias]);
    WriteSamplerFeedbackGrad "Records what SampleGrad would read." {
        FEEDBACK => "void(paired texture, SamplerState s, float<P> at, float<D> ddx, float<D> ddy, [float clamp)",
    } => Sample(Op::WriteSamplerFeedbackGrad, &[Gradient, Gradient]);
    WriteSamplerFeedbackLevel "Records what SampleLevel would read." {
        FEEDBACK => "void(paired texture, SamplerState s, float<P> at, float level)",
    } => Sample(Op::WriteSamplerFeedbackLevel, &[Scalar]);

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
    } => Dimensions;
    Load "Reads one element, without filtering." {
        MIPPED => "T(int<L> at, [int<O> offset, out uint status)",
        MULTISAMPLED & !WRITABLE_MULTISAMPLED => "T(int<P> at, int sample, [int<O> offset, out uint status)",
        WRITABLE_MULTISAMPLED => "T(int<P> at, int sample, [out uint status)",
        WRITABLE_TEXTURES | TYPED_BUFFERS => "T(int<P> at, [out uint status)",
        STRUCTURED => "T(int at, [out uint status)",
        BYTES => "U(uint offset, [out uint status)",
    } => Load;
    Load2 "Reads 2 words." { BYTES => "uint2(uint offset, [out uint status)" } => Load;
    Load3 "Reads 3 words." { BYTES => "uint3(uint offset, [out uint status)" } => Load;
    Load4 "Reads 4 words." { BYTES => "uint4(uint offset, [out uint status)" } => Load;
    Store "Writes a value at a byte offset." { WRITABLE_BYTES => "void(uint offset, U value)" } => Store;
    Store2 "Writes 2 words." { WRITABLE_BYTES => "void(uint offset, uint2 value)" } => Store;
    Store3 "Writes 3 words." { WRITABLE_BYTES => "void(uint offset, uint3 value)" } => Store;
    Store4 "Writes 4 words." { WRITABLE_BYTES => "void(uint offset, uint4 value)" } => Store;
    IncrementCounter "Adds 1 to the counter, and gives the value before." { COUNTED => "uint()" } => Counter(1);
    DecrementCounter "Takes 1 from the counter, and gives the value after." { COUNTED => "uint()" } => Counter(-1);
    Append "Adds an element to a buffer, or a vertex to a stream." { APPEND | STREAMS => "void(T value)" } => Append;
    Consume "Takes the last element." { CONSUME => "T()" } => Consume;
    RestartStrip "Ends the strip, so that the next vertex starts another." { STREAMS => "void()" } => RestartStrip;

    // Atomics on bytes.
    InterlockedAdd "Adds, atomically." { WRITABLE_BYTES => "void(uint offset, uint value, [out uint original)" }
        => Atomic(AtomicOp::Add);
    InterlockedAnd "Applies a bitwise and, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint value, [out uint original)",
    } => Atomic(AtomicOp::And);
    InterlockedOr "Applies a bitwise or, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint value, [out uint original)",
    } => Atomic(AtomicOp::Or);
    InterlockedXor "Applies a bitwise exclusive or, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint value, [out uint original)",
    } => Atomic(AtomicOp::Xor);
    InterlockedMin "Keeps the lesser value, atomically." {
        WRITABLE_BYTES => "void(uint offset, word value, [out uint original)",
    } => Atomic(AtomicOp::Min);
    InterlockedMax "Keeps the greater value, atomically." {
        WRITABLE_BYTES => "void(uint offset, word value, [out uint original)",
    } => Atomic(AtomicOp::Max);
    InterlockedExchange "Exchanges a value, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint value, out uint original)",
    } => Atomic(AtomicOp::Exchange);
    InterlockedCompareStore "Stores if the expected value is there, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint expected, uint value)",
    } => Atomic(AtomicOp::CompareExchange);
    InterlockedCompareExchange "Exchanges if the expected value is there, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint expected, uint value, out uint original)",
    } => Atomic(AtomicOp::CompareExchange);
    InterlockedAdd64 "Adds on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, [out uint64_t original)",
    } => Atomic(AtomicOp::Add);
    InterlockedAnd64 "Applies a bitwise and on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, [out uint64_t original)",
    } => Atomic(AtomicOp::And);
    InterlockedOr64 "Applies a bitwise or on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, [out uint64_t original)",
    } => Atomic(AtomicOp::Or);
    InterlockedXor64 "Applies a bitwise exclusive or on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, [out uint64_t original)",
    } => Atomic(AtomicOp::Xor);
    InterlockedMin64 "Keeps the lesser value on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, wide value, [out uint64_t original)",
    } => Atomic(AtomicOp::Min);
    InterlockedMax64 "Keeps the greater value on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, wide value, [out uint64_t original)",
    } => Atomic(AtomicOp::Max);
    InterlockedExchange64 "Exchanges a value on 64 bits, atomically." {
        WRITABLE_BYTES => "void(uint offset, uint64_t value, out uint64_t original)",
    } => Atomic(AtomicOp::Exchange);
    InterlockedCompareStore64 "Stores if the expected value is there, atomically on 64 bits." {
        WRITABLE_BYTES => "void(uint offset, uint64_t expected, uint64_t value)",
    } => Atomic(AtomicOp::CompareExchange);
    InterlockedCompareExchange64 "Exchanges if the expected value is there, atomically on 64 bits." {
        WRITABLE_BYTES => "void(uint offset, uint64_t expected, uint64_t value, out uint64_t original)",
    } => Atomic(AtomicOp::CompareExchange);
    InterlockedExchangeFloat "Exchanges a float, atomically." {
        WRITABLE_BYTES => "void(uint offset, float value, out float original)",
    } => Atomic(AtomicOp::Exchange);
    InterlockedCompareStoreFloatBitwise "InterlockedCompareStore on the bits of floats." {
        WRITABLE_BYTES => "void(uint offset, float expected, float value)",
    } => Atomic(AtomicOp::CompareExchange);
    InterlockedCompareExchangeFloatBitwise "InterlockedCompareExchange on the bits of floats." {
        WRITABLE_BYTES => "void(uint offset, float expected, float value, out float original)",
    } => Atomic(AtomicOp::CompareExchange);

    // Ray queries.
    TraceRayInline "Sets the query up for a ray." {
        QUERY => "void(RaytracingAccelerationStructure scene, uint flags, uint instance_mask, RayDesc ray)",
    } => RayQuery(Op::RayQuery_TraceRayInline);
    Proceed "Traces on, and says whether a candidate needs a decision." { QUERY => "bool()" }
        => RayQuery(Op::RayQuery_Proceed);
    Abort "Stops the search." { QUERY => "void()" } => RayQuery(Op::RayQuery_Abort);
    CommitNonOpaqueTriangleHit "Accepts the candidate triangle." { QUERY => "void()" }
        => RayQuery(Op::RayQuery_CommitNonOpaqueTriangleHit);
    CommitProceduralPrimitiveHit "Accepts the candidate primitive at a distance." { QUERY => "void(float t)" }
        => RayQuery(Op::RayQuery_CommitProceduralPrimitiveHit);
    CommittedStatus "What kind of hit is committed, if any." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CommittedStatus);
    CandidateType "Whether the candidate is a triangle or procedural." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CandidateType);
    CandidateProceduralPrimitiveNonOpaque "Whether the candidate is not opaque." { QUERY => "bool()" }
        => RayQuery(Op::RayQuery_CandidateProceduralPrimitiveNonOpaque);
    CandidateTriangleRayT "The distance of the candidate triangle." { QUERY => "float()" }
        => RayQuery(Op::RayQuery_CandidateTriangleRayT);
    CommittedRayT "The distance of the committed hit." { QUERY => "float()" } => RayQuery(Op::RayQuery_CommittedRayT);
    RayFlags "The flags of the ray." { QUERY => "uint()" } => RayQuery(Op::RayQuery_RayFlags);
    RayTMin "The distance at which the ray starts." { QUERY => "float()" } => RayQuery(Op::RayQuery_RayTMin);
    WorldRayOrigin "Where the ray starts, in world space." { QUERY => "float3()" }
        => RayQuery(Op::RayQuery_WorldRayOrigin);
    WorldRayDirection "Where the ray points, in world space." { QUERY => "float3()" }
        => RayQuery(Op::RayQuery_WorldRayDirection);
    CandidateObjectToWorld3x4 "The transform to world space of the candidate." { QUERY => "float3x4()" }
        => RayQuery(Op::RayQuery_CandidateObjectToWorld3x4);
    CandidateObjectToWorld4x3 "The transposed transform to world space of the candidate." { QUERY => "float4x3()" }
        => RayQuery(Op::RayQuery_CandidateObjectToWorld3x4);
    CandidateWorldToObject3x4 "The transform to object space of the candidate." { QUERY => "float3x4()" }
        => RayQuery(Op::RayQuery_CandidateWorldToObject3x4);
    CandidateWorldToObject4x3 "The transposed transform to object space of the candidate." { QUERY => "float4x3()" }
        => RayQuery(Op::RayQuery_CandidateWorldToObject3x4);
    CandidateTriangleFrontFace "Whether the candidate faces the ray." { QUERY => "bool()" }
        => RayQuery(Op::RayQuery_CandidateTriangleFrontFace);
    CandidateTriangleBarycentrics "Where in its triangle the candidate is." { QUERY => "float2()" }
        => RayQuery(Op::RayQuery_CandidateTriangleBarycentrics);
    CandidateInstanceIndex "The number of the instance of the candidate." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CandidateInstanceIndex);
    CandidateInstanceID "The application's number for the instance of the candidate." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CandidateInstanceID);
    CandidateGeometryIndex "The number of the geometry of the candidate." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CandidateGeometryIndex);
    CandidatePrimitiveIndex "The number of the primitive of the candidate." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CandidatePrimitiveIndex);
    CandidateObjectRayOrigin "Where the ray starts, in the space of the candidate." { QUERY => "float3()" }
        => RayQuery(Op::RayQuery_CandidateObjectRayOrigin);
    CandidateObjectRayDirection "Where the ray points, in the space of the candidate." { QUERY => "float3()" }
        => RayQuery(Op::RayQuery_CandidateObjectRayDirection);
    CandidateInstanceContributionToHitGroupIndex "The hit group offset of the candidate." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CandidateInstanceContributionToHitGroupIndex);
    CommittedObjectToWorld3x4 "The transform to world space of the committed hit." { QUERY => "float3x4()" }
        => RayQuery(Op::RayQuery_CommittedObjectToWorld3x4);
    CommittedObjectToWorld4x3 "The transposed transform to world space of the committed hit." { QUERY => "float4x3()" }
        => RayQuery(Op::RayQuery_CommittedObjectToWorld3x4);
    CommittedWorldToObject3x4 "The transform to object space of the committed hit." { QUERY => "float3x4()" }
        => RayQuery(Op::RayQuery_CommittedWorldToObject3x4);
    CommittedWorldToObject4x3 "The transposed transform to object space of the committed hit." { QUERY => "float4x3()" }
        => RayQuery(Op::RayQuery_CommittedWorldToObject3x4);
    CommittedTriangleFrontFace "Whether the committed hit faces the ray." { QUERY => "bool()" }
        => RayQuery(Op::RayQuery_CommittedTriangleFrontFace);
    CommittedTriangleBarycentrics "Where in its triangle the committed hit is." { QUERY => "float2()" }
        => RayQuery(Op::RayQuery_CommittedTriangleBarycentrics);
    CommittedInstanceIndex "The number of the instance of the committed hit." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CommittedInstanceIndex);
    CommittedInstanceID "The application's number for the instance of the committed hit." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CommittedInstanceID);
    CommittedGeometryIndex "The number of the geometry of the committed hit." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CommittedGeometryIndex);
    CommittedPrimitiveIndex "The number of the primitive of the committed hit." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CommittedPrimitiveIndex);
    CommittedObjectRayOrigin "Where the ray starts, in the space of the committed hit." { QUERY => "float3()" }
        => RayQuery(Op::RayQuery_CommittedObjectRayOrigin);
    CommittedObjectRayDirection "Where the ray points, in the space of the committed hit." { QUERY => "float3()" }
        => RayQuery(Op::RayQuery_CommittedObjectRayDirection);
    CommittedInstanceContributionToHitGroupIndex "The hit group offset of the committed hit." { QUERY => "uint()" }
        => RayQuery(Op::RayQuery_CommittedInstanceContributionToHitGroupIndex);

    // Work graphs.
    Get "One of a node's records." {
        ONE_RECORD => "T()",
        GROUP_RECORDS | OUTPUT_RECORDS => "T([uint index)",
    } => Subscript;
    Count "How many records the group was given." { GROUP_RECORDS | set(&[EmptyNodeInput]) => "uint()" }
        => Node(Op::GetInputRecordCount);
    FinishedCrossGroupSharing "Whether this is the last group of the grid to get here." {
        set(&[RWDispatchNodeInputRecord]) => "bool()",
    } => Node(Op::FinishedCrossGroupSharing);
    GetThreadNodeOutputRecords "Reserves records for this thread to fill in." {
        OUTPUT => "ThreadNodeOutputRecords(uint count)",
    } => NodeCount { op: Op::AllocateNodeOutputRecords, is_per_thread: true };
    GetGroupNodeOutputRecords "Reserves records for the group to fill in together." {
        OUTPUT => "GroupNodeOutputRecords(uint count)",
    } => NodeCount { op: Op::AllocateNodeOutputRecords, is_per_thread: false };
    OutputComplete "Hands the records to their node." { OUTPUT_RECORDS => "void()" } => Node(Op::OutputComplete);
    ThreadIncrementOutputCount "Sends empty records, for this thread." { EMPTY_OUTPUT => "void(uint count)" }
        => NodeCount { op: Op::IncrementOutputCount, is_per_thread: true };
    GroupIncrementOutputCount "Sends empty records, once for the group." { EMPTY_OUTPUT => "void(uint count)" }
        => NodeCount { op: Op::IncrementOutputCount, is_per_thread: false };
    IsValid "Whether the graph has a node at this output." { OUTPUT | EMPTY_OUTPUT => "bool()" }
        => Node(Op::NodeOutputIsValid);
}
