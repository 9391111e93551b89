// RUN: -T as_6_5 -E main
// The payload that DispatchMesh gets is a whole variable and not an address inside one, which is the only form that consumers of DXIL get from DXC.
struct Payload {
  uint meshlets[4];
};
struct Culling {
  uint survivors;
  Payload payload;
};
groupshared Culling culling;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  culling.payload.meshlets[lane] = lane;
  culling.survivors = 4;
  GroupMemoryBarrierWithGroupSync();
  DispatchMesh(culling.survivors, 1, 1, culling.payload);
}
