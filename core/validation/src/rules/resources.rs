//! The rules on resources and groupshared memory, as they are declared and as they are used.

use super::examples::{compute, dxil, function, hlsl, with_buffer};

super::rules! {
    RESOURCE_RULES:

    ROV_STAGE "rov-stage" ["Sm.ROVOnlyInPS"] {
        "A rasterizer-ordered view orders accesses by the primitives that cover a pixel, so only a pixel shader can \
         have one.",
        "Use the RW type of the same shape.",
        "-T cs_6_0",
        hlsl!(
            "RasterizerOrderedBuffer<float> Out;"
            "[numthreads(1, 1, 1)]"
            "void main() { Out[0] = 1; }"
        )
    }

    COHERENT_COUNTER "coherent-counter" ["Meta.GlcNotOnAppendConsume"] {
        "A buffer with a counter, which every append or consume buffer has, cannot be globallycoherent.",
        "Remove globallycoherent, or keep the count in a buffer of its own and step it with InterlockedAdd.",
        "-T cs_6_0",
        hlsl!(
            "globallycoherent RWStructuredBuffer<uint> List;"
            "[numthreads(1, 1, 1)]"
            "void main() { List[List.IncrementCounter()] = 1; }"
        )
    }

    ELEMENT_TYPE "element-type" ["Sm.InvalidResourceCompType" "Meta.TextureType"] {
        "An element of a texture or typed buffer must be a format that hardware converts: at most four 32-bit \
         numbers. Only 32-bit floats can be snorm or unorm.",
        "Use a smaller or plainer element type, or a structured buffer.",
        "-T cs_6_0",
        hlsl!(
            "RWBuffer<unorm min16float> Out;"
            "[numthreads(1, 1, 1)]"
            "void main() { Out[0] = 1; }"
        )
    }

    STRUCTURED_STRIDE "structured-stride" ["Meta.StructBufAlignment" "Meta.StructBufAlignmentOutOfBound"] in "buffers" {
        "An element of a structured buffer has at most 2048 bytes. Without true 16-bit types, its size is a multiple \
         of 4.",
        "Split the element, or use a byte-address buffer.",
        "-T cs_6_0",
        hlsl!(
            "struct Big { float values[513]; };"
            "RWStructuredBuffer<Big> Out;"
            "[numthreads(1, 1, 1)]"
            "void main() { Out[0].values[0] = 1; }"
        )
    }

    CBUFFER_SIZE "cbuffer-size" ["Sm.CBufferSize"] in "buffers" {
        "A constant buffer has at most 4096 rows of 16 bytes. Each element of an array starts a row of its own.",
        "Pack arrays as float4, or use a structured buffer.",
        "-T ps_6_0",
        hlsl!(
            "cbuffer Table { float Values[4097]; };"
            "float4 main(uint i : INDEX) : SV_Target { return Values[i]; }"
        )
    }

    CBUFFER_LAYOUT "cbuffer-layout" ["Sm.CBufferArrayOffsetAlignment" "Sm.CBufferElementOverflow"] in "buffers" {
        "In the type annotations of a constant buffer, each member lies inside its struct, and an array starts a row.",
        "Correct the member's offset, or the struct's size, in !dx.typeAnnotations.",
        "",
        dxil!(
            "ps",
            function!("%Frame = type { i32 }";),
            "null, !4, null",
            "!dx.resources = !{!4}\n\
             !4 = !{null, null, !{!{i32 0, %Frame* undef, !\"Frame\", i32 0, i32 0, i32 1, i32 4, null}}, null}\n\
             !dx.typeAnnotations = !{!5}\n\
             !5 = !{i32 0, %Frame undef, !{i32 4, !{i32 6, !\"width\", i32 3, i32 16, i32 7, i32 5}}}\n"
        )
    }

    PACKOFFSET_OVERLAP "packoffset-overlap" ["Sm.CBufferOffsetOverlap"] in "buffers" {
        "Two members of a constant buffer are given some of the same bytes.",
        "Change one packoffset. A matrix or an array takes several rows.",
        "-T ps_6_0",
        hlsl!(
            "cbuffer Constants {"
            "    float4 A : packoffset(c0);"
            "    float B : packoffset(c0.y);"
            "};"
            "float4 main() : SV_Target { return A * B; }"
        )
    }

    RESOURCE_RECORD "resource-record" [
        "Meta.DenseResIDs" "Sm.InvalidResourceKind" "Sm.InvalidTextureKindOnUAV" "Sm.SampleCountOnlyOn2DMS"
        "Sm.CBufferTemplateTypeMustBeStruct"
    ] in "registers" {
        "A record of !dx.resources describes no real resource. The ids of a class count up from 0, only a \
         multisampled texture has a sample count, and a UAV is never a cube.",
        "Correct the record.",
        "",
        dxil!(
            "ps",
            function!(;),
            "null, !4, null",
            "!4 = !{!{!5}, null, null, null}\n!dx.resources = !{!4}\n!5 = !{i32 1, { float }* undef, !\"In\", i32 0, \
             i32 0, i32 1, i32 10, i32 0, !{i32 0, i32 9}}\n"
        )
    }

    GROUP_SHARED_SIZE "group-shared-size" ["Sm.MaxTGSMSize" "Sm.MaxMSSMSize"] {
        "All groupshared variables together have at most 32 KiB, or 28 KiB in a mesh shader.",
        "Use smaller types or fewer elements, or let phases that do not overlap share one array.",
        "-T cs_6_0",
        hlsl!(
            "groupshared float Tile[8193];"
            "RWBuffer<float> Out;"
            "[numthreads(64, 1, 1)]"
            "void main(uint i : SV_GroupIndex) { Tile[i] = i; Out[i] = Tile[i + 1]; }"
        )
    }

    GROUP_SHARED_STAGE "group-shared-stage" ["Sm.TGSMUnsupported"] {
        "Only compute, mesh and amplification shaders run in thread groups, so only they have groupshared memory.",
        "Use a static variable, or a UAV if threads must share the data.",
        "-T ps_6_0",
        hlsl!(
            "groupshared float Tile[4];"
            "float4 main(uint i : INDEX) : SV_Target { Tile[i] = 1; return Tile[0]; }"
        )
    }

    GROUP_SHARED_POINTER "group-shared-pointer" ["Instr.FailToResloveTGSMPointer"] {
        "A groupshared address is one getelementptr or bitcast from its variable. It cannot be chosen at run time.",
        "Choose between the loaded values or between indices, not between pointers.",
        "",
        compute!(
            "@a = addrspace(3) global i32 undef"
            "@b = addrspace(3) global i32 undef";
            "%either = select i1 true, i32 addrspace(3)* @a, i32 addrspace(3)* @b"
        )
    }

    AMBIGUOUS_RESOURCE "ambiguous-resource" ["Instr.ResourceMapToSingleEntry"] {
        "Each access must be to a resource that is known when the shader is compiled. Only the index into an array \
         of resources may vary.",
        "Put the resources in an array and choose the index, or do the access in each branch.",
        "-T cs_6_0",
        hlsl!(
            "RWBuffer<float> A, B;"
            "[numthreads(1, 1, 1)]"
            "void main(uint i : SV_GroupID) {"
            "    RWBuffer<float> chosen = A;"
            "    if (i > 0) chosen = B;"
            "    chosen[0] = 1;"
            "}"
        )
    }

    HANDLE_SOURCE "handle-source" ["Instr.HandleNotFromCreateHandle" "Instr.ResourceUser"] {
        "A handle must come straight from the operation that makes it, and from shader model 6.6 through \
         annotateHandle. It cannot be undefined or pass through a phi or a select.",
        "Make the handle where it is used, and choose between indices instead.",
        "",
        compute!(
            "%dx.types.Handle = type { i8* }"
            "declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)";
            "%count = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle undef, i8 1)"
        )
    }

    HANDLE_RANGE "handle-range" ["Instr.CreateHandleImmRangeID" "Instr.OpConstRange"] in "registers" {
        "A handle is made for a resource that is not declared, or for a register outside its range. The index counts \
         from register 0, not from the start of the range.",
        "Keep the index inside the array of resources, or correct the class and id.",
        "",
        with_buffer!(;
            "%other = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 5, i1 false)"
        )
    }

    RESOURCE_CLASS "resource-class" [
        "Instr.ResourceClassForLoad" "Instr.ResourceClassForSamplerGather" "Instr.ResourceClassForUAVStore"
        "Instr.AtomicIntrinNonUAV" "Instr.BufferUpdateCounterOnUAV" "Instr.CBufferClassForCBufferHandle"
    ] {
        "The operation needs another class of resource. Only a UAV can be written, only an SRV can be sampled, and \
         only a constant buffer is read by rows.",
        "Use the operation that goes with the resource, or declare the resource in the other class.",
        "",
        with_buffer!(
            "%dx.types.CBufRet.f32 = type { float, float, float, float }"
            "declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)";
            "%row = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %buffer, i32 0)"
        )
    }

    RESOURCE_KIND "resource-kind" [
        "Instr.ResourceKindForBufferLoadStore" "Instr.ResourceKindForCalcLOD" "Instr.ResourceKindForGather"
        "Instr.ResourceKindForGetDim" "Instr.ResourceKindForSample" "Instr.ResourceKindForSampleC"
        "Instr.ResourceKindForTextureLoad" "Instr.ResourceKindForTextureStore"
    ] {
        "The operation does not apply to this shape of resource. Buffers and multisampled textures are not sampled, \
         cubes are not loaded, and only 2D textures and cubes are gathered.",
        "Use the operation that goes with the shape.",
        "",
        with_buffer!(
            "declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, \
             i8)";
            "call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %buffer, i32 0, i32 0, i32 undef, float \
             1.0, float 1.0, float 1.0, float 1.0, i8 15)"
        )
    }

    COUNTER_RESOURCE "counter-resource" ["Instr.BufferUpdateCounterOnResHasCounter" "Sm.CounterOnlyOnStructBuf"] {
        "Only a structured UAV can have a counter, and its record must say that it has one.",
        "Use a RWStructuredBuffer, and set the counter flag in its record.",
        "",
        with_buffer!(
            "declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)";
            "%count = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %buffer, i8 1)"
        )
    }

    COORDINATES "coordinates" [
        "Instr.ResourceCoordinateMiss" "Instr.ResourceCoordinateTooMany" "Instr.ResourceOffsetMiss"
        "Instr.ResourceOffsetTooMany" "Instr.CoordinateCountForRawTypedBuf" "Instr.CoordinateCountForStructBuf"
    ] {
        "An access must have a value for each coordinate and offset of its resource, and undef for the operands left \
         over. In HLSL, a missing one comes from a variable that was never set.",
        "Set every component of the location.",
        "-T ps_6_0",
        hlsl!(
            "Texture2D Image;"
            "SamplerState Sampler;"
            "float4 main(float u : U) : SV_Target {"
            "    float2 uv;"
            "    uv.x = u;"
            "    return Image.Sample(Sampler, uv);"
            "}"
        )
    }

    TEXTURE_OFFSET "texture-offset" ["Instr.TextureOffset"] {
        "Before shader model 6.7, a texel offset is part of the instruction: a constant from -8 to 7. Only gathers \
         take variable offsets.",
        "Mark the loop that computes the offset [unroll], add the offset to the coordinates, or compile for 6.7.",
        "-T ps_6_0",
        hlsl!(
            "Texture2D Image;"
            "SamplerState Sampler;"
            "float4 main(float2 uv : UV) : SV_Target {"
            "    return Image.Sample(Sampler, uv, int2(uv));"
            "}"
        )
    }

    TEXTURE_LEVEL "texture-level" [
        "Instr.MipOnUAVLoad" "Instr.OffsetOnUAVLoad" "Instr.SampleIndexForLoad2DMS" "Instr.MipLevelForGetDimension"
    ] {
        "UAVs and buffers have no mip levels, a load from a UAV has no offsets, and a load from a multisampled \
         texture names a sample.",
        "Give the operand where the resource needs it, and undef where it does not.",
        "-T ps_6_0",
        hlsl!(
            "Texture2DMS<float4> Image;"
            "float4 main(int2 at : AT) : SV_Target {"
            "    int unset;"
            "    return Image.Load(at, unset);"
            "}"
        )
    }

    SAMPLER_MODE "sampler-mode" ["Instr.SamplerModeForSample" "Instr.SamplerModeForSampleC" "Instr.SamplerModeForLOD"] {
        "Comparing samples and gathers need a comparison sampler, and all others need a plain one. From shader model \
         6.8, a level of detail can be calculated with either.",
        "Declare the sampler with the other type.",
        "-T ps_6_0",
        hlsl!(
            "Texture2D Image;"
            "SamplerComparisonState Sampler;"
            "float4 main(float2 uv : UV) : SV_Target {"
            "    return Image.CalculateLevelOfDetail(Sampler, uv);"
            "}"
        )
    }

    SAMPLED_TYPE "sampled-type" ["Instr.SampleCompType"] {
        "Filtering blends texels, so it needs a texture of floats. From shader model 6.7, a texture of integers can \
         be sampled, but never with a comparison.",
        "Use Load or Gather, or declare the texture as float or unorm.",
        "-T ps_6_0",
        hlsl!(
            "Texture2D<uint4> Image;"
            "SamplerState Sampler;"
            "float4 main(float2 uv : UV) : SV_Target {"
            "    return Image.Sample(Sampler, uv);"
            "}"
        )
    }

    SAMPLE_BIAS "sample-bias" ["Instr.ImmBiasForSampleB"] {
        "A constant bias of the level of detail must be from -16 to 15.99.",
        "Use a bias in that range, or SampleLevel.",
        "",
        dxil!(
            "ps",
            function!(
                "%dx.types.Handle = type { i8* }"
                "%dx.types.ResRet.f32 = type { float, float, float, float, i32 }"
                "declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)"
                "declare %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32, %dx.types.Handle, %dx.types.Handle, float, \
                 float, float, float, i32, i32, i32, float, float)";
                "%image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)"
                "%sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)"
                "%texel = call %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %image, \
                 %dx.types.Handle %sampler, float 0.5, float undef, float undef, float undef, i32 0, i32 undef, i32 \
                 undef, float 20.0, float undef)"
            ),
            "null, !4, null",
            "!4 = !{!{!5}, null, null, !{!6}}\n!dx.resources = !{!4}\n!5 = !{i32 0, { float }* undef, !\"Image\", i32 \
             0, i32 0, i32 1, i32 1, i32 0, !{i32 0, i32 9}}\n!6 = !{i32 0, i32* undef, !\"Sampler\", i32 0, i32 0, \
             i32 1, i32 0, null}\n"
        )
    }

    DIMENSION_UNDEFINED "dimension-undefined" ["Instr.UndefResultForGetDimension"] {
        "getDimensions always gives four fields, but only those that the shape of the resource has hold a value.",
        "Read only the fields that the resource has.",
        "",
        with_buffer!(
            "%dx.types.Dimensions = type { i32, i32, i32, i32 }"
            "declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32)";
            "%size = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %buffer, i32 undef)"
            "%height = extractvalue %dx.types.Dimensions %size, 1"
        )
    }

    ACCESS_STATUS "access-status" ["Instr.CheckAccessFullyMapped"] {
        "The status of an access is opaque. CheckAccessFullyMapped takes it as the access gave it, and nothing else.",
        "Pass the status straight from the load or sample.",
        "",
        compute!(
            "declare i1 @dx.op.checkAccessFullyMapped.i32(i32, i32)";
            "%mapped = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 0)"
        )
    }

    CBUFFER_BOUNDS "cbuffer-bounds" ["Instr.CBufferOutOfBound"] in "buffers" {
        "A constant index reaches past the end of a constant buffer.",
        "Correct the index, or make the array longer.",
        "-T ps_6_0",
        hlsl!(
            "cbuffer Table { float4 Values[2]; };"
            "float4 main() : SV_Target {"
            "    float4 sum = 0;"
            "    [unroll] for (int i = 0; i <= 2; i++) sum += Values[i];"
            "    return sum;"
            "}"
        )
    }

    UNDEFINED_STORE "undefined-store" ["Instr.UndefinedValueForUAVStore"] {
        "A value that was never set is written to a UAV. Storing a whole vector or struct stores its unset parts \
         too.",
        "Initialize the variable, for a struct with = (Type)0.",
        "-T cs_6_0",
        hlsl!(
            "RWBuffer<float4> Out;"
            "[numthreads(1, 1, 1)]"
            "void main() {"
            "    float4 colour;"
            "    colour.rgb = 1;"
            "    Out[0] = colour;"
            "}"
        )
    }

    STORE_MASK "store-mask" [
        "Instr.WriteMaskForTypedUAVStore" "Instr.WriteMaskGapForUAV" "Instr.WriteMaskMatchValueForUAVStore"
    ] {
        "A store's mask names its first one to four values with no gap, and the rest are undef. A store to a texture \
         or typed buffer names all four.",
        "Repeat a value to fill a typed store, and split a store that has a gap.",
        "",
        with_buffer!(
            "declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8)";
            "call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %buffer, i32 0, i32 undef, float 1.0, float \
             undef, float undef, float undef, i8 1)"
        )
    }
}
