// RUN: trace -T ps_6_0 --stage indvars
// The scale and its row leave the loop. The wave sum, the derivative and the buffer's load stay in it.
// The second loop is only a product.
cbuffer Constants { float gain; uint count; };
StructuredBuffer<float> Weights;

float main(float x : X) : SV_Target {
  float sum = 0;
  for (uint i = 0; i < count; i++)
    sum = sum * sqrt(x * gain) + WaveActiveSum(x) + ddx(x) + Weights[3];
  uint bytes = 4;
  for (int j = x; j < 100; j += 2)
    bytes += 12;
  return sum + bytes;
}
