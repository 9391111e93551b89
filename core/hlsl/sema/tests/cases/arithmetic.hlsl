#define HAS_TYPE(T, e) _Static_assert(std::is_same<T, __decltype(e)>::value, #e)
#define HOLDS(e) _Static_assert(e, #e)

void types(bool b, int i, uint u, half h, min16float m, float f, double d, int64_t l, float3 v, float2x3 x) {
  HAS_TYPE(int, b + b);
  HAS_TYPE(bool, b & b);
  HAS_TYPE(uint, i + u);
  HAS_TYPE(uint64_t, l + u);
  HAS_TYPE(half, h * 2.0);
  HAS_TYPE(float, h * i);
  HAS_TYPE(min16float, m * i); // warning: conversion
  HAS_TYPE(float, m * 2.0f);
  HAS_TYPE(float, i * 0.5);
  HAS_TYPE(double, d + f);
  HAS_TYPE(int, i << u);
  HAS_TYPE(uint, 1 << u); // warning: ambig-lit-shift
  HAS_TYPE(bool3, v < 1);
  HAS_TYPE(float3, +x[0]);
  HAS_TYPE(float2, +x._m00_m12);
  HAS_TYPE(float2, mul(x, v));
  HAS_TYPE(float3x2, transpose(x));
  HAS_TYPE(min16float, lerp(0, 1, m));
  HAS_TYPE(float, sin(i));
  HAS_TYPE(uint3, asuint(v));
  HAS_TYPE(float2, v * v.xy); // warning: conversion
  f & 1; // error: invalid-operand
  d % d; // error: invalid-operand
  b += b; // error: invalid-operand
  x + v; // error: type-mismatch
  v && v; // error: non-scalar-condition
  v ? 1 : 2; // error: non-scalar-condition
  v.w; // error: invalid-swizzle
  v.xg; // error: invalid-swizzle
  x._m00_11; // error: invalid-swizzle
  v.xx = 1; // error: not-assignable
  (int)f = 1; // error: not-assignable
  (float2)v = 1;
  ++(++i);
  float4 wide = v; // error: type-mismatch
  float3(1, 2); // error: element-count
  i = 1.5; // warning: literal-conversion
}

struct Pair { int16_t a; }; // error: needs-16bit-types
struct Bits { uint a : 4; uint b : 28; uint c : 1; };
struct Mixed { float a; double b; float c; };
static const int table[] = { 1, 2, { 3, 4 } };
static const Mixed mixed = { 1, 2, 3.5 };
static const uint2 size = uint2(8, 4) * 2;

HOLDS(7 / 2 * 2.0 == 6);
HOLDS(0xffffffff + 1 == 4294967296);
HOLDS(0xffffffffu + 1 == 0);
HOLDS((1u << 33) == 2);
HOLDS(-7 % 3 == -1 && -8 >> 1 == -4);
HOLDS((int)mixed.c + table[3] + size.y == 15);
HOLDS(max(3, 4) + asuint(1.0f) == 0x3f800004);
HOLDS(sizeof(table) == 16 && sizeof(Bits) == 8 && sizeof(Mixed) == 24);
HOLDS(1 > 2); // error: static-assertion

float indices(float3 v) {
  const int three = 3;
  if (three < 3)
    return v[three];
  int four = 4;
  v[four] = 0; // warning: array-bounds
  return table[three + 1]; // error: index-out-of-bounds
}

struct Units { uint a : 1; uint64_t b : 1; };
HOLDS(sizeof(Units) == 16);

float none[0];
float fromNone(int i) { return none[i]; } // error: index-out-of-bounds

struct OpenEnded { float items[1]; };
float outside(float3 v, float2x2 m, OpenEnded o) {
  v[3] = 0; // error: index-out-of-bounds
  v[-1] = 0; // error: index-out-of-bounds
  m[0][2] = 0; // error: index-out-of-bounds
  m[2] = 0; // warning: array-bounds
  return o.items[1]; // warning: array-bounds
}

struct Outer { int a; struct { int b; struct { double c; }; }; int d; };
static const Outer outer = { 1, 2, 3, 4 };
HOLDS(sizeof(Outer) == 32 && outer.b == 2 && outer.c == 3 && outer.d == 4);

namespace counts { typedef const int Count; }
static counts::Count two = 2;
HOLDS(two == 2);
static int unsigned positive;
HAS_TYPE(uint, positive);
static min10float narrow; // warning: conversion
