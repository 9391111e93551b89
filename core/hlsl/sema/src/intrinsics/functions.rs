//! The table of built-in functions. A row is `Variant "name" "overloads" "help" => Lowering;`.

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;

use super::lowering::Lowering::{self, *};
use super::lowering::{AtomicOp, DEVICE_MEMORY, GROUP_MEMORY, Reduction, SYNC_GROUP};

macro_rules! intrinsics {
    ($($variant:ident $name:literal $overloads:literal $help:literal => $lowering:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic { $(#[doc = $help] $variant),* }

        static ROWS: &[Row] = &[$(Row { name: $name, overloads: $overloads, help: $help, lowering: $lowering }),*];

        impl Intrinsic {
            pub const ALL: &[Intrinsic] = &[$(Intrinsic::$variant),*];

            pub fn from_name(name: &str) -> Option<Intrinsic> {
                match name {
                    $($name => Some(Intrinsic::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

struct Row {
    name: &'static str,
    overloads: &'static str,
    help: &'static str,
    lowering: Lowering,
}

impl Intrinsic {
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn overloads(self) -> impl Iterator<Item = &'static str> {
        ROWS[self as usize].overloads.split("; ")
    }

    pub fn help(self) -> &'static str {
        ROWS[self as usize].help
    }

    pub fn lowering(self) -> Lowering {
        ROWS[self as usize].lowering
    }
}

intrinsics! {
    // Arithmetic.
    Abs "abs" "numeric<>(numeric<> x)" "The magnitude of x." => Abs;
    Acos "acos" "floating<>(floating<> x)" "The angle in radians whose cosine is x." => Call(Ir::Acos);
    Asin "asin" "floating<>(floating<> x)" "The angle in radians whose sine is x." => Call(Ir::Asin);
    Atan "atan" "floating<>(floating<> x)" "The angle in radians whose tangent is x." => Call(Ir::Atan);
    Ceil "ceil" "floating<>(floating<> x)" "The least whole number not below x." => Call(Ir::Ceil);
    Cos "cos" "floating<>(floating<> x)" "The cosine of x radians." => Call(Ir::Cos);
    Cosh "cosh" "floating<>(floating<> x)" "The hyperbolic cosine of x." => Call(Ir::Cosh);
    Degrees "degrees" "floating<>(floating<> x)" "x radians in degrees." => Call(Ir::Degrees);
    Exp "exp" "floating<>(floating<> x)" "e to the power x." => Call(Ir::Exp);
    Exp2 "exp2" "floating<>(floating<> x)" "2 to the power x." => Call(Ir::Exp2);
    Floor "floor" "floating<>(floating<> x)" "The greatest whole number not above x." => Call(Ir::Floor);
    Frac "frac" "floating<>(floating<> x)" "x minus floor(x)." => Call(Ir::Frac);
    Log "log" "floating<>(floating<> x)" "The natural logarithm of x." => Call(Ir::Log);
    Log10 "log10" "floating<>(floating<> x)" "The logarithm of x to base 10." => Call(Ir::Log10);
    Log2 "log2" "floating<>(floating<> x)" "The logarithm of x to base 2." => Call(Ir::Log2);
    Radians "radians" "floating<>(floating<> x)" "x degrees in radians." => Call(Ir::Radians);
    Round "round" "floating<>(floating<> x)"
        "The nearest whole number; a tie goes to the even one." => Call(Ir::RoundEven);
    Rsqrt "rsqrt" "floating<>(floating<> x)" "1 over the square root of x." => Call(Ir::Rsqrt);
    Sin "sin" "floating<>(floating<> x)" "The sine of x radians." => Call(Ir::Sin);
    Sinh "sinh" "floating<>(floating<> x)" "The hyperbolic sine of x." => Call(Ir::Sinh);
    Sqrt "sqrt" "floating<>(floating<> x)" "The square root of x." => Call(Ir::Sqrt);
    Tan "tan" "floating<>(floating<> x)" "The tangent of x radians." => Call(Ir::Tan);
    Tanh "tanh" "floating<>(floating<> x)" "The hyperbolic tangent of x." => Call(Ir::Tanh);
    Trunc "trunc" "floating<>(floating<> x)" "x without its fraction." => Call(Ir::Trunc);
    Atan2 "atan2" "floating<>(floating<> y, floating<> x)" "The angle in radians of the point (x, y)." => Atan2;
    Clamp "clamp" "numeric<>(numeric<> x, numeric<> low, numeric<> high)"
        "x, kept between low and high." => CallByType([Ir::NClamp, Ir::SClamp, Ir::UClamp]);
    Fma "fma" "float64<>(float64<> a, float64<> b, float64<> c)" "a * b + c on doubles, rounded once." => Call(Ir::Fma);
    Fmod "fmod" "floating<>(floating<> x, floating<> y)" "The remainder of x / y, with the sign of x." => Fmod;
    Frexp "frexp" "float<>(float<> x, out float<> exponent)"
        "Splits x into a mantissa, which it returns, and a power of 2." => Frexp;
    IsFinite "isfinite" "bool<>(float<> x)" "Whether x is neither infinite nor NaN." => Operation(Op::IsFinite);
    IsInf "isinf" "bool<>(float<> x)" "Whether x is infinite." => Call(Ir::IsInf);
    IsNan "isnan" "bool<>(float<> x)" "Whether x is NaN." => Call(Ir::IsNan);
    Ldexp "ldexp" "floating<>(floating<> x, floating<> exponent)" "x times 2 to the power exponent." => Ldexp;
    Lerp "lerp" "floating<>(floating<> a, floating<> b, floating<> t)"
        "The blend from a, where t is 0, to b, where t is 1." => Call(Ir::Lerp);
    Mad "mad" "numeric<>(numeric<> a, numeric<> b, numeric<> c)"
        "a * b + c, fused or not." => CallByType([Ir::FMulAdd, Ir::IMad, Ir::UMad]);
    Max "max" "numeric<>(numeric<> a, numeric<> b)"
        "The greater of a and b." => CallByType([Ir::MaxNum, Ir::SMax, Ir::UMax]);
    Min "min" "numeric<>(numeric<> a, numeric<> b)"
        "The lesser of a and b." => CallByType([Ir::MinNum, Ir::SMin, Ir::UMin]);
    Modf "modf" "floating<>(floating<> x, out floating<> whole)"
        "Splits x into a fraction, which it returns, and a whole part." => Modf;
    Pow "pow" "floating<>(floating<> x, floating<> y)" "x to the power y, computed as exp2(y * log2(x))." => Pow;
    Rcp "rcp" "real<>(real<> x)" "1 over x." => Rcp;
    Saturate "saturate" "real<>(real<> x)" "x, kept between 0 and 1." => Call(Ir::Saturate);
    Sign "sign" "int<>(numeric<> x)" "-1, 0 or 1, as x is negative, zero or positive." => Sign;
    SinCos "sincos" "void(floating<> x, out floating<> sine, out floating<> cosine)"
        "The sine and the cosine of x radians." => SinCos;
    SmoothStep "smoothstep" "floating<>(floating<> low, floating<> high, floating<> x)"
        "A cubic ramp from 0 at low to 1 at high." => SmoothStep;
    Step "step" "floating<>(floating<> edge, floating<> x)"
        "0 where x is below edge, and 1 elsewhere." => Call(Ir::Step);

    // Logic.
    All "all" "bool(any<> x)" "Whether no element is zero." => Reduce(Ir::All);
    Any "any" "bool(any<> x)" "Whether some element is not zero." => Reduce(Ir::Any);
    And "and" "bool<>(bool<> a, bool<> b)" "Logical and, element by element. Both sides are evaluated." => And;
    Or "or" "bool<>(bool<> a, bool<> b)" "Logical or, element by element. Both sides are evaluated." => Or;
    Select "select" "any<>(bool<> condition, any<> a, any<> b); sampler(bool condition, sampler a, sampler b)"
        "a where the condition holds, and b elsewhere. Both are evaluated." => Select;

    // Vectors and matrices.
    Cross "cross" "floating<3>(floating<3> a, floating<3> b)" "The cross product." => Call(Ir::Cross);
    Determinant "determinant" "floating(floating<N,N> m)" "The determinant of a square matrix." => Determinant;
    Distance "distance" "floating(floating<N> a, floating<N> b)" "The distance between two points." => Distance;
    Dot "dot" "numeric(numeric<N> a, numeric<N> b)" "The dot product." => Dot;
    Dst "dst" "numeric<4>(numeric<4> a, numeric<4> b)" "The attenuation vector (1, a.y * b.y, a.z, b.w)." => Dst;
    FaceForward "faceforward" "floating<N>(floating<N> n, floating<N> incident, floating<N> normal)"
        "n if the incident vector opposes the normal, and -n if not." => FaceForward;
    Length "length" "floating(floating<N> v)" "The length of a vector." => Length;
    Lit "lit" "floating<4>(floating n_dot_l, floating n_dot_h, floating power)"
        "The ambient, diffuse and specular terms of Blinn-Phong lighting, and 1." => Lit;
    Mul "mul" "numeric(numeric a, numeric b); \
        numeric<N>(numeric a, numeric<N> b); \
        numeric<R,C>(numeric a, numeric<R,C> b); \
        numeric<N>(numeric<N> a, numeric b); \
        numeric(numeric<N> a, numeric<N> b); \
        numeric<C>(numeric<N> a, numeric<N,C> b); \
        numeric<R,C>(numeric<R,C> a, numeric b); \
        numeric<R>(numeric<R,N> a, numeric<N> b); \
        numeric<R,C>(numeric<R,N> a, numeric<N,C> b)"
        "The matrix product. A vector is a row on the left and a column on the right." => Mul;
    Normalize "normalize" "floating<N>(floating<N> v)" "v, scaled to a length of 1." => Normalize;
    Reflect "reflect" "floating<N>(floating<N> incident, floating<N> normal)"
        "The incident vector, mirrored in a surface." => Reflect;
    Refract "refract" "floating<N>(floating<N> incident, floating<N> normal, floating ratio)"
        "The incident vector, bent by a surface; zero if it is wholly reflected." => Refract;
    Transpose "transpose" "any<C,R>(any<R,C> m)" "The matrix with rows and columns exchanged." => Transpose;

    // Bits and packed values.
    AsDouble "asdouble" "double<>(uint<> low, uint<> high)" "The double with these bits." => Call(Ir::AsDouble);
    AsFloat "asfloat" "float<>(bits32<> x)" "The float with the bits of x." => Bitcast;
    AsFloat16 "asfloat16" "float16_t<>(bits16<> x)" "The 16-bit float with the bits of x." => Bitcast;
    AsInt "asint" "int<>(bits32<> x)" "The int with the bits of x." => Bitcast;
    AsInt16 "asint16" "int16_t<>(bits16<> x)" "The 16-bit int with the bits of x." => Bitcast;
    AsUint "asuint" "uint<>(bits32<> x); void(double<> x, out uint<> low, out uint<> high)" "The bits of x." => Bitcast;
    AsUint16 "asuint16" "uint16_t<>(bits16<> x)" "The bits of a 16-bit value." => Bitcast;
    CountBits "countbits" "uint<>(integer<> x)" "How many bits are set." => Operation(Op::Countbits);
    FirstBitHigh "firstbithigh" "uint<>(integer<> x)"
        "The place of the highest bit that differs from the sign, or all ones." => FirstBitHigh;
    FirstBitLow "firstbitlow" "uint<>(integer<> x)"
        "The place of the lowest set bit, or all ones." => Call(Ir::FirstBitLow);
    ReverseBits "reversebits" "integer<>(integer<> x)" "x with its bits in the opposite order." => Call(Ir::BitReverse);
    F16ToF32 "f16tof32" "float<>(uint<> x)"
        "The value of the 16-bit float in the low bits of x." => Call(Ir::LegacyF16ToF32);
    F32ToF16 "f32tof16" "uint<>(float<> x)" "The bits of x as a 16-bit float." => Operation(Op::LegacyF32ToF16);
    AddUint64 "AddUint64" "uint<N>(uint<N> a, uint<N> b)"
        "Adds 64-bit numbers that are held as pairs of low and high words." => AddUint64;
    D3dColorToUbyte4 "D3DCOLORtoUBYTE4" "int4(float4 color)"
        "The colour scaled to bytes, with red and blue exchanged." => ColorToBytes;
    Msad4 "msad4" "uint4(uint reference, uint2 source, uint4 sums)"
        "Adds masked sums of absolute byte differences, at four alignments." => Msad4;
    Dot2Add "dot2add" "float(float16_t2 a, float16_t2 b, float sum)"
        "Adds the dot product of two pairs of halves to a float." => DotAdd(Ir::Dot2Add);
    Dot4AddI8Packed "dot4add_i8packed" "int(uint a, uint b, int sum)"
        "Adds the dot product of four signed bytes to a sum." => DotAdd(Ir::Dot4AddI8Packed);
    Dot4AddU8Packed "dot4add_u8packed" "uint(uint a, uint b, uint sum)"
        "Adds the dot product of four unsigned bytes to a sum." => DotAdd(Ir::Dot4AddU8Packed);
    PackS8 "pack_s8" "int8_t4_packed(packable<4> v)" "Packs the low byte of each element." => Pack(0);
    PackU8 "pack_u8" "uint8_t4_packed(packable<4> v)" "Packs the low byte of each element." => Pack(0);
    PackClampS8 "pack_clamp_s8" "int8_t4_packed(clampable<4> v)"
        "Packs each element, kept between -128 and 127." => Pack(2);
    PackClampU8 "pack_clamp_u8" "uint8_t4_packed(clampable<4> v)"
        "Packs each element, kept between 0 and 255." => Pack(1);
    UnpackS8S16 "unpack_s8s16" "int16_t4(int8_t4_packed bytes)" "Widens four signed bytes to 16 bits." => Unpack;
    UnpackS8S32 "unpack_s8s32" "int4(int8_t4_packed bytes)" "Widens four signed bytes to 32 bits." => Unpack;
    UnpackU8U16 "unpack_u8u16" "uint16_t4(uint8_t4_packed bytes)" "Widens four unsigned bytes to 16 bits." => Unpack;
    UnpackU8U32 "unpack_u8u32" "uint4(uint8_t4_packed bytes)" "Widens four unsigned bytes to 32 bits." => Unpack;

    // Pixels.
    Clip "clip" "void(float<> x)" "Discards the pixel if any element is negative." => Clip;
    Ddx "ddx" "floating<>(floating<> x)" "How fast x changes across the screen." => Call(Ir::DdxCoarse);
    DdxCoarse "ddx_coarse" "floating<>(floating<> x)"
        "How fast x changes across the screen, once for each quad." => Call(Ir::DdxCoarse);
    DdxFine "ddx_fine" "floating<>(floating<> x)"
        "How fast x changes across the screen, for this pixel." => Call(Ir::DdxFine);
    Ddy "ddy" "floating<>(floating<> x)" "How fast x changes down the screen." => Call(Ir::DdyCoarse);
    DdyCoarse "ddy_coarse" "floating<>(floating<> x)"
        "How fast x changes down the screen, once for each quad." => Call(Ir::DdyCoarse);
    DdyFine "ddy_fine" "floating<>(floating<> x)"
        "How fast x changes down the screen, for this pixel." => Call(Ir::DdyFine);
    Fwidth "fwidth" "floating<>(floating<> x)" "abs(ddx(x)) + abs(ddy(x))." => Fwidth;
    EvaluateAttributeAtSample "EvaluateAttributeAtSample" "numeric<>(numeric<> input, uint sample)"
        "An input, interpolated at one sample." => EvaluateAttribute(Op::EvalSampleIndex);
    EvaluateAttributeCentroid "EvaluateAttributeCentroid" "numeric<>(numeric<> input)"
        "An input, interpolated at the centre of the covered samples." => EvaluateAttribute(Op::EvalCentroid);
    EvaluateAttributeSnapped "EvaluateAttributeSnapped" "numeric<>(numeric<> input, int2 offset)"
        "An input, interpolated at an offset in sixteenths of a pixel." => EvaluateAttribute(Op::EvalSnapped);
    GetAttributeAtVertex "GetAttributeAtVertex" "numeric<>(numeric<> input, uint vertex)"
        "A nointerpolation input as one vertex of the triangle gave it." => EvaluateAttribute(Op::AttributeAtVertex);
    GetRenderTargetSampleCount "GetRenderTargetSampleCount" "uint()"
        "How many samples each pixel of the render target has." => Operation(Op::RenderTargetGetSampleCount);
    GetRenderTargetSamplePosition "GetRenderTargetSamplePosition" "float2(int sample)"
        "Where a sample lies, from the centre of the pixel." => SamplePosition;
    IsHelperLane "IsHelperLane" "bool()"
        "Whether this lane runs only so that its quad has derivatives." => Operation(Op::IsHelperLane);

    // Resources, barriers and atomics.
    CheckAccessFullyMapped "CheckAccessFullyMapped" "bool(uint status)"
        "Whether the access that gave this status touched only mapped tiles." => CheckAccess;
    NonUniformResourceIndex "NonUniformResourceIndex" "any<>(any<> index)"
        "Marks an index into resources as one that may differ between lanes." => NonUniformIndex;
    AllMemoryBarrier "AllMemoryBarrier" "void()"
        "Waits for this thread's earlier accesses to all memory." => Barrier(DEVICE_MEMORY | GROUP_MEMORY);
    AllMemoryBarrierWithGroupSync "AllMemoryBarrierWithGroupSync" "void()"
        "Waits for accesses to all memory, and for the whole group to get here."
        => Barrier(DEVICE_MEMORY | GROUP_MEMORY | SYNC_GROUP);
    DeviceMemoryBarrier "DeviceMemoryBarrier" "void()"
        "Waits for this thread's earlier accesses to UAV memory." => Barrier(DEVICE_MEMORY);
    DeviceMemoryBarrierWithGroupSync "DeviceMemoryBarrierWithGroupSync" "void()"
        "Waits for accesses to UAV memory, and for the whole group to get here." => Barrier(DEVICE_MEMORY | SYNC_GROUP);
    GroupMemoryBarrier "GroupMemoryBarrier" "void()"
        "Waits for this thread's earlier accesses to groupshared memory." => Barrier(GROUP_MEMORY);
    GroupMemoryBarrierWithGroupSync "GroupMemoryBarrierWithGroupSync" "void()"
        "Waits for accesses to groupshared memory, and for the whole group to get here."
        => Call(Ir::GroupMemoryBarrierWithGroupSync);
    Barrier "Barrier" "void(uint memory, uint semantics); void(uav resource, uint semantics); \
        void(records records, uint semantics)"
        "A barrier on the kinds of memory, the one resource or the records that it is given." => BarrierWithFlags;
    GetRemainingRecursionLevels "GetRemainingRecursionLevels" "uint()"
        "How many more times the node may send records to itself." => SystemValue(Op::GetRemainingRecursionLevels);
    InterlockedAdd "InterlockedAdd" "void(ref atomic place, atomic value, [out atomic original)"
        "Adds, atomically." => Atomic(AtomicOp::Add);
    InterlockedAnd "InterlockedAnd" "void(ref atomic place, atomic value, [out atomic original)"
        "Applies a bitwise and, atomically." => Atomic(AtomicOp::And);
    InterlockedOr "InterlockedOr" "void(ref atomic place, atomic value, [out atomic original)"
        "Applies a bitwise or, atomically." => Atomic(AtomicOp::Or);
    InterlockedXor "InterlockedXor" "void(ref atomic place, atomic value, [out atomic original)"
        "Applies a bitwise exclusive or, atomically." => Atomic(AtomicOp::Xor);
    InterlockedMin "InterlockedMin" "void(ref atomic place, atomic value, [out atomic original)"
        "Keeps the lesser value, atomically." => Atomic(AtomicOp::Min);
    InterlockedMax "InterlockedMax" "void(ref atomic place, atomic value, [out atomic original)"
        "Keeps the greater value, atomically." => Atomic(AtomicOp::Max);
    InterlockedExchange "InterlockedExchange" "void(ref atomic place, atomic value, out atomic original); \
        void(ref float place, float value, out float original)"
        "Stores a value and gives the one before, atomically." => Atomic(AtomicOp::Exchange);
    InterlockedCompareStore "InterlockedCompareStore" "void(ref atomic place, atomic expected, atomic value)"
        "Stores a value if the place holds the expected one, atomically." => Atomic(AtomicOp::CompareExchange);
    InterlockedCompareExchange "InterlockedCompareExchange" "void(ref atomic place, atomic expected, atomic value, \
        out atomic original)"
        "Stores a value if the place holds the expected one, and gives the one before."
        => Atomic(AtomicOp::CompareExchange);
    InterlockedCompareStoreFloatBitwise "InterlockedCompareStoreFloatBitwise" "void(ref float place, \
        float expected, float value)"
        "InterlockedCompareStore on the bits of floats." => Atomic(AtomicOp::CompareExchange);
    InterlockedCompareExchangeFloatBitwise "InterlockedCompareExchangeFloatBitwise" "void(ref float place, \
        float expected, float value, out float original)"
        "InterlockedCompareExchange on the bits of floats." => Atomic(AtomicOp::CompareExchange);

    // Waves and quads.
    WaveIsFirstLane "WaveIsFirstLane" "bool()" "Whether this is the lowest active lane." => Call(Ir::WaveIsFirstLane);
    WaveGetLaneIndex "WaveGetLaneIndex" "uint()" "The number of this lane in its wave." => Call(Ir::WaveGetLaneIndex);
    WaveGetLaneCount "WaveGetLaneCount" "uint()" "How many lanes a wave has." => Call(Ir::WaveGetLaneCount);
    WaveActiveAnyTrue "WaveActiveAnyTrue" "bool(bool condition)"
        "Whether the condition holds in some active lane." => Call(Ir::WaveAny);
    WaveActiveAllTrue "WaveActiveAllTrue" "bool(bool condition)"
        "Whether the condition holds in every active lane." => Call(Ir::WaveAll);
    WaveActiveAllEqual "WaveActiveAllEqual" "bool<>(any<> x)"
        "Whether x is the same in every active lane." => Operation(Op::WaveActiveAllEqual);
    WaveActiveBallot "WaveActiveBallot" "uint4(bool condition)"
        "A bit for each active lane where the condition holds." => Call(Ir::WaveBallot);
    WaveActiveCountBits "WaveActiveCountBits" "uint(bool condition)"
        "In how many active lanes the condition holds." => Call(Ir::WaveActiveCountBits);
    WaveReadLaneAt "WaveReadLaneAt" "any<>(any<> x, uint lane)" "x as the given lane has it." => Call(Ir::WaveReadLane);
    WaveReadLaneFirst "WaveReadLaneFirst" "any<>(any<> x)"
        "x as the lowest active lane has it." => Operation(Op::WaveReadLaneFirst);
    WaveActiveSum "WaveActiveSum" "numeric<>(numeric<> x)"
        "The sum of x over the active lanes." => CallByType([Ir::WaveReduceSum, Ir::WaveReduceSum, Ir::WaveReduceUSum]);
    WaveActiveProduct "WaveActiveProduct" "numeric<>(numeric<> x)"
        "The product of x over the active lanes." => CrossLane(Op::WaveActiveOp, 1);
    WaveActiveMin "WaveActiveMin" "numeric<>(numeric<> x)"
        "The least value of x over the active lanes."
        => CallByType([Ir::WaveReduceMin, Ir::WaveReduceMin, Ir::WaveReduceUMin]);
    WaveActiveMax "WaveActiveMax" "numeric<>(numeric<> x)"
        "The greatest value of x over the active lanes."
        => CallByType([Ir::WaveReduceMax, Ir::WaveReduceMax, Ir::WaveReduceUMax]);
    WaveActiveBitAnd "WaveActiveBitAnd" "unsigned<>(unsigned<> x)"
        "The bitwise and of x over the active lanes." => CrossLane(Op::WaveActiveBit, 0);
    WaveActiveBitOr "WaveActiveBitOr" "unsigned<>(unsigned<> x)"
        "The bitwise or of x over the active lanes." => CrossLane(Op::WaveActiveBit, 1);
    WaveActiveBitXor "WaveActiveBitXor" "unsigned<>(unsigned<> x)"
        "The bitwise exclusive or of x over the active lanes." => CrossLane(Op::WaveActiveBit, 2);
    WavePrefixCountBits "WavePrefixCountBits" "uint(bool condition)"
        "In how many lower active lanes the condition holds." => Operation(Op::WavePrefixBitCount);
    WavePrefixSum "WavePrefixSum" "numeric<>(numeric<> x)"
        "The sum of x over the lower active lanes." => CrossLane(Op::WavePrefixOp, 0);
    WavePrefixProduct "WavePrefixProduct" "numeric<>(numeric<> x)"
        "The product of x over the lower active lanes." => CrossLane(Op::WavePrefixOp, 1);
    WaveMatch "WaveMatch" "uint4(numeric<> x)"
        "A bit for each active lane that has the same x as this one." => WaveMatch;
    WaveMultiPrefixCountBits "WaveMultiPrefixCountBits" "uint(bool condition, uint4 mask)"
        "In how many lower lanes of the mask the condition holds." => WaveMultiPrefixCountBits;
    WaveMultiPrefixSum "WaveMultiPrefixSum" "numeric<>(numeric<> x, uint4 mask)"
        "The sum of x over the lower lanes of the mask." => CrossLane(Op::WaveMultiPrefixOp, 0);
    WaveMultiPrefixProduct "WaveMultiPrefixProduct" "numeric<>(numeric<> x, uint4 mask)"
        "The product of x over the lower lanes of the mask." => CrossLane(Op::WaveMultiPrefixOp, 4);
    WaveMultiPrefixBitAnd "WaveMultiPrefixBitAnd" "integer<>(integer<> x, uint4 mask)"
        "The bitwise and of x over the lower lanes of the mask." => CrossLane(Op::WaveMultiPrefixOp, 1);
    WaveMultiPrefixBitOr "WaveMultiPrefixBitOr" "integer<>(integer<> x, uint4 mask)"
        "The bitwise or of x over the lower lanes of the mask." => CrossLane(Op::WaveMultiPrefixOp, 2);
    WaveMultiPrefixBitXor "WaveMultiPrefixBitXor" "integer<>(integer<> x, uint4 mask)"
        "The bitwise exclusive or of x over the lower lanes of the mask." => CrossLane(Op::WaveMultiPrefixOp, 3);
    QuadReadLaneAt "QuadReadLaneAt" "numeric<>(numeric<> x, uint lane)"
        "x as the given lane of this quad has it." => Operation(Op::QuadReadLaneAt);
    QuadReadAcrossX "QuadReadAcrossX" "numeric<>(numeric<> x)"
        "x in the lane of the quad that is beside this one." => CrossLane(Op::QuadOp, 0);
    QuadReadAcrossY "QuadReadAcrossY" "numeric<>(numeric<> x)"
        "x in the lane of the quad that is above or below this one." => CrossLane(Op::QuadOp, 1);
    QuadReadAcrossDiagonal "QuadReadAcrossDiagonal" "numeric<>(numeric<> x)"
        "x in the lane of the quad that is opposite this one." => CrossLane(Op::QuadOp, 2);
    QuadAny "QuadAny" "bool(bool condition)"
        "Whether the condition holds in some lane of the quad." => QuadVote { needs_all: false };
    QuadAll "QuadAll" "bool(bool condition)"
        "Whether the condition holds in every lane of the quad." => QuadVote { needs_all: true };

    // Tessellation and meshes.
    ProcessIsolineTessFactors "ProcessIsolineTessFactors" "void(float1 detail, float1 density, \
        out float1 rounded_detail, \
        out float1 rounded_density)"
        "Rounds the factors of an isoline patch as its partitioning asks." => TessFactors(None);
    Process2DQuadTessFactorsAvg "Process2DQuadTessFactorsAvg" "void(float4 edges, float2 scale, \
        out float4 rounded_edges, \
        out float2 rounded_inside, out float2 inside)"
        "Rounds the factors of a quad, on each axis, with the mean of the edges for the inside."
        => TessFactors(Some(Reduction::Average));
    Process2DQuadTessFactorsMax "Process2DQuadTessFactorsMax" "void(float4 edges, float2 scale, \
        out float4 rounded_edges, \
        out float2 rounded_inside, out float2 inside)"
        "Rounds the factors of a quad, on each axis, with the greatest of the edges for the inside."
        => TessFactors(Some(Reduction::Max));
    Process2DQuadTessFactorsMin "Process2DQuadTessFactorsMin" "void(float4 edges, float2 scale, \
        out float4 rounded_edges, \
        out float2 rounded_inside, out float2 inside)"
        "Rounds the factors of a quad, on each axis, with the least of the edges for the inside."
        => TessFactors(Some(Reduction::Min));
    ProcessQuadTessFactorsAvg "ProcessQuadTessFactorsAvg" "void(float4 edges, float1 scale, out float4 rounded_edges, \
        out float2 rounded_inside, out float2 inside)"
        "Rounds the factors of a quad with the mean of the edges for the inside."
        => TessFactors(Some(Reduction::Average));
    ProcessQuadTessFactorsMax "ProcessQuadTessFactorsMax" "void(float4 edges, float1 scale, out float4 rounded_edges, \
        out float2 rounded_inside, out float2 inside)"
        "Rounds the factors of a quad with the greatest of the edges for the inside."
        => TessFactors(Some(Reduction::Max));
    ProcessQuadTessFactorsMin "ProcessQuadTessFactorsMin" "void(float4 edges, float1 scale, out float4 rounded_edges, \
        out float2 rounded_inside, out float2 inside)"
        "Rounds the factors of a quad with the least of the edges for the inside." => TessFactors(Some(Reduction::Min));
    ProcessTriTessFactorsAvg "ProcessTriTessFactorsAvg" "void(float3 edges, float1 scale, out float3 rounded_edges, \
        out float1 rounded_inside, out float1 inside)"
        "Rounds the factors of a triangle with the mean of the edges for the inside."
        => TessFactors(Some(Reduction::Average));
    ProcessTriTessFactorsMax "ProcessTriTessFactorsMax" "void(float3 edges, float1 scale, out float3 rounded_edges, \
        out float1 rounded_inside, out float1 inside)"
        "Rounds the factors of a triangle with the greatest of the edges for the inside."
        => TessFactors(Some(Reduction::Max));
    ProcessTriTessFactorsMin "ProcessTriTessFactorsMin" "void(float3 edges, float1 scale, out float3 rounded_edges, \
        out float1 rounded_inside, out float1 inside)"
        "Rounds the factors of a triangle with the least of the edges for the inside."
        => TessFactors(Some(Reduction::Min));
    SetMeshOutputCounts "SetMeshOutputCounts" "void(uint vertices, uint primitives)"
        "Says how much this mesh shader group will write." => Operation(Op::SetMeshOutputCounts);
    DispatchMesh "DispatchMesh" "void(uint x, uint y, uint z, ref struct payload)"
        "Launches groups of mesh shaders, and hands them a payload." => DispatchMesh;

    // Ray tracing.
    TraceRay "TraceRay" "void(RaytracingAccelerationStructure scene, uint flags, uint instance_mask, \
        uint hit_group_offset, uint hit_group_stride, uint miss_shader, RayDesc ray, inout struct payload)"
        "Traces a ray, and runs the hit and miss shaders that it meets." => TraceRay;
    ReportHit "ReportHit" "bool(float t, uint kind, struct attributes)"
        "Reports an intersection, and says whether it was accepted." => ReportHit;
    CallShader "CallShader" "void(uint shader, inout struct parameter)" "Runs a callable shader." => CallShader;
    IgnoreHit "IgnoreHit" "void()" "Rejects this hit and ends the any-hit shader." => Terminate(Op::IgnoreHit);
    AcceptHitAndEndSearch "AcceptHitAndEndSearch" "void()"
        "Commits this hit, ends the any-hit shader and stops the ray." => Terminate(Op::AcceptHitAndEndSearch);
    DispatchRaysIndex "DispatchRaysIndex" "uint3()"
        "The place of this thread in the dispatch." => SystemValue(Op::DispatchRaysIndex);
    DispatchRaysDimensions "DispatchRaysDimensions" "uint3()"
        "The size of the dispatch." => SystemValue(Op::DispatchRaysDimensions);
    WorldRayOrigin "WorldRayOrigin" "float3()"
        "Where the ray starts, in world space." => SystemValue(Op::WorldRayOrigin);
    WorldRayDirection "WorldRayDirection" "float3()"
        "Where the ray points, in world space." => SystemValue(Op::WorldRayDirection);
    ObjectRayOrigin "ObjectRayOrigin" "float3()"
        "Where the ray starts, in object space." => SystemValue(Op::ObjectRayOrigin);
    ObjectRayDirection "ObjectRayDirection" "float3()"
        "Where the ray points, in object space." => SystemValue(Op::ObjectRayDirection);
    RayTMin "RayTMin" "float()" "The distance at which the ray starts." => SystemValue(Op::RayTMin);
    RayTCurrent "RayTCurrent" "float()"
        "The distance of the nearest hit so far, or the end of the ray." => SystemValue(Op::RayTCurrent);
    RayFlags "RayFlags" "uint()" "The flags of the ray." => SystemValue(Op::RayFlags);
    PrimitiveIndex "PrimitiveIndex" "uint()"
        "The number of the primitive in its geometry." => SystemValue(Op::PrimitiveIndex);
    GeometryIndex "GeometryIndex" "uint()"
        "The number of the geometry in its bottom-level structure." => SystemValue(Op::GeometryIndex);
    InstanceId "InstanceID" "uint()"
        "The number that the application gave to the instance." => SystemValue(Op::InstanceID);
    InstanceIndex "InstanceIndex" "uint()"
        "The number of the instance in the top-level structure." => SystemValue(Op::InstanceIndex);
    HitKind "HitKind" "uint()" "Which face was hit, or the kind given to ReportHit." => SystemValue(Op::HitKind);
    ObjectToWorld "ObjectToWorld" "float3x4()"
        "The transform from object space to world space." => SystemValue(Op::ObjectToWorld);
    ObjectToWorld3x4 "ObjectToWorld3x4" "float3x4()"
        "The transform from object space to world space." => SystemValue(Op::ObjectToWorld);
    ObjectToWorld4x3 "ObjectToWorld4x3" "float4x3()"
        "The transform from object space to world space, transposed." => SystemValue(Op::ObjectToWorld);
    WorldToObject "WorldToObject" "float3x4()"
        "The transform from world space to object space." => SystemValue(Op::WorldToObject);
    WorldToObject3x4 "WorldToObject3x4" "float3x4()"
        "The transform from world space to object space." => SystemValue(Op::WorldToObject);
    WorldToObject4x3 "WorldToObject4x3" "float4x3()"
        "The transform from world space to object space, transposed." => SystemValue(Op::WorldToObject);

    // Debugging.
    Abort "abort" "void()" "Ends the draw or dispatch. DXIL has no such operation." => Unavailable;
    Printf "printf" "void(string format, ...)" "Prints a message in a run. DXIL has no such operation." => Printf;
    SourceMark "source_mark" "void()" "Does nothing." => Nothing;
}
