// RUN: run -T cs_6_0 --seed 1
// Each line says what it must give. `one` is not a constant, so nothing is folded away.
struct Key { uint low : 4; int high : 4; };
struct Cell { float2 corners[2]; int id; };
RWStructuredBuffer<float> results;
static uint count;

void put(float value) { results[count++] = value; }
void halve(inout float value) { value /= 2; }
float raise(float base, float exponent) { return pow(base, exponent); }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  uint one = zero + 1;
  put(fmod(-7.0 * one, 4));                                     // -3
  put(raise(-3.0 * one, 2));                                    // 9
  put(firstbithigh(40 * one));                                  // 5
  put(determinant(float3x3(2, 0, 1, 1, 3, 2, 1, 1, 4 * one)));  // 18
  put(mul(float2x3(1, 2, 3, 4, 5, 6), float3(one, 0, 2)).y);    // 16
  put(((Key)(0xe3 * one)).high);                                // -2

  float3x2 m = { 1, 2, 3, 4, 5, 6 };
  m[one].yx = m._32_11;
  put(m[1][zero] * 10 + m[one].y);                              // 16

  int n = 7 * one;
  halve(n);
  put(n);                                                       // 3

  Cell cells[2] = (Cell[2])0;
  cells[one].corners[one].y = 8;
  put(cells[1].corners[1].y);                                   // 8
}
