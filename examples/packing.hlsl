// -T cs_6_6
// Constant buffer packing
// Nothing straddles a row of 16 bytes, and
// each array element starts a new one.

struct Lamp {
  float3 position;
  float2 cone;
};

cbuffer Scene : register(b0) {
  float weights[3];
  float exposure;  // at 36, not 12 or 48
  float3 tint;     // too wide for that row
  float2x3 warp;   // a row for each column
  Lamp lamp;
  bool isNight;    // four bytes
};

RWStructuredBuffer<float3> Out;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float3 c = tint * weights[i % 3];
  c += mul(lamp.cone, warp);
  Out[i] = isNight ? c * exposure : c;
}
