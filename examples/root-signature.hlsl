// -T ps_6_6
// A root signature and its cost
// Constants cost a DWORD each, a descriptor
// two, a table one, a static sampler none.

#define ROOT \
  "RootConstants(num32BitConstants=4, b0)," \
  "SRV(t4)," \
  "DescriptorTable(" \
  "  SRV(t0, numDescriptors=2)," \
  "  visibility=SHADER_VISIBILITY_PIXEL)," \
  "StaticSampler(s0)"

cbuffer Draw : register(b0) {
  float3 tint;
  uint material;
};

Texture2D Albedo : register(t0);
Texture2D Shadow : register(t1);
StructuredBuffer<float> Gain : register(t4);
SamplerState Linear : register(s0);

[RootSignature(ROOT)]
float3 main(float2 uv : UV) : SV_Target {
  float3 c = Albedo.Sample(Linear, uv).rgb;
  c *= Shadow.Sample(Linear, uv).r;
  return c * tint * Gain[material];
}
