// RUN: debug -T cs_6_0 --thread 3,0,0
struct Light { float2 at; int mode; };
RWBuffer<float> Out;
float Halve(float x) {
  float half_ = x / 2;
  return half_;
}
[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
  Light light = { id, 8, -1 };
  float2x2 turn = { id, 2, 3, 4 };
  float2 steps[2] = { light.at, turn[0] };
  float sum = 0;
  for (uint i = 0; i < 2; i++)
    sum += Halve(steps[i].x +
                 steps[i].y);
  Out[id] = sqrt(light.mode * sum) + turn[1][0];
}
