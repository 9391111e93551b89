// -T ps_6_6
// What a line costs
// Calls add up to their callers. Try
// a power of 2 in place of Shininess.

Texture2D Albedo;
SamplerState Linear;

cbuffer Lights {
  float3 Toward[2];
  float Shininess;
};

float shade(float3 n, float3 l, float3 v) {
  float3 h = normalize(l + v);
  float gloss = saturate(dot(n, h));
  float diffuse = saturate(dot(n, l));
  return diffuse + pow(gloss, Shininess);
}

float4 main(float2 uv : TEXCOORD,
            float3 normal : NORMAL,
            float3 view : VIEW) : SV_Target {
  float3 n = normalize(normal);
  float light = shade(n, Toward[0], view);
  light += shade(n, Toward[1], view);
  return Albedo.Sample(Linear, uv) * light;
}
