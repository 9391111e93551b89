// -HV 2018
#define HAS_TYPE(T, e) _Static_assert(std::is_same<T, __decltype(e)>::value, #e)

struct A { float x, y; };
struct B { float2 v; };
struct C { int2 v; };

int older(float3 v, A a) {
  HAS_TYPE(bool3, v && true);
  HAS_TYPE(int3, v > 0 ? 1 : 2);
  B b = a;
  C c = a; // error: type-mismatch
  for (int i = 0; i < 2; ++i) {}
  for (int i = 0; i < 3; ++i) {} // warning: for-redefinition
  return i;
}
