// RUN: trace -T ps_6_0 --stage dce
// A reciprocal root, a clamp to 0 and 1, and a quotient of constants each lose an instruction. The precise root stays.
float4 main(float a : A, float b : B) : SV_Target {
  precise float exact = 1 / sqrt(b);
  return float4(1 / sqrt(a), min(max(a, 0), 1), 6 / (a * 3), exact);
}
