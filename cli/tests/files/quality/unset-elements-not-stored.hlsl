// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// Copying an array of which only two elements were set needs only those two stores, as storing an undefined value does nothing.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint start[8];
  start[0] = In[0];
  start[1] = In[1];
  uint stack[8] = start;
  stack[In[2]] = 3;
  Out[0] = stack[In[3]];
}
