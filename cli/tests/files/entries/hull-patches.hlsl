// RUN: -T hs_6_0
// The patch-constant function finds the elements of its patches by their semantics.
struct Point { float weight : WEIGHT; float sizes[2] : SIZE; };
struct Sizes { float sizes[2] : SIZE; };

void factors(OutputPatch<Sizes, 2> points, uint id : SV_PrimitiveID, out float edges[2] : SV_TessFactor) {
  edges[0] = points[1].sizes[id & 1];
  edges[1] = 4;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 4> points, uint index : SV_OutputControlPointID) { return points[index]; }
