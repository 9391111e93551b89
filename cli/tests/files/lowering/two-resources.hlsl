// RUN: -T cs_6_0
RWBuffer<uint> left, right;
[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
  RWBuffer<uint> chosen = left;
  if (id > 0)
    chosen = right;
  chosen[0] = 1;
}
