// RUN: trace -T cs_6_2 --stage dxil-combine-loads
// The loads of `a` and `c` become one. The store keeps the load of `b` apart, and `far` is too far.
struct Element { uint a, b, c; float other; uint far; };
RWStructuredBuffer<Element> Elements;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupID) {
  Elements[0].b = Elements[i].c / Elements[i].a + Elements[i].far;
  Elements[1].b = Elements[i].b;
}
