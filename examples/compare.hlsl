// -T ps_6_6 -D FAST=1
// Did my change help?
// A is this source with other flags.
// The cheap curve costs less, and differs.

Texture2D Scene;
SamplerState Linear;

float3 toSrgb(float3 colour) {
#if FAST
  return sqrt(colour);
#else
  return pow(colour, 1 / 2.2);
#endif
}

float4 main(float2 uv : UV) : SV_Target {
  float3 hdr = Scene.Sample(Linear, uv).rgb;
  float3 mapped = hdr / (1 + hdr);
  return float4(toSrgb(mapped), 1);
}
