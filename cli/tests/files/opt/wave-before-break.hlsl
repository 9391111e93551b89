// RUN: run -T cs_6_0 --seed 1
// Even and odd lanes sum apart, although their block leaves the loop.
RWStructuredBuffer<uint> sums;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint sum = 0;
    for (;;) {
        if (WaveReadLaneFirst(lane & 1) == (lane & 1)) {
            sum = WaveActiveSum(lane);
            break;
        }
    }
    sums[lane] = sum;
}
