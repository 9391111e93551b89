// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// A loop that only adds a constant on each turn is a product, and needs no loop.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint count = In[0], bytes = 0;
  for (uint i = 0; i < count; i++)
    bytes += 12;
  Out[0] = bytes;
}
