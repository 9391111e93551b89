// RUN: trace -T ps_6_2 -enable-16bit-types --stage mad-combine
// Only the first sum is gathered and contracted. The second is precise, the third rounds, and the last has halves.
float4 main(float a : A, float b : B, half c : C, half d : D) : SV_Target {
  float gathered = (a + 1) * 2 + (b + 2) * 2 + 3;
  precise float exact = (a + 5) * 3 + (b + 6) * 3;
  float rounded = (a * b + 8388608) - 8388608;
  return float4(gathered, exact, rounded, c * 0.25h + d * 0.25h);
}
