// RUN: -T lib_6_3 -default-linkage external
// A patch-constant function is exported once, as a part of its hull shader. A constant index fits an unbounded array.
Buffer<float> Buffers[] : register(t0);

void factors(out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = Buffers[3][0]; }

[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("factors")]
void main() {}
