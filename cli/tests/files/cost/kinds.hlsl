// RUN: cost -T cs_6_6
// One line for each kind of cost.
Texture2D<float> Heights;
SamplerState Linear;
RWStructuredBuffer<float> Out;
RWByteAddressBuffer Counter;
groupshared float Tile[64];

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float x = Out[i];
  x = mad(x, x, 3) * x;
  x = sqrt(sin(x));
  x = Heights.SampleLevel(Linear, x, 0);
  x = WaveActiveSum(x);
  Tile[i] = x;
  GroupMemoryBarrierWithGroupSync();
  if (i == 0)
    Counter.InterlockedAdd(0, asuint(Tile[7]));
}
