// RUN: run --inputs counting.json -T ps_6_0
// Constants that start at the same packoffset are views of the same bytes, whichever is larger.
cbuffer Packet : register(b2) {
  uint word : packoffset(c1);
  float4 rows[1] : packoffset(c1);
  float2 pair : packoffset(c1);
};

float4 main() : SV_Target { return float4(asfloat(word), pair.y, rows[0].zw); }
