// RUN: trace -T cs_6_0 --stage gvn --readable
// The count of lanes is read once. The sum depends on which lanes are active, and is made twice.
RWStructuredBuffer<uint> results;
[numthreads(64, 1, 1)] void main(uint thread : SV_GroupIndex) {
  results[0] = WaveGetLaneCount() + WaveActiveSum(thread);
  if (thread > 3) results[1] = WaveGetLaneCount() + WaveActiveSum(thread);
}
