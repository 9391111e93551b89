// dxc -T ps_6_6 -Zi -Qembed_debug pixel.hlsl -Fo pixel.dxil
struct Light { float3 color; row_major float2x3 basis; uint kind : 3; uint flags : 5; };
cbuffer Scene { float exposure; Light lights[2]; };
StructuredBuffer<Light> extra : register(t1);

[RootSignature("CBV(b0), SRV(t1)")]
float4 main(float2 uv : TEXCOORD, nointerpolation uint n : COUNT) : SV_Target {
  float sum = exposure;
  for (uint i = 0; i < n; i++) sum += extra[i].color.x * lights[1].color.y;
  return float4(uv, sum, 1);
}
