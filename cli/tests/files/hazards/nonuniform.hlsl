// RUN: check -T lib_6_8
// Each line that ends in "fires" has a hazard, and no other.
Texture2D Textures[] : register(t0, space1);
Texture2D Grid[4][4] : register(t0, space2);
SamplerState Samplers[4];
RWBuffer<float4> Targets[8] : register(u1);
struct Material { float4 tint; };
ConstantBuffer<Material> Materials[8] : register(b1);
StructuredBuffer<uint> Indices : register(t0);
RWStructuredBuffer<float4> Out : register(u0);
RWByteAddressBuffer Counter : register(u9);
cbuffer Constants : register(b0) { uint Chosen; uint Count; }
groupshared uint Shared;

#define COMPUTE [shader("compute")] [numthreads(64, 1, 1)] void
#define PIXEL [shader("pixel")] float4
#define IDS uint i : SV_GroupIndex, uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID

float4 fetch(uint index) {
  return Textures[index][uint2(0, 0)]; // fires
}
float4 fetchMarked(uint index) { return Textures[index][uint2(0, 0)]; }

COMPUTE byThread(IDS) {
  Out[0] = Textures[i][id.xy]; // fires
  Out[1] = Textures[Indices[id.x] + 1][id.xy]; // fires
  Out[2] = Grid[1][i % 4][id.xy]; // fires
  Targets[i & 7][0] = 1; // fires
  Out[3] = Materials[i % 8].tint; // fires
  Out[4] = fetch(Chosen) + fetch(i + 2);
  Out[5] = Textures[WavePrefixSum(1u)][id.xy]; // fires
  Out[6] = Textures[WaveReadLaneAt(id.x, i ^ 1)][id.xy]; // fires
  Out[7] = Textures[i / 32][id.xy]; // fires
  uint slot;
  Counter.InterlockedAdd(0, 1, slot);
  Out[8] = Textures[slot][id.xy]; // fires
}

COMPUTE byControlFlow(IDS) {
  uint index = 0;
  [branch] if (i < 5) index = Indices[Chosen];
  Out[0] = Textures[index][id.xy]; // fires
  uint last = 0;
  while (Indices[last] < i) last++;
  Out[1] = Textures[last][id.xy]; // fires
  uint table[4] = { 1, 2, 3, Chosen };
  table[Count & 3] = i;
  Out[2] = Textures[table[Chosen & 3]][id.xy]; // fires
}

COMPUTE heaps(IDS) {
  Texture2D texture = ResourceDescriptorHeap[Indices[i]]; // fires
  SamplerState state = SamplerDescriptorHeap[i & 1]; // fires
  Texture2D marked = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
  Texture2D constant = ResourceDescriptorHeap[Chosen];
  Out[i] = texture.SampleLevel(state, 0, 0) + marked[id.xy] + constant[id.xy];
}

// A wave can hold pixels of several triangles, and vertices of several instances.
PIXEL flatInput(nointerpolation uint material : MATERIAL, uint primitive : SV_PrimitiveID, float2 uv : UV) : SV_Target {
  float4 colour = Textures[material].Sample(Samplers[0], uv); // fires
  return colour + Textures[0].Sample(Samplers[primitive % 4], uv); // fires
}
[shader("vertex")] float4 instance(uint instance : SV_InstanceID) : SV_Position {
  return Textures[instance][uint2(0, 0)]; // fires
}
struct [raypayload] Payload { float4 colour : read(caller) : write(closesthit); };
[shader("closesthit")] void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
  payload.colour = Textures[InstanceID()][uint2(0, 0)]; // fires
}

COMPUTE uniformIndices(IDS) {
  Out[0] = Textures[Chosen][id.xy] + Textures[Indices[Chosen]][id.xy];
  Out[1] = Textures[group.x][id.xy] + Textures[Indices[group.y]][id.xy];
  Out[2] = Textures[id.z][id.xy] + Textures[id.x / 64][id.xy];
  Out[3] = Textures[WaveReadLaneFirst(i)][id.xy] + Textures[WaveActiveMax(id.x)][id.xy];
  Out[4] = Textures[WaveReadLaneAt(i, Chosen)][id.xy] + Textures[i / WaveGetLaneCount()][id.xy];
  Out[5] = Textures[NonUniformResourceIndex(i)][id.xy] + fetchMarked(NonUniformResourceIndex(i + 1));
  if (i == 0) Shared = Indices[id.x];
  GroupMemoryBarrierWithGroupSync();
  Out[6] = Textures[Shared][id.xy];
  // The lanes that are left in a loop are all in one iteration.
  for (uint layer = 0; layer < Indices[i]; layer++) Out[i] += Textures[layer][id.xy];
  if (i > Count) {
    uint index = 1;
    [branch] if (Chosen > 3) index = Indices[0];
    Out[7] = Textures[index][id.xy];
  }
}

COMPUTE guarded(IDS) {
  uint index = Indices[i];
  for (;;) {
    uint first = WaveReadLaneFirst(index);
    if (first == index) {
      Out[i] = Textures[first][id.xy] + Textures[index + 1][id.xy];
      break;
    }
  }
  if (WaveActiveAllEqual(index)) Out[1] = Textures[index + 2][id.xy];
  if (WaveIsFirstLane()) Out[2] = Textures[index + 3][id.xy];
  if (i == 0) Out[3] = Textures[index + 4][id.xy];
}

[shader("compute")] [numthreads(64, 1, 1)] [WaveSize(32)] void fixedWaves(IDS) { Out[i] = Textures[i / 32][id.xy]; }
[shader("compute")] [numthreads(1, 1, 1)] void oneThread(IDS) { Out[0] = Textures[id.x][id.xy]; }
