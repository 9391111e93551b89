// RUN: trace -T cs_6_6 -enable-16bit-types --readable --stage dxil-validate
struct Light { float3 position; float range; };
cbuffer Scene { Light lights[8]; uint4 indices[4]; uint mode; }
RWStructuredBuffer<Light> Out;
groupshared uint Tile[64];

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
  Tile[i] = indices[i & 3].y;
  GroupMemoryBarrierWithGroupSync();
  uint old;
  InterlockedMax(Tile[0], i, old);
  Texture2D<half> heights = ResourceDescriptorHeap[mode];
  switch (mode) {
    case 1: Out[id.x].range = -lights[old + 1].range; break;
    case 4: Out[id.x].position.yz = heights[id.xy] * 3.0h; break;
  }
}
