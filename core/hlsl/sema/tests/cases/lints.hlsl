void outputs(bool c, out float a, out float2 b) {
  if (c) {
    a = 1;
    return;
  }
  b.x = 1;
  if (c)
    a = 2;
} // warning: parameter-usage

void written(int n, out float a, out float b) {
  if (n) a = 1; else if (n > 1) a = 2; else a = 3;
  for (int i = 0; i < n; ++i) b = 1;
}

void slips(int a) {
  float3 grey = (0.5, 0.5, 0.5); // warning: comma-in-init
  if (a = 1) {} // warning: parentheses
  if ((a = 1)) {}
  if (a & 1 == 1) {} // warning: parentheses
  if (a); // warning: empty-body
  a + 1; // warning: unused-value
}

void vectors(bool c, out float2 sometimes, out float2 never) { // warning: parameter-usage
  if (c) sometimes = 1;
}
