// RUN: run -T cs_6_0 --seed 1
// A cast keeps the order of a swizzle. Each line says what it must give.
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  uint one = zero + 1;
  uint4 v = uint4(1, 2, 3, 4) * one;
  uint3x3 m = { v, v + 4, 9 };
  results[0] = ((uint2x2)v.wzyx)[0][1];      // 3
  results[1] = ((uint2x2)v.wzyx)[one][1];    // 1
  results[2] = ((uint3)(uint3x1)m)[one];     // 4
  results[3] = ((uint2x2)m)[one].y;          // 5
}
