// RUN: -T as_6_5
// The payload is the first field of its variable, and loses its vectors.
struct Payload { float3 values[2]; };
struct Shared { Payload sent; uint count; };
groupshared Shared memory;

[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex) {
  memory.sent.values[index].z = index;
  DispatchMesh(1, 1, 1, memory.sent);
}
