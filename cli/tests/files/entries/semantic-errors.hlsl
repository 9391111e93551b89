// RUN: -T lib_6_3
struct Unnamed { float value; };
[shader("vertex")] float missing(Unnamed input) : OUT { return 0; }
[shader("vertex")] float misplaced() : SV_Target { return 0; }
[shader("vertex")] float too_new() : SV_ShadingRate { return 0; }
[shader("pixel")] void overlapping(float a[2] : A0, float b : a1) {}
[shader("pixel")] int wrong_type() : SV_Depth { return 0; }
[shader("pixel")] void too_wide(float4 a[32] : A, float b : B) {}
[shader("pixel")] void doubles(double d : D) {}
