// RUN: run --inputs register-numbers.json -T cs_6_0
// Each texture holds the number of its register. With DXC's registers, the output counts from 0 to 7.
struct Set { Texture1D<uint> a, b, c; };
Set s;
cbuffer Block { Texture1D<uint> p, q, r; };
ConstantBuffer<Set> m;
RWStructuredBuffer<uint> Out : register(u0);

void called() { Out[1] = s.a[0]; Out[0] = s.c[0]; Out[3] = p[0]; }

[numthreads(1, 1, 1)]
void main() { Out[7] = m.a[0]; Out[5] = q[0]; Out[2] = s.b[0]; called(); Out[4] = r[0]; Out[6] = m.b[0]; }
