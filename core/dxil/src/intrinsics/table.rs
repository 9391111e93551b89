//! The intrinsics that Clang 21 and 22 emit for DirectX.

use super::row::Source::{Arg, Const};
use super::row::{Memory, Pattern, Row, intrinsics};
use crate::ops::Op;

intrinsics! {
    // Floats

    FAbs "fabs" (Same) -> (AnyFloat) Speculatable .op(Op::FAbs);
    Cos "cos" (Same) -> (AnyFloat) Speculatable .op(Op::Cos);
    Sin "sin" (Same) -> (AnyFloat) Speculatable .op(Op::Sin);
    Tan "tan" (Same) -> (AnyFloat) Speculatable .op(Op::Tan);
    Acos "acos" (Same) -> (AnyFloat) Speculatable .op(Op::Acos);
    Asin "asin" (Same) -> (AnyFloat) Speculatable .op(Op::Asin);
    Atan "atan" (Same) -> (AnyFloat) Speculatable .op(Op::Atan);
    Cosh "cosh" (Same) -> (AnyFloat) Speculatable .op(Op::Hcos);
    Sinh "sinh" (Same) -> (AnyFloat) Speculatable .op(Op::Hsin);
    Tanh "tanh" (Same) -> (AnyFloat) Speculatable .op(Op::Htan);
    Exp2 "exp2" (Same) -> (AnyFloat) Speculatable .op(Op::Exp);
    Log2 "log2" (Same) -> (AnyFloat) Speculatable .op(Op::Log);
    Sqrt "sqrt" (Same) -> (AnyFloat) Speculatable .op(Op::Sqrt);
    RoundEven "roundeven" (Same) -> (AnyFloat) Speculatable .op(Op::Round_ne);
    Floor "floor" (Same) -> (AnyFloat) Speculatable .op(Op::Round_ni);
    Ceil "ceil" (Same) -> (AnyFloat) Speculatable .op(Op::Round_pi);
    Trunc "trunc" (Same) -> (AnyFloat) Speculatable .op(Op::Round_z);
    MaxNum "maxnum" (Same, Same) -> (AnyFloat) Speculatable .op(Op::FMax);
    MinNum "minnum" (Same, Same) -> (AnyFloat) Speculatable .op(Op::FMin);
    FMulAdd "fmuladd" (Same, Same, Same) -> (AnyFloat) Speculatable .op(Op::FMad);
    Fma "fma" (Same, Same, Same) -> (AnyFloat) Speculatable .op(Op::Fma);
    Atan2 "atan2" (Same, Same) -> (AnyFloat) Speculatable .each().help("The angle of the point (x, y), given y first.");
    Exp "exp" (Same) -> (AnyFloat) Speculatable .each().help("e to this power.");
    Log "log" (Same) -> (AnyFloat) Speculatable .each().help("The natural logarithm.");
    Log10 "log10" (Same) -> (AnyFloat) Speculatable .each().help("The logarithm to base ten.");
    Pow "pow" (Same, Same) -> (AnyFloat) Speculatable .each().help("A float to the power of a float.");
    PowI "powi" (Same, AnyInt) -> (AnyFloat) Speculatable .each().help("A float to the power of an integer.");
    IsFpClass "is.fpclass" (AnyFloat, I32) -> (EachI1) Speculatable .each()
        .help("Whether a float is of one of the classes in the mask.");
    ArithmeticFence "arithmetic.fence" (Same) -> (AnyFloat) Speculatable .each()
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

    // Integers

    Abs "abs" (Same, I1) -> (AnyInt) Speculatable .each().help("The magnitude of a signed integer.");
    SMax "smax" (Same, Same) -> (AnyInt) Speculatable .op(Op::IMax);
    SMin "smin" (Same, Same) -> (AnyInt) Speculatable .op(Op::IMin);
    UMax "umax" (Same, Same) -> (AnyInt) Speculatable .op(Op::UMax);
    UMin "umin" (Same, Same) -> (AnyInt) Speculatable .op(Op::UMin);
    BitReverse "bitreverse" (Same) -> (AnyInt) Speculatable .op(Op::Bfrev);
    CtPop "ctpop" (Same) -> (AnyInt) Speculatable .each().help("How many bits are set, in the operand's own type.");
    UAddWithOverflow "uadd.with.overflow" (Same, Same) -> (AnyInt, EachI1) Speculatable .op(Op::UAddc);
    USubSat "usub.sat" (Same, Same) -> (AnyInt) Speculatable .each().help("The unsigned difference, or 0 if below.");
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

    // Resources

    HandleFromBinding "dx.resource.handlefrombinding" (I32, I32, I32, I32, Ptr) -> (Any) None
        .help("A handle, from a space, a first register, a count of registers, an index among them and a name.");
    HandleFromImplicitBinding "dx.resource.handlefromimplicitbinding" (I32, I32, I32, I32, Ptr) -> (Any) None
        .help("A handle to a resource that has no register yet, from its order, space, count, index and name.");
    NonUniformIndex "dx.resource.nonuniformindex" (I32) -> (I32) None
        .help("The index itself. It marks handles made from it as differing between lanes.");
    CastHandle "dx.resource.casthandle" (Any) -> (Any) None
        .help("The same resource under a type that differs only in `unorm`, `snorm` or `globallycoherent`.");
    GetPointer "dx.resource.getpointer" (Any, I32) -> (AnyPtr) None
        .help("Points to an element of a buffer, or to a byte offset in a constant or byte-address buffer.");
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
    UpdateCounter "dx.resource.updatecounter" (Any, I8) -> (I32) Hidden .op(Op::BufferUpdateCounter);
    GetDimensionsX "dx.resource.getdimensions.x" (Any) -> (I32) Read .help("The length of a buffer.");

    // Threads and stages

    ThreadId "dx.thread.id" (I32) -> (I32) None .op(Op::ThreadId);
    GroupId "dx.group.id" (I32) -> (I32) None .op(Op::GroupId);
    ThreadIdInGroup "dx.thread.id.in.group" (I32) -> (I32) None .op(Op::ThreadIdInGroup);
    FlattenedThreadIdInGroup "dx.flattened.thread.id.in.group" () -> (I32) None .op(Op::FlattenedThreadIdInGroup);
    GroupMemoryBarrierWithGroupSync "dx.group.memory.barrier.with.group.sync" () -> () Any
        .op(Op::Barrier).with(&[Const(9)]);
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

    // Memory, and hints for the optimiser

    MemCpy "memcpy" (AnyPtr, AnyPtr, AnyInt, I1) -> () Arguments
        .help("Copies bytes from the second pointer to the first.");
    MemSet "memset" (AnyPtr, I8, AnyInt, I1) -> () Arguments .help("Fills memory with a byte.");
    LifetimeStart "lifetime.start" (AnyPtr) -> () Arguments .help("A local comes into scope, with no value yet.");
    LifetimeEnd "lifetime.end" (AnyPtr) -> () Arguments .help("A local goes out of scope.");
    Assume "assume" (I1) -> () Hidden .help("Promises that a condition holds.");
    NoAliasScopeDecl "experimental.noalias.scope.decl" (Metadata) -> () Hidden
        .help("Where an inlined function's promise of no aliasing begins.");
}
