// RUN: -T cs_6_0
// A thread id may be declared twice, and in any type. Components that it lacks are zero.
RWBuffer<float4> Out;

[numthreads(2, 1, 1)]
void main(uint first : SV_DispatchThreadID, float4 all : SV_DispatchThreadID) { Out[first] = all; }
