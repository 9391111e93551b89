// RUN: check -T lib_6_8
// Each line that ends in "fires" has a hazard, and no other.
struct Item { uint parts[4]; };
RWStructuredBuffer<uint> Data;
StructuredBuffer<Item> Items;
Buffer<uint> Tables[4];
cbuffer Constants { uint Count; float Weights[8]; float4 Last; }
static const uint Offsets[4] = { 0, 1, 2, 40 };
groupshared uint Half[32];
groupshared uint Whole[64];
groupshared uint Tile[8][8];

#define COMPUTE [shader("compute")] [numthreads(64, 1, 1)] void
#define IDS uint i : SV_GroupIndex, uint3 id : SV_DispatchThreadID

uint pick(uint values[4], uint at) {
  return values[at]; // fires
}

COMPUTE tooManyThreads(IDS) {
  Half[i] = 1; // fires
  Data[0] = Offsets[i]; // fires
  Data[1] = Weights[id.x]; // fires
  Data[2] = Items[0].parts[i % 5]; // fires
  Data[3] = Tables[NonUniformResourceIndex(i & 7)][0]; // fires
  Data[4] = id[i % 4]; // fires
}
COMPUTE neighbours(IDS) {
  Whole[i] = Data[i];
  GroupMemoryBarrierWithGroupSync();
  if (id.x >= Count) return;
  Data[0] = Whole[i + 1]; // fires
  Data[1] = Whole[int(i) - 1]; // fires
  if (i <= 32)
    Data[2] = Whole[i * 2]; // fires
  if (Count > 3 && i < 32)
    Data[3] = Whole[i + Offsets[i % 4]]; // fires
}
COMPUTE loops(IDS) {
  uint local[4] = { 1, 2, 3, i };
  for (uint a = 0; a <= 4; a++)
    Data[a] = local[a]; // fires
  [unroll] for (uint b = 0; b < 8; b++)
    Data[b] += Weights[b + 1]; // fires
  for (uint c = i; c < 96; c += 64)
    Whole[c] = 0; // fires
  Data[9] = pick(local, 4);
}
[shader("compute")] [numthreads(8, 8, 1)] void rows(uint2 at : SV_GroupThreadID) {
  Tile[at.y / 2][at.x + 1] = 0; // fires
}
[shader("pixel")] float inPixel(float x : X) : SV_Target {
  for (int tap = -4; tap <= 4; tap++)
    x += Weights[tap + 4]; // fires
  return x;
}
struct Vertex { float4 position : SV_Position; };
[shader("mesh")] [numthreads(32, 1, 1)] [outputtopology("triangle")]
void mesh(IDS, out vertices Vertex vertices[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  vertices[i].position = 0; // fires
  if (i < Count) triangles[i] = uint3(0, 1, 2);
}

COMPUTE guarded(IDS) {
  Whole[i] = Data[i];
  if (i < 32) Half[i] = 0;
  GroupMemoryBarrierWithGroupSync();
  Data[0] = Half[i / 2] + Half[i % 32] + Half[i & 31] + Half[min(i, 31)] + Whole[clamp(int(i) - 1, 0, 63)];
  Data[1] = i > 0 ? Whole[i - 1] : 0;
  Data[2] = i < 63 && Whole[i + 1] > 0;
  // What cannot be known is left to the author.
  Data[3] = Half[Count] + Half[Data[i]];
  if (i < Count) Data[4] = Half[i];
  if (id.x < Count && Data[i] > 0) Data[5] = Half[id.x];
  if (i < min(32, Count - id.y)) Data[5] = Half[i];
  if (all(uint2(i, i + 1) < 32)) Data[6] = Half[i + 1];
  if (i >= 32) return;
  Data[7] = Half[i];
}
COMPUTE boundedLoops(IDS) {
  uint local[2] = { 1, i };
  for (uint a = 0; a < Count; a++) Data[a] = local[a];
  for (uint b = 0; b < 8; b++) if (b + 1 < 8) Data[b] = Weights[b + 1];
  for (uint c = 0; c < 99; c++) {
    if (Data[c] == 0) break;
    Data[c] = local[c];
  }
  for (uint d = i; d < 32; d += 64) Half[d] = 0;
  for (int e = 7; e >= 0; e--) Data[e] = Weights[e];
}
