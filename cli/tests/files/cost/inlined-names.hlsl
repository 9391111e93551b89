// RUN: cost -T ps_6_0
// An array has its name in the source, and its inlined copies add up.
static float Table[4];

float pick(uint i) {
  float weights[4] = { 1, 2, 3, 4 }, biases[2] = { 5, 6 };
  weights[i & 3] = biases[i & 1] = 7;
  return weights[i >> 2] + biases[i >> 4];
}

float main(uint i : I) : SV_Target {
  Table[i & 3] = 1;
  return pick(i) + pick(i + 1) + Table[i >> 1];
}
