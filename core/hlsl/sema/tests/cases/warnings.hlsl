// DXC 1.8.2405 warns on the same lines, with the same groups.

void sometimes(bool c, out float a, out float2 b) {
  if (c) // warning: parameter-usage
    a = 1;
}

void early(bool c, out float a) {
  if (c) return; // warning: parameter-usage
  a = 1;
}

void accumulates(out float total, out float2 vector) {
  total += 1; // warning: parameter-usage
  vector += 1;
}

void never(out int a, out float2 notFollowed) {
} // warning: parameter-usage

void written(int n, out float a, out float b, out float c, out float d) {
  if (n) a = 1; else if (n > 1) a = 2; else a = 3;
  for (int i = 0; i < n; ++i) b = 1;
  switch (n) { case 0: c = 1; break; }
  early(true, d);
}

void slips(int a, int b, bool p, bool q) {
  float3 grey = (0.5, 0.5, 0.5); // warning: comma-in-init
  if (a = 1) {} // warning: parentheses
  if ((a = 1)) {}
  if ((a == 1)) {} // warning: parentheses-equality
  if (a & 1 == 1) {} // warning: parentheses
  if (a == 1 & b == 1) {}
  p = p && q || p; // warning: logical-op-parentheses
  p = (p && q) || p;
  p = true && q || p;
  a = a & b | a; // warning: bitwise-op-parentheses
  a = a << b + 1; // warning: shift-op-parentheses
  a = a + p ? 1 : 2; // warning: parentheses
  a = 1 << b; // warning: ambig-lit-shift
  a = 1u << b;
  a = a++; // warning: unsequenced
  int self = self + 1; // warning: uninitialized
  if (a); // warning: empty-body
  for (; a; --a); // warning: empty-body
  {}
  if (p) if (q) a = 1; else a = 2; // warning: dangling-else
  a + 1; // warning: unused-value
  a == 1; // warning: unused-comparison
  sin(grey); // warning: unused-value
  (void)a;
  [unroll] if (p) {} // warning: attribute-statement
  [unheard] if (p) {} // warning: unknown-attributes
}

void conversions(uint64_t wide, double precise64, float f, min16float small) {
  uint narrow = wide; // warning: conversion
  f *= precise64; // warning: conversion
  small = f; // warning: conversion
  small = 1.5f;
  narrow = 7ull;
  narrow = narrow << wide;
  bool isSet = wide;
  int whole = 2.5; // warning: literal-conversion
  whole = -2.5f; // warning: literal-conversion
  whole = 2.0;
  whole = 5.0 / 2;
  whole = 5000000000; // warning: constant-conversion
  narrow = -1;
}

enum Shape { Circle, Square };

int switches(Shape shape, bool b) {
  switch (shape) { case Circle: return 1; } // warning: switch
  switch (shape) { case Circle: return 1; default: break; }
  switch (b) { case 0: return 1; } // warning: switch-bool
  if (b) return 2;
} // warning: return-type

uint count = 4; // warning: ignored-initializer
cbuffer Defaults { uint quiet = 4; };

Texture2D Image;
SamplerState Linear;
RWByteAddressBuffer Words;
struct Packed { uint low : 2; };

void discards(float2 uv, int i) {
  Image.Sample(Linear, uv); // warning: unused-value
  Image.Gather(Linear, uv); // warning: unused-value
  Words.Load(0); // warning: unused-value
  asuint(uv); // warning: unused-value
  float3(uv, 1); // warning: unused-value
  uint status;
  Words.Load(0, status);
  [unroll] // warning: attribute-statement
  int list[2];
  list[i] = i++; // warning: unsequenced
  Packed packed;
  packed.low = 3;
  packed.low = 4; // warning: bitfield-constant-conversion
  uv.x = 1e-46f; // warning: literal-range
  uv.x = 1e39f; // warning: literal-range
  uv.x = 1e-40f;
}
