// RUN: -T ps_6_0
Texture2D<float> albedo : register(t0);
Texture2D<float> shadows[3] : register(t1);
Buffer<float> weights : register(t7);
RWStructuredBuffer<uint> hits : register(u1);

[RootSignature("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), SRV(t0), UAV(u1),"
               "DescriptorTable(SRV(t1, numDescriptors = 2), SRV(t3)),"
               "DescriptorTable(SRV(t7), visibility = SHADER_VISIBILITY_VERTEX)")]
float main(uint2 at : AT) : SV_Target {
  return albedo[at] + shadows[at.x][at] + weights[hits.IncrementCounter()];
}
