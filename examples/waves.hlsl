// -T cs_6_6
// Compaction with wave operations
// One atomic for each wave, not each thread.
// A shader flag records the need for waves.

StructuredBuffer<float> Scores;
RWStructuredBuffer<uint> Kept;
RWByteAddressBuffer Count;

[numthreads(32, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  bool keep = Scores[i] > 0.5;
  uint total = WaveActiveCountBits(keep);
  uint rank = WavePrefixCountBits(keep);

  uint base = 0;
  if (WaveIsFirstLane())
    Count.InterlockedAdd(0, total, base);
  base = WaveReadLaneFirst(base);

  if (keep)
    Kept[base + rank] = i;
}
