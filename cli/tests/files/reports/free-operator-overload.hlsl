// RUN: -T ps_6_0 -E main -HV 2021
// HLSL 2021 allows only member operator overloads, so the error is reported at this free operator's declaration even though nothing calls it.
struct Span { float lo; float hi; };

Span operator*(Span s, float k) {
  Span scaled = { s.lo * k, s.hi * k };
  return scaled;
}

float main(float2 range : RANGE) : SV_Target {
  return range.y - range.x;
}
