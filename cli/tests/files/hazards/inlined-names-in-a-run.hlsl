// RUN: run -T cs_6_0
// A run's warning has the array's name in the source, whatever its inlined copies are called in the IR.
RWBuffer<float> Out;

float pick(uint i) {
  float weights[4] = { 1, 2, 3, 4 };
  weights[i & 1] = 7;
  return weights[i];
}

[numthreads(5, 1, 1)] void main(uint i : SV_GroupIndex) {
  Out[i] = pick(i & 3) + pick(i) + pick(i >> 1);
}
