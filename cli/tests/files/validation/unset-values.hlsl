// RUN: -T vs_6_0 -Fo /dev/null
RWBuffer<float2> Out;

void main(float x : X, out float4 position : SV_Position) {
    float sum;
    position.x = sum + x;
    float2 half_set;
    half_set.x = x;
    Out[0] = half_set;
}
