// RUN: -T lib_6_6 -Fo /dev/null
// A call, a comma and a condition each complete the increments in them.
static int Count;
int sum(int a, int b) { return a + b; }

struct Cursor {
  int at;
  int skip() { return at++ + at++; }
};

int reported(int a, int b) {
  b = a++ + a++;
  b = sum(a, --a);
  b = (Count = 1) + Count;
  a += a++;
  int pair[2] = { a++, a++ };
  a = pair[a++];
  if (a++ < a) b = 0;
  return b ? a++ * a : 0;
}

void passed(int a, int b, int2 v) {
  a = ++a + 1;
  a = sum(a++, 1);
  a = v[a++];
  b = (a++, a++);
  b = a++ && a++;
  b = a++ ? a++ : a;
  b = v.x++ + v.x++;
  b = false ? a++ + a : 0;
  while ((a = sum(a, 1)) < b) {}
}
