// RUN: -T cs_6_6 -E main -Fo /dev/null
// Passing a globallycoherent resource for a plain one gets a warning, and the accesses stay coherent.
globallycoherent RWStructuredBuffer<uint> progress : register(u0);

uint peek(RWStructuredBuffer<uint> source) { return source[0]; }

[numthreads(1, 1, 1)]
void main() {
  progress[1] = peek(progress);
}
