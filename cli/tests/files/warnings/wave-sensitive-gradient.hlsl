// RUN: -T ps_6_0 -Fo /dev/null
// The operand is reported where it is computed, and a phi where it is used.
// A sample at a given level takes no gradient.
Texture2D Images[4];
SamplerState Linear;

float4 main(float2 uv : UV, nointerpolation uint index : INDEX) : SV_Target {
  float total = WaveActiveSum(uv.x) * 2;
  float4 colour = ddx(total);
  colour += Images[WaveReadLaneFirst(index)].Sample(Linear, uv);
  float chosen = uv.x;
  if (WaveIsFirstLane()) chosen = Images[0].Load(0).x;
  colour += ddy(chosen);

  colour += Images[1].SampleLevel(Linear, WaveActiveMax(uv), 0);
  colour += WaveActiveSum(ddy(uv.y));
#pragma dxc diagnostic ignored "-Winline-asm"
  return colour + ddx(WaveActiveMin(uv.y));
}
