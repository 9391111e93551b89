// RUN: trace -T cs_6_0 --stage simplifycfg.2 --readable
// Only the first loop is rotated, and `previous` leaves it with the sum from before the last addition. The second may
// not be entered, and the third has another way out.
RWStructuredBuffer<uint> data;
[numthreads(1, 1, 1)] void main(uint count : SV_GroupID) {
  uint sum = 0, previous = 0;
  [loop] for (uint i = 0; i < 100; i++) { previous = sum; sum += data[i]; }
  [loop] for (uint j = 0; j < count; j++) data[j] = previous;
  [loop] for (uint k = 0; k < 100; k++) { if (data[k] == 0) break; data[k] = sum; }
}
