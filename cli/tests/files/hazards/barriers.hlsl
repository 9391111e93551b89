// RUN: check -T lib_6_8
// Each line that ends in "fires" has a hazard, and no other.
RWStructuredBuffer<uint> Data;
cbuffer Constants { uint Count; }
groupshared uint Shared;

#define COMPUTE [shader("compute")] [numthreads(64, 1, 1)] void
#define IDS uint i : SV_GroupIndex, uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID

void meet() {
  GroupMemoryBarrierWithGroupSync(); // fires
}
bool isOutside(uint x) { if (x >= Count) return true; return false; }

COMPUTE inBranch(IDS) {
  if (i < 32)
    GroupMemoryBarrierWithGroupSync(); // fires
  else
    AllMemoryBarrierWithGroupSync(); // fires
  if (Data[i] > 0)
    if (Count > 3)
      DeviceMemoryBarrierWithGroupSync(); // fires
  switch (i % 3) {
    case 1: Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC); // fires
  }
  if (WaveActiveAnyTrue(Data[i] > 0))
    GroupMemoryBarrierWithGroupSync(); // fires
  if (i == 0) meet();
}
COMPUTE afterReturn(IDS) {
  if (isOutside(id.x)) return;
  GroupMemoryBarrierWithGroupSync(); // fires
}
COMPUTE inSomeGroup(IDS) {
  if (id.x >= 1000) return;
  GroupMemoryBarrierWithGroupSync(); // fires
}
COMPUTE inLoops(IDS) {
  for (uint a = i; a < Count; a += 64)
    GroupMemoryBarrierWithGroupSync(); // fires
  for (uint b = i; b < 100; b += 64)
    GroupMemoryBarrierWithGroupSync(); // fires
  for (uint c = 0; c < 8; c++) {
    GroupMemoryBarrierWithGroupSync(); // fires
    if (Data[i + c] == 0) break;
  }
  for (uint d = 0; d < Count; d++) {
    if (Data[i] == d) continue;
    GroupMemoryBarrierWithGroupSync(); // fires
  }
  uint rounds = 1;
  if (i > 7) rounds = 2;
  while (rounds-- > 0)
    GroupMemoryBarrierWithGroupSync(); // fires
}
struct Payload { uint count; };
[shader("amplification")] [numthreads(32, 1, 1)] void amplify(IDS) {
  if (i < Count)
    GroupMemoryBarrierWithGroupSync(); // fires
  Payload payload = { 1 };
  DispatchMesh(1, 1, 1, payload);
}

COMPUTE uniformConditions(IDS) {
  if (Count > 3) GroupMemoryBarrierWithGroupSync();
  if (Data[group.x] > 3) GroupMemoryBarrierWithGroupSync();
  if (id.y > 3) GroupMemoryBarrierWithGroupSync();
  if (id.x / 64 == Count) GroupMemoryBarrierWithGroupSync();
  if (i == 0) Shared = Data[id.x];
  GroupMemoryBarrierWithGroupSync();
  for (uint round = 0; round < Shared; round++) {
    if (i < round) Data[i] = round;
    GroupMemoryBarrierWithGroupSync();
  }
  if (group.x >= Count || id.x >= 1024) return;
  GroupMemoryBarrierWithGroupSync();
}
COMPUTE afterTheJoin(IDS) {
  if (isOutside(i)) Data[i] = 0;
  for (uint a = 0; a < i; a++) if (Data[a] == 7) break;
  GroupMemoryBarrierWithGroupSync();
  // A fence waits for nobody.
  if (i == 0) { GroupMemoryBarrier(); DeviceMemoryBarrier(); }
}
COMPUTE alwaysAlike(IDS) {
  if (i < 64) GroupMemoryBarrierWithGroupSync();
  for (uint at = i; at < 256; at += 64) GroupMemoryBarrierWithGroupSync();
}
[shader("compute")] [numthreads(32, 1, 1)] [WaveSize(32)] void oneWave(IDS) {
  if (WaveActiveAnyTrue(Data[i] > 0)) GroupMemoryBarrierWithGroupSync();
}
