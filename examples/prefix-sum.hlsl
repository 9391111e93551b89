// -T cs_6_6
// Prefix sum in group memory
// Threads add up their neighbours' values,
// with a barrier between the rounds.

#define SIZE 16

RWStructuredBuffer<uint> Values;
groupshared uint sums[SIZE];

[numthreads(SIZE, 1, 1)]
void main(uint i : SV_GroupIndex) {
  sums[i] = Values[i];

  for (uint d = 1; d < SIZE; d *= 2) {
    GroupMemoryBarrierWithGroupSync();
    uint left = i >= d ? sums[i - d] : 0;
    GroupMemoryBarrierWithGroupSync();
    sums[i] += left;
  }

  Values[i] = sums[i];
}
