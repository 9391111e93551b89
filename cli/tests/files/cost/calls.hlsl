// RUN: cost -T ps_6_0
// A call's line has all that was inlined there, and a function's line has all its copies.
uint Count;
float wave(float x) {
  return sin(x);
}
float twice(float x) {
  return wave(x) + wave(x * 2);
}
float inner(float x) { return cos(x); } float sameLine(float x) { return inner(x) * x; }

float main(float x : X) : SV_Target {
  float history[6] = { 0, 1, 2, 3, 4, x };
  x = twice(x);
  for (uint i = 0; i < Count; i++)
    for (uint j = 0; j < i; j++)
      history[j % 6] += wave(x + j);
  return sameLine(history[Count % 6]);
}
