// -T ds_6_6
// Domain shader
// Places each vertex that the tessellator
// made, and lifts it by a height map.

struct Point {
  float3 position : POSITION;
};

struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
};

float4x4 toClip;
Texture2D<float> Height;
SamplerState Linear;

[domain("tri")]
float4 main(
  Factors factors,
  float3 w : SV_DomainLocation,
  const OutputPatch<Point, 3> patch
) : SV_Position {
  float3 p = w.x * patch[0].position
           + w.y * patch[1].position
           + w.z * patch[2].position;
  p.y += Height.SampleLevel(Linear, p.xz, 0);
  return mul(toClip, float4(p, 1));
}
