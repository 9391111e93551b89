// RUN: run -T ps_6_0 --seed 1
// There is no operation for this before shader model 6.6. The pixels that stay give 1: their neighbours became helpers.
float main() : SV_Target {
  float before = IsHelperLane();
  clip(float(WaveGetLaneIndex() & 1) - 0.5);
  return 10 * QuadReadAcrossX(before) + QuadReadAcrossX(float(IsHelperLane()));
}
