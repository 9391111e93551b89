// RUN: debug -T ms_6_5 --thread 0,0,0
// The padding after `normal` is never set, and is no fault.
struct Vertex { float3 normal : NORMAL; float4 position : SV_Position; };
Vertex make() { Vertex vertex; vertex.normal = 1; vertex.position = 2; return vertex; }

[numthreads(1, 1, 1)] [outputtopology("line")]
void main(out vertices Vertex points[1], out indices uint2 lines[1]) {
  SetMeshOutputCounts(1, 1);
  points[0] = make();
  lines[0] = 0;
}
