// dxc -T hs_6_1 -Qstrip_reflect hull.hlsl -Fo hull.dxil
// The signature has enough rows, and enough that tie, for the order of an unstable sort to show.
struct Point { float2 a[9] : A; float2 b[9] : A9; };
struct Patch { float edges[2] : SV_TessFactor; };

Patch constants(OutputPatch<Point, 1> points, uint view : SV_ViewID) {
  Patch patch = { points[0].a[1].y, view };
  return patch;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("constants")]
Point main(InputPatch<Point, 1> points) {
  Point result = (Point)0;
  if (points[0].b[0].x > 0) result.a[1] = points[0].a[2];
  return result;
}
