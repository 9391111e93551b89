// RUN: debug -T cs_6_0 --thread 1,0,0
RWBuffer<int> Out;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
  int bonus;
  if (i == 0) bonus = 5;
  Out[i] = bonus + 1;
}
