// RUN: check -T lib_6_8
// Each line that ends in "fires" has a hazard, and no other.
RWStructuredBuffer<uint> Data;
cbuffer Constants { uint Count; }
struct Pair { uint key; float3 value; };
groupshared uint Line[128];
groupshared uint Other[64];
groupshared uint Tile[8][8];
groupshared Pair Pairs[64];
groupshared uint Stacks[64 * 8];
groupshared uint Total;

#define COMPUTE [shader("compute")] [numthreads(64, 1, 1)] void
#define IDS uint i : SV_GroupIndex, uint3 id : SV_DispatchThreadID
#define SYNC GroupMemoryBarrierWithGroupSync()

void put(uint at, uint value) { Line[at] = value; }
uint get(uint at) {
  return Line[at]; // fires
}

COMPUTE neighbour(IDS) {
  Line[i] = Data[i];
  Data[i] = Line[63 - i]; // fires
}
COMPUTE byDispatchId(IDS) {
  Line[id.x % 64] = Data[i];
  if (i > 0) {
    Data[i] = Line[(id.x - 1) % 64]; // fires
  }
}
COMPUTE throughCalls(IDS) {
  put(i, Data[i]);
  Data[i] = get(i ^ 1);
}
COMPUTE broadcast(IDS) {
  if (i == 0) Total = Data[0];
  Data[i] = Total; // fires
}
COMPUTE bothSides(IDS) {
  if (i != 0)
    Data[i] = Total; // fires
  else
    Total = 1;
}
COMPUTE unknownIndex(IDS) {
  Line[i] = i;
  Data[i] = Line[Data[i] & 63]; // fires
  Other[i] = i;
  Data[i] += Other[(i + Count) % 64]; // fires
}
COMPUTE weakBarriers(IDS) {
  Line[i] = Data[i];
  GroupMemoryBarrier();
  Data[i] = Line[63 - i]; // fires
  Other[i] = Data[i];
  DeviceMemoryBarrierWithGroupSync();
  Data[i] = Other[63 - i]; // fires
}
COMPUTE barrierOnOnePath(IDS) {
  Line[i] = Data[i];
  if (Count > 0) SYNC;
  Data[i] = Line[63 - i]; // fires
}
COMPUTE reduction(IDS) {
  Line[i] = Data[i];
  SYNC;
  for (uint half = 32; half > 0; half /= 2) {
    if (i < half) {
      Line[i] += Line[i + half]; // fires
    }
  }
}
COMPUTE nextIteration(IDS) {
  for (uint round = 0; round < Count; round++) {
    Line[i] = Data[round * 64 + i];
    SYNC;
    Data[i] += Line[63 - i]; // fires
  }
}
COMPUTE atomics(IDS) {
  if (i == 0) Total = 0;
  InterlockedAdd(Total, 1); // fires
  Other[i] = 0;
  SYNC;
  InterlockedAdd(Other[Data[i] & 63], 1);
  Data[i] = Other[i]; // fires
}
COMPUTE withoutAtomics(IDS) {
  if (i == 0) Total = 0;
  SYNC;
  Total += i; // fires
}
COMPUTE structs(IDS) {
  Pair own = { Data[i], 1, 2, 3 };
  Pairs[i] = own;
  Pair next = Pairs[(i + 1) % 64]; // fires
  Data[i] = next.key;
}
[shader("compute")] [numthreads(8, 8, 1)] void transposed(uint2 at : SV_GroupThreadID) {
  Tile[at.y][at.x] = Data[at.x];
  Data[at.y] = Tile[at.x][at.y]; // fires
}

COMPUTE withBarriers(IDS) {
  Line[i] = Data[i];
  AllMemoryBarrierWithGroupSync();
  for (uint half = 32; half > 0; half /= 2) {
    if (i < half) Line[i] += Line[i + half];
    SYNC;
  }
  for (uint round = 0; round < Count; round++) {
    Other[i] = Data[round * 64 + i];
    Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    Data[i] += Other[63 - i] + Line[0];
    SYNC;
  }
}
COMPUTE ownElements(IDS) {
  Line[2 * i] = Data[i];
  Line[2 * i + 1] = 1;
  for (uint round = 0; round < Count; round++) Line[i + i] += Line[(i << 1) + 1];
  Other[(i + Count) % 64] = i;
  Data[i] = Line[i * 2] + Other[(i + Count) % 64];
  if (i == Count) {
    Total = i;
    Data[0] = Total;
  }
}
COMPUTE ownStacks(IDS) {
  uint depth = 0;
  Stacks[i * 8 + depth++] = 0;
  while (depth > 0) {
    uint node = Stacks[i * 8 + --depth];
    if (Data[node + i] > 0) Stacks[i * 8 + depth++] = node + 1;
  }
}
COMPUTE apart(IDS) {
  Line[i] = Data[i];
  Pairs[i].key = i;
  SYNC;
  Line[64 + i] = Line[63 - i] + Line[Data[i] & 63];
  Pairs[i].value = Pairs[63 - i].key + Pairs[Data[i]].key;
}
COMPUTE takingTurns(IDS) {
  Line[i] = Data[i];
  uint from = 0;
  for (uint step = 1; step < Count; step *= 2) {
    SYNC;
    Line[64 - from + i] = Line[from + i] + (i >= step ? Line[from + i - step] : 0);
    from = 64 - from;
  }
}
COMPUTE onlyAtomics(IDS) {
  if (i == 0) Total = 0;
  SYNC;
  uint before;
  InterlockedAdd(Total, 1, before);
  InterlockedMax(Total, before);
  SYNC;
  Data[i] = Total;
}
COMPUTE withinQuads(IDS) {
  Line[i] = Data[i];
  SYNC;
  uint across = QuadReadAcrossX(Line[i]);
  if (i % 2 == 0) Line[i + 1] = across;
}
COMPUTE eitherOr(IDS) {
  Line[i] = 0;
  SYNC;
  if (Count > 0) Line[i] = Data[i];
  else Data[i] = Line[63 - i];
}
COMPUTE allWriteTheSame(IDS) {
  Total = Count;
  Data[i] = Total;
}
