// RUN: -T ps_6_0 -WX -Fo /dev/null
// DXC compiles this with `-WX`. It gives the first two warnings, and the last pragma governs the third.
uint Count = 4;

[partitioning("integer")]
float4 main() : SV_Target {
  float4 colour;
  colour.x = Count;
  return colour;
}
#pragma dxc diagnostic ignored "-Winline-asm"
