// -T cs_6_6
// Branches, loops and phis
// Variables become values, and a phi stands
// wherever two paths bring different ones.

RWBuffer<uint> Steps;

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  uint n = i + 1;
  uint steps = 0;
  while (n != 1) {
    [branch] if (n % 2 == 0)
      n /= 2;
    else
      n = 3 * n + 1;
    steps++;
  }
  Steps[i] = steps;
}
