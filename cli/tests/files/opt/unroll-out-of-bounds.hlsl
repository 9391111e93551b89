// RUN: run -T cs_6_0 --seed 1
// The last turn's store would be past the end, and must not make the container invalid.
groupshared uint cells[3];
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    for (uint i = 0; i < 3; i++) {
        if (i + lane < 2)
            cells[i + 1] = i + 5;
    }
    results[0] = cells[lane + 2];
}
