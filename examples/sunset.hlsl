// -T ps_6_6
// A sunset from arithmetic
// Sky, sun, hills and water from nothing but
// a pixel's coordinates.

float ridge(float x, float seed) {
  return 0.50 * sin(3.1 * x + seed)
       + 0.25 * sin(7.3 * x + 2 * seed)
       + 0.10 * sin(17 * x + 3 * seed);
}

// The horizon is at y = 0.
float3 scene(float2 p) {
  float3 low = float3(1.0, 0.52, 0.28);
  float3 high = float3(0.16, 0.15, 0.42);
  float3 c = lerp(low, high, 1.5 * p.y);

  float d = length(p - float2(0.12, 0.24));
  float disc = smoothstep(0.1, 0.09, d);
  float glow = 0.5 * exp(-6 * d);
  c += float3(1, 0.8, 0.45) * (disc + glow);

  float3 haze = float3(0.62, 0.28, 0.36);
  [unroll] for (int i = 0; i < 3; i++) {
    float top = 0.17 - 0.06 * i
      + 0.09 * ridge(p.x * 2, 2 + 4 * i);
    float hill = saturate(200 * (top - p.y));
    c = lerp(c, haze / (1 + i * i), hill);
  }
  return c;
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
  float2 p = float2(uv.x - 0.5, 0.62 - uv.y);
  float depth = max(-p.y, 0);
  p.x += 0.08 * depth * sin(140 * p.y);
  float3 c = scene(float2(p.x, abs(p.y)));
  if (depth > 0)
    c *= float3(0.65, 0.7, 0.85);
  return float4(saturate(c), 1);
}
