// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// The constants of an unrolled sum gather into one, and the repeated term becomes one product.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint base = In[0], sum = 0;
  [unroll] for (uint i = 0; i < 8; i++)
    sum += base + i;
  Out[0] = sum;
}
