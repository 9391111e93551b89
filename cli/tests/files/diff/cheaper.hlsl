// RUN: diff -T ps_6_0 before.hlsl
// Lines that only moved are not listed, and a new name is no difference.
cbuffer Light : register(b0) { float3 direction; float intensity; float4 tint; }
Texture2D Albedo : register(t0);
SamplerState Linear : register(s0);

float4 main(float2 uv : UV, float3 normal : NORMAL) : SV_Target {
  float4 albedo = Albedo.Sample(Linear, uv);
  float facing = saturate(dot(normal, direction));
  float shine = facing * facing;
  return albedo * tint * shine * intensity;
}
