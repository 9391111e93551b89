// -T hs_6_6
// Hull shader
// Two functions and three signatures: one
// runs for each point, one for each patch.

struct Point {
  float3 position : POSITION;
};

struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
};

float3 eye;

Factors choose(InputPatch<Point, 3> patch) {
  Factors f;
  f.inside = 0;
  [unroll] for (uint i = 0; i < 3; i++) {
    float3 p = patch[i].position;
    f.edges[i] = 32 / distance(eye, p);
    f.inside += f.edges[i] / 3;
  }
  return f;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("choose")]
Point main(
  InputPatch<Point, 3> patch,
  uint i : SV_OutputControlPointID
) {
  return patch[i];
}
