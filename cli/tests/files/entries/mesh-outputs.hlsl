// RUN: -T ms_6_5
// A thread writes only what the source writes, even through a function or a computed column.
struct Payload { float2 unused; float2 values[4]; };
struct Vertex { float4 position : SV_Position; float2 uv : UV; };

void place(out Vertex all[4], uint index) { all[index].position = 1; }

[numthreads(4, 1, 1)] [outputtopology("line")]
void main(uint index : SV_GroupIndex, in payload Payload given, out vertices Vertex all[4], out indices uint2 lines[4]) {
  SetMeshOutputCounts(4, 4);
  place(all, index);
  all[index].uv[index & 1] = given.values[index].y;
  lines[index] = uint2(index, 0);
}
