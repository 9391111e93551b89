// RUN: -T vs_6_6 -E main
// A vertex shader has no helper lanes, so IsHelperLane is the constant false; not all Direct3D implementations take the operation in this stage.
float4 main(float4 position : POSITION) : SV_Position {
  return IsHelperLane() ? 0 : position;
}
