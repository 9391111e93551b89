// RUN: trace -T ps_6_0 --stage mad-combine --readable
// The scalars are multiplied first, two differences share a negation, integers are contracted too, and the discard
// takes its condition.
float4 main(float2 v : V, float2 w : W, float s : S, float t : T, nointerpolation uint3 n : N) : SV_Target {
  if (n.x == 0 && n.y == 0) discard;
  float2 scaled = v * s * t;
  float2 reflected = v - w * s;
  uint index = n.x * n.y + ((n.z | 1) ^ 1);
  return float4(scaled / reflected, abs(saturate(t)), index);
}
