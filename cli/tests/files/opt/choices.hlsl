// RUN: trace -T ps_6_0 --stage mad-combine --readable
// A shifted flag is a choice between constants, and a sign takes one extension. The last two tests may both hold.
int4 main(float x : X, float y : Y) : SV_Target {
  return int4(int(x > y) << 4, sign(x), int(y < 1) * 3 + 2, int(y >= 2) - int(y <= 2));
}
