enum Side { Left, Right };
enum class Mode : uint { Off, On = Off + 2 };

int covered(Side side) {
  switch (side) {
  case Left: return 1;
  case Right: return 2;
  }
}

int endless(int a) {
  while (true) {
    if (int b = a++)
      return b;
  }
}

int falls(int a) {
  for (;;)
    if (a)
      break;
} // warning: return-type

void jumps(int a, float2 v, Mode mode) {
  switch (a) {
  case 1:
  case 2 - 1: // error: duplicate-label
  case a: // error: not-constant
    continue; // error: misplaced-jump
  }
  break; // error: misplaced-jump
  if (v) {} // error: non-scalar-condition
  for (int i = 0; i < 2; ++i) {}
  i; // error: undeclared-name
  a = mode; // error: type-mismatch
  a = (int)Mode::On + Right;
  a == 1; // warning: unused-comparison
  [unroll] if (a) {} // warning: attribute-statement
  int a; // error: redefinition
  return 1; // error: return-type
}

_Static_assert((float)(Left - Right) > 0 && Right - 2 < 0, "an enum is unsigned only beside its own kind");
_Static_assert(max(Right, -7) == 1, "and in an intrinsic it is an int");

void counts(int n) {
  [unroll(n)] for (;;) {} // warning: attribute-type
  [unroll("2")] for (;;) {} // error: type-mismatch
}

void labels(int a) {
  switch (a) {
  case 0: { int inBlock = 1; } for (int i = 0; i < 2; ++i) {}
  case 1: int unset;
  case 2: int passed = 1;
  default: break; // error: misplaced-label
  }
  [loop] [unroll] for (;;) {} // error: invalid-attribute
}

// An error in a statement of several lines is on the line where DXC has it.
void lines(float2 v, float a[2]) {
  float4 wide = // error: type-mismatch
    v;
  wide
    = // error: type-mismatch
    v;
  v
    ? 1 // error: non-scalar-condition
    : 2;
  (void)a[ // error: index-out-of-bounds
    2];
}
