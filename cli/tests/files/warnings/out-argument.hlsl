// RUN: -T lib_6_6 -Fo /dev/null
// An argument that is wider than its `out` parameter is reported, unless it takes a status or a dimension.
RWByteAddressBuffer Words;
groupshared uint Narrow;
groupshared uint64_t Wide;
void single(out float value) { value = 0; }
void twice(out double value) { value = 0; }

void reported(uint64_t wide, double real) {
  InterlockedCompareExchange(Narrow, 0, 1, wide);
  Words.InterlockedCompareExchange(0, 0, 1, wide);
  single(real);
}

void passed(uint64_t wide, uint narrow, float real) {
  InterlockedCompareExchange(Wide, 0, 1, wide);
  InterlockedCompareExchange(Narrow, 0, 1, narrow);
  Words.Load(0, wide);
  twice(real);
}
