// RUN: trace -T ps_6_6 --readable --stage dxil-validate
struct Light { float3 position; float range; float3 colour; };
cbuffer Camera { float4x4 viewProj; float weights[4]; uint count; }
float Exposure;
Texture2D Albedo;
Texture2D Layers[8] : register(t4);
StructuredBuffer<Light> Lights;
RWByteAddressBuffer Stats;
SamplerState Linear;
static const float Kernel[3] = { 0.25, 0.5, 0.25 };

float attenuate(Light light, float3 at) {
  return saturate(1 - length(light.position - at) / light.range);
}

float4 main(float2 uv : TEXCOORD, float3 world : WORLD, nointerpolation uint layer : LAYER) : SV_Target {
  float4 colour = Albedo.Sample(Linear, uv) * sin(uv.x) * viewProj[1].z;
  for (uint i = 0; i < count; i++)
    colour.r += attenuate(Lights[i], world) * weights[i] * Kernel[i % 3];
  colour.g -= Layers[NonUniformResourceIndex(layer)].SampleLevel(Linear, uv, 2, int2(1, 0)).g;
  Stats.InterlockedAdd(4, WaveActiveSum(layer & 0xffff));
  return colour * Exposure * 0.1;
}
