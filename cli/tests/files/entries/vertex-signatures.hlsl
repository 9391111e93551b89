// RUN: -T vs_6_0
// Arrays of structs interleave their indices, matrices follow their orientation, and each plane adds a clip distance.
struct Pair { float a; int b; };
float4 Plane;

[clipplanes(Plane)]
float4 main(Pair pairs[2] : PAIR1, float2x1 wide : WIDE, inout bool flag : FLAG, out row_major float2x1 tall : TALL)
    : sv_position {
  tall = wide;
  return pairs[1].a;
}
