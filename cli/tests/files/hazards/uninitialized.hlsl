// RUN: check -T lib_6_8 -no-warnings
// Each line that ends in "fires" has a hazard, and no other.
RWStructuredBuffer<uint> Data;
cbuffer Constants { uint Count; uint Mode; float Level; }
struct Hit { uint id; uint distance; };
groupshared uint Total;
groupshared uint Line[64];
static uint Zeroed;

#define COMPUTE [shader("compute")] [numthreads(64, 1, 1)] void
#define IDS uint i : SV_GroupIndex

bool find(uint key, out uint found) {
  if (Data[key] == 0) return false;
  found = Data[key + 1];
  return true;
}
bool trace(uint key, out Hit hit) {
  for (uint at = 0; at < Count; at++) {
    if (Data[at] == key) {
      hit.id = at;
      hit.distance = key;
      return true;
    }
  }
  return false;
}
Hit withoutDistance(uint id) {
  Hit hit;
  hit.id = id;
  return hit;
}

COMPUTE branches(IDS) {
  uint a;
  if (i > 3) a = 1;
  Data[0] = a; // fires
  uint b;
  if (Mode == 0) b = 1;
  else if (Mode == 1) b = Data[i];
  Data[1] = b + 1; // fires
  uint c;
  switch (Mode) { case 0: c = 1; break; case 1: c = 2; break; }
  if (c == 1) Data[2] = 0; // fires
  uint d;
  if (Mode == 1) d = 1;
  if (Mode > 0) Data[3] = d; // fires
}
COMPUTE loops(IDS) {
  uint sum;
  for (uint a = 0; a < 4; a++)
    sum += Data[a]; // fires
  Data[0] = sum;
  uint last;
  for (uint b = 0; b < Count; b++) last = Data[b];
  Data[1] = last; // fires
  uint match;
  for (uint c = 0; c < 64; c++) if (Data[c] == i) match = c;
  Data[2] = match; // fires
}
COMPUTE calls(IDS) {
  uint found;
  find(i, found);
  Data[0] = found; // fires
  Hit hit = withoutDistance(i);
  if (Count > 0) hit.distance = 1;
  Data[1] = hit.distance; // fires
}
COMPUTE arrays(IDS) {
  uint most[4];
  for (uint a = 0; a < 3; a++) most[a] = Data[a];
  Data[0] = most[i % 4]; // fires
  uint sometimes[2];
  if (Count > 0) { sometimes[0] = 1; sometimes[1] = i; }
  Data[1] = sometimes[Mode]; // fires
}
COMPUTE sharedMemory(IDS) {
  InterlockedAdd(Total, 1); // fires
  if (i < 32) Line[i] = i;
  GroupMemoryBarrierWithGroupSync();
  Data[i] = Line[63 - i]; // fires
}
[shader("pixel")] float4 component(float3 rgb : COLOUR) : SV_Target {
  float4 colour;
  colour.rgb = rgb;
  if (rgb.r > 0.5) colour.a = 1;
  return colour; // fires
}

COMPUTE everyPath(IDS) {
  uint a, b, c, d, e;
  if (i > 3) a = 1; else a = 2;
  switch (Mode) { case 0: b = 1; break; default: b = 2; }
  switch (Mode & 1) { case 0: c = 1; break; case 1: c = 2; break; }
  if (Level < 0) d = 1; else if (Level >= 0) d = 2;
  if (i > Count) e = 1; else return;
  Data[0] = a + b + c + d + e + Zeroed;
}
COMPUTE sameCondition(IDS) {
  uint a, b, c, d;
  if (Mode == 1) a = Data[0];
  if (i > Count && Level > 0) b = Data[1];
  bool hasC = false;
  if (Data[i] > 0) { c = Data[2]; hasC = true; }
  if (i > 3) d = 1;
  if (Mode == 1) Data[0] = a;
  if (i > Count) if (Level > 0) Data[1] = b;
  Data[2] = hasC ? c : 0;
  if (i > 5) Data[3] = d;
}
COMPUTE checkedCalls(IDS) {
  uint found;
  if (find(i, found)) Data[0] = found;
  Hit hit;
  if (Count > 0 && trace(i, hit)) Data[1] = hit.id + hit.distance;
  Hit copy = withoutDistance(i);
  Data[2] = copy.id;
  uint later;
  if (!find(i + 1, later)) return;
  Data[3] = later;
}
COMPUTE setByLoops(IDS) {
  uint a, b, c, previous;
  for (uint w = 0; w < 4; w++) a = Data[w];
  do b = Data[i]; while (b == 0);
  bool hasC = false;
  for (uint x = 0; x < Count; x++) {
    if (x > 0) Data[x] = previous;
    previous = Data[x + 1];
    if (previous == i) { c = x; hasC = true; }
  }
  uint4 vector;
  uint array[8];
  for (uint y = 0; y < 4; y++) vector[y] = Data[y];
  for (uint z = 0; z < 8; z++) array[z] = z;
  Data[0] = a + b + (hasC ? c : 0) + dot(vector, 1) + array[i % 8] + array[Mode];
}
COMPUTE setByOneLane(IDS) {
  uint first;
  if (WaveIsFirstLane()) InterlockedAdd(Data[0], 1, first);
  Data[1] = WaveReadLaneFirst(first);
  uint own;
  for (bool isDone = false; WaveActiveAnyTrue(!isDone);)
    if (!isDone && WaveReadLaneFirst(i) == i) { own = i; isDone = true; }
  Data[2] = own;
}
[shader("pixel")] float3 unusedComponent(float3 rgb : COLOUR) : SV_Target {
  float4 colour;
  colour.rgb = rgb;
  colour = max(colour, Level);
  return colour.rgb;
}
