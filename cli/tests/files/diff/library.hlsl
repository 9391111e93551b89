// RUN: diff -T lib_6_3 --flags-b -DMORE
export float twice(float x) { return x * 2; }
#ifdef MORE
export float thrice(float x) { return x * 3; }
#endif
