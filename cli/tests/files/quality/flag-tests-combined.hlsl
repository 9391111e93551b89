// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// Several masks or tests of one word combine into one mask and one comparison.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint flags = In[0];
  Out[0] = (flags & 1) | (flags & 2) | (flags & 4) | (flags & 8);
  Out[1] = (flags & 1) != 0 && (flags & 4) != 0;
  Out[2] = (flags & 2) == 0 && (flags & 8) == 0;
}
