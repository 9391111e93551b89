// RUN: -T lib_6_6
// What another library sees follows the orientation: `_m01` is lane 2 by columns and lane 1 by rows.
struct Payload { float2x3 columns; row_major float2x3 rows; };
void imported(inout float2x3 columns[1]);

[shader("miss")]
void miss(inout Payload payload) {
  payload.columns._m01 = 1;
  payload.rows._m01 = 2;
}

export float callWithRows() {
  row_major float2x3 rows[1] = { 0, 1, 2, 10, 11, 12 };
  imported(rows);
  return rows[0]._m01;
}
