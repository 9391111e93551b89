//! The intrinsics that Clang 21 to 23 emit for DirectX, and those that LLVM's optimiser can leave in a shader.

use super::row::Source::{Arg, Const, Lane, Undef};
use super::row::{Memory, Pattern, Row, intrinsics};
use crate::ops::Op;

/// The operands of an operation that filters a texture: two handles, the coordinates in argument 2, the offsets in the
/// argument given, and then the rest.
macro_rules! sampling {
    ($offsets:literal $(, $rest:expr)*) => {
        &[
            Arg(0), Arg(1), Lane(2, 0), Lane(2, 1), Lane(2, 2), Lane(2, 3),
            Lane($offsets, 0), Lane($offsets, 1), Lane($offsets, 2) $(, $rest)*
        ]
    };
}

intrinsics! {
    // Floats

    FAbs "fabs" (Same) -> (AnyFloat) Total .op(Op::FAbs);
    Cos "cos" (Same) -> (AnyFloat) Total .op(Op::Cos);
    Sin "sin" (Same) -> (AnyFloat) Total .op(Op::Sin);
    Tan "tan" (Same) -> (AnyFloat) Speculatable .op(Op::Tan);
    Acos "acos" (Same) -> (AnyFloat) Speculatable .op(Op::Acos);
    Asin "asin" (Same) -> (AnyFloat) Speculatable .op(Op::Asin);
    Atan "atan" (Same) -> (AnyFloat) Speculatable .op(Op::Atan);
    Cosh "cosh" (Same) -> (AnyFloat) Speculatable .op(Op::Hcos);
    Sinh "sinh" (Same) -> (AnyFloat) Speculatable .op(Op::Hsin);
    Tanh "tanh" (Same) -> (AnyFloat) Speculatable .op(Op::Htan);
    Exp2 "exp2" (Same) -> (AnyFloat) Total .op(Op::Exp);
    Log2 "log2" (Same) -> (AnyFloat) Total .op(Op::Log);
    Sqrt "sqrt" (Same) -> (AnyFloat) Total .op(Op::Sqrt);
    RoundEven "roundeven" (Same) -> (AnyFloat) Total .op(Op::Round_ne);
    Floor "floor" (Same) -> (AnyFloat) Total .op(Op::Round_ni);
    Ceil "ceil" (Same) -> (AnyFloat) Total .op(Op::Round_pi);
    Trunc "trunc" (Same) -> (AnyFloat) Total .op(Op::Round_z);
    MaxNum "maxnum" (Same, Same) -> (AnyFloat) Total .op(Op::FMax);
    MinNum "minnum" (Same, Same) -> (AnyFloat) Total .op(Op::FMin);
    FMulAdd "fmuladd" (Same, Same, Same) -> (AnyFloat) Total .op(Op::FMad);
    Fma "fma" (Same, Same, Same) -> (AnyFloat) Total .op(Op::Fma);
    Atan2 "atan2" (Same, Same) -> (AnyFloat) Speculatable .each().help("The angle of the point (x, y), given y first.");
    Exp "exp" (Same) -> (AnyFloat) Total .each().help("e to this power.");
    Log "log" (Same) -> (AnyFloat) Total .each().help("The natural logarithm.");
    Log10 "log10" (Same) -> (AnyFloat) Total .each().help("The logarithm to base ten.");
    Pow "pow" (Same, Same) -> (AnyFloat) Total .each().help("A float to the power of a float.");
    PowI "powi" (Same, AnyInt) -> (AnyFloat) Total .each().help("A float to the power of an integer.");
    Exp10 "exp10" (Same) -> (AnyFloat) Total .each().help("Ten to this power.");
    SinCos "sincos" (Same) -> (AnyFloat, Same) Speculatable .each().help("The sine and the cosine.");
    Rint "rint" (Same) -> (AnyFloat) Total .each().help("The nearest whole number, with ties to even.");
    NearbyInt "nearbyint" (Same) -> (AnyFloat) Total .each().help("The nearest whole number, with ties to even.");
    Round "round" (Same) -> (AnyFloat) Total .each().help("The nearest whole number, with ties away from zero.");
    LRint "lrint" (AnyFloat) -> (AnyInt) Total .each().help("The nearest integer, with ties to even.");
    LLRint "llrint" (AnyFloat) -> (AnyInt) Total .each().help("The nearest integer, with ties to even.");
    LRound "lround" (AnyFloat) -> (AnyInt) Total .each().help("The nearest integer, with ties away from zero.");
    LLRound "llround" (AnyFloat) -> (AnyInt) Total .each().help("The nearest integer, with ties away from zero.");
    FpToSiSat "fptosi.sat" (AnyFloat) -> (AnyInt) Total .each()
        .help("A float as a signed integer, clamped to that type's range. NaN gives 0.");
    FpToUiSat "fptoui.sat" (AnyFloat) -> (AnyInt) Total .each()
        .help("A float as an unsigned integer, clamped to that type's range. NaN gives 0.");
    Maximum "maximum" (Same, Same) -> (AnyFloat) Total .each().help("The larger float, or NaN if either is.");
    Minimum "minimum" (Same, Same) -> (AnyFloat) Total .each().help("The smaller float, or NaN if either is.");
    MaximumNum "maximumnum" (Same, Same) -> (AnyFloat) Total .each()
        .help("The larger float that is not NaN, where -0 is below +0.");
    MinimumNum "minimumnum" (Same, Same) -> (AnyFloat) Total .each()
        .help("The smaller float that is not NaN, where -0 is below +0.");
    CopySign "copysign" (Same, Same) -> (AnyFloat) Total .each()
        .help("The first float's magnitude with the second's sign.");
    Canonicalize "canonicalize" (Same) -> (AnyFloat) Total .each().help("The float as arithmetic would give it.");
    Ldexp "ldexp" (Same, AnyInt) -> (AnyFloat) Total .each().help("A float times two to the power of an integer.");
    Frexp "frexp" (Same) -> (AnyFloat, AnyInt) Total .each()
        .help("A float as a fraction of at least one half, and the power of two that scales it.");
    Modf "modf" (Same) -> (AnyFloat, Same) Speculatable .each().help("The fractional part and the whole part.");
    IsFpClass "is.fpclass" (AnyFloat, I32) -> (EachI1) Total .each()
        .help("Whether a float is of one of the classes in the mask.");
    ArithmeticFence "arithmetic.fence" (Same) -> (AnyFloat) Total .each()
        .help("The value itself. It marks a precise value, which fast-math rewrites do not cross.");
    PreciseInt "dx.precise" (Same) -> (AnyInt) Speculatable .each()
        .help("The value itself. It marks a precise integer, as llvm.arithmetic.fence does a float.");
    Saturate "dx.saturate" (Same) -> (AnyFloat) None .op(Op::Saturate);
    Frac "dx.frac" (Same) -> (AnyFloat) None .op(Op::Frc);
    Rsqrt "dx.rsqrt" (Same) -> (AnyFloat) None .op(Op::Rsqrt);
    IsInf "dx.isinf" (AnyFloat) -> (EachI1) None .op(Op::IsInf);
    IsNan "dx.isnan" (AnyFloat) -> (EachI1) None .op(Op::IsNaN);
    NClamp "dx.nclamp" (Same, Same, Same) -> (AnyFloat) None .each().help("Clamps a float between two others.");
    Lerp "dx.lerp" (AnyFloat, Same, Same) -> (Same) None .each().help("x + s * (y - x).");
    Step "dx.step" (AnyFloat, Same) -> (Same) None .each().help("0 where the second value is below the first, else 1.");
    Degrees "dx.degrees" (AnyFloat) -> (Same) None .each().help("Radians as degrees.");
    Radians "dx.radians" (Same) -> (AnyFloat) None .each().help("Degrees as radians.");
    Sign "dx.sign" (Any) -> (EachI32) None .each().help("-1, 0 or 1.");
    AsDouble "dx.asdouble" (AnyInt, Same) -> (EachF64) None .op(Op::MakeDouble);
    SplitDouble "dx.splitdouble" (EachF64) -> (AnyInt, Same) None .op(Op::SplitDouble);
    LegacyF16ToF32 "dx.legacyf16tof32" (AnyInt) -> (EachF32) None .op(Op::LegacyF16ToF32);
    LegacyF32ToF16 "dx.legacyf32tof16" (AnyFloat) -> (EachI32) None .op(Op::LegacyF32ToF16);

    // Integers

    Abs "abs" (Same, I1) -> (AnyInt) Speculatable .each().help("The magnitude of a signed integer.");
    SMax "smax" (Same, Same) -> (AnyInt) Total .op(Op::IMax);
    SMin "smin" (Same, Same) -> (AnyInt) Total .op(Op::IMin);
    UMax "umax" (Same, Same) -> (AnyInt) Total .op(Op::UMax);
    UMin "umin" (Same, Same) -> (AnyInt) Total .op(Op::UMin);
    BitReverse "bitreverse" (Same) -> (AnyInt) Total .op(Op::Bfrev);
    CtPop "ctpop" (Same) -> (AnyInt) Total .each().help("How many bits are set, in the operand's own type.");
    UAddWithOverflow "uadd.with.overflow" (Same, Same) -> (AnyInt, EachI1) Total .op(Op::UAddc);
    SAddWithOverflow "sadd.with.overflow" (Same, Same) -> (AnyInt, EachI1) Total .each()
        .help("The signed sum, and whether it overflowed.");
    USubWithOverflow "usub.with.overflow" (Same, Same) -> (AnyInt, EachI1) Total .each()
        .help("The unsigned difference, and whether it overflowed.");
    SSubWithOverflow "ssub.with.overflow" (Same, Same) -> (AnyInt, EachI1) Total .each()
        .help("The signed difference, and whether it overflowed.");
    UMulWithOverflow "umul.with.overflow" (Same, Same) -> (AnyInt, EachI1) Total .each()
        .help("The unsigned product, and whether it overflowed.");
    SMulWithOverflow "smul.with.overflow" (Same, Same) -> (AnyInt, EachI1) Total .each()
        .help("The signed product, and whether it overflowed.");
    UAddSat "uadd.sat" (Same, Same) -> (AnyInt) Total .each().help("The unsigned sum, clamped to the type.");
    SAddSat "sadd.sat" (Same, Same) -> (AnyInt) Total .each().help("The signed sum, clamped to the type.");
    SSubSat "ssub.sat" (Same, Same) -> (AnyInt) Total .each().help("The signed difference, clamped to the type.");
    UShlSat "ushl.sat" (Same, Same) -> (AnyInt) Speculatable .each().help("An unsigned left shift, clamped to the type.");
    SShlSat "sshl.sat" (Same, Same) -> (AnyInt) Speculatable .each().help("A signed left shift, clamped to the type.");
    SCmp "scmp" (AnyInt, SameAsFirstParam) -> (AnyInt) Total .each()
        .help("-1, 0 or 1 as the first signed integer is below, equal to or above the second.");
    UCmp "ucmp" (AnyInt, SameAsFirstParam) -> (AnyInt) Total .each()
        .help("-1, 0 or 1 as the first unsigned integer is below, equal to or above the second.");
    Ctlz "ctlz" (Same, I1) -> (AnyInt) Speculatable .each().help("How many zeros lie above the highest set bit.");
    Cttz "cttz" (Same, I1) -> (AnyInt) Speculatable .each().help("How many zeros lie below the lowest set bit.");
    BSwap "bswap" (Same) -> (AnyInt) Total .each().help("The bytes in reverse order.");
    FShl "fshl" (Same, Same, Same) -> (AnyInt) Total .each()
        .help("The high half of two joined integers that are shifted left.");
    FShr "fshr" (Same, Same, Same) -> (AnyInt) Total .each()
        .help("The low half of two joined integers that are shifted right.");
    IMul "dx.imul" (Same, Same) -> (AnyInt, Same) None .op(Op::IMul);
    UMul "dx.umul" (Same, Same) -> (AnyInt, Same) None .op(Op::UMul);
    USubSat "usub.sat" (Same, Same) -> (AnyInt) Total .each().help("The unsigned difference, or 0 if below.");
    IMad "dx.imad" (Same, Same, Same) -> (AnyInt) None .op(Op::IMad);
    UMad "dx.umad" (Same, Same, Same) -> (AnyInt) None .op(Op::UMad);
    SClamp "dx.sclamp" (Same, Same, Same) -> (AnyInt) None .each().help("Clamps a signed integer between two others.");
    UClamp "dx.uclamp" (Same, Same, Same) -> (AnyInt) None .each()
        .help("Clamps an unsigned integer between two others.");
    FirstBitLow "dx.firstbitlow" (AnyInt) -> (EachI32) None .op(Op::FirstbitLo);
    FirstBitUHigh "dx.firstbituhigh" (AnyInt) -> (EachI32) None .op(Op::FirstbitHi);
    FirstBitSHigh "dx.firstbitshigh" (AnyInt) -> (EachI32) None .op(Op::FirstbitSHi);

    // Whole vectors

    All "dx.all" (Any) -> (I1) None .help("Whether no element is zero.");
    Any "dx.any" (Any) -> (I1) None .help("Whether some element is not zero.");
    Cross "dx.cross" (Same, Same) -> (AnyFloat) None .help("The cross product of two 3-vectors.");
    Normalize "dx.normalize" (AnyFloat) -> (Same) None .help("The vector over its length.");
    FDot "dx.fdot" (AnyFloat, Same) -> (Element) None .help("The dot product of float vectors.");
    SDot "dx.sdot" (AnyInt, Same) -> (Element) None .help("The dot product of signed integer vectors.");
    UDot "dx.udot" (AnyInt, Same) -> (Element) None .help("The dot product of unsigned integer vectors.");
    Dot2 "dx.dot2" (AnyFloat, Same, Same, Same) -> (Same) None .op(Op::Dot2);
    Dot3 "dx.dot3" (AnyFloat, Same, Same, Same, Same, Same) -> (Same) None .op(Op::Dot3);
    Dot4 "dx.dot4" (AnyFloat, Same, Same, Same, Same, Same, Same, Same) -> (Same) None .op(Op::Dot4);
    Dot2Add "dx.dot2add" (F32, F16, F16, F16, F16) -> (F32) None .op(Op::Dot2AddHalf);
    Dot4AddI8Packed "dx.dot4add.i8packed" (I32, I32, I32) -> (I32) None .op(Op::Dot4AddI8Packed);
    Dot4AddU8Packed "dx.dot4add.u8packed" (I32, I32, I32) -> (I32) None .op(Op::Dot4AddU8Packed);
    ReduceAdd "vector.reduce.add" (AnyInt) -> (Element) Speculatable .help("The sum of the elements.");
    ReduceFAdd "vector.reduce.fadd" (Element, AnyFloat) -> (Element) Speculatable
        .help("A starting value plus each element in turn.");
    ReduceMul "vector.reduce.mul" (AnyInt) -> (Element) Speculatable .help("The product of the elements.");
    ReduceFMul "vector.reduce.fmul" (Element, AnyFloat) -> (Element) Speculatable
        .help("A starting value times each element in turn.");
    ReduceAnd "vector.reduce.and" (AnyInt) -> (Element) Speculatable .help("The bits that every element has.");
    ReduceOr "vector.reduce.or" (AnyInt) -> (Element) Speculatable .help("The bits that some element has.");
    ReduceXor "vector.reduce.xor" (AnyInt) -> (Element) Speculatable .help("The exclusive or of the elements.");
    ReduceSMax "vector.reduce.smax" (AnyInt) -> (Element) Speculatable .help("The largest signed element.");
    ReduceSMin "vector.reduce.smin" (AnyInt) -> (Element) Speculatable .help("The smallest signed element.");
    ReduceUMax "vector.reduce.umax" (AnyInt) -> (Element) Speculatable .help("The largest unsigned element.");
    ReduceUMin "vector.reduce.umin" (AnyInt) -> (Element) Speculatable .help("The smallest unsigned element.");
    ReduceFMax "vector.reduce.fmax" (AnyFloat) -> (Element) Speculatable .help("The largest element that is not NaN.");
    ReduceFMin "vector.reduce.fmin" (AnyFloat) -> (Element) Speculatable .help("The smallest element that is not NaN.");
    ReduceFMaximum "vector.reduce.fmaximum" (AnyFloat) -> (Element) Speculatable
        .help("The largest element, or NaN if any is.");
    ReduceFMinimum "vector.reduce.fminimum" (AnyFloat) -> (Element) Speculatable
        .help("The smallest element, or NaN if any is.");
    MatrixTranspose "matrix.transpose" (Same, I32, I32) -> (Any) Speculatable
        .help("The transpose of a column-major matrix with so many rows and columns.");
    MatrixMultiply "matrix.multiply" (Any, Any, I32, I32, I32) -> (Any) Speculatable
        .help("The product of two column-major matrices, given its rows, the inner size and its columns.");

    // Resources

    HandleFromBinding "dx.resource.handlefrombinding" (I32, I32, I32, I32, Ptr) -> (Any) None
        .help("A handle, from a space, a first register, a count of registers, an index among them and a name.");
    HandleFromImplicitBinding "dx.resource.handlefromimplicitbinding" (I32, I32, I32, I32, Ptr) -> (Any) None
        .help("A handle to a resource that has no register yet, from its order, space, count, index and name.");
    NonUniformIndex "dx.resource.nonuniformindex" (I32) -> (I32) None
        .help("The index itself. It marks handles made from it as differing between lanes.");
    CastHandle "dx.resource.casthandle" (Any) -> (Any) None
        .help("The same resource under a type that differs only in `unorm`, `snorm` or `globallycoherent`.");
    GetPointer "dx.resource.getpointer" (Any, Index) -> (AnyPtr) None
        .help("Points to an element or a texel, or to a byte offset in a constant or byte-address buffer.");
    GetBasePointer "dx.resource.getbasepointer" (Any) -> (AnyPtr) None .help("Points to the start of a buffer.");
    InterlockedAdd "dx.interlocked.add" (AnyPtr, Same) -> (AnyInt) Arguments
        .help("Adds to memory in one step, and gives what was there.");
    InterlockedOr "dx.interlocked.or" (AnyPtr, Same) -> (AnyInt) Arguments
        .help("Sets bits in memory in one step, and gives what was there.");
    LoadTypedBuffer "dx.resource.load.typedbuffer" (Any, I32) -> (Any, I1) Read
        .help("An element of a typed buffer, and whether it was mapped.");
    StoreTypedBuffer "dx.resource.store.typedbuffer" (Any, I32, Any) -> () Write
        .help("Writes an element of a typed buffer.");
    LoadRawBuffer "dx.resource.load.rawbuffer" (Any, I32, I32) -> (Any, I1) Read
        .help("A value at an index and a byte offset in a buffer, and whether it was mapped.");
    StoreRawBuffer "dx.resource.store.rawbuffer" (Any, I32, I32, Any) -> () Write
        .help("Writes a value at an index and a byte offset in a buffer.");
    LoadCBufferRow2 "dx.resource.load.cbufferrow.2" (Any, I32) -> (Any, Any) Read .op(Op::CBufferLoadLegacy);
    LoadCBufferRow4 "dx.resource.load.cbufferrow.4" (Any, I32) -> (Any, Any, Any, Any) Read .op(Op::CBufferLoadLegacy);
    LoadCBufferRow8 "dx.resource.load.cbufferrow.8" (Any, I32) -> (Any, Any, Any, Any, Any, Any, Any, Any) Read
        .op(Op::CBufferLoadLegacy);
    UpdateCounter "dx.resource.updatecounter" (Any, I8) -> (I32) ArgumentsOrHidden .op(Op::BufferUpdateCounter);
    GetDimensionsX "dx.resource.getdimensions.x" (Any) -> (I32) Read .help("The length of a buffer.");

    // Textures

    GetDimensionsXY "dx.resource.getdimensions.xy" (Any) -> (TwoI32) Read .help("The width and height of a texture.");
    GetDimensionsLevelsXY "dx.resource.getdimensions.levels.xy" (Any, I32) -> (ThreeI32) Read
        .help("The width and height of one mip level of a texture, and how many levels there are.");
    LoadLevel "dx.resource.load.level" (Any, AnyInt, AnyInt, AnyInt) -> (Any) Read .op(Op::TextureLoad)
        .with(&[Arg(0), Arg(2), Lane(1, 0), Lane(1, 1), Lane(1, 2), Lane(3, 0), Lane(3, 1), Lane(3, 2)]);
    Sample "dx.resource.sample" (Any, Any, AnyFloat, AnyInt) -> (Any) Read .op(Op::Sample).with(sampling!(3, Undef));
    SampleClamp "dx.resource.sample.clamp" (Any, Any, AnyFloat, AnyInt, F32) -> (Any) Read
        .op(Op::Sample).with(sampling!(3, Arg(4)));
    SampleBias "dx.resource.samplebias" (Any, Any, AnyFloat, F32, AnyInt) -> (Any) Read
        .op(Op::SampleBias).with(sampling!(4, Arg(3), Undef));
    SampleBiasClamp "dx.resource.samplebias.clamp" (Any, Any, AnyFloat, F32, AnyInt, F32) -> (Any) Read
        .op(Op::SampleBias).with(sampling!(4, Arg(3), Arg(5)));
    SampleGrad "dx.resource.samplegrad" (Any, Any, AnyFloat, AnyFloat, AnyFloat, AnyInt) -> (Any) Read
        .op(Op::SampleGrad)
        .with(sampling!(5, Lane(3, 0), Lane(3, 1), Lane(3, 2), Lane(4, 0), Lane(4, 1), Lane(4, 2), Undef));
    SampleGradClamp "dx.resource.samplegrad.clamp" (Any, Any, AnyFloat, AnyFloat, AnyFloat, AnyInt, F32) -> (Any) Read
        .op(Op::SampleGrad)
        .with(sampling!(5, Lane(3, 0), Lane(3, 1), Lane(3, 2), Lane(4, 0), Lane(4, 1), Lane(4, 2), Arg(6)));
    SampleLevel "dx.resource.samplelevel" (Any, Any, AnyFloat, F32, AnyInt) -> (Any) Read
        .op(Op::SampleLevel).with(sampling!(4, Arg(3)));
    SampleCmp "dx.resource.samplecmp" (Any, Any, AnyFloat, F32, AnyInt) -> (Any) Read
        .op(Op::SampleCmp).with(sampling!(4, Arg(3), Undef));
    SampleCmpClamp "dx.resource.samplecmp.clamp" (Any, Any, AnyFloat, F32, AnyInt, F32) -> (Any) Read
        .op(Op::SampleCmp).with(sampling!(4, Arg(3), Arg(5)));
    SampleCmpLevelZero "dx.resource.samplecmplevelzero" (Any, Any, AnyFloat, F32, AnyInt) -> (Any) Read
        .op(Op::SampleCmpLevelZero).with(sampling!(4, Arg(3)));
    Gather "dx.resource.gather" (Any, Any, AnyFloat, I32, AnyInt) -> (Any) Read .op(Op::TextureGather)
        .with(&[Arg(0), Arg(1), Lane(2, 0), Lane(2, 1), Lane(2, 2), Lane(2, 3), Lane(4, 0), Lane(4, 1), Arg(3)]);
    GatherCmp "dx.resource.gather.cmp" (Any, Any, AnyFloat, F32, I32, AnyInt) -> (Any) Read .op(Op::TextureGatherCmp)
        .with(&[Arg(0), Arg(1), Lane(2, 0), Lane(2, 1), Lane(2, 2), Lane(2, 3), Lane(5, 0), Lane(5, 1), Arg(4), Arg(3)]);
    CalculateLod "dx.resource.calculate.lod" (Any, Any, AnyFloat) -> (F32) Read
        .op(Op::CalculateLOD).with(&[Arg(0), Arg(1), Lane(2, 0), Lane(2, 1), Lane(2, 2), Const(1)]);
    CalculateLodUnclamped "dx.resource.calculate.lod.unclamped" (Any, Any, AnyFloat) -> (F32) Read
        .op(Op::CalculateLOD).with(&[Arg(0), Arg(1), Lane(2, 0), Lane(2, 1), Lane(2, 2), Const(0)]);

    // Threads and stages

    ThreadId "dx.thread.id" (I32) -> (I32) ThreadConstant .op(Op::ThreadId);
    GroupId "dx.group.id" (I32) -> (I32) ThreadConstant .op(Op::GroupId);
    ThreadIdInGroup "dx.thread.id.in.group" (I32) -> (I32) ThreadConstant .op(Op::ThreadIdInGroup);
    FlattenedThreadIdInGroup "dx.flattened.thread.id.in.group" () -> (I32) ThreadConstant .op(Op::FlattenedThreadIdInGroup);
    GroupMemoryBarrierWithGroupSync "dx.group.memory.barrier.with.group.sync" () -> () Any
        .op(Op::Barrier).with(&[Const(9)]);
    GroupMemoryBarrier "dx.group.memory.barrier" () -> () Any .op(Op::Barrier).with(&[Const(8)]);
    DeviceMemoryBarrierWithGroupSync "dx.device.memory.barrier.with.group.sync" () -> () Any
        .op(Op::Barrier).with(&[Const(3)]);
    DeviceMemoryBarrier "dx.device.memory.barrier" () -> () Any .op(Op::Barrier).with(&[Const(2)]);
    AllMemoryBarrierWithGroupSync "dx.all.memory.barrier.with.group.sync" () -> () Any
        .op(Op::Barrier).with(&[Const(11)]);
    AllMemoryBarrier "dx.all.memory.barrier" () -> () Any .op(Op::Barrier).with(&[Const(10)]);
    Discard "dx.discard" (I1) -> () Any .op(Op::Discard);
    DdxCoarse "dx.ddx.coarse" (Same) -> (AnyFloat) None .op(Op::DerivCoarseX);
    DdyCoarse "dx.ddy.coarse" (Same) -> (AnyFloat) None .op(Op::DerivCoarseY);
    DdxFine "dx.ddx.fine" (Same) -> (AnyFloat) None .op(Op::DerivFineX);
    DdyFine "dx.ddy.fine" (Same) -> (AnyFloat) None .op(Op::DerivFineY);
    LoadInput "dx.load.input" (I32, I32, I32, I8, I32) -> (Any) None
        .op(Op::LoadInput).with(&[Arg(1), Arg(2), Arg(3), Arg(4)]);
    StoreOutput "dx.store.output" (I32, I32, I32, I8, I32, Any) -> () Any
        .op(Op::StoreOutput).with(&[Arg(1), Arg(2), Arg(3), Arg(5)]);
    EvaluateAttribute "dx.evaluate.attribute" (Same, I32, I32, I32) -> (Any) None .each()
        .help("Applies the operation with this opcode, and two further operands, to the input that a value came from.");

    // Waves

    WaveIsFirstLane "dx.wave.is.first.lane" () -> (I1) Any .op(Op::WaveIsFirstLane);
    WaveGetLaneIndex "dx.wave.getlaneindex" () -> (I32) None .op(Op::WaveGetLaneIndex);
    WaveGetLaneCount "dx.wave.get.lane.count" () -> (I32) Any .op(Op::WaveGetLaneCount);
    WaveAny "dx.wave.any" (I1) -> (I1) None .op(Op::WaveAnyTrue);
    WaveAll "dx.wave.all" (I1) -> (I1) None .op(Op::WaveAllTrue);
    WaveBallot "dx.wave.ballot" (I1) -> (FourI32) None .wave().help("A bit for each active lane in which it holds.");
    WaveBallotWords "dx.wave.ballot.i32" (I1) -> (I32, I32, I32, I32) None .op(Op::WaveActiveBallot);
    WaveAllEqual "dx.wave.all.equal" (Any) -> (EachI1) None .op(Op::WaveActiveAllEqual);
    WavePrefixBitCount "dx.wave.prefix.bit.count" (I1) -> (I32) None .op(Op::WavePrefixBitCount);
    WaveActiveCountBits "dx.wave.active.countbits" (I1) -> (I32) None .op(Op::WaveAllBitCount);
    WaveReadLane "dx.wave.readlane" (Same, I32) -> (Any) None .op(Op::WaveReadLaneAt);
    WaveReduceSum "dx.wave.reduce.sum" (Same) -> (Any) None .op(Op::WaveActiveOp).with(&[Arg(0), Const(0), Const(0)]);
    WaveReduceUSum "dx.wave.reduce.usum" (Same) -> (AnyInt) None
        .op(Op::WaveActiveOp).with(&[Arg(0), Const(0), Const(1)]);
    WaveReduceMin "dx.wave.reduce.min" (Same) -> (Any) None .op(Op::WaveActiveOp).with(&[Arg(0), Const(2), Const(0)]);
    WaveReduceUMin "dx.wave.reduce.umin" (Same) -> (AnyInt) None
        .op(Op::WaveActiveOp).with(&[Arg(0), Const(2), Const(1)]);
    WaveReduceMax "dx.wave.reduce.max" (Same) -> (Any) None .op(Op::WaveActiveOp).with(&[Arg(0), Const(3), Const(0)]);
    WaveReduceUMax "dx.wave.reduce.umax" (Same) -> (AnyInt) None
        .op(Op::WaveActiveOp).with(&[Arg(0), Const(3), Const(1)]);
    WaveProduct "dx.wave.product" (Same) -> (Any) None .op(Op::WaveActiveOp).with(&[Arg(0), Const(1), Const(0)]);
    WaveUProduct "dx.wave.uproduct" (Same) -> (AnyInt) None .op(Op::WaveActiveOp).with(&[Arg(0), Const(1), Const(1)]);
    WaveReduceAnd "dx.wave.reduce.and" (Same) -> (AnyInt) None .op(Op::WaveActiveBit).with(&[Arg(0), Const(0)]);
    WaveReduceOr "dx.wave.reduce.or" (Same) -> (AnyInt) None .op(Op::WaveActiveBit).with(&[Arg(0), Const(1)]);
    WaveReduceXor "dx.wave.reduce.xor" (Same) -> (AnyInt) None .op(Op::WaveActiveBit).with(&[Arg(0), Const(2)]);
    WavePrefixSum "dx.wave.prefix.sum" (Same) -> (Any) None .op(Op::WavePrefixOp).with(&[Arg(0), Const(0), Const(0)]);
    WavePrefixUSum "dx.wave.prefix.usum" (Same) -> (AnyInt) None
        .op(Op::WavePrefixOp).with(&[Arg(0), Const(0), Const(1)]);
    WavePrefixProduct "dx.wave.prefix.product" (Same) -> (Any) None
        .op(Op::WavePrefixOp).with(&[Arg(0), Const(1), Const(0)]);
    WavePrefixUProduct "dx.wave.prefix.uproduct" (Same) -> (AnyInt) None
        .op(Op::WavePrefixOp).with(&[Arg(0), Const(1), Const(1)]);
    QuadReadAcrossX "dx.quad.read.across.x" (Same) -> (Any) None .op(Op::QuadOp).with(&[Arg(0), Const(0)]);
    QuadReadAcrossY "dx.quad.read.across.y" (Same) -> (Any) None .op(Op::QuadOp).with(&[Arg(0), Const(1)]);
    QuadReadAcrossDiagonal "dx.quad.read.across.diagonal" (Same) -> (Any) None .op(Op::QuadOp).with(&[Arg(0), Const(2)]);
    ConvergenceEntry "experimental.convergence.entry" () -> (Token) None .wave()
        .help("A token for the lanes that called the function together.");
    ConvergenceLoop "experimental.convergence.loop" () -> (Token) None .wave()
        .help("A token for the lanes that are in one iteration of a loop.");
    ConvergenceAnchor "experimental.convergence.anchor" () -> (Token) None .wave()
        .help("A token for whichever lanes arrive here together.");

    // Memory, and hints for the optimiser

    MemCpy "memcpy" (AnyPtr, AnyPtr, AnyInt, I1) -> () Copy
        .help("Copies bytes from the second pointer to the first.");
    MemMove "memmove" (AnyPtr, AnyPtr, AnyInt, I1) -> () Copy
        .help("Copies bytes from the second pointer to the first, which may overlap them.");
    MemSet "memset" (AnyPtr, I8, AnyInt, I1) -> () Fill .help("Fills memory with a byte.");
    LifetimeStart "lifetime.start" (AnyPtr) -> () Arguments .help("A local comes into scope, with no value yet.");
    LifetimeEnd "lifetime.end" (AnyPtr) -> () Arguments .help("A local goes out of scope.");
    InvariantStart "invariant.start" (I64, AnyPtr) -> (Ptr) Arguments .help("Promises that memory no longer changes.");
    InvariantEnd "invariant.end" (Ptr, I64, AnyPtr) -> () Arguments .help("Ends the promise that memory does not change.");
    Expect "expect" (Same, Same) -> (AnyInt) None .help("The first value, which is likely to equal the second.");
    ExpectWithProbability "expect.with.probability" (Same, Same, F64) -> (AnyInt) None
        .help("The first value, which equals the second with this probability.");
    IsConstant "is.constant" (Any) -> (I1) None .help("Whether the compiler knows the value.");
    SideEffect "sideeffect" () -> () Hidden .help("Does nothing, but keeps an endless loop from being removed.");
    DoNothing "donothing" () -> () None .help("Does nothing.");
    Assume "assume" (I1) -> () HiddenWrite .help("Promises that a condition holds.");
    NoAliasScopeDecl "experimental.noalias.scope.decl" (Metadata) -> () Hidden
        .help("Where an inlined function's promise of no aliasing begins.");
}
