#define HAS_TYPE(T, e) _Static_assert(std::is_same<T, __decltype(e)>::value, #e)
#define HOLDS(e) _Static_assert(e, #e)

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
HOLDS(Factorial<5>::value == 120);

template <typename T> struct Lanes { static const uint count = 1; };
template <typename T, int N> struct Lanes<vector<T, N> > { static const uint count = N; };
HOLDS(Lanes<float>::count + Lanes<int3>::count == 4);

template <bool B, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> typename EnableIf<sizeof(T) == 4, int>::type width(T x) { return 4; }
template <typename T> typename EnableIf<sizeof(T) == 8, uint>::type width(T x) { return 8; }

template <typename T> T first(T x) { return x; }
template <typename T, int N> T first(vector<T, N> x) { return x[0]; }
template <typename T> T first(StructuredBuffer<T> x) { return x[0]; }
template <> bool first(bool x) { return !x; }
template <typename T> T later(T x);
template <typename U> U later(U y) { return y; }

template <typename T, int N = 2> struct Box {
  T items[N];
  T get(int i);
  T broken() { return items[0].missing; }
  template <typename U> U as() { return (U)items[0]; }
};
template <typename V, int M> V Box<V, M>::get(int i) { return items[i]; }
template <typename T> using Single = Box<T, 1>;

template <typename T> T field(T x) { return x.missing; } // error: invalid-swizzle
template <typename T> T unused(T x) { return x.anything + nothing; } // error: undeclared-name

void uses(float3 v, double d, StructuredBuffer<uint2> buffer, Single<int> box) {
  HAS_TYPE(int, first(1));
  HAS_TYPE(float, first(v));
  HAS_TYPE(uint2, first(buffer));
  HAS_TYPE(double, first<double>(1));
  HAS_TYPE(int, width(v.x));
  HAS_TYPE(uint, width(d));
  HAS_TYPE(float, box.as<float>() + box.get(0) + later(1));
  field(v);
  width(v); // error: no-overload
  Box<1> wrong; // error: template-argument
}

template <typename T> static const T quarter = (T)0.25;
HOLDS(quarter<float> == 0.25 && quarter<int> == 0);

// Nothing that depends on a parameter is judged in a template that is not used.
enum Kind { Plain };
void takeKind(Kind kind);
template <typename T, Kind K> struct Idle {
  struct Inner { T a; int b; };
  T operator[](int i) { return 0; }
  void f() { Inner inner = { 1, 2 }; takeKind(K); this[0]; }
  void g(T x) { declaredByTheUser(x); }
};

// An error inside an instance counts, even if it is met while an overload is tried.
template <typename T> struct Needy { typename T::Missing m; }; // error: not-a-scope
template <typename T> typename Needy<T>::type probe(T x) { return 1; } // error: no-member
int probe(int x);
void probes() { probe(1); }

// A value is converted to its parameter's type before a specialisation is chosen.
template <bool B> struct Flag { static const int n = 1; };
template <> struct Flag<true> { static const int n = 2; };
template <uint N, typename T> struct Last { static const int n = 1; };
template <typename T> struct Last<-1, T> { static const int n = 2; };
HOLDS(Flag<4>::n == 2 && (Last<0xffffffff, int>::n == 2));

template <typename T> struct Bare { using type = T; static const int n = 0; };
template <typename T> struct Bare<const T> { using type = T; static const int n = 1; };
template <typename T> struct Bare<volatile T> { static const int n = 2; };
template <typename T> using Fixed = const T;
HOLDS(Bare<float>::n == 0 && Bare<const float>::n == 1 && Bare<Fixed<int> >::n == 1);
HOLDS((std::is_same<Bare<const int>::type, int>::value && !std::is_same<const int, int>::value));

// What a specialisation leaves out is the default, and not anything at all.
template <typename T, typename U = void> struct Second { static const int n = 0; };
template <typename T> struct Second<T[2]> { static const int n = 1; };
HOLDS(Second<int[2]>::n == 1 && (Second<int[2], int>::n == 0));

template <typename A, typename B> static const int likeness = 0;
template <typename A> static const int likeness<A, A> = 1;
template <> static const int likeness<int, int> = 2;
HOLDS((likeness<int, uint> == 0 && likeness<uint, uint> == 1 && likeness<int, int> == 2));

template <typename T, typename EnableIf<sizeof(T) == 4, int>::type = 0> int sized(T x) { return 4; }
template <typename T, typename EnableIf<sizeof(T) == 8, int>::type = 0> uint sized(T x) { return 8; }
HAS_TYPE(int, sized(1.0f));
HAS_TYPE(uint, sized(1.0l));

template <typename T, typename U> struct Either {
  template <typename X> int which(T a, X x) { return 0; }
  template <typename X> uint which(U a, X x) { return 1; }
};
void either(Either<int, bool> both) { HAS_TYPE(uint, both.which(true, 1)); }

template <typename T> using Triple = vector<T, 3>;
template <typename T> T head(Triple<T> v) { return v.x; }
HAS_TYPE(uint, head(uint3(1, 2, 3)));

template <> struct Lanes<float2x2> { static const uint count = 4; };
HOLDS(Lanes<row_major float2x2>::count == 4);

struct Unit { int head; static const Unit zero; };
bool compares(Unit u, int i) { return u.head < i && i > (0); }
static const int fixed = 1;
HOLDS(Bare<__decltype(fixed)>::n == 1);
