// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// Inside a branch on x > 10, x > 5 is known to hold and x == 3 to fail, so neither is tested.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint x = In[0];
  if (x > 10) {
    if (x > 5)
      Out[0] = 1;
    else
      Out[1] = 2;
    if (x == 3)
      Out[2] = 3;
  }
}
