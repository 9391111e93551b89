// Code for which the validator accepts forms that vkd3d does not: a constant groupshared address, and compared bools.
RWStructuredBuffer<uint> Values;
groupshared uint tile[2][2];

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  tile[lane / 2][lane % 2] = Values[lane];
  GroupMemoryBarrierWithGroupSync();
  Values[lane] = tile[1][0];

  bool isLate = lane > 1;
  bool isOdd = lane % 2 == 1;
  Values[4 + lane] = isLate != isOdd;
}
