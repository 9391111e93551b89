// -T cs_6_6
// Templates cost nothing
// Methods, operators and templates are all
// inlined, and their structs dissolve.

struct Complex {
  float re, im;

  Complex operator*(Complex b) {
    Complex c = {
      re * b.re - im * b.im,
      re * b.im + im * b.re
    };
    return c;
  }
};

template <typename T>
T cube(T x) {
  return x * x * x;
}

RWStructuredBuffer<Complex> Points;

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Complex z = cube(Points[i]);
  z.re += cube(0.5);
  Points[i] = z;
}
