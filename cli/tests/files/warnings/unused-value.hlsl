// RUN: -T lib_6_6 -Fo /dev/null
// A statement is reported if it is all result. Most wave operations, and what a macro writes, are not.
#define IGNORE(value) (int)value
Texture2DMS<float> Samples;
int next();

void reported(int n, float x, bool b) {
  int list[2];
  (float)n;
  b ? n : 2;
  b && n;
  n++, x;
  list[0];
  n != 1;
  ddx(x);
  WaveGetLaneCount();
  WaveGetLaneIndex();
  Samples.GetSamplePosition(0);
}

void passed(int n, float2 v, bool b) {
  (void)n;
  IGNORE(n);
  b ? next() : 2;
  b && next();
  n++, 0;
  v[0];
  modf(v, v);
  WaveActiveSum(n);
  QuadReadAcrossX(n);
  Samples.Load(0, 0);
}
