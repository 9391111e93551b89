#define HAS_TYPE(T, e) _Static_assert(std::is_same<T, __decltype(e)>::value, #e)

int pick(int a);
uint pick(uint a);
float pick(float a);
float3 pick(float3 a);
void fill(out float3 a, inout int b, int c = 1);
void fill(out float3 a, inout int b, int c) { a = b + c; }
float abs(float a, float b);

namespace shapes {
struct Circle { float radius; };
float area(Circle c) { return c.radius; }
}

struct Base {
  int a;
  int get() { return a + later(); }
  int later() const { return a = 1; } // error: not-assignable
  static int make() { return a; } // error: not-a-value
};
struct Derived : Base {
  float b;
  Derived operator+(float x) { return this; }
  float operator[](uint i) { return b; }
  void operator+=(float x) {} // error: invalid-operator
};
Derived operator-(Derived a, Derived b); // error: invalid-operator
int take(Base b);

void calls(half h, int64_t l, float4 v, Derived d, shapes::Circle c, const int k) {
  HAS_TYPE(float, pick(h));
  HAS_TYPE(float, pick(1.0));
  HAS_TYPE(float3, pick(v.xyz));
  HAS_TYPE(float, abs(1, 2));
  HAS_TYPE(float, area(c));
  HAS_TYPE(float, (d + 1)[0]);
  HAS_TYPE(int, take(d) + d.get() + d.Base::a);
  pick(1); // error: ambiguous-call
  pick(d); // error: no-overload
  fill(v.xyz, h);
  fill(v.xyz, k); // error: not-assignable
  fill(v, h); // error: no-overload
  Base::get(); // error: missing-object
  d - d; // error: invalid-operand
  missing(unknown.x + 1).y; // error: undeclared-name// error: undeclared-name
}

int pick(int a) { return a; }
int pick(const int a) { return a; } // error: redefinition
float pick(uint a); // error: redefinition
void gap(int a = 1, int b); // error: missing-default
void unwritten(out float a) {} // warning: parameter-usage
int again(int a) { return again(a); } // error: recursion
export int start() { return again(1); }
int elsewhere();
static int early = elsewhere(); // error: undefined-function

double neverDefined();
static const int measured = sizeof(neverDefined());
HAS_TYPE(double, neverDefined());

void constructors(float2 v) {
  HAS_TYPE(shapes::Circle, shapes::Circle(v.x));
  shapes::Circle(v.xy); // error: invalid-constructor
}
