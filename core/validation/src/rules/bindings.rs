//! The rules on registers and root signatures.

use super::examples::hlsl;

super::rules! {
    BINDING_RULES:

    BINDING_OVERLAP "binding-overlap" ["Sm.ResourceRangeOverlap"] in "registers" {
        "Two resources of one class claim the same register in the same space. An array takes a register for each \
         element, and an unbounded array takes all that follow.",
        "Move one of them to a free register or to another space.",
        "-T cs_6_0",
        hlsl!(
            "RWBuffer<float> Many[4] : register(u0);"
            "RWBuffer<float> One : register(u2);"
            "[numthreads(1, 1, 1)]"
            "void main() { Many[0][0] = One[0]; }"
        )
    }

    ROOT_HEAP_FLAG "root-heap-flag" ["Container.RootSignatureIncompatible"] {
        "A shader that indexes a descriptor heap needs a root signature with the flag for that heap. Microsoft's \
         validator 1.8 does not check this, but the specification of shader model 6.6 requires it.",
        "Add CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED or SAMPLER_HEAP_DIRECTLY_INDEXED to RootFlags.",
        "-T ps_6_6",
        hlsl!(
            "[RootSignature(\"\")]"
            "float4 main() : SV_Target {"
            "    Buffer<float4> colours = ResourceDescriptorHeap[3];"
            "    return colours[0];"
            "}"
        )
    }

    COUNTER_DIRECTION "counter-direction" ["Instr.OnlyOneAllocConsume"] {
        "One shader both increments and decrements the counter of a buffer. Hardware can step a counter only one way \
         during a draw or dispatch.",
        "Use two buffers, or do the two steps in separate shaders.",
        "-T cs_6_0",
        hlsl!(
            "RWStructuredBuffer<uint> List;"
            "[numthreads(1, 1, 1)]"
            "void main() {"
            "    List[List.IncrementCounter()] = 1;"
            "    List[List.DecrementCounter()] = 2;"
            "}"
        )
    }

    ROOT_BINDING_MISSING "root-binding-missing" ["Container.RootSignatureIncompatible"] in "rootSignature" {
        "The shader uses a register that no parameter of its root signature provides to this stage. One range must \
         cover all of an array.",
        "Add the register to the root signature, or widen a range or its visibility.",
        "-T cs_6_0",
        hlsl!(
            "RWBuffer<float> Out : register(u0);"
            "[RootSignature(\"DescriptorTable(UAV(u1))\")]"
            "[numthreads(1, 1, 1)]"
            "void main() { Out[0] = 1; }"
        )
    }

    ROOT_DESCRIPTOR_TYPE "root-descriptor-type" ["Container.RootSignatureIncompatible"] in "rootSignature" {
        "A root descriptor is only an address. It has no format, dimensions or counter, so it cannot stand for a \
         texture, a typed buffer or a buffer with a counter.",
        "Bind the resource through a descriptor table.",
        "-T cs_6_0",
        hlsl!(
            "RWBuffer<float> Out : register(u0);"
            "[RootSignature(\"UAV(u0)\")]"
            "[numthreads(1, 1, 1)]"
            "void main() { Out[0] = 1; }"
        )
    }

    ROOT_RANGE_OVERLAP "root-range-overlap" ["Container.RootSignatureIncompatible"] in "rootSignature" {
        "Two parts of the root signature give the same register to a stage that sees both.",
        "Change a register or a space, or make the two visible to different stages.",
        "-T cs_6_0",
        hlsl!(
            "RWBuffer<float> Out : register(u0);"
            "[RootSignature(\"DescriptorTable(UAV(u0, numDescriptors = 2)), UAV(u1)\")]"
            "[numthreads(1, 1, 1)]"
            "void main() { Out[0] = 1; }"
        )
    }

    ROOT_DENY_FLAG "root-deny-flag" ["Container.RootSignatureIncompatible"] in "rootSignature" {
        "The root signature denies this stage all access, and the shader uses a resource.",
        "Remove the DENY flag of this stage.",
        "-T ps_6_0",
        hlsl!(
            "float4 Colour;"
            "[RootSignature(\"RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), CBV(b0)\")]"
            "float4 main() : SV_Target { return Colour; }"
        )
    }
}
