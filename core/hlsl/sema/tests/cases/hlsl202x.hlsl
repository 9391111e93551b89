// -HV 202x -enable-16bit-types
#define HAS_TYPE(expr, type) _Static_assert(std::is_same<__decltype(expr), type>::value, #expr);

HAS_TYPE(1, int)
HAS_TYPE(2147483648, int64_t)
HAS_TYPE(0x80000000, uint)
HAS_TYPE(0x100000000, int64_t)
HAS_TYPE(0x8000000000000000, uint64_t)
HAS_TYPE(1u, uint)
HAS_TYPE(4294967296u, uint64_t)
HAS_TYPE(1l, int64_t)
HAS_TYPE(1ul, uint64_t)
HAS_TYPE(1.0, float)
HAS_TYPE(1.0h, half)
HAS_TYPE(1.0l, double)

void literalsWiden(half h, uint16_t u) {
  HAS_TYPE(h * 2.0, float)
  HAS_TYPE(h * 2, half)
  HAS_TYPE(u + 1, uint)
  half fits = 0.1;
  half narrowed = h * 2.0; // warning: conversion
}
