// RUN: run -T cs_6_0 --seed 1
// Rarer forms of declaration. Each line says what it must give.
struct Outer { float a; struct { float b, c; }; float d; float sum() { return a + b + c + d; } };
struct Pair { float a, b; };
template <typename T, uint N> uint last(T text[N], uint back) { return text[N - 2 - back]; }
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  Outer outer = { 1, 2, 3, 4 };
  outer.c += 10 + zero;
  results[0] = outer.c; // 13
  results[1] = outer.sum(); // 20
  results[2] = Pair(float2(5, 6 + zero)).b; // 6
  float twice(float x);
  results[3] = twice(4); // 8
  results[4] = last("abc", zero) - "a"[0]; // 2
}

float twice(float x) { return 2 * x; }
