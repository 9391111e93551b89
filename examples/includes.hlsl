// -T ps_6_6 -D BANDS=4
// Includes and macros
// A second tab holds the header, and a flag
// picks the variant. Try removing -D.

#include "lighting.hlsli"

float3 toLight;

float4 main(float3 n : NORMAL) : SV_Target {
  float light = lambert(n, toLight);
#ifdef BANDS
  light = QUANTISE(light, BANDS);
#endif
  return float4(light.xxx, 1);
}
