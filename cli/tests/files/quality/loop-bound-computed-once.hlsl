// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// The bound does not change in the loop, so it is rounded once, before the first phi.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);

[numthreads(1, 1, 1)]
void main() {
  float radius = asfloat(In[0]);
  uint hash = 0;
  for (int i = 0; i < (int)ceil(radius * 2); i++)
    hash = hash * 31 + In[i + 1];
  Out[0] = hash;
}
