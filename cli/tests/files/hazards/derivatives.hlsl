// RUN: check -T lib_6_8
// Each line that ends in "fires" has a hazard, and no other.
Texture2D Colours;
Texture2D<float> Shadow;
SamplerState Linear;
SamplerComparisonState Compare;
RWTexture2D<float4> Out;
cbuffer Constants { uint Count; float2 Scale; }

#define PIXEL [shader("pixel")] float4
#define INPUTS float2 uv : UV, nointerpolation uint flat : FLAT, bool front : SV_IsFrontFace

float4 detail(float2 uv) {
  return Colours.Sample(Linear, uv * 8); // fires
}

PIXEL inBranch(INPUTS) : SV_Target {
  float4 sum = 0;
  if (uv.x > 0.5) {
    sum += Colours.Sample(Linear, uv * 2); // fires
    sum += Colours.SampleBias(Linear, uv + Scale, 1); // fires
    sum += Shadow.SampleCmp(Compare, uv * 3, 0.5); // fires
    sum += Colours.CalculateLevelOfDetail(Linear, uv * 4); // fires
    sum += ddx(sin(uv.y)); // fires
    sum += fwidth(uv.x * uv.y); // fires
    sum += detail(uv);
    float2 moved = uv * 5;
    if (Count > 1)
      sum += Colours.Sample(Linear, moved); // fires
  }
  return sum;
}
PIXEL afterReturn(INPUTS) : SV_Target {
  float4 base = Colours.Sample(Linear, uv);
  if (base.a < 0.5) return 0;
  return Colours.Sample(Linear, base.xy * 2); // fires
}
PIXEL inLoop(INPUTS) : SV_Target {
  float height = 1;
  while (height > uv.y) {
    height = Colours.Sample(Linear, uv).r; // fires
    uv += Scale;
  }
  return Colours.Sample(Linear, uv * 2);
}
[shader("compute")] [numthreads(8, 8, 1)] void inCompute(uint2 id : SV_DispatchThreadID) {
  if (id.x >= Count) return;
  Out[id] = Colours.Sample(Linear, id * Scale); // fires
}

PIXEL computedBefore(INPUTS) : SV_Target {
  float2 scaled = uv * Scale;
  float2 dx = ddx(scaled), dy = ddy(scaled);
  float4 sum = 0;
  if (uv.x > 0.5) {
    sum += Colours.Sample(Linear, uv) + Colours.Sample(Linear, scaled.yx) + ddx_fine(scaled.x);
    sum += Colours.SampleLevel(Linear, uv * 2, 0) + Colours.SampleGrad(Linear, uv * 3, dx, dy);
    sum += Colours.Gather(Linear, uv * 4) + Shadow.SampleCmpLevelZero(Compare, uv * 5, 0.5);
    sum += Colours.Sample(Linear, Scale * 2) + Colours.SampleBias(Linear, uv, uv.x * 6);
  }
  return sum + Colours.Sample(Linear, sum.xy);
}
PIXEL wholeQuads(INPUTS) : SV_Target {
  float4 sum = 0;
  if (Count > 2) sum += Colours.Sample(Linear, uv * 2);
  if (flat == 1) sum += Colours.Sample(Linear, uv * 3);
  if (front) sum += Colours.Sample(Linear, uv * 4);
  if (WaveActiveAnyTrue(uv.x > 0.5)) sum += Colours.Sample(Linear, uv * 5);
  if (QuadAny(uv.x > 0.5)) sum += Colours.Sample(Linear, uv * 6);
  for (uint i = 0; i < Count; i++) sum += Colours.Sample(Linear, uv + i);
  [flatten] if (uv.y > 0.5) sum += Colours.Sample(Linear, uv * 7);
  return sum;
}
// A pixel that is discarded runs on as a helper.
PIXEL afterDiscard(INPUTS) : SV_Target {
  if (uv.x > 0.5) discard;
  clip(uv.y);
  return Colours.Sample(Linear, uv * 2);
}
