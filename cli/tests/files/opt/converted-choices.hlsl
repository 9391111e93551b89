// RUN: trace -T ps_6_0 --stage mad-combine --readable
// A choice between integers that only becomes a float chooses between floats. The last is also used as an integer.
float4 main(float x : X, float y : Y, out uint id : SV_Target1) : SV_Target {
  id = x > 2 ? 4u : 9u;
  return float4(sign(x), y < 1 ? -3 : 5, (y < x ? 0xffffffffu : 2u), id);
}
