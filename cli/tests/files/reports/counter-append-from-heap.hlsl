// RUN: trace --stage dxil-op-lower -T cs_6_6 -E main
// Appending to a buffer taken from the descriptor heap compiles, and its handle is annotated as having a counter before bufferUpdateCounter adds 1.
struct Spark { float2 where; uint age; };
cbuffer Slots : register(b0) { uint sparkSlot; };

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  AppendStructuredBuffer<Spark> sparks = ResourceDescriptorHeap[sparkSlot];
  Spark fresh = { float2(id, 0.5), 0 };
  sparks.Append(fresh);
}
