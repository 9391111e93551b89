// -T cs_6_6
// Hazards in a thread group
// This blur validates, and has an early exit
// before a barrier, a race and an overrun.

cbuffer Constants { uint Width; }
StructuredBuffer<float> Source;
RWStructuredBuffer<float> Blurred;
groupshared float Row[64];

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex,
          uint id : SV_DispatchThreadID) {
  if (id >= Width) return;

  Row[i] = Source[id];
  GroupMemoryBarrierWithGroupSync();

  Row[i] = sqrt(Row[i]);
  float next = Row[i + 1];
  Blurred[id] = (Row[i] + next) / 2;
}
