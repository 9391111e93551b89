// RUN: run -T cs_6_0 --seed 1
// An index past an array of resources in a struct must not reach a member of another type. Both write `inside`.
struct Inputs { RWStructuredBuffer<uint> inside[1]; SamplerState next; float4 last; };
Inputs inputs;

[numthreads(1, 1, 1)]
void main() {
  inputs.inside[1][0] = 1;
  inputs.inside[5][1] = 2;
}
