// RUN: -T ms_6_5
// The payload's `_m01` is its element 2. It goes to row 1, column 0 of COLUMNS and to row 0, column 1 of ROWS.
struct Payload { float2x2 columns; };
struct Vertex { float4 position : SV_Position; float2x2 columns : COLUMNS; row_major float2x2 rows : ROWS; };

[outputtopology("line")] [numthreads(1, 1, 1)]
void main(in payload Payload given, out vertices Vertex corners[1]) {
  SetMeshOutputCounts(1, 0);
  corners[0].position = 0;
  corners[0].columns = float2x2(0, given.columns._m01, 10, 11);
  corners[0].rows = float2x2(0, given.columns._m01, 10, 11);
}
