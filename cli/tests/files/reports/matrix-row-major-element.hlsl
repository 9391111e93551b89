// RUN: run --inputs counting.json -T cs_6_0 -E main
// The element type is row_major, so row 0, column 2 of a 2x3 matrix is read from byte 8 of the element (column-major would be byte 16).
typedef row_major float2x3 Affine2D;
StructuredBuffer<Affine2D> placements : register(t0);
RWStructuredBuffer<float> shiftX : register(u0);

[numthreads(16, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  shiftX[id] = placements[id][0][2];
}
