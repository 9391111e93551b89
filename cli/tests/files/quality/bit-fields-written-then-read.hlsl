// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// A bit-field that is read after it is written is the stored value under a mask, so the word that holds the fields is never built.
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> In : register(u1);

struct Key { uint layer : 4; uint material : 12; uint depth : 16; };

[numthreads(1, 1, 1)]
void main() {
  Key key = (Key)0;
  key.layer = In[0];
  key.material = In[1];
  key.depth = In[2];
  Out[0] = key.layer + key.material + key.depth;
}
