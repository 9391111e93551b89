// -T ps_6_6
// Bindless textures
// Handles from an unbounded array and from
// the heap, with an index that may diverge.

Texture2D Maps[] : register(t0, space1);
SamplerState Linear : register(s0);
uint noiseSlot;

float4 main(
  float2 uv : UV,
  nointerpolation uint map : MAP
) : SV_Target {
  uint i = NonUniformResourceIndex(map);
  Texture2D<float> noise =
    ResourceDescriptorHeap[noiseSlot];
  return Maps[i].Sample(Linear, uv)
       * noise.Sample(Linear, uv);
}
