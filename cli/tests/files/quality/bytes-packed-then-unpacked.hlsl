// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// Each byte that is taken out of the packed word is known to come from one input, so the packing itself is not needed.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);

uint pack(uint4 v) { return (v.x & 255) | (v.y & 255) << 8 | (v.z & 255) << 16 | v.w << 24; }
uint4 unpack(uint word) { return uint4(word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24); }

[numthreads(1, 1, 1)]
void main() {
  uint4 bytes = unpack(pack(uint4(In[0], In[1], In[2], In[3])));
  Out[0] = bytes.x;
  Out[1] = bytes.y;
  Out[2] = bytes.w;
}
