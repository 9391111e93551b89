// RUN: run -T cs_6_0 --inputs ../reports/counting.json
// As in DXC, the pragma reaches neither a template's argument nor an array that was named before it.
// Each element holds its own offset.
typedef uint2x2 Earlier[1];
#pragma pack_matrix(row_major)
cbuffer Constants : register(b0) { uint2x2 direct; Earlier earlier; };
StructuredBuffer<float2x2> elements : register(t0);
RWStructuredBuffer<uint> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
  results[0] = direct[0][1] * 10000 + earlier[0][0][1] * 100 + (uint)elements[0][0][1]; // 4, 48 and 8
}
