// -T vs_6_6 -E vertex
// A vertex and a pixel shader
// Outputs share registers where they can.
// Reorder Taken to break the link.

struct Given {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
  float fog : FOG;
};

struct Taken {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
  float fog : FOG;
};

float4x4 toClip;

Given vertex(
  float3 position : POSITION,
  float3 normal : NORMAL,
  float2 uv : TEXCOORD0
) {
  Given v;
  v.position = mul(toClip, float4(position, 1));
  v.normal = normal;
  v.uv = uv;
  v.fog = exp2(-v.position.w);
  return v;
}

float4 pixel(Taken v) : SV_Target {
  float light = saturate(v.normal.y);
  return float4(v.uv, light, v.fog);
}
