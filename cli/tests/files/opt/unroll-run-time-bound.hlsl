// RUN: -T ps_6_0
// The count is unknown, which is the shader's fault, and not one that is past our limit.
float main(uint count : COUNT) : SV_Target {
  float sum = 0;
  [unroll] for (uint i = 0; i < count; ++i) sum += i;
  return sum;
}
