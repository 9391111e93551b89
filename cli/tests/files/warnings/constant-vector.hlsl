// RUN: -T lib_6_6 -enable-16bit-types -Fo /dev/null
// A constant that fits the narrower type is reported if it is a vector, and not if it is a scalar.
static const float2 Pair = float2(1, 2);
static const float One = 1;

void narrow() {
  half2 reported = Pair;
  reported *= 2.0f;
  half2 passed = One;
  passed *= 2.0;
  passed.x *= 2.0f;
}
