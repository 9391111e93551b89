// RUN: trace -T cs_6_0 --stage dxil-canonicalize
// Fast math lets the constants of a product or a sum be gathered, and a common factor be taken out.
RWStructuredBuffer<float> Out : register(u0);
RWStructuredBuffer<float> In : register(u1);

[numthreads(1, 1, 1)]
void main() {
  float a = In[0], b = In[1], c = In[2], d = In[3];
  Out[0] = (a * 2) * (b * 4) * 0.5;
  Out[1] = (a + 1) + (b + 2) + 3;
  Out[2] = a * 0.25 + b * 0.25 + c * 0.25 + d * 0.25;
}
