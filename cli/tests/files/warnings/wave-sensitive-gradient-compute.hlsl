// RUN: -T cs_6_6 -WX -Fo /dev/null
// Only pixel shaders and libraries are checked.
RWBuffer<float> Result;

[numthreads(8, 8, 1)]
void main(uint index : SV_GroupIndex) { Result[index] = ddx(WaveActiveSum((float)index)); }
