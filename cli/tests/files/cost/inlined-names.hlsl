// RUN: cost -T cs_6_0
// Each array has its name in the source, whatever its inlined copies are called in the IR.
RWBuffer<float> Out;
static float Table[4];

float part(uint i) {
  float part[4], other[4];
  part[0] = part[1] = 1;
  other[0] = other[1] = other[2] = 2;
  return part[i & 3] +
         other[(i + 1) & 3];
}

[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  Table[i & 3] = 1;
  Out[i] = part(i & 1) + part(i) + part(i & 1 ^ 1) + Table[i >> 1];
}
