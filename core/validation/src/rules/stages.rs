//! The rules on entries, and on what each stage must declare and do.

use super::examples::{dxil, function, hlsl};

super::rules! {
    STAGE_RULES:

    ENTRY_ATTRIBUTE "entry-attribute" [
        "Sm.ValidDomain" "Meta.TessellatorPartition" "Meta.TessellatorOutputPrimitive" "Meta.NoEntryPropsForEntry"
        "Meta.ComputeWithNode"
    ] {
        "Each stage has attributes that its entry must have, such as a hull shader's domain, and others that it \
         cannot have.",
        "Add or correct the attribute, or check that the profile names the stage that you mean.",
        "-T cs_6_0",
        hlsl!(
            "void main() {}"
        )
    }

    ENTRY_PARAMETER "entry-parameter" [
        "Decl.AttrStruct" "Decl.ExtraArgs" "Decl.ParamStruct" "Decl.PayloadStruct" "Decl.ShaderMissingArg"
        "Decl.ShaderReturnVoid" "Flow.FunctionCall"
    ] {
        "The runtime calls an entry, so its stage decides what it takes: a payload, a patch, a stream. In DXIL, only \
         ray tracing shaders have parameters, and no entry has a result.",
        "Give the entry the parameters that its stage has.",
        "-T lib_6_3",
        hlsl!(
            "[shader(\"miss\")]"
            "void main(inout float payload) {}"
        )
    }

    THREAD_GROUP_SIZE "thread-group-size" ["Sm.ThreadGroupChannelRange" "Sm.MaxTheadGroup"] {
        "A compute shader has from 1 to 1024 threads in a group, and at most 64 along Z. A mesh or amplification \
         shader has at most 128.",
        "Make the group smaller, and dispatch more groups.",
        "-T cs_6_0",
        hlsl!(
            "[numthreads(1, 1, 128)]"
            "void main() {}"
        )
    }

    WAVE_SIZE "wave-size" [
        "Sm.WaveSizeValue" "Sm.WaveSizeAllZeroWhenUndefined" "Sm.WaveSizeMaxAndPreferredZeroWhenNoRange"
        "Sm.WaveSizeMaxGreaterThanMin" "Sm.WaveSizePreferredInRange" "Sm.WaveSizeOnComputeOrNode"
        "Sm.WaveSizeNeedsSM66or67" "Sm.WaveSizeRangeNeedsSM68Plus" "Sm.WaveSizeTagDuplicate"
    ] {
        "A compute shader can ask for a wave size from shader model 6.6, and for a range of them from 6.8. Each size \
         is a power of two from 4 to 128, and the preferred one is inside the range.",
        "Correct the sizes, or the shader model.",
        "",
        dxil!(
            "cs",
            function!(;),
            "null, null, !{i32 4, !{i32 1, i32 1, i32 1}, i32 11, !{i32 12}}",
            ""
        )
    }

    GEOMETRY_OUTPUT_SIZE "geometry-output-size" [
        "Sm.GSOutputVertexCountRange" "Sm.GSTotalOutputVertexDataRange"
    ] in "signatures" {
        "One run of a geometry shader outputs at most 1024 scalars: its greatest number of vertices times the \
         scalars in each.",
        "Lower maxvertexcount or make the vertex smaller. [instance] can share the work among several runs.",
        "-T gs_6_0",
        hlsl!(
            "struct Vertex { float4 position : SV_Position; };"
            "[maxvertexcount(300)]"
            "void main(point Vertex input[1], inout PointStream<Vertex> output) {"
            "    output.Append(input[0]);"
            "}"
        )
    }

    GEOMETRY_INSTANCES "geometry-instances" ["Sm.GSInstanceCountRange"] {
        "A geometry shader runs from 1 to 32 times for each primitive.",
        "Change the count in [instance].",
        "-T gs_6_0",
        hlsl!(
            "struct Vertex { float4 position : SV_Position; };"
            "[maxvertexcount(1)] [instance(33)]"
            "void main(point Vertex input[1], inout PointStream<Vertex> output) {"
            "    output.Append(input[0]);"
            "}"
        )
    }

    GEOMETRY_STREAMS "geometry-streams" [
        "Sm.GSValidOutputPrimitiveTopology" "Sm.MultiStreamMustBePoint" "Sm.StreamIndexRange"
    ] {
        "A geometry shader has one stream of points, line strips or triangle strips, or up to four streams of \
         points. No other signature has streams.",
        "Give the shader an output stream, and use PointStream if it has several.",
        "",
        dxil!(
            "gs",
            function!(;),
            "null, null, !{i32 1, !{i32 1, i32 3, i32 1, i32 4, i32 1}}",
            ""
        )
    }

    CONTROL_POINTS "control-points" [
        "Sm.HSInputControlPointCountRange" "Sm.DSInputControlPointCountRange" "Sm.OutputControlPointCountRange"
        "Sm.ZeroHSInputControlPointWithInput" "Sm.HullPassThruControlPointCountMatch"
        "Sm.OutputControlPointsTotalScalars"
    ] {
        "A patch has at most 32 control points, and a hull shader outputs at least one. One that passes them through \
         cannot output more than it is given.",
        "Change the size of the patch.",
        "",
        dxil!(
            "ds",
            function!(;),
            "null, null, !{i32 2, !{i32 2, i32 33}}",
            ""
        )
    }

    MAX_TESS_FACTOR "max-tess-factor" ["Meta.MaxTessFactor"] {
        "The tessellator divides an edge into 1 to 64 parts.",
        "Keep [maxtessfactor] in that range.",
        "-T hs_6_0",
        hlsl!(
            "struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };"
            "Factors patch() { return (Factors)1; }"
            "[domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")]"
            "[outputcontrolpoints(3)] [patchconstantfunc(\"patch\")] [maxtessfactor(65)]"
            "void main() {}"
        )
    }

    TESSELLATOR_OUTPUT "tessellator-output" ["Sm.IsoLineOutputPrimitiveMismatch" "Sm.TriOutputPrimitiveMismatch"] {
        "Isolines are cut into lines, and triangles and quads into triangles. Any domain can give points.",
        "Change [outputtopology] or [domain].",
        "-T hs_6_0",
        hlsl!(
            "struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };"
            "Factors patch() { return (Factors)1; }"
            "[domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"line\")]"
            "[outputcontrolpoints(3)] [patchconstantfunc(\"patch\")]"
            "void main() {}"
        )
    }

    TESS_FACTORS "tess-factors" [
        "Sm.TessFactorForDomain" "Sm.TessFactorSizeMatchDomain" "Sm.InsideTessFactorSizeMatchDomain"
    ] in "signatures" {
        "The tessellator needs arrays of floats that fit the domain: 2 edge factors for isolines, 3 and 1 inside \
         factor for triangles, 4 and 2 for quads.",
        "Declare SV_TessFactor and SV_InsideTessFactor with those lengths.",
        "-T hs_6_0",
        hlsl!(
            "struct Factors { float edges[4] : SV_TessFactor; float inside : SV_InsideTessFactor; };"
            "Factors patch() { return (Factors)1; }"
            "[domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")]"
            "[outputcontrolpoints(3)] [patchconstantfunc(\"patch\")]"
            "void main() {}"
        )
    }

    DOMAIN_LOCATION "domain-location" ["Sm.DomainLocationIdxOOB"] {
        "A location on a quad has two components. Only one on a triangle has a third.",
        "Declare SV_DomainLocation as float2.",
        "-T ds_6_0",
        hlsl!(
            "[domain(\"quad\")]"
            "float4 main(float3 at : SV_DomainLocation) : SV_Position { return float4(at, 1); }"
        )
    }

    MESH_OUTPUT_SIZE "mesh-output-size" [
        "Sm.MeshShaderMaxVertexCount" "Sm.MeshShaderMaxPrimitiveCount" "Sm.MeshShaderOutputSize"
        "Sm.MeshShaderInOutSize" "Sm.MeshVSigRowCount" "Sm.MeshPSigRowCount" "Sm.MeshTotalSigRowCount"
    ] in "signatures" {
        "A mesh has at most 256 vertices and 256 primitives, with 32 rows of attributes between them. With both \
         counts rounded up to a multiple of 32, its outputs have at most 32 KiB, or 47 KiB with the payload.",
        "Output smaller meshes, or fewer attributes.",
        "-T ms_6_5",
        hlsl!(
            "struct Vertex { float4 position : SV_Position; float4 data[8] : DATA; };"
            "[numthreads(1, 1, 1)] [outputtopology(\"triangle\")]"
            "void main(out vertices Vertex v[256]) {"
            "    SetMeshOutputCounts(1, 0);"
            "    v[0] = (Vertex)0;"
            "}"
        )
    }

    MESH_COUNTS_FIRST "mesh-counts-first" [
        "Instr.MissingSetMeshOutputCounts" "Instr.NonDominatingSetMeshOutputCounts"
    ] in "flow" {
        "SetMeshOutputCounts reserves the memory of the mesh, so every path to a write of a vertex or primitive must \
         pass it first.",
        "Call it at the top of the shader, outside any branch.",
        "-T ms_6_5",
        hlsl!(
            "struct Vertex { float4 position : SV_Position; };"
            "[numthreads(1, 1, 1)] [outputtopology(\"triangle\")]"
            "void main(out vertices Vertex v[3]) {"
            "    v[0] = (Vertex)0;"
            "}"
        )
    }

    MESH_COUNTS_TWICE "mesh-counts-twice" ["Instr.MultipleSetMeshOutputCounts"] in "flow" {
        "A mesh shader has one call to SetMeshOutputCounts, even if two would be on different paths.",
        "Compute the counts in variables, and make one call.",
        "-T ms_6_5",
        hlsl!(
            "struct Vertex { float4 position : SV_Position; };"
            "[numthreads(1, 1, 1)] [outputtopology(\"triangle\")]"
            "void main(out vertices Vertex v[3]) {"
            "    SetMeshOutputCounts(1, 0);"
            "    SetMeshOutputCounts(1, 0);"
            "    v[0] = (Vertex)0;"
            "}"
        )
    }

    MESH_PAYLOAD_TWICE "mesh-payload-twice" ["Instr.MultipleGetMeshPayload"] {
        "A mesh shader asks for the pointer to its payload once.",
        "Use the result of the first call everywhere.",
        "",
        concat!(
            "target triple = \"dxil-ms-dx\"\n\n",
            "%Payload = type { i32 }\n\n",
            "declare %Payload* @dx.op.getMeshPayload.Payload(i32)\n\n",
            "define void @main() {\n",
            "  %first = call %Payload* @dx.op.getMeshPayload.Payload(i32 170)\n",
            "  %second = call %Payload* @dx.op.getMeshPayload.Payload(i32 170)\n",
            "  ret void\n}\n\n",
            "!dx.version = !{!0}\n!dx.valver = !{!0}\n!dx.shaderModel = !{!1}\n!dx.entryPoints = !{!2}\n\n",
            "!0 = !{i32 1, i32 5}\n!1 = !{!\"ms\", i32 6, i32 5}\n",
            "!2 = !{void ()* @main, !\"main\", null, null, !{i32 9, !3}}\n",
            "!3 = !{!{i32 1, i32 1, i32 1}, i32 0, i32 0, i32 2, i32 4}\n",
        )
    }

    DISPATCH_MESH_ONCE "dispatch-mesh-once" ["Instr.NotOnceDispatchMesh" "Instr.NonDominatingDispatchMesh"] in "flow" {
        "An amplification shader has one call to DispatchMesh, and every thread reaches it.",
        "Make one call at the end. To launch nothing, give it counts of 0.",
        "-T as_6_5",
        hlsl!(
            "struct Payload { uint id; };"
            "[numthreads(1, 1, 1)]"
            "void main(uint id : SV_GroupID) {"
            "    Payload payload = { id };"
            "    if (id > 0) DispatchMesh(1, 1, 1, payload);"
            "}"
        )
    }

    MESH_PAYLOAD_SIZE "mesh-payload-size" ["Sm.MeshShaderPayloadSize" "Sm.AmplificationShaderPayloadSize"] {
        "The payload that an amplification shader hands to mesh shaders has at most 16 KiB.",
        "Pass indices into a buffer in place of the data.",
        "-T as_6_5",
        hlsl!(
            "struct Payload { uint ids[4097]; };"
            "groupshared Payload payload;"
            "[numthreads(1, 1, 1)]"
            "void main() { DispatchMesh(1, 1, 1, payload); }"
        )
    }

    PAYLOAD_SIZE_DECLARED "payload-size-declared" [
        "Sm.RayShaderPayloadSize" "Sm.MeshShaderPayloadSizeDeclared" "Sm.AmplificationShaderPayloadSizeDeclared"
    ] {
        "The runtime reserves as many bytes for a payload or for attributes as the entry's metadata declares. The \
         struct is larger than that.",
        "Raise the size in the metadata to that of the struct.",
        "",
        concat!(
            "target triple = \"dxil-ms-dx\"\n\n",
            "%Payload = type { i32, i32 }\n\n",
            "define void @miss(%Payload* %payload) {\n  ret void\n}\n\n",
            "!dx.version = !{!0}\n!dx.shaderModel = !{!1}\n!dx.entryPoints = !{!2, !3}\n\n",
            "!0 = !{i32 1, i32 3}\n!1 = !{!\"lib\", i32 6, i32 3}\n!2 = !{null, !\"\", null, null, null}\n",
            "!3 = !{void (%Payload*)* @miss, !\"miss\", null, null, !{i32 8, i32 11, i32 6, i32 4}}\n",
        )
    }
}
