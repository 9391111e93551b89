// RUN: run --inputs counting.json -T ps_6_0 -E main
// A static declared inside a cbuffer takes no room in it, so this compiles with no warning about mixed packoffset use.
cbuffer Grade : register(b2) {
  float3 tint : packoffset(c1);
  float gain : packoffset(c1.w);
  static const float kFloor = 0.125;
};

float4 main() : SV_Target {
  return float4(max(tint * gain, kFloor), 1);
}
