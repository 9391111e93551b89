// RUN: -T lib_6_6 -Fo /dev/null
// DXC knows the value of integer scalars, and not that of a vector's element.
static const int Quality = 2;
static const int2 Size = int2(4, 8);

template <int N> void choose() { switch (N) { case 1: break; } }
template <int N> void uncalled() { switch (2) { case N: break; } }

void reported() {
  const int next = Quality + 1;
  switch (Quality) { case 0: break; }
  switch (next) { case 2: break; }
  choose<3>();
}

void passed() {
  const int width = Size.x;
  int variable = 2;
  switch (Quality) { case 2: break; }
  switch (Quality) { case 0: break; default: break; }
  switch (width) { case 0: break; }
  switch (variable) { case 0: break; }
  choose<1>();
  const int folded = abs(-3);
  switch (folded) { case 0: break; }
#define THREE abs(-3)
  switch (THREE + 1) { case 0: break; }
  switch ((3).x) { case 0: break; }
}
