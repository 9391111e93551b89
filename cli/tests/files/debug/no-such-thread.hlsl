// RUN: debug -T cs_6_0 --thread 0,2,0
[numthreads(2, 2, 1)] void main() {}
