// RUN: -T lib_6_6 -Fo /dev/null
// A library passes over these attributes of other stages in silence.
[shader("pixel")] [numthreads(1, 1, 1)] [partitioning("integer")]
float4 main() : SV_Target { return 0; }
