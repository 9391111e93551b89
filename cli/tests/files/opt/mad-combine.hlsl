// RUN: trace -T ps_6_0 --stage mad-combine --readable
// The scalars are multiplied first, two differences share a negation, an addend starts its chain unless it is there to
// round, integers are contracted too, and the discard takes its condition.
float4 main(float2 v : V, float2 w : W, float s : S, float t : T, nointerpolation uint3 n : N) : SV_Target {
  if (n.x == 0 && n.y == 0) discard;
  float2 scaled = v * s * t;
  float2 reflected = v - w * s;
  float chained = mad(v.x, w.y, v.y * w.x) + t;
  float rounded = mad(v.x, w.x, v.y * w.y) + 8388608;
  uint index = n.x * n.y + ((n.z | 1) ^ 1);
  return float4(scaled / reflected, chained / abs(saturate(rounded)), index);
}
