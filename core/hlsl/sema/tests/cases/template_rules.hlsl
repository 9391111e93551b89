#define SAME(a, b) std::is_same<a, b>::value

// Template template parameters.
template <typename T> struct One { static const int value = 1; };
template <typename T> struct Two { static const int value = 2; };
template <template <typename> class Box = Two> struct Open { static const int value = Box<int>::value; };
_Static_assert(Open<One>::value == 1 && Open<>::value == 2, "");
template <typename T> struct Rebind {};
template <template <typename> class Box, typename T> struct Rebind<Box<T> > { using Type = Box<float>; };
_Static_assert(SAME(Rebind<One<int> >::Type, One<float>), "");
static Open<int> notATemplate; // error: template-argument
static One<Two> notAType; // error: template-argument

// Partial ordering: the first specialisation spells out more, and the second is the more specialised.
template <typename A, typename B> struct Pair {};
template <typename A, typename B> struct Rank { static const int value = 0; };
template <typename T, typename U, int N> struct Rank<vector<T, N>, vector<U, N> > { static const int value = 1; };
template <typename T> struct Rank<vector<T, 2>, vector<T, 2> > { static const int value = 2; };
_Static_assert(Rank<int3, float3>::value == 1 && Rank<int2, int2>::value == 2, "");
using Ints = Pair<int, int>;
template <typename T, typename U> struct Rank<Pair<T, U>, T> { static const int value = 3; };
template <typename T> struct Rank<Ints, T> { static const int value = 4; };
template <> struct Rank<Ints, int> { static const int value = 5; };
_Static_assert(Rank<Ints, int>::value == 5 && Rank<Ints, bool>::value == 4, "");
template <typename T, typename U> int pick(Pair<T, U> a, U b) { return 0; }
template <typename T> float pick(Pair<T, T> a, T b) { return 0; }
static Ints ints;
_Static_assert(SAME(__decltype(pick(ints, (int)1)), float), "");

// A default argument or a member struct is instantiated only where it is used.
template <typename T> T orElse(T value, T fallback = T::none()) { return value; } // error: not-a-scope
template <typename T> struct Lazy {
  void set(T value = T::none()) {}
  struct Unused { typename T::Missing member; };
  struct Outside;
};
template <typename T> struct Lazy<T>::Outside { T member; };
void uses() {
  orElse(1u, 2u);
  Lazy<int> lazy;
  lazy.set(1);
  Lazy<int>::Outside outside = { 1 };
  orElse(1.0f);
}

// Qualifiers and references.
template <typename T> struct Kind { static const int value = 0; };
template <typename T> struct Kind<const T> { static const int value = 1; };
template <typename T> struct Kind<volatile T> { static const int value = 2; };
template <typename T> struct Kind<const volatile T> { static const int value = 3; };
_Static_assert(Kind<const int>::value == 1 && Kind<volatile int>::value == 2 && Kind<const volatile int>::value == 3, "");
void categories(int a, int pair[2]) {
  _Static_assert(SAME(__decltype(a), int) && SAME(__decltype(a + 1), int), "");
  _Static_assert(!SAME(__decltype((a)), int) && SAME(__decltype((a)), __decltype(pair[0])), "");
}
