// RUN: run -T cs_6_0 --seed 1
// A bound resource can be the argument for an `inout` parameter that is never assigned.
RWStructuredBuffer<uint> results;

void put(inout RWStructuredBuffer<uint> buffer) { buffer[0] = 7; }

[numthreads(1, 1, 1)]
void main() { put(results); }
