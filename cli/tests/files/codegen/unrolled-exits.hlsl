// RUN: run -T cs_6_0 --seed 1
// Each turn gets its own copy of the exit, in which the buffer is known. The last loop's bound is one of two constants.
RWStructuredBuffer<uint> first, second;

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  RWStructuredBuffer<uint> buffers[] = { first, second };
  [unroll] for (uint i = 0; i < 2; i++) {
    if (i == lane) {
      buffers[i][0] = 10 + i;
      break;
    }
  }
  [unroll] for (uint j = 0; j < (lane ? 3 : 1); j++)
    first[1 + lane * 4 + j] = j;
}
