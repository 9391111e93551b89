// RUN: diff -T ps_6_0 before.hlsl
cbuffer Light : register(b0) { float3 direction; float4 tint; float power; }
Texture2D Albedo : register(t3);
SamplerState Linear : register(s0);

float4 main(float2 uv : UV, nointerpolation float3 normal : NORMAL, uint extra : EXTRA) : SV_Target {
  float4 albedo = Albedo.Sample(Linear, uv);
  float facing = saturate(dot(normal, direction));
  float shine = WaveActiveMax(exp2(2 * log2(facing)));
  return albedo * tint * shine * power;
}
