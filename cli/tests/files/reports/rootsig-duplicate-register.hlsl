// RUN: -T cs_6_0 -E main
// Compilation fails with a message saying that two root parameters both claim u3 in space 1.
#define LAYOUT "UAV(u3, space = 1), DescriptorTable(UAV(u2, numDescriptors = 2, space = 1))"
RWByteAddressBuffer tally : register(u3, space1);

[RootSignature(LAYOUT)]
[numthreads(32, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  tally.Store(lane * 4, lane);
}
