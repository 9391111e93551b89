//! Every DXIL operation up to shader model 6.8.

use super::row::{Class, Effect, OpInfo, Overloads, Param, Traits, Ty, operations};
use crate::flags::ShaderFlags as Flag;
use crate::target::{ShaderStage, ShaderStages};

// Sets of overloads, a letter for each type: half, float, double; bit, byte ("y"), word, int, long.
const NONE: Overloads = Overloads::empty();
const F: Overloads = Overloads::F32;
const D: Overloads = Overloads::F64;
const B: Overloads = Overloads::I1;
const I: Overloads = Overloads::I32;
const HF: Overloads = F.union(Overloads::F16);
const HFD: Overloads = HF.union(D);
const HW: Overloads = Overloads::F16.union(Overloads::I16);
const WI: Overloads = I.union(Overloads::I16);
const IL: Overloads = I.union(Overloads::I64);
const WIL: Overloads = WI.union(IL);
const YWIL: Overloads = WIL.union(Overloads::I8);
const HFWI: Overloads = HF.union(WI);
const HFDWIL: Overloads = HFD.union(WIL);
const NUMBERS: Overloads = HFD.union(YWIL);
const SCALARS: Overloads = NUMBERS.union(B);
const USER: Overloads = Overloads::USER;
const OBJECT: Overloads = Overloads::OBJECT;

const GROUPS: ShaderStages = ShaderStages::THREAD_GROUPS;
const TESSELLATION: ShaderStages = ShaderStages::of(&[ShaderStage::Hull, ShaderStage::Domain]);
const PRIMITIVES: ShaderStages = TESSELLATION.union(ShaderStages::GEOMETRY);
const VIEWS: ShaderStages =
    PRIMITIVES.union(ShaderStages::of(&[ShaderStage::Vertex, ShaderStage::Pixel, ShaderStage::Mesh]));
const PIXEL_LIB: ShaderStages = ShaderStages::of(&[ShaderStage::Pixel, ShaderStage::Library]);
const HITS: ShaderStages =
    ShaderStages::of(&[ShaderStage::Library, ShaderStage::Intersection, ShaderStage::AnyHit, ShaderStage::ClosestHit]);
const RAYS: ShaderStages = HITS.union(ShaderStages::MISS);
const DISPATCH: ShaderStages = ShaderStages::RAY_TRACING.union(ShaderStages::LIBRARY);
const TRACERS: ShaderStages =
    ShaderStages::of(&[ShaderStage::Library, ShaderStage::RayGeneration, ShaderStage::ClosestHit, ShaderStage::Miss]);

operations! {
    // Arithmetic

    unary(value: T) -> T {
        6 FAbs HFD Pure .each().llvm("Abs") "The magnitude of a float.";
        7 Saturate HFD Pure .each() "Clamps to the range 0 to 1. NaN gives 0.";
        12 Cos HF Pure .each() "The cosine of an angle in radians.";
        13 Sin HF Pure .each() "The sine of an angle in radians.";
        14 Tan HF Pure .each() "The tangent of an angle in radians.";
        15 Acos HF Pure .each().llvm("ACos") "The angle that has this cosine.";
        16 Asin HF Pure .each().llvm("ASin") "The angle that has this sine.";
        17 Atan HF Pure .each().llvm("ATan") "The angle that has this tangent.";
        18 Hcos HF Pure .each().llvm("HCos") "The hyperbolic cosine.";
        19 Hsin HF Pure .each().llvm("HSin") "The hyperbolic sine.";
        20 Htan HF Pure .each().llvm("HTan") "The hyperbolic tangent.";
        21 Exp HF Pure .each().llvm("Exp2") "Two, not e, to this power.";
        22 Frc HF Pure .each().llvm("Frac") "The value minus its floor.";
        23 Log HF Pure .each().llvm("Log2") "The logarithm to base two.";
        24 Sqrt HF Pure .each() "The square root.";
        25 Rsqrt HF Pure .each().llvm("RSqrt") "One over the square root.";
        26 Round_ne HF Pure .each().llvm("Round") "Rounds to the nearest whole number, and ties to the even one.";
        27 Round_ni HF Pure .each().llvm("Floor") "Rounds down to a whole number.";
        28 Round_pi HF Pure .each().llvm("Ceil") "Rounds up to a whole number.";
        29 Round_z HF Pure .each().llvm("Trunc") "Drops the fraction.";
        30 Bfrev WIL Pure .each().llvm("Rbits") "Mirrors the bits.";
        83 DerivCoarseX HF Pure .each().derivative() "The change along x, one value for the whole quad.";
        84 DerivCoarseY HF Pure .each().derivative() "The change along y, one value for the whole quad.";
        85 DerivFineX HF Pure .each().derivative() "The change along x in this thread's row of the quad.";
        86 DerivFineY HF Pure .each().derivative() "The change along y in this thread's column of the quad.";
    }
    isSpecialFloat(value: T) -> I1 {
        8 IsNaN HF Pure .each() "Whether the value is not a number.";
        9 IsInf HF Pure .each() "Whether the value is an infinity of either sign.";
        10 IsFinite HF Pure .each() "Whether the value is neither infinite nor NaN.";
        11 IsNormal HF Pure .each() "Whether the value is finite, and neither zero nor denormal.";
    }
    unaryBits(value: T) -> I32 {
        31 Countbits WIL Pure .each().llvm("CountBits") "How many bits are set.";
        32 FirstbitLo WIL Pure .each() "The position of the lowest set bit, or -1.";
        33 FirstbitHi WIL Pure .each() "The position of the highest set bit, counted from the top, or -1.";
        34 FirstbitSHi WIL Pure .each() "The first bit from the top that differs from the sign, or -1.";
    }
    binary(a b: T) -> T {
        35 FMax HFD Pure .each() "The greater float. A NaN loses to a number.";
        36 FMin HFD Pure .each() "The lesser float. A NaN loses to a number.";
        37 IMax WIL Pure .each().llvm("SMax") "The greater signed integer.";
        38 IMin WIL Pure .each().llvm("SMin") "The lesser signed integer.";
        39 UMax WIL Pure .each() "The greater unsigned integer.";
        40 UMin WIL Pure .each() "The lesser unsigned integer.";
    }
    binaryWithTwoOuts(a b: T) -> TwoI32 {
        41 IMul I Pure "The signed 64-bit product, as high and low halves.";
        42 UMul I Pure "The unsigned 64-bit product, as high and low halves.";
        43 UDiv I Pure "The unsigned quotient and remainder.";
    }
    binaryWithCarryOrBorrow(a b: T) -> I32Carry {
        44 UAddc I Pure .each() "The unsigned sum and its carry.";
        45 USubb I Pure .each() "The unsigned difference and its borrow.";
    }
    tertiary(a b c: T) -> T {
        46 FMad HFD Pure .each() "a * b + c on floats, fused or not as the device likes.";
        47 Fma D Pure .each().sets(Flag::DOUBLE_EXTENSIONS) "a * b + c on doubles, rounded once.";
        48 IMad WIL Pure .each() "a * b + c on signed integers.";
        49 UMad WIL Pure .each() "a * b + c on unsigned integers.";
        50 Msad I Pure .each().sets(Flag::MSAD) "c plus the distances between a's non-zero bytes and b's bytes.";
        51 Ibfe I Pure .each() "The a bits of c from bit b, sign-extended.";
        52 Ubfe I Pure .each() "The a bits of c from bit b, zero-extended.";
    }
    quaternary(width offset value replacedValue: T) -> T {
        53 Bfi I Pure .each() "Overwrites a field of replacedValue with the low bits of value.";
    }
    dot2(ax ay bx by: T) -> T { 54 Dot2 HF Pure "The dot product of two 2-vectors."; }
    dot3(ax ay az bx by bz: T) -> T { 55 Dot3 HF Pure "The dot product of two 3-vectors."; }
    dot4(ax ay az aw bx by bz bw: T) -> T { 56 Dot4 HF Pure "The dot product of two 4-vectors."; }
    dot2AddHalf(acc: T, ax ay bx by: F16) -> T {
        162 Dot2AddHalf F Pure .from(4) "Adds the dot product of two half 2-vectors to a float.";
    }
    dot4AddPacked(acc: T, a b: I32) -> T {
        163 Dot4AddI8Packed I Pure .from(4) "Adds the dot product of two sets of four signed bytes to acc.";
        164 Dot4AddU8Packed I Pure .from(4) "Adds the dot product of two sets of four unsigned bytes to acc.";
    }

    // Conversions

    makeDouble(lo hi: I32) -> T { 101 MakeDouble D Pure .each() "The double that has these two words as its bits."; }
    splitDouble(value: T) -> SplitDouble { 102 SplitDouble D Pure .each() "The low and high words of a double."; }
    bitcastI16toF16(value: I16) -> F16 { 124 BitcastI16toF16 NONE Pure .each() "Reads 16 bits as a half."; }
    bitcastF16toI16(value: F16) -> I16 { 125 BitcastF16toI16 NONE Pure .each() "The bits of a half."; }
    bitcastI32toF32(value: I32) -> F32 { 126 BitcastI32toF32 NONE Pure .each() "Reads 32 bits as a float."; }
    bitcastF32toI32(value: F32) -> I32 { 127 BitcastF32toI32 NONE Pure .each() "The bits of a float."; }
    bitcastI64toF64(value: I64) -> F64 { 128 BitcastI64toF64 NONE Pure .each() "Reads 64 bits as a double."; }
    bitcastF64toI64(value: F64) -> I64 { 129 BitcastF64toI64 NONE Pure .each() "The bits of a double."; }
    legacyF32ToF16(value: F32) -> I32 {
        130 LegacyF32ToF16 NONE Pure .each() "Narrows a float to a half, given in the low 16 bits.";
    }
    legacyF16ToF32(value: I32) -> F32 {
        131 LegacyF16ToF32 NONE Pure .each() "Widens the half in the low 16 bits to a float.";
    }
    legacyDoubleToFloat(value: F64) -> F32 {
        132 LegacyDoubleToFloat NONE Pure .each() "Narrows a double to a float, as DXBC does.";
    }
    legacyDoubleToSInt32(value: F64) -> I32 {
        133 LegacyDoubleToSInt32 NONE Pure .each() "Converts a double to a signed integer, as DXBC does.";
    }
    legacyDoubleToUInt32(value: F64) -> I32 {
        134 LegacyDoubleToUInt32 NONE Pure .each() "Converts a double to an unsigned integer, as DXBC does.";
    }
    unpack4x8(unpackMode: I8, packed: I32) -> FourT {
        219 Unpack4x8 WI Pure .from(6) "Extends each byte of a word: with zeros in mode 0, with its sign in mode 1.";
    }
    pack4x8(packMode: I8, x y z w: T) -> I32 {
        220 Pack4x8 WI Pure .from(6) "Makes four bytes into a word. Mode 0 truncates, 1 clamps unsigned, 2 signed.";
    }

    // Handles

    createHandle(resourceClass: I8!, rangeId: I32!, index: I32, nonUniformIndex: I1!) -> Handle {
        57 CreateHandle NONE Reads .removed(6) "A handle to one register of a range that !dx.resources lists.";
    }
    createHandleForLib(resource: T) -> Handle {
        160 CreateHandleForLib OBJECT Reads .from(1) "A handle to a resource that a library loaded from its global.";
    }
    annotateHandle(handle: Handle, properties: ResourceProperties!) -> Handle {
        216 AnnotateHandle NONE Pure .from(6) "Says what kind of resource a handle leads to.";
    }
    createHandleFromBinding(binding: ResBind!, index: I32, nonUniformIndex: I1!) -> Handle {
        217 CreateHandleFromBinding NONE Pure .from(6) "A handle to one register of the range given in place.";
    }
    createHandleFromHeap(index: I32, samplerHeap nonUniformIndex: I1!) -> Handle {
        218 CreateHandleFromHeap NONE Pure .from(6) "A handle to a slot of a descriptor heap.";
    }

    // Buffers

    cbufferLoad(handle: Handle, byteOffset: I32, alignment: I32!) -> T {
        58 CBufferLoad NUMBERS Reads "Reads one value of a constant buffer by its byte offset.";
    }
    cbufferLoadLegacy(handle: Handle, row: I32) -> CBufRet {
        59 CBufferLoadLegacy HFDWIL Reads "Reads one 16-byte row of a constant buffer.";
    }
    bufferLoad(handle: Handle, index elementOffset: I32) -> ResRet {
        68 BufferLoad HFWI Reads "Reads up to four values of a buffer.";
    }
    bufferStore(handle: Handle, index elementOffset: I32, value0 value1 value2 value3: T, mask: I8) -> Void {
        69 BufferStore HFWI Writes "Writes the values that the mask names to a buffer.";
    }
    rawBufferLoad(handle: Handle, index elementOffset: I32, mask: I8!, alignment: I32!) -> ResRet {
        139 RawBufferLoad HFWI Reads .from(2).widened(3, HFDWIL) "Reads values of a byte-address or structured buffer.";
    }
    rawBufferStore(
        handle: Handle, index elementOffset: I32, value0 value1 value2 value3: T, mask: I8!, alignment: I32!
    ) -> Void {
        140 RawBufferStore HFWI Writes .from(2).widened(3, HFDWIL) "Writes to a byte-address or structured buffer.";
    }
    bufferUpdateCounter(handle: Handle, step: I8) -> I32 {
        70 BufferUpdateCounter NONE Writes .llvm("UpdateCounter")
            "Steps a buffer's counter. Gives the old count when it goes up and the new one when it goes down.";
    }
    checkAccessFullyMapped(status: T) -> I1 {
        71 CheckAccessFullyMapped I Reads .sets(Flag::TILED_RESOURCES)
            "Whether the access that gave this status met only mapped tiles.";
    }
    getDimensions(handle: Handle, mipLevel: I32) -> Dimensions {
        72 GetDimensions NONE Reads "A resource's extents and slices, then its count of mip levels or samples.";
    }
    atomicBinOp(handle: Handle, atomicOp coord0 coord1 coord2: I32, newValue: T) -> T {
        78 AtomicBinOp I Writes .widened(6, IL) "Combines a value into a UAV in one step, and gives what was there.";
    }
    atomicCompareExchange(handle: Handle, coord0 coord1 coord2: I32, compareValue newValue: T) -> T {
        79 AtomicCompareExchange I Writes .widened(6, IL)
            "Replaces a value in a UAV if it equals compareValue, and gives what was there.";
    }

    // Textures

    sample(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32, clamp: F32
    ) -> ResRet {
        60 Sample HF Reads .derivative().widened(7, HFWI) "Filters a texture at the level that the quad implies.";
    }
    sampleBias(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32, bias clamp: F32
    ) -> ResRet {
        61 SampleBias HF Reads .derivative().widened(7, HFWI) "Filters a texture at the implied level plus a bias.";
    }
    sampleLevel(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32, lod: F32
    ) -> ResRet {
        62 SampleLevel HF Reads .widened(7, HFWI) "Filters a texture at a given level of detail.";
    }
    sampleGrad(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32,
        ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp: F32
    ) -> ResRet {
        63 SampleGrad HF Reads .widened(7, HFWI) "Filters a texture at the level that the given gradients imply.";
    }
    sampleCmp(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32, compareValue clamp: F32
    ) -> ResRet {
        64 SampleCmp HF Reads .derivative() "Compares texels with a value and filters the outcomes.";
    }
    sampleCmpLevelZero(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32, compareValue: F32
    ) -> ResRet {
        65 SampleCmpLevelZero HF Reads "Compares texels of the top level with a value and filters the outcomes.";
    }
    sampleCmpLevel(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32, compareValue lod: F32
    ) -> ResRet {
        224 SampleCmpLevel HF Reads .from(7).sets(Flag::ADVANCED_TEXTURE_OPS) "A comparing sample at a given level.";
    }
    sampleCmpGrad(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32,
        compareValue ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp: F32
    ) -> ResRet {
        254 SampleCmpGrad HF Reads .from(8).sets(Flag::SAMPLE_CMP_GRADIENT_OR_BIAS)
            "A comparing sample at the level that the given gradients imply.";
    }
    sampleCmpBias(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 offset2: I32,
        compareValue bias clamp: F32
    ) -> ResRet {
        255 SampleCmpBias HF Reads .from(8).derivative().sets(Flag::SAMPLE_CMP_GRADIENT_OR_BIAS)
            "A comparing sample at the implied level plus a bias.";
    }
    textureLoad(handle: Handle, mipLevelOrSample coord0 coord1 coord2 offset0 offset1 offset2: I32) -> ResRet {
        66 TextureLoad HFWI Reads "Reads one texel, unfiltered.";
    }
    textureStore(handle: Handle, coord0 coord1 coord2: I32, value0 value1 value2 value3: T, mask: I8) -> Void {
        67 TextureStore HFWI Writes "Writes one texel.";
    }
    textureStoreSample(
        handle: Handle, coord0 coord1 coord2: I32, value0 value1 value2 value3: T, mask: I8!, sampleIndex: I32
    ) -> Void {
        225 TextureStoreSample HFWI Writes .from(7)
            .sets(Flag::ADVANCED_TEXTURE_OPS.union(Flag::WRITEABLE_MSAA_TEXTURES))
            "Writes one sample of a multisampled texel.";
    }
    textureGather(handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 channel: I32) -> ResRet {
        73 TextureGather HFWI Reads "One channel of each of the four texels around a point.";
    }
    textureGatherCmp(
        handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1 channel: I32, compareValue: F32
    ) -> ResRet {
        74 TextureGatherCmp HFWI Reads "Compares each of the four texels around a point with a value.";
    }
    textureGatherRaw(handle sampler: Handle, coord0 coord1 coord2 coord3: F32, offset0 offset1: I32) -> ResRet {
        223 TextureGatherRaw WIL Reads .from(7).sets(Flag::ADVANCED_TEXTURE_OPS)
            "The unconverted bits of the four texels around a point.";
    }
    calculateLOD(handle sampler: Handle, coord0 coord1 coord2: T, clamped: I1) -> F32 {
        81 CalculateLOD F Reads .derivative() "The level of detail that a sample here would use.";
    }
    texture2DMSGetSamplePosition(handle: Handle, index: I32) -> SamplePos {
        75 Texture2DMSGetSamplePosition NONE Reads "Where a sample lies in a multisampled texture's texel.";
    }
    writeSamplerFeedback(handle sampledTexture sampler: Handle, coord0 coord1 coord2 coord3 clamp: F32) -> Void {
        174 WriteSamplerFeedback NONE Writes .from(5).only(PIXEL_LIB).is(Traits::FEEDBACK.union(Traits::DERIVATIVE))
            "Records which texels a plain sample would touch.";
    }
    writeSamplerFeedbackBias(
        handle sampledTexture sampler: Handle, coord0 coord1 coord2 coord3 bias clamp: F32
    ) -> Void {
        175 WriteSamplerFeedbackBias NONE Writes .from(5).only(PIXEL_LIB).is(Traits::FEEDBACK.union(Traits::DERIVATIVE))
            "Records which texels a biased sample would touch.";
    }
    writeSamplerFeedbackLevel(handle sampledTexture sampler: Handle, coord0 coord1 coord2 coord3 lod: F32) -> Void {
        176 WriteSamplerFeedbackLevel NONE Writes .from(5).is(Traits::FEEDBACK)
            "Records which texels a sample at a given level would touch.";
    }
    writeSamplerFeedbackGrad(
        handle sampledTexture sampler: Handle, coord0 coord1 coord2 coord3 ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp: F32
    ) -> Void {
        177 WriteSamplerFeedbackGrad NONE Writes .from(5).is(Traits::FEEDBACK)
            "Records which texels a sample with given gradients would touch.";
    }

    // Signatures

    loadInput(element row: I32, column: I8, vertex: I32) -> T {
        4 LoadInput HFWI Pure "Reads one component of an element of the input signature.";
    }
    storeOutput(element row: I32, column: I8, value: T) -> Void {
        5 StoreOutput HFWI Writes "Writes one component of an element of the output signature.";
    }
    viewID() -> T {
        138 ViewID I Pure .from(1).only(VIEWS).sets(Flag::VIEW_ID) "Which view is drawn, under view instancing.";
    }

    // Vertex and pixel shaders

    startVertexLocation() -> T {
        256 StartVertexLocation I Pure .from(8).only(ShaderStages::VERTEX).sets(Flag::EXTENDED_COMMAND_INFO)
            "The draw call's first or base vertex.";
    }
    startInstanceLocation() -> T {
        257 StartInstanceLocation I Pure .from(8).only(ShaderStages::VERTEX).sets(Flag::EXTENDED_COMMAND_INFO)
            "The draw call's first instance.";
    }
    renderTargetGetSamplePosition(index: I32) -> SamplePos {
        76 RenderTargetGetSamplePosition NONE Reads .only(ShaderStages::PIXEL) "Where a sample lies in the target's pixel.";
    }
    renderTargetGetSampleCount() -> I32 {
        77 RenderTargetGetSampleCount NONE Reads .only(ShaderStages::PIXEL) "How many samples the target has in a pixel.";
    }
    discard(condition: I1) -> Void {
        82 Discard NONE Writes .only(ShaderStages::PIXEL) "Drops the pixel if the condition holds. It runs on as a helper.";
    }
    evalSnapped(element row: I32, column: I8, offsetX offsetY: I32) -> T {
        87 EvalSnapped HF Pure .only(ShaderStages::PIXEL) "Interpolates an input at an offset, in sixteenths of a pixel.";
    }
    evalSampleIndex(element row: I32, column: I8, sampleIndex: I32) -> T {
        88 EvalSampleIndex HF Pure .only(ShaderStages::PIXEL) "Interpolates an input at one of the samples.";
    }
    evalCentroid(element row: I32, column: I8) -> T {
        89 EvalCentroid HF Pure .only(ShaderStages::PIXEL) "Interpolates an input inside the covered part of the pixel.";
    }
    attributeAtVertex(element row: I32, column vertex: I8) -> T {
        137 AttributeAtVertex HFWI Pure .from(1).only(ShaderStages::PIXEL).sets(Flag::BARYCENTRICS)
            "An input as one vertex of the primitive gave it.";
    }
    sampleIndex() -> T { 90 SampleIndex I Pure .only(ShaderStages::PIXEL) "Which sample is shaded."; }
    coverage() -> T { 91 Coverage I Pure .only(ShaderStages::PIXEL) "A bit for each sample that the primitive covers."; }
    innerCoverage() -> T {
        92 InnerCoverage I Pure .only(ShaderStages::PIXEL).sets(Flag::INNER_COVERAGE)
            "Whether the primitive is sure to cover the whole pixel.";
    }
    isHelperLane() -> T { 221 IsHelperLane B Reads .from(6) "Whether the thread runs only to feed derivatives."; }

    // Thread groups

    threadId(component: I32) -> T { 93 ThreadId I Pure .only(GROUPS) "The thread's place in the whole dispatch."; }
    groupId(component: I32) -> T { 94 GroupId I Pure .only(GROUPS) "The group's place in the dispatch."; }
    threadIdInGroup(component: I32) -> T { 95 ThreadIdInGroup I Pure .only(GROUPS) "The thread's place in its group."; }
    flattenedThreadIdInGroup() -> T {
        96 FlattenedThreadIdInGroup I Pure .only(GROUPS) "The thread's place in its group, as one number.";
    }
    barrier(mode: I32!) -> Void {
        80 Barrier NONE Writes .is(Traits::BARRIER)
            "Bits of the mode: 1 waits for the group; 2, 4 and 8 fence device, group UAV and groupshared memory.";
    }
    barrierByMemoryType(memoryTypes semantics: I32!) -> Void {
        244 BarrierByMemoryType NONE Writes .from(8).is(Traits::BARRIER) "A barrier on the named kinds of memory.";
    }
    barrierByMemoryHandle(handle: Handle, semantics: I32!) -> Void {
        245 BarrierByMemoryHandle NONE Writes .from(8).is(Traits::BARRIER) "A barrier on one UAV.";
    }

    // Geometry and tessellation

    emitStream(stream: I8) -> Void {
        97 EmitStream NONE Writes .only(ShaderStages::GEOMETRY) "Sends the outputs as a vertex.";
    }
    cutStream(stream: I8) -> Void { 98 CutStream NONE Writes .only(ShaderStages::GEOMETRY) "Ends the strip."; }
    emitThenCutStream(stream: I8) -> Void {
        99 EmitThenCutStream NONE Writes .only(ShaderStages::GEOMETRY) "Sends a vertex and ends the strip.";
    }
    gsInstanceID() -> T { 100 GSInstanceID I Pure .only(ShaderStages::GEOMETRY) "Which instance of the shader runs."; }
    primitiveID() -> T { 108 PrimitiveID I Pure .only(PRIMITIVES) "The number of the primitive or patch."; }
    loadOutputControlPoint(element row: I32, column: I8, controlPoint: I32) -> T {
        103 LoadOutputControlPoint HFWI Pure .only(TESSELLATION) "Reads a control point that the hull shader wrote.";
    }
    loadPatchConstant(element row: I32, column: I8) -> T {
        104 LoadPatchConstant HFWI Pure .only(TESSELLATION) "Reads one component of a patch constant.";
    }
    storePatchConstant(element row: I32, column: I8, value: T) -> Void {
        106 StorePatchConstant HFWI Writes .only(ShaderStages::HULL) "Writes one component of a patch constant.";
    }
    domainLocation(component: I8!) -> T {
        105 DomainLocation F Pure .only(ShaderStages::DOMAIN) "Where the tessellator put this vertex in the patch.";
    }
    outputControlPointID() -> T { 107 OutputControlPointID I Pure .only(ShaderStages::HULL) "Which control point is made."; }

    // Mesh and amplification shaders

    setMeshOutputCounts(vertices primitives: I32) -> Void {
        168 SetMeshOutputCounts NONE Writes .from(5).only(ShaderStages::MESH) "Says how large the group's mesh is.";
    }
    emitIndices(primitive vertex0 vertex1 vertex2: I32) -> Void {
        169 EmitIndices NONE Writes .from(5).only(ShaderStages::MESH) "Names the vertices of one primitive.";
    }
    getMeshPayload() -> T {
        170 GetMeshPayload USER Reads .from(5).only(ShaderStages::MESH) "Points to what the amplification shader sent.";
    }
    storeVertexOutput(element row: I32, column: I8, value: T, vertex: I32) -> Void {
        171 StoreVertexOutput HFWI Writes .from(5).only(ShaderStages::MESH) "Writes one component of a vertex's output.";
    }
    storePrimitiveOutput(element row: I32, column: I8, value: T, primitive: I32) -> Void {
        172 StorePrimitiveOutput HFWI Writes .from(5).only(ShaderStages::MESH)
            "Writes one component of a primitive's output.";
    }
    dispatchMesh(groupsX groupsY groupsZ: I32, payload: T) -> Void {
        173 DispatchMesh USER Writes .from(5).only(ShaderStages::AMPLIFICATION) "Launches mesh shader groups with a payload.";
    }

    // Waves and quads

    waveIsFirstLane() -> I1 { 110 WaveIsFirstLane NONE Writes .wave() "Whether no active lane is below this one."; }
    waveGetLaneIndex() -> I32 { 111 WaveGetLaneIndex NONE Reads .wave() "This lane's number."; }
    waveGetLaneCount() -> I32 { 112 WaveGetLaneCount NONE Pure .wave() "How many lanes a wave has."; }
    waveAnyTrue(condition: I1) -> I1 {
        113 WaveAnyTrue NONE Writes .wave().llvm("WaveActiveAnyTrue") "Whether it holds in some active lane.";
    }
    waveAllTrue(condition: I1) -> I1 {
        114 WaveAllTrue NONE Writes .wave().llvm("WaveActiveAllTrue") "Whether it holds in every active lane.";
    }
    waveActiveAllEqual(value: T) -> I1 {
        115 WaveActiveAllEqual SCALARS Writes .each().wave() "Whether the active lanes agree on the value.";
    }
    waveActiveBallot(condition: I1) -> FourI32 {
        116 WaveActiveBallot NONE Writes .wave() "A bit for each active lane in which it holds.";
    }
    waveReadLaneAt(value: T, lane: I32) -> T {
        117 WaveReadLaneAt SCALARS Writes .each().wave() "The value in the given lane.";
    }
    waveReadLaneFirst(value: T) -> T {
        118 WaveReadLaneFirst SCALARS Writes .each().wave() "The value in the lowest active lane.";
    }
    waveActiveOp(value: T, operation unsigned: I8!) -> T {
        119 WaveActiveOp SCALARS Writes .each().wave() "Over the active lanes: 0 sum, 1 product, 2 minimum, 3 maximum.";
    }
    waveActiveBit(value: T, operation: I8!) -> T {
        120 WaveActiveBit YWIL Writes .each().wave() "Over the active lanes: 0 and, 1 or, 2 exclusive or.";
    }
    wavePrefixOp(value: T, operation unsigned: I8!) -> T {
        121 WavePrefixOp NUMBERS Writes .each().wave() "Over the active lanes below this one: 0 sum, 1 product.";
    }
    waveAllOp(value: I1) -> I32 { 135 WaveAllBitCount NONE Writes .wave() "In how many active lanes it holds."; }
    wavePrefixBits as wavePrefixOp(value: I1) -> I32 {
        136 WavePrefixBitCount NONE Writes .wave() "In how many active lanes below this one it holds.";
    }
    waveMatch(value: T) -> FourI32 {
        165 WaveMatch NUMBERS Writes .from(5).wave() "A bit for each active lane that has the same value.";
    }
    waveMultiPrefixOp(value: T, mask0 mask1 mask2 mask3: I32, operation unsigned: I8!) -> T {
        166 WaveMultiPrefixOp NUMBERS Writes .from(5).each().wave()
            "Over the mask's lanes below this one: 0 sum, 1 and, 2 or, 3 exclusive or, 4 product.";
    }
    waveMultiPrefixBitCount(value: I1, mask0 mask1 mask2 mask3: I32) -> I32 {
        167 WaveMultiPrefixBitCount NONE Writes .from(5).wave() "In how many of the mask's lower lanes it holds.";
    }
    quadReadLaneAt(value: T, quadLane: I32) -> T {
        122 QuadReadLaneAt SCALARS Writes .each().quad() "The value in the given lane of the quad.";
    }
    quadOp(value: T, direction: I8!) -> T {
        123 QuadOp NUMBERS Writes .each().quad() "The value across the quad: 0 in x, 1 in y, 2 diagonally.";
    }
    quadVote(condition: T, operation: I8!) -> I1 {
        222 QuadVote B Writes .from(7).quad() "Whether it holds in the quad: 0 in any lane, 1 in all.";
    }

    // Ray tracing shaders

    instanceID() -> T { 141 InstanceID I Pure .from(3).only(HITS) "The application's number for the instance hit."; }
    instanceIndex() -> T { 142 InstanceIndex I Pure .from(3).only(HITS) "The instance's place in the scene."; }
    geometryIndex() -> T {
        213 GeometryIndex I Pure .from(5).only(HITS).sets(Flag::RAYTRACING_TIER_1_1)
            "The geometry's place in its instance.";
    }
    primitiveIndex() -> T { 161 PrimitiveIndex I Pure .from(3).only(HITS) "The primitive's place in its geometry."; }
    hitKind() -> T { 143 HitKind I Pure .from(3).only(HITS) "Which face was hit, or the kind that was reported."; }
    rayFlags() -> T { 144 RayFlags I Pure .from(3).only(RAYS) "The flags that the ray was traced with."; }
    dispatchRaysIndex(component: I8) -> T {
        145 DispatchRaysIndex I Pure .from(3).only(DISPATCH) "This thread's place in the dispatch.";
    }
    dispatchRaysDimensions(component: I8) -> T {
        146 DispatchRaysDimensions I Pure .from(3).only(DISPATCH) "The size of the dispatch.";
    }
    worldRayOrigin(component: I8) -> T {
        147 WorldRayOrigin F Pure .from(3).only(RAYS) "Where the ray starts, in world space.";
    }
    worldRayDirection(component: I8) -> T {
        148 WorldRayDirection F Pure .from(3).only(RAYS) "Where the ray points, in world space.";
    }
    objectRayOrigin(component: I8) -> T {
        149 ObjectRayOrigin F Pure .from(3).only(HITS) "Where the ray starts, in the instance's space.";
    }
    objectRayDirection(component: I8) -> T {
        150 ObjectRayDirection F Pure .from(3).only(HITS) "Where the ray points, in the instance's space.";
    }
    objectToWorld(row: I32, column: I8) -> T {
        151 ObjectToWorld F Pure .from(3).only(HITS) "An entry of the instance's transform.";
    }
    worldToObject(row: I32, column: I8) -> T {
        152 WorldToObject F Pure .from(3).only(HITS) "An entry of the inverse of the instance's transform.";
    }
    rayTMin() -> T { 153 RayTMin F Pure .from(3).only(RAYS) "The distance from which hits count."; }
    rayTCurrent() -> T { 154 RayTCurrent F Reads .from(3).only(RAYS) "The distance to the nearest hit so far."; }
    ignoreHit() -> Void {
        155 IgnoreHit NONE Writes .from(3).only(ShaderStages::ANY_HIT).is(Traits::NO_RETURN) "Rejects the hit and returns.";
    }
    acceptHitAndEndSearch() -> Void {
        156 AcceptHitAndEndSearch NONE Writes .from(3).only(ShaderStages::ANY_HIT).is(Traits::NO_RETURN)
            "Takes the hit as the final one and returns.";
    }
    traceRay(
        handle: Handle, rayFlags instanceMask hitGroupOffset hitGroupStride missShader: I32,
        originX originY originZ tMin directionX directionY directionZ tMax: F32, payload: T
    ) -> Void {
        157 TraceRay USER Writes .from(3).only(TRACERS)
            "Traces a ray, and runs its hit or miss shaders on the payload.";
    }
    reportHit(distance: F32, hitKind: I32, attributes: T) -> I1 {
        158 ReportHit USER Writes .from(3).only(ShaderStages::INTERSECTION.union(ShaderStages::LIBRARY))
            "Offers a hit, and tells whether it was taken.";
    }
    callShader(shaderIndex: I32, parameter: T) -> Void {
        159 CallShader USER Writes .from(3).only(TRACERS.union(ShaderStages::CALLABLE)) "Runs a callable shader.";
    }

    // Inline ray tracing

    allocateRayQuery(rayFlags: I32!) -> I32 {
        178 AllocateRayQuery NONE Writes .from(5).sets(Flag::RAYTRACING_TIER_1_1) "Makes a ray query.";
    }
    rayQuery_TraceRayInline(
        query: I32, handle: Handle, rayFlags instanceMask: I32,
        originX originY originZ tMin directionX directionY directionZ tMax: F32
    ) -> Void {
        179 RayQuery_TraceRayInline NONE Writes .from(5) "Gives the query a ray and a scene, and starts it afresh.";
    }
    rayQuery_Proceed(query: I32) -> T {
        180 RayQuery_Proceed B Writes .from(5)
            "Searches on. True if it stopped at a candidate for the shader to judge.";
    }
    rayQuery_Abort(query: I32) -> Void { 181 RayQuery_Abort NONE Writes .from(5) "Ends the search."; }
    rayQuery_CommitNonOpaqueTriangleHit(query: I32) -> Void {
        182 RayQuery_CommitNonOpaqueTriangleHit NONE Writes .from(5) "Accepts the candidate triangle.";
    }
    rayQuery_CommitProceduralPrimitiveHit(query: I32, distance: F32) -> Void {
        183 RayQuery_CommitProceduralPrimitiveHit NONE Writes .from(5) "Accepts the candidate box at a distance.";
    }
    rayQuery_StateScalar(query: I32) -> T {
        184 RayQuery_CommittedStatus I Reads .from(5) "What was accepted: 0 nothing, 1 a triangle, 2 a procedural hit.";
        185 RayQuery_CandidateType I Reads .from(5) "What the candidate is: 0 a triangle, 1 a procedural primitive.";
        190 RayQuery_CandidateProceduralPrimitiveNonOpaque B Reads .from(5) "Whether the candidate box is not opaque.";
        191 RayQuery_CandidateTriangleFrontFace B Reads .from(5) "Whether the candidate is met from the front.";
        192 RayQuery_CommittedTriangleFrontFace B Reads .from(5) "Whether the accepted hit is met from the front.";
        195 RayQuery_RayFlags I Reads .from(5) "The flags of the query's ray.";
        198 RayQuery_RayTMin F Reads .from(5) "The distance from which the query's hits count.";
        199 RayQuery_CandidateTriangleRayT F Reads .from(5) "The distance to the candidate triangle.";
        200 RayQuery_CommittedRayT F Reads .from(5) "The distance to the accepted hit.";
        201 RayQuery_CandidateInstanceIndex I Reads .from(5) "The place of the candidate's instance in the scene.";
        202 RayQuery_CandidateInstanceID I Reads .from(5) "The application's number for the candidate's instance.";
        203 RayQuery_CandidateGeometryIndex I Reads .from(5) "The place of the candidate's geometry in its instance.";
        204 RayQuery_CandidatePrimitiveIndex I Reads .from(5) "The candidate's place in its geometry.";
        207 RayQuery_CommittedInstanceIndex I Reads .from(5) "The place of the accepted instance in the scene.";
        208 RayQuery_CommittedInstanceID I Reads .from(5) "The application's number for the accepted instance.";
        209 RayQuery_CommittedGeometryIndex I Reads .from(5) "The place of the accepted geometry in its instance.";
        210 RayQuery_CommittedPrimitiveIndex I Reads .from(5) "The accepted primitive's place in its geometry.";
        214 RayQuery_CandidateInstanceContributionToHitGroupIndex I Reads .from(5) "The candidate's hit group offset.";
        215 RayQuery_CommittedInstanceContributionToHitGroupIndex I Reads .from(5)
            "The accepted hit's hit group offset.";
    }
    rayQuery_StateMatrix(query row: I32, column: I8) -> T {
        186 RayQuery_CandidateObjectToWorld3x4 F Reads .from(5) "An entry of the candidate's transform.";
        187 RayQuery_CandidateWorldToObject3x4 F Reads .from(5) "An entry of the candidate's inverse transform.";
        188 RayQuery_CommittedObjectToWorld3x4 F Reads .from(5) "An entry of the accepted hit's transform.";
        189 RayQuery_CommittedWorldToObject3x4 F Reads .from(5) "An entry of the accepted hit's inverse transform.";
    }
    rayQuery_StateVector(query: I32, component: I8!) -> T {
        193 RayQuery_CandidateTriangleBarycentrics F Reads .from(5) "Where the ray meets the candidate triangle.";
        194 RayQuery_CommittedTriangleBarycentrics F Reads .from(5) "Where the ray meets the accepted triangle.";
        196 RayQuery_WorldRayOrigin F Reads .from(5) "Where the query's ray starts, in world space.";
        197 RayQuery_WorldRayDirection F Reads .from(5) "Where the query's ray points, in world space.";
        205 RayQuery_CandidateObjectRayOrigin F Reads .from(5) "Where the ray starts, in the candidate's space.";
        206 RayQuery_CandidateObjectRayDirection F Reads .from(5) "Where the ray points, in the candidate's space.";
        211 RayQuery_CommittedObjectRayOrigin F Reads .from(5) "Where the ray starts, in the accepted hit's space.";
        212 RayQuery_CommittedObjectRayDirection F Reads .from(5) "Where the ray points, in the accepted hit's space.";
    }

    // Work graphs

    allocateNodeOutputRecords(output: NodeHandle, records: I32, perThread: I1!) -> NodeRecordHandle {
        238 AllocateNodeOutputRecords NONE Writes .from(8).only(ShaderStages::NODE) "Reserves records for another node.";
    }
    getNodeRecordPtr(records: NodeRecordHandle, index: I32) -> T {
        239 GetNodeRecordPtr USER Pure .from(8).only(ShaderStages::NODE) "Points to one record.";
    }
    incrementOutputCount(output: NodeHandle, count: I32, perThread: I1!) -> Void {
        240 IncrementOutputCount NONE Writes .from(8).only(ShaderStages::NODE) "Sends empty records to another node.";
    }
    outputComplete(records: NodeRecordHandle) -> Void {
        241 OutputComplete NONE Writes .from(8).only(ShaderStages::NODE) "Hands finished records to their node.";
    }
    getInputRecordCount(records: NodeRecordHandle) -> I32 {
        242 GetInputRecordCount NONE Reads .from(8).only(ShaderStages::NODE) "How many records the group was given.";
    }
    finishedCrossGroupSharing(records: NodeRecordHandle) -> I1 {
        243 FinishedCrossGroupSharing NONE Writes .from(8).only(ShaderStages::NODE) "True in the last group to get here.";
    }
    barrierByNodeRecordHandle(records: NodeRecordHandle, semantics: I32!) -> Void {
        246 BarrierByNodeRecordHandle NONE Writes .from(8).only(ShaderStages::NODE).is(Traits::BARRIER)
            "A barrier on records.";
    }
    createNodeOutputHandle(metadataIndex: I32!) -> NodeHandle {
        247 CreateNodeOutputHandle NONE Pure .from(8).only(ShaderStages::NODE) "A handle to one of the node's outputs.";
    }
    indexNodeHandle(outputs: NodeHandle, index: I32) -> NodeHandle {
        248 IndexNodeHandle NONE Pure .from(8).only(ShaderStages::NODE) "Picks one of an array of outputs.";
    }
    annotateNodeHandle(output: NodeHandle, properties: NodeInfo!) -> NodeHandle {
        249 AnnotateNodeHandle NONE Pure .from(8).only(ShaderStages::NODE) "Says what kind of output a handle leads to.";
    }
    createNodeInputRecordHandle(metadataIndex: I32!) -> NodeRecordHandle {
        250 CreateNodeInputRecordHandle NONE Pure .from(8).only(ShaderStages::NODE) "A handle to the node's input records.";
    }
    annotateNodeRecordHandle(records: NodeRecordHandle, properties: NodeRecordInfo!) -> NodeRecordHandle {
        251 AnnotateNodeRecordHandle NONE Pure .from(8).only(ShaderStages::NODE)
            "Says what kind of records a handle leads to.";
    }
    nodeOutputIsValid(output: NodeHandle) -> I1 {
        252 NodeOutputIsValid NONE Reads .from(8).only(ShaderStages::NODE) "Whether the graph has a node at this output.";
    }
    getRemainingRecursionLevels() -> I32 {
        253 GetRemainingRecursionLevels NONE Reads .from(8).only(ShaderStages::NODE) "How often the node may still recurse.";
    }

    // For shaders converted from DXBC

    tempRegLoad(index: I32) -> T { 0 TempRegLoad HFWI Reads "Reads a temporary register."; }
    tempRegStore(index: I32, value: T) -> Void { 1 TempRegStore HFWI Writes "Writes a temporary register."; }
    minPrecXRegLoad(register: F32Ptr, index: I32, component: I8) -> T {
        2 MinPrecXRegLoad HW Reads "Reads an indexable register at minimum precision.";
    }
    minPrecXRegStore(register: F32Ptr, index: I32, component: I8, value: T) -> Void {
        3 MinPrecXRegStore HW Writes "Writes an indexable register at minimum precision.";
    }
    cycleCounterLegacy() -> TwoI32 { 109 CycleCounterLegacy NONE Writes "The device's clock, as two words."; }
}
