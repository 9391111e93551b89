// RUN: diff -T cs_6_0 --flags-a -DLAST=3 --flags-b=-DLAST=2
RWStructuredBuffer<int2> Out;
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = int2(i, -int(min(i, LAST)));
}
