// RUN: run --inputs counting.json -T cs_6_0 -E main
// A struct member always opens a new 16-byte row, so decal.fade sits at byte 48 and is read from row 3, lane x.
struct Fade { float amount; };
struct Decal {
  float weights[3];
  Fade fade;
};
cbuffer DecalParams : register(b0) { Decal decal; };
RWByteAddressBuffer result : register(u0);

[numthreads(1, 1, 1)]
void main() {
  result.Store(0, asuint(decal.fade.amount));
}
