// RUN: run -T cs_6_0 --seed 1
// A name in a template means what it meant where the template is written. The buffers are named for their values.
static const int value = 1;
typedef int Number;
int pick() { return 1; }

struct Base { int value; int pick() { return 2; } int abs(int x) { return 2; } using Number = float; };
template <typename T> struct Box : Base {};
template <typename T> struct Dependent : T {
  int variable() { return value; }
  int function() { return pick(); }
  int intrinsic() { return abs(-1); }
  int type() { return Number(1.5) * 2 - 1; }
  int member() { return this.value; }
  int qualified() { return T::pick(); }
};
template <typename T> struct Wrapped : Box<T> { int variable() { return value; } };
template <typename T> struct Fixed : Base { int variable() { return value; } };

namespace inner {
template <typename T> int variable() { return value; }
template <typename T> int function() { return pick(); }
template <typename T> int intrinsic() { return step(0, 1); }
template <int N = value> struct Holder { int early() { return N * value; } int late(); };
struct Plain { static const int own = 2; template <typename T> int get() { Plain p; return p.own * value; } };
static const int value = 2;
int pick() { return 2; }
template <int N> int Holder<N>::late() { return value; }
}
static const int step = 2;

template <typename T> T larger(T a, T b) { return max(a, b); }
struct Pair { int a; };
Pair max(Pair x, Pair y) { Pair sum = { x.a + y.a }; return sum; }

RWStructuredBuffer<int> ones, twos;

[numthreads(1, 1, 1)]
void main() {
  Dependent<Base> dependent = { 2 };
  Wrapped<int> wrapped = { 2 };
  Fixed<int> fixed = { 2 };
  inner::Holder<> holder;
  inner::Plain plain;
  Pair pair = { 1 };
  ones[0] = dependent.variable();
  ones[1] = dependent.function();
  ones[2] = dependent.intrinsic();
  ones[3] = dependent.type();
  ones[4] = wrapped.variable();
  ones[5] = inner::variable<int>();
  ones[6] = inner::function<int>();
  ones[7] = inner::intrinsic<int>();
  ones[8] = holder.early();
  twos[0] = dependent.member();
  twos[1] = dependent.qualified();
  twos[2] = fixed.variable();
  twos[3] = holder.late();
  twos[4] = plain.get<int>();
  twos[5] = larger(pair, pair).a;
}
