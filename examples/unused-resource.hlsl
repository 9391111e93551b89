// -T ps_6_6
// A resource that is dropped
// Detail is read only in dead code, so it
// gets no register and Glow moves up to t1.

static const bool USE_DETAIL = false;

Texture2D Albedo : register(t0);
Texture2D Detail;
Texture2D Glow;
SamplerState Linear;

float4 main(float2 uv : UV) : SV_Target {
  float4 c = Albedo.Sample(Linear, uv);
  float4 d = Detail.Sample(Linear, uv * 8);
  if (USE_DETAIL)
    c *= d;
  return c + Glow.Sample(Linear, uv);
}
