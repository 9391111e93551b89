// RUN: trace -T cs_6_2 --stage dxil-canonicalize
// The four components of one element of a structured buffer are read by one load.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);
StructuredBuffer<uint4> Boxes : register(t0);

[numthreads(1, 1, 1)]
void main() {
  uint i = In[0];
  Out[0] = Boxes[i].x * Boxes[i].y + Boxes[i].z * Boxes[i].w;
}
