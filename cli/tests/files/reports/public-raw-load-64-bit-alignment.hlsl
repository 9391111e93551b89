// RUN: -T cs_6_3 -E main
// A byte address is only known to be a multiple of 4, so a 64-bit raw load or store must not claim an alignment of 8.
ByteAddressBuffer stamps : register(t0);
RWByteAddressBuffer later : register(u0);

[numthreads(1, 1, 1)]
void main() {
  later.Store<uint64_t>(stamps.Load(12), stamps.Load<uint64_t>(4) + 1);
}
