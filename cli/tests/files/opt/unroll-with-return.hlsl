// RUN: run -T cs_6_0 --seed 1
// The block that picks a buffer is copied with each turn, and so is its return.
RWStructuredBuffer<uint> first, second;

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    RWStructuredBuffer<uint> buffers[] = { first, second };
    for (uint tries = 1;; tries++) {
        [unroll] for (uint i = 0; i < 2; i++) {
            if (i == lane) {
                buffers[i][0] = 10 * tries + i;
                return;
            }
        }
    }
}
